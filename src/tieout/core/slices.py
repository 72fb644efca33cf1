"""Cuts a long sequence into slices, to work through one at a time."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def slices_of(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    """In order. Only the last may be shorter, and none is empty."""
    return (items[start : start + size] for start in range(0, len(items), size))
