"""Tests the types that would keep a row out of the money against the rest of the book."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal

from tieout.checks.plan.read import codes
from tieout.checks.plan.read.settling import (
    COUNT,
    DOWN,
    EACH,
    GIVE_ITS_MEANING,
    MOST_KINDS,
    TOTAL,
    RowTest,
    number_in,
    size_of,
)
from tieout.intake.formats import id_key, is_blank
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.matches import AMOUNT
from tieout.tables.words import may_be_short_for, words_of

_LONGEST_CODE = 6
_RARE = 1 / 3
_UNDOINGS = {"refund": ("refund",), "reversal": ("reversal", "returned", "chargeback", "bounced")}
_OF_A_LOANS_PAYMENT = frozenset(
    words_of("principal interest p i payment paid received regular portion applied to loan")
)
_OF_A_PENALTY = frozenset(words_of("late nsf returned return penalty surcharge overdue finance"))


def settle_kinds(ledger: Table, plans: Sequence[Table]) -> None:
    if len(ledger.coded("type").meanings) <= MOST_KINDS:
        _spell_out_types(ledger)
        _spell_out_undoings(ledger)
        _recast_parts_of_payments(ledger)
        _recast_fees_of_the_plan(ledger, plans)
    _recast_coupons(ledger)


def _unmapped(ledger: Table, column: str = "type") -> list[str]:
    """The column's different values, less those that a map gives a meaning."""
    texts = ledger.coded(column).meanings
    return [text for text in texts if text and not ledger.names.code("type", text)]


def _rename(ledger: Table, names: dict[str, str], column: str = "type") -> None:
    if names:
        ledger.supply(column, [names.get(text, text) for text in ledger.texts(column)])


def _spell_out_types(ledger: Table) -> None:
    """Replaces an unknown code with the description that all its rows have, and no others."""
    unknown = [t for t in _unmapped(ledger) if len(t) <= _LONGEST_CODE and not codes.guess_type(t)]
    if not unknown or not ledger.has("memo"):
        return
    memos: defaultdict[str, set[str]] = defaultdict(set)
    for text, memo in set(zip(ledger.texts("type"), ledger.texts("memo"), strict=True)):
        memos[text].add(memo)
    rows, described = ledger.coded("type").counts(), ledger.coded("memo").counts()
    spelt = {
        text: memo
        for text in unknown
        for memo in memos[text]
        if len(memos[text]) == 1 and described[memo] == rows[text] > 1
        if codes.guess_type(memo) and not codes.may_matter_as_a_code(text)
    }
    _rename(ledger, spelt)


def _spell_out_undoings(ledger: Table) -> None:
    """Spells out a rare code such as "REV", if each of its rows takes back a payment."""
    types = ledger.coded("type")
    short = {
        text: kind
        for text in _unmapped(ledger)
        for kind, names in _UNDOINGS.items()
        if not codes.guess_type(text) and any(may_be_short_for(w, names) for w in words_of(text))
    }
    if not short or ledger.has("side"):
        return

    def sums(is_own: Callable[[str], bool], sign: int) -> Counter[tuple[str, Decimal]]:
        rows = ledger.fetch(types.rows_where(is_own), "plan_id", AMOUNT)
        return Counter((id, number_in(size) * sign) for id, size in rows)

    paid = sums(lambda text: codes.guess_type(text) == "payment", 1)
    undone = {text: sums(text.__eq__, -1) for text in short}
    rare = (text for text, own in undone.items() if own.total() < paid.total() * _RARE)
    _rename(ledger, {text: short[text] for text in rare if undone[text] <= paid})


def _recast_parts_of_payments(ledger: Table) -> None:
    """Takes rows of principal and of interest for payments, where they come in pairs."""
    parts = {text: {*words_of(text)} for text in _unmapped(ledger)}
    parts = {text: words for text, words in parts.items() if words <= _OF_A_LOANS_PAYMENT}
    principal = {text for text, words in parts.items() if "principal" in words}
    interest = {text for text, words in parts.items() if "interest" in words}
    if not (principal and interest):
        return
    signs: defaultdict[str, set[tuple[str, str, str, bool]]] = defaultdict(set)
    for _, (text, plan_id, day, side, amount), _ in ledger.scan(
        "type", "plan_id", "received", "side", AMOUNT
    ):
        signs[text].add((plan_id, day, side, number_in(amount) < 0))
    repaid = set().union(*(signs[text] for text in principal))
    if paired := {text for text in interest if len(signs[text] & repaid) * 2 > len(signs[text])}:
        # The two rows may share the payment's number, and neither repeats the other.
        for column in filter(ledger.has, ("receipt_id", "reference")):
            rows = list(zip(ledger.texts(column), ledger.texts("type"), strict=True))
            shared = {id for id, text in rows if id and text in principal}
            ledger.supply(
                column,
                [f"{id}/interest" if id in shared and text in paired else id for id, text in rows],
            )
        _rename(ledger, dict.fromkeys(principal | paired, "payment"))


def _sums_due(plans: Sequence[Table]) -> dict[str, set[Decimal]]:
    """Each plan's instalment and down payment, by its key."""
    due: defaultdict[str, set[Decimal]] = defaultdict(set)
    names = (EACH, DOWN, TOTAL, COUNT)
    for table in plans:
        for _, (plan_id, *cells), _ in table.scan("plan_id", *names):
            each, down, total, count = map(number_in, cells)
            each = each or (round((total - down) / count, 2) if total and count else each)
            due[id_key(plan_id)] |= {each, down} - {Decimal(0)}
    return due


def _is_a_vague_fee(text: str) -> bool:
    """Whether a type names a fee that may be the plan's own price, as "initial fee" may."""
    is_extra = codes.names_an_extra_fee(text) or _OF_A_PENALTY.intersection(words_of(text))
    return codes.guess_type(text) == "fee" and not is_extra


def _recast_fees_of_the_plan(ledger: Table, plans: Sequence[Table]) -> None:
    """Takes payments of a "fee" for payments, if they are the down payments or instalments."""
    paying = [t for t in _unmapped(ledger) if _is_a_vague_fee(t) and codes.names_a_payment(t)]
    due = _sums_due(plans) if paying else {}

    def fits(text: str) -> bool:
        rows = ledger.fetch(ledger.coded("type").rows_where(text.__eq__), "plan_id", AMOUNT)
        fitting = sum(size_of(size) in due.get(id_key(id), ()) for id, size in rows)
        return fitting * 2 > len(rows)

    _rename(ledger, dict.fromkeys(filter(fits, paying), "payment"))


def _recast_coupons(ledger: Table) -> None:
    """Takes coupons that all have a cheque number for cheques: they are a payment book's slips."""
    cheques = [f for f in ledger.grid.fields if "check" in f.words and f.holds in ("id", "whole")]
    for column in ("type", "method") if cheques else ():
        coupons = {text for text in _unmapped(ledger, column) if "coupon" in words_of(text)}
        numbers = ledger.spread(cheques[0].cells)
        rows = ledger.coded(column).rows_where(coupons.__contains__)
        if not any(is_blank(numbers[row]) for row in rows):
            _rename(ledger, dict.fromkeys(coupons, "check"), column)


def doubt_large_fees(
    table: Table, plans: Sequence[Table], rows: Sequence[int], is_payment: RowTest
) -> None:
    """Asks about those of these fees, written like payments, that may be the plan's own money."""
    types, owners, amounts = map(table.texts, ("type", "plan_id", AMOUNT))
    vague = set(filter(_is_a_vague_fee, _unmapped(table))) if rows else set()
    if not (rows := [row for row in rows if types[row] in vague]):
        return
    due = _sums_due(plans)
    paid = {(owners[row], amounts[row]) for row in range(len(table)) if is_payment(row)}
    for text in sorted(vague):
        own = [row for row in rows if types[row] == text]
        terms = [(r, size_of(amounts[r]), due.get(id_key(owners[r]), ())) for r in own]
        if codes.names_a_payment(text):
            is_interest = "interest" in words_of(text)
            odd = [r for r, size, sums in terms if is_interest or size * 2 > min(sums, default=0)]
        else:
            # One that a payment of its size answers is the charge for that payment.
            odd = [r for r, size, sums in terms if size in sums]
            odd = [row for row in odd if (owners[row], amounts[row]) not in paid]
            odd = odd if len(odd) * 2 > len(own) else []
        if odd:
            note = f'"{text}" was taken for a fee, and may be a payment on the plan.'
            doubt(table, f'the type "{text}"', note, odd, GIVE_ITS_MEANING)


def doubt_usual_credits(table: Table, credits: Sequence[int], is_payment: RowTest) -> None:
    """Asks about credits that outnumber the payments, and coupons of a payment's size."""
    named = {row: table.texts("type")[row] or table.texts("method")[row] for row in credits}
    named = {row: text for row, text in named.items() if not table.names.code("type", text)}
    if not named:
        return
    payments = list(filter(is_payment, range(len(table))))
    if not 0 < len(payments) < len(named) - 1:
        coupons = [row for row in named if "coupon" in words_of(named[row])]
        sizes = set(table.fetch(payments if coupons else (), "plan_id", AMOUNT))
        named = {
            row: named[row]
            for row, size in zip(coupons, table.fetch(coupons, "plan_id", AMOUNT), strict=True)
            if size in sizes or not payments
        }
    if named:
        note = "Some rows were taken for credits, and are as regular as payments."
        doubt(table, "the regular credits", note, list(named), GIVE_ITS_MEANING)
