"""Gives every number on a grid its label, its table and its section."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from tieout.checks.income.classes import deduction_class, earning_class
from tieout.checks.income.read.columns import place_in_columns, settle_roles
from tieout.checks.income.read.lines import Role, StubLine, is_known, is_note_number
from tieout.layout.crosstab import MOST_COLUMNS
from tieout.layout.grid import Cell, PageGrid, is_close_set
from tieout.layout.outline import HeadedTable, Outline

_FILLING = re.compile(r"n/?a|x|at|usd|hrs\.?|per (hour|hr)|hr|h", re.IGNORECASE)
_CODE = re.compile(r"[A-Z\d]{1,5}")
_LONGEST_FILLING = 11
_MOST_SMALL_WORDS = 3
_FEWEST_NAMES_LAST = 3
# Distances are in heights of the text at hand.
_LEFT_OF_ITS_TABLE = 2
_TOTAL_TO_ITS_FIGURE = 6
_WRAPPED = 0.6
_NOT_PAY = ("balances", "deposits")
_MEASURE_ROLES: dict[str | None, Role] = {"hours": "hours", "rate": "rate"}


def stub_lines(grid: PageGrid, outline: Outline) -> list[StubLine]:
    read = _names_last if _are_names_last(grid) else _beside
    lines = [line for row in grid.rows for line in read(grid, outline, row)]
    by_table = defaultdict(list)
    for line in lines:
        by_table[line.table].append(line)
    for table, together in by_table.items():
        if table is not None:
            place_in_columns(table, together)
    for line in lines:
        settle_roles(line)
    for together in by_table.values():
        _carry_labels_down(together)
    return _with_inline_labels(lines)


def _carry_labels_down(lines: list[StubLine]) -> None:
    """Gives the label above to unnamed pay for a second week or rate. No total has a rate."""
    for upper, lower in pairwise(lines):
        has_rate = lower.placed and lower.amount("rate") and lower.amount("hours")
        if lower.label is None and has_rate and "rate" in upper.roles and not upper.total:
            lower.label = upper.label


def _beside(grid: PageGrid, outline: Outline, row: list[Cell]) -> Iterator[StubLine]:
    """The row's lines: each run of numbers, with the words before it as its label."""
    wording: list[Cell] = []
    numbers: list[Cell] = []
    table = None
    for cell in row:
        if cell.is_wording and numbers and _fills_a_cell(grid, cell, table):
            continue
        past_table = table is not None and grid.aligned and cell.centre > table.right
        if numbers and (cell.is_wording or (past_table and not is_close_set([numbers[-1], cell]))):
            yield _line(grid, outline, wording, numbers, table)
            wording, numbers, table = [], [], None
        if cell.is_wording:
            wording.append(cell)
        elif cell.kind == "number":
            if not numbers:
                table = outline.table_at(wording[-1] if wording else None, cell)
            numbers.append(cell)
    if numbers:
        yield _line(grid, outline, wording, numbers, table)


def _are_names_last(grid: PageGrid) -> bool:
    """Whether most lines of pay and tax open with their amounts and end with their names."""
    last = sum(
        row[0].kind == "number" and row[-1].is_wording and is_known(row[-1]) for row in grid.rows
    )
    return last >= _FEWEST_NAMES_LAST and last > sum(
        row[0].labels_a_number and is_known(row[0]) for row in grid.rows
    )


def _names_last(grid: PageGrid, outline: Outline, row: list[Cell]) -> Iterator[StubLine]:
    """The row's lines: each run of numbers, with the words after it as its label."""
    if row[0].kind != "number" or not row[-1].is_wording:
        yield from _beside(grid, outline, row)
        return
    numbers: list[Cell] = []
    for cell in row:
        if cell.kind == "number":
            numbers.append(cell)
        elif cell.is_wording and numbers and not _FILLING.fullmatch(cell.text):
            table = outline.table_at(None, numbers[0])
            title = _title_after(table, cell) or outline.title_at(numbers[0], cell, table)
            yield StubLine(grid, cell, numbers[:MOST_COLUMNS], table, title)
            numbers = []


def _title_after(table: HeadedTable | None, name: Cell) -> Cell | None:
    """The title that closes a row of headings, and so stands over the names."""
    cells = (table.columns[-1], table.columns[-1].after) if table else ()
    return next(
        (one for one in cells if one and one.meaning.section and one.overlap(name) > 0), None
    )


def _fills_a_cell(grid: PageGrid, cell: Cell, table: HeadedTable | None) -> bool:
    """Whether it is a word amid a line's numbers, such as "N/A", and starts no line of its own."""
    if _FILLING.fullmatch(cell.text):
        return True
    if table is None or not grid.aligned or cell.meaning.total or cell.text.endswith(":"):
        return False
    return (
        any(cell.overlap(column) > 0 for column in table.columns[:-1])
        and len(cell.text) <= _LONGEST_FILLING
    )


def _line(
    grid: PageGrid,
    outline: Outline,
    wording: list[Cell],
    numbers: list[Cell],
    table: HeadedTable | None,
) -> StubLine:
    """One line from a run of numbers and the phrases before it, with its table and title."""
    label = _label(wording, table, grid.aligned) or _label_nearby(grid, numbers[0], table)
    if label is None and wording and is_known(last := wording[-1]):
        is_its_total = last.meaning.total and last.is_within(_TOTAL_TO_ITS_FIGURE, numbers[0])
        label = last if is_its_total or not outline.table_at(None, last) else None
    title = outline.title_at(label or numbers[0], numbers[-1], table)
    if table and title and title.meaning.span and title.row > table.row and len(numbers) == 1:
        table = None  # A box for this period or for the year has begun under the table.
    in_balances = (table and table.holds_balances) or (title and title.meaning.section in _NOT_PAY)
    if in_balances and label is not None and _is_plainly_pay(label):
        table = title = None
    if len(numbers) > 1 and is_note_number(numbers[-1]) and numbers[-2].has_cents:
        numbers = numbers[:-1]
    return StubLine(grid, label, numbers[:MOST_COLUMNS], table, title)


def _is_plainly_pay(label: Cell) -> bool:
    """Whether it cannot be a leave balance or a deposit, whatever it stands under."""
    total, span = label.meaning.total, label.meaning.span
    if total == "gross" or (total == "earned" and span) or earning_class(label.text) == "base":
        return True
    return deduction_class(label.text) in ("social_security", "medicare")


def _label(wording: list[Cell], table: HeadedTable | None, aligned: bool) -> Cell | None:
    """Of the phrases before the numbers, the one that names them."""
    if table is not None and aligned:
        wording = [
            cell for cell in wording if cell.right > table.left - _LEFT_OF_ITS_TABLE * cell.height
        ]
        names = [
            cell
            for cell in wording
            if cell.meaning.total or all(cell.overlap(aside) <= 0 for aside in table.asides)
        ]
        is_coded = all(_CODE.fullmatch(cell.text) and not is_known(cell) for cell in names)
        wording = wording if is_coded else names
    if len(wording) < 2 or wording[-1].text.endswith(":") or _is_prose(wording[1:]):
        return wording[-1] if wording else None
    if table is None or not aligned:
        # In "Overtime | Hourly", the second word only says how the first is paid.
        is_basis = earning_class(wording[-1].text) == "base" and earning_class(wording[-2].text)
        return wording[-2] if is_basis else wording[-1]
    # A title in the margin names no line, but "Time Off" does.
    names = [
        cell
        for cell in wording
        if cell.meaning.total or not cell.meaning.section or earning_class(cell.text) == "leave"
    ] or wording
    totals = [cell for cell in names if cell.meaning.total and not cell.meaning.section]
    return next((cell for cell in totals + names if is_known(cell)), names[0])


def _is_prose(cells: list[Cell]) -> bool:
    """Whether a sentence leads up to the numbers, which are then its own and not a label's."""
    return sum(word.islower() for cell in cells for word in cell.text.split()) > _MOST_SMALL_WORDS


def _label_nearby(grid: PageGrid, number: Cell, table: HeadedTable | None) -> Cell | None:
    """A label a little above or below its numbers, as when it wraps or the paper curls."""
    left = number.before.right if number.before else table.left - number.height if table else 0
    free = [
        cell
        for row in grid.rows[max(0, number.row - 1) : number.row + 2]
        for cell in reversed(row)
        if cell.is_wording and not cell.labels_a_number and cell.row != number.row
        if left <= cell.left
        and (cell.right < number.left or (table and cell.right < table.columns[0].left))
    ]
    level = (cell for cell in free if cell.top < number.bottom and cell.bottom > number.top)
    over = (
        cell
        for cell in free
        if table and 0 <= number.top - cell.bottom < number.height * _WRAPPED
        if cell.after is None and is_known(cell) and not cell.meaning.section
    )
    return next(level, None) or next(over, None)


def _with_inline_labels(lines: list[StubLine]) -> list[StubLine]:
    """Makes one line of "Overtime  Hours: 4.00  Amount: 150.00  YTD: 1,312.50"."""
    joined: list[StubLine] = []
    for line in lines:
        role, label = _role_named(line, joined[-1] if joined else None), line.label
        before = label.before if label else None
        if role is None or label is None or before is None or (line.table and not line.grid.flat):
            joined.append(line)
        elif joined and before is joined[-1].numbers[-1] and role not in joined[-1].roles:
            joined[-1].numbers += line.numbers
            joined[-1].roles[role] = line.numbers[0]
        elif before.is_wording and is_known(before):
            roles = {role: line.numbers[0]}
            joined.append(
                StubLine(
                    line.grid, before, line.numbers, title=line.title, roles=roles, placed=True
                )
            )
        else:
            joined.append(line)
    return joined


def _role_named(line: StubLine, previous: StubLine | None) -> Role | None:
    """The role that a lone number's own label gives it, as "Hours:" and "YTD:" do."""
    meaning = line.meaning
    if previous and line.grid.flat and line.words == previous.words and len(line.numbers) == 1:
        return "ytd"  # The second of two lists that stood side by side.
    if len(line.numbers) > 1 or meaning.total or meaning.fact:
        return None
    if meaning.column == "amount":
        return meaning.span or "current"
    return None if meaning.span else _MEASURE_ROLES.get(meaning.column)
