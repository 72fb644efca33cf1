"""Who is one person: by card, by account number, by name or by description."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from itertools import combinations

from tieout.checks.filing.read.appearance import (
    Look,
    card_and_name,
    is_description,
    look_of,
    name_of,
)
from tieout.checks.filing.read.log import Log, Who
from tieout.checks.filing.read.patrons import PatronList, with_name
from tieout.checks.filing.read.placeholders import (
    STAND_IN_BIRTHS,
    has_figure,
    is_for_the_uncarded,
    is_label,
    is_real_number,
    is_stated,
    names_a_patron,
)
from tieout.checks.filing.read.vocabulary import guess_type
from tieout.checks.filing.records import (
    DOCUMENTED,
    NAMED,
    SEEN,
    Holders,
    Identification,
    Patron,
    Quotes,
    is_card,
)
from tieout.checks.filing.rulebook import FilingRules
from tieout.checks.filing.subjects.linking import key_of, link
from tieout.core.errors import BadValue
from tieout.core.people import PersonName
from tieout.core.words import fold
from tieout.intake.formats import id_key

_BETWEEN_CARDS = re.compile(r"(?i)\s*(?:[;,|&+/]|\band\b)\s*")
_BETWEEN_NAMES = re.compile(r"(?i)\s*(?:[;|&/]|\band\b)\s*")
_GROUPED_NUMBER = re.compile(r"\d{1,3}(?:,\d{3})+")
# What a system books uncarded play under.
_HOUSE_NUMBER = re.compile(r"9{4,}|-1")
_NAMES_OF_A_HOUSE_CARD = 3
_LONG_NUMBER = re.compile(r"[1-9]\d{3,}")
_MOST_TWINS = 3


class People:
    """A person is known by the key of the lowest of their records.

    A record is a card, or a name or a description that a log gives with no card.
    """

    def __init__(
        self, lists: Sequence[PatronList], logs: Sequence[Log], rules: FilingRules
    ) -> None:
        self.lists, self._shapes = lists, [log.shape for log in logs]
        self._listed: dict[str, tuple[PatronList, int]] = {}
        self._listed_again: dict[str, list[tuple[PatronList, int]]] = {}
        for listing in lists:
            self._add_list(listing)
        self._card_of = self._cards_by_logged_account(logs) | self._cards_by_account()
        self._spellings: dict[str, str] = {}
        self._logged_names: dict[str, str] = {}
        self._in_logs: dict[tuple[str, Patron], None] = {}
        """What the logs say of records that no list has."""
        self._births = self._births_by_name(logs)
        self._ages: dict[Look, set[int]] = {}
        for look in map(look_of, {text for log in logs for text in log.descriptions}):
            if look and look.age:
                self._ages.setdefault(look._replace(age=0), set()).add(look.age)
        self._house_numbers = self._find_house_numbers(logs)
        self.looks: dict[Hashable, tuple[str, Look]] = {}
        """By a row's `who`: the record at the counter, and how it is described."""
        self._found = [
            {who: self._records(log, who) for who in dict.fromkeys(log.who)} for log in logs
        ]
        self.patrons = [patron for listing in lists for patron in listing.patrons]
        self.patrons += sorted(
            (p._replace(id=self.spelling(key)) for key, p in self._in_logs), key=str
        )
        self._links = link(self.patrons, rules.link_keys)
        self._indexes: dict[tuple[str, ...], dict[tuple[object, ...], list[Patron]]] = {}

    def holders(self, log: int) -> dict[Hashable, Holders]:
        """By and for whom cash was handled, for each `who` of this log."""
        return {who: self._holders(*records) for who, records in self._found[log].items()}

    def key(self, record: str) -> str:
        """An account number that the list gives to one record stands for that record."""
        if record in self._listed:
            return record
        key = id_key(record)
        return self._card_of.get(key, key)

    def person(self, record: str) -> str:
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
        if key in self._listed:
            listing, row = self._listed[key]
            return listing.ids[row]
        return self._spellings.get(key, record) if is_card(key) else key

    def label(self, record: str) -> str:
        """A record as it is shown: its card, its name or its description."""
        return self.spelling(record) if is_card(record) else self._spellings[record]

    def name(self, record: str) -> str | None:
        records = self.records(record)
        for patron in map(self.patron, records):
            if patron and is_stated(name := patron.name):
                return name
        return next(filter(None, (self._logged_names.get(id_key(r)) for r in records)), None)

    def patron(self, record: str) -> Patron | None:
        found = self._listed.get(self.key(record))
        return found[0].patrons[found[1]] if found else None

    def births(self, record: str) -> set[date]:
        return self._births_of_people.get(self.person(record), set())

    def named(self, name: PersonName) -> list[str]:
        """The records with this first and last name, in the lists or the logs."""
        records = self._by_name.get((name.first, name.last), {})
        return [record for record, theirs in records.items() if name.agrees_with(theirs)]

    def accounts(self) -> Iterable[tuple[str, str]]:
        """Every number that stands for a record, with that record."""
        for listing in self.lists:
            yield from zip(listing.ids, listing.ids, strict=True)
            yield from listing.accounts()
        yield from ((card, card) for key, card in self._spellings.items() if is_card(key))

    def cross_references(self) -> Iterator[tuple[str, tuple[str, str]]]:
        """Listed records of which one gives the other's number, as merged or linked ones do."""
        for listing in self.lists:
            for number, record in listing.accounts():
                if id_key(number) in self._listed:
                    yield "number in the patron list", (record, number)

    def twins_in_other_logs(self) -> Iterator[tuple[str, tuple[str, str]]]:
        """Cards that share no log, and have one name or the same digits. Systems number apart."""
        logs: dict[str, set[Hashable]] = {}
        for shape, found in (
            zip(self._shapes, self._found, strict=True) if len({*self._shapes}) > 1 else ()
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
                are_listed = ours in self._listed and theirs in self._listed
                if logs[ours].isdisjoint(logs[theirs]) and not are_listed:
                    yield clue, (ours, theirs)

    def index(self, *parts: str) -> dict[tuple[object, ...], list[Patron]]:
        """The records by their values for these parts."""
        if parts not in self._indexes:
            index = self._indexes[parts] = {}
            for patron in self.patrons:
                if key := key_of(patron, parts):
                    index.setdefault(key, []).append(patron)
        return self._indexes[parts]

    def cite(self, records: Sequence[str]) -> Quotes:
        rows = filter(None, (self._listed.get(id_key(record)) for record in records))
        return tuple(listing.table.cite(row) for listing, row in rows)

    def identification(self, record: str, day: date | None) -> Identification:
        """What was on file for the gaming day, or else the earliest that came after it."""
        key = self.key(record)
        if key not in self._listed:
            return self._unlisted(record) if record and is_card(key) else Identification({})
        listing, row = self._listed[key]
        if day and key in self._listed_again:
            rows = self._listed_again[key]
            in_time = [(on, n) for on, n in rows if (on.verified_on[n] or date.max) <= day]
            listing, row = max(in_time, key=_freshness, default=(listing, row))
        return listing.identification(row)

    def is_sound(self, record: str) -> bool:
        found = self._listed.get(self.key(record))
        return found is None or found[1] not in found[0].faults

    @cached_property
    def has_uncarded(self) -> bool:
        return not all(map(is_card, self._spellings))

    @cached_property
    def _births_of_people(self) -> dict[str, set[date]]:
        births: dict[str, set[date]] = {}
        for patron in self.patrons:
            if patron.date_of_birth and patron.date_of_birth not in STAND_IN_BIRTHS:
                births.setdefault(self.person(patron.id), set()).add(patron.date_of_birth)
        return births

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], dict[str, PersonName]]:
        records: dict[tuple[str, str], dict[str, PersonName]] = {}
        listed = ((p.id, p.name) for listing in self.lists for p in listing.patrons)
        for record, written in (*self._logged_names.items(), *listed):
            if name := name_of(written):
                records.setdefault((name.first, name.last), {})[self.spelling(record)] = name
        return records

    def _unlisted(self, record: str) -> Identification:
        checked = (name for listing in self.lists for name in listing.elements(Patron(record)))
        stated = {name: name == "patron account number" for name in checked}
        return Identification(stated, f"The patron list has no record {record}, so it")

    def _add_list(self, listing: PatronList) -> None:
        """Where a record is listed twice, the row that was verified last speaks for it."""
        for row, key in enumerate(map(id_key, listing.ids)):
            if key in self._listed:
                rows = self._listed_again.setdefault(key, [self._listed[key]])
                rows.append((listing, row))
                self._listed[key] = max(self._listed[key], (listing, row), key=_freshness)
            elif names_a_patron(key):
                self._listed[key] = listing, row

    def _cards_by_account(self) -> dict[str, str]:
        holders: dict[str, set[str]] = {}
        for number, record in (pair for listing in self.lists for pair in listing.accounts()):
            if id_key(number) not in self._listed:
                holders.setdefault(id_key(number), set()).add(id_key(record))
        self.joint_accounts = {
            key: sorted(cards) for key, cards in holders.items() if len(cards) > 1
        }
        return {key: min(cards) for key, cards in holders.items() if len(cards) == 1}

    def _cards_by_logged_account(self, logs: Sequence[Log]) -> dict[str, str]:
        """The accounts that the logs write beside one card and no other."""
        holders: dict[str, set[str]] = {}
        for log in logs:
            has_both = log.table.has("patron_id") and log.table.has("account_number")
            for who in map(log.who_is, set(log.who)) if has_both else ():
                if has_figure(who.patron_id) and has_figure(who.account_number):
                    holders.setdefault(id_key(who.account_number), set()).add(id_key(who.patron_id))
        # Bare numbers may be cards of another series too.
        cards = (log.table.coded("patron_id").meanings for log in (logs if holders else ()))
        taken = {id_key(card) for each in cards for card in each if card.isdigit()}
        return {
            account: min(own)
            for account, own in holders.items()
            if len(own) == 1 and account not in taken and account not in self._listed
        }

    def _births_by_name(self, logs: Sequence[Log]) -> dict[str, set[date]]:
        births: dict[str, set[date]] = {}
        for log in (log for log in logs if log.table.has("date_of_birth")):
            for who in map(log.who_is, set(log.who)):
                name, born = name_of(_written_name(who)), _birth(log, who)
                if name and born and not has_figure(who.patron_id):
                    births.setdefault(name.key, set()).add(born)
        return births

    def _records(self, log: Log, cells: Hashable) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The keys of those at the counter, and of those for whom they acted."""
        if cells in self._listed and cells not in self._house_numbers:
            return (str(cells),), ()
        who = log.who_is(cells)
        card, name_in_card = card_and_name(who.patron_id)
        card_in_name, written = card_and_name(_written_name(who))
        cards = self._cards(card) or self._cards(who.account_number)
        cards = cards or self._cards(card_in_name if has_figure(card_in_name) else "")
        if not (names_a_patron(written) and is_stated(written)):
            written = "" if cards and name_in_card == card else name_in_card or written
        if is_label(written) and not cards:
            key = id_key(f"{SEEN}{fold(written)}")
            self._spell(self._spellings, key, written)
            return (key,), ()
        described = who.description if guess_type(who.description) is None else ""
        if written and is_description(written):
            written, described = "", f"{written} {described}".strip()
        look = look_of(described) if described else None
        born = _birth(log, who)
        own = cards or self._named(written, born) or self._documented(who.id_number)
        own = own or self._described(described, look)
        if len(own) == 1:
            self._note(own[0], written, Patron("", born, who.id_number, who.tin))
            if look:
                self.looks[cells] = own[0], look
        agents = self._others(who.agent_id) or self._others(who.agent_name)
        acted_for = self._others(who.for_patron_id) or self._others(who.for_patron_name)
        return (agents, (*own, *acted_for)) if agents else (own, acted_for)

    def _others(self, cell: str) -> tuple[str, ...]:
        card, name = card_and_name(cell)
        return self._cards(card) or self._named(name)

    def _find_house_numbers(self, logs: Sequence[Log]) -> set[str]:
        """Cards that stand for anyone without one: by their name, or by having several."""
        names: dict[str, set[str]] = {}
        for log in logs:
            for who in map(log.who_is, set(log.who)) if log.has_cards_and_names else ():
                names.setdefault(id_key(who.patron_id), set()).add(_written_name(who))
        found = {
            key
            for key, written in names.items()
            if all(map(is_for_the_uncarded, written)) or _are_strangers(written)
        }
        listed = (patron for listing in self.lists for patron in listing.patrons)
        return found | {
            id_key(p.id) for p in listed if is_for_the_uncarded(p.first_name + p.last_name)
        }

    def _cards(self, cell: str) -> tuple[str, ...]:
        if (key := self.key(cell)) in self._house_numbers:
            return ()
        if key in self._listed:
            return (key,)
        is_prose = " " in cell and (not has_figure(cell) or is_description(cell))
        if is_prose or not names_a_patron(cell) or _HOUSE_NUMBER.fullmatch(cell):
            return ()
        parts = list(filter(None, _BETWEEN_CARDS.split(cell)))
        are_listed = all(self.key(part) in self._listed for part in parts)
        # 12/345 and 12,345 may be one number; 101/102 is two.
        may_be_one = _GROUPED_NUMBER.fullmatch(cell) or "/" in cell
        are_alike = not may_be_one or len(set(map(len, parts))) == 1
        if not are_listed and not (are_alike and all(map(has_figure, parts))):
            parts = [cell]
        for part in parts:
            key = self.key(part)
            self._spellings[key] = min(self._spellings.get(key, part), part)
        return tuple(dict.fromkeys(map(self.key, parts)))

    def _named(self, cell: str, born: date | None = None) -> tuple[str, ...]:
        keys = []
        for written in _BETWEEN_NAMES.split(cell) if cell and not has_figure(cell) else ():
            if (name := name_of(written)) and is_stated(cell):
                # Namesakes are told apart only where the logs show that there are several.
                apart = f" {born}" if born and len(self._births.get(name.key, ())) > 1 else ""
                keys.append(id_key(f"{NAMED}{name.key}{apart}"))
                self._spell(self._spellings, keys[-1], written)
                self._note(keys[-1], written, Patron(""))
        return tuple(dict.fromkeys(keys))

    def _documented(self, number: str) -> tuple[str, ...]:
        if not is_real_number(number):
            return ()
        key = id_key(f"{DOCUMENTED}{fold(number)}")
        self._spell(self._spellings, key, f"ID {number}")
        return (key,)

    def _described(self, text: str, look: Look | None) -> tuple[str, ...]:
        if look is None:
            return ()
        # A clerk may leave out the age of someone who is otherwise described alike.
        ages = self._ages.get(look._replace(age=0), ()) if look.is_telling else ()
        key = id_key(f"{SEEN}{(look._replace(age=min(ages)) if len(ages) == 1 else look).key}")
        self._spell(self._spellings, key, text)
        return (key,)

    def _note(self, key: str, name: str, facts: Patron) -> None:
        if name and name_of(name):
            self._spell(self._logged_names, key, name)
            facts = with_name(facts, name)
        if key not in self._listed and any(facts):
            self._in_logs[key, facts] = None

    @staticmethod
    def _spell(spellings: dict[str, str], key: str, text: str) -> None:
        """Of several spellings the same one is kept, in whatever order they come."""
        both = (spellings.get(key, text), text)
        spellings[key] = min(both, key=lambda t: (t.isupper() or t.islower(), "," in t, t))

    def _holders(self, by: tuple[str, ...], acted_for: tuple[str, ...]) -> Holders:
        if len(by) == 1 and not acted_for and by[0] not in self._links:
            return Holders(self.label(by[0]), "", by, by)
        at_counter = dict.fromkeys(map(self.person, by))
        others = [p for p in dict.fromkeys(map(self.person, acted_for)) if p not in at_counter]
        return Holders(
            by=" and ".join(map(self.label, by)),
            on_behalf=" and ".join(self.label(key) for key in acted_for if key not in by),
            records=(*by, *acted_for),
            people=(*at_counter, *others),
            acted_for=tuple(others),
        )


def _freshness(listed: tuple[PatronList, int]) -> tuple[bool, date, str]:
    listing, row = listed
    return (
        row not in listing.faults,
        listing.verified_on[row] or date.min,
        str(listing.patrons[row]),
    )


def _are_strangers(written: set[str]) -> bool:
    names = (
        list(filter(None, map(name_of, written))) if len(written) >= _NAMES_OF_A_HOUSE_CARD else []
    )
    firsts, lasts = {name.first[:1] for name in names}, {name.last for name in names}
    return min(len(firsts) + 1, len(lasts)) >= _NAMES_OF_A_HOUSE_CARD


def _written_name(who: Who) -> str:
    return who.patron_name or f"{who.first_name} {who.last_name}".strip()


def _birth(log: Log, who: Who) -> date | None:
    try:
        return log.table.formats.date(who.date_of_birth, birth=True) if who.date_of_birth else None
    except BadValue:
        return None
