"""Pages as words with their places, from a PDF's text layer or from OCR."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

from tieout.core.evidence import Box
from tieout.core.words import listed, runs_of

# In heights of the text: the gap that starts a row, and how far one row's words may stray.
_NEXT_ROW = 0.6
_WITHIN_A_ROW = 0.55


class Word(NamedTuple):
    """A word with its box on the page, and OCR's confidence in it from 0 to 1."""

    text: str
    box: Box
    confidence: float = 1.0
    rivals: tuple[str, ...] = ()
    """How else OCR could have read a figure, with one digit changed."""


class Page(NamedTuple):
    """An upright page. `width` and `height` give its shape, in points or pixels."""

    number: int
    width: float
    height: float
    words: tuple[Word, ...]
    ocr: bool = False
    turn: int = 0
    """Degrees clockwise that bring the file's own picture of the page upright."""
    warp: tuple[float, ...] = ()
    """What then levels a skewed picture: eight perspective coefficients on the unit square."""
    unread: bool = False
    """It is a picture that is not blank, and OCR can make out no text in it."""

    @property
    def is_blank(self) -> bool:
        return not self.words and not self.unread


class PagedDocument(NamedTuple):
    """A PDF or picture, as its pages."""

    source: str
    pages: tuple[Page, ...]


def pages_named(numbers: Sequence[int]) -> str:
    """Rising page numbers as a sentence gives them: "pages 1 and 4-6"."""
    return f"page{'s' if numbers[1:] else ''} {listed(runs_of(numbers))}"


def rows_of(page: Page) -> list[list[Word]]:
    """The words in rows from the top, each from the left, in whatever order they were drawn."""
    if not page.words:
        return []
    words = sorted(page.words, key=lambda word: word.box.top + word.box.bottom)
    middles = [(word.box.top + word.box.bottom) / 2 for word in words]
    heights = [word.box.bottom - word.box.top for word in words]
    gaps = [0.0, *(lower - upper for upper, lower in pairwise(middles))]
    starts = [at for at, gap in enumerate(gaps) if at == 0 or gap > heights[at] * _NEXT_ROW]
    pending = list(zip(starts, [*starts[1:], len(words)], strict=True))[::-1]
    rows = []
    while pending:
        first, stop = pending.pop()
        usual_height = median_high(heights[first:stop])
        if middles[stop - 1] - middles[first] <= usual_height * _WITHIN_A_ROW:
            rows.append(sorted(words[first:stop], key=lambda word: word.box.left))
        else:
            # Tables side by side may be set on different baselines: part them where most apart.
            cut = max(range(first + 1, stop), key=gaps.__getitem__)
            pending += [(cut, stop), (first, cut)]
    return rows
