"""Takes out the letters and numbers with which a guide to a stub points to its notes."""

import re
from itertools import permutations

from tieout.checks.income.read.columns import is_product
from tieout.checks.income.read.lines import is_note_number
from tieout.layout.grid import Cell, PageGrid

_LETTER = re.compile(r"\(?[A-Z][.)]?")
_FEWEST_AMOUNTS = 4


def without_callouts(grid: PageGrid) -> PageGrid:
    """Drops each lone letter but a status code, and small numbers where they count up."""
    cells = list(grid.cells())
    marks = {cell for cell in cells if _LETTER.fullmatch(cell.text) and not _is_a_status(cell)}
    small = [c for c in cells if is_note_number(c) and not _is_rate_or_hours(c, grid.rows[c.row])]
    values = {abs(cell.value) for cell in small}
    counts_up = any({value + 1, value + 2} <= values for value in values)
    if counts_up and sum(cell.has_cents for cell in cells) >= _FEWEST_AMOUNTS:
        marks.update(small)
    return grid.without(marks) if marks else grid


def _is_a_status(cell: Cell) -> bool:
    return cell.before is not None and cell.before.meaning.fact == "status"


def _is_rate_or_hours(cell: Cell, row: list[Cell]) -> bool:
    at = row.index(cell)
    near = [one for one in row[max(0, at - 1) : at + 3] if one.kind == "number" and one is not cell]
    return any(is_product(cell, factor, product) for factor, product in permutations(near, 2))
