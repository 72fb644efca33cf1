"""The columns of a log that its headings gave no role, and how one is accounted for."""

from collections.abc import Iterator, Sequence

from tieout.tables import Table
from tieout.tables.fields import Field
from tieout.tables.leftovers import Leftover

Columns = dict[str, Sequence[str]]
"""A log's cells, by the name of their column. Each step of its reading may complete them."""


def spare_fields(table: Table, also: int | None = None) -> Iterator[tuple[int, Field]]:
    """With their positions. `also` is that of a column whose role is open to doubt."""
    for left in table.leftovers:
        if not left.is_ignored:
            yield left.position, table.grid.fields[left.position]
    if also is not None:
        yield also, table.grid.fields[also]


def explain(table: Table, position: int, why: str, doubted: Sequence[int] | None = None) -> None:
    table.leftovers = [
        Leftover(position, why, doubted=doubted) if left.position == position else left
        for left in table.leftovers
    ]
