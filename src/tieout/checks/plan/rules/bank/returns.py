"""Ties a returned item to its receipt: by reference, confirmed by amount and date."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from tieout.checks.plan.read.bank.items import Returned
from tieout.checks.plan.read.bank.reasons import CLAIMS
from tieout.checks.plan.read.codes import is_payment_id
from tieout.checks.plan.records import FAILED, PENDING
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.bank.ledgers import Ledgers, PlanReceipt
from tieout.core.money import digits_of
from tieout.intake.formats import id_key

# A ledger may date a collection this far from the day that the bank gives it.
_COLLECTION_DAYS = 4
# An ordinary return comes within five banking days.
_PROMPT_DAYS = 7
# A collection is handed to the bank, and may be rejected, up to this long before it is due.
_NOTICE_DAYS = 14
# A cheque is banked and comes back within about this many days.
_CHEQUE_DAYS = 14
_MOST_CANDIDATES = 12


class ReturnMatch(NamedTuple):
    """A returned item, matched to the ledger."""

    item: Returned
    rows: tuple[PlanReceipt, ...] = ()
    """Its receipt: several rows where one payment was split, none where it is not known."""
    possible: tuple[PlanReceipt, ...] = ()
    """The receipts from which a person must choose, for the reason in `doubt`."""
    doubt: str = ""
    was_never_posted: bool = False
    """It takes back a payment that the ledger lacks too."""


def match_all(
    items: Sequence[Returned], ledgers: Ledgers, rules: PlanRules
) -> Iterator[ReturnMatch]:
    """Match the items, given in order of date. No receipt is returned twice."""
    returned: set[str] = set()
    for item in items:
        if item.removes is False or item.kind == "batch":
            yield ReturnMatch(item)
            continue
        found = _match(item, ledgers, rules, returned)
        if item.kind == "return":
            returned.update(row.name for row in found.rows)
        yield found


def _match(item: Returned, ledgers: Ledgers, rules: PlanRules, returned: set[str]) -> ReturnMatch:
    def available(rows: Sequence[PlanReceipt]) -> list[PlanReceipt]:
        taken = returned if item.kind == "return" else ()
        return [row for row in rows if _fits_currency(item, row) and row.name not in taken]

    def by_standing_reference() -> ReturnMatch:
        rows = ledgers.quoting(item.standing) or ledgers.under((*item.standing, *item.exact))
        rows = rows or ledgers.named_in(item.text)
        if not rows and item.text and item.amount and item.day:
            return _by_amount(item, available(ledgers.of_size(item.amount)))
        rows = [row for row in available(rows) if not _is_another_payment(item, row)]
        return _by_standing_reference(item, rows, rules)

    quoting = ledgers.quoting(item.exact)
    named = [row for row in available(quoting) if _precedes(item, row)]
    if named := named or [row for row in available(quoting) if _was_announced(item, row)]:
        found = _by_exact_reference(item, named, rules)
        # Traces repeat, so a doubtful match may give way to the payer's own reference.
        if found.rows or not (by_payer := by_standing_reference()).rows:
            return found
        return by_payer
    # Where the reference's own row is already returned, a near one must not take its place.
    is_returned = any(row.name in returned for row in quoting)
    return ReturnMatch(item) if is_returned else by_standing_reference()


def _by_exact_reference(item: Returned, named: list[PlanReceipt], rules: PlanRules) -> ReturnMatch:
    sized = [row for row in named if _fits_amount(item, row)]
    if not sized:
        is_split = len({row.entry.day for row in named}) == 1 and item.kind in ("return", "failure")
        if is_split and sum(row.entry.amount for row in named) == item.amount:
            return ReturnMatch(item, tuple(named))
        return _doubtful(item, named, "The reference is the same, but the amount is not confirmed")
    if any(map(is_payment_id, item.exact)) and len({row.plan_id for row in sized}) == 1:
        # A processor's id is never used again, so all these rows are the one payment.
        collected = [row for row in sized if row.entry.state not in (FAILED, PENDING)]
        retried = item.kind == "failure" and item.back is not None
        return ReturnMatch(item, (sized[0] if retried or not collected else collected[0],))
    timely = [row for row in sized if _fits_date(item, row, rules)]
    if not timely:
        return _doubtful(
            item, sized, "The reference and amount are the same, but the date is far off"
        )
    return _only_one(item, timely)


def _by_standing_reference(
    item: Returned, rows: list[PlanReceipt], rules: PlanRules
) -> ReturnMatch:
    """Match by a reference that every payment of the plan has, so the date picks the row."""
    rows = [row for row in rows if _fits_amount(item, row)]
    if item.collected is not None:
        return _only_one(item, [row for row in rows if _near_collection(item, row)])
    rows = [row for row in rows if _precedes(item, row) and _fits_date(item, row, rules)]
    if _is_claim(item):
        return _only_one(item, rows)
    if prompt := [row for row in rows if _is_prompt(item, row)]:
        return _only_one(item, prompt)
    return _doubtful(item, rows, "The payer and amount are the same, but the date is not confirmed")


def _by_amount(item: Returned, rows: list[PlanReceipt]) -> ReturnMatch:
    """Offer a person the recent receipts of its amount, for a line that names nobody."""
    day = item.day or date.max
    recent = [row for row in rows if 0 <= (day - row.entry.day).days <= _CHEQUE_DAYS]
    recent = [row for row in recent if not _is_another_payment(item, row)]
    # Where the ledger has taken back just such a receipt, this is no news.
    if posted := [row for row in recent if row.undone == item.amount]:
        return ReturnMatch(item, (posted[-1],))
    return _doubtful(item, recent, "The amount is the same, but the line names no payer")


def _only_one(item: Returned, rows: list[PlanReceipt]) -> ReturnMatch:
    """Narrow the rows to the one that fits best, or leave the choice to a person."""
    tests: tuple[Callable[[PlanReceipt], bool], ...] = (
        lambda row: _near_collection(item, row),
        lambda row: not _is_claim(item) and _is_prompt(item, row),
        lambda row: row.entry.day == item.collected,
        lambda row: row.entry.day == item.perhaps_collected and not _is_own_date(item),
        lambda row: id_key(row.plan_id) in map(id_key, item.standing),
    )
    for test in tests:
        rows = list(filter(test, rows)) or rows
    # Rows of one day under one reference are one payment, posted twice.
    payments = {(row.plan_id, row.entry.day, row.entry.reference or row.entry.id) for row in rows}
    if len(payments) > 1:
        return _doubtful(item, rows, "More than one receipt fits")
    return ReturnMatch(item, tuple(rows[:1]))


def _doubtful(item: Returned, rows: list[PlanReceipt], doubt: str) -> ReturnMatch:
    latest = sorted(rows, key=lambda row: row.entry.day, reverse=True)[:_MOST_CANDIDATES]
    return ReturnMatch(item, possible=tuple(latest), doubt=doubt)


def _fits_currency(item: Returned, row: PlanReceipt) -> bool:
    if item.currency and row.currency:
        return item.currency == row.currency
    return item.amount is None or digits_of(item.currency) == digits_of(row.currency)


def _fits_amount(item: Returned, row: PlanReceipt) -> bool:
    amount = row.entry.amount
    if item.kind == "return":
        # A rejection may quote no amount. It is then of the whole payment.
        return item.amount is None or amount in (item.amount, item.payment)
    if item.payment is not None:
        return amount == item.payment
    # An event names no amount, and a dispute can be larger than its payment.
    if item.amount is None or item.kind == "dispute":
        return True
    return item.amount <= amount if item.kind == "refund" else item.amount == amount


def _precedes(item: Returned, row: PlanReceipt) -> bool:
    if item.kind != "return" or item.day is None:
        return True
    return row.entry.day <= item.day or _near_collection(item, row)


def _was_announced(item: Returned, row: PlanReceipt) -> bool:
    """Whether the item may be a rejection that came shortly before the row's date."""
    ahead = (row.entry.day - (item.day or row.entry.day)).days
    return item.may_precede and ahead <= _NOTICE_DAYS


def _fits_date(item: Returned, row: PlanReceipt, rules: PlanRules) -> bool:
    window = rules.claim_window_days if _is_claim(item) else rules.return_window_days
    return (
        item.day is None or (item.day - row.entry.day).days <= window or _near_collection(item, row)
    )


def _is_claim(item: Returned) -> bool:
    return item.kind in ("refund", "dispute") or item.reason_code in CLAIMS


def _is_prompt(item: Returned, row: PlanReceipt) -> bool:
    days = _CHEQUE_DAYS if row.is_by_hand else _PROMPT_DAYS
    return item.day is not None and (item.day - row.entry.day).days <= days


def _is_own_date(item: Returned) -> bool:
    """Whether `perhaps_collected` is so close to the return that it may be the return's date."""
    day, hint = item.day, item.perhaps_collected
    return day is None or hint is None or (day - hint).days <= _COLLECTION_DAYS


def _near_collection(item: Returned, row: PlanReceipt) -> bool:
    collected = item.collected
    return collected is not None and abs((collected - row.entry.day).days) <= _COLLECTION_DAYS


def _is_another_payment(item: Returned, row: PlanReceipt) -> bool:
    """Whether the row's reference has the same form as the item's, but is a different one."""
    own = row.entry.reference
    if not own or not item.exact or id_key(own) in map(id_key, (*item.exact, *item.standing)):
        return False
    return is_payment_id(own) or re.sub(r"\d", "0", own) == re.sub(r"\d", "0", item.exact[0])
