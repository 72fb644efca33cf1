"""What a run's results and remarks come to: counts, notices and a summary."""

from collections.abc import Iterable, Iterator

from tieout.checks import all_checks
from tieout.checks.contract import Notice, Remark, SharedTally, Tally
from tieout.core.results import STATUSES, Result, Section, Status
from tieout.pipeline.redact import redact_remark
from tieout.pipeline.watcher import Watcher


class Tallies:
    """The count of each status, and each check's tally. `sections` says if tables are wanted."""

    def __init__(self, *, sections: bool = True) -> None:
        self.sections = sections
        self.counts: dict[Status, int] = dict.fromkeys(STATUSES, 0)
        self._by_check: dict[str | None, Tally | None] = {}

    def add(self, result: Result) -> None:
        self.counts[result.status] += 1
        if tally := self._of(result.check):
            tally.add(result)

    def can_merge(self, check: str | None) -> bool:
        """Whether workers can tally this check's results in parts."""
        return isinstance(self._of(check), SharedTally | None)

    def merge(self, other: "Tallies") -> None:
        for status, count in other.counts.items():
            self.counts[status] += count
        for check, theirs in other._by_check.items():
            if isinstance(own := self._of(check), SharedTally) and isinstance(theirs, SharedTally):
                own.merge(theirs)

    def summary(self) -> Iterator[Remark]:
        for tally in filter(None, self._by_check.values()):
            yield from (p for p in tally.summary() if self.sections or isinstance(p, Notice))

    def _of(self, check: str | None) -> Tally | None:
        if check not in self._by_check:
            known = all_checks().get(check or "")
            tally = known.tally() if known else None
            self._by_check[check] = (
                tally if tally and (self.sections or tally.has_notices) else None
            )
        return self._by_check[check]


class Summing:
    """The counts, notices and summary of the results and remarks that it is shown."""

    def __init__(self, watcher: Watcher | None = None, *, sections: bool = True) -> None:
        self.tallies = Tallies(sections=sections)
        self.counts = self.tallies.counts
        self.notices: list[Notice] = []
        self.summary: list[Section] = []
        self._watcher = watcher or Watcher()
        self._noticed: set[Notice] = set()

    def results(self, outcomes: Iterable[Result | Remark]) -> Iterator[Result]:
        """The results among them. The sums are complete when these are exhausted."""
        for outcome in outcomes:
            if isinstance(outcome, Result):
                self.tallies.add(outcome)
                self._watcher.results_made(1)
                yield outcome
            else:
                self.remark(outcome)
        self.sum_up()

    def sum_up(self) -> None:
        for part in self.tallies.summary():
            self.remark(part)

    def remark(self, remark: Remark) -> None:
        remark = redact_remark(remark)
        if isinstance(remark, Section):
            self.summary.append(remark)
        elif remark not in self._noticed:
            self._noticed.add(remark)
            self.notices.append(remark)
            self._watcher.noticed(remark)
