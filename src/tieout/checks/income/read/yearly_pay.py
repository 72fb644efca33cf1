"""A verification's pay by year and kind, whether the years run down, across or in blocks."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tieout.checks.income.amounts import total
from tieout.checks.income.records import EARNING_CLASSES, Cited, VerifiedYear
from tieout.layout.crosstab import crosstabs
from tieout.layout.dates import days_in
from tieout.layout.grid import Cell, Grid
from tieout.layout.repair import Sum, Values, mend

_FLAGS = re.VERBOSE | re.IGNORECASE
_YEAR = re.compile(r"(?<!\d)(19[89]\d|20[0-4]\d)(?!\d)")
_THIS_YEAR = re.compile(r"y\W?t\W?d|year\W*to\W*date|(current|this)\ (year|yr)", _FLAGS)
_EARLIER_YEAR = re.compile(r"(past|prior|previous|last)\W*(year|yr)|years\ (ago|prior)", _FLAGS)
_HEADING = re.compile(
    rf"""([\W_]|{_YEAR.pattern}|{_THIS_YEAR.pattern}|(\d\ |two\ )?({_EARLIER_YEAR.pattern})(\ \d\b)?
    |thru|through|as\ of|ending|to\ date|calendar|full|year|[cf]y|annual|income|earnings|summary
    |salary|compensation|gross|pay|for|in)+""",
    _FLAGS,
)
_THROUGH = re.compile(r"\W*(paid )?(thru|through|as of)\W*", re.IGNORECASE)
_FEWEST_KINDS = 2
# Distances are in heights of the text at hand.
_WITHIN_A_HEADING = 2.5
_NEXT_LINE_OF_A_HEADING = 1.3


@dataclass(eq=False)
class _Heading:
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

    def joined(self, other: "_Heading") -> "_Heading | None":
        """None where the two would name different years."""
        differ = self.year and other.year and (self.year != other.year or not other.through)
        if differ or (self.is_placed and other.is_placed):
            return None
        return _Heading(
            cells=self.cells + other.cells,
            year=self.year or other.year,
            through=self.through or other.through,
            is_this_year=self.is_this_year or other.is_this_year,
            is_earlier=self.is_earlier or other.is_earlier,
        )


class _Figure(NamedTuple):
    heading: _Heading
    kind: str | None
    """A class of pay or "total". None is a column of unknown meaning."""
    label: Cell
    cell: Cell


@dataclass
class YearlyPay:
    """One table of it, or one year's block."""

    row: int
    years: list[VerifiedYear] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    repairs: dict[str, str] = field(default_factory=dict)
    confirmed: bool = True
    """Every year's parts make its total."""


def yearly_pay(grid: Grid, day_first: bool) -> Iterator[YearlyPay]:
    """The grid's tables of it, from the top."""
    kinds = [cell for cell in grid.cells() if cell.meaning.column and not _is_a_title(cell)]
    down, across = (
        _headings(grid, day_first, stacked=False),
        _headings(grid, day_first, stacked=True),
    )
    tables = [*_years_down(grid, down, kinds), *_years_across(grid, across, kinds)]
    taken: set[Cell] = set()
    for figures in sorted(filter(None, tables), key=lambda table: (-len(table), table[0].cell.row)):
        if _is_by_year(figures) and taken.isdisjoint(figure.cell for figure in figures):
            taken.update(figure.cell for figure in figures)
            yield _read(grid, figures)


def _is_a_title(cell: Cell) -> bool:
    """Whether "Gross Earnings" is the number and name of a form's box, and not a total."""
    return cell.text[0].isdigit()


def _headings(grid: Grid, day_first: bool, *, stacked: bool) -> list[_Heading]:
    headings: list[_Heading] = []
    for cell in grid.cells():
        if (part := _heading_in(grid, cell, day_first)) is None:
            continue
        for at, earlier in enumerate(headings):
            if _runs_on(earlier, cell, stacked=stacked) and (whole := earlier.joined(part)):
                headings[at] = whole
                break
        else:
            headings.append(part)
    return [heading for heading in headings if heading.year or heading.is_placed]


def _heading_in(grid: Grid, cell: Cell, day_first: bool) -> _Heading | None:
    if cell.kind == "date":
        days = days_in(cell, day_first)
        if not days or days[0].year != days[-1].year:
            return None
        return _Heading([cell], year=days[-1].year, through=Cited(days[-1], grid.cite(cell)))
    if not _HEADING.fullmatch(cell.text) or (
        cell.kind == "number" and not cell.text.strip("()").isdigit()
    ):
        return None
    year = _YEAR.search(cell.text)
    heading = _Heading(
        cells=[cell],
        year=int(year[0]) if year else None,
        is_this_year=bool(_THIS_YEAR.search(cell.text)),
        is_earlier=bool(_EARLIER_YEAR.search(cell.text)),
    )
    return heading if heading.year or heading.is_placed or _THROUGH.fullmatch(cell.text) else None


def _runs_on(heading: _Heading, cell: Cell, *, stacked: bool) -> bool:
    last, key = heading.cells[-1], heading.key
    if last.row == cell.row:
        return last.after is cell and last.is_within(_WITHIN_A_HEADING, cell)
    is_under = 0 < cell.middle - key.bottom < _NEXT_LINE_OF_A_HEADING * (cell.height + last.height)
    # "Thru" may stand further left than the heading that its date is under.
    reach = cell.after if _THROUGH.fullmatch(cell.text) and cell.after else cell
    return stacked and is_under and max(key.overlap(cell), key.overlap(reach)) > 0


def _years_down(grid: Grid, headings: list[_Heading], kinds: list[Cell]) -> Iterator[list[_Figure]]:
    columns = [kind for kind in kinds if sum(k.row == kind.row for k in kinds) >= _FEWEST_KINDS]
    columns = [kind for kind in columns if not kind.labels_a_number]
    firsts = [h for h in headings if not (h.cells[0].before and h.cells[0].before.kind == "number")]
    rows = {heading.key: heading for heading in firsts}
    for table in crosstabs(grid, list(rows), columns):
        yield [_Figure(rows[c.row], c.column.meaning.column, c.column, c.figure) for c in table]
    # A year may be the title of a strip of labels, each over its figure.
    for row in dict.fromkeys(kind.row for kind in columns):
        titles = [h for h in headings if h.cells[0].row == row - 1]
        under = [(kind, grid.below(kind)) for kind in columns if kind.row == row]
        if len(titles) == 1:
            yield [
                _Figure(titles[0], kind.meaning.column, kind, cell)
                for kind, cell in under
                if cell is not None and cell.could_be_money
            ]


def _years_across(
    grid: Grid, headings: list[_Heading], kinds: list[Cell]
) -> Iterator[list[_Figure]]:
    def is_a_value(heading: _Heading) -> bool:
        first = heading.cells[0]
        labels = [
            first.before,
            grid.above(first, _NEXT_LINE_OF_A_HEADING) if first.kind == "date" else None,
        ]
        is_bare = all(cell.kind != "text" for cell in heading.cells)
        return is_bare and any(one and (one.meaning.fact or one.meaning.column) for one in labels)

    columns = {heading.key: heading for heading in headings if not is_a_value(heading)}
    for table in crosstabs(grid, kinds, list(columns)):
        keyed = [crossing for crossing in table if crossing.column in columns]
        figures = [_Figure(columns[c.column], c.row.meaning.column, c.row, c.figure) for c in keyed]
        yield _up_to_the_totals(figures)


def _up_to_the_totals(figures: list[_Figure]) -> list[_Figure]:
    """A kind that comes round again belongs to whatever follows the table."""
    seen: set[tuple[_Heading, str]] = set()
    for at, figure in enumerate(figures):
        name = figure.label.text if figure.kind == "other" else str(figure.kind)
        if (figure.heading, name) in seen:
            return figures[:at]
        seen.add((figure.heading, name))
    return figures


def _is_by_year(figures: list[_Figure]) -> bool:
    """A table of pay periods has dates of one year over and over."""
    years = [h.year for h in dict.fromkeys(figure.heading for figure in figures) if h.year]
    kinds = {figure.kind for figure in figures}
    return len(years) == len(set(years)) and bool(kinds & {"base", "total"})


def _read(grid: Grid, figures: list[_Figure]) -> YearlyPay:
    by_heading = defaultdict(list)
    for figure in figures:
        by_heading[figure.heading].append(figure)
    pay = YearlyPay(row=min(figure.cell.row for figure in figures))
    earlier = [heading for heading in by_heading if heading.is_earlier]
    if earlier and any(h.is_this_year for h in list(by_heading)[1:]):
        earlier.reverse()  # The years run from the oldest.
    for heading, together in by_heading.items():
        back = (
            earlier.index(heading) + 1
            if heading.is_earlier
            else 0
            if heading.is_this_year
            else None
        )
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
                years_back=back,
                year_evidence=grid.cite(*heading.cells),
            )
        )
    return pay


def _checked(grid: Grid, figures: list[_Figure], name: str, pay: YearlyPay) -> list[_Figure]:
    """One year's figures, mended or thinned by whether the parts make the total."""
    whole = next((figure for figure in figures if figure.kind == "total"), None)
    known = [figure for figure in figures if figure.kind]
    further = [f._replace(kind="other") for f in figures if not f.kind and f.cell.has_cents]
    for reading in (known, known + further):
        if whole is not None:
            labels = {figure.cell: figure.label.text for figure in reading}
            adding = _adding([f.cell for f in reading if f.kind != "total"], whole.cell)
            mended = mend(dict.fromkeys(labels, grid), [adding])
            pay.repairs |= {f"{name} {labels[cell]}": how for cell, how in mended.items()}
            if adding.holds(lambda cell: cell.value):
                return reading
    pay.confirmed = False
    illegible = [figure for figure in known if not grid.is_legible(figure.cell)]
    pay.doubts += [
        f'OCR is unsure of "{f.cell.text}" for {name}, and no sum confirms it' for f in illegible
    ]
    return [figure for figure in known if figure not in illegible]


def _adding(parts: list[Cell], whole: Cell) -> Sum:
    def holds(value: Values) -> bool:
        return total(map(value, parts)) == value(whole)

    return Sum((*parts, whole), holds, "the year's parts make its total")


def _sum_of(grid: Grid, figures: list[_Figure]) -> Cited[Decimal]:
    cells = [figure.cell for figure in figures]
    return Cited(total(cell.money for cell in cells), grid.cite(*cells))
