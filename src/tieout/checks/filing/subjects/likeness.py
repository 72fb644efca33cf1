"""Records that may be one person. Their cash is kept apart until somebody says that they are."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date
from itertools import combinations

from tieout.checks.filing.read.appearance import Look, look_of, name_of
from tieout.checks.filing.read.placeholders import is_label
from tieout.checks.filing.records import (
    DOCUMENTED,
    NAMED,
    SEEN,
    Ask,
    PatronRecord,
    Proviso,
    is_card,
)
from tieout.checks.filing.subjects.linking import IDENTIFIERS, alike, key_of
from tieout.checks.filing.subjects.people import People
from tieout.core.people import ByName, PersonName
from tieout.core.words import listed

SAME, DIFFERENT = "same_person", "different_people"
# A value that more people than this share is a default, and no clue.
MOST_ALIKE = 10

_KIND = "same_person"

Kin = dict[str, dict[str, Ask]]
"""For a person, each other who may be the same, with the question that settles it."""


def if_same(ask: Ask) -> Proviso:
    return Proviso(ask, (SAME,), "another person")


def if_different(ask: Ask) -> Proviso:
    return Proviso(ask, (DIFFERENT,), "on the other record's report")


class Likeness:
    """Finds records that resemble each other, and words the question about each pair."""

    def __init__(self, people: People) -> None:
        self._people = people
        self._by_record: Kin = {}
        for (ours, theirs), clues in sorted(self._shared_clues().items()):
            _add(
                self._by_record, ours, theirs, self._ask(ours, theirs, f"the same {listed(clues)}")
            )
        for account, cards in people.joint_accounts.items():
            for person in dict.fromkeys(map(people.person, cards)):
                _add(self._by_record, person, account, self._of_account(account, person))
        self.has_any = bool(self._by_record) or people.has_uncarded

    def on(self, day: date, present: Collection[str], looks: Mapping[str, set[Look]]) -> Kin:
        """The likenesses among those who have a row or a report on this day."""
        kin: Kin = {}
        for person in self._by_record.keys() & present:
            for other, ask in self._by_record[person].items():
                if other in present:
                    _add(kin, person, other, ask)
        if self._people.has_uncarded:
            for ours, theirs in self._alike_names(present):
                _add(kin, ours, theirs, self._ask(ours, theirs, "names that are alike"))
            for ours, theirs in _alike_looks(looks):
                why = f"descriptions that are alike on the gaming day {day}"
                _add(kin, ours, theirs, self._ask(ours, theirs, why))
        return {person: dict(sorted(others.items())) for person, others in kin.items()}

    def within(self, person: str, day: date) -> Ask | None:
        """The question whether a record's rows are one person's; None if that is sure enough."""
        if is_card(person) or person.startswith(DOCUMENTED):
            return None
        label = self._people.label(person)
        if person.startswith(NAMED):
            is_sure = bool((name := name_of(label)) and name.first)
        else:
            is_sure = is_label(label) or bool((look := look_of(label)) and look.is_telling)
        if is_sure and person not in self._people.logged.sketchy:
            return None
        note = f'Several rows of the gaming day {day} say only "{label}". Are they one person\'s?'
        meanings = (
            (SAME, f'The rows for "{label}" are one person\'s'),
            (DIFFERENT, f'The rows for "{label}" are different people\'s'),
        )
        return Ask(kind=_KIND, subject=f'"{label}"', note=note, meanings=meanings)

    def _shared_clues(self) -> dict[tuple[str, str], list[str]]:
        shared: dict[tuple[str, str], list[str]] = {}
        for clue, parts in IDENTIFIERS.items():
            groups: dict[object, dict[str, PatronRecord]] = {}
            for patron in alike(self._people.patrons, parts):
                if key := key_of(patron, parts):
                    groups.setdefault(key, {})[self._people.person(patron.id)] = patron
            for group in (group for group in groups.values() if len(group) <= MOST_ALIKE):
                for ours, theirs in combinations(sorted(group), 2):
                    if not _are_told_apart(group[ours], group[theirs]):
                        shared.setdefault((ours, theirs), []).append(clue)
        for clue, pair in (*self._people.cross_references(), *self._people.twins_in_other_logs()):
            ours, theirs = sorted(map(self._people.person, pair))
            births = self._people.births(ours), self._people.births(theirs)
            if ours != theirs and not (all(births) and births[0].isdisjoint(births[1])):
                shared.setdefault((ours, theirs), [clue])
        return shared

    def _alike_names(self, present: Iterable[str]) -> Iterator[tuple[str, str]]:
        uncarded = [person for person in present if person.startswith(NAMED)]
        if not uncarded:
            return
        written = {person: self._people.name(person) or "" for person in present if person}
        names = {person: name for person, text in written.items() if (name := name_of(text))}
        known = ByName(((written[p], p) for p in names), under=_ends_of)
        for person in filter(names.__contains__, uncarded):
            name = names[person]
            for other in set(known.near(written[person])) - {person}:
                if name.is_like(names[other]) and not self._people.are_told_apart(person, other):
                    yield person, other

    def _ask(self, ours: str, theirs: str, why: str) -> Ask:
        pair = " and ".join(map(self._shown, sorted((ours, theirs), key=rank)))
        meanings = ((SAME, f"{pair} are one person"), (DIFFERENT, f"{pair} are two people"))
        return Ask(
            kind=_KIND,
            subject=pair,
            note=f"{pair} have {why}. Are they one person?",
            meanings=meanings,
        )

    def _of_account(self, account: str, person: str) -> Ask:
        number, whose = self._people.spelling(account), self._shown(person)
        note = f"The list gives {number} to several patrons. Is the cash under it that of {whose}?"
        meanings = (
            (SAME, f"The cash under {number} is that of {whose}"),
            (DIFFERENT, f"The cash under {number} is another patron's"),
        )
        return Ask(kind=_KIND, subject=f"{number} and {whose}", note=note, meanings=meanings)

    def _shown(self, person: str) -> str:
        label = self._people.label(person)
        return label if is_card(person) else f'"{label}" (no card)'


def rank(person: str) -> tuple[bool, bool, str]:
    """A sort key that puts a card before a name, and a name before a description."""
    return not is_card(person), person.startswith(SEEN), person


def _ends_of(name: PersonName) -> set[str]:
    """The words that may be a first or last name. In "MARLOW ADA M" the first comes second."""
    return {*name.words[:2], name.last}


def _add(kin: Kin, ours: str, theirs: str, ask: Ask) -> None:
    kin.setdefault(ours, {}).setdefault(theirs, ask)
    kin.setdefault(theirs, {}).setdefault(ours, ask)


def _are_told_apart(ours: PatronRecord, theirs: PatronRecord) -> bool:
    """Whether two records that share a clue differ enough to be two people.

    States reuse one another's licence numbers, and strangers share a name and a birthday.
    """

    def differ(part: str) -> bool:
        keys = key_of(ours, [part]), key_of(theirs, [part])
        return all(keys) and keys[0] != keys[1]

    if differ("tin"):
        return differ("id_number") or differ("date_of_birth")
    has_one_tin = key_of(ours, ["tin"]) and key_of(theirs, ["tin"])
    return not has_one_tin and all(map(differ, ("date_of_birth", "first_name", "last_name")))


def _alike_looks(looks: Mapping[str, set[Look]]) -> Iterator[tuple[str, str]]:
    for person in (person for person in looks if person.startswith(SEEN)):
        for other, theirs in looks.items():
            if other != person and any(a.is_like(b) for a in looks[person] for b in theirs):
                yield person, other
