"""Finds the amounts of a plans table that the receipts show to be no part of the plans."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from itertools import compress, count
from operator import ge, gt
from typing import NamedTuple

from tieout.checks.plan.read.codes import names_a_credit
from tieout.checks.plan.read.plans.payments import rows_of_first_plans
from tieout.checks.plan.read.settling import (
    COUNT,
    DOWN,
    EACH,
    NEARLY_ALL,
    ROUNDING,
    TOTAL,
    number_in,
    spare_amounts,
)
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.fields import SAMPLE, figure
from tieout.tables.matches import Ground
from tieout.tables.words import ALARMS, BALANCE, FEES, words_of

_TERMS = (TOTAL, DOWN, EACH, COUNT)
_TELL_WHAT_IS_OWED = ("down_due", "system_paid_to_date", "system_arrears", "system_balance")
_OF_GOODS = frozenset(("cash", "retail", "list", "msrp", "replacement"))
_OF_A_CHARGE = FEES | frozenset(words_of("cost costs tax vat shipping delivery labor labour parts"))
_OF_A_LIST_RATE = _OF_GOODS | {"standard", "std", "market", "street", "rack", "asking", "board"}
_OF_A_SHARE = frozenset(("pct", "percent", "percentage"))
_SAYS_PAID = frozenset(words_of("paid taken received collected"))
_MAY_COUNT = ALARMS | BALANCE | FEES | _SAYS_PAID | frozenset(words_of("due owed owing extra"))
# Fewer plans than this may all be alike by chance.
_FEWEST_PLANS = 3


class _Plan(NamedTuple):
    """One of a table's first plans. `each` is its instalment, and `receipts` its rows' sizes."""

    row: int
    total: Decimal
    down: Decimal
    each: Decimal
    instalments: Decimal
    receipts: list[Decimal]

    @property
    def pays_instalments(self) -> bool:
        return any(abs(size - self.each) <= ROUNDING for size in self.receipts)

    @property
    def shows_down_payment(self) -> bool:
        """Whether the down payment was received: alone, with an instalment, or in odd pieces."""
        odd = sum(size for size in self.receipts if abs(size - self.each) > ROUNDING)
        is_whole = not {self.down, self.down + self.each}.isdisjoint(self.receipts)
        return is_whole or odd == self.down


def recast_beside_plans(plans: Table, ledgers: Sequence[Table]) -> None:
    _recast_cash_price(plans)
    _set_aside_prices(plans)
    if (spare_amounts(plans) or DOWN in plans.positions) and not plans.has("opening_paid"):
        paying = _paying(plans, ledgers)
        _recast_down_payment(plans, paying)
        _recast_spare_amounts(plans, paying)
        _set_aside_larger_sums(plans, paying)
        _set_aside_comparisons(plans, paying)


def _recast_cash_price(plans: Table) -> None:
    """Stops taking a cash or retail price for the total, if the instalments come to more."""
    offer, fields = plans.match.taken.get(TOTAL), plans.grid.fields
    if not offer or offer.is_firm or plans.has("apr") or not all(map(plans.has, _TERMS[2:])):
        return
    if fields[offer.position].words & _OF_GOODS:
        prices, sizes, counts = (fields[plans.positions[n]].figures for n in (TOTAL, *_TERMS[2:]))
        if all(each * (n - 1) > p for p, each, n in zip(prices, sizes, counts, strict=True)):
            plans.recast(offer.position, "price_before_plan")


def _set_aside_prices(plans: Table) -> None:
    """Sets aside a list price beside the total, and a charge that is summed into the total."""
    total, fields = plans.positions.get(TOTAL), plans.grid.fields
    sums = plans.grid.printed.arithmetic.sums
    parts = {at for whole, own in sums if whole == total and own[1:] for at in own}
    for at, field in spare_amounts(plans):
        if total is None or field.words & (_MAY_COUNT - FEES) or names_a_credit(field.heading):
            continue
        is_larger = all(map(ge, field.figures, fields[total].figures))
        is_price = field.words & _OF_GOODS and not fields[total].words & _OF_GOODS
        if is_price and (is_larger or ("price" in field.words and _terms_add_up(plans))):
            plans.set_aside(at, "it is the price before the plan was agreed")
        elif at in parts and field.words & _OF_A_CHARGE:
            plans.set_aside(at, "it is a part of the total")


def _terms_add_up(plans: Table) -> bool:
    """Whether the down payment and the instalments make up each total."""
    rows = plans.fetch(range(len(plans))[:SAMPLE], *_TERMS)
    terms = ([number_in(cell) for cell in cells] for cells in rows)
    return all(total == down + each * number for total, down, each, number in terms)


def _paying(plans: Table, ledgers: Sequence[Table]) -> list[_Plan]:
    """Those of the first plans that have paid at least one instalment."""
    received, found = rows_of_first_plans(plans, ledgers), []
    for row, cells in zip(received, plans.fetch(received, *_TERMS), strict=True):
        total, down, each, number = map(number_in, cells)
        each = each or (total - down) / (number or 1)
        sizes = [abs(entry.amount) for entry in received[row]]
        found.append(
            _Plan(row, total=total, down=down, each=each, instalments=number, receipts=sizes)
        )
    return [plan for plan in found if plan.pays_instalments]


def _recast_down_payment(plans: Table, paying: Sequence[_Plan]) -> None:
    """Takes down payments that the receipts do not show out of the plans, or asks about them.

    Payers who keep up their instalments have not all skipped the down payment: it went elsewhere.
    """
    if not (offer := plans.match.taken.get(DOWN)):
        return
    field = plans.grid.fields[offer.position]
    # One that equals the instalment cannot be told from it.
    owing = [p for p in paying if p.down and p.down != p.each and not _is_deferred(plans, p.row)]
    lacking = sum(not plan.shows_down_payment for plan in owing)
    # One payer may have skipped it, where the table says when it fell due or what is paid.
    is_told = any(map(plans.has, _TELL_WHAT_IS_OWED)) and not field.words & _SAYS_PAID
    if lacking < max(len(owing) * NEARLY_ALL, 2 if is_told else 1):
        return
    is_proved = lacking == len(owing) >= _FEWEST_PLANS and offer.ground != Ground.MAP
    if is_proved and (rest := _what_is_left(plans)) is not None:
        plans.recast(plans.positions[TOTAL], "price_before_plan")
        plans.recast(offer.position, "down_paid_apart")
        plans.recast(rest, TOTAL)
        return
    is_held = "deposit" in field.words and not any(map(plans.has, (TOTAL, "instalments")))
    if is_held and lacking == len(owing) > 1 and offer.ground != Ground.MAP:
        # Beside rent or dues with no end, it is a security.
        plans.recast(offer.position, "down_paid_apart")
        return
    note = (
        f'"{field.heading}" was taken as owed under the plan, but the receipts hardly ever show '
        "it. It may have been paid elsewhere."
    )
    rows = list(compress(count(), map(figure, plans.texts(DOWN))))
    remedy = "Add those payments to the receipts, or leave them out of the plans and their totals"
    doubt(plans, "the down payments", note, rows, remedy)


def _is_deferred(plans: Table, row: int) -> bool:
    """Whether the plan's down payment is due after its first instalment."""
    due, first = plans.days("down_due")[row], plans.days("first_due")[row]
    return isinstance(due, date) and isinstance(first, date) and due > first


def _what_is_left(plans: Table) -> int | None:
    """The position of a column that holds the total less the down payment.

    None where the total cannot be replaced: a map names it, or the table has a rate or the system's
    paid to date.
    """
    total = plans.match.taken.get(TOTAL)
    if (
        not total
        or total.ground == Ground.MAP
        or any(map(plans.has, ("system_paid_to_date", "apr")))
    ):
        return None
    fields = plans.grid.fields
    pairs = zip(fields[total.position].figures, fields[plans.positions[DOWN]].figures, strict=True)
    rest = [whole - down for whole, down in pairs]
    spare = [at for at, _ in plans.spare_fields()]
    spare += (at for name, at in plans.positions.items() if name == "principal")
    return next((at for at in spare if fields[at].figures == rest), None)


def _recast_spare_amounts(plans: Table, paying: Sequence[_Plan]) -> None:
    """Sets aside a sum that every plan has, if as a credit it would leave nearly all overpaid."""
    adds_up = all(p.total == p.down + p.each * p.instalments for p in paying)
    if len(paying) < _FEWEST_PLANS or not (adds_up and all(map(plans.has, _TERMS[2:]))):
        return
    for at, field in spare_amounts(plans):
        if field.words & _MAY_COUNT or names_a_credit(field.heading) or min(field.figures) <= 0:
            continue
        too_much = sum(sum(p.receipts) + field.figures[p.row] > p.total + p.each for p in paying)
        if too_much >= len(paying) * NEARLY_ALL:
            plans.set_aside(at, "the terms add up without it, and leave no room for it")


def _set_aside_larger_sums(plans: Table, paying: Sequence[_Plan]) -> None:
    """Sets aside a sum that exceeds the total, where payers pay nothing but instalments.

    It is too large to be a credit, and the instalments show that it is not the price.
    """
    total = plans.match.taken.get(TOTAL)
    if not (total and total.is_firm and plans.has("instalments")) or len(paying) < _FEWEST_PLANS:
        return
    if any(abs(size - plan.each) > ROUNDING for plan in paying for size in plan.receipts):
        return
    fields = plans.grid.fields
    for at, field in spare_amounts(plans):
        is_larger = all(map(gt, field.figures, fields[total.position].figures))
        if is_larger and not field.words & _MAY_COUNT:
            plans.set_aside(at, "it is more than the total, whose instalments are paid")


def _set_aside_comparisons(plans: Table, paying: Sequence[_Plan]) -> None:
    """Sets aside the instalment's gap to a list rate, and one percentage that all plans have."""
    if "instalment_amount" not in plans.positions or len(paying) < _FEWEST_PLANS:
        return
    fields = plans.grid.fields
    sizes = fields[plans.positions["instalment_amount"]].figures
    gaps = [
        [abs(rate - each) for rate, each in zip(field.figures, sizes, strict=True)]
        for field in fields
        if field.is_numeric and field.words & _OF_A_LIST_RATE
    ]
    for at, field in spare_amounts(plans):
        is_share = "%" in field.heading or bool(field.words & _OF_A_SHARE)
        is_open = field.words & _MAY_COUNT or names_a_credit(field.heading)
        if list(map(abs, field.figures)) in gaps and not field.words & (_MAY_COUNT - ALARMS):
            plans.set_aside(at, "it is how far the instalment is from the list rate")
        elif is_share and not is_open and len(set(field.figures)) == 1 and _terms_add_up(plans):
            plans.set_aside(at, "it is one percentage, and the terms add up without it")
