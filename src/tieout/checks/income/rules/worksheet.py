"""The tables of a borrower's worksheet."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from tieout.checks.income.amounts import shown, total
from tieout.checks.income.rules.employment import JobIncome
from tieout.checks.income.rules.job import Job, w2_total
from tieout.checks.income.rules.lines import Missing
from tieout.checks.income.rules.year_to_date import is_year_end
from tieout.checks.income.statement import Statement, evidence_of, value_of
from tieout.core.evidence import file_name
from tieout.core.money import round_half_up
from tieout.core.results import Row, Section

_PROPOSAL = (
    "A proposal for an underwriter, never a decision. "
    "A verbal verification of employment is not among these papers."
)


def worksheet(
    incomes: Sequence[JobIncome], jobs: Sequence[Job], missing: Sequence[Missing]
) -> Iterator[Section]:
    for income in incomes:
        yield _income(income)
        if rows := tuple(_history(income)):
            columns = ("Pay", "Year", "Amount", "Months", "A month")
            yield Section(
                f"History at {income.job.employer}", columns, rows, _convention(income.job)
            )
    if missing:
        rows = tuple(Row((m.paper, m.why, m.could_add or None), m.evidence) for m in missing)
        yield Section("Missing papers", ("Paper", "Why", "Could add"), rows)
    rows = tuple(row for job in jobs for row in _papers(job))
    yield Section("Papers", ("File", "Paper", "Year's gross"), rows, _PROPOSAL)


def _income(income: JobIncome) -> Section:
    rows = []
    for line in income.lines:
        rows.append(
            Row((line.kind.capitalize(), line.working, line.guide, line.monthly), line.evidence)
        )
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
            yield Row((line.kind.capitalize(), span.label, *figures), span.evidence)


def _convention(job: Job) -> str | None:
    if job.this_year is None:
        return None
    return f"Months {job.this_year.covered.working}, kept exact. Base pay includes paid leave."


def _papers(job: Job) -> Iterator[Row]:
    for statement in reversed(job.stubs):
        yield _stub_row(statement, "year-end stub" if is_year_end(statement) else "stub", job)
    for repeat in job.repeats:
        yield _stub_row(repeat.dropped, "unused second stub", job)
    for w2 in job.w2s:
        wages = w2_total(w2)
        paper = f"{value_of(w2.year) or 'undated'} W-2, {job.employer}"
        yield Row((file_name(w2.source), paper, value_of(wages)), evidence_of(wages))
    for row in job.rows:
        day = job.latest.day if job.stubs else None
        unused = " (not used: the stubs give that year)" if day and row.year >= day.year else ""
        paper = f"{row.year} earnings history, {job.employer}{unused}"
        paid = total(pay.value for pay in row.pay.values())
        yield Row((file_name(row.evidence.source), paper, paid), (row.evidence,))


def _stub_row(statement: Statement, what: str, job: Job) -> Row:
    gross = statement.stub.gross.ytd
    paper = f"{what} of {statement.day or 'no date'}, {job.employer}"
    return Row((file_name(statement.stub.source), paper, value_of(gross)), evidence_of(gross))
