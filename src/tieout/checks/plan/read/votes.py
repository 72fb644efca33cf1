"""Settles what a heading leaves open by setting the receipts beside their plans' instalments."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from decimal import Decimal
from itertools import islice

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

PARTS = ("fee_part", "escrow_part", "other_part")
"""The columns of a receipt that pay no instalment."""

_TOTAL, _EACH, _BESIDE = "contract_total", "instalment_amount", "fee_beside"
_PAYING = "plans with receipts"
# A heading with one of these says for itself which it is.
_PLAIN = frozenset(("total", "contract", "instalment", "monthly", "weekly", "per", "each"))
_OF_A_PART = frozenset(
    (
        "fee",
        "fees",
        "late",
        "charge",
        "charges",
        "surcharge",
        "penalty",
        "escrow",
        "insurance",
        "taxes",
    )
)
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
    unknown = [
        left.position
        for left in ledger.leftovers
        if left.doubted and fields[left.position].is_numeric
        if not fields[left.position].words.isdisjoint(_OF_A_PART)
    ]
    if not roles and not unknown:
        return
    instalments = list(_instalments(ledger, plans))
    for at in (*roles, *unknown):
        words, free = fields[at].words, [name for name in PARTS if name not in ledger.positions]
        # What a processor keeps may be written with the other sign than the payment.
        is_kept = sum(fields[at].figures) < 0 < sum(fields[amount].figures)
        is_inside = False if is_kept else _by_sum(ledger, amount, at)
        if is_inside is None:
            is_inside = _by_instalment(ledger, instalments, amount, at)
            # A late fee may be taken out of an instalment, and "Fee Portion" says that it was.
            is_added = at in unknown or not words.isdisjoint(_ADDED)
            if is_inside is False and (not is_added or not words.isdisjoint(_OF_LATENESS)):
                continue
        if is_inside and at in unknown and free:
            ledger.recast(at, free[0] if free[0] == PARTS[0] else free[-1])
        elif is_inside is False and _BESIDE not in ledger.positions:
            ledger.recast(at, _BESIDE)


def _by_sum(ledger: Table, amount: int, part: int) -> bool | None:
    """Whether the part is inside the amount, where the rows add up one way or the other."""
    sums = [s for s in ledger.grid.printed.arithmetic.sums if part in s.parts and s.parts[1:]]
    if any(s.whole == amount for s in sums):
        return True
    return False if any(amount in s.parts for s in sums) else None


def _by_instalment(
    ledger: Table, instalments: Sequence[Decimal | None], amount: int, part: int
) -> bool | None:
    """Whether most amounts are the instalment with the part, or without it."""
    fields = ledger.grid.fields
    others = [fields[at].figures for n, at in ledger.positions.items() if n in PARTS and at != part]
    rows = zip(instalments, fields[amount].figures, fields[part].figures, *others, strict=False)
    lead = 0
    for each, whole, size, *rest in rows:
        if each and size:
            beyond = abs(whole) - sum(map(abs, rest)) - each
            lead += (abs(beyond - abs(size)) <= _CENT) - (abs(beyond) <= _CENT)
    return lead > 0 if lead else None


def _instalments(ledger: Table, plans: Sequence[RowsByPlan]) -> Iterator[Decimal | None]:
    """The instalment of the plan of each of the ledger's first rows."""
    known: dict[str, Decimal | None] = {}
    for key in map(id_key, ledger.texts("plan_id")[:SAMPLE]):
        if key not in known:
            known[key] = None
            with suppress(Unreadable):
                for cells in (cells for index in plans for cells in index.cells(key, None)):
                    units = _level(terms_of(cells, ledger.names))
                    known[key] = from_units(units, digits_of(cells.currency))
        yield known[key]


def _level(terms: Terms) -> int:
    if terms.is_loan:
        return loans.level_payment(terms, "nearest", ())
    return terms.instalment_amount or terms.spread // (terms.instalments or 1)
