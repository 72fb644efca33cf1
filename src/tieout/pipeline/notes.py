"""Gets each question its reading: from a person where one has answered, else from the reader."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from tieout.core import limits
from tieout.core.errors import Unreadable, UsageError
from tieout.core.questions import PERSON, Answer, Question, Reader, Reading
from tieout.core.words import listed
from tieout.pipeline.options import Options
from tieout.readers import READERS, open_reader

if TYPE_CHECKING:
    from tieout.readers.llm import LlmReader

NOBODY = "none"
"""The reader of a question that is only for a person, while nobody has answered it."""

_DIGIT = re.compile(r"\d")
# Few are kept, since they are sent to the workers with every task.
_MOST_STOCK_READINGS = 200


class NoteReading:
    """Gives questions their readings.

    Opens the reader only when there is a note, but checks the LLM's settings at once.
    """

    def __init__(self, options: Options) -> None:
        self._options = options
        self._answers: Mapping[str, Answer] = options.answers
        self.stock: dict[Question, Reading] = {}
        """The readings of the first stock wordings (notes that recur), for workers to reuse."""
        self.llm: LlmReader | None = None
        if isinstance(options.reader, str) and options.reader not in READERS:
            raise UsageError(f'--reader is {listed(READERS, "or")}, not "{options.reader}".')
        if options.reader == "llm":
            from tieout.readers.llm import open_llm_reader

            self.llm = open_llm_reader()
        elif options.only_unsure or options.send_unknown:
            raise UsageError("--only-unsure and --send-unknown go with --reader llm.")

    @cached_property
    def reader(self) -> Reader:
        chosen = self.llm or self._options.reader
        reader = open_reader(chosen) if isinstance(chosen, str) else chosen
        if not self._options.only_unsure:
            return reader
        from tieout.readers.second_opinion import SecondOpinion

        return SecondOpinion(open_reader("local"), reader)

    def read(self, questions: Sequence[Question]) -> list[Reading]:
        settled = [_without_reader(self._answers, question) for question in questions]
        asked = [q for q, reading in zip(questions, settled, strict=True) if reading is None]
        if not asked:
            return [reading for reading in settled if reading]
        from tieout.readers.screening import read_notes

        readings = read_notes(self.reader, asked)
        self._remember(readings)
        fresh = iter(readings)
        return [reading or next(fresh) for reading in settled]

    def _remember(self, readings: Sequence[Reading]) -> None:
        # A hosted model's reading may be a failure, which the next call does not repeat.
        for reading in () if self.llm else readings:
            has_room = len(self.stock) < _MOST_STOCK_READINGS
            if has_room and (wording := _stock_wording(reading.question)):
                self.stock[wording] = reading.of(wording)


@dataclass(frozen=True)
class KnownReadings:
    """The readings that a worker can give without a reader: people's answers and stock wordings."""

    answers: Mapping[str, Answer]
    stock: Mapping[Question, Reading]

    def of(self, question: Question) -> Reading | None:
        if (reading := _without_reader(self.answers, question)) or not self.stock:
            return reading
        same = self.stock.get(wording) if (wording := _stock_wording(question)) else None
        return same and same.of(question)


def _stock_wording(question: Question) -> Question | None:
    """The question apart from its receipt, if the note has no digit and is read alike on any."""
    from tieout.readers.stock import stock_question

    return None if _DIGIT.search(question.note) else stock_question(question)


def _without_reader(answers: Mapping[str, Answer], question: Question) -> Reading | None:
    """A person's answer, or the first of the question's own choices. None if a reader is needed."""
    if answers and (answer := answers.get(question.id)):
        return Reading(question, answer, PERSON)
    if question.choices:
        return Reading(question, question.choices[0], NOBODY, others=question.choices[1:])
    return None


def overlong(questions: Sequence[Question]) -> Unreadable | None:
    """The refusal for a note that is too long, since notes are read whole or not at all."""
    for question in questions:
        if len(question.note) > limits.NOTE_CHARACTERS:
            return Unreadable(
                question.evidence[0].place if question.evidence else question.subject,
                f"a note has {len(question.note):,} characters, "
                f"above the limit of {limits.NOTE_CHARACTERS:,}",
                "Split it into several notes",
            )
    return None
