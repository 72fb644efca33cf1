"""Many lines kept as one text. That halves their memory, and a forked worker need not copy them."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, repeat
from operator import add
from typing import overload

from tieout.core.slices import slices_of

_CHARACTERS_AT_ONCE, _LINES_AT_ONCE = 100_000, 1000


class PackedLines(Sequence[str]):
    """A long text's lines, kept as offsets into it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts = array("I", [0])
        self.longest = 0
        last = len(text) - text.endswith("\n")
        while (start := self._starts[-1]) <= last:
            end = text.find("\n", start + _CHARACTERS_AT_ONCE)
            lengths = list(map(len, text[start : last if end < 0 else end].split("\n")))
            self.longest = max(self.longest, max(lengths))
            self._starts.pop()
            self._starts.fromlist([*accumulate(map(add, lengths, repeat(1)), initial=start)])
        self._every = range(len(self._starts) - 1)

    def __len__(self) -> int:
        return len(self._every)

    @overload
    def __getitem__(self, at: int) -> str: ...

    @overload
    def __getitem__(self, at: slice) -> list[str]: ...

    def __getitem__(self, at: int | slice) -> str | list[str]:
        chosen = self._every[at]
        if isinstance(chosen, int):
            return self._text[self._starts[chosen] : self._starts[chosen + 1] - 1]
        if not chosen or chosen.step != 1:
            return [self[line] for line in chosen]
        return self.text_of(chosen.start, chosen.stop).split("\n")

    def text_of(self, start: int, stop: int) -> str:
        return self._text[self._starts[start] : self._starts[stop] - 1]

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(slices_of(self, _LINES_AT_ONCE))


def packed(texts: Sequence[str]) -> Sequence[str]:
    """The same texts, packed unless one has a line feed."""
    lines = PackedLines("\n".join([*texts, ""]))
    return lines if len(lines) == len(texts) else texts
