"""Gathers the marks of each row of a ledger: its type, side, sign and status."""

import re
from collections.abc import Hashable, Sequence
from functools import cache, partial
from itertools import compress, count
from typing import NamedTuple

from tieout.checks.plan.read import codes
from tieout.checks.plan.read.postings.own_bills import own_bills
from tieout.checks.plan.read.postings.tenders import brands_among
from tieout.checks.plan.read.settling import (
    MOST_KINDS,
    number_in,
)
from tieout.core.errors import BadValue
from tieout.core.slices import picked
from tieout.core.words import fold
from tieout.intake.formats import is_blank
from tieout.tables import Table
from tieout.tables.coded import Coded, coded, together
from tieout.tables.words import words_of

FEW_ROWS = 2
# The memos of a large ledger are looked at for its sides only where it has more than this share.
_FEW_REFUNDS = 0.1
_MOST_ROWS_READ = 2000
# A notice of change corrects the bank details, and returns nothing.
_NO_RETURN = re.compile(r"(?i)C\d\d|0+(?:[.,]0+)?|ok|none")
_FEE_LABEL = re.compile(r"\D{1,40}")
_OF_A_TENDER = frozenset(("tender", "method", "how"))


class Marks(NamedTuple):
    """All that decides what a row does. Many rows share them."""

    type: str
    memo_says: str | None
    """The type that its memo names."""
    listed_as: str
    """What the table's title or the row's section calls it."""
    side: str
    status: str
    is_voided: bool
    is_returned: bool
    is_refunded: bool
    is_negative: bool
    is_own_bill: bool
    """It is the business's own money out, in a bank's statement that serves as the ledger."""
    has_method: bool


def is_set(table: Table, cell: str) -> bool:
    """Whether a flag is set: by a yes, or by any name, date, code or amount in its cell."""
    try:
        return table.formats.flag(cell)
    except BadValue:
        return not is_blank(cell) and not _NO_RETURN.fullmatch(cell.strip("$€£ "))


def _is_negative(amount: str) -> bool:
    return not (amount[:1].isdigit() and amount[-1].isdigit()) and cents_in(amount) < 0


def _is_a_way_of_paying(method: str) -> bool:
    return codes.guess_type(method) == "payment" or fold(method) in codes.SHORT_TENDERS


def cents_in(amount: str) -> int:
    return int(number_in(amount) * 100)


def marks_of(table: Table) -> Coded[Marks]:
    negative = table.coded("amount").map(_is_negative)
    below = sum(1 for _ in negative.rows_where(bool))
    has_sides = table.has("side") or below > max(FEW_ROWS, len(table) * _FEW_REFUNDS)
    flags = {"is_voided": "voided", "is_returned": "return_code", "is_refunded": "refunded"}
    columns: dict[str, Coded[Hashable]] = {
        **{name: table.coded(name) for name in ("listed_as", "side", "status")},
        **{mark: table.coded(name).map(partial(is_set, table)) for mark, name in flags.items()},
        "type": _types(table),
        "memo_says": _memo_types(table, has_sides or (below > 0 and len(table) < _MOST_ROWS_READ)),
        "is_negative": negative,
        "has_method": table.coded("method").map(_is_a_way_of_paying),
        "is_own_bill": coded([row in bills for row in range(len(table))])
        if (bills := own_bills(table, negative))
        else negative.map(lambda _: False),
    }
    return together(*(columns[name] for name in Marks._fields)).map(Marks._make)


def _types(table: Table) -> Coded[str]:
    """Each row's type. A way of paying or a status may name a credit, and lastly a memo."""
    types, methods = _with_tenders(table), table.texts("method")
    for at, field in enumerate(table.grid.fields if not table.has("type") else ()):
        if at != table.positions.get("amount") and not ("id" in field.words and all(field.cells)):
            continue
        # "Credit Note No" and "Award Amount" say what every row is.
        label = " ".join(word for word in words_of(field.heading) if word not in ("id", "amount"))
        if codes.names_a_credit(label):
            table.misgiving, types = None, [label] * len(table)
    for column in ("method", "status", "memo"):
        cells = table.texts(column)
        distinct = set(table.coded(column).meanings)
        if column == "memo" and len(distinct) > _MOST_ROWS_READ:
            distinct = {memo for memo in distinct if not any(map(str.isdigit, memo))}
        if column == "method":
            distinct -= brands_among(table, column)
        if named := set(filter(codes.names_a_credit, distinct)):
            types = [
                cell if cell in named and _credit_outranks_type(column, own, method) else own
                for own, method, cell in zip(types, methods, cells, strict=True)
            ]
    types = _with_fee_lines(table, types)
    memo = table.grid.fields[table.positions["memo"]] if "memo" in table.positions else None
    is_explained = memo is not None and "reason" in memo.words and all(memo.cells)
    if is_explained and not all(types) and not any(table.texts("listed_as")):
        table.misgiving = "Each of its rows has a reason, as returns and adjustments have"
    elif is_explained and all(map(codes.names_a_credit, set(types))):
        table.misgiving = None
    return table.coded("type") if types is table.texts("type") else coded(types)


def _with_tenders(table: Table) -> Sequence[str]:
    """The types, with those that are ways of paying made plain.

    Among ways of paying, and with their sign, a bare "Debit" or "Credit" is a card. So is a brand
    with "Credit" in its name. A clearing system's codes are direct debits.
    """
    types, kinds = table.texts("type"), set(table.coded("type").meanings)
    if codes.are_collection_codes(kinds) and not any(table.names.code("type", k) for k in kinds):
        return ["direct debit"] * len(table)
    if short := {k for k in codes.short_tenders(kinds) if not table.names.code("type", k)}:
        types = ["payment" if text in short else text for text in types]
    bare = {text for text in kinds if words_of(text) in (("debit",), ("credit",))}
    has_credits = any(map(codes.names_a_credit, kinds))
    if not (bare or has_credits) or "type" not in table.positions or table.has("side"):
        return types
    ways = set(filter(codes.guess_method, kinds))
    is_headed = not table.grid.fields[table.positions["type"]].words.isdisjoint(_OF_A_TENDER)
    is_ledger = any(codes.guess_type(text) in ("charge", "payment") for text in kinds - bare - ways)
    if not is_headed and (is_ledger or not ways):
        return types
    signs = set(zip(types, table.coded("amount").map(_is_negative), strict=True))
    paying = {is_negative for text, is_negative in signs if text in ways} or {False}
    cards = {text for text, is_negative in signs if text in bare and is_negative in paying}
    renamed = {text: f"{text} card" for text in cards}
    renamed |= dict.fromkeys(brands_among(table, "type"), "card")
    return [renamed.get(text, text) for text in types]


def _with_fee_lines(table: Table, types: Sequence[str]) -> Sequence[str]:
    """The types, with "fee" for each small row or split line that is described only as one."""
    for column in ("memo", "applied_to"):
        labels = filter(_FEE_LABEL.fullmatch, table.coded(column).meanings)
        named = set(filter(codes.names_an_extra_fee, labels))
        if not named:
            continue
        # By A-4, what a whole receipt is applied to changes nothing.
        groups = table.texts("plan_id" if column == "memo" else "receipt_id")
        rows = list(table.coded(column).rows_where(named.__contains__))
        amounts, size = table.texts("amount"), cache(lambda amount: abs(cents_in(amount)))
        largest = dict.fromkeys(filter(None, picked(groups, rows)), 0)
        for row in compress(count(), map(largest.__contains__, groups)):
            largest[groups[row]] = max(largest[groups[row]], size(amounts[row]))
        types = list(types)
        for row in rows:
            is_small = size(amounts[row]) * 2 < largest.get(groups[row], 0)
            if is_small and codes.guess_type(types[row]) in (None, "payment"):
                types[row] = "fee"
    return types


def _credit_outranks_type(column: str, own_type: str, method: str) -> bool:
    """Whether a credit that this column names outranks the row's own type."""
    if column == "memo":
        return not (own_type or method)
    return codes.guess_type(own_type) in (None, "payment")


def _memo_types(table: Table, has_sides: bool) -> Coded[str | None]:
    """The type that each row's memo names, which may be all that tells an invoice from money."""
    memos = table.coded("memo")
    distinct = set(memos.meanings)
    if not has_sides:
        few = distinct if len(distinct) <= MOST_KINDS and not table.has("type") else ()
        openings = {codes.TYPES.whole(" ".join(words_of(memo)[:1])) for memo in few}
        distinct = distinct if {"charge", "payment"} <= openings else set()
    says = memos.map({memo: codes.guess_type(memo) for memo in distinct}.get)
    if not (table.has("side") and table.has("reference")):
        return says
    # A clerk writes REFUND where a check's number would stand.
    references = table.coded("reference")
    words = {cell: codes.TYPES.whole(cell) for cell in filter(str.isalpha, references.meanings)}
    undoing = {cell: kind for cell, kind in words.items() if kind in ("refund", "reversal")}
    if not undoing:
        return says
    return coded([undoing.get(cell, kind) for cell, kind in zip(references, says, strict=True)])
