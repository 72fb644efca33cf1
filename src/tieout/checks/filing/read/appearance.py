"""A patron as the floor notes them: by a name, or by what they look like."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cache, lru_cache
from typing import NamedTuple

from tieout.checks.filing.read.placeholders import has_figure, is_label, names_a_patron
from tieout.checks.filing.read.vocabulary import vocabulary
from tieout.core.words import fold

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_NAME_PART = re.compile(r"[^\s.,]+")
_CARD = re.compile(r"[^\s,;:()\[\]#]*\d[^\s,;:()\[\]]*")
_ASIDE = re.compile(r"\([^)]*\)|\"[^\"]*\"")
_AGE = re.compile(r"([2-9]\d)(?:s|ish|y|yo|yrs?)?")
_TITLES = frozenset(("mr", "mrs", "ms", "miss", "dr"))
_SUFFIXES = frozenset(("jr", "sr", "ii", "iii", "iv"))
# Two spellings are taken for a slip of the pen when they agree this closely.
_CLOSE_SPELLING = 0.8
# With fewer words than this beside sex, build and age, a description fits many people.
_TELLING_WORDS = 2
# Of the shorter of two descriptions, this share must be in the other.
_SHARED_WORDS = 0.6
_YEARS_MISJUDGED = 10


class Name(NamedTuple):
    """Its parts, folded. `first` is empty where only one word is given."""

    first: str
    middle: tuple[str, ...]
    last: str
    suffix: str

    @property
    def key(self) -> str:
        return " ".join(filter(None, (self.first, *self.middle, self.last, self.suffix)))

    def agrees_with(self, other: "Name") -> bool:
        """The first and last names are the same, and nothing else tells them apart."""
        return (self.first, self.last) == (other.first, other.last) and not self._differs(other)

    def is_like(self, other: "Name") -> bool:
        if self._differs(other):
            return False
        if not (self.first and other.first):
            return self.last == other.last or self.last == other.first or self.first == other.last
        if self.last == other.last:
            return _is_form_of(self.first, other.first)
        swapped = (self.first, self.last) == (other.last, other.first)
        return swapped or (self.first == other.first and _is_form_of(self.last, other.last))

    def _differs(self, other: "Name") -> bool:
        if self.suffix and other.suffix and self.suffix != other.suffix:
            return True
        return bool(self.middle and other.middle) and self.middle[0][0] != other.middle[0][0]


class Look(NamedTuple):
    """A description, in words that mean the same whoever wrote it."""

    sex: str
    age: int
    """0 where none is given."""
    words: frozenset[str]
    colours: frozenset[tuple[str, str]]
    """Each thing that is given a colour, with that colour."""

    @property
    def key(self) -> str:
        coloured = (f"{colour}-{thing}" for thing, colour in self.colours)
        return " ".join((self.sex, str(self.age), *sorted(self.words), *sorted(coloured)))

    @property
    def is_of_a_person(self) -> bool:
        return bool(self.sex or self.colours or self.words & vocabulary().looks.things)

    @property
    def is_telling(self) -> bool:
        telling = self.words - vocabulary().looks.common
        return self.is_of_a_person and len(telling) >= _TELLING_WORDS

    def is_like(self, other: "Look") -> bool:
        if self.sex and other.sex and self.sex != other.sex:
            return False
        if self.age and other.age and abs(self.age - other.age) > _YEARS_MISJUDGED:
            return False
        ours, theirs = dict(self.colours), dict(other.colours)
        clashes = [thing for thing in ours if theirs.get(thing, ours[thing]) != ours[thing]]
        if clashes and self.colours.isdisjoint(other.colours):
            return False
        shared = self.words & other.words
        if len(shared - vocabulary().looks.common) < _TELLING_WORDS:
            return False
        return len(shared) >= _SHARED_WORDS * min(len(self.words), len(other.words)) and not clashes


@lru_cache(maxsize=65_536)
def name_of(text: str) -> Name | None:
    """None for a blank, a stand-in such as "John Doe", or a masked name."""
    before, comma, after = _ASIDE.sub(" ", text).partition(",")
    is_inverted = comma and fold(after) not in _SUFFIXES
    written = f"{after} {before}" if is_inverted else f"{before} {after}"
    parts = [part for part in map(fold, _NAME_PART.findall(written)) if part not in ("", *_TITLES)]
    suffix = next((part for part in parts if part in _SUFFIXES), "")
    parts = [part for part in parts if part != suffix]
    if not parts or "*" in text or not names_a_patron("".join(parts)):
        return None
    *given, last = parts
    return Name(given[0] if given else "", tuple(given[1:]), last, suffix)


@lru_cache(maxsize=65_536)
def look_of(text: str) -> Look | None:
    """None where the text says nothing of anyone."""
    known, sex, age = vocabulary().looks, "", 0
    words: list[str] = []
    for written in map(fold, _WORD.findall(re.sub(r"(?i)\b(\w)/(\w)\b", r"\1\2", text))):
        word = known.meaning_of.get(written, written)
        if word in ("male", "female"):
            sex = sex or word
        elif years := _AGE.fullmatch(word):
            age = age or int(years[1])
        elif word not in known.asides and names_a_patron(word):
            words.append(word)
    colours = frozenset(
        (thing, colour)
        for position, colour in enumerate(words)
        if colour in known.colours
        for thing in [word for word in words[position + 1 : position + 3] if word in known.things][
            :1
        ]
        if words[position + 1] not in known.colours
    )
    return Look(sex, age, frozenset(words), colours) if sex or words else None


def is_description(text: str) -> bool:
    """Whether a cell meant for a name or a card holds a description, as "unknown male, red cap"."""
    look, words = look_of(text), set(map(fold, _WORD.findall(text)))
    if look is None:
        return False
    # An initial is no sex, and a colour may be a surname.
    is_sexed = bool(look.sex) and not words.isdisjoint(("male", "female", "woman", "lady"))
    return is_sexed or (look.is_telling and len(words) > 3) or bool(look.sex and look.age)


def card_and_name(cell: str) -> tuple[str, str]:
    """A cell may hold a card, a name or a description, or both, as "Ada Marlow (4417)" does."""
    if not has_figure(cell):
        return cell, cell
    if is_label(cell) or (" " in cell and is_description(cell)):
        return "", cell
    if " " not in cell:
        return cell, ""
    cards = _CARD.findall(cell)
    name = _CARD.sub("", cell).strip(" -–:,#()[]")
    is_both = len(cards) == 1 and len(name.replace(",", " ").split()) > 1
    return (cards[0], name) if is_both else (cell, "")


def _is_form_of(ours: str, theirs: str) -> bool:
    """An initial, a short form, a nickname or a slip."""
    if ours.startswith(theirs) or theirs.startswith(ours):
        return True
    is_close = (
        SequenceMatcher(None, min(ours, theirs), max(ours, theirs)).ratio() >= _CLOSE_SPELLING
    )
    return is_close or theirs in _nicknames()(ours)


@cache
def _nicknames() -> Callable[[str], set[str]]:
    from nicknames import NickNamer

    known = NickNamer()
    return lambda name: {*known.nicknames_of(name), *known.canonicals_of(name)}
