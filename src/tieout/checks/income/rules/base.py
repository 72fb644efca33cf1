"""Base pay: the current rate where it is fixed, and an average where the hours move."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tieout.checks.income.amounts import ZERO, shown
from tieout.checks.income.months import PERIODS_A_YEAR
from tieout.checks.income.records import Stub
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.base_support import against_last_year, against_ytd
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.lines import IncomeLine, Missing, Remark
from tieout.checks.income.rules.recent_pay import PayPeriod, is_part_period, pay_period, recent_pay
from tieout.checks.income.rules.regular_pay import (
    Pace,
    pace_of,
    period_pay,
)
from tieout.checks.income.rules.variable import varying, ytd_paper
from tieout.checks.income.statement import evidence_of, value_of
from tieout.core.evidence import Evidence
from tieout.core.money import round_half_up
from tieout.core.results import Finding
from tieout.core.words import listed

_RATES_A_YEAR = {"year": 1, "month": 12, "week": 52}


class _StatedRate(NamedTuple):
    monthly: Decimal
    working: str
    evidence: tuple[Evidence, ...]


def base_line(job: Job, rules: AgencyRulebook) -> IncomeLine:
    paying = recent_pay(job)
    if not paying:
        return _without_current_pay(job, rules)
    periods = [p for s, pay in paying if (p := pay_period(job, s, pay, rules.integrity))]
    if not periods:
        paper = f"A stub from {job.employer} that shows the pay frequency or the period's dates"
        return _unknown("nothing shows how often it is paid", paper, rules, paying[-1][1].evidence)
    period = periods[-1]
    line, pace = _fixed(period, rules), _pace(job, period, rules)
    before_raise = _before_raise(job, periods, rules)
    if period.pay.hours and (cause := _why_hours_vary(periods, before_raise or pace, rules)):
        return _variable(job, cause, line, rules)
    return line.noting(
        *against_ytd(job, pace, line, before_raise), *against_last_year(job, pace, line, rules)
    )


def _pace(job: Job, period: PayPeriod, rules: AgencyRulebook) -> Pace | None:
    frequency = period.frequency.value
    usual = round_half_up(_yearly(period, rules)[0] / PERIODS_A_YEAR[frequency])
    return pace_of(period.statement, usual, frequency, value_of(job.hired), rules.integrity)


def _before_raise(job: Job, periods: list[PayPeriod], rules: AgencyRulebook) -> Pace | None:
    """The pace on an earlier stub with lower pay, if the year to date bore that pay out."""
    now = _yearly(periods[-1], rules)[0]
    paces = (_pace(job, period, rules) for period in periods if _yearly(period, rules)[0] < now)
    return next((pace for pace in paces if pace and pace.holds), None)


def _fixed(period: PayPeriod, rules: AgencyRulebook) -> IncomeLine:
    yearly, working = _yearly(period, rules)
    months = rules.fixed_base.months_paid
    line = IncomeLine(
        "base",
        round_half_up(yearly * months / 144),
        f"{working} / 12" + (f" x {months}/12 months paid" if months < 12 else ""),
        rules.fixed_base.guide,
        (*period.pay.evidence, *period.frequency.evidence),
    )
    stated = _stated_rate(period.statement.stub)
    if stated and abs(stated.monthly - round_half_up(yearly / 12)) >= 1:
        working = f"{stated.working} = {stated.monthly:,}; not used"
        return line.noting(Remark("stated rate", working, stated.evidence))
    return line


def _yearly(period: PayPeriod, rules: AgencyRulebook) -> tuple[Fraction, str]:
    """A year of the current pay, with its working."""
    amount, frequency = period.pay.amount, period.frequency.value
    count = PERIODS_A_YEAR[frequency]
    hours, paid_hours = period.weekly_hours, period.pay.hours
    by_calendar = frequency in ("semimonthly", "monthly") and period.is_the_same_all_year
    if hours is None or paid_hours is None or by_calendar:
        return Fraction(amount) * count, f"{amount:,} {frequency} x {count}"
    rate, counted = Fraction(amount) / Fraction(paid_hours), _at_most_full_time(hours, rules)
    capped = "" if counted == hours else f" (of {shown(hours, 2)} paid)"
    working = f"{_rate(rate)} an hour x {shown(counted, 2)} hours a week{capped} x 52"
    return rate * counted * 52, working


def _rate(rate: Fraction) -> Decimal:
    return round_half_up(rate, 2 if (rate * 100).denominator == 1 else 4)


def _at_most_full_time(hours: Fraction, rules: AgencyRulebook) -> Fraction:
    return min(hours, Fraction(rules.integrity.full_time_hours))


def _why_hours_vary(
    periods: list[PayPeriod], pace: Pace | None, rules: AgencyRulebook
) -> Remark | None:
    weeks = [_at_most_full_time(hours, rules) for p in periods if (hours := p.weekly_hours)]
    if max(weeks) - min(weeks) > Fraction(rules.fixed_base.hours_tolerance):
        working = f"recent stubs pay {listed(shown(hours, 2) for hours in weeks)} hours a week"
        return Remark("hours vary", working, tuple(e for p in periods for e in p.pay.evidence))
    if pace and pace.gap < 0 and not pace.holds and not periods[-1].is_the_same_all_year:
        return Remark("hours vary", pace.working, (*periods[-1].pay.evidence, *pace.ytd.evidence))
    return None


def _variable(job: Job, why: Remark, as_fixed: IncomeLine, rules: AgencyRulebook) -> IncomeLine:
    if job.this_year is None:
        return _undated(job, rules)
    line = varying(job, job.this_year, "base", rules)
    line = replace(line, remarks=(why, *line.remarks))
    if line.monthly:
        return line
    message = (
        f"Base pay at {job.employer} is treated as variable: {why.working}. If the employer "
        f"guarantees the current hours, it is {as_fixed.working} = {as_fixed.monthly:,} a month."
    )
    if job.hired is None:
        message += " A hire date, in the earnings history table, would show a start this year."
    return line.noting(Finding("hours_vary", line.guide, "action", message, why.evidence))


def _without_current_pay(job: Job, rules: AgencyRulebook) -> IncomeLine:
    """A stated rate stands in, or else the year so far. Base pay that has paused is variable."""
    now, guide = job.this_year, rules.fixed_base.guide
    ytd = now.pay.get("base") if now else None
    if stated := _stated_rate(job.latest.stub):
        line = IncomeLine("base", stated.monthly, stated.working, guide, stated.evidence)
    elif is_part_period(job, job.latest):
        paper = f"A stub from {job.employer} for a whole pay period"
        why = "the job began during this stub's period"
        return _unknown(why, paper, rules, evidence_of(job.latest.stub.period_start, job.hired))
    elif now is None:
        return _undated(job, rules)
    elif ytd and not ytd.value:
        return IncomeLine("base", ZERO, "the job has no base pay", guide, ytd.evidence)
    elif (
        ytd and period_pay(job.latest) is None and now.covered.days >= rules.integrity.min_ytd_days
    ):
        monthly = round_half_up(Fraction(ytd.value) / now.covered.months)
        working = f"{ytd.value:,} / {shown(now.covered.months)} months, for want of the current pay"
        line = IncomeLine("base", monthly, working, guide, ytd.evidence)
    else:
        line = varying(job, now, "base", rules)
    return line.noting(Missing(ytd_paper(job), "no current base pay was found", guide))


def _stated_rate(stub: Stub) -> _StatedRate | None:
    if stub.pay_rate is None or stub.pay_rate_unit not in _RATES_A_YEAR:
        return None
    (rate, evidence), count = stub.pay_rate, _RATES_A_YEAR[stub.pay_rate_unit]
    working = f"{rate:,} a {stub.pay_rate_unit}{f' x {count}' if count > 1 else ''} / 12"
    return _StatedRate(round_half_up(Fraction(rate) * count / 12), working, evidence)


def _undated(job: Job, rules: AgencyRulebook) -> IncomeLine:
    return _unknown("the stub has no date", f"A dated stub from {job.employer}", rules)


def _unknown(
    why: str, paper: str, rules: AgencyRulebook, evidence: tuple[Evidence, ...] = ()
) -> IncomeLine:
    missing = Missing(paper, why, rules.papers.guide)
    return IncomeLine("base", None, why, rules.fixed_base.guide, evidence, missing=(missing,))
