"""What the processors' exports share: rows in; payments, returned items and payouts out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from typing import TypeAlias

from tieout.checks.plan.read.bank.items import BankFile, Collected, Flow, Restoration, Returned
from tieout.checks.plan.read.cells import Cells
from tieout.checks.plan.records import ValuePlace
from tieout.core.errors import Unreadable
from tieout.core.words import counted
from tieout.tables import Column, Table
from tieout.tables.account import Fate

Said: TypeAlias = Returned | Restoration | Collected | Flow
RowReader: TypeAlias = Callable[[Cells], Iterable[Said]]

PLAN_ID = Column("plan_id", "id", ("plan id metadata",), key="plan")
"""Whichever column names the plans: mostly the servicer's own metadata."""


def read_in_either_unit(table: Table, origin: str, read_row: RowReader) -> BankFile:
    """Reads an export, and again as pence if all its amounts are whole numbers.

    A processor's dashboard writes pounds, and its API pence, under the same headings.
    """
    file = read_export(table, origin, read_row)
    columns = (c.name for c in table.spec.columns if c.kind == "amount" and not table.unit(c.name))
    cells = {cell for name in columns for cell in table.coded(name).meanings} - {""}
    if cells and all(cell.lstrip("-").isdecimal() for cell in cells):
        return file._replace(in_cents=read_export(table, origin, read_row, in_cents=True))
    return file


def read_export(table: Table, origin: str, read_row: RowReader, in_cents: bool = False) -> BankFile:
    """Reads each row with `read_row`. A bad row is reported, and the others are still read."""
    said: list[Said] = []
    errors: list[Unreadable] = []
    exported, others = date.min, 0
    for row in rows_of(table, errors, in_cents):
        try:
            found = list(read_row(row))
            exported = max(
                exported, row.day("created") or date.min, row.day("paid_out") or date.min
            )
        except Unreadable as error:
            errors.append(error)
            continue
        said += found
        others += not found
    collected = tuple(part for part in said if isinstance(part, Collected))
    paid = frozenset(name for payment in collected for name in payment.exact)
    return BankFile(
        table.source,
        origin,
        tuple(_in_file(part, paid, exported) for part in said if isinstance(part, Returned)),
        (counted(others, "other row"),) if others else (),
        errors=tuple(errors),
        owners=owners_of(table, errors),
        restorations=tuple(part for part in said if isinstance(part, Restoration)),
        paid=paid,
        exported=exported,
        collected=collected,
        flows=tuple(part for part in said if isinstance(part, Flow)),
    )


def rows_of(table: Table, errors: list[Unreadable], in_cents: bool = False) -> Iterator[Cells]:
    """The table's rows. Each faulty one is added to `errors` instead."""
    for line, cells, fault in table.records():
        try:
            if fault:
                raise Unreadable(table.place(line), fault, "Export the file again")
            yield Cells(cells, ValuePlace(table, line), table.formats, in_cents=in_cents)
        except Unreadable as error:
            errors.append(error)


def owners_of(table: Table, errors: Sequence[Unreadable]) -> dict[str, str]:
    """The plan id in each row that could not be read, by its place. Marks those rows as unread."""
    causes = {error.place: error.cause for error in errors}
    rows = {
        place: row
        for row in range(len(table) if errors else 0)
        if (place := table.place(row)) in causes
    }
    for place, row in rows.items():
        table.leave_out([row], Fate("unread", causes[place]))
    return {
        place: table.texts("plan_id")[row] for place, row in rows.items() if row not in table.faults
    }


def _in_file(item: Returned, paid: frozenset[str], exported: date) -> Returned:
    """The item, corrected by what the whole export shows."""
    if item.kind in ("failure", "pending"):
        # A failed attempt shares its payment intent and invoice with the one that succeeded.
        item = item._replace(exact=(*item.exact[:1], *(r for r in item.exact[1:] if r not in paid)))
    return item._replace(exported=exported) if item.exported else item
