"""The words of headings, titles and codes, in one spelling. The lists are in words.toml."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tieout.core.words import fold

_DATA = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
_WORD = re.compile(r"(?i)1st|000?s|last4|#|[^\W\d_]+|\d+")
# The hump in FinCEN parts no words.
_HUMP = re.compile(r"(?<=[a-z])(?<!Fin)(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SLASHED = re.compile(r"(?i)\ba/c\b")
_NUMBER_OF = re.compile(r"(?i)(?:\b(?:no|num|nbr|nr|number)\.?|#)[\s_]*of[\s_]")
# In "Price (no interest)" there is neither a number nor interest.
_DENIED = re.compile(r"(?i)(?<=\w )\(no [a-z]+\)")
# Hold'em and "Hold & Spin" are games, and put nothing on hold.
_HOLD_OF_A_GAME = re.compile(r"(?i)\bhold\W{0,2}(?:em\b|(?:&|and|n)\W{0,2}(?=spin|win))")
_IN_THOUSANDS = re.compile(r"(?i)\$ ?k\b|\(k\)")
LONGEST_HEADING = 80
# Initials and grades can spell any code that is shorter.
SHORTEST_CODE = 3
_LONGEST = 200
_SHORTEST_PART = 3


def _by_word(groups: Mapping[str, str]) -> dict[str, str]:
    pairs = [(word, meaning) for meaning, group in groups.items() for word in group.split()]
    return {fold(word) or word: meaning for word, meaning in reversed(pairs)}


_SAME = _by_word(_DATA["same"])
_UNITS = _by_word(_DATA["units"])
# German joins its nouns. English words are left whole, or "update" would hold a date.
_PARTS = {word: same for word, same in _SAME.items() if len(word) >= _SHORTEST_PART} | {"nr": "id"}

_LISTS = {name: frozenset(words.split()) for name, words in _DATA["lists"].items()}
AGREEMENTS = _LISTS["agreements"]
ALARMS = _LISTS["alarms"]
ALIASES = _LISTS["aliases"]
BALANCE = _LISTS["balance"]
CODES = _LISTS["codes"]
DERIVED = _LISTS["derived"]
FEES = _LISTS["fees"]
HARMLESS = _LISTS["harmless"]
MONEY_ACCOUNTS = _LISTS["money_accounts"]
NO_DOERS = _LISTS["no_doers"]
NOTES = _LISTS["notes"]
OUT_OF_USE = _LISTS["out_of_use"]
PASSED_ON = _LISTS["passed_on"]
PLACES_AND_TIMES = _LISTS["places_and_times"]
PRINTED = _LISTS["printed"]
QUALIFIERS = _LISTS["qualifiers"]
REMAINDERS = _LISTS["remainders"]
SORTS = _LISTS["sorts"]
TOTAL = _LISTS["total"]
_ENDINGS = _DATA["lists"]["endings"].split()
_OPENINGS = _LISTS["openings"].union(_SAME, _SAME.values(), HARMLESS, ALARMS, DERIVED)


@lru_cache(maxsize=16_384)
def words_of(text: str) -> tuple[str, ...]:
    """The words without case or accents, and with short forms and other languages spelt out."""
    text = _NUMBER_OF.sub("count ", _SLASHED.sub("account", _DENIED.sub("", text[:_LONGEST])))
    text = _HUMP.sub(" ", _HOLD_OF_A_GAME.sub("holdem ", text))
    found = (fold(word) or word for word in _WORD.findall(text))
    return tuple(part for word in found for part in _spelt_out(word) if part)


def _spelt_out(word: str) -> tuple[str, ...]:
    """A word's usual spelling, or the two words that it runs together."""
    if word in _SAME:
        return (_SAME[word],)
    for cut in range(_SHORTEST_PART + 1, len(word) - 1):
        first, second = word[:cut], _PARTS.get(word[cut:])
        known = _PARTS.get(first) or _PARTS.get(first.removesuffix("s"))
        if known and second:
            return known, second
    # A database's POSTDATE is two words.
    for ending in filter(word.endswith, _ENDINGS):
        opening = word.removesuffix(ending)
        if len(opening) >= _SHORTEST_PART and opening in _OPENINGS:
            return _SAME.get(opening, opening), _SAME.get(ending, ending)
    # Anything may earn a credit, as in BIRTHDAYCREDIT. "Discredit" is one word.
    opening = word.removesuffix("credit")
    return (opening, "credit") if _SHORTEST_PART < len(opening) < len(word) else (word,)


def may_be_short_for(word: str, names: Iterable[str]) -> bool:
    """Whether the word starts one of the names, or has no vowel and a name's letters in order."""
    letters = ".*".join(map(re.escape, word)) if set(word).isdisjoint("aeiou") else re.escape(word)
    return len(word) >= _SHORTEST_PART and any(re.match(letters, name) for name in names)


def unit_in(heading: str) -> str | None:
    """The unit or zone that a heading names, such as `cents`, `months` or `utc`."""
    named = (_UNITS[word] for word in words_of(heading) if word in _UNITS)
    return next(named, "thousands" if _IN_THOUSANDS.search(heading) else None)


def without_unit(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word for word in words if word not in _UNITS and word != "in")


def phrases(text: str) -> tuple[str, ...]:
    """The items of a list that TOML holds as one text with commas."""
    return tuple(filter(None, (" ".join(phrase.split()) for phrase in text.split(","))))


class CodeNames(NamedTuple):
    """Looks up what a code means, given the everyday names of each meaning."""

    names: Mapping[str, str]
    """Meanings by name, with the name's words sorted and joined by spaces."""

    @classmethod
    def of(cls, meanings: Mapping[str, str]) -> "CodeNames":
        names: dict[str, str] = {}
        for meaning, others in meanings.items():
            for name in (meaning, *phrases(others)):
                names.setdefault(fold(name), meaning)
                names.setdefault(" ".join(sorted(words_of(name))), meaning)
        names.pop("", None)
        return cls(names)

    def whole(self, code: str) -> str | None:
        """The meaning of a code that is one of the names, with its words in any order."""
        return self.names.get(fold(code)) or self.names.get(" ".join(sorted(words_of(code))))

    def within(self, text: str) -> list[str]:
        """The meanings whose names stand in the text, in the order in which they were listed.

        A name inside a longer one does not count: "credit card" holds no "credit".
        """
        words = words_of(text)
        found: set[str] = set()
        start = 0
        while start < len(words):
            spans = (words[start:end] for end in range(min(len(words), start + 4), start, -1))
            span = next((s for s in spans if " ".join(sorted(s)) in self.names), ())
            if span:
                found.add(self.names[" ".join(sorted(span))])
            start += len(span) or 1
        return [meaning for meaning in dict.fromkeys(self.names.values()) if meaning in found]


Guess = Callable[[str], str | None]
"""A code's meaning without a map. A module-level function, so that it pickles."""
