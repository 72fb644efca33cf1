"""A verification's pay by year and kind, whether the years run down, across or in blocks."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from itertools import combinations, product
from typing import NamedTuple

from tieout.checks.income.amounts import total
from tieout.checks.income.classes import deduction_class, earning_class
from tieout.checks.income.records import EARNING_CLASSES, Cited, VerifiedYear
from tieout.intake.dates import MONTH
from tieout.layout.blocks import AmountBlock, blocks_of
from tieout.layout.crosstab import crosstabs
from tieout.layout.dates import days_in, is_one_date
from tieout.layout.grid import Cell, PageGrid
from tieout.layout.repair import PrintedSum, Values, mend

_FLAGS = re.VERBOSE | re.IGNORECASE
_YEAR = re.compile(r"(?<!\d)(19[89]\d|20[0-4]\d)(?!\d)")
_THIS_YEAR = re.compile(r"y\W?t\W?d|year\W*to\W*date|(current|this)\ (year|yr)", _FLAGS)
_EARLIER_YEAR = re.compile(r"(past|prior|previous|last)\W*(year|yr)|years\ (ago|prior)", _FLAGS)
_WORD_OF_A_HEADING = re.compile(
    rf"""([\W_]|{_YEAR.pattern}|{_THIS_YEAR.pattern}
    |(\d\ |two\ )?({_EARLIER_YEAR.pattern})(\ \d\b)?
    |thru|through|as\ of|end(ing|ed)|to\ date|calendar|full|year|[cfp]y|annual|income|earnings
    |summary|salary|compensation|gross|pay|for|in|amount|totals?|wages|tax|current|partial|paid
    |to|dates?|type|{MONTH}|(?<!\d)\d\d?(?!\d))""",
    _FLAGS,
)
_PLACED = rf"(?:{_THIS_YEAR.pattern}|{_EARLIER_YEAR.pattern})"
_ONE_HEADING = re.compile(
    rf"{_PLACED}\W*{_YEAR.pattern}|{_YEAR.pattern}(?:\W*(?:{_THIS_YEAR.pattern}))?|{_PLACED}",
    _FLAGS,
)
# A form prints "Past Year 20__", and only two digits are typed.
_SHORT_YEAR = re.compile(r"(?:year|yr|\d/\d\d?)[\s_']+(?:(?:19|20) ?)?([0-4]\d)$", re.IGNORECASE)
_NOT_PAID = re.compile(
    r"project|annuali[sz]|estimat|forecast|average|month|hours|change|\b(avg|hrs|rate|weeks)\b",
    re.IGNORECASE,
)
_NOT_A_YEARS_PAY = re.compile(
    r"""project|annuali[sz]|estimat|forecast|expect|budget|target|average|change|quarter|monthly
    |\b(avg|hours|hrs|q[1-4]|vs|per)\b""",
    _FLAGS,
)
_NOT_GROSS = re.compile(r"\bnet\b|take.home|\btax(es|able)?\b|deduct|withh", re.IGNORECASE)
_SUM = re.compile(r"total|gross|\b(all|sum)\b", re.IGNORECASE)
_PART_OF_A_YEAR = re.compile(rf"^\W*{MONTH}\W*\d{{4}}\W*$|^\d\d?/\d{{4}}$", _FLAGS)
_DATES_OF_A_JOB = ("hired", "rehired", "first_hired", "tenure")
_LONGEST_PAY_PERIOD = 31
_LONGEST_HEADING = 40
_CENTURY = 2000
_MOST_UNKNOWN_KINDS = 6
_THROUGH = re.compile(r"\W*(paid )?(thru|through|as of)\b\W*", re.IGNORECASE)
_ALL_PAY = re.compile(r"\W*(earnings|income)\W*", re.IGNORECASE)
_YEAR_COLUMN = re.compile(r"(calendar |tax )?year", re.IGNORECASE)
_FEWEST_KINDS = 2
# Distances are in heights of the text at hand.
_WITHIN_A_HEADING = 2.5
_NEXT_LINE_OF_A_HEADING = 1.3
_NEXT_KIND = 2


@dataclass(eq=False)
class _YearHeading:
    """The cells that together name a year: "Year To Date", "Thru", "09/30/2026"."""

    cells: list[Cell]
    year: int | None = None
    through: Cited[date] | None = None
    is_this_year: bool = False
    is_earlier: bool = False

    @property
    def key(self) -> Cell:
        """One cell that covers them all."""
        return replace(
            self.cells[0],
            left=min(cell.left for cell in self.cells),
            right=max(cell.right for cell in self.cells),
            bottom=max(cell.bottom for cell in self.cells),
        )

    @property
    def is_placed(self) -> bool:
        return self.is_this_year or self.is_earlier

    def joined(self, other: "_YearHeading") -> "_YearHeading | None":
        """None where the two would name different years."""
        differ = self.year and other.year and (self.year != other.year or not other.through)
        if differ or (self.is_placed and other.is_placed):
            return None
        return _YearHeading(
            cells=self.cells + other.cells,
            year=self.year or other.year,
            through=self.through or other.through,
            is_this_year=self.is_this_year or other.is_this_year,
            is_earlier=self.is_earlier or other.is_earlier,
        )


class _YearFigure(NamedTuple):
    heading: _YearHeading
    kind: str | None
    """A class of pay or "total". None is a column of unknown meaning."""
    label: Cell
    cell: Cell


@dataclass
class YearlyPay:
    """One table of pay by year, or one year's block."""

    row: int
    years: list[VerifiedYear] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    repairs: dict[str, str] = field(default_factory=dict)
    confirmed: bool = True
    """Every year's parts make its total."""


def yearly_pay(grid: PageGrid, day_first: bool) -> Iterator[YearlyPay]:
    """The grid's tables of pay by year, from the top."""
    kinds = [cell for cell in grid.cells() if cell.meaning.column and not _is_a_title(cell)]
    down, across = (
        _headings(grid, day_first, stacked=False),
        _headings(grid, day_first, stacked=True),
    )
    tables = [*_years_down(grid, down, kinds), *_years_across(grid, across, kinds)]
    tables.append(_up_to_the_totals(list(_years_in_line(grid, down))))
    for block in blocks_of(grid, _is_a_blank_kind):
        readings = _rows_as_years(block, day_first), _columns_as_years(block, across, day_first)
        tables += (table for years in readings if (table := _shown_by_sums(years)))
    taken: set[Cell] = set()
    for figures in sorted(filter(None, tables), key=lambda table: (-len(table), table[0].cell.row)):
        figures = [figure for figure in figures if not _is_a_rate(figure.cell)]
        if _is_by_year(figures) and taken.isdisjoint(figure.cell for figure in figures):
            taken.update(figure.cell for figure in figures)
            yield _read(grid, figures)


def _is_a_blank_kind(row: list[Cell]) -> bool:
    """Whether it is a line such as "Commission  N/A  N/A", and no row of headings."""
    named = [cell for cell in row if cell.meaning.column or earning_class(cell.text)]
    return named == row[:1] and not any(_YEAR.search(cell.text) for cell in row[:2])


def _rows_as_years(block: AmountBlock, day_first: bool) -> Iterator[list[_YearFigure]]:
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
        if heading := _year_among(grid, opening, day_first):
            yield [_figure(heading, labels[cell], cell) for cell in row if cell in labels]


def _columns_as_years(
    block: AmountBlock, known: list[_YearHeading], day_first: bool
) -> Iterator[list[_YearFigure]]:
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
        heading = _year_among(grid, over, day_first)
        if heading is not None:
            heading = known_by_cell.get((over[-1].row, over[-1].left), heading)
            figures = []
            for cell in column:
                names = [c for c in grid.rows[cell.row] if c.is_wording and c.right <= left]
                label = cell.before if are_cards else names[-1] if names else None
                figures.append(_figure(heading, label or cell, cell))
            yield _up_to_the_totals(figures)


def _up_to_the_years(block: AmountBlock, day_first: bool) -> list[dict[int, Cell]]:
    """The rows of headings, as far up as the first that names a year and is no labelled date."""
    levels = block.headings()
    for at, level in enumerate(levels):
        free = (c for c in level.values() if not (c.before and c.before.meaning.fact))
        if any(_year_among(block.grid, [cell], day_first) for cell in free):
            return levels[: at + 1]
    return []


def _figure(heading: _YearHeading, label: Cell, cell: Cell) -> _YearFigure:
    return _YearFigure(heading, label.meaning.column, label, cell)


def _year_among(grid: PageGrid, cells: list[Cell], day_first: bool) -> _YearHeading | None:
    """The one year that these cells name, whatever else they say."""
    words = [cell for cell in cells if cell.kind != "date"]
    days = [
        (day, cell) for cell in cells if cell.kind == "date" for day in days_in(cell, day_first)
    ]
    text, heading = " ".join(cell.text for cell in words), _named_in(words)
    years = {int(year) for year in _YEAR.findall(text)} | {day.year for day, _ in days}
    if len(years) > 1 or _NOT_A_YEARS_PAY.search(text) or _PART_OF_A_YEAR.search(text):
        return None
    if days:
        last, cell = days[-1]
        heading = replace(heading, year=last.year, through=Cited(last, grid.cite(cell)))
        # A pay period starts on any day, and lasts a month at most.
        if days[1:] and (last - days[0][0]).days <= _LONGEST_PAY_PERIOD < last.timetuple().tm_yday:
            return None
    return replace(heading, cells=cells) if heading.year or heading.is_placed else None


def _shown_by_sums(years: Iterator[list[_YearFigure]]) -> list[_YearFigure]:
    """The years' figures, if in one year some kinds of pay add up to a total.

    That year shows which label is base pay and which the total, for the others too.
    """
    rows = [row for row in years if row]
    shown = next(filter(None, map(_kinds_by_sum, rows)), None)
    if shown is None or not (rows[1:] or all(map(_could_head_a_year, rows[0][0].heading.cells))):
        return []
    return [
        figure._replace(kind=shown.get(_name_of(figure), figure.kind))
        for row in rows
        for figure in row
        if not _NOT_GROSS.search(figure.label.text)
    ]


def _name_of(figure: _YearFigure) -> str:
    return figure.label.text if figure.label.is_wording else ""


def _kinds_by_sum(figures: list[_YearFigure]) -> dict[str, str] | None:
    """The kind under each label, where the largest figure is the sum of those next to it."""
    paid = [
        f
        for f in figures
        if not (_NOT_PAID.search(f.label.text) or _NOT_GROSS.search(f.label.text))
    ]
    wholes = (at for at, figure in enumerate(paid) if figure.kind in ("total", None))
    for at in sorted(wholes, key=lambda at: (paid[at].kind is None, -at)):
        whole = paid[at]
        runs = [paid[start:at] for start in range(at)]
        runs += [paid[at + 1 : stop] for stop in range(len(paid), at + 1, -1)]
        for parts in runs:
            is_a_sum = parts[1:] and 0 < whole.cell.value == total(f.cell.value for f in parts)
            if is_a_sum and (kinds := _kinds_of_parts(parts)):
                return kinds | {_name_of(whole): "total"}
    return None


def _kinds_of_parts(parts: list[_YearFigure]) -> dict[str, str] | None:
    """None unless words show that they are pay. Base pay, if unnamed, is first and largest."""
    if any(f.kind == "total" or deduction_class(f.label.text) or not _name_of(f) for f in parts):
        return None
    named: list[_YearFigure] = []
    for part in parts:
        named.append(part._replace(kind=part.kind or _kind_of(part.label, [*parts, *named])))
    first, *others = named
    if all(one.kind == "other" for one in named):
        return None
    is_largest = first.cell.value > total(one.cell.value for one in others)
    is_unnamed = parts[0].kind is None and not earning_class(first.label.text)
    if is_unnamed and is_largest and all(one.kind != "base" for one in others):
        named[0] = first._replace(kind="base")
    return {_name_of(one): str(one.kind) for one in named}


def _is_a_rate(cell: Cell) -> bool:
    unit = cell.after if cell.after and cell.after.meaning.fact == "unit" else None
    return "/" in cell.text or (unit is not None and cell.is_within(1, unit))


def _is_a_title(cell: Cell) -> bool:
    """Whether "Gross Earnings" is the number and name of a form's box, and not a total."""
    return cell.text[0].isdigit()


def _headings(grid: PageGrid, day_first: bool, *, stacked: bool) -> list[_YearHeading]:
    headings: list[_YearHeading] = []
    for cell in (part for whole in grid.cells() for part in _parted(whole)):
        if (part := _heading_in(grid, cell, day_first)) is None:
            continue
        for at, earlier in enumerate(headings):
            if _runs_on(earlier, cell, stacked=stacked) and (whole := earlier.joined(part)):
                headings[at] = whole
                break
        else:
            headings.append(part)
    return [heading for heading in headings if heading.year or heading.is_placed]


def _parted(cell: Cell) -> Iterator[Cell]:
    """Headings that only a space divides: "Year To Date Past Year 2025 Past Year 2024"."""
    found = list(_ONE_HEADING.finditer(cell.text)) if cell.kind == "text" else []
    if len(found) < _FEWEST_KINDS or not _could_head_a_year(cell):
        yield cell
        return
    letter = (cell.right - cell.left) / len(cell.text)
    for one in found:
        left, right = (cell.left + letter * at for at in one.span())
        yield replace(cell, text=one[0], left=left, right=right, before=None, after=None)


def _heading_in(grid: PageGrid, cell: Cell, day_first: bool) -> _YearHeading | None:
    if cell.kind == "date":
        days = days_in(cell, day_first)
        if not days or days[0].year != days[-1].year or _is_another_date(grid, cell):
            return None
        return _YearHeading([cell], year=days[-1].year, through=Cited(days[-1], grid.cite(cell)))
    if _PART_OF_A_YEAR.search(cell.text) and cell.before and cell.before.has_cents:
        return None  # It is the answer in a box beside the table.
    is_amount = cell.kind == "number" and not cell.text.strip("()*°† ").isdigit()
    if is_amount or not (_could_head_a_year(cell) or _stands_with_years(grid, cell)):
        return None
    heading = _named_in([cell, *(_typed_digits(cell) if cell.is_wording else ())])
    return heading if heading.year or heading.is_placed or _THROUGH.match(cell.text) else None


def _is_another_date(grid: PageGrid, day: Cell) -> bool:
    """Whether its label makes it a detail of the job, and not the end of a year's pay."""
    is_beside = day.before is not None and day.before.meaning.fact is not None
    label = day.before if is_beside else grid.above(day, _NEXT_LINE_OF_A_HEADING)
    return label is not None and label.meaning.fact in _DATES_OF_A_JOB


def _named_in(cells: list[Cell]) -> _YearHeading:
    text = " ".join(one.text for one in cells)
    year, short = _YEAR.search(text), _SHORT_YEAR.search(text)
    return _YearHeading(
        cells=cells,
        year=int(year[0]) if year else _CENTURY + int(short[1]) if short else None,
        is_this_year=bool(_THIS_YEAR.search(text)),
        is_earlier=bool(_EARLIER_YEAR.search(text)),
    )


def _could_head_a_year(cell: Cell) -> bool:
    return not _WORD_OF_A_HEADING.sub("", cell.text)


def _stands_with_years(grid: PageGrid, cell: Cell) -> bool:
    """Whether it has a year in other words, next to a plain heading of a year."""
    if len(_YEAR.findall(cell.text)) != 1 or cell.meaning.is_term or _NOT_PAID.search(cell.text):
        return False
    near = (cell.before, cell.after, grid.above(cell, _NEXT_KIND), grid.below(cell, _NEXT_KIND))
    is_plain = (one and _YEAR.search(one.text) and _could_head_a_year(one) for one in near)
    return len(cell.text) <= _LONGEST_HEADING and any(is_plain)


def _typed_digits(label: Cell) -> Iterator[Cell]:
    """The pairs of digits that follow it closely, unless they are the first of a row of figures."""
    cell = label
    while (after := cell.after) and after.text.isdigit() and len(after.text) == len("26"):
        if not cell.is_within(_WITHIN_A_HEADING, after) or (after.after and after.after.has_cents):
            return
        yield (cell := after)


def _runs_on(heading: _YearHeading, cell: Cell, *, stacked: bool) -> bool:
    last, key = heading.cells[-1], heading.key
    if last.row == cell.row:
        return last.after is cell and last.is_within(_WITHIN_A_HEADING, cell)
    is_under = 0 < cell.middle - key.bottom < _NEXT_LINE_OF_A_HEADING * (cell.height + last.height)
    # "Thru" may stand further left than the heading that its date is under.
    reach = cell.after if _THROUGH.fullmatch(cell.text) and cell.after else cell
    is_its_own = heading.is_this_year and _THROUGH.match(cell.text) is not None
    return stacked and is_under and (is_its_own or max(key.overlap(cell), key.overlap(reach)) > 0)


def _years_down(
    grid: PageGrid, headings: list[_YearHeading], kinds: list[Cell]
) -> Iterator[list[_YearFigure]]:
    # Where the years run down, "Overtime YTD" heads every year's overtime.
    kinds = kinds + [
        replace(cell, meaning=meaning)
        for cell in grid.cells()
        if _THIS_YEAR.search(cell.text)
        and (meaning := grid.vocabulary.meaning_of(_THIS_YEAR.sub("", cell.text))).column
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
            _YearFigure(rows[c.row], c.column.meaning.column, c.column, c.figure) for c in table
        ]
        yield _up_to_the_next_table(grid, figures)
    # A year may be the title of a strip of labels, each over its figure.
    for row in dict.fromkeys(kind.row for kind in columns):
        titles = [h for h in headings if h.cells[0].row == row - 1]
        under = [(kind, grid.below(kind)) for kind in columns if kind.row == row]
        if len(titles) == 1:
            yield [
                _YearFigure(titles[0], kind.meaning.column, kind, cell)
                for kind, cell in under
                if cell is not None and cell.could_be_money
            ]


def _titles_a_list_of_years(grid: PageGrid, kind: Cell, headings: list[_YearHeading]) -> bool:
    """Whether it stands alone over years that have one figure each."""
    row = [] if kind.before or kind.after else grid.rows[kind.row + 1 : kind.row + 2]
    firsts = (h.cells[-1] for h in headings if row and h.cells[0] is row[0][0])
    return any(last.after and last.after.has_cents and not last.after.after for last in firsts)


def _up_to_the_next_table(grid: PageGrid, figures: list[_YearFigure]) -> list[_YearFigure]:
    """A list of pay periods may follow the years, under headings that are not all known."""
    for row in grid.rows[figures[0].cell.row : figures[-1].cell.row]:
        if len(row) > _FEWEST_KINDS and all(cell.is_wording for cell in row):
            return [figure for figure in figures if figure.cell.row < row[0].row]
    return figures


def _years_across(
    grid: PageGrid, headings: list[_YearHeading], kinds: list[Cell]
) -> Iterator[list[_YearFigure]]:
    def is_a_value(heading: _YearHeading) -> bool:
        first = heading.cells[0]
        labels = [
            first.before,
            grid.above(first, _NEXT_LINE_OF_A_HEADING) if first.kind == "date" else None,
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
            _YearFigure(columns[c.column], c.row.meaning.column, c.row, c.figure) for c in keyed
        ]
        yield _up_to_the_totals(figures)


def _column_of_pay(grid: PageGrid, heading: _YearHeading, headings: list[_YearHeading]) -> Cell:
    """A year may head several columns, such as hours and amount. One of them is its pay."""
    level = [one for one in headings if one.cells[0].row == heading.cells[0].row]
    under = grid.rows[max(cell.row for one in level for cell in one.cells) + 1 :][:1]
    repeated = defaultdict(list)
    for cell in under[0] if under and all(cell.kind == "text" for cell in under[0]) else ():
        repeated[cell.text.lower()].append(cell)
    groups = [cells for cells in repeated.values() if len(cells) == len(level) > 1]
    of_pay = [cells for cells in groups if not _NOT_PAID.search(cells[0].text)]
    return of_pay[0][level.index(heading)] if groups[1:] and len(of_pay) == 1 else heading.key


def _years_in_line(grid: PageGrid, headings: list[_YearHeading]) -> Iterator[_YearFigure]:
    """Figures that each have their year and kind before them: "2025  Overtime  3,010.50"."""
    opening = {cell: heading for heading in headings for cell in heading.cells}
    years: dict[tuple[int | None, bool], _YearHeading] = {}
    heading, named = None, set[_YearHeading]()
    for row in grid.rows:
        # A year's figures may run on over further lines: indented, or under that year alone.
        is_indented = heading and grid.aligned and row[0].left > heading.cells[0].right
        is_a_strip = sum(bool(cell.meaning.column and cell.labels_a_number) for cell in row) > 1
        runs_on = row[0].meaning.column and (is_indented or (is_a_strip and len(named) == 1))
        heading = heading if runs_on else None
        named = named if runs_on else {opening[cell] for cell in row if cell in opening}
        for cell in row:
            rest = _ONE_HEADING.sub("", cell.text)
            kind = grid.vocabulary.meaning_of(rest).column if cell.is_wording else None
            if rest != cell.text and (kind or _ALL_PAY.fullmatch(rest)):
                kind, heading = kind or "total", _with_its_dates(_named_in([cell]), opening)
            elif cell in opening and cell.kind != "date" and not kind:
                heading = opening[cell]
            figure = cell.after
            if heading and kind and figure and _is_pay(figure):
                year = None if heading.through and heading.is_this_year else heading.year
                key = (year, heading.is_earlier and not year)
                yield _YearFigure(years.setdefault(key, heading), kind, cell, figure)


def _with_its_dates(heading: _YearHeading, opening: dict[Cell, _YearHeading]) -> _YearHeading:
    """A year's dates may follow its figure: "YTD earnings  40,900.25  through 09/30/2026"."""
    figure = heading.cells[0].after
    word = figure and figure.after
    dates = opening.get(word.after) if word and word.after else None
    if word and dates and (_THROUGH.fullmatch(word.text) or _is_a_range_from(word)):
        return heading.joined(dates) or heading
    return heading


def _is_a_range_from(word: Cell) -> bool:
    return word.text.lower() == "from" and word.after is not None and not is_one_date(word.after)


def _is_pay(cell: Cell) -> bool:
    return cell.could_be_money and (cell.has_cents or not _YEAR.fullmatch(cell.text))


def _unknown_kinds(grid: PageGrid, kinds: list[Cell]) -> Iterator[Cell]:
    """The labels that go on up or down from a known kind. They count if a total needs them."""
    found = set()
    for kind, step in product(kinds, (grid.below, grid.above)):
        cell = step(kind, _NEXT_KIND)
        while cell and cell.labels_a_number and cell.is_wording and not cell.meaning.is_term:
            if _could_head_a_year(cell) or cell in found:
                break
            found.add(cell)
            yield cell
            cell = step(cell, _NEXT_KIND)


def _up_to_the_totals(figures: list[_YearFigure]) -> list[_YearFigure]:
    """A kind that comes round again belongs to whatever follows the table."""
    seen: set[tuple[_YearHeading, str]] = set()
    for at, figure in enumerate(figures):
        name = figure.label.text if figure.kind in ("other", None) else str(figure.kind)
        if (figure.heading, name) in seen:
            return figures[:at]
        seen.add((figure.heading, name))
    return figures


def _is_by_year(figures: list[_YearFigure]) -> bool:
    """A table of pay periods has dates of one year over and over."""
    years = [h.year for h in dict.fromkeys(figure.heading for figure in figures) if h.year]
    kinds = {figure.kind or _kind_of(figure.label, []) for figure in figures}
    is_pay = kinds & {"base", "total"} or (len(years) > 1 and kinds >= {"overtime", "bonus"})
    return len(years) == len(set(years)) and bool(is_pay)


def _read(grid: PageGrid, figures: list[_YearFigure]) -> YearlyPay:
    by_heading = defaultdict(list)
    for figure in figures:
        by_heading[figure.heading].append(figure)
    pay = YearlyPay(row=min(figure.cell.row for figure in figures))
    earlier = [heading for heading in by_heading if heading.is_earlier]
    if earlier and any(h.is_this_year for h in list(by_heading)[1:]):
        earlier.reverse()  # The years run from the oldest.
    for heading, together in by_heading.items():
        back = earlier.index(heading) + 1 if heading.is_earlier else None
        name = str(heading.year or heading.cells[0].text)
        together = _checked(grid, together, name, pay)
        parts = {
            kind: _sum_of(grid, of_kind)
            for kind in EARNING_CLASSES
            if (of_kind := [figure for figure in together if figure.kind == kind])
        }
        totals = [figure for figure in together if figure.kind == "total"][:1]
        pay.years.append(
            VerifiedYear(
                year=heading.year,
                pay=parts,
                total=_sum_of(grid, totals) if totals else None,
                through=heading.through,
                years_back=0 if heading.is_this_year and not back else back,
                year_evidence=grid.cite(*heading.cells),
            )
        )
    return pay


def _checked(
    grid: PageGrid, figures: list[_YearFigure], name: str, pay: YearlyPay
) -> list[_YearFigure]:
    """One year's figures, mended or thinned by whether the parts make the total."""
    figures = _with_base_found(_with_total_found(figures))
    whole = next((figure for figure in figures if figure.kind == "total"), None)
    known = [figure for figure in figures if figure.kind]
    further = [
        f._replace(kind=_kind_of(f.label, known))
        for f in figures
        if not f.kind and f.cell.has_cents
    ]
    further = further[:_MOST_UNKNOWN_KINDS]
    for more in (some for n in range(len(further) + 1) for some in combinations(further, n)):
        reading = [*known, *more]
        if whole is not None and reading[1:]:
            labels = {figure.cell: figure.label.text for figure in reading}
            adding = _adding([f.cell for f in reading if f.kind != "total"], whole.cell)
            # With a choice of columns as well as of digits, some sum would hold by chance.
            mended = mend(dict.fromkeys(labels, grid), [adding]) if not more else {}
            pay.repairs |= {f"{name} {labels[cell]}": how for cell, how in mended.items()}
            if adding.holds(lambda cell: cell.value):
                return reading
    pay.confirmed = False
    if whole is None:
        known += [one for one in further if all(one.kind not in ("other", f.kind) for f in known)]
    illegible = [figure for figure in known if not grid.is_legible(figure.cell)]
    pay.doubts += [
        f'OCR is unsure of "{f.cell.text}" for {name}, and no sum confirms it' for f in illegible
    ]
    return [figure for figure in known if figure not in illegible]


def _with_total_found(figures: list[_YearFigure]) -> list[_YearFigure]:
    """Under a label that is not known, the total is the figure that all those before it make."""
    if all(figure.kind != "total" for figure in figures):
        for at, figure in enumerate(figures):
            parts = [one.cell.value for one in figures[:at] if one.cell.value]
            if figure.kind is None and parts[1:] and total(parts) == figure.cell.value:
                return [*figures[:at], figure._replace(kind="total")]
    return figures


def _with_base_found(figures: list[_YearFigure]) -> list[_YearFigure]:
    """Under a label that is not known, base pay comes first and is most of the total."""
    first, others = figures[0], figures[1:]
    whole = next((one.cell.value for one in others if one.kind == "total"), None)
    if first.kind or earning_class(first.label.text) or any(one.kind == "base" for one in others):
        return figures
    rest = total(one.cell.value for one in others if one.kind not in ("total", None))
    is_base = first.cell.value + rest == whole and first.cell.value > rest > 0
    return [first._replace(kind="base"), *others] if is_base else figures


def _kind_of(label: Cell, known: list[_YearFigure]) -> str:
    """For a label that verifications do not use, what it would be on a stub."""
    kind = None if _NOT_PAID.search(label.text) else earning_class(label.text)
    is_the_base = kind == "base" and all(figure.kind != "base" for figure in known)
    return (
        kind if kind and (is_the_base or kind in ("overtime", "commission", "bonus")) else "other"
    )


def _adding(parts: list[Cell], whole: Cell) -> PrintedSum:
    def holds(value: Values) -> bool:
        return total(map(value, parts)) == value(whole)

    return PrintedSum((*parts, whole), holds, "the year's parts make its total")


def _sum_of(grid: PageGrid, figures: list[_YearFigure]) -> Cited[Decimal]:
    cells = [figure.cell for figure in figures]
    return Cited(total(cell.money for cell in cells), grid.cite(*cells))
