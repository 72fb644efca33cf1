"""What a rulebook makes of one stub."""

from decimal import Decimal
from typing import NamedTuple

from tieout.core.results import Finding, Section


class Estimate(NamedTuple):
    income: Decimal | None
    working: str
    needs_review: bool
    review_working: str
    findings: tuple[Finding, ...] = ()
    sections: tuple[Section, ...] = ()
    left_out: Decimal | None = None
    """The monthly pay that was not counted."""
