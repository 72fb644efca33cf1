"""Which gaming days the logs cover."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from functools import cache
from typing import NamedTuple

from tieout.checks.contract import Notice
from tieout.checks.filing.clock import ONE_DAY, Clock
from tieout.checks.filing.read.log import Log
from tieout.core.dates import Period
from tieout.core.words import listed, some_of

# An export whose last row is later than this, with nothing after midnight, looks cut there.
_EVENING = time(18)


class Extent(NamedTuple):
    source: str
    days: Period | None
    description: str
    cut_days: tuple[date, ...]
    """The gaming days of which the export seems to hold only a part."""

    def covers(self, day: date) -> bool:
        return self.days is not None and self.days.first <= day <= self.days.last

    def runs_beside(self, other: "Extent") -> bool:
        """As another department's log does, and the next month's does not."""
        ours, theirs = self.days, other.days
        return bool(ours and theirs and ours.first < theirs.last and theirs.first < ours.last)


class LoggedDays:
    """`--covers` names calendar dates. Without it, a log covers its first to last gaming day."""

    def __init__(self, logs: Sequence[Log], clock: Clock, covers: Period | None) -> None:
        self._clock = clock
        self._covers = covers
        self._active = {day for log in logs for day in log.covered}
        self.extents = [_extent(log, clock) for log in logs]
        self.obstacle = cache(self._obstacle)

    def _obstacle(self, day: date) -> str | None:
        """Why the logs cannot give the day's total, if they cannot."""
        if not self.extents:
            return "No log was given"
        if self._covers is None:
            if any(extent.covers(day) for extent in self.extents):
                return None
            return f"No log covers the gaming day {day}"
        opens, closes = self._clock.opens(day), self._clock.closes(day)
        start = datetime.combine(self._covers.first, time.min)
        end = datetime.combine(self._covers.last, time.min) + ONE_DAY
        if start <= opens and closes <= end:
            return None
        share = "only part" if opens < end and start < closes else "none"
        return (
            f"The exports cover {self._covers}, {share} of the gaming day {self._clock.span(day)}"
        )

    def caveat(self, day: date) -> str | None:
        """Why a total for the day may be too low, although it can be given."""
        covering = [extent for extent in self.extents if extent.covers(day)]
        if self._covers or not covering:
            return None
        if day not in self._active:
            return "The logs have no row for anyone on this gaming day"
        if cut := [extent.source for extent in covering if self._is_cut(extent, day)]:
            return f"{listed(cut)} looks cut at midnight, within this gaming day"
        others = (extent for extent in self.extents if not extent.covers(day))
        if short := [other.source for other in others if any(map(other.runs_beside, covering))]:
            return f"This gaming day is outside the period of {some_of(short)}"
        return None

    def notices(self) -> Iterator[Notice]:
        for extent in self.extents:
            yield Notice(f"{extent.source} covers {extent.description}.")
        if self._covers is None:
            for extent in self.extents:
                if days := [str(day) for day in extent.cut_days if self._is_cut(extent, day)]:
                    yield Notice(
                        f"{extent.source} looks cut at midnight, so it may hold only part of the "
                        f"gaming day {listed(days)}. Say what it covers with --covers FROM..TO.",
                        warning=True,
                    )
        elif self.extents and self._clock.start != time.min:
            ends = (self._covers.first, self._covers.last + ONE_DAY)
            days = [str(self._clock.place(datetime.combine(end, time.min))[1]) for end in ends]
            yield Notice(
                f"The exports cover only part of the gaming days {listed(days)}. A report may be "
                "due for those days that the sweep cannot see.",
                warning=True,
            )

    def _is_cut(self, extent: Extent, day: date) -> bool:
        """A day cut at midnight is whole if the export before or after has the rest of it."""
        if extent.days is None or day not in extent.cut_days:
            return False
        periods = [other.days for other in self.extents if other.days]
        before = day == extent.days.first and any(p.first < p.last == day for p in periods)
        after = day == extent.days.last and any(day == p.first < p.last for p in periods)
        return not (before or after)


def _extent(log: Log, clock: Clock) -> Extent:
    days = sorted(log.covered)
    source = log.table.place()
    if not days:
        return Extent(source, None, "no day, since it has no transactions", ())
    period = Period(days[0], days[-1])
    description = f"the gaming day {days[0]}" if len(days) == 1 else f"the gaming days {period}"
    if log.last < log.first:
        return Extent(source, period, description, ())
    description += f" (rows from {log.first:%Y-%m-%d %H:%M} to {log.last:%Y-%m-%d %H:%M})"
    cut = []
    if log.first.date() > clock.opens(period.first).date():
        cut.append(period.first)
    closes = clock.closes(period.last)
    if log.last.time() >= _EVENING and log.last.date() < closes.date() and clock.start != time.min:
        cut.append(period.last)
    return Extent(source, period, description, tuple(dict.fromkeys(cut)))
