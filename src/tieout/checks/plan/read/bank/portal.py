"""A bank's statement, and its report of returns, as the tables that its portal gives."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

from tieout.checks.plan.read import codes
from tieout.checks.plan.read.bank.exports import Said, owners_of, read_export, rows_of
from tieout.checks.plan.read.bank.items import (
    Balances,
    BankFile,
    Returned,
    first_reference,
    references,
)
from tieout.checks.plan.read.bank.reasons import BACS, reason_for, reason_in
from tieout.checks.plan.read.bank.statements import (
    Booking,
    is_bank_talk,
    names_a_return,
    says,
    statement_file,
)
from tieout.checks.plan.read.bank.unheaded import statement_headings
from tieout.checks.plan.read.cells import Cells
from tieout.checks.plan.read.columns import PLANS, RECEIPTS
from tieout.core.dates import Period
from tieout.core.errors import Unreadable
from tieout.core.words import fold
from tieout.tables import Table, load_specs
from tieout.tables.account import Fate
from tieout.tables.fields import SAMPLE, Field
from tieout.tables.identifying import Rivalry
from tieout.tables.matches import Match

STATEMENT_ORIGIN, RETURNS_ORIGIN = "bank statement", "report of returns"

_NOT_BOOKED = Fate("excluded", "the bank has not booked it")
_NO_MOVEMENT = Fate("excluded", "it only states the balance")
_CHANGE_NOTICE = re.compile(r"C\d\d\b")
_ACH_CODE = re.compile(r"R\d\d\b")
_RETURNED_CREDIT = re.compile(r"[2-5][1-4]|credit|cr?", re.IGNORECASE)
_OUT = re.compile(r"debit|withdrawal|dr?", re.IGNORECASE)
_WORDS = ("description", "memo", "name", "reference", "type")
# So many lines in a bank's own words show that a table is its statement.
_BANK_TALK_SHARE = 0.25


def _is_statement(rivalry: Rivalry) -> bool:
    """Whether a table is a bank's statement: it stands beside a book, and is not its ledger."""
    fields, own, best, others = rivalry
    if not any(other.spec in (PLANS, RECEIPTS) and other.complete for other in others):
        return False
    texts = [
        fields[own.taken[name].position].cells[:SAMPLE] for name in _WORDS if name in own.taken
    ]
    lines = list(map(" ".join, zip(*texts, strict=True)))
    is_talk = sum(map(is_bank_talk, lines)) > len(lines) * _BANK_TALK_SHARE
    if not (is_talk or (own.cued and "description" in own.taken)):
        return False
    if not best.complete:
        return True
    has_ledger = any(other.spec == RECEIPTS and other.complete for other in others)
    if best.spec != RECEIPTS or "plan_id" not in best.taken:
        return False
    # Its rows name plans only in the bank's words, or by the one number of the bank account.
    at = best.taken["plan_id"].position
    role = next((name for name, position in own.positions.items() if position == at), None)
    if "description" not in own.taken:
        return has_ledger and role == "reference" and "balance" in own.taken
    if role == "bank_account":
        return has_ledger and len(set(fields[at].sample)) == 1
    return has_ledger and role in _WORDS


def _is_returns(rivalry: Rivalry) -> bool:
    """Whether every row is a return, with the bank's code or reason. A ledger has only some."""
    fields, own, best, _ = rivalry
    marks = [
        fields[own.taken[name].position] for name in ("return_code", "reason") if name in own.taken
    ]
    has_codes = any(map(_has_codes, marks))
    # Where no row gives a reason, the heading of the date or the amount must say "returned".
    own_words = [fields[at] for n, at in own.positions.items() if n in ("returned_on", "amount")]
    marks = marks or [field for field in own_words if names_a_return(field.heading)]
    rows = zip(*(field.cells for field in marks), strict=True)
    if not marks or not (has_codes or own.cued) or not all(map(any, rows)):
        return False
    return not best.complete or (best.spec == RECEIPTS and (has_codes or not _is_numbered(best)))


def _has_codes(field: Field) -> bool:
    """Whether most cells are a bank's return codes or reasons."""
    is_reason = "reason" in field.words
    known = sum(
        bool(reason_in(cell) or _CHANGE_NOTICE.match(cell))
        or (is_reason and bool(names_a_return(cell) or says("return_reason", cell)))
        for cell in field.sample
    )
    return known * 2 > len(field.sample)


def _is_numbered(ledger: Match) -> bool:
    return "receipt_id" in ledger.taken and ledger.taken["receipt_id"].is_firm


_SPECS = load_specs(
    Path(__file__).with_name("tables.toml"),
    {"side": (codes.SIDE_MEANINGS, codes.guess_side), "return_code": ((), reason_in)},
)
STATEMENT = replace(_SPECS["bank_statement"], claims=_is_statement, heads=statement_headings)
RETURNS = replace(_SPECS["bank_returns"], claims=_is_returns)
CORRECTIONS = _SPECS["corrections"]


def read_returns(table: Table) -> BankFile:
    """Reads a report of returns. An American bank's codes show that its months come first."""
    is_american = any(map(_ACH_CODE.match, (*table.texts("return_code"), *table.texts("reason"))))
    if is_american and table.formats.day_first is None:
        table.settle_order(day_first=False)
    return read_export(table, RETURNS_ORIGIN, _returns_row)


def _returns_row(row: Cells) -> Iterator[Said]:
    stated, words = row.text("return_code"), row.text("reason")
    if _CHANGE_NOTICE.match(stated or words):
        return
    code = reason_in(f"{stated} {words}") or stated or None
    amount, collected = abs(row.required_money("amount", signed=True)), row.day("collected")
    day = row.day("returned_on")
    yield Returned(
        origin=RETURNS_ORIGIN,
        kind="return",
        amount=amount,
        currency=row.currency,
        reason_code=code,
        reason=reason_for(code, words.lower() or BACS.get(stated, "")),
        removes=amount > 0 and not _RETURNED_CREDIT.fullmatch(row.text("transaction_code")),
        evidence=row.place.cite(),
        reference=first_reference(row.text("trace"), row.text("plan_id")),
        exact=references(row.text("trace")),
        standing=references(row.text("plan_id")),
        day=day or collected,
        # Some portals give the return's own effective date.
        collected=collected if day and collected != day else None,
        text=f"{row.text('plan_id')} {row.text('name')}".strip() or RETURNS_ORIGIN,
    )


def read_statement(table: Table) -> BankFile:
    errors: list[Unreadable] = []
    bookings, balances = [], []
    is_signed = any("-" in text or "(" in text for text in table.texts("amount"))
    for row in rows_of(table, errors):
        if fold(row.text("status")) in ("pending", "processing", "vorgemerkt"):
            table.leave_out([row.place.line], _NOT_BOOKED)
            continue
        if not row.text("amount") and "balance" in _words(row).lower():
            table.leave_out([row.place.line], _NO_MOVEMENT)
            continue
        try:
            bookings.append(_booking(row, is_signed or table.has("side")))
            balances.append(row.money("balance", signed=True))
        except Unreadable as error:
            errors.append(error)
    days = [booking.day for booking in bookings]
    periods = [Period(min(days), max(days))] if days else []
    stated = [] if errors else _balances(bookings, balances)
    file = statement_file(table.source, STATEMENT_ORIGIN, bookings, periods, stated)
    return file._replace(errors=tuple(errors), owners=owners_of(table, errors))


def _words(row: Cells) -> str:
    return " ".join(filter(None, map(row.text, _WORDS)))


def _booking(row: Cells, is_signed: bool) -> Booking:
    amount, kind = row.required_money("amount", signed=True), row.text("type")
    if side := codes.guess_side(row.text("side")):
        amount = abs(amount) * (-1 if side == "debit" else 1)
    elif not is_signed and _OUT.fullmatch(kind):
        amount = -amount
    return Booking(
        day=row.required_day("day"),
        amount=amount,
        currency=row.currency,
        text=_words(row),
        evidence=row.place.cite(),
        codes=(f"bai:{row.text('bai_code')}",),
        exact=references(row.text("check_number"), row.text("reference")),
        own_id=row.text("bank_reference") or None,
        account=row.text("bank_account"),
    )


def _balances(bookings: list[Booking], running: list[int | None]) -> list[Balances]:
    """The totals that a running balance gives, read either way. Empty for several accounts."""
    if len(bookings) < 2 or running[0] is None or running[-1] is None:
        return []
    if len({booking.account for booking in bookings}) > 1:
        return []
    amounts, evidence = (
        [b.amount for b in bookings],
        (*bookings[0].evidence, *bookings[-1].evidence),
    )
    ways: list[tuple[date, Balances]] = [
        (first.day, Balances.of(start - first.amount, amounts, end, first.currency, evidence))
        for first, start, end in (
            (bookings[0], running[0], running[-1]),
            (bookings[-1], running[-1], running[0]),
        )
    ]
    return [min(ways, key=lambda way: (way[1].gap != 0, way[0]))[1]]
