"""The stretch of a year that a stub's year-to-date figures cover."""

from datetime import date, timedelta
from fractions import Fraction
from typing import NamedTuple

from tieout.checks.income.months import PERIOD_DAYS, PERIODS_A_YEAR, months_elapsed, months_working
from tieout.checks.income.records import Frequency
from tieout.checks.income.statement import Statement, value_of


class Stretch(NamedTuple):
    """From 1 January, or the hire date, to a day of the same year."""

    first: date
    last: date

    @property
    def year(self) -> int:
        return self.last.year

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def from_hire(self) -> bool:
        return self.first != date(self.year, 1, 1)

    @property
    def to_year_end(self) -> bool:
        return self.last == date(self.year, 12, 31)

    @property
    def months(self) -> Fraction:
        before = months_elapsed(self.first - timedelta(days=1)) if self.from_hire else 0
        return months_elapsed(self.last) - before

    @property
    def working(self) -> str:
        if not self.from_hire:
            return f"to {self.last}: {months_working(self.last)}"
        before = months_working(self.first - timedelta(days=1))
        return (
            f"from hire on {self.first} to {self.last}: ({months_working(self.last)}) - ({before})"
        )


def year_to(last: date, hired: date | None) -> Stretch:
    new_hire = hired is not None and hired.year == last.year and hired <= last
    return Stretch(hired if hired and new_hire else date(last.year, 1, 1), last)


def stretch_of(statement: Statement, hired: date | None) -> Stretch | None:
    """Pay belongs to the year of its pay date, even when it was earned in December."""
    day, end = statement.day, value_of(statement.stub.period_end)
    if day is None:
        return None
    if is_year_end(statement):
        return year_to(date(day.year, 12, 31), hired)
    return year_to(end if end and end.year == day.year else day, hired)


def is_year_end(statement: Statement) -> bool:
    """Whether the next pay date falls in another year."""
    day, frequency = statement.day, value_of(statement.stub.frequency) or "biweekly"
    return day is not None and (day + timedelta(days=PERIOD_DAYS[frequency])).year > day.year


def periods_so_far(statement: Statement, frequency: Frequency, covered: Stretch) -> Fraction:
    """The pay dates of the year up to this stub's. A new hire's first period may be a part."""
    day = statement.day or covered.last
    if covered.from_hire:
        worked = (value_of(statement.stub.period_end) or day) - covered.first
        return Fraction(max(worked.days + 1, 1) * PERIODS_A_YEAR[frequency], 364)
    if frequency == "monthly":
        return Fraction(day.month)
    if frequency == "semimonthly":
        return Fraction(2 * day.month - (day.day <= 15))
    return Fraction((day - covered.first).days // PERIOD_DAYS[frequency] + 1)
