"""Finds the cells of a workbook that are struck out. python-calamine reads no styles."""

import re
import zipfile
from collections.abc import Iterator, Set
from typing import TYPE_CHECKING

from tieout.core import limits

if TYPE_CHECKING:
    from lxml.etree import _Element

_STYLES, _TEXTS = "xl/styles.xml", "xl/sharedStrings.xml"
_CONTENT = "content.xml"
_CELL = rb'<(?:\w+:)?c(?=%b)[^>]* r="([A-Z]{1,3})(\d{1,7})"'
_STRUCK_INLINE = re.compile(
    _CELL % rb'[^>/]*>(?:(?!</c>).){0,1000}?<strike(?: val="(?:1|true)")? ?/?>'
)
_LINE_THROUGH = re.compile(rb'text-line-through-style="(?!none)')
_OF_ODF = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
_STYLE, _TABLE, _TEXT = (_OF_ODF % name for name in ("style", "table", "text"))
# More texts than this are a system's export, in which nobody strikes out a word.
_MOST_TEXT = limits.MEGABYTE
# A style may run on to the sheet's edge, over empty cells.
_MOST_REPEATS = 100


def struck_cell_pattern(archive: zipfile.ZipFile) -> re.Pattern[bytes] | None:
    """Matches such an XLSX cell's column and row. None, as is usual, where nothing is struck."""
    ways = []
    if b"strike" in (styles := _part(archive, _STYLES)):
        root = _parsed(styles)
        fonts = {str(n) for n, f in enumerate(root.iterfind("{*}fonts/{*}font")) if _strikes(f)}
        formats = enumerate(root.iterfind("{*}cellXfs/{*}xf"))
        if struck := b"|".join(b"%d" % n for n, xf in formats if xf.get("fontId") in fonts):
            ways.append(rb'[^>]* s="(?:%b)"' % struck)
    is_small = _TEXTS in archive.namelist() and archive.getinfo(_TEXTS).file_size <= _MOST_TEXT
    if is_small and b"strike" in (texts := archive.read(_TEXTS)):
        items = enumerate(_parsed(texts).iterfind("{*}si"))
        if struck := b"|".join(b"%d" % number for number, item in items if _strikes(item)):
            ways.append(rb'[^>]* t="s"[^>/]*><(?:\w+:)?v>(?:%b)<' % struck)
    return re.compile(_CELL % b"|".join(ways)) if ways else None


def struck_inline(chunk: bytes) -> list[tuple[bytes, bytes]]:
    """The column and row of each cell that holds its own text, with struck letters."""
    return _STRUCK_INLINE.findall(chunk) if b"<strike" in chunk else []


def struck_in_ods(archive: zipfile.ZipFile) -> dict[str, set[tuple[int, int]]]:
    """Each sheet's such cells, by row and column from 0."""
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


def _strikes(element: "_Element") -> bool:
    return any(mark.get("val") not in ("0", "false") for mark in element.iter("{*}strike"))


def _part(archive: zipfile.ZipFile, name: str) -> bytes:
    return archive.read(name) if name in archive.namelist() else b""


def _parsed(xml: bytes) -> "_Element":
    from lxml import etree

    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, no_network=True))
