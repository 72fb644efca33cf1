"""Sets aside the plans table's columns that cannot change what has fallen due so far."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from tieout.checks.plan.read import codes
from tieout.checks.plan.read.cadence_words import parse_cadence
from tieout.checks.plan.read.plans.payments import rows_of_first_plans
from tieout.checks.plan.read.settling import (
    COUNT,
    DOWN,
    EACH,
    NEARLY_ALL,
    TOTAL,
    number_in,
)
from tieout.core.errors import BadValue
from tieout.tables import Table
from tieout.tables.fields import SAMPLE
from tieout.tables.matches import Ground

_FEWEST_PLANS = 3
_OF_A_TERM = (TOTAL, "principal", COUNT)


class _Begun(NamedTuple):
    """A plan whose first instalment has fallen due."""

    row: int
    period: int
    """About how many days lie between its due dates."""
    instalments_due: int


def set_aside_inert(plans: Table, ledgers: Sequence[Table], as_at: date | None) -> None:
    if as_at:
        _set_aside_debts(plans, as_at)
        _set_aside_common_marks(plans, ledgers, as_at)


def _begun(plans: Table, rows: range, as_at: date) -> Iterator[_Begun]:
    cadences, first_days = plans.texts("cadence"), plans.days("first_due")
    for row in rows:
        if isinstance(first := first_days[row], date) and first <= as_at:
            with suppress(BadValue):
                named = plans.names.code("cadence", cadences[row]) or cadences[row]
                period = parse_cadence(named).length
                yield _Begun(row, period, (as_at - first).days // period + 1)


def _set_aside_debts(plans: Table, as_at: date) -> None:
    """Sets aside a balance beside dues with no end, if it mostly exceeds all that has fallen due.

    It is then the whole debt or what is left of it, and either way the instalments run on. A plan
    with a smaller balance may have finished, and is asked about.
    """
    offer = plans.match.taken.get("system_balance")
    if not offer or offer.ground == Ground.MAP or any(map(plans.has, _OF_A_TERM)):
        return
    begun = list(_begun(plans, range(len(plans)), as_at))
    terms = plans.fetch((p.row for p in begun), offer.name, EACH, DOWN)
    smaller = []
    for plan, cells in zip(begun, terms, strict=True):
        owed, each, down = map(number_in, cells)
        if owed <= down + each * plan.instalments_due:
            smaller.append(plan.row)
    if len(begun) >= _FEWEST_PLANS and len(smaller) * 2 < len(begun):
        why = "the whole debt or what is left of it"
        why = why if smaller else f"it is {why}, and more than has fallen due"
        plans.set_aside(offer.position, why, smaller or None)


def _set_aside_common_marks(plans: Table, ledgers: Sequence[Table], as_at: date) -> None:
    """Sets aside a yes that every plan has, as under "Service Hold", if payers still pay."""
    marks = [
        left.position
        for left in plans.leftovers
        if left.doubted and (field := plans.grid.fields[left.position]).is_flag
        if len(field.values) == 1 and not codes.names_a_credit(field.heading)
        if all(codes.guess_standing(word) != codes.ENDED for word in field.words)
    ]
    if not marks:
        return
    received = rows_of_first_plans(plans, ledgers)
    is_paying = [
        any(day and (as_at - day).days < plan.period for day, _ in received.get(plan.row, ()))
        for plan in _begun(plans, range(len(plans))[:SAMPLE], as_at)
    ]
    if sum(is_paying) >= max(_FEWEST_PLANS, len(is_paying) * NEARLY_ALL):
        for at in marks:
            plans.set_aside(at, "every plan has it, and payers go on paying")
