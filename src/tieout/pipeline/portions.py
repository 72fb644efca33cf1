"""Many subjects, built, assessed and rendered in portions by several processes."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from operator import itemgetter
from typing import Generic, TypeVar

from tieout.checks.contract import Remark
from tieout.core.questions import Question
from tieout.core.results import Result
from tieout.pipeline.assessing import Assessor, Built, built
from tieout.pipeline.notes import needs_reader, read_without_reader
from tieout.pipeline.options import Options
from tieout.pipeline.sharing import Workers
from tieout.pipeline.subjects import ListedSubject
from tieout.pipeline.summing import Tallies
from tieout.pipeline.workers import WorkerLost

Rendered = TypeVar("Rendered")

_SUBJECTS_IN_A_PORTION = 250
# So that what a portion gives still fits in a worker's pipe.
_WORKSHEETS_IN_A_PORTION = 100


@dataclass
class Portion(Generic[Rendered]):
    """What some subjects gave."""

    tallies: Tallies
    keys: Counter[str] = field(default_factory=Counter)
    made: list[tuple[int, Rendered | Remark]] = field(default_factory=list)
    """Each with the position of its subject."""
    unread: list[int] = field(default_factory=list)
    """Subjects with notes. A worker leaves them to the run's own process, which has the reader."""


@dataclass(frozen=True)
class _Work(Generic[Rendered]):
    subjects: Sequence[ListedSubject]
    render: Callable[[Result], Rendered]
    assessor: Assessor
    sections: bool
    """Whether the tallies' tables are wanted."""
    is_unread: Callable[[Question], bool] | None = None

    def __call__(self, positions: Iterable[int]) -> Portion[Rendered]:
        return self.added_to(Portion(Tallies(sections=self.sections)), positions)

    def added_to(self, portion: Portion[Rendered], positions: Iterable[int]) -> Portion[Rendered]:
        batch: list[Built] = []
        places: list[int] = []
        for at in positions:
            own = built(self.subjects[at])
            questions = [question for each in own for question in each.questions]
            if questions and self.is_unread and any(map(self.is_unread, questions)):
                portion.unread.append(at)
            else:
                batch += own
                places += [at] * len(own)
        outcomes = self.assessor.concluded(batch, portion.keys)
        for at, outcome in zip(places, outcomes, strict=True):
            if isinstance(outcome, Result):
                portion.tallies.add(outcome)
                portion.made.append((at, self.render(outcome)))
            else:
                portion.made.append((at, outcome))
        return portion


def portions(
    subjects: Sequence[ListedSubject],
    render: Callable[[Result], Rendered],
    assessor: Assessor,
    options: Options,
    keys: Counter[str],
    *,
    sections: bool,
) -> Iterator[Portion[Rendered]]:
    """The subjects' results, portion by portion.

    In order, and with the results that one process would give. `render` must pickle.
    """
    here = _Work(subjects, render, assessor, sections)
    unaided = partial(read_without_reader, options.answers)
    there = replace(
        here,
        assessor=Assessor(unaided, assessor.worksheets, assessor.filled),
        is_unread=partial(needs_reader, options.answers),
    )
    every = range(len(subjects))
    size = _SUBJECTS_IN_A_PORTION
    size = min(size, _WORKSHEETS_IN_A_PORTION) if assessor.worksheets else size
    spans = (every[at : at + size] for at in every[::size])
    with closing(Workers(there, options)) as workers:
        for span, future in workers.in_order((s, workers.shared(s, here)) for s in spans):
            try:
                portion = future.result()
            except WorkerLost:
                portion = here(span)
            if portion.unread:
                here.added_to(portion, portion.unread).made.sort(key=itemgetter(0))
            # Which copy of a key is "#2" depends on all that came before.
            if portion.keys.total() > len(portion.keys) or any(map(keys.get, portion.keys)):
                portion = here.added_to(Portion(Tallies(sections=sections), keys), span)
            else:
                dict.update(keys, portion.keys)
            yield portion
