"""The export of a processor that has no reader of its own, given beside the ledger.

Such a table reads as receipts. Where the ledger has most of its payments, it is no second ledger
but evidence about the first, so a payment that only it has is unposted.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice

from tieout.checks.plan.read.bank.exports import Said
from tieout.checks.plan.read.bank.items import BankFile, Collected, Flow, Returned, references
from tieout.checks.plan.read.cells import currency_of
from tieout.checks.plan.read.codes import guess_side, guess_type
from tieout.checks.plan.read.columns import RECEIPTS
from tieout.checks.plan.read.receipts import ReceiptRows
from tieout.checks.plan.records import REFUND, REVERSAL, REVERSED, SETTLED, UNKNOWN
from tieout.core.errors import BadValue, Unreadable
from tieout.core.money import digits_of
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.account import Fate
from tieout.tables.doubts import doubt
from tieout.tables.offers import says

ORIGIN = "processor's export"
_SIGNS = ("settlement", "payout", "card brand", "gateway", "processor")
# The ledger dates a payment within so many days of the processor.
_SAME_PAYMENT_DAYS = 4
_ROWS_COMPARED = 2000
_NOT_COLLECTED = Fate("excluded", "the processor did not collect it")


def processors_exports(tables: Sequence[Table]) -> list[Table]:
    """The tables of receipts that are a processor's, and whose payments a ledger mostly has."""
    receipts = [table for table in tables if table.spec == RECEIPTS]
    marked = [table for table in receipts if receipts[1:] and _is_a_processors(table, receipts)]
    ledgers = [table for table in receipts if table not in marked and not table.misgiving]
    if not (marked and ledgers):
        return []
    posted: defaultdict[tuple[str, int], list[date]] = defaultdict(list)
    for key, day in (payment for ledger in ledgers for payment in _payments(ledger)):
        posted[key].append(day)

    def is_mostly_posted(table: Table) -> bool:
        found = [
            any(abs((day - other).days) <= _SAME_PAYMENT_DAYS for other in posted.get(key, ()))
            for key, day in islice(_payments(table), _ROWS_COMPARED)
        ]
        return sum(found) * 2 > len(found)

    return list(filter(is_mostly_posted, marked))


def _is_a_processors(table: Table, receipts: Sequence[Table]) -> bool:
    """Whether a table has a processor's columns, and is no later export of another."""
    headings = [field.words for field in table.grid.fields]
    has_fees = says(("net",), headings) and says(("fee", "fees"), headings)
    if not (has_fees or says(_SIGNS, headings)):
        return False
    ids = set(table.texts("receipt_id")) - {""}
    return not any(
        {*other.headings} < {*table.headings} or not ids.isdisjoint(other.texts("receipt_id"))
        for other in receipts
        if other.headings != table.headings
    )


def _payments(table: Table) -> Iterator[tuple[tuple[str, int], date]]:
    """The plan and size, and the day, of each row that may be a payment."""
    amounts, days = table.units("amount"), table.days("received")
    for row, (plan_id, kind, title, side), _ in table.scan("plan_id", "type", "listed_as", "side"):
        amount, day = amounts[row], days[row]
        is_payment = guess_type(kind) in (None, "payment") and title in ("", "payment")
        is_payment = is_payment and guess_side(side) != "debit"
        if is_payment and isinstance(amount, int) and isinstance(day, date):
            yield (id_key(plan_id), abs(amount)), day


def read_processors_export(table: Table) -> BankFile:
    table.misgiving, rows = None, ReceiptRows(table)
    said: list[Said] = []
    errors, owners = [], {}
    for row in [row for row in range(len(table)) if row not in table.fates]:
        try:
            said += _read_row(rows, row)
        except (BadValue, Unreadable) as error:
            errors.append(Unreadable(table.place(row), error.cause, error.remedy))
            owners[table.place(row)] = table.texts("plan_id")[row]
            table.leave_out([row], Fate("unread", error.cause))
    if unknown := list(rows.postings.rows_where(lambda posting: posting.state == UNKNOWN)):
        note = "Some payments have a status that tieout does not know, and were passed over."
        doubt(table, "the status", note, unknown, "Give its meaning in a map")
    money = (SETTLED, REFUND, REVERSAL, REVERSED)
    table.leave_out(rows.postings.rows_where(lambda p: p.state not in money), _NOT_COLLECTED)
    return BankFile(
        table.source,
        ORIGIN,
        tuple(item for item in said if isinstance(item, Returned)),
        collected=tuple(item for item in said if isinstance(item, Collected)),
        flows=tuple(item for item in said if isinstance(item, Flow)),
        errors=tuple(errors),
        owners=owners,
    )


def _read_row(rows: ReceiptRows, row: int) -> Iterator[Said]:
    table = rows.table
    if row in table.faults:
        raise BadValue(table.faults[row], "Export the file again")
    plan_id, currency = table.texts("plan_id")[row], currency_of(table.texts("currency")[row])
    for entry in rows.entries([row], digits_of(currency)):
        exact, evidence = references(entry.id, entry.reference), (entry.cite(),)
        if entry.state in (SETTLED, REFUND, REVERSAL):
            net = _net(table, row, digits_of(currency)) if entry.amount > 0 else None
            yield Flow(day=entry.day, net=net or entry.amount, currency=currency, evidence=evidence)
        if entry.state in (SETTLED, REVERSED):
            yield Collected(
                origin=ORIGIN,
                amount=entry.amount,
                currency=currency,
                day=entry.day,
                evidence=evidence,
                exact=exact,
                plan_id=plan_id or None,
            )
        if entry.state in (REFUND, REVERSAL, REVERSED):
            yield Returned(
                origin=ORIGIN,
                kind="refund" if entry.state == REFUND else "dispute",
                amount=abs(entry.amount),
                currency=currency,
                evidence=evidence,
                reason="it was refunded" if entry.state == REFUND else "it was taken back",
                exact=exact,
                standing=references(plan_id),
                own_id=entry.id or None,
                day=entry.day,
            )


def _net(table: Table, row: int, digits: int) -> int | None:
    """What the processor paid out for the row, where a column says."""
    for at, field in enumerate(table.grid.fields):
        if "net" in field.words and field.is_numeric and "sales" not in field.words:
            cell = "".join(table.grid.cells_at(table.line(row))[at : at + 1])
            return table.formats.units(cell, digits) if cell else None
    return None
