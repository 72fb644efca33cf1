"""A page as rows of cells that know their place and their neighbours.

Distances are in heights of the text at hand, so that they hold at any size of print.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from itertools import groupby
from typing import Literal, TypeAlias

from tieout.core.evidence import Box, Evidence
from tieout.core.money import CENT
from tieout.intake.pages import Page
from tieout.layout.vocabulary import Meaning, PaperVocabulary

Kind: TypeAlias = Literal["text", "number", "date"]
A_SPACE = 0.6
"""A narrower gap between two cells is the space between two words."""
NEXT_LINE = 1.5
"""A wider gap down to the next cell parts two blocks of text."""
_REACH = 3.5
_ROWS_IN_REACH = 5
_SHARE_OF_HEIGHT_ON_A_LEVEL = 0.35
_LEGIBLE = 0.8
_MOST_DIGITS_IN_WHOLE_DOLLARS = 7
_SIGNS_ARE_USUAL = 0.3
_LIKE_A_SIGNED_AMOUNT = re.compile(r"[-(]?[583]([1-9]|0\.)")
_LETTER = re.compile(r"[^\W\d_]")
_CENTS = re.compile(r"[.,]\d\d")


@dataclass(slots=True, eq=False, kw_only=True)
class Cell:
    """A number, a date or range of dates, or a phrase."""

    kind: Kind
    text: str
    value: Decimal
    """Zero, unless it is a number."""
    meaning: Meaning
    left: float
    top: float
    right: float
    bottom: float
    height: float
    """The height of one line of its print. A label on two lines is taller than this."""
    confidence: float
    """OCR's, from 0 to 1. Text that needed no OCR has 1."""
    rivals: tuple[str, ...] = ()
    """How else OCR could have read it."""
    mended: str = ""
    """The working by which a sum showed that its value is not what its text says, if one did."""
    line: int
    """Its key in `PageGrid.texts` and `PageGrid.joined`."""
    offsets: tuple[int, int]
    """Where it starts and stops in the joined text."""
    row: int = 0
    """Its row's position in `PageGrid.rows`. `before` and `after` are its neighbours there."""
    before: "Cell | None" = None
    after: "Cell | None" = None

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def is_wording(self) -> bool:
        return self.kind == "text" and _LETTER.search(self.text) is not None

    @property
    def labels_a_number(self) -> bool:
        return self.after is not None and self.after.kind == "number"

    @property
    def has_cents(self) -> bool:
        """Whether two digits follow a point or a comma: 12.50, but also 18.2692 and 3,600."""
        return bool(self.mended or _CENTS.search(self.text))

    @property
    def is_surely_read(self) -> bool:
        return self.confidence >= _LEGIBLE

    @property
    def could_be_money(self) -> bool:
        """Whether it is a number with at most two decimals, and not an id or a time."""
        is_an_id = (
            self.text.isdigit()
            and not self.mended
            and (
                len(self.text) > _MOST_DIGITS_IN_WHOLE_DOLLARS
                or (self.text[0] == "0" and self.value != 0)
            )
        )
        is_amount = self.kind == "number" and self.value == self.money
        return is_amount and not is_an_id and ":" not in self.text

    @property
    def money(self) -> Decimal:
        return self.value.quantize(CENT) + 0  # The sum drops the sign of a zero.

    def overlap(self, other: "Cell") -> float:
        """The width that the two cells share. Below zero, it is the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def is_within(self, heights: float, other: "Cell") -> bool:
        """Whether the sideways gap to the other cell is under so many heights of this one."""
        return -self.overlap(other) < heights * self.height


@dataclass(frozen=True, eq=False, kw_only=True)
class PageGrid:
    """One page or sheet, as rows of cells."""

    source: str
    vocabulary: PaperVocabulary
    rows: list[list[Cell]]
    texts: Mapping[int, str]
    """Each row as it stands in the source, by its number."""
    joined: Mapping[int, str] = field(default_factory=dict)
    """Each row's words as they were cut into cells, with a tab for each wide gap."""
    page: Page | None = None
    """None for text."""
    page_number: int = 1
    """A text's pages are parted by form feeds."""
    has_form_feeds: bool = False
    sheet: str | None = None
    aligned: bool = True
    """Whether a cell's place shows its column, which tabs in a text file do not."""
    flat: bool = False
    """Whether the text has lost its columns altogether, and only its order is left."""
    ends_mid_line: bool = False
    """Whether it is the end of a text that has no final line ending."""

    @property
    def ocr(self) -> bool:
        return self.page is not None and self.page.ocr

    @property
    def pages(self) -> tuple[int, ...]:
        """Its page's number, or nothing for a text that is not in pages."""
        return (self.page_number,) if self.page or self.has_form_feeds else ()

    def cells(self) -> Iterator[Cell]:
        return (cell for row in self.rows for cell in row)

    def is_legible(self, figure: Cell) -> bool:
        """Whether OCR is sure of a figure's digits, with no point dropped or sign made a digit."""
        if not self.ocr or figure.mended:
            return True
        is_odd_one_out = self._share_signed > _SIGNS_ARE_USUAL and self.may_hide_a_dollar_sign(
            figure
        )
        return figure.is_surely_read and figure.has_cents and not is_odd_one_out

    def may_hide_a_dollar_sign(self, figure: Cell) -> bool:
        """Whether its first digit could be a misread "$", on a page that prints them."""
        return self._share_signed > 0 and _LIKE_A_SIGNED_AMOUNT.match(figure.text) is not None

    @cached_property
    def _share_signed(self) -> float:
        """The share of the page's amounts that have a dollar sign."""
        signed = [
            "$" in cell.text for cell in self.cells() if cell.kind == "number" and cell.has_cents
        ]
        return sum(signed) / max(1, len(signed))

    def part(self, start: int, stop: int) -> "PageGrid":
        """Some of its rows, as a grid with cells of its own."""
        rows = [[replace(cell) for cell in row] for row in self.rows[start:stop]]
        lines = {cell.line for row in rows for cell in row}
        texts = {line: text for line, text in self.texts.items() if line in lines}
        return replace(self, rows=linked(rows), texts=texts)

    def without(self, cells: Collection[Cell]) -> "PageGrid":
        """The grid without these cells. The rest are relinked in place, which spoils this grid."""
        rows = [[cell for cell in row if cell not in cells] for row in self.rows]
        return replace(self, rows=linked(rows))

    def below(self, cell: Cell, reach: float = _REACH) -> Cell | None:
        """The next cell down its column, if that is within `reach` heights of the text."""
        return _nearest(cell, self.rows[cell.row + 1 : cell.row + 1 + _ROWS_IN_REACH], reach)

    def above(self, cell: Cell, reach: float = _REACH) -> Cell | None:
        return _nearest(cell, self.rows[max(0, cell.row - _ROWS_IN_REACH) : cell.row][::-1], reach)

    def left_of(self, cell: Cell) -> Cell | None:
        """The nearest cell on its level, which print out of register may put in another row."""
        level = (other for other in self._level_with(cell) if other.right <= cell.left)
        return max(filter(None, (cell.before, *level)), key=lambda c: c.right, default=None)

    def right_of(self, cell: Cell) -> Cell | None:
        level = (other for other in self._level_with(cell) if other.left >= cell.right)
        return min(filter(None, (cell.after, *level)), key=lambda c: c.left, default=None)

    def _level_with(self, cell: Cell) -> Iterator[Cell]:
        for row in self.rows[max(0, cell.row - 1) : cell.row + 2]:
            for other in row if row[0].row != cell.row else ():
                shared = min(cell.bottom, other.bottom) - max(cell.top, other.top)
                if shared > min(cell.height, other.height) * _SHARE_OF_HEIGHT_ON_A_LEVEL:
                    yield other

    def cite(self, *cells: Cell) -> tuple[Evidence, ...]:
        """A quotation for each line that the cells stand on, from the top."""
        by_line = groupby(sorted(cells, key=lambda cell: cell.line), lambda cell: cell.line)
        return tuple(self._quote(line, list(together)) for line, together in by_line)

    def _quote(self, line: int, cells: list[Cell]) -> Evidence:
        if self.page is None:
            return Evidence(self.source, line, self.texts[line].strip(), sheet=self.sheet)
        start, stop = min(c.offsets[0] for c in cells), max(c.offsets[1] for c in cells)
        box = Box(
            left=max(0.0, min(cell.left for cell in cells) / self.page.width),
            top=max(0.0, min(cell.top for cell in cells) / self.page.height),
            right=min(1.0, max(cell.right for cell in cells) / self.page.width),
            bottom=min(1.0, max(cell.bottom for cell in cells) / self.page.height),
        )
        quote = self.texts[line][start:stop].replace("\t", " ")
        return Evidence(self.source, line, quote, page=self.page.number, box=box)


def text_of(cells: Iterable[Cell]) -> str:
    """The cells' words, with one space between them."""
    return " ".join(cell.text for cell in cells)


def text_on(grids: Iterable[PageGrid]) -> str:
    """All the rows of these pages as they stand in the source, one to a line."""
    return "\n".join(line for grid in grids for line in grid.texts.values())


def is_close_set(numbers: Sequence[Cell]) -> bool:
    """Whether only a space comes before each number, as in text that has lost its layout."""
    return all(cell.before is not None and cell.is_within(A_SPACE, cell.before) for cell in numbers)


def linked(rows: list[list[Cell]]) -> list[list[Cell]]:
    """The rows that hold anything, with each cell told its row and its neighbours."""
    rows = [row for row in rows if row]
    for number, row in enumerate(rows):
        neighbours = [None, *row, None]
        for at, cell in enumerate(row):
            cell.row, cell.before, cell.after = number, neighbours[at], neighbours[at + 2]
    return rows


def _nearest(cell: Cell, rows: list[list[Cell]], reach: float) -> Cell | None:
    for row in rows:
        sharing = [other for other in row if other.left < cell.right and other.right > cell.left]
        if sharing:
            other = max(sharing, key=cell.overlap)
            gap = max(other.top - cell.bottom, cell.top - other.bottom)
            return other if gap <= reach * max(cell.height, other.height) else None
    return None
