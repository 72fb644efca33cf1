"""What a processor takes away from each loan: its total, Form 1003's rows, and what to ask for."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple, Self

from tieout.checks.contract import Notice, SharedTally
from tieout.checks.income.amounts import total
from tieout.checks.income.rules.worksheet import FORM_1003, FORM_ROWS, OPTIONAL, TO_ASK_FOR
from tieout.checks.income.subjects.loans import Folder, folder_of
from tieout.core.graphs import connected
from tieout.core.results import Cell, Result, Row, Section, Status
from tieout.core.words import counted, listed, some_of

# More people than this in one folder are a batch, and no household.
_MOST_BORROWERS = 6
_MOST_LOANS = 200


class _BorrowerSummary(NamedTuple):
    """What the summary keeps of a borrower's result."""

    key: str
    name: str
    status: Status
    monthly: Decimal | None
    folders: Sequence[Folder]
    form: Section | None
    to_ask_for: Sequence[Row]


class LoanTally(SharedTally):
    """Gathers the borrowers of each loan into its two tables."""

    def __init__(self) -> None:
        self._borrowers: list[_BorrowerSummary] = []
        self._with_current_pay: set[Folder] = set()

    def add(self, result: Result) -> None:
        if result.kind in ("stub", "verification"):
            self._with_current_pay.update(map(folder_of, result.sources))
        elif result.kind == "borrower" and result.error is None:
            sections = {section.title: section for section in result.sections}
            monthly = result.fields["qualifying_monthly_income"]
            self._borrowers.append(
                _BorrowerSummary(
                    key=result.key,
                    name=result.id,
                    status=result.status,
                    monthly=monthly if isinstance(monthly, Decimal) else None,
                    folders=sorted(set(map(folder_of, result.sources))),
                    form=sections.get(FORM_1003),
                    to_ask_for=sections[TO_ASK_FOR].rows if TO_ASK_FOR in sections else (),
                )
            )

    def merge(self, other: Self) -> None:
        self._borrowers += other._borrowers
        self._with_current_pay |= other._with_current_pay

    def summary(self) -> Sequence[Section | Notice]:
        loans = list(self._loans())
        parts: list[Section | Notice] = []
        for name, people in loans[:_MOST_LOANS]:
            parts += (_income(name, people), _to_ask_for(name, people))
        if rest := len(loans[_MOST_LOANS:]):
            message = f"The summary leaves out {counted(rest, 'loan')}: see their borrowers."
            parts.append(Notice(message))
        return parts

    def _loans(self) -> Iterator[tuple[str, Sequence[_BorrowerSummary]]]:
        """Each loan's name and borrowers. A folder with only a history table joins no loans."""
        people = sorted(self._borrowers, key=lambda person: (person.folders, person.key))
        homes = [[f for f in p.folders if f in self._with_current_pay] or p.folders for p in people]
        loan_of = {folder: n for n, folders in enumerate(connected(homes)) for folder in folders}
        loans: dict[int, list[_BorrowerSummary]] = {}
        for person, folders in zip(people, homes, strict=True):
            loans.setdefault(loan_of[folders[0]], []).append(person)
        for loan in loans.values():
            loan.sort(key=lambda person: person.name)
            for household in [[p] for p in loan] if len(loan) > _MOST_BORROWERS else [loan]:
                yield some_of(person.name for person in household), household


def _income(name: str, people: Sequence[_BorrowerSummary]) -> Section:
    """A loan's table of income: Form 1003's rows, with a column for each job and for their sum."""
    jobs: list[tuple[str, list[Cell]]] = []
    for person in people:
        form = person.form or Section(FORM_1003, (), ())
        for at, employer in enumerate(form.columns[1:], 1):
            heading = f"{person.name} at {employer}" if people[1:] else employer
            jobs.append((heading, [row.cells[at] for row in form.rows]))
    if jobs[1:]:
        by_row = zip(*(amounts for _, amounts in jobs), strict=True)
        sums: list[Cell] = [total(c for c in row if isinstance(c, Decimal)) for row in by_row]
        jobs.append(("All jobs", sums))
    rows = [
        Row((kind, *(amounts[at] for _, amounts in jobs)))
        for at, kind in enumerate((*FORM_ROWS, "Total") if jobs else ())
    ]
    rows.append(Row(("Household", *[None] * (len(jobs) - 1), total(p.monthly for p in people))))
    unsettled = listed(f"{p.name} ({p.status})" for p in people if p.status != "clear")
    note = f"Gross monthly income, in the rows of {FORM_1003}."
    note += f" The total is not settled: see {unsettled}." * bool(unsettled)
    columns = ("Pay", *([heading for heading, _ in jobs] or ["Monthly"]))
    return Section(f"Household income: {name}", columns, tuple(rows), note)


def _to_ask_for(name: str, people: Sequence[_BorrowerSummary]) -> Section:
    rows = []
    for person in people:
        for paper, why, *worth in (row.cells for row in person.to_ask_for):
            optional = " (optional)" if str(why).startswith(OPTIONAL) else ""
            rows.append(Row((person.name, f"{paper}{optional}", *worth)))
    columns = ("Borrower", "Paper", "Would add", "Would confirm")
    note = "Amounts are by the month." if rows else "None."
    return Section(f"{TO_ASK_FOR}: {name}", columns, tuple(rows), note)
