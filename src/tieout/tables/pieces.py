"""Finds tables that stand side by side or one below another, and one that runs sideways."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise, zip_longest

from tieout.intake.text import TextDocument, line_of
from tieout.tables.fields import content_of
from tieout.tables.grid import Grid, RecordGrid
from tieout.tables.splitting import split_cells

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_NARROWEST = 3
# A lower table's headings stand within this many rows of the blank one.
_HEADINGS_WITHIN = 3
_ROWS_TRIED = 60
_FEWEST_LABELS = 4
_MOST_SIDEWAYS_LINES = 80
_MOST_STACKED_LINES = 5000

Rows = Sequence[list[str]]


def side_by_side(
    grid: Grid,
    find: Callable[[TextDocument], Grid | None],
    stand_alone: Callable[[Sequence[Grid]], bool],
) -> list[Grid]:
    """The tables that stand side by side in the grid, if each is a known table by itself."""
    stop = grid.heading_lines.stop
    head = rows_of(grid.document, grid.separator, stop + _ROWS_TRIED) if grid.heading_lines else []
    if not (cuts := _cuts(head[stop - 2 :])):
        return []
    spans = [slice(*pair) for pair in pairwise([0, *cuts, None])]
    found: list[Grid] = []
    # The first rows are tried alone, so that a long table with a spacer costs nothing.
    for limit in (len(head), None):
        rows = rows_of(grid.document, grid.separator, limit)
        pieces = (find(_piece(grid, rows, span, cuts[0])) for span in spans if rows)
        found = [piece for piece in pieces if piece and piece.shape.lines]
        if len(found) < len(spans) or not stand_alone(found):
            return []
    for piece in found:
        piece.document, piece.whole = piece.document._replace(lines=grid.document.lines), rows
    return found


def stacked(grid: Grid, find: Callable[[TextDocument], Grid | None]) -> list[Grid]:
    """Two tables, if the grid has a blank row with other headings below it."""
    document, stop = grid.document, grid.heading_lines.stop
    is_short = grid.heading_lines and len(document.lines) <= _MOST_STACKED_LINES
    # Only a line with no letter or digit can be a blank row, so most tables need no splitting.
    may_part = is_short and not all(map(_LETTER_OR_DIGIT.search, document.lines[stop - 1 : -1]))
    rows = rows_of(document, grid.separator) if may_part else []
    starts = (n for n in range(stop, len(rows)) if any(rows[n]) and not any(rows[n - 1]))
    for cut in starts:
        near = rows[cut : cut + _HEADINGS_WITHIN]
        headings = next((row for row in near if sum(map(bool, row)) >= _NARROWEST), [])
        is_new = headings and headings not in rows[:stop]
        if is_new and all(content_of(cell) in ("words", "nothing") for cell in headings):
            pieces = [_band(grid, rows, span, find) for span in (range(cut), range(cut, len(rows)))]
            return [] if None in pieces else list(filter(None, pieces))
    return []


def _band(
    grid: Grid, rows: Rows, span: range, find: Callable[[TextDocument], Grid | None]
) -> Grid | None:
    """The table on these rows, under the sheet's own line numbers."""
    document, width = grid.document, max(map(len, rows))
    own = [(row if n in span else []) for n, row in enumerate(rows)]
    own = [row + [""] * (width - len(row)) for row in own]
    lines = [line_of(row, grid.separator) for row in own[span.start :]]
    if not (found := find(document._replace(lines=lines, cells=own[span.start :], struck=None))):
        return None
    headings = range(found.heading_lines.start + span.start, found.heading_lines.stop + span.start)
    band = Grid(document._replace(cells=own), grid.separator, headings, found.headings)
    band.whole = rows
    return band


def sideways(document: TextDocument, separator: str) -> RecordGrid | None:
    """The table whose headings run down the first column, with a record in each of the others."""
    is_short = len(document.lines) <= _MOST_SIDEWAYS_LINES
    has_cells = is_short and (document.cells or separator in "".join(document.lines))
    rows = rows_of(document, separator) if has_cells else []
    block = {line: cells for line, cells in enumerate(rows, 1) if any(cells[1:])}
    if len(block) < _FEWEST_LABELS or any(content_of(c[0]) != "words" for c in block.values()):
        return None
    labels, *columns = zip_longest(*block.values(), fillvalue="")
    records = [(min(block), column) for column in columns if any(column)]
    if len(records) < 2 or document.struck:
        return None
    turned = RecordGrid(document, separator, labels, records)
    turned.title = [cells[0] for cells in rows[: min(block) - 1]]
    below = (line for line in range(min(block), len(rows) + 1) if line not in block)
    turned.shape.others.update({n: "remark" if any(rows[n - 1]) else "blank" for n in below})
    return turned


def rows_of(document: TextDocument, separator: str, limit: int | None = None) -> Rows:
    """The cells of each line, or no rows at all if a cell of a text runs over several lines."""
    if document.cells is not None:
        return document.cells[:limit]
    rows = [split_cells(line, separator) for line in document.lines[:limit]]
    return [] if None in rows else [[cell.strip() for cell in row or ()] for row in rows]


def _cuts(rows: Rows) -> list[int]:
    """Where a further table starts: after an empty column, or where the headings start again."""
    filled = [any(column) for column in zip_longest(*rows, fillvalue="")]
    runs = [[*run] for is_on, run in groupby(range(len(filled)), filled.__getitem__) if is_on]
    if len(runs) != 1:
        return [b[0] for a, b in pairwise(runs) if min(len(a), len(b)) >= _NARROWEST]
    headings = rows[0]
    for width in range(_NARROWEST, len(headings) // 2 + 1):
        if headings == headings[:width] * (len(headings) // width):
            return list(range(width, len(headings), width))
    return []


def _piece(grid: Grid, rows: Rows, span: slice, first_cut: int) -> TextDocument:
    """These columns as a text of their own, under any title that has nothing beside it."""
    columns = range(max(map(len, rows)))[span]
    cells = []
    for line, row in enumerate(rows, 1):
        is_shared = line < grid.heading_lines.stop - 1 and not any(row[first_cut:])
        own = [", ".join(filter(None, row))] if is_shared else row[span]
        cells.append(own + [""] * (len(columns) - len(own)))
    struck = {
        line: own_columns
        for line, marked in (grid.document.struck or {}).items()
        if (own_columns := [at - columns.start for at in marked if at in columns])
    }
    lines = [line_of(row, grid.separator) for row in cells]
    rules = [rule.from_column(columns.start) for rule in grid.document.strike_rules]
    return grid.document._replace(lines=lines, cells=cells, struck=struck, strike_rules=rules)
