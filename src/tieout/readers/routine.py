"""The first stage of reading: it settles a receipt's text that is plainly routine, in microseconds.

Each word has a learned weight, which is never negative, so routine words cannot drown an alarming
one. Text is routine when its weights add up to less than 1. A word that was never learned weighs
that much by itself, and sends the text on to a reader.
"""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

WEIGHTS = Path(__file__).with_name("routine.tsv")

_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_WORD = re.compile(
    r"""(?P<reference>\b[a-z]{2,5}_(?=[a-z]*0)[a-z0]{8,}|(?=[a-z0]{6})[a-z]*0+[a-z]+0[a-z0]*
    |(?:\b[a-z]|\bx+|\*+)0000+\b|0(?:st|nd|rd|th)\b)  # a serial, a card's end, an ordinal
    |\b[a-z]{1,2}00\b          # may be a return code
    |\bno\.?\s?\#?0|0\s?[x@]\s?0|0x\b  # a number that is named, or multiplied
    |\b[a-z]/[a-z]{1,2}\b|[a-z]+(?:'[a-z]+)?
    |(?<!\S)[-(][$£€]?0|0\.00\b  # a negative figure, or money
    |[^\s0.,:;#/()_&@'"$£€+=-]""",
    re.VERBOSE,
)
_LETTERS = re.compile("[a-z]{3,}")


def is_routine(text: str) -> bool:
    """Whether text on a receipt plainly changes nothing and orders nothing."""
    return _is_routine(shape_of(text))


def is_learned(word: str) -> bool:
    """Whether any training note has this word, however clipped."""
    return word.lower() in _weights()


def shape_of(text: str) -> bytes:
    """The text with every digit as 0, so that texts that differ only in digits are one."""
    return text.encode(errors="replace").translate(_DIGITS_AS_ZERO)


@lru_cache(maxsize=50_000)
def _is_routine(shape: bytes) -> bool:
    return weight_of(shape, _weights()) < 1


def weight_of(shape: bytes, weights: Mapping[str, float], unknown: float = 1.0) -> float:
    """The summed weights of a text's words. `unknown` is that of a word that was never learned."""
    words, in_references = words_of(shape)
    spelled = sum(weights.get(word, 0.0) for word in in_references)
    return spelled + sum(weights.get(word, unknown) for word in words)


def words_of(shape: bytes) -> tuple[set[str], set[str]]:
    """A text's words, and the runs of letters in its references, which are seldom words."""
    words, in_references = set(), set()
    for match in _WORD.finditer(shape.decode().lower()):
        if match["reference"]:
            in_references.update(_LETTERS.findall(match[0]))
        else:
            words.add(match[0].replace(" ", ""))
    return words, in_references


@cache
def _weights() -> dict[str, float]:
    rows = (line.split("\t") for line in WEIGHTS.read_text(encoding="utf-8").splitlines())
    return {word: float(weight) for word, weight in rows}
