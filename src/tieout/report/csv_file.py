"""CSV: a row for each result, with a column for each field that any of them has."""

import codecs
import csv
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import BinaryIO

from tieout.core.results import Cell, Result, Section
from tieout.report.about import RunInfo
from tieout.report.display import safe
from tieout.report.flat import AFTER_FIELDS, BEFORE_FIELDS, field_columns, flat_row, list_rows
from tieout.report.spool import by_urgency

# `safe` leaves no control character in a cell, so one can stand between them.
_BETWEEN = "\x1f"
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_FORMULA_CELL = re.compile(f"{_BETWEEN} *[{re.escape(''.join(_FORMULA_STARTS))}]")


def write_csv(results: Iterable[Result], stream: BinaryIO, about: RunInfo) -> None:
    layouts: dict[tuple[str, ...], int] = {}
    columns: list[tuple[str, ...]] = []
    all_ascii = True

    def render(result: Result) -> bytes:
        nonlocal all_ascii
        layout = layouts.setdefault(tuple(result.fields), len(layouts))
        if layout == len(columns):
            columns.append((*BEFORE_FIELDS, *field_columns(result), *AFTER_FIELDS))
        row = f"{_joined(flat_row(result))}{_BETWEEN}{layout}"
        all_ascii = all_ascii and row.isascii()
        return row.encode()

    with by_urgency(results, render) as rows:
        fields = (name for own in columns for name in own[len(BEFORE_FIELDS) : -len(AFTER_FIELDS)])
        headings = (*BEFORE_FIELDS, *dict.fromkeys(fields), *AFTER_FIELDS)
        positions = [[own.index(h) if h in own else -1 for h in headings] for own in columns]
        if about.for_excel and not all_ascii:
            stream.write(codecs.BOM_UTF8)
        writer = csv.writer(codecs.getwriter("utf-8")(stream))
        writer.writerow(headings)
        for row in rows:
            cells = row.decode().split(_BETWEEN)
            layout, cells[-1] = int(cells[-1]), ""
            writer.writerow([cells[position] for position in positions[layout]])


def write_list(section: Section, stream: BinaryIO, about: RunInfo) -> None:
    rows = [list(map(cell_text, row)) for row in list_rows(section)]
    if about.for_excel and not all(cell.isascii() for row in rows for cell in row):
        stream.write(codecs.BOM_UTF8)
    csv.writer(codecs.getwriter("utf-8")(stream)).writerows(rows)


def _joined(cells: list[Cell]) -> str:
    """Text is checked a row at a time, since hardly any cell needs a change."""
    texts = [
        cell if type(cell) is str else "" if cell is None else cell_text(cell) for cell in cells
    ]
    row = _BETWEEN.join(texts)
    if "".join(texts).isprintable() and not _FORMULA_CELL.search(_BETWEEN + row):
        return row
    return _BETWEEN.join(map(cell_text, cells))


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
