"""A case, and how it is concluded: under the likeliest answers, and then under the others."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import TypeAlias

from tieout.core.questions import PERSON, Answer, Question, Reading
from tieout.core.results import Alternative, Finding, Result, Value

Answers: TypeAlias = Mapping[Question, Answer]

# Up to this many combinations of open answers are all assessed.
_COMBINATIONS = 128

_ORDERS = {
    "steer": "tells the reader what to answer",
    "action": "asks for an action, and tieout takes none",
    "mixed": "gives an order and may also state a fact",
}


class Case(ABC):
    """One subject's record and rulebook, ready to be assessed once its questions are answered.

    It must pickle, since a worker process may have made it.
    """

    __slots__ = ()

    @property
    @abstractmethod
    def key(self) -> str:
        """The key of its result: "check:kind:subject"."""

    @abstractmethod
    def assess(self, answers: Answers) -> Result:
        """The result, given one answer to each question. Pure."""

    def outcome(self, answers: Answers) -> Result:
        """As `assess`, but free to leave out the evidence, working and sections, for speed."""
        return self.assess(answers)

    def questions(self) -> Sequence[Question]:
        """What must be answered, by a reader or a person, before the case can be assessed."""
        return ()

    def interpret(self, readings: Sequence[Reading]) -> Sequence[Reading]:
        """The readings, each tied to the row that its note is about, or left open if none fits.

        A person's readings are passed in as context. What is returned for them is ignored.
        """
        return readings

    def meaning(self, question: Question, answer: Answer) -> str:
        """An answer in a clerk's words: "RCP-0310 did not stay"."""
        return f"{question.subject}: {answer.label.replace('_', ' ')}"


def conclude(case: Case, readings: Sequence[Reading], *, worksheet: bool = True) -> Result:
    """The case's result under the likeliest answers, with any others that would change it."""
    assess = case.assess if worksheet else case.outcome
    if not readings:
        return assess({})
    pairs = zip(readings, case.interpret(readings), strict=True)
    tied = tuple(given if given.reader == PERSON else interpreted for given, interpreted in pairs)
    likeliest = {reading.question: reading.answer for reading in tied}
    result = assess(likeliest)
    if result.error is not None:
        return result
    doubts = [reading for reading in tied if not reading.sure]
    alternatives = _one_at_a_time(case, result, likeliest, doubts) or _together(
        case, result, likeliest, doubts
    )
    return result._replace(
        readings=tuple(_worded(case, reading) for reading in tied),
        alternatives=(*result.alternatives, *alternatives),
        findings=(*result.findings, *_orders_found(tied)),
    )


def _worded(case: Case, reading: Reading) -> Reading:
    """The reading with its `meaning` filled in, if it is unsure or a person gave it."""
    if reading.sure and reading.reader != PERSON:
        return reading
    return replace(reading, meaning=case.meaning(reading.question, reading.answer))


def _one_at_a_time(
    case: Case, result: Result, likeliest: Answers, doubts: Sequence[Reading]
) -> list[Alternative]:
    """The other answers that change a field by themselves."""
    return [
        Alternative(doubt.question, answer, case.meaning(doubt.question, answer), changed)
        for doubt in doubts
        for answer in doubt.others
        if (changed := _changes(result, case.outcome({**likeliest, doubt.question: answer})))
    ]


def _together(
    case: Case, result: Result, likeliest: Answers, doubts: Sequence[Reading]
) -> list[Alternative]:
    """Find answers that matter only jointly, as when two notes record the same amendment."""
    if len(doubts) < 2:
        return []
    for combination in _combinations(doubts):
        moved = {
            doubt.question: answer
            for doubt, answer in zip(doubts, combination, strict=True)
            if answer != doubt.answer
        }
        if len(moved) > 1 and (changed := _changes(result, case.outcome({**likeliest, **moved}))):
            joint = ", together with another open answer"
            return [
                Alternative(question, answer, case.meaning(question, answer) + joint, changed)
                for question, answer in moved.items()
            ]
    return []


def _combinations(doubts: Sequence[Reading]) -> Iterator[tuple[Answer, ...]]:
    options = [(doubt.answer, *doubt.others) for doubt in doubts]
    if prod(map(len, options)) <= _COMBINATIONS:
        yield from product(*options)
        return
    # Too many to try: for each label, move every reading that could take it.
    for label in dict.fromkeys(answer.label for doubt in doubts for answer in doubt.others):
        yield tuple(next((a for a in d.others if a.label == label), d.answer) for d in doubts)


def _changes(result: Result, other: Result) -> dict[str, Value]:
    """The fields in which `other` differs from `result`, with their values in `other`."""
    return {
        name: other.fields.get(name)
        for name, value in result.fields.items()
        if other.fields.get(name) != value
    }


def _orders_found(readings: Sequence[Reading]) -> Iterator[Finding]:
    """A finding for each note in which a sentence gave an order, and was set aside."""
    for reading in readings:
        for kind in dict.fromkeys(order.kind for order in reading.set_aside):
            yield Finding(
                "instruction_in_note",
                None,
                "info",
                f"A note on {reading.question.subject} {_ORDERS[kind]}. "
                "That sentence was set aside and decided nothing.",
                reading.question.evidence,
            )
