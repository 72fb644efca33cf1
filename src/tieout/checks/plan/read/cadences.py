"""Settles a cadence that the plans table leaves out or leaves open, by how often receipts come."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise
from statistics import median_low

from tieout.checks.plan.read.codes import counted_cadence, possible_cadences
from tieout.core.errors import BadValue
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.fields import figure

_FEWEST_GAPS = 2
# Payers keep a cadence where the usual gap between their receipts is within this share of it.
_LEEWAY = 0.25


def settle_cadences(plans: Table, ledgers: Sequence[Table]) -> set[str]:
    """Give such plans the cadence that their receipts keep, and return their keys.

    A plan whose own receipts come more often than the others' is left as it stands.
    """
    _settle_counted(plans)
    is_stated = plans.has("cadence")
    possible = {
        text: cadences
        for text in plans.coded("cadence").meanings
        if (text or not is_stated) and not plans.names.code("cadence", text)
        if (cadences := possible_cadences(text))
    }
    if not possible:
        return set()
    gaps, keys = _gaps_by_plan(ledgers), list(map(id_key, plans.texts("plan_id")))
    cells, settled = list(plans.texts("cadence")), set()
    for text, cadences in possible.items():
        rows = [row for row, cell in enumerate(plans.texts("cadence")) if cell == text]
        usual = _usual([gap for row in rows for gap in gaps.get(keys[row], ())])
        for cadence in (c for c in cadences if abs(usual - c.length) <= c.length * _LEEWAY):
            for row in rows:
                if not 0 < _usual(gaps.get(keys[row], ())) < cadence.length * (1 - _LEEWAY):
                    cells[row] = str(cadence)
                    settled.add(keys[row])
    plans.supply("cadence", cells)
    return settled


def _settle_counted(plans: Table) -> None:
    """In "10 monthly payments", a number that repeats the plan's count is not its step."""
    counted = {
        text: found
        for text in plans.coded("cadence").meanings
        if (found := counted_cadence(text)) and not plans.names.code("cadence", text)
    }
    if counted:
        rows = zip(plans.texts("cadence"), plans.texts("instalments"), strict=True)
        cells = [
            str(counted[text][1]) if text in counted and figure(count) == counted[text][0] else text
            for text, count in rows
        ]
        plans.supply("cadence", cells)


def _usual(gaps: Sequence[int]) -> int:
    """Zero where there are too few to tell."""
    return median_low(gaps) if len(gaps) >= _FEWEST_GAPS else 0


def _gaps_by_plan(ledgers: Sequence[Table]) -> dict[str, list[int]]:
    days: defaultdict[str, set[date]] = defaultdict(set)
    for ledger in ledgers:
        for _, (plan_id, day), _ in ledger.scan("plan_id", "received"):
            with suppress(BadValue):
                days[id_key(plan_id)].add(ledger.formats.date(day))
    return {key: [(b - a).days for a, b in pairwise(sorted(own))] for key, own in days.items()}
