"""A patron as the floor notes them: by a name, or by what they look like."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from tieout.checks.filing.read.placeholders import has_figure, is_label, names_a_patron
from tieout.checks.filing.read.vocabulary import vocabulary
from tieout.core.people import PersonName, person_name
from tieout.core.words import fold
from tieout.tables.groups import ID_IN_TEXT

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_AGE = re.compile(r"([2-9]\d)(?:s|ish|y|yo|yrs?)?")
# With fewer words than this beside sex, build and age, a description fits many people.
_TELLING_WORDS = 2
# Of the shorter of two descriptions, this share must be in the other.
_SHARED_WORDS = 0.6
_YEARS_MISJUDGED = 10
_MOST_WORDS_OF_A_NAME = 3


class Look(NamedTuple):
    """A description, in words that mean the same whoever wrote it."""

    sex: str
    age: int
    """In years; 0 where none is given."""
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
        """Whether it says enough to single one person out."""
        telling = self.words - vocabulary().looks.common
        return self.is_of_a_person and len(telling) >= _TELLING_WORDS

    def is_like(self, other: "Look") -> bool:
        """Whether the two descriptions may be of one person."""
        if self.sex and other.sex and self.sex != other.sex:
            return False
        if self.age and other.age and abs(self.age - other.age) > _YEARS_MISJUDGED:
            return False
        ours, theirs = dict(self.colours), dict(other.colours)
        if any(theirs.get(thing, colour) != colour for thing, colour in ours.items()):
            return False
        shared = self.words & other.words
        if len(shared - vocabulary().looks.common) < _TELLING_WORDS:
            return False
        return len(shared) >= _SHARED_WORDS * min(len(self.words), len(other.words))


@lru_cache(maxsize=65_536)
def name_of(text: str) -> PersonName | None:
    """The name in the text; None for a blank, a stand-in such as "John Doe", or a masked name."""
    name = person_name(text)
    return name if name.last and "*" not in text and names_a_patron("".join(name.words)) else None


@lru_cache(maxsize=65_536)
def look_of(text: str) -> Look | None:
    """The description in the text; None where it says nothing of anyone."""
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
    if not (sex or words):
        return None
    return Look(sex=sex, age=age, words=frozenset(words), colours=frozenset(_coloured(words)))


def _coloured(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each thing and its colour. One word may stand between them, as in "red baseball cap"."""
    known = vocabulary().looks
    for position, colour in enumerate(words):
        following = words[position + 1 : position + 3]
        things = [word for word in following if word in known.things]
        if colour in known.colours and things and following[0] not in known.colours:
            yield things[0], colour


def is_description(text: str) -> bool:
    """Whether a cell meant for a name or a card holds a description, as "unknown male, red cap"."""
    look, words = look_of(text), set(map(fold, _WORD.findall(text)))
    if look is None:
        return False
    # An initial is no sex, and a colour may be a surname.
    is_sexed = bool(look.sex) and not words.isdisjoint(("male", "female", "woman", "lady"))
    return (
        is_sexed
        or (look.is_telling and len(words) > _MOST_WORDS_OF_A_NAME)
        or bool(look.sex and look.age)
    )


def card_and_name(cell: str) -> tuple[str, str]:
    """Split a cell such as "Ada Marlow (4417)" into its card and its name or description.

    A cell with no figure is given as both.
    """
    if not has_figure(cell):
        return cell, cell
    if is_label(cell) or (" " in cell and is_description(cell)):
        return "", cell
    if " " not in cell:
        return cell, ""
    cards = ID_IN_TEXT.findall(cell)
    name = ID_IN_TEXT.sub("", cell).strip(" -–:,#()[]")
    is_both = len(cards) == 1 and len(name.replace(",", " ").split()) > 1
    return (cards[0], name) if is_both else (cell, "")
