"""Of a plans table's several dates, the first due is the one that the receipts start near."""

from collections.abc import Mapping, Sequence
from datetime import date

from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.fields import SAMPLE, Field, figure
from tieout.tables.matches import AMOUNT, Ground, Offer, Printed
from tieout.tables.offers import could_be
from tieout.tables.words import ALARMS

_FIRST_DUE = "first_due"
# Such a date follows the receipts, or comes later in the plan.
_NO_START = ALARMS | {"paid", "received", "last", "next", "birth", "dob", "end", "expiry"}
_SAYS_SO = frozenset(("due", "first", "payment", "payments", "instalment", "billing"))
_NEAR_DAYS, _FAR_DAYS = 5, 20
_FEWEST_PLANS = 2


def guess_first_due(printed: Printed, taken: Mapping[str, Offer]) -> dict[str, int]:
    """One of the dates, beside terms that are plainly a plan's. The receipts must then show it."""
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
        left.position
        for left in plans.leftovers
        if not left.is_ignored and _may_start(fields[left.position])
        # One day in every row may be the start of the export's period.
        if len(fields[left.position].values) > 1 or is_guess
        if could_be(plans.spec.by_name[_FIRST_DUE], fields[left.position])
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
        column = f'column "{fields[offer.position].heading}"'
        note = f"The {column} was taken for the first due date, and the receipts do not show it."
        doubt(plans, f"the {column}", note, range(len(plans)), "Name that date in a map")


def _may_start(field: Field) -> bool:
    return field.holds == "date" and all(field.cells) and field.words.isdisjoint(_NO_START)


def _first_payments(plans: Table, ledgers: Sequence[Table]) -> dict[int, date]:
    """By the row of the first plans, the earliest of the amount that each has most often."""
    rows = {id_key(id): row for row, id in enumerate(plans.texts("plan_id")[:SAMPLE])}
    days: dict[int, dict[object, list[date]]] = {}
    for ledger in ledgers:
        owners, amounts = ledger.coded("plan_id"), ledger.texts(AMOUNT)
        for row in owners.rows_where(lambda id: id_key(id) in rows):
            if isinstance(day := ledger.days("received")[row], date):
                own = days.setdefault(rows[id_key(owners[row])], {})
                own.setdefault(figure(amounts[row]), []).append(day)
    usual = {row: max(own.values(), key=len) for row, own in days.items()}
    # A lone payment may be the down payment.
    return {row: min(own) for row, own in usual.items() if own[1:]}
