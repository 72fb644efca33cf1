"""Settles whether a processor's whole numbers are pounds or pence, by the book's own amounts."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from statistics import median_low

from tieout.checks.plan.read.bank.items import BankFile
from tieout.checks.plan.read.book import Book
from tieout.checks.plan.read.ledger.parts import level_instalment
from tieout.core.errors import Unreadable

_PLANS_COMPARED = 200
# Pence read as pounds are 100 times too large. No usual payment is so many instalments.
_TOO_LARGE = 30


def in_its_unit(file: BankFile, book: Book) -> BankFile:
    """The file as read in pence, if in pounds its payments are far larger than the instalments."""
    if file.in_cents is None:
        return file
    amounts = [p.amount for p in file.collected] + [i.amount for i in file.items if i.amount]
    instalments = list(_instalments(book))
    if amounts and instalments and median_low(amounts) > median_low(instalments) * _TOO_LARGE:
        return file.in_cents
    return file


def _instalments(book: Book) -> Iterator[int]:
    for key in islice(book.plans, _PLANS_COMPARED):
        with suppress(Unreadable):
            yield level_instalment(book.account(key).terms)
