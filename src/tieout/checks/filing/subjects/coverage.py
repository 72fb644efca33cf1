"""Which gaming days the logs cover."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from tieout.checks.contract import Notice
from tieout.checks.filing.clock import Clock
from tieout.checks.filing.shares import is_most
from tieout.checks.filing.subjects.ledger import Ledger
from tieout.core.dates import ONE_DAY, Period
from tieout.core.evidence import file_name
from tieout.core.results import Row, Section
from tieout.core.words import listed, some_of

# An export whose last row is later than this, with nothing after midnight, may be cut there.
_EVENING = time(18)
_LATE, _JUST_BEFORE_MIDNIGHT = time(22), time(23, 45)
_LOGS_LISTED = 6
# Where a log usually has this many rows, it has none by chance less than once in a hundred times.
_USUAL_ROWS = 5


class Extent(NamedTuple):
    """The gaming days that one export covers. `days` is None if it has no dated row."""

    source: str
    days: Period | None
    description: str
    cut_days: tuple[date, ...]
    """The gaming days of which the export seems to hold only a part."""
    shape: tuple[str, ...] = ()
    rows: Mapping[str, Counter[date]] = {}
    """How many rows it has on each day, by department. With no such column, the key is empty."""

    rows_in_cut: Mapping[date, float] = {}
    """For a cut day, how many rows the other days have in the hours that it lacks."""

    dates: Period | None = None
    """The calendar dates of its first and last rows."""

    def is_outside(self, periods: Sequence[Period]) -> bool:
        first, last = self.dates or (date.min, date.max)
        return all(last < period.first or period.last < first for period in periods)

    def covers(self, day: date) -> bool:
        return self.days is not None and self.days.first <= day <= self.days.last

    def follows(self, other: "Extent") -> bool:
        """Whether it continues the other, as next week's export does and another log's does not."""
        ours, theirs = self.days, other.days
        is_later = bool(ours and theirs and theirs.first < ours.first and theirs.last <= ours.first)
        return self.shape == other.shape and is_later


class Series(NamedTuple):
    """The exports of one log, oldest first."""

    extents: list[Extent]

    @property
    def name(self) -> str:
        more = f" and {len(self.extents) - 1:,} more" if self.extents[1:] else ""
        return file_name(self.extents[0].source) + more

    @property
    def days(self) -> Period:
        periods = [extent.days for extent in self.extents if extent.days]
        return Period(min(p.first for p in periods), max(p.last for p in periods))

    def covers(self, day: date) -> bool:
        return any(extent.covers(day) for extent in self.extents)

    def runs_beside(self, other: "Series") -> bool:
        return self.days.first < other.days.last and other.days.first < self.days.last


class LoggedDays:
    """The days that the logs cover.

    `--covers` names calendar dates. Without it, a log covers its first to last gaming day.
    """

    def __init__(self, ledger: Ledger, clock: Clock, covers: Sequence[Period]) -> None:
        self._clock = clock
        self._covers = covers
        self.extents = [_extent(ledger, log, clock) for log in range(len(ledger.logs))]
        self._unstated = [extent for extent in self.extents if extent.is_outside(covers)]
        """The exports that `--covers` cannot speak of, such as another month's."""
        self._series = _series_of(self.extents, ledger)
        self._active = {day for e in self.extents for days in e.rows.values() for day in days}
        self._periods: dict[date | None, tuple[tuple[str, str], ...]] = {}

    def periods(self, day: date | None) -> tuple[tuple[str, str], ...]:
        """Each log that covers the day, or every log if none does, with its period."""
        if day not in self._periods:
            extents = [extent for extent in self.extents if day and extent.covers(day)]
            self._periods[day] = tuple(
                (e.source, e.description) for e in extents or self.extents[:_LOGS_LISTED]
            )
        return self._periods[day]

    def days(self) -> list[date]:
        """Every gaming day of the period, with or without rows."""
        if not self._active:
            return []
        ends = [day for period in self._covers for day in period] or self._active
        first, last = min(ends), max(ends)
        days = (first + ONE_DAY * n for n in range((last - first).days + 1))
        return sorted({*days, *self._active})

    def silent_on(self, day: date) -> list[str]:
        """The departments or logs that have no row on the day."""
        return [name for name, rows in self._departments.items() if day not in rows]

    def section(self) -> Section:
        days = self.days()
        rows = (
            Row((name, min(own), max(own), len(own), _runs(sorted({*days} - {*own})) or "none"))
            for name, own in self._departments.items()
        )
        columns = ("Department or log", "First day", "Last day", "Days with rows", "Gaps")
        note = "A gap is a gaming day of the period with no row: a quiet day, or a missing export."
        return Section(title="What the logs cover", columns=columns, rows=tuple(rows), note=note)

    @cached_property
    def _departments(self) -> dict[str, Counter[date]]:
        """The days with rows, by the department that the rows name, or else by their log."""
        named: dict[str, Counter[date]] = {}
        for series in self._series:
            for extent in series.extents:
                for name, days in extent.rows.items():
                    named.setdefault(name or series.name, Counter()).update(days)
        return dict(sorted(named.items()))

    def obstacle(self, day: date) -> str | None:
        """Why the logs cannot give the day's total, if they cannot."""
        if not self.extents:
            return "No log was given"
        if not self._is_stated(day):
            if any(extent.covers(day) for extent in self.extents):
                return None
            return f"No log covers the gaming day {day}"
        opens, closes = self._clock.opens(day), self._clock.closes(day)
        share = "none"
        for start, end in map(_instants, self._covers):
            if start <= opens and closes <= end:
                return None
            if opens < end and start < closes:
                share = "only part"
        periods = some_of(map(str, self._covers))
        return f"The exports cover {periods}, {share} of the gaming day {self._clock.span(day)}"

    def caveat(self, day: date) -> str | None:
        """Why a total for the day may be too low, although it can be given."""
        covering = [extent for extent in self.extents if extent.covers(day)]
        if self._is_stated(day) or not covering:
            return None
        if day not in self._active:
            return "The logs have no row for anyone on this gaming day"
        if cut := [extent.source for extent in covering if self._is_cut(extent, day)]:
            return f"{listed(cut)} looks cut at midnight, within this gaming day"
        present = [series for series in self._series if series.covers(day)]
        others = (series for series in self._series if series not in present)
        if short := [other.name for other in others if any(map(other.runs_beside, present))]:
            return f"This gaming day is outside the period of {some_of(short)}"
        return None

    def lacks(self, day: date) -> Iterator[tuple[str, str]]:
        """Each gap that a busy log has on this day, and what shows it."""
        for extent in self._unstated:
            if extent.rows_in_cut.get(day, 0) >= _USUAL_ROWS and self._is_cut(extent, day):
                name = file_name(extent.source)
                yield f"the cut in {name} on {day}", f"{name} is cut at midnight within {day}"
        for name, rows in self._departments.items() if day in self._active else ():
            is_daily = day not in rows and is_most(len(rows), len(self._active))
            if is_daily and rows.total() >= _USUAL_ROWS * len(self._active):
                gaps = _runs(sorted(self._active - rows.keys()))
                yield f"the gap in {name} on {gaps}", f"{name} is busy, and has no row on {gaps}"

    def notices(self) -> Iterator[Notice]:
        several = [series for series in self._series if series.extents[1:]]
        for series in several:
            yield Notice(f"{series.name} cover the gaming days {series.days}.")
        for extent in self.extents:
            if not any(extent in series.extents for series in several):
                yield Notice(f"{extent.source} covers {extent.description}.")
        for extent in self._unstated:
            if days := [str(day) for day in extent.cut_days if self._is_cut(extent, day)]:
                yield Notice(
                    f"{extent.source} looks cut at midnight, so it may hold only part of the "
                    f"gaming day {listed(days)}. Say what it covers with --covers FROM..TO.",
                    warning=True,
                )
        if self._covers and self.extents and self._clock.start != time.min:
            days = [str(self._clock.place(end)[1]) for p in self._covers for end in _instants(p)]
            yield Notice(
                f"The exports cover only part of the gaming days {listed(days)}. A report may be "
                "due for those days that the sweep cannot see.",
                warning=True,
            )

    def _is_stated(self, day: date) -> bool:
        """Whether `--covers` decides on the day, and not the rows of a log."""
        return bool(self._covers) and not any(extent.covers(day) for extent in self._unstated)

    def _is_cut(self, extent: Extent, day: date) -> bool:
        """Whether the day is cut at midnight, and no export before or after has the rest of it."""
        if extent.days is None or day not in extent.cut_days:
            return False
        periods = [e.days for e in self.extents if e.days and e.shape == extent.shape]
        before = day == extent.days.first and any(p.first < day <= p.last for p in periods)
        after = day == extent.days.last and any(p.first <= day < p.last for p in periods)
        return not (before or after)


def _instants(period: Period) -> tuple[datetime, datetime]:
    """The midnights at which some calendar dates start and end."""
    first, last = (datetime.combine(day, time.min) for day in period)
    return first, last + ONE_DAY


def _series_of(extents: Sequence[Extent], ledger: Ledger) -> list[Series]:
    """Group the exports by log: those of one shape that share rows, or follow one another."""
    sharing = {
        frozenset(extents[ledger.log_of(each)].source for each in (row, copy))
        for row, copies in ledger.copies.items()
        for copy in copies
    }

    def continues(extent: Extent, series: Series) -> bool:
        own = (other for other in series.extents if other.shape == extent.shape)
        shares = any({other.source, extent.source} in sharing for other in own)
        return shares or extent.follows(series.extents[-1])

    found: list[Series] = []
    for extent in sorted((e for e in extents if e.days), key=lambda e: (e.days, e.source)):
        if earlier := next((series for series in found if continues(extent, series)), None):
            earlier.extents.append(extent)
        else:
            found.append(Series([extent]))
    return found


def _extent(ledger: Ledger, number: int, clock: Clock) -> Extent:
    log, span = ledger.logs[number], ledger.span(number)
    source, all_days = log.table.place(), ledger.day[span.start : span.stop]
    counts: Counter[tuple[str, date | None]]
    if log.table.has("department"):
        counts = Counter(zip(log.table.texts("department"), all_days, strict=True))
    else:
        counts = Counter({("", day): rows for day, rows in Counter(all_days).items()})
    rows: dict[str, Counter[date]] = {}
    for (department, day), count in counts.items():
        if day:
            rows.setdefault(department, Counter())[day] = count
    days = sorted({day for each in rows.values() for day in each})
    if not days:
        description = "no day, since it has no transactions"
        return Extent(source=source, days=None, description=description, cut_days=())
    period = Period(days[0], days[-1])
    description = f"the gaming day {days[0]}" if len(days) == 1 else f"the gaming days {period}"
    times = list(filter(None, ledger.at[span.start : span.stop]))
    cut, dates = [], period
    if times:
        first, last = min(times), max(times)
        dates = Period(first.date(), last.date())
        description += f" (rows from {first:%Y-%m-%d %H:%M} to {last:%Y-%m-%d %H:%M})"
        if first.date() > clock.opens(period.first).date():
            cut.append(period.first)
        closes = clock.closes(period.last)
        ends_early = last.time() >= _EVENING and last.date() < closes.date()
        if ends_early and clock.start != time.min and _runs_at_night(times, last, clock):
            cut.append(period.last)
    # An export that states its gaming days was made by them, and not by the calendar.
    cut_days = () if log.times.stated_days else tuple(dict.fromkeys(cut))
    return Extent(
        source=source,
        days=period,
        description=description,
        cut_days=cut_days,
        shape=log.shape,
        rows=rows,
        rows_in_cut=_rows_in_cut(times, cut_days, period, clock),
        dates=dates,
    )


def _runs_at_night(times: Sequence[datetime], last: datetime, clock: Clock) -> bool:
    """Whether to expect rows after midnight: other nights have some, or this one was busy."""
    if last.time() >= _JUST_BEFORE_MIDNIGHT or any(at.time() < clock.start for at in times):
        return True
    return sum(at.date() == last.date() and at.time() >= _LATE for at in times) >= _USUAL_ROWS


def _rows_in_cut(
    times: Sequence[datetime], cut_days: Sequence[date], period: Period, clock: Clock
) -> dict[date, float]:
    """For each cut day, how many rows a day usually has in the hours that it lacks.

    The first day lacks the hours before midnight, and the last day those after it.
    """
    if not cut_days or period.first == period.last:
        return {}
    at_night = sum([moment.time() < clock.start for moment in times])
    rows = {period.first: len(times) - at_night, period.last: at_night}
    return {day: rows[day] / (period.last - period.first).days for day in cut_days}


def _runs(days: Sequence[date]) -> str:
    """Days in order, with each unbroken run as a period."""
    runs = groupby(enumerate(days), lambda pair: pair[1].toordinal() - pair[0])
    periods = ([day for _, day in run] for _, run in runs)
    return some_of(str(Period(run[0], run[-1]) if run[1:] else run[0]) for run in periods)
