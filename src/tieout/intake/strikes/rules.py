"""Works out which cells a conditional format covers, and on which columns it depends."""

import re
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from tieout.intake.text import StrikeRule

_AREA = re.compile(rb"([A-Z]{1,3})(\d{1,7})(?::([A-Z]{1,3})(\d{1,7}))?")
_REFERENCE = re.compile(rb"(?<![\w.$])(\$?)([A-Z]{1,3})\$?\d+\b")
_CONSTANT_OR_CALL = re.compile(rb'"[^"]*"|\b(?:TRUE|FALSE)\b|[\w.]+\(')
# What is left of a name, another sheet, a span whose inner columns go unnamed, or an unread part.
_ANY_OTHER_SOURCE = re.compile(rb"[A-Za-z_:!?\x80-\xff]")


class Strikes(NamedTuple):
    """What one sheet strikes out."""

    cells: Set[tuple[int, int]] = frozenset()
    """The cells whose own font is struck, by row and column from 0."""
    rules: Sequence[StrikeRule] = ()


class Area(NamedTuple):
    """A block of cells. Its lines count from 1, and its columns from 0."""

    lines: range
    columns: range


def column_index(letters: bytes) -> int:
    """A column's position, with A as 0."""
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def areas_in(addresses: str) -> list[Area]:
    """The areas of a list such as "B2:F99 H4"."""
    return [
        Area(
            lines=range(int(top), int(bottom or top) + 1),
            columns=range(column_index(left), column_index(right or left) + 1),
        )
        for left, top, right, bottom in _AREA.findall(addresses.replace("$", "").encode())
    ]


def rules_over(
    areas: Sequence[Area], formula: str, *, tests_own_cell: bool, base: Sequence[Area] = ()
) -> Iterator[StrikeRule]:
    """A rule for each area of one conditional format. The formula is never evaluated.

    It is written for the first cell of `base`, or else of the areas. A column without $ moves
    with the cell.
    """
    bare = _CONSTANT_OR_CALL.sub(b" ", formula.encode())
    is_plain = not _ANY_OTHER_SOURCE.search(_REFERENCE.sub(b"", bare))
    for lines, columns in areas:
        reads = set(columns if tests_own_cell else ())
        moves = [at - (base or areas)[0].columns.start for at in columns]
        for fixed, letters in _REFERENCE.findall(bare):
            reads.update(column_index(letters) + move for move in ([0] if fixed else moves))
        yield StrikeRule(lines, columns, frozenset(reads if is_plain else ()))
    if not areas:
        yield StrikeRule()
