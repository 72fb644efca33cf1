"""Finds the cells of a workbook that are struck out. python-calamine reads no styles."""

import io
import re
import zipfile
from collections.abc import Iterator, Set
from typing import TYPE_CHECKING, NamedTuple

from tieout.core import limits
from tieout.intake.text import StrikeRule

if TYPE_CHECKING:
    from lxml.etree import _Element

_STYLES, _TEXTS = "xl/styles.xml", "xl/sharedStrings.xml"
_CONTENT = "content.xml"
_CELL = rb'<(?:\w+:)?c(?=%b)[^>]* r="([A-Z]{1,3})(\d{1,7})"'
_STRUCK_INLINE = re.compile(
    _CELL % rb'[^>/]*>(?:(?!</c>).){0,1000}?<strike(?: val="(?:1|true)")? ?/?>'
)
_SHARED_TEXT = re.compile(_CELL % rb'[^>]* t="s"' + rb"[^>/]*><(?:\w+:)?v>(\d+)<")
_STRIKE = re.compile(rb"[<:]strike\b")
_RANGE = re.compile(rb"([A-Z]{1,3})(\d{1,7})(?::([A-Z]{1,3})(\d{1,7}))?")
_REFERENCE = re.compile(rb"(?<![\w.$])(\$?)([A-Z]{1,3})\$?\d+\b")
_CONSTANT_OR_CALL = re.compile(rb'"[^"]*"|\b(?:TRUE|FALSE)\b|[\w.]+\(')
# What is left of a name, another sheet, or a span whose inner columns go unnamed.
_ANY_OTHER_SOURCE = re.compile(rb"[A-Za-z_:!\x80-\xff]")
_LINE_THROUGH = re.compile(rb'text-line-through-style="(?!none)')
_OF_ODF = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
_STYLE, _TABLE, _TEXT = (_OF_ODF % name for name in ("style", "table", "text"))
# A style may run on to the sheet's edge, over empty cells.
_MOST_REPEATS = 100


class XlsxStrikes(NamedTuple):
    """What strikes out an XLSX workbook's cells. Usually nothing."""

    styled: re.Pattern[bytes] | None
    """Matches the column and row of a cell whose font is struck."""
    texts: Set[bytes]
    """The numbers of the shared strings that have struck letters."""
    formats: Set[str]
    """The numbers of the conditional formats that strike."""

    def cells(self, chunk: bytes) -> list[tuple[bytes, bytes]]:
        """The column and row of each struck cell in a piece of a sheet's XML."""
        shared = _SHARED_TEXT.findall(chunk) if self.texts else ()
        return [
            *(self.styled.findall(chunk) if self.styled else ()),
            *((column, row) for column, row, text in shared if text in self.texts),
            *(_STRUCK_INLINE.findall(chunk) if b"<strike" in chunk else ()),
        ]

    def rules(self, sheet: bytes) -> Iterator[StrikeRule]:
        """The conditional formats in a sheet's XML that strike. No formula is evaluated."""
        without_cells = sheet[: sheet.find(b"sheetData")] + b"sheetData/>"
        root = _parsed(without_cells + sheet[sheet.rfind(b"sheetData") :].partition(b">")[2])
        for block in root.iter("{*}conditionalFormatting"):
            # Excel 2010's form of a rule holds its own format, and has elements for attributes.
            ranges = block.get("sqref") or block.findtext("{*}sqref") or ""
            for rule in block.iterfind("{*}cfRule"):
                if rule.get("dxfId") in self.formats or _strikes(rule):
                    yield from _rules_over(ranges.replace("$", "").encode(), rule)


def strikes_in_xlsx(archive: zipfile.ZipFile) -> XlsxStrikes:
    styled, formats, texts = None, set(), set()
    if b"strike" in (styles := _part(archive, _STYLES)):
        root = _parsed(styles)
        fonts, formats = _striking(root, "{*}fonts/{*}font"), _striking(root, "{*}dxfs/{*}dxf")
        used = enumerate(root.iterfind("{*}cellXfs/{*}xf"))
        if struck := b"|".join(b"%d" % n for n, xf in used if xf.get("fontId") in fonts):
            styled = re.compile(_CELL % (rb'[^>]* s="(?:%b)"' % struck))
    if b"strike" in (shared := _part(archive, _TEXTS)) and _STRIKE.search(shared):
        texts = {number.encode() for number in _striking(_parsed(shared), "{*}si")}
    return XlsxStrikes(styled, texts, formats)


def _rules_over(ranges: bytes, rule: "_Element") -> Iterator[StrikeRule]:
    written = " ".join(each.text or "" for each in rule.iter("{*}formula", "{*}f"))
    formula = _CONSTANT_OR_CALL.sub(b" ", written.encode())
    is_plain = not _ANY_OTHER_SOURCE.search(_REFERENCE.sub(b"", formula))
    spans = _RANGE.findall(ranges)
    for left, top, right, bottom in spans:
        columns = range(column_index(left), column_index(right or left) + 1)
        reads = set() if rule.get("type") == "expression" else set(columns)
        # A formula is written for the first cell, and a column without $ moves with the cell.
        moves = [at - column_index(spans[0][0]) for at in columns]
        for fixed, letters in _REFERENCE.findall(formula):
            reads.update(column_index(letters) + move for move in ([0] if fixed else moves))
        lines = range(int(top), int(bottom or top) + 1)
        yield StrikeRule(lines, columns, frozenset(reads if is_plain else ()))
    if not spans:
        yield StrikeRule()


def column_index(letters: bytes) -> int:
    """From 0, for column A."""
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def struck_in_xls(data: bytes) -> dict[str, set[tuple[int, int]]] | None:
    """Each sheet's struck cells, by row and column from 0. None if its styles cannot be read."""
    import xlrd

    try:
        with xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
            logfile=io.StringIO(),
        ) as book:
            fonts = {font.font_index for font in book.font_list if font.struck_out}
            styles = {xf.xf_index for xf in book.xf_list if xf.font_index in fonts}
            return {
                sheet.name: {
                    (row, at)
                    for row in range(sheet.nrows)
                    for at in range(sheet.row_len(row))
                    if sheet.cell_xf_index(row, at) in styles
                    or any(f in fonts for _, f in sheet.rich_text_runlist_map.get((row, at), ()))
                }
                for sheet in (book.sheets() if fonts else ())
            }
    # xlrd has no one error for a record that it cannot read, and the values may still be sound.
    except Exception:
        return None


def struck_in_ods(archive: zipfile.ZipFile) -> dict[str, set[tuple[int, int]]]:
    """Each sheet's struck cells, by row and column from 0."""
    if _CONTENT not in archive.namelist():
        return {}
    with archive.open(_CONTENT) as stream:
        # Its own styles stand before its cells.
        head = stream.read(limits.MEGABYTE)
    named = _part(archive, "styles.xml")
    if not (_LINE_THROUGH.search(head) or _LINE_THROUGH.search(named)):
        return {}
    root = _parsed(archive.read(_CONTENT))
    styles = _struck_styles([_parsed(named), root] if named else [root])
    tables = root.iter(f"{_TABLE}table")
    return {table.get(f"{_TABLE}name", ""): set(_struck_cells(table, styles)) for table in tables}


def _struck_styles(roots: list["_Element"]) -> set[str]:
    """A style that does not say follows its parent, which stands before it."""
    struck: set[str] = set()
    for style in (style for root in roots for style in root.iter(f"{_STYLE}style")):
        text = style.find(f"{_STYLE}text-properties")
        line = None if text is None else text.get(f"{_STYLE}text-line-through-style")
        if line != "none" and (line or style.get(f"{_STYLE}parent-style-name") in struck):
            struck.add(style.get(f"{_STYLE}name", ""))
    return struck


def _struck_cells(table: "_Element", styles: Set[str]) -> Iterator[tuple[int, int]]:
    columns = _spans(table.iter(f"{_TABLE}table-column"), "columns")
    default = f"{_TABLE}default-cell-style-name"
    by_column = {at: column.get(default) for places, column in columns for at in places}
    for rows, row in _spans(table.iter(f"{_TABLE}table-row"), "rows"):
        for places, cell in _spans(row.iterfind(f"{_TABLE}*"), "columns"):
            own = cell.get(f"{_TABLE}style-name") or row.get(default)
            in_part = any(span.get(f"{_TEXT}style-name") in styles for span in cell.iter())
            for at in places if len(cell) else ():
                if in_part or (own or by_column.get(at)) in styles:
                    yield from ((number, at) for number in rows)


def _spans(elements: Iterator["_Element"], of: str) -> Iterator[tuple[range, "_Element"]]:
    start = 0
    for element in elements:
        stated = element.get(f"{_TABLE}number-{of}-repeated", "")
        repeats = int(stated[:9]) if stated.isdecimal() else 1
        yield range(start, start + min(repeats, _MOST_REPEATS)), element
        start += repeats


def _striking(root: "_Element", path: str) -> set[str]:
    """The numbers of those elements that strike."""
    return {str(number) for number, each in enumerate(root.iterfind(path)) if _strikes(each)}


def _strikes(element: "_Element") -> bool:
    return any(mark.get("val") not in ("0", "false") for mark in element.iter("{*}strike"))


def _part(archive: zipfile.ZipFile, name: str) -> bytes:
    return archive.read(name) if name in archive.namelist() else b""


def _parsed(xml: bytes) -> "_Element":
    from lxml import etree

    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, no_network=True))
