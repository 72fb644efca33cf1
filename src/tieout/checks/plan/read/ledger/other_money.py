"""Settles a ledger's rows that are no payments, from its spare columns and unknown types."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

from tieout.checks.plan.read import codes
from tieout.checks.plan.read.plans.prices import TAKEN_OFF
from tieout.checks.plan.read.postings.sides import TRANSFER
from tieout.checks.plan.read.settling import MOST_KINDS, is_blank_or_zero, number_in, size_of
from tieout.checks.plan.records import REVERSED
from tieout.intake.formats import Number, id_key, is_blank
from tieout.tables import Table
from tieout.tables.account import Fate
from tieout.tables.doubts import doubt_column
from tieout.tables.fields import SAMPLE, Field, figure
from tieout.tables.matches import AMOUNT, AmountPart
from tieout.tables.words import may_be_short_for, words_of

_ANOTHERS = Fate("excluded", "it pays another's share of the price, which the plan leaves out")
_OUT = frozenset(("out", "withdrawn", "withdrawal", "withdrawals"))
_HANDED = frozenset(("gave", "given", "handed", "paid", "sent", "money", "cash"))
_MOVED = frozenset(("transfer", "settlement", "payout", "sweep"))
_OF_A_SUPPLIER = frozenset(("purchase", "supplier", "vendor"))
_OF_ANY_SUM = frozenset(("amount", "total", "payment", "payments", "paid"))
_MOVING_MONEY = frozenset(("refunded", "return_code", "credited"))


def recast_money_out(ledger: Table) -> None:
    """Merges a column of money out into the amounts, and asks about its unexplained rows.

    A row is explained where its words make it a refund or a transfer.
    """
    for at, field, rows in _amounts_on_empty_rows(ledger):
        if field.words.isdisjoint(_OUT):
            continue
        amounts = list(ledger.texts(AMOUNT))
        said = {row: " ".join(ledger.fetch([row], "type", "memo")[0]) for row in rows}
        for row in rows:
            amounts[row] = Number(f"{-abs(field.figure(row)):f}")
        moved = _transfers(ledger, amounts, [r for r in rows if _MOVED & {*words_of(said[r])}])
        undoing = {row for row in rows if _says_undone(said[row])}
        unknown = [row for row in rows if row not in undoing and row not in moved]
        ledger.set_aside(at, "money out" if unknown else "it is the money out", unknown or None)
        ledger.supply(AMOUNT, amounts)
        ledger.leave_out(moved - undoing, TRANSFER)
        return


def recast_lone_refunds(ledger: Table) -> None:
    """Makes a refund that has no payment on its row a negative amount of its own."""
    if "refunded" in ledger.positions:
        if [part.values for part in ledger.match.parts] == [{"side": "credit"}]:
            ledger.recast(ledger.match.parts[0].position, AMOUNT)
        amounts, refunds = list(ledger.texts(AMOUNT)), list(ledger.texts("refunded"))
        empty = ledger.coded(AMOUNT).rows_where(is_blank_or_zero)
        if not ledger.match.parts and (rows := [row for row in empty if figure(refunds[row])]):
            is_below = sum(number_in(cell) for cell in amounts[:SAMPLE]) < 0
            for row in rows:
                size = size_of(refunds[row])
                amounts[row], refunds[row] = Number(f"{size if is_below else -size:f}"), ""
            ledger.supply(AMOUNT, amounts)
            ledger.supply("refunded", refunds)


def doubt_lost_rows(ledger: Table) -> None:
    """Asks about lines that have a refund, return or credit and no amount.

    Where amounts are spread over several columns, such a line gives no row at all.
    """
    for name in ledger.positions.keys() & _MOVING_MONEY if ledger.match.parts else ():
        field = ledger.grid.fields[ledger.positions[name]]
        filled = (row for row, cell in enumerate(field.cells) if cell and figure(cell))
        if field.is_numeric and not all(ledger.rows_from([row]) for row in filled):
            note = f'Some rows have a sum under "{field.heading}", and no amount beside it.'
            doubt_column(ledger, field, note, None, "Give each its amount")


def doubt_partial_returns(ledger: Table) -> None:
    """Asks about a sum under "Returned" that is only a part of its row's amount."""
    at, sums = ledger.positions.get("return_code"), ledger.grid.printed.arithmetic.sums
    if at is not None and any(at in parts and parts[1:] for _, parts in sums):
        pairs = zip(ledger.texts("return_code"), ledger.texts(AMOUNT), strict=True)
        sizes = ([size_of(cell) for cell in pair] for pair in pairs)
        if rows := [row for row, (back, whole) in enumerate(sizes) if back not in (0, whole)]:
            field = ledger.grid.fields[at]
            note = f'"{field.heading}" was taken to undo whole payments, and holds other sums.'
            doubt_column(ledger, field, note, rows)


def _says_undone(text: str) -> bool:
    """Whether the words on money out call it a refund or a return, and not the fee for one."""
    kind, words = codes.guess_type(text), words_of(text)
    is_lost = any(codes.guess_row(word) == REVERSED for word in words)
    is_lost = is_lost or ("back" in words and not _HANDED.isdisjoint(words))
    return kind in ("refund", "reversal") or (is_lost and kind in (None, "payment"))


def _transfers(ledger: Table, amounts: Sequence[str], rows: Sequence[int]) -> set[int]:
    """Of these rows of money out, those with no plan; and those that come in again that day.

    The rows by which they come in again are included.
    """
    owners, days = ledger.texts("plan_id"), ledger.texts("received")
    halves: defaultdict[object, list[int]] = defaultdict(list)
    for row, cells in enumerate(ledger.fetch(range(len(ledger)) if rows else (), "type", "memo")):
        if _MOVED.intersection(words_of(" ".join(cells))):
            halves[owners[row], days[row], figure(amounts[row])].append(row)
    moved = {row for row in rows if not owners[row]}
    for row in rows:
        if coming_in := halves[owners[row], days[row], -number_in(amounts[row])]:
            moved |= {row, coming_in.pop()}
    return moved


def leave_out_other_shares(ledger: Table, plans: Sequence[Table]) -> None:
    """Leaves out payments of a share that the plans take off the price, such as an insurer's."""
    shares = {
        word
        for table in plans
        for left in table.leftovers
        if left.why == TAKEN_OFF
        for word in table.grid.fields[left.position].words - _OF_ANY_SUM
    }
    for at, field, rows in _amounts_on_empty_rows(ledger) if shares else ():
        if any(may_be_short_for(word, field.words) for word in shares):
            ledger.set_aside(at, TAKEN_OFF)
            ledger.supply(AMOUNT, [cell or "0" for cell in ledger.texts(AMOUNT)])
            ledger.leave_out(rows, _ANOTHERS)


def _amounts_on_empty_rows(ledger: Table) -> list[tuple[int, Field, list[int]]]:
    """Each spare amount that stands on just the rows with no amount: position, column, rows."""
    found = []
    for left in ledger.leftovers if AMOUNT in ledger.positions else ():
        if left.is_amount:
            rows = list(ledger.coded(AMOUNT).rows_where(is_blank_or_zero))
            if rows == left.doubted:
                found.append((left.position, ledger.grid.fields[left.position], rows))
    return found


def recast_second_types(ledger: Table) -> None:
    """Takes the types from a spare column that tells fees or charges from payments."""
    for left in [left for left in ledger.leftovers if left.doubted and not ledger.match.parts]:
        field = ledger.grid.fields[left.position]
        if field.holds != "words" or len(field.values) > MOST_KINDS:
            continue
        if types := _types_with_fees(ledger, field) or _types_with_charges(ledger, field):
            ledger.set_aside(left.position, "it says what each row is")
            ledger.supply("type", types)


def _types_with_fees(ledger: Table, field: Field) -> list[str] | None:
    """New types, if the column calls most rows dues or the like, and rows of other sizes fees."""
    dues = set(filter(codes.names_what_is_paid_for, field.values))
    fees = field.values - dues
    if not dues or {*map(codes.guess_type, fees)} != {"fee"}:
        return None
    rows = list(zip(ledger.texts("plan_id"), ledger.texts(AMOUNT), strict=True))
    usual = list(compress(rows, map(dues.__contains__, field.cells)))
    others = set(compress(rows, map(fees.__contains__, field.cells)))
    if len(usual) * 2 <= len(rows) or not others.isdisjoint(usual):
        return None
    return [
        "fee" if cell in fees and codes.guess_type(own) in (None, "payment") else own
        for cell, own in zip(field.cells, ledger.texts("type"), strict=True)
    ]


def _types_with_charges(ledger: Table, field: Field) -> list[str] | None:
    """New types, if the column has P beside every type of payment, and C beside none."""
    if {*map(str.upper, field.values)} != {"C", "P"}:
        return None
    rows = list(zip(map(str.upper, field.cells), ledger.texts("type"), strict=True))
    kinds = {(code, codes.guess_type(text)) for code, text in set(rows)}
    # C may be for a credit too, unless a known charge or what the plans are for has it.
    is_charge = not kinds.isdisjoint({("C", "charge"), ("C", "fee")})
    is_charge = is_charge or any(c == "C" and codes.purposes_in(text) for c, text in set(rows))
    if (
        not is_charge
        or ("P", "payment") not in kinds
        or kinds & {("C", "payment"), ("C", "credit")}
    ):
        return None
    return ["charge" if code == "C" and not codes.guess_type(text) else text for code, text in rows]


def leave_out_suppliers(ledger: Table, plans: Sequence[Table]) -> None:
    """Leaves out payments to suppliers, which have a type of their own and name no plan."""
    types = ledger.coded("type")
    if not 1 < len(types.meanings) <= MOST_KINDS or not plans:
        return
    memos = ledger.texts("memo")
    for text in (text for text in types.meanings if text and not codes.guess_type(text)):
        rows = list(types.rows_where(text.__eq__))
        if all(_OF_A_SUPPLIER.intersection(words_of(f"{text} {memos[row]}")) for row in rows):
            known = {id_key(plan_id) for table in plans for plan_id in table.texts("plan_id")}
            if known.isdisjoint(id_key(ledger.texts("plan_id")[row]) for row in rows):
                ledger.leave_out(rows, TRANSFER)


def recast_openings(ledger: Table, plans: Sequence[Table]) -> None:
    """Takes an unknown type for a charge, if it states each plan's price before its payments."""
    types = ledger.coded("type")
    unknown = [text for text in types.meanings if text and not codes.guess_type(text)]
    if not unknown or len(types.meanings) > MOST_KINDS:
        return
    prices = {
        (id_key(plan_id), figure(price))
        for table in plans
        for column in filter(table.has, ("contract_total", "principal"))
        for plan_id, price in zip(table.texts("plan_id"), table.texts(column), strict=True)
    }
    owners, days = ledger.texts("plan_id"), ledger.days("received")
    openings = set()
    for text in (text for text in unknown if not ledger.names.code("type", text)):
        rows = list(types.rows_where(text.__eq__))
        opened = {owners[row]: str(days[row]) for row in rows}
        is_whole = len(opened) == len(rows) > 1 and all(
            (id_key(plan_id), size_of(amount)) in prices and is_blank(method)
            for plan_id, amount, method in ledger.fetch(rows, "plan_id", AMOUNT, "method")
        )
        paid = types.rows_where(lambda each: codes.guess_type(each) == "payment")
        later = [
            (owners[row], str(days[row]) >= opened[owners[row]])
            for row in (paid if is_whole else ())
            if owners[row] in opened
        ]
        # Nobody goes on paying after a payment in full.
        if all(is_later for _, is_later in later) and len(dict(later)) * 2 > len(opened):
            openings.add(text)
    if openings:
        ledger.supply("type", ["charge" if text in openings else text for text in types])


def recast_adjustments(ledger: Table) -> None:
    """Takes a spare amount beside the payments for credits, if each of its rows says so."""
    paid = [part for part in ledger.match.parts if part.values == {"side": "credit"}]
    naming = "type" if ledger.has("type") or ledger.has("method") else "memo"
    if len(paid) != 1 or naming not in ledger.positions:
        return
    fields = ledger.grid.fields
    names = fields[ledger.positions[naming]].cells
    is_below = sum(fields[paid[0].position].figures) < 0
    for left in (left for left in ledger.leftovers if left.is_amount):
        if all(
            codes.names_a_credit(names[row])
            and (fields[left.position].figure(row) < 0) == is_below
            and not any(fields[part.position].figure(row) for part in ledger.match.parts)
            for row in left.doubted or ()
        ):
            ledger.add_part(AmountPart(left.position, paid[0].values))
