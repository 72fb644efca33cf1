"""Finds the cells on a verification that name a year: "2025", "Past Year", "YTD thru 09/30"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from tieout.checks.income.months import PERIOD_DAYS
from tieout.checks.income.records import Cited
from tieout.intake.dates import MONTH, YEAR
from tieout.layout.dates import days_in
from tieout.layout.grid import Cell, PageGrid, text_of

_FLAGS = re.VERBOSE | re.IGNORECASE
THIS_YEAR = re.compile(r"y\W?t\W?d|year\W*to\W*date|(current|this)\ (year|yr)", _FLAGS)
_EARLIER_YEAR = re.compile(r"(past|prior|previous|last)\W*(year|yr)|years\ (ago|prior)", _FLAGS)
_WORD_OF_A_HEADING = re.compile(
    rf"""([\W_]|{YEAR.pattern}|{THIS_YEAR.pattern}
    |(\d\ |two\ )?({_EARLIER_YEAR.pattern})(\ \d\b)?
    |thru|through|as\ of|end(ing|ed)|to\ date|calendar|full|year|[cfp]y|annual|income|earnings
    |summary|salary|compensation|gross|pay|for|in|amount|totals?|wages|tax|current|partial|paid
    |to|dates?|type|{MONTH}|(?<!\d)\d\d?(?!\d))""",
    _FLAGS,
)
_PLACED = rf"(?:{THIS_YEAR.pattern}|{_EARLIER_YEAR.pattern})"
ONE_HEADING = re.compile(
    rf"{_PLACED}\W*{YEAR.pattern}|{YEAR.pattern}(?:\W*(?:{THIS_YEAR.pattern}))?|{_PLACED}",
    _FLAGS,
)
# A form prints "Past Year 20__", and only two digits are typed.
_SHORT_YEAR = re.compile(r"(?:year|yr|\d/\d\d?)[\s_']+(?:(?:19|20) ?)?([0-4]\d)$", re.IGNORECASE)
NOT_PAID = re.compile(
    r"project|annuali[sz]|estimat|forecast|average|month|hours|change|\b(avg|hrs|rate|weeks)\b",
    re.IGNORECASE,
)
_NOT_A_YEARS_PAY = re.compile(
    r"""project|annuali[sz]|estimat|forecast|expect|budget|target|average|change|quarter|monthly
    |\b(avg|hours|hrs|q[1-4]|vs|per)\b""",
    _FLAGS,
)
_PART_OF_A_YEAR = re.compile(rf"^\W*{MONTH}\W*\d{{4}}\W*$|^\d\d?/\d{{4}}$", _FLAGS)
_DATES_OF_A_JOB = ("hired", "rehired", "first_hired", "tenure")
_LONGEST_PAY_PERIOD = PERIOD_DAYS["monthly"]
_LONGEST_HEADING = 40
_CENTURY = 2000
THROUGH = re.compile(r"\W*(paid )?(thru|through|as of)\b\W*", re.IGNORECASE)
# Distances are in heights of the text at hand.
_WITHIN_A_HEADING = 2.5
NEXT_LINE_OF_A_HEADING = 1.3
NEXT_KIND = 2


@dataclass(eq=False)
class YearHeading:
    """The cells that together name a year: "Year To Date", "Thru", "09/30/2026"."""

    cells: list[Cell]
    year: int | None = None
    through: Cited[date] | None = None
    is_this_year: bool = False
    is_earlier: bool = False
    """It says "Past Year" or the like."""

    @property
    def key(self) -> Cell:
        """One cell that covers all the heading's cells."""
        return replace(
            self.cells[0],
            left=min(cell.left for cell in self.cells),
            right=max(cell.right for cell in self.cells),
            bottom=max(cell.bottom for cell in self.cells),
        )

    @property
    def is_placed(self) -> bool:
        """Whether its words say that it is this year or an earlier one."""
        return self.is_this_year or self.is_earlier

    def joined(self, other: "YearHeading") -> "YearHeading | None":
        """The two as one heading, or None where they name different years."""
        differ = self.year and other.year and (self.year != other.year or not other.through)
        if differ or (self.is_placed and other.is_placed):
            return None
        return YearHeading(
            cells=self.cells + other.cells,
            year=self.year or other.year,
            through=self.through or other.through,
            is_this_year=self.is_this_year or other.is_this_year,
            is_earlier=self.is_earlier or other.is_earlier,
        )


def year_among(grid: PageGrid, cells: list[Cell], day_first: bool) -> YearHeading | None:
    """The one year that these cells name, whatever else they say."""
    words = [cell for cell in cells if cell.kind != "date"]
    days = [
        (day, cell) for cell in cells if cell.kind == "date" for day in days_in(cell, day_first)
    ]
    text, heading = text_of(words), named_in(words)
    years = {int(year) for year in YEAR.findall(text)} | {day.year for day, _ in days}
    if len(years) > 1 or _NOT_A_YEARS_PAY.search(text) or _PART_OF_A_YEAR.search(text):
        return None
    if days:
        last, cell = days[-1]
        heading = replace(heading, year=last.year, through=Cited(last, grid.cite(cell)))
        # A pay period starts on any day, and lasts a month at most.
        if days[1:] and (last - days[0][0]).days <= _LONGEST_PAY_PERIOD < last.timetuple().tm_yday:
            return None
    return replace(heading, cells=cells) if heading.year or heading.is_placed else None


def year_headings(grid: PageGrid, day_first: bool, *, stacked: bool) -> list[YearHeading]:
    """The grid's headings of years. With `stacked`, one may run on to the line below."""
    headings: list[YearHeading] = []
    for cell in (part for whole in grid.cells() for part in _parted(whole)):
        if (part := _heading_in(grid, cell, day_first)) is None:
            continue
        for at, earlier in enumerate(headings):
            if _runs_on(earlier, cell, stacked=stacked) and (whole := earlier.joined(part)):
                headings[at] = whole
                break
        else:
            headings.append(part)
    return [heading for heading in headings if heading.year or heading.is_placed]


def _parted(cell: Cell) -> Iterator[Cell]:
    """Splits headings that only a space divides: "Year To Date Past Year 2025 Past Year 2024"."""
    found = list(ONE_HEADING.finditer(cell.text)) if cell.kind == "text" else []
    if not found[1:] or not could_head_a_year(cell):
        yield cell
        return
    letter = (cell.right - cell.left) / len(cell.text)
    for one in found:
        left, right = (cell.left + letter * at for at in one.span())
        yield replace(cell, text=one[0], left=left, right=right, before=None, after=None)


def _heading_in(grid: PageGrid, cell: Cell, day_first: bool) -> YearHeading | None:
    if cell.kind == "date":
        days = days_in(cell, day_first)
        if not days or days[0].year != days[-1].year or _is_another_date(grid, cell):
            return None
        return YearHeading([cell], year=days[-1].year, through=Cited(days[-1], grid.cite(cell)))
    if _PART_OF_A_YEAR.search(cell.text) and cell.before and cell.before.has_cents:
        return None  # It is the answer in a box beside the table.
    is_amount = cell.kind == "number" and not cell.text.strip("()*°† ").isdigit()
    if is_amount or not (could_head_a_year(cell) or _stands_with_years(grid, cell)):
        return None
    heading = named_in([cell, *(_typed_digits(cell) if cell.is_wording else ())])
    return heading if heading.year or heading.is_placed or THROUGH.match(cell.text) else None


def _is_another_date(grid: PageGrid, day: Cell) -> bool:
    """Whether its label makes it a detail of the job, and not the end of a year's pay."""
    is_beside = day.before is not None and day.before.meaning.fact is not None
    label = day.before if is_beside else grid.above(day, NEXT_LINE_OF_A_HEADING)
    return label is not None and label.meaning.fact in _DATES_OF_A_JOB


def named_in(cells: list[Cell]) -> YearHeading:
    """The cells as a heading, with whatever year their words name."""
    text = text_of(cells)
    year, short = YEAR.search(text), _SHORT_YEAR.search(text)
    return YearHeading(
        cells=cells,
        year=int(year[0]) if year else _CENTURY + int(short[1]) if short else None,
        is_this_year=bool(THIS_YEAR.search(text)),
        is_earlier=bool(_EARLIER_YEAR.search(text)),
    )


def could_head_a_year(cell: Cell) -> bool:
    """Whether it has only words that the heading of a year may have."""
    return not _WORD_OF_A_HEADING.sub("", cell.text)


def _stands_with_years(grid: PageGrid, cell: Cell) -> bool:
    """Whether it has a year in other words, next to a plain heading of a year."""
    if len(YEAR.findall(cell.text)) != 1 or cell.meaning.is_term or NOT_PAID.search(cell.text):
        return False
    near = (cell.before, cell.after, grid.above(cell, NEXT_KIND), grid.below(cell, NEXT_KIND))
    is_plain = (one and YEAR.search(one.text) and could_head_a_year(one) for one in near)
    return len(cell.text) <= _LONGEST_HEADING and any(is_plain)


def _typed_digits(label: Cell) -> Iterator[Cell]:
    """The pairs of digits that follow it closely, unless they are the first of a row of figures."""
    cell = label
    while (after := cell.after) and after.text.isdigit() and len(after.text) == 2:
        if not cell.is_within(_WITHIN_A_HEADING, after) or (after.after and after.after.has_cents):
            return
        yield (cell := after)


def _runs_on(heading: YearHeading, cell: Cell, *, stacked: bool) -> bool:
    """Whether the cell continues the heading: beside it, or with `stacked` under it."""
    last, key = heading.cells[-1], heading.key
    if last.row == cell.row:
        return last.after is cell and last.is_within(_WITHIN_A_HEADING, cell)
    is_under = 0 < cell.middle - key.bottom < NEXT_LINE_OF_A_HEADING * (cell.height + last.height)
    # "Thru" may stand further left than the heading that its date is under.
    reach = cell.after if THROUGH.fullmatch(cell.text) and cell.after else cell
    is_its_own = heading.is_this_year and THROUGH.match(cell.text) is not None
    return stacked and is_under and (is_its_own or max(key.overlap(cell), key.overlap(reach)) > 0)
