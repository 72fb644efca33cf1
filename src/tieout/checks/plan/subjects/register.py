"""Applies the plans table as a register, whose terms outrank those of an account file."""

from tieout.checks.plan.read.book import Book
from tieout.checks.plan.read.contracts import terms_of
from tieout.checks.plan.records import Account, Terms
from tieout.core.errors import Unreadable
from tieout.core.evidence import sources_of
from tieout.core.money import digits_of
from tieout.core.names import NameMap
from tieout.core.results import Finding
from tieout.core.words import fold
from tieout.intake.formats import id_key

_AMOUNTS = (
    *("contract_total", "down_payment", "late_fee", "lapse_threshold"),
    *("instalment_amount", "balloon", "principal"),
)


def with_register(account: Account, book: Book, names: NameMap) -> Account:
    """The file's account with the register's terms and notes, and a finding for each difference."""
    key = id_key(account.plan_id)
    if key not in book.plans:
        return account
    row, repeated = book.plan_row(key)
    currency = row.currency or account.currency
    if currency != (account.currency or currency) or (
        digits_of(currency) != digits_of(account.currency)
    ):
        raise Unreadable(
            account.sources[0],
            f"the plans table has this plan in {currency}, and the file does not",
            f'Check the amounts, and add "Currency: {currency}" under the title',
        )
    registered = terms_of(row.in_currency(currency), names)
    stated = {name: value for name, value in registered._asdict().items() if value is not None}
    differences = tuple(
        Finding(
            "terms_differ",
            None,
            "action",
            f"The {name.replace('_', ' ')} is {_shown(registered, name, account)} in the register "
            f"and {_shown(account.terms, name, account)} in the file. The register's is used.",
            (*row.place.cite(), *account.place.cite(name)),
        )
        for name, value in stated.items()
        if getattr(account.terms, name) not in (None, value)
    )
    own = {fold(note.text) for note in account.notes}
    notes = tuple(note for note in book.notes(key, row) if fold(note.text) not in own)
    cited = (*row.place.cite(), *(item for note in notes for item in note.evidence))
    return account._replace(
        sources=sources_of(cited, after=account.sources),
        notes=(*account.notes, *notes),
        currency=currency,
        terms=account.terms._replace(**stated),
        place=row.place if differences else account.place,
        supplied=book.schedule(key, currency),
        changes=book.changes(key, currency),
        findings=(*account.findings, *repeated, *differences),
    )


def _shown(terms: Terms, name: str, account: Account) -> str:
    value = getattr(terms, name)
    return str(account.money(value) if name in _AMOUNTS else value)
