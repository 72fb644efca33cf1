"""Splits a table's lines into columns of cells, once."""

import csv
import re
from array import array
from collections.abc import Iterator, Sequence, Set
from itertools import chain
from typing import NamedTuple

from tieout.core.slices import picked
from tieout.intake.text import TextDocument

_FORMULA_TEXT = re.compile(r'="([^"]*)"')
_LINES_IN_A_CELL = 200
# Regular lines are split in bulk. A batch with an odd line in it is split line by line.
_LINES_AT_ONCE = 1000
# A column with more different cells than this has hardly any to share.
_MOST_SHARED = 150_000
# A column with more is shared last, by itself. Its strings then lie together in memory, which
# halves the time to look them up.
_MOST_SHARED_AT_ONCE = 2000


class Split(NamedTuple):
    """The record that starts on some line."""

    cells: list[str]
    last_line: int
    open_quote: bool = False


class SplitRows(NamedTuple):
    """The records under the headings, each padded or cut to their number."""

    columns: list[list[str]]
    distinct: list[Set[str] | None]
    """Each column's different cells, where splitting has found them already."""
    lines: Sequence[int]
    """The line on which each record starts."""
    misfits: dict[int, Split]
    """By line, the records with an open quotation, too few cells, or filled cells to spare."""


def split_cells(line: str, separator: str) -> list[str] | None:
    """The cells of one line, or None when a quotation is still open at its end."""
    if '"' not in line:
        return line.split(separator)
    try:
        # A quotation that is still open swallows the second line.
        rows = list(csv.reader((line, ""), delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return None
    if len(rows) < 2:
        return None
    return [_FORMULA_TEXT.sub(r"\1", cell) for cell in rows[0]] if '="' in line else rows[0]


def record_at(document: TextDocument, separator: str, line: int, width: int) -> Split:
    """The record that starts on this line. A quoted cell may run over several lines."""
    if document.cells is not None:
        return Split(document.cells[line - 1], line)
    lines = document.lines
    text, last = lines[line - 1], line
    while (cells := split_cells(text, separator)) is None:
        is_lost = last == len(lines) or last - line > _LINES_IN_A_CELL
        if is_lost or _is_next_row(lines[last].split(separator), width):
            return Split(
                [c.strip() for c in lines[line - 1].split(separator)], line, open_quote=True
            )
        text, last = f"{text}\n{lines[last]}", last + 1
    return Split(list(map(str.strip, cells)), last)


def _is_next_row(cells: Sequence[str], width: int) -> bool:
    """Whether a line inside an open quotation is plainly the next row instead."""
    is_id = " " not in cells[0].strip() and any(map(str.isdigit, cells[0]))
    return len(cells) >= width and is_id


class _Stripped(dict[str, str]):
    """Gives a cell without its padding, and the same string each time."""

    def __missing__(self, cell: str) -> str:
        stripped = self[cell] = cell.strip()
        return stripped


class _Column:
    """A column's stripped cells. Equal cells share one string, to save memory."""

    def __init__(self) -> None:
        self.cells: list[str] = []
        self._shared = _Stripped()
        self._put_off: list[str | Sequence[str]] = []
        """Batches that wait for `finish`: as one text, unless a cell has a line feed."""

    def extend(self, cells: Sequence[str]) -> None:
        if len(self._shared) < _MOST_SHARED_AT_ONCE:
            self._share(cells)
        else:
            text = "\n".join(cells)
            self._put_off.append(text if text.count("\n") < len(cells) else cells)

    def finish(self) -> Set[str] | None:
        """Takes in what was put off, and returns the different cells unless they are too many."""
        for batch in self._put_off:
            self._share(batch.split("\n") if isinstance(batch, str) else batch)
        shared, self._shared, self._put_off = self._shared, _Stripped(), []
        return frozenset(shared.values()) if len(shared) < _MOST_SHARED else None

    def _share(self, cells: Sequence[str]) -> None:
        if len(self._shared) >= _MOST_SHARED:
            self.cells += map(str.strip, cells)
        elif cells[0] == cells[-1] and cells.count(cells[0]) == len(cells):
            self.cells += [self._shared[cells[0]]] * len(cells)
        else:
            self.cells += picked(self._shared, cells)


def split_body(document: TextDocument, separator: str, first_line: int, width: int) -> SplitRows:
    """Splits all the lines from `first_line` on into `width` columns."""
    columns = [_Column() for _ in range(width)]
    starts: list[Sequence[int]] = []
    misfits: dict[int, Split] = {}
    line, end = first_line, len(document.lines) + 1
    while line < end:
        span = range(line, min(line + _LINES_AT_ONCE, end))
        if not document.cells and (found := _regular(document, separator, span, width)):
            starts.append(span)
            line = span.stop
        else:
            records = dict(_records(document, separator, span, width))
            misfits |= {at: record for at, record in records.items() if _is_misfit(record, width)}
            rows = ((record.cells + [""] * width)[:width] for record in records.values())
            found = list(zip(*rows, strict=True))
            starts.append(array("I", records))
            line = records[starts[-1][-1]].last_line + 1
        for column, cells in zip(columns, found, strict=True):
            # A sheet's cells are typed, and a number must not share the string of a text.
            (column.cells.extend if document.cells else column.extend)(cells)
    every = range(first_line, end)
    distinct = [None if document.cells else column.finish() for column in columns]
    return SplitRows(
        columns=[column.cells for column in columns],
        distinct=distinct,
        lines=every if len(columns[0].cells) == len(every) else array("I", chain(*starts)),
        misfits=misfits,
    )


def _regular(
    document: TextDocument, separator: str, span: range, width: int
) -> Sequence[Sequence[str]] | None:
    """The columns of lines that are each one whole record; None if any is not."""
    text = document.text_of(span)
    quoted: dict[int, list[str]] = {}
    if '"' in text:
        lines = document.lines[span.start - 1 : span.stop - 1]
        if '="' in text or not (quoted := _quoted_rows(lines, separator, width)):
            return None
        blank = separator * (width - 1)
        text = "\n".join([blank if at in quoted else line for at, line in enumerate(lines)])
    # With each line's end as a cell of its own, one split also shows that the lines are even.
    cells, step = text.replace("\n", f"{separator}\n{separator}").split(separator), width + 1
    ends = cells[width::step]
    if len(cells) + 1 != len(span) * step or ends.count("\n") != len(ends):
        return None
    for at, row in quoted.items():
        cells[at * step : at * step + width] = row
    return [cells[position::step] for position in range(width)]


def _quoted_rows(lines: Sequence[str], separator: str, width: int) -> dict[int, list[str]]:
    """The cells of the lines with a quotation mark, by position. Empty if any is no whole row."""
    quoted = {at: line for at, line in enumerate(lines) if '"' in line}
    reader = csv.reader(quoted.values(), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows = list(reader)
    except csv.Error:
        return {}
    is_even = len(rows) == len(quoted) and set(map(len, rows)) == {width}
    return dict(zip(quoted, rows, strict=True)) if is_even else {}


def _records(
    document: TextDocument, separator: str, lines: range, width: int
) -> Iterator[tuple[int, Split]]:
    """The records that start on these lines, each with its first line."""
    line = lines.start
    while line < lines.stop:
        record = record_at(document, separator, line, width)
        yield line, record
        line = record.last_line + 1


def _is_misfit(record: Split, width: int) -> bool:
    return record.open_quote or len(record.cells) < width or any(record.cells[width:])
