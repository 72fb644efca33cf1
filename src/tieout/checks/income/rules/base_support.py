"""Whether the other papers bear out the current base pay: other stubs, stated rates, the years."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction

from tieout.checks.income.amounts import ZERO, difference, shown, total
from tieout.checks.income.months import BY_THE_CALENDAR, PERIOD_DAYS, WEEKS_A_YEAR
from tieout.checks.income.pay_kinds import REGULAR, lines_of
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.hours import pace_at
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.lines import HOURS_VARY, IncomeLine, Missing, Remark, recent_stub
from tieout.checks.income.rules.pace import Pace, ahead_of_pace
from tieout.checks.income.rules.part_year import paid_share
from tieout.checks.income.rules.rates import CurrentPay, rate_shown, stated_rates
from tieout.checks.income.rules.recent_pay import PayPeriod
from tieout.checks.income.statement import evidence_of, value_of
from tieout.core.money import round_half_up
from tieout.core.results import Finding, Severity

# Two rates that differ by no more than this share are one rate, rounded or paid in 27 parts.
_AGREES = Fraction(1, 50)
# A verification may be paid through a day up to this many months before its own date.
_UNPAID_MONTHS = Fraction(1, 2)
# A year to date of this many months has run through the summer.
_TO_SEPTEMBER = 8


def _agree(one: Fraction, other: Fraction) -> bool:
    return abs(one - other) <= other * _AGREES


def _level(period: PayPeriod) -> Fraction:
    """What a raise changes: the hourly rate, or else a year of the period's pay."""
    return period.rate or Fraction(period.pay.amount) * period.pays_a_year


def _is_stated(job: Job, pay: CurrentPay, line: IncomeLine) -> bool:
    return any(_confirms(rate, pay, line) for rate in stated_rates(job))


def _confirms(stated: CurrentPay, pay: CurrentPay, line: IncomeLine) -> bool:
    if stated.hourly and pay.hourly and not _agree(stated.hourly, pay.hourly):
        return False
    if not stated.yearly:
        return bool(pay.hourly)
    counted = Fraction(line.monthly or ZERO) * 12
    return any(_agree(stated.yearly, yearly) for yearly in (pay.yearly, counted))


def against_stated_rates(
    job: Job,
    periods: Sequence[PayPeriod],
    pay: CurrentPay | None,
    line: IncomeLine,
    rules: AgencyRulebook,
) -> Iterator[Remark | Finding]:
    """Compares the pay with each rate that a stub or a verification states.

    `pay` is None where the hours vary, and then only an hourly rate can be compared.
    """
    latest = periods[-1]
    for stated in stated_rates(job):
        what = "the verification" if stated.verified else "the stub"
        rates = [period.rate for period in periods if period.rate]
        if stated.hourly and rates:
            # Lines at two rates, as on two shifts, blend into one that neither line shows.
            rates += [Fraction(each.rate) for each in latest.pay.lines if each.rate]
            agrees = any(_agree(stated.hourly, rate) for rate in rates)
            agrees &= _hours_agree(stated, pay, rules)
        elif pay and stated.yearly:
            before_raise = any(_agree(stated.yearly, _level(period)) for period in periods)
            agrees = _confirms(stated, pay, line) or (stated.verified and before_raise)
        else:
            continue
        if agrees:
            yield Remark(f"{what} states", f"{stated.working}, which agrees", stated.evidence)
            continue
        paid = f"{rate_shown(latest.rate)} an hour" if latest.rate else f"{latest.pay.amount:,}"
        said = stated.working
        if pay and stated.yearly:
            monthly = round_half_up(stated.yearly / 12)
            said = f"{said}, or {monthly:,} a month"
            paid = f"{line.monthly:,} a month, {difference(line.monthly or ZERO, monthly)}"
        message = f"At {job.employer}, {what} states {said}. The latest stub pays {paid}."
        evidence = (*stated.evidence, *latest.pay.evidence)
        yield Finding("stated_rate_differs", line.guide, "action", message, evidence)


def _hours_agree(stated: CurrentPay, pay: CurrentPay | None, rules: AgencyRulebook) -> bool:
    """Whether the stated weekly hours support those on the stub.

    An employer's average hours may take in overtime, so only fewer hours contradict.
    """
    if not (pay and pay.hourly and stated.hourly and stated.yearly):
        return True
    short = (pay.yearly / pay.hourly - stated.yearly / stated.hourly) / WEEKS_A_YEAR
    return short <= Fraction(rules.fixed_base.hours_tolerance)


def against_earlier_pay(
    job: Job,
    periods: Sequence[PayPeriod],
    pace: Pace | None,
    pay: CurrentPay,
    line: IncomeLine,
    rules: AgencyRulebook,
) -> Iterator[Finding | Missing]:
    """Reports a fall from the previous pay, and a large rise that only one stub shows."""
    latest, now = periods[-1], _level(periods[-1])
    if periods[1:]:
        before, basis = _level(periods[-2]), f"the stub of {periods[-2].statement.day}"
    elif pace and not latest.rate and pace.periods >= 2 and pace.ytd.value % pace.pay:
        before = Fraction(pace.ytd.value - pace.pay) / (pace.periods - 1) * latest.pays_a_year
        basis = "the year's earlier pay dates"
    else:
        return
    if before <= 0 or bool(latest.rate) != bool(periods[-2:][0].rate):
        return
    change = (now / before - 1) * 100
    earlier = round_half_up(Fraction(line.monthly or ZERO) * before / now)
    sizes = f"{line.monthly:,} a month by the latest stub, and {earlier:,} by {basis}"
    evidence = evidence_of(*(period.pay for period in periods[-2:]))
    paper = f"The next stub from {job.employer}, or a written verification of the rate"
    # What was paid on top may be what the earlier stub was short by.
    gaps = (pace.gap, pace.gap + total(x.current for x in latest.extra)) if pace else ()
    borne_out = pace and pace.periods >= 2 and min(map(abs, gaps)) <= Fraction(pace.pay) * _AGREES
    if change > Fraction(rules.integrity.ordinary_raise_percent):
        if not (borne_out or _is_stated(job, pay, line)):
            message = (
                f"Base pay at {job.employer} is {sizes}: up {shown(change, 1)}%. No other paper "
                "shows a raise, and back pay on the same line would look the same."
            )
            yield Finding("raise_unconfirmed", line.guide, "action", message, evidence)
            rise = (line.monthly or ZERO) - earlier
            yield Missing(paper, "one stub alone shows the raise", line.guide, confirms=rise)
    elif periods[1:] and change < 0 and not _agree(now, before):
        message = (
            f"Base pay at {job.employer} is {sizes}: down {shown(-change, 1)}%. The lower is "
            "counted. Unpaid days or a cut in pay would explain it."
        )
        yield Finding("pay_fell", line.guide, "action", message, evidence)
        could_add = earlier - (line.monthly or ZERO)
        yield Missing(paper, "the latest stub pays less", line.guide, could_add, needed=False)


def against_ytd(
    job: Job,
    periods: Sequence[PayPeriod],
    pace: Pace | None,
    pay: CurrentPay,
    line: IncomeLine,
    rules: AgencyRulebook,
) -> Iterator[Remark | Finding]:
    """Compares the current pay with the year to date, and reports a gap that nothing explains."""
    latest = periods[-1]
    if pace is None:
        yield from _ytd_too_short(job, line, rules)
        return
    yield Remark("against this year", pace.working, pace.ytd.evidence)
    evidence = (*line.evidence, *pace.ytd.evidence)
    if pace.holds or _was_paid_once(pace.gap, latest):
        return
    if pace.gap > 0:
        ahead = list(ahead_of_pace(latest.statement, latest.pay, job.hired, rules.integrity))
        if not (ahead or pace.from_gross):
            message = (
                f"The year to date at {job.employer} shows more hours than the recent stubs: "
                f"{pace.working}. The lower hours are counted, and may fall further."
            )
            ahead = [Finding("hours_cut", line.guide, "action", message, evidence)]
        yield from ahead
    elif before_raise := _before_raise(job, periods, rules):
        yield Remark("before the raise", before_raise.working, before_raise.ytd.evidence)
    elif not _is_the_unpaid_part(job, pace, pay, rules):
        causes = "A raise or unpaid leave" if job.hired else "A raise, a start this year or leave"
        message = (
            f"The year to date at {job.employer} does not support the current pay: {pace.working}. "
            f"{causes} would explain it, as would a job that pays for part of the year."
        )
        yield Finding("ytd_pace", line.guide, "action", message, evidence)


def _was_paid_once(excess: Decimal, latest: PayPeriod) -> bool:
    """Whether the year's excess is just a line that this period does not pay."""
    lines = lines_of(latest.checks[-1].stub, *REGULAR)
    return any(line.ytd == excess and not line.current for line in lines)


def _ytd_too_short(job: Job, line: IncomeLine, rules: AgencyRulebook) -> Iterator[Finding]:
    if job.this_year and (days := job.this_year.covered.days) < rules.integrity.min_ytd_days:
        message = (
            f"The year to date at {job.employer} covers {days} days, too few to average or to "
            "back the current pay. Last year is the cross-check."
        )
        yield Finding("ytd_too_short", line.guide, "info", message, line.evidence)


def _before_raise(job: Job, periods: Sequence[PayPeriod], rules: AgencyRulebook) -> Pace | None:
    """The pace on an earlier stub with lower pay, if the year to date bore that pay out."""
    lower = (period for period in periods if _level(period) < _level(periods[-1]))
    paces = (pace_at(job, period, period.pay.amount, rules) for period in lower)
    return next((pace for pace in paces if pace and pace.holds), None)


def _is_the_unpaid_part(job: Job, pace: Pace, pay: CurrentPay, rules: AgencyRulebook) -> bool:
    """Whether the year's shortfall is no more than the months for which the job does not pay."""
    part = paid_share(job, pay, rules)
    if part is None:
        return False
    unpaid = round_half_up(pay.yearly * (1 - part.share))
    return pace._replace(ytd=pace.ytd._replace(value=pace.ytd.value + unpaid)).gap >= -pace.pay


def against_verified_year(
    job: Job, rate: CurrentPay, line: IncomeLine, rules: AgencyRulebook
) -> Iterator[Remark | Finding | Missing]:
    """Compares a verification's rate with its own year to date, where there is no stub."""
    now = job.this_year
    ytd = now.pay.get("base") if now else None
    if now is None or ytd is None:
        why = "the verification gives no base pay for this year"
        paper = recent_stub(job.employer)
        yield Missing(paper, why, rules.papers.guide, confirms=line.monthly or ZERO)
        return
    if now.covered.days < rules.integrity.min_ytd_days:
        yield from _ytd_too_short(job, line, rules)
        return
    months, monthly, paid = now.covered.months, Fraction(line.monthly or ZERO), Fraction(ytd.value)
    expected = round_half_up(monthly * months)
    working = (
        f"{line.monthly:,} x {shown(months, 1)} months = {expected:,} expected; the verified "
        f"base pay is {ytd.value:,}, {difference(ytd.value, expected)}"
    )
    tolerance = Fraction(rules.integrity.pace_tolerance_percent) / 100
    if rate.hourly:
        tolerance = (
            Fraction(rules.fixed_base.hours_tolerance) * WEEKS_A_YEAR * rate.hourly / rate.yearly
        )
    lags = paid < monthly * (months * (1 - tolerance) - _UNPAID_MONTHS)
    ahead = paid > rate.yearly / 12 * (months * (1 + tolerance) + 2 * _UNPAID_MONTHS)
    label = HOURS_VARY if lags and rate.hourly else "against this year"
    yield Remark(label, working, ytd.evidence)
    if lags or ahead:
        message = f"The year to date at {job.employer} does not fit the stated rate: {working}."
        yield Finding("ytd_pace", line.guide, "action", message, (*line.evidence, *ytd.evidence))


def against_last_year(
    job: Job, periods: Sequence[PayPeriod], line: IncomeLine, rules: AgencyRulebook
) -> Iterator[Remark | Finding]:
    """Reports base pay well above last year's, since stubs are easier to forge than a W-2."""
    if job.day is None or not line.monthly or not job.was_held_in(job.day.year - 1):
        return
    year = job.earlier_year(job.day.year - 1)
    number, months = year.covered.year, year.covered.months
    paid = year.pay.get("base") or job.wages(number)
    if not paid:
        return
    amount, what = paid.value, "base pay and leave"
    if "base" not in year.pay:
        untaxed = round_half_up(Fraction(job.untaxed_a_year) * months / 12)
        amount, what = amount + untaxed, "W-2 wages" + " and untaxed cover" * bool(untaxed)
    monthly = round_half_up(Fraction(amount) / months)
    working = f"{amount:,} {what} / {shown(months)} months = {monthly:,}"
    yield Remark(f"against {number}", working, paid.evidence)
    paid_months = months - _paid_in_january(periods, number) * year.covered.from_hire
    this_year = (p for p in periods if p.statement.day and p.statement.day.year > number)
    lowest = min((_level(period) / _level(periods[-1]) for period in this_year), default=1)
    share = (1 - Fraction(rules.papers.w2_tolerance_percent) / 100) * lowest
    if Fraction(amount) < Fraction(line.monthly) * paid_months * share:
        message = (
            f"Base pay at {job.employer} is now {line.monthly:,} a month. In {number} it was "
            f"{working}, {line.monthly - monthly:,} less. A raise, a start in that year or a job "
            "that pays for part of the year would explain it."
        )
        # The employer's own word on the rate settles a raise, but not months without pay.
        verified = any(rate.verified and rate.by_the_year for rate in stated_rates(job))
        verified |= job.verification is not None and _paid_through_the_summer(job)
        severity: Severity = "info" if verified else "action"
        yield Finding("last_year_lower", line.guide, severity, message, paid.evidence)


def _paid_in_january(periods: Sequence[PayPeriod], year: int) -> Fraction:
    """The months of a year's work that the job's pay calendar carries into the next year."""
    if not periods or not (end := value_of(periods[-1].statement.stub.period_end)):
        return Fraction(1)
    paid = periods[-1].statement.day or end
    frequency = periods[-1].frequency.value
    if frequency in BY_THE_CALENDAR:
        return Fraction(12, periods[-1].pays_a_year) * (paid > end)
    since_payday = (date(year, 12, 31) - paid).days % PERIOD_DAYS[frequency]
    return Fraction((since_payday + (paid - end).days) * 12, 365)


def _paid_through_the_summer(job: Job) -> bool:
    now = job.this_year
    return now is not None and now.covered.months >= _TO_SEPTEMBER
