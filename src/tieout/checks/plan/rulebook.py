"""The plan rulebook: a servicer's conventions."""

from decimal import Decimal
from typing import Literal

from pydantic import Field

from tieout.core.rulebooks import Rulebook


class PlanRules(Rulebook):
    """The settings of a plan rulebook. Each is explained in rulebooks/ipr-2026.toml."""

    check: Literal["plan"]
    rounding: Literal["down", "nearest", "up"]
    rounding_unit: Decimal = Field(ge=0, le=1_000_000)
    month_end: Literal["keep_day", "last_day", "drift"]
    amendment_starts: Literal["plan_dates", "effective_date"]
    due_today_is_arrears: bool
    receipts_pay_fees: bool
    payer_may_direct: bool
    tolerance: Decimal = Field(ge=0, le=1_000_000)
    late_start_days: int = Field(ge=0, le=36_500)
    loan_rounding: Literal["down", "nearest", "up"] = "nearest"
    balloon_falls: Literal["with_last", "after_last"] = "with_last"
    system_balance_is: Literal["all_to_pay", "due_now"] = "all_to_pay"
    banking_days: int = Field(default=7, ge=0, le=60)
    return_window_days: int = Field(ge=0, le=36_500)
    claim_window_days: int = Field(ge=0, le=36_500)
