"""Settles what a heading leaves open by setting the receipts beside their plans' instalments."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from decimal import Decimal
from itertools import combinations, islice

from tieout.checks.plan.read.contracts import terms_of
from tieout.checks.plan.read.index import RowsByPlan
from tieout.checks.plan.records import Terms
from tieout.checks.plan.rules import loans
from tieout.core.errors import Unreadable
from tieout.core.money import digits_of, from_units
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.fields import SAMPLE, figure
from tieout.tables.matches import AMOUNT, Ground
from tieout.tables.words import BALANCE, words_of

PARTS = ("fee_part", "escrow_part", "other_part")
"""The columns of a receipt that pay no instalment."""

_TOTAL, _EACH, _BESIDE = "contract_total", "instalment_amount", "fee_beside"
_PAYING = "plans with receipts"
# A heading with one of these says for itself which it is.
_PLAIN = frozenset(("total", "contract", "instalment", "monthly", "weekly", "per", "each"))
_OF_A_PART = frozenset(
    words_of(
        "fee fees late charge charges surcharge penalty escrow insurance ins pmi tax taxes vat gst "
        "hst tip gratuity donation change"
    )
)
_SAYS_INSIDE = ("which", "portion", "part", "included", "includes", "incl", "davon", "dont")
_ADDED, _OF_LATENESS = ("surcharge", "convenience"), ("late", "penalty")
_ROWS_COMPARED = 3000
# Instalments are rounded, at the most to a whole unit.
_ROUNDING, _CENT = 1, Decimal("0.01")


def recast_lone_amount(plans: Table, ledgers: Sequence[Table]) -> None:
    """A "Plan Amount" beside a count is the total or the instalment, as the receipts show."""
    stated = [name for name in (_TOTAL, _EACH, "principal", "apr") if name in plans.positions]
    if stated not in ([_TOTAL], [_EACH]) or not plans.has("instalments"):
        return
    offer = plans.match.taken[stated[0]]
    field = plans.grid.fields[offer.position]
    is_guess = stated == [_TOTAL] and offer.ground == Ground.ARITHMETIC
    if offer.ground == Ground.MAP or (field.words & _PLAIN and not is_guess):
        return
    received: defaultdict[str, list[Decimal]] = defaultdict(list)
    for ledger in ledgers:
        for _, (plan_id, amount), _ in islice(ledger.scan("plan_id", AMOUNT), _ROWS_COMPARED):
            received[id_key(plan_id)].append(abs(figure(amount) or Decimal(0)))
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


def recast_references(ledger: Table, quoted: Set[str]) -> None:
    """Under any heading, a spare column that holds the bank's references is the rows' own."""
    if ledger.has("reference") or not quoted:
        return
    for left in ledger.leftovers:
        field = ledger.grid.fields[left.position]
        is_candidate = field.holds in ("id", "whole") and not left.is_ignored
        if is_candidate and not quoted.isdisjoint(map(id_key, field.values)):
            ledger.recast(left.position, "reference")
            return


def recast_parts(ledger: Table, plans: Sequence[RowsByPlan]) -> None:
    """A fee is inside the amount or beside it: as the row's sum shows, or else the instalment."""
    taken, fields = ledger.match.taken, ledger.grid.fields
    amounts = [part.position for part in ledger.match.parts]
    amount = amounts[0] if amounts else ledger.positions.get(AMOUNT)
    if len(amounts) > 1 or amount is None:
        return
    for at, field in enumerate(fields if "principal" in fields[amount].words else ()):
        if field.is_numeric and "interest" in field.words and "rate" not in field.words:
            ledger.recast(at, "interest_beside")
    roles = {taken[n].position: n for n in PARTS if n in taken and taken[n].ground != Ground.MAP}
    spare = [
        left
        for left in ledger.leftovers
        if (field := fields[left.position]).is_numeric and any(field.figures)
        if field.words & _OF_A_PART and not field.words & BALANCE and not left.is_ignored
    ]
    if not roles and not spare:
        return
    doubted = [left.position for left in spare if left.doubted]
    parts = [*roles, *(left.position for left in spare)]
    instalments = list(_instalments(ledger, plans))
    for at in parts:
        words, free = fields[at].words, [name for name in PARTS if name not in ledger.positions]
        others = [other for other in parts if other != at]
        is_inside = _by_instalment(ledger, instalments, amount, at, others)
        if sum(fields[at].figures) < 0 < sum(fields[amount].figures):
            # What a processor keeps may be written with the other sign than the payment.
            is_inside = bool(is_inside) and at not in roles
        elif at in roles or at in doubted:
            by_sum = _by_sum(ledger, amount, at)
            is_inside = is_inside if by_sum is None else by_sum
            # A late fee may be taken out of an instalment, and "Fee Portion" says that it was.
            is_added = (at in doubted or words & {*_ADDED}) and words.isdisjoint(_OF_LATENESS)
            if by_sum is None and words & {*_SAYS_INSIDE}:
                is_inside = True
            elif by_sum is None and not is_inside and not (is_inside is False and is_added):
                is_inside = _by_system(ledger, plans, amount, at)
        if is_inside and at not in roles and free:
            ledger.recast(at, free[0] if free[0] == PARTS[0] else free[-1])
        elif is_inside and at not in (*roles, *doubted):
            note = f'The column "{fields[at].heading}" seems to be a part that pays no instalment.'
            remedy = "Add it to another such column"
            doubt(ledger, f'the column "{fields[at].heading}"', note, range(len(ledger)), remedy)
        elif is_inside is False and at in (*roles, *doubted) and _BESIDE not in ledger.positions:
            ledger.recast(at, _BESIDE)


def _by_sum(ledger: Table, amount: int, part: int) -> bool | None:
    """Whether the part is inside the amount, where the rows add up one way or the other."""
    sums = [s for s in ledger.grid.printed.arithmetic.sums if part in s.parts and s.parts[1:]]
    if any(s.whole == amount for s in sums):
        return True
    return False if any(amount in s.parts for s in sums) else None


def _by_instalment(
    ledger: Table,
    instalments: Sequence[Decimal | None],
    amount: int,
    part: int,
    others: Sequence[int],
) -> bool | None:
    """Whether most amounts are the instalment with the part, or without it."""
    columns = (ledger.grid.fields[at].figures for at in (amount, part, *others))
    lead = 0
    for each, whole, size, *rest in zip(instalments, *columns, strict=False):
        if each and size:
            # Any of the other parts may be inside the amount too.
            inside = [
                sum(map(abs, some)) for n in range(len(PARTS) + 1) for some in combinations(rest, n)
            ]
            beyond = [abs(whole) - each - other for other in inside]
            lead += any(abs(more - abs(size)) <= _CENT for more in beyond)
            lead -= any(abs(more) <= _CENT for more in beyond)
    return lead > 0 if lead else None


def _by_system(ledger: Table, plans: Sequence[RowsByPlan], amount: int, part: int) -> bool | None:
    """Whether the system's paid to date leaves the part out, on every plan that it fits at all."""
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
            by_plan[id_key(plan_id)] += figure(cell) or 0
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
    if terms.is_loan:
        return loans.level_payment(terms, "nearest", ())
    return terms.instalment_amount or terms.spread // (terms.instalments or 1)
