"""What the filing check reads. Text, tables and XML all become these. Money is in cents."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime
from typing import Literal, NamedTuple, TypeAlias

from tieout.core.evidence import Evidence
from tieout.core.records import Record
from tieout.core.results import Finding
from tieout.tables import Table

Direction: TypeAlias = Literal["cash_in", "cash_out"]
Ways: TypeAlias = tuple[Direction, ...]
"""The directions in which a row counts: none, one, or both for an exchange."""
Quotes: TypeAlias = tuple[Evidence, ...]
CashKey: TypeAlias = tuple[str, date, Direction]
"""A person, a gaming day and a direction."""
FilingStatus: TypeAlias = Literal[
    "draft", "filed", "acknowledged", "rejected", "deleted", "amended", "superseded"
]
"""How far a report has come.

`amended` is only ever read: registers write it on an amendment or on its original.
"""

# The order in which a report passes through them.
STAGES = (None, "draft", "filed", "rejected", "acknowledged", "amended", "superseded", "deleted")
NOT_ON_FILE = ("rejected", "deleted")
DOLLAR = 100
"""A dollar in cents. A report rounds each of its amounts up to a whole dollar."""
DIRECTIONS: Ways = ("cash_in", "cash_out")
# The key of a record with no card begins with one of these.
NAMED, SEEN = "NAMED ", "SEEN "
DOCUMENTED = f"{SEEN}ID "
SPOKEN: dict[Direction, str] = {"cash_in": "cash in", "cash_out": "cash out"}
# The codes under which a FinCEN report gives its subtotals.
DETAIL_CODES: dict[Direction, dict[int, str]] = {
    "cash_in": {
        55: "deposits",
        46: "payments",
        23: "cash for a transfer",
        12: "instruments bought",
        14: "exchange",
        49: "prepaid access",
        18: "chips bought",
        21: "cash wagers",
        25: "bills into machines",
        997: "other",
    },
    "cash_out": {
        56: "withdrawals",
        30: "credit advanced",
        32: "cash from a transfer",
        13: "instruments cashed",
        15: "exchange",
        48: "prepaid access",
        28: "chips and tickets redeemed",
        31: "wagers paid",
        33: "travel and comps",
        34: "tournaments and promotions",
        998: "other",
    },
}


class RowEvidence:
    """A table's row as evidence. It is quoted and masked only when it is looked at."""

    __slots__ = ("_row", "_table")

    def __init__(self, table: Table, row: int) -> None:
        self._table, self._row = table, row

    def __iter__(self) -> Iterator[Evidence]:
        yield self._table.cite(self._row)

    def __repr__(self) -> str:
        return repr(tuple(self))


class CashDoubt(NamedTuple):
    """Why it is not known how a row counts, and the ways that it might, likeliest first."""

    subject: str
    note: str
    choices: tuple[Ways, ...]
    is_general: bool = False
    """Whether one answer settles it for every patron and day."""


class Ask(NamedTuple):
    """A question with the same id and the same answer in every result that it bears on."""

    kind: str
    subject: str
    note: str
    meanings: tuple[tuple[str, str], ...]
    """Each answer's label and what it means, likeliest first."""


class Proviso(NamedTuple):
    """A condition on a row: it counts only if the question has one of these answers."""

    ask: Ask
    labels: tuple[str, ...]
    otherwise: str
    """The reason that is shown when it does not count."""


class Treatment(NamedTuple):
    """How a row counts. With a `doubt`, `directions` is only the likeliest way."""

    type: str
    """The rulebook's name for the row's type; empty when it has none."""
    directions: Ways
    reason: str = ""
    """Why it does not count."""
    doubt: CashDoubt | None = None

    def may_count(self, direction: Direction) -> bool:
        if self.doubt is None:
            return direction in self.directions
        return any(direction in way for way in self.doubt.choices)


class Holders(Record, gc=False):
    """Who handled a row's cash, and for whom."""

    by: str
    """The card or name of whoever was at the counter, as it is shown. Empty for nobody."""
    on_behalf: str
    """Whom they acted for, as it is shown."""
    records: tuple[str, ...]
    """The key of each record: a card's `id_key`, or one made of a name or description."""
    people: tuple[str, ...] = ()
    """The key of each person, once."""
    acted_for: tuple[str, ...] = ()
    """Those of `people` who were not at the counter."""


class Transaction(Record):
    """One row of a log. `at` is on the casino's clock; `day` and `cents` are None if unknown."""

    id: str
    at: datetime | None
    day: date | None
    holders: Holders
    type: str
    cents: int | None
    treatment: Treatment
    source: str
    evidence: Quotes | RowEvidence = ()
    flaw: str = ""
    """Why the day or the amount is unknown: "has no amount"."""
    ragged: bool = False
    """Whether its line had too few or too many cells."""
    copies: int = 1
    """How many times the logs hold it."""
    provisos: tuple[Proviso, ...] = ()
    """The open questions on whose answers it depends whether the row counts."""

    @property
    def label(self) -> str:
        if self.id:
            return self.id
        return f"the {self.type} row" + (f" at {self.at:%H:%M}" if self.at else "")


class PatronRecord(NamedTuple):
    """One patron record. A value that is not stated is empty."""

    id: str
    date_of_birth: date | None = None
    id_number: str = ""
    tin: str = ""
    first_name: str = ""
    last_name: str = ""
    address: str = ""
    account_number: str = ""

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


class Identification(Record):
    """What is known of a person's identification."""

    stated: Mapping[str, bool]
    """Whether each element, such as "full name", is given. An absent one cannot be checked."""
    holder: str = "The draft"
    """What a message calls the source, such as "The patron record 5120"."""
    evidence: Quotes | RowEvidence = ()
    dated: bool = False
    """Whether the source has a place for `captured_on`."""
    captured_on: date | None = None
    captured_evidence: Quotes | RowEvidence = ()
    expires_on: date | None = None
    has_impossible_ssn: bool = False
    has_po_box: bool = False

    def with_noted(self, noted: "Identification | None") -> "Identification":
        """This identification, with what a log or a register notes of the ID.

        The noted ID was seen on the day, so its expiry outranks the patron list's.
        """
        if noted is None:
            return self
        return self._replace(
            evidence=(*noted.evidence, *self.evidence),
            expires_on=noted.expires_on or self.expires_on,
            has_impossible_ssn=self.has_impossible_ssn or noted.has_impossible_ssn,
            has_po_box=self.has_po_box or noted.has_po_box,
        )


class DraftLine(NamedTuple):
    """A transaction as a draft lists it."""

    id: str
    type: str
    meaning: str
    """The rulebook's name for `type`; empty when it has none."""
    cents: int | None
    evidence: Quotes


class Subtotal(NamedTuple):
    """What a FinCEN report gives under one detail code."""

    code: int
    cents: int
    evidence: Quotes


class MultipleBox(NamedTuple):
    """Item 3 of a FinCEN report, "multiple transactions", for one of its people."""

    name: str
    records: tuple[str, ...]
    ticked: bool
    evidence: Quotes


class Life(Record):
    """How far a report has come: its status, its dates, and its ties to other reports."""

    status: FilingStatus | None = None
    """None where the source cannot say whether it has gone."""
    filed_on: date | None = None
    bsa_id: str = ""
    corrects: bool = False
    """Whether it amends an earlier report."""
    prior: str = ""
    """The BSA ID or the id of the report that it corrects."""
    unknown_status: str = ""
    """A status that was given and is not known."""
    replaced_by: str = ""
    """The id of the later report that takes its place."""
    first_filed_on: date | None = None
    """For a correction, the filing date of the report that it corrects."""
    errors: tuple[Finding, ...] = ()
    """The errors that FinCEN's acknowledgement gives."""


class Draft(Record):
    """One direction of one report. Only the text layout has `lines`, and only XML `subtotals`."""

    key: str
    id: str
    source: str
    patron: str | None
    day: date | None
    direction: Direction | None
    cents: int | None
    patron_name: str | None = None
    life: Life = Life()
    window: str | None = None
    """What it says it added up: "gaming_day", "calendar_day" or "other"."""
    lines: tuple[DraftLine, ...] | None = None
    subtotals: tuple[Subtotal, ...] = ()
    boxes: tuple[MultipleBox, ...] = ()
    note: str | None = None
    matched: str = ""
    """How `patron` was found, where the draft gives no patron id."""
    noted: Identification | None = None
    """What a register's row says of the patron's ID, beside the patron list."""
    faults: tuple[Finding, ...] = ()
    """What is wrong with it on its face, without any log."""
    evidence: Mapping[str, Quotes | RowEvidence] = {}
    """The quotations behind each field of the result, by the field's name."""

    def quotes(self, name: str) -> Quotes:
        return tuple(self.evidence.get(name, ()))


class NamedDraft(Record):
    """A draft, and the records whose cash it reports."""

    draft: Draft
    records: tuple[str, ...]
    also: tuple[str, ...] = ()
    """Others whom it names, such as an agent."""
    identification: Identification | None = None
    """None where the draft has none of its own, so that the patron list's is checked."""
    remarks: tuple[Finding, ...] = ()
    obstacle: str | None = None
    """Why its total cannot be checked, such as a person who matches no record."""

    def with_life(self, life: Life) -> "NamedDraft":
        return self._replace(draft=self.draft._replace(life=life))


def is_card(record: str) -> bool:
    """Whether a record's key is a card or account number, and no name or description."""
    return not record.startswith((NAMED, SEEN))


def total_of(entries: Iterable[Transaction]) -> int:
    """The sum of the amounts that are known."""
    return sum([entry.cents or 0 for entry in entries])


def quotes_of(items: Iterable[Transaction | DraftLine | Subtotal]) -> Quotes:
    return tuple([quote for item in items for quote in item.evidence])


def in_order(entry: Transaction) -> tuple[datetime, str, str, int, str]:
    """A sort key that puts rows in order of time, and those with no time last."""
    return entry.at or datetime.max, entry.id, entry.type, entry.cents or 0, entry.holders.by
