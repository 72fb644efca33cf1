"""Base pay: the current rate where it is fixed, and an average where the hours move."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from tieout.checks.income.amounts import ZERO, shown
from tieout.checks.income.months import BY_THE_CALENDAR, WEEKS_A_YEAR
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.base_support import (
    against_earlier_pay,
    against_last_year,
    against_stated_rates,
    against_verified_year,
    against_ytd,
)
from tieout.checks.income.rules.hours import average_hours, hours_of, pace_at, why_they_vary
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.lines import (
    HOURS_VARY,
    IncomeLine,
    Missing,
    Remark,
    dated_stub,
    itemised_stub,
    recent_stub,
)
from tieout.checks.income.rules.part_year import (
    if_the_summer_is_paid,
    is_reservist,
    is_seasonal,
    paid_share,
    seasonal_line,
)
from tieout.checks.income.rules.rates import CurrentPay, rate_shown, stated_rates
from tieout.checks.income.rules.recent_pay import PayPeriod, is_part_period, leave_pay
from tieout.checks.income.rules.regular_pay import period_pay
from tieout.checks.income.rules.variable import varying
from tieout.checks.income.rules.variable_base import variable_base
from tieout.checks.income.statement import evidence_of
from tieout.core.evidence import Evidence
from tieout.core.money import round_half_up


def base_line(job: Job, periods: Sequence[PayPeriod], rules: AgencyRulebook) -> IncomeLine:
    """A job's base pay, with its cross-checks. `periods` are the recent ones, oldest first."""
    if is_seasonal(job, rules):
        return seasonal_line(job, rules)
    if is_reservist(job) and job.this_year:
        why = Remark("averaged", "Guard and Reserve pay needs 12 months of history")
        return varying(job, job.this_year, "base", rules).noting(why)
    if not periods:
        return _without_current_pay(job, rules)
    latest, cause = periods[-1], None
    if latest.rate:
        hours = hours_of(job, periods, rules)
        cause = why_they_vary(job, periods, hours, rules)
        weekly = hours.counted[-1] if cause else average_hours(job, periods, hours, rules)
        pay, pace = _hourly(latest, weekly, hours.weekly[-1]), hours.pace
    else:
        pay, pace = _by_the_period(latest), pace_at(job, latest, latest.pay.amount, rules)
    line = _fixed(job, pay, rules).noting(*_paid_on_top(latest))
    if cause:
        line = variable_base(job, periods, cause, line, rules)
        return line.noting(*against_stated_rates(job, periods, None, line, rules))
    return line.noting(
        *against_stated_rates(job, periods, pay, line, rules),
        *against_earlier_pay(job, periods, pace, pay, line, rules),
        *against_ytd(job, periods, pace, pay, line, rules),
        *against_last_year(job, periods, line, rules),
        *if_the_summer_is_paid(job, pay, line, rules),
    )


def _by_the_period(period: PayPeriod) -> CurrentPay:
    amount, count = period.pay.amount, period.pays_a_year
    evidence = (*period.pay.evidence, *period.frequency.evidence)
    working = f"{amount:,} {period.frequency.value} x {count}"
    return CurrentPay(Fraction(amount) * count, working, evidence, count)


def _hourly(period: PayPeriod, hours: Fraction, paid: Fraction) -> CurrentPay:
    """The period's rate at `hours` a week. `paid` is the hours a week that its stub pays."""
    level, rate = _by_the_period(period), period.rate or Fraction(0)
    if period.frequency.value in BY_THE_CALENDAR and rate * hours * WEEKS_A_YEAR == level.yearly:
        return level._replace(hourly=rate)
    capped = "" if hours == paid else f" (the latest stub pays {shown(paid, 2)})"
    working = f"{rate_shown(rate)} an hour x {shown(hours, 2)} hours a week{capped} x 52"
    return level._replace(yearly=rate * hours * WEEKS_A_YEAR, working=working, hourly=rate)


def _fixed(job: Job, pay: CurrentPay, rules: AgencyRulebook) -> IncomeLine:
    part = paid_share(job, pay, rules)
    return IncomeLine(
        "base",
        round_half_up(pay.yearly * (part.share if part else 1) / 12),
        f"{pay.working} / 12" + (f" x {part.working}" if part else ""),
        rules.fixed_base.guide,
        (*pay.evidence, *(part.evidence if part else ())),
    )


def _paid_on_top(period: PayPeriod) -> Iterator[Remark]:
    for line in period.extra:
        working = (
            f'"{line.label}" pays {line.current:,} on top of the usual pay, and does not recur'
        )
        yield Remark("left out", working, (line.evidence,))


def _without_current_pay(job: Job, rules: AgencyRulebook) -> IncomeLine:
    """Base pay where no stub shows a whole period's: from a stated rate, or the year so far."""
    now, latest, guide = job.this_year, job.latest, rules.fixed_base.guide
    paid = [pay for pay in map(period_pay, job.recent) if pay and pay.amount > 0]
    stated = next((rate for rate in stated_rates(job) if rate.yearly), None)
    if latest is None or (stated and stated.verified):
        return _verified(job, stated, rules)
    if paid and job.frequency(latest) is None:
        paper = f"A stub from {job.employer} that shows the pay frequency or the period's dates"
        return _unknown("nothing shows how often it is paid", paper, rules, paid[-1].evidence)
    ytd = now.pay.get("base") if now else None
    if now and leave_pay(latest):
        paid_so_far = now.amount("base") + now.amount("temporary_leave")
        monthly = round_half_up(Fraction(paid_so_far) / now.months)
        working = f"{paid_so_far:,} with leave pay / {shown(now.months)} months"
        line = IncomeLine("base", monthly, working, guide, evidence_of(ytd))
        return line.set_aside("no stub shows the usual pay")
    if stated:
        line = _fixed(job, stated, rules)
    elif is_part_period(job, latest):
        paper = f"A stub from {job.employer} for a whole pay period"
        why = "the job began during this stub's period"
        return _unknown(why, paper, rules, evidence_of(latest.stub.period_start, job.hired))
    elif now is None:
        return _unknown("the stub has no date", dated_stub(job.employer), rules)
    elif ytd and not ytd.value:
        return IncomeLine("base", ZERO, "the job has no base pay", guide, ytd.evidence)
    elif ytd and period_pay(latest) is None and now.covered.days >= rules.integrity.min_ytd_days:
        monthly = round_half_up(Fraction(ytd.value) / now.covered.months)
        working = f"{ytd.value:,} / {shown(now.covered.months)} months, for want of the current pay"
        line = IncomeLine("base", monthly, working, guide, ytd.evidence)
    else:
        line = varying(job, now, "base", rules)
    why = "no current base pay was found"
    return line.noting(
        Missing(itemised_stub(job.employer), why, guide, confirms=line.monthly or ZERO)
    )


def _verified(job: Job, rate: CurrentPay | None, rules: AgencyRulebook) -> IncomeLine:
    """Base pay from a verification's rate, checked against its own year to date."""
    now = job.this_year
    if rate is None and now and "base" in now.pay:
        why = Remark("averaged", "the verification gives no rate with steady hours")
        return varying(job, now, "base", rules).noting(why)
    if rate is None:
        paper = recent_stub(job.employer)
        return _unknown("the verification gives no base pay", paper, rules)
    line = _fixed(job, rate, rules)
    notes = list(against_verified_year(job, rate, line, rules))
    cause = next((n for n in notes if isinstance(n, Remark) and n.label == HOURS_VARY), None)
    if cause:
        return variable_base(job, (), cause, replace(line, remarks=()), rules)
    return line.noting(*notes, *against_last_year(job, (), line, rules))


def _unknown(
    why: str, paper: str, rules: AgencyRulebook, evidence: tuple[Evidence, ...] = ()
) -> IncomeLine:
    missing = Missing(paper, why, rules.papers.guide)
    return IncomeLine("base", None, why, rules.fixed_base.guide, evidence, missing=(missing,))
