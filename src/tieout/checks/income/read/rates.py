"""A verification's rate of pay, its unit, and the hours that go with it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from tieout.checks.income.months import PERIODS_A_YEAR, WEEKS_A_YEAR
from tieout.checks.income.read.values import frequency_in, rate_per_in
from tieout.checks.income.records import Cited, Frequency, RatePer, Verification
from tieout.layout.grid import A_SPACE, NEXT_LINE, Cell, PageGrid, text_of
from tieout.layout.labelled import Labelled, has_a_box, labelled, labels_of, ticked, values_of

_UNITS = ("unit", "other_unit")
_IN_THE_RATES_BOX = (*_UNITS, "amount", "frequency", "rate_unit")
_ABOUT_PAY = re.compile(r"pay|paid|base|wage|salar|comp|earn|rate|income", re.IGNORECASE)
_OTHER_MONEY = re.compile(
    r"""overtime|\bot\b|bonus|commis|increase|raise|shift|differ|tips|other|previous|prior|last
    |start|terminat|average|total|net\b|ytd|to\ date|premium|allowance|cost|deduct|project""",
    re.IGNORECASE | re.VERBOSE,
)
_OTHER_HOURS = re.compile(r"(overtime|\bot|shift|differential)$", re.IGNORECASE)
_HOURS_IN_A_SENTENCE = re.compile(
    r"""^(?!.*(overtime|\bot\b|\b(over|above|up\ to|than)\b|\d\ ?([-–]|to)\ ?\d\d?\ h))
    .*?(?<![\d.])(?P<hours>\d\d?(\.\d\d?)?)\ ?(hours|hrs)\.?\ ?(per|a|each|/)\ ?(week|wk)""",
    re.IGNORECASE | re.VERBOSE,
)
_USUAL_WEEKLY_HOURS = Decimal(40)
_HOURS_IN_A_WEEK = 168
_MOST_UNITS_WITHOUT_BOXES = 2
_NEXT_BOX = 5
"""In heights of the text: how far apart the options of one row may stand."""
_WORKING_DAYS_A_YEAR, _DAYS_A_YEAR = 260, 365
_FEWEST_DAYS_TO_JUDGE_BY = 60
# How far a year's base pay may be from the rate's, and still show the rate's unit.
_NEAR = Decimal("1.35")


def with_rate(paper: Verification, grids: Sequence[PageGrid]) -> Verification:
    """The verification with its rate, the rate's unit, its pay frequency and its weekly hours."""
    cycles = [one for fact in ("cycle", "frequency") for one in _units_labelled(grids, fact)]
    frequency = next(filter(None, map(_as_frequency, cycles)), None)
    paper = replace(paper, frequency=frequency, weekly_hours=_weekly_hours(grids, frequency))
    rate = next(_rates(grids), None)
    if rate is None:
        return paper
    cell = rate.value
    if rate.grid.ocr and not cell.is_surely_read:
        return replace(paper, doubts={**paper.doubts, "rate": f'OCR is unsure of "{cell.text}"'})
    amount = cell.money if cell.could_be_money else cell.value
    paper = replace(paper, rate=Cited(amount, rate.evidence))
    stated = _unit_of(rate) or next(_units_labelled(grids, "rate_unit"), None)
    # "Pay frequency" is the rate's unit on some reports, and how often it is paid on others.
    perhaps = [
        unit
        for unit in _units_labelled(grids, "frequency")
        if unit.value in ("hourly", "annual") or _fits(paper, unit.value)
    ]
    if unit := stated or next(iter(perhaps), None):
        return replace(paper, rate_per=unit)
    return _with_unit_shown_by_pay(paper, rate)


def _rates(grids: Sequence[PageGrid]) -> Iterator[Labelled]:
    """The figures that could be the rate of pay, the surest first."""
    for grid in grids:
        for label in labels_of(grid, "rate"):
            for cell in values_of(grid, label, _IN_THE_RATES_BOX):
                if cell.kind == "number" and cell.value >= 0:
                    yield Labelled(grid, label, cell)
                    break
    # "Base Pay" heads a year's pay too, but only a rate has a unit with it or on the next line.
    for grid in grids:
        for label in (cell for cell in grid.cells() if cell.meaning.column == "base"):
            for cell in list(values_of(grid, label, _IN_THE_RATES_BOX))[:1]:
                found = Labelled(grid, label, cell)
                near = (one for row in grid.rows[label.row : label.row + 3] for one in row)
                has_unit = any(one.meaning.fact in ("rate_unit", "frequency") for one in near)
                if cell.kind == "number" and (has_unit or _unit_of(found)):
                    yield found
    for grid in grids:
        yield from _amounts_with_units(grid)


def _amounts_with_units(grid: PageGrid) -> Iterator[Labelled]:
    """Amounts of pay that have a unit, under any label but one that names other money."""
    for cell in grid.cells():
        if cell.kind == "number" and (cell.has_cents or "$" in cell.text):
            label = cell.before if cell.before and cell.before.is_wording else grid.above(cell)
            is_pay = label and _ABOUT_PAY.search(label.text) and not _OTHER_MONEY.search(label.text)
            if label and is_pay and _unit_of(found := Labelled(grid, label, cell)):
                yield found


def _units_labelled(grids: Sequence[PageGrid], fact: str) -> Iterator[Cited[RatePer]]:
    for grid in grids:
        for label in labels_of(grid, fact):
            cells = [cell for cell in values_of(grid, label, ["unit"]) if cell.is_wording]
            options = [cell for cell in cells if cell.meaning.fact == "unit"]
            for cell in (ticked(grid, options) if options[1:] else cells)[:1]:
                if unit := rate_per_in(cell.text):
                    yield Cited(unit, Labelled(grid, label, cell).evidence)


def _as_frequency(unit: Cited[RatePer]) -> Cited[Frequency] | None:
    named = frequency_in(unit.value)
    return Cited(named[0], unit.evidence) if named else None


def _options(rate: Labelled) -> list[Cell]:
    """The units that are printed around the rate: one, or several with boxes to tick."""
    near = [*values_of(rate.grid, rate.label, _IN_THE_RATES_BOX), *rate.grid.rows[rate.value.row]]
    for row in rate.grid.rows[rate.value.row + 1 : rate.value.row + 2]:
        near += row if row[1:] and all(cell.meaning.fact in _UNITS for cell in row) else []
    return [cell for cell in dict.fromkeys(near) if cell.meaning.fact in _UNITS]


def _unit_of(rate: Labelled) -> Cited[RatePer] | None:
    """The unit that is written with the rate, or ticked among the options around it."""
    grid, options = rate.grid, _options(rate)
    after = rate.value.after
    if after and after.text.lower() == "per" and len(options) == 1:
        after = after.after
    is_attached = after and after in options and rate.value.is_within(A_SPACE, after)
    if after and after.after and after.after in options and after.is_within(_NEXT_BOX, after.after):
        is_attached = False
    are_boxed = bool(options[1:]) and any(has_a_box(grid, option) for option in options)
    if (are_boxed or len(options) > _MOST_UNITS_WITHOUT_BOXES) and not is_attached:
        marked = ticked(grid, options)
        # What is written after "Other" is no option, and has no box.
        places = [one.after if one.meaning.fact == "other_unit" else one for one in marked]
        places = places if len(marked) == 1 else []
    else:
        follows = after is not None and (after.meaning.fact == "unit" or not after.meaning.is_term)
        over = grid.above(after, NEXT_LINE) if after else None
        if over and over is rate.label.after and over.meaning.fact in ("frequency", "cycle"):
            follows = False  # It stands under a label of its own.
        places = [rate.value, after if follows else None, rate.label]
    units = ((rate_per_in(cell.text), cell) for cell in places if cell is not None)
    return next((Cited(unit, grid.cite(cell)) for unit, cell in units if unit), None)


def _with_unit_shown_by_pay(paper: Verification, rate: Labelled) -> Verification:
    """Adds the one unit at which the rate comes to the base pay, where no tick can be made out."""
    options = {unit: cell for cell in _options(rate) if (unit := rate_per_in(cell.text))}
    fitting = [unit for unit in options if _fits(paper, unit)]
    if len(fitting) != 1:
        why = "nothing shows whether the rate is for an hour, a pay period or a year"
        return replace(paper, doubts={**paper.doubts, "rate_per": why})
    working = f"no tick can be made out; only as {fitting[0]} pay does the rate fit the base pay"
    return replace(
        paper,
        rate_per=Cited(fitting[0], rate.grid.cite(options[fitting[0]])),
        repairs={**paper.repairs, "rate_per": working},
    )


def _fits(paper: Verification, unit: RatePer) -> bool:
    """Whether the rate, in this unit, comes to about a recent year's base pay."""
    hours = paper.weekly_hours.value if paper.weekly_hours else _USUAL_WEEKLY_HOURS
    times: dict[str, Decimal | int] = {
        "hourly": hours * WEEKS_A_YEAR,
        "daily": _WORKING_DAYS_A_YEAR,
        "annual": 1,
    }
    times |= {str(frequency): count for frequency, count in PERIODS_A_YEAR.items()}
    yearly = paper.rate.value * times[unit] if paper.rate else 0
    return any(base / _NEAR <= yearly <= base * _NEAR for base in _yearly_base(paper) if base)


def _yearly_base(paper: Verification) -> Iterator[Decimal]:
    """The base pay of the latest two years, each scaled up to a whole one."""
    for row in paper.years[:2]:
        year, base = paper.year_of(row), row.pay.get("base")
        if year is None or base is None:
            continue
        ends = [day.value for day in (row.through, paper.ended_on, paper.as_of) if day]
        first = max([date(year, 1, 1), *([paper.hire_date.value] if paper.hire_date else [])])
        days = (min([date(year, 12, 31), *ends]) - first).days + 1
        if days >= _FEWEST_DAYS_TO_JUDGE_BY:
            yield base.value * _DAYS_A_YEAR / days


def _weekly_hours(
    grids: Sequence[PageGrid], frequency: Cited[Frequency] | None
) -> Cited[Decimal] | None:
    for grid in grids:
        for label in labels_of(grid, "weekly_hours"):
            words = label.before
            if words and label.is_within(A_SPACE, words) and _OTHER_HOURS.search(words.text):
                continue
            for cell in (label, *values_of(grid, label, ["unit"])):
                count = re.search(r"(?:^|(?<=week)\W+)(\d\d?(?:\.\d\d?)?)(?: ?h\w*)?$", cell.text)
                if count and 0 < Decimal(count[1]) <= _HOURS_IN_A_WEEK:
                    return Cited(Decimal(count[1]), grid.cite(cell))
    for found in labelled(grids, "period_hours", lambda cell: cell.kind == "number"):
        if frequency and found.value.value:
            weekly = found.value.value * PERIODS_A_YEAR[frequency.value] / WEEKS_A_YEAR
            return Cited(round(weekly, 2), found.evidence + frequency.evidence)
    for grid in grids:
        for row in grid.rows:
            if said := _HOURS_IN_A_SENTENCE.search(text_of(row)):
                return Cited(Decimal(said["hours"]), grid.cite(*row))
    return None
