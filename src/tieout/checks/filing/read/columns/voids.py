"""The columns and titles that mark a row as void, or as undoing another."""

from tieout.checks.filing.read.placeholders import has_figure, is_yes
from tieout.checks.filing.read.spare import Columns, explain
from tieout.checks.filing.read.vocabulary import shows, vocabulary, words_of
from tieout.tables import Table
from tieout.tables.fields import SAMPLE, figure
from tieout.tables.reshaping import by_value


def find_links(table: Table, columns: Columns) -> None:
    """Take a spare column that now and then holds another row's id for the link to that row."""
    if "reverses" in columns or "transaction_id" not in table.positions:
        return
    ids = table.grid.fields[table.positions["transaction_id"]]
    for at, field in table.spare_fields():
        may_link = field.holds in ("id", "whole") and "" in field.cells[:SAMPLE]
        if may_link and field.sample[0] in ids.cells and field.values - {""} <= ids.values:
            columns["reverses"] = table.spread(field.cells)
            explain(table, at, "it holds the id of a row that this one may undo")


def read_reversal_flags(table: Table, columns: Columns) -> None:
    """Mark a row as a reversal where its column "Reversal" has a yes, and no row's id."""
    if flags := {t for t in set(columns.get("reverses", ())) if is_yes(t) and not t.isdigit()}:
        statuses = columns.get("transaction_status") or table.texts("transaction_status")
        columns["transaction_status"] = [
            "reversal" if text in flags and not shows("void", status) else status
            for text, status in zip(columns["reverses"], statuses, strict=True)
        ]


def find_voided_amounts(table: Table, columns: Columns) -> None:
    """Take a spare column that repeats the amount of each void, and no other, for the void mark."""
    if "voided" in columns or "amount" not in table.positions:
        return
    amounts = table.grid.fields[table.positions["amount"]].cells
    for at, field in table.spare_fields():
        if field.is_numeric and not field.words.isdisjoint(("void", "voided")):
            pairs = zip(field.cells, amounts, strict=True)
            if all(figure(own) == figure(whole) for own, whole in pairs if has_figure(own)):
                columns["voided"] = by_value(field.cells, lambda c: "yes" if has_figure(c) else "")
                explain(table, at, "it repeats the amount of each void")


def void_by_title(table: Table, columns: Columns) -> None:
    """Void every row of a log whose title is no more than "Voided Transactions" or the like."""
    asides = vocabulary().signs["report"]
    titles = ({word for word in words_of(line) - asides if word.isalpha()} for line in table.title)
    if any(words and words <= {"void", "voided", "cancelled", "canceled"} for words in titles):
        columns["voided"] = ["yes"] * len(table)
