"""Counts a row once, however many exports hold it."""

from collections import Counter
from collections.abc import Hashable, Sequence
from datetime import datetime

from tieout.checks.filing.read.treatment import VOIDED
from tieout.checks.filing.records import Doubt, Transaction
from tieout.core.words import fold
from tieout.intake.formats import id_key


def merged(entries: Sequence[Transaction]) -> list[Transaction]:
    """The distinct entries in order of time. An id alone does not make two rows the same."""
    if len({(entry.at, entry.cents) for entry in entries}) < len(entries):
        entries = _distinct(entries)
    return sorted(entries, key=_in_order)


def _in_order(entry: Transaction) -> tuple[datetime, str, str, int]:
    return entry.at or datetime.max, entry.id, entry.type, entry.cents or 0


def _distinct(entries: Sequence[Transaction]) -> list[Transaction]:
    alike: dict[Hashable, list[Transaction]] = {}
    seen: Counter[Hashable] = Counter()
    for entry in entries:
        kind = entry.treatment.type or fold(entry.type)
        facts: Hashable = (id_key(entry.id), entry.at, entry.day, entry.holders, kind, entry.cents)
        if not entry.id:
            # With no id, two equal rows of one export are two transactions.
            seen[entry.source, facts] += 1
            facts = (facts, seen[entry.source, facts])
        kept = alike.setdefault(facts, [])
        for position, earlier in enumerate(kept):
            if one := _as_one(earlier, entry):
                kept[position] = one
                break
        else:
            kept.append(entry)
    return [entry for kept in alike.values() for entry in kept]


def _as_one(first: Transaction, second: Transaction) -> Transaction | None:
    if first.location and second.location and fold(first.location) != fold(second.location):
        return None
    treatment = first.treatment
    if treatment.directions != second.treatment.directions:
        voided, live = sorted((treatment, second.treatment), key=lambda t: t.reason != VOIDED)
        if voided.reason != VOIDED or first.source == second.source:
            return None
        note = "one export marks the row void and another does not"
        doubt = Doubt(f"the id {first.label}", note, ((), live.directions))
        treatment = voided._replace(doubt=doubt)
    return first._replace(
        treatment=treatment, evidence=first.evidence + second.evidence, copies=first.copies + 1
    )
