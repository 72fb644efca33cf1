"""The columns of a log that its headings gave no role, and how one is accounted for."""

from collections.abc import Iterator, Sequence

from tieout.tables import Table
from tieout.tables.fields import Field
from tieout.tables.leftovers import Leftover

Columns = dict[str, Sequence[str]]
"""A log's cells, by the name of their column. Each step of its reading may complete them."""


def spare_fields(table: Table) -> Iterator[tuple[int, Field]]:
    for left in table.leftovers:
        if not left.is_ignored:
            yield left.position, table.grid.fields[left.position]


def explain(table: Table, position: int, why: str, doubted: Sequence[int] | None = None) -> None:
    table.leftovers = [
        Leftover(position, why, doubted=doubted) if left.position == position else left
        for left in table.leftovers
    ]
