"""Whether a job's pay will go on: signs that it has ended, or that the borrower is on leave."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from tieout.checks.income.amounts import total
from tieout.checks.income.classes import words_of
from tieout.checks.income.months import PERIOD_DAYS
from tieout.checks.income.pay_kinds import REGULAR, lines_of
from tieout.checks.income.records import Earning, Stub, Verification
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.lines import IncomeLine, Missing
from tieout.checks.income.rules.recent_pay import leave_pay
from tieout.checks.income.statement import evidence_of, value_of
from tieout.core.dates import add_months
from tieout.core.evidence import Evidence
from tieout.core.results import Finding

# Income must be likely to last this long. A later end date is a payroll's way of saying none.
_CONTINUANCE_MONTHS = 36
_LONG_ABSENCE_DAYS, _LONG_ILLNESS_DAYS = 35, 14
_SICK = re.compile(r"sick|illness|medical|\b(sck|eib|esl)\b")
# A job that is still called active this long after its last day was taken up again.
_REHIRED_AFTER_MONTHS = 2


class Ending(NamedTuple):
    """What shows that a job is over."""

    sign: str
    """To stand in a sentence."""
    evidence: tuple[Evidence, ...]


def ending_of(job: Job) -> Ending | None:
    """The sign that the job is over, on its verification or its latest period's stubs."""
    stubs = [statement.stub for statement in job.last_checks]
    papers: list[Stub | Verification] = [*job.verifications[-1:], *stubs]
    hired, day = value_of(job.hired) or date.min, job.day or date.min
    for paper in papers:
        what = "the stub" if isinstance(paper, Stub) else "the verification"
        ended, status = paper.ended_on, paper.status
        # Someone who was hired again may keep the date on which they once left.
        rehired = ended and (ended.value < hired or _active_since(paper, ended.value, day))
        if ended and not rehired and ended.value < add_months(max(day, hired), _CONTINUANCE_MONTHS):
            return Ending(f"{what} gives {ended.value} as its last day", ended.evidence)
        if status and status.value == "ended":
            return Ending(f"{what} says that the job has ended", status.evidence)
    for stub in stubs:
        if stub.final:
            return Ending("the stub is marked as the last", stub.final.evidence)
        if lines := [line for line in lines_of(stub, "severance") if line.current]:
            paid = total(line.current for line in lines)
            return Ending(f"the stub pays {paid:,} in severance", tuple(x.evidence for x in lines))
    return None


def _active_since(paper: Stub | Verification, ended: date, day: date) -> bool:
    return value_of(paper.status) == "active" and add_months(ended, _REHIRED_AFTER_MONTHS) < day


def on_leave(job: Job, base: IncomeLine, rules: AgencyRulebook) -> Iterator[Finding | Missing]:
    """Reports signs that the borrower is on leave, and asks for the date of return."""
    checks = job.last_checks
    lines = [line for statement in checks for line in leave_pay(statement)]
    papers: list[Stub | Verification] = [*job.verifications[-1:], *(s.stub for s in checks)]
    status = next((p.status for p in papers if value_of(p.status) == "leave"), None)
    lines = lines or _in_place_of_all_work(job)
    gross = [value_of(statement.stub.gross.current) for statement in checks]
    unpaid = checks[-1].stub.gross.current if gross and set(gross) == {0} else None
    if lines:
        paid = total(line.current for line in lines)
        sign = f'"{lines[0].label}" pays {paid:,} in place of work'
    elif status or (unpaid and base.monthly):
        sign = "the papers say so" if status else "the latest stub pays nothing"
    else:
        return
    message = (
        f"The borrower seems to be on leave from {job.employer}: {sign}. The "
        "usual pay holds only if they are back at work by the first payment."
    )
    evidence = (*(line.evidence for line in lines), *evidence_of(status, unpaid))
    yield Finding("on_leave", rules.papers.guide, "action", message, evidence)
    paper = f"Written confirmation from {job.employer} of the date of return to work, and the pay"
    why = "the borrower is on leave"
    yield Missing(paper, why, rules.papers.guide, base.left_out, confirms=total([base.monthly]))


def _in_place_of_all_work(job: Job) -> list[Earning]:
    """The lines of the latest stubs, if these pay only for an absence that is longer than usual."""
    lines: list[Earning] = []
    days = 0
    for statement in reversed(job.recent):
        paid = [line for line in lines_of(statement.stub, *REGULAR) if line.current]
        if any(line.kind == "base" for line in paid):
            break
        if paid and (frequency := value_of(job.frequency(statement))):
            lines, days = lines + paid, days + PERIOD_DAYS[frequency]
    is_sick = any(_SICK.search(words_of(line.label)) for line in lines)
    return lines if days >= (_LONG_ILLNESS_DAYS if is_sick else _LONG_ABSENCE_DAYS) else []
