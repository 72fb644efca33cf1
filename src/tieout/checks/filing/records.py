"""What the filing check reads. Text, tables and XML all become these. Money is in cents."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import Literal, NamedTuple, TypeAlias

from tieout.core.evidence import Evidence
from tieout.core.results import Finding

Direction: TypeAlias = Literal["cash_in", "cash_out"]
Quotes: TypeAlias = tuple[Evidence, ...]

DIRECTIONS: tuple[Direction, ...] = ("cash_in", "cash_out")
SPOKEN: dict[Direction, str] = {"cash_in": "cash in", "cash_out": "cash out"}


class Doubt(NamedTuple):
    """Why it is not known how a row counts, and the ways that it might, likeliest first."""

    subject: str
    note: str
    choices: tuple[tuple[Direction, ...], ...]


class Treatment(NamedTuple):
    """How a row counts. With a `doubt`, `directions` is only the likeliest way."""

    type: str
    """The rulebook's name for the row's type; empty when it has none."""
    directions: tuple[Direction, ...]
    reason: str = ""
    """Why it does not count."""
    doubt: Doubt | None = None

    def may_count(self, direction: Direction) -> bool:
        ways = self.doubt.choices if self.doubt else (self.directions,)
        return any(direction in way for way in ways)


class Transaction(NamedTuple):
    """One row of a log. `at` is on the casino's clock; `day` and `cents` are None if unknown."""

    id: str
    at: datetime | None
    day: date | None
    patron: str
    for_patron: str
    holders: tuple[str, ...]
    """The `id_key` of the records by and for which the cash was handled."""
    type: str
    cents: int | None
    treatment: Treatment
    source: str
    evidence: Quotes = ()
    location: str = ""
    flaw: str = ""
    """Why the day or the amount is unknown: "has no amount"."""
    ragged: bool = False
    copies: int = 1

    @property
    def label(self) -> str:
        if self.id:
            return self.id
        return f"the {self.type} row" + (f" at {self.at:%H:%M}" if self.at else "")


class Patron(NamedTuple):
    """One patron record. A value that is not stated is empty."""

    id: str
    date_of_birth: date | None = None
    id_number: str = ""
    tin: str = ""
    first_name: str = ""
    last_name: str = ""
    address: str = ""
    account_number: str = ""


class Identification(NamedTuple):
    """What is known of a report's person. An element absent from `stated` cannot be checked."""

    stated: Mapping[str, bool]
    holder: str = "The draft"
    evidence: Quotes = ()
    dated: bool = False
    """Whether the source has a place for `captured_on`."""
    captured_on: date | None = None
    captured_evidence: Quotes = ()


class DraftLine(NamedTuple):
    """A transaction as a draft lists it."""

    id: str
    type: str
    meaning: str
    cents: int | None
    evidence: Quotes


class Subtotal(NamedTuple):
    """What a FinCEN report gives under one detail code."""

    code: int
    cents: int
    evidence: Quotes


class Draft(NamedTuple):
    """One direction of one report. Only the text layout has `lines`, and only XML `subtotals`."""

    key: str
    id: str
    source: str
    patron: str | None
    day: date | None
    direction: Direction | None
    cents: int | None
    window: str | None = None
    lines: tuple[DraftLine, ...] | None = None
    subtotals: tuple[Subtotal, ...] = ()
    note: str | None = None
    filed_on: date | None = None
    sent: bool | None = None
    """Whether it has been filed; None where the source cannot say."""
    corrects: bool = False
    matched: str = ""
    """How `patron` was found, where the draft gives no patron id."""
    faults: tuple[Finding, ...] = ()
    """What is wrong with it on its face, without any log."""
    evidence: Mapping[str, Quotes] = {}
    """By result field."""

    def quotes(self, name: str) -> Quotes:
        return self.evidence.get(name, ())


def total_of(entries: Iterable[Transaction]) -> int:
    """The sum of the amounts that are known."""
    return sum([entry.cents or 0 for entry in entries])


def quotes_of(items: Iterable[Transaction | DraftLine | Subtotal]) -> Quotes:
    return tuple([quote for item in items for quote in item.evidence])
