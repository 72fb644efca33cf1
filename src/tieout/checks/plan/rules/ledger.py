"""How much of each ledger row is money that settled and stayed (A-1)."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from typing import Literal, NamedTuple

from tieout.checks.plan.records import (
    CREDIT,
    FAILED,
    REFUND,
    REVERSAL,
    REVERSED,
    SETTLED,
    Account,
    LedgerRow,
    Movement,
)
from tieout.core.evidence import Evidence
from tieout.core.records import Record
from tieout.intake.formats import id_key

# A ledger posts a bank's movement within about this many days of it.
_POSTING_DAYS = 14
_FEWEST_DIGITS = 4


class Loss(NamedTuple):
    """Money that a row counts, and that the bank, a note or a repeat shows it did not keep."""

    amount: int
    cause: Literal["bank", "note", "repeat"]
    why: str
    evidence: tuple[Evidence, ...]
    day: date | None = None


class SettledLedger(Record):
    """What each row comes to once losses are taken off. A row is its position in `entries`."""

    entries: Sequence[LedgerRow]
    kept: list[int]
    """The money that each row adds to paid to date."""
    removed: dict[int, Loss]
    """What the ledger still counts, and A-1 removes."""
    taken_back: dict[int, int]
    """What the ledger's own negative rows take from each receipt."""
    restored: dict[int, Movement]
    """What the ledger has taken off, and the bank says came back."""
    excess: int
    """Refunds beyond all the receipts on the ledger."""
    posted: int
    """What the rows add to paid to date by the ledger's own marks."""
    credits: dict[int, int]
    """What each discount, grant or write-off settles."""
    noted_credit: int = 0
    """Credits that only a note records."""

    @property
    def last_paid(self) -> int | None:
        """The latest row whose money stayed."""
        row = len(self.kept) - 1
        while row >= 0 and not self.kept[row]:
            row -= 1
        return row if row >= 0 else None


def in_period(entry: LedgerRow, account: Account) -> bool:
    return (account.opening_date or date.min) <= entry.day <= account.as_at


def net_posted(entries: Iterable[LedgerRow]) -> int:
    """What the rows come to by the ledger's own marks."""
    return sum(
        entry.amount - (entry.other_parts if entry.amount > 0 else -entry.other_parts)
        for entry in entries
        if entry.state in (SETTLED, REFUND, REVERSAL)
    )


def settle(
    account: Account,
    entries: Sequence[LedgerRow],
    losses: Mapping[int, Loss],
    returned_to: Mapping[int, Movement],
) -> SettledLedger:
    """Works out what each row keeps.

    A loss is taken off once, whether or not a negative row has already posted it. `returned_to` is
    the money that the bank says came back to a row.
    """
    first, last = account.opening_date or date.min, account.as_at
    kept = [e.amount if e.state == SETTLED and first <= e.day <= last else 0 for e in entries]
    taken: dict[int, int] = {}
    credits: dict[int, int] = {}
    parts: dict[int, int] = {}
    excess = 0
    for row in [r for r, e in enumerate(entries) if e.other_parts or not kept[r]]:
        entry = entries[row]
        if not first <= entry.day <= last:
            continue
        if entry.state == CREDIT:
            _credit(row, entry.amount, credits)
        elif entry.amount > 0:
            parts[row] = entry.other_parts
        # A refund of a fee alone takes nothing from the instalments.
        elif entry.state in (REFUND, REVERSAL) and entry.other_parts < -entry.amount:
            excess += _take_back(row, entries, kept, losses, taken)
    posted = sum(kept) - excess - sum(min(part, kept[row]) for row, part in parts.items())
    removed = {}
    for row in sorted(losses):
        unposted = min(losses[row].amount - taken.get(row, 0), kept[row])
        if unposted > 0:
            kept[row] -= unposted
            removed[row] = losses[row]._replace(amount=unposted)
    restored = {}
    for row, movement in returned_to.items():
        due_back = entries[row].amount - kept[row] - (losses[row].amount if row in losses else 0)
        was_money = entries[row].state in (SETTLED, REVERSED) and in_period(entries[row], account)
        if due_back > 0 and was_money and not _credited_again(row, movement, entries, kept):
            restored[row] = movement._replace(amount=min(due_back, movement.amount))
            kept[row] += restored[row].amount
    for row, part in parts.items():
        kept[row] = max(kept[row] - part, 0)
    return SettledLedger(
        entries=entries,
        kept=kept,
        removed=removed,
        taken_back=taken,
        restored=restored,
        excess=excess,
        posted=posted,
        credits=credits,
    )


def _credit(row: int, amount: int, credits: dict[int, int]) -> None:
    """Adds a credit to `credits`. A negative one undoes one of its size, or else the latest."""
    if amount > 0:
        credits[row] = amount
    for earlier in sorted(credits, key=lambda r: (credits[r] == -amount, r), reverse=True):
        share = min(max(-amount, 0), credits[earlier])
        credits[earlier] -= share
        amount += share


def taken_back(entries: Sequence[LedgerRow]) -> dict[int, int]:
    """What the ledger's own negative rows take from each receipt, whatever their dates."""
    kept = [entry.amount if entry.state == SETTLED else 0 for entry in entries]
    taken: dict[int, int] = {}
    for row, entry in enumerate(entries):
        if entry.amount < 0 and entry.state in (REFUND, REVERSAL):
            _take_back(row, entries, kept, {}, taken)
    return taken


def with_early_rows(account: Account) -> Account:
    """The account with the rows before its opening date counted one by one.

    They are taken out of the opening figure, since they too can be returned.
    """
    opening = account.opening_date
    if opening is None or not account.entries or account.entries[0].day >= opening:
        return account
    before = account._replace(opening_date=None, as_at=opening - timedelta(1))
    early = settle(before, account.entries, {}, {})
    rest = (account.opening_paid or 0) - sum(early.kept) + early.excess
    return account if rest < 0 else account._replace(opening_paid=rest, opening_date=None)


def names_id(text: str, receipt_id: str) -> bool:
    """Whether prose holds this id as a word. A short number could be any figure."""
    if receipt_id.casefold() not in text.casefold() or (
        receipt_id.isdigit() and len(receipt_id) < _FEWEST_DIGITS
    ):
        return False
    pattern = rf"(?<![\w$£€])(?<!\d[.,/-]){re.escape(receipt_id)}(?!\w|[.,/-]\d)"
    return re.search(pattern, text, re.IGNORECASE) is not None


def _take_back(
    negative: int,
    entries: Sequence[LedgerRow],
    kept: list[int],
    losses: Mapping[int, Loss],
    taken: dict[int, int],
) -> int:
    """Charge a negative row to the receipt that it undoes, and return what none could bear."""
    entry = entries[negative]
    owed = -entry.amount

    def posts_return(row: int) -> bool:
        """Whether it takes off a receipt of its size that had just bounced, and is no refund."""
        other = entries[row]
        is_pair = other.state == REVERSED and other.amount == owed
        is_prompt = is_pair and 0 <= (entry.day - other.day).days <= _POSTING_DAYS
        return is_prompt and "refund" not in f"{entry.status} {entry.memo} {entry.note}".lower()

    def likelihood(row: int) -> tuple[bool, ...]:
        loss = losses.get(row)
        posts_loss = (
            loss is not None
            and loss.amount - taken.get(row, 0) == owed
            and abs((entry.day - (loss.day or entry.day)).days) <= _POSTING_DAYS
        )
        earlier = entries[row].day <= entry.day
        same_amount = entries[row].amount == owed
        return earlier, _linked(entry, entries[row]), posts_loss or posts_return(row), same_amount

    def is_open(row: int) -> bool:
        """A row marked reversed is already off the ledger; its own reversal takes no more."""
        other = entries[row]
        if other.state not in (REVERSED, FAILED):
            return kept[row] > 0
        is_pair = other.amount == owed and other.day <= entry.day and row not in taken
        return is_pair and (entry.state == REVERSAL or posts_return(row) or _linked(entry, other))

    rows = filter(is_open, range(len(entries)))
    for row in sorted(rows, key=lambda row: (*likelihood(row), row), reverse=True):
        share = min(owed, kept[row] or entries[row].amount)
        if not kept[row] and owed != -entry.amount:
            continue
        kept[row] = max(kept[row] - share, 0)
        taken[row] = taken.get(row, 0) + share
        owed -= share
        if not owed:
            break
    return owed


def _linked(negative: LedgerRow, receipt: LedgerRow) -> bool:
    """Whether the two rows share an id or a reference, or the first names the second."""
    keys = {id_key(negative.id), id_key(negative.reference)} - {""}
    if not keys.isdisjoint((id_key(receipt.id), id_key(receipt.reference))):
        return True
    return names_id(f"{negative.id} {negative.memo} {negative.note}", receipt.id)


def _credited_again(
    row: int, movement: Movement, entries: Sequence[LedgerRow], kept: Sequence[int]
) -> bool:
    """Whether a later row already puts the money back."""
    return any(
        kept[later] == movement.amount
        and (
            _linked(entries[later], entries[row])
            or (not entries[later].reference and entries[later].day == movement.day)
        )
        for later in range(row + 1, len(entries))
    )
