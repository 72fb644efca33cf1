"""Base pay with paid leave added back, for the period and for the year, and the pace between."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tieout.checks.income.amounts import ZERO, difference, shown, total
from tieout.checks.income.pay_kinds import REGULAR, kind_of, lines_of
from tieout.checks.income.records import Cited, Earning, Frequency, Stub
from tieout.checks.income.rulebook import Integrity
from tieout.checks.income.rules.year_to_date import periods_so_far, stretch_of
from tieout.checks.income.statement import Statement, evidence_of, value_of
from tieout.core.evidence import Evidence
from tieout.core.money import round_half_up
from tieout.core.words import fold

# A new hire's year may be ahead by the greater of this share of it and this share of one pay.
_NEW_HIRE_EXCESS, _MOST_OF_A_PAY = Decimal("0.05"), Decimal("0.75")


def is_salary(line: Earning) -> bool:
    return "salar" in fold(line.label)


class PeriodPay(NamedTuple):
    """One period's regular pay. Only hourly pay has `hours`."""

    amount: Decimal
    hours: Decimal | None
    evidence: tuple[Evidence, ...]
    lines: tuple[Earning, ...] = ()
    """Empty where the amount comes from gross pay."""


def period_pay(statement: Statement) -> PeriodPay | None:
    """The stub's regular pay, or None when it does not show that beyond doubt."""
    stub = statement.stub
    gross = stub.gross.current
    paid = [line for line in stub.earnings if line.current]
    lines = [line for line in paid if kind_of(line, stub) in REGULAR]
    added = total(line.current for line in paid)
    if not paid:
        only_base = value_of(statement.ytd.get("base")) == value_of(stub.gross.ytd)
        if gross and (not gross.value or (only_base and stub.gross.ytd)):
            return PeriodPay(gross.value, None, gross.evidence)
        return None
    if "earnings" in stub.doubts and added != value_of(gross):
        return None
    if not lines and any(kind_of(line, stub) == "unclassed" for line in paid):
        return None
    return pay_of(lines, stub)


def pay_of(lines: Sequence[Earning], stub: Stub) -> PeriodPay:
    salaried = stub.pay_rate_unit in ("year", "month", "period") or any(map(is_salary, lines))
    hours = total(line.hours for line in lines)
    # A salary is sometimes printed as one unit at the period's rate.
    hourly = hours > 1 and not salaried and all(line.hours for line in lines)
    amount, evidence = total(line.current for line in lines), (line.evidence for line in lines)
    return PeriodPay(amount, hours if hourly else None, tuple(evidence), tuple(lines))


def regular_ytd(statement: Statement) -> Cited[Decimal] | None:
    """The year's base pay and leave, with any correction that a person has made."""
    stub, base = statement.stub, statement.ytd.get("base")
    if base is None:
        return None
    lines = [line for line in lines_of(stub, *REGULAR) if line.ytd is not None]
    if "ytd_base_pay" in statement.corrected or "ytd_leave_pay" in stub.doubts:
        leave = statement.ytd.get("leave")
        return Cited(total((base.value, value_of(leave))), evidence_of(base, leave))
    return Cited(total(line.ytd for line in lines), tuple(line.evidence for line in lines))


class Pace(NamedTuple):
    """The year's regular pay, beside what one period's pay would have come to."""

    ytd: Cited[Decimal]
    from_gross: bool
    """The stub has no year-to-date base, so its gross stands in."""
    pay: Decimal
    """One period's."""
    periods: Fraction
    """The pay dates so far."""
    tolerance_percent: Decimal
    from_hire: bool
    """The year starts at a hire date."""
    leave_pay: Decimal
    """The year's pay for disability or a leave of absence."""

    @property
    def away(self) -> Decimal:
        """The regular pay that the leave stood in for. Such a benefit is at least half of pay."""
        return min(max(self.expected - self.ytd.value, ZERO), 2 * self.leave_pay)

    @property
    def expected(self) -> Decimal:
        return round_half_up(Fraction(self.pay) * self.periods)

    @property
    def gap(self) -> Decimal:
        return self.ytd.value + self.away - self.expected

    @property
    def holds(self) -> bool:
        if self.from_hire and self.gap > 0:
            # The pays since a hire date can be counted, so not even one more is allowed.
            return self.gap <= max(self.expected * _NEW_HIRE_EXCESS, self.pay * _MOST_OF_A_PAY)
        return abs(self.gap) <= max(self.expected * self.tolerance_percent / 100, self.pay)

    @property
    def working(self) -> str:
        what = "gross pay" if self.from_gross else "base pay and leave"
        gap = difference(self.ytd.value, self.expected) if self.gap or self.away else "the same"
        gap += f", with {self.leave_pay:,} paid for a leave of absence" * bool(self.away)
        return (
            f"{self.pay:,} x {shown(self.periods, 1)} pay dates = {self.expected:,} expected; "
            f"the year's {what} is {self.ytd.value:,}, {gap}"
        )


def pace_of(
    statement: Statement, pay: Decimal, frequency: Frequency, hired: date | None, rules: Integrity
) -> Pace | None:
    """The stub's year to date against this pay. None if it has none, or too short a one."""
    covered, regular = stretch_of(statement, hired), regular_ytd(statement)
    ytd = regular or statement.stub.gross.ytd
    if covered is None or not (ytd and ytd.value):
        return None
    if covered.days < rules.min_ytd_days and not covered.from_hire:
        return None
    periods = periods_so_far(statement, frequency, covered, hired)
    leave_pay = total(line.ytd for line in lines_of(statement.stub, "temporary_leave"))
    return Pace(
        ytd=ytd,
        from_gross=regular is None,
        pay=pay,
        periods=periods,
        tolerance_percent=rules.pace_tolerance_percent,
        from_hire=covered.from_hire,
        leave_pay=leave_pay,
    )
