"""What each row of a ledger does to the money, from its type, side, sign, status and marks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from operator import attrgetter, is_

from tieout.checks.plan.read.ledger.unowned import SPOILED
from tieout.checks.plan.read.postings.attempts import are_attempts
from tieout.checks.plan.read.postings.categories import doubt_odd_sorts, doubt_unknown_statuses
from tieout.checks.plan.read.postings.doubts import (
    are_later_payments,
    doubt_card_codes,
    doubt_card_column,
    doubt_empty_payments,
    doubt_marked_payments,
    doubt_odd_returns,
    doubt_sides,
    doubt_unheaded_reversals,
    doubt_unknown_debits,
    without_moves,
)
from tieout.checks.plan.read.postings.kinds import (
    doubt_large_fees,
    doubt_usual_credits,
    settle_kinds,
)
from tieout.checks.plan.read.postings.marks import Marks, cents_in, marks_of
from tieout.checks.plan.read.postings.purposes import settle_purposes
from tieout.checks.plan.read.postings.sides import (
    CHARGE,
    FATES,
    NOT_KNOWN,
    TRANSFER,
    LedgerSides,
    Posting,
)
from tieout.checks.plan.read.settling import (
    GIVE_ITS_MEANING,
    is_blank_or_zero,
)
from tieout.checks.plan.records import (
    CREDIT,
    FEE,
    REFUND,
    REVERSAL,
    REVERSED,
    SETTLED,
)
from tieout.intake.formats import is_blank
from tieout.tables import Table
from tieout.tables.account import Fate
from tieout.tables.coded import Coded, coded
from tieout.tables.doubts import doubt
from tieout.tables.words import words_of

UNPAID = Fate("excluded", "it is an item that fell due, with no payment on it")


def postings_of(table: Table, plans: Sequence[Table]) -> Coded[Posting]:
    """Each row's posting. Also leaves the charges out of the table, and raises its doubts."""
    amounts = table.coded("amount")
    settle_kinds(table, plans)
    marks = marks_of(table)

    def sizes() -> Counter[Marks]:
        summed: Counter[Marks] = Counter()
        for (each, text), rows in Counter(zip(marks, amounts, strict=True)).items():
            summed[each] += abs(cents_in(text)) * rows * (not each.is_own_bill)
        return summed

    of_payers = {each: rows for each, rows in marks.counts().items() if not each.is_own_bill}
    ledger = LedgerSides(table, of_payers, sizes)
    by_marks = {each: ledger.posting(each) for each in set(marks.meanings.values())}
    by_marks |= _failed_attempts(table, marks, by_marks, plans)
    postings = marks.map(by_marks.__getitem__)
    for fate in FATES.values():
        own = postings.map(attrgetter("fate")).rows_where(partial(is_, fate))
        table.leave_out((row for row in own if row not in table.faults), fate)
    for subject, note, doubted in ledger.doubts():
        concerned = list(marks.rows_where(doubted.__contains__))
        if concerned and all(table.fates.get(row) in (TRANSFER, SPOILED) for row in concerned):
            continue
        if note.endswith(NOT_KNOWN) and (
            are_later_payments(table, concerned) or _are_moves(table, concerned)
        ):
            continue
        doubt(table, subject, note, concerned, GIVE_ITS_MEANING)
    table.leave_out(_unpaid_items(table), UNPAID)

    def is_payment(row: int) -> bool:
        return postings[row].state == SETTLED and postings[row].sign > 0

    def was_paid(row: int) -> bool:
        return postings[row].state in (SETTLED, REVERSED) and postings[row].sign > 0

    doubt_marked_payments(table, is_payment)
    doubt_empty_payments(table, is_payment)
    fees = {m for m, p in by_marks.items() if p.state == FEE and not p.fate and ledger.is_in(m)}
    doubt_large_fees(table, plans, list(marks.rows_where(fees.__contains__)), is_payment)
    credits = {m for m, p in by_marks.items() if p.state == CREDIT and p.sign > 0}
    doubt_usual_credits(table, list(marks.rows_where(credits.__contains__)), is_payment)
    settle_purposes(table, is_payment, plans)
    doubt_odd_sorts(table, is_payment)
    doubt_unknown_statuses(table, is_payment)
    if any(posting.fate is CHARGE for posting in by_marks.values()):
        doubt_sides(table, is_payment, lambda row: postings[row].fate is CHARGE)
        doubt_unknown_debits(table, is_payment, lambda row: postings[row].fate is CHARGE)
    doubt_card_column(table, is_payment)
    doubt_card_codes(table, is_payment)
    out = {m for m, p in by_marks.items() if p.sign < 0 and p.state in (REVERSAL, REFUND)}
    if returns := set(filter(ledger.may_be_a_fee, out)):
        memos = table.texts("memo")
        rows = [
            row
            for row in marks.rows_where(returns.__contains__)
            if postings[row].state == REVERSAL
            or "charge" in words_of(f"{marks[row].type} {memos[row]}")
        ]
        doubt_odd_returns(table, was_paid, rows, has_charges=ledger.has_charges)
    doubt_unheaded_reversals(table, lambda row: postings[row].state == REVERSAL)
    return postings


def _are_moves(table: Table, rows: Sequence[int]) -> bool:
    """Whether each row is half of a move between plans. The other half need not be in `rows`."""
    types = table.coded("type")
    alike = types.rows_where({types[row] for row in rows}.__contains__)
    return {*rows}.isdisjoint(without_moves(table, "type", alike))


def _failed_attempts(
    table: Table, marks: Coded[Marks], by_marks: Mapping[Marks, Posting], plans: Sequence[Table]
) -> dict[Marks, Posting]:
    """New postings for returns that are written like payments, if they are failed debits."""
    paying = {m for m, posting in by_marks.items() if posting.state == SETTLED and posting.sign > 0}
    sides = {(each.side, each.is_negative) for each in paying}
    returns = {
        each
        for each, posting in by_marks.items()
        if posting.state == REVERSAL and (each.side, each.is_negative) in sides
    }
    rows = list(marks.rows_where(returns.__contains__))
    if rows and are_attempts(table, rows, lambda row: marks[row] in paying, plans):
        return {each: Posting(REVERSED, 1, by_marks[each].status) for each in returns}
    return {}


def _unpaid_items(table: Table) -> list[int]:
    """In a list of what falls due, the rows with neither a day nor an amount of payment."""
    dates = (table.grid.fields[left.position] for left in table.leftovers)
    if not any(field.holds == "date" and "due" in field.words for field in dates):
        return []
    amounts, undated = table.texts("amount"), table.coded("received").rows_where(is_blank)
    if "received" in table.positions and not table.match.parts:
        # Its blanks may have been taken for dittos.
        undated = coded(table.grid.fields[table.positions["received"]].cells).rows_where(is_blank)
    return [row for row in undated if is_blank_or_zero(amounts[row]) and row not in table.faults]
