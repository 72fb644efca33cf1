"""Reads a log's rows in one shape, however it spreads times and amounts over its columns."""

import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from itertools import islice
from typing import NamedTuple, TypeAlias

from tieout.checks.filing.clock import Clock
from tieout.checks.filing.read.placeholders import has_figure
from tieout.checks.filing.read.treatment import Codes
from tieout.checks.filing.records import DIRECTIONS
from tieout.core.errors import BadValue
from tieout.intake.dates import parse_time
from tieout.tables import Table

Placed: TypeAlias = tuple[datetime | None, date]
"""A moment on the casino's clock, where the log gives one, and its gaming day."""

_ROWS_SAMPLED = 100
_WITH_CENTS = re.compile(r"\d[.,]\d\d\D{0,5}$")


class Cells(NamedTuple):
    """A row as text. The cells from `type` on are its codes, which many rows share."""

    transaction_id: str
    location: str
    stamp: str
    time: str
    patron_id: str
    for_patron_id: str
    amount: str
    type: str
    tender: str
    direction: str
    voided: str
    transaction_status: str
    currency: str


FIRST_CODE = Cells._fields.index("type")


class LogLayout:
    """Rows are plain tuples in the order of `Cells`: naming a million of them takes too long."""

    def __init__(self, table: Table, clock: Clock) -> None:
        self._table = table
        self._dated = _dating_column(table)
        self._columns = [self._dated if name == "stamp" else name for name in Cells._fields]
        self._has_two_amounts = not table.has("amount")
        self._columns += DIRECTIONS * self._has_two_amounts
        self.offsets: set[timedelta | None] = set()
        """Those from UTC that its times have shown."""
        self.place = self._placer(clock)

    def scan(self) -> Iterable[tuple[int, tuple[str, ...], str | None]]:
        rows = self._table.scan(*self._columns)
        if self._has_two_amounts:
            return ((line, _with_one_amount(row), fault) for line, row, fault in rows)
        return rows

    def fetch(self, lines: Iterable[int]) -> Iterable[tuple[str, ...]]:
        rows = self._table.fetch(lines, *self._columns)
        return map(_with_one_amount, rows) if self._has_two_amounts else rows

    def codes(self, cells: Cells) -> Codes:
        tender = cells.tender if self._table.has("tender") else None
        return Codes(cells.type, tender, cells.direction, cells.voided, cells.transaction_status)

    def day_or_none(self, cells: Cells) -> date | None:
        try:
            return self.place(cells.stamp, cells.time)[1]
        except BadValue:
            return None

    def is_in_place(self, cells: Cells, *, known_type: bool, known_patron: bool) -> bool:
        """Whether the values of a ragged row show its cells to be under their headings.

        A known code or a date shows that nothing to its left has slid. An amount such as 12 may
        be half of 12,000, so it needs one of those to its right, or else its cents.
        """
        positions = self._table.positions
        coded = ("tender", "direction", "voided", "transaction_status", *["type"] * known_type)
        coded = tuple(filter(self._table.has, coded))
        if "amount" not in positions or not all(getattr(cells, name) for name in coded):
            return False
        proven = max(positions[name] for name in (*coded, self._dated))
        if _WITH_CENTS.search(cells.amount):
            proven = max(proven, positions["amount"])
        return (
            self.day_or_none(cells) is not None
            and positions["amount"] <= proven
            and (positions["patron_id"] < proven or known_patron)
        )

    def _placer(self, clock: Clock) -> Callable[[str, str], Placed]:
        formats = self._table.formats

        def of_timestamp(stamp: str, hour: str) -> Placed:
            if hour and self._dated != "time":
                moment = datetime.combine(formats.date(stamp), parse_time(hour))
            else:
                moment = formats.timestamp(stamp)
            if moment.tzinfo:
                self.offsets.add(moment.utcoffset())
            return clock.place(moment)

        def of_gaming_day(stamp: str, hour: str) -> Placed:
            stated = formats.date(stamp)
            return clock.within(stated, parse_time(hour)) if hour else None, stated

        return of_gaming_day if self._dated == "gaming_day" else of_timestamp


def _dating_column(table: Table) -> str:
    """A calendar date says less than a stated gaming day, unless it comes with its time."""
    column = next(filter(table.has, ("timestamp", "date", "gaming_day", "time")))
    if table.has("gaming_day") and not table.has("time"):
        stamps = (stamp for _, (stamp,), _ in table.scan(column))
        if not any(":" in stamp for stamp in islice(stamps, _ROWS_SAMPLED)):
            return "gaming_day"
    return column


def _with_one_amount(row: tuple[str, ...]) -> Cells:
    """A row of a log that has one column for cash in and one for cash out."""
    *others, cash_in, cash_out = row
    cells = Cells._make(others)
    has_in, has_out = has_figure(cash_in), has_figure(cash_out)
    if has_in and has_out:
        # Equal amounts are an exchange. Unequal ones are no one amount, and the row is reported.
        amount = cash_in if cash_in == cash_out else f"{cash_in} in and {cash_out} out"
        return cells._replace(amount=amount, direction="both")
    if has_in or has_out:
        direction = "cash_in" if has_in else "cash_out"
        return cells._replace(amount=cash_in if has_in else cash_out, direction=direction)
    return cells._replace(amount=cash_in or cash_out)
