"""The reports that a run was given, by the cash that each one reports."""

from collections.abc import Sequence
from datetime import date

from tieout.checks.filing.records import CashKey, Draft, NamedDraft
from tieout.checks.filing.subjects.people import People

_GONE = ("deleted", "superseded")


class Supplied:
    """Finds the supplied reports for a person's day."""

    def __init__(self, people: People) -> None:
        self.at: dict[CashKey, list[Draft]] = {}
        """The reports that still stand, by person, gaming day and direction."""
        self._people = people
        self._has_repeats = False
        # The names of drafts with no place, by the person or else the day that they do give.
        self._unplaced: dict[str | date | None, list[str]] = {}

    def add(self, named: NamedDraft) -> None:
        draft = named.draft
        if draft.life.status in _GONE:
            return
        for place in self._places(draft, (*named.records, *named.also)):
            self._has_repeats = self._has_repeats or place in self.at
            self.at.setdefault(place, []).append(draft)
        if not (named.records and draft.day and draft.direction):
            self.add_unplaced(draft.id, draft.patron, draft.day)

    def add_unplaced(self, name: str, record: str | None, day: date | None = None) -> None:
        clue = self._people.person(record) if record else day
        self._unplaced.setdefault(clue, []).append(name)

    def unplaced(self, person: str, day: date) -> list[str]:
        """The drafts that may be this person's for this day."""
        return [*self._unplaced.get(person, ()), *self._unplaced.get(day, ())]

    def repeats_of(self, named: NamedDraft) -> list[Draft]:
        """The other drafts for the same person, day and direction."""
        is_alone = named.draft.life.status in _GONE or not self._has_repeats
        places = [] if is_alone else self._places(named.draft, named.records)
        return [other for place in places for other in self.at[place] if other is not named.draft]

    def _places(self, draft: Draft, records: Sequence[str]) -> list[CashKey]:
        if draft.day is None or draft.direction is None:
            return []
        people = dict.fromkeys(map(self._people.person, records))
        return [(person, draft.day, draft.direction) for person in people]
