"""Overpayments that are not prepayments: a refund owed, or a double charge (A-10)."""

from bisect import bisect_right
from collections import defaultdict
from datetime import timedelta
from typing import NamedTuple

from tieout.checks.plan.read.codes import is_by_hand
from tieout.checks.plan.records import Account
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.amounts import setting_in_units
from tieout.checks.plan.rules.ledger import SettledLedger
from tieout.checks.plan.rules.standing import Standing

# One double collection may be a payer who chose to pay ahead.
_FEWEST_PERIODS = 2
# A collection may be dated this long before the day on which it is due.
_EARLY = timedelta(3)


class Overpaid(NamedTuple):
    """Money that is owed back to the payer."""

    refund: int
    """What is paid beyond the whole contract."""
    is_rounding: bool
    """The refund is within the tolerance, or no more than a coin for each instalment."""
    doubled: list[int]
    """The rows that collect a period's instalment a second time."""


def overpaid_on(
    account: Account, ledger: SettledLedger, standing: Standing, rules: PlanRules
) -> Overpaid | None:
    if standing.paid + standing.credited <= standing.due:
        return None
    refund, doubled = _refund_owed(account, ledger, standing), _doubled_rows(ledger, standing)
    slight = max(setting_in_units(rules.tolerance, account), len(standing.items))
    return Overpaid(refund, refund <= slight, doubled) if refund or doubled else None


def _refund_owed(account: Account, ledger: SettledLedger, standing: Standing) -> int:
    """What was paid beyond the whole plan. Credits on or after its ending do not count."""
    if standing.next_item is not None or standing.balance is None:
        return 0
    credited, end = standing.credited, account.terms.ended_on
    if end is not None:
        credited = sum(n for row, n in ledger.credits.items() if ledger.entries[row].day < end)
    surplus = standing.paid + credited - sum(item.amount for item in standing.items)
    return max(min(surplus, standing.paid), 0)


def _doubled_rows(ledger: SettledLedger, standing: Standing) -> list[int]:
    """The second collection of the instalment in each period, where that puts the payer ahead."""
    items = [item for item in standing.items if item.number > 0]
    starts = [item.due - _EARLY for item in items]
    periods = defaultdict(list)
    for row, entry in enumerate(ledger.entries):
        at = bisect_right(starts, entry.day) - 1
        is_instalment = at >= 0 and 0 < ledger.kept[row] == items[at].amount
        if is_instalment and not is_by_hand(entry.method):
            periods[at].append(row)
    ahead = standing.paid + standing.credited - standing.due
    doubled = []
    for rows in reversed(periods.values()):
        if len(rows) > 1 and ledger.kept[rows[1]] <= ahead:
            doubled.append(rows[1])
            ahead -= ledger.kept[rows[1]]
    return doubled[::-1] if len(doubled) >= _FEWEST_PERIODS else []
