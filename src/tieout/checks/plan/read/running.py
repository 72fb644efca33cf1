"""Sets aside the plans table's columns that cannot change what has fallen due so far."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from tieout.checks.plan.read import codes
from tieout.core.errors import BadValue
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.fields import SAMPLE, figure
from tieout.tables.matches import Ground

_FEWEST_PLANS = 3
_NEARLY_ALL = 0.75
_OF_A_TERM = ("contract_total", "principal", "instalments")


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
                period = codes.parse_cadence(named).length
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
    terms = plans.fetch((p.row for p in begun), offer.name, "instalment_amount", "down_payment")
    smaller = []
    for plan, cells in zip(begun, terms, strict=True):
        owed, each, down = (figure(cell) or 0 for cell in cells)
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
    ids = plans.texts("plan_id")
    periods = {id_key(ids[p.row]): p.period for p in _begun(plans, range(len(ids))[:SAMPLE], as_at)}
    paying = set()
    for ledger in ledgers:
        owners, days = ledger.coded("plan_id").map(id_key), ledger.days("received")
        for row in owners.rows_where(periods.__contains__):
            if isinstance(day := days[row], date) and (as_at - day).days < periods[owners[row]]:
                paying.add(owners[row])
    if len(paying) >= max(_FEWEST_PLANS, len(periods) * _NEARLY_ALL):
        for at in marks:
            plans.set_aside(at, "every plan has it, and payers go on paying")
