"""Finds a plan's rows in a table."""

from array import array
from collections import defaultdict, deque
from collections.abc import Sequence
from functools import partial
from itertools import filterfalse

from tieout.checks.plan.read.cells import Cells
from tieout.checks.plan.records import ValuePlace
from tieout.core.errors import Unreadable
from tieout.core.slices import picked, slices_of
from tieout.intake.formats import id_key
from tieout.tables import Table

_ROWS_AT_ONCE = 500


class RowsByPlan:
    """The rows of one table that are not left out, by the `id_key` of their plan."""

    def __init__(self, table: Table) -> None:
        self.table = table
        ids, left_out = table.texts("plan_id"), table.fates
        as_written: defaultdict[str, array[int]] = defaultdict(partial(array, "I"))
        for span in slices_of(range(len(ids)), _ROWS_AT_ONCE):
            rows = list(filterfalse(left_out.__contains__, span) if left_out else span)
            # Appends each row to its plan's array, with no Python step for each row.
            deque(map(array.append, picked(as_written, picked(ids, rows)), rows), maxlen=0)
        self.rows: dict[str, Sequence[int]] = {}
        for plan_id, own in as_written.items():
            key = id_key(plan_id)
            self.rows[key] = sorted([*self.rows[key], *own]) if key in self.rows else own
        names = (*table.spec.by_name, "own note", "own notes")
        self._columns = {name: table.texts(name) for name in names if table.has(name)}

    def sound_rows(self, key: str) -> Sequence[int]:
        """A plan's rows. Raises `Unreadable` if any of them is damaged."""
        rows = self.rows.get(key, ())
        for row in filter(self.table.faults.__contains__, rows) if self.table.faults else ():
            raise self.fault(row)
        return rows

    def cells(self, key: str, currency: str | None) -> list[Cells]:
        """A plan's rows, with every column by name."""
        table, columns = self.table, self._columns.items()
        return [
            Cells(
                {n: cells[row] for n, cells in columns},
                ValuePlace(table, row),
                table.formats,
                currency,
            )
            for row in self.sound_rows(key)
        ]

    def fault(self, row: int) -> Unreadable:
        remedy = "Correct that row, or export the table again"
        return Unreadable(self.table.place(row), self.table.faults[row], remedy)
