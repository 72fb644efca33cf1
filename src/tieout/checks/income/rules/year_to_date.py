"""The stretch of time that year-to-date figures cover, in months and in pay dates."""

from datetime import date, timedelta
from fractions import Fraction
from typing import NamedTuple

from tieout.checks.income.months import (
    BY_THE_CALENDAR,
    PERIOD_DAYS,
    PERIODS_A_YEAR,
    months_between,
    months_working,
)
from tieout.checks.income.pay_kinds import REGULAR
from tieout.checks.income.records import Frequency, Stub
from tieout.checks.income.statement import Statement, value_of
from tieout.core.dates import ONE_DAY, add_months

# The months in which fiscal years begin, the commonest first.
_FISCAL_MONTHS = (7, 10, 9, 4)
# A pay date that falls on a weekend or a holiday moves by up to this much.
_MOVED_DAYS = 3
_MID_MONTH = 15
# A year to date within this many pays of a count bears that count out.
_FITS = Fraction(1, 2)


class Stretch(NamedTuple):
    """The days that a year to date covers: from the year's first day or the hire date."""

    first: date
    last: date
    from_hire: bool = False

    @property
    def year(self) -> int:
        return self.last.year

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def from_january(self) -> bool:
        return self.first == date(self.year, 1, 1)

    @property
    def to_year_end(self) -> bool:
        return self.last == date(self.year, 12, 31)

    @property
    def months(self) -> Fraction:
        return months_between(self.first - ONE_DAY, self.last)

    @property
    def working(self) -> str:
        if self.from_january:
            return f"to {self.last}: {months_working(self.last)}"
        before = self.first - ONE_DAY
        return (
            f"from {'hire on ' * self.from_hire}{self.first} to {self.last}: "
            f"{'12 + ' * (self.year - before.year)}({months_working(self.last)}) - "
            f"({months_working(before)})"
        )


def year_to(last: date, hired: date | None, first: date | None = None) -> Stretch:
    """The stretch up to `last`, from `first` or January 1, or from a later hire date."""
    first = first or date(last.year, 1, 1)
    if hired and first < hired <= last:
        return Stretch(hired, last, from_hire=True)
    return Stretch(first, last)


def is_fiscal(stub: Stub) -> bool:
    """Whether its year is not the calendar's: it says so, and its pays do not show otherwise."""
    if start := value_of(stub.year_start):
        return (start.month, start.day) != (1, 1)
    if stub.fiscal_ytd is None:
        return False
    day, frequency, pays = value_of(stub.pay_date), value_of(stub.frequency), _pays_in_ytd(stub)
    if not (day and frequency and pays):
        return True
    return abs(pays - pay_dates(date(day.year, 1, 1), day, frequency)[0]) > 1


def stretch_of(statement: Statement, hired: date | None) -> Stretch | None:
    """The days that the stub's year to date covers.

    Pay belongs to the year of its pay date, even when it was earned in December.
    """
    day, end = statement.day, value_of(statement.stub.period_end)
    if day is None:
        return None
    if is_fiscal(statement.stub):
        first = _fiscal_start(statement.stub, day)
        return year_to(end if end and end >= first else day, hired, first)
    if is_year_end(statement):
        return year_to(date(day.year, 12, 31), hired)
    return year_to(end if end and end.year == day.year else day, hired)


def _fiscal_start(stub: Stub, day: date) -> date:
    """The fiscal year's first day: as stated, or the usual one that best fits the pays so far."""
    stated = value_of(stub.year_start)
    if stated and add_months(day, -12) < stated <= day:
        return stated
    starts = [date(day.year - (month > day.month), month, 1) for month in _FISCAL_MONTHS]
    pays, frequency = _pays_in_ytd(stub), value_of(stub.frequency)
    if pays is None or frequency is None:
        return starts[0]
    days = pays * 365 / PERIODS_A_YEAR[frequency]
    return min(starts, key=lambda start: abs((day - start).days - days))


def _pays_in_ytd(stub: Stub) -> Fraction | None:
    """How many of this period's pays the year to date comes to."""
    regular = [line for line in stub.earnings if line.kind in REGULAR]
    current = sum(line.current or 0 for line in regular) or value_of(stub.gross.current)
    ytd = sum(line.ytd or 0 for line in regular) or value_of(stub.gross.ytd)
    return Fraction(ytd) / Fraction(current) if current and ytd else None


def is_year_end(statement: Statement) -> bool:
    """Whether the next pay date falls in another year."""
    day, frequency = statement.day, value_of(statement.stub.frequency) or "biweekly"
    if day is None or is_fiscal(statement.stub):
        return False
    return (day + timedelta(days=PERIOD_DAYS[frequency])).year > day.year


def periods_so_far(
    statement: Statement, frequency: Frequency, covered: Stretch, hired: date | None = None
) -> Fraction:
    """The pay dates up to this stub's. A new hire's first period may be a part.

    Where the calendar leaves two counts open, the year to date decides between them.
    """
    day = statement.day or covered.last
    first = date(day.year, 1, 1) if covered.from_hire else covered.first
    counts = pay_dates(first, day, frequency)
    pays = _pays_in_ytd(statement.stub) or Fraction(counts[0])
    count = Fraction(next((n for n in counts if abs(n - pays) < _FITS), counts[0]))
    if hired := covered.first if covered.from_hire else hired:
        days = ((value_of(statement.stub.period_end) or day) - hired).days + 1
        worked = Fraction(max(days, 1) * PERIODS_A_YEAR[frequency], 364)
        return worked if covered.from_hire else min(count, worked)
    return count


def pay_dates(first: date, day: date, frequency: Frequency) -> list[int]:
    """How many pay dates there may be from `first` to the pay date `day`, the likeliest first."""
    months = 12 * (day.year - first.year) + day.month - first.month + 1
    if frequency == "monthly":
        return [months]
    if frequency == "semimonthly":
        # The 15th is a month's first pay date in some payrolls, and its second in others.
        halves = (day.day <= _MID_MONTH, day.day < _MID_MONTH - _MOVED_DAYS)
        return [2 * months - is_first for is_first in halves]
    # Pay that is due on New Year's Day is often made the day before.
    length, days = PERIOD_DAYS[frequency], (day - first).days
    return [max((days + moved) // length + 1, 1) for moved in (0, -1, 1)]


def pays_in_year(year: int, pay_date: date, frequency: Frequency) -> int:
    """The pay dates in a year. A weekly or biweekly calendar may have one more than usual."""
    if frequency in BY_THE_CALENDAR:
        return PERIODS_A_YEAR[frequency]
    length = PERIOD_DAYS[frequency]
    to_first, to_next = ((pay_date - date(each, 1, 1)).days for each in (year, year + 1))
    return to_first // length - to_next // length
