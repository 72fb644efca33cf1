"""People's names: how one is taken apart, and whether two may be the same person's."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Generic, Literal, NamedTuple, TypeAlias, TypeVar

from tieout.core.words import fold, spelling_ratio

T = TypeVar("T")
NameMatch: TypeAlias = Literal["same", "doubtful", "different"]

_ASIDE = re.compile(r"\([^)]*\)|\"[^\"]*\"|“[^”]*”")
_WORD_BREAK = re.compile(r"[\s.]+")
_TITLES = frozenset(("mr", "mrs", "ms", "miss", "mx", "dr"))
_GENERATIONS = frozenset(("jr", "sr", "ii", "iii", "iv"))
# Two spellings that agree this closely are taken for a slip of the pen.
_CLOSE_SPELLING = 0.8


class PersonName(NamedTuple):
    """A name's parts, folded. A part that is not given is empty; a lone word is `last`."""

    first: str
    middle: tuple[str, ...]
    last: str
    suffix: str
    """The generation, as "jr"."""

    @property
    def words(self) -> tuple[str, ...]:
        """The given names, then the surname."""
        return tuple(filter(None, (self.first, *self.middle, self.last)))

    @property
    def key(self) -> str:
        """The name as one string, which is the same for "Marlow, Ada" and "Ms Ada Marlow"."""
        return " ".join(filter(None, (*self.words, self.suffix)))

    def agrees_with(self, other: "PersonName") -> bool:
        """Whether the first and last names are the same, and nothing else tells them apart."""
        same_ends = (self.first, self.last) == (other.first, other.last)
        return same_ends and not _middles_differ(self, other) and not _suffixes_differ(self, other)

    def is_like(self, other: "PersonName") -> bool:
        """Whether one may be the other: by a nickname, an initial, a slip or the order of words."""
        return not _suffixes_differ(self, other) and any(
            _resemble(a, b) and not _middles_differ(a, b) for a, b in _orders(self, other)
        )


@lru_cache(maxsize=65_536)
def person_name(spelling: str) -> PersonName:
    """Takes a name apart. A comma follows a surname; titles and asides in brackets are dropped."""
    pieces = [
        [word for word in map(fold, _WORD_BREAK.split(piece)) if word and word not in _TITLES]
        for piece in _ASIDE.sub(" ", spelling).split(",")
    ]
    words = [word for piece in (*pieces[1:], pieces[0]) for word in piece]
    *given, last = [word for word in words if word not in _GENERATIONS] or [""]
    return PersonName(
        first=given[0] if given else "",
        middle=tuple(given[1:]),
        last=last,
        suffix=next((word for word in words if word in _GENERATIONS), ""),
    )


def first_and_last(spelling: str) -> tuple[str, str]:
    """The first name and the surname as written. A generation stays with the surname."""
    pieces: list[list[str]] = []
    generation = []
    for piece in spelling.split(","):
        words = [word for word in piece.split() if fold(word) not in _TITLES]
        if words and fold(words[-1]) in _GENERATIONS:
            generation.append(words.pop())
        pieces += [words] if words else []
    words, *after_comma = pieces or [[]]
    given, surname = (after_comma[0], words) if after_comma else (words[:-1], words[-1:])
    return given[0] if given else "", " ".join(surname + generation)


def compare_people(one: str, other: str) -> NameMatch:
    """Whether two spellings are one person's name. Relatives' names are alike, so "same" is strict.

    It allows for case, accents, the order of words, and middle names left out or cut short.
    """
    ours, theirs = person_name(one), person_name(other)
    if not (ours.last and theirs.last):
        return "same" if fold(one) == fold(other) else "different"
    if _suffixes_differ(ours, theirs):
        return "different"
    orders = _orders(ours, theirs)
    if "".join(ours.words) == "".join(theirs.words) or any(_same_in_full(*pair) for pair in orders):
        return "same" if ours.suffix == theirs.suffix else "doubtful"
    return "doubtful" if any(_resemble(*pair) for pair in orders) else "different"


def _whole_words(name: PersonName) -> set[str]:
    return {word for word in (*name.words, "".join(name.words)) if len(word) > 1}


class ByName(Generic[T]):
    """Items filed by person's name, so that similar names are found without comparing them all.

    `under` gives the words by which a name is filed and looked up.
    """

    def __init__(
        self,
        items: Iterable[tuple[str, T]] = (),
        under: Callable[[PersonName], Iterable[str]] = _whole_words,
    ) -> None:
        self._under = under
        self._items: list[tuple[str, T]] = []
        self._by_word: dict[str, list[int]] = {}
        for name, item in items:
            self.add(name, item)

    def add(self, name: str, item: T) -> None:
        for word in self._under(person_name(name)):
            self._by_word.setdefault(word, []).append(len(self._items))
        self._items.append((name, item))

    def like(self, name: str) -> list[T]:
        """The items whose name is the same person's, or may be."""
        near = self._sharing_a_word(name)
        return [item for other, item in near if compare_people(name, other) != "different"]

    def near(self, name: str) -> list[T]:
        """The items whose name shares any word with this one, as a married name does."""
        return [item for _, item in self._sharing_a_word(name)]

    def _sharing_a_word(self, name: str) -> list[tuple[str, T]]:
        words = self._under(person_name(name))
        near = {position for word in words for position in self._by_word.get(word, ())}
        return [self._items[position] for position in sorted(near)]


def _orders(one: PersonName, other: PersonName) -> list[tuple[PersonName, PersonName]]:
    """The two names as written, and with either read surname first, as "MARLOW ADA M" must be."""
    return [(one, other), (_surname_first(one), other), (one, _surname_first(other))]


def _surname_first(name: PersonName) -> PersonName:
    if not name.first:
        return name
    first, *middle = (*name.middle, name.last)
    return name._replace(first=first, middle=tuple(middle), last=name.first)


def _suffixes_differ(one: PersonName, other: PersonName) -> bool:
    return bool(one.suffix and other.suffix) and one.suffix != other.suffix


def _middles_differ(one: PersonName, other: PersonName) -> bool:
    return bool(one.middle and other.middle) and one.middle[0][0] != other.middle[0][0]


def _same_in_full(one: PersonName, other: PersonName) -> bool:
    """The same first and last names, neither an initial, and no middle name in conflict."""
    if not one.agrees_with(other) or min(len(one.first), len(one.last)) < 2:
        return False
    return all(_shortens(a, b) for a, b in zip(one.middle, other.middle, strict=False))


def _resemble(one: PersonName, other: PersonName) -> bool:
    """Whether the first or the last names are the same, and the other two may be forms of one."""
    if not (one.first and other.first):
        return one.last in (other.first, other.last) or one.first == other.last
    if one.last == other.last:
        return len(one.last) > 1 and (
            _shortens(one.first, other.first)
            or _is_close(one.first, other.first)
            or other.first in _nicknames()(one.first)
        )
    return one.first == other.first and (
        _is_in_surname(one.last, other)
        or _is_in_surname(other.last, one)
        or _is_close(one.last, other.last)
    )


def _is_in_surname(surname: str, name: PersonName) -> bool:
    """Whether `surname` is the initial of the name's surname, or half of a double one."""
    if len(surname) == 1:
        return name.last.startswith(surname)
    return surname in "".join(name.words[1:])


def _shortens(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def _is_close(one: str, other: str) -> bool:
    return spelling_ratio(one, other) >= _CLOSE_SPELLING


@cache
def _nicknames() -> Callable[[str], set[str]]:
    """A function that gives a first name's nicknames and full forms."""
    # Its table takes a while to load, and most runs never need it.
    from nicknames import NickNamer

    known = NickNamer()
    return lambda name: {*known.nicknames_of(name), *known.canonicals_of(name)}
