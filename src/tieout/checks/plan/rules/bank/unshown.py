"""Finds the receipts that a statement or a processor's export should show, and does not."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from tieout.checks.plan.read.bank.items import BankFile
from tieout.checks.plan.read.codes import series_of
from tieout.checks.plan.rules.bank.deposits import Deposits
from tieout.checks.plan.rules.bank.ledgers import PlanReceipt
from tieout.checks.plan.rules.bank.payments import PaymentMatches
from tieout.core.dates import Period
from tieout.core.evidence import Evidence
from tieout.core.words import fold

# A way of paying goes through an export, or to a bank account, where this share of it is found.
_EXPORT_SHARE, _BANK_SHARE = 0.8, 0.5
_FEWEST_TO_JUDGE = 4
# Statements this far apart leave out only a weekend or a holiday.
_NO_BUSINESS = timedelta(4)


class Unshown(NamedTuple):
    """Money on the ledger that a file covering its date does not show."""

    amount: int
    rows: tuple[PlanReceipt, ...]
    """The receipt, or each that it could be."""
    why: str
    evidence: tuple[Evidence, ...] = ()
    is_channel: bool = False
    """All these rows are missing, as when one way of paying goes to another account."""


class StatementCover:
    """The days for which the statements list every line."""

    def __init__(self, files: Sequence[BankFile], banking_days: int) -> None:
        self.banking_days = banking_days
        self._periods: list[Period] = []
        # A statement that is cut off, or does not add up, proves no receipt to be missing.
        whole = (file for file in files if not (file.errors or any(b.gap for b in file.balances)))
        for period in sorted(period for file in whole for period in file.periods):
            if self._periods and period.first - self._periods[-1].last <= _NO_BUSINESS:
                before = self._periods.pop()
                period = Period(before.first, max(before.last, period.last))
            self._periods.append(period)

    def shows(self, day: date) -> bool:
        """Whether money received on that day should be on the statements by their end."""
        return any(
            p.first <= day and (p.last - day).days >= self.banking_days for p in self._periods
        )

    def is_in_last_days(self, day: date) -> bool:
        return not self.shows(day) and any(p.first <= day <= p.last for p in self._periods)


def channel_of(row: PlanReceipt) -> str:
    """How a receipt was paid: its processor's series of ids, or else its method."""
    return series_of(row.entry.reference) or fold(row.entry.method)


def not_exported(
    file: BankFile, unmatched: Sequence[PlanReceipt], matches: PaymentMatches
) -> Iterator[Unshown]:
    """The unmatched rows of a channel that otherwise goes through this processor."""
    if not (days := [payment.day for payment in file.collected if not payment.is_banked]):
        return
    first, last = min(days), max(days)
    own = (matches.rows[at] for at, paid in matches.taken.items() if paid.origin == file.origin)
    known = Counter(channel_of(row) for row in own if first < row.entry.day < last)
    absent = [row for row in unmatched if first < row.entry.day < last]
    missed = Counter(map(channel_of, absent))
    for row in absent:
        channel = channel_of(row)
        share = known[channel] / (known[channel] + missed[channel])
        has_its_id = bool(series_of(row.entry.reference)) and share >= _BANK_SHARE
        if has_its_id or (
            channel and known[channel] >= _FEWEST_TO_JUDGE and share >= _EXPORT_SHARE
        ):
            why = f"the {file.origin} covers that day and has no such payment"
            yield Unshown(row.entry.amount, (row,), why)


def not_banked(
    unmatched: Sequence[PlanReceipt],
    payouts: Sequence[date],
    matches: PaymentMatches,
    deposits: Deposits,
    cover: StatementCover,
) -> Iterator[Unshown]:
    """The rows that the statement lacks: singly, or as one item where it lacks most of a channel.

    `payouts` are the days of a processor's unexplained credits, which may hold any card payment.
    """
    in_batches = (deposits.pieces[at].row for batch in deposits.batches for at in batch.pieces)
    found = (matches.rows[at] for at in (*matches.taken, *in_batches) if at is not None)
    shown = Counter(channel_of(row) for row in found if cover.shows(row.entry.day))
    channels: defaultdict[tuple[str, str | None], list[PlanReceipt]] = defaultdict(list)
    for row in unmatched:
        waits = ((day - row.entry.day).days for day in payouts)
        if row.is_by_hand or not any(0 <= days <= cover.banking_days for days in waits):
            channels[channel_of(row), row.currency].append(row)
    for (channel, _), missing in channels.items():
        is_few = len(missing) < _FEWEST_TO_JUDGE and bool(shown)
        if is_few or shown[channel] >= (shown[channel] + len(missing)) * _BANK_SHARE:
            why = "the statement covers that day and the days after it, and has no such credit"
            for row in missing:
                rivals = (matches.rows[at] for at in _rivals(row, deposits, cover.banking_days))
                yield Unshown(row.entry.amount, (row, *rivals), why)
        else:
            total = sum(row.entry.amount for row in missing)
            yield Unshown(total, tuple(missing), "the statement lacks them", is_channel=True)


def _rivals(row: PlanReceipt, deposits: Deposits, banking_days: int) -> Iterator[int]:
    """The rows of its size that were matched by amount alone, and so may be the missing one."""
    for batch in deposits.batches:
        if batch.is_picked and 0 <= (batch.credit.day - row.entry.day).days <= banking_days:
            for piece in map(deposits.pieces.__getitem__, batch.pieces):
                is_alike = (piece.amount, piece.channel) == (row.entry.amount, channel_of(row))
                if is_alike and piece.row is not None:
                    yield piece.row
