"""Settles whether a receipt's other amounts are inside it, beside it, or a credit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import combinations

from tieout.checks.plan.read.codes import names_a_credit, names_what_is_paid_for, purposes_in
from tieout.checks.plan.read.contracts import terms_of
from tieout.checks.plan.read.index import RowsByPlan
from tieout.checks.plan.read.settling import number_in, spare_amounts
from tieout.checks.plan.records import Terms
from tieout.checks.plan.rules import loans
from tieout.core.errors import BadValue, Unreadable
from tieout.core.money import CENT, digits_of, from_units
from tieout.intake.formats import Number, id_key, is_blank
from tieout.tables import Table
from tieout.tables.fields import SAMPLE, Field, figure
from tieout.tables.leftovers import Leftover
from tieout.tables.matches import AMOUNT, Ground
from tieout.tables.words import ALARMS, BALANCE, words_of

PARTS = ("fee_part", "escrow_part", "other_part")
"""The columns of a receipt that pay no instalment."""

_RATE_DIGITS = 3
_BESIDE = "fee_beside"
_OF_A_PART = frozenset(
    words_of(
        "fee fees late charge charges surcharge penalty escrow insurance ins pmi tax taxes vat gst "
        "hst tip gratuity donation change cost costs"
    )
)
# Beyond the instalment, these are still the plan's money.
_PAID_AHEAD = frozenset(
    words_of("extra additional advance prepaid overpaid overpayment arrears past credit principal")
)
_OF_THE_PLAN = (
    _PAID_AHEAD | ALARMS | {"down", "deposit", "interest", "balloon", "payment", "payoff"}
)
_SAYS_INSIDE = frozenset(("which", "portion", "part", "included", "includes", "incl", "davon"))
_SAYS_INSIDE |= {"to", "applied", "allocated"}
_ADDED, _OF_LATENESS = frozenset(("surcharge", "convenience")), frozenset(("late", "penalty"))
_OF_AN_ADJUSTMENT = frozenset(
    words_of("adj adjust adjusted adjustment adjustments allowance courtesy")
)


def recast_parts(ledger: Table, plans: Sequence[RowsByPlan]) -> None:
    """Settles whether each fee, escrow or tax is inside the receipt's amount or beside it.

    The row's own sum decides first, then the size of the instalment, and last the system's paid to
    date. Here and below, `amount` and `part` are positions of columns.
    """
    taken, fields = ledger.match.taken, ledger.grid.fields
    amounts = [part.position for part in ledger.match.parts]
    amount = amounts[0] if amounts else ledger.positions.get(AMOUNT)
    if len(amounts) > 1 or amount is None:
        return
    for at, field in enumerate(fields if "principal" in fields[amount].words else ()):
        if field.is_numeric and "interest" in field.words and "rate" not in field.words:
            ledger.recast(at, "interest_beside")
    _recast_adjustment(ledger, plans, amount)
    _set_aside_harmless(ledger, plans, amount)
    roles = [taken[n].position for n in PARTS if n in taken and taken[n].ground != Ground.MAP]
    spare = [left for left in ledger.leftovers if _may_be_a_part(ledger, left, amount)]
    roles_and_rest = [*roles, *_parts_beside_the_instalment(ledger, plans, amount)]
    parts = [*dict.fromkeys((*roles_and_rest, *(left.position for left in spare)))]
    unsettled = [*roles_and_rest, *(left.position for left in spare if left.doubted)]
    instalments = list(_instalments(ledger, plans)) if parts else []
    for at in parts:
        is_inside = _is_inside_by_instalment(
            ledger, instalments, amount, at, [p for p in parts if p != at]
        )
        if sum(fields[at].figures) < 0 < sum(fields[amount].figures):
            # What a processor keeps may be written with the other sign than the payment.
            is_inside = bool(is_inside) and at not in roles
        elif at in unsettled:
            # A late fee may be taken out of an instalment, and "Fee Portion" says that it was.
            words = fields[at].words
            is_added = (at not in roles or words & _ADDED) and not words & _OF_LATENESS
            by_sum = _is_inside_by_sum(ledger, amount, at)
            if by_sum and is_inside is False and _is_commission(fields[at], fields[amount]):
                ledger.set_aside(at, "it is kept out of whole instalments by whoever collects them")
                continue
            if by_sum is not None or words & _SAYS_INSIDE:
                is_inside = by_sum is not False
            elif is_inside is None or not (is_inside or is_added):
                is_inside = _is_inside_by_system(ledger, plans, amount, at)
        if is_inside and at not in roles:
            _take_as_a_part(ledger, at)
        elif is_inside is False and at in unsettled and _BESIDE not in ledger.positions:
            ledger.recast(at, _BESIDE)


def _may_be_a_part(ledger: Table, left: Leftover, amount: int) -> bool:
    """Whether a spare column may be a part of the amount that pays no instalment.

    Its heading may say so; or the amount may be its sum with a column such as "Tuition".
    """
    fields = ledger.grid.fields
    field = fields[left.position]
    if not field.is_numeric or not any(field.figures) or field.words & BALANCE or left.is_ignored:
        return False
    if _is_a_card(field, fields[amount]):
        return False
    return bool(field.words & _OF_A_PART) or (
        bool(left.doubted)
        and not field.words & _PAID_AHEAD
        and not names_what_is_paid_for(field.heading)
        and any(
            names_what_is_paid_for(fields[other].heading)
            for whole, parts in ledger.grid.printed.arithmetic.sums
            if whole == amount and left.position in parts
            for other in parts
        )
    )


def _parts_beside_the_instalment(
    ledger: Table, plans: Sequence[RowsByPlan], amount: int
) -> list[int]:
    """The amount's other parts, where one part, such as "Rent", is the instalment or nothing."""
    fields = ledger.grid.fields
    spare = dict(ledger.spare_fields())
    for whole, parts in ledger.grid.printed.arithmetic.sums:
        named = [at for at in parts if names_what_is_paid_for(fields[at].heading)]
        if whole != amount or len(named) != 1 or ledger.match.parts:
            continue
        rows = zip(_instalments(ledger, plans), fields[named[0]].figures, strict=False)
        if all(own in (each, 0) for each, own in rows):
            others = (at for at in parts if at in spare and not purposes_in(fields[at].heading))
            return [at for at in others if fields[at].words.isdisjoint(_OF_THE_PLAN)]
    return []


def _is_a_card(field: Field, amount: Field) -> bool:
    """Whether a "Charge" column is a way of paying. Unlike a fee, it is mostly the whole amount."""
    whole = [own == of for own, of in zip(field.figures, amount.figures, strict=True) if own]
    is_named = field.words & _OF_A_PART == {"charge"} and field.words.isdisjoint(_OF_LATENESS)
    return is_named and sum(whole) * 2 > len(whole) > 1


def _is_commission(field: Field, amount: Field) -> bool:
    """Whether a plain fee comes out of every payment. A payer's own fees are occasional."""
    rows = zip(field.figures, amount.figures, strict=True)
    is_plain = bool(field.words & {"fee", "fees"}) and not field.words & (
        _OF_LATENESS | _SAYS_INSIDE
    )
    return is_plain and all(fee for fee, paid in rows if paid > 0)


def _take_as_a_part(ledger: Table, at: int) -> None:
    """Gives the column a free role among `PARTS`, or else adds it to the last of them."""
    if free := [name for name in PARTS if name not in ledger.positions]:
        ledger.recast(at, free[0] if free[0] == PARTS[0] else free[-1])
        return

    def summed(cells: tuple[str, ...]) -> str:
        filled = [cell for cell in cells if not is_blank(cell)]
        try:
            return Number(f"{sum((abs(ledger.formats.amount(c)) for c in filled), Decimal(0)):f}")
        except BadValue:
            return " + ".join(filled)

    pairs = zip(ledger.texts(PARTS[-1]), ledger.spread(ledger.grid.fields[at].cells), strict=True)
    ledger.supply(PARTS[-1], list(map(summed, pairs)))
    ledger.set_aside(at, "it is one more part of the amount that pays no instalment")


def _recast_adjustment(ledger: Table, plans: Sequence[RowsByPlan], amount: int) -> None:
    """Takes an adjustment for a credit, if it makes each of its rows up to the instalment."""
    fields = ledger.grid.fields
    for at, field in spare_amounts(ledger):
        if field.words & _OF_AN_ADJUSTMENT and "credited" not in ledger.positions:
            figures = fields[amount].figures, field.figures
            rows = zip(_instalments(ledger, plans), *figures, strict=False)
            fits = [abs(paid) + abs(size) == each for each, paid, size in rows if size]
            if fits and all(fits):
                ledger.recast(at, "credited")
    # A lone column of payments gives no row where it is blank, and a credit may stand there.
    if "credited" in ledger.positions and any(
        "credit" in p.values.values() for p in ledger.match.parts
    ):
        ledger.recast(amount, AMOUNT)


def _set_aside_harmless(ledger: Table, plans: Sequence[RowsByPlan], amount: int) -> None:
    """Sets aside a column that only states the instalment, or splits it at one rate."""
    fields, sums = ledger.grid.fields, ledger.grid.printed.arithmetic.sums
    for at, field in spare_amounts(ledger):
        if field.words & (ALARMS | _OF_A_PART) or names_a_credit(field.heading):
            continue
        if ledger.match.parts or not ledger.match.taken[AMOUNT].is_firm:
            return
        instalments = list(_instalments(ledger, plans))
        rows = list(zip(instalments, fields[amount].figures, field.figures, strict=True))
        is_part = any(s.whole == amount and at in s.parts for s in sums)
        rates = {round(part / whole, _RATE_DIGITS) for _, whole, part in rows if part and whole}
        if instalments == field.figures and any(
            f.holds == "date" and "due" in f.words for f in fields
        ):
            ledger.set_aside(at, "it is the instalment that fell due")
        elif is_part and len(rates) == 1 and all(e == whole for e, whole, part in rows if part):
            ledger.set_aside(at, "it splits whole instalments at one rate")


def _is_inside_by_sum(ledger: Table, amount: int, part: int) -> bool | None:
    """Whether the rows' sums put the part inside the amount. None if they show nothing."""
    sums = [s for s in ledger.grid.printed.arithmetic.sums if part in s.parts and s.parts[1:]]
    if any(s.whole == amount for s in sums):
        return True
    return False if any(amount in s.parts for s in sums) else None


def _is_inside_by_instalment(
    ledger: Table,
    instalments: Sequence[Decimal | None],
    amount: int,
    part: int,
    others: Sequence[int],
) -> bool | None:
    """Whether more amounts are the instalment plus the part than without it. None for a tie."""
    columns = (ledger.grid.fields[at].figures for at in (amount, part, *others))
    lead = 0
    for each, whole, size, *rest in zip(instalments, *columns, strict=False):
        if each and size:
            # Any of the other parts may be inside the amount too.
            inside = [
                sum(map(abs, some))
                for n in {*range(len(PARTS) + 1), len(rest)}
                for some in combinations(rest, n)
            ]
            beyond = [abs(whole) - each - other for other in inside]
            lead += any(abs(more - abs(size)) <= CENT for more in beyond)
            lead -= any(abs(more) <= CENT for more in beyond)
    return lead > 0 if lead else None


def _is_inside_by_system(
    ledger: Table, plans: Sequence[RowsByPlan], amount: int, part: int
) -> bool | None:
    """True if the system's paid to date leaves the part out wherever it fits, and else None."""
    if ledger.match.parts[1:] or len(ledger) != len(ledger.grid.fields[part].cells):
        return None
    paid = {
        id_key(plan_id): figure(text)
        for index in plans
        for _, (plan_id, text), _ in index.table.scan("plan_id", "system_paid_to_date")
    }
    sums: dict[int, defaultdict[str, Decimal]] = {at: defaultdict(Decimal) for at in (amount, part)}
    for at, by_plan in sums.items():
        for plan_id, cell in zip(
            ledger.texts("plan_id"), ledger.grid.fields[at].cells, strict=True
        ):
            by_plan[id_key(plan_id)] += number_in(cell)
    shown = {
        paid[key] != sums[amount][key]
        for key, size in sums[part].items()
        if size and paid.get(key) in (sums[amount][key], sums[amount][key] - size)
    }
    return True if shown == {True} else None


def _instalments(ledger: Table, plans: Sequence[RowsByPlan]) -> Iterator[Decimal | None]:
    """The instalment of the plan of each of the ledger's first rows."""
    known: dict[str, Decimal | None] = {}
    for key in map(id_key, ledger.texts("plan_id")[:SAMPLE]):
        if key not in known:
            known[key] = None
            with suppress(Unreadable):
                for cells in (cells for index in plans for cells in index.cells(key, None)):
                    units = level_instalment(terms_of(cells, ledger.names))
                    known[key] = from_units(units, digits_of(cells.currency))
        yield known[key]


def level_instalment(terms: Terms) -> int:
    """The plan's usual instalment, in minor units."""
    if terms.is_loan:
        return loans.level_payment(terms, "nearest", ())
    return terms.instalment_amount or terms.spread // (terms.instalments or 1)
