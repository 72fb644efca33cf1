"""Stripe's payments export (how each payment now stands) and its dated balance report."""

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
from tieout.checks.plan.records import Movement
from tieout.core.words import fold
from tieout.tables import Column, TableSpec
from tieout.tables.words import phrases

ORIGIN = "Stripe export"

_CREATED = Column("created", "date", phrases("created utc, created date utc, created date"))
_LINKS = (Column("payment_intent_id", "id", ("payment intent",)), Column("invoice_id", "id"))
_COLLECTION = (
    Column("fee", "amount"),
    Column("description", "text"),
    Column("customer_id", "text"),
    Column("customer_email", "text"),
    Column("payer_name", "text", phrases("customer name, card name, customer description")),
    Column("payout_id", "text", phrases("automatic payout id, transfer, payout")),
    PLAN_ID,
)

PAYMENTS = TableSpec(
    "stripe_payments",
    (
        Column("id", "id", ("charge id",)),
        _CREATED,
        Column("amount", "amount"),
        Column("amount_refunded", "amount"),
        Column("refunded_date", "date"),
        Column("currency", "text"),
        Column("status", "text"),
        Column("captured", "text"),
        Column("decline_reason", "text", ("failure code",)),
        Column("seller_message", "text"),
        *_LINKS,
        Column("disputed_amount", "amount"),
        Column("dispute_status", "text"),
        Column("dispute_reason", "text"),
        Column("dispute_date", "date"),
        Column("converted_amount", "amount"),
        Column("converted_currency", "text"),
        *_COLLECTION,
    ),
    (
        *("id", "created", "amount", "status"),
        ("amount_refunded", "captured", "seller_message", "payment_intent_id", "dispute_status"),
    ),
)
BALANCE = TableSpec(
    "stripe_balance",
    (
        Column("balance_transaction_id", "id", ("id",)),
        _CREATED,
        Column("gross", "amount", ("amount",)),
        Column("currency", "text"),
        Column("reporting_category", "text", ("type",)),
        Column("source_id", "id", ("source",)),
        Column("charge_id", "id"),
        *_LINKS,
        Column("customer_facing_amount", "amount"),
        Column("customer_facing_currency", "text"),
        Column("dispute_reason", "text"),
        *_COLLECTION,
    ),
    ("created", "gross", "reporting_category", ("source_id", "charge_id", "payment_intent_id")),
)

_COLLECTED = ("paid", "succeeded", "refunded", "partiallyrefunded", "partialrefund", "disputed")
_FAILED = ("failed", "canceled", "cancelled", "blocked", "declined", "reversed")
_DISPUTES_OUT = ("needsresponse", "underreview", "lost")
_CHARGE_ID = re.compile(r"\b(?:ch|py|pi)_\w+")
_OF_A_DISPUTE = re.compile(r"charge ?back|dispute", re.IGNORECASE)
_TAKES: dict[str, tuple[Kind, str]] = {
    **dict.fromkeys(("refund", "paymentrefund"), ("refund", "it was refunded")),
    **dict.fromkeys(
        ("chargefailure", "paymentfailurerefund", "paymentreversal"),
        ("failure", "the payment failed after it was credited"),
    ),
    "dispute": ("dispute", "the payer disputed it"),
}
_RESTORES: dict[str, tuple[Kind, str]] = {
    "disputereversal": ("dispute", "the dispute was won"),
    "refundfailure": ("refund", "the refund failed"),
}


def payments_row(row: Cells) -> Iterator[Said]:
    amount, status = row.required_money("amount"), fold(row.text("status"))
    ids = references(row.text("id"), row.text("payment_intent_id"), row.text("invoice_id"))
    payment = _item(row, ids, amount, row.currency)._replace(
        payment=amount, exported=row.required_day("created")
    )
    if status in _FAILED:
        reason = row.text("seller_message").rstrip(".") or "the payment failed"
        code = row.text("decline_reason") or row.text("status").lower()
        # A card fails on the spot, so the export's own date does not matter.
        yield payment._replace(
            kind="failure", reason_code=code, reason=reason, day=row.day("created")
        )
        return
    refunded = row.money("amount_refunded") or (amount if status == "refunded" else 0)
    is_collected = status.startswith(("dispute", *_COLLECTED))
    if not refunded and (not is_collected or fold(row.text("captured")) == "false"):
        reason = f'it has the status "{row.text("status")}" and has not been collected'
        yield payment._replace(kind="pending", reason=reason, removes=None)
        return
    yield _collected(row, ids, amount, row.currency)
    settled = row.in_currency(row.text("converted_currency").upper() or row.currency)
    net = (settled.money("converted_amount") or amount) - (settled.money("fee") or 0)
    yield _flow(row, net, settled.currency, row.text("id"))._replace(refunded=refunded)
    if refunded:
        reason = "it was refunded" if refunded >= amount else "part of it was refunded"
        yield payment._replace(
            amount=refunded, reason_code="refund", reason=reason, day=row.day("refunded_date")
        )
    if row.text("dispute_status") or status.startswith("dispute"):
        yield from _dispute(row, payment)


def _dispute(row: Cells, payment: Returned) -> Iterator[Returned]:
    status = fold(row.text("dispute_status")) or fold(row.text("status")).removeprefix("dispute")
    # An inquiry takes no money.
    if status.startswith("warning"):
        return
    amount = row.money("disputed_amount") or payment.amount or 0
    state = row.text("dispute_status").replace("_", " ") or "not stated"
    yield payment._replace(
        kind="dispute",
        amount=amount,
        reason_code=row.text("dispute_reason") or "dispute",
        reason=f"the payer disputed it (status: {state})",
        removes=True if status in (*_DISPUTES_OUT, "won") else None,
        day=row.day("dispute_date"),
        back=Movement(None, amount, "the dispute was won", ()) if status == "won" else None,
    )


def balance_row(row: Cells) -> Iterator[Said]:
    category = fold(row.text("reporting_category"))
    gross, currency = row.required_money("gross", signed=True), row.currency
    source, description = row.text("source_id"), row.text("description")
    net = gross - (row.money("fee", signed=True) or 0)
    flow = _flow(row, net, currency, row.text("balance_transaction_id") or source)
    is_payout = category in ("payout", "transfer") and gross < 0
    yield flow._replace(is_payout=True, payout=source or flow.payout) if is_payout else flow
    is_dispute = source.startswith(("dp_", "du_")) or _OF_A_DISPUTE.search(description)
    if category == "adjustment" and is_dispute and gross:
        # Where the export has the API's types, a dispute and its reversal are both adjustments.
        category = "dispute" if gross < 0 else "disputereversal"
    if category not in (*_TAKES, *_RESTORES, "charge", "payment"):
        return
    facing = row.text("customer_facing_currency").upper()
    if facing and facing != currency:
        # The plan is in the payer's currency, not the one that Stripe settles in.
        currency = facing
        gross = row.in_currency(facing).required_money("customer_facing_amount", signed=True)
    links = [row.text(name) for name in ("charge_id", "payment_intent_id", "invoice_id")]
    if category in ("charge", "payment"):
        yield _collected(row, references(links[0] or source, *links), gross, currency)
        return
    # An older export names a dispute's charge only in the description.
    ids = references(*links, *_CHARGE_ID.findall(description), source)
    kind, reason = _TAKES.get(category) or _RESTORES[category]
    item = _item(row, ids, abs(gross), currency)._replace(
        kind=kind,
        reason_code=row.text("dispute_reason") or row.text("reporting_category"),
        reason=reason,
        own_id=row.text("balance_transaction_id") or None,
        day=row.required_day("created"),
    )
    yield item if category in _TAKES else Restoration(item, reason)


def _collected(row: Cells, ids: tuple[str, ...], amount: int, currency: str | None) -> Collected:
    return Collected(
        origin=ORIGIN,
        amount=amount,
        currency=currency,
        day=row.required_day("created"),
        evidence=row.place.cite(),
        exact=ids,
        standing=references(row.text("customer_id"), row.text("customer_email")),
        text=f"{row.text('description')} {row.text('payer_name')}".strip(),
        plan_id=row.text("plan_id") or None,
    )


def _flow(row: Cells, net: int, currency: str | None, own_id: str) -> Flow:
    day, payout = row.required_day("created"), row.text("payout_id")
    return Flow(
        day=day,
        net=net,
        currency=currency,
        evidence=row.place.cite(),
        own_id=own_id or None,
        payout=payout or None,
    )


def _item(row: Cells, ids: tuple[str, ...], amount: int, currency: str | None) -> Returned:
    """A refund of the row's payment, for the caller to make into the kind of item that it is."""
    reference = ids[0] if ids else None
    return Returned(
        origin=ORIGIN,
        kind="refund",
        amount=amount,
        currency=currency,
        evidence=row.place.cite(),
        reference=reference,
        exact=ids,
    )
