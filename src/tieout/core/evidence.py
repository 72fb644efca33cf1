"""Where a value stands in its source."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple


class Box(NamedTuple):
    """A rectangle on the upright page, as fractions of its width and height from the top left."""

    left: float
    top: float
    right: float
    bottom: float


class Evidence(NamedTuple):
    """An exact quotation. `line` and `page` count from 1; in a workbook `line` is the row."""

    source: str
    """The file, by the name that results give it."""
    line: int | None
    quote: str
    page: int | None = None
    box: Box | None = None
    sheet: str | None = None

    @property
    def place(self) -> str:
        return place_of(self.source, self.line, page=self.page, sheet=self.sheet)

    @property
    def spot(self) -> Hashable:
        """A key that all quotations of one line, or of one box on a page, have in common."""
        return self.source, self.sheet, self.page, self.box or self.line


def place_of(
    source: str, line: int | None = None, *, page: int | None = None, sheet: str | None = None
) -> str:
    """A place as a person would look for it: "book.xlsx, sheet Receipts, row 12"."""
    parts = [source]
    if sheet is not None:
        parts.append(f"sheet {sheet}")
    if page is not None:
        parts.append(f"page {page}")
    elif line is not None:
        parts.append(f"{'line' if sheet is None else 'row'} {line}")
    return ", ".join(parts)


def file_name(source: str) -> str:
    """A source or place without its folders, whichever system wrote the path."""
    return source.replace("\\", "/").rpartition("/")[2]


def sources_of(evidence: Iterable[Evidence], *, after: Iterable[str] = ()) -> tuple[str, ...]:
    """The files that are quoted, in order and once each, following those in `after`."""
    return tuple(dict.fromkeys((*after, *(cited.source for cited in evidence))))
