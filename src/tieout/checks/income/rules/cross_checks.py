"""A job's papers against each other: stubs, W-2s, verifications and the history table."""

from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from fractions import Fraction

from tieout.checks.income.amounts import ZERO, difference, total
from tieout.checks.income.pay_kinds import PayKind, name_of
from tieout.checks.income.records import W2, Amounts, Cited, Verification
from tieout.checks.income.rulebook import AgencyRulebook
from tieout.checks.income.rules.integrity.taxes import Range, fica_wages
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.year_to_date import is_fiscal, year_to
from tieout.checks.income.rules.years import StatedYear, pay_by_kind, w2_total
from tieout.checks.income.statement import Statement, evidence_of, value_of
from tieout.core.evidence import file_name
from tieout.core.money import round_half_up
from tieout.core.results import Finding
from tieout.core.words import listed

# Employers often verify in whole dollars, and some count holiday work as overtime.
_AGREES_WITHIN = Decimal("0.01")
# Months of pay by which two years to date of about one day may differ, for when pays fall.
_PAY_IN_BETWEEN = Fraction(3, 4)
# A row of the history table for this year has no date. It is taken as at most this old.
_UNDATED_MONTHS = 2
# Two hire dates within this many days are the offer and the first shift.
_SAME_START_DAYS = 31
# A first year may pay this many times its months' worth, with a signing bonus or a move.
_FIRST_YEAR_EXTRAS = Fraction(3, 2)


def year_findings(job: Job, rules: AgencyRulebook) -> Iterator[Finding]:
    """The findings where a job's papers disagree about a year's pay or the hire date."""
    for w2 in job.w2s:
        yield from _check_w2(job, w2, rules)
    for verification in job.verifications:
        yield from _check_verification(verification, rules)
    for stated in job.stated:
        stub, used = job.year_end_stub(stated.year), job.stated_year(stated.year)
        if stub and not stated.through:
            what = f"the year-end stub {stub.id}, which is used"
            yield from _compare(stated, pay_by_kind(stub), what, rules)
        elif job.latest and job.day and stated.year == job.day.year:
            yield from _against_this_year(job, job.latest, stated, rules)
        elif used and used is not stated and not stated.through:
            yield from _compare(stated, used.pay, f"{used.paper}, which is used", rules)
    yield from _check_hire_date(job, rules)


def _compare(
    stated: StatedYear,
    used: Mapping[PayKind, Cited[Decimal]],
    what: str,
    rules: AgencyRulebook,
    share: tuple[Fraction, Fraction] | None = None,
) -> Iterator[Finding]:
    """Reports the kinds of pay for which a stated year differs from the figures that are used.

    `share` is the least and the most of `used` that a part of the year can hold.
    """
    # An employer may put pay that its form has no row for under base, or under "other".
    unlisted = total(max(pay.value, ZERO) for kind, pay in used.items() if kind not in stated.pay)
    gaps = {}
    for kind, said in stated.pay.items():
        if kind in used and kind != "other":
            low = high = used[kind].value
            if share:
                low, high = (round_half_up(Fraction(low) * each) for each in share)
            if share and kind != "base":
                # Such pay comes in lumps, and one may fall between the two days.
                low, high = (ZERO if kind == "bonus" else low / 2), max(high, used[kind].value)
            slack = said.value * _AGREES_WITHIN + 1
            if not low - slack <= said.value <= high + unlisted + slack:
                gaps[kind] = said, used[kind]
    if gaps:
        figures = (
            f"{name_of(kind)} {a.value:,} against {b.value:,}" for kind, (a, b) in gaps.items()
        )
        message = f"For {stated.year}, {stated.paper} differs from {what}: {listed(figures)}."
        evidence = evidence_of(*(figure for pair in gaps.values() for figure in pair))
        yield Finding("history_conflict", rules.papers.guide, "action", message, evidence)


def _against_this_year(
    job: Job, latest: Statement, stated: StatedYear, rules: AgencyRulebook
) -> Iterator[Finding]:
    """Compares a stated part of this year with the latest stub's, month for month."""
    now = job.this_year
    if now is None or is_fiscal(latest.stub):
        return
    months = now.covered.months
    theirs = year_to(stated.through, value_of(job.hired)).months if stated.through else months
    least = theirs - _PAY_IN_BETWEEN - (0 if stated.through else _UNDATED_MONTHS)
    most = theirs + _PAY_IN_BETWEEN + (0 if stated.through else 1)
    paid = now.months_paid or months
    share = max(least, Fraction(0)) / max(months, paid), most / min(months, paid)
    through = f"through {stated.through}" if stated.through else "so far"
    what = f"the stub {latest.id}, {through} against {latest.day}"
    yield from _compare(stated, now.pay, what, rules, share)


def _check_verification(verification: Verification, rules: AgencyRulebook) -> Iterator[Finding]:
    """Reports that a verification is unsound. Its own result has the details."""
    years = verification.years
    faults = [
        *("a year's parts do not make its total" for year in years if not year.adds_up),
        *("a year is not named" for year in years if verification.year_of(year) is None),
        *verification.doubts.values(),
    ]
    if faults:
        message = (
            f"The worksheet rests on the verification in {file_name(verification.source)}, where "
            f"{listed(fault.removesuffix('.') for fault in dict.fromkeys(faults))}."
        )
        yield Finding("figure_in_doubt", rules.papers.guide, "action", message)


def _check_hire_date(job: Job, rules: AgencyRulebook) -> Iterator[Finding]:
    """Reports two hire dates, and pay that the hire date leaves no time for."""
    if job.hired is None:
        return
    hired, guide = job.hired, rules.papers.guide
    first = min(job.hire_dates, key=lambda each: each.value)
    # Beyond the history that any rule asks for, the exact day changes nothing.
    matters = hired.value.year >= (job.day or date.min).year - 2
    if matters and (days := (hired.value - first.value).days) > _SAME_START_DAYS:
        message = (
            f"The papers from {job.employer} give two hire dates, {first.value} and {hired.value}, "
            f"{days:,} days apart. The later is used."
        )
        yield Finding("history_conflict", guide, "action", message, evidence_of(first, hired))
        return
    paid = [
        *((value_of(w2.year), w2_total(w2)) for w2 in job.w2s),
        *((stated.year, stated.total) for stated in job.stated),
    ]
    early = [(y, pay) for y, pay in paid if y and pay and pay.value and y < hired.value.year]
    if early:
        year, pay = max(early, key=lambda each: each[0])
        message = (
            f"{job.employer} paid {pay.value:,} in {year}, before the hire date of {hired.value}. "
            "An earlier spell in the job would explain it."
        )
        yield Finding("more_pay_than_time", guide, "action", message, evidence_of(pay, hired))
    now, first_year = job.this_year, job.wages(hired.value.year)
    if now and now.recurring and first_year and hired.value.year < now.covered.year:
        months = job.earlier_year(hired.value.year).covered.months
        usual = Fraction(now.recurring) / now.covered.months
        if Fraction(first_year.value) > usual * (months + 1) * _FIRST_YEAR_EXTRAS:
            message = (
                f"From the hire date of {hired.value}, that year at {job.employer} would pay "
                f"about {round_half_up(usual * months):,}. It paid {first_year.value:,}. A signing "
                "bonus or an earlier spell in the job would explain it."
            )
            evidence = evidence_of(first_year, hired)
            yield Finding("more_pay_than_time", guide, "action", message, evidence)


def _check_w2(job: Job, w2: W2, rules: AgencyRulebook) -> Iterator[Finding]:
    """Reports a W-2 that is unusable, or that differs from another paper for its year."""
    year, wages, guide = value_of(w2.year), w2_total(w2), rules.papers.guide
    if year is None or wages is None:
        why = listed(w2.doubts.values()) or f"its {'wages' if year else 'year'} could not be read"
        message = f"The W-2 in {file_name(w2.source)} cross-checks nothing: {why}."
        yield Finding("figure_in_doubt", guide, "action", message)
        return
    if w2.employer_name is None and job.day is None:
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
    stub, row = job.year_end_stub(year), job.stated_year(year)
    if stub and (gross := stub.stub.gross.ytd):
        expected, basis = _wages_of(stub, gross.value, w2, rules), f"the year-end stub {stub.id}"
        evidence = gross.evidence
    elif row:
        low, high = _around(row.total.value, rules)
        expected, basis = Range(low - job.untaxed_a_year, high), row.paper
        evidence = row.total.evidence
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
    """The W-2 wages that a year-end stub allows."""
    wages = fica_wages(stub.stub, "ytd", Amounts()) if stub.stub.deductions else None
    low, high = wages or _around(gross, rules)
    if not value_of(w2.medicare_wages):
        # Box 12 may be unread, and box 1 also leaves out a public pension.
        low -= total(line.ytd for line in stub.stub.deductions if line.kind == "retirement")
    return Range(low, high)


def _around(paid: Decimal, rules: AgencyRulebook) -> Range:
    """The W-2 wages that a year's gross allows. Untaxed benefits lower them; taxed ones add."""
    share = rules.papers.w2_tolerance_percent / 100
    return Range(paid * (1 - share), paid * (1 + share))
