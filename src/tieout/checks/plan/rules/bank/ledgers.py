"""Finds the ledger rows that a reference could mean, in account files and in the book."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from tieout.checks.contract import Context
from tieout.checks.plan.read.bank.items import Collected
from tieout.checks.plan.read.book import Book
from tieout.checks.plan.read.cells import default_as_at
from tieout.checks.plan.read.codes import is_by_hand
from tieout.checks.plan.read.columns import PLANS
from tieout.checks.plan.read.contracts import payer_of
from tieout.checks.plan.records import (
    CREDIT,
    FEE,
    REFUND,
    REVERSAL,
    REVERSED,
    SETTLED,
    Account,
    LedgerRow,
)
from tieout.checks.plan.rules.bank.payers import KnownPlan, Payers, tokens
from tieout.checks.plan.rules.ledger import taken_back
from tieout.core.dates import Period
from tieout.core.errors import Unreadable
from tieout.core.money import in_currency
from tieout.intake.formats import id_key


class PlanReceipt(NamedTuple):
    """A ledger row with its plan, for matching to the bank's files."""

    plan_id: str
    currency: str | None
    entry: LedgerRow
    has_account: bool = True
    """False for a receipt whose plan is not in the run."""
    undone: int = 0
    """What the ledger's own negative rows take from it."""

    @property
    def name(self) -> str:
        return f"{self.entry.id} of {self.entry.day} on {self.plan_id}"

    @property
    def posted(self) -> int:
        """What it adds to paid to date by the ledger's own marks."""
        entry = self.entry
        return max(entry.amount - self.undone - entry.other_parts, 0) * (entry.state == SETTLED)

    @property
    def is_by_hand(self) -> bool:
        return is_by_hand(self.entry.method)

    def money(self, units: int) -> Decimal:
        return in_currency(units, self.currency)


class _PlanLedger(NamedTuple):
    """One plan's rows, from an account file or from the book."""

    plan_id: str
    currency: str | None
    entries: Sequence[LedgerRow]
    has_account: bool = True

    def receipts(self) -> Iterator[PlanReceipt]:
        plan_id, currency, entries, has_account = self
        undone = taken_back(entries)
        for row, entry in enumerate(entries):
            if entry.amount > 0 and entry.state != CREDIT:
                yield PlanReceipt(plan_id, currency, entry, has_account, undone=undone.get(row, 0))


class Ledgers:
    """Every receipt of the run, looked up by reference, plan, payer or amount.

    Only the `references` that returned items quote are indexed in advance.
    """

    def __init__(
        self, files: Sequence[Account], book: Book, references: Collection[str], context: Context
    ) -> None:
        self.has_receipts = bool(files or book.receipts.indexes)
        self._context = context
        self._adopted: defaultdict[str, list[PlanReceipt]] = defaultdict(list)
        self._posting: defaultdict[str, list[PlanReceipt]] = defaultdict(list)
        """By a collected payment's reference, the rows that were matched to that payment."""
        self._book = book
        self._wanted = set(map(id_key, references))
        self._files: defaultdict[str, list[Account]] = defaultdict(list)
        self._on_rows: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._on_plans: defaultdict[str, dict[str, None]] = defaultdict(dict)
        """These two give the plans that have a reference: on some row, or as their own."""
        self._rows: dict[str, list[PlanReceipt]] = {}
        for account in files:
            self._files[id_key(account.plan_id)].append(account)
            on_rows = [name for entry in account.entries for name in (entry.id, entry.reference)]
            self._index(account.plan_id, on_rows, (account.plan_id,))
        for index in book.indexes[PLANS.name]:
            for _, cells, _ in index.table.scan("plan_id", "account", "mandate"):
                self._index(cells[0], (), cells)
        for index in book.receipts.indexes:
            for _, cells, _ in index.table.scan("receipt_id", "reference", "mandate", "plan_id"):
                receipt_id, reference, mandate, plan_id = cells
                self._index(plan_id, (receipt_id, reference), (mandate, plan_id))

    def quoting(self, references: Sequence[str]) -> list[PlanReceipt]:
        """The rows whose own id or reference is one of these."""
        keys = set(map(id_key, references))
        return [
            row
            for row in self._of_plans(self._on_rows, references)
            if id_key(row.entry.id) in keys or id_key(row.entry.reference) in keys
        ] or list(dict.fromkeys(row for key in sorted(keys) for row in self._posting.get(key, ())))

    def link(self, payment: Collected, rows: Sequence[PlanReceipt]) -> None:
        """Record the rows that post a payment, so that its references find them."""
        for key in self._wanted.intersection(map(id_key, payment.exact)):
            self._posting[key] += rows

    def under(self, references: Sequence[str]) -> list[PlanReceipt]:
        """The rows of the plans whose id, account or mandate is one of these."""
        return list(self._of_plans(self._on_plans, references))

    def named_in(self, text: str) -> list[PlanReceipt]:
        """The rows whose reference, or else whose plan or payer, a statement's words name."""
        if not text or not (self.has_receipts or self._adopted):
            return []
        quoted = [row for word in tokens(text) for row in self._by_reference.get(id_key(word), ())]
        return quoted or [row for key in self.payers.named_in(text) for row in self._receipts(key)]

    def of_size(self, amount: int) -> list[PlanReceipt]:
        return [row for row in self._by_amount.get(amount, ()) if row.entry.state != FEE]

    def receipts_of(self, keys: Sequence[str]) -> list[PlanReceipt]:
        return [row for key in keys for row in self._receipts(key)]

    def entries_of_size(self, amount: int, keys: Sequence[str]) -> list[LedgerRow]:
        """The refunds and reversals of this amount on these plans, or on any if none is given."""
        return [entry for key, entry in self._taken_off.get(amount, ()) if not keys or key in keys]

    def answers_for(self, day: date, keys: Sequence[str]) -> bool:
        """Whether the day lies between the start of the ledgers and the plans' as-at date."""
        plans = [self.payers.plans[key] for key in keys] or self.payers.plans.values()
        has_begun = self.period is None or self.period.first <= day
        return has_begun and any(day <= (plan.as_at or date.max) for plan in plans)

    def adopt(self, key: str, entry: LedgerRow, names: Sequence[str]) -> None:
        """Add a row from an export that is itself a ledger."""
        plan = self.payers.plans[key]
        self._adopted[key].append(PlanReceipt(plan.plan_id, plan.currency, entry))
        self._index(plan.plan_id, (entry.id,), names)

    def as_at(self, row: PlanReceipt) -> date | None:
        plan = self._known(id_key(row.plan_id))
        return plan and plan.as_at

    @cached_property
    def payers(self) -> Payers:
        return Payers(filter(None, map(self._known, {**self._book.plans, **self._files})))

    @cached_property
    def every_row(self) -> list[PlanReceipt]:
        """Each positive row that is or may be money, in order of date."""
        keys = dict.fromkeys(key for index in self._book.receipts.indexes for key in index.rows)
        rows = [row for key in {**keys, **self._files} for row in self._plan_rows(key)]
        return sorted(rows, key=lambda row: (row.entry.day, row.plan_id))

    @cached_property
    def period(self) -> Period | None:
        """The days that the ledgers cover: as the user states, or else from first to last row."""
        rows = self.every_row
        return self._context.covers or (
            Period(rows[0].entry.day, rows[-1].entry.day) if rows else None
        )

    @cached_property
    def _by_amount(self) -> dict[int, list[PlanReceipt]]:
        rows = defaultdict(list)
        for row in self.every_row:
            rows[row.entry.amount].append(row)
        return rows

    @cached_property
    def _taken_off(self) -> dict[int, list[tuple[str, LedgerRow]]]:
        rows = defaultdict(list)
        for key in self.payers.plans:
            for ledger in self._ledgers_of(key):
                for entry in ledger.entries:
                    if entry.state in (REFUND, REVERSAL, REVERSED):
                        rows[abs(entry.amount)].append((key, entry))
        return rows

    @cached_property
    def _by_reference(self) -> dict[str, list[PlanReceipt]]:
        rows = defaultdict(list)
        for row in self.every_row:
            if row.entry.reference and row.entry.state != FEE:
                rows[id_key(row.entry.reference)].append(row)
        return rows

    def _known(self, key: str) -> KnownPlan | None:
        for account in self._files.get(key, ())[-1:]:
            return KnownPlan(account.plan_id, currency=account.currency, as_at=account.as_at)
        if key not in self._book.plans:
            return None
        try:
            cells, _ = self._book.plan_row(key)
            has_opening = bool(cells.text("opening_paid"))
            start = self._book.receipts.period.first if self._book.receipts.period else None
            return KnownPlan(
                plan_id=cells.text("plan_id"),
                names=(cells.text("account"), cells.text("mandate")),
                payer_name=payer_of(cells),
                currency=cells.currency,
                as_at=cells.day("as_at") or default_as_at(self._context),
                opening_date=cells.day("opening_date") or (start if has_opening else None),
                system_paid=cells.money("system_paid_to_date", signed=True),
            )
        except Unreadable:
            # An account that cannot be read says so in its own result.
            return KnownPlan(self._book.plan_id(key))

    def _index(self, plan_id: str, on_rows: Sequence[str], on_plan: Sequence[str]) -> None:
        for names, plans in ((on_rows, self._on_rows), (on_plan, self._on_plans)):
            for name in names:
                if name and (key := id_key(name)) in self._wanted:
                    plans[key][id_key(plan_id)] = None

    def _of_plans(
        self, plans: dict[str, dict[str, None]], references: Sequence[str]
    ) -> Iterator[PlanReceipt]:
        for key in dict.fromkeys(key for name in references for key in plans.get(id_key(name), ())):
            yield from self._receipts(key)

    def _receipts(self, key: str) -> list[PlanReceipt]:
        rows = [row for row in self._plan_rows(key) if row.entry.state != FEE]
        return rows + self._adopted.get(key, [])

    def _plan_rows(self, key: str) -> list[PlanReceipt]:
        if key not in self._rows:
            # One row may stand both in an account file and in the book.
            rows: dict[tuple[str, int], PlanReceipt] = {}
            for row in (r for ledger in self._ledgers_of(key) for r in ledger.receipts()):
                rows.setdefault((row.name, row.entry.amount), row)
            self._rows[key] = list(rows.values())
        return self._rows[key]

    def _ledgers_of(self, key: str) -> Iterator[_PlanLedger]:
        for account in self._files.get(key, ()):
            yield _PlanLedger(account.plan_id, account.currency, account.entries)
        # An account that cannot be read says so in its own result.
        with suppress(Unreadable):
            currency = self._book.currency(key)
            if entries := self._book.entries(key, currency):
                yield _PlanLedger(
                    self._book.plan_id(key), currency, entries, key in self._book.plans
                )
