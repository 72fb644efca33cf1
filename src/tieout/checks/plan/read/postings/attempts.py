"""Tells a returned row that is the failed debit itself from one that undoes a payment."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from tieout.checks.plan.read.settling import (
    RowTest,
)
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.matches import AMOUNT

_WEEK, _SHORTEST_MONTH = 7, 28
# A debit that falls on a weekend is taken this much later at the most.
_SLIP = 3


def are_attempts(
    table: Table, returned: Sequence[int], is_payment: RowTest, plans: Sequence[Table]
) -> bool:
    """Whether these unsigned returned rows are debits that never arrived. Asks if unsure.

    A return follows its payment by a few days, while a failed debit falls on a due date of its own.
    One row that has no payment to undo proves that the table lists failed debits.
    """
    owners, amounts, days = table.texts("plan_id"), table.texts(AMOUNT), table.days("received")
    paid: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    concerned = {owners[row] for row in returned}
    for row in filter(is_payment, table.coded("plan_id").rows_where(concerned.__contains__)):
        paid[owners[row], amounts[row]].append(row)
    first_due = {
        id_key(plan_id): day
        for each in plans
        for plan_id, day in zip(each.texts("plan_id"), each.days("first_due"), strict=True)
        if plan_id in concerned and not each.has("opening_paid")
    }
    undone: defaultdict[tuple[str, str], int] = defaultdict(int)
    is_proved = False
    for row in sorted(returned, key=lambda row: str(days[row])):
        key, day = (owners[row], amounts[row]), days[row]
        if not isinstance(day, date) or any(_is_linked(table, row, other) for other in paid[key]):
            return False
        own = [d for other in paid[key] if isinstance(d := days[other], date)]
        earlier, first = [d for d in own if d <= day], first_due.get(id_key(key[0]))
        last = max(earlier, default=None) or (first if isinstance(first, date) else None)
        if last is None or not ((day == last and not earlier) or _is_next_due(last, day)):
            return False
        undone[key] += 1
        if not is_proved and undone[key] > len(earlier) and isinstance(first, date):
            is_proved = (min(d for d in days if isinstance(d, date)) - first).days <= _SLIP
    if not is_proved:
        note = "Rows that were taken to undo earlier payments have due dates of their own."
        remedy = "Give failed debits a status, or returns a minus sign"
        doubt(table, "the returned rows", f"{note} They may be failed debits.", returned, remedy)
    return is_proved


def _is_linked(table: Table, returned: int, payment: int) -> bool:
    """Whether the two rows share an id or a reference."""
    own, other = map(set, table.fetch((returned, payment), "receipt_id", "reference"))
    return bool(own & other - {""})


def _is_next_due(last: date, day: date) -> bool:
    """Whether `day` is whole months, or two or more whole weeks, after `last`."""
    gap = (day - last).days
    is_monthly = gap >= _SHORTEST_MONTH - _SLIP and abs(day.day - last.day) <= _SLIP
    return is_monthly or (gap > _WEEK and not gap % _WEEK)
