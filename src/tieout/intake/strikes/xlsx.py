"""Finds what an XLSX workbook strikes out."""

import re
import zipfile
from collections.abc import Iterator, Set
from typing import TYPE_CHECKING, NamedTuple

from tieout.intake.strikes.rules import areas_in, rules_over
from tieout.intake.text import StrikeRule
from tieout.intake.xml import parse_part, read_part

if TYPE_CHECKING:
    from lxml.etree import _Element

_STYLES, _TEXTS = "xl/styles.xml", "xl/sharedStrings.xml"
_CELL = rb'<(?:\w+:)?c(?=%b)[^>]* r="([A-Z]{1,3})(\d{1,7})"'
_STRUCK_INLINE = re.compile(
    _CELL % rb'[^>/]*>(?:(?!</c>).){0,1000}?<strike(?: val="(?:1|true)")? ?/?>'
)
_SHARED_TEXT = re.compile(_CELL % rb'[^>]* t="s"' + rb"[^>/]*><(?:\w+:)?v>(\d+)<")
_STRIKE = re.compile(rb"[<:]strike\b")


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
        """The conditional formats in a sheet's XML that strike."""
        without_cells = sheet[: sheet.find(b"sheetData")] + b"sheetData/>"
        root = parse_part(without_cells + sheet[sheet.rfind(b"sheetData") :].partition(b">")[2])
        for block in root.iter("{*}conditionalFormatting"):
            # Excel 2010's form of a rule holds its own format, and has elements for attributes.
            ranges = block.get("sqref") or block.findtext("{*}sqref") or ""
            for rule in block.iterfind("{*}cfRule"):
                if rule.get("dxfId") in self.formats or _strikes(rule):
                    formula = " ".join(f.text or "" for f in rule.iter("{*}formula", "{*}f"))
                    is_of_cell = rule.get("type") != "expression"
                    yield from rules_over(areas_in(ranges), formula, tests_own_cell=is_of_cell)


def strikes_in_xlsx(archive: zipfile.ZipFile) -> XlsxStrikes:
    styled, formats, texts = None, set(), set()
    if b"strike" in (styles := read_part(archive, _STYLES)):
        root = parse_part(styles)
        fonts, formats = _striking(root, "{*}fonts/{*}font"), _striking(root, "{*}dxfs/{*}dxf")
        used = enumerate(root.iterfind("{*}cellXfs/{*}xf"))
        if struck := b"|".join(b"%d" % n for n, xf in used if xf.get("fontId") in fonts):
            styled = re.compile(_CELL % (rb'[^>]* s="(?:%b)"' % struck))
    if b"strike" in (shared := read_part(archive, _TEXTS)) and _STRIKE.search(shared):
        texts = {number.encode() for number in _striking(parse_part(shared), "{*}si")}
    return XlsxStrikes(styled, texts, formats)


def _striking(root: "_Element", path: str) -> set[str]:
    """The numbers of those elements that strike."""
    return {str(number) for number, each in enumerate(root.iterfind(path)) if _strikes(each)}


def _strikes(element: "_Element") -> bool:
    return any(mark.get("val") not in ("0", "false") for mark in element.iter("{*}strike"))
