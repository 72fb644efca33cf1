"""From subjects to results: each is built, its notes are read, and its cases are assessed."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import TypeAlias

from tieout.checks.contract import Outcome, Remark
from tieout.core.cases import Case, conclude
from tieout.core.errors import Unreadable
from tieout.core.evidence import sources_of
from tieout.core.questions import Question, Reading
from tieout.core.records import Record
from tieout.core.results import Result, unique_key, unreadable
from tieout.core.slices import slices_of
from tieout.pipeline.notes import overlong
from tieout.pipeline.parsing import as_unreadable
from tieout.pipeline.redact import redact
from tieout.pipeline.subjects import ListedSubject
from tieout.pipeline.unknown import cautioned
from tieout.pipeline.watcher import Watcher

# Notes are read in batches. Results wait for theirs only up to these sizes.
_QUESTIONS_IN_A_BATCH = 512
_CASES_IN_A_BATCH = 2000
# A stage that runs many times in a row stays in the processor's cache, which saves about a sixth.
_FEWEST_IN_A_BATCH = 200
# Worksheets are large: more than these would leave that cache before they are masked and written.
_WORKSHEETS_AT_ONCE = 10


Made: TypeAlias = tuple[ListedSubject, Result | Remark]
"""A result or a remark, after the subject that gave it."""


class Built(Record):
    """One outcome of a subject, with the questions that must be answered before it is assessed."""

    origin: ListedSubject
    outcome: Outcome
    questions: Sequence[Question] = ()


def built(listed: ListedSubject) -> list[Built]:
    """Builds a subject, and gives its outcomes with their questions."""
    return [_with_questions(listed, outcome) for outcome in listed.build()]


@dataclass(frozen=True)
class Assessor:
    """Reads the notes of built subjects, and assesses their cases into results."""

    read: Callable[[Sequence[Question]], Sequence[Reading]]
    worksheets: bool = True
    filled: Collection[str] = ()
    """The files whose figures the LLM copied out."""
    watcher: Watcher = Watcher()  # noqa: RUF009  # it has no state

    def assessed(self, subjects: Iterable[ListedSubject], keys: Counter[str]) -> Iterator[Made]:
        """Builds and assesses the subjects, in order. `keys` counts the keys used so far."""
        for check, some in groupby(subjects, key=lambda listed: listed.check):
            # A file's own outcomes come at once, since the next file may be slow to read.
            fewest = 1 if check is None else _FEWEST_IN_A_BATCH
            batch: list[Built] = []
            asked = 0
            for outcomes in map(built, some):
                batch += outcomes
                asked += sum(len(each.questions) for each in outcomes)
                is_full = asked >= _QUESTIONS_IN_A_BATCH or len(batch) >= _CASES_IN_A_BATCH
                if is_full or (not asked and len(batch) >= fewest):
                    yield from self._made(batch, keys)
                    batch, asked = [], 0
            yield from self._made(batch, keys)

    def _made(self, batch: Sequence[Built], keys: Counter[str]) -> Iterator[Made]:
        return zip([each.origin for each in batch], self.concluded(batch, keys), strict=True)

    def concluded(self, batch: Sequence[Built], keys: Counter[str]) -> Iterator[Result | Remark]:
        """Reads the batch's notes at once, and gives each item's masked result, or its remark."""
        readings: Iterator[Reading] = iter(())
        if questions := [question for each in batch for question in each.questions]:
            started = time.perf_counter()
            readings = iter(self.read(questions))
            self.watcher.timed("notes", time.perf_counter() - started)
        step = _WORKSHEETS_AT_ONCE if self.worksheets else _CASES_IN_A_BATCH
        for some in slices_of(batch, step):
            outcomes = [
                self._result(each.outcome, list(islice(readings, len(each.questions))), keys)
                if isinstance(each.outcome, (Case, Result))
                else each.outcome
                for each in some
            ]
            yield from [redact(each) if isinstance(each, Result) else each for each in outcomes]

    def _result(self, case: Case | Result, readings: list[Reading], keys: Counter[str]) -> Result:
        started = time.perf_counter()
        key = unique_key(case.key, keys)
        if isinstance(case, Result):
            result = case
        else:
            try:
                result = conclude(case, readings, worksheet=self.worksheets)
            except Exception as error:
                result = _case_failed(key, as_unreadable(error, key))
        result = result if result.key == key else result._replace(key=key)
        result = cautioned(result, self.filled) if self.filled else result
        self.watcher.timed("assess", time.perf_counter() - started)
        return result


def _with_questions(origin: ListedSubject, outcome: Outcome) -> Built:
    if not isinstance(outcome, Case):
        return Built(origin, outcome)
    try:
        questions = outcome.questions()
    except Exception as error:
        return Built(origin, _case_failed(outcome.key, as_unreadable(error, outcome.key)))
    if questions and (refusal := overlong(questions)):
        sources = sources_of(cited for question in questions for cited in question.evidence)
        return Built(origin, _case_failed(outcome.key, refusal, sources))
    return Built(origin, outcome, questions)


def _case_failed(key: str, error: Unreadable, sources: tuple[str, ...] = ()) -> Result:
    check, kind, subject = key.split(":", 2)
    return unreadable(error, sources or (error.place,), id=subject, check=check, kind=kind, key=key)
