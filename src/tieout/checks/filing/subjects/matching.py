"""Finds the patron record behind each person of a report, which carries no patron id."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tieout.checks.filing.rules.ctr.persons import Person
from tieout.checks.filing.subjects.books import Books
from tieout.checks.filing.subjects.linking import in_number_order, key_of
from tieout.core.results import Finding
from tieout.core.words import fold, listed, some_of
from tieout.intake.formats import id_key

_KEYS = {
    "TIN": ("tin",),
    "ID number": ("id_number",),
    "name and birth date": ("last_name", "first_name", "date_of_birth"),
}
# A second ID document is no fault, so ID numbers are not compared.
_COMPARED = {"TIN": "tin", "birth date": "date_of_birth"}


class Match(NamedTuple):
    """The record and the keys that found it, or no record and the reason."""

    record: str | None
    how: str


class Matcher:
    def __init__(self, books: Books) -> None:
        self._books = books
        self._register = books.register

    def match(self, person: Person) -> Match:
        """The first key that finds anyone decides; later keys can only narrow what it found."""
        records: list[str] = []
        keys = []
        for name, found in self._candidates(person):
            people = set(map(self._register.person, found))
            narrowed = [record for record in records if self._register.person(record) in people]
            if kept := narrowed if records else found:
                records = kept
                keys.append(name)
        if not records:
            return Match(
                None,
                f"No patron record matches {person.label} by account, {listed(_KEYS, 'or')}",
            )
        records.sort(key=in_number_order)
        if len(set(map(self._register.person, records))) > 1:
            several = some_of(dict.fromkeys(records))
            return Match(None, f"{person.label} matches the unlinked records {several}")
        return Match(records[0], f"{person.label} matched by {listed(keys)}")

    def differences(self, person: Person, record: str) -> Iterator[Finding]:
        patrons = list(filter(None, map(self._register.patron, self._register.records(record))))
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
                    + self._register.cite([record]),
                )

    def _candidates(self, person: Person) -> Iterator[tuple[str, list[str]]]:
        accounts = [_account_key(account.text) for account in person.accounts if account.text]
        yield "account", [record for key in accounts for record in self._accounts.get(key, ())]
        for name, parts in _KEYS.items():
            key = key_of(person.patron, parts)
            yield name, [patron.id for patron in self._register.index(*parts).get(key or (), ())]

    @cached_property
    def _accounts(self) -> dict[str, list[str]]:
        """Any number that identifies a customer is an account number (31 CFR 1021.100(b))."""
        pairs = [
            (number, patron.id)
            for patron in self._register.patrons
            for number in (patron.id, patron.account_number)
        ]
        pairs += [(record, record) for record in self._register.logged_records()]
        accounts: dict[str, list[str]] = {}
        for number, record in pairs:
            accounts.setdefault(_account_key(number), []).append(self._register.spelling(record))
        accounts.pop("", None)
        return accounts


def _account_key(number: str) -> str:
    """FinCEN's numbers have no punctuation, where a casino's may."""
    return id_key(fold(number))
