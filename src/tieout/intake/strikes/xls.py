"""Finds what an XLS workbook strikes out. The records and their fields are those of [MS-XLS]."""

import io
from collections.abc import Iterator, Sequence, Set
from struct import iter_unpack, unpack_from
from typing import Any

from tieout.intake.strikes.rules import Area, Strikes, rules_over
from tieout.intake.text import StrikeRule

_BOF, _EOF = 0x809, 0x0A
# A CondFmt lists areas, and each CF after it is a rule for them. Excel 2007 added the others.
_COND_FMT, _CF, _COND_FMT12, _CF12, _CF_EX = 0x1B0, 0x1B1, 0x879, 0x87A, 0x87B
_BY_FORMULA = 2
_HAS_NUMBER_FORMAT, _HAS_FONT, _STRIKEOUT = 1 << 25, 1 << 26, 1 << 7


def strikes_in_xls(data: bytes) -> dict[str, Strikes] | None:
    """What each sheet strikes out, by its name. None if the styles cannot be read."""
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
            return {
                name: Strikes(
                    cells=_struck_cells(book, name, fonts) if fonts else set(),
                    rules=[*_rules(book, start)],
                )
                for name, start in zip(book.sheet_names(), book._sh_abs_posn, strict=True)
            }
    # xlrd has no one error for a record that it cannot read, and the values may still be sound.
    except Exception:
        return None


def _struck_cells(book: Any, name: str, fonts: Set[int]) -> set[tuple[int, int]]:
    sheet = book.sheet_by_name(name)
    styles = {xf.xf_index for xf in book.xf_list if xf.font_index in fonts}
    return {
        (row, at)
        for row in range(sheet.nrows)
        for at in range(sheet.row_len(row))
        if sheet.cell_xf_index(row, at) in styles
        or any(font in fonts for _, font in sheet.rich_text_runlist_map.get((row, at), ()))
    }


def _rules(book: Any, start: int) -> Iterator[StrikeRule]:
    """The conditional formats that strike, in the sheet whose records begin at `start`."""
    areas: list[Area] = []
    for kind, body in _records(book.mem, start):
        if kind in (_COND_FMT, _COND_FMT12):
            areas = _areas(body[14 if kind == _COND_FMT else 26 :])
        elif kind == _CF_EX:
            areas = _areas(body[4:12])
        elif kind == _CF and _strikes(body[6:]):
            yield from _rules_of(book, areas, body, len(body) - sum(unpack_from("<2xHH", body)))
        elif kind == _CF12 and (size := unpack_from("<18xI", body)[0]) and _strikes(body[22:]):
            yield from _rules_of(book, areas, body[12:], 10 + size)


def _records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """The kind and body of each record of a sheet. A chart in it has its own BOF and EOF."""
    depth = 0
    while True:
        kind, size = unpack_from("<HH", stream, at)
        yield kind, stream[at + 4 : (at := at + 4 + size)]
        if not (depth := depth + (kind == _BOF) - (kind == _EOF)):
            return


def _areas(listed: bytes) -> list[Area]:
    return [
        Area(lines=range(top + 1, bottom + 2), columns=range(left, right + 1))
        for top, bottom, left, right in iter_unpack("<4H", listed)
    ]


def _strikes(dxfn: bytes) -> bool:
    """Whether a rule's format strikes. LibreOffice writes none for a rule that XLS cannot hold."""
    if not int.from_bytes(dxfn[:4], "little") & _HAS_FONT:
        return False
    flags, more_flags, own_size = unpack_from("<IHH", dxfn)
    # A number format comes before the font: a built-in one's number, or a text with its size.
    skipped = (own_size if more_flags & 1 else 2) if flags & _HAS_NUMBER_FORMAT else 0
    style, ignored = unpack_from("<68xI16xI", dxfn, 6 + skipped)
    return bool(style & ~ignored & _STRIKEOUT)


def _rules_of(book: Any, areas: Sequence[Area], rule: bytes, at: int) -> Iterator[StrikeRule]:
    """Reads a rule's type and its one or two formulas, which begin at `at`."""
    from xlrd.formula import FMLA_TYPE_COND_FMT, decompile_formula

    kind, first, second = unpack_from("<BxHH", rule)
    formulas = filter(None, (rule[at : at + first], rule[at + first : at + first + second]))
    top, left = areas[0].lines.start - 1, areas[0].columns.start
    texts = (decompile_formula(book, f, len(f), FMLA_TYPE_COND_FMT, top, left) for f in formulas)
    formula = " ".join(text or "?" for text in texts)
    return rules_over(areas, formula, tests_own_cell=kind != _BY_FORMULA)
