"""Whether an hourly job's hours are fixed: on its recent stubs, and all through the year."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tieout.checks.income.amounts import shown
from tieout.checks.income.months import BY_THE_CALENDAR, WEEKS_A_YEAR, WORKING_DAYS
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.lines import HOURS_VARY, Remark
from tieout.checks.income.rules.pace import Pace, pace_of
from tieout.checks.income.rules.recent_pay import PayPeriod
from tieout.checks.income.rules.regular_pay import period_pay
from tieout.checks.income.statement import evidence_of, value_of
from tieout.core.money import CENT, round_half_up
from tieout.core.words import listed

_HALF_AN_HOUR = Fraction(1, 2)
# Payrolls print a full half-month as 86.67 hours, which is a shade over 40 a week.
_ROUNDED_HOURS = Fraction(1, 20)
# The share of a period by which a new hire's first, part period may be misjudged.
_FIRST_PERIOD = Fraction(3, 10)
# Leave and work are rounded apart, so a year's pay may be off by a few cents.
_ROUNDING = 3 * CENT
# A year to date that is short by no more than this share needs no explanation.
_TRIFLE = Fraction(1, 100)


class Hours(NamedTuple):
    """One way of reading the recent periods' hours as weeks."""

    weekly: Sequence[Fraction]
    """As paid, oldest first."""
    counted: Sequence[Fraction]
    """The same, but no more than full time unless that is the job's schedule."""
    by_days: bool
    """A week is five of the period's working days, and not a 52nd of the year."""
    pace: Pace | None
    """The year to date against the pay for the latest of `counted`."""

    @property
    def spread(self) -> Fraction:
        return max(self.counted) - min(self.counted)


def hours_of(job: Job, periods: Sequence[PayPeriod], rules: AgencyRulebook) -> Hours:
    """The steadiest reading of the recent periods as hours a week.

    Twice a month, level hours and hours by the working day are both a steady week.
    """
    by_calendar = periods[-1].frequency.value in BY_THE_CALENDAR
    readings = [_reading(job, periods, by_days, rules) for by_days in {False, by_calendar}]
    tolerance = Fraction(rules.fixed_base.hours_tolerance)

    def unlikeliness(hours: Hours) -> tuple[Fraction | Decimal | bool, ...]:
        is_odd = hours.weekly[-1] % _HALF_AN_HOUR != 0
        gap = abs(hours.pace.gap) if hours.pace else None
        return (
            max(hours.spread, tolerance),
            # A week that only the count of days makes odd is no schedule.
            hours.by_days and is_odd,
            not hours.by_days and (gap or 0) > _ROUNDING,  # Level hours give an exact year to date.
            hours.spread,
            is_odd,
            hours.counted[-1] if gap is None else gap,
        )

    return min(readings, key=unlikeliness)


def _reading(job: Job, periods: Sequence[PayPeriod], by_days: bool, rules: AgencyRulebook) -> Hours:
    """The periods' hours a week, capped at full time unless the year to date bears more out."""
    latest, full_time = periods[-1], Fraction(rules.integrity.full_time_hours)
    weekly = [hours for period in periods if (hours := period.weekly_hours(by_days=by_days))]

    def with_hours(counted: Sequence[Fraction]) -> Hours:
        pay = round_half_up((latest.rate or 0) * counted[-1] * WEEKS_A_YEAR / latest.pays_a_year)
        return Hours(weekly, counted, by_days, pace_at(job, latest, pay, rules))

    within = [full_time if hours > full_time + _ROUNDED_HOURS else hours for hours in weekly]
    as_paid, capped = with_hours(weekly), with_hours(within)
    if as_paid.pace is None or capped.pace is None:
        return as_paid if weekly[1:] and not as_paid.spread else capped
    return as_paid if abs(as_paid.pace.gap) < abs(capped.pace.gap) else capped


def pace_at(job: Job, period: PayPeriod, pay: Decimal, rules: AgencyRulebook) -> Pace | None:
    """The year's pace at this pay, after the period's last check and without what came on top."""
    hired = value_of(job.hired)
    pace = pace_of(period.statement, pay, period.frequency.value, hired, rules.integrity)
    return pace._replace(ytd=ytd) if pace and (ytd := period.ytd) else pace


def why_they_vary(
    job: Job, periods: Sequence[PayPeriod], hours: Hours, rules: AgencyRulebook
) -> Remark | None:
    """A remark that shows how the hours vary, or None if they are fixed."""
    tolerance, pace = Fraction(rules.fixed_base.hours_tolerance), hours.pace
    if hours.spread > tolerance:
        working = (
            f"recent stubs pay {listed(shown(each, 2) for each in hours.counted)} hours a week"
        )
        return Remark(HOURS_VARY, working, evidence_of(*(period.pay for period in periods)))
    average = average_hours(job, periods, hours, rules)
    if pace is None or hours.counted[-1] - average <= tolerance:
        return None
    working = f"{pace.working}, or {shown(average, 1)} hours a week at today's rate"
    return Remark(HOURS_VARY, working, (*periods[-1].pay.evidence, *pace.ytd.evidence))


def average_hours(
    job: Job, periods: Sequence[PayPeriod], hours: Hours, rules: AgencyRulebook
) -> Fraction:
    """Hours a week: the latest stub's, or the year's if those are fewer for no known reason."""
    pace, now = hours.pace, hours.counted[-1]
    if pace is None or pace.gap >= 0 or any(_explanations(job, periods, hours, pace, rules)):
        return now
    return Fraction(round_half_up(now * Fraction(pace.ytd.value) / Fraction(pace.expected)))


def _explanations(
    job: Job, periods: Sequence[PayPeriod], hours: Hours, pace: Pace, rules: AgencyRulebook
) -> Iterator[bool]:
    """Whether each innocent cause explains a year that is short of the current hours."""
    latest, short = periods[-1], Fraction(-pace.gap)
    rate, expected = latest.rate or Fraction(1), Fraction(pace.expected)
    week = rate * hours.counted[-1]
    # Stubs that agree on round hours are a schedule, and get the guide's whole tolerance.
    is_round = abs(hours.counted[-1] - Fraction(round(hours.counted[-1] * 4), 4)) < _ROUNDED_HOURS
    scheduled = len(periods) > 1 and not hours.spread and is_round
    share = Fraction(rules.fixed_base.hours_tolerance) / hours.counted[-1]
    slack = week / WORKING_DAYS if hours.by_days else Fraction(0)
    slack += Fraction(pace.pay) * _FIRST_PERIOD if pace.periods.denominator > 1 else 0
    yield scheduled and short <= slack + expected * share
    # The rate was lower on an earlier stub with the same hours.
    yield short <= slack + expected * (min(share, _TRIFLE) + 1 - _lowest_rate(job, periods) / rate)
    # Whole periods are missing: a late start, which the pace reports.
    yield job.hired is None and pace.ytd.value % latest.pay.amount == 0
    # A few whole days were unpaid.
    yield scheduled and short <= week and short % (week / WORKING_DAYS) == 0
    if is_round and not (hours.by_days or hours.spread) and latest.pay.hours:
        yield _is_one_raise(pace, latest.pay.hours, rate, rules, alone=len(periods) == 1)


def _lowest_rate(job: Job, periods: Sequence[PayPeriod]) -> Fraction:
    latest, day = periods[-1], periods[-1].statement.day
    this_year = [s for s in job.stubs if day and s.day and s.day.year == day.year]
    stubs = filter(None, (*this_year, job.year_end_stub(day.year - 1) if day else None))
    alike = (pay for pay in map(period_pay, stubs) if pay and pay.hours == latest.pay.hours)
    rates = (Fraction(pay.amount) / Fraction(pay.hours) for pay in alike if pay.hours)
    return min((*rates, *(period.rate for period in periods if period.rate)))


def _is_one_raise(
    pace: Pace, hours: Decimal, rate: Fraction, rules: AgencyRulebook, *, alone: bool
) -> bool:
    """Whether some periods at a slightly lower rate, in whole cents, make up the year exactly."""
    short = -pace.gap
    if alone and Fraction(short) * 4 % rate == 0:
        return False  # It is just as well some quarter hours at today's rate.
    least = pace.pay / (1 + rules.integrity.ordinary_raise_percent / 100)
    for count in range(1, int(pace.periods)):
        before = round_half_up(round_half_up((pace.pay - short / count) / hours) * hours)
        if before >= least and abs((pace.pay - before) * count - short) <= _ROUNDING:
            return True
    return False
