"""What is particular to a military Leave and Earnings Statement."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.checks.income.read.lines import StubLine
from tieout.checks.income.records import Amounts, Cited, Stub
from tieout.core.words import fold
from tieout.layout.grid import Cell, PageGrid

_MENTION = re.compile(
    r"(military|total force) leave and earnings|dfas form 702|\btot ent\b", re.IGNORECASE
)


def is_military(grids: Sequence[PageGrid]) -> bool:
    return any(_MENTION.search(line) for grid in grids for line in grid.texts.values())


def without_boxes(lines: list[StubLine]) -> list[StubLine]:
    """Drops the boxes of leave, tax and savings data that stand under the tables' totals."""
    first = min((one.numbers[0].row for one in lines if one.section == "deductions"), default=0)
    ends = [row for line in lines if line.total == "sum" and (row := line.numbers[0].row) >= first]
    kept = [line for line in lines if line.total or not ends or line.numbers[0].row < min(ends)]
    # The tables' totals share one row and one label, and none is for the year.
    return [
        replace(line, numbers=line.numbers[:1], roles={"current": line.numbers[0]})
        if line.total == "sum"
        else line
        for line in kept
    ]


def with_fica_wages(stub: Stub, grid: PageGrid) -> Stub:
    """Adds the taxed wages from their boxes. They leave out the allowances."""
    for row in grid.rows:
        boxes = {fold(cell.text): cell for cell in row}
        if "socwageytd" in boxes and "wageperiod" in boxes:
            period = next(cell for cell in row if fold(cell.text) == "wageperiod")
            wages = Amounts(_under(grid, period), _under(grid, boxes["socwageytd"]))
            return replace(stub, social_security_wages=wages, medicare_wages=Amounts(wages.current))
    return stub


def _under(grid: PageGrid, label: Cell) -> Cited[Decimal] | None:
    figure = grid.below(label)
    return Cited(figure.money, grid.cite(figure)) if figure and figure.has_cents else None
