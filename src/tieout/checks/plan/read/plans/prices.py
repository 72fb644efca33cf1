"""Corrects a plans table's price by what its payers pay, where the headings led to another."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import permutations
from typing import NamedTuple

from tieout.checks.plan.read.codes import names_a_credit, names_an_extra_fee
from tieout.checks.plan.read.plans.down_payments import recast_down_due
from tieout.checks.plan.read.plans.payments import Payments
from tieout.checks.plan.read.settling import DOWN, EACH, NEARLY_ALL, ROUNDING, TOTAL, spare_amounts
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.doubts import doubt_column
from tieout.tables.fields import SAMPLE
from tieout.tables.matches import Ground
from tieout.tables.words import ALARMS, DERIVED, FEES

TAKEN_OFF = "it is another's share of the price"

_FEWEST_PLANS = 2
_FEWEST_INSTALMENTS = 3
_MOST_COMPARED = 8
_OF_A_RATE = frozenset(("apr", "rate", "annual", "zinssatz", "sollzins", "taux", "tasa"))
_OF_A_PRICE = FEES | {"cost", "costs", "price", "fine", "fines"}
_NO_PRICE = ALARMS | DERIVED | {"paid", "annual", "yearly", "year", "down", "deposit"}


class _Payer(NamedTuple):
    """One of a table's first plans that has receipts."""

    row: int
    instalments: Decimal
    receipts: list[Decimal]

    def pays(self, spread: Decimal) -> bool:
        """Whether one of its receipts is an even instalment of that sum."""
        each = spread / self.instalments
        return each > 0 and any(abs(size - each) < ROUNDING for size in self.receipts)


def recast_by_receipts(plans: Table, paid: Payments) -> None:
    spare = [at for at, _ in spare_amounts(plans)]
    is_mapped = any(
        offer.ground == Ground.MAP and plans.spec.by_name[name].kind in ("amount", "rate")
        for name, offer in plans.match.taken.items()
    )
    if is_mapped or plans.match.parts:
        return
    if "instalments" not in plans.positions:
        _recast_whole_multiple(plans, spare)
    elif "apr" in plans.positions:
        _recast_unpaid_rate(plans, paid)
    elif not any(map(plans.has, ("principal", "balloon"))):
        _recast_price(plans, paid, spare)
    elif TOTAL in plans.positions and "principal" in plans.positions and not plans.has("balloon"):
        # With no rate, what is financed may be the whole price, and the "total" something else.
        _recast_price(plans, paid, [*spare, plans.positions["principal"]])


def _payers(plans: Table, paid: Payments) -> list[_Payer]:
    received = paid.by_plan
    rows = zip(plans.texts("plan_id")[:SAMPLE], _figures(plans, "instalments"), strict=False)
    return [
        _Payer(row, number, received[id_key(plan_id)])
        for row, (plan_id, number) in enumerate(rows)
        if number > 0 and id_key(plan_id) in received
    ]


def _figures(plans: Table, column: str | int | None) -> list[Decimal]:
    """The first figures of a column, given by name or position. Zeros if the table lacks it."""
    at = plans.positions.get(column) if isinstance(column, str) else column
    fields = plans.grid.fields
    return [Decimal(0)] * len(fields[0].cells[:SAMPLE]) if at is None else fields[at].figures


def _recast_unpaid_rate(plans: Table, paid: Payments) -> None:
    """Sets aside or asks about a rate, if every payer pays an even share of the bare price."""
    price = next(filter(plans.positions.__contains__, ("principal", TOTAL)), None)
    if not price or plans.has(EACH) or (price != TOTAL and plans.has(TOTAL)):
        return
    field = plans.grid.fields[plans.positions["apr"]]
    prices, downs = _figures(plans, price), _figures(plans, DOWN)
    payers = [p for p in _payers(plans, paid) if field.cells[p.row].strip("0.,% ")]
    if len(payers) < _FEWEST_PLANS or not all(
        (prices[p.row] - downs[p.row]) / p.instalments in p.receipts for p in payers
    ):
        return
    if price == TOTAL and field.words.isdisjoint(_OF_A_RATE):
        plans.set_aside(
            plans.positions["apr"], "the payments show that it is not added as interest"
        )
    elif price != TOTAL:
        note = f'"{field.heading}" was taken for the rate of interest, which no payment includes.'
        doubt_column(plans, field, note, range(len(plans)))


def _recast_price(plans: Table, paid: Payments, spare: Sequence[int]) -> None:
    """Takes as the total and down payment the columns whose instalments nearly all payers pay."""
    guessed = {
        name: offer.position
        for name, offer in plans.match.taken.items()
        if name in (TOTAL, EACH) and offer.ground > Ground.HEADING
    }
    columns = [*spare, *guessed.values()]
    if not 1 < len(columns) <= _MOST_COMPARED or (plans.has(TOTAL) and TOTAL not in guessed):
        return
    payers, fields = _payers(plans, paid), plans.grid.fields

    def paying(total: int | None, down: int | None) -> int:
        totals, downs = _figures(plans, total), _figures(plans, down)
        return sum(payer.pays(totals[payer.row] - downs[payer.row]) for payer in payers)

    def is_received(at: int) -> bool:
        fits = sum(fields[at].figures[payer.row] in payer.receipts for payer in payers)
        return fits >= len(payers) * NEARLY_ALL

    held, down = plans.positions.get(TOTAL), plans.positions.get(DOWN)
    if len(payers) < _FEWEST_PLANS or paying(held, down) * 2 >= len(payers):
        return
    each = guessed.get(EACH)
    if each is not None and is_received(each):
        columns.remove(each)
    readings = [(total, down) for total in columns]
    if down is None:
        readings += (pair for pair in permutations(columns, 2) if is_received(pair[1]))
    fitting = [pair for pair in readings if paying(*pair) >= len(payers) * NEARLY_ALL]
    if len(fitting) != 1 or fields[fitting[0][0]].words & _NO_PRICE:
        return
    total, new_down = fitting[0]
    if each in columns and each not in fitting[0]:
        return
    plans.recast(total, TOTAL)
    if new_down is not None and down is None:
        plans.recast(new_down, DOWN)
        recast_down_due(plans, fields[new_down])
    if held is not None and held not in fitting[0]:
        plans.set_aside(held, "the payments are instalments of another sum")
    for whole, parts in plans.grid.printed.arithmetic.sums:
        for at in {whole, *parts}.intersection(spare) - {*fitting[0]} if total in parts else ():
            plans.set_aside(at, TAKEN_OFF if at != whole else "it sums other columns")


def _recast_whole_multiple(plans: Table, spare: Sequence[int]) -> None:
    """Takes the one spare fee or cost for the total, if it is a whole number of instalments."""
    if len(spare) != 1 or len(plans) < _FEWEST_PLANS or any(map(plans.has, (TOTAL, "principal"))):
        return
    field = plans.grid.fields[spare[0]]
    is_other = names_a_credit(field.heading) or names_an_extra_fee(field.heading)
    if is_other or field.words & _NO_PRICE or not field.words & _OF_A_PRICE:
        return
    rows = zip(field.figures, _figures(plans, EACH), strict=True)
    if all(
        each and whole >= each * _FEWEST_INSTALMENTS and not whole % each for whole, each in rows
    ):
        plans.recast(spare[0], TOTAL)
