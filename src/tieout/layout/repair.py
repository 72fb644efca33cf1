"""Mends figures that OCR has misread, where one other reading makes a sum hold."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import combinations, product
from typing import NamedTuple, TypeAlias

from tieout.core.errors import BadValue
from tieout.intake.amounts import parse_amount
from tieout.layout.grid import Cell, Grid

Values: TypeAlias = Callable[[Cell], Decimal]

_MOST_REPAIRS_IN_A_SUM = 3
_MOST_DOUBTFUL_FIGURES = 14
_LIKE_A_DOLLAR_SIGN = "583"
_CENTS_DIGITS = 2


class Repair(NamedTuple):
    cell: Cell
    value: Decimal
    why: str
    """What OCR did, to stand in a sentence: "dropped its decimal point"."""

    def apply(self) -> None:
        """The cell keeps the text that was read, and takes the value that the sum shows."""
        self.cell.value, self.cell.mended = self.value, True

    def working(self, the_sum: str) -> str:
        return f'OCR read "{self.cell.text}" and {self.why}: only with {self.value:,} {the_sum}'


def repairs_for(
    figures: Sequence[tuple[Grid, Cell]], holds: Callable[[Values], bool]
) -> Sequence[Repair]:
    """The fewest changes that make a failing sum hold. None, unless there is just one such way."""
    if holds(lambda cell: cell.value):
        return ()
    doubtful = [others for grid, cell in figures if (others := list(_other_readings(grid, cell)))]
    for count in range(1, _MOST_REPAIRS_IN_A_SUM + 1):
        if count > 1 and len(doubtful) > _MOST_DOUBTFUL_FIGURES:
            break
        ways = [
            way
            for some in combinations(doubtful, count)
            for way in product(*some)
            if holds(_values_with(way))
        ]
        if ways:
            return ways[0] if len(ways) == 1 else ()
    return ()


def _values_with(repairs: Sequence[Repair]) -> Values:
    changed = {repair.cell: repair.value for repair in repairs}
    return lambda cell: changed.get(cell, cell.value)


def _other_readings(grid: Grid, cell: Cell) -> Iterator[Repair]:
    """Only OCR's own kinds of slip, so that a paper whose sums are wrong stays wrong."""
    if not grid.ocr or cell.mended:
        return
    seen = {cell.value}
    for text, why in _other_texts(grid, cell):
        try:
            value = abs(parse_amount(text, ".")).copy_sign(cell.value)
        except BadValue:
            continue
        if value not in seen:
            seen.add(value)
            yield Repair(cell=cell, value=value, why=why)


def _other_texts(grid: Grid, cell: Cell) -> Iterator[tuple[str, str]]:
    plain = f"{abs(cell.value):f}"
    if "." not in plain and len(plain) > _CENTS_DIGITS:
        yield f"{plain[:-_CENTS_DIGITS]}.{plain[-_CENTS_DIGITS:]}", "dropped its decimal point"
    rest = plain[1:]
    could_be_signed = "$" not in cell.text and any("$" in text for text in grid.texts.values())
    is_amount = rest[:1].isdigit() and (rest[0] != "0" or rest[1:2] == ".")
    if could_be_signed and is_amount and plain[0] in _LIKE_A_DOLLAR_SIGN:
        yield rest, f"took its dollar sign for a {plain[0]}"
    for rival in cell.rivals:
        yield rival.strip("*°†"), "was unsure of a digit"
