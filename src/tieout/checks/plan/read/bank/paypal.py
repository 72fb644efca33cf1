"""PayPal's activity download."""

import re
from collections.abc import Iterator

from tieout.checks.plan.read.bank.exports import PLAN_ID, Said
from tieout.checks.plan.read.bank.items import (
    Collected,
    Flow,
    Kind,
    Restoration,
    Returned,
    references,
)
from tieout.checks.plan.read.cells import Cells
from tieout.core.words import fold
from tieout.tables import Column, TableSpec

ORIGIN = "PayPal download"

_WORDS = ("invoice_number", "custom_number", "item_id", "item_title", "subject", "note", "name")
ACTIVITY = TableSpec(
    "paypal_activity",
    (
        Column("created", "date", ("date",)),
        Column("time", "time"),
        Column("time_zone", "text", ("zeitzone",)),
        Column("type", "text", ("description",)),
        Column("status", "text"),
        Column("currency", "text"),
        Column("gross", "amount", ("brutto", "amount")),
        Column("fee", "amount", ("fees",)),
        Column("net", "amount", ("netto", "total")),
        Column("from_email_address", "text", ("absender e mail adresse",)),
        Column("transaction_id", "text", ("transaktionscode",)),
        Column("reference_txn_id", "text", ("zugehoriger transaktionscode",)),
        Column("balance_impact", "text"),
        *(Column(name, "text") for name in _WORDS),
        PLAN_ID,
    ),
    (
        *("created", "type", "gross", "transaction_id"),
        ("reference_txn_id", "from_email_address", "item_title"),
    ),
)

_PAYOUT = re.compile(r"withdraw|auto.?sweep|payout|transfer to bank|abbuchung", re.IGNORECASE)
# The account holder's own money, and money that PayPal only sets aside for a while.
_NO_PAYERS = re.compile(
    r"deposit|funding|conversion|umrechnung|\bhold\b|reserve|release|authori[sz]ation|\border\b"
    r"|request|invoice (?:sent|item|received)|cart item|\bfee\b|bonus|cash ?back|interest",
    re.IGNORECASE,
)
_TAKES: tuple[tuple[re.Pattern[str], Kind, str, str], ...] = (
    (re.compile(r"refund|rückzahlung", re.I), "refund", "it was refunded", "the refund failed"),
    (
        re.compile(r"charge ?back|reversal|dispute|rückbuchung", re.I),
        "dispute",
        "the payer's side took it back",
        "it was given back",
    ),
)
_NOT_YET = ("pending", "unclaimed", "uncleared", "processing", "ausstehend")
_NEVER = ("denied", "failed", "canceled", "cancelled", "expired", "voided", "removed", "abgelehnt")


def activity_row(row: Cells) -> Iterator[Said]:
    kind, status = row.text("type"), fold(row.text("status"))
    is_memo = fold(row.text("balance_impact")) == "memo"
    if _NO_PAYERS.search(kind) and not _PAYOUT.search(kind):
        return
    read = row.money if is_memo or status in (*_NOT_YET, *_NEVER) else row.required_money
    if not (gross := read("gross", signed=True)):
        return
    own, earlier, day = (
        row.text("transaction_id"),
        row.text("reference_txn_id"),
        row.required_day("created"),
    )
    item = Returned(
        origin=ORIGIN,
        kind="failure",
        amount=abs(gross),
        currency=row.currency,
        evidence=row.place.cite(),
    )
    if status in (*_NOT_YET, *_NEVER):
        if gross > 0:
            is_never = status in _NEVER
            yield item._replace(
                kind="failure" if is_never else "pending",
                reason=f'it has the status "{row.text("status")}"',
                removes=is_never or None,
                reference=own,
                exact=references(own),
                exported=day,
            )
        return
    if is_memo:
        return
    net = gross - abs(row.money("fee", signed=True) or 0) * (1 if gross > 0 else -1)
    flow = Flow(day, net, row.currency, item.evidence, own_id=own or None)
    if _PAYOUT.search(kind):
        if gross < 0:
            yield flow._replace(payout=own or None, is_payout=True)
        return
    for pattern, loss, reason, undone in _TAKES:
        if pattern.search(kind):
            names = references(earlier)
            item = item._replace(kind=loss, reason_code=kind, reason=reason, own_id=own, day=day)
            item = item._replace(reference=next(iter(names), None), exact=names)
            yield flow
            yield item if gross < 0 else Restoration(item, undone)
            return
    if gross > 0:
        yield flow
        yield Collected(
            origin=ORIGIN,
            amount=gross,
            currency=row.currency,
            day=day,
            evidence=item.evidence,
            exact=references(own),
            # On a subscription's payment, the earlier transaction is the subscription itself.
            standing=references(earlier, row.text("from_email_address")),
            text=" ".join(filter(None, map(row.text, _WORDS))),
            plan_id=row.text("plan_id") or None,
        )
