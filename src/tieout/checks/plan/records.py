"""An account as its sources state it. Money is in whole minor units (cents) throughout."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple, Protocol

from tieout.core.evidence import Evidence
from tieout.core.money import in_currency
from tieout.core.questions import Question
from tieout.core.records import Record
from tieout.core.results import Finding

# What a ledger row is. A map may give a status any of the first six meanings.
SETTLED = "settled"
REVERSED = "reversed"
FAILED = "failed"
PENDING = "pending"
FEE = "fee"
REFUND = "refund"
REVERSAL = "reversal"
"""A negative row that is marked as a reversal: the other half of a reversed receipt."""
CREDIT = "credit"
"""A discount, aid or a write-off: it settles instalments and is no money. Negative undoes one."""
UNKNOWN = "unknown"

WORD = re.compile(r"[^\W\d_]{2,}")
_DAYS_IN_A_MONTH = 30

# The numbers of the due items that are not instalments.
DOWN_PAYMENT = 0
FEE_ITEM = -1
BALLOON = -2
PAYOFF = -3
"""What was left of a plan that ended early by being paid, or of a loan that ended."""
_ITEM_NAMES = {
    DOWN_PAYMENT: "the down payment",
    FEE_ITEM: "a fee",
    BALLOON: "the balloon",
    PAYOFF: "the payoff",
}


class Quotable(Protocol):
    """A file that can quote its lines, so that a record need keep only their numbers."""

    def cite(self, line: int) -> Evidence: ...


class Quotations(NamedTuple):
    """A `Quotable` made from ready quotations, whose "lines" are counted from 0."""

    quotations: Sequence[Evidence]

    def cite(self, line: int) -> Evidence:
        return self.quotations[line]


class ValuePlace(Record):
    """Where a group of values stands: on one line, or each on the line that `lines` names."""

    source: Quotable
    line: int
    lines: Mapping[str, int] | None = None

    def cite(self, *names: str) -> tuple[Evidence, ...]:
        if not (stated := self.lines):
            return (self.source.cite(self.line),)
        lines = dict.fromkeys(stated[name] for name in names if name in stated)
        return tuple(map(self.source.cite, lines or (self.line,)))


class Cadence(NamedTuple):
    """The step between due dates, in months or in days. The other is zero."""

    months: int
    days: int
    twice_monthly: bool = False
    """On two fixed days of each month. `days` is then only about right."""
    on_days: tuple[int, ...] = ()
    """Those two days, where the plan names them."""

    @property
    def length(self) -> int:
        """About how many days a step takes."""
        return self.days or self.months * _DAYS_IN_A_MONTH

    def __str__(self) -> str:
        if self.twice_monthly:
            return "semimonthly"
        names = {(1, 0): "monthly", (3, 0): "quarterly", (0, 7): "weekly", (0, 14): "fortnightly"}
        step = f"{self.months} months" if self.months else f"{self.days} days"
        return names.get((self.months, self.days), f"every {step}")


SEMIMONTHLY = Cadence(months=0, days=15, twice_monthly=True)


class Terms(Record):
    """The plan as signed. None is a term that is not stated."""

    contract_total: int | None
    """All that is to be paid, with the down payment, the balloon and any interest."""
    instalments: int | None
    cadence: Cadence
    first_due: date
    down_payment: int | None = None
    down_due: date | None = None
    """When the down payment is due, if not with the first instalment."""
    grace_days: int | None = None
    """The late fee is due once arrears are older than this."""
    late_fee: int | None = None
    lapse_threshold: int | None = None
    cure_days: int | None = None
    """The plan lapses once arrears of `lapse_threshold` are older than this."""
    instalment_amount: int | None = None
    balloon: int | None = None
    """Paid at the end, and no part of the level instalments."""
    balloon_due: date | None = None
    principal: int | None = None
    """The amount lent, on which interest runs."""
    apr: Decimal | None = None
    """The yearly rate of interest, in percent."""
    ended_on: date | None = None
    """Nothing falls due after this day."""
    unworkable: str | None = None
    """What tieout cannot work out, in words: "a variable rate"."""

    @property
    def start(self) -> date:
        """When money first falls due."""
        down_due = self.down_due if self.down_payment else None
        return min(down_due or self.first_due, self.first_due)

    @property
    def is_loan(self) -> bool:
        """Whether the instalments come from a principal and a rate."""
        return bool(self.apr) and self.contract_total is None and self.principal is not None

    @property
    def has_no_end(self) -> bool:
        """Whether the plan runs until it is cancelled, as a membership does."""
        return self.contract_total is None and self.instalments is None and not self.is_loan

    @property
    def spread(self) -> int:
        """What a contract's total leaves for the level instalments."""
        return (self.contract_total or 0) - (self.down_payment or 0) - (self.balloon or 0)

    @property
    def has_fee(self) -> bool:
        """Whether a late fee can fall due. With no amount stated, grace days imply one."""
        return self.grace_days is not None if self.late_fee is None else self.late_fee > 0


class DueItem(Record, gc=False):
    """Something to be paid. `number` counts instalments from 1, or is DOWN_PAYMENT and so on."""

    number: int
    due: date
    amount: int

    @property
    def name(self) -> str:
        return item_name(self.number)


def item_name(number: int) -> str:
    return _ITEM_NAMES.get(number, f"instalment {number}")


class ScheduleRow(NamedTuple):
    """A row of a schedule table."""

    item: DueItem
    source: Quotable
    line: int


class PrintedSchedule(Record):
    """The schedule that the servicing system prints. It is compared, and never followed."""

    source: Quotable
    lines: list[int]
    items: list[tuple[date, int]]
    """The due date and the amount on each of those lines."""


class Amendment(NamedTuple):
    """A change of terms: new instalments, in place of those due from `effective`."""

    effective: date
    instalments: int | None
    """None changes the amount alone, as a rise in dues does."""
    amount: int
    evidence: tuple[Evidence, ...] = ()


class Holiday(NamedTuple):
    """A payment holiday: the instalments due from `effective` to `last` move to later dates."""

    effective: date
    last: date
    evidence: tuple[Evidence, ...] = ()


class LedgerRow(Record, gc=False):
    """A row of the ledger. `state` is what its printed `status` and its sign mean."""

    id: str
    day: date
    amount: int
    state: str
    status: str
    applied_to: int | None
    """The `DueItem.number` of the first item that the system put the money against."""
    method: str
    memo: str
    """The row's description. It goes to a reader only if it is not routine."""
    note: str
    """What someone wrote about the row."""
    reference: str
    source: Quotable
    line: int
    note_lines: tuple[int, ...] = ()
    """The lines under the row on which its note stands."""
    other_parts: int = 0
    """How much of `amount` went to fees, a surcharge or escrow. Never negative."""
    deposit: str = ""
    """The deposit or batch in which it was banked."""
    own_note: str | None = None
    """The note column's cell, where `note` has the free text of other columns after it."""

    def cite(self) -> Evidence:
        return self.source.cite(self.line)


class AccountNote(NamedTuple):
    """A note on the account."""

    text: str
    day: date | None
    evidence: tuple[Evidence, ...]
    own_text: str = ""
    """The note column's cell, where `text` has the free text of other columns after it."""


class SystemStanding(Record):
    """The servicing system's own figures for the plan. None, or a blank status, is not stated."""

    place: ValuePlace
    paid: int | None
    arrears: int | None
    status: str
    meaning: str | None
    """The status as one of our verdicts, or as plain late or not late."""
    next_amount: int | None = None
    """What the system expects on `next_due`."""
    next_due: date | None = None
    balance: int | None = None
    balance_may_be_due: bool = False
    """The table's balances look like what is due now, and not all that is left to pay."""


class Movement(NamedTuple):
    """Money that left a receipt (negative) or came back to it, as a bank or processor reports."""

    day: date | None
    amount: int
    why: str
    evidence: tuple[Evidence, ...]


class Claim(NamedTuple):
    """What a bank's file takes from one ledger row, known by its id and day."""

    receipt_id: str
    received: date
    movements: tuple[Movement, ...]
    question: Question | None = None
    """Set where a person must confirm that it is this row."""
    target: str | None = None
    """The answer to the question that means this row."""


class Unposted(NamedTuple):
    """Money that the bank or a processor collected for this plan, and its ledger lacks."""

    amount: int
    day: date
    origin: str
    """The kind of file that shows it."""
    evidence: tuple[Evidence, ...]
    may_be_surcharge: bool = False
    """It is the small gap that many receipts have, so it matters only to a payer who is behind."""


class Gap(NamedTuple):
    """A sign that some of an account's receipts are missing from the files."""

    reason: str
    is_certain: bool
    """Whether they are certainly missing, so that no standing is given."""


class Account(Record):
    """All that the sources state of one plan on one day."""

    plan_id: str
    sources: tuple[str, ...]
    as_at: date
    currency: str | None
    terms: Terms
    place: ValuePlace
    """Where the terms stand."""
    entries: tuple[LedgerRow, ...]
    """The ledger's rows, by date and then in the ledger's order."""
    system: SystemStanding | None = None
    notes: tuple[AccountNote, ...] = ()
    opening_paid: int | None = None
    """What was paid before the receipts start."""
    opening_date: date | None = None
    """Rows before this day are already in `opening_paid`."""
    supplied: tuple[ScheduleRow, ...] = ()
    """A schedule that replaces the computed one."""
    printed: PrintedSchedule | None = None
    changes: tuple[Amendment | Holiday, ...] = ()
    claims: tuple[Claim, ...] = ()
    """What the bank's files take from its receipts."""
    gap: Gap | None = None
    findings: tuple[Finding, ...] = ()
    """What was noticed while the sources were read."""
    day_first: bool | None = None
    """How its notes write 03/04."""
    payer_name: str | None = None
    unposted: tuple[Unposted, ...] = ()
    usual_words: frozenset[str] = frozenset()
    """Words that most memos of its book have, and so say nothing of one row."""

    def money(self, units: int) -> Decimal:
        """Minor units as an amount in the account's currency."""
        return in_currency(units, self.currency)
