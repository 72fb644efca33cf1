"""A stub's check number and its stated rate of pay."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tieout.checks.income.classes import first_found
from tieout.checks.income.records import Cited, RateUnit, Stub
from tieout.layout.grid import Cell, PageGrid
from tieout.layout.labelled import labelled

# A workbook's number is shown with cents, like any other.
_CHECK_NUMBER = re.compile(r"[A-Z]{0,4}-?\d[\d-]*(\.00)?")
_RATE_TO_ITS_UNIT = 3
_UNITS: dict[RateUnit, str] = {
    "hour": r"hour|\bhr\b",
    "year": r"annual|year|\byr\b",
    "period": r"period|bi\W?weekly|semi\W?monthly",
    "month": r"month",
    "week": r"week",
    "day": r"daily|\bday\b",
}


def with_details(stub: Stub, grids: Sequence[PageGrid]) -> Stub:
    numbers = labelled(grids, "check_number", lambda cell: _CHECK_NUMBER.fullmatch(cell.text))
    if number := next((one for one in numbers if one.value.text.strip("0.")), None):
        text = number.value.text.removesuffix(".00")
        stub = replace(stub, check_number=Cited(text, number.grid.cite(number.value)))
    for grid, label, value in labelled(grids, "rate", lambda cell: cell.value > 0):
        if not _heads_a_column(label):
            rate = Cited(value.value, grid.cite(label, value))
            return replace(stub, pay_rate=rate, pay_rate_unit=_unit(label, value))
    return stub


def _heads_a_column(label: Cell) -> bool:
    return any(
        cell and cell.meaning.column in ("hours", "amount") for cell in (label.before, label.after)
    )


def _unit(label: Cell, value: Cell) -> RateUnit | None:
    after = value.after
    follows = after is not None and value.is_within(_RATE_TO_ITS_UNIT, after)
    wording = f"{label.text} {value.text} {after.text if after and follows else ''}".lower()
    return first_found(_UNITS.items(), wording)
