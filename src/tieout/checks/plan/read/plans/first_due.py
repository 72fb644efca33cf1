"""Picks the first due date among a plans table's dates: the one that receipts start near."""

from collections.abc import Mapping, Sequence
from datetime import date

from tieout.checks.plan.read.plans.payments import rows_of_first_plans
from tieout.checks.plan.read.settling import doubt_role
from tieout.tables import Table
from tieout.tables.fields import Field
from tieout.tables.matches import Ground, Offer, Printed
from tieout.tables.offers import could_be
from tieout.tables.words import ALARMS

_FIRST_DUE = "first_due"
# Such a date follows the receipts, or comes later in the plan.
_NO_START = ALARMS | {"paid", "received", "last", "next", "birth", "dob", "end", "expiry"}
_SAYS_SO = frozenset(("due", "first", "payment", "payments", "instalment", "billing"))
_NEAR_DAYS, _FAR_DAYS = 5, 20
_FEWEST_PLANS = 2


def guess_first_due(printed: Printed, taken: Mapping[str, Offer]) -> dict[str, int]:
    """The last of several spare dates, where no heading names one. The receipts must confirm it."""
    if _FIRST_DUE in taken or not {"cadence", "instalments"} <= taken.keys():
        return {}
    used = {offer.position for offer in taken.values()}
    dates = [at for at, field in enumerate(printed.fields) if at not in used and _may_start(field)]
    return {_FIRST_DUE: dates[-1]} if dates[1:] else {}


def settle_first_due(plans: Table, ledgers: Sequence[Table]) -> None:
    offer, fields = plans.match.taken.get(_FIRST_DUE), plans.grid.fields
    if not offer or offer.is_firm:
        return
    is_guess = offer.ground == Ground.ARITHMETIC
    others = [
        at
        for at, field in plans.spare_fields()
        if _may_start(field) and could_be(plans.spec.by_name[_FIRST_DUE], field)
        # One day in every row may be the start of the export's period.
        if len(field.values) > 1 or is_guess
    ]
    if not (is_guess or (others and fields[offer.position].words.isdisjoint(_SAYS_SO))):
        return
    starts = _first_payments(plans, ledgers)

    def within(at: int, days: int) -> int:
        stated = plans.printed_days(at)
        gaps = (abs((day - own).days) for row, day in starts.items() if (own := stated[row]))
        return sum(gap <= days for gap in gaps)

    near = {at: within(at, _NEAR_DAYS) for at in (offer.position, *others)}
    best = max(near, key=near.__getitem__)
    is_shown = near[best] * 2 > len(starts) and near[best] >= _FEWEST_PLANS
    is_shown = is_shown and all(near[at] * 2 <= near[best] for at in near if at != best)
    if is_shown and best != offer.position and (is_guess or not within(offer.position, _FAR_DAYS)):
        plans.set_aside(
            offer.position, "it is one more date, and the receipts do not start near it"
        )
        plans.recast(best, _FIRST_DUE, Ground.ROWS)
    elif is_guess and not is_shown:
        role = "the first due date, and the receipts do not show it"
        doubt_role(plans, fields[offer.position], role, remedy="Name that date in a map")


def _may_start(field: Field) -> bool:
    return field.holds == "date" and all(field.cells) and field.words.isdisjoint(_NO_START)


def _first_payments(plans: Table, ledgers: Sequence[Table]) -> dict[int, date]:
    """The day on which each of the first plans first paid its commonest amount, by its row."""
    days: dict[int, dict[object, list[date]]] = {}
    for row, entries in rows_of_first_plans(plans, ledgers).items():
        for day, amount in entries:
            if day:
                days.setdefault(row, {}).setdefault(amount, []).append(day)
    usual = {row: max(own.values(), key=len) for row, own in days.items()}
    # A lone payment may be the down payment.
    return {row: min(own) for row, own in usual.items() if own[1:]}
