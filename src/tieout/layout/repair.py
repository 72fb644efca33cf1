"""Mends figures that OCR has misread, where one other reading makes a paper's sums hold."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import combinations, islice, product
from typing import NamedTuple, TypeAlias

from tieout.core.errors import BadValue
from tieout.intake.amounts import parse_amount
from tieout.layout.grid import Cell, PageGrid

Values: TypeAlias = Callable[[Cell], Decimal]
"""Gives each cell's value under the reading that is being tried."""

_MOST_WAYS_TO_TRY = 4_000
_CENTS_DIGITS = 2
_UNSURE = "was unsure of a digit"
_NO_DOLLAR_SIGN = "took its dollar sign for a digit"


class PrintedSum(NamedTuple):
    """A relation among some figures that holds on a sound paper."""

    cells: Sequence[Cell]
    holds: Callable[[Values], bool]
    says: str
    """To stand in a sentence: "the parts make the total"."""


class _Rereading(NamedTuple):
    """Another value that a cell could have, had OCR made one slip."""

    cell: Cell
    value: Decimal
    slip: str
    """What OCR did, to stand in a sentence: "dropped its decimal point"."""


def mend(grids: Mapping[Cell, PageGrid], sums: Sequence[PrintedSum]) -> dict[Cell, str]:
    """Gives the misread cells their values, and returns the working for each that is mended.

    A change is made only if it is the one simplest way to make a sum hold, and it leaves more sums
    holding than before. The cell keeps the text that was read.
    """
    readings = {cell: list(_other_readings(grid, cell)) for cell, grid in grids.items() if grid.ocr}

    def holding(way: Sequence[_Rereading]) -> int:
        return sum(one.holds(_values_with(way)) for one in sums)

    # A short sum has few ways to hold, and what it settles narrows the longer ones.
    for one in sorted(sums, key=lambda one: len(one.cells)) * 2 if readings else ():
        way = _only_way(one, [readings[c] for c in one.cells if readings.get(c) and not c.mended])
        # A figure that is printed twice is apt to be misread twice.
        twins = [
            reading._replace(cell=cell)
            for reading in way
            for cell in readings
            if cell.text == reading.cell.text and cell not in one.cells and not cell.mended
        ]
        best = max((way, [*way, *twins]), key=holding)
        for cell, value, slip in best if holding(best) > holding(()) else ():
            cell.value = value
            cell.mended = f'OCR read "{cell.text}" and {slip}: with {value:,}, {one.says}'
    return {cell: cell.mended for cell in grids if cell.mended}


def _only_way(one: PrintedSum, doubtful: list[list[_Rereading]]) -> Sequence[_Rereading]:
    """The fewest rereadings that make a failing sum hold, if just one such set does."""
    if one.holds(_values_with(())):
        return ()
    left = _MOST_WAYS_TO_TRY
    for count in range(1, len(doubtful) + 1):
        # Among many changed digits some would fit by chance, so a digit changes only alone.
        options = [[r for r in each if count == 1 or r.slip != _UNSURE] for each in doubtful]
        ways = (
            way for some in combinations(filter(None, options), count) for way in product(*some)
        )
        tries = list(islice(ways, left))
        if not (left := left - len(tries)):
            break
        if fitting := [way for way in tries if one.holds(_values_with(way))]:
            return fitting[0] if len(fitting) == 1 else ()
    signs = [reading for each in doubtful for reading in each if reading.slip == _NO_DOLLAR_SIGN]
    return signs if one.holds(_values_with(signs)) else ()


def _values_with(way: Sequence[_Rereading]) -> Values:
    changed = {reading.cell: reading.value for reading in way}
    return lambda cell: changed.get(cell, cell.value)


def _other_readings(grid: PageGrid, cell: Cell) -> Iterator[_Rereading]:
    """The values that a known slip of OCR could hide. No others, so a wrong sum stays wrong."""
    seen = {cell.value}
    for text, slip in _other_texts(grid, cell):
        try:
            value = abs(parse_amount(text, ".")).copy_sign(cell.value)
        except BadValue:
            continue
        if value not in seen:
            seen.add(value)
            yield _Rereading(cell=cell, value=value, slip=slip)


def _other_texts(grid: PageGrid, cell: Cell) -> Iterator[tuple[str, str]]:
    """Each other text that the cell could hold, with the slip that would have hidden it."""
    plain = f"{abs(cell.value):f}"
    if "." not in plain and len(plain) > _CENTS_DIGITS:
        yield f"{plain[:-_CENTS_DIGITS]}.{plain[-_CENTS_DIGITS:]}", "dropped its decimal point"
    if grid.may_hide_a_dollar_sign(cell):
        yield plain[1:], _NO_DOLLAR_SIGN
    for rival in cell.rivals:
        yield rival.strip("*°†"), _UNSURE
