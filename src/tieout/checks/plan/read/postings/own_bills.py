"""In a bank's statement that serves as the ledger, finds the business's own outgoings."""

from collections import defaultdict
from collections.abc import Sequence

from tieout.checks.plan.read import codes
from tieout.checks.plan.read.settling import (
    size_of,
)
from tieout.tables import Table
from tieout.tables.coded import Coded
from tieout.tables.doubts import doubt
from tieout.tables.matches import AMOUNT, Ground
from tieout.tables.words import words_of

_SHORTEST_NAME = 3


def own_bills(table: Table, negative: Coded[bool]) -> set[int]:
    """The rows of money out that quote no plan, where most money in does quote one.

    Empty unless the plan ids were picked out of a column of descriptions.
    """
    offer = table.match.taken["plan_id"]
    field = table.grid.fields[offer.position]
    if offer.ground != Ground.JOIN or field.holds != "words" or field.grouping:
        return set()
    texts, plan_ids = table.spread(field.cells), table.texts("plan_id")
    sides = table.coded("side").map(codes.guess_side)
    out = {*negative.rows_where(bool), *sides.rows_where(lambda side: side == "debit")}
    bills = {row for row in out if texts[row] and texts[row] == plan_ids[row]}
    if len(bills) * 2 <= len(out):
        return set()
    types = table.texts("type")
    paying = [
        row
        for row in range(len(table))
        if row not in out and texts[row] != plan_ids[row]
        if codes.guess_type(types[row] or texts[row]) != "charge"
    ]
    if len(paying) * 2 < len(table) - len(out) or not paying:
        return set()
    _doubt_money_back(table, texts, sorted(bills), paying)
    return bills


def _doubt_money_back(
    table: Table, texts: Sequence[str], bills: Sequence[int], paying: Sequence[int]
) -> None:
    """Asks about payments that a bill may undo: it has a payer's name, or is called a return."""
    plan_ids, types = table.texts("plan_id"), table.texts("type")
    sizes = table.coded(AMOUNT).map(size_of)
    by_word: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for row in paying:
        for word in words_of(texts[row]):
            if word.isalpha() and len(word) >= _SHORTEST_NAME:
                by_word[word][plan_ids[row]] = row
    rows: set[int] = set()
    for bill in bills:
        named = (by_word[word] for word in words_of(texts[bill]))
        undone = [row for plans in named if len(plans) == 1 for row in plans.values()]
        if codes.guess_type(f"{types[bill]} {texts[bill]}") in ("refund", "reversal"):
            undone = undone or [row for row in paying if sizes[row] == sizes[bill]] or [*paying]
        rows.update(undone)
    if rows:
        note = "A debit that quotes no plan may give back a payment."
        doubt(table, "the debits", note, sorted(rows), "Add the plan's id to its description")
