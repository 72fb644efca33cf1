"""CSV: a row for each result, with a column for each field that any of them has."""

import codecs
import csv
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from decimal import Decimal
from typing import Any, BinaryIO

from tieout.core.results import Cell, Result, Section
from tieout.report.about import RunInfo
from tieout.report.display import safe
from tieout.report.flat import AFTER_FIELDS, BEFORE_FIELDS, field_columns, flat_row, list_rows
from tieout.report.spool import Rank, by_rank, rank_of

# `safe` leaves no control character in a cell, so one can stand between them.
_BETWEEN = "\x1f"
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_FORMULA_CELL = re.compile(f"{_BETWEEN} *[{re.escape(''.join(_FORMULA_STARTS))}]")
_UNCHECKED: dict[type, Callable[[Any], str]] = {
    int: str,
    Decimal: str,
    date: date.isoformat,
    bool: {True: "true", False: "false"}.__getitem__,
}


class _Echo:
    """A file to which a csv writer writes, so that it returns each line instead."""

    write = staticmethod(str)


_line = csv.writer(_Echo).writerow


def csv_row(result: Result) -> tuple[Rank, tuple[str, ...], bytes]:
    """A result's rank, the names of its fields, and its line under those headings."""
    return rank_of(result), field_columns(result), _line_of(flat_row(result)).encode()


def write_csv(
    rows: Iterable[tuple[Rank, tuple[str, ...], bytes]], stream: BinaryIO, about: RunInfo
) -> None:
    layouts: dict[tuple[str, ...], bytes] = {}
    all_ascii = True

    def marked() -> Iterator[tuple[Rank, bytes]]:
        nonlocal all_ascii
        for rank, fields, line in rows:
            all_ascii = all_ascii and line.isascii()
            yield rank, line + layouts.setdefault(fields, b"%d" % len(layouts))

    with by_rank(marked()) as lines:
        every = tuple(dict.fromkeys(name for fields in layouts for name in fields))
        headings = (*BEFORE_FIELDS, *every, *AFTER_FIELDS)
        narrower = {mark: fields for fields, mark in layouts.items() if fields != every}
        if about.for_excel and not all_ascii:
            stream.write(codecs.BOM_UTF8)
        stream.write(_line(headings).encode())
        for line, ending, mark in (marked_line.rpartition(b"\n") for marked_line in lines):
            if mark in narrower:
                own = (*BEFORE_FIELDS, *narrower[mark], *AFTER_FIELDS)
                cells = dict(zip(own, next(csv.reader([line.decode()])), strict=True))
                stream.write(_line(map(cells.get, headings)).encode())
            else:
                stream.write(line + ending)


def write_list(section: Section, stream: BinaryIO, about: RunInfo) -> None:
    rows = [list(map(cell_text, row)) for row in list_rows(section)]
    if about.for_excel and not all(cell.isascii() for row in rows for cell in row):
        stream.write(codecs.BOM_UTF8)
    csv.writer(codecs.getwriter("utf-8")(stream)).writerows(rows)


def _line_of(cells: list[Cell]) -> str:
    """Text is checked a row at a time, since hardly any cell needs more than a comma's quotes."""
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
    is_plain = whole.isprintable() and "E+" not in whole and '"' not in whole
    if not is_plain or _FORMULA_CELL.search(_BETWEEN + _BETWEEN.join(texts)):
        return str(_line(map(cell_text, cells)))
    if "," in whole:
        texts = [f'"{text}"' if "," in text else text for text in texts]
    return ",".join(texts) + csv.excel.lineterminator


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
