"""The words of a PDF page's own text. Callers hold the lock on pdfium."""

import ctypes
import math
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, TypeAlias

import pypdfium2.raw as pdfium

from tieout.core import limits
from tieout.core.evidence import Box, place_of
from tieout.intake.pages import Page, Word

# Left, bottom, right and top, in the PDF's own space, where y runs upwards.
Edges: TypeAlias = tuple[float, float, float, float]

_WORD = re.compile(r"[^\s\0]+")
_MOST_CHARACTERS = 500_000
_LEVEL_WITHIN_DEGREES = 8
_ASCENT, _DESCENT = 0.88, 0.22
# pdfium marks a hyphen at the end of a line with one of these.
_HYPHENS = str.maketrans("\x02\ufffe\xad", "---")
# Distances are in heights of the text at hand.
_OFF_THE_BASELINE = 0.3
_NARROWEST_LETTER, _WIDEST_LETTER = 0.15, 0.7
_WORD_GAP = 0.3
# A font's stated size is believed between these multiples of a character's box.
_LEAST_SIZE, _MOST_SIZE = 1 / 3, 20
_SURROGATES = range(0xD800, 0xE000)


def text_page(source: str, number: int, page: Any) -> Page:
    """The page turned so that most of its text is upright. Slanted watermarks are left out."""
    layer = page.get_textpage()
    try:
        count = layer.count_chars()
        place = place_of(source, page=number)
        limits.enforce(count, _MOST_CHARACTERS, "characters", place, "Print it to a new PDF")
        by_direction = _words_by_direction(layer.raw, _characters(layer, count))
        recognised = count > 0 and _is_invisible(layer.raw, count // 2)
    finally:
        layer.close()
    shown = page.get_rotation()
    direction = max(by_direction, key=lambda turn: len(by_direction[turn]), default=shown)
    frame = page.get_bbox()
    width, height = frame[2] - frame[0], frame[3] - frame[1]
    if width <= 0 or height <= 0:
        return Page(number, 1, 1, ())
    placed = (
        Word(text, box_on(frame, edges, direction)) for text, edges in by_direction[direction]
    )
    words = tuple(word for word in placed if _is_on_page(word.box))
    if direction % 180:
        width, height = height, width
    return Page(number, width, height, words, ocr=recognised, turn=(direction - shown) % 360)


def box_on(frame: Edges, edges: Edges, turn: int) -> Box:
    """Where the edges fall on the page once it is turned clockwise."""
    x, y = frame[0], frame[3]
    width, height = frame[2] - x, y - frame[1]
    left, right = (edges[0] - x) / width, (edges[2] - x) / width
    top, bottom = (y - edges[3]) / height, (y - edges[1]) / height
    for _ in range(turn // 90):
        left, top, right, bottom = 1 - bottom, left, 1 - top, right
    return Box(left, top, right, bottom)


def _is_on_page(box: Box) -> bool:
    return box.right > 0 and box.left < 1 and box.top < box.bottom > 0 and box.top < 1


def _is_invisible(layer: Any, index: int) -> bool:
    """Whether the text here is invisible, as that which a scanner's own OCR adds."""
    drawn = (pdfium.FPDFText_GetTextObject(layer, at) for at in range(index, index + 3))
    modes = (pdfium.FPDFTextObj_GetTextRenderMode(text) for text in drawn if text)
    return pdfium.FPDF_TEXTRENDERMODE_INVISIBLE in modes


def _characters(layer: Any, count: int) -> str:
    """The text with one character at each of pdfium's indices."""
    text: str = layer.get_text_range() if count else ""
    if len(text) != count:
        codes = (pdfium.FPDFText_GetUnicode(layer.raw, index) for index in range(count))
        text = "".join(
            chr(code) if code <= sys.maxunicode and code not in _SURROGATES else " "
            for code in codes
        )
    return text.translate(_HYPHENS)


def _words_by_direction(layer: Any, text: str) -> dict[int, list[tuple[str, Edges]]]:
    rect, matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()

    def edges_of(index: int, size: float) -> Edges:
        pdfium.FPDFText_GetLooseCharBox(layer, index, rect)
        height = rect.top - rect.bottom
        if not height * _LEAST_SIZE < size < height * _MOST_SIZE:
            return rect.left, rect.bottom, rect.right, rect.top
        # Fonts misstate their height, or state none, so level text is measured from its baseline.
        pdfium.FPDFText_GetCharOrigin(layer, index, x, y)
        return rect.left, y.value - size * _DESCENT, rect.right, y.value + size * _ASCENT

    found = defaultdict(list)
    for match in _WORD.finditer(text):
        start, stop = match.span()
        pdfium.FPDFText_GetMatrix(layer, start, matrix)
        angle = math.degrees(math.atan2(matrix.b, matrix.a))
        turn = round(angle / 90) * 90
        if abs(angle - turn) > _LEVEL_WITHIN_DEGREES:
            continue
        size = 0 if turn else abs(pdfium.FPDFText_GetFontSize(layer, start) * matrix.d)
        first, last = edges_of(start, size), edges_of(stop - 1, size)
        # Asking for every character's box costs more than all the rest of a check.
        if turn == 0 and _is_one_run(first, last, stop - start):
            found[0].append((_plain(match[0]), (first[0], first[1], last[2], first[3])))
        else:
            boxes = [edges_of(index, size) for index in range(start, stop)]
            found[turn % 360] += _runs(match[0], boxes, sideways=turn % 180 != 0)
    return found


def _is_one_run(first: Edges, last: Edges, length: int) -> bool:
    """Whether a word's first and last letters stand as if all of it were written in one piece."""
    height = first[3] - first[1]
    level = abs(first[1] - last[1]) < height * _OFF_THE_BASELINE
    width, room = last[2] - first[0], length * height
    return level and room * _NARROWEST_LETTER < width < room * _WIDEST_LETTER


def _runs(text: str, boxes: list[Edges], *, sideways: bool) -> Iterator[tuple[str, Edges]]:
    """Parts characters that follow each other in the file but not on the page."""
    start = 0
    for stop in range(1, len(text) + 1):
        if stop == len(text) or _are_apart(boxes[stop - 1], boxes[stop], sideways):
            lefts, bottoms, rights, tops = zip(*boxes[start:stop], strict=True)
            yield _plain(text[start:stop]), (min(lefts), min(bottoms), max(rights), max(tops))
            start = stop


def _are_apart(one: Edges, other: Edges, sideways: bool) -> bool:
    size = one[2] - one[0] if sideways else one[3] - one[1]
    gaps = (one[0] - other[2], other[0] - one[2], one[1] - other[3], other[1] - one[3])
    return max(gaps) > size * _WORD_GAP


def _plain(text: str) -> str:
    """The text without ligatures and full-width forms."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text)
