"""SWIFT MT940 and MT942 statements, through the mt-940 library."""

import logging
import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from tieout.checks.plan.read.bank.items import (
    DOWNLOAD_AGAIN,
    Balances,
    BankFile,
    first_reference,
    references,
)
from tieout.checks.plan.read.bank.reasons import GERMAN_KEYS
from tieout.checks.plan.read.bank.statements import Booking, statement_file, with_masked
from tieout.core.dates import Period
from tieout.core.errors import Unreadable
from tieout.core.money import digits_of, to_units
from tieout.intake.text import TextDocument

ORIGIN = "MT940 statement"

_HEAD_LINES, _LINE_WIDTH = 40, 65
_TAG = re.compile(r"(?:\{.*\{4:)?:(\d\d)[A-Z]?:")
_SWIFT_CODE = re.compile(r"\d,\d* ?[NF]([A-Z]{3})")
# Some banks put the name of a reference in the place of the reference itself.
_LABEL = re.compile(r"\s*(?:[NF][A-Z]{3})?(?:[EKMP]REF|MARF)\+?\s*")
_ACCOUNT = re.compile(r"(?<=^:25:).+|(?<=\?31)[\dA-Z]+|(?<=/CNTP/)[\dA-Z]+")
_WORDS = ("posting_text", "purpose", "additional_purpose", "applicant_name", "extra_details")


def is_mt940(document: TextDocument) -> bool:
    head = document.lines[:_HEAD_LINES]
    tags = {found[1] for line in head if ":" in line and (found := _TAG.match(line))}
    return {"20", "25"} <= tags and not tags.isdisjoint(("60", "61", "34"))


def masked(document: TextDocument) -> TextDocument:
    return with_masked(_ACCOUNT, document)


def read_mt940(document: TextDocument) -> BankFile:
    import mt940

    # The library logs the text of a line that it cannot read, which may name a payer.
    logging.getLogger("mt940").setLevel(logging.CRITICAL)
    shown = masked(document)
    bookings: list[Booking] = []
    periods, balances, errors = [], [], []
    for tags in _statements(document):
        start, end = tags[0][1], tags[-1][1]
        statement = mt940.models.Transactions(options=mt940.Options.all())
        entries = [(n, tags[at + 1]) for at, (tag, n) in enumerate(tags) if tag == "61"]
        try:
            block = "\n".join(document.lines[start - 1 : end - 1])
            statement.parse(block[block.index(":20:") :])
            account = str(statement.data.get("account_identification") or "")
            own = [
                _booking(entry.data, account, line, after, shown)
                for entry, (line, after) in zip(statement, entries, strict=True)
            ]
        except (ArithmeticError, AttributeError, KeyError, RuntimeError, ValueError) as error:
            cause = "the statement that starts here has a line that is not MT940"
            raise Unreadable(document.place(start), cause, DOWNLOAD_AGAIN) from error
        bookings += own
        opening, closing = (_balance(statement.data, end) for end in ("opening", "closing"))
        if opening is not None and closing is None:
            cause = "the statement that starts here has no closing balance, so it seems cut off"
            errors.append(Unreadable(document.place(start), cause, DOWNLOAD_AGAIN))
        elif opening is not None and closing is not None:
            days = [_day(opening.date), _day(closing.date), *(booking.day for booking in own)]
            periods.append(Period(min(days), max(days)))
            balances.append(
                Balances.of(
                    _units(opening.amount),
                    [booking.amount for booking in own],
                    _units(closing.amount),
                    closing.amount.currency,
                    tuple(shown.cite(line) for tag, line in tags if tag in ("60", "62")),
                )
            )
    file = statement_file(document.source, ORIGIN, bookings, periods, balances)
    return file._replace(errors=tuple(errors))


def _statements(document: TextDocument) -> Iterator[list[tuple[str, int]]]:
    """Each statement's tags with their lines, and then the line after its last."""
    tags: list[tuple[str, int]] = []
    for number, line in enumerate(document.lines, 1):
        if found := _TAG.match(line):
            if found[1] == "20" and tags:
                yield [*tags, ("", number)]
                tags = []
            if tags or found[1] == "20":
                tags.append((found[1], number))
    yield [*tags, ("", len(document.lines) + 1)]


def _booking(
    data: dict[str, Any], account: str, line: int, after: tuple[str, int], shown: TextDocument
) -> Booking:
    def text(name: str) -> str:
        return str(data.get(name) or "").strip()

    # The details are cut at a fixed width, even inside a reference.
    details = text("transaction_details")
    details = "".join(
        part if len(part) >= _LINE_WIDTH else f"{part} " for part in details.split("\n")
    )
    original = f"OAMT+{text('original_amount')}" if text("original_amount") else ""
    swift = _SWIFT_CODE.search(shown.lines[line - 1])
    evidence = (shown.cite(line), *([shown.cite(after[1])] if after[0] == "86" else []))
    own = _LABEL.sub("", text("customer_reference").partition("\n")[0])
    return Booking(
        day=_day(data.get("entry_date") or data["date"]),
        amount=_units(data["amount"]),
        currency=data["amount"].currency,
        text=" ".join(filter(None, (*map(text, _WORDS), details.strip(), original))),
        evidence=evidence,
        codes=(f"swift:{swift[1] if swift else ''}", f"gvc:{text('transaction_code')}"),
        exact=references(text("end_to_end_reference"), own),
        standing=references(text("additional_position_reference")),
        own_id=first_reference(text("bank_reference")),
        is_reversal=text("status").upper().startswith("R"),
        reason_code=GERMAN_KEYS.get(text("return_debit_notes")),
        account=account,
    )


def _balance(data: dict[str, Any], end: str) -> Any:
    """The statement's "opening" or "closing" balance, or None."""
    names = (f"{kind}{end}_balance" for kind in ("final_", "intermediate_", ""))
    return next((data[name] for name in names if name in data), None)


def _units(amount: Any) -> int:
    return to_units(amount.amount, digits_of(amount.currency))


def _day(day: date) -> date:
    """The day as a plain date. The library's own kind would be needed to unpickle a result."""
    return date(day.year, day.month, day.day)
