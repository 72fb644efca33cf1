"""The records that every bank's and processor's format is read into."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple, TypeAlias

from tieout.checks.plan.records import Movement
from tieout.core.dates import Period
from tieout.core.errors import Unreadable
from tieout.core.evidence import Evidence
from tieout.core.money import digits_of, from_units
from tieout.core.results import Finding
from tieout.core.words import fold
from tieout.intake.formats import id_key

Kind: TypeAlias = Literal[
    "return",  # a bank sent a whole payment back
    "batch",  # several returns, booked as one sum with no details
    "refusal",  # a return was itself sent back
    "contest",  # and that refusal was contested
    "failure",  # a processor never collected the payment
    "pending",  # or has not yet
    "refund",
    "debit",  # a statement's other money out, which may be a refund that we paid
    "dispute",
]

DOWNLOAD_AGAIN = "Download the file from the bank again"
_SHORTEST_TELLING = 8
_FILLERS = frozenset(("", "notprovided", "nonref", "noref", "notavailable", "na", "none", "null"))


class Returned(NamedTuple):
    """One returned item. Amounts are minor units and never negative."""

    origin: str
    """The kind of file: "NACHA file", "Stripe export"."""
    kind: Kind
    amount: int | None
    currency: str | None
    evidence: tuple[Evidence, ...]
    reason_code: str | None = None
    reason: str = ""
    removes: bool | None = True
    """Whether a receipt lost money. None where the file cannot say."""
    reference: str | None = None
    """The original payment's reference, as it is reported."""
    exact: tuple[str, ...] = ()
    """References that name this one payment."""
    standing: tuple[str, ...] = ()
    """References that come round with every payment: a mandate, a customer."""
    own_id: str | None = None
    """The bank's id for the return itself."""
    day: date | None = None
    """When the money went back."""
    collected: date | None = None
    """When the payment was collected."""
    perhaps_collected: date | None = None
    """A date that some banks copy from the payment, and others do not."""
    may_precede: bool = False
    """A rejection can be reported before the day on which the ledger dates its receipt."""
    payment: int | None = None
    """The payment's own size, where the item may be more or less."""
    exported: date | None = None
    """For an export of how payments now stand: the latest day that it knows of."""
    back: Movement | None = None
    """The money's return to us: a dispute won, a refund that failed."""
    text: str = ""
    """What a statement's line says, which may name the plan or the payer."""
    is_reversal: bool = False
    """A credit that cancels an earlier debit, which may have been a return."""

    @property
    def money(self) -> Decimal | None:
        return None if self.amount is None else from_units(self.amount, digits_of(self.currency))

    @property
    def name(self) -> str:
        known = (self.reference, *self.exact, *self.standing, self.own_id)
        return next(filter(None, known), self.evidence[0].place)


class Restoration(NamedTuple):
    """Money that came back after a refund, dispute or failure of the payment in `item`."""

    item: Returned
    why: str


class Collected(NamedTuple):
    """Money in: a payment that a processor took, or a credit on a bank's statement."""

    origin: str
    amount: int
    """Before any fee."""
    currency: str | None
    day: date
    evidence: tuple[Evidence, ...]
    exact: tuple[str, ...] = ()
    """References that name this one payment."""
    standing: tuple[str, ...] = ()
    """References that name its payer or plan: a customer, a mandate."""
    text: str = ""
    """What the payer or the bank wrote, with the payer's name."""
    own_id: str | None = None
    plan_id: str | None = None
    """What an export's own column gives as the plan."""
    is_banked: bool = False
    """It is on a bank's statement. The fields below are for such credits."""
    account: str = ""
    whole: int | None = None
    """The sum that was booked, where this is one of several payments in it."""
    may_be_batch: bool = False
    """Its code or its words suggest a deposit of several receipts."""
    paid_out_by: str | None = None
    """The processor or card acquirer that the line names."""
    may_be_own: bool = False
    """Its words suggest interest or a refund. It counts only where it fits a plan or a receipt."""

    @property
    def name(self) -> str:
        return next(filter(None, (*self.exact, self.own_id)), f"credit of {self.day}")


class Flow(NamedTuple):
    """A change in what a processor holds: a payment less its fee, a refund, or a payout."""

    day: date
    net: int
    currency: str | None
    evidence: tuple[Evidence, ...]
    own_id: str | None = None
    payout: str | None = None
    """The payout that it is part of, or that it is."""
    is_payout: bool = False
    refunded: int = 0
    """What went back later, on a day that the export does not give."""


class Balances(NamedTuple):
    """A statement's own totals, beside the sums of its lines."""

    opening: int
    credits: int
    debits: int
    closing: int
    currency: str | None
    evidence: tuple[Evidence, ...]

    @classmethod
    def of(
        cls,
        opening: int,
        amounts: Sequence[int],
        closing: int,
        currency: str | None,
        evidence: tuple[Evidence, ...],
    ) -> "Balances":
        credits = sum(amount for amount in amounts if amount > 0)
        debits = credits - sum(amounts)
        return cls(
            opening=opening,
            credits=credits,
            debits=debits,
            closing=closing,
            currency=currency,
            evidence=evidence,
        )

    @property
    def gap(self) -> int:
        """How far the closing balance is above what the lines make it."""
        return self.closing - (self.opening + self.credits - self.debits)


class BankFile(NamedTuple):
    """All that one bank's or processor's file says."""

    source: str
    origin: str
    items: tuple[Returned, ...]
    passed_over: tuple[str, ...] = ()
    """What else it holds, in words: "2 notices of change"."""
    findings: tuple[Finding, ...] = ()
    errors: tuple[Unreadable, ...] = ()
    restorations: tuple[Restoration, ...] = ()
    paid: frozenset[str] = frozenset()
    """The references of the payments that an export shows as collected."""
    exported: date | None = None
    """The latest day that an export knows of."""
    collected: tuple[Collected, ...] = ()
    flows: tuple[Flow, ...] = ()
    periods: tuple[Period, ...] = ()
    """The days for which it lists every line of the account."""
    balances: tuple[Balances, ...] = ()
    owners: Mapping[str, str] = {}
    """By an error's place, the plan id in that row."""
    debits: tuple[Returned, ...] = ()
    """A statement's other money out. One that `removes` says that it is a refund."""
    in_cents: "BankFile | None" = None
    """The other way to read an export whose amounts are all whole numbers."""

    def payments_quoted(self) -> set[str]:
        """The `id_key` of each reference to one payment that is too long to match by chance."""
        quoting: list[Returned | Collected] = [*self.items, *self.collected]
        return telling_keys(name for item in quoting for name in item.exact)


def telling_keys(references: Iterable[str]) -> set[str]:
    """The `id_key` of each reference that is too long to match by chance."""
    return {key for key in map(id_key, references) if len(key) >= _SHORTEST_TELLING}


def references(*texts: str | None) -> tuple[str, ...]:
    """The texts that are real references, and no blanks or fillers: in order, and once each."""
    stated = (text.strip() for text in texts if text)
    return tuple(dict.fromkeys(t for t in stated if fold(t) not in _FILLERS and t.strip("0")))


def first_reference(*texts: str | None) -> str | None:
    return next(iter(references(*texts)), None)


def wrong_total(stated: int, found: int, evidence: Evidence) -> Finding:
    message = (
        f"The file gives a total of {from_units(stated)} and its items come to "
        f"{from_units(found)}, {from_units(abs(stated - found))} apart."
    )
    return Finding("control_total", None, "action", message, (evidence,))
