"""What a check concludes."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple, TypeAlias

from msgspec import field

from tieout.core.errors import Unreadable
from tieout.core.evidence import Evidence
from tieout.core.questions import TABLE, Answer, Question, Reading
from tieout.core.records import Record

Cell: TypeAlias = str | int | bool | Decimal | date | None
Value: TypeAlias = Cell | Sequence["Value"] | Mapping[str, "Value"]
Severity: TypeAlias = Literal["action", "info"]
Status: TypeAlias = Literal["unreadable", "undecided", "attention", "clear", "skipped"]

STATUSES: tuple[Status, ...] = ("unreadable", "undecided", "attention", "clear", "skipped")


class Finding(NamedTuple):
    """Something to look at. The message says what was expected, what was found, and the gap."""

    code: str
    rule: str | None
    severity: Severity
    message: str
    evidence: tuple[Evidence, ...] = ()


class Alternative(NamedTuple):
    """Another answer to an open question, and the fields that it would change.

    `question` is None for a doubt that no answer settles, such as a figure that reads two ways.
    """

    question: Question | None
    answer: Answer
    meaning: str
    fields: Mapping[str, Value]


class Row(Record, array_like=True):
    """A row of a section, with the quotations behind it."""

    cells: tuple[Cell, ...]
    evidence: tuple[Evidence, ...] = ()


class Section(Record, array_like=True):
    """A table on a worksheet or in a run's summary. `chart` names a column to draw as bars."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    note: str | None = None
    chart: str | None = None
    name: str | None = None
    """Marks a list in the summary that is taken away whole: as a sheet, or by `--list NAME`."""


class CellName(NamedTuple):
    """The name of a section's cell, as "earnings.2.current". A row past the last is a new one."""

    section: str
    row: int
    """From 1."""
    column: str

    @classmethod
    def of(cls, name: str) -> "CellName | None":
        found = re.fullmatch(r"(\w+)\.([1-9][0-9]{0,3})\.(\w+)", name)
        return found and cls(section=found[1], row=int(found[2]), column=found[3])


class RulebookStamp(NamedTuple):
    """Which rulebook a result was judged by."""

    name: str
    digest: str
    invented: bool = False


class Result(Record, kw_only=True):
    """One subject, checked. Amounts are `Decimal` with their currency's decimals."""

    check: str | None
    kind: str | None
    id: str
    """A label for people."""
    key: str
    """Unique in a run, and the same for the same subject in a later export."""
    sources: tuple[str, ...]
    headline: str = ""
    """The outcome in one short line, for the queue."""
    as_at: date | None = None
    currency: str | None = None
    rulebook: RulebookStamp | None = None
    fields: Mapping[str, Value] = field(default_factory=dict)
    evidence: Mapping[str, tuple[Evidence, ...]] = field(default_factory=dict)
    working: Mapping[str, str] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    readings: tuple[Reading, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    sections: tuple[Section, ...] = ()
    deadline: date | None = None
    at_stake: Decimal | None = None
    """The money that the findings concern. The queue is sorted by `deadline`, then by this."""
    correctable: tuple[str, ...] = ()
    """The fields that were read from the source, and that a person may correct. A section's title
    in lower case means its cells, each named as `CellName` says."""
    confidential: bool = False
    """Shown only to those who ask for it, and kept out of ordinary exports."""
    skipped: bool = False
    error: str | None = None

    @property
    def status(self) -> Status:
        if self.skipped:
            return "skipped"
        if self.error is not None:
            return "unreadable"
        if self.alternatives:
            return "undecided"
        if self.findings and any(finding.severity == "action" for finding in self.findings):
            return "attention"
        return "clear"

    def value_at(self, name: str) -> Value:
        """The value of a field, or of the section's cell that a `CellName` names."""
        if (cell := CellName.of(name)) is None:
            return self.fields.get(name)
        own = (part for part in self.sections if part.title.lower() == cell.section)
        cells = (
            value
            for part in own
            for row in part.rows[cell.row - 1 : cell.row]
            for column, value in zip(part.columns, row.cells, strict=True)
            if column.lower() == cell.column
        )
        return next(cells, None)


def unreadable(
    error: Unreadable,
    sources: tuple[str, ...],
    *,
    id: str,
    check: str | None = None,
    kind: str | None = None,
    key: str | None = None,
) -> Result:
    """The result for something that could not be checked."""
    return Result(
        check=check,
        kind=kind,
        id=id,
        key=key or f"file:{error.place}",
        sources=sources,
        headline=error.cause,
        error=str(error),
    )


def urgency(result: Result) -> tuple[int, date, Decimal]:
    """The queue's sort key: by status, then by deadline, then by the money at stake.

    A question about a table leads its status, since one answer settles many results.
    """
    deadline = date.min if result.kind == TABLE else result.deadline or date.max
    at_stake = abs(result.at_stake or Decimal(0))
    return STATUSES.index(result.status), deadline, -at_stake


def unique_key(key: str, seen: dict[str, int]) -> str:
    """The key, or "key#2" and so on if it was seen before: two files may hold one subject."""
    copy = seen[key] = seen.get(key, 0) + 1
    return key if copy == 1 else unique_key(f"{key}#{copy}", seen)
