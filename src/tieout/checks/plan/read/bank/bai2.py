"""BAI2 cash management files, through the bai2 library."""

import re
from collections.abc import Iterator
from typing import Any

from tieout.checks.plan.read.bank.items import DOWNLOAD_AGAIN, Balances, BankFile, references
from tieout.checks.plan.read.bank.statements import Booking, statement_file, with_masked
from tieout.core.dates import Period
from tieout.core.errors import Unreadable
from tieout.core.evidence import Evidence
from tieout.intake.text import TextDocument

ORIGIN = "BAI2 statement"

_HEADER = re.compile(r"01,[^,]*,[^,]*,\d{6},")
_ACCOUNT = re.compile(r"(?<=^03,)[^,]+|(?<=ACT: )\w+")
# A record may stop early where its last fields are blank. The library wants their commas.
_COMMAS = {"01": 8, "02": 7, "16": 6}
_OPENING, _CLOSING = "010", "015"
# Codes that the library lacks are a bank's own. Their range says which way the money went.
_CREDITS, _DEBITS = (range(100, 400), range(920, 960)), (range(400, 700), range(960, 1000))
_INTERIM = ("1", "3")


def is_bai2(document: TextDocument) -> bool:
    first, second, *_ = (*filter(None, map(str.strip, document.lines[:5])), "", "")
    return _HEADER.match(first) is not None and second.startswith(("02,", "88,"))


def masked(document: TextDocument) -> TextDocument:
    return with_masked(_ACCOUNT, document)


def read_bai2(document: TextDocument) -> BankFile:
    shown, parsed = masked(document), _parsed(document)
    details, identifiers = _lines_of("16,", shown), _lines_of("03,", shown)
    bookings: list[Booking] = []
    periods, balances = [], []
    for group in parsed.children:
        day, modifier = group.header.as_of_date, group.header.as_of_date_modifier
        if modifier is None or modifier.value not in _INTERIM:
            periods.append(Period(day, day))
        for account in group.children:
            header, evidence = account.header, next(identifiers)
            currency = header.currency or group.header.currency
            own = [
                Booking(
                    day=day,
                    amount=(detail.amount or 0) * _sign(detail.type_code),
                    currency=currency,
                    text=detail.text or "",
                    evidence=next(details),
                    codes=(f"bai:{detail.type_code.code}",),
                    exact=references(detail.customer_reference),
                    own_id=detail.bank_reference,
                    account=header.customer_account_number,
                )
                for detail in account.children
            ]
            bookings += own
            stated = {s.type_code.code: s.amount for s in header.summary_items if s.type_code}
            opening, closing = stated.get(_OPENING), stated.get(_CLOSING)
            if opening is not None and closing is not None:
                amounts = [booking.amount for booking in own]
                balances.append(Balances.of(opening, amounts, closing, currency, evidence))
    return statement_file(document.source, ORIGIN, bookings, periods, balances)


def _parsed(document: TextDocument) -> Any:
    from bai2 import bai2, constants, exceptions

    for code in map("{:03}".format, range(1000)):
        constants.TypeCodes.setdefault(code, constants.TypeCode(code, None, None, ""))
    lines = [line.strip() for line in document.lines if line.strip()]
    if not lines[-1].startswith("99,"):
        cause = "it has no file trailer, so it seems to be cut off"
        raise Unreadable(document.source, cause, DOWNLOAD_AGAIN)
    for at, line in enumerate(lines[:-1]):
        if line[:2] in _COMMAS and not lines[at + 1].startswith("88,"):
            lacking = _COMMAS[line[:2]] - line.count(",")
            lines[at] = f"{line.removesuffix('/')}{',' * lacking}/"
    refusals = (exceptions.ParsingException, exceptions.NotSupportedYetException)
    try:
        # Banks' own samples miss their control totals. The balances are checked instead.
        return bai2.parse_from_lines(lines, check_integrity=False)
    except (*refusals, IndexError, StopIteration, ValueError) as error:
        cause = "a record is cut off, out of order or not BAI2"
        raise Unreadable(document.source, cause, DOWNLOAD_AGAIN) from error


def _lines_of(record: str, shown: TextDocument) -> Iterator[tuple[Evidence, ...]]:
    lines = enumerate(shown.lines, 1)
    return ((shown.cite(number),) for number, line in lines if line.lstrip().startswith(record))


def _sign(type_code: Any) -> int:
    if type_code.transaction is not None:
        return {"credit": 1, "debit": -1}.get(type_code.transaction.name, 0)
    code = int(type_code.code)
    return any(code in codes for codes in _CREDITS) - any(code in codes for codes in _DEBITS)
