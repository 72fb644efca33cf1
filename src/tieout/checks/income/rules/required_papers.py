"""The papers that the guide asks of every job: a recent stub, and W-2s."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.averages import year_end_paper
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.lines import IncomeLine, Missing
from tieout.checks.income.statement import evidence_of, value_of


def recent_stub(job: Job, as_at: date | None, rules: AgencyRulebook) -> Iterator[Missing]:
    day, limit = job.latest.day, rules.papers.max_stub_age_days
    if as_at and day and (age := (as_at - day).days) > limit:
        yield Missing(
            f"A stub from {job.employer} dated {as_at - timedelta(days=limit)} or later",
            f"the newest, of {day}, is {age:,} days old on the application date, "
            f"{age - limit:,} more than the {limit} allowed",
            rules.papers.guide,
            evidence=evidence_of(job.latest.stub.pay_date or job.latest.stub.period_end),
        )


def w2s(
    job: Job,
    lines: Sequence[IncomeLine],
    at_least: int,
    others: Sequence[Job],
    rules: AgencyRulebook,
) -> Iterator[Missing]:
    """A W-2 from one of the `others` serves for a year in which this job may not have been held."""
    day, hired = job.latest.day, value_of(job.hired)
    if day is None:
        return
    line = max(lines, key=lambda line: line.w2_years)
    years, stub_serves = max(line.w2_years, at_least), rules.papers.year_end_stub_replaces_w2
    why = f"the guide asks for {'two years' if years > 1 else 'one year'} of W-2s"
    why += ", or year-end stubs in their place" if stub_serves else ""
    asked = {missing.paper for each in lines for missing in each.missing}
    for year in range(day.year - 1, day.year - 1 - years, -1):
        if stub_serves and year_end_paper(year, job.employer) in asked:
            continue
        # Employers have until the end of January to send a W-2.
        by_stub = stub_serves or (year == day.year - 1 and day.month == 1)
        employers = [job] if hired and hired.year < year else [job, *others]
        if not any(_covers(each, year, by_stub=by_stub) for each in employers):
            employer = job.employer if job.was_held_in(year) else "any employer of that year"
            yield Missing(w2_paper(year, employer), why, line.guide)


def _covers(job: Job, year: int, *, by_stub: bool) -> bool:
    """A row of the history table stands for the employer's written verification."""
    return bool(job.w2(year) or job.row(year) or (by_stub and job.year_end_stub(year)))


def w2_paper(year: int, employer: str) -> str:
    return f"{year} W-2 from {employer}"
