"""Maps stretches of a note to its wording, the rewritten text that a reader works on, and back."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import TypeAlias

from tieout.readers.shorthand import spelled_out

Span: TypeAlias = tuple[int, int]

_PIECE = re.compile(r"\b[a-z]/[a-z]+\b|[^\W\d_]+(?:['’][^\W\d_]+)?|\d+(?:[.,]\d+)*|\S", re.I)


def in_wording(spans: Sequence[Span], note: str, wording: str) -> list[Span]:
    """Where stretches of a note stand in its wording."""
    return _across(spans, _links(note, wording), wording)


def as_written(spans: Sequence[Span], note: str, wording: str) -> tuple[str, ...]:
    """The note's own words for stretches of its wording."""
    if not spans:
        return ()
    found = _across(spans, (link[::-1] for link in _links(note, wording)), note)
    stretches = (note[start:end].strip(" ,.;:-") for start, end in found)
    return tuple(words for words in stretches if any(map(str.isalnum, words)))


def _links(note: str, wording: str) -> Iterator[tuple[Span, Span]]:
    """Pairs each stretch of the note with the stretch of the wording that it became."""
    written = [
        (word, piece.span())
        for piece in _PIECE.finditer(note)
        for word in spelled_out(piece[0].lower().replace("’", "'")).split()
    ]
    seen = [(piece[0], piece.span()) for piece in _PIECE.finditer(wording)]
    sides = (tuple(["0" if w[0].isdigit() else w for w, _ in side]) for side in (written, seen))
    for change, a, b, c, d in _edits(*sides):
        if change == "equal":
            yield from ((written[a + at][1], seen[c + at][1]) for at in range(b - a))
        elif change == "replace":
            yield (written[a][1][0], written[b - 1][1][1]), (seen[c][1][0], seen[d - 1][1][1])


@lru_cache(maxsize=1024)
def _edits(
    before: tuple[str, ...], after: tuple[str, ...]
) -> Sequence[tuple[str, int, int, int, int]]:
    return SequenceMatcher(None, before, after).get_opcodes()


def _across(spans: Sequence[Span], links: Iterable[tuple[Span, ...]], target: str) -> list[Span]:
    """The stretches of `target` linked to these spans, merged where no word stands between."""
    found: list[Span] = []
    for (start, end), far in links:
        if any(start < b and a < end for a, b in spans):
            if found and not target[found[-1][1] : far[0]].strip():
                found[-1] = found[-1][0], far[1]
            else:
                found.append(far)
    return found
