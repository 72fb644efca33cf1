"""The cells of a log's rows that say whose cash each is."""

from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

from tieout.checks.filing.read.cells import joined
from tieout.checks.filing.read.spare import Columns
from tieout.checks.filing.shares import is_half_or_more
from tieout.tables import Table

_ROWS_THAT_TELL = 2


class Who(NamedTuple):
    """The cells of a row that say whose cash it is, by their columns' names."""

    patron_id: str = ""
    account_number: str = ""
    patron_name: str = ""
    first_name: str = ""
    last_name: str = ""
    description: str = ""
    date_of_birth: str = ""
    id_number: str = ""
    tin: str = ""
    for_patron_id: str = ""
    for_patron_name: str = ""
    agent_id: str = ""
    agent_name: str = ""


def who_columns(columns: Columns) -> list[str]:
    return [name for name in Who._fields if name in columns]


def who_of(table: Table, columns: Columns) -> tuple[Sequence[Hashable], list[int]]:
    """Each row's cells that name people, and the blank rows that may be the patron's above them.

    A report by patron may print each patron once, above the rows that are theirs.
    """
    names = who_columns(columns)
    rows = joined(columns, names)
    blank = ("",) * len(names) if names[1:] else ""
    if rows.count(blank) < _ROWS_THAT_TELL or rows[0] == blank:
        return rows, []
    named = [cells for cells in rows if cells != blank]
    heads = sum(cells != blank == below for cells, below in pairwise(rows))
    if len(set(named)) < len(named) or not is_half_or_more(heads, len(named)):
        return rows, []
    above = rows[0]
    who = [above := above if cells == blank else cells for cells in rows]
    # A subtotal that ties out shows the rows to be of one group.
    spans = (table.rows_from(total.rows) for total in table.totals if total.agrees)
    proved = {row for span in spans if len({who[r] for r in span}) == 1 for row in span}
    return who, [row for row, cells in enumerate(rows) if cells == blank and row not in proved]
