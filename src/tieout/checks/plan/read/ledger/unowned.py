"""Settles what a ledger's rows with no plan are: spoiled receipts, deposits or refunds."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from tieout.checks.plan.read.codes import guess_type
from tieout.checks.plan.read.postings.sides import TRANSFER
from tieout.checks.plan.read.settling import is_blank_or_zero, number_in, size_of
from tieout.tables import Table
from tieout.tables.account import Fate
from tieout.tables.doubts import doubt
from tieout.tables.matches import AMOUNT
from tieout.tables.words import words_of

SPOILED = Fate("excluded", "it is a spoiled receipt, with no plan and no amount")
_UNUSED = frozenset(words_of("void voided spoiled spoilt cancelled canceled unused skipped"))
_NUMBERS = ("reference", "receipt_id")
# A payment is seldom taken back later than this.
_RETURN_DAYS = 60


def settle_unowned(ledgers: Sequence[Table]) -> None:
    for ledger in ledgers:
        if "" in ledger.coded("plan_id").meanings:
            rows = [row for row, plan_id in enumerate(ledger.texts("plan_id")) if not plan_id]
            _leave_out_spoiled(ledger, rows)
            _leave_out_deposits(ledger, rows)
            _give_refunds_their_plans(ledger, rows, ledgers)
            _doubt_money_taken_back(ledger, rows)


def _leave_out_spoiled(ledger: Table, unowned: Sequence[int]) -> None:
    """Leaves out voided rows with no amount. A receipt book lists even its unused numbers."""
    amounts = ledger.texts(AMOUNT)
    empty = [row for row in unowned if is_blank_or_zero(amounts[row])]
    said = {row: words_of(" ".join(ledger.grid.cells_at(ledger.line(row)))) for row in empty}
    ledger.leave_out((row for row in empty if _UNUSED.intersection(said[row])), SPOILED)


def _leave_out_deposits(ledger: Table, unowned: Sequence[int]) -> None:
    """Leaves out the deposits' own rows, where they balance the payments listed under them."""
    deposits = [row for row in unowned if words_of(ledger.texts("type")[row]) == ("deposit",)]
    if len(deposits) == len(unowned) and not sum(map(number_in, ledger.texts(AMOUNT))):
        ledger.leave_out(deposits, TRANSFER)


def _give_refunds_their_plans(
    ledger: Table, unowned: Sequence[int], ledgers: Sequence[Table]
) -> None:
    """Gives money out to the one plan that has a payment of its size and cheque number."""
    links = [ledger.spread(f.cells) for _, f in ledger.spare_fields() if f.holds == "id"]
    quoting = {
        row: [
            (number, size_of(amount))
            for number in (*numbers, *memo.split(), *(cells[row] for cells in links))
            if number
        ]
        for row, (amount, kind, listed_as, memo, *numbers) in zip(
            unowned,
            ledger.fetch(unowned, AMOUNT, "type", "listed_as", "memo", *_NUMBERS),
            strict=True,
        )
        if number_in(amount) < 0 or {guess_type(kind), listed_as} & {"refund", "reversal"}
    }
    wanted = {number for quoted in quoting.values() for number, _ in quoted}
    wanted = {number for number in wanted if any(map(str.isdigit, number))}
    owners: defaultdict[tuple[str, Decimal], set[str]] = defaultdict(set)
    for table in ledgers if wanted else ():
        for _, (plan_id, amount, *numbers), _ in table.scan("plan_id", AMOUNT, *_NUMBERS):
            for number in wanted.intersection(numbers) if plan_id else ():
                owners[number, number_in(amount)].add(plan_id)
    plan_ids = list(ledger.texts("plan_id"))
    for row, quoted in quoting.items():
        if len(named := {plan_id for each in quoted for plan_id in owners[each]}) == 1:
            plan_ids[row] = named.pop()
    if any(plan_ids[row] for row in quoting):
        ledger.supply("plan_id", plan_ids)


def _doubt_money_taken_back(ledger: Table, unowned: Sequence[int]) -> None:
    """Asks about the recent payments that a refund or a return with no plan may undo."""
    owners, amounts, types = map(ledger.texts, ("plan_id", AMOUNT, "type"))
    undoing = [
        row
        for row in unowned
        if not owners[row] and row not in ledger.fates
        if guess_type(types[row]) in ("refund", "reversal")
    ]
    taken: defaultdict[Decimal, list[date]] = defaultdict(list)
    for row in undoing:
        if isinstance(day := ledger.days("received")[row], date):
            taken[size_of(amounts[row])].append(day)
    sizes = ledger.coded(AMOUNT).map(size_of) if taken else None
    rows = [
        row
        for row in (sizes.rows_where(taken.__contains__) if sizes else ())
        if owners[row] and isinstance(paid := ledger.days("received")[row], date)
        if any(0 <= (day - paid).days <= _RETURN_DAYS for day in taken[size_of(amounts[row])])
    ]
    if rows:
        note = "A refund or a return names no plan, and may undo one of these payments."
        doubt(ledger, "the returns with no plan", note, rows, "Give each its plan")
