"""A verification's pay by year: chooses among its tables, and checks each year by its sum."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import combinations

from tieout.checks.income.amounts import total
from tieout.checks.income.classes import deduction_class, earning_class
from tieout.checks.income.read.year_headings import NOT_PAID, could_head_a_year, year_headings
from tieout.checks.income.read.year_tables import (
    YearFigure,
    columns_as_years,
    is_a_blank_kind,
    rows_as_years,
    up_to_the_totals,
    years_across,
    years_down,
    years_in_line,
)
from tieout.checks.income.records import EARNING_CLASSES, Cited, VerifiedYear
from tieout.layout.blocks import blocks_of
from tieout.layout.grid import Cell, PageGrid
from tieout.layout.repair import PrintedSum, Values, mend

_NOT_GROSS = re.compile(r"\bnet\b|take.home|\btax(es|able)?\b|deduct|withh", re.IGNORECASE)
_MOST_UNKNOWN_KINDS = 6


@dataclass
class YearlyPay:
    """One table of pay by year, or one year's block."""

    row: int
    """The grid's row of its first figure."""
    years: list[VerifiedYear] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    repairs: dict[str, str] = field(default_factory=dict)
    confirmed: bool = True
    """Every year's parts make its total."""


def yearly_pay(grid: PageGrid, day_first: bool) -> Iterator[YearlyPay]:
    """The grid's tables of pay by year, the fullest first. No figure is in two of them."""
    kinds = [cell for cell in grid.cells() if cell.meaning.column and not _is_a_title(cell)]
    down, across = (
        year_headings(grid, day_first, stacked=False),
        year_headings(grid, day_first, stacked=True),
    )
    tables = [*years_down(grid, down, kinds), *years_across(grid, across, kinds)]
    tables.append(up_to_the_totals(list(years_in_line(grid, down))))
    for block in blocks_of(grid, is_a_blank_kind):
        readings = rows_as_years(block, day_first), columns_as_years(block, across, day_first)
        tables += (table for years in readings if (table := _shown_by_sums(years)))
    taken: set[Cell] = set()
    for figures in sorted(filter(None, tables), key=lambda table: (-len(table), table[0].cell.row)):
        figures = [figure for figure in figures if not _is_a_rate(figure.cell)]
        if _is_by_year(figures) and taken.isdisjoint(figure.cell for figure in figures):
            taken.update(figure.cell for figure in figures)
            yield _read(grid, figures)


def _shown_by_sums(years: Iterator[list[YearFigure]]) -> list[YearFigure]:
    """The years' figures, if in one year some kinds of pay add up to a total.

    That year shows which label is base pay and which the total, for the others too.
    """
    rows = [row for row in years if row]
    shown = next(filter(None, map(_kinds_by_sum, rows)), None)
    if shown is None or not (rows[1:] or all(map(could_head_a_year, rows[0][0].heading.cells))):
        return []
    return [
        figure._replace(kind=shown.get(_name_of(figure), figure.kind))
        for row in rows
        for figure in row
        if not _NOT_GROSS.search(figure.label.text)
    ]


def _name_of(figure: YearFigure) -> str:
    return figure.label.text if figure.label.is_wording else ""


def _kinds_by_sum(figures: list[YearFigure]) -> dict[str, str] | None:
    """The kind under each label, where the largest figure is the sum of those next to it."""
    paid = [
        f for f in figures if not (NOT_PAID.search(f.label.text) or _NOT_GROSS.search(f.label.text))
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


def _kinds_of_parts(parts: list[YearFigure]) -> dict[str, str] | None:
    """The kind under each label, or None unless words show that the parts are pay.

    Base pay, if unnamed, is the first and the largest.
    """
    if any(f.kind == "total" or deduction_class(f.label.text) or not _name_of(f) for f in parts):
        return None
    named: list[YearFigure] = []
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


def _is_by_year(figures: list[YearFigure]) -> bool:
    """Whether these are years of pay. A table of pay periods has one year over and over."""
    years = [h.year for h in dict.fromkeys(figure.heading for figure in figures) if h.year]
    kinds = {figure.kind or _kind_of(figure.label, []) for figure in figures}
    is_pay = kinds & {"base", "total"} or (len(years) > 1 and kinds >= {"overtime", "bonus"})
    return len(years) == len(set(years)) and bool(is_pay)


def _read(grid: PageGrid, figures: list[YearFigure]) -> YearlyPay:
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
    grid: PageGrid, figures: list[YearFigure], name: str, pay: YearlyPay
) -> list[YearFigure]:
    """One year's figures, mended or thinned by whether the parts make the total.

    The repairs and doubts are recorded on `pay`.
    """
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


def _with_total_found(figures: list[YearFigure]) -> list[YearFigure]:
    """Marks as the total a figure of unknown label that all those before it add up to."""
    if all(figure.kind != "total" for figure in figures):
        for at, figure in enumerate(figures):
            parts = [one.cell.value for one in figures[:at] if one.cell.value]
            if figure.kind is None and parts[1:] and total(parts) == figure.cell.value:
                return [*figures[:at], figure._replace(kind="total")]
    return figures


def _with_base_found(figures: list[YearFigure]) -> list[YearFigure]:
    """Marks as base pay a first figure of unknown label that is most of the total."""
    first, others = figures[0], figures[1:]
    whole = next((one.cell.value for one in others if one.kind == "total"), None)
    if first.kind or earning_class(first.label.text) or any(one.kind == "base" for one in others):
        return figures
    rest = total(one.cell.value for one in others if one.kind not in ("total", None))
    is_base = first.cell.value + rest == whole and first.cell.value > rest > 0
    return [first._replace(kind="base"), *others] if is_base else figures


def _kind_of(label: Cell, known: list[YearFigure]) -> str:
    """The kind of pay for a label that verifications do not use, by what it would be on a stub."""
    kind = None if NOT_PAID.search(label.text) else earning_class(label.text)
    is_the_base = kind == "base" and all(figure.kind != "base" for figure in known)
    return (
        kind if kind and (is_the_base or kind in ("overtime", "commission", "bonus")) else "other"
    )


def _adding(parts: list[Cell], whole: Cell) -> PrintedSum:
    def holds(value: Values) -> bool:
        return total(map(value, parts)) == value(whole)

    return PrintedSum((*parts, whole), holds, "the year's parts make its total")


def _sum_of(grid: PageGrid, figures: list[YearFigure]) -> Cited[Decimal]:
    cells = [figure.cell for figure in figures]
    return Cited(total(cell.money for cell in cells), grid.cite(*cells))
