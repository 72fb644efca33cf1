"""A way to read a table: which printed column is what, and on what ground."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from tieout.tables.arithmetic import Arithmetic
from tieout.tables.fields import Field
from tieout.tables.specs import TableSpec

AMOUNT = "amount"
"""The column into which amounts that are spread over several columns are gathered."""
_NO_ARITHMETIC = Arithmetic(frozenset(), ())


class Ground(IntEnum):
    """Why a column is taken for what it is, the firmest first."""

    MAP = 0
    JOIN = 1
    HEADING = 2
    CODES = 3
    HINT = 4
    MISFIT = 5
    CONTENT = 6
    ARITHMETIC = 7
    ROWS = 8
    NAMES = 9


_WEIGHTS = {
    Ground.MAP: 10,
    Ground.JOIN: 4,
    Ground.HEADING: 3,
    Ground.CODES: 2,
    Ground.HINT: 1.5,
    Ground.MISFIT: 1,
    Ground.CONTENT: 0.5,
    Ground.ARITHMETIC: 2,
    Ground.ROWS: 0.5,
    Ground.NAMES: 0.5,
}
_PARTS_WEIGHT, _CUE_WEIGHT = 3, 2
WHY = {
    Ground.MAP: "the map says so",
    Ground.JOIN: "its values name the same subjects as another table's",
    Ground.HEADING: "by its heading",
    Ground.CODES: "its values are known codes",
    Ground.HINT: "by a word of its heading, and its content",
    Ground.MISFIT: "by its heading, though its content is of another kind",
    Ground.CONTENT: "it is the only column of its kind",
    Ground.ARITHMETIC: "by what its figures are to the other columns'",
    Ground.ROWS: "its values name rows of another table, which say whose they are",
    Ground.NAMES: "each of its values goes with one name, and each name with one value",
}


class Offer(NamedTuple):
    """A printed column, at `position`, that could be the spec's column `name`. Best sorts first."""

    ground: Ground
    rank: int
    position: int
    name: str

    @property
    def is_firm(self) -> bool:
        """Whether a map, a join or a whole heading speaks for it."""
        return self.ground <= Ground.HEADING


class AmountPart(NamedTuple):
    """A column of amounts whose heading gives other columns' values: a tender, or a month."""

    position: int
    values: Mapping[str, str]
    """By the spec's column, the value that the heading gives."""
    beside: Mapping[str, int] = {}
    """By the spec's column, the printed columns that speak of this amount alone."""


class Match(NamedTuple):
    """A table read as one spec: the printed column that each of the spec's columns is."""

    spec: TableSpec
    taken: Mapping[str, Offer]
    """By the spec's column."""
    parts: tuple[AmountPart, ...] = ()
    titled: str | None = None
    """The date column that the title gives."""
    missing: tuple[str, ...] = ()
    """The needs that no column meets."""
    doubled: tuple[str, ...] = ()
    """The spec's columns whose heading is printed twice."""
    cued: bool = False
    """The title or a heading has one of the spec's cues."""
    ruled_out: bool = False
    """Its words or its money show that it is another kind of table."""
    presumes: bool = False
    """It is complete only because a needed column is `presumed`."""

    @property
    def positions(self) -> dict[str, int]:
        return {name: offer.position for name, offer in self.taken.items()}

    @property
    def key(self) -> Offer | None:
        """The column that says whose each row is, if one was taken."""
        return self.taken.get(self.spec.key.name) if self.spec.key else None

    @property
    def lacks_only_key(self) -> bool:
        return self.spec.key is not None and self.missing == (self.spec.key.name,)

    @property
    def in_parts(self) -> set[int]:
        """The positions of the printed columns that `parts` use."""
        return {at for part in self.parts for at in (part.position, *part.beside.values())}

    @property
    def complete(self) -> bool:
        return not self.missing and not self.ruled_out

    @property
    def score(self) -> float:
        weights = sum(_WEIGHTS[offer.ground] for offer in self.taken.values())
        return weights + _PARTS_WEIGHT * min(len(self.parts), 2) + _CUE_WEIGHT * self.cued

    @property
    def is_guess(self) -> bool:
        """Whether a column that the table needs has no heading that says what it is."""
        needed = self.spec.needed
        return any(not o.is_firm for name, o in self.taken.items() if name in needed)

    @property
    def lacks_cue(self) -> bool:
        return self.spec.needs_cue and not self.cued

    @property
    def merit(self) -> tuple[bool, bool, float, int]:
        """A sort key by which the better match is the greater."""
        ranks = sum(offer.rank for offer in self.taken.values())
        is_last = self.spec.last_resort or self.lacks_cue or self.presumes
        return self.complete, self.complete and not is_last, self.score, -ranks


class Printed(NamedTuple):
    """What is known of a table when its roles are decided. Headings alone may do."""

    fields: Sequence[Field]
    title: Sequence[str] = ()
    arithmetic: Arithmetic = _NO_ARITHMETIC
