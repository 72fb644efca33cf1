"""Jobs that pay for only part of the year: contracts, seasonal work, the Guard and the Reserve."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from tieout.checks.income.amounts import shown
from tieout.checks.income.classes import words_of
from tieout.checks.income.employers import same_employer
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.lines import (
    IncomeLine,
    Missing,
    PaySpan,
    Remark,
    not_counted,
    w2_paper,
)
from tieout.checks.income.rules.rates import CurrentPay, stated_rates
from tieout.checks.income.rules.year_to_date import Stretch
from tieout.checks.income.statement import evidence_of, value_of
from tieout.core.evidence import Evidence
from tieout.core.money import round_half_up
from tieout.core.results import Finding

_RESERVE = re.compile(r"\b(drill|idt|muta|national guard|reserves?|arng|usar|usnr|usmcr|usafr)\b")
_SCHOOL = re.compile(
    r"""\b(\w*schools?|academy|college|university|[iu]sd|education|montessori|elementary
    |prep(aratory)?|teach\w+|faculty|instructor|certificated)\b""",
    re.VERBOSE,
)
_JULY, _SEPTEMBER = 7, 9
_SEASONAL = re.compile(r"\bseasonal\b")
# A contract is paid over at least this share of a year, in equal pays to within this much of one.
_SHORTEST_CONTRACT = Fraction(2, 3)
_WHOLE_PAYS = Fraction(1, 200)
_LONGEST_CONTRACT = Fraction(7, 8)
# Last year's pay, before an ordinary raise, is at least this share of the present contract.
_LAST_YEARS_LEAST = Fraction(93, 100)


class PaidShare(NamedTuple):
    """The part of a year in which the current pay is paid."""

    share: Fraction
    working: str
    evidence: tuple[Evidence, ...] = ()


def paid_share(job: Job, pay: CurrentPay, rules: AgencyRulebook) -> PaidShare | None:
    """The part of the year for which the job pays, or None if it pays all year."""
    if pay.by_the_year:
        return None
    chosen = rules.fixed_base.months_paid_at.items()
    months = next((months for name, months in chosen if same_employer(name, job.employer)), None)
    part = _in_months(months) if months else _by_the_papers(job, pay)
    part = part or _in_months(rules.fixed_base.months_paid)
    return part if part.share < 1 else None


def _in_months(months: int, evidence: tuple[Evidence, ...] = ()) -> PaidShare:
    return PaidShare(Fraction(months, 12), f"{months}/12 months paid", evidence)


def _by_the_papers(job: Job, pay: CurrentPay) -> PaidShare | None:
    """The part of the year that the stubs say is paid.

    A year's stated pay that is a whole number of these pays outranks any wording.
    """

    def in_pays(count: int, evidence: tuple[Evidence, ...]) -> PaidShare:
        of = pay.pays or count
        return PaidShare(Fraction(count, of), f"{count}/{of} pays a year", evidence)

    contract = next((s.stub.contract for s in reversed(job.recent) if s.stub.contract), None)
    for stated in (rate for rate in stated_rates(job) if rate.by_the_year):
        if pay.pays and pay.yearly:
            count = stated.yearly / pay.yearly * pay.pays
            if abs(count - round(count)) <= _WHOLE_PAYS and count >= pay.pays * _SHORTEST_CONTRACT:
                return in_pays(round(count), stated.evidence)
    if contract and contract.value.instalments and pay.pays:
        return in_pays(contract.value.instalments, contract.evidence)
    if contract and (months := contract.value.months_paid or _unless_paid_all_year(job, pay)):
        return _in_months(months, contract.evidence)
    return None if contract else _by_the_summer_gap(job, pay)


def _by_the_summer_gap(job: Job, pay: CurrentPay) -> PaidShare | None:
    """A school's paid part of the year, where this year and the last lack the same pays."""
    now = job.this_year
    if not (now and pay.pays and pay.yearly and _is_a_school(job) and _spans_a_summer(now.covered)):
        return None
    year, each = now.covered.year - 1, pay.yearly / pay.pays
    earlier = job.earlier_year(year)
    so_far, last_year = now.pay.get("base"), earlier.pay.get("base") or job.wages(year)
    if so_far is None or last_year is None or now.months_paid is None or earlier.covered.from_hire:
        return None
    # A raise only adds to the shortfall, so it is rounded down.
    unpaid = int(now.months_paid * pay.pays / 12 - Fraction(so_far.value) / each + _WHOLE_PAYS)
    count = pay.pays - unpaid
    if not pay.pays * _SHORTEST_CONTRACT <= count <= pay.pays * _LONGEST_CONTRACT:
        return None
    if not _LAST_YEARS_LEAST <= Fraction(last_year.value) / (each * count) <= 1:
        return None
    working = f"{count}/{pay.pays} pays a year, as this year's pay and last year's show"
    return PaidShare(Fraction(count, pay.pays), working, (*so_far.evidence, *last_year.evidence))


def _unless_paid_all_year(job: Job, pay: CurrentPay) -> int | None:
    """The months worked, where a stub gives only those and no year's pay shows more."""
    worked = (c.months_worked for s in job.recent if (c := value_of(s.stub.contract)))
    months, now = next(filter(None, worked), None), job.this_year
    if months is None or now is None:
        return months
    monthly, year = pay.yearly / 12, now.covered.year - 1
    paid = value_of(job.earlier_year(year).pay.get("base") or job.wages(year)) or 0
    if Fraction(paid + job.untaxed_a_year) > monthly * (months + 1):
        return None
    unbroken = Fraction(now.amount("base")) > monthly * (now.covered.months - 1)
    return None if unbroken and _spans_a_summer(now.covered) else months


def _spans_a_summer(stretch: Stretch) -> bool:
    return stretch.first.month < _JULY and stretch.last >= date(stretch.first.year, _SEPTEMBER, 1)


def if_the_summer_is_paid(
    job: Job, pay: CurrentPay, line: IncomeLine, rules: AgencyRulebook
) -> Iterator[Finding | Missing]:
    """Asks whether a school pays for ten months or twelve, where no paper spans a summer."""
    now = job.this_year
    if now is None or not line.monthly or not _is_a_school(job):
        return
    chosen = any(same_employer(name, job.employer) for name in rules.fixed_base.months_paid_at)
    stated = any(rate.by_the_year for rate in stated_rates(job))
    if chosen or stated or _by_the_papers(job, pay) or paid_share(job, pay, rules):
        return
    last_year = job.earlier_year(now.covered.year - 1).covered
    stretches = [now.covered]
    stretches += [last_year] if job.has_paper_for(last_year.year) else []
    if any(map(_spans_a_summer, stretches)):
        return
    ten_months = round_half_up(line.monthly * 10 / 12)
    message = (
        f"No paper from {job.employer} spans a summer, or says for how many months it pays. "
        f"Twelve give {line.monthly:,} a month, and ten would give {ten_months:,}."
    )
    yield Finding("months_paid_unknown", line.guide, "action", message, line.evidence)
    paper = f"The contract with {job.employer}, or a written verification of the year's pay"
    why = "the job may pay for only part of the year"
    yield Missing(paper, why, line.guide, confirms=line.monthly - ten_months)


def _is_a_school(job: Job) -> bool:
    return _SCHOOL.search(f"{words_of(job.employer)} {_labels(job)}") is not None


def _labels(job: Job) -> str:
    lines = (line for s in job.recent for line in s.stub.earnings if line.current)
    return words_of(" ".join(line.label for line in lines))


def is_reservist(job: Job) -> bool:
    military = any(statement.stub.military for statement in job.recent)
    return military and bool(_RESERVE.search(f"{words_of(job.employer)} {_labels(job)}"))


def is_seasonal(job: Job, rules: AgencyRulebook) -> bool:
    if any(same_employer(name, job.employer) for name in rules.fixed_base.seasonal_at):
        return True
    statuses = (e.quote for v in job.verifications if v.status for e in v.status.evidence)
    said = any(statement.stub.seasonal for statement in job.recent)
    return said or bool(_SEASONAL.search(" ".join((_labels(job), *map(words_of, statuses)))))


def seasonal_line(job: Job, rules: AgencyRulebook) -> IncomeLine:
    """Averages seasonal pay over whole years. A year to date holds an uneven share of a season."""
    guide, wanted = rules.seasonal.guide, max(ceil(rules.seasonal.min_history_months / 12), 1)
    this_year = job.day.year if job.day else 0
    spans, missing, whole = [], [], Fraction(12)
    for year in range(this_year - 1, this_year - 1 - wanted, -1):
        if paid := job.earlier_year(year).pay.get("base") or job.wages(year):
            amount = Fraction(paid.value)
            spans.append(PaySpan(year, str(year), amount, months=whole, evidence=paid.evidence))
        elif job.was_held_in(year):
            why = f"seasonal work needs {rules.seasonal.min_history_months} months of history"
            missing.append(Missing(w2_paper(year, job.employer), why, guide))
    if not spans:
        line = not_counted("base", "seasonal work with no earlier year", guide)
    else:
        used = min(spans, spans[:1], key=lambda some: sum(s.amount for s in some) / len(some))
        amounts = " + ".join(f"{round_half_up(span.amount):,}" for span in used)
        line = IncomeLine(
            "base",
            round_half_up(Fraction(sum(span.amount for span in used)) / (12 * len(used))),
            f"seasonal: ({amounts}) / {12 * len(used)} months",
            guide,
            evidence_of(*used),
            w2_years=wanted,
            spans=tuple(spans),
        )
    if len(spans) >= wanted:
        now = job.this_year
        so_far = now and f"{now.amount('base'):,} in {shown(now.covered.months, 1)} months"
        return line.noting(Remark("this year", f"{so_far}; not averaged")) if so_far else line
    line = line.set_aside(f"seasonal work needs {wanted} years")
    message = (
        f"Seasonal pay at {job.employer} needs {wanted} earlier years, and the papers show "
        f"{len(spans)}. It is left out."
    )
    missing[:1] = (paper._replace(could_add=line.left_out) for paper in missing[:1])
    finding = Finding("history_too_short", guide, "action", message, line.evidence)
    return replace(line, w2_years=0).noting(finding, *missing)
