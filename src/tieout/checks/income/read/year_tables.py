"""Finds a verification's tables of pay, whether the years run down, across or along a line."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from tieout.checks.income.classes import earning_class
from tieout.checks.income.read.year_headings import (
    NEXT_KIND,
    NEXT_LINE_OF_A_HEADING,
    NOT_PAID,
    ONE_HEADING,
    THIS_YEAR,
    THROUGH,
    YearHeading,
    could_head_a_year,
    named_in,
    year_among,
)
from tieout.intake.dates import YEAR
from tieout.layout.blocks import AmountBlock
from tieout.layout.crosstab import crosstabs
from tieout.layout.dates import is_one_date
from tieout.layout.grid import Cell, PageGrid

_SUM = re.compile(r"total|gross|\b(all|sum)\b", re.IGNORECASE)
_ALL_PAY = re.compile(r"\W*(earnings|income)\W*", re.IGNORECASE)
_YEAR_COLUMN = re.compile(r"(calendar |tax )?year", re.IGNORECASE)
_FEWEST_KINDS = 2
_FEWEST_HEADINGS = 3


class YearFigure(NamedTuple):
    """One amount in a table of years, with the year and the label that it stands under."""

    heading: YearHeading
    kind: str | None
    """A class of pay or "total". None is a column of unknown meaning."""
    label: Cell
    cell: Cell


def is_a_blank_kind(row: list[Cell]) -> bool:
    """Whether it is a line such as "Commission  N/A  N/A", and no row of headings."""
    named = [cell for cell in row if cell.meaning.column or earning_class(cell.text)]
    return named == row[:1] and not any(YEAR.search(cell.text) for cell in row[:2])


def rows_as_years(block: AmountBlock, day_first: bool) -> Iterator[list[YearFigure]]:
    """Each row that opens with a year, in any words, under whatever heads its columns."""
    grid, levels = block.grid, block.headings()[:2]
    # A second row of headings, unlike a title, reaches over most of the columns.
    levels = levels[:1] + [level for level in levels[1:] if len(level) * 2 > len(block.columns)]
    labels: dict[Cell, Cell] = {}
    for at, column in enumerate(block.columns):
        cells = [level[at] for level in levels if at in level]
        if cells and cells[0].is_wording:
            is_whole = cells[0].meaning.column and not _SUM.search(cells[0].text)
            text = " ".join(
                c.text for c in (cells[:1] if is_whole else cells[::-1]) if c.is_wording
            )
            label = replace(cells[0], text=text, meaning=grid.vocabulary.meaning_of(text))
            labels |= dict.fromkeys(column, label)
    for row in block.rows:
        opening = [cell for cell in grid.rows[row[0].row] if cell.right <= row[0].left]
        if heading := year_among(grid, opening, day_first):
            yield [_figure(heading, labels[cell], cell) for cell in row if cell in labels]


def columns_as_years(
    block: AmountBlock, known: list[YearHeading], day_first: bool
) -> Iterator[list[YearFigure]]:
    """Each column under a year, in any words, beside whatever names its rows."""
    grid, left = block.grid, min(cell.left for cell in block.columns[0])
    levels = _up_to_the_years(block, day_first)
    known_by_cell = {(cell.row, cell.left): one for one in known for cell in one.cells}
    are_cards = all(cell.before and cell.before.is_wording for row in block.rows for cell in row)
    for at, column in enumerate(block.columns):
        over = [level[at] for level in levels if at in level]
        if are_cards and (name := column[0].before):
            row = grid.rows[name.row - 1] if name.row else []
            over = [cell for cell in row if name.left < cell.right and cell.left < column[0].right]
        heading = year_among(grid, over, day_first)
        if heading is not None:
            heading = known_by_cell.get((over[-1].row, over[-1].left), heading)
            figures = []
            for cell in column:
                names = [c for c in grid.rows[cell.row] if c.is_wording and c.right <= left]
                label = cell.before if are_cards else names[-1] if names else None
                figures.append(_figure(heading, label or cell, cell))
            yield up_to_the_totals(figures)


def _up_to_the_years(block: AmountBlock, day_first: bool) -> list[dict[int, Cell]]:
    """The rows of headings, as far up as the first that names a year and is no labelled date."""
    levels = block.headings()
    for at, level in enumerate(levels):
        free = (c for c in level.values() if not (c.before and c.before.meaning.fact))
        if any(year_among(block.grid, [cell], day_first) for cell in free):
            return levels[: at + 1]
    return []


def _figure(heading: YearHeading, label: Cell, cell: Cell) -> YearFigure:
    return YearFigure(heading, label.meaning.column, label, cell)


def years_down(
    grid: PageGrid, headings: list[YearHeading], kinds: list[Cell]
) -> Iterator[list[YearFigure]]:
    """The tables with a row for each year."""
    # Where the years run down, "Overtime YTD" heads every year's overtime.
    kinds = kinds + [
        replace(cell, meaning=meaning)
        for cell in grid.cells()
        if THIS_YEAR.search(cell.text)
        and (meaning := grid.vocabulary.meaning_of(THIS_YEAR.sub("", cell.text))).column
    ]
    columns = [
        kind
        for kind in kinds
        if sum(k.row == kind.row for k in kinds) >= _FEWEST_KINDS
        or _YEAR_COLUMN.fullmatch(grid.rows[kind.row][0].text)
        or _titles_a_list_of_years(grid, kind, headings)
    ]
    columns = [kind for kind in columns if not kind.labels_a_number]
    firsts = [h for h in headings if not (h.cells[0].before and h.cells[0].before.kind == "number")]
    rows = {heading.key: heading for heading in firsts}
    for table in crosstabs(grid, list(rows), columns):
        figures = [
            YearFigure(rows[c.row], c.column.meaning.column, c.column, c.figure) for c in table
        ]
        yield _up_to_the_next_table(grid, figures)
    # A year may be the title of a strip of labels, each over its figure.
    for row in dict.fromkeys(kind.row for kind in columns):
        titles = [h for h in headings if h.cells[0].row == row - 1]
        under = [(kind, grid.below(kind)) for kind in columns if kind.row == row]
        if len(titles) == 1:
            yield [
                YearFigure(titles[0], kind.meaning.column, kind, cell)
                for kind, cell in under
                if cell is not None and cell.could_be_money
            ]


def _titles_a_list_of_years(grid: PageGrid, kind: Cell, headings: list[YearHeading]) -> bool:
    """Whether it stands alone over years that have one figure each."""
    row = [] if kind.before or kind.after else grid.rows[kind.row + 1 : kind.row + 2]
    firsts = (h.cells[-1] for h in headings if row and h.cells[0] is row[0][0])
    return any(last.after and last.after.has_cents and not last.after.after for last in firsts)


def _up_to_the_next_table(grid: PageGrid, figures: list[YearFigure]) -> list[YearFigure]:
    """The figures above the next row of headings, as of a list of pay periods."""
    for row in grid.rows[figures[0].cell.row : figures[-1].cell.row]:
        if len(row) >= _FEWEST_HEADINGS and all(cell.is_wording for cell in row):
            return [figure for figure in figures if figure.cell.row < row[0].row]
    return figures


def years_across(
    grid: PageGrid, headings: list[YearHeading], kinds: list[Cell]
) -> Iterator[list[YearFigure]]:
    """The tables with a column for each year."""

    def is_a_value(heading: YearHeading) -> bool:
        first = heading.cells[0]
        labels = [
            first.before,
            grid.above(first, NEXT_LINE_OF_A_HEADING) if first.kind == "date" else None,
        ]
        is_bare = all(cell.kind != "text" for cell in heading.cells)
        is_alone = not any(h.cells[0].row == first.row for h in headings if h is not heading)
        if first.kind == "date" and is_alone and first.before and first.before.is_wording:
            return True
        if first.before and _YEAR_COLUMN.fullmatch(first.before.text):
            return False
        return is_bare and any(one and (one.meaning.fact or one.meaning.column) for one in labels)

    headings = [heading for heading in headings if not is_a_value(heading)]
    columns = {_column_of_pay(grid, heading, headings): heading for heading in headings}
    for table in crosstabs(grid, [*kinds, *_unknown_kinds(grid, kinds)], list(columns)):
        keyed = [crossing for crossing in table if crossing.column in columns]
        figures = [
            YearFigure(columns[c.column], c.row.meaning.column, c.row, c.figure) for c in keyed
        ]
        yield up_to_the_totals(figures)


def _column_of_pay(grid: PageGrid, heading: YearHeading, headings: list[YearHeading]) -> Cell:
    """The column of pay, where a year heads several, such as hours and amount."""
    level = [one for one in headings if one.cells[0].row == heading.cells[0].row]
    under = grid.rows[max(cell.row for one in level for cell in one.cells) + 1 :][:1]
    repeated = defaultdict(list)
    for cell in under[0] if under and all(cell.kind == "text" for cell in under[0]) else ():
        repeated[cell.text.lower()].append(cell)
    groups = [cells for cells in repeated.values() if len(cells) == len(level) > 1]
    of_pay = [cells for cells in groups if not NOT_PAID.search(cells[0].text)]
    return of_pay[0][level.index(heading)] if groups[1:] and len(of_pay) == 1 else heading.key


def years_in_line(grid: PageGrid, headings: list[YearHeading]) -> Iterator[YearFigure]:
    """Figures that each have their year and kind before them: "2025  Overtime  3,010.50"."""
    opening = {cell: heading for heading in headings for cell in heading.cells}
    years: dict[tuple[int | None, bool], YearHeading] = {}
    heading, named = None, set[YearHeading]()
    for row in grid.rows:
        # A year's figures may run on over further lines: indented, or under that year alone.
        is_indented = heading and grid.aligned and row[0].left > heading.cells[0].right
        is_a_strip = sum(bool(cell.meaning.column and cell.labels_a_number) for cell in row) > 1
        runs_on = row[0].meaning.column and (is_indented or (is_a_strip and len(named) == 1))
        heading = heading if runs_on else None
        named = named if runs_on else {opening[cell] for cell in row if cell in opening}
        for cell in row:
            rest = ONE_HEADING.sub("", cell.text)
            kind = grid.vocabulary.meaning_of(rest).column if cell.is_wording else None
            if rest != cell.text and (kind or _ALL_PAY.fullmatch(rest)):
                kind, heading = kind or "total", _with_its_dates(named_in([cell]), opening)
            elif cell in opening and cell.kind != "date" and not kind:
                heading = opening[cell]
            figure = cell.after
            if heading and kind and figure and _is_pay(figure):
                year = None if heading.through and heading.is_this_year else heading.year
                key = (year, heading.is_earlier and not year)
                yield YearFigure(years.setdefault(key, heading), kind, cell, figure)


def _with_its_dates(heading: YearHeading, opening: dict[Cell, YearHeading]) -> YearHeading:
    """The heading with any dates after its figure: "YTD pay  40,900.25  through 09/30/2026"."""
    figure = heading.cells[0].after
    word = figure and figure.after
    dates = opening.get(word.after) if word and word.after else None
    if word and dates and (THROUGH.fullmatch(word.text) or _is_a_range_from(word)):
        return heading.joined(dates) or heading
    return heading


def _is_a_range_from(word: Cell) -> bool:
    return word.text.lower() == "from" and word.after is not None and not is_one_date(word.after)


def _is_pay(cell: Cell) -> bool:
    return cell.could_be_money and (cell.has_cents or not YEAR.fullmatch(cell.text))


def _unknown_kinds(grid: PageGrid, kinds: list[Cell]) -> Iterator[Cell]:
    """The labels that go on up or down from a known kind. They count if a total needs them."""
    found = set()
    for kind, step in product(kinds, (grid.below, grid.above)):
        cell = step(kind, NEXT_KIND)
        while cell and cell.labels_a_number and cell.is_wording and not cell.meaning.is_term:
            if could_head_a_year(cell) or cell in found:
                break
            found.add(cell)
            yield cell
            cell = step(cell, NEXT_KIND)


def up_to_the_totals(figures: list[YearFigure]) -> list[YearFigure]:
    """The figures up to where a kind comes round again, which is past the table's end."""
    seen: set[tuple[YearHeading, str]] = set()
    for at, figure in enumerate(figures):
        name = figure.label.text if figure.kind in ("other", None) else str(figure.kind)
        if (figure.heading, name) in seen:
            return figures[:at]
        seen.add((figure.heading, name))
    return figures
