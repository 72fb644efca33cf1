"""Lists a result's questions for a reviewer, and checks the answers that they give."""

from collections.abc import Sequence
from typing import NamedTuple

from tieout.core.errors import BadValue, UsageError
from tieout.core.money import digits_of, to_units
from tieout.core.questions import ACCOUNT, BONUS, PERSON, RECEIPT, Answer, Question, Reading
from tieout.core.results import Alternative, Result
from tieout.core.words import listed
from tieout.report.display import label, show

FIGURE_WORDS = {"date": "From", "count": "Instalments", "amount": "Amount", "target": "Receipt"}


class Choice(NamedTuple):
    """An answer that a person may give, with the figures that they must or may add to it."""

    answer: Answer
    words: str
    needs: tuple[str, ...] = ()
    allows: tuple[str, ...] = ()

    def fits(self, answer: Answer) -> bool:
        """Whether an answer is this choice, apart from the figures that a person types."""
        typed = (*self.needs, *self.allows)
        return all(
            v == getattr(self.answer, n) for n, v in answer._asdict().items() if n not in typed
        )

    def lacks(self, answer: Answer) -> list[str]:
        """The names of the figures that the answer still needs."""
        return [name for name in self.needs if getattr(answer, name) is None]


_TERMS = ("date", "count", "amount")
# The answers to a question about prose. Any other question lists its own.
_PROSE = {
    RECEIPT: (
        Choice(Answer("counts"), "The receipt stands as the ledger has it"),
        Choice(Answer("removed"), "The receipt did not stay"),
        Choice(Answer("part_refund"), "Part of the receipt went back", ("amount",)),
        Choice(Answer("other_removed"), "Another receipt did not stay", ("target",)),
        Choice(Answer("plan_changed"), "The plan was amended", _TERMS),
    ),
    ACCOUNT: (
        Choice(Answer("none"), "The note changes nothing"),
        Choice(Answer("amended"), "The plan was amended", _TERMS),
        Choice(Answer("called_off"), "An amendment was called off", allows=_TERMS),
        Choice(Answer("holiday"), "A payment holiday put off some instalments", ("date", "count")),
        Choice(Answer("payment_lost"), "A payment did not stay", ("target",)),
        Choice(Answer("ended"), "The plan ended", ("date",)),
        Choice(Answer("credited"), "An amount was credited or written off", ("amount",)),
    ),
    BONUS: (
        Choice(Answer("yes"), "This bonus was paid two or more times before"),
        Choice(Answer("no"), "The note does not show two earlier payments of this bonus"),
    ),
}


class Option(NamedTuple):
    """An answer whose outcome has been worked out."""

    answer: Answer
    meaning: str
    alternative: Alternative | None
    """That outcome. None for the answer that the result's own figures rest on."""
    incomplete: bool
    """Whether a person must add a figure to give this answer."""


class AskedNote(NamedTuple):
    """A note with its reading, and the answers that a reviewer may choose."""

    reading: Reading
    options: Sequence[Option]
    choices: Sequence[Choice]

    @property
    def is_open(self) -> bool:
        return len(self.options) > 1

    @property
    def answered(self) -> bool:
        return self.reading.reader == PERSON

    @property
    def offers_more(self) -> bool:
        """Whether a person could give an answer that is not among the options."""
        offered = [option.answer for option in self.options]
        return any(c.needs or c.allows or c.answer not in offered for c in self.choices)

    def meaning_of(self, answer: Answer) -> str:
        known = (option.meaning for option in self.options if option.answer == answer)
        return next(known, None) or _describe(self.reading.question, answer)


def notes_of(result: Result) -> list[AskedNote]:
    """A result's questions, each once, with the open ones first."""
    readings = {reading.question.id: reading for reading in result.readings}
    notes = [_note(reading, result) for reading in readings.values()]
    return sorted(notes, key=lambda note: not note.is_open)


def check_answer(note: AskedNote, answer: Answer, currency: str | None) -> None:
    """Refuses an answer that the question cannot take."""
    if any(answer == option.answer and not option.incomplete for option in note.options):
        return
    alike = [choice for choice in note.choices if choice.answer.label == answer.label]
    if not alike:
        labels = dict.fromkeys(choice.answer.label for choice in note.choices)
        raise UsageError(f'The answer is {listed(labels, "or")}, not "{answer.label}".')
    if lacking := alike[0].lacks(answer):
        raise UsageError(f"That answer needs its {listed(lacking)}.")
    if not any(choice.fits(answer) for choice in alike):
        raise UsageError("That answer does not take those figures.")
    if answer.amount is None:
        return
    try:
        to_units(answer.amount, digits_of(currency))
    except BadValue as error:
        raise UsageError(f"{error}.") from error
    whole = note.reading.question.amount
    if answer.label == "part_refund" and whole is not None and answer.amount > abs(whole):
        raise UsageError(f"No more than the receipt's {show(whole)} can have gone back.")


def _note(reading: Reading, result: Result) -> AskedNote:
    question = reading.question
    others = [a for a in result.alternatives if a.question and a.question.id == question.id]

    def option(answer: Answer, meaning: str, alternative: Alternative | None) -> Option:
        incomplete = bool(_choice(question, answer).lacks(answer))
        return Option(answer, meaning, alternative, incomplete)

    taken = option(reading.answer, reading.meaning or _describe(question, reading.answer), None)
    options = [taken, *(option(a.answer, a.meaning, a) for a in others)]
    own = [Choice(answer, _describe(question, answer)) for answer in question.choices]
    return AskedNote(reading, options, own or _PROSE.get(question.kind, ()))


def _choice(question: Question, answer: Answer) -> Choice:
    alike = (c for c in _PROSE.get(question.kind, ()) if c.answer.label == answer.label)
    return next(alike, Choice(answer, label(answer.label)))


def _describe(question: Question, answer: Answer) -> str:
    figures = ", ".join(
        f"{words.lower()} {show(value)}"
        for name, words in FIGURE_WORDS.items()
        if (value := getattr(answer, name)) is not None
    )
    return _choice(question, answer).words + f" ({figures})" * bool(figures)
