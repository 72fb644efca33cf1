"""What is in doubt about some rows, as questions for a person."""

from collections.abc import Iterable, Sequence

from tieout.checks.filing.records import (
    DIRECTIONS,
    Ask,
    CashDoubt,
    Quotes,
    Transaction,
    Ways,
    quotes_of,
)
from tieout.core.cases import Answers
from tieout.core.questions import Answer, Question
from tieout.core.words import capitalised, listed

_KIND = "log_code"
_WAYS: dict[str, Ways] = {
    "cash_in": ("cash_in",),
    "cash_out": ("cash_out",),
    "exchange": DIRECTIONS,
    "not_counted": (),
}
_LABELS = {way: label for label, way in _WAYS.items()}
_MEANINGS = {
    "cash_in": "is cash in",
    "cash_out": "is cash out",
    "exchange": "is an exchange of cash, which counts both ways",
    "not_counted": "does not count",
}


def questions_about(entries: Iterable[Transaction], owner: str) -> list[Question]:
    """One question for each doubt, however many rows share it."""
    rows: dict[CashDoubt | Ask, list[Transaction]] = {}
    for entry in entries:
        if entry.treatment.doubt:
            rows.setdefault(entry.treatment.doubt, []).append(entry)
        for proviso in (
            entry.provisos if entry.treatment.directions or entry.treatment.doubt else ()
        ):
            rows.setdefault(proviso.ask, []).append(entry)
    return [
        question_of(open_point, quotes_of(concerned))
        if isinstance(open_point, Ask)
        else Question(
            _KIND,
            open_point.subject,
            note=_note(open_point),
            owner="" if open_point.is_general else owner,
            choices=tuple(Answer(_LABELS[way]) for way in open_point.choices),
            evidence=quotes_of(concerned),
        )
        for open_point, concerned in rows.items()
    ]


def question_of(ask: Ask, evidence: Quotes = ()) -> Question:
    choices = tuple(Answer(label) for label, _ in ask.meanings)
    return Question(ask.kind, ask.subject, ask.note, choices=choices, evidence=evidence)


def answer_to(ask: Ask, answers: Answers) -> str:
    """The answer's label; the likeliest if there is none, or it is no longer among the choices."""
    answer, labels = answers.get(question_of(ask)), [label for label, _ in ask.meanings]
    return answer.label if answer and answer.label in labels else labels[0]


def settled(entries: Sequence[Transaction], answers: Answers) -> Sequence[Transaction]:
    """The rows, each counted as its questions were answered."""
    if not answers and not any(entry.provisos for entry in entries):
        return entries
    ways = {(q.subject, q.note): _WAYS[a.label] for q, a in answers.items() if q.kind == _KIND}

    def settle(entry: Transaction) -> Transaction:
        treatment, doubt = entry.treatment, entry.treatment.doubt
        if doubt and (way := ways.get((doubt.subject, _note(doubt)))) is not None:
            treatment = treatment._replace(directions=way, reason="ruled out")
        for proviso in entry.provisos if treatment.directions else ():
            if answer_to(proviso.ask, answers) not in proviso.labels:
                treatment = treatment._replace(directions=(), reason=proviso.otherwise)
        return entry._replace(treatment=treatment)

    return [settle(entry) for entry in entries]


def meaning_of(question: Question, answer: Answer, asks: Iterable[Ask]) -> str:
    if question.kind == _KIND:
        return f"A row with {question.subject} {_MEANINGS[answer.label]}"
    meanings = next(ask.meanings for ask in asks if question_of(ask) == question)
    return dict(meanings).get(answer.label, answer.label)


def asks_of(entries: Iterable[Transaction]) -> list[Ask]:
    return [proviso.ask for entry in entries for proviso in entry.provisos]


def _note(doubt: CashDoubt) -> str:
    ways = [_LABELS[way].replace("_", " ") for way in doubt.choices]
    return f"{capitalised(doubt.note)}. It may be {listed(ways, 'or')}."
