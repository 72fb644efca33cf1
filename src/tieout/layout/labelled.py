"""Finds a form's answers: the value beside or under a label, and the option that is ticked."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from tieout.core.evidence import Evidence
from tieout.layout.grid import Cell, PageGrid
from tieout.layout.phrases import BOX, TICK

# Distances are in heights of the label.
_BOX_DEPTH = 5
_MOST_ROWS_IN_A_BOX = 8
_OVERHANG = 4
_LAST_BOX_WIDTH = 14
_TICK_TO_ITS_OPTION = 4
_BOX_BEFORE = re.compile(rf"(?:{BOX}|{TICK}|__)\s*$")
_BOX_AFTER = re.compile(rf"[\s:]*(?:{BOX}|{TICK}|__)")
_TICK_BEFORE = re.compile(rf"(?:{TICK})\s*$")
_TICK_AFTER = re.compile(rf"[\s:]*(?:{TICK})")
_TYPED_TICK = re.compile(r"^[Xx]{1,2} | [Xx]$")


class Labelled(NamedTuple):
    """A value with its label."""

    grid: PageGrid
    label: Cell
    value: Cell

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        """Quotes the value, and the label too where it is on the value's line."""
        same_row = self.label.line == self.value.line
        return self.grid.cite(self.value, *([self.label] if same_row else []))


def labels_of(grid: PageGrid, *facts: str) -> Iterator[Cell]:
    return (cell for cell in grid.cells() if cell.meaning.fact in facts)


def labelled(
    grids: Iterable[PageGrid], fact: str, fits: Callable[[Cell], object]
) -> Iterator[Labelled]:
    """For each label of the fact, from the top, the nearest value that `fits`."""
    for grid in grids:
        for label in labels_of(grid, fact):
            if value := next(filter(fits, values_of(grid, label)), None):
                yield Labelled(grid, label, value)


def values_of(grid: PageGrid, label: Cell, among: Collection[str] = ()) -> Iterator[Cell]:
    """Where a label's value may stand, the likelier place first.

    Another label ends the search, unless its fact is `among` those that share the label's box.
    """
    beside = list(_beside(grid, label, among))
    # Under a label in a list stands the next label, whose value is not this one's.
    is_listed = bool(beside) and (label.text.endswith(":") or _is_in_a_list(grid, label))
    under = [] if is_listed else list(box_of(grid, label, among))
    heads_a_box = bool(beside and under) and _stands_over_its_like(grid, beside[0], under[0])
    yield from (*under, *beside) if heads_a_box else (*beside, *under)


def box_of(grid: PageGrid, label: Cell, among: Collection[str] = ()) -> Iterator[Cell]:
    """The cells in a form's box: under its label, and short of the next labels across and down."""
    beyond = next((one for one in _level_after(grid, label) if _is_label(one, among)), None)
    right = beyond.left if beyond else label.right + _LAST_BOX_WIDTH * label.height
    # In "To: (Name of employer)", the box starts at "To".
    first = label.before if label.before and _explains(label, label.before) else label
    left = first.left - _OVERHANG * label.height
    if first.before is not None:
        left = max(left, (first.before.right + first.left) / 2 - label.height)
    for row in grid.rows[label.row + 1 : label.row + 1 + _MOST_ROWS_IN_A_BOX]:
        inside = [cell for cell in row if left < cell.left and cell.centre < right]
        for cell in inside:
            if cell.top - label.bottom > _BOX_DEPTH * label.height or _is_label(cell, among):
                return
            yield cell


def _explains(aside: Cell, label: Cell) -> bool:
    return aside.text.startswith("(") and label.text.endswith(":") and aside.is_within(1, label)


def _is_label(cell: Cell, among: Collection[str]) -> bool:
    if cell.meaning.fact in among:
        return False
    return bool(cell.meaning.fact or cell.meaning.section or cell.text.endswith(":"))


def _level_after(grid: PageGrid, label: Cell) -> Iterator[Cell]:
    """The cells to the right of a label, the nearest first."""
    cell = grid.right_of(label)
    while cell is not None:
        yield cell
        cell = cell.after


def _beside(grid: PageGrid, label: Cell, among: Collection[str]) -> Iterator[Cell]:
    """The cells to the right of a label, up to the next label or the first other phrase."""
    for cell in _level_after(grid, label):
        if _is_label(cell, among):
            return
        yield cell
        if cell.is_wording and cell.meaning.fact not in among:
            return


def _is_in_a_list(grid: PageGrid, label: Cell) -> bool:
    under = grid.below(label, 1)
    return under is not None and _is_label(under, ())


def _stands_over_its_like(grid: PageGrid, beside: Cell, under: Cell) -> bool:
    """Whether the cell beside a label is an unknown label, in a row of them over their values."""
    own = grid.below(beside, _BOX_DEPTH) if beside.is_wording else None
    if under.is_wording and own is not None and own.kind != "text" and _is_label_of_a_value(under):
        return False
    above = grid.above(beside, 1)
    is_listed = above is not None and above.before is not None and _is_label(above.before, ())
    return own is not None and own.row == under.row and not is_listed


def _is_label_of_a_value(cell: Cell) -> bool:
    """Whether it follows a label and its value, on a row that has the two by turns."""
    value = cell.before
    return bool(value and value.kind != "text" and value.before and _is_label(value.before, ()))


def ticked(grid: PageGrid, options: list[Cell]) -> list[Cell]:
    """The options whose boxes are marked. Empty if the boxes could be on either side of them."""
    before = {option: grid.joined[option.line][: option.offsets[0]] for option in options}
    after = {option: grid.joined[option.line][option.offsets[1] :] for option in options}
    if options and all(_BOX_AFTER.match(text) for text in after.values()):
        if all(_BOX_BEFORE.search(text) for text in before.values()):
            return []
        return [option for option in options if _TICK_AFTER.match(after[option])]
    return [
        one for one in options if _TICK_BEFORE.search(before[one]) or _has_typed_tick(grid, one)
    ]


def has_a_box(grid: PageGrid, option: Cell) -> bool:
    line, (start, stop) = grid.joined[option.line], option.offsets
    is_printed = _BOX_BEFORE.search(line, 0, start) or _BOX_AFTER.match(line, stop)
    return bool(is_printed) or _has_typed_tick(grid, option)


def _has_typed_tick(grid: PageGrid, option: Cell) -> bool:
    """Whether an X is typed by the option. It may touch it, or stand a little off its line."""
    if _TYPED_TICK.search(option.text):
        return True
    mark = grid.left_of(option)
    return bool(mark and mark.text in ("X", "x") and option.is_within(_TICK_TO_ITS_OPTION, mark))
