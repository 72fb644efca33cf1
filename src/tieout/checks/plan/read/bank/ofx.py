"""OFX, QFX and QBO downloads, as SGML or XML. The bankfile library reads the tags."""

import re
from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING

from tieout.checks.plan.read.bank.items import DOWNLOAD_AGAIN, BankFile, references
from tieout.checks.plan.read.bank.statements import Booking, statement_file, with_masked
from tieout.core.dates import Period
from tieout.core.errors import BadValue, Unreadable
from tieout.core.evidence import Evidence
from tieout.core.money import digits_of, to_units
from tieout.intake.amounts import parse_amount
from tieout.intake.dates import parse_date
from tieout.intake.text import TextDocument

if TYPE_CHECKING:
    from bankfile.ofx.sgml import Node

ORIGIN = "OFX statement"

_HEAD_LINES, _HEAD_CHARACTERS = 40, 2000
_ROOT = re.compile(r"<OFX[\s>]", re.IGNORECASE)
_ACCOUNT = re.compile(r"(?<=<ACCTID>)[^<]+", re.IGNORECASE)
_TRANSACTION = re.compile(r"<STMTTRN>", re.IGNORECASE)
_QUOTED = re.compile(r"<(?:DTPOSTED|TRNAMT|NAME)>[^<\n]*", re.IGNORECASE)


def is_ofx(text: str) -> bool:
    return _ROOT.search(text, 0, _HEAD_CHARACTERS) is not None


def is_sgml(document: TextDocument) -> bool:
    head = "\n".join(document.lines[:_HEAD_LINES])
    return head.lstrip().upper().startswith("OFXHEADER") and is_ofx(head)


def read_sgml(document: TextDocument) -> BankFile:
    return read_ofx(document.source, "\n".join(document.lines))


def masked(document: TextDocument) -> TextDocument:
    return with_masked(_ACCOUNT, document)


def read_ofx(source: str, text: str) -> BankFile:
    from bankfile.ofx.sgml import parse_tags

    if "</OFX>" not in text[-_HEAD_CHARACTERS:].upper():
        raise Unreadable(
            source, "it does not end with </OFX>, so it seems to be cut off", DOWNLOAD_AGAIN
        )
    root, _ = parse_tags(text[text.index("<") :])
    statements = root.find_all("STMTRS")
    cited = list(_evidence(source, text))
    if not statements or sum(len(s.find_all("STMTTRN")) for s in statements) != len(cited):
        cause = "it is not, or not only, the statement of a bank account"
        raise Unreadable(source, cause, "Download the account that payers pay into, by itself")
    bookings: list[Booking] = []
    periods = []
    for statement in statements:
        currency, account = statement.text("CURDEF"), statement.text("ACCTID") or ""
        start, end = statement.text("DTSTART"), statement.text("DTEND")
        place = source
        try:
            if start and end:
                periods.append(Period(_day(start), _day(end)))
            for node in statement.find_all("STMTTRN"):
                evidence = cited[len(bookings)]
                place = evidence[0].place
                bookings.append(_booking(node, currency and currency.upper(), account, evidence))
        except BadValue as error:
            raise error.at(place) from error
    return statement_file(source, ORIGIN, bookings, periods)


def _booking(
    node: "Node", currency: str | None, account: str, evidence: tuple[Evidence, ...]
) -> Booking:
    printed = (node.text("TRNAMT") or "").removeprefix("+")
    # The format allows either mark for the decimals, and none for thousands.
    amount = parse_amount(printed, "," if "," in printed and "." not in printed else ".")
    return Booking(
        day=_day(node.text("DTPOSTED") or ""),
        amount=to_units(amount, digits_of(currency)),
        currency=currency,
        text=" ".join(dict.fromkeys(filter(None, map(node.text, ("NAME", "EXTDNAME", "MEMO"))))),
        evidence=evidence,
        codes=(f"ofx:{(node.text('TRNTYPE') or '').upper()}",),
        exact=references(node.text("REFNUM"), node.text("CHECKNUM")),
        own_id=node.text("FITID"),
        account=account,
    )


def _day(stamp: str) -> date:
    """The bank's own calendar day, whatever time and zone follow it."""
    return parse_date(f"{stamp[:4]}-{stamp[4:6]}-{stamp[6:8]}")


def _evidence(source: str, text: str) -> Iterator[tuple[Evidence, ...]]:
    """The date, amount and name of each transaction, where they stand."""
    before, *parts = _TRANSACTION.split(text)
    line = 1 + before.count("\n")
    for part in parts:
        yield tuple(
            Evidence(source, line + part.count("\n", 0, found.start()), found[0].strip())
            for found in _QUOTED.finditer(part)
        ) or (Evidence(source, line, "<STMTTRN>"),)
        line += part.count("\n")
