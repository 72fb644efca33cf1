"""The patron list: who each record is, and which records are one person."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache, partial
from typing import NamedTuple

from tieout.checks.filing.read.placeholders import (
    STAND_IN_BIRTHS,
    is_stated,
    is_stated_number,
    names_a_patron,
)
from tieout.checks.filing.records import Identification, Patron, Quotes
from tieout.checks.filing.rulebook import FilingRules
from tieout.checks.filing.subjects.linking import key_of, link
from tieout.core.errors import BadValue, Unreadable
from tieout.core.results import Result, unreadable
from tieout.intake.dates import AmbiguousDate
from tieout.intake.formats import id_key
from tieout.tables import Table

# What systems write in a date that nobody entered.
_NO_DATE = re.compile(r"9999|1899|0001-")
_COLUMNS = (
    *("patron_id", "date_of_birth", "id_verified_on", "full_name"),
    *("id_number", "tin", "first_name", "last_name", "address", "account_number"),
)


class Listed(NamedTuple):
    patron: Patron
    verified_on: date | None
    table: Table
    line: int
    sound: bool
    """Whether every cell of the row could be read."""


class Holders(NamedTuple):
    """By and for whom a log's row was handled. A placeholder is nobody, and so is empty here."""

    patron: str
    for_patron: str
    records: tuple[str, ...]
    """The `id_key` of each."""
    people: tuple[str, ...]


class Register:
    """A person is known by the `id_key` of the lowest of their records."""

    def __init__(self, tables: Sequence[Table], rules: FilingRules) -> None:
        self.tables: list[Table] = []
        self.faults: list[Result] = []
        self._rows: list[Listed] = []
        for table in tables:
            self._read(table)
        # Where a record is listed twice, the row that was verified last speaks for it.
        by_age = sorted(self._rows, key=lambda row: (row.sound, row.verified_on or date.min))
        self._listed = {id_key(row.patron.id): row for row in by_age}
        self.patrons = [row.patron for row in self._rows]
        self._links = link(self.patrons, rules.link_keys)
        self._holders: dict[str | tuple[str, str], Holders] = {}
        self._indexes: dict[tuple[str, ...], dict[tuple[object, ...], list[Patron]]] = {}

    def patron(self, record: str) -> Patron | None:
        row = self._listed.get(id_key(record))
        return row.patron if row else None

    def person(self, record: str) -> str:
        key = id_key(record)
        return id_key(self._links[key][0]) if key in self._links else key

    def holders(self, patron: str, for_patron: str) -> Holders:
        spelling = (patron, for_patron) if for_patron else patron
        holders = self._holders.get(spelling)
        if holders is None:
            by = patron if names_a_patron(patron) else ""
            holders = Holders(by, "", (id_key(by),), (self.person(by),) if by else ())
            if for_patron and names_a_patron(for_patron):
                people = tuple(dict.fromkeys((*holders.people, self.person(for_patron))))
                holders = Holders(by, for_patron, (id_key(by), id_key(for_patron)), people)
            self._holders[spelling] = holders
        return holders

    def logged_records(self) -> list[str]:
        """Every patron id that the logs have asked about, as they spell it."""
        ids = {record for h in self._holders.values() for record in (h.patron, h.for_patron)}
        return sorted(ids - {""})

    def records(self, record: str) -> tuple[str, ...]:
        """Every record of the same person, lowest first, spelled as the list spells them."""
        return self._links.get(id_key(record)) or (self.spelling(record),)

    def spelling(self, record: str) -> str:
        row = self._listed.get(id_key(record))
        return row.patron.id if row else record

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
        return tuple(row.table.cite(row.line) for row in rows)

    def identification(self, record: str, *, brief: bool = False) -> Identification:
        row = self._listed.get(id_key(record))
        if not record:
            return Identification({})
        if row is None:
            checked = (name for table in self.tables for name in _checks(table, Patron(record)))
            stated = {name: name == "patron account number" for name in checked}
            return Identification(stated, f"The patron list has no record {record}, so it")
        quotes = () if brief else self.cite([record])
        return Identification(
            _checks(row.table, row.patron),
            f"The patron record {row.patron.id}",
            quotes,
            row.table.has("id_verified_on"),
            row.verified_on,
            quotes if row.verified_on else (),
        )

    def is_sound(self, record: str) -> bool:
        row = self._listed.get(id_key(record))
        return row is None or row.sound

    def _read(self, table: Table) -> None:
        faults: list[Result] = []
        try:
            rows = list(_listed_rows(table, faults))
        except Unreadable as error:
            self.faults.append(unreadable(error, (table.source,), id=table.source, check="filing"))
        else:
            self.tables.append(table)
            self._rows += rows
            self.faults += faults


def _listed_rows(table: Table, faults: list[Result]) -> Iterator[Listed]:
    def date_of(text: str, *, birth: bool = False) -> date | None:
        stated = is_stated(text) and not _NO_DATE.search(text)
        return table.formats.date(text, birth=birth) if stated else None

    birth_date, other_date = cache(partial(date_of, birth=True)), cache(date_of)
    for line, (record, born, verified, name, *others), fault in table.scan(*_COLUMNS):
        birth = verified_on = problem = None
        try:
            if fault or not record:
                raise BadValue(
                    fault or "the row has no patron id", "Correct the row and check again"
                )
            birth = birth_date(born)
            verified_on = other_date(verified)
        except AmbiguousDate as error:
            raise error.at(table.place(line)) from error
        except BadValue as error:
            problem = error.at(table.place(line))
            faults.append(unreadable(problem, (table.source,), id=record or "?", check="filing"))
        if names_a_patron(record):
            patron = Patron(record, birth) if fault else Patron(record, birth, *others)
            if name and not patron.last_name:
                patron = _named(patron, name)
            yield Listed(patron, verified_on, table, line, problem is None)


def _named(patron: Patron, full_name: str) -> Patron:
    last, comma, first = full_name.partition(",")
    if not comma:
        first, _, last = full_name.rpartition(" ")
    return patron._replace(first_name=next(iter(first.split()), ""), last_name=last.strip())


def _checks(table: Table, patron: Patron) -> dict[str, bool]:
    """The elements that the table has a column for, and whether the record states each."""
    has = table.positions
    names = [getattr(patron, part) for part in ("first_name", "last_name") if part in has]
    checks = {"patron account number": True}
    if names or "full_name" in has:
        checks["full name"] = all(map(is_stated, names or [patron.last_name]))
    if "date_of_birth" in has:
        born = patron.date_of_birth
        checks["date of birth"] = born is not None and born not in STAND_IN_BIRTHS
    if "address" in has:
        checks["residential address"] = is_stated(patron.address)
    if "id_number" in has:
        checks["identification reference"] = is_stated_number(patron.id_number)
    if "tin" in has:
        checks["tax identification number"] = is_stated_number(patron.tin)
    return checks
