"""A column kept as its cells, with the meaning of each different cell worked out once."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import compress, count
from typing import Any, Generic, TypeVar

Value = TypeVar("Value", covariant=True)
Other = TypeVar("Other")


@dataclass(frozen=True, slots=True)
class Coded(Generic[Value]):
    """A column's cells, with one meaning for each different cell. Rows are looked up lazily."""

    cells: Sequence[Hashable]
    meanings: Mapping[Any, Value]
    """One for each different cell."""

    def __getitem__(self, row: int) -> Value:
        return self.meanings[self.cells[row]]

    def __iter__(self) -> Iterator[Value]:
        return map(self.meanings.__getitem__, self.cells)

    def map(self, convert: Callable[[Value], Other]) -> "Coded[Other]":
        return Coded(self.cells, {cell: convert(value) for cell, value in self.meanings.items()})

    def rows_where(self, holds: Callable[[Value], object]) -> Iterable[int]:
        chosen = {cell for cell, value in self.meanings.items() if holds(value)}
        return compress(count(), map(chosen.__contains__, self.cells)) if chosen else ()

    def counts(self) -> Counter[Value]:
        """How many rows have each meaning."""
        counts: Counter[Value] = Counter()
        for cell, rows in Counter(self.cells).items():
            counts[self.meanings[cell]] += rows
        return counts


def coded(cells: Sequence[Other], distinct: Set[Other] | None = None) -> Coded[Other]:
    """A coded column in which each cell means itself."""
    distinct = distinct or set(cells)
    return Coded(cells, dict(zip(distinct, distinct, strict=True)))


def together(*columns: Coded[Hashable]) -> Coded[tuple[Any, ...]]:
    """Several columns as one, whose meanings are tuples. A column of one meaning costs nothing."""
    varying = [column for column in columns if len(set(column.meanings.values())) > 1]
    if len(varying) > 1:
        shared: dict[Hashable, Hashable] = {}
        cells: Sequence[Hashable] = [shared.setdefault(r, r) for r in zip(*varying, strict=True)]
        parts: Mapping[Any, Any] = shared
    else:
        only = (varying or columns)[0]
        cells, parts = only.cells, {cell: (value,) for cell, value in only.meanings.items()}

    def whole(own: Iterator[Hashable]) -> tuple[Hashable, ...]:
        return tuple(next(own) if any(c is v for v in varying) else c[0] for c in columns)

    by_part = {part: whole(iter(part)) for part in set(parts.values())}
    return Coded(cells, {cell: by_part[part] for cell, part in parts.items()})
