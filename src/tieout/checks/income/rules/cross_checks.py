"""The papers for one earlier year against each other: year-end stub, history table and W-2."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from tieout.checks.income.amounts import difference, total
from tieout.checks.income.history import HistoryRow
from tieout.checks.income.records import W2, Amounts, Cited, EarningClass
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.integrity.taxes import Range, fica_wages
from tieout.checks.income.rules.job import Job, pay_by_class, w2_total
from tieout.checks.income.statement import Statement, evidence_of, value_of
from tieout.core.evidence import file_name
from tieout.core.money import round_half_up
from tieout.core.results import Finding
from tieout.core.words import listed

# Employers often verify in whole dollars, and some count holiday work as overtime.
_AGREES_WITHIN = Decimal("0.01")


def year_findings(job: Job, rules: AgencyRulebook) -> Iterator[Finding]:
    for w2 in job.w2s:
        yield from _check_w2(job, w2, rules)
    for row in job.rows:
        stub, used = job.year_end_stub(row.year), job.row(row.year)
        if stub:
            yield from _compare(row, pay_by_class(stub), f"the year-end stub {stub.id}", rules)
        elif used and used is not row:
            yield from _compare(row, used.pay, used.evidence.place, rules)


def _compare(
    row: HistoryRow, used: Mapping[EarningClass, Cited[Decimal]], what: str, rules: AgencyRulebook
) -> Iterator[Finding]:
    gaps = {
        kind: (stated, used[kind])
        for kind, stated in row.pay.items()
        if kind in used and abs(stated.value - used[kind].value) > stated.value * _AGREES_WITHIN + 1
    }
    if gaps:
        figures = (f"{kind} {a.value:,} against {b.value:,}" for kind, (a, b) in gaps.items())
        message = (
            f"For {row.year}, the earnings history differs from {what}, which is used: "
            f"{listed(figures)}."
        )
        evidence = evidence_of(*(figure for pair in gaps.values() for figure in pair))
        yield Finding("history_conflict", rules.papers.guide, "action", message, evidence)


def _check_w2(job: Job, w2: W2, rules: AgencyRulebook) -> Iterator[Finding]:
    year, wages, guide = value_of(w2.year), w2_total(w2), rules.papers.guide
    if year is None or wages is None:
        why = listed(w2.doubts.values()) or f"its {'wages' if year else 'year'} could not be read"
        message = f"The W-2 in {file_name(w2.source)} cross-checks nothing: {why}."
        yield Finding("figure_in_doubt", guide, "action", message)
        return
    if w2.employer_name is None and not job.stubs:
        message = f"The W-2 in {file_name(w2.source)} goes with no job: its employer was not read."
        yield Finding("figure_in_doubt", guide, "action", message, wages.evidence)
        return
    first = w2_total(job.w2(year) or w2)
    if first and first.value != wages.value:
        message = (
            f"Two W-2s from {job.employer} for {year} differ: one shows {first.value:,}, and the "
            f"other {wages.value:,}, {difference(wages.value, first.value)}."
        )
        yield Finding("conflicting_duplicate", guide, "action", message, evidence_of(first, wages))
    stub, row = job.year_end_stub(year), job.row(year)
    if stub and (gross := stub.stub.gross.ytd):
        expected, basis = _wages_of(stub, gross.value, w2, rules), f"the year-end stub {stub.id}"
        evidence = gross.evidence
    elif row:
        paid = total(pay.value for pay in row.pay.values())
        expected, basis = _around(paid, rules), "the earnings history"
        evidence = (row.evidence,)
    else:
        return
    if not expected.admits(wages.value, rules.integrity.tax_tolerance_percent):
        message = (
            f"By {basis}, the {year} W-2 from {job.employer} should show {expected} before "
            f"retirement savings. It shows {wages.value:,}, "
            f"{difference(wages.value, round_half_up(expected.nearest(wages.value)))}."
        )
        yield Finding("w2_mismatch", guide, "action", message, (*wages.evidence, *evidence))


def _wages_of(stub: Statement, gross: Decimal, w2: W2, rules: AgencyRulebook) -> Range:
    wages = fica_wages(stub.stub, "ytd", Amounts()) if stub.stub.deductions else None
    low, high = wages or _around(gross, rules)
    if not value_of(w2.medicare_wages):
        # Box 12 may be unread, and box 1 also leaves out a public pension.
        low -= total(line.ytd for line in stub.stub.deductions if line.kind == "retirement")
    return Range(low, high)


def _around(paid: Decimal, rules: AgencyRulebook) -> Range:
    """For a bare total. Untaxed benefits lower a W-2, and taxed ones raise it."""
    share = rules.papers.w2_tolerance_percent / 100
    return Range(paid * (1 - share), paid * (1 + share))
