"""What a processor takes away from each loan: its total, Form 1003's rows, and what to ask for."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from tieout.checks.contract import Notice, Tally
from tieout.checks.income.amounts import total
from tieout.checks.income.rules.worksheet import FORM_1003, OPTIONAL, TO_ASK_FOR
from tieout.checks.income.subjects.loans import Folder, connected, folder_of
from tieout.core.results import Result, Row, Section, Status
from tieout.core.words import counted, listed, some_of

# More people than this in one folder are a batch, and no household.
_MOST_BORROWERS = 6
_MOST_LOANS = 200


class _Borrower(NamedTuple):
    name: str
    status: Status
    monthly: Decimal | None
    folders: Sequence[Folder]
    form: Section | None
    to_ask_for: Sequence[Row]


class LoanTally(Tally):
    def __init__(self) -> None:
        self._borrowers: list[_Borrower] = []
        self._with_current_pay: set[Folder] = set()

    def add(self, result: Result) -> None:
        if result.kind in ("stub", "verification"):
            self._with_current_pay.update(map(folder_of, result.sources))
        elif result.kind == "borrower" and result.error is None:
            sections = {section.title: section for section in result.sections}
            monthly = result.fields["qualifying_monthly_income"]
            self._borrowers.append(
                _Borrower(
                    name=result.id,
                    status=result.status,
                    monthly=monthly if isinstance(monthly, Decimal) else None,
                    folders=sorted(set(map(folder_of, result.sources))),
                    form=sections.get(FORM_1003),
                    to_ask_for=sections[TO_ASK_FOR].rows if TO_ASK_FOR in sections else (),
                )
            )

    def summary(self) -> Sequence[Section | Notice]:
        loans = list(self._loans())
        parts: list[Section | Notice] = []
        for name, people in loans[:_MOST_LOANS]:
            parts += (_income(name, people), _to_ask_for(name, people))
        if rest := len(loans[_MOST_LOANS:]):
            message = f"The summary leaves out {counted(rest, 'loan')}: see their borrowers."
            parts.append(Notice(message))
        return parts

    def _loans(self) -> Iterator[tuple[str, Sequence[_Borrower]]]:
        """A folder with only a history table serves many loans, and so joins none."""
        people = sorted(self._borrowers, key=lambda person: (person.folders, person.name))
        homes = [[f for f in p.folders if f in self._with_current_pay] or p.folders for p in people]
        loan_of = {folder: n for n, folders in enumerate(connected(homes)) for folder in folders}
        loans: dict[int, list[_Borrower]] = {}
        for person, folders in zip(people, homes, strict=True):
            loans.setdefault(loan_of[folders[0]], []).append(person)
        for loan in loans.values():
            loan.sort(key=lambda person: person.name)
            for household in [[p] for p in loan] if len(loan) > _MOST_BORROWERS else [loan]:
                yield some_of(person.name for person in household), household


def _income(name: str, people: Sequence[_Borrower]) -> Section:
    rows: list[Row] = []
    for person in people:
        rows += _form_rows(person)
        known = "Total" if person.monthly is not None else "Not worked out"
        rows.append(Row((person.name, None, f"{known} ({person.status})", person.monthly)))
    if people[1:]:
        rows.append(Row(("Household", None, "Total", total(person.monthly for person in people))))
    unsettled = [person.name for person in people if person.status != "clear"]
    note = f"The rows are those of {FORM_1003}."
    note += f" The total is not settled: see {listed(unsettled)}." if unsettled else ""
    columns = ("Borrower", "Employer", "Pay", "Monthly")
    return Section(f"Household income: {name}", columns, tuple(rows), note)


def _form_rows(person: _Borrower) -> Iterator[Row]:
    if person.form is None:
        return
    for at, employer in enumerate(person.form.columns[1:], 1):
        *kinds, whole = (row.cells for row in person.form.rows)
        yield from (Row((person.name, employer, row[0], row[at])) for row in kinds if row[at])
        if person.form.columns[2:]:
            yield Row((person.name, employer, "This job", whole[at]))


def _to_ask_for(name: str, people: Sequence[_Borrower]) -> Section:
    rows = []
    for person in people:
        for paper, why, *worth in (row.cells for row in person.to_ask_for):
            optional = " (optional)" if str(why).startswith(OPTIONAL) else ""
            rows.append(Row((person.name, f"{paper}{optional}", *worth)))
    columns = ("Borrower", "Paper", "Would add", "Would confirm")
    note = "Amounts are by the month." if rows else "None."
    return Section(f"{TO_ASK_FOR}: {name}", columns, tuple(rows), note)
