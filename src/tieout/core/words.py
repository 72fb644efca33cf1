"""Small helpers for comparing and writing words."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import groupby

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def fold(text: str) -> str:
    """The text without case, accents, spaces or punctuation, for matching headings and codes."""
    return text.lower() if text.isalnum() and text.isascii() else _folded(text)


@lru_cache(maxsize=4096)
def _folded(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", text).casefold())


@lru_cache(maxsize=65_536)
def spelling_ratio(one: str, other: str) -> float:
    """How alike two words are spelt, from 0 to 1, in either order."""
    return SequenceMatcher(a=min(one, other), b=max(one, other)).ratio()


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun: "1 row", "1,200 rows"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], last: str = "and") -> str:
    """Items as a sentence gives them: "a, b and c"."""
    *first, final = [*items] or [""]
    return f"{', '.join(first)} {last} {final}" if first else final


def some_of(items: Iterable[str], most: int = 6) -> str:
    """The first few items, and how many are left out: "a, b and 3 more"."""
    names = list(items)
    return listed([*names[:most], f"{len(names) - most:,} more"] if names[most:] else names)


def digest(*parts: str) -> str:
    """A short, stable name for some text."""
    return hashlib.sha256("\x1f".join(parts).encode(errors="replace")).hexdigest()[:16]


def capitalised(sentence: str) -> str:
    """The sentence with a capital first letter. `str.capitalize` would lower the rest."""
    return sentence[:1].upper() + sentence[1:]


def runs_of(numbers: Iterable[int]) -> list[str]:
    """Rising numbers, with neighbours joined: 1, 4, 5 and 6 are "1" and "4-6"."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0]))
    return [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]
