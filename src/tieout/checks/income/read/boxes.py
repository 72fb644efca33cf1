"""Summary boxes, whose figures stand under their labels, in one row or in one for each span."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from tieout.checks.income.read.lines import Role, StubLine, is_known
from tieout.layout.grid import Cell, PageGrid
from tieout.layout.outline import Outline
from tieout.layout.vocabulary import SPANS, Span

# More figures than this under one label make a register, and not one stub's summary.
_MOST_ROWS = 3
_FIGURES_ON_A_LINE = 3
# Distances are in heights of the text at hand.
_TITLE_REACH = 3
_CLOSE_AFTER = 0.7
_MENTIONS = {
    "gross": re.compile(r"\bgross\b", re.IGNORECASE),
    "net": re.compile(r"\b(net|take.home)\b", re.IGNORECASE),
}
_FEWEST_LABELS_IN_A_STRIP = 3


def box_lines(grid: PageGrid, outline: Outline, lines: list[StubLine]) -> Iterator[StubLine]:
    """A line for each label that stands over its figures. `lines` are those read across rows."""
    owners = {cell: line for line in lines for cell in line.numbers}
    for row in grid.rows:
        labels = [cell for cell in row if cell.is_wording and not cell.labels_a_number]
        labels = [
            cell for cell in labels if cell.meaning.section != "summary" or cell.meaning.total
        ]
        in_order = _rows_in_order(grid, labels)
        has_net = len(labels) >= _FEWEST_LABELS_IN_A_STRIP and any(
            label.meaning.total == "net" for label in labels
        )
        for at, label in enumerate(labels):
            # Beside net pay, "Current Amount" may be gross pay, if a sum bears that out.
            vague = has_net and label.meaning.span and label.meaning.column == "amount"
            if (
                label.meaning.total
                or vague
                or (len(labels) >= _FEWEST_LABELS_IN_A_STRIP and (in_order or is_known(label)))
            ):
                stack = max([values[at] for values in in_order], _stack_under(grid, label), key=len)
                for line in _box(grid, outline, label, stack, owners):
                    yield line if line.total or not vague else _perhaps_gross(line)
        if grid.flat and not in_order:
            yield from _ends_of_strip(grid, outline, labels, owners)
            yield from _any_figure_under(grid, labels)


def _perhaps_gross(line: StubLine) -> StubLine:
    return replace(line, total="gross", borrowed=True)


def _rows_in_order(grid: PageGrid, labels: list[Cell]) -> list[list[Cell]]:
    """The rows beneath that have one figure for each label, however they are aligned."""
    if len(labels) < (_FEWEST_LABELS_IN_A_STRIP if grid.aligned else 1):
        return []
    return list(takewhile(lambda row: len(row) == len(labels), _rows_of_figures(grid, labels[0])))


def _rows_of_figures(grid: PageGrid, label: Cell) -> Iterator[list[Cell]]:
    for row in grid.rows[label.row + 1 : label.row + _MOST_ROWS + 2]:
        if _counts_hours(row):
            continue
        if any(cell.is_wording and not cell.meaning.span for cell in row):
            return
        yield [cell for cell in row if cell.kind == "number"]


def _counts_hours(row: list[Cell]) -> bool:
    """Whether the row gives hours or rates, as it may where kinds of pay run across the top."""
    return row[0].meaning.column in ("hours", "rate") and not any(c.is_wording for c in row[1:])


def _ends_of_strip(
    grid: PageGrid, outline: Outline, labels: list[Cell], owners: dict[Cell, StubLine]
) -> Iterator[StubLine]:
    """Lines for the first and last labels of a strip whose others run together."""
    if len(labels) < 2 or grid.rows[labels[0].row] != labels:
        return
    rows = list(takewhile(lambda row: len(row) > len(labels), _rows_of_figures(grid, labels[0])))
    for at, totals in ((0, ("gross",)), (-1, ("gross", "net"))):
        if labels[at].meaning.total in totals and rows and len(rows[0]) > _FIGURES_ON_A_LINE:
            yield from _box(grid, outline, labels[at], [row[at] for row in rows], owners)


def _stack_under(grid: PageGrid, label: Cell) -> list[Cell]:
    """The numbers straight under a label, from the top."""
    stack: list[Cell] = []
    cell = None if grid.flat else grid.below(label)
    while cell is not None and cell.kind == "number" and len(stack) <= _MOST_ROWS:
        stack += [] if _counts_hours(grid.rows[cell.row]) else [cell]
        cell = grid.below(cell, 2)
    return stack


def _box(
    grid: PageGrid, outline: Outline, label: Cell, stack: list[Cell], owners: dict[Cell, StubLine]
) -> Iterator[StubLine]:
    """The line of a label and the figures under it. `owners` has each figure's row line."""
    stack = [cell for cell in stack if cell.could_be_money]
    if not 0 < len(stack) <= _MOST_ROWS:
        return
    title = outline.title_at(label, label, None)
    if title is not None and label.top - title.bottom > _TITLE_REACH * label.height:
        title = None
    over = grid.rows[label.row - 1] if label.row else []
    if len(over) == 1 and over[0] in outline.titles:
        title = over[0]
    spans = [_span_beside(cell, owners.get(cell)) for cell in stack]
    first = label.meaning.span or spans[0] or (title and title.meaning.span) or "current"
    roles: dict[Role, Cell] = {first: stack[0]}
    for span, cell in zip(spans, stack, strict=True):
        if span is not None and cell is not stack[0]:
            roles.setdefault(span, cell)
    beside = owners[stack[0]].label if stack[0] in owners and not spans[0] else None
    if label.meaning.total or beside is None:
        borrowed = beside is not None and is_known(beside) and not _heads_one_line(label, stack)
        yield StubLine(
            grid,
            label,
            list(roles.values()),
            title=title,
            roles=roles,
            placed=True,
            borrowed=borrowed,
        )


def _heads_one_line(label: Cell, stack: list[Cell]) -> bool:
    """Whether a total is one more column of a table that has a single line."""
    is_a_heading = label.before is not None and label.before.meaning.is_term
    is_total = label.meaning.total in ("gross", "withheld", "net", "earned")
    return bool(is_a_heading and is_total and not stack[1:] and stack[0].row == label.row + 1)


def _span_beside(cell: Cell, line: StubLine | None) -> Span | None:
    """The span named right after the figure, or else at the start of its row."""
    after = cell.after
    if (
        after
        and after.meaning.column == "amount"
        and after.left - cell.right < cell.height * _CLOSE_AFTER
    ):
        return after.meaning.span
    first = cell
    while first.before is not None and first.before.kind == "number":
        first = first.before
    for label in (line and line.label, first.before):
        if label and label.meaning.column == "amount":
            return label.meaning.span
    return None


def _any_figure_under(grid: PageGrid, labels: list[Cell]) -> Iterator[StubLine]:
    """A guess for each figure under a mention of gross or net pay, in text without columns."""
    for label in labels:
        for total, mention in _MENTIONS.items():
            if mention.search(label.text):
                rows = grid.rows[label.row + 1 : label.row + _MOST_ROWS]
                figures = (
                    c for row in rows for c in row if c.kind == "number" and c.could_be_money
                )
                for cell in figures:
                    for span in SPANS:
                        yield StubLine(
                            grid, label, [cell], roles={span: cell}, borrowed=True, total=total
                        )
