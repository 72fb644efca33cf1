"""A spare column, which is one with no role, and the facts of its table by which it is judged."""

from collections.abc import Sequence
from typing import NamedTuple

from tieout.intake.formats import Formats
from tieout.tables.fields import SAMPLE, Field
from tieout.tables.matches import AMOUNT, Match, Printed
from tieout.tables.words import ALARMS, CODES, words_of

# What this share of the rows have is the norm, and the others are exceptions.
USUAL = 0.7
# A value that no more than this share of the rows have is rare.
RARE = 0.1
# A pattern in fewer rows or subjects than this may be chance.
FEWEST_PROVING = 3
SHORTEST_WORD, SHORTEST_REFERENCE = 4, 6
NO = frozenset(("n", "no", "false", "nein", "0"))
_MOST_SEARCHED = 10 * SAMPLE


class Doubt(NamedTuple):
    """What an unexplained column holds, and for each row whether it could change its money."""

    holds: str
    rows: Sequence[bool]


class Spare:
    """One spare column, beside the columns that have roles."""

    def __init__(self, at: int, printed: Printed, match: Match, formats: Formats) -> None:
        self.at, self.printed, self.match, self.formats = at, printed, match, formats
        self.field, self.spec = printed.fields[at], match.spec
        self.roles = roles = {name: printed.fields[own] for name, own in match.positions.items()}
        self.used = {*match.positions.values(), *match.in_parts}
        self.amount = roles.get(AMOUNT)
        self.owners = roles.get(self.spec.key.name) if self.spec.key else None
        self.parts = [printed.fields[part.position] for part in match.parts]
        self.coded = [(column, column.guess) for column in self.spec.columns if column.guess]
        # The spec's columns that say what kind a row is: those that the table has, and lacks.
        self.told_kinds = [(c, g) for c, g in self.coded if c.tells_kind and c.name in roles]
        self.untold_kinds = [(c, g) for c, g in self.coded if c.tells_kind and c.name not in roles]
        self.reads_prose = any(column.prose for column in self.spec.columns)
        # In a list of refunds, "Refund Clerk" tells of nothing more.
        needed = (roles[name] for need in self.spec.needs for name in need if name in roles)
        self.alarms = ALARMS.difference(*(field.words for field in needed))
        # A mark stands on some rows. Names in every row, as under "Stop", are none.
        self.is_alarm = self.says(self.alarms) and not _is_names(self.field)
        """Whether its heading says that something happened to a row."""

    def says(self, words: frozenset[str] | set[str]) -> bool:
        """Whether its heading has one of the words."""
        return not self.field.words.isdisjoint(words)

    def names_a_tender(self, text: str) -> bool:
        return any(guess(text) for column, guess in self.coded if column.spread)

    def is_constant_for_each_owner(self) -> bool:
        """Whether subjects have several rows, and each has one value here on all of them."""
        if self.owners is None or self.owners.is_unique:
            return False
        last = dict(zip(self.owners.cells, self.field.cells, strict=True))
        return list(map(last.__getitem__, self.owners.cells)) == self.field.cells


def alarming(field: Field) -> set[str]:
    """The values that say that something happened to their row."""
    few = field.values if len(field.values) <= _MOST_SEARCHED else field.sample
    return {value for value in few if not ALARMS.isdisjoint(words_of(value))}


def _is_names(field: Field) -> bool:
    is_text = field.holds == "words" and not field.words & CODES and not alarming(field)
    return is_text and all(len(cell) >= SHORTEST_REFERENCE for cell in field.values)
