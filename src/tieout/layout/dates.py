"""The day, or the two days of a range, in a cell."""

import re
from datetime import date

from tieout.core.dates import add_months
from tieout.core.errors import BadValue
from tieout.intake.dates import MONTH, parse_date, settle_day_order
from tieout.layout.grid import Cell
from tieout.layout.phrases import DATE, UNTIL

_FLAGS = re.VERBOSE | re.IGNORECASE
_ONE_DATE = re.compile(DATE, _FLAGS)
_RANGE = re.compile(rf"(?P<first>{DATE}|.+?){UNTIL}(?P<last>{DATE}|\d\d?\w*,?\ \d{{4}})", _FLAGS)
_MONTH = re.compile(MONTH, _FLAGS)
# The least confidence that OCR must have in a date.
_LEGIBLE_DATE = 0.6


def is_one_date(cell: Cell) -> bool:
    return cell.kind == "date" and _ONE_DATE.fullmatch(cell.text) is not None


def is_legible_date(cell: Cell) -> bool:
    return cell.kind == "date" and cell.confidence >= _LEGIBLE_DATE


def day_order_of(cells: list[Cell]) -> bool | None:
    """Whether these dates put the day first. None if none of them shows it."""
    return settle_day_order(cell.text.replace(" ", "") for cell in cells if cell.kind == "date")


def days_in(cell: Cell, day_first: bool) -> list[date]:
    """The cell's date, or the two ends of its range, which may share their month or year.

    Empty if the text is no real date.
    """
    text = cell.text
    try:
        ends = None if is_one_date(cell) else _RANGE.fullmatch(text)
        if ends is None:
            return [parse_date(text, day_first)]
        first, last = ends["first"], ends["last"]
        month = _MONTH.search(text)
        end = parse_date(
            last if _ONE_DATE.fullmatch(last) or not month else f"{month[0]} {last}", day_first
        )
        if _ONE_DATE.fullmatch(first):
            return [parse_date(first, day_first), end]
        if first.isdigit():
            return [end.replace(day=int(first)), end]
        numeric = first.replace("/", "").isdigit()
        start = parse_date(f"{first}{'/' if numeric else ' '}{end.year}", day_first)
        return [start if start <= end else add_months(start, -12), end]
    except (BadValue, ValueError):
        return []
