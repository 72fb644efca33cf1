"""Joins the records of one person."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from operator import attrgetter

from tieout.checks.filing.read.placeholders import (
    STAND_IN_BIRTHS,
    is_masked,
    is_real_number,
    is_stated,
)
from tieout.checks.filing.records import PatronRecord, is_card
from tieout.core.graphs import connected
from tieout.core.words import fold
from tieout.intake.formats import id_key

IDENTIFIERS = {
    "TIN": ("tin",),
    "ID number": ("id_number",),
    "name and birth date": ("date_of_birth", "last_name", "first_name"),
}
"""What singles a person out, with the parts of a record that hold it."""

_DIGITS = re.compile(r"(\d+)")


def key_of(patron: PatronRecord, parts: Iterable[str]) -> tuple[object, ...] | None:
    """The record's values for these parts; None if any is blank or a placeholder."""
    values: list[object] = []
    for part in parts:
        value = getattr(patron, part)
        if part == "date_of_birth":
            value = value not in STAND_IN_BIRTHS and value
        elif part in ("id_number", "tin", "account_number"):
            value = value and is_real_number(value) and id_key(fold(value))
        else:
            value = is_stated(value) and not is_masked(value) and fold(value)
        if not value:
            return None
        values.append(value)
    return tuple(values)


def link(patrons: Sequence[PatronRecord], keys: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """For the `id_key` of each record that has a link, all of its person's ids, lowest first."""
    spellings: dict[str, str] = {}
    sharing: dict[object, list[str]] = {}
    for key in keys:
        parts = key.split("+")
        for patron in alike(patrons, parts):
            if values := key_of(patron, parts):
                record = spellings.setdefault(id_key(patron.id), patron.id)
                sharing.setdefault((key, values), []).append(record)
    groups = (
        tuple(sorted(ids, key=lambda record: (not is_card(record), in_number_order(record))))
        for ids in connected(sharing.values())
        if ids[1:]
    )
    return {id_key(record): group for group in groups for record in group}


def alike(patrons: Sequence[PatronRecord], parts: Sequence[str]) -> list[PatronRecord]:
    """The few records that roughly share these parts with another, and so need a closer look."""

    def column(part: str) -> Iterable[object]:
        values = map(attrgetter(part), patrons)
        return values if part == "date_of_birth" else [fold(text).lstrip("0") for text in values]

    keys = list(zip(*map(column, parts), strict=True))
    counts = Counter(keys)
    return [p for p, key in zip(patrons, keys, strict=True) if counts[key] > 1 and all(key)]


def in_number_order(record: str) -> list[tuple[int, str]]:
    """A sort key that puts P9 before P10."""
    parts = (part.lstrip("0") for part in _DIGITS.split(record.upper()))
    return [(len(part) if part.isdigit() else 0, part) for part in parts]
