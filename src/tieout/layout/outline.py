"""Finds a grid's tables by their headings, and its sections by their titles."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tieout.core.words import fold
from tieout.layout.grid import A_SPACE, Cell, PageGrid
from tieout.layout.vocabulary import SPANS, Span

_AMOUNTS = ("amount", "maybe_amount")
_FEWEST_TOTALS_IN_A_STRIP = 3
_ROWS_OF_HEADINGS = 2
_ROWS_THAT_SHOW_A_TABLE = 3
# Distances are in heights of the text at hand.
_TITLE_REACH = 4.5
_PAST_LAST_COLUMN = 12
_PAST_LAST_TOTAL = 6
_LABEL_TO_ITS_NUMBER = 6
_TOP_OF_THE_LETTERS = 0.3
_NAMES_LEFT_OF_THEIR_TITLE = 5
_GROUP_LEFT_OF_ITS_COLUMNS = 3
_LEAST_INDENT, _MOST_INDENT = 0.5, 3


@dataclass(eq=False, kw_only=True)
class HeadedTable:
    """A row of headings, and the width of the page under it that they govern."""

    row: int
    left: float
    right: float
    """Where the next table on the row starts. Infinite if there is none."""
    columns: list[Cell]
    """The headings of its columns of figures."""
    roles: list[str | None]
    """For each column: a span, if it holds that span's amounts, or the name of a quantity."""
    title: Cell | None
    asides: list[Cell]
    """The headings of columns whose words are not the line's name, such as a filing status."""

    @property
    def holds_balances(self) -> bool:
        """Whether it lists balances, as of leave, and not amounts for the period and the year."""
        balances = sum(column.meaning.column == "balance" for column in self.columns)
        return balances > 0 and not {"current", "ytd"} <= set(self.roles)


class Outline:
    """The tables and titles of one grid, from the top."""

    def __init__(self, grid: PageGrid) -> None:
        self._grid = grid
        self._traits = grid.vocabulary.traits
        self._measures = (*_AMOUNTS, *self._traits.quantities, "balance")
        self.tables: list[HeadedTable] = []
        self.titles: list[Cell] = []
        self._columns: set[Cell] = set()
        self._summaries: list[list[Cell]] = []
        for row in grid.rows:
            self._read(row)
        headed = {table.row for table in self.tables}
        self._unknown_headings = [
            row
            for row in (grid.rows if grid.aligned else ())
            if row[0].row not in headed and _could_be_headings(row)
        ]

    def table_at(self, label: Cell | None, number: Cell) -> HeadedTable | None:
        """The nearest table above whose columns this number could stand in."""
        first_row = self._last_summary(number)
        tables = [table for table in self.tables if first_row <= table.row < number.row]
        if self._grid.flat:
            latest = [table for table in tables if table.row == tables[-1].row]
            return latest[0] if len(latest) == 1 else None
        for table in reversed(tables):
            last = table.columns[-1]
            within = (
                table.left
                <= number.centre
                <= min(table.right, last.right + _PAST_LAST_COLUMN * last.height)
            )
            if within and (label is None or label.left < last.left):
                return None if self._has_ended(table, number) else table
        return None

    def _has_ended(self, table: HeadedTable, number: Cell) -> bool:
        """Whether headings that are not known stand between the table's lines and this number."""
        left, right = table.left, table.columns[-1].right
        for row in self._unknown_headings:
            if table.row + _ROWS_OF_HEADINGS < row[0].row < number.row:
                over = [cell for cell in row if left < cell.right and cell.left < right]
                if over[1:] and any(c.overlap(number) > 0 and not c.meaning.section for c in over):
                    return True
        return False

    def title_at(self, first: Cell, last: Cell, table: HeadedTable | None) -> Cell | None:
        """The nearest title over a line, or else over the table that it is in."""
        after = table.row if table else self._last_summary(last)
        titles = [one for one in self.titles if after < one.row < first.row or one is first.before]
        if self._grid.flat and titles:
            latest = [title for title in titles if title.row == titles[-1].row]
            alone = table is not None or not any(one.row < first.row for one in self.tables)
            return latest[0] if len(latest) == 1 and alone else None
        left, right = first.left, last.right
        if table is not None:
            left, right = min(left, table.left), max(right, table.columns[-1].right)
        if first.text.endswith(":") and (row := self._grid.rows[first.row - 1])[0].after is None:
            left = min(left, row[0].left)  # Labels run on along a line, under the one title.
        over = [
            one for one in titles if (one.left < right and one.right > left) or one is first.before
        ]
        nearest = max(
            over,
            key=lambda one: (one.row, min(one.right, last.right) - max(one.left, first.left)),
            default=None,
        )
        return nearest or (table.title if table else None)

    def _last_summary(self, cell: Cell) -> int:
        """The row of the last strip of totals above, which ends every table and section over it."""
        over = (
            labels[0].row
            for labels in reversed(self._summaries)
            if labels[0].row < cell.row
            and cell.centre < labels[-1].right + _PAST_LAST_TOTAL * cell.height
        )
        return next(over, -1)

    def _read(self, row: list[Cell]) -> None:
        """Records the row's strip of totals, or else its tables and titles."""
        totals = [cell for cell in row if cell.meaning.total and not cell.labels_a_number]
        closes = any(cell.meaning.total == self._traits.last_total for cell in totals)
        if closes and len(totals) >= _FEWEST_TOTALS_IN_A_STRIP:
            self._summaries.append(totals)
            return
        if not any(cell.meaning.column or cell.meaning.section for cell in row):
            return
        band = self._band(row)
        runs = list(self._runs(band))
        for at, (names, columns) in enumerate(runs):
            if self._is_header(names, columns):
                following = runs[at + 1][0] + runs[at + 1][1] if at + 1 < len(runs) else []
                right = following[0].left if following else math.inf
                self.tables.append(self._table(row[0].row, names, columns, right))
                self._columns.update(columns)
        self.titles += [cell for cell in row if cell not in self._columns and self._is_title(cell)]

    def _band(self, row: list[Cell]) -> list[Cell]:
        """The row, with the one-line headings that stand level with its two-line ones."""
        top = min(
            cell.top + cell.height * _TOP_OF_THE_LETTERS for cell in row if cell.kind == "text"
        )
        level = [
            cell
            for earlier in self._grid.rows[max(0, row[0].row - _ROWS_OF_HEADINGS) : row[0].row]
            for cell in earlier
            if cell.bottom > top
            and (cell.meaning.column or cell.meaning.section)
            and all(cell.overlap(other) <= 0 for other in row)
            and not (
                cell.meaning.span and any(_is_bare_amount(c) and c.left > cell.left for c in row)
            )
        ]
        return sorted([*row, *level], key=lambda cell: cell.left)

    def _runs(self, band: list[Cell]) -> Iterator[tuple[list[Cell], list[Cell]]]:
        """Splits a row of headings by table: those over the lines' names, then the columns."""
        names: list[Cell] = []
        columns: list[Cell] = []
        for cell in band:
            is_column = self._is_column(cell, bool(columns))
            if columns and (not is_column or self._starts_again(columns, cell)):
                yield names, columns
                names, columns = [], []
            if is_column:
                columns.append(cell)
            elif cell.kind != "text":
                names = []
            else:
                names.append(cell)
        if names or columns:
            yield names, columns

    def _is_column(self, cell: Cell, after_column: bool) -> bool:
        """Whether the cell heads a column of figures. `after_column` says that one precedes it."""
        meaning = cell.meaning
        if cell.kind != "text" or cell.text.endswith(":"):
            return False
        if cell.labels_a_number and cell.after and cell.is_within(_LABEL_TO_ITS_NUMBER, cell.after):
            return False
        if meaning.column == "name" or not (meaning.column or after_column):
            return False
        if meaning.column in (*self._traits.quantities, "balance"):
            return True
        beside = (one and one.meaning.column for one in (cell.before, cell.after))
        if not meaning.is_term and all(name in self._traits.quantities for name in beside):
            return True  # No table starts between a count and its rate.
        below = self._grid.below(cell)
        over_names = below is not None and below.is_wording and below.labels_a_number
        if meaning.column in ("ignored", "other_party"):
            return after_column and not (meaning.section and over_names)
        if meaning.section and below is not None and below.meaning.column == "name":
            return False  # "Year-to-date Earnings" is the title of the table under it.
        if meaning.span and meaning.column:
            return not (below and over_names and self._heads_a_box(cell, below))
        if meaning.column and not meaning.section and not meaning.fact:
            return True
        return self._is_over_figures(cell, below, after_column)

    def _is_over_figures(self, cell: Cell, below: Cell | None, after_column: bool) -> bool:
        """Whether a word such as "Earnings" heads a column here, and not the next table."""
        meaning = cell.meaning
        if meaning.fact in self._traits.parties[:1] and cell.after and cell.after.meaning.span:
            return True
        after_names = cell.before is not None and cell.before.meaning.column == "name"
        if meaning.section and not (after_column or after_names):
            return False
        if not self._grid.aligned or _is_tight(cell):
            return after_column and meaning.column == "amount"
        return below.kind == "number" if below else after_column and bool(meaning.column)

    def _heads_a_box(self, cell: Cell, label: Cell) -> bool:
        """Whether "Current" or "Year to date" is the title of a list, and not a column of one."""
        farthest = cell.left - _NAMES_LEFT_OF_THEIR_TITLE * cell.height
        over_name = abs(label.left - cell.left) < cell.height or (
            label.after is not None and label.after.left > cell.centre > label.left > farthest
        )
        return self._grid.aligned and over_name and not _is_tight(cell)

    def _starts_again(self, columns: list[Cell], cell: Cell) -> bool:
        """Whether a second table begins here, with no heading over its names."""
        if all(column.meaning != cell.meaning for column in columns):
            return False
        return any(label.left > columns[-1].right for label in self._labels_under(cell))

    def _labels_under(self, column: Cell) -> Iterator[Cell]:
        """The labels of the first few lines under a heading, as far right as its column."""
        for row in self._grid.rows[column.row + 1 : column.row + 1 + _ROWS_THAT_SHOW_A_TABLE]:
            for cell in reversed(row):
                if cell.right < column.right and cell.is_wording and cell.labels_a_number:
                    yield cell

    def _table(self, row: int, names: list[Cell], columns: list[Cell], right: float) -> HeadedTable:
        known = [cell for cell in names if cell.meaning.column or cell.meaning.section]
        own = next((cell for cell in reversed(known) if cell.meaning.section), None)
        if own is not None and own.meaning.column != "name":
            known = known[known.index(own) :]
        label = next(self._labels_under(columns[0]), None)
        left = (known or ([label] if label else names[-1:]) or columns)[0].left
        neighbour = known[0].before if known else None
        if label is not None and (neighbour is None or neighbour.right < label.left):
            left = min(left, label.left)  # The heading may be centred over the names.
        over = self._title_over(left, columns)
        narrower = over is not None and over.meaning.section in self._traits.narrow_sections
        title = over if own is None or (narrower and not self._is_main(own)) else own
        asides = [cell for cell in names + columns if cell.meaning.column == "ignored"]
        asides += [cell for cell in known if cell.meaning.column == "name"][1:]
        roles = _roles(columns, self._traits.quantities, counts_first=self._counts_first(columns))
        return HeadedTable(
            row=row,
            left=left,
            right=right,
            columns=columns,
            roles=roles,
            title=title,
            asides=asides,
        )

    def _is_main(self, title: Cell) -> bool:
        return title.meaning.section == self._traits.main_section

    def _is_header(self, names: list[Cell], columns: list[Cell]) -> bool:
        measures = sum(column.meaning.column in self._measures for column in columns)
        named = any(cell.meaning.section or cell.meaning.column == "name" for cell in names)
        closes = any(cell.meaning.total == self._traits.last_total for cell in columns)
        return measures + named >= 2 and not closes

    def _counts_first(self, columns: list[Cell]) -> bool:
        """Whether a count, such as "Hours", stands over a first pair of "Current" and "YTD"."""
        if sum(c.meaning.span == "ytd" for c in columns) < 2:
            return False
        over = (
            cell
            for row in self._grid.rows[max(0, columns[0].row - _ROWS_OF_HEADINGS) : columns[0].row]
            for cell in row
        )
        return any(
            c.meaning.column in self._traits.quantities[:1]
            and c.left > columns[0].left - _GROUP_LEFT_OF_ITS_COLUMNS * c.height
            for c in (*over, *columns)
        )

    def _title_over(self, left: float, columns: list[Cell]) -> Cell | None:
        """The title just above a row of headings, with no figures in between."""
        right = columns[-1].right
        # The next table's title may reach back over this one's last column.
        for title in sorted(self.titles, key=lambda one: (one.row, one.right <= right))[::-1]:
            if title.left < right and title.right > left:
                between = self._grid.rows[title.row + 1 : columns[0].row]
                has_lines = any(
                    cell.kind == "number" and left < cell.centre < right
                    for row in between
                    for cell in row
                )
                near = columns[0].top - title.bottom < _TITLE_REACH * title.height
                return title if near and not has_lines else None
        return None

    def _is_title(self, cell: Cell) -> bool:
        meaning = cell.meaning
        is_span = meaning.span is not None and meaning.column == "amount"
        crowded = self._grid.flat and (cell.before or cell.after)
        if is_span and (crowded or (cell.after and cell.after.kind == "date")):
            return False
        if not (meaning.section or is_span):
            return False
        below = self._grid.below(cell)
        if cell.labels_a_number:
            return not is_span and self._leads_its_lines(cell, below)
        if below is not None and below.kind == "number" and meaning.section != "summary":
            return False
        if fold(cell.text) in ("other", "others"):
            return any(
                title.meaning.section == self._traits.other_follows for title in self.titles[-2:]
            )
        # "Paid Time Off" or "Reimbursement" may be a line of the main section with nothing on it.
        is_item = self._grid.vocabulary.is_item(cell.text) and cell.text[-1] not in "sS"
        if is_item and not self._is_main(cell):
            nearby = (other for row in self._grid.rows[cell.row : cell.row + 2] for other in row)
            return any(other.meaning.column in self._measures for other in nearby)
        return True

    def _leads_its_lines(self, cell: Cell, below: Cell | None) -> bool:
        """Whether it is a section's total that stands over the section's lines, not under them."""
        if (
            below is None
            or not below.labels_a_number
            or cell.meaning.total == self._traits.first_total
        ):
            return False
        seen = any(title.meaning.section == cell.meaning.section for title in self.titles)
        is_total = cell.meaning.total is not None and below.meaning.total is None
        is_indented = _LEAST_INDENT < (below.left - cell.left) / cell.height < _MOST_INDENT
        return not seen and (is_total or is_indented)


def _could_be_headings(row: list[Cell]) -> bool:
    """Whether the row is words alone, and not a table's line whose figures are "N/A"."""
    return len(row) > 1 and all(c.is_wording and fold(c.text) not in ("na", "none") for c in row)


def _is_bare_amount(cell: Cell) -> bool:
    """Whether it heads an amount and names no span, which a heading over its group may then do."""
    return cell.meaning.column == "amount" and cell.meaning.span is None


def _is_tight(cell: Cell) -> bool:
    """Whether only a space parts it from a neighbour, so that its place says nothing."""
    return any(
        other is not None and other.kind == "text" and cell.is_within(A_SPACE, other)
        for other in (cell.before, cell.after)
    )


def _roles(
    columns: list[Cell], quantities: Sequence[str], *, counts_first: bool
) -> list[str | None]:
    """The role of each column.

    A heading that names no span is this period's the first time, and the year's the second.
    """
    roles: list[str | None] = [None] * len(columns)

    def give(role: str, measure: str, span: Span | None) -> None:
        order = list(enumerate(columns))
        for at, column in reversed(order) if counts_first and span and role in SPANS else order:
            fits = column.meaning.column == measure and column.meaning.span == span
            in_order = role != "ytd" or span is not None or "current" in roles[:at]
            if fits and in_order and roles[at] is None and role not in roles:
                roles[at] = role

    for measure in _AMOUNTS:
        give("current", measure, "current")
        give("ytd", measure, "ytd")
        give("current", measure, None)
    for measure in _AMOUNTS:
        give("ytd", measure, None)
    for span in ("current", None):
        for quantity in quantities:
            give(quantity, quantity, span)
    return roles
