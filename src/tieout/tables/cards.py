"""Reads cards: labels beside their values, above a small table of one subject's rows."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tieout.tables.fields import Field, content_of
from tieout.tables.grid import Grid, RecordGrid
from tieout.tables.pieces import rows_of
from tieout.tables.shape import is_label

_PAIR = re.compile(r"([^:]*[^\W\d][^:\d]*):\s+(\S.*)")
_MOST_LINES = 20_000


class Card(NamedTuple):
    """The labels and values above one set of headings, and the lines that hold them."""

    lines: range
    pairs: dict[str, str]


def cards_of(grid: Grid, fewest_labels: int = 1) -> list[Card]:
    """The card above the headings, and one above each repeat of them, if all are laid out alike."""
    headings = grid.heading_lines
    stated = {n: pairs for n in range(1, headings.start) if (pairs := _pairs(grid.cells_at(n)))}
    labels = {label for pairs in stated.values() for label in pairs}
    if len(labels) < fewest_labels or len(grid.document.lines) > _MOST_LINES:
        return []
    rows = rows_of(grid.document, grid.separator)
    repeats = [n for n, cells in enumerate(rows, 1) if cells == rows[headings.start - 1]]
    height = headings.start - min(stated)
    cards = []
    for line in repeats:
        lines = range(line - height, line)
        cards.append(Card(lines, {k: v for n in lines for k, v in _pairs(rows[n - 1]).items()}))
    return cards if all(card.pairs.keys() == cards[0].pairs.keys() for card in cards) else []


def as_records(grid: Grid, cards: Sequence[Card]) -> RecordGrid:
    """A table with a row for each card that is filled in."""
    records = [(c.lines.start, list(c.pairs.values())) for c in cards if any(c.pairs.values())]
    return RecordGrid(grid.document, grid.separator, list(cards[0].pairs), records)


def as_columns(grid: Grid, cards: Sequence[Card]) -> list[Field]:
    """For each label, its value on the card that each row belongs to."""
    starts = [card.lines.start for card in cards]
    owners = [cards[bisect_right(starts, line) - 1] for line in grid.shape.lines]
    return [
        Field((label,), [card.pairs[label] for card in owners], grouping=True)
        for label in cards[0].pairs
    ]


def _pairs(cells: Sequence[str]) -> dict[str, str]:
    """A row's values by label. A label ends in a colon, or is words with one cell to its right."""
    filled = [cell for cell in cells if cell]
    pairs = {}
    for cell, after in pairwise([*filled, ""]):
        if cell.endswith(":"):
            pairs[cell.rstrip(": ")] = "" if after.endswith(":") else after
        elif found := _PAIR.fullmatch(cell):
            pairs[found[1].strip()] = found[2]
    labels, values = filled[::2], filled[1::2]
    is_bare = len(labels) == len(values) and all(content_of(c) == "words" for c in labels)
    if not pairs and is_bare and (len(labels) == 1 or any(map(_announces, labels, values))):
        return dict(zip(labels, values, strict=True))
    return pairs


def _announces(label: str, value: str) -> bool:
    return is_label(label) or content_of(value) != "words"
