"""Months and pay periods, kept as exact fractions."""

from datetime import date, timedelta
from fractions import Fraction

from tieout.checks.income.records import Frequency
from tieout.core.dates import days_in_month

PERIODS_A_YEAR: dict[Frequency, int] = {
    "weekly": 52,
    "biweekly": 26,
    "semimonthly": 24,
    "monthly": 12,
}
# Periods of these follow the months, and so differ in length.
BY_THE_CALENDAR: tuple[Frequency, ...] = ("semimonthly", "monthly")
WORKING_DAYS = 5
WEEKS_A_YEAR = PERIODS_A_YEAR["weekly"]
# The most days from one period's end to the next.
PERIOD_DAYS: dict[Frequency, int] = {"weekly": 7, "biweekly": 14, "semimonthly": 16, "monthly": 31}


def months_elapsed(day: date) -> Fraction:
    """The whole months of the year before this day, plus its share of its own month."""
    return day.month - 1 + Fraction(day.day, days_in_month(day))


def months_between(first: date, last: date) -> Fraction:
    """The months from the end of one day to the end of another."""
    return 12 * (last.year - first.year) + months_elapsed(last) - months_elapsed(first)


def months_working(day: date) -> str:
    """`months_elapsed` as a worksheet shows it: "5 + 15/30"."""
    return f"{day.month - 1} + {day.day}/{days_in_month(day)}"


def weekdays(start: date, end: date) -> int:
    """How many Mondays to Fridays there are in a pay period."""
    days = range(min((end - start).days + 1, PERIOD_DAYS["monthly"]))
    return sum((start + timedelta(days=offset)).weekday() < WORKING_DAYS for offset in days)
