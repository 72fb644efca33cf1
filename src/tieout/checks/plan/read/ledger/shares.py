"""Reads a payment that a ledger splits over several rows."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import compress
from operator import ne

from tieout.checks.plan.read.settling import size_of
from tieout.core.money import CENT
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.fields import SAMPLE, Field
from tieout.tables.matches import AMOUNT, Ground
from tieout.tables.words import words_of

_OF_SPLITS = frozenset(("split", "allocation", "allocated", "applied", "distribution", "line"))
_OF_A_PAYMENT = frozenset(("pay", "payment", "receipt", "transaction"))
_SPLIT_OVER = frozenset(
    words_of("provider prov doctor procedure invoice patient student child fund item department")
)


def recast_shares(ledger: Table) -> None:
    """Takes the amount from a spare column that shares out a payment repeated on several rows."""
    offer = ledger.match.taken.get(AMOUNT)
    amounts = [offer.position] if offer else [part.position for part in ledger.match.parts]
    if (
        len(amounts) != 1
        or (offer and offer.ground == Ground.MAP)
        or (not offer and ledger.has("side"))
    ):
        return
    whole = ledger.grid.fields[amounts[0]]
    if len(ledger) != len(whole.cells):
        return
    for at, field in ledger.spare_fields():
        if not field.is_numeric or not _may_be_shares(field, whole, ledger):
            continue
        payments: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        days = ledger.texts("received")
        for row in compress(range(len(days)), map(ne, field.cells, whole.cells)):
            if field.figure(row) != whole.figure(row):
                payments[days[row], whole.cells[row]].append(row)
        unshared = [
            row
            for rows in payments.values()
            if not _make_up(list(map(field.figure, rows)), whole.figure(rows[0]))
            for row in rows
        ]
        if len(unshared) * 2 < sum(map(len, payments.values())):
            ledger.recast(amounts[0], "whole_payment")
            ledger.recast(at, AMOUNT)
            _number_shares(ledger, [row for rows in payments.values() for row in rows])
            if unshared:
                note = f'"{field.heading}" shares out each payment, but not all of some.'
                doubt(ledger, "the rest of the payments", note, sorted(unshared), "Apply the rest")
            return


def tell_splits_apart(ledger: Table) -> None:
    """Numbers the equal splits of one payment, as for two providers, so that each counts."""
    fields = ledger.grid.fields
    if ledger.match.parts or not any(f.words & _OF_SPLITS and f.holds != "words" for f in fields):
        return
    numbers = [f for f in fields if "id" in f.words and f.words & _OF_A_PAYMENT]
    numbers = [f for f in numbers if f.words <= _OF_A_PAYMENT | {"id"}]
    spare = (field for _, field in ledger.spare_fields())
    targets = [f.cells for f in spare if f.words & _SPLIT_OVER and not f.is_numeric]
    if not (numbers and targets):
        return
    shares: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for row, cells, _ in ledger.scan("plan_id", "received", AMOUNT):
        if numbers[0].cells[row]:
            shares[(numbers[0].cells[row], *cells)].append(row)
    later = {
        row: number
        for rows in shares.values()
        if any(len({cells[row] for row in rows}) == len(rows) for cells in targets)
        for number, row in enumerate(rows[1:], 2)
    }
    for column in filter(ledger.has, ("receipt_id", "reference") if later else ()):
        own = enumerate(ledger.texts(column))
        ledger.supply(column, [f"{c}/{later[r]}" if c and r in later else c for r, c in own])


def _number_shares(ledger: Table, rows: Sequence[int]) -> None:
    """Numbers a payment's shares on one plan, so that they are not taken for repeats.

    Where the whole payment is repeated, the numbers repeat too.
    """
    ids = list(ledger.texts("receipt_id"))
    shared: defaultdict[str, Decimal] = defaultdict(Decimal)
    on_plan: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for row, (plan_id, share) in zip(rows, ledger.fetch(rows, "plan_id", AMOUNT), strict=True):
        if ids[row]:
            shared[ids[row]] += size_of(share)
            on_plan[ids[row], plan_id].append(row)
    for (id, _), own in on_plan.items():
        whole = size_of(ledger.texts("whole_payment")[own[0]])
        shares = len(own) // max(int(shared[id] // (whole or CENT)), 1)
        for number, row in enumerate(own if shares > 1 else ()):
            ids[row] = f"{id}/{number % shares + 1}"
    if on_plan:
        ledger.supply("receipt_id", ids)


def _may_be_shares(field: Field, whole: Field, ledger: Table) -> bool:
    """Whether the column is the whole amount on some rows, or most receipt ids repeat."""
    pairs = zip(field.figures, whole.figures, strict=True)
    ids = [id for id in ledger.texts("receipt_id")[:SAMPLE] if id]
    return any(own == of != 0 for own, of in pairs) or len(set(ids)) * 2 <= len(ids) > 0


def _make_up(sizes: Sequence[Decimal], whole: Decimal) -> bool:
    """Whether the shares add up to one payment of that amount, or to several."""
    return bool(whole and all(0 < size / whole < 1 for size in sizes) and not sum(sizes) % whole)
