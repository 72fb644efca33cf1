"""The receipts tables of a book, as one ledger."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from operator import itemgetter
from typing import Any

from tieout.checks.plan.read.cells import currency_of
from tieout.checks.plan.read.codes import first_item
from tieout.checks.plan.read.index import RowsByPlan
from tieout.checks.plan.read.postings import is_set, postings_of
from tieout.checks.plan.read.shared_ids import SharedIds
from tieout.checks.plan.read.votes import PARTS
from tieout.checks.plan.records import (
    CREDIT,
    FAILED,
    FEE,
    PENDING,
    REFUND,
    REVERSED,
    SETTLED,
    LedgerRow,
)
from tieout.core.dates import Period
from tieout.core.errors import BadValue, Unreadable
from tieout.core.money import digits_of, from_units
from tieout.intake.formats import id_key, is_blank
from tieout.tables import Table
from tieout.tables.account import Fate
from tieout.tables.exports import Export, keep_latest

_NOT_MONEY = {
    FAILED: Fate("excluded", "A-1: the ledger marks it as failed or void"),
    REVERSED: Fate("excluded", "A-1: the ledger marks it as returned"),
    PENDING: Fate("excluded", "A-1: the ledger marks it as pending"),
    FEE: Fate("excluded", "A-6: a fee is no receipt"),
}
# A row's status only moves on, so of two exports that end on one day the later has more of this.
_PROGRESS = {PENDING: -1, REVERSED: 1, FAILED: 1}


class ReceiptRows:
    """One table, as the columns of `LedgerRow`."""

    def __init__(self, table: Table) -> None:
        self.table = table
        postings = postings_of(table)
        self.states = [posting.state for posting in postings]
        self._signs = [posting.sign for posting in postings]
        self._statuses = [posting.status for posting in postings]
        self.days = table.days("received")
        self.ids = _without(table.texts("receipt_id"), no_digit=True)
        self._by_digits: dict[int, tuple[list[Sequence[Any]], dict[int, BadValue]]] = {}

    @property
    def is_numbered_from_one(self) -> bool:
        """Such ids may only count the rows of each export."""
        return bool(self.ids) and all(id == str(row) for row, id in enumerate(self.ids, 1))

    def export(self) -> Export:
        days = [day if isinstance(day, date) else None for day in self.days]
        owners = self.table.parsed("plan_id", id_key)
        progress = sum(_PROGRESS.get(state, 0) for state in self.states)
        marked = sum(map(bool, self.table.texts("note"))) + sum(
            map(len, self.table.texts("refunded"))
        )
        return Export(self.table, self.ids, owners, days, self._amounts(2), (progress, marked))

    def entries(self, rows: Sequence[int], digits: int) -> list[LedgerRow]:
        columns, bad = self._columns(digits)
        for row in filter(bad.__contains__, rows) if bad else ():
            raise bad[row].at(self.table.place(row))
        if len(rows) == 1:
            entries = [LedgerRow._make([cells[rows[0]] for cells in columns])]
        else:
            entries = list(map(LedgerRow._make, zip(*map(itemgetter(*rows), columns), strict=True)))
        if self.table.has("refunded"):
            entries += list(self._refunds(entries, digits))
        if self.table.has("credited"):
            entries += list(self._credits(entries, digits))
        return entries

    def is_money(self, row: int) -> bool:
        return self.states[row] == SETTLED

    def bad_rows(self) -> dict[int, BadValue]:
        """The rows that cannot be read in any currency."""
        bad = self._columns(2)[1]
        return {row: bad[row] for row in bad if row in self._columns(3)[1]}

    def _columns(self, digits: int) -> tuple[list[Sequence[Any]], dict[int, BadValue]]:
        if digits not in self._by_digits:
            table, amounts = self.table, self._amounts(digits)
            parts = [table.units(n, digits) for n in PARTS if table.has(n)]
            items = {text: first_item(text) for text in set(table.texts("applied_to"))}
            columns: dict[str, Sequence[Any]] = {
                **{name: table.texts(name) for name in ("method", "memo", "deposit")},
                **{name: _without(table.texts(name)) for name in ("note", "reference")},
                "id": self.ids,
                "day": self.days,
                "amount": amounts,
                "state": self.states,
                "status": self._statuses,
                "applied_to": list(map(items.__getitem__, table.texts("applied_to"))),
                "source": [table] * len(table),
                "line": range(len(table)),
                "note_lines": [()] * len(table),
                "other_parts": list(map(_sum_of_parts, *parts)) if parts else bytes(len(table)),
            }
            bad = _bad(amounts, "an amount is blank") | _bad(self.days, "the date is blank")
            for part in (
                *parts,
                *([table.units("credited", digits)] if table.has("credited") else ()),
            ):
                bad |= _bad(part, None)
            self._by_digits[digits] = [columns[name] for name in LedgerRow._fields], bad
        return self._by_digits[digits]

    def _amounts(self, digits: int) -> Sequence[int | BadValue | None]:
        """Money in is positive, whichever way the table writes it."""
        units = self.table.units("amount", digits)
        if self.table.has("interest_beside"):
            pairs = zip(units, self.table.units("interest_beside", digits), strict=True)
            units = [i if isinstance(i, BadValue) else _plus(u, i) for u, i in pairs]
        if self.table.has("credited"):
            # A row may hold a credit alone.
            credits = self.table.texts("credited")
            units = [0 if u is None and c else u for u, c in zip(units, credits, strict=True)]
        turned = {
            (size, sign): abs(size) * sign if isinstance(size, int) else size
            for size, sign in set(zip(units, self._signs, strict=True))
        }
        return list(map(turned.__getitem__, zip(units, self._signs, strict=True)))

    def _credits(self, entries: Sequence[LedgerRow], digits: int) -> Iterator[LedgerRow]:
        """A discount or a write-off that stands beside a receipt's amount."""
        units = self.table.units("credited", digits)
        for entry in entries:
            if entry.state == SETTLED and isinstance(size := units[entry.line], int) and size:
                name = entry.id and f"{entry.id} credit"
                bare = entry._replace(memo="", note="", reference="", other_parts=0)
                yield bare._replace(id=name, amount=abs(size), state=CREDIT, status="credit")

    def _refunds(self, entries: Sequence[LedgerRow], digits: int) -> Iterator[LedgerRow]:
        """A refund that stands in a receipt's own row, unless it has a row of its own too."""
        table, cells = self.table, self.table.texts("refunded")
        posted = [-entry.amount for entry in entries if entry.state == REFUND]
        for entry in entries:
            if entry.state != SETTLED or not is_set(table, cell := cells[entry.line]):
                continue
            try:
                amount = entry.amount if cell.isalpha() else abs(table.formats.units(cell, digits))
            except BadValue as error:
                raise error.at(table.place(entry.line)) from error
            if amount in posted:
                posted.remove(amount)
            else:
                yield entry._replace(
                    amount=-amount, state=REFUND, status="refunded", memo="", note="", other_parts=0
                )


def _without(cells: Sequence[str], *, no_digit: bool = False) -> Sequence[str]:
    """The cells, with "n/a" made blank; and, for ids, words such as "ACH" that name no one row."""
    if no_digit:
        repeated = Counter(filter(str.isalpha, cells))
        empty = {cell for cell, rows in repeated.items() if rows > 1} | {"-", "--", "n/a", "N/A"}
        empty = empty if not empty.isdisjoint(cells) else set()
    else:
        empty = {cell for cell in set(cells) if cell and is_blank(cell)}
    return ["" if cell in empty else cell for cell in cells] if empty else cells


def _plus(principal: int | BadValue | None, interest: int | None) -> int | BadValue | None:
    if interest is None or isinstance(principal, BadValue):
        return principal
    return (principal or 0) + interest


def _sum_of_parts(*parts: int | BadValue | None) -> int:
    return sum(abs(part) for part in parts if isinstance(part, int))


def _bad(values: Sequence[object], if_blank: str | None) -> dict[int, BadValue]:
    blank = BadValue(if_blank, "Fill it in and check it again") if if_blank else None
    errors = {
        value: error
        for value in set(values)
        if isinstance(error := blank if value is None else value, BadValue)
    }
    return {row: errors[v] for row, v in enumerate(values) if v in errors} if errors else {}


class ReceiptTables:
    """A row that stands in several exports is taken from the latest."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self._rows = {table: ReceiptRows(table) for table in tables}
        numbered = [rows for rows in self._rows.values() if rows.is_numbered_from_one]
        if len({rows.days[0] for rows in numbered}) > 1:
            for rows in numbered:
                rows.ids = [""] * len(rows.ids)
        # A list of refunds or voids speaks of the ledger's rows, and is no later export of them.
        kinds: defaultdict[frozenset[str], list[Table]] = defaultdict(list)
        for table in tables:
            kinds[frozenset(table.texts("listed_as")) - {"", "payment"}].append(table)
        ordered = [
            table
            for _, alike in sorted(kinds.items(), key=lambda kind: sorted(kind[0]))
            for table in (
                keep_latest([self._rows[t].export() for t in alike]) if alike[1:] else alike
            )
        ]
        self.indexes = [RowsByPlan(table) for table in ordered]
        self.by_day: Counter[date] = Counter()
        """How many rows each day has."""
        for table in ordered:
            rows = self._rows[table]
            days = Counter(rows.days)
            days.subtract(rows.days[row] for row in table.fates)
            self.by_day.update({d: n for d, n in days.items() if n and isinstance(d, date)})
        self.period = Period(min(self.by_day), max(self.by_day)) if self.by_day else None
        self.shared = SharedIds(
            {table: self._rows[table].ids for table in ordered},
            lambda table, row: self._rows[table].is_money(row),
        )

    def entries(self, key: str, currency: str | None) -> list[LedgerRow]:
        digits = digits_of(currency)
        entries: list[LedgerRow] = []
        for index in self.indexes:
            if key in index.rows:
                if index.table.has("currency"):
                    _require_currency(index, key, currency)
                entries += self._rows[index.table].entries(index.sound_rows(key), digits)
        return entries if all(map(_ID, entries)) else _named(entries, digits)

    def currency(self, key: str) -> str | None:
        """The first currency that the plan's receipts state."""
        for index in self.indexes:
            if index.table.has("currency"):
                for _, code in _currencies(index, key):
                    return code
        return None

    def account_for_rows(self) -> None:
        """Tell each table which rows are unread, and which the ledger's own marks leave out."""
        for table, rows in self._rows.items():
            for row, error in rows.bad_rows().items():
                table.fates.setdefault(row, Fate("unread", error.cause))
            for state in _NOT_MONEY.keys() & set(rows.states):
                own = (row for row, each in enumerate(rows.states) if each == state)
                table.leave_out(own, _NOT_MONEY[state])


_ID = itemgetter(LedgerRow._fields.index("id"))


def _named(entries: Sequence[LedgerRow], digits: int) -> list[LedgerRow]:
    """A row with no id is known by its date and amount, which every export of it shares."""
    seen: Counter[str] = Counter()
    names: dict[tuple[object, int], str] = {}
    named = []
    for entry in entries:
        if not entry.id and (entry.source, entry.line) not in names:
            name = f"{from_units(entry.amount, digits)} on {entry.day}"
            seen[name] += 1
            names[entry.source, entry.line] = name if seen[name] == 1 else f"{name} ({seen[name]})"
        named.append(entry if entry.id else entry._replace(id=names[entry.source, entry.line]))
    return named


def _currencies(index: RowsByPlan, key: str) -> Iterator[tuple[int, str]]:
    texts = index.table.texts("currency")
    for row in index.sound_rows(key):
        try:
            code = currency_of(texts[row])
        except BadValue as error:
            raise error.at(index.table.place(row)) from error
        if code:
            yield row, code


def _require_currency(index: RowsByPlan, key: str, currency: str | None) -> None:
    for row, code in _currencies(index, key):
        if code != currency:
            raise Unreadable(
                index.table.place(row),
                f"the receipt is in {code} and its plan in {currency}, and tieout converts nothing",
                "Give the amount that was credited, in the plan's currency",
            )
