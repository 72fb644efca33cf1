"""Finds the totals that have no label, by their arithmetic."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Literal

from tieout.tables.fields import figure

# Each row that is tried in vain is compared with all those above it.
_MOST_MISSES = 20
_MARKS = "-=_:+* "


def unlabelled_totals(
    columns: Sequence[Sequence[str]],
    numeric: Collection[int],
    candidates: Mapping[int, Sequence[str]],
    others: Iterable[int],
    *,
    is_dated: bool,
) -> list[int]:
    """The candidate rows that sum those above them, back to the last non-data row or to the top.

    `others` are the rows that are no data. In a dated table a total may repeat its rows' subject.
    """
    skipped = set(others)
    breaks, misses = [-1, *sorted(skipped)], 0
    found: dict[str, list[int]] = {"bare": [], "naming": []}
    for row, cells in candidates.items():
        filled = {at: cell for at, cell in enumerate(cells) if cell.strip(_MARKS)}
        is_bare = all(at in numeric or cell.isdecimal() for at, cell in filled.items())
        if not (is_bare or is_dated) or misses > _MOST_MISSES or any(cells[len(columns) :]):
            continue
        after = bisect_left(breaks, row)
        for start in (breaks[after - 1] + 1, 0):
            above = [each for each in range(start, row) if each not in skipped]
            if kind := _kind_of_total(filled, columns, numeric, above):
                found[kind].append(row)
                skipped.add(row)
                breaks.insert(after, row)
                break
        else:
            misses += 1
    # A payment that lacks its date may equal those above it by chance, but not every one.
    is_a_habit = is_dated and len(found["naming"]) > 1 and not misses
    return found["bare"] + (found["naming"] if is_a_habit else [])


def _kind_of_total(
    filled: Mapping[int, str],
    columns: Sequence[Sequence[str]],
    numeric: Collection[int],
    above: Sequence[int],
) -> Literal["bare", "naming"] | None:
    """Whether the row totals those above: "naming" if it repeats a cell of theirs, else "bare".

    Each of its cells must sum its column, count the rows, or repeat what all of them state.
    """
    sums = [at for at in filled if at in numeric and figure(filled[at]) == _sum(columns[at], above)]
    rest = [at for at in filled if at not in sums and filled[at] != str(len(above))]
    # Two different sums that hold make a total under any new label, such as "Month to date".
    is_proved = len({filled[at] for at in sums if figure(filled[at])}) > 1 and len(above) > 2
    labels = [at for at in rest if at not in numeric and columns[at].count(filled[at]) == 1]
    if is_proved and len(rest) == len(labels) == 1:
        return "bare"
    if not sums or any({columns[at][row] for row in above} != {filled[at]} for at in rest):
        return None
    return "naming" if rest else "bare"


def _sum(cells: Sequence[str], rows: Sequence[int]) -> Decimal:
    return sum((figure(cells[row]) or Decimal(0) for row in rows), Decimal(0))
