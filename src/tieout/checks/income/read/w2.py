"""Reads Forms W-2 and W-2c by the wording of their boxes."""

import math
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import takewhile

from tieout.checks.income.amounts import total
from tieout.checks.income.classes import MEDICARE_RATE, SOCIAL_SECURITY_RATE
from tieout.checks.income.read.identity import tax_digits
from tieout.checks.income.read.naming import STREET, name_in
from tieout.checks.income.records import W2, Cited
from tieout.layout.grid import Cell, PageGrid, text_of, text_on
from tieout.layout.labelled import box_of, labels_of, values_of
from tieout.layout.repair import PrintedSum, Values, mend

MENTION = re.compile(r"\bW-?2c?\b|wage\s+and\s+tax", re.IGNORECASE)
_CORRECTION = re.compile(r"corrected wage and tax|previously reported", re.IGNORECASE)
_OTHER_FORM = re.compile(
    r"transmittal of (corrected )?wage|quarterly federal|\bnet pay\b", re.IGNORECASE
)
_WITH_A_STUB = [
    re.compile(words, re.IGNORECASE)
    for words in ("wage and tax statement", r"wages,? tips,? other comp", r"\bnet pay\b")
]
_YEAR = re.compile(r"(?<![\d/.,$-])20[0-4]\d(?![\d-]|/\d|[.,]\d)")
_DEFERRAL = re.compile(r"(?:12[a-d]? ?)?[DEFGHS]")
_BOXES = ("wages", "social_security_wages", "medicare_wages")
# Each of these boxes is taxed at a fixed rate, so the box of its tax bears it out.
_TAXES = {
    "social_security_wages": ("social_security_tax", SOCIAL_SECURITY_RATE),
    "medicare_wages": ("medicare_tax", MEDICARE_RATE),
}
_ROUNDING_OVER_A_YEAR = Decimal("0.30")
_LARGEST_BOX_NUMBER = 99


def is_w2(grid: PageGrid) -> bool:
    """Whether the page has the form's boxes, and does not merely speak of it."""
    has_boxes = any(labels_of(grid, *_BOXES)) and any(labels_of(grid, "employer"))
    return has_boxes and not _OTHER_FORM.search(text_on([grid]))


def is_beside_a_stub(text: str) -> bool:
    """Whether one page has the form's title and its first box, and a stub's net pay as well."""
    return all(words.search(text) for words in _WITH_A_STUB)


def read_w2(grid: PageGrid) -> W2:
    corrects = _CORRECTION.search(text_on([grid])) is not None
    names = (*_BOXES, *(tax for tax, _ in _TAXES.values()))
    figures = {name: list(_figures(grid, name, "correct" if corrects else None)) for name in names}
    repairs = _repairs(grid, figures)
    deferrals = _deferrals(grid, corrects=corrects)
    values, doubts, unconfirmed = {}, {}, set()
    for name in _BOXES:
        cells = figures[name]
        amounts = sorted({cell.money for cell in cells})
        confirmed = len(amounts) == 1 and _is_borne_out(name, figures, deferrals)
        if len(amounts) > 1:
            doubts[name] = f"the copies on the page give both {amounts[0]:,} and {amounts[1]:,}"
        elif cells and not confirmed and not grid.is_legible(cells[0]):
            doubts[name] = f'OCR is unsure of "{cells[0].text}"'
        elif cells:
            values[name] = Cited(amounts[0], grid.cite(cells[0]))
            unconfirmed |= {name} if grid.ocr and not confirmed else set()
    previous = {name: _figures(grid, name, "previous") for name in _BOXES if corrects}
    return W2(
        source=grid.source,
        pages=grid.pages,
        ocr=grid.ocr,
        year=_year(grid),
        employee_name=_name(grid, "employee"),
        employer_name=_name(grid, "employer"),
        employee_address=next(_streets(grid), None),
        tax_digits=tax_digits([grid]),
        wages=values.get("wages"),
        social_security_wages=values.get("social_security_wages"),
        medicare_wages=values.get("medicare_wages"),
        deferrals=deferrals,
        doubts=doubts,
        unconfirmed=frozenset(unconfirmed),
        repairs=repairs,
        corrects=corrects,
        previously={name: cell.money for name, cells in previous.items() for cell in cells},
    )


def _is_amount(cell: Cell) -> bool:
    return cell.could_be_money and (cell.has_cents or cell.value > _LARGEST_BOX_NUMBER)


def _figures(grid: PageGrid, box: str, column: str | None) -> Iterator[Cell]:
    """The box's figure on each copy. A W-2c has each box twice, under two headings."""
    # Some substitute forms print each label at the foot of its box.
    firsts = list(labels_of(grid, "wages"))
    is_over = bool(firsts) and all(_over(grid, label) for label in firsts)
    for label in labels_of(grid, box):
        places = _over(grid, label) if is_over else values_of(grid, label)
        cells = [cell for cell in places if cell.is_wording or _is_amount(cell)]
        amounts = list(takewhile(_is_amount, cells))
        if column is None:
            yield from amounts[:1]
        elif amounts and amounts[0].row == label.row:
            yield from (cell for cell in amounts if _column_of(grid, cell) == column)
        elif _column_of(grid, label) == column:
            yield from amounts[:1]


def _over(grid: PageGrid, label: Cell) -> list[Cell]:
    """The amounts that stand alone just above a label, and short of the next one across."""
    right = label.after.left if label.after else math.inf
    row = grid.rows[label.row - 1] if label.row and not label.labels_a_number else []
    cells = [cell for cell in row if label.left < cell.centre < right]
    is_near = all(label.top - cell.bottom < label.height for cell in cells)
    return cells if is_near and all(cell.has_cents and _is_amount(cell) for cell in cells) else []


def _column_of(grid: PageGrid, cell: Cell) -> str | None:
    """On a W-2c, whether the cell is in the "previous" or the "correct" column."""
    headings = [one for one in grid.cells() if one.meaning.column and one.row < cell.row]
    latest = (one for one in headings if one.row == headings[-1].row)
    nearest = min(latest, key=lambda one: abs(one.centre - cell.centre), default=None)
    return nearest.meaning.column if nearest else None


def _is_taxed(wages: Decimal, tax: Decimal, rate: Decimal) -> bool:
    return abs(wages * rate - tax) <= _ROUNDING_OVER_A_YEAR


def _repairs(grid: PageGrid, figures: Mapping[str, list[Cell]]) -> dict[str, str]:
    sums = [
        _taxing(wages, tax, rate)
        for box, (tax_box, rate) in _TAXES.items()
        for wages, tax in zip(figures[box], figures[tax_box], strict=False)
    ]
    boxes = {cell: box for box, cells in figures.items() for cell in cells}
    return {boxes[cell]: how for cell, how in mend(dict.fromkeys(boxes, grid), sums).items()}


def _taxing(wages: Cell, tax: Cell, rate: Decimal) -> PrintedSum:
    def holds(value: Values) -> bool:
        return _is_taxed(value(wages), value(tax), rate)

    return PrintedSum((wages, tax), holds, f"the tax is {rate:.2%} of the wages")


def _is_borne_out(
    box: str, figures: Mapping[str, list[Cell]], deferrals: Cited[Decimal] | None
) -> bool:
    """Whether a box's figure is confirmed by another copy, another box, or the tax on it."""
    amount = figures[box][0].money
    deferred = deferrals.value if deferrals else 0
    others = {cell.money for name in _BOXES if name != box for cell in figures[name]}
    if figures[box][1:] or others & {amount, amount + deferred, amount - deferred}:
        return True
    tax_box, rate = _TAXES.get(box, ("", Decimal(0)))
    return any(_is_taxed(amount, tax.money, rate) for tax in figures.get(tax_box, ()))


def _name(grid: PageGrid, party: str) -> Cited[str] | None:
    for label in labels_of(grid, party):
        under = grid.below(label, 1)
        is_listed = label.text.endswith(":") or under is None or under.meaning.is_term
        if is_listed and label.after and name_in(label.after):
            return Cited(label.after.text, grid.cite(label.after))
        inside = [cell for cell in box_of(grid, label, ["family_name"]) if cell.is_wording]
        cells = [cell for cell in inside if cell.row == inside[0].row]
        if cells and name_in(cells[0]):
            return Cited(text_of(cells), grid.cite(*cells))
    return None


def _streets(grid: PageGrid) -> Iterator[Cited[str]]:
    for label in labels_of(grid, "employee"):
        cells = (cell for cell in box_of(grid, label, ["family_name"]) if cell.is_wording)
        yield from (Cited(cell.text, grid.cite(cell)) for cell in cells if STREET.match(cell.text))


def _year(grid: PageGrid) -> Cited[int] | None:
    """The year in the largest print. Small print has the year in which the form was revised."""
    years = [
        (round(cell.height, 1), bool(MENTION.search(grid.texts[cell.line])), cell, int(found[0]))
        for cell in grid.cells()
        if cell.kind != "date" and (found := _YEAR.search(cell.text))
        if cell.text == found[0] or MENTION.search(cell.text) or "year" in cell.text.lower()
        if "rev" not in cell.text.lower()
    ]
    if not years:
        return None
    *_, cell, year = max(years, key=lambda entry: entry[:2])
    return Cited(year, grid.cite(cell))


def _deferrals(grid: PageGrid, *, corrects: bool) -> Cited[Decimal] | None:
    """The sum of box 12's retirement savings, with each code counted once."""
    by_code = {
        cell.text[-1]: (cell, cell.after)
        for cell in reversed(list(grid.cells()))
        if _DEFERRAL.fullmatch(cell.text) and cell.after and _is_amount(cell.after)
        if not corrects or _column_of(grid, cell.after) == "correct"
    }
    if not by_code:
        return None
    deferred = total(amount.money for _, amount in by_code.values())
    return Cited(deferred, tuple(e for cells in by_code.values() for e in grid.cite(*cells)))
