"""Splits a table's lines into columns of cells, once."""

import csv
import re
from array import array
from collections.abc import Sequence
from operator import methodcaller
from typing import NamedTuple

from tieout.intake.text import TextDocument

_FORMULA_TEXT = re.compile(r'="([^"]*)"')
_LINES_IN_A_CELL = 200
# Regular lines are split in bulk. A batch with an odd line in it is split line by line.
_LINES_AT_ONCE = 2000
# Equal cells share one string, until a column proves to have hardly any.
_MOST_SHARED = 150_000


class Split(NamedTuple):
    """The record that starts on some line."""

    cells: list[str]
    last_line: int
    open_quote: bool = False


class Body(NamedTuple):
    """The records under the headings, each padded or cut to their number."""

    columns: list[list[str]]
    lines: "array[int]"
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
    if document.cells is not None:
        return Split(document.cells[line - 1], line)
    lines = document.lines
    text, last = lines[line - 1], line
    while (cells := split_cells(text, separator)) is None:
        is_lost = last == len(lines) or last - line > _LINES_IN_A_CELL
        if is_lost or _is_next_row(lines[last].split(separator), width):
            return Split([c.strip() for c in lines[line - 1].split(separator)], line, True)
        text, last = f"{text}\n{lines[last]}", last + 1
    return Split(list(map(str.strip, cells)), last)


def _is_next_row(cells: Sequence[str], width: int) -> bool:
    """Whether a line inside an open quotation is plainly the next row instead."""
    is_id = " " not in cells[0].strip() and any(map(str.isdigit, cells[0]))
    return len(cells) >= width and is_id


def split_body(document: TextDocument, separator: str, first_line: int, width: int) -> Body:
    body = Body([[] for _ in range(width)], array("I"), {})
    shared: list[dict[str, str]] = [{} for _ in range(width)]
    line, end = first_line, len(document.lines) + 1
    while line < end:
        stop = min(line + _LINES_AT_ONCE, end)
        batch = document.lines[line - 1 : stop - 1]
        columns = None if document.cells else _regular(batch, separator, width)
        if columns is None:
            columns, line = _one_by_one(document, separator, range(line, stop), body)
        else:
            body.lines.extend(range(line, stop))
            line = stop
        for column, cells, seen in zip(body.columns, columns, shared, strict=True):
            column += map(seen.setdefault, cells, cells) if len(seen) < _MOST_SHARED else cells
    return body


def _regular(lines: list[str], separator: str, width: int) -> Sequence[Sequence[str]] | None:
    """The columns of lines that are each one whole record; None if any is not."""
    text = separator.join(lines)
    if '"' not in text:
        if set(map(methodcaller("count", separator), lines)) != {width - 1}:
            return None
        cells = text.split(separator)
        if _is_padded(text, separator):
            cells = list(map(str.strip, cells))
        return [cells[position::width] for position in range(width)]
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return None
    if '="' in text or len(rows) != len(lines) or set(map(len, rows)) != {width}:
        return None
    return [list(map(str.strip, cells)) for cells in zip(*rows, strict=True)]


def _is_padded(text: str, separator: str) -> bool:
    has_gap = f"{separator} " in text or f" {separator}" in text or text != text.strip()
    return has_gap or not text.replace(separator, "").isprintable()


def _one_by_one(
    document: TextDocument, separator: str, lines: range, body: Body
) -> tuple[Sequence[Sequence[str]], int]:
    """The columns of the records that start on these lines, and the line after the last."""
    width, rows, line = len(body.columns), [], lines.start
    while line < lines.stop:
        record = record_at(document, separator, line, width)
        if record.open_quote or len(record.cells) < width or any(record.cells[width:]):
            body.misfits[line] = record
        rows.append((record.cells + [""] * width)[:width])
        body.lines.append(line)
        line = record.last_line + 1
    return list(zip(*rows, strict=True)), line
