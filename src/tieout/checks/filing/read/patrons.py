"""A patron list's rows, and what each says of a person's identification."""

import re
from collections.abc import Iterator, Sequence, Set
from datetime import date

from tieout.checks.filing.read.placeholders import (
    STAND_IN_BIRTHS,
    has_figure,
    is_impossible_ssn,
    is_po_box,
    is_real_number,
    is_stated,
    is_stated_number,
    names_a_patron,
)
from tieout.checks.filing.read.spare import explain
from tieout.checks.filing.records import Identification, PatronRecord, RowEvidence
from tieout.checks.filing.shares import is_half_or_more
from tieout.core.dates import days_in_month
from tieout.core.errors import BadValue, Unreadable
from tieout.core.people import first_and_last
from tieout.core.words import fold
from tieout.intake.dates import YEAR, AmbiguousDate
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.doubts import doubt_column
from tieout.tables.fields import SAMPLE, Field
from tieout.tables.matches import Ground
from tieout.tables.offers import could_be, says
from tieout.tables.reshaping import by_value
from tieout.tables.titles import month_of
from tieout.tables.words import phrases

ACCOUNT_COLUMNS = ("account_number", "card_number", "other_account", "linked_id")

# What systems write in a date that nobody entered.
_NO_DATE = re.compile(r"(?i)9999|1899|0001-|never|indefinite|no\W*exp|non\W*exp")
_MONTH = re.compile(r"(\d\d?|[^\W\d]{3,12})[-/ ](?:20)?(\d\d)")
_EXPIRY_IN_CELL = re.compile(r"\b(?i:exp(?:ires|iry|ired)?)\b\W*(\d\d*(?:[-/]\d+){1,2})")
_OF_AN_ID = phrases("id, license, licence, lic, dl, passport, identification, document, doc, kyc")
_BETWEEN_ACCOUNTS = re.compile(r"\s*[;,|]\s*")


class PatronList:
    """One list of patrons.

    Raises `Unreadable` for a fault of the whole table; bad rows are kept in `faults`.
    """

    def __init__(self, table: Table) -> None:
        self.table = table
        self.faults: dict[int, Unreadable] = {}
        self._identifications: dict[int, Identification] = {}
        self.ids = _holders_ids(table)
        for row, fault in table.faults.items():
            self._refuse(row, BadValue(fault, "Correct the row and check again"))
        for row in (row for row, record in enumerate(self.ids) if not record):
            self._refuse(row, BadValue("the row has no patron id", "Fill it in and check again"))
        self.verified_on = self._dates(table.texts("id_verified_on"))
        expiries = [
            _expiry_texts(table),
            *(by_value(c, _month_end) for c in self._of_other_ids("id_expires_on")),
        ]
        # One document that is still good will do.
        self._expires_on = self._dates(expiries[0])
        for others in map(self._dates, expiries[1:]):
            dates = zip(self._expires_on, others, strict=True)
            self._expires_on = [max(filter(None, pair), default=None) for pair in dates]
        cards = table.texts("patron_id")
        self._more_accounts: list[Sequence[str]] = [] if self.ids == cards else [cards]
        columns: dict[str, Sequence[object]] = {
            name: table.texts(name) for name in PatronRecord._fields
        }
        columns["id"] = self.ids
        for numbers in self._of_other_ids("id_number"):
            pairs = zip(columns["id_number"], numbers, strict=True)
            columns["id_number"] = [first or other for first, other in pairs]
        columns["date_of_birth"] = self._dates(table.texts("date_of_birth"), birth=True)
        if table.has("mailing_address"):
            both = zip(table.texts("address"), table.texts("mailing_address"), strict=True)
            columns["address"] = [home or mail for home, mail in both]
        self.patrons = list(map(PatronRecord._make, zip(*columns.values(), strict=True)))
        for row, name in enumerate(table.texts("full_name") if table.has("full_name") else ()):
            if not self.patrons[row].last_name:
                self.patrons[row] = with_name(self.patrons[row], name)
        for row in table.faults:
            self.patrons[row] = PatronRecord(self.ids[row])

    def find_accounts(self, unlisted: Sequence[Set[str]]) -> None:
        """Take a spare column for account numbers, if it has half or more of some log's.

        `unlisted` has, for each log, its numbers that are no id of any list.
        """
        for at, field in self.table.spare_fields() if unlisted else ():
            if field.holds not in ("id", "whole"):
                continue
            filled = list(map(id_key, filter(None, field.cells)))
            own = set(filled)
            if len(own) == len(filled) and any(
                is_half_or_more(len(own & log), len(log)) for log in unlisted
            ):
                self._more_accounts.append(field.cells)
                explain(self.table, at, "a log names patrons by it")

    def accounts(self) -> Iterator[tuple[str, str]]:
        """Each further number that the list gives a record, with that record's id."""
        named = map(self.table.texts, filter(self.table.has, ACCOUNT_COLUMNS))
        for cells in (*named, *self._more_accounts):
            for row, cell in enumerate(cells):
                for number in _BETWEEN_ACCOUNTS.split(cell) if row not in self.faults else ():
                    if is_stated_number(number) and number != self.ids[row]:
                        yield number, self.ids[row]

    def identification(self, row: int) -> Identification:
        if row not in self._identifications:
            self._identifications[row] = self._identification(row)
        return self._identifications[row]

    def _identification(self, row: int) -> Identification:
        patron, verified_on = self.patrons[row], self.verified_on[row]
        quotes = RowEvidence(self.table, row)
        return Identification(
            stated=self.elements(patron),
            holder=f"The patron record {patron.id}",
            evidence=quotes,
            dated=self.table.has("id_verified_on"),
            captured_on=verified_on,
            captured_evidence=quotes if verified_on else (),
            expires_on=self._expires_on[row],
            has_impossible_ssn=is_stated_number(patron.tin) and is_impossible_ssn(patron.tin),
            has_po_box=bool(is_po_box(patron.address)),
        )

    def elements(self, patron: PatronRecord) -> dict[str, bool]:
        """The elements that the list has a column for, and whether the record states each."""
        has = self.table.has
        names = [getattr(patron, part) for part in ("first_name", "last_name") if has(part)]
        checks = {"patron account number": True}
        if names or has("full_name"):
            checks["full name"] = all(map(is_stated, names or [patron.last_name]))
        if has("date_of_birth"):
            born = patron.date_of_birth
            checks["date of birth"] = born is not None and born not in STAND_IN_BIRTHS
        if has("address") or has("mailing_address"):
            checks["residential address"] = is_stated(patron.address)
        if has("id_number"):
            checks["identification reference"] = is_stated_number(patron.id_number)
        if has("tin"):
            checks["tax identification number"] = is_stated_number(patron.tin)
        return checks

    def _of_other_ids(self, name: str) -> Iterator[Sequence[str]]:
        """The cells of each further column of one kind, such as a passport's beside a licence's."""
        table, column = self.table, self.table.spec.by_name[name]
        for at, field in table.spare_fields() if table.has(name) else ():
            is_named = says(column.hints, [field.words]) and says(_OF_AN_ID, [field.words])
            if is_named and could_be(column, field):
                explain(table, at, "it is of a second ID")
                yield field.cells

    def _dates(self, texts: Sequence[str], *, birth: bool = False) -> list[date | None]:
        dates, errors = {}, {}
        for text in dict.fromkeys(texts):
            try:
                if is_stated(text) and not _NO_DATE.search(text):
                    dates[text] = self.table.formats.date(text, birth=birth)
            except AmbiguousDate as error:
                raise error.at(self.table.place(texts.index(text))) from error
            except BadValue as error:
                errors[text] = error
        for row, text in enumerate(texts) if errors else ():
            if text in errors:
                self._refuse(row, errors[text])
        return list(map(dates.get, texts))

    def _refuse(self, row: int, error: BadValue) -> None:
        self.faults.setdefault(row, error.at(self.table.place(row)))


def _holders_ids(table: Table) -> Sequence[str]:
    """Each row's record id: its card, or its account if that has several cards of one person.

    An account with two names, birth dates or tax numbers on it may be a joint one.
    """
    cards, accounts = table.texts("patron_id"), table.texts("account_number")
    at = table.positions.get("patron_id")
    if at is None or "card" not in table.grid.fields[at].words or not table.has("account_number"):
        return cards
    rows: dict[str, list[int]] = {}
    for row, account in enumerate(accounts):
        rows.setdefault(account, []).append(row)
    own = {
        account
        for account in rows.keys() - set(cards)
        if rows[account][1:] and is_real_number(account)
        if len({cards[row] for row in rows[account]}) > 1 and _are_one_person(table, rows[account])
    }
    pairs = zip(accounts, cards, strict=True)
    return [account if account in own else card for account, card in pairs] if own else cards


def _are_one_person(table: Table, rows: Sequence[int]) -> bool:
    names = table.fetch(rows, "first_name", "last_name", "full_name")
    first, last, full = names[0]
    is_named = (is_stated(first) and is_stated(last)) or (" " in full and names_a_patron(full))
    facts = zip(*table.fetch(rows, "date_of_birth", "tin", "id_number"), strict=True)
    differ = any(len({fold(cell) for cell in cells if is_stated(cell)}) > 1 for cells in facts)
    return is_named and len({fold(" ".join(name)) for name in names}) == 1 and not differ


def noted_in(table: Table, row: int) -> Identification | None:
    """What a row of a log or a register gives of an ID. None where that could raise no finding."""
    expiry, tin, address = (table.texts(name)[row] for name in ("id_expires_on", "tin", "address"))
    is_dated = has_figure(expiry) and not _NO_DATE.search(expiry)
    noted = Identification(
        stated={},
        evidence=RowEvidence(table, row),
        expires_on=table.formats.date(_month_end(expiry)) if is_dated else None,
        has_impossible_ssn=is_stated_number(tin) and is_impossible_ssn(tin),
        has_po_box=bool(is_po_box(address)),
    )
    return noted if noted.expires_on or noted.has_impossible_ssn or noted.has_po_box else None


def _expiry_texts(table: Table) -> Sequence[str]:
    """When each ID expires: from its column, a column of months, or the ID's own cell."""
    if table.has("id_expires_on"):
        return by_value(table.texts("id_expires_on"), _month_end)
    expiry = table.spec.by_name["id_expires_on"]
    for at, field in table.spare_fields():
        # A player's card expires too, but an "ID card" is none.
        is_of_id = says(_OF_AN_ID, [field.words])
        denied = [word for word in expiry.against if word != "card" or not is_of_id]
        if not field.sample or says(denied, [field.words]):
            continue
        is_dated = field.holds == "date" or _month_end(field.sample[0]) != field.sample[0]
        if is_dated and (
            says(expiry.hints, [field.words]) or (is_of_id and _runs_on(table, field))
        ):
            table.recast(at, "id_expires_on", Ground.CONTENT)
            return _expiry_texts(table)
        if is_of_id and (rows := _rows_marked_expired(field)):
            explain(table, at, "it marks IDs as expired")
            note = f'"{field.heading}" marks an ID as expired, and does not say since when.'
            remedy = "Export the date on which each ID expires"
            doubt_column(table, field, note, table.rows_from(rows), remedy)
    found = map(_EXPIRY_IN_CELL.search, table.texts("id_number"))
    return by_value([match[1] if match else "" for match in found], _month_end)


def _runs_on(table: Table, field: Field) -> bool:
    """Whether the column's dates go years past those of verification, as only an expiry's do."""

    def last_year(cells: Sequence[str]) -> int:
        return max(map(int, YEAR.findall(" ".join(cells[:SAMPLE]))), default=0)

    return 0 < last_year(table.texts("id_verified_on")) < last_year(field.sample) - 1


def _rows_marked_expired(field: Field) -> list[int]:
    marks: tuple[str, ...] = ("expired",)
    if field.holds == "flag":
        is_inverted = says(("valid", "current", "unexpired"), [field.words])
        marks = (
            ("n", "f") if is_inverted else ("y", "t", "x") if "expired" in field.words else marks
        )
    return [row for row, cell in enumerate(field.cells) if cell.lower().startswith(marks)]


def _month_end(text: str) -> str:
    """Turn a month such as "03/26" or "Mar 2026" into its last day. Other text stays as it is."""
    found = _MONTH.fullmatch(text)
    month = found and month_of(f"{found[1]}/20{found[2]}", None)
    return str(month.replace(day=days_in_month(month))) if month else text


def with_name(patron: PatronRecord, full_name: str) -> PatronRecord:
    first, last = first_and_last(full_name)
    return patron._replace(first_name=first, last_name=last)


def casino_tables(tables: Sequence[Table]) -> list[Table]:
    """The logs, patron lists and registers among a run's tables."""
    return [table for table in tables if table.spec.key and table.spec.key.key == "patron"]


def share_date_order(tables: Sequence[Table]) -> None:
    """Give a patron list whose dates read both ways the order of the casino's other tables."""
    ours = casino_tables(tables)
    lists = [t for t in ours if t.spec.name == "patrons" and t.conventions.day_first is None]
    for table in (table for table in lists if table.shown_order is None):
        if len(orders := {other.shown_order for other in ours} - {None}) == 1:
            table.settle_order(bool(orders.pop()))
