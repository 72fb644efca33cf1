"""Blocks of amounts in rows and columns, found by their shape and not by their headings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tieout.layout.crosstab import MOST_COLUMNS
from tieout.layout.grid import Cell, PageGrid, is_close_set

_ROWS_OF_HEADINGS = 3
_FEWEST_AMOUNTS = 3
# Distances are in heights of the text at hand.
_WIDEST_ROW_GAP = 4
_HEADING_TO_ITS_COLUMN = 4


@dataclass(eq=False)
class AmountBlock:
    """Amounts on neighbouring rows."""

    grid: PageGrid
    rows: list[list[Cell]]
    columns: list[list[Cell]]

    def headings(self) -> list[dict[int, Cell]]:
        """For each row over the block, the nearest first, the cell that heads each column."""
        first = self.rows[0][0].row
        over = self.grid.rows[max(0, first - _ROWS_OF_HEADINGS) : first]
        return [level for row in reversed(over) if (level := self._heads_in(row))]

    def _heads_in(self, row: list[Cell]) -> dict[int, Cell]:
        """The row's cell that stands over each column, by the column's position."""

        def overlap(cell: Cell, at: int) -> float:
            return max(map(cell.overlap, self.columns[at]))

        heads = {}
        places = range(len(self.columns))
        for at in places:
            cell = max(row, key=lambda one: overlap(one, at))
            is_its_own = overlap(cell, at) == max(overlap(cell, other) for other in places)
            if is_its_own and overlap(cell, at) > -_HEADING_TO_ITS_COLUMN * cell.height:
                heads[at] = cell
        return heads


def is_amount(cell: Cell) -> bool:
    """Whether it is printed as money, which a year or a count is not."""
    return cell.could_be_money and (cell.has_cents or "$" in cell.text or "," in cell.text)


def blocks_of(grid: PageGrid, is_blank_line: Callable[[list[Cell]], bool]) -> Iterator[AmountBlock]:
    """The grid's blocks of amounts.

    A row with no amounts ends a block, unless it stands beside it or is a line of it left blank.
    """
    runs: list[list[list[Cell]]] = [[]]
    for row in grid.rows if grid.aligned else ():
        amounts, run = list(filter(is_amount, row)), runs[-1]
        if run and row[0].top - grid.rows[row[0].row - 1][0].bottom > (
            _WIDEST_ROW_GAP * row[0].height
        ):
            runs.append(run := [])
        if amounts and not (amounts[1:] and is_close_set(amounts[1:])):
            run.append(amounts)
        elif run and row[0].left < run[-1][-1].right and not is_blank_line(row):
            runs.append([])
    for run in runs:
        if sum(map(len, run)) >= _FEWEST_AMOUNTS and len(columns := _columns(run)) <= MOST_COLUMNS:
            yield AmountBlock(grid, run, columns)


def _columns(rows: list[list[Cell]]) -> list[list[Cell]]:
    """The cells in columns from the left. Cells that overlap sideways share one."""
    columns: list[list[Cell]] = []
    for cell in sorted((cell for row in rows for cell in row), key=lambda cell: cell.left):
        if columns and any(cell.overlap(other) > 0 for other in columns[-1]):
            columns[-1].append(cell)
        else:
            columns.append([cell])
    return [sorted(column, key=lambda cell: cell.row) for column in columns]
