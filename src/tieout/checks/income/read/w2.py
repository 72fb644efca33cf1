"""Reads Form W-2 by the wording of its boxes, which substitute forms keep."""

import re
from collections.abc import Iterator
from decimal import Decimal

from tieout.checks.income.read.naming import name_in
from tieout.checks.income.records import W2, Cited
from tieout.core.words import fold
from tieout.layout.grid import Cell, Grid

_BOXES = {
    "wages": re.compile(r"(box)?1?wagestips(and)?oth(er)?comp\w*"),
    "social_security_wages": re.compile(r"(box)?3?soc(ial)?sec(urity)?wages"),
    "medicare_wages": re.compile(r"(box)?5?medicarewages((and)?tips)?"),
}
_EMPLOYER = re.compile(r"c?employers?name\w*")
_EMPLOYEE = re.compile(r"(ef?)?employees?(first)?name\w*")
_FORM = re.compile(r"\bW-?2\b|wage and tax", re.IGNORECASE)
_OTHER_FORM = re.compile(
    r"transmittal of wage|corrected wage and tax|quarterly federal", re.IGNORECASE
)
_YEAR = re.compile(r"(?<![\d/.,$-])20[0-4]\d(?![\d/-]|[.,]\d)")
_DEFERRAL = re.compile(r"(?:12[a-d]? ?)?[DEFGHS]")
_BOX_NUMBER = re.compile(r" (?=(?:[1-9]|1[0-4]) [A-Z])")


def read_w2(grid: Grid) -> W2 | None:
    text = "\n".join(grid.texts.values())
    if not _FORM.search(text) or _OTHER_FORM.search(text):
        return None
    boxes = {name: list(_box(grid, pattern)) for name, pattern in _BOXES.items()}
    if not boxes["wages"] or not any(_labels(grid, _EMPLOYER)):
        return None
    values, doubts = {}, {}
    for name, cells in boxes.items():
        amounts = sorted({cell.money for cell in cells})
        if len(amounts) > 1:
            doubts[name] = f"the copies on the page give both {amounts[0]:,} and {amounts[1]:,}"
        elif len(cells) == 1 and not grid.is_legible(cells[0]):
            doubts[name] = f'OCR is unsure of "{cells[0].text}"'
        elif cells:
            values[name] = Cited(amounts[0], grid.cite(cells[0]))
    return W2(
        source=grid.source,
        pages=(grid.page.number,) if grid.page else (),
        ocr=grid.ocr,
        year=_year(grid),
        employee_name=_name(grid, _EMPLOYEE),
        employer_name=_name(grid, _EMPLOYER),
        wages=values.get("wages"),
        social_security_wages=values.get("social_security_wages"),
        medicare_wages=values.get("medicare_wages"),
        deferrals=_deferrals(grid),
        doubts=doubts,
    )


def _labels(grid: Grid, pattern: re.Pattern[str]) -> Iterator[tuple[Cell, float]]:
    """Each box with this wording, and its right edge. The next box's wording may touch its own."""
    for cell in grid.cells():
        own = _BOX_NUMBER.split(cell.text, 1)[0]
        if cell.kind == "text" and pattern.fullmatch(fold(own)):
            if own != cell.text:
                yield cell, cell.left + (cell.right - cell.left) * len(own) / len(cell.text)
            else:
                yield cell, cell.after.left if cell.after else cell.right + 10 * cell.height


def _inside(grid: Grid, label: Cell, right: float, depth: float) -> Iterator[Cell]:
    for row in grid.rows[label.row + 1 : label.row + 9]:
        for cell in row:
            within = (
                cell.right > label.left
                and cell.centre < right
                and cell.left > label.left - 4 * label.height
            )
            if within and cell.top - label.bottom < depth * label.height:
                yield cell


def _is_amount(cell: Cell) -> bool:
    return cell.kind == "number" and cell.could_be_money and (cell.has_cents or cell.value > 99)


def _box(grid: Grid, pattern: re.Pattern[str]) -> Iterator[Cell]:
    for label, right in _labels(grid, pattern):
        if label.after is not None and _is_amount(label.after):
            yield label.after
            continue
        for cell in _inside(grid, label, right, 2.5):
            if _is_amount(cell):
                yield cell
            if _is_amount(cell) or cell.is_wording:
                break


def _name(grid: Grid, pattern: re.Pattern[str]) -> Cited[str] | None:
    for label, right in _labels(grid, pattern):
        if label.text.endswith(":") and label.after and name_in(label.after):
            return Cited(label.after.text, grid.cite(label.after))
        surname = label.after if label.after and fold(label.after.text).startswith("last") else None
        if surname is not None:
            right = surname.after.left if surname.after else surname.right + 10 * label.height
        inside = [cell for cell in _inside(grid, label, right, 5) if cell.is_wording]
        cells = [cell for cell in inside if cell.row == inside[0].row]
        if cells and name_in(cells[0]):
            return Cited(" ".join(cell.text for cell in cells), grid.cite(*cells))
    return None


def _year(grid: Grid) -> Cited[int] | None:
    """The year in the largest print. Small print has the year in which the form was revised."""
    years = [
        (round(cell.height, 1), bool(_FORM.search(grid.texts[cell.line])), cell, int(found[0]))
        for cell in grid.cells()
        if cell.kind != "date" and (found := _YEAR.search(cell.text))
        if cell.text == found[0] or _FORM.search(cell.text) or "year" in cell.text.lower()
    ]
    if not years:
        return None
    *_, cell, year = max(years, key=lambda entry: entry[:2])
    return Cited(year, grid.cite(cell))


def _deferrals(grid: Grid) -> Cited[Decimal] | None:
    by_code = {
        cell.text[-1]: (cell, cell.after)
        for cell in reversed(list(grid.cells()))
        if _DEFERRAL.fullmatch(cell.text) and cell.after and _is_amount(cell.after)
    }
    if not by_code:
        return None
    total = sum((amount.money for _, amount in by_code.values()), Decimal(0))
    return Cited(total, tuple(e for cells in by_code.values() for e in grid.cite(*cells)))
