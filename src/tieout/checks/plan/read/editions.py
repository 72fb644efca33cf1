"""Chooses among several exports of the plans, or of another table that is no ledger."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.account import REPLACED


class _Recency(NamedTuple):
    """The signs that an export is the later one, strongest first. More is later."""

    as_at_column: date
    titled_day: date
    plans_further_paid: int
    """Against the other exports, how many more of its plans have paid more than have paid less."""
    given_as_at: date
    last_first_due: date
    plans: int
    overwrites: int


def keep_latest_plans(tables: Sequence[Table]) -> None:
    """Leaves out each plan's rows in all but its latest export. Exports that tie are all kept."""
    if len(tables) < 2:
        return
    keys = {table: list(map(id_key, table.texts("plan_id"))) for table in tables}
    paid = {
        table: dict(zip(keys[table], table.units("system_paid_to_date"), strict=True))
        for table in tables
    }
    latest: dict[str, _Recency] = {}
    recency = {table: _recency(table, tables, paid) for table in tables}
    for table in sorted(tables, key=recency.__getitem__):
        latest |= dict.fromkeys(keys[table], recency[table])
    for table in tables:
        older = (row for row, key in enumerate(keys[table]) if key and latest[key] > recency[table])
        table.leave_out(older, REPLACED)


def drop_repeated_rows(tables: Sequence[Table]) -> None:
    """Leaves out a note, an amendment or a holiday that an earlier export has too."""
    seen: defaultdict[tuple[str, ...], int] = defaultdict(int)
    for table in tables if len(tables) > 1 else ():
        own: defaultdict[tuple[str, ...], int] = defaultdict(int)
        repeats = []
        for row, cells, _ in table.scan(*table.spec.by_name):
            own[cells] += 1
            if own[cells] <= seen[cells]:
                repeats.append(row)
        table.leave_out(repeats, REPLACED)
        seen.update({cells: max(rows, seen[cells]) for cells, rows in own.items()})


def _recency(
    table: Table,
    tables: Sequence[Table],
    paid: Mapping[Table, Mapping[str, object]],
) -> _Recency:
    ahead = sum(
        (own > theirs) - (own < theirs)
        for other in tables
        for key, own in paid[table].items()
        if isinstance(own, int) and isinstance(theirs := paid[other].get(key), int)
    )
    is_stated = all(other.stated_day for other in tables)
    is_dated = all(other.has("as_at") for other in tables)
    is_given = all(other.as_at for other in tables)
    whole = _whole_of(table, paid)
    return _Recency(
        as_at_column=_last_day(table, "as_at") if is_dated else date.min,
        titled_day=(table.stated_day if is_stated else None) or date.min,
        plans_further_paid=ahead,
        given_as_at=(table.as_at if is_given else None) or date.min,
        last_first_due=_last_day(whole, "first_due"),
        plans=len(whole) if table.spec.register else 0,
        overwrites=table.overwrites,
    )


def _whole_of(table: Table, plans: Mapping[Table, Mapping[str, object]]) -> Table:
    """The larger table that this one may correct a few plans of, or else itself.

    A correction has few plans, which must not make it look older.
    """
    own = plans[table].keys()
    wholes = (t for t, keys in plans.items() if len(own) * 2 < len(keys) and own <= keys.keys())
    return max(wholes, key=lambda t: (_last_day(t, "first_due"), len(t)), default=table)


def _last_day(table: Table, column: str) -> date:
    return max((day for day in set(table.days(column)) if isinstance(day, date)), default=date.min)
