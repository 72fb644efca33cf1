"""Finds receipt ids and payment references that stand on two plans."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, compress, count

from tieout.checks.plan.read.codes import is_payment_id
from tieout.core.results import Finding
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.doubts import doubt

# An id that more plans than this share is a running number within each plan.
_MOST_SHARING = 2

_Rows = dict[str, tuple[Table, int]]
"""One row of each plan, by its key."""
_RowTest = Callable[[Table, int], bool]


class SharedIds:
    """The findings about ids that two plans share. Asks where they may be one payment."""

    def __init__(self, ids: Mapping[Table, Sequence[str]], is_money: _RowTest) -> None:
        self._by_plan: defaultdict[str, list[Finding]] = defaultdict(list)
        sharing = _plans_by_name(ids, is_money)
        # With ids such as R1, R2 in every plan, two long plans share their last ones by chance.
        is_running = sum(len(rows) > _MOST_SHARING for rows in sharing.values()) > 1
        twice: defaultdict[Table, set[int]] = defaultdict(set)
        for name, rows in sorted(sharing.items()):
            if len(rows) == _MOST_SHARING and (not is_running or is_payment_id(name)):
                (key, row), (other_key, other) = rows.items()
                self._by_plan[key].append(_finding(name, row, other))
                self._by_plan[other_key].append(_finding(name, other, row))
                # Where a column shares the payment out, equal shares are no repeat.
                is_twice = _is_alike(row, other) and not row[0].has("whole_payment")
                for table, at in (row, other) if is_twice else ():
                    twice[table].add(at)
        for table, own in twice.items():
            note = (
                "Some payments stand on two plans with one id, date and amount. "
                "They were counted on both, and may be one payment."
            )
            doubt(table, "the payments on two plans", note, sorted(own), "Give each plan its share")

    def findings(self, key: str) -> Sequence[Finding]:
        return self._by_plan.get(key, ())


def _plans_by_name(ids: Mapping[Table, Sequence[str]], is_money: _RowTest) -> dict[str, _Rows]:
    """For each repeated id or reference, the plans that count money under it."""
    references = {
        table: [
            reference if reference != own and is_payment_id(reference) else ""
            for own, reference in zip(cells, table.texts("reference"), strict=True)
        ]
        for table, cells in ids.items()
        if table.has("reference")
    }
    columns = [*ids.items(), *references.items()]
    distinct = set[str]().union(*(cells for _, cells in columns))
    blanks = sum(cells.count("") for _, cells in columns) if "" in distinct else 0
    if len(distinct) - bool(blanks) == sum(len(cells) for _, cells in columns) - blanks:
        return {}
    names = filter(None, chain.from_iterable(cells for _, cells in columns))
    repeated = {name for name, rows in Counter(names).items() if rows > 1}
    plans: defaultdict[str, _Rows] = defaultdict(dict)
    undone = []
    for table, cells in columns:
        owners = table.texts("plan_id")
        for row in compress(count(), map(repeated.__contains__, cells)):
            if row not in table.fates and not is_money(table, row):
                undone.append((cells[row], id_key(owners[row])))
            elif row not in table.fates and len(plans[cells[row]]) <= _MOST_SHARING:
                plans[cells[row]].setdefault(id_key(owners[row]), (table, row))
    # A payment that is reversed on one plan and posted on another has only been moved.
    for name, key in undone:
        plans[name].pop(key, None)
    return plans


def _is_alike(own: tuple[Table, int], other: tuple[Table, int]) -> bool:
    facts = [table.fetch([row], "received", "amount") for table, row in (own, other)]
    return facts[0] == facts[1]


def _finding(name: str, own: tuple[Table, int], other: tuple[Table, int]) -> Finding:
    is_alike = _is_alike(own, other)
    return Finding(
        "repeated_id",
        None,
        "action" if is_alike else "info",
        f"{name} stands on {other[0].texts('plan_id')[other[1]]} too"
        + (", with the same date and amount" if is_alike else "")
        + ". It is counted on both plans.",
        tuple(table.cite(row) for table, row in (own, other)),
    )
