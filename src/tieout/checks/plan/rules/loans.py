"""Level-payment loans: interest for each period on the principal that is still out (A-8)."""

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor
from typing import NamedTuple

from tieout.checks.plan.records import Cadence, Terms
from tieout.core import limits

_HALF = Fraction(1, 2)
# A stated payment may miss the formula's by this share: an odd first period, or another day count.
_STATED_SLACK = Fraction(3, 100)


class Repayment(NamedTuple):
    """One row of an amortisation table."""

    amount: int
    interest: int
    owing: int
    """The principal that is still out after it."""


def rate_of(terms: Terms) -> Fraction:
    return _rate(terms.apr or Decimal(0), terms.cadence)


@lru_cache(maxsize=1024)
def _rate(apr: Decimal, cadence: Cadence) -> Fraction:
    """The rate for one period. A year has 12 months, 24 half-months, 52 weeks or 365 days."""
    if cadence.months or cadence.twice_monthly:
        share = Fraction(cadence.months, 12) or Fraction(1, 24)
    else:
        share = Fraction(cadence.days, 365 if cadence.days % 7 else 52 * 7)
    return Fraction(apr) / 100 * share


@lru_cache(maxsize=1024)
def _discount(rate: Fraction, periods: int) -> Fraction:
    return (1 + rate) ** -periods


def exact_payment(terms: Terms, periods: int) -> Fraction:
    """The level payment that repays the loan in this many periods, unrounded."""
    rate = rate_of(terms)
    discount = _discount(rate, periods)
    return ((terms.principal or 0) - (terms.balloon or 0) * discount) * rate / (1 - discount)


def level_payment(terms: Terms, rounding: str, received: Collection[int]) -> int:
    """The stated payment, or else the formula's. Receipts may show how that is rounded."""
    if terms.instalment_amount:
        return terms.instalment_amount
    exact = exact_payment(terms, terms.instalments or 1)
    ours = {"down": floor(exact), "nearest": floor(exact + _HALF), "up": ceil(exact)}[rounding]
    return next((way for way in (ours, floor(exact), ceil(exact)) if way in received), ours)


def payments(terms: Terms, level: int) -> list[int]:
    """Every instalment but the balloon. The last clears what the others leave."""
    count, balloon = terms.instalments, terms.balloon or 0
    if count and abs(level - exact_payment(terms, count)) > 1:
        # The lender's own figure rests on days that the export does not give.
        return [level] * count
    amounts = []
    for row in amortised(terms, [level] * (count or limits.INSTALMENTS)):
        amounts.append(level)
        if row.owing <= balloon and not (balloon and count):
            break
    amounts[-1] = max(level + row.owing - balloon, 0)
    return amounts


def amortised(terms: Terms, amounts: Sequence[int]) -> Iterator[Repayment]:
    """The amortisation table for these payments. Interest is rounded half up, in integers."""
    owing, (above, below) = terms.principal or 0, rate_of(terms).as_integer_ratio()
    for amount in amounts:
        interest = (2 * owing * above + below) // (2 * below)
        owing += interest - amount
        yield Repayment(amount=amount, interest=interest, owing=owing)


def owing_after(terms: Terms, amounts: Sequence[int]) -> int:
    rows = list(amortised(terms, amounts))
    return max(rows[-1].owing, 0) if rows else terms.principal or 0


def interest_on(owing: int, terms: Terms) -> int:
    return ceil(owing * rate_of(terms))


def is_out_of_line(terms: Terms) -> bool:
    """Whether the stated payment cannot be this loan's level payment."""
    stated = terms.instalment_amount
    if not stated:
        return False
    if not terms.instalments:
        return stated <= interest_on(terms.principal or 0, terms)
    return abs(stated - exact_payment(terms, terms.instalments)) > stated * _STATED_SLACK


def is_principal(balance: int, terms: Terms, amounts: Sequence[int], due: int, paid: int) -> bool:
    """Whether a system's balance is the principal that is out, which is what lenders show.

    `due` counts the instalments that have fallen due. Systems differ in how a part payment is
    split and whether unpaid interest is added, so each usual way is tried.
    """
    rows = list(amortised(terms, amounts))
    owing, part, met = terms.principal or 0, paid, 0
    for row in rows[:due]:
        if part < row.amount:
            break
        owing, part, met = row.owing, part - row.amount, met + 1
    unpaid_interest = sum(row.interest for row in rows[met:due])
    ways = [owing - part, owing - part + unpaid_interest]
    if met < len(rows):
        interest = rows[met].interest
        ways += [owing - max(part - interest, 0), owing - min(part, rows[met].amount - interest)]
    # What was paid ahead may have gone to later instalments, with their interest.
    for row in rows[met:]:
        if part < row.amount:
            ways.append(owing - max(part - row.interest, 0))
            break
        owing, part = row.owing, part - row.amount
    # Each period's interest may be rounded the other way.
    return any(abs(balance - max(way, 0)) <= due + 1 for way in ways)
