"""Calendar arithmetic."""

from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

ONE_DAY = timedelta(days=1)
SHORTEST_MONTH = 28


class Period(NamedTuple):
    """A run of days, both ends included."""

    first: date
    last: date

    def __str__(self) -> str:
        return f"{self.first} to {self.last}"


def days_in_month(day: date) -> int:
    return monthrange(day.year, day.month)[1]


def add_months(anchor: date, months: int) -> date:
    """The anchor's day in another month, or that month's last day where it is shorter."""
    year, month = divmod(anchor.year * 12 + anchor.month - 1 + months, 12)
    day = anchor.day
    if day > SHORTEST_MONTH:
        day = min(day, monthrange(year, month + 1)[1])
    return date(year, month + 1, day)
