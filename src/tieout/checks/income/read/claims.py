"""Takes what the applicant said out of a report that sets it beside what was verified."""

import re
from collections.abc import Iterator
from itertools import takewhile

from tieout.layout.grid import A_SPACE, Cell, PageGrid, text_of

_APPLICANT = r"(applicant|borrower|candidate|consumer|employee|subject)\W?s?"
_SAID = r"(stated|provided|supplied|reported|given|claimed|declared)"
_CLAIM = re.compile(
    rf"""\b({_SAID}\ by\ (the\ )?{_APPLICANT}|per\ (applicant|borrower|candidate|application)
    |{_APPLICANT}\W{_SAID}|self\W{_SAID}|stated|claimed)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_VERIFIED = re.compile(r"\b(verified|confirmed|employer|actual)\b", re.IGNORECASE)
_MOST_WORDS_IN_HEADINGS = 10
_NO_COMPARED_FACT = (None, "unit", "title")


def without_claims(grid: PageGrid) -> PageGrid:
    claims = {cell for row in grid.rows for cell in _claims_from(grid, row)}
    return grid.without(claims) if claims else grid


def _claims_from(grid: PageGrid, row: list[Cell]) -> Iterator[Cell]:
    """The claims on this row, or those that it heads."""
    text = text_of(row)
    if not (claim := _CLAIM.search(text)):
        return
    if any(cell.kind != "text" for cell in row):
        yield from _labelled_as_claims(row)
    elif len(text.split()) <= _MOST_WORDS_IN_HEADINGS and not text.endswith("."):
        verified = _VERIFIED.search(text)
        heading = next((cell for cell in row if _CLAIM.search(cell.text)), row[0])
        if grid.aligned and row[1:]:
            yield from _column_under(grid, heading)
        elif verified is not None:
            for compared in _list_under(grid, row):
                yield from _claim_by_order(compared, is_first=claim.start() < verified.start())
        elif not row[1:]:
            part = takewhile(lambda one: not _heads_the_verified(one), _list_under(grid, row))
            yield from (cell for one in part if _has_a_value(one) for cell in one)


def _labelled_as_claims(row: list[Cell]) -> Iterator[Cell]:
    """The cells of a claim such as "Stated rate: $27.00 per hour": label, value and unit."""
    for label in row:
        is_short = len(label.text.split()) <= _MOST_WORDS_IN_HEADINGS
        value = label.after if is_short and _CLAIM.search(label.text) else None
        between = [value] if value and value.is_wording and value.meaning.fact else []
        value = value.after if value and between else value
        if value and value.kind != "text":
            yield from (label, *between, *_with_its_unit(value))


def _column_under(grid: PageGrid, heading: Cell) -> Iterator[Cell]:
    cell: Cell | None = heading
    while cell is not None and (cell is heading or cell.before is not None):
        yield from _with_its_unit(cell)
        cell = grid.below(cell, 1)


def _with_its_unit(cell: Cell) -> list[Cell]:
    unit = cell.after
    is_its_own = unit and unit.meaning.fact == "unit" and cell.is_within(A_SPACE * 2, unit)
    return [cell, unit] if unit and is_its_own else [cell]


def _list_under(grid: PageGrid, heading: list[Cell]) -> Iterator[list[Cell]]:
    """The rows down to the first wide gap after them."""
    rows = grid.rows[heading[0].row + 1 :]
    for at, row in enumerate(rows):
        if at and row[0].top - rows[at - 1][0].bottom > row[0].height:
            return
        yield row


def _heads_the_verified(row: list[Cell]) -> bool:
    return not row[1:] and _VERIFIED.search(row[0].text) is not None


def _has_a_value(row: list[Cell]) -> bool:
    return any(cell.kind != "text" for cell in row)


def _claim_by_order(row: list[Cell], *, is_first: bool) -> list[Cell]:
    """The cells of the claim, on a row with a claimed value and a verified one.

    A lone value, or two names run together, may be either, so the whole row is taken.
    """
    values = [cell for cell in row if cell.kind != "text"]
    if len(values) == 2 and values[0].kind == values[1].kind:
        first, second = map(row.index, values)
        return row[first:second] if is_first else row[second:]
    return row if row[0].meaning.fact not in _NO_COMPARED_FACT else []
