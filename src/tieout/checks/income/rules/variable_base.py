"""Hourly pay whose hours move: the pooled average, and today's rate on the average hours."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from tieout.checks.income.amounts import ZERO, shown, total
from tieout.checks.income.months import PERIODS_A_YEAR, WEEKS_A_YEAR
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.lines import IncomeLine, Missing, Remark, confirmation, dated_stub
from tieout.checks.income.rules.pace import ahead_of_pace
from tieout.checks.income.rules.rates import rate_shown, stated_rates
from tieout.checks.income.rules.recent_pay import PayPeriod
from tieout.checks.income.rules.regular_pay import period_pay
from tieout.checks.income.rules.variable import varying
from tieout.checks.income.statement import evidence_of
from tieout.core.money import round_half_up
from tieout.core.results import Finding
from tieout.core.words import counted

# The stubs of this many days show what the hours are now.
_LATELY_DAYS = 45
# Two weeks running that pay less than this share of the usual are no ordinary dip.
_FAR_BELOW = Fraction(4, 5)
_METHOD = "current rate x average hours"


class _AverageHours(NamedTuple):
    """The hours of an average month, and where they come from."""

    monthly: Fraction
    basis: str
    are_falling: bool


def variable_base(
    job: Job, periods: Sequence[PayPeriod], why: Remark, as_fixed: IncomeLine, rules: AgencyRulebook
) -> IncomeLine:
    """Base pay as an average. `why` shows that the hours vary; `as_fixed` is the pay if not."""
    if job.this_year is None:
        paper = Missing(dated_stub(job.employer), "the stub has no date", as_fixed.guide)
        return IncomeLine("base", None, paper.why, as_fixed.guide, missing=(paper,))
    line = varying(job, job.this_year, "base", rules)
    line = replace(line, remarks=(why, *as_fixed.remarks, *line.remarks))
    if periods:
        latest = periods[-1]
        ahead = ahead_of_pace(latest.statement, latest.pay, job.hired, rules.integrity)
        line = line.noting(*(finding for finding in ahead if finding.code == "more_pay_than_time"))
    if line.monthly:
        line = _after_a_cut(job, periods, _by_either_method(job, periods, line, rules), rules)
        return line.noting(*_if_guaranteed(job, periods, line, as_fixed))
    message = (
        f"Base pay at {job.employer} is treated as variable: {why.working}. If the employer "
        f"guarantees the current hours, it is {as_fixed.working} = {as_fixed.monthly:,} a month."
    )
    if job.hired is None:
        message += " A hire date, in the earnings history table, would show a start this year."
    return line.noting(Finding("hours_vary", line.guide, "action", message, why.evidence))


def _if_guaranteed(
    job: Job, periods: Sequence[PayPeriod], line: IncomeLine, as_fixed: IncomeLine
) -> Iterator[Missing]:
    """Asks for the guaranteed hours, where the stubs agree and only the year shows fewer."""
    more = (as_fixed.monthly or ZERO) - (line.monthly or ZERO)
    if more > 0 and len({period.pay.hours for period in periods}) == 1 and not job.verification:
        paper = f"A written verification from {job.employer} of the hours that it guarantees"
        why = "the year to date is short of the latest stub's hours"
        yield Missing(paper, why, line.guide, more, needed=False)


def _by_either_method(
    job: Job, periods: Sequence[PayPeriod], line: IncomeLine, rules: AgencyRulebook
) -> IncomeLine:
    """The average, or today's rate times the average hours, with the other as a remark."""
    stated = next((rate.hourly for rate in stated_rates(job) if rate.hourly), None)
    rate = periods[-1].rate if periods else stated
    hours = _average_hours(job, rate, line) if rate else None
    if rate is None or hours is None:
        lack = "it needs last year's rate, from its last stub, or verified hours"
        return line.noting(Remark(_METHOD, f"not worked out: {lack}"))
    monthly = round_half_up(rate * hours.monthly)
    working = (
        f"{rate_shown(rate)} an hour x {shown(hours.monthly, 2)} hours a month ({hours.basis})"
    )
    if hours.are_falling:
        reason = "the hours are falling"
    elif rules.variable_base.take == "average":
        reason = 'the rulebook takes the average, unless variable_base.take is "rate_times_hours"'
    else:
        other = Remark("average", f"{line.working} = {line.monthly:,}; not used, by the rulebook")
        return replace(line, monthly=monthly, working=working).noting(other)
    return line.noting(Remark(_METHOD, f"{working} = {monthly:,}; not used: {reason}"))


def _average_hours(job: Job, rate: Fraction, line: IncomeLine) -> _AverageHours | None:
    """The average hours, from the two years' pay or from a verification.

    A year's pay over its last rate gives the fewest hours that can have been worked.
    """
    final = job.year_end_stub(job.day.year - 1) if job.day else None
    pay = period_pay(final) if final else None
    if pay and pay.hours and pay.amount and len(line.spans) > 1 and job.day:
        now, before = (span.by_pays for span in line.spans[:2])
        if before.year == job.day.year - 1:
            hours = now.amount / rate, before.amount * Fraction(pay.hours) / Fraction(pay.amount)
            months = now.months + before.months
            basis = f"{shown(hours[0], 0)} + {shown(hours[1], 0)} over {shown(months, 1)} months"
            falling = hours[0] / now.months < hours[1] / before.months
            return _AverageHours(sum(hours) / months, basis, falling)
    if job.verification and (weekly := job.verification.weekly_hours):
        falling = any(finding.code == "income_falling" for finding in line.findings)
        basis = f"{weekly.value} a week, as verified"
        return _AverageHours(Fraction(weekly.value) * WEEKS_A_YEAR / 12, basis, falling)
    return None


def _after_a_cut(
    job: Job, periods: Sequence[PayPeriod], line: IncomeLine, rules: AgencyRulebook
) -> IncomeLine:
    """Counts only the latest stubs' pay where that is well below the year's average."""
    newest = periods[-1].statement.day if periods else None
    if newest is None or not line.monthly:
        return line
    lately = [
        p for p in periods if p.statement.day and (newest - p.statement.day).days <= _LATELY_DAYS
    ]
    # Against the better of this year and last, since the cut itself lowers the average.
    usual = max(round_half_up(span.by_pays.monthly) for span in line.spans[:2])
    short = list(takewhile(lambda p: p.monthly < Fraction(usual) * _FAR_BELOW, reversed(lately)))
    for_two_weeks = len(short) * PERIODS_A_YEAR["biweekly"] >= periods[-1].pays_a_year
    lately = short if for_two_weeks else lately
    paid, count = total(period.pay.amount for period in lately), periods[-1].pays_a_year
    monthly = round_half_up(Fraction(paid) / len(lately) * count / 12)
    working = f"{paid:,} / {counted(len(lately), 'recent pay')} x {count} / 12"
    evidence = evidence_of(*(period.pay for period in lately))
    if monthly >= min(usual * (1 - rules.variable_base.cut_percent / 100), line.monthly):
        return line.noting(Remark("lately", f"{working} = {monthly:,}", evidence))
    message = (
        f"Base pay at {job.employer} averages {line.monthly:,} a month, but the latest stubs pay "
        f"{monthly:,}, {line.monthly - monthly:,} less. Only the lower level is counted, and the "
        "guide wants it confirmed that the fall has stopped."
    )
    paper = confirmation(job.employer, "pay has levelled off")
    average = Remark("average", f"{line.working} = {line.monthly:,}; not used: hours were cut")
    return replace(line, monthly=monthly, working=working, evidence=evidence).noting(
        average,
        Finding("hours_cut", line.guide, "action", message, evidence),
        Missing(paper, "the latest stubs pay fewer hours", line.guide, confirms=monthly),
    )
