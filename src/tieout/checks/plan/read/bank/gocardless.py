"""GoCardless's exports: payments, refunds, payout breakdowns and events."""

from collections.abc import Iterator

from tieout.checks.plan.read.bank.exports import PLAN_ID, Said
from tieout.checks.plan.read.bank.items import (
    Collected,
    Flow,
    Kind,
    Restoration,
    Returned,
    first_reference,
    references,
)
from tieout.checks.plan.read.cells import Cells
from tieout.core.words import fold
from tieout.tables import Column, TableSpec

ORIGIN = "GoCardless export"

_CURRENCY = Column("currency", "text")
_CREATED = Column("created", "date", ("created_at", "resources.created_at"))
_PAYMENT = Column("payment_id", "id", ("links.payment", "payments.id"))
_MANDATE = Column("mandate_id", "id", ("links.mandate", "mandates.id"))
_COLLECTION = (
    Column("description", "text", ("resources.description",)),
    Column("customer_id", "text", ("links.customer", "customers.id")),
    Column("given_name", "text", ("customers.given_name",)),
    Column("family_name", "text", ("customers.family_name",)),
    Column("payout_id", "text", ("links.payout", "payouts.id")),
    Column("fee", "amount", ("transaction_fee", "gocardless_fees")),
    Column("app_fee", "amount", ("app_fees",)),
    PLAN_ID,
)

PAYMENTS = TableSpec(
    "gocardless_payments",
    (
        Column("payment_id", "id", ("id",)),
        _CREATED,
        Column("charge_date", "date"),
        Column("amount", "amount"),
        Column("amount_refunded", "amount"),
        _CURRENCY,
        Column("status", "text"),
        Column("reference", "text"),
        Column("paid_out", "date", ("payout_date",)),
        _MANDATE,
        *_COLLECTION,
        Column("identity_number", "text", ("customers.swedish_identity_number",), secret=True),
    ),
    ("payment_id", "charge_date", "amount", "status"),
)
REFUNDS = TableSpec(
    "gocardless_refunds",
    (
        Column("id", "id"),
        Column("links.payment", "id"),
        _CREATED,
        Column("amount", "amount"),
        _CURRENCY,
        Column("status", "text"),
    ),
    ("id", "links.payment", "created", "amount"),
)
PAYOUTS = TableSpec(
    "gocardless_payouts",
    (
        Column("resources.type", "text"),
        Column("status", "text", ("resources.status",)),
        Column("reference", "text", ("resources.reference",)),
        _CREATED,
        Column("charge_date", "date", ("resources.charge_date",)),
        Column("gross_amount", "amount"),
        _CURRENCY,
        Column("paid_out", "date", ("payouts.arrival_date",)),
        _PAYMENT,
        Column("refund_id", "id", ("refunds.id",)),
        _MANDATE,
        Column("net_amount", "amount"),
        *_COLLECTION,
    ),
    ("resources.type", "gross_amount", "payment_id"),
)
EVENTS = TableSpec(
    "gocardless_events",
    (
        Column("id", "id"),
        _CREATED,
        Column("resource_type", "text"),
        Column("action", "text"),
        Column("cause", "text", ("details.cause",)),
        Column("reason_code", "text", ("details.reason_code",)),
        _PAYMENT,
    ),
    ("id", "created", "resource_type", "action"),
)

_COLLECTED = ("confirmed", "paidout")
_LOSSES: dict[str, tuple[Kind, str]] = {
    "failed": ("failure", "the payment failed"),
    "cancelled": ("failure", "the payment was cancelled"),
    "customerapprovaldenied": ("failure", "the payer did not approve it"),
    "chargedback": ("dispute", "the payer's bank took it back"),
}
_REFUND_UNDONE = ("failed", "bounced", "cancelled", "fundsreturned")


def payments_row(row: Cells) -> Iterator[Said]:
    amount = row.required_money("amount")
    payment = _payment(row, amount)._replace(exported=row.required_day("charge_date"))
    yield from _as_it_stands(row, payment, row.text("status"))
    if row.text("payout_id") or row.text("paid_out"):
        fees = sum(abs(row.money(name, signed=True) or 0) for name in ("fee", "app_fee"))
        yield _flow(row, amount - fees, row.text("payment_id"))
    if refunded := row.money("amount_refunded"):
        yield _refund(payment._replace(amount=refunded))


def refunds_row(row: Cells) -> Iterator[Said]:
    yield from _dated_refund(row, row.text("links.payment"), row.text("id"), "amount")


def payouts_row(row: Cells) -> Iterator[Said]:
    """Reads a row of a payout. A deduction only collects an earlier loss, so gives it no date."""
    kind = fold(row.text("resources.type"))
    if (net := row.money("net_amount", signed=True)) is not None and row.text("paid_out"):
        yield _flow(row, net, row.text("refund_id") or (row.text("payment_id") if net > 0 else ""))
    if "refund" in kind and "fee" not in kind:
        yield from _dated_refund(row, row.text("payment_id"), row.text("refund_id"), "gross_amount")
    elif kind.startswith("payment"):
        gross = row.required_money("gross_amount", signed=True)
        status = kind.removeprefix("payment").lstrip("s") or row.text("status") or "paid_out"
        if gross < 0 and fold(status) not in _LOSSES:
            return
        known_by = row.day("paid_out") or row.day("charge_date") or row.required_day("created")
        yield from _as_it_stands(row, _payment(row, abs(gross))._replace(exported=known_by), status)


def events_row(row: Cells) -> Iterator[Said]:
    """Reads an event. The `_settled` ones only collect a reported loss, and are passed over."""
    if fold(row.text("resource_type")) != "payments":
        return
    if not row.text("payment_id"):
        raise row.missing("payment_id")
    action = fold(row.text("action"))
    event = _payment(row, None)._replace(
        own_id=row.text("id"),
        day=row.required_day("created"),
        reason_code=row.text("reason_code") or row.text("action"),
    )
    if action in _LOSSES:
        kind, reason = _LOSSES[action]
        cause = row.text("cause").replace("_", " ")
        yield event._replace(kind=kind, reason=f"{reason} ({cause})" if cause else reason)
    elif action == "chargebackcancelled":
        yield Restoration(event._replace(kind="dispute"), "the chargeback was cancelled")
    elif action == "confirmed":
        yield Restoration(event, "it was collected at a later attempt")


def _payment(row: Cells, amount: int | None) -> Returned:
    """The row's payment as a failure, for the caller to make into the kind of item that it is."""
    return Returned(
        origin=ORIGIN,
        kind="failure",
        amount=amount,
        currency=row.currency,
        evidence=row.place.cite(),
        reference=first_reference(row.text("payment_id")),
        exact=references(row.text("payment_id")),
        standing=references(row.text("mandate_id"), row.text("reference")),
        collected=row.day("charge_date"),
        payment=amount,
    )


def _flow(row: Cells, net: int, own_id: str) -> Flow:
    day = row.day("paid_out") or row.required_day("charge_date")
    payout = row.text("payout_id") or str(day)
    return Flow(
        day=day,
        net=net,
        currency=row.currency,
        evidence=row.place.cite(),
        own_id=own_id or None,
        payout=payout,
    )


def _as_it_stands(row: Cells, payment: Returned, status: str) -> Iterator[Said]:
    """The payment as collected, lost or pending, by its status."""
    if fold(status) in _COLLECTED:
        words = (row.text(name) for name in ("description", "given_name", "family_name"))
        yield Collected(
            origin=ORIGIN,
            amount=payment.amount or 0,
            currency=payment.currency,
            day=payment.collected or row.day("created") or row.required_day("paid_out"),
            evidence=payment.evidence,
            exact=payment.exact,
            standing=references(*payment.standing, row.text("customer_id")),
            text=" ".join(filter(None, words)),
            plan_id=row.text("plan_id") or None,
        )
    elif fold(status) in _LOSSES:
        kind, reason = _LOSSES[fold(status)]
        yield payment._replace(kind=kind, reason_code=status.lower(), reason=reason)
    else:
        reason = f'it has the status "{status}" and has not been collected'
        yield payment._replace(kind="pending", reason=reason, removes=None)


def _refund(item: Returned) -> Returned:
    return item._replace(kind="refund", reason_code="refund", reason="it was refunded")


def _dated_refund(row: Cells, payment_id: str, refund_id: str, column: str) -> Iterator[Said]:
    amount = abs(row.required_money(column, signed=True))
    refund = _refund(_payment(row, amount))._replace(
        reference=first_reference(payment_id),
        exact=references(payment_id),
        standing=(),
        own_id=refund_id or None,
        day=row.day("created") or row.day("paid_out"),
        collected=None,
        payment=None,
    )
    yield refund
    outcome = fold(row.text("status")) + fold(row.text("resources.type"))
    if any(word in outcome for word in _REFUND_UNDONE):
        yield Restoration(refund, "the refund failed")
