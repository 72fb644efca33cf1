"""The reports that a run was given, by the cash that each one reports."""

from collections.abc import Sequence
from datetime import date
from typing import TypeAlias

from tieout.checks.filing.records import Direction, Draft
from tieout.checks.filing.subjects.books import NamedDraft
from tieout.checks.filing.subjects.register import Register

Place: TypeAlias = tuple[str, date, Direction]
"""A person, a gaming day and a direction."""


class Supplied:
    def __init__(self, register: Register) -> None:
        self.at: dict[Place, list[Draft]] = {}
        self._register = register
        # The names of drafts with no place, by the person or else the day that they do give.
        self._unplaced: dict[str | date | None, list[str]] = {}

    def add(self, named: NamedDraft) -> None:
        draft = named.draft
        for place in self._places(draft, (*named.records, *named.also)):
            self.at.setdefault(place, []).append(draft)
        if not (named.records and draft.day and draft.direction):
            self.add_unplaced(draft.id, draft.patron, draft.day)

    def add_unplaced(self, name: str, record: str | None, day: date | None = None) -> None:
        clue = self._register.person(record) if record else day
        self._unplaced.setdefault(clue, []).append(name)

    def unplaced(self, person: str, day: date) -> list[str]:
        """The drafts that may be this person's for this day."""
        return [*self._unplaced.get(person, ()), *self._unplaced.get(day, ())]

    def repeats_of(self, named: NamedDraft) -> list[Draft]:
        places = self._places(named.draft, named.records)
        return [other for place in places for other in self.at[place] if other is not named.draft]

    def _places(self, draft: Draft, records: Sequence[str]) -> list[Place]:
        if draft.day is None or draft.direction is None:
            return []
        people = dict.fromkeys(map(self._register.person, records))
        return [(person, draft.day, draft.direction) for person in people]
