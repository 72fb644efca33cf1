"""A log's dates and times, where its headings leave them open."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time
from functools import cache

from tieout.checks.filing.read.spare import Columns, explain
from tieout.core.errors import BadValue
from tieout.tables import Table
from tieout.tables.matches import Ground
from tieout.tables.reshaping import by_value

_NOON = time(12)
_SHORTEST_HHMM = 3


def date_by_payout(table: Table, columns: Columns) -> None:
    """Take a column such as "Date Paid" for the date, in a log that has only times of day."""
    at, dates = table.positions.get("time"), ("timestamp", "date", "gaming_day")
    is_bare = at is not None and table.grid.fields[at].holds == "time"
    if is_bare and "paid_at" in columns and not any(map(table.has, dates)):
        table.recast(table.positions["paid_at"], "date", Ground.CONTENT)
        columns["date"] = columns.pop("paid_at")


def pad_times(table: Table, columns: Columns) -> None:
    """Give times that are numbers their leading zeros: beside 133012, 1500 is 00:15:00."""
    times = [text for text in table.coded("time").meanings if text]
    longest = max(map(len, times), default=0)
    if longest >= _SHORTEST_HHMM and all(map(str.isdecimal, times)):
        width = len("HHMM") if longest <= len("HHMM") else len("HHMMSS")
        if any(len(text) < width for text in times):
            columns["time"] = by_value(columns["time"], lambda text: text and text.zfill(width))


def unnamed_gaming_days(
    table: Table, moments: Sequence[datetime | None]
) -> list[date | None] | None:
    """Each row's gaming day from a spare column of dates; None if no column holds it.

    Such a column has each row's own date, but the date before in the morning.
    """
    beside = table.positions.get("date") if table.has("timestamp") else None
    for at, field in table.spare_fields(also=beside):
        if field.holds != "date" or any(":" in cell for cell in field.sample):
            continue
        with suppress(BadValue):
            days = list(map(cache(table.formats.date), table.spread(field.cells)))
            times: dict[int, list[time]] = {}
            for moment, day in zip(moments, days, strict=True):
                if moment:
                    times.setdefault((moment.date() - day).days, []).append(moment.time())
            if times.keys() == {0, 1} and max(times[1]) < min(*times[0], _NOON):
                explain(table, at, "its dates change in the morning, so it is the gaming day")
                return [*days]
    return None
