"""The papers that the guide asks of every job: a recent stub and W-2s, or a verification."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal

from tieout.checks.income.amounts import total
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.lines import (
    IncomeLine,
    Missing,
    recent_stub,
    w2_paper,
    year_end_paper,
)
from tieout.checks.income.statement import evidence_of, value_of


def recent_paper(
    job: Job, as_at: date | None, monthly: Decimal, rules: AgencyRulebook
) -> Iterator[Missing]:
    """Asks for a newer stub where the job's papers are too old on the application date."""
    latest, papers = job.latest, rules.papers
    if job.day is None and latest is None:
        paper = recent_stub(job.employer)
        yield Missing(paper, "the verification has no date", papers.guide, confirms=monthly)
    if as_at is None or job.day is None:
        return
    longer = papers.max_verification_age_days
    verified = job.verified_on and (as_at - job.verified_on).days <= longer
    if verified and any(year.through for year in job.stated):
        return
    limit = papers.max_stub_age_days if latest and not latest.stub.military else longer
    if (age := (as_at - job.day).days) > limit:
        since = as_at - timedelta(days=limit if latest else papers.max_stub_age_days)
        dates = [each.as_of for each in job.verifications[-1:]]
        dates = [latest.stub.pay_date or latest.stub.period_end] if latest else dates
        yield Missing(
            f"A stub from {job.employer} dated {since} or later",
            f"the newest{'' if latest else ' verification'}, of {job.day}, is {age:,} days old on "
            f"the application date, {age - limit:,} more than the {limit} allowed",
            papers.guide,
            evidence=evidence_of(*dates),
            confirms=monthly,
        )


def w2s(
    job: Job,
    lines: Sequence[IncomeLine],
    at_least: int,
    others: Sequence[Job],
    rules: AgencyRulebook,
) -> Iterator[Missing]:
    """Asks for each W-2 that the guide wants and that no paper stands in for.

    A W-2 from one of the `others` serves for a year in which this job may not have been held.
    """
    day, hired = job.day, value_of(job.hired)
    if day is None:
        return
    line = max(lines, key=lambda line: line.w2_years)
    years, stub_serves = max(line.w2_years, at_least), rules.papers.year_end_stub_replaces_w2
    why = f"the guide asks for {'two years' if years > 1 else 'one year'} of W-2s"
    why += ", or year-end stubs in their place" if stub_serves else ""
    asked = {missing.paper for each in lines for missing in each.missing}
    for back, year in enumerate(range(day.year - 1, day.year - 1 - years, -1), 1):
        if stub_serves and year_end_paper(year, job.employer) in asked:
            continue
        # Employers have until the end of January to send a W-2.
        by_stub = stub_serves or (year == day.year - 1 and day.month == 1)
        employers = [job] if hired and hired.year < year else [job, *others]
        if not any(each.has_paper_for(year, by_stub=by_stub) for each in employers):
            employer = job.employer if job.was_held_in(year) else "any employer of that year"
            resting = (x.monthly or x.left_out for x in lines if max(x.w2_years, at_least) >= back)
            yield Missing(w2_paper(year, employer), why, line.guide, confirms=total(resting))
