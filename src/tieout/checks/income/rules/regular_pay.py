"""Base pay with paid leave added back, for the period and for the year, and the pace between."""

from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tieout.checks.income.amounts import difference, shown, total
from tieout.checks.income.months import PERIODS_A_YEAR, weekdays
from tieout.checks.income.records import Cited, Earning, EarningClass, Frequency, Stub
from tieout.checks.income.rulebook import Integrity
from tieout.checks.income.rules.year_to_date import periods_so_far, stretch_of
from tieout.checks.income.statement import Statement, evidence_of, value_of
from tieout.core.evidence import Evidence
from tieout.core.money import round_half_up
from tieout.core.words import fold

REGULAR: tuple[EarningClass, ...] = ("base", "leave")
VARIABLE_PAY: tuple[EarningClass, ...] = ("overtime", "bonus", "commission", "tips")


def is_salary(line: Earning) -> bool:
    return "salar" in fold(line.label)


class PeriodPay(NamedTuple):
    """One period's regular pay. Only hourly pay has `hours`."""

    amount: Decimal
    hours: Decimal | None
    evidence: tuple[Evidence, ...]


def period_pay(statement: Statement) -> PeriodPay | None:
    """None when the stub does not show it beyond doubt."""
    stub = statement.stub
    gross = stub.gross.current
    paid = [line for line in stub.earnings if line.current]
    if (
        gross
        and "gross_pay" in statement.corrected
        and total(x.current for x in paid) != gross.value
    ):
        others = total(line.current for line in paid if line.kind not in REGULAR)
        return PeriodPay(gross.value - others, None, ())
    if not paid:
        only_base = value_of(statement.ytd.get("base")) == value_of(stub.gross.ytd)
        if gross and (not gross.value or (only_base and stub.gross.ytd)):
            return PeriodPay(gross.value, None, gross.evidence)
        return None
    if "earnings" in stub.doubts and total(line.current for line in paid) != value_of(gross):
        return None
    lines = [line for line in paid if line.kind in REGULAR]
    if not lines and any(line.kind is None for line in paid):
        return None
    amount = total(line.current for line in lines)
    return PeriodPay(amount, _hours(stub, lines), tuple(line.evidence for line in lines))


def _hours(stub: Stub, lines: list[Earning]) -> Decimal | None:
    salaried = stub.pay_rate_unit in ("year", "month", "period") or any(map(is_salary, lines))
    hours = total(line.hours for line in lines)
    # A salary is sometimes printed as one unit at the period's rate.
    return hours if hours > 1 and not salaried and all(line.hours for line in lines) else None


def weekly_hours(hours: Decimal, stub: Stub, frequency: Frequency) -> Fraction:
    """Half-months and months differ in working days: 80, 88 and 96 hours may all be 40 a week."""
    start, end = value_of(stub.period_start), value_of(stub.period_end)
    if start and end and frequency in ("semimonthly", "monthly") and (days := weekdays(start, end)):
        by_days = Fraction(hours) * 5 / days
        if by_days.denominator <= 2:
            return by_days
    return Fraction(hours) * PERIODS_A_YEAR[frequency] / 52


def regular_ytd(statement: Statement) -> Cited[Decimal] | None:
    base, leave = statement.ytd.get("base"), statement.ytd.get("leave")
    if base is None:
        return None
    return Cited(total((base.value, value_of(leave))), evidence_of(base, leave))


class Pace(NamedTuple):
    """The year's regular pay, beside what one period's pay would have come to."""

    ytd: Cited[Decimal]
    from_gross: bool
    """The stub has no year-to-date base, so its gross stands in."""
    pay: Decimal
    periods: Fraction
    tolerance_percent: Decimal

    @property
    def expected(self) -> Decimal:
        return round_half_up(Fraction(self.pay) * self.periods)

    @property
    def gap(self) -> Decimal:
        return self.ytd.value - self.expected

    @property
    def holds(self) -> bool:
        return abs(self.gap) <= max(self.expected * self.tolerance_percent / 100, self.pay)

    @property
    def working(self) -> str:
        what = "gross pay" if self.from_gross else "base pay and leave"
        gap = difference(self.ytd.value, self.expected) if self.gap else "the same"
        return (
            f"{self.pay:,} x {shown(self.periods, 1)} pay dates = {self.expected:,} expected; "
            f"the year's {what} is {self.ytd.value:,}, {gap}"
        )


def pace_of(
    statement: Statement, pay: Decimal, frequency: Frequency, hired: date | None, rules: Integrity
) -> Pace | None:
    """None when there is no year to date, or too short a one to tell."""
    covered, regular = stretch_of(statement, hired), regular_ytd(statement)
    ytd = regular or statement.stub.gross.ytd
    if covered is None or covered.days < rules.min_ytd_days or not (ytd and ytd.value):
        return None
    periods = periods_so_far(statement, frequency, covered)
    return Pace(ytd, regular is None, pay, periods, rules.pace_tolerance_percent)
