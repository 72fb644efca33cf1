"""Rates of pay: what a period pays, and what a stub or a verification says that the job pays."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tieout.checks.income.amounts import shown
from tieout.checks.income.months import PERIODS_A_YEAR, WEEKS_A_YEAR
from tieout.checks.income.records import Verification
from tieout.checks.income.rules.job import Job
from tieout.checks.income.statement import Statement, evidence_of, value_of
from tieout.core.evidence import Evidence
from tieout.core.money import round_half_up

_TIMES_A_YEAR: dict[str, int] = {
    "year": 1,
    "annual": 1,
    "month": 12,
    "week": WEEKS_A_YEAR,
    **{str(frequency): count for frequency, count in PERIODS_A_YEAR.items()},
}
# A rate this near to whole cents is those cents, blurred by dividing pay by hours.
_NEAR_A_CENT = Fraction(1, 2000)


class CurrentPay(NamedTuple):
    """Base pay as it is now."""

    yearly: Fraction
    """For twelve months of it. Zero for an hourly rate whose hours are not given."""
    working: str
    evidence: tuple[Evidence, ...]
    pays: int | None = None
    """How many pays make up `yearly`. None for a rate that is only stated."""
    hourly: Fraction | None = None
    by_the_year: bool = False
    """It is stated as a year's pay, so no unpaid months are to be taken from it."""
    verified: bool = False
    """A verification states it."""


def rate_shown(rate: Fraction) -> Decimal:
    """An hourly rate for a worksheet: in cents, unless it really has more decimals."""
    cents = round_half_up(rate)
    return cents if abs(rate - Fraction(cents)) < _NEAR_A_CENT else round_half_up(rate, 4)


def stated_rates(job: Job) -> Iterator[CurrentPay]:
    """The rates that the verification and the latest stub state, in that order."""
    if job.verification and (verified := _verified(job.verification)):
        yield verified
    if job.latest and (printed := _printed(job, job.latest)):
        yield printed


def _verified(verification: Verification) -> CurrentPay | None:
    rate, per, hours = verification.rate, verification.rate_per, verification.weekly_hours
    if not (rate and rate.value and per):
        return None
    if per.value == "hourly" and hours:
        working = f"{rate.value:,} an hour x {shown(Fraction(hours.value), 2)} hours a week x 52"
        yearly, evidence = (
            Fraction(rate.value * hours.value) * WEEKS_A_YEAR,
            evidence_of(rate, per, hours),
        )
        return CurrentPay(yearly, working, evidence, hourly=Fraction(rate.value), verified=True)
    stated = _stated(rate.value, per.value, evidence_of(rate, per))
    return stated and stated._replace(verified=True)


def _printed(job: Job, statement: Statement) -> CurrentPay | None:
    stub = statement.stub
    if stub.contract and stub.contract.value.amount:
        return _stated(stub.contract.value.amount, "year", stub.contract.evidence)
    unit: str | None = stub.pay_rate_unit
    if unit == "period":
        unit = value_of(job.frequency(statement))
    return _stated(stub.pay_rate.value, unit, stub.pay_rate.evidence) if stub.pay_rate else None


def _stated(rate: Decimal, unit: str | None, evidence: tuple[Evidence, ...]) -> CurrentPay | None:
    if unit in ("hour", "hourly"):
        return CurrentPay(Fraction(0), f"{rate:,} an hour", evidence, hourly=Fraction(rate))
    if unit not in _TIMES_A_YEAR:
        return None
    if (count := _TIMES_A_YEAR[unit]) == 1:
        return CurrentPay(Fraction(rate), f"{rate:,} a year", evidence, by_the_year=True)
    each = unit if unit in PERIODS_A_YEAR else f"a {unit}"
    return CurrentPay(Fraction(rate) * count, f"{rate:,} {each} x {count}", evidence)
