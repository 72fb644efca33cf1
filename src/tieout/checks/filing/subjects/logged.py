"""Turns the cells that say whose a row is into records: cards, names and descriptions."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from datetime import date
from itertools import combinations
from typing import TypeAlias

from tieout.checks.filing.read.appearance import (
    Look,
    card_and_name,
    is_description,
    look_of,
    name_of,
)
from tieout.checks.filing.read.log import Log
from tieout.checks.filing.read.patrons import with_name
from tieout.checks.filing.read.placeholders import (
    has_figure,
    is_for_the_uncarded,
    is_label,
    is_real_number,
    is_stated,
    names_a_patron,
)
from tieout.checks.filing.read.vocabulary import guess_type
from tieout.checks.filing.read.who import Who
from tieout.checks.filing.records import DOCUMENTED, NAMED, SEEN, PatronRecord
from tieout.checks.filing.subjects.roster import Roster
from tieout.core.errors import BadValue
from tieout.core.words import digest, fold
from tieout.intake.formats import id_key

_BETWEEN_CARDS = re.compile(r"(?i)\s*(?:[;,|&+/]|\band\b)\s*")
_BETWEEN_NAMES = re.compile(r"(?i)\s*(?:[;|&/]|\band\b)\s*")
_GROUPED_NUMBER = re.compile(r"\d{1,3}(?:,\d{3})+")
# What a system books uncarded play under.
_HOUSE_NUMBER = re.compile(r"9{4,}|-1|(?i:[ux]|nr|rn)")
_NAMES_OF_A_HOUSE_CARD = 3
_AGED_FOR_EACH_AGELESS = 4

RowRecords: TypeAlias = tuple[tuple[str, ...], tuple[str, ...]]
"""The keys of those at the counter, and of those for whom they acted."""


class LoggedRecords:
    """Every record that the logs name, by its key."""

    def __init__(self, roster: Roster, logs: Sequence[Log]) -> None:
        self._roster = roster
        self.spellings: dict[str, str] = {}
        """How each record is written, unless its rows have a listed card and nothing else."""
        self.names: dict[str, str] = {}
        self.facts: set[tuple[str, PatronRecord]] = set()
        """What the logs say of records that no list has."""
        self.looks: dict[Hashable, tuple[str, Look]] = {}
        """By a row's `who`: the record at the counter, and how it is described."""
        self._namesakes = _marks_by_name(logs)
        self._ages: dict[Look, set[int]] = {}
        looks = set(filter(None, map(look_of, {t for log in logs for t in log.descriptions})))
        for look in looks:
            if look.age:
                self._ages.setdefault(look._replace(age=0), set()).add(look.age)
        ageless = {look for look in looks if not look.age and look not in self._ages}
        tells_ages = len(self._ages) >= _AGED_FOR_EACH_AGELESS * len(ageless)
        self.sketchy = {id_key(f"{SEEN}{look.key}") for look in ageless if tells_ages}
        """Descriptions with no age, on a floor that goes by ages to tell strangers apart."""
        self._local_labels = _local_labels(logs)
        self._house_numbers = self._find_house_numbers(logs)
        self.by_log = [
            {who: self._records(log, who) for who in dict.fromkeys(log.who)} for log in logs
        ]
        """For each log, the records of each `who`."""

    def _records(self, log: Log, cells: Hashable) -> RowRecords:
        if cells in self._roster.listed and cells not in self._house_numbers:
            return (str(cells),), ()
        who = log.who_is(cells)
        card, name_in_card = card_and_name(who.patron_id)
        card_in_name, written = card_and_name(_written_name(who))
        cards = self._cards(card) or self._cards(who.account_number)
        cards = cards or self._cards(card_in_name if has_figure(card_in_name) else "")
        if id_key(card) in self._house_numbers or _HOUSE_NUMBER.fullmatch(card):
            name_in_card = ""
        if not (names_a_patron(written) and is_stated(written)):
            written = "" if cards and name_in_card == card else name_in_card or written
        if is_label(written) and not cards:
            own_log = f" {digest(*log.shape)}" if fold(written) in self._local_labels else ""
            key = id_key(f"{SEEN}{fold(written)}{own_log}")
            _spell(self.spellings, key, written)
            return (key,), ()
        described = who.description if guess_type(who.description) is None else ""
        if written and is_description(written):
            written, described = "", f"{written} {described}".strip()
        look = look_of(described) if described else None
        born = _birth(log, who)
        own = cards or self._named(written, _marks(who, born)) or self._documented(who.id_number)
        own = own or self._described(described, look)
        if len(own) == 1:
            self._note(
                own[0], written, PatronRecord("", born, id_number=who.id_number, tin=who.tin)
            )
            if look:
                self.looks[cells] = own[0], look
        agents = self._others(who.agent_id) or self._others(who.agent_name)
        acted_for = self._others(who.for_patron_id) or self._others(who.for_patron_name)
        return (agents, (*own, *acted_for)) if agents else (own, acted_for)

    def _others(self, cell: str) -> tuple[str, ...]:
        card, name = card_and_name(cell)
        return self._cards(card) or self._named(name)

    def _find_house_numbers(self, logs: Sequence[Log]) -> set[str]:
        """Cards that stand for anyone without one: by their name, or by serving several people."""
        names: dict[str, set[str]] = {}
        for log in logs:
            for who in map(log.who_is, set(log.who)) if log.has_cards_and_names else ():
                names.setdefault(id_key(who.patron_id), set()).add(_written_name(who))
        found = {
            key
            for key, written in names.items()
            if all(map(is_for_the_uncarded, written)) or _are_strangers(written)
        }
        for log in (log for log in logs if log.descriptions and log.table.has("patron_id")):
            looks: dict[str, set[Look]] = {}
            for who in map(log.who_is, set(log.who)):
                if who.description and (look := look_of(who.description)):
                    looks.setdefault(id_key(who.patron_id), set()).add(look)
            found |= {
                key
                for key, seen in looks.items()
                if key not in self._roster.listed and _are_several(key, seen)
                if not _is_one_name(names.get(key, set()))
            }
        listed = (patron for listing in self._roster.lists for patron in listing.patrons)
        return found | {
            id_key(p.id) for p in listed if is_for_the_uncarded(p.first_name + p.last_name)
        }

    def _cards(self, cell: str) -> tuple[str, ...]:
        if (key := self._roster.key(cell)) in self._house_numbers:
            return ()
        if key in self._roster.listed:
            return (key,)
        is_prose = " " in cell and (not has_figure(cell) or is_description(cell))
        if is_prose or not names_a_patron(cell) or _HOUSE_NUMBER.fullmatch(cell):
            return ()
        parts = list(filter(None, _BETWEEN_CARDS.split(cell)))
        are_listed = all(self._roster.key(part) in self._roster.listed for part in parts)
        # 12/345 and 12,345 may be one number; 101/102 is two.
        may_be_one = _GROUPED_NUMBER.fullmatch(cell) or "/" in cell
        are_alike = not may_be_one or len(set(map(len, parts))) == 1
        if not are_listed and not (are_alike and all(map(has_figure, parts))):
            parts = [cell]
        for part in parts:
            key = self._roster.key(part)
            self.spellings[key] = min(self.spellings.get(key, part), part)
        return tuple(dict.fromkeys(map(self._roster.key, parts)))

    def _named(self, cell: str, marks: Sequence[str] = ()) -> tuple[str, ...]:
        keys = []
        for written in _BETWEEN_NAMES.split(cell) if cell and not has_figure(cell) else ():
            if (name := name_of(written)) and is_stated(cell):
                keys.append(id_key(f"{NAMED}{name.key}{self._apart(name.key, marks)}"))
                _spell(self.spellings, keys[-1], written)
                self._note(keys[-1], written, PatronRecord(""))
        return tuple(dict.fromkeys(keys))

    def _apart(self, name: str, marks: Sequence[str]) -> str:
        """The suffix of a namesake's key: their surest mark, if the logs show several people."""
        for own, seen in zip(marks, self._namesakes.get(name, ()), strict=False):
            if seen:
                return f" {own}" if own and len(seen) > 1 else ""
        return ""

    def _documented(self, number: str) -> tuple[str, ...]:
        if not is_real_number(number):
            return ()
        key = id_key(f"{DOCUMENTED}{fold(number)}")
        _spell(self.spellings, key, f"ID {number}")
        return (key,)

    def _described(self, text: str, look: Look | None) -> tuple[str, ...]:
        if look is None:
            return ()
        # A clerk may leave out the age of someone who is otherwise described alike.
        ages = self._ages.get(look._replace(age=0), ()) if look.is_telling else ()
        key = id_key(f"{SEEN}{(look._replace(age=min(ages)) if len(ages) == 1 else look).key}")
        _spell(self.spellings, key, text)
        return (key,)

    def _note(self, key: str, name: str, facts: PatronRecord) -> None:
        if name and name_of(name):
            _spell(self.names, key, name)
            facts = with_name(facts, name)
        if key not in self._roster.listed and any(facts):
            self.facts.add((key, facts))


def _spell(spellings: dict[str, str], key: str, text: str) -> None:
    """Keep the best spelling under the key, so that the order of the rows does not matter."""
    both = (spellings.get(key, text), text)
    spellings[key] = min(both, key=lambda t: (t.isupper() or t.islower(), "," in t, t))


def _marks(who: Who, born: date | None) -> tuple[str, ...]:
    """What tells namesakes apart, the surest first. Numbers are hashed, since keys are shown."""
    numbers = (digest(fold(n)) if n and is_real_number(n) else "" for n in (who.tin, who.id_number))
    return str(born or ""), *numbers


def _marks_by_name(logs: Sequence[Log]) -> dict[str, list[set[str]]]:
    found: dict[str, list[set[str]]] = {}
    for log in logs:
        has_marks = any(map(log.table.has, ("date_of_birth", "tin", "id_number")))
        for who in map(log.who_is, set(log.who)) if has_marks else ():
            if not has_figure(who.patron_id) and (name := name_of(_written_name(who))):
                marks = _marks(who, _birth(log, who))
                seen = found.setdefault(name.key, [set() for _ in marks])
                for values, mark in zip(seen, marks, strict=True):
                    values.update(filter(None, [mark]))
    return found


def _local_labels(logs: Sequence[Log]) -> set[str]:
    """Labels such as "Unknown 1" that one department gives to a man and another to a woman."""
    sexes: dict[str, dict[Hashable, set[str]]] = {}
    for log in (log for log in logs if log.descriptions):
        for who in map(log.who_is, set(log.who)):
            label = next(filter(is_label, (who.patron_id, _written_name(who))), None)
            if label and (look := look_of(who.description)) and look.sex:
                sexes.setdefault(fold(label), {}).setdefault(log.shape, set()).add(look.sex)
    return {
        label
        for label, seen in sexes.items()
        if any(ours.isdisjoint(theirs) for ours, theirs in combinations(seen.values(), 2))
    }


def _are_strangers(written: set[str]) -> bool:
    """Whether the names on one card are those of several unrelated people."""
    names = (
        list(filter(None, map(name_of, written))) if len(written) >= _NAMES_OF_A_HOUSE_CARD else []
    )
    firsts, lasts = {name.first[:1] for name in names}, {name.last for name in names}
    return min(len(firsts) + 1, len(lasts)) >= _NAMES_OF_A_HOUSE_CARD


def _is_one_name(written: set[str]) -> bool:
    """Whether every row of a card has the same name, which outranks what they look like."""
    keys = {name.key if name else None for name in map(name_of, written)}
    return len(keys) == 1 and None not in keys and not any(map(is_description, written))


def _are_several(card: str, looks: set[Look]) -> bool:
    """Whether the descriptions on one card show that it stands for several people.

    For a mark such as "NR", any two unlike looks do. A number needs both sexes, and on a number
    that is not round, one look of the other sex may be a slip of the pen.
    """
    people = [look for look in looks if look.is_of_a_person]
    if has_figure(card) or " " in card:
        sexes = Counter(look.sex for look in people)
        slips = 1 if is_real_number(card.rstrip("0")) else 0
        return min(sexes["male"], sexes["female"]) > slips
    return any(not ours.is_like(theirs) for ours, theirs in combinations(people, 2))


def _written_name(who: Who) -> str:
    return who.patron_name or f"{who.first_name} {who.last_name}".strip()


def _birth(log: Log, who: Who) -> date | None:
    try:
        return log.table.formats.date(who.date_of_birth, birth=True) if who.date_of_birth else None
    except BadValue:
        return None
