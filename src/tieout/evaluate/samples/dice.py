"""Random choices that are the same on every machine and in every version of Python."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from random import Random
from typing import TypeVar

Item = TypeVar("Item")


class Dice:
    """A source of random choices.

    Built on `Random.random` alone, the one method whose sequence Python promises to keep.
    """

    def __init__(self, seed: str) -> None:
        self._random = Random(seed).random
        self._decks: dict[tuple[str, ...], Iterator[str]] = {}

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self._random() * (high - low + 1))

    def chance(self, share: float) -> bool:
        return self._random() < share

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.between(0, len(items) - 1)]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self._random())

    def day(self, first: date, last: date) -> date:
        return first + timedelta(self.between(0, (last - first).days))

    def deal(self, cards: Sequence[str]) -> str:
        """One of the cards. None comes twice until all have come once."""
        deck = tuple(cards)
        if (card := next(self._decks.get(deck, iter(())), None)) is not None:
            return card
        self._decks[deck] = iter(self.shuffled(deck))
        return next(self._decks[deck])

    def families(self, mix: Mapping[str, int], count: int) -> list[str]:
        """A family for each of `count` cases, in the mix's proportions and in no order."""
        total = sum(mix.values())
        shares = {family: divmod(weight * count, total) for family, weight in mix.items()}
        dealt = [family for family, (whole, _) in shares.items() for _ in range(whole)]
        by_remainder = sorted(mix, key=lambda family: -shares[family][1])
        return self.shuffled(dealt + by_remainder[: count - len(dealt)])
