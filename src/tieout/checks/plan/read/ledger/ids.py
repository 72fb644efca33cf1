"""Settles which of a ledger's columns hold its ids, references and sides."""

from collections import Counter
from collections.abc import Set

from tieout.checks.plan.read.codes import (
    guess_method,
)
from tieout.checks.plan.read.settling import number_in
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.matches import AMOUNT, Ground
from tieout.tables.words import words_of

_OF_A_CARD = frozenset(("card", "funding", "process", "processed", "run", "tender"))
_KINDS_OF_CARD = frozenset(("debit", "credit", "prepaid", "unknown", "card"))
_FEWEST_PLANS = 2


def set_aside_payers_ids(ledger: Table) -> None:
    """Sets aside an "ID" that each plan keeps from day to day, since it is the payer's."""
    offer = ledger.match.taken.get("receipt_id")
    if not offer or offer.ground == Ground.MAP or ledger.grid.fields[offer.position].is_unique:
        return
    rows = {cells for _, cells, _ in ledger.scan("plan_id", "receipt_id", "received")}
    days = Counter(row[:2] for row in rows)
    is_one_each = len(days) == len({plan_id for plan_id, _ in days})
    if is_one_each and sum(bool(id) and n > 1 for (_, id), n in days.items()) >= _FEWEST_PLANS:
        ledger.set_aside(offer.position, "it names the payer, and no receipt")


def set_aside_kinds_of_card(ledger: Table) -> None:
    """Sets aside debit and credit under a heading such as "Card Funding". They are no sides."""
    for offer in map(ledger.match.taken.get, ("side", "type")):
        if offer and not offer.is_firm:
            field = ledger.grid.fields[offer.position]
            kinds = {word for text in field.values for word in words_of(text)}
            if field.words & _OF_A_CARD and kinds <= _KINDS_OF_CARD:
                ledger.set_aside(offer.position, "it is the kind of card")
            elif offer.name == "side" and any(map(guess_method, field.values)):
                ledger.set_aside(offer.position, "it is the way of paying")


def recast_references(ledger: Table, quoted: Set[str]) -> None:
    """Takes a spare column for the reference, if it holds ones that the bank's files quote."""
    if ledger.has("reference") or not quoted:
        return
    for at, field in ledger.spare_fields():
        if field.holds in ("id", "whole") and not quoted.isdisjoint(map(id_key, field.values)):
            ledger.recast(at, "reference")
            return


def recast_links(ledger: Table) -> None:
    """Takes a spare column for the reference, if only money out fills it, with receipts' ids."""
    if ledger.has("reference") or ledger.match.parts:
        return
    for left in (left for left in ledger.leftovers if left.doubted):
        rows = zip(ledger.grid.fields[left.position].cells, ledger.texts(AMOUNT), strict=True)
        named = [(cell, number_in(amount)) for cell, amount in rows if cell]
        is_out = all(amount < 0 for _, amount in named)
        if is_out and {cell for cell, _ in named} <= set(ledger.texts("receipt_id")):
            ledger.recast(left.position, "reference")
            return
