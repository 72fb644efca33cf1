"""Splits a run of verification pages where a report on another person or day starts."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tieout.checks.income.read.verification_pages import has_a_job, titles
from tieout.checks.income.records import Verification
from tieout.checks.income.statement import value_of
from tieout.core.people import compare_people
from tieout.layout.dates import is_one_date
from tieout.layout.grid import PageGrid, text_of
from tieout.layout.labelled import labels_of

# How many possible starts to look back, or ahead, for what a report states.
_REACH = 4


class _Place(NamedTuple):
    """A row of one of the pages, both counted from 0."""

    page: int
    row: int


def reports_among(
    grids: Sequence[PageGrid], read: Callable[[Sequence[PageGrid]], Sequence[Verification]]
) -> Iterator[Sequence[PageGrid]]:
    """The pages, or parts of pages, of each report. `read` gives the records of one report."""
    places = [_Place(page, row) for page, grid in enumerate(grids) for row in _openings(grid)]
    places.append(_Place(len(grids), 0))

    def between(start: int, stop: int) -> list[PageGrid]:
        return list(_rows_between(grids, places[start], places[min(stop, len(places) - 1)]))

    start = 0
    for at in range(1, len(places) - 1):
        earlier = read(between(max(start, at - _REACH), at))[-1]
        opening = read(between(at, at + 1))[0]
        if _names_another(earlier, opening):
            # A later page may name whoever signs, so the job must be stated afresh as well.
            is_new = _restates(earlier, read(between(at, at + _REACH))[0])
        else:
            is_new = _is_of_another_day(earlier, opening)
        if is_new:
            yield between(start, at)
            start = at
    yield between(start, len(places))


def _openings(grid: PageGrid) -> list[int]:
    """The rows at which a report could start: the first, and each that opens the page again.

    That is a copy of the first row, or else a second title, greeting or label of the employee.
    The rows just above one go with it if they repeat the page's head or are a lone date.
    """
    marks = (
        [row[0] for row in grid.rows if text_of(row) == text_of(grid.rows[0])],
        titles(grid),
        labels_of(grid, "greeting"),
        labels_of(grid, "employee"),
    )
    marked = (sorted({cell.row for cell in cells}) for cells in marks)
    rows = next((rows for rows in marked if rows[1:]), [0])
    head = {text_of(row) for row in grid.rows[: rows[0]]}
    starts = {0}
    for at in rows[1:]:
        while at and (text_of(above := grid.rows[at - 1]) in head or all(map(is_one_date, above))):
            at -= 1
        starts.add(at if has_a_job(grid.part(0, at)) else 0)
    return sorted(starts)


def _rows_between(grids: Sequence[PageGrid], start: _Place, stop: _Place) -> Iterator[PageGrid]:
    for page in range(start.page, stop.page + bool(stop.row)):
        first = start.row if page == start.page else 0
        last = stop.row if page == stop.page else len(grids[page].rows)
        yield grids[page].part(first, last) if first or page == stop.page else grids[page]


def _names_another(earlier: Verification, later: Verification) -> bool:
    names = value_of(earlier.employee_name), value_of(later.employee_name)
    digits = value_of(earlier.tax_digits), value_of(later.tax_digits)
    likeness = compare_people(names[0], names[1]) if names[0] and names[1] else "same"
    return likeness == "different" or (
        digits[0] != digits[1] if all(digits) else likeness != "same"
    )


def _restates(earlier: Verification, later: Verification) -> bool:
    """Whether both give a hire date, a rate or pay by year."""
    return bool(
        (earlier.hire_date and later.hire_date)
        or (earlier.rate and later.rate)
        or (earlier.years and later.years)
    )


def _is_of_another_day(earlier: Verification, later: Verification) -> bool:
    """Whether their dates differ, and so does their rate or their pay for one year."""
    if not (earlier.as_of and later.as_of) or earlier.as_of.value == later.as_of.value:
        return False
    ours, theirs = _figures(earlier), _figures(later)
    return any(ours[name] != theirs[name] for name in ours.keys() & theirs.keys())


def _figures(paper: Verification) -> dict[object, object]:
    """The rate by its unit, and each figure of pay by its year and kind."""
    rate = {value_of(paper.rate_per): paper.rate.value} if paper.rate else {}
    pay = {
        (paper.year_of(row), kind): amount.value
        for row in paper.years
        for kind, amount in (*row.pay.items(), ("total", row.total))
        if amount
    }
    return dict([*rate.items(), *pay.items()])
