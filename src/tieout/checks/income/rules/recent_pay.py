"""The recent pay periods that show what a job's base pay is now."""

from datetime import timedelta
from fractions import Fraction
from typing import NamedTuple

from tieout.checks.income.months import PERIODS_A_YEAR, weekdays
from tieout.checks.income.records import Cited, Frequency
from tieout.checks.income.rulebook import Integrity
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.regular_pay import (
    PeriodPay,
    pace_of,
    period_pay,
    regular_ytd,
    weekly_hours,
)
from tieout.checks.income.statement import Statement, value_of

_RECENT_DAYS = 92


class PayPeriod(NamedTuple):
    """A recent stub that pays base pay."""

    statement: Statement
    pay: PeriodPay
    frequency: Cited[Frequency]

    @property
    def weekly_hours(self) -> Fraction | None:
        hours = self.pay.hours
        return weekly_hours(hours, self.statement.stub, self.frequency.value) if hours else None

    @property
    def is_the_same_all_year(self) -> bool:
        """The year to date is a whole number of these periods."""
        ytd = value_of(regular_ytd(self.statement))
        return bool(ytd and ytd % self.pay.amount == 0)


def recent_pay(job: Job) -> list[tuple[Statement, PeriodPay]]:
    """Oldest first. Off-cycle checks and a new hire's part period say nothing of base pay."""
    newest = job.latest.day
    by_period: dict[object, tuple[Statement, PeriodPay]] = {}
    for statement in job.stubs:
        day, pay = statement.day, period_pay(statement)
        is_recent = statement is job.latest or (
            day and newest and (newest - day).days <= _RECENT_DAYS
        )
        if pay and pay.amount > 0 and is_recent and not is_part_period(job, statement):
            period = value_of(statement.stub.period_end) or day
            # Of two checks for one period, the smaller is a correction.
            if period not in by_period or pay.amount > by_period[period][1].amount:
                by_period[period] = statement, pay
    return list(by_period.values())


def is_part_period(job: Job, statement: Statement) -> bool:
    """The job began after the period's first working day."""
    start, end = value_of(statement.stub.period_start), value_of(statement.stub.period_end)
    hired = value_of(job.hired)
    if not (start and end and hired and start < hired <= end):
        return False
    return weekdays(start, hired - timedelta(days=1)) > 0


def pay_period(
    job: Job, statement: Statement, pay: PeriodPay, rules: Integrity
) -> PayPeriod | None:
    """Where the printed frequency and the dates conflict, the year to date decides between them.

    If it cannot, the one that gives less is taken.
    """
    stated = [f for f in (job.frequency(statement), statement.stub.frequency_conflict) if f]

    def doubtfulness(frequency: Cited[Frequency]) -> tuple[bool, int]:
        pace = pace_of(statement, pay.amount, frequency.value, value_of(job.hired), rules)
        return not (pace and pace.holds), PERIODS_A_YEAR[frequency.value]

    return PayPeriod(statement, pay, min(stated, key=doubtfulness)) if stated else None
