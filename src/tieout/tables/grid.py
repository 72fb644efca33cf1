"""Finds where a table stands in a text or a sheet: its separator, title and headings."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import NamedTuple

from tieout.core import limits
from tieout.core.words import fold
from tieout.intake.text import TextDocument
from tieout.tables.arithmetic import arithmetic_of
from tieout.tables.fields import Field, bill_of, content_of
from tieout.tables.legends import Legend, fields_of, footnotes_in
from tieout.tables.matches import Printed
from tieout.tables.shape import VALUES, RowClass, Shape, is_label, shape_of
from tieout.tables.splitting import record_at, split_body, split_cells
from tieout.tables.struck import OF_STRIKING, cancelled_lines
from tieout.tables.titles import month_of, year_in
from tieout.tables.words import HARMLESS, LONGEST_HEADING

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 40
_ROWS_COMPARED = 30
_LINES_SEARCHED = 100
_WORDS_IN_A_CLAUSE = 4
_LARGEST_COUNT = 24
_NARROWEST_CENTRED = 3
# This many months, or bills, in one row are a series of headings.
_FEWEST_ALIKE = 3
# A table of words alone has at least this many rows and columns.
_SMALLEST_UNTYPED = 3
# For a month whose year does not matter. It has a 29th of February.
_ANY_YEAR = 2000
# "Case: TK-12" heads the first group, and is no second row of headings.
_STATED_ID = re.compile(r"[^\W\d][^:\d]*:\s*\S*\d")

Headings = Sequence[tuple[str, ...]]
"""For each column, the ways to read its heading, the fullest first."""


class Fit(NamedTuple):
    """How well some headings fit the best of the known tables."""

    complete: bool
    known: int
    """How many of the headings have a role."""


class Grid:
    """A table as it is printed, before anything is known of what it means."""

    def __init__(
        self, document: TextDocument, separator: str, lines: range, headings: Headings
    ) -> None:
        self.document = document
        self.separator = separator
        self.heading_lines = lines
        self.headings = headings
        self.legends: Sequence[Legend] = ()
        """Its workbook's keys to codes, or those of a file beside it."""
        self.whole: Sequence[Sequence[str]] = ()
        """Each line's cells, where the line holds more than this table's row."""
        self.card_lines: Sequence[int] = ()
        """The lines among the rows that hold a further card's labels and values."""

    def cells_at(self, line: int) -> list[str]:
        return record_at(self.document, self.separator, line, len(self.headings)).cells

    @cached_property
    def title(self) -> list[str]:
        """The text of each row above the headings."""
        rows = map(self.cells_at, range(1, self.heading_lines.start))
        return [", ".join(filter(None, cells)) for cells in rows]

    @cached_property
    def shape(self) -> Shape:
        first_line, width = self.heading_lines.stop, len(self.headings)
        body = split_body(self.document, self.separator, first_line, width)
        printed = [self.cells_at(line) for line in self.heading_lines]
        classed: dict[int, RowClass] = dict.fromkeys(self.card_lines, "remark")
        classed.update(dict.fromkeys(cancelled_lines(self.document, first_line), "struck out"))
        return shape_of(body, self.headings, printed, self.title, classed)

    @cached_property
    def footnotes(self) -> list[Legend]:
        """The keys to codes that stand above or under its rows."""
        remarks = (line for line, kind in self.shape.others.items() if kind == "remark")
        rows = map(self.cells_at, (*range(1, self.heading_lines.start), *remarks))
        return footnotes_in(["  ".join(filter(None, cells)) for cells in rows], self.fields)

    @property
    def fields(self) -> list[Field]:
        return self.shape.fields

    @cached_property
    def printed(self) -> Printed:
        # "Struck out means returned" speaks of those rows alone.
        title = ["" if OF_STRIKING.search(line) else line for line in self.title]
        title.append(self.document.sheet or "")
        for key in (*self.legends, *self.footnotes):
            for field in fields_of(key, self.fields):
                field.meanings = {c: key.meanings.get(fold(c), c) for c in field.values}
        return Printed(self.fields, title, arithmetic_of(self.fields))

    @property
    def has_dated_amounts(self) -> bool:
        """Whether it may record money: it has amounts, and dates in its rows, headings or title."""
        dated = any(f.holds in ("date", "time") or "date" in f.words for f in self.fields)
        monthly = sum(month_of(field.heading, _ANY_YEAR) is not None for field in self.fields) > 1
        # Several headings of one year are its months, in a language that is not known.
        years = Counter(filter(None, (year_in([field.heading]) for field in self.fields)))
        monthly = monthly or max(years.values(), default=0) >= _FEWEST_ALIKE
        return (dated or monthly) and any(map(_may_be_money, self.fields))


class RecordGrid(Grid):
    """A table whose records are not printed as rows. Each is cited by the line where it starts."""

    def __init__(
        self,
        document: TextDocument,
        separator: str,
        labels: Sequence[str],
        records: Sequence[tuple[int, Sequence[str]]],
    ) -> None:
        headings = [(label.rstrip(": "),) for label in labels]
        super().__init__(document, separator, range(1, 1), headings)
        fields = [Field(h, [cells[at] for _, cells in records]) for at, h in enumerate(headings)]
        self.shape = Shape(fields, [line for line, _ in records], misfits={}, others={}, totals=[])


def _may_be_money(field: Field) -> bool:
    """Whether a column may be money. Small whole numbers, and those headed otherwise, are not."""
    if not field.is_numeric or field.is_measure:
        return False
    is_plain = field.holds == "amount" or "amount" in field.words
    return is_plain or (max(field.figures) > _LARGEST_COUNT and field.words.isdisjoint(HARMLESS))


def has_cells(document: TextDocument) -> bool:
    """Whether it is a sheet, or its opening lines have anything that could part cells."""
    opening = "".join(document.lines[:_LINES_SEARCHED])
    return document.sheet is not None or any(map(opening.__contains__, _SEPARATORS))


def find_grid(document: TextDocument, fit: Callable[[Headings], Fit]) -> Grid | None:
    """Finds a text's table: the first headings that make a known one, or else the likeliest.

    Headings of no known table count only if rows of data follow them.
    """
    best: tuple[tuple[int, int], Grid] | None = None
    for separator, line, rows in _heading_rows(document):
        one = Grid(document, separator, range(line, line + 1), [(cell,) for cell in rows[0]])
        grid, its_fit = one, fit(one.headings)
        if _is_heading_row(rows[1], of_words=True) and not any(map(_STATED_ID.match, rows[1])):
            two = Grid(document, separator, range(line, line + 2), _joined(rows[0], rows[1]))
            below = fit([(cell,) for cell in rows[1]])
            if _is_one_heading(rows[0], rows[1], its_fit, below, fit(two.headings)):
                grid, its_fit = two, fit(two.headings)
        if its_fit.complete:
            return _within_limits(grid)
        merit = its_fit.known if its_fit.known > 1 else 0, sum(bool(h[0]) for h in grid.headings)
        # Under headings as wide, a row with a date in it is one of their rows.
        is_row = best and merit[1] <= best[0][1] and "date" in map(content_of, rows[0])
        if (best is None or merit > best[0]) and not is_row and _has_body(grid):
            best = merit, grid
    return _within_limits(best[1]) if best else None


def unheaded_grid(
    document: TextDocument, heads: Callable[[Sequence[Field]], Mapping[int, str]]
) -> Grid | None:
    """A table whose first line is data, under the headings that its first rows suggest."""
    lines = list(filter(str.strip, document.lines[:_ROWS_COMPARED]))
    separators = "," if document.sheet else _SEPARATORS
    for separator in filter(lines[0].__contains__, separators) if lines else ():
        rows = _split(lines, separator)
        if len({*map(len, rows)}) > 1 or "date" not in map(content_of, rows[0]):
            continue
        # A title may have a date too. The headings then follow it.
        if any(_is_heading_row(r, of_words=True) and sum(map(bool, r)) * 2 > len(r) for r in rows):
            continue
        if named := heads([Field(("",), list(cells)) for cells in zip(*rows, strict=True)]):
            headings = [(named.get(at, f"Column {at + 1}"),) for at in range(len(rows[0]))]
            return _within_limits(Grid(document, separator, range(1, 1), headings))
    return None


def _split(lines: Sequence[str], separator: str) -> list[list[str]]:
    """Each line's cells, stripped. A line that leaves a quotation open has none."""
    return [[cell.strip() for cell in split_cells(line, separator) or ()] for line in lines]


def _within_limits(grid: Grid) -> Grid:
    place = grid.document.place(grid.heading_lines.start)
    limits.enforce(len(grid.headings), limits.COLUMNS, "columns", place, "Remove unused ones")
    return grid


def _heading_rows(document: TextDocument) -> Iterator[tuple[str, int, list[list[str]]]]:
    """Each row that could be headings: its separator, its line, and its cells with the next's."""
    lines = document.lines[: _TITLE_ROWS + 1]
    separators = [*filter("".join(lines).__contains__, "," if document.sheet else _SEPARATORS)]
    for number, line in enumerate(lines[:_TITLE_ROWS] if separators else (), 1):
        for separator in filter(line.__contains__, separators):
            rows = _split([line, *lines[number : number + 1], ""][:2], separator)
            if not _is_prose(*rows) and _is_heading_row(rows[0]) and not _names_a_group(*rows):
                yield separator, number, rows


def _is_prose(cells: Sequence[str], below: Sequence[str]) -> bool:
    """Whether the line is a sentence with a comma in it, and no row stands under it."""
    is_wordy = sum(len(cell.split()) for cell in cells) >= _WORDS_IN_A_CLAUSE * len(cells) > 0
    return len(below) < 2 and is_wordy and cells[-1].endswith((".", "!", "?"))


def _names_a_group(cells: Sequence[str], below: Sequence[str]) -> bool:
    """Whether the row names a group above its headings, as "Account #, B-12, Name, Ada" does."""
    label, value, *_ = filter(None, cells)
    is_id = content_of(value) in ("id", "whole") and not month_of(value, _ANY_YEAR)
    return is_label(label) and is_id and _is_heading_row(below, of_words=True)


def _is_heading_row(cells: Sequence[str], *, of_words: bool = False) -> bool:
    """Whether the cells could be headings: most are words, or with `of_words` all are."""
    filled = [cell for cell in cells if cell]
    others = [cell for cell in filled if not bill_of(cell)]
    if len({*filled} - {*others}) >= _FEWEST_ALIKE and all(
        content_of(cell) == "words" for cell in others
    ):
        filled = others or filled
    # "A/C:, B12, Name:, Ada Marlow" is labels beside their values.
    # A label may have no value, but no value lacks its label.
    labels = [cell.endswith(":") for cell in filled]
    if not all(labels) and all(map(any, pairwise([False, *labels]))):
        return False
    words = [c for c in filled if content_of(c) not in VALUES and len(c) <= LONGEST_HEADING]
    months = {month for cell in filled if (month := month_of(cell, _ANY_YEAR))}
    # A row of data may hold several dates too, but beside an id or a number.
    if any(content_of(c) in ("id", "whole") and not month_of(c, _ANY_YEAR) for c in filled[:2]):
        months = set()
    if len(months) >= _FEWEST_ALIKE or (len(months) == 2 and len(words) >= len(filled) - 2):
        words += [cell for cell in filled if cell not in words and month_of(cell, _ANY_YEAR)]
    of_data = ("amount", "id") if of_words else ("amount",)
    if any(content_of(cell) in of_data and not month_of(cell, _ANY_YEAR) for cell in filled):
        return False
    return len(words) >= 2 and len(words) * (1 if of_words else 2) >= len(filled) + (not of_words)


def _joined(upper: Sequence[str], lower: Sequence[str]) -> Headings:
    """Two rows of headings as one. A merged cell above covers the blanks to its right."""
    headings: list[tuple[str, ...]] = []
    spanning, upper = "", _left_aligned(upper, lower)
    for above, below, beside in zip_longest(upper, lower, [*upper[1:], "end"], fillvalue=""):
        spanning = above or (spanning if below else "")
        readings = [f"{above} {below}".strip(), f"{spanning} {below}".strip(), below]
        # A heading that spans nothing may be whole without the line below it.
        readings += [above] if beside and " " in above else []
        headings.append(tuple(dict.fromkeys(filter(None, readings))) or ("",))
    return headings


def _left_aligned(upper: Sequence[str], lower: Sequence[str]) -> Sequence[str]:
    """The upper headings, each moved from the middle of the columns that it spans to the first."""
    below = [at for at, cell in enumerate(lower[: len(upper)]) if cell]
    above = [at for at in below if upper[at]]
    width = len(below) // len(above) if above[1:] else 0
    if width < _NARROWEST_CENTRED or below != [*range(below[0], below[0] + width * len(above))]:
        return upper
    starts = below[::width]
    if not any(above == below[middle::width] for middle in ((width - 1) // 2, width // 2)):
        return upper
    moved = dict.fromkeys(above, "") | {s: upper[at] for s, at in zip(starts, above, strict=True)}
    return [moved.get(at, cell) for at, cell in enumerate(upper)]


def _is_one_heading(
    upper: Sequence[str], lower: Sequence[str], above: Fit, below: Fit, both: Fit
) -> bool:
    """Whether two rows of words are one row of headings, not a title or a row of data."""
    are_units = all(cell[0] + cell[-1] in ("()", "[]") for cell in lower if cell)
    pairs = pairwise(zip(upper, lower, strict=False))
    is_spanned = any(all(left) and under and not over for left, (over, under) in pairs)
    if both > max(above, below) or (
        both.complete and above.complete and (below.known > 1 or are_units or is_spanned)
    ):
        return True
    is_even = sum(map(bool, upper)) * 2 >= len(upper) == len(lower)
    is_title = any(cell.endswith(":") or content_of(cell) != "words" for cell in upper if cell)
    return is_even and not is_title and not above.complete and both >= below


def _has_body(grid: Grid) -> bool:
    """Whether most rows below have the headings' width, and some column holds one kind of value."""
    document, width = grid.document, len(grid.headings)
    last = min(grid.heading_lines.stop + _ROWS_COMPARED, len(document.lines) + 1)
    rows = map(grid.cells_at, range(grid.heading_lines.stop, last))
    full = [cells for cells in rows if sum(map(bool, cells)) > 1]
    # Some banks end each row, but not the headings, with one more separator.
    even = [c[:width] for c in full if len(c) == width or c[width:] == [""]]
    if not even or len(even) * 2 < len(full):
        return False
    columns = (Field(("",), list(cells)) for cells in zip(*even, strict=True))
    typed = [c for c in columns if c.holds != "words" and len(c.sample) * 2 > len(even)]
    # Prose has commas too, and a form has labels beside its values.
    is_block = len(even) == len(full) and min(len(full), width) >= _SMALLEST_UNTYPED
    return bool(typed) or (document.sheet is None and is_block)
