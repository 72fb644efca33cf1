"""The arithmetic of a payment plan under `ipr-2026`, in cents, written apart from the check."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from tieout.core.dates import add_months

DOWN = "DOWN"
POSTED = "POSTED"

_DAYS = {"weekly": 7, "fortnightly": 14}


class SampleInstalment(NamedTuple):
    """A payment that falls due, in cents."""

    label: str
    due: date
    amount: int


class SampleAmendment(NamedTuple):
    """New terms from a date: so many instalments of `amount` cents."""

    effective: date
    instalments: int
    amount: int


class SampleTerms(NamedTuple):
    """An invented plan's contract, in cents."""

    total: int
    down: int
    down_due: date
    instalments: int
    cadence: str
    first_due: date
    grace_days: int
    late_fee: int
    lapse_threshold: int
    cure_days: int

    @property
    def instalment(self) -> int:
        return (self.total - self.down) // self.instalments

    def due(self, number: int) -> date:
        if self.cadence in _DAYS:
            return self.first_due + timedelta(_DAYS[self.cadence] * (number - 1))
        return add_months(self.first_due, number - 1)

    def schedule(self, amendment: SampleAmendment | None = None) -> list[SampleInstalment]:
        amounts = [self.instalment] * (self.instalments - 1)
        amounts.append(self.total - self.down - sum(amounts))
        if amendment:
            kept = [a for n, a in enumerate(amounts, 1) if self.due(n) < amendment.effective]
            amounts = kept + [amendment.amount] * amendment.instalments
        instalments = (
            SampleInstalment(str(n), self.due(n), amount) for n, amount in enumerate(amounts, 1)
        )
        return [SampleInstalment(DOWN, self.down_due, self.down), *instalments]


class SampleReceipt(NamedTuple):
    """A ledger row. `lost` is the part of it that only its note shows not to have stayed."""

    id: str
    received: date
    amount: int
    method: str
    status: str = POSTED
    applied_to: str = "-"
    memo: str = ""
    note: str = ""
    lost: int = 0

    @property
    def booked(self) -> int:
        return self.amount if self.status == POSTED else 0

    @property
    def kept(self) -> int:
        return self.booked - self.lost


class TrueStanding(NamedTuple):
    """Where an invented account really stands, in cents."""

    paid: int
    arrears: int
    days_past_due: int
    next_due: SampleInstalment | None
    """The first instalment not paid in full, with the balance that is left on it."""
    verdict: str


def first_unpaid(schedule: Sequence[SampleInstalment], paid: int) -> SampleInstalment | None:
    for item in schedule:
        if paid < item.amount:
            return item._replace(amount=item.amount - paid)
        paid -= item.amount
    return None


def standing(
    terms: SampleTerms, schedule: Sequence[SampleInstalment], paid: int, as_at: date
) -> TrueStanding:
    fallen_due = sum(item.amount for item in schedule if item.due <= as_at)
    arrears = max(0, fallen_due - paid)
    unpaid = first_unpaid(schedule, paid)
    days = (as_at - unpaid.due).days if arrears and unpaid else 0
    if arrears >= terms.lapse_threshold and days > terms.cure_days:
        verdict = "LAPSED"
    elif arrears:
        verdict = "FEE-DUE" if days > terms.grace_days else "IN-ARREARS"
    else:
        verdict = "AHEAD" if paid > fallen_due else "CURRENT"
    return TrueStanding(paid, arrears, days, unpaid, verdict)


def cited(schedule: Sequence[SampleInstalment], entries: Sequence[SampleReceipt]) -> list[str]:
    """The ids of rows that lost money, or whose money reaches another item than they name."""
    ids = []
    paid = 0
    for entry in entries:
        reached = first_unpaid(schedule, paid)
        if entry.lost or (entry.kept and reached and reached.label != entry.applied_to):
            ids.append(entry.id)
        paid += entry.kept
    return ids
