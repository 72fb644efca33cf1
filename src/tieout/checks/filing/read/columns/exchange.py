"""Reads a log of foreign notes by their worth in dollars, which is what counts."""

from collections.abc import Sequence
from decimal import Decimal

from tieout.checks.filing.read.amounts import counted_columns
from tieout.checks.filing.read.placeholders import has_figure
from tieout.checks.filing.read.spare import Columns, explain
from tieout.checks.filing.read.vocabulary import is_dollars, shows, vocabulary, words_of
from tieout.tables import Table
from tieout.tables.fields import Field
from tieout.tables.matches import Ground

# A printed rate is rounded, and so is what it gives.
_ROUNDING = Decimal("0.005")
_FOREIGN = "it is the sum in foreign notes, which counts at its worth in dollars"


def count_in_dollars(table: Table, columns: Columns) -> None:
    """Count the column of dollars, and drop the currency.

    Beside an amount in dollars, the currency is only that of the notes that were changed.
    """
    fields = table.grid.fields
    spare = {at: field for at, field in table.spare_fields() if field.is_numeric}
    counted = [fields[at] for at in counted_columns(table)]
    if "currency" not in columns and not any(map(_is_foreign, (*counted, *spare.values()))):
        return
    rates = [field for field in spare.values() if "rate" in field.words]
    worths = [at for at, field in spare.items() if _is_worth_in_dollars(field)]
    converted = [at for at, f in spare.items() if _converts(f, counted[0], rates)]
    foreign = [at for at in converted if _is_foreign(spare[at])]
    if all(shows("dollars", field.heading) for field in counted) or (foreign and not counted[1:]):
        for at in (at for at, f in spare.items() if at in converted or _is_foreign(f)):
            explain(table, at, _FOREIGN)
    elif len(worths) == 1 and _may_move_amount(table):
        table.move_amount(table.positions["amount"], worths[0], _FOREIGN)
        columns["amount"] = _with_dollar_rows(table.texts("amount"), columns)
    else:
        return
    columns.pop("currency", None)


def _is_foreign(field: Field) -> bool:
    is_a_sum = not ("rate" in field.words or shows("cut", field.heading))
    return is_a_sum and shows("foreign", field.heading) and not shows("dollars", field.heading)


def _is_worth_in_dollars(field: Field) -> bool:
    signs = vocabulary().signs
    words = words_of(field.heading)
    return shows("dollars", field.heading) and words <= signs["dollars"] | signs["converted"]


def _may_move_amount(table: Table) -> bool:
    return not table.match.parts and table.match.taken["amount"].ground != Ground.MAP


def _converts(notes: Field, dollars: Field, rates: Sequence[Field]) -> bool:
    """Whether a column of rates, quoted either way round, turns the notes into the dollars."""
    for rate in (rate for rate in rates if rate is not notes):
        figures = zip(notes.figures, rate.figures, dollars.figures, strict=True)
        lines = [(abs(own), by, abs(worth)) for own, by, worth in figures if own and by]
        if lines and all(
            min(abs(own * by - worth), abs(own / by - worth)) <= worth * _ROUNDING
            for own, by, worth in lines
        ):
            return True
    return False


def _with_dollar_rows(worths: Sequence[str], columns: Columns) -> list[str]:
    """Each row's dollars. A row that was in dollars all along may have them only as its amount."""
    currencies = columns.get("currency") or ["?"] * len(worths)
    return [
        worth if has_figure(worth) else own if is_dollars(currency) else ""
        for worth, own, currency in zip(worths, columns["amount"], currencies, strict=True)
    ]
