"""Which of a borrower's jobs count, what each pays, and which papers each still needs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from tieout.checks.income.amounts import ZERO, shown, total
from tieout.checks.income.months import months_between, months_elapsed
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.base import base_line
from tieout.checks.income.rules.continuity import Ending, ending_of, on_leave
from tieout.checks.income.rules.integrity.sequence import follows_on
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.lines import IncomeLine, Missing, w2_paper
from tieout.checks.income.rules.other_pay import other_lines
from tieout.checks.income.rules.recent_pay import PayPeriod, recent_periods
from tieout.checks.income.rules.required_papers import recent_paper, w2s
from tieout.checks.income.rules.variable_pay import variable_lines
from tieout.checks.income.statement import evidence_of, value_of
from tieout.core.money import round_half_up
from tieout.core.results import Finding, Severity

# Two jobs held at once have stubs no further apart than a month's pay, with a few days to spare.
_HELD_TOGETHER_DAYS = 35
_VERIFIED_TOGETHER_DAYS = 120
_HANDOVER_DAYS = 7
# A year that paid this many of today's months was worked throughout, at a lower rate.
_NEARLY_A_YEAR = 10


class JobIncome(NamedTuple):
    """One job, with a worksheet line for each kind of pay."""

    job: Job
    lines: Sequence[IncomeLine]
    """Base pay first."""
    periods: Sequence[PayPeriod] = ()

    @property
    def monthly(self) -> Decimal | None:
        return None if self.lines[0].monthly is None else total(x.monthly for x in self.lines)

    def noting(self, *notes: Finding | Missing) -> "JobIncome":
        return self._replace(lines=[self.lines[0].noting(*notes), *self.lines[1:]])

    def amounts_only(self) -> "JobIncome":
        """The amounts without history, findings or papers, for a job that does not count."""
        lines = [replace(x, spans=(), remarks=(), findings=(), missing=()) for x in self.lines]
        return self._replace(lines=lines)

    def set_aside(self, why: str) -> "JobIncome":
        return self._replace(lines=[line.set_aside(why) for line in self.lines])


def income_of(job: Job, rules: AgencyRulebook) -> JobIncome:
    """What the job pays, taken by itself."""
    periods = recent_periods(job, rules.integrity)
    base = base_line(job, periods, rules)
    base = base.noting(*on_leave(job, base, rules))
    lines = [base, *variable_lines(job, base, rules), *other_lines(job, rules)]
    return JobIncome(job, lines, periods)


def job_incomes(jobs: Sequence[Job], as_at: date | None, rules: AgencyRulebook) -> list[JobIncome]:
    """The jobs with pay in the latest year: the main one first, and any that ended last."""
    shown_now = [job for job in jobs if job.stubs or job.verifications]
    endings = {id(job): ending for job in shown_now if (ending := ending_of(job))}
    going_on = [job for job in shown_now if id(job) not in endings]
    newest = max((job.day for job in going_on if job.day), default=None)
    recent = [job for job in shown_now if not _ended_in_earlier_year(job, newest)]
    held = [job for job in going_on if job in recent and not _seems_left(job, going_on, newest)]
    former = [job for job in jobs if job not in held]
    incomes = sorted(
        (income_of(job, rules) for job in recent),
        key=lambda income: (income.job in former, *_rank(income)),
    )
    judged: list[JobIncome] = []
    for income in incomes:
        job = income.job
        if ending := endings.get(id(job)):
            judged.append(_as_ended(income, ending, bool(held), rules))
        elif job in former:
            # While its stubs are still fresh, the new job may be held beside it.
            successor = _next_job(job, going_on) if _lags(job, newest) else None
            judged.append(_as_left(income, successor, rules))
        elif twin := next((i.job for i in judged if _one_payroll(i.job, job)), None):
            judged.append(_as_other_name(income, twin))
        else:
            years = (rules.second_job if judged else rules.fixed_base).w2_years
            income = _as_second_job(income, rules) if judged else income
            judged.append(
                income.noting(
                    *recent_paper(job, as_at, income.monthly or ZERO, rules),
                    *w2s(job, income.lines, years, jobs if job.hired else former, rules),
                    *_with_earlier_jobs(income, former),
                )
            )
    if rules.second_job.main_job_too and any(income.monthly for income in judged[1:]):
        judged[0] = judged[0].noting(*_new_main_job(judged[0].job, rules))
    return judged


def _rank(income: JobIncome) -> tuple[Decimal, int, str]:
    """Sorts the best-paid job first, and of equals the one with the newer stub."""
    day = income.job.day or date.min
    return -(income.monthly or ZERO), -day.toordinal(), income.job.employer


def _seems_left(job: Job, jobs: Sequence[Job], newest: date | None) -> bool:
    return _lags(job, newest) or _next_job(job, jobs) is not None


def _lags(job: Job, newest: date | None) -> bool:
    """Whether the job's papers stop too long before the borrower's newest."""
    days = _HELD_TOGETHER_DAYS if job.latest else _VERIFIED_TOGETHER_DAYS
    return bool(newest and job.day and (newest - job.day).days > days)


def _ended_in_earlier_year(job: Job, newest: date | None) -> bool:
    ended = job.verification and value_of(job.verification.ended_on)
    if newest and ended and ending_of(job):
        return ended.year < newest.year
    return bool(newest and job.day and job.day.year < newest.year and _lags(job, newest))


def _next_job(job: Job, jobs: Sequence[Job]) -> Job | None:
    """The job that seems to follow this one: it began when this one's stubs stop, or later."""
    day = job.day
    if day is None:
        return None
    end = job.latest and value_of(job.latest.stub.period_end)
    handover = (end or day) - timedelta(days=_HANDOVER_DAYS)
    newer = (other for other in jobs if (other.day or date.min) > day)
    return next((other for other in newer if (other.seems_begun or date.min) >= handover), None)


def _as_ended(
    income: JobIncome, ending: Ending, has_another: bool, rules: AgencyRulebook
) -> JobIncome:
    """Leaves an ended job's pay out. That needs action unless another job is held."""
    paid = total(line.monthly for line in income.lines)
    message = (
        f"Income must be expected to go on, and the job at {income.job.employer} is over: "
        f"{ending.sign}. Its {paid:,} a month is left out."
    )
    severity: Severity = "info" if has_another else "action"
    finding = Finding("job_ended", rules.papers.guide, severity, message, ending.evidence)
    ended = income.amounts_only().set_aside("the job has ended")
    base = replace(ended.lines[0], monthly=ZERO)
    return ended._replace(lines=[base, *ended.lines[1:]]).noting(finding)


def _as_left(income: JobIncome, next_job: Job | None, rules: AgencyRulebook) -> JobIncome:
    """Leaves out a job whose papers have stopped, and asks for a stub unless another followed."""
    job = income.job
    ended = income.amounts_only().set_aside("the job may have ended")
    if next_job and next_job.hired:
        message = (
            f"The papers from {job.employer} stop on {job.day}, and the job at "
            f"{next_job.employer} began on {next_job.hired.value}, so only that one is counted."
        )
        return ended.noting(Finding("former_job", None, "info", message, next_job.hired.evidence))
    why = f"its papers stop on {job.day}, so the job may have ended"
    paper = f"A recent stub from {job.employer}, if the job is still held"
    could_add = total(line.monthly for line in income.lines)
    return ended.noting(Missing(paper, why, rules.papers.guide, could_add))


def _with_earlier_jobs(income: JobIncome, former: Sequence[Job]) -> Iterator[Finding]:
    """Shows the average with earlier employers' W-2s, which do not say what the work was."""
    base, day = income.lines[0], income.job.day
    if day is None or not base.left_out or len(base.spans) != 1:
        return
    wages = [paid for job in former if (paid := job.wages(day.year - 1))]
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
    """Whether two employers' stubs share a year to date, as a firm's and its trading name's do."""
    return any(
        follows_on(a, b) or follows_on(b, a) or ytd == value_of(b.stub.gross.ytd)
        for a, b in product(one.stubs, other.stubs)
        if (ytd := value_of(a.stub.gross.ytd)) and a.day and b.day and a.day.year == b.day.year
    )


def _as_other_name(income: JobIncome, twin: Job) -> JobIncome:
    """Leaves out a job that seems to be the `twin` under another name."""
    name = income.job.employer
    message = (
        f'The stubs from "{name}" and "{twin.employer}" share one year to date, so only one job is '
        f'counted. Under [names], --map joins them with "{name}" = "{twin.employer}".'
    )
    finding = Finding("name_in_doubt", None, "action", message)
    return (
        income.amounts_only()
        .set_aside(f"it seems to be the job at {twin.employer}")
        .noting(finding)
    )


def _as_second_job(income: JobIncome, rules: AgencyRulebook) -> JobIncome:
    """Applies the history that a job needs when it is held beside a better-paid one."""
    job, needs = income.job, rules.second_job
    if job.day is None:
        return income
    months, lacking = _months_held(job, job.day)
    paid, evidence = total(line.monthly for line in income.lines), evidence_of(job.hired)
    if months >= max(needs.min_history_months, needs.full_history_months) or not paid:
        return income
    shows = f"began on {job.hired.value}" if job.hired else f"shows {shown(months, 1)}"
    if months < needs.min_history_months:
        why = f"a second job needs {needs.min_history_months} months of history"
        if lacking:
            paper = Missing(w2_paper(lacking, job.employer), why, needs.guide, paid)
            return income.set_aside(why).noting(paper)
        message = f"{paid:,} a month from {job.employer} is left out: {why}, and this one {shows}."
        finding = Finding("second_job_too_new", needs.guide, "action", message, evidence)
        return income.set_aside(why).noting(finding)
    why = f"a second job should have {needs.full_history_months} months of history"
    message = (
        f"{paid:,} a month from {job.employer} is counted, and needs a written justification: "
        f"{why}, and this one {shows}."
    )
    income = income.noting(Finding("second_job_short", needs.guide, "action", message, evidence))
    if lacking:
        return income.noting(
            Missing(w2_paper(lacking, job.employer), why, needs.guide, confirms=paid)
        )
    return income


def _new_main_job(job: Job, rules: AgencyRulebook) -> Iterator[Finding]:
    months = rules.second_job.min_history_months
    if job.day and job.hired and _months_held(job, job.day)[0] < months:
        message = (
            f"Jobs held at once need {months} months each, and the one at {job.employer} began "
            f"on {job.hired.value}. The total counts them all."
        )
        yield Finding("main_job_new", rules.second_job.guide, "action", message, job.hired.evidence)


def _months_held(job: Job, day: date) -> tuple[Fraction, int | None]:
    """The months for which the job has been held, and the year whose W-2 could show more."""
    if job.hired:
        return months_between(job.hired.value, day), None
    months, now, year = months_elapsed(day), job.this_year, day.year - 1
    while job.has_paper_for(year) and job.has_paper_for(year - 1):
        months, year = months + 12, year - 1
    if not job.has_paper_for(year):
        return months, year
    paid = job.earlier_year(year).recurring or value_of(job.wages(year)) or ZERO
    monthly = Fraction(now.recurring) / now.covered.months if now else 0
    first_year = Fraction(paid) / monthly if monthly else Fraction(0)
    return (months + 12, year - 1) if first_year >= _NEARLY_A_YEAR else (months + first_year, None)
