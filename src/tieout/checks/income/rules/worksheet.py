"""The tables of a borrower's worksheet."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

from tieout.checks.income.amounts import shown, total
from tieout.checks.income.pay_kinds import REGULAR, PayKind, kind_of, name_of
from tieout.checks.income.records import Earning, OtherIncome
from tieout.checks.income.rules.employment import JobIncome
from tieout.checks.income.rules.job import Job
from tieout.checks.income.rules.lines import IncomeLine, Missing
from tieout.checks.income.rules.year_to_date import is_year_end
from tieout.checks.income.rules.years import w2_total
from tieout.checks.income.statement import Statement, evidence_of, value_of
from tieout.core.evidence import file_name
from tieout.core.money import round_half_up
from tieout.core.results import Row, Section

FORM_1003 = "Form 1003, section 1b"
TO_ASK_FOR = "Papers to ask for"
OPTIONAL = "optional: "
# The form has one row for all the kinds of pay that it does not name.
FORM_ROWS: dict[str, tuple[PayKind, ...]] = {
    "Base": ("base",),
    "Overtime": ("overtime",),
    "Bonus": ("bonus",),
    "Commission": ("commission",),
    "Military entitlements": ("military",),
    "Other": ("tips", "premium", "allowance"),
}
_PROPOSAL = (
    "A proposal for an underwriter, never a decision. "
    "A verbal verification of employment is not among these papers."
)


def worksheet(
    incomes: Sequence[JobIncome],
    jobs: Sequence[Job],
    missing: Sequence[Missing],
    others: Sequence[OtherIncome],
) -> Iterator[Section]:
    for income in incomes:
        employer = income.job.employer
        yield _income(income)
        if rows := tuple(_history(income)):
            columns = ("Pay", "Year", "Amount", "Months", "A month")
            yield Section(f"History at {employer}", columns, rows, _convention(income.job))
        if rows := tuple(_earnings_lines(income)):
            columns = ("Line", "This period", "This year", "Treatment", "A month")
            note = "A month of each line by this year alone: what is at stake in its treatment."
            yield Section(f"Earnings lines at {employer}", columns, rows, note)
    if counted := [income for income in incomes if income.monthly]:
        yield _form_1003(counted)
    if missing:
        rows = tuple(map(_to_ask_for, missing))
        yield Section(TO_ASK_FOR, ("Paper", "Why", "Would add", "Would confirm"), rows)
    rows = (
        *(row for job in jobs for row in _papers(job)),
        *(
            Row((file_name(o.source), f"{o.paper}, not worked out", None), (o.evidence,))
            for o in others
        ),
    )
    yield Section("Papers", ("File", "Paper", "Year's gross"), rows, _PROPOSAL)


def _title(kind: PayKind) -> str:
    return "Base" if kind == "base" else name_of(kind).capitalize()


def _income(income: JobIncome) -> Section:
    rows = []
    for line in income.lines:
        rows.append(Row((_title(line.kind), line.working, line.guide, line.monthly), line.evidence))
        rows += [
            Row((None, f"{r.label}: {r.working}", None, None), r.evidence) for r in line.remarks
        ]
    rows.append(Row(("Total", "each line rounded to the cent", None, income.monthly)))
    columns = ("Pay", "Working", "Guide", "Monthly")
    return Section(f"Monthly income at {income.job.employer}", columns, tuple(rows))


def _history(income: JobIncome) -> Iterator[Row]:
    for line in income.lines:
        for span in line.spans:
            figures = (
                round_half_up(span.amount),
                Decimal(shown(span.months)),
                round_half_up(span.monthly),
            )
            yield Row((_title(line.kind), span.label, *figures), span.evidence)


def _convention(job: Job) -> str | None:
    if job.this_year is None:
        return None
    return f"Months {job.this_year.covered.working}, kept exact. Base pay includes paid leave."


def _earnings_lines(income: JobIncome) -> Iterator[Row]:
    """Every line of the latest stub, and what became of it."""
    latest, now = income.job.latest, income.job.this_year
    if latest is None or now is None:
        return
    by_kind = {line.kind: line for line in income.lines}
    on_top = [line for period in income.periods[-1:] for line in period.extra]
    months = now.months_paid or now.covered.months
    for line in (line for line in latest.stub.earnings if line.current or line.ytd):
        kind = kind_of(line, latest.stub)
        treatment = _treatment(line, kind, by_kind.get("base" if kind in REGULAR else kind))
        if line in on_top:
            treatment = "left out: it came on top of the usual pay, and does not recur"
        monthly = round_half_up(Fraction(line.ytd) / months) if line.ytd else None
        yield Row((line.label, line.current, line.ytd, treatment, monthly), (line.evidence,))


def _treatment(earning: Earning, kind: PayKind, line: IncomeLine | None) -> str:
    if kind == "unclassed":
        return "asked about: its class is unknown"
    if kind == "draw" and (earning.ytd or earning.current or 0) < 0:
        return "taken from commission, beyond this year's draws"
    if line is None:
        return "left out: it comes to nothing this year"
    if not line.monthly:
        return f"left out: {line.rule}" if line.rule else line.working
    if kind in REGULAR and not earning.current and not line.spans:
        return "not paid this period; it backs the year's base pay"
    return f"counted as {name_of(line.kind)}"


def _form_1003(incomes: Sequence[JobIncome]) -> Section:
    rows = [
        Row((name, *(total(x.monthly for x in i.lines if x.kind in kinds) for i in incomes)))
        for name, kinds in FORM_ROWS.items()
    ]
    rows.append(Row(("Total", *(income.monthly for income in incomes))))
    columns = ("Gross monthly income", *(income.job.employer for income in incomes))
    return Section(FORM_1003, columns, tuple(rows), "Other is tips, premium pay and allowances.")


def _to_ask_for(missing: Missing) -> Row:
    why = missing.why if missing.needed else OPTIONAL + missing.why
    cells = (missing.paper, why, missing.could_add or None, missing.confirms or None)
    return Row(cells, missing.evidence)


def _papers(job: Job) -> Iterator[Row]:
    for statement in reversed(job.stubs):
        yield _stub_row(statement, "year-end stub" if is_year_end(statement) else "stub", job)
    for repeat in job.repeats:
        yield _stub_row(repeat.dropped, "unused second stub", job)
    for statement in job.void:
        yield _stub_row(statement, "unused void stub", job)
    for w2 in job.w2s:
        wages = w2_total(w2)
        paper = f"{value_of(w2.year) or 'undated'} W-2, {job.employer}"
        yield Row((file_name(w2.source), paper, value_of(wages)), evidence_of(wages))
    for verification in job.verifications:
        paper = f"verification of {value_of(verification.as_of) or 'no date'}, {job.employer}"
        paid = next((year.total for year in verification.years), None)
        yield Row((file_name(verification.source), paper, value_of(paid)), evidence_of(paid))
    for row in job.rows:
        only_checks = " (a cross-check of the stubs)" * bool(job.day and row.year >= job.day.year)
        paper = f"{row.year} earnings history, {job.employer}{only_checks}"
        stated = total(pay.value for pay in row.pay.values())
        yield Row((file_name(row.evidence.source), paper, stated), (row.evidence,))


def _stub_row(statement: Statement, what: str, job: Job) -> Row:
    gross = statement.stub.gross.ytd
    paper = f"{what} of {statement.day or 'no date'}, {job.employer}"
    return Row((file_name(statement.stub.source), paper, value_of(gross)), evidence_of(gross))
