"""Asks about rows that were read as payments or as charges, though a cell suggests otherwise."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from datetime import date
from decimal import Decimal

from tieout.checks.plan.read import codes
from tieout.checks.plan.read.settling import (
    GIVE_A_TYPE,
    GIVE_ITS_MEANING,
    RowTest,
    doubt_role,
    number_in,
    size_of,
)
from tieout.tables import Table
from tieout.tables.doubts import doubt, doubt_column
from tieout.tables.matches import AMOUNT, Ground
from tieout.tables.words import ALARMS, words_of

_MOST_CELLS_READ, _MOST_ODD_IDS_READ = 2000, 20_000
_MOST_RETURNS_COMPARED = 200
_RARE, _MOST_PAYERS = 0.2, 0.75
_OF_A_CARD = frozenset(("charge", "charged", "debit"))
_OF_AN_ADJUSTMENT = frozenset(("adjust", "adjustment", "adj", "correction"))
_OF_A_MOVE = _OF_AN_ADJUSTMENT | frozenset(
    words_of(
        "corrected move moved xfer trf tfr reclass reallocation reallocated misapplied journal"
    )
)


def doubt_marked_payments(table: Table, is_payment: RowTest) -> None:
    """Asks about payments with VOID, NSF or a star beside a number or as the way of paying."""
    for column in filter(table.has, ("receipt_id", AMOUNT, "method", "deposit")):
        marked = set(filter(_is_marked, _unusual_cells(table, column)))
        if column == "method":
            marked.update(filter(codes.may_be_no_money, table.coded(column).meanings))
            marked.update(filter(codes.names_a_bill, table.coded(column).meanings))
            marked -= {text for text in marked if table.names.code("type", text)}
        rows = list(
            filter(is_payment, without_moves(table, column, _rows_with(table, column, marked)))
        )
        if rows and not (len(rows) == len(table) and "*" in min(marked)):
            name = column.replace("_", " ")
            note = f'"{table.texts(column)[rows[0]]}" as the {name} may mark what is no payment.'
            doubt(table, f"the marks beside the {name}", note, rows, GIVE_A_TYPE)


def without_moves(table: Table, column: str, rows: Iterable[int]) -> list[int]:
    """The rows, less the pairs that take a sum off one plan and put it on another that day."""
    alike: defaultdict[tuple[str, str, Decimal], list[int]] = defaultdict(list)
    rows = list(rows)
    for row, (mark, day, amount) in zip(
        rows, table.fetch(rows, column, "received", AMOUNT), strict=True
    ):
        if _OF_A_MOVE.intersection(words_of(mark)):
            alike[mark, day, number_in(amount)].append(row)
    owners, moved = table.texts("plan_id"), set()
    for (mark, day, size), own in alike.items():
        others = alike.get((mark, day, -size), ())
        if len(others) == len(own) and {owners[r] for r in own}.isdisjoint(
            owners[r] for r in others
        ):
            moved.update(own)
    return [row for row in rows if row not in moved]


def doubt_empty_payments(table: Table, is_payment: RowTest) -> None:
    """Asks about payments of zero that have a sum in a column that mostly repeats the amount."""
    amounts = table.coded(AMOUNT)
    zeros = {cell for cell in amounts.meanings if "0" in cell and not cell.strip("$€£0., ")}
    empty = [r for r in _rows_with(table, AMOUNT, zeros) if is_payment(r) and r not in table.fates]
    for left in table.leftovers if empty and AMOUNT in table.positions else ():
        field, amount = (table.grid.fields[at] for at in (left.position, table.positions[AMOUNT]))
        if left.doubted or left.is_ignored or not field.is_numeric or "due" in field.words:
            continue
        repeats = sum(own == of != 0 for own, of in zip(field.figures, amount.figures, strict=True))
        rows = [row for row in empty if field.figure(row)]
        is_asked_for = not field.words.isdisjoint(("scheduled", "expected", "billed", "invoiced"))
        if rows and repeats * 2 > len(field.figures) and not is_asked_for:
            note = f'Some payments have nothing under "{amount.heading}", and a sum beside it.'
            doubt_column(table, field, note, rows, "Name the amount in a map")


def doubt_sides(table: Table, is_payment: RowTest, is_charge: RowTest) -> None:
    """In a ledger with no types, asks about debits that name a tender, and about adjustments."""
    memos = table.coded("memo").meanings
    if table.has("type") or len(memos) > _MOST_CELLS_READ:
        return
    tendered = {memo for memo in memos if codes.names_a_tender(memo)}
    rows = list(filter(is_charge, _rows_with(table, "memo", tendered)))
    # What most debits say is the usual charge.
    if rows and len(rows) * 2 <= sum(map(is_charge, range(len(table)))):
        note = "Some debits name a way of paying, so they may be refunds or returns and no charges."
        doubt(table, "the debits that name a way of paying", note, rows, GIVE_A_TYPE)
    adjusted = {memo for memo in memos if not _OF_AN_ADJUSTMENT.isdisjoint(words_of(memo))}
    if rows := list(filter(is_payment, _rows_with(table, "memo", adjusted))):
        note = "Some credits are called adjustments, so they may be no money."
        doubt(table, "the adjustments", note, rows, GIVE_A_TYPE)


def doubt_unknown_debits(table: Table, is_payment: RowTest, is_charge: RowTest) -> None:
    """Asks about rare debits of an unknown type that have the size of an earlier payment."""
    types = table.coded("type")
    unknown = {
        text
        for text, rows in types.counts().items()
        if text and rows <= len(table) * _RARE
        if not codes.guess_type(table.names.code("type", text) or text)
    }
    if not (debits := list(filter(is_charge, _rows_with(table, "type", unknown)))):
        return
    owners, amounts, days = table.texts("plan_id"), table.texts(AMOUNT), table.days("received")
    first_paid: dict[tuple[str, Decimal], date] = {}
    charged = set()
    for row in _rows_with(table, "plan_id", {owners[row] for row in debits}):
        size, day = (owners[row], size_of(amounts[row])), days[row]
        if is_payment(row) and isinstance(day, date):
            first_paid[size] = min(day, first_paid.get(size, day))
        elif is_charge(row) and types[row] not in unknown:
            charged.add(size)
    rows = [
        row
        for row in debits
        if (size := (owners[row], size_of(amounts[row]))) not in charged
        if isinstance(day := days[row], date) and first_paid.get(size, day) < day
    ]
    if rows:
        note = f'"{types[rows[0]]}" was taken for a charge, and may give back an earlier payment.'
        doubt(table, "the debits of an unknown type", note, rows, GIVE_ITS_MEANING)


def doubt_odd_returns(
    table: Table, is_payment: RowTest, rows: Sequence[int], *, has_charges: bool
) -> None:
    """Asks about returns that have the size of no payment, and so may be fees.

    A return undoes a whole payment. In a ledger with no charges, only a smaller one is doubted.
    """
    owners, amounts = table.texts("plan_id"), table.texts(AMOUNT)

    def odd_among(returns: Sequence[int]) -> list[int]:
        sizes: defaultdict[str, set[Decimal]] = defaultdict(set)
        for row in filter(is_payment, _rows_with(table, "plan_id", {owners[r] for r in returns})):
            sizes[owners[row]].add(size_of(amounts[row]))
        unmatched = (row for row in returns if size_of(amounts[row]) not in sizes[owners[row]])
        return [
            row
            for row in unmatched
            if has_charges or size_of(amounts[row]) < min(sizes[owners[row]], default=0)
        ]

    if odd_among(rows[:_MOST_RETURNS_COMPARED]):
        note = "Some rows were taken to give money back, and fit no payment. They may be fees."
        doubt(table, "the returns that fit no payment", note, odd_among(rows), GIVE_A_TYPE)


def doubt_card_column(table: Table, is_payment: RowTest) -> None:
    """Asks about a "Charge" or "Debit" column beside Cash, which may hold payments by card.

    A true charge comes before its payment.
    """
    parts, fields = table.match.parts, table.grid.fields
    debits = [part.position for part in parts if part.values.get("side") == "debit"]
    if not debits or not any("method" in part.values for part in parts):
        return
    field, positions = fields[debits[0]], table.amount_positions()
    if field.words.isdisjoint(_OF_A_CARD) or table.grid.printed.arithmetic.running:
        return
    rows = [row for row, at in enumerate(positions) if at == debits[0]]
    if _many_pay_first(table, is_payment, set(rows)):
        note = f'"{field.heading}" was taken for debits, and may hold payments by card.'
        doubt_column(table, field, note, rows, "Give its heading in full")


def doubt_card_codes(table: Table, is_payment: RowTest) -> None:
    """Asks whether "debit" and "credit" under a vague heading are kinds of card."""
    for name in ("side", "type"):
        offer, cells = table.match.taken.get(name), table.coded(name)
        if not offer or offer.ground != Ground.CODES or table.grid.printed.arithmetic.running:
            continue
        if {*map(str.lower, cells.meanings)} == {"debit", "credit"}:
            rows = list(cells.rows_where(lambda cell: cell.lower() == "debit"))
            if _many_pay_first(table, is_payment, set(rows)):
                role = "the ledger's sides, and may be kinds of card"
                doubt_role(table, table.grid.fields[offer.position], role)


def _many_pay_first(table: Table, is_payment: RowTest, debits: Set[int]) -> bool:
    """Whether many payers have no debit before their first payment."""
    owners, days = table.texts("plan_id"), table.days("received")
    charged: dict[str, date] = {}
    paid: dict[str, date] = {}
    for row in range(min(len(table), _MOST_CELLS_READ)):
        if isinstance(day := days[row], date) and (row in debits or is_payment(row)):
            first = charged if row in debits else paid
            first[owners[row]] = min(day, first.get(owners[row], day))
    in_order = sum(charged.get(owner, date.max) <= day for owner, day in paid.items())
    return bool(charged) and in_order <= len(paid) * _MOST_PAYERS


def doubt_unheaded_reversals(table: Table, is_reversal: RowTest) -> None:
    """Asks about an unsigned NSF among ways of paying, which may mark the payment itself."""
    offer = table.match.taken.get("type")
    if offer and offer.ground == Ground.CODES:
        types = set(table.coded("type").meanings)
        others = {text for text in types if not codes.guess_method(text)}
        if {*map(codes.guess_type, others)} == {"reversal"}:
            rows = filter(is_reversal, _rows_with(table, "type", others))
            if unsigned := [row for row in rows if table.texts(AMOUNT)[row][:1] not in "-("]:
                note = (
                    f'"{min(others)}" was taken to undo an earlier payment, and may mark its own.'
                )
                doubt(table, f'the type "{min(others)}"', note, unsigned, GIVE_A_TYPE)


def are_later_payments(table: Table, rows: Sequence[int]) -> bool:
    """Whether rows of an unknown type repeat each payer's first payment, as a gateway's do.

    They are too many to undo it and too late to be its charge, and have a tender and a status.
    """
    types, owners, amounts = map(table.texts, ("type", "plan_id", AMOUNT))
    if len(rows) * 2 <= len(table) or not table.has("status") or table.match.parts:
        return False
    kinds = {text: codes.guess_type(text) for text in table.coded("type").meanings}
    if _is_marked(types[rows[0]]) or "charge" in kinds.values():
        return False
    days, paid = table.days("received"), {text for text in kinds if kinds[text] == "payment"}
    firsts = {(owners[row], amounts[row]): days[row] for row in _rows_with(table, "type", paid)}
    tenders = [
        field.cells
        for field in table.grid.fields
        if field.holds == "words" and field.cells is not types
        if any(map(codes.guess_method, set(field.sample)))
    ]
    statuses = table.texts("status")
    return len(rows) > len(firsts) and all(
        isinstance(first := firsts.get((owners[row], amounts[row])), date)
        and isinstance(day := days[row], date)
        and first < day
        and statuses[row]
        and any(cells[row] for cells in tenders)
        for row in rows
    )


def _unusual_cells(table: Table, column: str) -> Iterable[str]:
    """The cells that may carry a mark. Of ids, the first few and those with a space or a star."""
    if column != "receipt_id":
        return (cell for cell in table.coded(column).meanings if not cell[-1:].isdigit())
    cells = table.texts(column)
    joined = "".join(cells)
    odd = [c for c in cells if " " in c or "*" in c] if " " in joined or "*" in joined else []
    return {*cells[:_MOST_CELLS_READ], *odd[:_MOST_ODD_IDS_READ]}


def _is_marked(cell: str) -> bool:
    """Whether the cell has a word for a mishap, or one star at its start or end."""
    return (cell.count("*") == 1 and "*" in cell[0] + cell[-1]) or not ALARMS.isdisjoint(
        words_of(cell)
    )


def _rows_with(table: Table, column: str, cells: Set[str]) -> Iterable[int]:
    return table.coded(column).rows_where(cells.__contains__) if cells else ()
