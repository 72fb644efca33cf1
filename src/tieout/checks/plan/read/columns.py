"""The servicer's tables. Their columns' names are in tables.toml."""

from dataclasses import replace
from pathlib import Path

from tieout.checks.plan.read import codes
from tieout.checks.plan.read.cadence_words import CADENCE_MEANINGS, guess_cadence
from tieout.checks.plan.read.ledger.figures import proved_in_ledger
from tieout.checks.plan.read.plans.figures import proved_columns
from tieout.checks.plan.read.plans.worded_terms import stated_with_cadence
from tieout.tables import load_specs
from tieout.tables.identifying import Rivalry


def _lists_endings(rivalry: Rivalry) -> bool:
    """Whether a table lists the plans' endings: it stands beside the plans, and is no more."""
    has_plans = any(other.spec.name == "plans" and other.complete for other in rivalry.others)
    is_plain = "ended_on" in rivalry.own.taken or rivalry.own.cued
    is_more = rivalry.best.complete and rivalry.best.spec.name != "account_notes"
    return has_plans and is_plain and not is_more


_SPECS = load_specs(
    Path(__file__).with_name("tables.toml"),
    {
        "cadence": (CADENCE_MEANINGS, guess_cadence),
        "system_status": (codes.STANDING_MEANINGS, codes.guess_standing),
        "status": (codes.ROW_MEANINGS, codes.guess_row),
        "type": (codes.TYPE_MEANINGS, codes.guess_type),
        "side": (codes.SIDE_MEANINGS, codes.guess_side),
        "method": ((), codes.guess_method),
        "rate_type": (codes.INTEREST_MEANINGS, codes.guess_interest),
        "accrual": (codes.INTEREST_MEANINGS, codes.guess_interest),
    },
)
_SPECS["plans"] = replace(_SPECS["plans"], proves=proved_columns, supplies=stated_with_cadence)
_SPECS["receipts"] = replace(_SPECS["receipts"], proves=proved_in_ledger)
_SPECS["endings"] = replace(_SPECS["endings"], claims=_lists_endings)
BOOK_TABLES = tuple(_SPECS.values())
PLANS, RECEIPTS, SCHEDULE, NOTES, AMENDMENTS, HOLIDAYS, ENDINGS = (
    _SPECS[name]
    for name in (
        "plans",
        "receipts",
        "schedule",
        "account_notes",
        "amendments",
        "holidays",
        "endings",
    )
)
