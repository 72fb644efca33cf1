"""Lays out a file's table for a page, with where each row went: used, or left out and why."""

from collections.abc import Sequence
from typing import NamedTuple

from tieout.core.masking import mask_long_numbers, mask_text
from tieout.core.serial import Json
from tieout.desk.originals import StoredOriginals
from tieout.desk.surveys import table_specs
from tieout.store.overview import FileShown
from tieout.tables import Table
from tieout.tables.grid import RecordGrid

ROWS_ON_A_PAGE = 100


class DrawnRow(NamedTuple):
    """A row of the file, with its cells masked."""

    line: int
    part: str
    """Where the row went: "used", or another part of the file's account."""
    rule: str
    """The rule that left it out. Empty for a row that was used."""
    cells: Sequence[str]


class Drawing(NamedTuple):
    """One page of a table's rows."""

    headings: Sequence[str]
    rows: Sequence[DrawnRow]
    listed: int
    """How many rows there are on all the pages."""


def draw(
    originals: StoredOriginals, file: FileShown, account: Json, part: str | None, page: int
) -> Drawing | None:
    """One page of the rows that went to `part`, or of all rows. None if there is no table."""
    documents = originals.documents(file.batch, file.name) if account["columns"] else []
    tables = (d for d in documents if isinstance(d, Table) and d.document.sheet == account["sheet"])
    # A sheet may hold several tables.
    table = max(tables, key=lambda t: len({*t.headings} & {*account["columns"]}), default=None)
    if table is None or isinstance(table.grid, RecordGrid):
        return None
    rules = account["left_out"]
    fates = {line: (rule["part"], rule["rule"]) for rule in rules for line in rule["lines"]}
    # A rule that leaves out very many rows lists only its first, so later rows cannot be shown.
    cut = [rule["lines"][-1] for rule in rules if rule["rows"] > len(rule["lines"])]
    known_to = min(cut, default=len(table.document.lines))
    fates = {line: ("used", "") for line in table.grid.shape.lines if line <= known_to} | fates
    lines = sorted(line for line, (went_to, _) in fates.items() if part in (None, went_to))
    headings = [field.heading for field in table.grid.fields[: len(table.headings)]]
    spec = next((spec for spec in table_specs() if spec.name == account["read_as"]), None)
    columns = (spec and spec.by_name.get(account["columns"].get(text)) for text in headings)
    harmless = {at for at, column in enumerate(columns) if column and not column.secret}

    def cells(line: int) -> list[str]:
        masked = map(mask_text, table.secrets.cells(line))
        return [
            text if at in harmless else mask_long_numbers(text) for at, text in enumerate(masked)
        ]

    shown = lines[(page - 1) * ROWS_ON_A_PAGE : page * ROWS_ON_A_PAGE]
    rows = [DrawnRow(line=n, part=fates[n][0], rule=fates[n][1], cells=cells(n)) for n in shown]
    return Drawing(headings, rows, len(lines))
