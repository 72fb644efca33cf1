"""Sets aside the codes, marks and dates that only describe a plan or a receipt."""

import re
from collections import Counter
from datetime import date

from tieout.checks.plan.read import codes
from tieout.checks.plan.read.usual_words import may_matter
from tieout.core.words import fold
from tieout.tables import Table
from tieout.tables.fields import Field
from tieout.tables.offers import says
from tieout.tables.spare import USUAL, alarming
from tieout.tables.words import ALARMS, CODES, NOTES, may_be_short_for

_MONTHS = 12
_INITIALS = re.compile(r"[A-Z]{2,3}|[a-z]{2,3}|(?:[A-Z]\. ?){1,2}[A-Z]\.?")
_NUMBERED_ITEM = re.compile(
    r"(?i)deposit|down(?: ?payment)?"
    r"|(?:inst[a-z]*\.?|payment|pmt) ?(?:#|no\.?)? ?(?P<number>\d+)(?: ?(?:of|/) ?\d+)?"
)
_OF_A_STATE = CODES | {"stage", "step", "phase", "condition", "mark", "transaction", "entry"}
_OF_AN_ITEM = ("item", "stock", "sku", "product", "serial", "model", "part", "vin", "asset")
_OF_RECONCILING = ("reconciled", "reconciliation", "recon", "bank rec", "statement date")


def set_aside_labels(table: Table) -> None:
    """Sets aside the doubted columns that only describe their rows.

    Unlike a `harmless` heading, this never excuses a sum of money or a word for a mishap.
    """
    for left in [left for left in table.leftovers if left.doubted or left.is_prose]:
        field = table.grid.fields[left.position]
        if left.is_amount or field.holds == "amount" or field.words & ALARMS or alarming(field):
            continue
        if left.is_prose:
            if table.spec.register and _names_goods(table, field):
                table.set_aside(left.position, "it says what was bought")
        elif why := _why_a_label(table, field):
            table.set_aside(left.position, why)


def _why_a_label(table: Table, field: Field) -> str | None:
    has_standings = table.spec.register and field.words & CODES and _has_standings(field)
    if says(codes.LABELS[table.spec.name], [field.words]) and not has_standings:
        return "it describes the row, not its money"
    if not table.has("received"):
        return None
    reasons = {
        "it numbers the month of each row": _is_period(table, field),
        "it names the item paid, and by A-4 money settles the oldest first": _names_items(field),
        "it is the way of paying": _are_tenders(field),
        "it holds clerks' initials": _are_initials(field),
        "it marks the rows that the bank reconciliation has reached": _is_reconciling(table, field),
    }
    return next((why for why, holds in reasons.items() if holds), None)


def _has_standings(field: Field) -> bool:
    """Whether a cell says that a plan has ended, or is paid by a credit."""
    return any(
        codes.guess_standing(cell) == codes.ENDED or codes.names_a_credit(cell)
        for cell in field.values
    )


def _names_goods(table: Table, field: Field) -> bool:
    is_headed = says(codes.LABELS["goods"], [field.words]) and not field.words & (NOTES | CODES)
    # A description that follows an item's number is the item's.
    before = table.grid.fields[: table.grid.fields.index(field)][-1:]
    is_headed |= field.words == {"description"} and says(_OF_AN_ITEM, [f.words for f in before])
    return is_headed and all(field.cells) and not _has_standings(field)


def _is_period(ledger: Table, field: Field) -> bool:
    """Whether the column numbers each date's month, from whichever month starts the year."""
    if not all(map(str.isdecimal, field.values)):
        return False
    rows = set(zip(ledger.spread(field.cells), ledger.days("received"), strict=True))
    lags = {(day.month - int(cell)) % _MONTHS for cell, day in rows if isinstance(day, date)}
    return len(lags) == 1


def _names_items(field: Field) -> bool:
    """Whether every cell is a numbered instalment or the down payment, as "Instalment 2" is."""
    items = [_NUMBERED_ITEM.fullmatch(cell) for cell in field.values - {""}]
    return all(items) and any(item and item["number"] for item in items)


def _are_tenders(field: Field) -> bool:
    short = codes.short_tenders(field.values)
    return bool(short) and all(map(codes.guess_method, field.values - short))


def _are_initials(field: Field) -> bool:
    """Whether the cells are initials: they spell no status, and no one value is the usual."""
    if field.words & _OF_A_STATE or not all(map(_INITIALS.fullmatch, field.values)):
        return False
    if all("." in cell for cell in field.values):
        return True
    is_shared = max(Counter(field.cells).values()) < USUAL * len(field.cells)
    return is_shared and not any(
        word in codes.SHORT_STATES or may_matter(word) or may_be_short_for(word, ALARMS)
        for word in map(fold, field.values)
    )


def _is_reconciling(ledger: Table, field: Field) -> bool:
    """Whether the column's two codes only say which rows have a date of reconciliation."""
    return len(field.values) == 2 and any(
        len(set(zip(field.cells, map(bool, dates.cells), strict=True))) == 2
        for dates in ledger.grid.fields
        if dates is not field and dates.holds == "date" and not all(dates.cells)
        if says(_OF_RECONCILING, [dates.words])
    )
