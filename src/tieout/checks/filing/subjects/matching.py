"""Finds the patron record behind each person of a report, which carries no patron id."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tieout.checks.filing.read.appearance import name_of
from tieout.checks.filing.records import Draft, PatronRecord
from tieout.checks.filing.rules.comparison import rounded_up
from tieout.checks.filing.rules.ctr.persons import ReportPerson
from tieout.checks.filing.subjects.books import Books
from tieout.checks.filing.subjects.likeness import rank
from tieout.checks.filing.subjects.linking import IDENTIFIERS, in_number_order, key_of
from tieout.core.results import Finding
from tieout.core.words import fold, listed, some_of
from tieout.intake.formats import id_key

# A second ID document is no fault, so ID numbers are not compared.
_COMPARED = {"TIN": "tin", "birth date": "date_of_birth"}


class PatronMatch(NamedTuple):
    """The record and the keys that found it, or no record and the reason."""

    record: str | None
    how: str


class Matcher:
    """Matches the people of reports to patron records."""

    def __init__(self, books: Books) -> None:
        self._books = books
        self._people = books.people

    def match(self, person: ReportPerson, draft: Draft) -> PatronMatch:
        """Find the record of a report's person by their numbers, or else by name.

        The first key that finds anyone decides; later keys can only narrow what it found.
        """
        records: list[str] = []
        keys = []
        for name, found in self._candidates(person):
            people = set(map(self._people.person, found))
            narrowed = [record for record in records if self._people.person(record) in people]
            if kept := narrowed if records else found:
                records = kept
                keys.append(name)
        if not records and (by_name := self.match_name(person.label, person.patron, draft)).record:
            return by_name
        if not records:
            return PatronMatch(
                None,
                f"No patron record matches {person.label} by account, {listed(IDENTIFIERS, 'or')}",
            )
        records.sort(key=in_number_order)
        if len(set(map(self._people.person, records))) > 1:
            several = some_of(dict.fromkeys(map(self._people.label, records)))
            return PatronMatch(None, f"{person.label} matches the unlinked records {several}")
        return PatronMatch(records[0], f"{person.label} matched by {listed(keys)}")

    def match_name(self, written: str, facts: PatronRecord, draft: Draft) -> PatronMatch:
        """Find a patron by name. Of namesakes, take the one whose cash fits the draft."""
        name, day, way = name_of(written), draft.day, draft.direction
        named = self._people.named(name) if name else []
        persons = sorted({self._people.person(r) for r in named if not self._differs(r, facts)})
        rows = self._books.ledger.rows.get(day, {})
        cash = {p: self._books.most(rows.get(p, ()), way) if way else 0 for p in persons}
        for kept in (
            [p for p in persons if cash[p]],
            [p for p in persons if cash[p] > self._books.rules.limit],
            [p for p in persons if rounded_up(cash[p]) == rounded_up(draft.cents or 0)],
        ):
            persons = [p for p in persons if p in kept] or persons
        kin = self._books.kin(day) if day else {}
        # A card and a name with no card are a question on the draft. Two cards are two people.
        if persons and all(other in kin.get(persons[0], ()) for other in persons[1:]):
            record = self._people.records(min(persons, key=rank))[0]
            return PatronMatch(record, f"{written} matched by name")
        if not persons:
            return PatronMatch(None, f"No patron in the lists or the logs is called {written}")
        return PatronMatch(
            None, f"{written} is the name of {some_of(map(self._people.label, persons))}"
        )

    def _differs(self, record: str, facts: PatronRecord) -> bool:
        births, born = self._people.births(record), facts.date_of_birth
        ours = key_of(facts, ["tin"])
        theirs = key_of(self._people.patron(record) or PatronRecord(""), ["tin"])
        is_other_birth = born and births and born not in births
        return bool(is_other_birth or (ours and theirs and ours != theirs))

    def differences(self, person: ReportPerson, record: str) -> Iterator[Finding]:
        """A finding for a TIN or a birth date on the draft that is not the patron record's."""
        patrons = list(filter(None, map(self._people.patron, self._people.records(record))))
        for label, part in _COMPARED.items():
            drafted = key_of(person.patron, [part])
            on_file = {key_of(patron, [part]) for patron in patrons} - {None}
            if drafted and on_file and drafted not in on_file:
                yield self._books.rules.finding(
                    "identification_differs",
                    f"The {label} of {person.label} on the draft is not that of the patron record "
                    f"{record}.",
                    tuple(
                        q for item in person.items if item.label == label for q in item.value.quotes
                    )
                    + self._people.cite([record]),
                )

    def _candidates(self, person: ReportPerson) -> Iterator[tuple[str, list[str]]]:
        accounts = [_account_key(account.text) for account in person.accounts if account.text]
        yield "account", [record for key in accounts for record in self._accounts.get(key, ())]
        for name, parts in IDENTIFIERS.items():
            key = key_of(person.patron, parts)
            yield name, [patron.id for patron in self._people.index(*parts).get(key or (), ())]

    @cached_property
    def _accounts(self) -> dict[str, list[str]]:
        """The records under each account number.

        Any number that identifies a customer is an account number (31 CFR 1021.100(b)).
        """
        accounts: dict[str, list[str]] = {}
        for number, record in self._people.accounts():
            accounts.setdefault(_account_key(number), []).append(self._people.spelling(record))
        accounts.pop("", None)
        return accounts


def _account_key(number: str) -> str:
    """The number without punctuation, as FinCEN's files write it."""
    return id_key(fold(number))
