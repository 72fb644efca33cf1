"""The patron lists as one: each record's row, and the account numbers that stand for it."""

from collections.abc import Iterator, Sequence
from datetime import date

from tieout.checks.filing.read.log import Log
from tieout.checks.filing.read.patrons import PatronList
from tieout.checks.filing.read.placeholders import has_figure, names_a_patron
from tieout.checks.filing.records import Identification, PatronRecord, Quotes, is_card
from tieout.checks.filing.shares import is_most
from tieout.intake.formats import id_key


class Roster:
    """The patron lists as one. A record is found by its id or an account, in any spelling."""

    def __init__(self, lists: Sequence[PatronList], logs: Sequence[Log]) -> None:
        self.lists = lists
        self.listed: dict[str, tuple[PatronList, int]] = {}
        """By `id_key`: the list and the row that speak for a record."""
        self._listed_again: dict[str, list[tuple[PatronList, int]]] = {}
        for listing in lists:
            self._add_list(listing)
        unlisted = [
            numbers for log in (logs if lists else ()) if (numbers := self._unlisted_in(log))
        ]
        for listing in lists:
            listing.find_accounts(unlisted)
        holders: dict[str, set[str]] = {}
        for number, record in (pair for listing in lists for pair in listing.accounts()):
            if id_key(number) not in self.listed:
                holders.setdefault(id_key(number), set()).add(id_key(record))
        self.joint_accounts = {key: sorted(own) for key, own in holders.items() if len(own) > 1}
        """The account numbers that several records share, with those records."""
        self._card_of = self._cards_by_logged_account(logs)
        self._card_of |= {key: min(own) for key, own in holders.items() if len(own) == 1}

    def key(self, record: str) -> str:
        """The record's `id_key`. An account that belongs to one record gives that record's."""
        if record in self.listed:
            return record
        key = id_key(record)
        return self._card_of.get(key, key)

    def patron(self, record: str) -> PatronRecord | None:
        found = self.listed.get(self.key(record))
        return found[0].patrons[found[1]] if found else None

    def cross_references(self) -> Iterator[tuple[str, tuple[str, str]]]:
        """Listed records of which one gives the other's number, as merged or linked ones do."""
        for listing in self.lists:
            for number, record in listing.accounts():
                if id_key(number) in self.listed:
                    yield "number in the patron list", (record, number)

    def cite(self, records: Sequence[str]) -> Quotes:
        rows = filter(None, (self.listed.get(id_key(record)) for record in records))
        return tuple(listing.table.cite(row) for listing, row in rows)

    def identification(self, record: str, day: date | None) -> Identification:
        """What was on file for the gaming day, or else the earliest that came after it."""
        key = self.key(record)
        if key not in self.listed:
            return self._unlisted(record) if record and is_card(key) else Identification({})
        listing, row = self.listed[key]
        if day and key in self._listed_again:
            rows = self._listed_again[key]
            in_time = [(on, n) for on, n in rows if (on.verified_on[n] or date.max) <= day]
            listing, row = max(in_time, key=_freshness, default=(listing, row))
        return listing.identification(row)

    def is_sound(self, record: str) -> bool:
        """Whether the record's row, if it has one, could be read."""
        found = self.listed.get(self.key(record))
        return found is None or found[1] not in found[0].faults

    def _unlisted(self, record: str) -> Identification:
        checked = (
            name for listing in self.lists for name in listing.elements(PatronRecord(record))
        )
        stated = {name: name == "patron account number" for name in checked}
        return Identification(stated, f"The patron list has no record {record}, so it")

    def _unlisted_in(self, log: Log) -> set[str]:
        """A log's numbers, if it names most of its patrons by none that the lists have as ids."""
        column = "patron_id" if log.table.has("patron_id") else "account_number"
        cells = (cell for cell in log.table.coded(column).meanings if has_figure(cell))
        numbers = {cell if cell in self.listed else id_key(cell) for cell in cells}
        unlisted = numbers - self.listed.keys()
        return unlisted if is_most(len(unlisted), len(numbers)) else set()

    def _add_list(self, listing: PatronList) -> None:
        """Add a list's records. Of two rows for one record, the one verified last speaks for it."""
        for row, key in enumerate(map(id_key, listing.ids)):
            if key in self.listed:
                rows = self._listed_again.setdefault(key, [self.listed[key]])
                rows.append((listing, row))
                self.listed[key] = max(self.listed[key], (listing, row), key=_freshness)
            elif names_a_patron(key):
                self.listed[key] = listing, row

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
            if len(own) == 1 and account not in taken and account not in self.listed
        }


def _freshness(listed: tuple[PatronList, int]) -> tuple[bool, date, str]:
    listing, row = listed
    return (
        row not in listing.faults,
        listing.verified_on[row] or date.min,
        str(listing.patrons[row]),
    )
