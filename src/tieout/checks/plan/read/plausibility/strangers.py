"""Asks about receipts under a name that is no plan's, where their other cells point to a plan."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from tieout.checks.plan.read.index import RowsByPlan
from tieout.tables.doubts import doubt
from tieout.tables.matches import AMOUNT
from tieout.tables.words import words_of

_SHORTEST_CLUE = 4


def doubt_strays(ledgers: Sequence[RowsByPlan], plans: Collection[str]) -> None:
    """Asks about receipts that a parent or a spouse may have paid under their own name.

    They have a number that one plan keeps, or its surname and its amount.
    """
    for ledger in ledgers:
        table = ledger.table
        if (names := table.grid.fields[table.positions["plan_id"]]).holds != "words":
            continue
        strays = [r for key, rows in ledger.rows.items() if key and key not in plans for r in rows]
        if not strays:
            continue
        columns = table.spread(names.cells), table.texts(AMOUNT), list(_kept_numbers(ledger))
        owners: defaultdict[object, dict[str, int]] = defaultdict(dict)
        for key in filter(plans.__contains__, ledger.rows):
            for row in ledger.rows[key]:
                for clue in _clues_of(row, *columns):
                    owners[clue][key] = row
        rows = {
            each
            for row in strays
            for clue in _clues_of(row, *columns)
            if len(owners[clue]) == 1
            for each in (row, *owners[clue].values())
        }
        if rows:
            note = "Some receipts have a name that is no plan's, and are like one plan's receipts."
            doubt(table, "whose some receipts are", note, sorted(rows), "Add each plan's id")


def _kept_numbers(ledger: RowsByPlan) -> Iterator[Sequence[str]]:
    """The columns of numbers that each payer keeps from one payment to the next."""
    table = ledger.table
    for field in table.grid.fields:
        if field.holds in ("id", "whole") and not field.is_unique:
            cells = table.spread(field.cells)
            own = [{cells[row] for row in rows} for rows in ledger.rows.values()]
            is_kept = all(len(values) == 1 for values in own) and len(field.values) * 2 > len(own)
            if is_kept and cells != table.texts(AMOUNT):
                yield cells


def _clues_of(
    row: int, names: Sequence[str], amounts: Sequence[str], numbers: Sequence[Sequence[str]]
) -> list[tuple[object, str]]:
    """What may tie the row to a plan: each word of its name with its amount, and its numbers."""
    clues: list[tuple[object, str]] = [(amounts[row], word) for word in words_of(names[row])]
    clues += ((at, cells[row]) for at, cells in enumerate(numbers))
    return [clue for clue in clues if len(clue[1]) >= _SHORTEST_CLUE]
