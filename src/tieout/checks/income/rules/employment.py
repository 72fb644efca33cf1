"""Which of a borrower's jobs count, what each pays, and which papers each still needs."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from tieout.checks.income.amounts import ZERO, shown, total
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.base import base_line
from tieout.checks.income.rules.integrity.sequence import follows_on
from tieout.checks.income.rules.job import Job, w2_total
from tieout.checks.income.rules.lines import IncomeLine, Missing
from tieout.checks.income.rules.required_papers import recent_stub, w2_paper, w2s
from tieout.checks.income.rules.variable import variable_lines
from tieout.checks.income.statement import evidence_of, value_of
from tieout.core.dates import add_months
from tieout.core.money import round_half_up
from tieout.core.results import Finding

# Two jobs held at once have stubs no further apart than a month's pay, with a few days to spare.
_HELD_TOGETHER_DAYS = 35
_HANDOVER_DAYS = 7


class JobIncome(NamedTuple):
    job: Job
    lines: Sequence[IncomeLine]
    """Base pay first."""

    @property
    def monthly(self) -> Decimal | None:
        return None if self.lines[0].monthly is None else total(x.monthly for x in self.lines)

    def noting(self, *notes: Finding | Missing) -> "JobIncome":
        return self._replace(lines=[self.lines[0].noting(*notes), *self.lines[1:]])

    def bare(self) -> "JobIncome":
        """Only the sums: a job that does not count needs no history and no papers."""
        lines = [IncomeLine(x.kind, x.monthly, x.working, x.guide, x.evidence) for x in self.lines]
        return self._replace(lines=lines)

    def set_aside(self, why: str) -> "JobIncome":
        return self._replace(lines=[line.set_aside(why) for line in self.lines])


def job_incomes(jobs: Sequence[Job], as_at: date | None, rules: AgencyRulebook) -> list[JobIncome]:
    """The jobs with a stub in the latest year: the main one first, and any that ended last."""
    newest = max((job.latest.day for job in jobs if job.stubs and job.latest.day), default=None)
    recent = [job for job in jobs if job.stubs and not _ended_in_earlier_year(job, newest)]
    held = [job for job in recent if not (_lags(job, newest) or _next_job(job, recent))]
    former = [job for job in jobs if job not in held]
    incomes = sorted(
        (JobIncome(job, [base_line(job, rules), *variable_lines(job, rules)]) for job in recent),
        key=lambda income: (income.job in former, *_rank(income)),
    )
    judged: list[JobIncome] = []
    for income in incomes:
        job = income.job
        if job in former:
            # While its stubs are still fresh, the new job may be held beside it.
            successor = _next_job(job, recent) if _lags(job, newest) else None
            judged.append(_as_ended(income, successor, rules))
        elif twin := next((i.job for i in judged if _one_payroll(i.job, job)), None):
            judged.append(_as_other_name(income, twin))
        else:
            years = (rules.second_job if judged else rules.fixed_base).w2_years
            income = income.noting(
                *recent_stub(job, as_at, rules),
                *w2s(job, income.lines, years, jobs if job.hired else former, rules),
                *_with_earlier_jobs(income, former),
            )
            judged.append(_as_second_job(income, rules) if judged else income)
    if rules.second_job.main_job_too and any(income.monthly for income in judged[1:]):
        judged[0] = judged[0].noting(*_new_main_job(judged[0].job, rules))
    return judged


def _rank(income: JobIncome) -> tuple[Decimal, int, str]:
    """The best paid first, and of equals the one with the newer stub."""
    day = income.job.latest.day or date.min
    return -(income.monthly or ZERO), -day.toordinal(), income.job.employer


def _lags(job: Job, newest: date | None) -> bool:
    return bool(newest and job.latest.day and (newest - job.latest.day).days > _HELD_TOGETHER_DAYS)


def _ended_in_earlier_year(job: Job, newest: date | None) -> bool:
    day = job.latest.day
    return bool(newest and day and day.year < newest.year and _lags(job, newest))


def _next_job(job: Job, jobs: Sequence[Job]) -> Job | None:
    """One with newer stubs, which began about when this job's stubs stop, or later."""
    day = job.latest.day
    if day is None:
        return None
    handover = (value_of(job.latest.stub.period_end) or day) - timedelta(days=_HANDOVER_DAYS)
    newer = (other for other in jobs if (other.latest.day or date.min) > day)
    return next((other for other in newer if (other.seems_begun or date.min) >= handover), None)


def _as_ended(income: JobIncome, next_job: Job | None, rules: AgencyRulebook) -> JobIncome:
    job = income.job
    ended = income.bare().set_aside("the job may have ended")
    if next_job and next_job.hired:
        message = (
            f"The stubs from {job.employer} stop on {job.latest.day}, and the job at "
            f"{next_job.employer} began on {next_job.hired.value}, so only that one is counted."
        )
        return ended.noting(Finding("former_job", None, "info", message, next_job.hired.evidence))
    why = f"its stubs stop on {job.latest.day}, so the job may have ended"
    paper = f"A recent stub from {job.employer}, if the job is still held"
    could_add = total(line.monthly for line in income.lines)
    return ended.noting(Missing(paper, why, rules.papers.guide, could_add))


def _with_earlier_jobs(income: JobIncome, former: Sequence[Job]) -> Iterator[Finding]:
    """Earlier jobs of the same kind may be the history, but no W-2 shows what the work was."""
    base, day = income.lines[0], income.job.latest.day
    if day is None or not base.left_out or len(base.spans) != 1:
        return
    wages = [paid for job in former if (w2 := job.w2(day.year - 1)) and (paid := w2_total(w2))]
    if wages and not income.job.w2(day.year - 1):
        now, before = base.spans[0], total(paid.value for paid in wages)
        monthly = round_half_up((now.amount + Fraction(before)) / (now.months + 12))
        message = (
            f"If the earlier work was of the same kind, the {day.year - 1} W-2s may serve as the "
            f"history of base pay at {income.job.employer}: ({round_half_up(now.amount):,} + "
            f"{before:,}) / ({shown(now.months)} + 12) months = {monthly:,}. It is not counted."
        )
        yield Finding("earlier_jobs", base.guide, "info", message, evidence_of(*wages))


def _one_payroll(one: Job, other: Job) -> bool:
    """Their stubs share a year to date, as when a firm prints its trading name on some."""
    return any(
        follows_on(a, b) or follows_on(b, a) or ytd == value_of(b.stub.gross.ytd)
        for a, b in product(one.stubs, other.stubs)
        if (ytd := value_of(a.stub.gross.ytd)) and a.day and b.day and a.day.year == b.day.year
    )


def _as_other_name(income: JobIncome, twin: Job) -> JobIncome:
    name = income.job.employer
    message = (
        f'The stubs from "{name}" and "{twin.employer}" share one year to date, so only one job is '
        f'counted. Under [names], --map joins them with "{name}" = "{twin.employer}".'
    )
    finding = Finding("name_in_doubt", None, "action", message)
    return income.bare().set_aside(f"it seems to be the job at {twin.employer}").noting(finding)


def _as_second_job(income: JobIncome, rules: AgencyRulebook) -> JobIncome:
    job, months, guide = income.job, rules.second_job.min_history_months, rules.second_job.guide
    day, could_add = job.latest.day, total(line.monthly for line in income.lines)
    if day is None or _held_since(job, add_months(day, -months), day.year):
        return income
    why = f"a second job needs {months} months of history"
    if job.hired is None:
        paper = w2_paper(day.year - 1, job.employer)
        return income.set_aside(why).noting(Missing(paper, why, guide, could_add))
    message = (
        f"{could_add:,} a month from {job.employer} is left out: {why}, "
        f"and this one began on {job.hired.value}."
    )
    finding = Finding("second_job_too_new", guide, "action", message, job.hired.evidence)
    return income.set_aside(why).noting(finding)


def _new_main_job(job: Job, rules: AgencyRulebook) -> Iterator[Finding]:
    day, months = job.latest.day, rules.second_job.min_history_months
    if day and job.hired and job.hired.value > add_months(day, -months):
        message = (
            f"Jobs held at once need {months} months each, and the one at {job.employer} began "
            f"on {job.hired.value}. The total counts them all."
        )
        yield Finding("main_job_new", rules.second_job.guide, "action", message, job.hired.evidence)


def _held_since(job: Job, start: date, this_year: int) -> bool:
    if job.hired:
        return job.hired.value <= start
    year = start.year
    return year == this_year or bool(job.w2(year) or job.row(year) or job.year_end_stub(year))
