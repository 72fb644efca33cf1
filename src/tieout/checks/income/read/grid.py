"""A page, or a text file, as rows of cells that know their place and their neighbours."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from tieout.checks.income.read.phrases import Kind, has_lost_points, is_flat, pieces_of, tidied
from tieout.checks.income.read.spelling import respelled
from tieout.checks.income.read.terms import NOTHING, Meaning, meaning_of
from tieout.core.evidence import Box, Evidence
from tieout.intake.pages import Page, Word, rows_of
from tieout.intake.text import TextDocument

# Distances are in heights of the text at hand.
_WIDE_GAP = 0.72
_WIDE_GAP_IN_LETTERS = 1.55
_WATERMARK_HEIGHT = 2.2
_MOST_WATERMARKS = 20
_WRAP_GAP = 0.6
_LETTER_WIDTH = 0.55
_LINE_PITCH = 1.25
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(slots=True, eq=False)
class Cell:
    """A number, a date or range of dates, or a phrase."""

    kind: Kind
    text: str
    value: Decimal
    meaning: Meaning
    left: float
    top: float
    right: float
    bottom: float
    height: float
    confidence: float
    line: int
    offsets: tuple[int, int]
    row: int = 0
    before: "Cell | None" = None
    after: "Cell | None" = None

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def is_wording(self) -> bool:
        return self.kind == "text" and _LETTER.search(self.text) is not None

    @property
    def labels_a_number(self) -> bool:
        return self.after is not None and self.after.kind == "number"

    def overlap(self, other: "Cell") -> float:
        """How far the two share a column. Below zero, it is the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)


class _Row(NamedTuple):
    line: int
    text: str
    starts: list[int]
    words: Sequence[Word]


@dataclass(frozen=True, eq=False)
class Grid:
    source: str
    rows: list[list[Cell]]
    texts: dict[int, str]
    """Each row as it stands in the source, by its number."""
    page: Page | None = None
    aligned: bool = True
    """Whether a cell's place shows its column, which tabs in a text file do not."""
    flat: bool = False
    """Whether the text has lost its columns altogether, and only its order is left."""

    @property
    def ocr(self) -> bool:
        return self.page is not None and self.page.ocr

    def cells(self) -> Iterator[Cell]:
        return (cell for row in self.rows for cell in row)

    def part(self, start: int, stop: int) -> "Grid":
        rows = [[replace(cell) for cell in row] for row in self.rows[start:stop]]
        return replace(self, rows=_linked(rows))

    def without(self, cells: Collection[Cell]) -> "Grid":
        """It takes over the other cells, so this grid is not to be used again."""
        rows = [[cell for cell in row if cell not in cells] for row in self.rows]
        return replace(self, rows=_linked(rows))

    def below(self, cell: Cell, reach: float = 3.5) -> Cell | None:
        return self._nearest(cell, self.rows[cell.row + 1 : cell.row + 6], reach)

    def above(self, cell: Cell, reach: float = 3.5) -> Cell | None:
        return self._nearest(cell, self.rows[max(0, cell.row - 5) : cell.row][::-1], reach)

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
                if shared > min(cell.height, other.height) * 0.35:
                    yield other

    @staticmethod
    def _nearest(cell: Cell, rows: list[list[Cell]], reach: float) -> Cell | None:
        for row in rows:
            sharing = [
                other for other in row if other.left < cell.right and other.right > cell.left
            ]
            if sharing:
                other = max(sharing, key=cell.overlap)
                gap = max(other.top - cell.bottom, cell.top - other.bottom)
                return other if gap <= reach * max(cell.height, other.height) else None
        return None

    def cite(self, *cells: Cell) -> tuple[Evidence, ...]:
        """A quotation for each row that the cells stand on, from the first to the last."""
        by_line = groupby(sorted(cells, key=lambda cell: cell.line), lambda cell: cell.line)
        return tuple(self._quote(line, list(together)) for line, together in by_line)

    def _quote(self, line: int, cells: list[Cell]) -> Evidence:
        if self.page is None:
            return Evidence(self.source, line, self.texts[line].strip())
        start, stop = min(c.offsets[0] for c in cells), max(c.offsets[1] for c in cells)
        box = Box(
            max(0.0, min(cell.left for cell in cells) / self.page.width),
            max(0.0, min(cell.top for cell in cells) / self.page.height),
            min(1.0, max(cell.right for cell in cells) / self.page.width),
            min(1.0, max(cell.bottom for cell in cells) / self.page.height),
        )
        quote = self.texts[line][start:stop].replace("\t", " ")
        return Evidence(self.source, line, quote, self.page.number, box)


def page_grid(source: str, page: Page) -> Grid:
    shape = page.width / page.height
    page = page._replace(words=_without_watermark(page.words))
    rows = [
        _row(number, words, shape, ocr=page.ocr) for number, words in enumerate(rows_of(page), 1)
    ]
    return _filled(Grid(source, [], {row.line: row.text for row in rows}, page), rows)


def text_grid(document: TextDocument) -> Grid:
    """Text is laid out as a typewriter would, and a tab is always a wide gap."""
    rows = []
    for number, line in enumerate(document.lines, 1):
        top, spaced = number * _LINE_PITCH, line.replace("\t", " \t ").expandtabs()
        words = [
            Word(w[0], Box(w.start() * _LETTER_WIDTH, top, w.end() * _LETTER_WIDTH, top + 1))
            for w in re.finditer(r"\S+", spaced)
        ]
        if words:
            rows.append(_row(number, words, 1, ocr=False))
    aligned = not any("\t" in line for line in document.lines)
    texts = dict(enumerate(document.lines, 1))
    return _filled(Grid(document.source, [], texts, aligned=aligned), rows)


def _without_watermark(words: tuple[Word, ...]) -> tuple[Word, ...]:
    """Leaves out a large word that lies across others."""
    heights = sorted(word.box.bottom - word.box.top for word in words)
    tall = heights[len(heights) // 2] * _WATERMARK_HEIGHT if words else 0
    large = [word for word in words if word.box.bottom - word.box.top > tall]
    stamped = {
        word
        for word in large[:_MOST_WATERMARKS]
        if word.text.isalpha()
        and any(_covers(word.box, one.box) for one in words if one not in large)
    }
    return tuple(word for word in words if word not in stamped) if stamped else words


def _covers(box: Box, other: Box) -> bool:
    across = box.left < other.right and other.left < box.right
    return across and box.top < (other.top + other.bottom) / 2 < box.bottom


def _row(number: int, words: list[Word], shape: float, *, ocr: bool) -> _Row:
    text, starts, kept = "", [], list[Word]()
    for word in words:
        if kept:
            box, last = word.box, kept[-1].box
            height = min(box.bottom - box.top, last.bottom - last.top) / shape
            if word.text == kept[-1].text and box.left - last.left < height * 0.15:
                continue  # Printed twice over, for bold.
            space = height * _WIDE_GAP
            if ocr:
                # OCR boxes hug the ink, so a typewriter's single space can look wide.
                ink = box.right - box.left + last.right - last.left
                space = max(space, ink / len(word.text + kept[-1].text) * _WIDE_GAP_IN_LETTERS)
            text += "\t" if box.left - last.right > space else " "
        starts.append(len(text))
        kept.append(word)
        text += word.text
    return _Row(number, text, starts, kept)


def _filled(grid: Grid, rows: list[_Row]) -> Grid:
    texts = [row.text for row in rows]
    lost_points, flat = has_lost_points(texts), is_flat(texts)
    size = (grid.page.width, grid.page.height) if grid.page else (1, 1)
    cells = [
        list(_cells_of(row, tidied(row.text, lost_points=lost_points, ocr=grid.ocr), flat, *size))
        for row in rows
    ]
    if grid.page is None and sum(len(row) == 1 for row in cells) > len(cells) * 0.8:
        cells, flat = _reflowed(cells), True
    grid = replace(grid, rows=_linked(cells), aligned=grid.aligned and not flat, flat=flat)
    for cell in grid.cells() if grid.ocr else ():
        if cell.kind == "text":
            priced = cell.after is not None and cell.labels_a_number and "." in cell.after.text
            cell.text = respelled(cell.text, cell.confidence, labels_an_amount=priced)
            cell.meaning = meaning_of(cell.text)
    return grid if flat else _unwrapped(grid)


def _cells_of(row: _Row, text: str, flat: bool, width: float, height: float) -> Iterator[Cell]:
    for kind, start, stop, value in pieces_of(text, flat=flat):
        first, last = bisect_right(row.starts, start) - 1, bisect_right(row.starts, stop - 1) - 1
        words = row.words[first : last + 1]
        box = words[0].box
        yield Cell(
            kind,
            text[start:stop],
            Decimal(0) if value is None else value,
            meaning_of(text[start:stop]) if kind == "text" else NOTHING,
            _across(words[0], start - row.starts[first]) * width,
            box.top * height,
            _across(words[-1], stop - row.starts[last]) * width,
            box.bottom * height,
            (box.bottom - box.top) * height,
            min(word.confidence for word in words),
            row.line,
            (start, stop),
        )


def _across(word: Word, offset: int) -> float:
    return word.box.left + (word.box.right - word.box.left) * min(1, offset / len(word.text))


def _reflowed(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Text copied out of a PDF may have one cell to a line. Its values rejoin their labels."""
    joined: list[list[Cell]] = []
    for row in rows:
        if joined and joined[-1] and row and row[0].kind != "text":
            last = joined[-1][-1]
            shift = last.right + _LETTER_WIDTH - row[0].left
            joined[-1] += [
                replace(c, left=c.left + shift, right=c.right + shift, top=last.top) for c in row
            ]
        else:
            joined.append(row)
    return joined


def _linked(rows: list[list[Cell]]) -> list[list[Cell]]:
    rows = [row for row in rows if row]
    for number, row in enumerate(rows):
        neighbours = [None, *row, None]
        for at, cell in enumerate(row):
            cell.row, cell.before, cell.after = number, neighbours[at], neighbours[at + 2]
    return rows


def _unwrapped(grid: Grid) -> Grid:
    """Joins a heading or label that is set on two lines. The lower half stands for both."""
    absorbed = set()
    for upper in grid.cells():
        if upper.kind != "text" or len(upper.text) > 20 or upper.text.endswith(":"):
            continue
        if upper.after is not None and upper.after.kind != "text":
            continue
        lower = grid.below(upper, _WRAP_GAP)
        if lower is None or lower.kind != "text":
            continue
        whole = meaning_of(f"{upper.text} {lower.text}")
        if whole.is_term and not _is_title_over(upper, lower, whole):
            lower.text, lower.meaning, lower.top = f"{upper.text} {lower.text}", whole, upper.top
            if not (upper.meaning.span and lower.meaning.column):
                lower.left, lower.right = min(upper.left, lower.left), max(upper.right, lower.right)
            absorbed.add(upper)
    return grid.without(absorbed)


def _is_title_over(upper: Cell, lower: Cell, whole: Meaning) -> bool:
    """Whether these are two things that only happen to read as one: "Taxes" over "Current"."""
    if lower.labels_a_number and (not whole.total or lower.meaning.span):
        return True
    if upper.meaning.fact in ("employee", "employer") and whole.fact in ("other", None):
        return not whole.column and not whole.section
    is_title = upper.meaning.section is not None and upper.text.lower() != "pay"
    return is_title and bool(lower.meaning.column or lower.meaning.section or lower.labels_a_number)
