"""A log's columns by name, and the spare columns: those whose headings gave them no role."""

from collections.abc import Iterator, Sequence

from tieout.tables import Table
from tieout.tables.fields import Field
from tieout.tables.leftovers import Leftover

Columns = dict[str, Sequence[str]]
"""A log's cells, by the name of their column. Each step of its reading may complete them."""


def spare_fields(table: Table, also: int | None = None) -> Iterator[tuple[int, Field]]:
    """Each spare column with its position, unless the map ignores it.

    `also` adds the column at that position, whose role is open to doubt.
    """
    for left in table.leftovers:
        if not left.is_ignored:
            yield left.position, table.grid.fields[left.position]
    if also is not None:
        yield also, table.grid.fields[also]


def explain(table: Table, position: int, why: str, doubted: Sequence[int] | None = None) -> None:
    """Record why a spare column is accounted for, or which printed rows it leaves in doubt."""
    table.leftovers = [
        Leftover(position, why, doubted=doubted) if left.position == position else left
        for left in table.leftovers
    ]
