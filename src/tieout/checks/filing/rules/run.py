"""What the cases of one run share."""

from datetime import date
from typing import NamedTuple

from tieout.checks.filing.rulebook import FilingRules


class Run(NamedTuple):
    rules: FilingRules
    as_at: date
    periods: tuple[tuple[str, str], ...] = ()
    """Each log, and the period that it covers."""
    floored: bool = False
    """Whether a log may have left out cash below the house's floor."""
