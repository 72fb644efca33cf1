"""Whether two spellings name the same person, or the same employer."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from tieout.core.words import fold

Likeness: TypeAlias = Literal["same", "doubtful", "different"]

_TITLES = frozenset(("mr", "mrs", "ms", "miss", "mx", "dr"))
_GENERATIONS = frozenset(("jr", "sr", "ii", "iii", "iv"))
_COMPANY_FILLER = frozenset(
    (
        *("the", "and", "of", "inc", "incorporated", "llc", "llp", "lp", "pllc", "pc", "plc"),
        *("ltd", "limited", "co", "company", "corp", "corporation"),
    )
)
# Familiar names that are not simply the start of the formal one.
_FAMILIAR = {
    "andrew": "andy drew",
    "anthony": "tony",
    "charles": "chuck charlie",
    "david": "dave",
    "edward": "eddie ted",
    "elizabeth": "liz beth betty",
    "james": "jim jimmy",
    "john": "jack johnny",
    "joseph": "joe joey",
    "katherine": "kate katie kathy",
    "margaret": "maggie meg peggy",
    "michael": "mike",
    "nicholas": "nick",
    "richard": "rick dick",
    "robert": "bob bobby",
    "stephen": "steve",
    "susan": "sue",
    "thomas": "tom tommy",
    "william": "bill billy",
}
_NEARLY = 0.8
_ALMOST_EXACTLY = 0.92


class _Name(NamedTuple):
    """Folded words, given name first."""

    words: tuple[str, ...]
    generation: str


@lru_cache(maxsize=4096)
def _name(spelling: str) -> _Name:
    parts = [[w for w in map(fold, re.split(r"[\s.]+", part)) if w] for part in spelling.split(",")]
    generation = next((word for part in parts for word in part if word in _GENERATIONS), "")
    surname, *given = [[w for w in part if w not in _GENERATIONS | _TITLES] for part in parts]
    words = [word for part in (*given, surname) for word in part]
    return _Name(tuple(words) or (fold(spelling),), generation)


def person_key(spelling: str) -> str:
    """A key for a name, the same with or without a middle name and in either order."""
    words, generation = _name(spelling)
    return "".join((words[0], *words[1:][-1:], generation))


def first_and_last(spelling: str) -> set[str]:
    words = _name(spelling).words
    return {words[0], words[-1]}


def name_words(spelling: str) -> set[str]:
    """The words by which a name is looked up. Names that may be one person's share one."""
    words = _name(spelling).words
    return {word for word in (*words, "".join(words)) if len(word) > 1}


def compare_people(one: str, other: str) -> Likeness:
    """Whether two names are the same, different, or in doubt.

    Relatives share a loan, so anything short of the same name is left to a person.
    """
    a, b = _name(one), _name(other)
    if a.generation and b.generation and a.generation != b.generation:
        return "different"
    orders = [
        (a.words, b.words),
        (_surname_last(a.words), b.words),
        (a.words, _surname_last(b.words)),
    ]
    if "".join(a.words) == "".join(b.words) or any(_agree(x, y) for x, y in orders):
        return "same" if a.generation == b.generation else "doubtful"
    return "doubtful" if any(_resemble(x, y) for x, y in orders) else "different"


def _surname_last(words: tuple[str, ...]) -> tuple[str, ...]:
    return (*words[1:], words[0])


def _agree(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    middles = zip(a[1:-1], b[1:-1], strict=False)
    ends = a[0] == b[0] and a[-1] == b[-1] and min(len(a[0]), len(a[-1])) > 1
    return ends and all(_shortens(x, y) for x, y in middles)


def _resemble(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    if len(a[-1]) == 1 or len(b[-1]) == 1:
        return False
    if a[-1] == b[-1]:
        familiar = any(x in _FAMILIAR.get(y, "").split() for x, y in ((a[0], b[0]), (b[0], a[0])))
        return familiar or _shortens(a[0], b[0]) or _ratio(a[0], b[0]) >= _NEARLY
    double_barrelled = a[-1] in "".join(b[1:]) or b[-1] in "".join(a[1:])
    return a[0] == b[0] and (double_barrelled or _ratio(a[-1], b[-1]) >= _NEARLY)


def _shortens(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


@lru_cache(maxsize=65536)
def _ratio(one: str, other: str) -> float:
    return SequenceMatcher(a=min(one, other), b=max(one, other)).ratio()


def employer_words(spelling: str) -> list[str]:
    words = [word for word in map(fold, re.split(r"[\s,/-]+", spelling)) if word]
    return [word for word in words if word not in _COMPANY_FILLER] or words


def same_employer(one: str, other: str) -> bool:
    """Whether two names are one employer's. It is generous, or one job's pay would count twice.

    It allows for legal endings, a name cut short, short forms, initials and a misread letter.
    """
    short, long = sorted(map(employer_words, (one, other)), key=len)
    if not short:
        return False
    if short == ["".join(word[0] for word in long)]:
        return True
    if len(short[0]) > 2 and all(_abbreviates(x, y) for x, y in zip(short, long, strict=False)):
        return True
    return _ratio("".join(short), "".join(long)) >= _ALMOST_EXACTLY


def _abbreviates(one: str, other: str) -> bool:
    """Whether either word is short for the other, as Mfg is for Manufacturing."""
    short, long = sorted((one, other), key=len)
    letters = iter(long)
    contracted = not set(short[1:]) & set("aeiou") and all(letter in letters for letter in short)
    return short[0] == long[0] and (long.startswith(short) or contracted)
