"""Adds up amounts, and words them for a worksheet."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from tieout.core.money import round_half_up

ZERO = Decimal("0.00")


def total(amounts: Iterable[Decimal | None]) -> Decimal:
    """The sum of the amounts, leaving out any that is None."""
    return sum((amount for amount in amounts if amount is not None), ZERO)


def difference(found: Decimal, expected: Decimal) -> str:
    """How far `found` is from `expected`, in words: "12.50 more"."""
    return f"{abs(found - expected):,} {'more' if found > expected else 'less'}"


def shown(number: Fraction, digits: int = 4) -> str:
    """A fraction for a worksheet: 5.5, 7.7419. The sums use the exact value."""
    return f"{round_half_up(number, digits).normalize():,f}"
