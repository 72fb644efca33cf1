"""Where the money goes, and how the plan then stands (A-4 to A-7, PS-1 to PS-5)."""

from datetime import date
from itertools import count
from operator import attrgetter

from tieout.checks.plan.read.codes import AHEAD, CURRENT, FEE_DUE, IN_ARREARS, LAPSED
from tieout.checks.plan.records import FEE, FEE_ITEM, Account, DueItem, Terms
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.amounts import setting_in_units
from tieout.checks.plan.rules.ledger import SettledLedger, in_period
from tieout.core.dates import ONE_DAY
from tieout.core.records import Record


class Standing(Record):
    """How a plan stands on its as-at date."""

    items: list[DueItem]
    unpaid: list[int]
    """The balance of each item."""
    shares: list[tuple[int, DueItem, int]]
    """A row, an item that it pays, and how much; in the order in which the money goes."""
    misapplied: dict[int, DueItem]
    """Rows whose money first reaches another item than the ledger names, with that item."""
    paid: int
    due: int
    """All that has fallen due, paid or not."""
    arrears: int
    days_past_due: int
    next_item: DueItem | None
    """The first that is not fully paid. `next_amount` is what is left of it."""
    next_amount: int | None
    verdict: str
    credited: int
    balance: int | None
    """All that is still to be paid. Dues with no end have none."""

    @property
    def next_due(self) -> date | None:
        return None if self.next_item is None else self.next_item.due


def stand(
    account: Account,
    items: list[DueItem],
    ledger: SettledLedger,
    rules: PlanRules,
    *,
    ends: bool = False,
) -> Standing:
    """Applies the ledger's money to the due items, and gives the verdict as at the account's date.

    `ends` says that a change of schedule has given dues with no end a last instalment.
    """
    terms = account.terms
    if rules.receipts_pay_fees:
        items = _with_fees(account, items, ledger)
    unpaid, shares, misapplied = _allocate(account, items, ledger, rules.payer_may_direct)
    paid = (account.opening_paid or 0) + sum(ledger.kept) - ledger.excess
    credited = sum(ledger.credits.values()) + ledger.noted_credit
    as_at = account.as_at
    last_due = as_at if rules.due_today_is_arrears else as_at - ONE_DAY
    due = arrears = not_yet_arrears = 0
    oldest = next_item = next_amount = None
    for item, balance in zip(items, unpaid, strict=True):
        day, amount = item.due, item.amount
        if balance and next_item is None:
            next_item, next_amount = item, balance
        if day <= last_due:
            due += amount
            if balance:
                arrears += balance
                oldest = min(oldest or day, day)
        elif day == as_at:
            not_yet_arrears += amount
    tolerance = setting_in_units(rules.tolerance, account)
    if oldest is not None and arrears > tolerance:
        days = (as_at - oldest).days
        verdict = _lateness(terms, arrears, days)
    else:
        # Paying today's instalment today is not paying ahead, whether or not it is yet arrears.
        ahead = paid + credited - due - not_yet_arrears
        is_ahead = ahead > tolerance and not _is_rounding(ahead, account, items)
        has_ended = terms.ended_on is not None and terms.ended_on <= as_at
        # A write-off of all that was left ends a plan too.
        has_ended = has_ended or (credited > 0 and paid <= due and not any(unpaid))
        days, verdict = 0, AHEAD if is_ahead and not has_ended else CURRENT
    has_end = ends or terms.ended_on is not None or not terms.has_no_end or account.supplied
    return Standing(
        items=items,
        unpaid=unpaid,
        shares=shares,
        misapplied=misapplied,
        paid=paid,
        due=due,
        arrears=arrears,
        days_past_due=days,
        next_item=next_item,
        next_amount=next_amount,
        verdict=verdict,
        credited=credited,
        balance=sum(unpaid) if has_end else None,
    )


def _is_rounding(ahead: int, account: Account, items: list[DueItem]) -> bool:
    """Whether the payer has only rounded up an instalment that does not come out even."""
    terms = account.terms
    is_even = terms.instalment_amount or terms.spread % (terms.instalments or 1) == 0
    return not is_even and ahead <= sum(i.number > 0 and i.due <= account.as_at for i in items)


def _lateness(terms: Terms, arrears: int, days: int) -> str:
    threshold = terms.lapse_threshold
    if threshold is not None and arrears >= threshold and days > (terms.cure_days or 0):
        return LAPSED
    return FEE_DUE if terms.has_fee and days > (terms.grace_days or 0) else IN_ARREARS


def _allocate(
    account: Account, items: list[DueItem], ledger: SettledLedger, directed: bool
) -> tuple[list[int], list[tuple[int, DueItem, int]], dict[int, DueItem]]:
    """Pays the items, oldest first, and returns `Standing`'s `unpaid`, `shares` and `misapplied`.

    If `directed`, a row first pays the item that the ledger names for it.
    """
    unpaid = [item.amount for item in items]
    shares: list[tuple[int, DueItem, int]] = []
    misapplied: dict[int, DueItem] = {}
    positions: dict[int | None, int] = (
        {i.number: at for at, i in enumerate(items)} if directed else {}
    )
    oldest, end = 0, len(items)
    opening = max((account.opening_paid or 0) - ledger.excess, 0)
    settling = ledger.kept
    if ledger.credits:
        settling = [ledger.credits.get(row, kept) for row, kept in enumerate(ledger.kept)]
    # The opening balance is row -1, and what only notes credit comes after the last row.
    amounts = (opening, *settling, ledger.noted_credit)
    applied_to = (None, *map(attrgetter("applied_to"), ledger.entries), None)
    for row, money, named in zip(count(-1), amounts, applied_to):
        wanted = positions.get(named) if directed else None
        while money:
            while oldest < end and not unpaid[oldest]:
                oldest += 1
            at = wanted if wanted is not None and unpaid[wanted] else oldest
            if at == end:
                break
            item, left = items[at], unpaid[at]
            share = money if money < left else left
            unpaid[at] = left - share
            money -= share
            shares.append((row, item, share))
            if named == item.number:
                named = None
            elif named is not None and item.number != FEE_ITEM:
                named = None
                if item.number > FEE_ITEM:
                    misapplied[row] = item
    return unpaid, shares, misapplied


def _with_fees(account: Account, items: list[DueItem], ledger: SettledLedger) -> list[DueItem]:
    """The items with each fee added. A negative fee, or a receipt's fee part, clears the latest."""
    fees: list[DueItem] = []
    waived = sum(e.other_parts for e, kept in zip(ledger.entries, ledger.kept, strict=True) if kept)
    for entry in reversed(ledger.entries):
        if entry.state == FEE and in_period(entry, account):
            amount = entry.amount - waived
            waived = max(-amount, 0)
            if amount > 0:
                fees.append(DueItem(FEE_ITEM, entry.day, amount))
    return sorted([*items, *fees], key=lambda item: item.due) if fees else items
