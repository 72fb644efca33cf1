"""The row that a log's row says it undoes: by a column, a remark or its own id."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from tieout.checks.filing.read.columns.remarks import REVERSAL_OF
from tieout.checks.filing.read.placeholders import has_figure
from tieout.checks.filing.read.spare import Columns
from tieout.checks.filing.read.vocabulary import shows
from tieout.intake.formats import id_key
from tieout.tables import Table

_MARKED_ID = re.compile(r"(?i)(.*\d)[-_/. ]?(?:r|rev|v|void)|(?:rev|void|[rv])[-_/. ]?(.*\d)")


class Undoes(NamedTuple):
    """The id of the row that a row says it undoes."""

    id: str
    said_by: Literal["column", "remark", "link", "id"]
    """What says so. A link, as under "Related Txn", or an id such as "4410-R" only hints it."""


def undoes_of(table: Table, columns: Columns) -> dict[int, Undoes]:
    """For each row that says it undoes another, that other row's id."""
    row_ids = table.texts("transaction_id")
    undoes = dict(_marked_ids(row_ids))
    for column in filter(table.has, ("remark", "description")):
        texts = table.texts(column)
        found = {text: match for text in set(texts) if (match := REVERSAL_OF.search(text))}
        undoes |= {r: Undoes(found[t][1], "remark") for r, t in enumerate(texts) if t in found}
    if "reverses" not in columns:
        return undoes
    named = {r: text for r, text in enumerate(columns["reverses"]) if has_figure(text)}
    at = table.positions.get("reverses")
    heading = "" if at is None else table.headings[at]
    if shows("undoing", heading) or table.names.column(table.spec.name, heading):
        return undoes | {row: Undoes(text, "column") for row, text in named.items()}
    ids = set(map(id_key, row_ids))
    links = (r for r, text in named.items() if id_key(text) in ids and text != row_ids[r])
    return {row: Undoes(named[row], "link") for row in links} | undoes


def _marked_ids(ids: Sequence[str]) -> Iterator[tuple[int, Undoes]]:
    """The rows whose id is another's with a mark, as "4410-R" and "V4410" are."""
    lines = "\n".join(["", *ids, ""]).upper()
    if any(mark in lines for mark in ("\nR", "\nV", "R\n", "V\n", "VOID\n")):
        known = set(ids)
        for row, found in enumerate(map(_MARKED_ID.fullmatch, ids)):
            if found and (original := found[1] or found[2]) in known:
                is_spelt_out = shows("reversal", found[0]) or shows("void", found[0])
                yield row, Undoes(original, "remark" if is_spelt_out else "id")
