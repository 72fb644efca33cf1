"""Takes a log's cells a column at a time, and keeps a fault for each bad row."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TypeVar

from tieout.checks.filing.read.placeholders import is_stated
from tieout.checks.filing.read.spare import Columns
from tieout.checks.filing.read.treatment import RowKind
from tieout.checks.filing.read.vocabulary import NOT_A_TRANSACTION
from tieout.core.errors import BadValue, Unreadable
from tieout.core.slices import slices_of
from tieout.intake.amounts import AmbiguousAmount
from tieout.intake.dates import AmbiguousDate
from tieout.tables import Table

Value = TypeVar("Value")
Text = TypeVar("Text", bound=Hashable)

_OF_THE_WHOLE_FILE = (AmbiguousDate, AmbiguousAmount)
_ROWS_AT_ONCE = 2000


class CellParser:
    """Parses a log's columns. A bad cell is a fault of its row, unless that is no transaction."""

    def __init__(self, table: Table, kinds: Sequence[RowKind]) -> None:
        self._table, self._kinds = table, kinds
        self.faults: dict[int, Unreadable] = {}

    def parsed(
        self,
        texts: Sequence[Text],
        parse: Callable[[Sequence[Text]], Iterator[Value]],
        *,
        may_be_blank: bool = False,
    ) -> list[Value | None]:
        """Each text's value, or None for a bad one.

        `parse` takes many texts at once, and its iterator must go on after one that is bad.
        """
        values: list[Value | None] = []
        for batch in slices_of(texts, _ROWS_AT_ONCE):
            rest, end = parse(batch), len(values) + len(batch)
            while len(values) < end:
                try:
                    values.extend(rest)
                except BadValue as error:
                    is_excused = may_be_blank and not is_stated(str(texts[len(values)]))
                    self._refuse(len(values), error, is_excused=is_excused)
                    values.append(None)
        return values

    def _refuse(self, row: int, error: BadValue, *, is_excused: bool) -> None:
        if self._kinds[row].treatment.type == NOT_A_TRANSACTION:
            return
        if isinstance(error, _OF_THE_WHOLE_FILE) and row not in self._table.faults:
            raise error.at(self._table.place(row)) from error
        if not is_excused:
            self.faults.setdefault(row, error.at(self._table.place(row)))


def joined(columns: Columns, names: Sequence[str]) -> Sequence[Hashable]:
    """Each row's cells in these columns, as one value. Equal rows share it, to save memory."""
    if len(names) == 1:
        return columns[names[0]]
    shared: dict[Hashable, Hashable] = {}
    rows = zip(*map(columns.__getitem__, names), strict=True)
    return [shared.setdefault(cells, cells) for cells in rows]


def as_tuple(cells: Hashable) -> tuple[str, ...]:
    """A row's value from `joined`, as its cells again."""
    return cells if isinstance(cells, tuple) else (str(cells),)
