"""Finds the hidden sheets that cannot be passed over, since they may hold money."""

from collections.abc import Iterable

from tieout.intake.text import TextDocument
from tieout.tables.grid import Grid
from tieout.tables.words import OUT_OF_USE, words_of


class HiddenGrid(Grid):
    """The table on such a sheet. It is refused, as nothing shows whether its rows count."""

    def __init__(self, grid: Grid) -> None:
        document = grid.document._replace(hidden=False)
        super().__init__(document, grid.separator, grid.heading_lines, grid.headings)


def may_count(grid: Grid, workbook: Iterable[TextDocument]) -> bool:
    """Whether a hidden table has dated amounts of its own, and is not called old or a draft."""
    if any(OUT_OF_USE.intersection(words_of(line)) for line in grid.printed.title):
        return False
    rows = (cells for sheet in workbook if not sheet.hidden for cells in sheet.cells or ())
    shown = {tuple(filter(None, cells)) for cells in rows}
    own = (tuple(filter(None, grid.cells_at(line))) for line in grid.shape.lines)
    return grid.has_dated_amounts and not shown.issuperset(own)
