"""Looks in the ledger for the refunds that a statement shows as paid out."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import accumulate

from tieout.checks.plan.read.bank.items import Returned
from tieout.checks.plan.records import REVERSED, LedgerRow
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.bank.ledgers import Ledgers, PlanReceipt
from tieout.checks.plan.rules.bank.payers import tokens
from tieout.checks.plan.rules.bank.returns import ReturnMatch
from tieout.intake.formats import id_key

# A refund is posted up to this long after the bank pays it.
_POSTING_DAYS = 14
# A refund cheque is cashed up to this long after it is posted.
_CASHING_DAYS = 45
# On a debit, a bare number is a cheque's or an invoice's.
_NUMBER = re.compile(r"(?<!\S)\d+(?!\S)")


def unposted_refunds(
    debits: Sequence[Returned], ledgers: Ledgers, rules: PlanRules
) -> Iterator[ReturnMatch]:
    """The refunds that the ledger lacks, and the other debits to a payer that may be such."""
    used: set[int] = set()
    for item in debits:
        keys = ledgers.payers.named_in(item.text if item.removes else _NUMBER.sub("", item.text))
        quoted = [] if keys else _quoting_its_cheque(item, ledgers)
        keys = keys or tuple(id_key(row.plan_id) for row in quoted)
        if not (keys or item.removes) or not ledgers.answers_for(item.day or date.max, keys):
            continue
        posted = (
            entry
            for entry in ledgers.entries_of_size(item.amount or 0, keys)
            if id(entry) not in used and _posts(entry, item, rules)
        )
        if entry := next(posted, None):
            used.add(id(entry))
        elif quoted:
            doubt = "The ledger has no such refund, and a receipt of its size has its number"
            yield ReturnMatch(item, possible=tuple(quoted), doubt=doubt)
        else:
            match = _against_a_receipt(item, ledgers.receipts_of(keys))
            if match.possible or item.removes:
                yield match


def _quoting_its_cheque(item: Returned, ledgers: Ledgers) -> list[PlanReceipt]:
    """The earlier receipts of its size whose reference or words have the debit's number."""
    numbers = set(filter(str.isdecimal, tokens(item.text)))
    return [
        row
        for row in (ledgers.of_size(item.amount or 0) if numbers else ())
        if row.has_account and row.posted and row.entry.day <= (item.day or date.max)
        if numbers.intersection(tokens(f"{row.entry.reference} {row.entry.memo} {row.entry.note}"))
    ]


def _posts(entry: LedgerRow, item: Returned, rules: PlanRules) -> bool:
    days = ((item.day or entry.day) - entry.day).days
    # A mark on the receipt's own row has the receipt's date.
    if "refunded" in entry.status.lower():
        return -_POSTING_DAYS <= days <= rules.claim_window_days and (
            entry.amount < 0 or entry.state == REVERSED
        )
    return entry.amount < 0 and -_POSTING_DAYS <= days <= _CASHING_DAYS


def _against_a_receipt(item: Returned, rows: Sequence[PlanReceipt]) -> ReturnMatch:
    """Tie a refund to the payer's likeliest receipts. Which ones changes no figure."""
    amount, day = item.amount or 0, item.day or date.max

    def likelihood(row: PlanReceipt) -> tuple[object, ...]:
        entry = row.entry
        return "refund" in f"{entry.memo} {entry.note}".lower(), entry.amount == amount, entry.day

    standing = [row for row in rows if row.posted and row.entry.day <= day]
    standing.sort(key=likelihood, reverse=True)
    if item.removes and len({row.plan_id for row in standing}) == 1:
        sums = list(accumulate(row.entry.amount - row.undone for row in standing))
        if amount in sums:
            return ReturnMatch(item, tuple(standing[: sums.index(amount) + 1]))
    large = [row for row in standing if row.entry.amount - row.undone >= amount]
    possible = large or (standing if item.removes else [])
    by_plan = tuple({row.plan_id: row for row in reversed(possible)}.values())
    if not by_plan:
        return ReturnMatch(item, doubt="The ledger has no such refund")
    doubt = "The ledger has no such refund, and it may be of something else than an instalment"
    return ReturnMatch(item, possible=by_plan, doubt=doubt)
