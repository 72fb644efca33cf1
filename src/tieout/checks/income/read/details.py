"""A stub's check number and its stated rate of pay."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.checks.income.records import Cited, RateUnit, Stub
from tieout.layout.grid import Cell, Grid

_CHECK_NUMBER = re.compile(r"[A-Z]{0,4}-?\d[\d-]*")
_UNITS: dict[RateUnit, re.Pattern[str]] = {
    "hour": re.compile(r"hour|\bhr\b"),
    "year": re.compile(r"annual|year|\byr\b"),
    "period": re.compile(r"period|bi\W?weekly|semi\W?monthly"),
    "month": re.compile(r"month"),
    "week": re.compile(r"week"),
    "day": re.compile(r"daily|\bday\b"),
}


def with_details(stub: Stub, grids: Sequence[Grid]) -> Stub:
    for grid, _, value in _values(grids, "check_number"):
        if _CHECK_NUMBER.fullmatch(value.text) and value.text.strip("0"):
            stub = replace(stub, check_number=Cited(value.text, grid.cite(value)))
            break
    for grid, label, value in _values(grids, "rate"):
        if value.kind == "number" and value.value > 0 and not _heads_a_column(label):
            rate = Cited(value.value, grid.cite(label, value))
            return replace(stub, pay_rate=rate, pay_rate_unit=_unit(label, value))
    return stub


def _values(grids: Sequence[Grid], fact: str) -> Iterator[tuple[Grid, Cell, Cell]]:
    for grid in grids:
        for label in grid.cells():
            if label.meaning.fact == fact:
                beside = label.after if label.after and not label.after.meaning.fact else None
                for value in filter(None, (beside, grid.below(label))):
                    yield grid, label, value


def _heads_a_column(label: Cell) -> bool:
    return any(
        cell and cell.meaning.column in ("hours", "amount") for cell in (label.before, label.after)
    )


def _unit(label: Cell, value: Cell) -> RateUnit | None:
    after = value.after
    follows = after is not None and after.left - value.right < 3 * value.height
    wording = f"{label.text} {value.text} {after.text if after and follows else ''}".lower()
    return next((unit for unit, pattern in _UNITS.items() if pattern.search(wording)), None)
