"""The receipts tables of a book, as one ledger."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cached_property, partial
from itertools import repeat
from operator import attrgetter, itemgetter, mul
from typing import Any, NamedTuple

from tieout.checks.plan.read.cells import currency_of
from tieout.checks.plan.read.codes import first_item
from tieout.checks.plan.read.index import RowsByPlan
from tieout.checks.plan.read.ledger.parts import PARTS
from tieout.checks.plan.read.postings.marks import is_set
from tieout.checks.plan.read.postings.rows import postings_of
from tieout.checks.plan.read.shared_ids import SharedIds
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
from tieout.intake.packing import packed
from tieout.tables import Table
from tieout.tables.account import Fate
from tieout.tables.coded import Coded, together
from tieout.tables.exports import Export, keep_latest

NOT_MONEY = {
    FAILED: Fate("excluded", "A-1: the ledger marks it as failed or void"),
    REVERSED: Fate("excluded", "A-1: the ledger marks it as returned"),
    PENDING: Fate("excluded", "A-1: the ledger marks it as pending"),
    FEE: Fate("excluded", "A-6: a fee is no receipt"),
}
# A row's status only moves on, so of two exports that end on one day the later has more of this.
_PROGRESS = {PENDING: -1, REVERSED: 1, FAILED: 1}
_ID = attrgetter("id")
_FIELDS = LedgerRow.__struct_fields__
_AMOUNT = _FIELDS.index("amount")


class _Columns(NamedTuple):
    """A table's columns as the fields of `LedgerRow`, for one number of decimals."""

    sources: list[Sequence[Any] | Coded[Any] | Iterator[Any]]
    """Where each of `LedgerRow`'s fields comes from. The amounts have no sign yet."""
    bad: dict[int, BadValue]
    """The rows that cannot be read."""


class ReceiptRows:
    """One receipts table, parsed column by column so that its `LedgerRow`s are quick to make."""

    def __init__(self, table: Table, plans: Sequence[Table] = ()) -> None:
        self.table = table
        self.postings = postings_of(table, plans)
        self.days = table.typed("received", table.formats.date)
        self.ids = _ids_of(table)
        self._has_money_out = any(p.sign < 0 for p in self.postings.meanings.values())
        self._has_refunds, self._has_credits = table.has("refunded"), table.has("credited")
        self._by_digits: dict[int, _Columns] = {}

    @property
    def is_numbered_from_one(self) -> bool:
        """Whether the ids are 1, 2, 3 and so on, which may only count the rows of this export."""
        return bool(self.ids) and all(id == str(row) for row, id in enumerate(self.ids, 1))

    @cached_property
    def _packed_ids(self) -> Sequence[str]:
        return packed(self.ids)

    def export(self) -> Export:
        """The table as `keep_latest` compares it with other exports of the same ledger."""
        days = [day if isinstance(day, date) else None for day in self.days]
        owners = self.table.parsed("plan_id", id_key)
        progress = sum(_PROGRESS.get(p.state, 0) * n for p, n in self.postings.counts().items())
        marked = sum(map(bool, self.table.texts("note"))) + sum(
            map(len, self.table.texts("refunded"))
        )
        # An invoice is not the payment of its day and amount.
        amounts = [
            (posting.fate, size * posting.sign if isinstance(size, int) else size)
            for size, posting in zip(self._sizes(2), self.postings, strict=True)
        ]
        return Export(self.table, self.ids, owners, days, amounts, (progress, marked))

    def entries(self, rows: Sequence[int], digits: int) -> list[LedgerRow]:
        """The `LedgerRow`s of these rows, then the refunds and credits that stand in them."""
        columns, bad = self._columns(digits)
        for row in filter(bad.__contains__, rows) if bad else ():
            raise bad[row].at(self.table.place(row))
        # Every receipt passes here, so the rows are made with no Python call for each.
        take: Any = itemgetter(*rows) if rows[1:] else lambda cells: (cells[rows[0]],)
        values = [
            map(source.meanings.__getitem__, take(source.cells))
            if type(source) is Coded
            else source
            if type(source) is repeat
            else take(source)
            for source in columns
        ]
        if self._has_money_out:
            values[_AMOUNT] = map(mul, values[_AMOUNT], [self.postings[row].sign for row in rows])
        entries = list(map(LedgerRow, *values))
        if self._has_refunds:
            entries += list(self._refunds(entries, digits))
        if self._has_credits:
            entries += list(self._credits(entries, digits))
        return entries

    def is_money(self, row: int) -> bool:
        return self.postings[row].state == SETTLED

    def bad_rows(self) -> dict[int, BadValue]:
        """The rows that cannot be read in any currency."""
        bad = self._columns(2).bad
        return {row: bad[row] for row in bad if row in self._columns(3).bad}

    def _columns(self, digits: int) -> _Columns:
        if digits in self._by_digits:
            return self._by_digits[digits]
        table, sizes = self.table, self._sizes(digits)
        parts = [self._units(name, digits) for name in PARTS if table.has(name)]
        columns: dict[str, Any] = {
            **{name: _plain(table, name) for name in ("method", "memo", "deposit")},
            **{name: _plain(table, name, _unless_blank) for name in ("note", "reference")},
            "own_note": _plain(table, "own note", _unless_blank)
            if table.has("own note")
            else repeat(None),
            "id": self._packed_ids,
            "day": self.days,
            "amount": sizes,
            "state": self.postings.map(attrgetter("state")),
            "status": self.postings.map(attrgetter("status")),
            "applied_to": table.coded("applied_to").map(first_item),
            "source": repeat(table),
            "line": range(len(table)),
            "note_lines": repeat(()),
            "other_parts": together(*parts).map(_sum_of_parts) if parts else repeat(0),
        }
        bad = _bad(sizes, "an amount is blank") | _bad(self.days, "the date is blank")
        for part in (*parts, self._units("credited", digits)):
            bad |= _bad(part, None)
        self._by_digits[digits] = _Columns([columns[name] for name in _FIELDS], bad)
        return self._by_digits[digits]

    def _units(self, column: str, digits: int) -> Coded[int | BadValue | None]:
        return self.table.typed(column, partial(self.table.formats.units, digits=digits))

    def _sizes(self, digits: int) -> Coded[int | BadValue | None]:
        """The amounts without their signs, which the postings give."""
        units = self._units("amount", digits)
        if self.table.has("interest_beside"):
            units = together(units, self._units("interest_beside", digits)).map(_with_interest)
        if self.table.has("credited"):
            # A row may hold a credit alone.
            pairs = together(units, self.table.coded("credited").map(bool))
            units = pairs.map(lambda pair: 0 if pair == (None, True) else pair[0])
        return units.map(lambda size: abs(size) if isinstance(size, int) else size)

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


def _ids_of(table: Table) -> Sequence[str]:
    """The receipt ids. One that names no single row, as "n/a" or a repeated "ACH", is blank."""
    cells = table.texts("receipt_id")
    short = Counter(filter(str.isalpha, cells))
    empty = {cell for cell, rows in short.items() if rows > 1} | {"-", "--", "n/a", "N/A"}
    return cells if empty.isdisjoint(cells) else ["" if cell in empty else cell for cell in cells]


def _plain(table: Table, column: str, clean: Callable[[str], str] | None = None) -> object:
    """A column of text, in the form that is quickest to take rows from."""
    cells = table.coded(column)
    cleaned = cells.map(clean) if clean else cells
    if len(cleaned.meanings) == 1:
        return repeat(cleaned[0])
    return cells.cells if cleaned.meanings == cells.meanings else cleaned


def _unless_blank(cell: str) -> str:
    return "" if is_blank(cell) else cell


def _with_interest(pair: tuple[Any, ...]) -> int | BadValue | None:
    principal: int | BadValue | None = pair[0]
    interest: int | BadValue | None = pair[1]
    if interest is None or isinstance(principal, BadValue):
        return principal
    return interest if isinstance(interest, BadValue) else (principal or 0) + interest


def _sum_of_parts(parts: Sequence[object]) -> int:
    return sum(abs(part) for part in parts if isinstance(part, int))


def _bad(values: Coded[object], if_blank: str | None) -> dict[int, BadValue]:
    """The error of each row with a bad value. A blank is one too, if `if_blank` gives a cause."""
    blank = BadValue(if_blank, "Fill it in and check it again") if if_blank else None
    errors = values.map(lambda v: blank if v is None else v if isinstance(v, BadValue) else None)
    return {row: error for row in errors.rows_where(bool) if (error := errors[row])}


class ReceiptTables:
    """All the receipts tables. A row that stands in several exports is taken from the latest."""

    def __init__(self, tables: Sequence[Table], plans: Sequence[Table]) -> None:
        self._rows = {table: ReceiptRows(table, plans) for table in tables}
        numbered = [rows for rows in self._rows.values() if rows.is_numbered_from_one]
        if len({rows.days[0] for rows in numbered}) > 1:
            for rows in numbered:
                rows.ids = [""] * len(rows.ids)
        # A list of refunds or voids speaks of the ledger's rows, and is no later export of them.
        kinds: defaultdict[frozenset[str], list[Table]] = defaultdict(list)
        for table in tables:
            kinds[frozenset(table.coded("listed_as").meanings) - {"", "payment"}].append(table)
        ordered = [
            table
            for _, alike in sorted(kinds.items(), key=lambda kind: sorted(kind[0]))
            for table in (
                keep_latest([self._rows[t].export() for t in alike]) if alike[1:] else alike
            )
        ]
        self.indexes = [RowsByPlan(table) for table in ordered]
        self._with_currency = [index for index in self.indexes if index.table.has("currency")]
        self.by_day: Counter[date] = Counter()
        """How many rows each day has."""
        self.first_end = date.max
        """The last day of the table that ends first."""
        for table in ordered:
            rows = self._rows[table]
            days = rows.days.counts()
            days.subtract(rows.days[row] for row in table.fates)
            own = {day: n for day, n in days.items() if n and isinstance(day, date)}
            self.by_day.update(own)
            self.first_end = min(self.first_end, max(own, default=date.max))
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
                if index in self._with_currency:
                    _require_currency(index, key, currency)
                entries += self._rows[index.table].entries(index.sound_rows(key), digits)
        return entries if all(map(_ID, entries)) else _named(entries, digits)

    @property
    def has_payments(self) -> bool:
        postings = (p for rows in self._rows.values() for p in rows.postings.meanings.values())
        return any(posting.state in (SETTLED, REVERSED) for posting in postings)

    def currency(self, key: str) -> str | None:
        """The first currency that the plan's receipts state."""
        for index in self._with_currency:
            for _, code in _currencies(index, key):
                return code
        return None

    def account_for_rows(self) -> None:
        """Tell each table which rows are unread, and which the ledger's own marks leave out."""
        for table, rows in self._rows.items():
            for row, error in rows.bad_rows().items():
                table.fates.setdefault(row, Fate("unread", error.cause))
            states = rows.postings.map(attrgetter("state"))
            for state, fate in NOT_MONEY.items():
                table.leave_out(states.rows_where(state.__eq__), fate)


def _named(entries: Sequence[LedgerRow], digits: int) -> list[LedgerRow]:
    """The entries, with each blank id replaced by the amount and date, which all exports share."""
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
