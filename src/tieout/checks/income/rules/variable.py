"""Gathers the history of one kind of pay that varies from a job's papers, and averages it."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor

from tieout.checks.income.amounts import ZERO, total
from tieout.checks.income.months import PERIODS_A_YEAR
from tieout.checks.income.pay_kinds import REGULAR, PayKind, lines_of, name_of
from tieout.checks.income.records import Cited
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.averages import History, averaged
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.lines import (
    IncomeLine,
    Missing,
    PaySpan,
    Remark,
    itemised_stub,
    not_counted,
    year_end_paper,
)
from tieout.checks.income.rules.years import Year
from tieout.checks.income.statement import Statement, value_of
from tieout.core.money import round_half_up
from tieout.core.results import Finding

_YEARS_BACK = 2
# The months that one payment covers.
YEARLY = 12
# A year that paid less than this share of today's rate was not worked throughout.
_PART_YEAR = Fraction(3, 4)


def varying(
    job: Job,
    now: Year,
    kind: PayKind,
    rules: AgencyRulebook,
    *,
    months_each: int | None = None,
    fixed_base: Decimal | None = None,
) -> IncomeLine:
    """The line for one kind of pay that varies. `months_each` is what one lump of it covers."""
    averaging = rules.variable_base if kind == "base" else rules.variable_pay
    ytd, yearly = now.pay.get(kind), months_each == YEARLY
    if ytd is None:
        why = f"no year-to-date {name_of(kind)} was found"
        line = not_counted(kind, why, averaging.guide)
        line = replace(line, monthly=None, working=why) if kind == "base" else line
        return line.noting(Missing(itemised_stub(job.employer), why, rules.papers.guide))
    too_early = now.covered.days < rules.integrity.min_ytd_days
    awaited = not now.covered.to_year_end if yearly else too_early
    if ytd.value <= 0 and not awaited:
        return not_counted(kind, "none was paid this year", averaging.guide, ytd.evidence)

    earlier, lacking = _earlier_spans(job, now, kind, yearly, fixed_base)
    label = f"{now.covered.year}{'' if now.covered.to_year_end else ' to date'}"
    current = PaySpan(
        year=now.covered.year,
        label=label,
        amount=Fraction(ytd.value),
        months=now.covered.months,
        evidence=ytd.evidence,
        months_paid=now.months_paid,
    )
    if months_each:
        current = _in_whole_payments(current, months_each, earlier)
    counts = ytd.value > 0 and (yearly or not too_early)
    spans = [current, *earlier] if counts else earlier
    if not spans:
        return _too_early(job, now, kind, lacking, averaging.guide)
    # One yearly payment is not yet a year of history.
    length = Fraction(sum(span.months for span in spans)) if earlier else now.covered.months
    if kind == "base" and job.hired is None and counts and earlier:
        # With no hire date, a small first year is taken to be a short one.
        first, least = earlier[-1], current.by_pays.monthly * _PART_YEAR
        length -= first.months - min(first.months, first.amount / least)
    history = History(
        kind=kind,
        employer=job.employer,
        spans=spans,
        months=length,
        job_monthly=Fraction(now.recurring) / now.covered.months,
        lacking=lacking,
        paid_once=yearly and not counts and len(spans) == 1,
        lately=None if months_each else monthly_lately(job, kind),
    )
    line = averaged(history, averaging)
    if any(span.estimated for span in spans):
        line = _estimated(job, line, rules)
    if too_early and not counts:
        working = f"{ytd.value:,} in {now.covered.days} days is too short to average"
        line = line.noting(Remark(label, working, ytd.evidence))
    return line


def _in_whole_payments(span: PaySpan, months_each: int, earlier: Sequence[PaySpan]) -> PaySpan:
    """The span with the months that its quarterly or yearly payments stand for."""
    if months_each == YEARLY:
        return span._replace(months=Fraction(12), months_paid=None)
    counts = {max(each(span.months / months_each), 1) for each in (floor, ceil)}
    usual = earlier[0].monthly if earlier else 0
    count = min(counts, key=lambda count: (abs(span.amount / (count * months_each) - usual), count))
    return span._replace(months=Fraction(count * months_each), months_paid=None)


def paid_on(statement: Statement, kind: PayKind) -> Decimal:
    """What one stub pays of this kind, for its period. Base pay takes in leave."""
    kinds = REGULAR if kind == "base" else (kind,)
    return total(line.current for line in lines_of(statement.stub, *kinds))


def paydays_of(job: Job) -> list[Statement]:
    """The recent stubs, but for a check that only pays a bonus or makes up another."""
    regular = [s for s in job.recent if s.day and s.stub.gross.current and paid_on(s, "base") > 0]
    by_period = {value_of(s.stub.period_end) or s.day: s for s in reversed(regular)}
    return list(reversed(by_period.values()))


def monthly_lately(job: Job, kind: PayKind) -> Fraction | None:
    """A month of this pay, by the recent stubs."""
    paydays = paydays_of(job)
    frequency = value_of(job.frequency(paydays[-1])) if paydays else None
    if frequency is None:
        return None
    paid = total(paid_on(statement, kind) for statement in job.recent)
    return Fraction(paid) / len(paydays) * PERIODS_A_YEAR[frequency] / 12


def _earlier_spans(
    job: Job, now: Year, kind: PayKind, yearly: bool, fixed_base: Decimal | None
) -> tuple[list[PaySpan], list[int]]:
    """The unbroken years with this pay, and the years beyond them that lack a paper."""
    spans: list[PaySpan] = []
    lacking: list[int] = []
    for number in range(now.covered.year - 1, now.covered.year - 1 - _YEARS_BACK, -1):
        year, label, estimated = job.earlier_year(number), str(number), False
        pay = year.pay.get(kind)
        if pay is None and (wages := job.wages(number)):
            if kind == "base" and now.recurring == now.amount("base"):
                pay, label = wages, f"{number} (W-2)"
            # A year by kind that is on file outranks a guess at the year before it.
            elif all(span.from_w2 for span in spans):
                pay = _share_of_wages(job, now, year, kind, wages, fixed_base)
                label, estimated = f"{number} (estimate)", True
        if pay is None and job.was_held_in(number):
            lacking.append(number)
        elif pay is None or pay.value <= 0 or lacking:
            break
        else:
            span = PaySpan(
                year=number,
                label=label,
                amount=Fraction(pay.value),
                months=Fraction(12) if yearly else year.covered.months,
                evidence=pay.evidence,
                months_paid=None if yearly else year.months_paid,
                from_w2=kind not in year.pay,
                estimated=estimated,
            )
            spans.append(span)
    return spans, lacking


def _share_of_wages(
    job: Job, now: Year, year: Year, kind: PayKind, wages: Cited[Decimal], base: Decimal | None
) -> Cited[Decimal] | None:
    """An estimate of one kind of pay in a W-2: its wages beyond today's base pay, shared out.

    The shares are this year's. Base pay was seldom higher then, so the rest is seldom overstated.
    """
    months = year.covered.months
    rest = Fraction(wages.value) + Fraction(job.untaxed_a_year) * months / 12
    among = Fraction(now.recurring)
    if base is not None:
        rest -= Fraction(year.amount("base")) or Fraction(base) * (year.months_paid or months)
        among -= Fraction(now.amount("base"))
    if rest <= 0 or among <= 0 or not now.amount(kind):
        return None
    return Cited(round_half_up(rest * Fraction(now.amount(kind)) / among), wages.evidence)


def _estimated(job: Job, line: IncomeLine, rules: AgencyRulebook) -> IncomeLine:
    """Marks a line that rests on W-2 totals. Only base pay, the bulk of a W-2, still counts."""
    name = name_of(line.kind)
    estimate = line.monthly or line.left_out
    line = replace(line, findings=(), missing=()) if line.kind != "base" else line
    if line.kind != "base" and rules.papers.w2_estimate == "leave_out":
        line = line.set_aside("its history is only an estimate from W-2s")
    how = "W-2 wages, shared out as this year's pay is"
    how = how if line.kind == "base" else "W-2 wages less base pay, shared out as this year's is"
    years = [span.year for span in line.spans if span.estimated]
    years = years[: rules.variable_base.earlier_years] if line.kind == "base" else years
    papers = [
        Missing(year_end_paper(year, job.employer), f"a W-2 does not show {name} apart", line.guide)
        for year in years
    ]
    adds, confirms = line.left_out, line.monthly or ZERO
    papers[:1] = (paper._replace(could_add=adds, confirms=confirms) for paper in papers[:1])
    message = (
        f"{name.capitalize()} at {job.employer} is about {estimate:,} a month, if its earlier "
        f"years are {how}. It is {'counted' if line.monthly else 'not counted'}."
    )
    return line.noting(Finding("w2_estimate", line.guide, "info", message, line.evidence), *papers)


def _too_early(job: Job, now: Year, kind: PayKind, lacking: list[int], guide: str) -> IncomeLine:
    """Leaves out pay of early January with no earlier year: it holds December's work."""
    why = f"{now.covered.days} days are too few to average, with no earlier year"
    line = not_counted(kind, why, guide, now.pay[kind].evidence)
    needs = f"{name_of(kind)} needs its history"
    line = line.noting(*(Missing(year_end_paper(y, job.employer), needs, guide) for y in lacking))
    return replace(line, monthly=None) if kind == "base" else line
