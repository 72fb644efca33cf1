"""Whether this year and last year bear out the current base pay."""

from collections.abc import Iterator
from fractions import Fraction

from tieout.checks.income.amounts import shown
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.job import Job, w2_total
from tieout.checks.income.rules.lines import IncomeLine, Remark
from tieout.checks.income.rules.regular_pay import (
    Pace,
)
from tieout.core.money import round_half_up
from tieout.core.results import Finding, Severity


def against_ytd(
    job: Job, pace: Pace | None, line: IncomeLine, before_raise: Pace | None
) -> Iterator[Remark | Finding]:
    """A year that runs ahead is the stub's own finding."""
    if pace is None:
        return
    yield Remark("against this year", pace.working, pace.ytd.evidence)
    if pace.gap < 0 and not pace.holds and before_raise:
        yield Remark("before the raise", before_raise.working, before_raise.ytd.evidence)
    elif pace.gap < 0 and not pace.holds:
        causes = "A raise or unpaid leave" if job.hired else "A raise, a start this year or leave"
        message = (
            f"The year to date at {job.employer} does not support the current pay: {pace.working}. "
            f"{causes} would explain it."
        )
        yield Finding(
            "ytd_pace", line.guide, "action", message, (*line.evidence, *pace.ytd.evidence)
        )


def against_last_year(
    job: Job, pace: Pace | None, line: IncomeLine, rules: AgencyRulebook
) -> Iterator[Remark | Finding]:
    """Early in the year this is the only cross-check that there is."""
    if job.this_year is None or line.monthly is None:
        return
    covered = job.this_year.covered
    year, w2 = job.earlier_year(covered.year - 1), job.w2(covered.year - 1)
    paid = year.pay.get("base") or (w2 and w2_total(w2))
    if covered.days < rules.integrity.min_ytd_days:
        message = (
            f"The year to date at {job.employer} covers {covered.days} days, too few to average "
            f"or to back the current pay.{' Last year is the cross-check.' if paid else ''}"
        )
        yield Finding("ytd_too_short", line.guide, "info", message, line.evidence)
    if not paid:
        return
    monthly = round_half_up(Fraction(paid.value) / year.covered.months)
    what = "base pay and leave" if "base" in year.pay else "W-2 wages"
    working = f"{paid.value:,} {what} / {shown(year.covered.months)} months = {monthly:,}"
    yield Remark(f"against {year.covered.year}", working, paid.evidence)
    if monthly < line.monthly * (1 - rules.papers.w2_tolerance_percent / 100):
        message = (
            f"Base pay at {job.employer} is now {line.monthly:,} a month. "
            f"In {year.covered.year} it was {working}, {line.monthly - monthly:,} less. "
            "A raise or a part year would explain it."
        )
        severity: Severity = "info" if pace else "action"
        yield Finding("last_year_lower", line.guide, severity, message, paid.evidence)
