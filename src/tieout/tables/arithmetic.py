"""Finds the columns of numbers that are running totals, or sums of other columns."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from tieout.tables.fields import SAMPLE, Field

_MOST_COMPARED = 12
_MOST_PARTS = 4
# A running total starts again with each day or group.
_LEAST_STEPS = 0.6


class Sum(NamedTuple):
    """Columns, by position, whose values make another's in every row, whatever their signs."""

    whole: int
    parts: tuple[int, ...]


class Arithmetic(NamedTuple):
    """The columns that are running totals, and those that add up to another."""

    running: frozenset[int]
    sums: tuple[Sum, ...]

    def whole_of(self, parts: Sequence[int]) -> int | None:
        """The position of a column that is the sum of some or all of these."""
        return next((s.whole for s in self.sums if set(s.parts) <= set(parts)), None)


def arithmetic_of(fields: Sequence[Field]) -> Arithmetic:
    numeric = [at for at, field in enumerate(fields) if field.is_numeric and any(field.figures)]
    numeric = numeric[:_MOST_COMPARED]
    if len(numeric) < 2:
        return Arithmetic(frozenset(), ())
    owners = [f.cells for f in fields if f.holds in ("id", "whole", "words") and _repeats(f)]
    sums = tuple(_sums(fields, numeric))
    summed = {at for whole, parts in sums if parts[1:] for at in (whole, *parts)}
    running = frozenset(
        at
        for at in set(numeric) - summed
        if _is_running(fields[at], [fields[o].figures for o in numeric if o != at], owners)
    )
    return Arithmetic(running, sums)


def _repeats(field: Field) -> bool:
    return len(set(field.sample)) < len(field.sample)


def _is_running(
    field: Field, others: Sequence[Sequence[Decimal]], owners: Sequence[Sequence[str]]
) -> bool:
    """Whether each figure differs from the one before by another cell of its row.

    The one before is the row above, or the last row with the same cell in one of `owners`.
    """
    figures = field.figures
    for owner in ([""] * len(figures), *owners):
        last: dict[str, int] = {}
        steps = forwards = backwards = 0
        for row, figure in enumerate(figures):
            if not field.cells[row]:
                continue
            before, last[owner[row]] = last.get(owner[row]), row
            if before is not None:
                step = abs(figure - figures[before])
                steps += bool(step) or any(other[row] for other in others)
                # A statement may list its newest row first.
                forwards += step > 0 and any(step == abs(other[row]) for other in others)
                backwards += step > 0 and any(step == abs(other[before]) for other in others)
        if max(forwards, backwards) >= max(2, _LEAST_STEPS * steps):
            return not _fits_by_chance(field, others)
    return False


def _fits_by_chance(field: Field, others: Sequence[Sequence[Decimal]]) -> bool:
    """Whether it is no running total: it is often zero, repeats a column or alternates with one."""
    figures = field.figures
    repeats = all(any(abs(o[row]) == abs(f) for o in others) for row, f in enumerate(figures) if f)
    takes_turns = any(
        all(bool(f) != bool(o) for f, o in zip(figures, other, strict=True)) for other in others
    )
    return repeats or takes_turns or sum(map(bool, figures)) * 2 <= len(figures)


def _sums(fields: Sequence[Field], numeric: Sequence[int]) -> Iterator[Sum]:
    sizes = {at: [abs(figure) for figure in fields[at].figures] for at in numeric}
    rows = range(min(len(fields[0].cells), SAMPLE))
    for whole in numeric:
        others = [at for at in numeric if at != whole]
        for length in range(1, len(others) + 1):
            # Many parts are looked for only side by side.
            runs = (tuple(others[at : at + length]) for at in range(len(others) - length + 1))
            for parts in combinations(others, length) if length <= _MOST_PARTS else runs:
                if all(sum(sizes[at][row] for at in parts) == sizes[whole][row] for row in rows):
                    yield Sum(whole, parts)
