"""Who is one person: by card, by account number, by name or by description."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from itertools import combinations

from tieout.checks.filing.read.appearance import name_of
from tieout.checks.filing.read.log import Log
from tieout.checks.filing.read.patrons import PatronList
from tieout.checks.filing.read.placeholders import STAND_IN_BIRTHS, is_stated
from tieout.checks.filing.records import Holders, Identification, PatronRecord, is_card
from tieout.checks.filing.rulebook import FilingRules
from tieout.checks.filing.subjects.linking import key_of, link
from tieout.checks.filing.subjects.logged import LoggedRecords
from tieout.checks.filing.subjects.roster import Roster
from tieout.core.people import PersonName
from tieout.intake.formats import id_key

_LONG_NUMBER = re.compile(r"[1-9]\d{3,}")
_MOST_TWINS = 3
_SAME_HOLDER = ("tin", "first_name", "last_name")


class People(Roster):
    """The roster, with the records that only the logs have, joined into people.

    A record is a card, or a name or a description that a log gives with no card. A person is known
    by the key of the lowest of their records.
    """

    def __init__(
        self, lists: Sequence[PatronList], logs: Sequence[Log], rules: FilingRules
    ) -> None:
        super().__init__(lists, logs)
        self._shapes = [log.shape for log in logs]
        self.logged = LoggedRecords(self, logs)
        self.patrons = [patron for listing in lists for patron in listing.patrons]
        self.patrons += sorted(
            (p._replace(id=self.spelling(key)) for key, p in self.logged.facts), key=str
        )
        self._links = link(self.patrons, rules.link_keys)
        self._indexes: dict[tuple[str, ...], dict[tuple[object, ...], list[PatronRecord]]] = {}

    def holders(self, log: int) -> dict[Hashable, Holders]:
        """By and for whom cash was handled, for each `who` of this log."""
        return {who: self._holders(*records) for who, records in self.logged.by_log[log].items()}

    def person(self, record: str) -> str:
        """The key of the person whose record this is."""
        key = self.key(record)
        return id_key(self._links[key][0]) if key in self._links else key

    def records(self, record: str) -> tuple[str, ...]:
        """Every record of the same person, lowest first, spelled as the list spells them."""
        return self._links.get(self.key(record)) or (self.spelling(record),)

    def linked_to(self, keys: Sequence[str]) -> tuple[str, ...]:
        """The other records of the same people."""
        found = [r for key in keys for r in self._links.get(key, ()) if id_key(r) not in keys]
        return tuple(dict.fromkeys(found))

    def spelling(self, record: str) -> str:
        key = self.key(record)
        if key in self.listed:
            listing, row = self.listed[key]
            return listing.ids[row]
        return self.logged.spellings.get(key, record) if is_card(key) else key

    def label(self, record: str) -> str:
        """A record as it is shown: its card, its name or its description."""
        return self.spelling(record) if is_card(record) else self.logged.spellings[record]

    def name(self, record: str) -> str | None:
        records = self.records(record)
        for patron in map(self.patron, records):
            if patron and is_stated(name := patron.name):
                return name
        return next(filter(None, (self.logged.names.get(id_key(r)) for r in records)), None)

    def on_file(self, record: str, day: date | None) -> Identification:
        """The record's identification; if it has gaps, a whole one with the same TIN and name."""
        own, patron = self.identification(record, day), self.patron(record)
        if patron is None or all(own.stated.values()):
            return own
        twins = self.index(*_SAME_HOLDER).get(key_of(patron, _SAME_HOLDER) or (), ())
        theirs = (self.identification(twin.id, day) for twin in twins if twin.id != patron.id)
        return next((each for each in theirs if each.stated and all(each.stated.values())), own)

    def births(self, record: str) -> set[date]:
        return self._births_of_people.get(self.person(record), set())

    def are_told_apart(self, ours: str, theirs: str) -> bool:
        """Whether two people have other birth dates, or other tax numbers."""
        births = self.births(ours), self.births(theirs)
        tins = [self._tins_of_people.get(self.person(record), set()) for record in (ours, theirs)]
        return any(all(pair) and pair[0].isdisjoint(pair[1]) for pair in (births, tins))

    def named(self, name: PersonName) -> list[str]:
        """The records with this first and last name, in the lists or the logs."""
        records = self._by_name.get((name.first, name.last), {})
        return [record for record, theirs in records.items() if name.agrees_with(theirs)]

    def accounts(self) -> Iterable[tuple[str, str]]:
        """Every number that stands for a record, with that record."""
        for listing in self.lists:
            yield from zip(listing.ids, listing.ids, strict=True)
            yield from listing.accounts()
        yield from ((card, card) for key, card in self.logged.spellings.items() if is_card(key))

    def twins_in_other_logs(self) -> Iterator[tuple[str, tuple[str, str]]]:
        """Pairs of cards that share no log and have one name or the same digits, with that clue.

        Each department's system may have its own numbers.
        """
        logs: dict[str, set[Hashable]] = {}
        for shape, found in (
            zip(self._shapes, self.logged.by_log, strict=True) if len({*self._shapes}) > 1 else ()
        ):
            for card in (key for by, _ in found.values() for key in by if is_card(key)):
                logs.setdefault(card, set()).add(shape)
        alike: dict[tuple[str, Hashable], list[str]] = {}
        for card in logs:
            if (name := name_of(self.name(card) or "")) and name.first:
                alike.setdefault(("name", (name.first, name.last)), []).append(card)
            if digits := _LONG_NUMBER.search(card):
                alike.setdefault(("digits", digits[0]), []).append(card)
        for (clue, _), cards in alike.items():
            for ours, theirs in combinations(cards, 2) if len(cards) <= _MOST_TWINS else ():
                are_listed = ours in self.listed and theirs in self.listed
                if logs[ours].isdisjoint(logs[theirs]) and not are_listed:
                    yield clue, (ours, theirs)

    def index(self, *parts: str) -> dict[tuple[object, ...], list[PatronRecord]]:
        """The records by their values for these parts."""
        if parts not in self._indexes:
            index = self._indexes[parts] = {}
            for patron in self.patrons:
                if key := key_of(patron, parts):
                    index.setdefault(key, []).append(patron)
        return self._indexes[parts]

    @cached_property
    def has_uncarded(self) -> bool:
        return not all(map(is_card, self.logged.spellings))

    @cached_property
    def _births_of_people(self) -> dict[str, set[date]]:
        births: dict[str, set[date]] = {}
        for patron in self.patrons:
            if patron.date_of_birth and patron.date_of_birth not in STAND_IN_BIRTHS:
                births.setdefault(self.person(patron.id), set()).add(patron.date_of_birth)
        return births

    @cached_property
    def _tins_of_people(self) -> dict[str, set[object]]:
        tins: dict[str, set[object]] = {}
        for tin, patrons in self.index("tin").items():
            for patron in patrons:
                tins.setdefault(self.person(patron.id), set()).add(tin)
        return tins

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], dict[str, PersonName]]:
        records: dict[tuple[str, str], dict[str, PersonName]] = {}
        listed = ((p.id, p.name) for listing in self.lists for p in listing.patrons)
        for record, written in (*self.logged.names.items(), *listed):
            if name := name_of(written):
                records.setdefault((name.first, name.last), {})[self.spelling(record)] = name
        return records

    def _holders(self, by: tuple[str, ...], acted_for: tuple[str, ...]) -> Holders:
        if len(by) == 1 and not acted_for and by[0] not in self._links:
            return Holders(by=self.label(by[0]), on_behalf="", records=by, people=by)
        at_counter = dict.fromkeys(map(self.person, by))
        others = [p for p in dict.fromkeys(map(self.person, acted_for)) if p not in at_counter]
        return Holders(
            by=" and ".join(map(self.label, by)),
            on_behalf=" and ".join(self.label(key) for key in acted_for if key not in by),
            records=(*by, *acted_for),
            people=(*at_counter, *others),
            acted_for=tuple(others),
        )
