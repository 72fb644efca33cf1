"""Settles what a heading leaves open by setting the receipts beside their plans' instalments."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import islice

from tieout.checks.plan.read.bank.items import BankFile
from tieout.checks.plan.read.codes import guess_cadence, names_a_credit
from tieout.core.money import digits_of, from_units
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.fields import SAMPLE, figure
from tieout.tables.matches import AMOUNT, Ground
from tieout.tables.words import ALARMS, DERIVED, HARMLESS

_TOTAL, _EACH = "contract_total", "instalment_amount"
_ENDS, _OF_NOTICE = ("ended_on", "term_ends"), ("notice", "notified", "request", "requested")
# What was last paid follows the receipts, whatever was agreed.
_NO_INSTALMENT = ALARMS | {"last", "paid", "received", "average", "avg", "next"}
_PAYING = "plans with receipts"
# A heading with one of these says for itself which it is.
_PLAIN = frozenset(("total", "contract", "instalment", "monthly", "weekly", "per", "each"))
_OF_A_YEAR = frozenset(("annual", "annually", "yearly", "year", "annum"))
_ROWS_COMPARED = 3000
_LARGEST_COUNT = 60
_FEWEST_ALIKE = 2
# Instalments are rounded, at the most to a whole unit.
_ROUNDING = 1


class Payments:
    """What the first payers paid: by the ledgers, or by a processor's export if there is none."""

    def __init__(self, ledgers: Sequence[Table], files: Sequence[BankFile]) -> None:
        self._ledgers, self._files = ledgers, files

    @cached_property
    def by_plan(self) -> dict[str, list[Decimal]]:
        received = received_by_plan(self._ledgers)
        collected = (payment for file in self._files for payment in file.collected)
        for payment in () if self._ledgers else islice(collected, _ROWS_COMPARED):
            if payment.plan_id:
                size = from_units(payment.amount, digits_of(payment.currency))
                received.setdefault(id_key(payment.plan_id), []).append(size)
        return received


def recast_lone_amount(plans: Table, payments: Payments) -> None:
    """A "Plan Amount" beside a count is the total or the instalment, as the receipts show."""
    stated = [name for name in (_TOTAL, _EACH, "principal", "apr") if name in plans.positions]
    if stated not in ([_TOTAL], [_EACH]) or not plans.has("instalments"):
        return
    offer = plans.match.taken[stated[0]]
    field = plans.grid.fields[offer.position]
    is_guess = stated == [_TOTAL] and offer.ground == Ground.ARITHMETIC
    if offer.ground == Ground.MAP or (field.words & _PLAIN and not is_guess):
        return
    received = payments.by_plan
    votes: Counter[str] = Counter()
    for _, (plan_id, *cells), _ in plans.scan("plan_id", stated[0], "instalments", "down_payment"):
        own = received.get(id_key(plan_id), [])
        size, count, down = (figure(cell) or Decimal(0) for cell in cells) if own else (0, 0, 0)
        if count > 1:
            votes[_PAYING] += 1
            # One receipt of that size may be payment in full.
            votes[_EACH] += own.count(Decimal(size)) > 1
            votes[_TOTAL] += any(
                abs(paid * count - size + down) < _ROUNDING * count for paid in own
            )
    other = _EACH if stated == [_TOTAL] else _TOTAL
    if votes[other] > votes[stated[0]]:
        plans.recast(offer.position, other)
    elif is_guess and votes[_TOTAL] * 2 <= votes[_PAYING]:
        note = (
            f'The column "{field.heading}" was taken for the total, and may be what is left of it.'
        )
        doubt(plans, f'the column "{field.heading}"', note, range(len(plans)), "Name it in a map")


def recast_instalment(plans: Table, payments: Payments) -> None:
    """Under any heading, the sum that payers pay again and again is their instalment."""
    fields, held = plans.grid.fields, plans.match.taken.get(_EACH)
    spare = [left.position for left in plans.leftovers if not left.is_ignored]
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
        plans.recast(best, _EACH)


def recast_sum_of_payments(plans: Table, ledgers: Sequence[Table]) -> None:
    """A "Total" that adds up the payments on its own row is what is paid, and no price."""
    offer, fields = plans.match.taken.get(_TOTAL), plans.grid.fields
    parts = [
        fields[p.position].figures for t in ledgers if t.grid is plans.grid for p in t.match.parts
    ]
    if not (offer and parts) or offer.ground == Ground.MAP:
        return
    if list(map(sum, zip(*parts, strict=True))) != fields[offer.position].figures:
        return
    if plans.has(_EACH):
        plans.recast(offer.position, "system_paid_to_date")
    else:
        column = f'column "{fields[offer.position].heading}"'
        note = f"The {column} was taken for the price, and is the sum of each row's payments."
        doubt(plans, f"the {column}", note, range(len(plans)), "Add each plan's price")


def received_by_plan(ledgers: Sequence[Table]) -> dict[str, list[Decimal]]:
    received: defaultdict[str, list[Decimal]] = defaultdict(list)
    for ledger in ledgers:
        for _, (plan_id, amount), _ in islice(ledger.scan("plan_id", AMOUNT), _ROWS_COMPARED):
            received[id_key(plan_id)].append(abs(figure(amount) or Decimal(0)))
    return received


def recast_system_figures(plans: Table, ledgers: Sequence[Table]) -> None:
    """A spare amount that is what half the plans have left to pay is the system's balance."""
    fields = plans.grid.fields
    spare = [
        left.position
        for left in plans.leftovers
        if (field := fields[left.position]).is_numeric and not left.is_ignored
        if field.words.isdisjoint(HARMLESS | DERIVED) and max(field.figures) > _LARGEST_COUNT
    ]
    if not spare or plans.has("system_balance") or not plans.has(_TOTAL):
        return
    keys = list(map(id_key, plans.texts("plan_id")[:SAMPLE]))
    paid = dict.fromkeys(keys, Decimal(0))
    for ledger in ledgers:
        for _, (plan_id, amount), _ in ledger.scan("plan_id", AMOUNT):
            if (key := id_key(plan_id)) in paid:
                paid[key] += figure(amount) or 0
    totals = fields[plans.positions[_TOTAL]].figures
    for at in spare:
        rows = zip(keys, totals, fields[at].figures, strict=False)
        fits = [left == total - paid[key] for key, total, left in rows if 0 < paid[key] < total]
        if any(fits) and sum(fits) * 2 >= len(fits):
            plans.recast(at, "system_balance")
            return


def recast_notice(plans: Table) -> None:
    """A spare date that stands only beside a plan's end, and is headed as notice, adds nothing."""
    # A term's end that every plan has is no answer to its notice.
    ends = [plans.grid.fields[at].cells for name, at in plans.positions.items() if name in _ENDS]
    ends = [cells for cells in ends if not all(cells)]
    for left in plans.leftovers:
        field = plans.grid.fields[left.position]
        is_notice = field.holds == "date" and not field.words.isdisjoint(_OF_NOTICE)
        if is_notice and left.doubted and all(any(e[r] for e in ends) for r in left.doubted):
            plans.recast(left.position, "notice_date")


def recast_closing(plans: Table) -> None:
    """A date that every plan has, and none after its first instalment, is the day of the sale."""
    offer, fields = plans.match.taken.get("ended_on"), plans.grid.fields
    dates = [left.position for left in plans.leftovers if left.doubted]
    if offer and offer.ground != Ground.MAP and fields[offer.position].words.isdisjoint(ALARMS):
        dates.append(offer.position)
    for at in (at for at in dates if fields[at].holds == "date" and len(plans) >= _FEWEST_ALIKE):
        rows = zip(plans.printed_days(at), plans.days("first_due"), strict=True)
        if all(own and isinstance(first, date) and own <= first for own, first in rows):
            plans.recast(at, "signed_on")
            return


def doubt_yearly_instalment(plans: Table, payments: Payments) -> None:
    """A sum for the year is no instalment of a shorter period, unless payers pay it so."""
    offer = plans.match.taken.get(_EACH)
    field = plans.grid.fields[offer.position] if offer and offer.ground != Ground.MAP else None
    if not field or field.words.isdisjoint(_OF_A_YEAR):
        return
    received, yearly = payments.by_plan, guess_cadence("yearly")
    rows = {
        row: received.get(id_key(id), []).count(figure(each) or Decimal(0))
        for row, (id, each, cadence), _ in plans.scan("plan_id", _EACH, "cadence")
        if guess_cadence(cadence) != yearly
    }
    if rows and max(rows.values()) < _FEWEST_ALIKE:
        column = f'column "{field.heading}"'
        note = f"The {column} was taken for the instalment, and may be a whole year's."
        doubt(plans, f"the {column}", note, list(rows), "Name it in a map")


def doubt_unpaid_instalment(plans: Table, ledgers: Sequence[Table]) -> None:
    """The only spare sum is no sure instalment where it is most of the total, or nobody pays it."""
    offer = plans.match.taken.get(_EACH)
    if not offer or offer.ground != Ground.CONTENT or not plans.has(_TOTAL):
        return
    received = received_by_plan(ledgers)
    rows = [
        (received.get(id_key(id), []), figure(each) or 0, figure(total) or 0)
        for id, each, total in plans.fetch(range(len(plans))[:SAMPLE], "plan_id", _EACH, _TOTAL)
    ]
    is_large = sum(each >= total > 0 for _, each, total in rows) * 2 > len(rows)
    is_paid = any(each in own for own, each, _ in rows)
    if not is_paid and (is_large or any(own for own, _, _ in rows)):
        column = f'column "{plans.grid.fields[offer.position].heading}"'
        note = f"The {column} was taken for the instalment, and no receipt is of its size."
        doubt(plans, f"the {column}", note, range(len(plans)), "Name it in a map")
