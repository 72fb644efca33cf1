"""Workbooks, as sheets of cells that keep their types."""

import datetime as dt
import io
import re
import zipfile
from collections.abc import Iterator, Set
from typing import NamedTuple

from tieout.core import limits
from tieout.core.errors import Unreadable
from tieout.intake.formats import NOT_COMPUTED, Number
from tieout.intake.strikes.ods import strikes_in_ods
from tieout.intake.strikes.rules import Strikes, column_index
from tieout.intake.strikes.xls import strikes_in_xls
from tieout.intake.strikes.xlsx import XlsxStrikes, strikes_in_xlsx
from tieout.intake.text import StrikeRule, TextDocument, line_of
from tieout.intake.xml import parse_part

_CELL_REFERENCE = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>')
# A formula that gives an empty text stores an empty value too, and is marked t="str".
_FORMULA = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,7})"(?![^>]*t="str")[^>/]*><f(?:[^>]*/>|[^>]*>[^<]*</f>)'
    rb"(?:<v ?/>|<v>(0?)</v>)?</c>"
)
_CHUNK_OVERLAP = 2000
_SPLIT = "Save the sheets that are needed as CSV"
_LARGEST_WHOLE_NUMBER = 1e17
# A float has 15 sure digits, so below this it has nine decimals.
_NINE_DECIMALS_BELOW = 1e6


class _Position(NamedTuple):
    """A cell's row and column, from 0."""

    row: int
    column: int


class _Marks(NamedTuple):
    """What a sheet's file says of its cells that python-calamine does not report."""

    uncomputed: Set[_Position] = frozenset()
    """Formulas that have no stored value."""
    strikes: Strikes = Strikes()


_UNKNOWN_STYLES = _Marks(strikes=Strikes(rules=[StrikeRule()]))


def read_workbook(source: str, data: bytes) -> list[TextDocument]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    try:
        surveyed = _survey(source, data) if data.startswith(b"PK") else _survey_xls(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = []
        for sheet in workbook.sheets_metadata:
            loaded = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            values = loaded.to_python(skip_empty_area=False, preserve_errors=True)
            marks = _UNKNOWN_STYLES if surveyed is None else surveyed.get(sheet.name, _Marks())
            cells = _marked([list(map(_cell, row)) for row in values], marks.uncomputed)
            if any(map(any, cells)):
                hidden = sheet.visible != SheetVisibleEnum.Visible
                sheets.append(_sheet(source, sheet.name, cells, hidden, marks.strikes))
    except PasswordError as error:
        raise locked_workbook(source) from error
    except (CalamineError, zipfile.BadZipFile, OSError, EOFError, SyntaxError) as error:
        raise Unreadable(
            source, f"the workbook is damaged or cut off ({error})", "Save or export it again"
        ) from error
    if not sheets:
        raise Unreadable(source, "the workbook is empty", "Export it again")
    return sheets


def locked_workbook(source: str) -> Unreadable:
    return Unreadable(source, "it is locked with a password", "Save a copy without the password")


def _sheet(
    source: str, name: str, cells: list[list[str]], hidden: bool, strikes: Strikes
) -> TextDocument:
    """The sheet as a document, without the empty columns to its left."""
    if margin := min(next(at for at, cell in enumerate(row) if cell) for row in cells if any(row)):
        cells = [row[margin:] for row in cells]
    by_line: dict[int, list[int]] = {}
    for row, at in sorted((row, column - margin) for row, column in strikes.cells):
        if row < len(cells) and 0 <= at < len(cells[row]) and cells[row][at]:
            by_line.setdefault(row + 1, []).append(at)
    lines = list(map(line_of, cells))
    rules = [rule.from_column(margin) for rule in strikes.rules]
    return TextDocument(
        source, lines, name, cells=cells, hidden=hidden, struck=by_line, strike_rules=rules
    )


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n").strip()
    if isinstance(value, float):
        if value.is_integer() and abs(value) < _LARGEST_WHOLE_NUMBER:
            return Number(int(value))
        short = abs(value) < _NINE_DECIMALS_BELOW
        return Number(f"{value:.9f}".rstrip("0").rstrip(".") if short else f"{value:.15g}")
    if isinstance(value, dt.datetime):
        return (value + dt.timedelta(milliseconds=500)).isoformat(" ", "seconds")
    # An error cell's value is what the spreadsheet shows, such as #N/A.
    return str(getattr(value, "value", value))


def _marked(cells: list[list[str]], uncomputed: Set[_Position]) -> list[list[str]]:
    """The cells, with `NOT_COMPUTED` for each formula that has no stored value."""
    if not uncomputed:
        return cells
    height = max(len(cells), *(position.row + 1 for position in uncomputed))
    width = max(*map(len, cells), 0, *(position.column + 1 for position in uncomputed))
    cells = [[*row, *[""] * (width - len(row))] for row in [*cells, *[[]] * (height - len(cells))]]
    for position in uncomputed:
        cells[position.row][position.column] = NOT_COMPUTED
    return cells


def _survey(source: str, data: bytes) -> dict[str, _Marks]:
    """Enforce the limits on an XLSX or ODS file, and find each sheet's marks."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        expanded = sum(part.file_size for part in archive.infolist())
        limits.enforce(expanded, limits.EXPANDED_BYTES, "bytes when unpacked", source, _SPLIT)
        parts = [name for name in archive.namelist() if re.match(r"xl/worksheets/.*\.xml$", name)]
        if not parts or "xl/workbook.xml" not in archive.namelist():
            return {name: _Marks(strikes=own) for name, own in strikes_in_ods(archive).items()}
        # Programs that cannot compute store 0, and ask the spreadsheet to compute on opening.
        zero_is_unset = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        strikes = strikes_in_xlsx(archive)
        found = {p: _marks(source, archive, p, zero_is_unset, strikes) for p in parts}
        is_marked = any(marks.uncomputed or any(marks.strikes) for marks in found.values())
        names = _sheet_names(archive) if is_marked else {}
        return {names[part]: marks for part, marks in found.items() if part in names}


def _survey_xls(data: bytes) -> dict[str, _Marks] | None:
    found = strikes_in_xls(data)
    return None if found is None else {name: _Marks(strikes=own) for name, own in found.items()}


def _chunks(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    with archive.open(part) as stream:
        tail = b""
        while chunk := stream.read(limits.MEGABYTE):
            yield tail + chunk
            tail = chunk[-_CHUNK_OVERLAP:]


def _marks(
    source: str, archive: zipfile.ZipFile, part: str, zero_is_unset: bool, strikes: XlsxStrikes
) -> _Marks:
    columns: set[bytes] = set()
    rows = 0
    found, struck = set(), set()
    has_rules = False
    for chunk in _chunks(archive, part):
        has_rules = has_rules or b"cfRule" in chunk
        for column, row in strikes.cells(chunk):
            struck.add(_Position(row=int(row) - 1, column=column_index(column)))
        if cells := _CELL_REFERENCE.findall(chunk):
            columns.update(column for column, _ in cells)
            rows = max(rows, int(cells[-1][1]))
        for column, row, zero in _FORMULA.findall(chunk) if b"<f" in chunk else ():
            if zero_is_unset or not zero:
                found.add(_Position(row=int(row) - 1, column=column_index(column)))
                rows = max(rows, int(row))
    # One stray far cell makes the library allocate all that lies between.
    extent = rows * (max(map(column_index, columns), default=-1) + 1)
    limits.enforce(extent, limits.SHEET_CELLS, "cells", source, _SPLIT)
    rules = [*strikes.rules(archive.read(part))] if has_rules else []
    return _Marks(uncomputed=found, strikes=Strikes(cells=struck, rules=rules))


def _sheet_names(archive: zipfile.ZipFile) -> dict[str, str]:
    """Each sheet's name, by the part of the archive that holds the sheet."""
    links = parse_part(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/xl/") for link in links}
    return {
        parts[str(link)]: sheet.get("name", "")
        for sheet in parse_part(archive.read("xl/workbook.xml")).iter("{*}sheet")
        for attribute, link in sheet.items()
        if str(attribute).endswith("}id") and link in parts
    }
