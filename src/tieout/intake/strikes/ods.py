"""Finds what an OpenDocument spreadsheet strikes out."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tieout.core import limits
from tieout.intake.strikes.rules import Area, Strikes, areas_in, rules_over
from tieout.intake.text import StrikeRule
from tieout.intake.xml import parse_part, read_part

if TYPE_CHECKING:
    from lxml.etree import _Element

_CONTENT = "content.xml"
_LINE_THROUGH = re.compile(rb'text-line-through-style="(?!none)')
_OF_ODF = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
_STYLE, _TABLE, _TEXT = (_OF_ODF % name for name in ("style", "table", "text"))
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_SHEET_NAME = re.compile(r"(?<![^\s:])(?:'[^']*'|[^\s:.'])*+\.")
# The name that opens a condition: "of:is-true-formula", "cell-content", "duplicate".
_TEST_NAME = re.compile(r"^(?:[a-z]+:)?[a-z-]*")
# A style may run on to the sheet's edge, over empty cells.
_MOST_REPEATS = 100


class _Styles(NamedTuple):
    """A workbook's styles that strike, always or on a condition."""

    struck: set[str]
    maps: dict[str | None, list["_Element"]]
    """By a style's name, its conditions that apply a struck style."""


def strikes_in_ods(archive: zipfile.ZipFile) -> dict[str, Strikes]:
    """What each sheet strikes out, by its name."""
    if _CONTENT not in archive.namelist():
        return {}
    with archive.open(_CONTENT) as stream:
        # Its own styles stand before its cells.
        head = stream.read(limits.MEGABYTE)
    named = read_part(archive, "styles.xml")
    if not (_LINE_THROUGH.search(head) or _LINE_THROUGH.search(named)):
        return {}
    root = parse_part(archive.read(_CONTENT))
    styles = _styles_in([parse_part(named), root] if named else [root])
    tables = root.iter(f"{_TABLE}table")
    return {table.get(f"{_TABLE}name", ""): _strikes_in(table, styles) for table in tables}


def _styles_in(roots: list["_Element"]) -> _Styles:
    """Reads the styles. One that does not say follows its parent, which stands before it."""
    styles = [style for root in roots for style in root.iter(f"{_STYLE}style")]
    found = _Styles(struck=set(), maps={})
    for style in styles:
        text = style.find(f"{_STYLE}text-properties")
        line = None if text is None else text.get(f"{_STYLE}text-line-through-style")
        if line != "none" and (line or style.get(f"{_STYLE}parent-style-name") in found.struck):
            # LibreOffice's rules call a style by the name that it displays.
            name = style.get(f"{_STYLE}name", "")
            found.struck.update((name, style.get(f"{_STYLE}display-name", name)))
    for style in styles:
        maps = style.iterfind(f"{_STYLE}map")
        own = [each for each in maps if each.get(f"{_STYLE}apply-style-name") in found.struck]
        inherited = found.maps.get(style.get(f"{_STYLE}parent-style-name"), [])
        found.maps[style.get(f"{_STYLE}name", "")] = own or inherited
    return found


def _strikes_in(table: "_Element", styles: _Styles) -> Strikes:
    cells: set[tuple[int, int]] = set()
    mapped: defaultdict[tuple[_Element, int], list[int]] = defaultdict(list)
    for rows, at, style, cell in _filled_cells(table):
        in_part = any(span.get(f"{_TEXT}style-name") in styles.struck for span in cell.iter())
        if in_part or style in styles.struck:
            cells.update((row, at) for row in rows)
        for condition in styles.maps.get(style, ()):
            mapped[condition, at] += (rows.start + 1, rows.stop)
    rules: list[StrikeRule] = []
    for (condition, at), lines in mapped.items():
        area = Area(lines=range(min(lines), max(lines) + 1), columns=range(at, at + 1))
        rules += _rules(condition, [area])
    # LibreOffice lists its rules under the rows, and writes a style's map for only some kinds.
    for block in table.iter(f"{_CALC}conditional-format"):
        for condition in block:
            applied = condition.get(f"{_CALC}apply-style-name") or condition.get(f"{_CALC}style")
            if applied in styles.struck:
                rules += _rules(condition, _areas(block.get(f"{_CALC}target-range-address", "")))
    return Strikes(cells, rules)


def _rules(condition: "_Element", areas: Sequence[Area]) -> Iterator[StrikeRule]:
    """Reads a condition of either form. Its references are written as [.$F2]."""
    test = condition.get(f"{_STYLE}condition") or condition.get(f"{_CALC}value", "")
    base = condition.get(f"{_STYLE}base-cell-address") or condition.get(f"{_CALC}base-cell-address")
    return rules_over(
        areas,
        _TEST_NAME.sub("", test).replace("[.", " "),
        tests_own_cell="formula" not in test.partition("(")[0],
        base=_areas(base or ""),
    )


def _areas(addresses: str) -> list[Area]:
    return areas_in(_SHEET_NAME.sub("", addresses))


def _filled_cells(table: "_Element") -> Iterator[tuple[range, int, str | None, "_Element"]]:
    """Each cell that holds something, with its rows, its column and the name of its style."""
    columns = _spans(table.iter(f"{_TABLE}table-column"), "columns")
    default = f"{_TABLE}default-cell-style-name"
    by_column = {at: column.get(default) for places, column in columns for at in places}
    for rows, row in _spans(table.iter(f"{_TABLE}table-row"), "rows"):
        for places, cell in _spans(row.iterfind(f"{_TABLE}*"), "columns"):
            own = cell.get(f"{_TABLE}style-name") or row.get(default)
            for at in places if len(cell) else ():
                yield rows, at, own or by_column.get(at), cell


def _spans(elements: Iterator["_Element"], of: str) -> Iterator[tuple[range, "_Element"]]:
    """Each element, with the rows or columns over which it is repeated."""
    start = 0
    for element in elements:
        stated = element.get(f"{_TABLE}number-{of}-repeated", "")
        repeats = int(stated[:9]) if stated.isdecimal() else 1
        yield range(start, start + min(repeats, _MOST_REPEATS)), element
        start += repeats
