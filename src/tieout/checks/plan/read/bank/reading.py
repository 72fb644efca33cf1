"""Knows a bank's or a processor's file by its content, and reads it."""

from tieout.checks.plan.read.bank import (
    arudd,
    bai2,
    gocardless,
    iso20022,
    mt940,
    nacha,
    ofx,
    paypal,
    portal,
    stripe,
)
from tieout.checks.plan.read.bank.exports import RowReader, read_in_either_unit
from tieout.checks.plan.read.bank.items import BankFile
from tieout.core.errors import Unreadable
from tieout.intake.text import TextDocument
from tieout.intake.xml import XmlDocument
from tieout.tables import Document, Table, TableSpec

_EXPORTS: dict[TableSpec, tuple[str, RowReader]] = {
    stripe.PAYMENTS: (stripe.ORIGIN, stripe.payments_row),
    stripe.BALANCE: (stripe.ORIGIN, stripe.balance_row),
    gocardless.PAYMENTS: (gocardless.ORIGIN, gocardless.payments_row),
    gocardless.REFUNDS: (gocardless.ORIGIN, gocardless.refunds_row),
    gocardless.PAYOUTS: (gocardless.ORIGIN, gocardless.payouts_row),
    gocardless.EVENTS: (gocardless.ORIGIN, gocardless.events_row),
    paypal.ACTIVITY: (paypal.ORIGIN, paypal.activity_row),
}
_PORTAL_TABLES = {portal.RETURNS: portal.read_returns, portal.STATEMENT: portal.read_statement}
EXPORT_TABLES = (*_EXPORTS, *_PORTAL_TABLES, portal.CORRECTIONS)


_TEXT_FORMATS = (
    (nacha.is_nacha, nacha.read_nacha, nacha.masked),
    (mt940.is_mt940, mt940.read_mt940, mt940.masked),
    (bai2.is_bai2, bai2.read_bai2, bai2.masked),
    (ofx.is_sgml, ofx.read_sgml, ofx.masked),
)


def masked(document: TextDocument) -> TextDocument:
    """A bank's file without its account numbers."""
    return next((mask(document) for is_one, _, mask in _TEXT_FORMATS if is_one(document)), document)


def read_bank_file(document: Document) -> BankFile | None:
    try:
        if isinstance(document, Table) and document.spec in _EXPORTS:
            return read_in_either_unit(document, *_EXPORTS[document.spec])
        if isinstance(document, Table) and document.spec in _PORTAL_TABLES:
            return _PORTAL_TABLES[document.spec](document)
        if isinstance(document, TextDocument):
            for is_one, read, _ in _TEXT_FORMATS:
                if is_one(document):
                    return read(document)
        if isinstance(document, XmlDocument):
            if ofx.is_ofx(document.text):
                return ofx.read_ofx(document.source, document.text)
            if message := iso20022.message_type(document):
                return iso20022.read_iso20022(document, message)
            if arudd.is_bacs(document):
                return arudd.read_bacs(document)
    except Unreadable as error:
        # Not raised: the run would then take it for a file that may hold receipts.
        return BankFile(document.source, "bank file", (), errors=(error,))
    return None
