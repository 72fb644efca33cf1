"""A bank statement in any format: which lines bring money from payers, and which take it back."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tieout.checks.plan.read.bank.items import (
    Balances,
    BankFile,
    Collected,
    Returned,
    first_reference,
    references,
)
from tieout.checks.plan.read.bank.reasons import reason_for, reason_in
from tieout.core.dates import Period
from tieout.core.errors import BadValue
from tieout.core.evidence import Evidence
from tieout.core.masking import mask_number
from tieout.core.money import digits_of, to_units
from tieout.core.words import counted
from tieout.intake.amounts import parse_amount
from tieout.intake.text import TextDocument

CHARGE, RETURNED, REVERSAL = "charge", "returned", "reversal"
INTEREST, OWN_TRANSFER, DEPOSIT, PROCESSOR = "interest", "own_transfer", "deposit", "processor"

_NOT_FROM_PAYERS = {
    CHARGE: ("charge given back", "charges given back"),
    INTEREST: ("credit of interest", "credits of interest"),
    OWN_TRANSFER: ("transfer between own accounts", "transfers between own accounts"),
}
_VALUE = r"\s?[:+/#=]?\s?([^\s/,;]*\d[^\s/,;]*)"
_EXACT = re.compile(
    r"\b(?:EREF|end.?to.?end(?:.?ref|.?id)?|(?:orig\w* )?trace(?: ?(?:no|number|#))?"
    rf"|(?:che(?:que|ck)|chq|chk|ck)(?: ?(?:serial )?(?:no\.?|number|#))?|CHKN){_VALUE}",
    re.IGNORECASE,
)
_STANDING = re.compile(rf"\b(?:MREF|MARF|mandate?|ind(?:ividual)? ?id|IDNM){_VALUE}", re.IGNORECASE)
_ORIGINAL = re.compile(r"(?:/OCMT/[A-Z]{3}|\bOAMT\+)(\d+[.,]\d*)")
_CARD_OR_ACCOUNT = re.compile(r"[*xX]{3,}\d+")


class Booking(NamedTuple):
    """One line of a statement."""

    day: date
    amount: int
    """Negative for money out."""
    currency: str | None
    text: str
    evidence: tuple[Evidence, ...]
    codes: tuple[str, ...] = ()
    """As words.toml writes them: "bai:555"."""
    exact: tuple[str, ...] = ()
    standing: tuple[str, ...] = ()
    own_id: str | None = None
    is_reversal: bool = False
    reason_code: str | None = None
    account: str = ""
    whole: int | None = None
    """The sum that was booked, where this is one of several payments in it."""


@cache
def _vocabulary() -> tuple[dict[str, str], dict[str, re.Pattern[str]]]:
    data = tomllib.loads((Path(__file__).parent / "words.toml").read_text(encoding="utf-8"))
    codes = {code: meaning for meaning, group in data["codes"].items() for code in group}
    words = {name: re.compile("|".join(group), re.I) for name, group in data["words"].items()}
    return codes, words


def says(meaning: str, text: str) -> str | None:
    """The words in the text that have this meaning."""
    found = _vocabulary()[1][meaning].search(text)
    return found[0] if found else None


def meanings_of(codes: Iterable[str]) -> set[str]:
    known = _vocabulary()[0]
    return {known[code] for code in codes if code in known}


def names_a_return(text: str) -> bool:
    """Whether the text names a returned item, and not the fee for one."""
    return bool(says(RETURNED, text)) and not says(CHARGE, text)


def is_bank_talk(text: str) -> bool:
    """Whether a line has words that a bank writes on its statements."""
    return any(says(meaning, text) for meaning in (DEPOSIT, PROCESSOR, OWN_TRANSFER, "bank_talk"))


def with_masked(account: re.Pattern[str], document: TextDocument) -> TextDocument:
    """The document, with every account number that the pattern finds masked."""
    lines = [account.sub(lambda found: mask_number(found[0]), line) for line in document.lines]
    return TextDocument(document.source, lines)


def statement_file(
    source: str,
    origin: str,
    bookings: Sequence[Booking],
    periods: Sequence[Period] = (),
    balances: Sequence[Balances] = (),
) -> BankFile:
    items, collected, debits = [], [], []
    others: Counter[tuple[str, str]] = Counter()
    for booking in bookings:
        found = read_booking(booking, origin)
        if isinstance(found, Returned):
            items.append(found)
        elif isinstance(found, Collected):
            collected.append(found)
        else:
            others[found] += 1
            if _may_be_a_refund(booking):
                debits.append(_debit(booking, origin))
    return BankFile(
        source,
        origin,
        tuple(items),
        tuple(counted(count, *nouns) for nouns, count in others.items()),
        collected=tuple(collected),
        periods=tuple(periods),
        balances=tuple(balances),
        debits=tuple(debits),
    )


def _may_be_a_refund(booking: Booking) -> bool:
    """Whether a debit may be a refund that we paid.

    A processor's refunds are in its own export, and the fee for a return names its payer too.
    """
    if booking.amount >= 0 or meanings_of(booking.codes) & _NOT_FROM_PAYERS.keys():
        return False
    is_fee = says(CHARGE, booking.text) and says(RETURNED, booking.text)
    return not (is_fee or says(PROCESSOR, booking.text) or says("payroll", booking.text))


def _debit(booking: Booking, origin: str) -> Returned:
    is_refund = bool(says("refund", booking.text))
    return _returned(booking, origin, is_reversal=False)._replace(
        kind="debit",
        removes=is_refund or None,
        reason_code=None,
        reason="it is marked as a refund" if is_refund else "it names a payer",
    )


def read_booking(booking: Booking, origin: str) -> Returned | Collected | tuple[str, str]:
    """The return or the payment that a line is; or else its name, singular and plural."""
    meanings, text = meanings_of(booking.codes), booking.text
    is_return = RETURNED in meanings or (CHARGE not in meanings and names_a_return(text))
    is_reversal = booking.is_reversal or REVERSAL in meanings or bool(says(REVERSAL, text))
    if booking.amount < 0:
        # A reversal takes back a receipt only where it quotes a payment.
        undoes_payment = booking.is_reversal and bool(_exact(booking) or _standing(booking))
        if is_return or (undoes_payment and not says(CHARGE, text)):
            return _returned(booking, origin, is_reversal=False)
        return "other debit", "other debits"
    if not booking.amount:
        return "line with no money", "lines with no money"
    for meaning, nouns in _NOT_FROM_PAYERS.items():
        # Payers write "school fees" and "loan interest" too, so those words prove nothing.
        if meaning in meanings or (meaning == OWN_TRANSFER and says(meaning, text)):
            return nouns
    if RETURNED in meanings or booking.is_reversal or REVERSAL in meanings:
        return _returned(booking, origin, is_reversal=is_reversal)
    if is_return and is_reversal:
        return _returned(booking, origin, is_reversal=True)
    processor = says(PROCESSOR, text)
    return Collected(
        origin=origin,
        amount=booking.amount,
        currency=booking.currency,
        day=booking.day,
        evidence=booking.evidence,
        exact=_exact(booking),
        standing=_standing(booking),
        text=_CARD_OR_ACCOUNT.sub("", text),
        own_id=booking.own_id,
        account=booking.account,
        whole=booking.whole,
        is_banked=True,
        may_be_batch=DEPOSIT in meanings or bool(processor or says(DEPOSIT, text) or not text),
        paid_out_by=processor and processor.lower(),
        may_be_own=bool(is_return or is_reversal or says(INTEREST, text)),
    )


def _exact(booking: Booking) -> tuple[str, ...]:
    return references(*booking.exact, *_EXACT.findall(booking.text))


def _standing(booking: Booking) -> tuple[str, ...]:
    return references(*booking.standing, *_STANDING.findall(booking.text))


def _returned(booking: Booking, origin: str, *, is_reversal: bool) -> Returned:
    code, exact = booking.reason_code or reason_in(booking.text), _exact(booking)
    return Returned(
        origin=origin,
        kind="return",
        amount=_original_amount(booking.text, booking.currency) or abs(booking.amount),
        currency=booking.currency,
        reason_code=code,
        reason=reason_for(code),
        removes=booking.amount < 0,
        evidence=booking.evidence,
        reference=first_reference(*exact),
        exact=exact,
        standing=_standing(booking),
        own_id=booking.own_id,
        day=booking.day,
        text=booking.text or origin,
        is_reversal=is_reversal,
    )


def _original_amount(text: str, currency: str | None) -> int | None:
    """What was collected, where a return's line includes the bank's charge."""
    if not (found := _ORIGINAL.search(text)):
        return None
    try:
        return to_units(
            parse_amount(found[1].replace(",", ".").rstrip("."), "."), digits_of(currency)
        )
    except BadValue:
        return None
