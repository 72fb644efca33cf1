"""The year to date against what the current pay would have come to."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tieout.checks.income.amounts import ZERO, difference, shown, total
from tieout.checks.income.months import PERIODS_A_YEAR, WEEKS_A_YEAR
from tieout.checks.income.pay_kinds import lines_of
from tieout.checks.income.records import Cited, Frequency
from tieout.checks.income.rulebook import Integrity
from tieout.checks.income.rules.regular_pay import PeriodPay, regular_ytd
from tieout.checks.income.rules.year_to_date import periods_so_far, stretch_of
from tieout.checks.income.statement import Statement, value_of
from tieout.core.money import round_half_up
from tieout.core.results import Finding, Severity

# A new hire's year may be ahead by the greater of this share of it and this share of one pay.
_NEW_HIRE_EXCESS, _MOST_OF_A_PAY = Decimal("0.05"), Decimal("0.75")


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
        """How far the year to date is above what was expected; below it, if negative."""
        return self.ytd.value + self.away - self.expected

    @property
    def holds(self) -> bool:
        """Whether the year to date is as near to what was expected as the rulebook asks."""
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


def ahead_of_pace(
    statement: Statement, pay: PeriodPay | None, hired: Cited[date] | None, rules: Integrity
) -> Iterator[Finding]:
    """Reports a year to date that holds more than the current pay would have come to."""
    stub = statement.stub
    if pay is None or pay.amount <= 0:
        return
    frequency = value_of(stub.frequency) or "weekly"
    most, basis = pay.amount, "" if stub.frequency else ", even if it is paid every week"
    full_time = Fraction(rules.full_time_hours) * WEEKS_A_YEAR / PERIODS_A_YEAR[frequency]
    if pay.hours and pay.hours < full_time:
        most = round_half_up(Fraction(pay.amount) / Fraction(pay.hours) * full_time)
        basis += ", even at full-time hours"
    pace = pace_of(statement, most, frequency, value_of(hired), rules)
    # Gross pay may hold overtime or a bonus, unless the stub has only the one line.
    if pace is None or pace.gap <= 0 or pace.holds or (pace.from_gross and stub.earnings[1:]):
        return
    severity: Severity = "info" if pace.from_gross else "action"
    evidence = (*pay.evidence, *pace.ytd.evidence)
    if hired and statement.day and hired.value.year == statement.day.year:
        message = (
            f"The year to date holds more pay than there was time for since the hire date of "
            f"{hired.value}{basis}: {pace.working}. An earlier spell in the job would explain it."
        )
        yield Finding("more_pay_than_time", None, severity, message, (*evidence, *hired.evidence))
    else:
        message = (
            f"The year to date is ahead of the current pay{basis}: {pace.working}. "
            "A cut in pay, back pay or a part period would explain it."
        )
        yield Finding("ytd_pace", None, severity, message, evidence)
