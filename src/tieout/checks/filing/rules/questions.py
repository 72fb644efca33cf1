"""Rows whose codes are in doubt, as questions for a person."""

from collections.abc import Iterable, Sequence

from tieout.checks.filing.records import DIRECTIONS, Direction, Doubt, Transaction, quotes_of
from tieout.core.cases import Answers
from tieout.core.questions import Answer, Question
from tieout.core.words import listed

_KIND = "log_code"
_WAYS: dict[str, tuple[Direction, ...]] = {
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
    rows: dict[Doubt, list[Transaction]] = {}
    for entry in entries:
        if entry.treatment.doubt:
            rows.setdefault(entry.treatment.doubt, []).append(entry)
    return [
        Question(
            _KIND,
            doubt.subject,
            _note(doubt),
            owner,
            choices=tuple(Answer(_LABELS[way]) for way in doubt.choices),
            evidence=quotes_of(doubted),
        )
        for doubt, doubted in rows.items()
    ]


def settled(entries: Sequence[Transaction], answers: Answers) -> Sequence[Transaction]:
    """The entries, each counted as its question was answered."""
    if not answers:
        return entries
    ways = {(asked.subject, asked.note): _WAYS[answer.label] for asked, answer in answers.items()}

    def settle(entry: Transaction) -> Transaction:
        doubt = entry.treatment.doubt
        way = ways.get((doubt.subject, _note(doubt))) if doubt else None
        if way is None:
            return entry
        return entry._replace(
            treatment=entry.treatment._replace(directions=way, reason="ruled out")
        )

    return [settle(entry) for entry in entries]


def meaning_of(question: Question, answer: Answer) -> str:
    return f"A row with {question.subject} {_MEANINGS[answer.label]}"


def _note(doubt: Doubt) -> str:
    ways = [_LABELS[way].replace("_", " ") for way in doubt.choices]
    return f"{doubt.note[0].upper()}{doubt.note[1:]}. It may be {listed(ways, 'or')}."
