"""Finds a down payment under any heading: it is what the instalments leave, and is paid first."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from tieout.checks.plan.read.codes import names_a_credit
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.fields import SAMPLE, figure
from tieout.tables.matches import AMOUNT, Ground
from tieout.tables.words import ALARMS

_TERMS = ("contract_total", "instalment_amount", "instalments")
_MOST = 0.6
_OF_RECEIPTS = ALARMS | {"last", "paid", "received"}


def recast_first_sum(plans: Table, ledgers: Sequence[Table]) -> None:
    """A sum that fills the gap may be due first, last or never. Only the receipts tell which."""
    if not all(name in plans.positions for name in _TERMS) or plans.has("down_payment"):
        return
    fields = plans.grid.fields
    totals, sizes, counts = (fields[plans.positions[name]].figures for name in _TERMS)
    gaps = [
        total - each * number if total and each and number else Decimal(0)
        for total, each, number in zip(totals, sizes, counts, strict=True)
    ]
    at = next((at for at in _unproved(plans) if _fills(fields[at].figures, gaps)), None)
    if at is None:
        return
    sums = fields[at].figures
    # One that equals the instalment cannot be told from it.
    shown = [
        not {sums[row], sums[row] + sizes[row]}.isdisjoint((*paid, sum(paid)))
        for row, (_, paid) in _first_receipts(plans, ledgers).items()
        if sums[row] and sums[row] != sizes[row]
    ]
    if sum(shown) > len(shown) * _MOST:
        plans.recast(at, "down_payment")
        _recast_its_date(plans, at)
    elif rows := [row for row, gap in enumerate(gaps) if gap >= sizes[row] > 0]:
        heading = fields[at].heading
        note = (
            f'"{heading}" is what the instalments leave of the total, and the receipts do not '
            "show when it is due. It may be a down payment or a balloon."
        )
        doubt(plans, f'the column "{heading}"', note, rows, "Name the column in a map")


def recast_day_of_down(plans: Table, ledgers: Sequence[Table]) -> None:
    """A spare date on which most down payments were received is the day that they fall due."""
    if "down_payment" not in plans.positions or plans.has("down_due"):
        return
    fields = plans.grid.fields
    downs = fields[plans.positions["down_payment"]].figures
    paid_on = {
        row: day
        for row, (day, paid) in _first_receipts(plans, ledgers).items()
        if downs[row] and downs[row] in (*paid, sum(paid))
    }
    for left in plans.leftovers if len(paid_on) > sum(map(bool, downs)) * _MOST else ():
        field = fields[left.position]
        if field.holds == "date" and not left.is_ignored and field.words.isdisjoint(_OF_RECEIPTS):
            days = plans.printed_days(left.position)
            if sum(days[row] == day for row, day in paid_on.items()) > len(paid_on) * _MOST:
                plans.recast(left.position, "down_due")
                return


def _unproved(plans: Table) -> list[int]:
    """Spare sums, a balloon that no heading names, and a fee that is not said to be for delay."""
    fields, taken = plans.grid.fields, plans.match.taken
    found = [left.position for left in plans.leftovers if left.is_amount]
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
    fits = [own == gap for own, gap in zip(sums, gaps, strict=True) if own > 0]
    return sum(fits) > len(fits) * _MOST


def _first_receipts(
    plans: Table, ledgers: Sequence[Table]
) -> dict[int, tuple[date, list[Decimal]]]:
    """By row of the first plans, its earliest day in the ledgers and the amounts of that day."""
    rows = {id_key(id): row for row, id in enumerate(plans.texts("plan_id")[:SAMPLE])}
    by_day: defaultdict[int, dict[date, list[Decimal]]] = defaultdict(dict)
    for ledger in ledgers:
        owners, amounts = ledger.coded("plan_id"), ledger.texts(AMOUNT)
        days = ledger.days("received")
        for row in owners.rows_where(lambda id: id_key(id) in rows):
            if isinstance(day := days[row], date) and (size := figure(amounts[row])):
                by_day[rows[id_key(owners[row])]].setdefault(day, []).append(abs(size))
    return {row: min(paid.items()) for row, paid in by_day.items()}


def _recast_its_date(plans: Table, at: int) -> None:
    """As "Joining Fee Due" stands beside "Joining Fee"."""
    fields = plans.grid.fields
    for left in plans.leftovers if not plans.has("down_due") else ():
        field = fields[left.position]
        if field.holds == "date" and fields[at].words - {"amount"} == field.words - {"due", "date"}:
            plans.recast(left.position, "down_due")
            return
