"""Whether a log's row with too few or too many cells can still be used."""

import re

from tieout.checks.filing.read.treatment import (
    RowKind,
)
from tieout.tables import Table

_WITH_CENTS = re.compile(r"\d[.,]\d\d\D{0,5}$")


def is_in_place(table: Table, row: int, kind: RowKind) -> bool:
    """Whether a row whose date and amount could be read has its cells under their headings.

    A known code or a date shows that nothing to its left has slid. An amount such as 12 may
    be half of 12,000, so it needs one of those to its right, or else its cents.
    """
    positions = table.positions
    codes = ("tender", "direction", "voided", "transaction_status")
    coded = [name for name in (*codes, *["type"] * bool(kind.treatment.type)) if name in positions]
    if "amount" not in positions or not all(table.texts(name)[row] for name in coded):
        return False
    if not kind.is_known:
        return False
    dated = next(name for name in ("timestamp", "date", "gaming_day", "time") if name in positions)
    proven = max(positions[name] for name in (*coded, dated))
    if _WITH_CENTS.search(table.texts("amount")[row]):
        proven = max(proven, positions["amount"])
    return positions["amount"] <= proven and positions.get("patron_id", 0) < proven
