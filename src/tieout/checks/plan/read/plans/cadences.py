"""Settles a cadence that the plans table leaves out or leaves open, by how often receipts come."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise
from statistics import median_low

from tieout.checks.plan.read.cadence_words import (
    counted_cadence,
    guess_cadence,
    parse_cadence,
    possible_cadences,
)
from tieout.checks.plan.records import Cadence
from tieout.core.errors import BadValue
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.fields import figure
from tieout.tables.matches import Ground
from tieout.tables.titles import meaning_in

_FEWEST_GAPS = 2
# Payers keep a cadence where the usual gap between their receipts is within this share of it.
_LEEWAY = 0.25


def settle_cadences(plans: Table, ledgers: Sequence[Table]) -> set[str]:
    """Gives plans with no plain cadence the one that their receipts keep, and returns their keys.

    A plan whose own receipts come more often than the others' is left as it stands.
    """
    _settle_counted(plans)
    _drop_unkept(plans, ledgers)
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
        for cadence in (c for c in cadences if _is_kept(c, usual)):
            for row in rows:
                if not 0 < _usual(gaps.get(keys[row], ())) < cadence.length * (1 - _LEEWAY):
                    cells[row] = str(cadence)
                    settled.add(keys[row])
    plans.supply("cadence", cells)
    return settled


def _settle_counted(plans: Table) -> None:
    """Reads "10 monthly payments" as monthly, where 10 is the plan's number of instalments."""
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


def _drop_unkept(plans: Table, ledgers: Sequence[Table]) -> None:
    """Replaces a cadence that was guessed from a column's values, if payers keep another.

    That other is the one in the instalment's heading, as in "Monthly Payment".
    """
    offer = plans.match.taken.get("cadence")
    if not offer or offer.ground not in (Ground.CODES, Ground.CONTENT):
        return
    titles, each = plans.spec.by_name["cadence"].titles, plans.positions.get("instalment_amount")
    headed = titles and each is not None and meaning_in([plans.grid.fields[each].heading], titles)
    if not headed:
        return
    other, gaps = parse_cadence(headed), _gaps_by_plan(ledgers)
    own = others = 0
    for _, (plan_id, text), _ in plans.scan("plan_id", "cadence"):
        if guess_cadence(text) and (usual := _usual(gaps.get(id_key(plan_id), ()))):
            own += _is_kept(parse_cadence(text), usual)
            others += _is_kept(other, usual)
    if others > own * 2:
        plans.recast(offer.position, "product", Ground.CODES)
        plans.supply("cadence", [headed] * len(plans))


def _is_kept(cadence: Cadence, gap: int) -> bool:
    return abs(gap - cadence.length) <= cadence.length * _LEEWAY


def _usual(gaps: Sequence[int]) -> int:
    """The median gap in days, or zero where there are too few to tell."""
    return median_low(gaps) if len(gaps) >= _FEWEST_GAPS else 0


def _gaps_by_plan(ledgers: Sequence[Table]) -> dict[str, list[int]]:
    """The days between each plan's receipts, by its key."""
    days: defaultdict[str, set[date]] = defaultdict(set)
    for ledger in ledgers:
        for _, (plan_id, day), _ in ledger.scan("plan_id", "received"):
            with suppress(BadValue):
                days[id_key(plan_id)].add(ledger.formats.date(day))
    return {key: [(b - a).days for a, b in pairwise(sorted(own))] for key, own in days.items()}
