"""When each row of a log was: its moment, its zone and any gaming day that it states."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cache, partial

from tieout.checks.filing.clock import Clock, zone_in
from tieout.checks.filing.read.cells import CellParser
from tieout.checks.filing.read.columns.dates import unnamed_gaming_days
from tieout.checks.filing.read.spare import Columns
from tieout.checks.filing.read.treatment import RowKind
from tieout.checks.filing.read.vocabulary import shows
from tieout.core.errors import BadValue
from tieout.intake.dates import parse_time
from tieout.tables import Table
from tieout.tables.doubts import doubt, doubt_column
from tieout.tables.matches import Ground

_ROWS_SAMPLED = 20
_WITH_TIME = re.compile(r":|(?i:\d\s?[ap]m)|\d[T ]\d{4,6}Z?$|^\d{5}\.\d|^\d{10}")


class LogTimes:
    """When each row of a log was. Each list has one item for each row."""

    def __init__(
        self, table: Table, columns: Columns, kinds: Sequence[RowKind], parser: CellParser
    ) -> None:
        self._table, self._columns, self._kinds, self._parser = table, columns, kinds, parser
        self.stated_days: list[date | None] | None = None
        """The gaming days that the log itself gives; None if it gives none."""
        self._times: list[time | None] | None = None
        self.zone = _zone_of(table)
        """The zone that the log's headings or its title name."""
        self.moments = self._zoned(self._moments())
        """Each time as written, with any zone. None if there are only gaming days and hours."""
        if self.moments and self.stated_days is None:
            self.stated_days = unnamed_gaming_days(table, self.moments)
        self.offsets = {
            moment.utcoffset() or timedelta(0)
            for moment in self.moments or ()
            if moment and moment.tzinfo
        }
        """The offsets from UTC that the times show."""

    def doubt_long_sessions(self, clock: Clock) -> None:
        """Ask about sessions that run into the next gaming day: their cash may belong to either."""
        table = self._table
        spare = (table.grid.fields[left.position] for left in table.leftovers)
        stamp = table.match.taken.get("timestamp")
        is_paired = stamp and stamp.ground == Ground.ARITHMETIC
        dates = (field for field in spare if field.holds == "date")
        ends = next(
            (f for f in dates if "end" in f.words or (is_paired and ":" in f.sample[0])), None
        )
        if ends is None or self.stated_days or not self.moments:
            return
        rows, sessions = [], zip(self.moments, table.spread(ends.cells), strict=True)
        for row, (start, end) in enumerate(sessions):
            with suppress(BadValue):
                last = table.formats.timestamp(end).replace(tzinfo=start.tzinfo if start else None)
                if start and clock.place(start)[1] != clock.place(last)[1]:
                    rows.append(row)
        if rows:
            note = "Some sessions end on a later gaming day. Their cash was put on the first."
            doubt_column(table, ends, note, rows, "Export the gaming day too")

    def placed(self, clock: Clock) -> tuple[list[datetime | None], list[date | None]]:
        """Each row's time on the casino's clock, and its gaming day. A stated day is believed."""
        stated, nothing = self.stated_days, [None] * len(self._table)
        if self.moments is None:
            pairs = zip(stated or nothing, self._times or nothing, strict=True)
            moments = [clock.within(d, t) if d and t is not None else None for d, t in pairs]
            return moments, list(stated or nothing)
        if clock.zone is None and timedelta(0) in self.offsets:
            return list(nothing), list(stated or nothing)
        at, days = clock.place_all(self.moments, zoned=bool(self.offsets))
        if stated:
            days = [theirs or ours for theirs, ours in zip(stated, days, strict=True)]
        return at, days

    def _moments(self) -> list[datetime | None] | None:
        table, formats = self._table, self._table.formats
        column = next(filter(table.has, ("timestamp", "date")), None)
        stamps = self._stamps(column or "time")
        has_dates_in_times = column is None and any(
            len(text) > len("12:00:00 PM") for text in stamps[:_ROWS_SAMPLED]
        )
        is_timed = table.has("time") or any(map(_WITH_TIME.search, stamps[:_ROWS_SAMPLED]))
        is_dated = (column is not None or has_dates_in_times) and is_timed
        if not is_timed and not table.has("gaming_day"):
            note = "The log has dates and no times. Each was taken as a gaming day."
            remedy = 'Export the times too, or map the column to "gaming_day"'
            doubt(table, "the lack of times", note, range(len(table)), remedy)
        if table.has("gaming_day") or not is_timed:
            days = table.texts("gaming_day") if table.has("gaming_day") else stamps
            self.stated_days = self._parser.parsed(
                days, partial(map, cache(formats.date)), may_be_blank=is_dated
            )
            if not is_dated:
                if table.has("time"):
                    self._times = self._parser.parsed(
                        self._columns["time"], partial(map, parse_time), may_be_blank=True
                    )
                return None
        is_extra = self.stated_days is not None
        if column is None or not table.has("time"):
            return self._parser.parsed(stamps, formats.all_timestamps, may_be_blank=is_extra)

        def moment(cells: tuple[str, str]) -> datetime:
            stamp, hour = cells
            if not hour:
                return formats.timestamp(stamp)
            return datetime.combine(formats.date(stamp), parse_time(hour))

        return self._parser.parsed(
            list(zip(stamps, self._columns["time"], strict=True)), partial(map, moment)
        )

    def _stamps(self, column: str) -> Sequence[str]:
        """Each row's date or time. A payout takes its own, where its line has the stake's too."""
        stamps = self._columns.get(column) or self._table.texts(column)
        if "paid_at" not in self._columns or not self._table.match.parts or self._table.has("time"):
            return stamps
        rows = zip(self._kinds, stamps, self._columns["paid_at"], strict=True)
        return [
            paid if paid and kind.live.directions == ("cash_out",) else own
            for kind, own, paid in rows
        ]

    def _zoned(self, moments: list[datetime | None] | None) -> list[datetime | None] | None:
        """The moments, with the zone that a column, a heading or the title gives."""
        table, overall = self._table, self.zone
        if moments is None or not (overall or table.has("time_zone")):
            return moments
        zones = {text: zone_in(text) or overall for text in set(table.texts("time_zone"))}
        return [
            moment.replace(tzinfo=zones[text]) if moment and not moment.tzinfo else moment
            for moment, text in zip(moments, table.texts("time_zone"), strict=True)
        ]


def _zone_of(table: Table) -> tzinfo | None:
    times = (table.positions.get(name) for name in ("time", "timestamp", "date"))
    headings = [table.grid.fields[at].heading for at in times if at is not None]
    titles = [line for line in (*table.title, *table.remarks) if shows("time", line)]
    return next(filter(None, map(zone_in, (*headings, *titles))), None)
