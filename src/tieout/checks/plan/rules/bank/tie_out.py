"""Finds money that the bank has and the ledger lacks, and the reverse (A-11)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import partial

from tieout.checks.plan.read.bank.items import BankFile, Collected, Returned
from tieout.checks.plan.read.codes import guess_method, series_of
from tieout.checks.plan.records import FAILED, FEE, PENDING, REVERSED
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.bank.deposits import Deposits, MatchedDeposit, Takings
from tieout.checks.plan.rules.bank.ledgers import Ledgers, PlanReceipt
from tieout.checks.plan.rules.bank.merging import distinct_payments
from tieout.checks.plan.rules.bank.payers import Owner
from tieout.checks.plan.rules.bank.payments import Lacking, Overstated, PaymentMatches
from tieout.checks.plan.rules.bank.payouts import payout_pieces
from tieout.checks.plan.rules.bank.unshown import (
    StatementCover,
    Unshown,
    channel_of,
    not_banked,
    not_exported,
)
from tieout.core.money import in_currency
from tieout.core.words import fold
from tieout.intake.formats import id_key

# An export of which the ledger has less than this share is a ledger of its own.
_LEDGER_SHARE = 0.2
# A credit that is returned comes back within this many days.
_RETURN_DAYS = 14
# A receipt with a mistyped amount is dated within this many days of its credit.
_MISTYPED_DAYS = 1
# How a ledger would name each processor's way of paying.
_WAYS = {"stripe": "card", "gocardless": "bank"}


class TieOut:
    """Compares the bank's money with the ledger's.

    Building it matches single payments. Match the returns next, and then call `with_statements`.
    """

    def __init__(self, files: Sequence[BankFile], ledgers: Ledgers, rules: PlanRules) -> None:
        self._files, self._ledgers, self._rules = files, ledgers, rules
        self._cover = StatementCover(files, rules.banking_days)
        self._plans = ledgers.payers.plans
        self._as_at = max((p.as_at for p in self._plans.values() if p.as_at), default=date.max)
        self.payments = distinct_payments(files)
        self.matches = PaymentMatches(ledgers.every_row, ledgers.payers)
        self.adopted: list[tuple[str, Collected]] = []
        """Payments that count on their plans as they are, since their file is itself a ledger."""
        self.unshown: list[Unshown] = []
        self.batches: list[MatchedDeposit] = []
        self.pieces: list[Takings] = []
        """What the deposits may be made of."""
        self.untied_payouts: list[Collected] = []
        """A processor's credits that no payments explain."""
        self.unbanked_payouts: list[Takings] = []
        """Payouts that an export states and the statement lacks."""
        self.in_transit: list[PlanReceipt] = []
        """Receipts too near the statement's end to be expected on it."""
        origins = sorted({p.origin for p in self.payments if not p.is_banked})
        for origin in origins:
            own = [p for p in self.payments if p.origin == origin]
            left = self.matches.by_name(own)
            if self._is_a_ledger(own, left):
                self.matches.lacking += self._adopt(left)
            else:
                self.matches.lacking += self.matches.by_amount(self.matches.posted_late(left))
        credits = self.matches.by_name([p for p in self.payments if p.is_banked])
        self._credits = self.matches.posted_late(credits)
        if not ledgers.has_receipts:
            self._credits = self._adopt(self._credits)
        for at, payment in self.matches.taken.items():
            ledgers.link(payment, self.matches.rows_like(at))

    @property
    def lacking(self) -> list[Lacking]:
        """The payments that the ledger lacks, on the days that it covers."""
        return [item for item in self.matches.lacking if item.amount > 0 and self._is_due(item)]

    def undoes_unposted(self, item: Returned) -> bool:
        """Whether the item takes back an unposted payment. If so, takes it off `lacking`."""
        if not item.removes or item.back or item.kind in ("pending", "batch"):
            return False
        for pool in (self.matches.lacking, self._credits):
            for at, lacking in enumerate(pool):
                if lacking.amount == lacking.payment.amount and self._is_undone(lacking, item):
                    if (item.day or date.min) <= self._as_at:
                        rest = lacking.amount - (item.amount or lacking.amount)
                        pool[at] = lacking._replace(amount=rest)
                    return True
        return False

    def with_statements(self, returned: set[str]) -> None:
        """Match the remaining rows to deposits. `returned` names the rows that came back."""
        rows = self.matches.rows
        self.pieces = [*self._unmatched_rows(returned), *payout_pieces(self._files)]
        # A payment that says whose it is, is no batch of other people's.
        named = [item for item in self._credits if item.owner.is_stated]
        unnamed = {id(item.payment): item for item in self._credits if not item.owner.is_stated}
        alone = [i for i in unnamed.values() if i.owner.keys and not i.payment.may_be_batch]
        credits = [item.payment for item in unnamed.values() if item not in alone]
        deposits = Deposits(credits, self.pieces, self._rules.banking_days)
        self.batches = deposits.batches
        self.matches.lacking += [*named, *alone]
        for credit in deposits.left:
            if credit.paid_out_by and not unnamed[id(credit)].owner.keys:
                self.untied_payouts.append(credit)
            elif not credit.may_be_own:
                self.matches.lacking.append(unnamed[id(credit)])
        for batch in self.batches:
            self._gap_in(batch)
        free = [self.pieces[at] for at in deposits.free]
        cover = self._cover
        self.unbanked_payouts = [
            piece
            for piece in free
            if piece.row is None and piece.deposit and cover.shows(piece.day)
        ]
        unmatched = [rows[p.row] for p in free if p.row is not None and not p.undone]
        unmatched = [row for row in unmatched if self._counts(row)]
        for file in self._files:
            absent = list(not_exported(file, unmatched, self.matches))
            self.unshown += absent
            listed = {item.rows[0].name for item in absent}
            unmatched = [row for row in unmatched if row.name not in listed]
        self.in_transit = [row for row in unmatched if cover.is_in_last_days(row.entry.day)]
        unmatched = [r for r in unmatched if cover.shows(r.entry.day) and not self._is_mistyped(r)]
        payouts = [credit.day for credit in self.untied_payouts]
        self.unshown += not_banked(unmatched, payouts, self.matches, deposits, cover)

    def _unmatched_rows(self, returned: set[str]) -> Iterator[Takings]:
        rows, taken = self.matches.rows, self.matches.taken
        seen = {_posting(rows[at]) for at in taken}
        for at, row in enumerate(rows):
            entry = row.entry
            # A row that repeats another is the account's own finding, and was never banked.
            if at in taken or entry.state in (FAILED, PENDING) or _posting(row) in seen:
                continue
            seen.add(_posting(row))
            is_gone = row.name in returned or entry.state in (REVERSED, FEE)
            yield Takings(
                day=entry.day,
                amount=entry.amount,
                currency=row.currency,
                channel=channel_of(row),
                undone=entry.amount if is_gone else row.undone,
                deposit=entry.deposit,
                row=at,
            )

    def _is_mistyped(self, row: PlanReceipt) -> bool:
        """Whether the row is its payer's credit under a wrong amount. If so, records the gap."""
        lacking, posted = self.matches.lacking, row.entry.amount
        for at, item in enumerate(lacking):
            payment, shown = item.payment, row.money(item.amount)
            is_whole = payment.is_banked and item.amount == payment.amount != posted
            is_near = abs((payment.day - row.entry.day).days) <= _MISTYPED_DAYS
            is_own = item.owner.keys == (id_key(row.plan_id),)
            if is_whole and is_near and is_own and not row.is_by_hand:
                why = f"The ledger has only {row.money(posted)} of it, in {row.entry.id}"
                lacking[at] = item._replace(amount=item.amount - posted, why=why)
                if posted > item.amount:
                    why = f"the {payment.origin} shows {shown} from its payer"
                    over = Overstated(row, posted - item.amount, why, payment)
                    self.matches.overstated.append(over)
                return True
        return False

    def _is_a_ledger(self, payments: Sequence[Collected], left: Sequence[Lacking]) -> bool:
        """Whether this processor's money is kept in its export alone."""
        if not self._ledgers.has_receipts:
            return True
        tied = [item for item in left if len(item.owner.keys) == 1]
        if not tied or len(left) < len(payments) * (1 - _LEDGER_SHARE):
            return False
        if sum(map(self.matches.may_be_posted_late, left)) * 2 > len(left):
            return False
        keys = {item.owner.keys[0] for item in tied}
        series = {series_of(name) for payment in payments for name in payment.exact} - {""}
        processor = fold(payments[0].origin.split()[0])
        posted: Counter[str] = Counter()
        for row in self.matches.rows:
            if series_of(row.entry.reference) in series or processor in channel_of(row):
                return False
            posted[id_key(row.plan_id)] += row.posted
            # The ledger is where these payers' money of that kind is kept.
            is_that_way = (guess_method(row.entry.method) or "") == _WAYS.get(processor)
            if is_that_way and id_key(row.plan_id) in keys:
                return False
        stated = [key for key in keys if self._plans[key].system_paid is not None]
        if stated:
            # A system that has only the ledger's money has not been told of this.
            differing = sum(self._plans[key].system_paid != posted[key] for key in stated)
            return differing * 2 > len(stated)
        return len(tied) > 1 or tied[0].payment.plan_id is not None

    def _adopt(self, left: Sequence[Lacking]) -> list[Lacking]:
        """Count each payment of one known plan as its receipt. Returns the others."""
        self.adopted += [(i.owner.keys[0], i.payment) for i in left if len(i.owner.keys) == 1]
        return [item for item in left if len(item.owner.keys) != 1]

    def _is_undone(self, lacking: Lacking, item: Returned) -> bool:
        payment = lacking.payment
        if not {*payment.exact}.isdisjoint(item.exact):
            return True
        if not payment.is_banked or item.amount != payment.amount or item.day is None:
            return False
        keys = self._ledgers.payers.named_in(" ".join((*item.standing, item.text)))
        is_soon = 0 <= (item.day - payment.day).days <= _RETURN_DAYS
        return is_soon and not {*keys}.isdisjoint(lacking.owner.keys)

    def _is_due(self, item: Lacking) -> bool:
        """Whether the payment came on a day that the ledger covers."""
        day, period = item.payment.day, self._ledgers.period
        plans = [self._plans[key] for key in item.owner.keys if key in self._plans]
        if not plans:
            return (period.first if period else date.min) <= day <= self._as_at
        start = period.first - timedelta(self._rules.late_start_days) if period else date.min
        return any((p.opening_date or start) <= day <= (p.as_at or self._as_at) for p in plans)

    def _counts(self, row: PlanReceipt) -> bool:
        """Whether the row is dated by its plan's as-at date."""
        plan = self._plans.get(id_key(row.plan_id))
        return row.entry.day <= ((plan and plan.as_at) or self._as_at)

    def _gap_in(self, batch: MatchedDeposit) -> None:
        """Record a deposit's gap: a surplus as unposted money, a shortfall as unshown receipts."""
        credit = batch.credit
        pieces = [self.pieces[at] for at in batch.pieces]
        rows = [self.matches.rows[p.row] for p in pieces if p.row is not None and not p.undone]
        if not batch.gap or not pieces:
            return
        money = partial(in_currency, currency=pieces[0].currency)
        why = (
            f"deposit of {credit.day} is {money(credit.amount)}, and its receipts "
            f"come to {money(credit.amount - batch.gap)}"
        )
        if batch.gap > 0:
            self.matches.lacking.append(Lacking(credit, batch.gap, Owner(), f"The {why}"))
        elif rows and any(map(self._counts, rows)):
            whole = [row for row in rows if row.entry.amount == -batch.gap]
            larger = [row for row in rows if row.entry.amount > -batch.gap]
            possible = _doubled(whole) or whole or larger or rows
            self.unshown.append(Unshown(-batch.gap, tuple(possible), f"the {why}", credit.evidence))


def _posting(row: PlanReceipt) -> tuple[object, ...]:
    """A key that is the same for two rows that post one payment."""
    entry = row.entry
    day = None if series_of(entry.reference) else entry.day
    return id_key(row.plan_id), entry.reference or entry.id, entry.amount, day


def _doubled(rows: Sequence[PlanReceipt]) -> list[PlanReceipt]:
    """The later of two equal rows on one plan, which is likelier than any other to be the extra."""
    plans = [row.plan_id for row in rows]
    return [row for at, row in enumerate(rows) if row.plan_id in plans[:at]]
