"""Both directions of the bank: money that the ledger lacks, and the reverse (A-11)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from tieout.checks.plan.read.bank.items import BankFile, Collected, Returned
from tieout.checks.plan.read.codes import guess_method
from tieout.checks.plan.records import FAILED, FEE, PENDING, REVERSED
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.bank.deposits import Deposits, MatchedDeposit, Takings
from tieout.checks.plan.rules.bank.ledgers import Ledgers, PlanReceipt
from tieout.checks.plan.rules.bank.merging import distinct_payments
from tieout.checks.plan.rules.bank.payers import Owner
from tieout.checks.plan.rules.bank.payouts import payout_pieces
from tieout.checks.plan.rules.bank.postings import Lacking, Overstated, Postings, series_of
from tieout.core.dates import Period
from tieout.core.evidence import Evidence
from tieout.core.words import fold
from tieout.intake.formats import id_key

# An export of which the ledger has less than this share is a ledger of its own.
_LEDGER_SHARE = 0.2
# A way of paying goes through an export, or to a bank account, where this share of it is found.
_EXPORT_SHARE, _BANK_SHARE = 0.8, 0.5
_FEWEST_TO_JUDGE = 4
# Statements this far apart leave out only a weekend or a holiday.
_NO_BUSINESS = timedelta(4)
_RETURN_DAYS = 14
_SLIP_DAYS = 1
_WAYS = {"stripe": "card", "gocardless": "bank"}


class Unshown(NamedTuple):
    """Money on the ledger that a file covering its date does not show."""

    amount: int
    rows: tuple[PlanReceipt, ...]
    """The receipt, or each that it could be."""
    why: str
    evidence: tuple[Evidence, ...] = ()
    is_channel: bool = False
    """All these rows are missing, as when one way of paying goes to another account."""


class TieOut:
    """Processors come first. Returns are matched next, and then `with_statements` ends the work."""

    def __init__(self, files: Sequence[BankFile], ledgers: Ledgers, rules: PlanRules) -> None:
        self._files, self._ledgers, self._rules = files, ledgers, rules
        self._plans = ledgers.payers.plans
        self._as_at = max((p.as_at for p in self._plans.values() if p.as_at), default=date.max)
        self.payments = distinct_payments(files)
        self.postings = Postings(ledgers.every_row, ledgers.payers)
        self.adopted: list[tuple[str, Collected]] = []
        """Payments that count on their plans as they are, since their file is itself a ledger."""
        self.unshown: list[Unshown] = []
        self.batches: list[MatchedDeposit] = []
        self.pieces: list[Takings] = []
        self.untied_payouts: list[Collected] = []
        self.unbanked_payouts: list[Takings] = []
        self.in_transit: list[PlanReceipt] = []
        origins = sorted({p.origin for p in self.payments if not p.is_banked})
        for origin in origins:
            own = [p for p in self.payments if p.origin == origin]
            left = self.postings.by_name(own)
            is_ledger = self._is_a_ledger(own, left)
            self.postings.lacking += (
                self._adopt(left)
                if is_ledger
                else self.postings.by_amount(self.postings.posted_late(left))
            )
        credits = self.postings.by_name([p for p in self.payments if p.is_banked])
        self._credits = self.postings.posted_late(credits)
        if not ledgers.has_receipts:
            self._credits = self._adopt(self._credits)
        for at, payment in self.postings.taken.items():
            ledgers.link(payment, self.postings.rows_like(at))

    @property
    def lacking(self) -> list[Lacking]:
        return [item for item in self.postings.lacking if item.amount > 0 and self._is_due(item)]

    def undoes_unposted(self, item: Returned) -> bool:
        """A payment that came and went, and that the ledger never had, leaves nothing to post."""
        if not item.removes or item.back or item.kind in ("pending", "batch"):
            return False
        for pool in (self.postings.lacking, self._credits):
            for at, lacking in enumerate(pool):
                if lacking.amount == lacking.payment.amount and self._is_undone(lacking, item):
                    if (item.day or date.min) <= self._as_at:
                        pool[at] = lacking._replace(
                            amount=lacking.amount - (item.amount or lacking.amount)
                        )
                    return True
        return False

    def with_statements(self, returned: set[str]) -> None:
        """`returned` names the rows that a returned item is about."""
        rows, taken = self.postings.rows, self.postings.taken
        seen = {_posting(rows[at]) for at in taken}
        for at, row in enumerate(rows):
            if at in taken or row.entry.state in (FAILED, PENDING):
                continue
            # A row that repeats another is the account's own finding, and was never banked.
            if _posting(row) in seen:
                continue
            seen.add(_posting(row))
            is_gone = row.name in returned or row.entry.state in (REVERSED, FEE)
            undone = row.entry.amount if is_gone else row.undone
            entry = row.entry
            piece = Takings(
                day=entry.day,
                amount=entry.amount,
                currency=row.currency,
                channel=_channel(row),
                undone=undone,
                deposit=entry.deposit,
                row=at,
            )
            self.pieces.append(piece)
        self.pieces += payout_pieces(self._files)
        # A payment that says whose it is, is no batch of other people's.
        named = [item for item in self._credits if item.owner.is_stated]
        unnamed = {id(item.payment): item for item in self._credits if not item.owner.is_stated}
        alone = [i for i in unnamed.values() if i.owner.keys and not i.payment.may_be_batch]
        credits = [item.payment for item in unnamed.values() if item not in alone]
        deposits = Deposits(credits, self.pieces, self._rules.banking_days)
        self.batches = deposits.batches
        self.postings.lacking += [*named, *alone]
        for credit in deposits.left:
            if credit.paid_out_by and not unnamed[id(credit)].owner.keys:
                self.untied_payouts.append(credit)
            elif not credit.may_be_own:
                self.postings.lacking.append(unnamed[id(credit)])
        for batch in self.batches:
            self._gap_in(batch)
        free = [self.pieces[at] for at in deposits.free]
        periods = _joined([period for file in self._files for period in _whole_periods(file)])
        self.unbanked_payouts = [
            piece
            for piece in free
            if piece.row is None and piece.deposit and self._is_covered(piece.day, periods)
        ]
        unmatched = [rows[p.row] for p in free if p.row is not None and not p.undone]
        unmatched = self._not_exported([row for row in unmatched if self._counts(row)])
        self._not_banked([row for row in unmatched if not self._is_a_slip(row, periods)], periods)

    def _is_a_slip(self, row: PlanReceipt, periods: Sequence[Period]) -> bool:
        """A receipt that the bank lacks, and its payer's credit of that day, are one mistyped."""
        lacking, posted = self.postings.lacking, row.entry.amount
        for at, item in enumerate(lacking if self._is_covered(row.entry.day, periods) else ()):
            payment, shown = item.payment, row.money(item.amount)
            is_whole = payment.is_banked and item.amount == payment.amount != posted
            is_near = abs((payment.day - row.entry.day).days) <= _SLIP_DAYS
            if (
                is_whole
                and is_near
                and item.owner.keys == (id_key(row.plan_id),)
                and not row.is_by_hand
            ):
                why = f"The ledger has only {row.money(posted)} of it, in {row.entry.id}"
                lacking[at] = item._replace(amount=item.amount - posted, why=why)
                if posted > item.amount:
                    why = f"the {payment.origin} shows {shown} from its payer"
                    over = Overstated(row, posted - item.amount, why, payment)
                    self.postings.overstated.append(over)
                return True
        return False

    def _is_a_ledger(self, payments: Sequence[Collected], left: Sequence[Lacking]) -> bool:
        """Whether this processor's money is kept in its export alone."""
        if not self._ledgers.has_receipts:
            return True
        tied = [item for item in left if len(item.owner.keys) == 1]
        if not tied or len(left) < len(payments) * (1 - _LEDGER_SHARE):
            return False
        if sum(map(self.postings.may_be_posted_late, left)) * 2 > len(left):
            return False
        keys = {item.owner.keys[0] for item in tied}
        series = {series_of(name) for payment in payments for name in payment.exact} - {""}
        processor = fold(payments[0].origin.split()[0])
        posted: Counter[str] = Counter()
        for row in self.postings.rows:
            if series_of(row.entry.reference) in series or processor in _channel(row):
                return False
            posted[id_key(row.plan_id)] += row.posted
            # The ledger is where these payers' money of that kind is kept.
            if id_key(row.plan_id) in keys and (guess_method(row.entry.method) or "") == _WAYS.get(
                processor
            ):
                return False
        stated = [key for key in keys if self._plans[key].system_paid is not None]
        if stated:
            # A system that has only the ledger's money has not been told of this.
            return sum(self._plans[key].system_paid != posted[key] for key in stated) * 2 > len(
                stated
            )
        return len(tied) > 1 or tied[0].payment.plan_id is not None

    def _adopt(self, left: Sequence[Lacking]) -> list[Lacking]:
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
        """Whether it came within the days that the ledger answers for."""
        day, period = item.payment.day, self._ledgers.period
        plans = [self._plans[key] for key in item.owner.keys if key in self._plans]
        if not plans:
            return (period.first if period else date.min) <= day <= self._as_at
        start = period.first - timedelta(self._rules.late_start_days) if period else date.min
        return any((p.opening_date or start) <= day <= (p.as_at or self._as_at) for p in plans)

    def _counts(self, row: PlanReceipt) -> bool:
        plan = self._plans.get(id_key(row.plan_id))
        return row.entry.day <= ((plan and plan.as_at) or self._as_at)

    def _gap_in(self, batch: MatchedDeposit) -> None:
        credit = batch.credit
        pieces = [self.pieces[at] for at in batch.pieces]
        rows = [self.postings.rows[p.row] for p in pieces if p.row is not None and not p.undone]
        if not batch.gap or not pieces:
            return
        money = self.postings.rows[pieces[0].row or 0].money
        why = (
            f"deposit of {credit.day} is {money(credit.amount)}, and its receipts "
            f"come to {money(credit.amount - batch.gap)}"
        )
        if batch.gap > 0:
            self.postings.lacking.append(Lacking(credit, batch.gap, Owner(), f"The {why}"))
        elif rows and any(map(self._counts, rows)):
            whole = [row for row in rows if row.entry.amount == -batch.gap]
            larger = [row for row in rows if row.entry.amount > -batch.gap]
            possible = _doubled(whole) or whole or larger or rows
            self.unshown.append(Unshown(-batch.gap, tuple(possible), f"the {why}", credit.evidence))

    def _not_exported(self, unmatched: list[PlanReceipt]) -> list[PlanReceipt]:
        """List the rows that a processor's export should have, and give back the others."""
        rows, taken = self.postings.rows, self.postings.taken
        for file in self._files:
            days = [payment.day for payment in file.collected if not payment.is_banked]
            if not days:
                continue
            first, last = min(days), max(days)
            inside = [at for at, row in enumerate(rows) if first < row.entry.day < last]
            known = Counter(
                _channel(rows[at])
                for at in inside
                if at in taken and taken[at].origin == file.origin
            )
            absent = [row for row in unmatched if first < row.entry.day < last]
            missed = Counter(map(_channel, absent))
            for row in absent:
                channel = _channel(row)
                share = known[channel] / (known[channel] + missed[channel])
                is_its_id = bool(series_of(row.entry.reference)) and share >= _BANK_SHARE
                is_usual = channel and known[channel] >= _FEWEST_TO_JUDGE and share >= _EXPORT_SHARE
                if is_its_id or is_usual:
                    why = f"the {file.origin} covers that day and has no such payment"
                    self.unshown.append(Unshown(row.entry.amount, (row,), why))
            listed = {item.rows[0].name for item in self.unshown}
            unmatched = [row for row in unmatched if row.name not in listed]
        return unmatched

    def _not_banked(self, unmatched: list[PlanReceipt], periods: Sequence[Period]) -> None:
        rows, payouts = self.postings.rows, [credit.day for credit in self.untied_payouts]
        in_batches = (self.pieces[at].row for batch in self.batches for at in batch.pieces)
        found = (rows[at] for at in (*self.postings.taken, *in_batches) if at is not None)
        shown = Counter(_channel(row) for row in found if self._is_covered(row.entry.day, periods))
        channels: defaultdict[tuple[str, str | None], list[PlanReceipt]] = defaultdict(list)
        for row in unmatched:
            day, days = row.entry.day, self._rules.banking_days
            if not self._is_covered(day, periods):
                self.in_transit += [row] * any(p.first <= day <= p.last for p in periods)
            elif row.is_by_hand or not any(0 <= (out - day).days <= days for out in payouts):
                channels[_channel(row), row.currency].append(row)
        for (channel, _), missing in channels.items():
            is_few = len(missing) < _FEWEST_TO_JUDGE and bool(shown)
            if is_few or shown[channel] >= (shown[channel] + len(missing)) * _BANK_SHARE:
                why = "the statement covers that day and the days after it, and has no such credit"
                self.unshown += [Unshown(r.entry.amount, self._rivals(r), why) for r in missing]
            else:
                total, why = sum(row.entry.amount for row in missing), "the statement lacks them"
                self.unshown.append(Unshown(total, tuple(missing), why, is_channel=True))

    def _rivals(self, row: PlanReceipt) -> tuple[PlanReceipt, ...]:
        """Receipts of its size were matched by amount alone, so the missing one may be theirs."""
        picked = (
            self.pieces[at]
            for batch in self.batches
            if batch.is_picked
            and 0 <= (batch.credit.day - row.entry.day).days <= self._rules.banking_days
            for at in batch.pieces
        )
        alike = (
            p.row for p in picked if (p.amount, p.channel) == (row.entry.amount, _channel(row))
        )
        return (row, *(self.postings.rows[at] for at in alike if at is not None))

    def _is_covered(self, day: date, periods: Sequence[Period]) -> bool:
        return any(
            p.first <= day and (p.last - day).days >= self._rules.banking_days for p in periods
        )


def _channel(row: PlanReceipt) -> str:
    return series_of(row.entry.reference) or fold(row.entry.method)


def _posting(row: PlanReceipt) -> tuple[object, ...]:
    """The same for two rows that post one payment."""
    entry = row.entry
    day = None if series_of(entry.reference) else entry.day
    return id_key(row.plan_id), entry.reference or entry.id, entry.amount, day


def _doubled(rows: Sequence[PlanReceipt]) -> list[PlanReceipt]:
    """The later of two equal rows on one plan, which is likelier than any other to be the extra."""
    plans = [row.plan_id for row in rows]
    return [row for at, row in enumerate(rows) if row.plan_id in plans[:at]]


def _whole_periods(file: BankFile) -> Sequence[Period]:
    """A statement that is cut off, or does not add up, proves no receipt to be missing."""
    return () if file.errors or any(b.gap for b in file.balances) else file.periods


def _joined(periods: Sequence[Period]) -> list[Period]:
    joined: list[Period] = []
    for period in sorted(periods):
        if joined and period.first - joined[-1].last <= _NO_BUSINESS:
            joined[-1] = Period(joined[-1].first, max(joined[-1].last, period.last))
        else:
            joined.append(period)
    return joined
