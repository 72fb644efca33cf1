"""A stub's dates, and whether they put the day or the month first."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import TypeAlias

from tieout.checks.income.read.frequencies import frequencies_of
from tieout.checks.income.read.terms import vocabulary_of
from tieout.checks.income.records import Cited, Stub
from tieout.core.words import fold
from tieout.layout.dates import day_order_of, days_in, is_legible_date, is_one_date
from tieout.layout.grid import A_SPACE, NEXT_LINE, Cell, PageGrid, text_on

Dates: TypeAlias = dict[str, list[Cited[date]]]
"""Dates by their label's fact, or as "unlabelled", "range", "illegible" or "plain_start"."""

_FLAGS = re.VERBOSE | re.IGNORECASE
_DAY_FIRST_COUNTRY = re.compile(r"[£€₹]|\b(PAYE|National Insurance|Superannuation|Provident)\b")
_UNITED_STATES = re.compile(
    r"""\b(f\.?i\.?c\.?a|medicare(?!\ levy)|oasdi|ssn|soc(ial)?\.?\ ?sec|40[13]\ ?\(?[kb]\b)
    |(?-i:\b(A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ALN]|(?<=,\ )ID|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]
    |P[AR]|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY])),?\s\d{5}\b""",
    _FLAGS,
)
_ABOUT_THE_PAY = re.compile(r"\b(pay\ period|earnings|wages|worked)\b", _FLAGS)
_NOT_ABOUT_THE_PAY = re.compile(
    r"""birth|\bdob\b|senior|anniv|service|print|generat|creat|\brun\b|process|effective|next|as\ of
    |review|accru|expir|enrol|rev\b|revis|view|download|raise|increase|prior|previous""",
    _FLAGS,
)
_DATE_FACTS = (
    *("start", "end", "period", "paid", "hired", "ended", "year_start"),
    *("maybe_start", "maybe_end", "maybe_paid"),
)
_LONGEST_PERIOD = timedelta(days=35)
_LONGEST_WAIT_FOR_PAY = timedelta(days=21)
_SHORTEST_PERIOD_DAYS = 7
_MOST_WORDS_IN_A_LABEL = 5
_MOST_LOOSE_DATES = 4
_ORDER_UNKNOWN = (
    "nothing on the stub shows whether the day or the month comes first, "
    "which --date-order mdy or --date-order dmy would settle"
)


def with_dates(stub: Stub, grids: Sequence[PageGrid], stated_day_first: bool | None) -> Stub:
    """The stub with its dates. Their own order of day and month outranks the stated one."""
    cells = [(grid, cell) for grid in grids for cell in grid.cells() if cell.kind == "date"]
    shown = day_order_of([cell for _, cell in cells])
    for day_first in (shown, stated_day_first):
        if day_first is not None:
            return _dated(stub, _dates(cells, day_first))
    readings = [_dated(stub, _dates(cells, day_first)) for day_first in _usual_orders(grids)]
    fitting = [reading for reading in readings if _has_usual_period(reading)]
    return fitting[0] if len(fitting) == 1 else _agreed(readings[0], readings[-1])


def _usual_orders(grids: Sequence[PageGrid]) -> tuple[bool, ...]:
    """Whether the day comes first in the stub's country: both answers, if that is not plain."""
    text = text_on(grids)
    day_first, month_first = _DAY_FIRST_COUNTRY.search(text), _UNITED_STATES.search(text)
    return (bool(day_first),) if bool(day_first) != bool(month_first) else (False, True)


def _has_usual_period(stub: Stub) -> bool:
    start, end = stub.period_start, stub.period_end
    return bool(start and end and frequencies_of(start.value, end.value))


def _agreed(one: Stub, other: Stub) -> Stub:
    """The stub with only the dates that are the same in both readings."""
    doubts = dict(one.doubts)

    def agreed(
        field: str, day: Cited[date] | None, rival: Cited[date] | None
    ) -> Cited[date] | None:
        if day != rival:
            doubts[field] = _ORDER_UNKNOWN
        return day if day == rival else None

    return replace(
        one,
        period_start=agreed("pay_period_start", one.period_start, other.period_start),
        period_end=agreed("pay_period_end", one.period_end, other.period_end),
        pay_date=agreed("pay_date", one.pay_date, other.pay_date),
        hire_date=one.hire_date if one.hire_date == other.hire_date else None,
        ended_on=one.ended_on if one.ended_on == other.ended_on else None,
        year_start=one.year_start if one.year_start == other.year_start else None,
        doubts=doubts,
    )


def _dated(stub: Stub, found: Dates) -> Stub:
    """The stub with its period, pay date and other dates chosen from those found."""
    start, end = _period(found)
    if not (start and end):
        start, end = _period_by_its_length(found, start, end)
    doubts = dict(stub.doubts)
    if start and end and end.value < start.value:
        doubts["pay_period_start"] = f"it reads as {start.value}, which is after the period's end"
        start = None
    paid = found["paid"] or [day for day in found["maybe_paid"] if _is_near(day, end)]
    paid = paid or _pay_date_by_its_place(found, start, end)
    if end is None and paid and len({day.value for day in found["period"]}) == 1:
        # One date for the period is its end, if pay day is too soon after for it to be the start.
        end = (
            found["period"][0]
            if 0 <= (paid[0].value - found["period"][0].value).days < _SHORTEST_PERIOD_DAYS - 1
            else None
        )
    if found["illegible"] and not (end and paid):
        missing = "pay_date" if end else "pay_period_end"
        doubts[missing] = "OCR is unsure of a date on the stub"
    return replace(
        stub,
        period_start=start,
        period_end=end,
        pay_date=next(iter(paid), None),
        hire_date=next(iter(found["hired"]), None) or _start_of_the_job(found, start),
        ended_on=next(iter(found["ended"]), None),
        year_start=next(iter(found["year_start"]), None),
        doubts=doubts,
    )


def _start_of_the_job(found: Dates, period_start: Cited[date] | None) -> Cited[date] | None:
    """The day of hire, from a lone "Start Date" that has no end and precedes the period."""
    starts = found["maybe_start"]
    if period_start is None or len(starts) != 1 or found["maybe_end"]:
        return None
    is_plain = starts == found["plain_start"]
    return starts[0] if is_plain and starts[0].value < period_start.value else None


def _is_a_plain_start(label: Cell | None) -> bool:
    """Whether it says "Start Date", and not of a contract, a position or a plan."""
    if label is None or fold(label.text) != "startdate":
        return False
    return not (label.before and label.before.is_wording and label.is_within(A_SPACE, label.before))


def _dates(cells: list[tuple[PageGrid, Cell]], day_first: bool) -> Dates:
    found: Dates = defaultdict(list)
    for grid, cell in cells:
        days = days_in(cell, day_first)
        fact, label = _label_of(grid, cell)
        evidence = grid.cite(cell, *([label] if label and label.line == cell.line else []))
        if not is_legible_date(cell):
            fact = "illegible"
        elif fact == "unlabelled" and _is_about_something_else(grid, cell):
            continue
        elif len(days) == 2:
            fact = "period" if fact in ("period", "start") else "range"
        for day in days:
            found[fact].append(Cited(day, evidence))
            found["plain_start"] += found[fact][-1:] if _is_a_plain_start(label) else []
    return found


def _is_about_something_else(grid: PageGrid, cell: Cell) -> bool:
    """Whether it is in a sentence, or has a label that is plainly not for the pay."""
    near = [one for one in (cell.before, cell.after) if one and cell.is_within(1, one)]
    label = cell.before if cell.before and cell.before.is_wording else grid.above(cell, NEXT_LINE)
    if label is not None and _ABOUT_THE_PAY.search(label.text):
        return False
    is_prose = sum(len(one.text.split()) for one in near) > _MOST_WORDS_IN_A_LABEL
    return is_prose or (label is not None and _NOT_ABOUT_THE_PAY.search(label.text) is not None)


def _label_of(grid: PageGrid, cell: Cell) -> tuple[str, Cell | None]:
    """What a date is, by the label beside or above it, and that label."""
    before, above = grid.left_of(cell), _heading_of(grid, cell)
    labels = [(_fact_ending(before), before), (above.meaning.fact if above else None, above)]
    # The second date of a period may follow the first, or stand under it, with nothing between.
    for first in (before, above):
        if first is not None and is_one_date(first):
            leading = filter(None, (first.before, None if grid.flat else grid.above(first)))
            labels += [("period", label) for label in leading if label.meaning.fact == "period"]
    dated = [(fact, label) for fact, label in labels if fact is not None and fact in _DATE_FACTS]
    return min(dated, key=lambda entry: entry[0].startswith("maybe"), default=("unlabelled", None))


def _fact_ending(label: Cell | None) -> str | None:
    """The date fact that a phrase's last words label. "Birth Date" is not cut down to "Date"."""
    words = label.text.split() if label is not None and label.kind == "text" else []
    counts = range(min(len(words), _MOST_WORDS_IN_A_LABEL), 0 if len(words) == 1 else 1, -1)
    facts = (vocabulary_of("stub").meaning_of(" ".join(words[-count:])).fact for count in counts)
    return next((fact for fact in facts if fact in _DATE_FACTS), None)


def _heading_of(grid: PageGrid, cell: Cell) -> Cell | None:
    row = grid.rows[cell.row]
    if cell.row and (not grid.aligned or grid.page is None):
        # Text that has lost its columns still has its order.
        labels = [one for one in grid.rows[cell.row - 1] if one.meaning.fact in _DATE_FACTS]
        dates = [one for one in row if one.kind == "date"]
        if len(dates) > len(labels):  # A period's heading may stand over both of its dates.
            labels = [one for one in labels for _ in range(1 + (one.meaning.fact == "period"))]
        if (
            len(labels) == len(dates)
            and all(label.meaning.fact != "maybe_paid" for label in labels)
            and not any(one.kind == "date" for one in grid.rows[cell.row - 1])
        ):
            return labels[dates.index(cell)]
    if grid.flat:
        return None
    above = grid.above(cell)
    has_own = above is not None and above.after is not None and above.after.kind == "date"
    return None if has_own and above and above.kind == "text" else above


def _period(found: Dates) -> tuple[Cited[date] | None, Cited[date] | None]:
    """The period's start and end, by their labels or from the only range of dates."""
    if len(found["period"]) >= 2 and not (found["start"] and found["end"]):
        first, last = found["period"][:2]
        if first.value != last.value:
            return first, last
    ends = found["end"] or found["maybe_end"]
    starts = found["start"] + [
        start
        for start in found["period"] + found["maybe_start"]
        if ends and timedelta(0) < ends[0].value - start.value <= _LONGEST_PERIOD
    ]
    # Bare "Start" and "End" dates may be the columns of a table, a week to a line.
    if found["end"] or (starts and len({end.value for end in ends}) == 1):
        return next(iter(starts), None), next(iter(ends), None)
    ranges = found["range"]
    if (
        len({day.value for day in ranges}) == 2
        and ranges[1].value - ranges[0].value <= _LONGEST_PERIOD
        and all(_is_near(paid, ranges[1]) for paid in found["paid"][:1])
    ):
        return ranges[0], ranges[1]
    return next(iter(starts), None), None


def _period_by_its_length(
    found: Dates, start: Cited[date] | None, end: Cited[date] | None
) -> tuple[Cited[date] | None, Cited[date] | None]:
    """Whatever their labels, the one pair of dates that is a usual period and ends near pay day."""
    loose = [
        day for fact in ("unlabelled", "period", "maybe_start", "maybe_end") for day in found[fact]
    ]
    pairs = {
        (first.value, last.value): (first, last)
        for first in ([start] if start else loose)
        for last in ([end] if end else loose)
        if frequencies_of(first.value, last.value)
        and all(_is_near(paid, last) for paid in found["paid"][:1])
    }
    few = len({day.value for day in loose}) <= _MOST_LOOSE_DATES
    return next(iter(pairs.values())) if len(pairs) == 1 and few else (start, end)


def _pay_date_by_its_place(
    found: Dates, start: Cited[date] | None, end: Cited[date] | None
) -> list[Cited[date]]:
    """Whatever its label, the one other date, if it is soon after the period."""
    if end is None:
        return []
    others = [day for day in found["unlabelled"] if day not in (start, end)]
    soon = [day for day in others if timedelta(0) <= day.value - end.value <= _LONGEST_WAIT_FOR_PAY]
    in_a_table = len({day.value for day in others}) > _MOST_LOOSE_DATES
    is_one = len({day.value for day in soon}) == 1 and not in_a_table
    return soon if is_one and (soon[0].value != end.value or len(others) == 1) else []


def _is_near(day: Cited[date], end: Cited[date] | None) -> bool:
    return end is None or abs(day.value - end.value) <= _LONGEST_WAIT_FOR_PAY
