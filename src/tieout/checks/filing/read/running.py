"""Reads a log that gives each patron's running total and no amounts. Each rise is a transaction."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from datetime import date, datetime
from itertools import pairwise
from typing import NamedTuple

from tieout.checks.filing.read.amounts import counted_columns
from tieout.checks.filing.read.vocabulary import shows
from tieout.checks.filing.records import Ways
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.matches import AMOUNT, Offer, Printed

_REMEDY = "Export each transaction's own amount too"


class RunningRow(NamedTuple):
    """One row of a log of running totals. Such rows sort by time."""

    day: date
    at: datetime
    cents: int
    row: int
    who: Hashable
    ways: Ways


def only_running_total(printed: Printed, taken: Mapping[str, Offer]) -> dict[str, int]:
    """The position of a running total as the amount, if the log has no other figures."""
    used = {offer.position for offer in taken.values()}
    spare = [at for at, f in enumerate(printed.fields) if at not in used and f.is_numeric]
    is_only = AMOUNT not in taken and len(spare) == 1
    return {AMOUNT: spare[0]} if is_only and _runs(printed.fields[spare[0]].heading) else {}


def is_running(table: Table) -> bool:
    return all(_runs(table.grid.fields[at].heading) for at in counted_columns(table))


def _runs(heading: str) -> bool:
    """Whether a heading names a running total. A balance falls too, and is no total of cash."""
    return shows("running", heading) and not shows("balance", heading)


def steps(table: Table, entries: Sequence[RunningRow]) -> dict[int, int]:
    """Each row's own cents, with a question about those that the totals do not prove."""
    columns = table.amount_positions()
    days: dict[Hashable, dict[date, list[RunningRow]]] = {}
    for entry in sorted(entries):
        days.setdefault((entry.who, columns[entry.row]), {}).setdefault(entry.day, []).append(entry)
    turns = [turn for own in days.values() for turn in pairwise(own.values())]
    restarts = any(after[0].cents < before[-1].cents for before, after in turns)
    unsure = set() if restarts else {entry.row for _, after in turns for entry in after}
    cents: dict[int, int] = {}
    for run in (run for own in days.values() for run in own.values()):
        rises = [after - before for before, after in pairwise([0, *(t.cents for t in run)])]
        if min(rises) < 0 or len({entry.ways for entry in run} - {()}) > 1:
            unsure.update(entry.row for entry in run)
        cents |= {t.row: t.cents if rise < 0 else rise for t, rise in zip(run, rises, strict=True)}
    unsure |= set(range(len(table))) - cents.keys()
    if _may_be_everyones(entries, columns):
        unsure = set(range(len(table)))
    if unsure:
        note = (
            "The log has only a running total. It was read as each patron's own for one gaming day "
            "and direction, which its figures do not bear out."
        )
        doubt(table, "the running total", note, sorted(unsure), _REMEDY)
    return cents


def _may_be_everyones(entries: Sequence[RunningRow], columns: Sequence[int]) -> bool:
    """Whether the total never falls from one patron's row to the next, as the whole log's would."""
    ordered = sorted(entries, key=lambda entry: (columns[entry.row], entry))
    changes = [
        after.cents >= before.cents
        for before, after in pairwise(ordered)
        if (columns[before.row], before.day) == (columns[after.row], after.day)
        if before.who != after.who
    ]
    return bool(changes) and all(changes)


def is_aggregate(table: Table) -> bool:
    return all(shows("aggregate", table.grid.fields[at].heading) for at in counted_columns(table))


def doubt_aggregates(table: Table, entries: Sequence[RunningRow]) -> None:
    """Ask about several timed aggregates of one patron's day: each may hold the one before."""
    columns = table.amount_positions()
    days = [(entry.who, entry.day, columns[entry.row]) for entry in entries]
    counts = Counter(days)
    if rows := [entry.row for entry, day in zip(entries, days, strict=True) if counts[day] > 1]:
        note = "A patron's aggregates of one day were added up, but may be a running total."
        doubt(table, "the aggregates", note, rows, _REMEDY)
