"""The pay frequency that a stub prints, or that its period shows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from tieout.checks.income.months import PERIOD_DAYS
from tieout.checks.income.read.values import frequency_in
from tieout.checks.income.records import Cited, Frequency, Stub
from tieout.checks.income.statement import evidence_of
from tieout.core.dates import ONE_DAY, add_months, days_in_month
from tieout.layout.grid import PageGrid

_MAY_NAME_ONE = re.compile(r"w(ee)?k|month|fortnight", re.IGNORECASE)
_ABOUT_PAY = re.compile(
    r"(paid|pay(roll|period|stub|statement|frequency|schedule)?|earningsstatement|end(ing|ed))?"
)
_SECOND_HALF_STARTS = 16
# First and last days of the half months that are in use, besides the 16th to the month's end.
_HALF_MONTHS = {(1, 15), (6, 20), (21, 5), (11, 25), (26, 10), (10, 24), (25, 9), (8, 22), (23, 7)}
_DAYS_IN_HALF_A_MONTH = range(13, 17)


def _printed_frequency(grids: Sequence[PageGrid]) -> Cited[Frequency] | None:
    found = [printed for grid in grids for printed in _frequencies(grid)]
    return max(found, key=lambda entry: entry[0])[1] if found else None


def _frequencies(grid: PageGrid) -> Iterator[tuple[bool, Cited[Frequency]]]:
    """Each frequency that the page names, after whether it is labelled as one.

    "Monthly" after an amount is the unit of a rate, and is passed over.
    """
    for cell in grid.cells():
        named = _MAY_NAME_ONE.search(cell.text) and frequency_in(cell.text)
        if not named:
            continue
        frequency, rest = named
        if cell.meaning.fact == "end" and frequency == "weekly":
            continue  # "Week ending" closes a period of two weeks as well.
        labels = [one for one in (cell.before, grid.above(cell)) if one is not None]
        labelled = any(label.meaning.fact in ("frequency", "period") for label in labels)
        alone = _ABOUT_PAY.fullmatch(rest)
        of_a_rate = cell.labels_a_number or any(
            label.meaning.fact == "rate" or (label is cell.before and label.has_cents)
            for label in labels
        )
        if labelled or (alone and not of_a_rate):
            yield labelled, Cited(frequency, grid.cite(cell))


def with_frequency(stub: Stub, grids: Sequence[PageGrid]) -> Stub:
    """The stub with its printed frequency or else its period's, noting where they conflict."""
    printed = _printed_frequency(grids)
    start, end = stub.period_start, stub.period_end
    fitting = frequencies_of(start.value, end.value) if start and end else []
    if not (start and end and fitting) or (printed and printed.value in fitting):
        return replace(stub, frequency=printed)
    shown = Cited(fitting[0], evidence_of(start, end))
    if printed is not None:
        return replace(stub, frequency=printed, frequency_conflict=shown)
    if len(fitting) > 1:
        reason = f"it is not printed, and the period fits both {fitting[0]} and {fitting[1]} pay"
        return replace(stub, doubts={**stub.doubts, "pay_frequency": reason})
    return replace(stub, frequency=shown, frequency_inferred=True)


def frequencies_of(start: date, end: date) -> list[Frequency]:
    """The frequencies that a period fits. The second half of a leap February fits two."""
    days = (end - start).days + 1
    second_half = start.day == _SECOND_HALF_STARTS and end.day == days_in_month(end)
    fits: dict[Frequency, bool] = {
        "weekly": days == PERIOD_DAYS["weekly"],
        "biweekly": days == PERIOD_DAYS["biweekly"],
        "semimonthly": days in _DAYS_IN_HALF_A_MONTH
        and (second_half or (start.day, end.day) in _HALF_MONTHS),
        "monthly": add_months(start, 1) - ONE_DAY == end,
    }
    return [frequency for frequency, fit in fits.items() if fit]
