"""An account in a layout that tieout does not know, as the LLM reader copies it out."""

from collections.abc import Iterator, Mapping, Sequence

from tieout.checks.contract import Context
from tieout.checks.plan.read.cells import (
    ENTRY_COLUMNS,
    Cells,
    LedgerRowReader,
    as_at_of,
    by_date,
)
from tieout.checks.plan.read.contracts import system_of, terms_of
from tieout.checks.plan.records import Account, AccountNote, LedgerRow, Quotations, ValuePlace
from tieout.core.errors import Unreadable
from tieout.core.forms import FilledForm, Form, Quoted
from tieout.core.money import digits_of
from tieout.intake.formats import Formats, formats_of

FORM = Form(
    "The statement of one instalment plan: its terms, and the payments received on it.",
    {
        "plan_id": "the plan's id or number",
        "as_at": "the date of the statement",
        "currency": "the three-letter currency code",
        "contract_total": "the whole amount payable, with any down payment",
        "down_payment": "the down payment or deposit",
        "down_due": "when the down payment is due",
        "instalments": "the number of instalments",
        "cadence": "how often they fall due, such as monthly",
        "first_due": "when the first instalment is due",
        "grace_days": "the grace period in days",
        "late_fee": "the late fee",
        "lapse_threshold": "the arrears at which the plan lapses",
        "cure_days": "the cure window in days",
        "system_paid_to_date": "the total that the statement says is paid",
        "system_arrears": "the arrears that the statement shows",
        "system_status": "the status that the statement gives the plan",
    },
    {
        "receipts": {
            "receipt_id": "the row's id",
            "received": "its date",
            "amount": "its amount, with any minus sign",
            "status": "its status",
            "applied_to": "the instalment that it was applied to",
            "reference": "the bank's or processor's reference",
            "note": "any remark on this row, whole",
        },
        "notes": {"note": "one remark on the account, whole"},
    },
)

_DATES = ("as_at", "down_due", "first_due", "received")


def read_form(filled: FilledForm, context: Context) -> Account:
    values, rows = filled.values, filled.tables.get("receipts", ())
    if "plan_id" not in values or not rows:
        cause = f"no {'receipt' if 'plan_id' in values else 'plan id'} was found in it"
        raise Unreadable(filled.source, cause, "Give the account as plans and receipts tables")
    texts = [(name, quoted.text) for group in (values, *rows) for name, quoted in group.items()]
    formats = formats_of(
        context.conventions,
        lambda: [text for name, text in texts if name in _DATES],
        lambda: [text for name, text in texts if name not in _DATES],
    )
    lines = {name: at for at, name in enumerate(values)}
    place = ValuePlace(Quotations([q.evidence for q in values.values()]), lines["plan_id"], lines)
    cells = Cells({name: quoted.text for name, quoted in values.items()}, place, formats)
    entries = _entries(rows, formats, context, digits_of(cells.currency))
    notes = [row["note"] for row in filled.tables.get("notes", ()) if "note" in row]
    return Account(
        plan_id=values["plan_id"].text,
        sources=(filled.source,),
        as_at=as_at_of(cells, context),
        currency=cells.currency,
        terms=terms_of(cells, context.names),
        place=place,
        entries=by_date(entries),
        system=system_of(cells, context.names),
        notes=tuple(AccountNote(note.text, None, (note.evidence,)) for note in notes),
        day_first=formats.day_first,
    )


def _entries(
    rows: Sequence[Mapping[str, Quoted]], formats: Formats, context: Context, digits: int
) -> Iterator[LedgerRow]:
    """The copied receipts as ledger rows. One with no id is known by its number in the list."""
    for number, row in enumerate(filter(None, rows), 1):
        source = Quotations(list(dict.fromkeys(quoted.evidence for quoted in row.values())))
        cells = [row[name].text if name in row else "" for name in ENTRY_COLUMNS]
        cells[0] = cells[0] or f"row {number}"
        others = tuple(range(1, len(source.quotations)))
        (entry,) = LedgerRowReader(source, formats, context.names).entries([(0, cells)], digits)
        yield entry._replace(note_lines=others)
