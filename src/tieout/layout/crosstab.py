"""The figures of a table that has known keys both down its side and across its top."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, repeat
from typing import NamedTuple

from tieout.layout.grid import Cell, PageGrid, is_close_set

MOST_COLUMNS = 12
# Distances are in heights of the text at hand.
_WIDEST_ROW_GAP = 5
_OFF_THE_LINE = 1.2
_LONE_COLUMN_WIDTH = 25
_LAST_COLUMN_STRETCH = 1.2
_LONGEST_STRAY_MARK = 3


class Crossing(NamedTuple):
    """A figure, with the keys of its row and its column."""

    row: Cell
    column: Cell
    figure: Cell


def crosstabs(
    grid: PageGrid, row_keys: list[Cell], column_keys: list[Cell]
) -> Iterator[list[Crossing]]:
    """Each table whose headings are among `column_keys`, with the `row_keys` that run on below.

    A list under a title is such a table with one column, and so is each of several side by side.
    """
    bands = _bands(column_keys)
    for at, band in enumerate(bands):
        later = [other for other in bands[at + 1 :] if _share_width(band, other)]
        floor = min((cell.top for other in later for cell in other), default=float("inf"))
        right = _right_edge(band)
        keys = _run_under(band, [k for k in row_keys if k.middle < floor and k.left < right])
        figures = _figures_by_key(grid, keys, band, right)
        crossings = [c for key in keys for c in _crossings(grid, key, figures[key], band, keys)]
        if crossings:
            yield crossings


def nearest_columns(
    extents: Sequence[tuple[float, float]], columns: Sequence[Cell]
) -> Sequence[int] | None:
    """For each figure's left and right edge, the position of its column, keeping their order.

    None if there are more figures than columns, or too many columns to try.
    """
    if len(columns) > MOST_COLUMNS:
        return None
    costs = [
        [
            min(abs(left - c.left), abs(right - c.right), abs((left + right) / 2 - c.centre))
            for c in columns
        ]
        for left, right in extents
    ]
    return min(
        combinations(range(len(columns)), len(extents)),
        key=lambda chosen: sum(cost[at] for cost, at in zip(costs, chosen, strict=True)),
        default=None,
    )


def _bands(keys: list[Cell]) -> list[list[Cell]]:
    """The keys in groups that stand level with one another, from the top."""
    bands: list[list[Cell]] = []
    for key in sorted(keys, key=lambda cell: cell.top):
        if bands and any(key.top + key.height / 2 < other.bottom for other in bands[-1]):
            bands[-1].append(key)
        else:
            bands.append([key])
    return [sorted(band, key=lambda cell: cell.left) for band in bands]


def _share_width(band: list[Cell], other: list[Cell]) -> bool:
    return other[0].left < _right_edge(band) and band[0].left < _right_edge(other)


def _right_edge(band: list[Cell]) -> float:
    """Where the table under these headings ends on the right."""
    last = band[-1]
    pitches = [after.left - before.left for before, after in pairwise(band)]
    width = max(pitches) * _LAST_COLUMN_STRETCH if pitches else _LONE_COLUMN_WIDTH * last.height
    return max(last.right + last.height, last.left + width)


def _run_under(band: list[Cell], keys: list[Cell]) -> list[Cell]:
    """The row keys from the headings down to the first wide gap."""
    bottom, run = max(cell.bottom for cell in band), []
    for key in sorted(keys, key=lambda cell: (cell.top, cell.left)):
        follows_its_title = key.row == band[0].row and key.left > band[-1].right
        if key.middle > max(cell.middle for cell in band) + key.height / 2 or follows_its_title:
            if key.top - bottom > _WIDEST_ROW_GAP * key.height:
                break
            run.append(key)
            bottom = key.bottom
    return run


def _figures_by_key(
    grid: PageGrid, keys: list[Cell], band: list[Cell], right: float
) -> dict[Cell, list[Cell]]:
    """The figures of each row key. Typed ones stray from their line, so each takes the nearest."""
    figures: dict[Cell, list[Cell]] = defaultdict(list)
    rows = grid.rows[max(0, keys[0].row - 2) : keys[-1].row + 3] if keys else []
    for figure in (cell for row in rows for cell in row if cell.could_be_money):
        if any(figure.overlap(key) > 0 and figure.row == key.row for key in (*keys, *band)):
            continue
        near = [
            key
            for key in keys
            if key.right <= figure.left and _distance(key, figure) < _OFF_THE_LINE * key.height
        ]
        key = min(near, key=lambda k: (_distance(k, figure), -k.left), default=None)
        key = key or _key_left_blank(grid, keys, figure)
        if key is not None and not _is_cut_off(figure, key, band):
            alone = len(band) == 1 and figure is key.after
            figures[key] += [figure] if alone or figure.centre < right or not grid.aligned else []
    return figures


def _key_left_blank(grid: PageGrid, keys: list[Cell], figure: Cell) -> Cell | None:
    """The key on the line above, where that line has no figures: its box is two lines deep."""
    row, upper = grid.rows[figure.row], grid.rows[figure.row - 1]
    if not (figure.row and row[0].could_be_money) or any(
        cell.has_cents and cell.could_be_money for cell in upper
    ):
        return None
    return upper[0] if upper[0] in keys and upper[0].right <= row[0].left else None


def _distance(key: Cell, figure: Cell) -> float:
    return 0 if key.row == figure.row else abs(key.middle - figure.middle)


def _is_cut_off(figure: Cell, key: Cell, band: list[Cell]) -> bool:
    """Whether another label stands between the key and the figure, and so claims the figure."""
    cell = figure.before
    while cell is not None and cell.left > key.right:
        is_label = cell.is_wording and len(cell.text) > _LONGEST_STRAY_MARK
        if is_label and (len(band) == 1 or cell.left > band[-1].right):
            return True
        cell = cell.before
    return False


def _crossings(
    grid: PageGrid, key: Cell, figures: list[Cell], band: list[Cell], keys: list[Cell]
) -> Iterator[Crossing]:
    """Gives each of one row's figures its column."""
    figures = sorted(figures, key=lambda cell: cell.left)
    if not grid.aligned and any(other.row == key.row for other in keys if other is not key):
        return  # Lists stood side by side, and nothing now shows whose is whose.
    if len(figures) == 1 and (len(band) == 1 or (grid.aligned and _are_cards(band, keys))):
        reach = [min(one.right, figures[0].right) - max(one.left, key.left) for one in band]
        yield Crossing(key, band[reach.index(max(reach))], figures[0])
        return
    if figures and (not grid.aligned or is_close_set(figures)):
        # Their places say nothing, so only a full row can be read.
        is_full = len(figures) == len(band)
        yield from map(Crossing, repeat(key), band if is_full else (), figures)
        return
    # Headings that are no keys keep their own figures from the others.
    others = [
        cell
        for cell in grid.rows[band[0].row]
        if cell.left > key.right and all(cell.overlap(one) <= 0 for one in band)
    ]
    columns = sorted([*(c for c in band if c.right > key.right), *others], key=lambda c: c.left)
    # What stands past the last heading may belong to the next box of a form.
    inside = [figure for figure in figures if figure.left < band[-1].right + figure.height]
    figures = figures[: max(len(inside), len(columns))]
    figures = [figure for figure in figures if figure in inside or figure.row == figures[0].row]
    chosen = nearest_columns([(f.left, f.right) for f in figures], columns[:MOST_COLUMNS])
    for at, figure in zip(chosen or (), figures, strict=False):
        yield Crossing(key, columns[at], figure)


def _are_cards(band: list[Cell], keys: list[Cell]) -> bool:
    """Whether each heading has a list of its own, whose keys repeat across the page."""
    return len(band) > 1 and any(key.left > band[0].right for key in keys)
