"""The records that say where each row and column of a file went. `tieout inspect` prints them."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from tieout.core.questions import Question
from tieout.tables.totals import Total

Part = Literal["used", "excluded", "not_data", "unassigned", "unread"]
PARTS: tuple[Part, ...] = get_args(Part)


class Fate(NamedTuple):
    """Why a row was not used."""

    part: Part
    rule: str


REPLACED = Fate("excluded", "a later export has the same row")


class TableDoubt(NamedTuple):
    """A question about a table, with the rows that it bears on and the way to settle it."""

    question: Question
    rows: Sequence[int] | None
    """The rows of its table that it concerns. None where it may concern any subject."""
    remedy: str


class ColumnAccount(NamedTuple):
    """What one column was taken to mean, and why."""

    heading: str
    meaning: str | None
    why: str
    samples: tuple[str, ...] = ()
    """A few of its values, masked."""


class FileAccount(NamedTuple):
    """How one file or sheet was read. A file that is no table has only the first few fields."""

    source: str
    read_as: str | None
    """The kind of table or paper. None where it was not read."""
    sheet: str | None = None
    check: str | None = None
    remark: str = ""
    """Why it was not read."""
    columns: Sequence[ColumnAccount] = ()
    rows: int = 0
    fates: Mapping[Fate, Sequence[int]] = {}
    """The lines of the rows that were not used. Every other row was."""
    totals: Sequence[Total] = ()
    doubts: Sequence[str] = ()
    pages: Mapping[int, str | None] = {}
    """What each page was read as."""

    @property
    def counts(self) -> dict[Part, int]:
        counts: dict[Part, int] = dict.fromkeys(PARTS, 0)
        for fate, lines in self.fates.items():
            counts[fate.part] += len(lines)
        counts["used"] = self.rows - sum(counts.values())
        return counts
