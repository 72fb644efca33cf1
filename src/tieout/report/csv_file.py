"""CSV: a row for each result, with a column for each field that any of them has."""

import codecs
import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from operator import itemgetter
from typing import Any, BinaryIO

from tieout.core.results import Cell, Result, Section
from tieout.report.about import RunInfo
from tieout.report.display import safe
from tieout.report.flat import AFTER_FIELDS, BEFORE_FIELDS, field_columns, flat_row, list_rows
from tieout.report.spool import Rank, by_rank, rank_of

# `safe` leaves no control character in a cell, so one can stand between them.
_BETWEEN = "\x1f"
_LINE_END = b"\r\n"
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_FORMULA_CELL = re.compile(f"{_BETWEEN} *[{re.escape(''.join(_FORMULA_STARTS))}]")
# Quick ways to write the types of cell that need no quoting or guarding.
_UNCHECKED: dict[type, Callable[[Any], str]] = {
    int: str,
    Decimal: str,
    date: date.isoformat,
    bool: {True: "true", False: "false"}.__getitem__,
}


def csv_row(result: Result) -> tuple[Rank, tuple[str, ...], bytes]:
    """A result's rank, the names of its fields, and its cells under those headings."""
    return rank_of(result), field_columns(result), _joined(flat_row(result))


def write_csv(
    rows: Iterable[tuple[Rank, tuple[str, ...], bytes]], stream: BinaryIO, about: RunInfo
) -> None:
    """Writes the rows of `csv_row`, most urgent first.

    The headings are known only after the last row. So each row is spooled with a mark for its own
    set of fields, and is widened to all the headings as it is written.
    """
    layouts: dict[tuple[str, ...], bytes] = {}
    between, all_ascii = _BETWEEN.encode(), True

    def marked() -> Iterator[tuple[Rank, bytes]]:
        nonlocal all_ascii
        for rank, fields, cells in rows:
            all_ascii = all_ascii and cells.isascii()
            mark = layouts.get(fields) or layouts.setdefault(fields, b"%d" % len(layouts))
            yield rank, cells + between + mark

    with by_rank(marked()) as marked_rows:
        every = tuple(dict.fromkeys(name for fields in layouts for name in fields))
        narrower = {mark: _widener(own, every) for own, mark in layouts.items() if own != every}
        if about.for_excel and not all_ascii:
            stream.write(codecs.BOM_UTF8)
        headings = map(_quoted, (*BEFORE_FIELDS, *every, *AFTER_FIELDS))
        stream.write(",".join(headings).encode() + _LINE_END)
        for cells, _, mark in (row.rpartition(between) for row in marked_rows):
            if mark in narrower:
                line = b",".join(narrower[mark]([*cells.split(between), b""]))
            else:
                line = cells.replace(between, b",")
            stream.write(line + _LINE_END)


def _widener(own: Sequence[str], every: Sequence[str]) -> Callable[[list[bytes]], Iterable[bytes]]:
    """A function that spreads a row's cells under all the headings.

    The row must end in an extra blank cell, which fills the fields that it lacks.
    """
    positions = {name: at for at, name in enumerate((*BEFORE_FIELDS, *own, *AFTER_FIELDS))}
    return itemgetter(
        *(positions.get(name, -1) for name in (*BEFORE_FIELDS, *every, *AFTER_FIELDS))
    )


def write_list(section: Section, stream: BinaryIO, about: RunInfo) -> None:
    rows = [list(map(cell_text, row)) for row in list_rows(section)]
    if about.for_excel and not all(cell.isascii() for row in rows for cell in row):
        stream.write(codecs.BOM_UTF8)
    csv.writer(codecs.getwriter("utf-8")(stream)).writerows(rows)


def _joined(cells: list[Cell]) -> bytes:
    """The cells as CSV text, parted by `_BETWEEN`. Few need a change, so all are tested at once."""
    texts = [
        cell
        if type(cell) is str
        else ""
        if cell is None
        else _UNCHECKED.get(type(cell), cell_text)(cell)
        for cell in cells
    ]
    whole = "".join(texts)
    # str() writes a rounded amount as 1E+3.
    is_plain = whole.isprintable() and "E+" not in whole
    if not is_plain or _FORMULA_CELL.search(_BETWEEN + _BETWEEN.join(texts)):
        texts = [_quoted(cell_text(cell)) for cell in cells]
    elif "," in whole or '"' in whole:
        texts = [_quoted(text) if "," in text or '"' in text else text for text in texts]
    return _BETWEEN.join(texts).encode()


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text


def cell_text(cell: Cell) -> str:
    if isinstance(cell, str):
        text = safe(cell)
        # A leading apostrophe keeps a spreadsheet from taking text for a formula.
        return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return "true" if cell else "false"
    return f"{cell:f}" if isinstance(cell, Decimal) else str(cell)
