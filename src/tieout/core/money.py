"""Exact money: `Decimal` in results, or whole minor units (cents) inside an engine."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from tieout.core.errors import BadValue

CENT = Decimal("0.01")
# ISO 4217 currencies whose minor unit is not two digits.
_DIGITS = {
    **dict.fromkeys(("BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW"), 0),
    **dict.fromkeys(("PYG", "RWF", "UGX", "VND", "VUV", "XAF", "XOF", "XPF"), 0),
    **dict.fromkeys(("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"), 3),
}
_MINOR_UNIT = {digits: Decimal(1).scaleb(-digits) for digits in (2, *_DIGITS.values())}


def digits_of(currency: str | None) -> int:
    """How many decimals the currency has; two when none is stated."""
    return _DIGITS.get(currency.upper(), 2) if currency else 2


def to_units(amount: Decimal, digits: int = 2) -> int:
    """The amount in minor units. A fraction of one is refused, never rounded away."""
    scaled = amount.scaleb(digits)
    units = int(scaled)
    if units != scaled:
        raise BadValue(f"{amount} has more than the currency's {digits} decimals")
    return units


def from_units(units: int, digits: int = 2) -> Decimal:
    return Decimal(units).scaleb(-digits)


# An account repeats a few amounts, in its schedule and in its receipts.
@lru_cache(maxsize=1024)
def in_currency(units: int, currency: str | None) -> Decimal:
    """Minor units as an amount with the currency's decimals."""
    return _MINOR_UNIT[digits_of(currency)] * units


def round_half_up(amount: Fraction | Decimal, digits: int = 2) -> Decimal:
    """Round an exact value once, with halves going away from zero."""
    scaled = Fraction(amount) * 10**digits
    units = int(abs(scaled) + Fraction(1, 2))
    return from_units(units if scaled >= 0 else -units, digits)
