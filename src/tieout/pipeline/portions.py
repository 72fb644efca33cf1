"""Many subjects, built, assessed and rendered in portions by several processes."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Generic, NamedTuple, TypeVar

from tieout.checks.contract import Remark
from tieout.core.questions import Answer, Question, Reading
from tieout.core.results import Result
from tieout.core.slices import slices_of
from tieout.pipeline.assessing import Assessor, Built, built
from tieout.pipeline.notes import KnownReadings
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
    """The rendered results and the remarks of some consecutive subjects, with their tallies."""

    tallies: Tallies
    keys: Counter[str] = field(default_factory=Counter)
    """How often each result key was used."""
    made: list[tuple[int, Rendered | Remark]] = field(default_factory=list)
    """Each with the position of its subject."""
    unread: list[int] = field(default_factory=list)
    """Subjects with new notes, left to the run's own process, which has the reader."""


class _Task(NamedTuple):
    """The positions of a portion's subjects, and the stock readings known when it was started."""

    span: Sequence[int]
    stock: Mapping[Question, Reading]


@dataclass(frozen=True)
class _Work(Generic[Rendered]):
    """Makes a portion from a task, in a worker or in this process."""

    subjects: Sequence[ListedSubject]
    render: Callable[[Result], Rendered]
    assessor: Assessor
    sections: bool
    """Whether the tallies' tables are wanted."""
    answers: Mapping[str, Answer] | None = None
    """People's answers. Given only in a worker, where `KnownReadings` stands in for the reader."""

    def __call__(self, task: _Task) -> Portion[Rendered]:
        known = None if self.answers is None else KnownReadings(self.answers, task.stock)
        return self.added_to(Portion(Tallies(sections=self.sections)), task.span, known)

    def added_to(
        self,
        portion: Portion[Rendered],
        positions: Iterable[int],
        known: KnownReadings | None = None,
    ) -> Portion[Rendered]:
        """Adds these subjects to the portion. Any with a note that `known` lacks is left unread."""
        batch: list[Built] = []
        places: list[int] = []
        readings: list[Reading] = []
        for at in positions:
            own = built(self.subjects[at])
            found = [known.of(q) for each in own for q in each.questions] if known else []
            if all(found):
                batch += own
                places += [at] * len(own)
                readings += filter(None, found)
            else:
                portion.unread.append(at)
        assessor = replace(self.assessor, read=lambda _: readings) if known else self.assessor
        outcomes = assessor.concluded(batch, portion.keys)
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
    stock: Mapping[Question, Reading],
    sections: bool,
) -> Iterator[Portion[Rendered]]:
    """The subjects' results, portion by portion.

    In order, and with the results that one process would give. `render` must pickle.
    `stock` holds the readings of stock wordings, and grows as the assessor reads.
    """
    here = _Work(subjects, render, assessor, sections)
    unaided = Assessor(_no_readings, assessor.worksheets, assessor.filled)
    there = replace(here, assessor=unaided, answers=options.answers)
    size = _SUBJECTS_IN_A_PORTION
    size = min(size, _WORKSHEETS_IN_A_PORTION) if assessor.worksheets else size
    tasks = (_Task(span, dict(stock)) for span in slices_of(range(len(subjects)), size))
    with closing(Workers(there, options)) as workers:
        for task, future in workers.in_order((t, workers.shared(t, here)) for t in tasks):
            try:
                portion = future.result()
            except WorkerLost:
                portion = here(task)
            if portion.unread:
                here.added_to(portion, portion.unread).made.sort(key=itemgetter(0))
            # Which copy of a key is "#2" depends on all that came before.
            if portion.keys.total() > len(portion.keys) or any(map(keys.get, portion.keys)):
                portion = here.added_to(Portion(Tallies(sections=sections), keys), task.span)
            else:
                dict.update(keys, portion.keys)
            yield portion


def _no_readings(_: Sequence[Question]) -> list[Reading]:
    return []
