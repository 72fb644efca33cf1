"""Finds a sheet that only sums its workbook's other sheets by subject, as a pivot table does."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from tieout.intake.formats import id_key
from tieout.tables.fields import figure
from tieout.tables.matches import AMOUNT
from tieout.tables.table import Table

_WHY = "it only sums the other sheets' rows, and agrees with them"
_FEWEST_SUBJECTS = 2


def set_summaries_aside(tables: Sequence[Table]) -> None:
    by_source: defaultdict[str, list[Table]] = defaultdict(list)
    for table in tables:
        by_source[table.source].append(table)
    for sheets in (sheets for sheets in by_source.values() if len(sheets) > 1):
        undated = [t for t in sheets if all(f.holds != "date" for f in t.grid.fields)]
        wide = [t for t in undated if not t.match.complete or (t.match.parts and _is_ledger(t))]
        ledgers = [t for t in sheets if t not in undated and _is_ledger(t)]
        named = {cell for t in ledgers for cell in set(_owners(t))} if wide else set()
        wide = [t for t in wide if {*map(id_key, t.grid.fields[0].cells)} == {*map(id_key, named)}]
        sums = _by_subject(ledgers) if wide else {}
        for table in wide if len(sums) >= _FEWEST_SUBJECTS else ():
            if sum(t.grid is table.grid for t in sheets) == 1 and _repeats(table, sums):
                table.skip(_WHY)


def _is_ledger(table: Table) -> bool:
    return table.match.complete and not table.spec.register and bool(table.spec.key)


def _owners(ledger: Table) -> Sequence[str]:
    return ledger.texts(ledger.spec.key.name if ledger.spec.key else "")


def _by_subject(ledgers: Sequence[Table]) -> dict[str, Decimal]:
    sums: defaultdict[str, Decimal] = defaultdict(Decimal)
    for table in ledgers:
        for subject, amount in zip(_owners(table), table.texts(AMOUNT), strict=True):
            sums[id_key(subject)] += figure(amount) or 0
    return sums


def _repeats(table: Table, sums: dict[str, Decimal]) -> bool:
    """Whether each row adds up to its subject's sum, with or without a column for the total."""
    subjects, *rest = table.grid.fields
    columns = [field.cells for field in rest if field.is_numeric]
    if not columns:
        return False
    for subject, *cells in zip(subjects.cells, *columns, strict=True):
        *parts, last = (figure(cell) or Decimal(0) for cell in cells)
        whole = sums[id_key(subject)]
        if sum(parts) + last != whole and not sum(parts) == last == whole:
            return False
    return True
