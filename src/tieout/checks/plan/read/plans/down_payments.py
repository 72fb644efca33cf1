"""Finds the down payment and its due date, under any headings."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from tieout.checks.plan.read.codes import names_a_credit
from tieout.checks.plan.read.plans.payments import rows_of_first_plans
from tieout.checks.plan.read.settling import COUNT, EACH, MOST_ROWS, TOTAL, spare_amounts
from tieout.tables import Table
from tieout.tables.doubts import doubt_column
from tieout.tables.fields import Field
from tieout.tables.matches import Ground
from tieout.tables.words import ALARMS

_TERMS = (TOTAL, EACH, COUNT)
_OF_RECEIPTS = ALARMS | {"last", "paid", "received"}


def recast_first_sum(plans: Table, ledgers: Sequence[Table]) -> None:
    """Takes what the instalments leave of the total for a down payment, if it is paid first.

    Such a sum may be due first, last or never. Where the receipts do not show which, a person is
    asked.
    """
    if not all(name in plans.positions for name in _TERMS) or plans.has("down_payment"):
        return
    fields = plans.grid.fields
    totals, sizes, counts = (fields[plans.positions[name]].figures for name in _TERMS)
    gaps = [
        total - each * number if total and each and number else Decimal(0)
        for total, each, number in zip(totals, sizes, counts, strict=True)
    ]
    at = next(
        (at for at in _possible_down_payments(plans) if _fills(fields[at].figures, gaps)), None
    )
    if at is None:
        return
    sums = fields[at].figures
    # One that equals the instalment cannot be told from it.
    shown = [
        not {sums[row], sums[row] + sizes[row]}.isdisjoint((*paid, sum(paid)))
        for row, (_, paid) in _first_receipts(plans, ledgers).items()
        if sums[row] and sums[row] != sizes[row]
    ]
    if sum(shown) > len(shown) * MOST_ROWS:
        plans.recast(at, "down_payment")
        recast_down_due(plans, fields[at])
    elif rows := [row for row, gap in enumerate(gaps) if gap >= sizes[row] > 0]:
        note = (
            f'"{fields[at].heading}" is what the instalments leave of the total, and the receipts '
            "do not show when it is due. It may be a down payment or a balloon."
        )
        doubt_column(plans, fields[at], note, rows)


def recast_day_of_down(plans: Table, ledgers: Sequence[Table]) -> None:
    """Takes a spare date for the down payment's due date, if most were received on it."""
    if "down_payment" not in plans.positions or plans.has("down_due"):
        return
    fields = plans.grid.fields
    downs = fields[plans.positions["down_payment"]].figures
    paid_on = {
        row: day
        for row, (day, paid) in _first_receipts(plans, ledgers).items()
        if downs[row] and downs[row] in (*paid, sum(paid))
    }
    for at, field in (
        plans.spare_fields() if len(paid_on) > sum(map(bool, downs)) * MOST_ROWS else ()
    ):
        if field.holds == "date" and field.words.isdisjoint(_OF_RECEIPTS):
            days = plans.printed_days(at)
            if sum(days[row] == day for row, day in paid_on.items()) > len(paid_on) * MOST_ROWS:
                plans.recast(at, "down_due")
                return


def _possible_down_payments(plans: Table) -> list[int]:
    """The positions of spare sums, a balloon that no heading names, and a fee not called late."""
    fields, taken = plans.grid.fields, plans.match.taken
    found = [at for at, _ in spare_amounts(plans)]
    if (balloon := taken.get("balloon")) and balloon.ground == Ground.ARITHMETIC:
        found.insert(0, balloon.position)
    if (fee := taken.get("late_fee")) and fee.ground != Ground.MAP:
        found.append(fee.position)
    return [
        at
        for at in found
        if fields[at].words.isdisjoint(("last", "late")) and not names_a_credit(fields[at].heading)
        if not balloon or at == balloon.position
    ]


def _fills(sums: Sequence[Decimal], gaps: Sequence[Decimal]) -> bool:
    """Whether most of the sums are what the instalments leave of their totals."""
    fits = [own == gap for own, gap in zip(sums, gaps, strict=True) if own > 0]
    return sum(fits) > len(fits) * MOST_ROWS


def _first_receipts(
    plans: Table, ledgers: Sequence[Table]
) -> dict[int, tuple[date, list[Decimal]]]:
    """The earliest day in the ledgers and the amounts of that day, by each first plan's row."""
    by_day: defaultdict[int, dict[date, list[Decimal]]] = defaultdict(dict)
    for row, own in rows_of_first_plans(plans, ledgers).items():
        for day, amount in own:
            if day and amount:
                by_day[row].setdefault(day, []).append(abs(amount))
    return {row: min(paid.items()) for row, paid in by_day.items()}


def recast_down_due(plans: Table, down: Field) -> None:
    """Takes a date headed like the down payment as its due date, as "Joining Fee Due" is."""
    for at, field in plans.spare_fields() if not plans.has("down_due") else ():
        name = field.words - {"date", "due"}
        if field.holds == "date" and name and name <= down.words:
            plans.recast(at, "down_due")
            return
