"""Makes a grid of a page, of a text file or of a workbook's sheet."""

import csv
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import accumulate, pairwise, zip_longest
from statistics import median_high
from typing import NamedTuple

from tieout.core.evidence import Box
from tieout.intake.pages import Page, Word, rows_of
from tieout.intake.text import TextDocument
from tieout.layout.grid import Cell, PageGrid, linked
from tieout.layout.phrases import has_lost_points, is_flat, pieces_of, tidied
from tieout.layout.spelling import respelled
from tieout.layout.vocabulary import NOTHING, Meaning, PaperVocabulary

# Distances are in heights of the text at hand.
_WIDE_GAP = 0.72
_WIDE_GAP_IN_LETTERS = 1.55
_OVERPRINT = 0.15
_WATERMARK_HEIGHT = 2.2
_MOST_WATERMARKS = 20
_WRAP_GAP = 0.6
_LONGEST_WRAPPED_LINE = 20
_LETTER_WIDTH = 0.55
_LINE_PITCH = 1.25
_SHARE_OF_LONE_CELLS_WHEN_COPIED = 0.8
_LETTERS_BETWEEN_SHEET_COLUMNS = 4
_SHEET_NUMBER = re.compile(r"-?\d{1,7}(\.\d+)?")
_YEAR_OR_CODE = re.compile(r"20[0-4]\d|0\d+")
_COMMA_BETWEEN_CELLS = re.compile(r"[^\d\s],\S")
_MIDNIGHT = re.compile(r"(?<=\d{4}-\d\d-\d\d) 00:00:00$")


class _SpacedRow(NamedTuple):
    """A row's words, joined into one text before it is cut into cells."""

    line: int
    text: str
    """With a tab for each wide gap."""
    starts: list[int]
    """Where each word starts in the text."""
    words: Sequence[Word]


class TextPage(NamedTuple):
    """The lines of a text from one form feed to the next. Most texts are one page."""

    document: TextDocument
    number: int
    start: int
    """How many lines come before it."""
    lines: Sequence[str]
    has_form_feeds: bool = False
    """The text has other pages."""
    is_csv: bool = False
    """Commas part its cells, as they do a sheet's."""

    @property
    def is_blank(self) -> bool:
        return not any(map(str.strip, self.lines))

    @property
    def text(self) -> str:
        """All its words, with one space between them."""
        return " ".join(" ".join(self.lines).split())


def is_comma_separated(lines: Sequence[str]) -> bool:
    printed = [line for line in lines if line.strip()]
    return sum(_COMMA_BETWEEN_CELLS.search(line) is not None for line in printed) * 2 > len(printed)


def text_pages(document: TextDocument) -> Iterator[TextPage]:
    breaks = [at for at, line in enumerate(document.lines) if at and "\f" in line]
    for number, (start, stop) in enumerate(pairwise((0, *breaks, len(document.lines))), 1):
        yield TextPage(
            document, number, start, document.lines[start:stop], has_form_feeds=bool(breaks)
        )


def page_grid(source: str, page: Page, vocabulary: PaperVocabulary) -> PageGrid:
    shape = page.width / page.height
    page = page._replace(words=_without_watermark(page.words))
    rows = [
        _row(number, words, shape, ocr=page.ocr) for number, words in enumerate(rows_of(page), 1)
    ]
    empty = PageGrid(
        source=source,
        vocabulary=vocabulary,
        rows=[],
        texts={row.line: row.text for row in rows},
        page=page,
        page_number=page.number,
    )
    return _filled(empty, rows)


def text_grid(page: TextPage, vocabulary: PaperVocabulary) -> PageGrid:
    """The grid of a text or sheet, laid out as a typewriter would. A tab is a wide gap."""
    document = page.document
    lines = _typed_out(page.lines) if page.is_csv or document.sheet else page.lines
    rows = []
    for number, line in enumerate(lines, page.start + 1):
        top, spaced = number * _LINE_PITCH, line.replace("\t", " \t ").expandtabs()
        words = [
            Word(w[0], Box(w.start() * _LETTER_WIDTH, top, w.end() * _LETTER_WIDTH, top + 1))
            for w in re.finditer(r"\S+", spaced)
        ]
        if words:
            rows.append(_row(number, words, 1, ocr=False))
    empty = PageGrid(
        source=document.source,
        vocabulary=vocabulary,
        rows=[],
        texts=dict(enumerate(page.lines, page.start + 1)),
        page_number=page.number,
        has_form_feeds=page.has_form_feeds,
        sheet=document.sheet,
        aligned=not any("\t" in line for line in lines),
        ends_mid_line=document.ends_mid_line
        and page.start + len(page.lines) == len(document.lines),
    )
    return _filled(empty, rows)


def _typed_out(lines: Sequence[str]) -> list[str]:
    """A sheet's rows with their cells in columns."""
    rows = [[_as_shown(cell) for cell in next(csv.reader([line]), [])] for line in lines]
    # A cell alone on its row spills over its neighbours, and says nothing of its column's width.
    shared = [row for row in rows if sum(map(bool, row)) > 1]
    widths = (max(map(len, column)) for column in zip_longest(*shared, fillvalue=""))
    starts = [0, *accumulate(width + _LETTERS_BETWEEN_SHEET_COLUMNS for width in widths)]
    typed = []
    for row in rows:
        line = ""
        for start, cell in zip_longest(starts, row[: len(starts)], fillvalue=""):
            line = line.ljust(int(start)) + str(cell) if cell else line
        typed.append(line)
    return typed


def _as_shown(cell: str) -> str:
    """A sheet's cell as it would be printed: the 3600 that it keeps is 3600.00."""
    cell = _MIDNIGHT.sub("", " ".join(cell.split()))
    if number := _SHEET_NUMBER.fullmatch(cell):
        is_code = _YEAR_OR_CODE.fullmatch(cell)
        return cell if is_code or len(number[1] or "") > len(".00") else f"{Decimal(cell):.2f}"
    return cell


def _without_watermark(words: tuple[Word, ...]) -> tuple[Word, ...]:
    """The words without any large one that lies across others, as a watermark does."""
    heights = [word.box.bottom - word.box.top for word in words]
    tall = median_high(heights) * _WATERMARK_HEIGHT if words else 0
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


def _row(number: int, words: list[Word], shape: float, *, ocr: bool) -> _SpacedRow:
    """Joins a row's words into one text. `shape` is the page's width over its height."""
    text, starts, kept = "", [], list[Word]()
    for word in words:
        if kept:
            box, last = word.box, kept[-1].box
            height = min(box.bottom - box.top, last.bottom - last.top) / shape
            if word.text == kept[-1].text and box.left - last.left < height * _OVERPRINT:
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
    return _SpacedRow(line=number, text=text, starts=starts, words=kept)


def _filled(grid: PageGrid, rows: list[_SpacedRow]) -> PageGrid:
    """The empty grid with these rows cut into cells, and with OCR's misspelt labels mended."""
    texts = [row.text for row in rows]
    lost_points = has_lost_points(texts)
    # With no wide gap anywhere, whatever columns a text had are lost.
    is_gapless = grid.page is None and not any("\t" in text for text in texts)
    grid = replace(
        grid, flat=is_gapless or is_flat(texts), joined={row.line: row.text for row in rows}
    )
    cells = [
        list(_cells_of(grid, row, tidied(row.text, lost_points=lost_points, ocr=grid.ocr)))
        for row in rows
    ]
    lone = sum(len(row) == 1 for row in cells)
    if grid.page is None and lone > len(cells) * _SHARE_OF_LONE_CELLS_WHEN_COPIED:
        cells, grid = _reflowed(cells), replace(grid, flat=True)
    grid = replace(grid, rows=linked(cells), aligned=grid.aligned and not grid.flat)
    for cell in grid.cells() if grid.ocr else ():
        if cell.kind == "text":
            priced = cell.after is not None and cell.labels_a_number and "." in cell.after.text
            cell.text = respelled(
                cell.text, cell.confidence, grid.vocabulary, labels_an_amount=priced
            )
            cell.meaning = grid.vocabulary.meaning_of(cell.text)
    return grid if grid.flat else _unwrapped(grid)


def _cells_of(grid: PageGrid, row: _SpacedRow, text: str) -> Iterator[Cell]:
    width, height = (grid.page.width, grid.page.height) if grid.page else (1, 1)
    for kind, start, stop, value in pieces_of(text, grid.vocabulary, flat=grid.flat):
        first, last = bisect_right(row.starts, start) - 1, bisect_right(row.starts, stop - 1) - 1
        words = row.words[first : last + 1]
        box = words[0].box
        yield Cell(
            kind=kind,
            text=text[start:stop],
            value=Decimal(0) if value is None else value,
            meaning=grid.vocabulary.meaning_of(text[start:stop]) if kind == "text" else NOTHING,
            left=_across(words[0], start - row.starts[first]) * width,
            top=box.top * height,
            right=_across(words[-1], stop - row.starts[last]) * width,
            bottom=box.bottom * height,
            height=(box.bottom - box.top) * height,
            confidence=min(word.confidence for word in words),
            rivals=words[-1].rivals if kind == "number" else (),
            line=row.line,
            offsets=(start, stop),
        )


def _across(word: Word, offset: int) -> float:
    """How far across the page the word's character at `offset` stands."""
    return word.box.left + (word.box.right - word.box.left) * min(1, offset / len(word.text))


def _reflowed(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Puts values back on their label's row, where text copied from a PDF has one to a line."""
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


def _unwrapped(grid: PageGrid) -> PageGrid:
    """Joins a heading or label that is set on two lines. The lower half stands for both."""
    absorbed = set()
    for upper in grid.cells():
        if upper.kind != "text" or len(upper.text) > _LONGEST_WRAPPED_LINE:
            continue
        if upper.text.endswith((":", " -")) or (upper.after and upper.after.kind != "text"):
            continue
        lower = grid.below(upper, _WRAP_GAP)
        if lower is None or lower.kind != "text":
            continue
        whole = grid.vocabulary.meaning_of(f"{upper.text} {lower.text}")
        if whole.is_term and not _is_title_over(upper, lower, whole, grid.vocabulary):
            lower.text, lower.meaning, lower.top = f"{upper.text} {lower.text}", whole, upper.top
            if not (upper.meaning.span and lower.meaning.column):
                lower.left, lower.right = min(upper.left, lower.left), max(upper.right, lower.right)
            absorbed.add(upper)
    return grid.without(absorbed)


def _is_title_over(upper: Cell, lower: Cell, whole: Meaning, vocabulary: PaperVocabulary) -> bool:
    """Whether two stacked phrases only happen to read as one: "Taxes" over "Current"."""
    traits = vocabulary.traits
    heads_a_list = upper.meaning.span and not (upper.before or upper.after) and lower.meaning.total
    if lower.labels_a_number and (not whole.total or lower.meaning.span or heads_a_list):
        return True
    if traits.numbers_its_boxes and whole.fact is not None:
        if whole.fact == upper.meaning.fact:
            return lower.meaning.fact not in (whole.fact, "name")
        has_its_value = upper.meaning.fact and upper.after and not upper.after.meaning.is_term
        if lower.text[0].isdigit() or (has_its_value and lower.meaning.fact == whole.fact):
            return True
    if upper.meaning.fact in traits.parties and whole.fact in ("other", None):
        return not whole.column and not whole.section
    is_title = upper.meaning.section is not None and upper.text.lower() not in traits.weak_titles
    return is_title and bool(lower.meaning.column or lower.meaning.section or lower.labels_a_number)
