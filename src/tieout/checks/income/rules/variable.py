"""Pay that varies: gathers its history from a job's papers, and makes its line."""

import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from tieout.checks.income.amounts import ZERO, total
from tieout.checks.income.months import PERIODS_A_YEAR
from tieout.checks.income.records import EarningClass
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.averages import History, averaged, year_end_paper
from tieout.checks.income.rules.job import Job, Year, bonus_lines, w2_total
from tieout.checks.income.rules.lines import IncomeLine, Missing, Remark, Span
from tieout.checks.income.rules.regular_pay import VARIABLE_PAY
from tieout.checks.income.rules.year_to_date import periods_so_far
from tieout.checks.income.statement import value_of
from tieout.core.money import round_half_up
from tieout.core.results import Finding, Severity

_YEARS_BACK = 2
_OFTEN = re.compile(r"quarter|qtr|month|week", re.IGNORECASE)


def variable_lines(job: Job, rules: AgencyRulebook) -> Iterator[IncomeLine]:
    """A line for each kind of pay that this year or last year shows."""
    now = job.this_year
    if now is None:
        return
    last_year = job.earlier_year(now.covered.year - 1)
    for kind in VARIABLE_PAY:
        printed = bonus_lines(job.latest) if kind == "bonus" else job.latest.stub.earnings
        paid_now = any(line.kind == kind and line.current for line in printed)
        if paid_now or any(kind in year.pay and year.pay[kind].value for year in (now, last_year)):
            yield (
                _bonus_line(job, now, rules) if kind == "bonus" else varying(job, now, kind, rules)
            )
    if (other := now.pay.get("other")) and other.value > 0:
        working = f"left out: {other.value:,} this year in allowances, one-time and other pay"
        yield IncomeLine("other", ZERO, working, rules.papers.guide, other.evidence)


def varying(
    job: Job, now: Year, kind: EarningClass, rules: AgencyRulebook, *, yearly: bool = False
) -> IncomeLine:
    """`yearly` pay is one payment for twelve months, however early in the year it comes."""
    averaging = rules.variable_base if kind == "base" else rules.variable_pay
    ytd = now.pay.get(kind)
    if ytd is None:
        why = f"no year-to-date {kind} pay was found"
        missing = Missing(ytd_paper(job), why, rules.papers.guide)
        return IncomeLine(
            kind, None if kind == "base" else ZERO, why, averaging.guide, missing=(missing,)
        )
    too_early = now.covered.days < rules.integrity.min_ytd_days
    awaited = not now.covered.to_year_end if yearly else too_early
    if ytd.value <= 0 and not awaited:
        return IncomeLine(
            kind, ZERO, "left out: none was paid this year", averaging.guide, ytd.evidence
        )

    earlier, lacking = _earlier_spans(job, now, kind, yearly)
    months = Fraction(12) if yearly else now.covered.months
    label = f"{now.covered.year}{'' if now.covered.to_year_end else ' to date'}"
    counts = ytd.value > 0 and (yearly or not too_early)
    paid_months = None if yearly else _months_paid(job, now)
    current = Span(label, Fraction(ytd.value), months, ytd.evidence, paid_months)
    spans = [current, *earlier] if counts else earlier
    if not spans:
        return _too_early(job, now, kind, lacking, averaging.guide)
    # One yearly payment is not yet a year of history.
    length = sum(span.months for span in spans) if earlier else now.covered.months
    paid_once = yearly and not counts and len(spans) == 1
    history = History(kind, job.employer, spans, Fraction(length), lacking, paid_once)
    line = averaged(history, averaging)
    if too_early and not counts:
        working = f"{ytd.value:,} in {now.covered.days} days is too short to average"
        line = line.noting(Remark(label, working, ytd.evidence))
    return line


def _months_paid(job: Job, now: Year) -> Fraction | None:
    """The months that the year's pay dates stand for. Early on, December's work is among them."""
    frequency = value_of(job.frequency(job.latest))
    if frequency is None:
        return None
    return periods_so_far(job.latest, frequency, now.covered) * 12 / PERIODS_A_YEAR[frequency]


def ytd_paper(job: Job) -> str:
    return f"A stub from {job.employer} that shows each line's current and year-to-date pay"


def _earlier_spans(
    job: Job, now: Year, kind: EarningClass, yearly: bool
) -> tuple[list[Span], list[int]]:
    """The unbroken years with this pay, and the years beyond them that lack a paper."""
    spans: list[Span] = []
    lacking: list[int] = []
    for number in range(now.covered.year - 1, now.covered.year - 1 - _YEARS_BACK, -1):
        year, label = job.earlier_year(number), str(number)
        pay = year.pay.get(kind)
        if pay is None and kind == "base" and _only_base(now) and (w2 := job.w2(number)):
            pay, label = w2_total(w2), f"{number} (W-2)"
        if pay is None and job.was_held_in(number):
            lacking.append(number)
        elif pay is None or pay.value <= 0 or lacking:
            break
        else:
            months = Fraction(12) if yearly else year.covered.months
            spans.append(Span(label, Fraction(pay.value), months, pay.evidence))
    return spans, lacking


def _only_base(year: Year) -> bool:
    """Then a W-2's total may stand for an earlier year's base pay."""
    return all(kind in year.pay and not year.pay[kind].value for kind in VARIABLE_PAY)


def _too_early(
    job: Job, now: Year, kind: EarningClass, lacking: list[int], guide: str
) -> IncomeLine:
    """An early stub holds December's work, so its monthly average would be far too high."""
    working = f"left out: {now.covered.days} days are too few to average, with no earlier year"
    why = f"{'base pay' if kind == 'base' else kind} needs its history"
    missing = tuple(Missing(year_end_paper(year, job.employer), why, guide) for year in lacking)
    monthly = None if kind == "base" else ZERO
    return IncomeLine(kind, monthly, working, guide, now.pay[kind].evidence, missing=missing)


def _bonus_line(job: Job, now: Year, rules: AgencyRulebook) -> IncomeLine:
    inferred = rules.bonus_paid == "infer"
    yearly = not _paid_through_the_year(job) if inferred else rules.bonus_paid == "yearly"
    line = varying(job, now, "bonus", rules, yearly=yearly)
    if not line.spans:
        return line
    how = "once a year, so each year counts as 12 months" if yearly else "through the year"
    line = line.noting(Remark("paid", f"{'taken as ' if inferred else ''}{how}"))
    if yearly and line.monthly and not now.pay["bonus"].value:
        return line.noting(_not_yet_paid(job, now, line))
    if yearly and inferred and any(f.code == "income_falling" for f in line.findings):
        monthly = round_half_up(Fraction(now.pay["bonus"].value) / now.covered.months)
        working = f"{monthly:,} a month this year; --set income.bonus_paid=through_the_year"
        return line.noting(Remark("if paid more often", working))
    return line


def _paid_through_the_year(job: Job) -> bool:
    """Its name says so, two come in one year, or one is at most half of its year's total."""
    payments: Counter[int] = Counter()
    for statement in job.stubs:
        lines = bonus_lines(statement)
        if any(_OFTEN.search(line.label) for line in lines):
            return True
        paid, ytd = total(line.current for line in lines), total(line.ytd for line in lines)
        if paid > 0 and statement.day:
            payments[statement.day.year] += 2 if ytd >= 2 * paid else 1
    return any(count > 1 for count in payments.values())


def _not_yet_paid(job: Job, now: Year, line: IncomeLine) -> Finding:
    final = job.year_end_stub(now.covered.year - 1)
    at_year_end = final and any(bonus.current for bonus in bonus_lines(final))
    message = f"No bonus has been paid at {job.employer} so far in {now.covered.year}. " + (
        "Last year's came with the year's last stub, so earlier years are counted."
        if at_year_end
        else "Earlier years are counted, though nothing shows that this year's is still to come."
    )
    severity: Severity = "info" if at_year_end else "action"
    return Finding("bonus_not_yet_paid", line.guide, severity, message, line.evidence)
