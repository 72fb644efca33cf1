"""Finds the cells of an XLSX workbook that are struck out. python-calamine reads no styles."""

import re
import zipfile

_STYLES = "xl/styles.xml"


def struck_cell_pattern(archive: zipfile.ZipFile) -> re.Pattern[bytes] | None:
    """Matches such a cell's column and row. None, as is usual, where no style strikes out."""
    from lxml import etree

    styles = archive.read(_STYLES) if _STYLES in archive.namelist() else b""
    if b"strike" not in styles:
        return None
    root = etree.fromstring(styles, etree.XMLParser(resolve_entities=False, no_network=True))
    fonts = {
        str(number)
        for number, font in enumerate(root.iterfind("{*}fonts/{*}font"))
        if any(mark.get("val") not in ("0", "false") for mark in font.iterfind("{*}strike"))
    }
    formats = enumerate(root.iterfind("{*}cellXfs/{*}xf"))
    struck = b"|".join(b"%d" % number for number, xf in formats if xf.get("fontId") in fonts)
    cell = rb'<(?:\w+:)?c(?=[^>]* s="(?:%b)")[^>]* r="([A-Z]{1,3})(\d{1,7})"'
    return re.compile(cell % struck) if struck else None
