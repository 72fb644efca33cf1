"""Bacs reports. ARUDD lists unpaid direct debits, and ARUCS credits that were not applied."""

import re
from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING

from tieout.checks.plan.read.bank.items import BankFile, Returned, references, wrong_total
from tieout.checks.plan.read.bank.reasons import BACS, reason_for
from tieout.core.errors import BadValue, Unreadable
from tieout.core.money import to_units
from tieout.core.results import Finding
from tieout.core.words import counted
from tieout.intake.amounts import parse_amount
from tieout.intake.dates import parse_date
from tieout.intake.xml import XmlDocument, local_name

if TYPE_CHECKING:
    from lxml.etree import _Element

ORIGIN = "Bacs report"

_ROOT = re.compile(r"<(?:\w+:)?(?:BACSDocument|ARUDD)[\s>]")
_SUFFIX = re.compile(r"\s*DIRECT DBT$")
_ITEMS = ("{*}ReturnedDebitItem", "{*}ReturnedCreditItem")


def is_bacs(document: XmlDocument) -> bool:
    return _ROOT.search(document.text) is not None


def read_bacs(document: XmlDocument) -> BankFile:
    root = document.root
    if next(root.iter("{*}ARUDD", "{*}ARUCS"), None) is None:
        if advices := len(list(root.iter("{*}MessagingAdvice"))):
            # ADDACS and AUDDIS use the same words as ARUDD, and move no money.
            return BankFile(document.source, ORIGIN, (), (counted(advices, "mandate advice"),))
        raise Unreadable(
            document.source,
            "it is a Bacs report that tieout does not read",
            "Give the ARUDD reports. An indemnity claim counts only as a negative ledger row",
        )
    items = []
    day = None
    for element in root.iter("{*}Header", *_ITEMS):
        try:
            if local_name(element) == "Header":
                day = _day(element, "currentProcessingDate")
            else:
                items.append(_item(element, day, document))
        except BadValue as error:
            raise error.at(document.place(element)) from error
    findings = tuple(_total_findings(document))
    return BankFile(document.source, ORIGIN, tuple(items), findings=findings)


def _item(element: "_Element", day: date | None, document: XmlDocument) -> Returned:
    code, amount = element.get("returnCode", "").strip(), _value(element)
    reference = _SUFFIX.sub("", element.get("ref", "").strip())
    described = element.get("returnDescription", "").lower()
    return Returned(
        origin=ORIGIN,
        kind="return",
        amount=amount,
        currency=element.get("currency") or "GBP",
        reason_code=code or None,
        reason=BACS.get(code) or reason_for(code, described),
        removes=local_name(element) == "ReturnedDebitItem" and amount > 0,
        evidence=(document.cite(element),),
        reference=reference or None,
        # The reference is the mandate's, so it comes round every month.
        standing=references(reference, *(payer.get("ref") for payer in element)),
        day=day,
        collected=_day(element, "originalProcessingDate"),
    )


def _value(element: "_Element") -> int:
    return to_units(parse_amount(element.get("valueOf", ""), "."))


def _day(element: "_Element", attribute: str) -> date | None:
    text = element.get(attribute)
    return parse_date(text, day_first=True) if text else None


def _total_findings(document: XmlDocument) -> Iterator[Finding]:
    for record in document.root.iter("{*}OriginatingAccountRecord"):
        found = sum(map(_value, record.iter(*_ITEMS)))
        for totals in record.iter("{*}Totals"):
            try:
                stated = _value(totals)
            except BadValue as error:
                raise error.at(document.place(totals)) from error
            if stated != found:
                yield wrong_total(stated, found, document.cite(totals))
