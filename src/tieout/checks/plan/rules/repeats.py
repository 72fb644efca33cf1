"""Rows that post one payment twice, known by a repeated id or reference."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from tieout.checks.plan.read.codes import is_payment_id
from tieout.checks.plan.records import (
    FAILED,
    REFUND,
    REVERSAL,
    REVERSED,
    SETTLED,
    Account,
    LedgerRow,
)
from tieout.intake.formats import id_key

_ID = attrgetter("id")
# With fewer references than this, one that repeats does not stand out.
_FEWEST_REFERENCES = 4


class RepeatedRow(NamedTuple):
    """Two rows, by position, that post one payment or (if not `certain`) may do so."""

    row: int
    twin: int
    shared: str
    """What they have in common: "the reference pi_1"."""
    certain: bool


def has_repeated_id(entries: Sequence[LedgerRow]) -> bool:
    return len(set(map(_ID, entries))) < len(entries)


def is_split(parts: Sequence[LedgerRow]) -> bool:
    """Whether they are one receipt in one file, with a row for each way in which it was paid."""
    first = parts[0]
    receipt = (first.id, first.day, first.source, SETTLED)
    is_one = all((part.id, part.day, part.source, part.state) == receipt for part in parts)
    return is_one and len({part.method.casefold() for part in parts} - {""}) == len(parts)


def find_repeats(account: Account) -> list[RepeatedRow]:
    entries = account.entries
    references = [entry.reference for entry in entries if entry.reference]
    if not has_repeated_id(entries) and len(set(references)) == len(references):
        return []
    repeats: dict[int, RepeatedRow] = {}
    for rows in _groups(entries, [entry.id for entry in entries]):
        shared = f"the id {entries[rows[0]].id}"
        for row, twin in _postings(entries, rows):
            repeats[row] = RepeatedRow(
                row=row, twin=twin, shared=shared, certain=entries[row].day == entries[twin].day
            )
    # Where every other row has a reference of its own, the one that repeats is no mandate's.
    is_exception = len(set(references)) + 1 == len(references) >= _FEWEST_REFERENCES
    for rows in _groups(entries, [entry.reference for entry in entries]):
        reference = entries[rows[0]].reference
        span = (entries[rows[-1]].day - entries[rows[0]].day).days
        certain = is_payment_id(reference) or span == 0
        is_suspect = certain or is_exception or span * 2 < account.terms.cadence.length
        if is_suspect and id_key(reference) != id_key(account.plan_id):
            for row, twin in _postings(entries, rows):
                if row not in repeats or not repeats[row].certain:
                    repeats[row] = RepeatedRow(
                        row=row, twin=twin, shared=f"the reference {reference}", certain=certain
                    )
    return sorted(repeats.values())


def _groups(entries: Sequence[LedgerRow], keys: Sequence[str]) -> Iterator[list[int]]:
    """The groups of rows with one key and one amount. Unequal rows are parts of one payment."""
    groups = defaultdict(list)
    for row, (entry, key) in enumerate(zip(entries, keys, strict=True)):
        if key:
            groups[id_key(key), abs(entry.amount)].append(row)
    repeated = (rows for rows in groups.values() if len(rows) > 1)
    return (rows for rows in repeated if not is_split([entries[row] for row in rows]))


def _postings(entries: Sequence[LedgerRow], rows: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Each repeated row with its twin. A payment posted again after its reversal is no repeat."""
    standing: list[int] = []
    for row in rows:
        entry = entries[row]
        if entry.state == SETTLED:
            if standing:
                yield row, standing[0]
            standing.append(row)
        elif standing and entry.state in (REFUND, REVERSAL):
            standing.pop()
        elif standing and entry.state in (REVERSED, FAILED) and entry.id == entries[standing[0]].id:
            # A later export of the same row, with its final status.
            yield standing.pop(0), row
