"""Several exports of one system: which is the later, and which of their rows are one row.

Content decides, and never the order of names or of arrival. Where it cannot, a person is asked.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from tieout.core.evidence import file_name
from tieout.core.words import digest, some_of
from tieout.intake.formats import id_key
from tieout.tables.account import REPLACED
from tieout.tables.doubts import doubt
from tieout.tables.table import Table


class Export(NamedTuple):
    """A table's rows, reduced to what shows two to be the same. One with no day matches none."""

    table: Table
    ids: Sequence[str]
    """Blank where a row has none."""
    owners: Sequence[Hashable]
    days: Sequence[date | None]
    facts: Sequence[Hashable]
    """What else an unchanged row keeps: its amount, its time, its kind. Not its status."""
    progress: Any = 0
    """Grows as the system's rows move on: it orders exports that end on the same day."""


def oldest_first(tables: Sequence[Table], age: Callable[[Table], Any]) -> list[Table]:
    """Sorts tables by the dates in their titles, where all have one, and then by `age`."""
    return list(_ages(tables, age)) if tables[1:] else list(tables)


def _ages(tables: Sequence[Table], age: Callable[[Table], Any]) -> dict[Table, tuple[Any, ...]]:
    """Each table's sort key, oldest first. Tables that nothing orders have equal keys."""
    is_stated = all(table.stated_day for table in tables)
    shown = {table: (is_stated and table.stated_day, age(table)) for table in tables}
    undated = {shown[table] for table in tables if not table.as_at}
    ages = {t: (shown[t], shown[t] in undated or t.as_at, len(t), t.overwrites) for t in tables}
    return {t: ages[t] for t in sorted(ages, key=lambda t: (ages[t], digest(*t.document.lines)))}


def keep_latest(exports: Sequence[Export]) -> list[Table]:
    """Leave out each row that a later export has too. Gives the tables, oldest first."""
    by_table = {export.table: export for export in exports}
    rows = {export.table: _rows_by_day(export) for export in exports}
    ages = _ages(list(by_table), lambda t: (max(rows[t], default=date.min), by_table[t].progress))
    ordered = list(ages)
    for position, table in enumerate(ordered):
        replaced: set[int] = set()
        for later in ordered[position + 1 :]:
            is_beside = table.grid.whole and table.grid.whole is later.grid.whole
            overlaps = rows[table] and rows[later] and max(rows[table]) >= min(rows[later])
            if overlaps and not is_beside:
                pairs = _in_both(by_table[table], by_table[later], rows[table], rows[later])
                replaced.update(pairs)
                _ask_about_dropped(by_table[table], by_table[later], pairs, rows[later])
                if ages[table] == ages[later]:
                    _ask_which_stands(by_table[table], by_table[later], pairs)
        table.leave_out(replaced, REPLACED)
    return ordered


def _ask_which_stands(other: Export, used: Export, pairs: Mapping[int, int]) -> None:
    """Ask about the rows that differ between two exports of the same age."""
    differing = {row: own for row, own in pairs.items() if _alike(other, row) != _alike(used, own)}
    if not differing:
        return
    name, ids = file_name(other.table.place()), some_of((other.ids[r] for r in differing), 3)
    note = (
        f"{name} gives {ids} other values than {file_name(used.table.place())}, which was used, "
        "and nothing shows which export is the later."
    )
    has_moved = any(other.owners[row] != used.owners[own] for row, own in differing.items())
    rows = None if has_moved else sorted(differing.values())
    remedy = "Remove the export that is out of date"
    doubt(used.table, f"the other version, in {name},", note, rows, remedy)


def _ask_about_dropped(
    old: Export, new: Export, pairs: Mapping[int, int], new_days: Mapping[date, object]
) -> None:
    """Ask about the rows that a later run of the same report lacks."""
    before, after = old.table.stated_day, new.table.stated_day
    if not (before and after and before < after and old.table.headings == new.table.headings):
        return
    first = min(new_days)
    covered = [row for row, day in enumerate(old.days) if day and day > first]
    dropped = [row for row in covered if row not in pairs and row not in old.table.faults]
    if dropped and len(dropped) * 2 < len(covered):
        note = (
            f"{file_name(new.table.place())} is a later export of their days, and lacks some rows."
        )
        remedy = "If they were deleted since, remove them or the earlier export"
        doubt(old.table, "the rows that a later export lacks", note, dropped, remedy)


def _rows_by_day(export: Export) -> dict[date, list[int]]:
    rows: defaultdict[date, list[int]] = defaultdict(list)
    for row, day in enumerate(export.days):
        if day is not None and row not in export.table.faults:
            rows[day].append(row)
    return rows


def _in_both(
    old: Export, new: Export, old_days: dict[date, list[int]], new_days: dict[date, list[int]]
) -> dict[int, int]:
    """The newer export's row for each of the older's that it has, within the days of both."""
    first, last = max(min(old_days), min(new_days)), min(max(old_days), max(new_days))
    olds = [row for day, rows in old_days.items() if first <= day <= last for row in rows]
    news = [row for day, rows in new_days.items() if first <= day <= last for row in rows]
    is_one_layout = old.table.headings == new.table.headings
    found: dict[int, int] = {}
    paired: set[int] = set()

    def pair(key: Callable[[Export, int], Hashable], wanted: Callable[[Export, int], Any]) -> None:
        free: defaultdict[Hashable, list[int]] = defaultdict(list)
        for row in news:
            if row not in paired and wanted(new, row):
                free[key(new, row)].append(row)
        for row in olds:
            if row not in found and wanted(old, row) and free.get(key(old, row)):
                found[row] = free[key(old, row)].pop()
                paired.add(found[row])

    def has_id(export: Export, row: int) -> str:
        return export.ids[row]

    pair(lambda e, row: (id_key(e.ids[row]), _alike(e, row)), has_id)
    if is_one_layout:
        # A corrected row keeps its id, and two of its owner, day and facts.
        for changed in range(3):
            pair(lambda e, row, at=changed: _but_one(e, row, at), has_id)  # type: ignore[misc]
    # Rows without ids are one only where the exports agree on most of what both cover.
    if not (is_one_layout and any(old.ids) and any(new.ids)):
        common = Counter(_alike(old, r) for r in olds) & Counter(_alike(new, r) for r in news)
        least = 1 if is_one_layout else 2
        has_own_ids = any(old.ids) and any(new.ids) and not found
        fewer, shared = min(len(olds), len(news)), common.total()
        if shared == fewer > least if has_own_ids else shared >= least and shared * 2 > fewer:
            pair(_alike, lambda export, row: True)
    elif found:
        pair(_alike, lambda export, row: not export.ids[row])
    return found


def _alike(export: Export, row: int) -> Hashable:
    return export.owners[row], export.days[row], export.facts[row]


def _but_one(export: Export, row: int, changed: int) -> Hashable:
    """A row's id with two of its owner, day and facts: all but the one at `changed`."""
    values = [export.owners[row], export.days[row], export.facts[row]]
    del values[changed]
    return id_key(export.ids[row]), *values
