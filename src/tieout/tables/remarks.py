"""Finds the remarks that a clerk typed into a column of something else, such as "chgbk"."""

import re
from collections import Counter

from tieout.tables.fields import Field, content_of
from tieout.tables.spare import (
    FEWEST_PROVING,
    RARE,
    SHORTEST_REFERENCE,
    SHORTEST_WORD,
    Spare,
    alarming,
)
from tieout.tables.spare_codes import is_harmless_step, only_answers
from tieout.tables.words import ALARMS, HARMLESS, may_be_short_for

_WORDY = re.compile(r"^\D{2,}$|[^\W\d]{2}\S*\s|\s[^\W\d]{2}")
_INITIALS = re.compile(r"[A-Z]{2,5}")
_END_OF_CODE = 3


def remarks_in(field: Field) -> frozenset[str]:
    """The column's rare cells that are words. A column of names has none."""
    wordy = set(filter(_WORDY.search, field.values))
    if not wordy or all(" " in cell and cell.istitle() for cell in field.sample):
        return frozenset()
    if innocent := _lettered_codes(field, wordy) | _initials(field, wordy):
        wordy -= innocent - alarming(field)
    rows = Counter(filter(wordy.__contains__, field.cells))
    most = max(RARE * len(field.cells), 1)
    return frozenset(cell for cell in wordy if rows[cell] <= most and content_of(cell) == "words")


def remarks_in_spare(column: Spare) -> frozenset[str]:
    """As `remarks_in`, less clerks' or branches' names and mere answers to the heading."""
    field, is_of_names = column.field, column.says(HARMLESS) or column.spec.register
    if not column.reads_prose or column.spec.closed or field.grouping:
        return frozenset()
    if field.holds == "words" and not field.is_sparse and (is_of_names or _names_owners(column)):
        return frozenset()
    found = remarks_in(field)
    is_step = found and is_harmless_step(column)
    return frozenset(cell for cell in found if not (is_step and only_answers(cell, field)))


def _names_owners(column: Spare) -> bool:
    """Whether each subject has one value on all its rows, and most have one of their own."""
    subjects = len(column.owners.values) if column.owners else 0
    is_varied = len(column.field.values) > max(subjects / 2, FEWEST_PROVING - 1)
    return is_varied and column.is_constant_for_each_owner()


def _lettered_codes(field: Field, wordy: set[str]) -> set[str]:
    """The wordy cells that are random codes, all letters by chance: as long as the other codes."""
    codes = [cell for cell in field.sample if cell not in wordy]
    lengths = set(map(len, codes))
    is_lettered = any(letter.isalpha() for code in codes for letter in code[-_END_OF_CODE:])
    is_random = is_lettered and len(lengths) == 1 and min(lengths) >= SHORTEST_REFERENCE
    return {cell for cell in wordy if is_random and len(cell) in lengths and cell.isalpha()}


def _initials(field: Field, wordy: set[str]) -> set[str]:
    """The wordy cells that are only another clerk's initials, in a column of initials."""
    if not (all(field.cells) and all(map(_INITIALS.fullmatch, field.sample))):
        return set()
    return {c for c in wordy if len(c) < SHORTEST_WORD and not may_be_short_for(c.lower(), ALARMS)}
