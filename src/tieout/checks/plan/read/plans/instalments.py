"""Settles which amount is a plan's instalment, total or balance, by what its payers pay."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from tieout.checks.plan.read.cadence_words import guess_cadence
from tieout.checks.plan.read.codes import names_a_credit
from tieout.checks.plan.read.plans.payments import Payments, received_by_plan, rows_of_first_plans
from tieout.checks.plan.read.settling import EACH, ROUNDING, TOTAL, doubt_role, number_in
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.fields import SAMPLE, figure
from tieout.tables.matches import Ground
from tieout.tables.words import ALARMS, DERIVED, HARMLESS

# What was last paid follows the receipts, whatever was agreed.
_NO_INSTALMENT = ALARMS | {"last", "paid", "received", "average", "avg", "next"}
_PAYING = "plans with receipts"
# A heading with one of these says plainly whether it is the total or the instalment.
_PLAIN = frozenset(("total", "contract", "instalment", "monthly", "weekly", "per", "each"))
_OF_A_YEAR = frozenset(("annual", "annually", "yearly", "year", "annum"))
# A column with no larger figure may count something, and be no money.
_LARGEST_COUNT = 60
_FEWEST_ALIKE = 2


def recast_lone_amount(plans: Table, payments: Payments) -> None:
    """Settles by the receipts whether a lone "Plan Amount" is the total or the instalment."""
    stated = [name for name in (TOTAL, EACH, "principal", "apr") if name in plans.positions]
    if stated not in ([TOTAL], [EACH]) or not plans.has("instalments"):
        return
    offer = plans.match.taken[stated[0]]
    field = plans.grid.fields[offer.position]
    is_guess = stated == [TOTAL] and offer.ground == Ground.ARITHMETIC
    if offer.ground == Ground.MAP or (field.words & _PLAIN and not is_guess):
        return
    received = payments.by_plan
    votes: Counter[str] = Counter()
    for _, (plan_id, *cells), _ in plans.scan("plan_id", stated[0], "instalments", "down_payment"):
        own = received.get(id_key(plan_id), [])
        size, count, down = map(number_in, cells) if own else (0, 0, 0)
        if count > 1:
            votes[_PAYING] += 1
            # One receipt of that size may be payment in full.
            votes[EACH] += own.count(Decimal(size)) > 1
            votes[TOTAL] += any(abs(paid * count - size + down) < ROUNDING * count for paid in own)
    other = EACH if stated == [TOTAL] else TOTAL
    if votes[other] > votes[stated[0]]:
        plans.recast(offer.position, other)
    elif is_guess and votes[TOTAL] * 2 <= votes[_PAYING]:
        doubt_role(plans, field, "the total, and may be what is left of it")


def recast_instalment(plans: Table, payments: Payments) -> None:
    """Takes the sum that payers pay again and again for the instalment, under any heading."""
    fields, held = plans.grid.fields, plans.match.taken.get(EACH)
    spare = [at for at, _ in plans.spare_fields()]
    spare += (
        o.position for n, o in plans.match.taken.items() if n == "apr" and o.ground > Ground.MAP
    )
    spare = [
        at for at in spare if fields[at].is_numeric and fields[at].words.isdisjoint(_NO_INSTALMENT)
    ]
    spare = [at for at in spare if not names_a_credit(fields[at].heading)]
    if not spare or (held and held.ground <= Ground.HEADING):
        return
    received = payments.by_plan
    steady = [(row, received.get(id_key(id), [])) for row, id in enumerate(plans.texts("plan_id"))]
    steady = [(row, own) for row, own in steady if own[1:]]

    def paying(at: int) -> set[int]:
        sizes = ((row, own, figure(fields[at].cells[row])) for row, own in steady)
        return {row for row, own, size in sizes if size and own.count(size) > 1}

    best = max(spare, key=lambda at: len(paying(at)))
    if len(paying(best)) * 2 > len(steady) and (not held or paying(held.position) < paying(best)):
        if held:
            plans.recast(held.position, "rate_not_charged")
        plans.recast(best, EACH)


def recast_sum_of_payments(plans: Table, ledgers: Sequence[Table]) -> None:
    """Takes a "Total" that adds up the payments on its own row for what is paid, or asks."""
    offer, fields = plans.match.taken.get(TOTAL), plans.grid.fields
    parts = [
        fields[p.position].figures for t in ledgers if t.grid is plans.grid for p in t.match.parts
    ]
    if not (offer and parts) or offer.ground == Ground.MAP:
        return
    if list(map(sum, zip(*parts, strict=True))) != fields[offer.position].figures:
        return
    if plans.has(EACH):
        plans.recast(offer.position, "system_paid_to_date")
    else:
        role = "the price, and is the sum of each row's payments"
        doubt_role(plans, fields[offer.position], role, remedy="Add each plan's price")


def recast_system_figures(plans: Table, ledgers: Sequence[Table]) -> None:
    """Takes a spare amount for the system's balance, if half the plans have that left to pay."""
    fields = plans.grid.fields
    spare = [
        at
        for at, field in plans.spare_fields()
        if field.is_numeric and field.words.isdisjoint(HARMLESS | DERIVED)
        if max(field.figures) > _LARGEST_COUNT
    ]
    if not spare or plans.has("system_balance") or not plans.has(TOTAL):
        return
    totals = fields[plans.positions[TOTAL]].figures
    to_pay = {
        row: totals[row] - paid
        for row, own in rows_of_first_plans(plans, ledgers).items()
        if 0 < (paid := sum(entry.amount for entry in own)) < totals[row]
    }
    for at in spare:
        fits = [fields[at].figures[row] == rest for row, rest in to_pay.items()]
        if any(fits) and sum(fits) * 2 >= len(fits):
            plans.recast(at, "system_balance")
            return


def doubt_yearly_instalment(plans: Table, payments: Payments) -> None:
    """Asks about an instalment headed as a year's, unless someone pays it more than once."""
    offer = plans.match.taken.get(EACH)
    field = plans.grid.fields[offer.position] if offer and offer.ground != Ground.MAP else None
    if not field or field.words.isdisjoint(_OF_A_YEAR):
        return
    received, yearly = payments.by_plan, guess_cadence("yearly")
    rows = {
        row: received.get(id_key(id), []).count(number_in(each))
        for row, (id, each, cadence), _ in plans.scan("plan_id", EACH, "cadence")
        if guess_cadence(cadence) != yearly
    }
    if rows and max(rows.values()) < _FEWEST_ALIKE:
        doubt_role(plans, field, "the instalment, and may be a whole year's", list(rows))


def doubt_unpaid_instalment(plans: Table, ledgers: Sequence[Table]) -> None:
    """Asks about an instalment that was only the last spare sum, and that nobody pays.

    With no receipts to go by, it is asked about only if it is mostly as large as the total.
    """
    offer = plans.match.taken.get(EACH)
    if not offer or offer.ground != Ground.CONTENT or not plans.has(TOTAL):
        return
    received = received_by_plan(ledgers)
    rows = [
        (received.get(id_key(id), []), number_in(each), number_in(total))
        for id, each, total in plans.fetch(range(len(plans))[:SAMPLE], "plan_id", EACH, TOTAL)
    ]
    is_large = sum(each >= total > 0 for _, each, total in rows) * 2 > len(rows)
    is_paid = any(each in own for own, each, _ in rows)
    if not is_paid and (is_large or any(own for own, _, _ in rows)):
        field = plans.grid.fields[offer.position]
        doubt_role(plans, field, "the instalment, and no receipt is of its size")
