"""Tells a row that has lost or gained cells from one that only leaves off blanks."""

from tieout.tables.grid import Grid
from tieout.tables.matches import Match

# An export that leaves off blanks has more than one short row for this many full ones.
_FULL_PER_SHORT = 3


def misfit_faults(grid: Grid, match: Match) -> dict[int, str]:
    """The fault of each printed data row that has lost or gained cells."""
    shape, width, document = grid.shape, len(grid.headings), grid.document
    if not shape.misfits:
        return {}
    columns = match.spec.by_name
    prose = {at for name, at in match.positions.items() if columns[name].kind == "text"}
    leaves_off_blanks = _leaves_off_blanks(grid)
    faults = {}
    for row, (cells, last_line, open_quote) in shape.misfits.items():
        absent = range(len(cells), width)
        is_harmless = all(at in prose or not grid.headings[at][0] for at in absent)
        is_cut = last_line == len(document.lines) and document.ends_mid_line
        if open_quote:
            faults[row] = "a quotation mark is opened and never closed"
        elif not absent or (not leaves_off_blanks and (is_cut or not is_harmless)):
            faults[row] = f"the row has {len(cells)} cells and the headings have {width}"
    return faults


def _leaves_off_blanks(grid: Grid) -> bool:
    """Whether the short rows only leave off a blank last cell, as some exports do."""
    shape, width = grid.shape, len(grid.headings)
    short = {row: cells[-1] for row, (cells, _, _) in shape.misfits.items() if len(cells) < width}
    full = [cell for row, cell in enumerate(shape.fields[width - 1].cells) if row not in short]
    return len(short) > max(1, len(full) // _FULL_PER_SHORT) and set(full).isdisjoint(
        ["", *short.values()]
    )
