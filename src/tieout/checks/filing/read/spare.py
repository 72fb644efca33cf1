"""A log's columns by name, and the spare columns: those whose headings gave them no role."""

from collections.abc import Sequence

from tieout.tables import Table
from tieout.tables.leftovers import Leftover

Columns = dict[str, Sequence[str]]
"""A log's cells, by the name of their column. Each step of its reading may complete them."""


def explain(table: Table, position: int, why: str, doubted: Sequence[int] | None = None) -> None:
    """Record why a spare column is accounted for, or which printed rows it leaves in doubt."""
    table.leftovers = [
        Leftover(position, why, doubted=doubted) if left.position == position else left
        for left in table.leftovers
    ]
