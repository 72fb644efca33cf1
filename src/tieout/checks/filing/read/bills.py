"""Reads a log with a column for each denomination of bill, holding their number or their worth."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cache
from operator import mul

from tieout.checks.filing.read.vocabulary import shows, words_of
from tieout.intake.formats import Number, is_blank
from tieout.tables.fields import Field, bill_of, figure
from tieout.tables.matches import Printed

_HEADINGS = {"cash_in": "Bills In", "cash_out": "Cash Out"}


def denominations(fields: Sequence[Field]) -> dict[int, int]:
    """The worth of one bill, by the position of its column."""
    return {at: worth for at, field in enumerate(fields) if (worth := bill_of(field.heading))}


def is_made_of(fields: Sequence[Field], whole: int, worths: Mapping[int, int]) -> bool:
    """Whether the bills, by count or by worth, add up to the column at `whole` on every line."""
    size = cache(lambda cell: abs(figure(cell) or Decimal(0)))
    lines = set(zip(*(fields[at].cells for at in (whole, *worths)), strict=True))
    return whole not in worths and all(
        total in (sum(bills), sum(map(mul, bills, worths.values()))) or not any(bills)
        for total, *bills in (map(size, cells) for cells in lines if _is_read(cells[0]))
    )


def worth_of_bills(printed: Printed) -> list[Field]:
    """A new column with the sum of each line's bills, or none.

    It is made only if no column may be that sum already, and the log says which way they went.
    """
    fields = printed.fields
    worths = denominations(fields)
    bills = [fields[at] for at in worths]
    others = [f for at, f in enumerate(fields) if at not in worths and f.is_numeric]
    if not bills[1:] or any(shows("sum_of_bills", field.heading) for field in others):
        return []
    texts = (*printed.title, *(field.heading for field in bills))
    texts = tuple(text for text in texts if "bill" in words_of(text) or shows("cash", text))
    ways = [way for way in _HEADINGS if any(shows(way, text) for text in texts)]
    is_summed = any(is_made_of(fields, fields.index(field), worths) for field in others)
    if len(ways) != 1 or is_summed:
        return []
    are_counts = any("count" in field.words for field in bills) or any(
        (figure(cell) or 0) % worth for at, worth in worths.items() for cell in fields[at].values
    )
    scales = [worth if are_counts else 1 for worth in worths.values()]

    @cache
    def total(*cells: str) -> str:
        # A cell that is no figure stands for the sum, so that its row is reported.
        bad = [cell for cell in cells if not _is_read(cell)]
        figures = (figure(cell) or Decimal(0) for cell in cells)
        return bad[0] if bad else Number(sum(map(mul, figures, scales)))

    return [Field((_HEADINGS[ways[0]],), list(map(total, *(field.cells for field in bills))))]


def _is_read(cell: str) -> bool:
    return is_blank(cell) or figure(cell) is not None
