"""The settings of the income rulebooks. The TOML files say what each one means."""

from decimal import Decimal
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from tieout.core.rulebooks import Rulebook, Rules

Percent = Annotated[Decimal, Field(ge=0, le=100)]
Amount = Annotated[Decimal, Field(ge=0)]
Days = Annotated[int, Field(ge=0, le=3660)]
Months = Annotated[int, Field(ge=0, le=36)]
MonthsOfAYear = Annotated[int, Field(ge=1, le=12)]
Years = Annotated[int, Field(ge=0, le=2)]
Treatment: TypeAlias = Literal["count", "leave_out"]


class Integrity(Rules):
    """The tolerances and legal rates by which a stub is tested."""

    min_ytd_days: Days
    full_time_hours: Annotated[Decimal, Field(gt=0, le=168)]
    most_hours: Annotated[Decimal, Field(gt=0, le=168)] = Decimal(112)
    pace_tolerance_percent: Percent
    ordinary_raise_percent: Percent = Decimal(8)
    tax_tolerance_percent: Percent
    social_security_percent: Percent
    medicare_percent: Percent
    additional_medicare_percent: Percent
    additional_medicare_above: Amount
    wage_base: dict[int, Amount]


class IncomeRulebook(Rulebook):
    """What every income rulebook has."""

    integrity: Integrity


class FlatRulebook(IncomeRulebook):
    """Judges each stub alone, by its year-to-date figures."""

    method: Literal["flat"]
    overtime_min_percent: Percent
    bonus_spread: Literal["year", "months_elapsed"]
    bonus_review_amount: Amount


class PaperRules(Rules):
    """How fresh the papers must be, and which may stand in for which."""

    guide: str
    max_stub_age_days: Days
    max_verification_age_days: Days = 120
    year_end_stub_replaces_w2: bool
    w2_estimate: Treatment = "leave_out"
    w2_tolerance_percent: Percent


class FixedBase(Rules):
    """The rules for a salary, or an hourly rate with steady hours."""

    guide: str
    w2_years: Years
    hours_tolerance: Amount
    months_paid: MonthsOfAYear
    seasonal_at: tuple[str, ...] = ()
    months_paid_at: dict[str, MonthsOfAYear] = Field(default_factory=dict)


class Averaging(Rules):
    """How pay that varies is averaged over its history."""

    guide: str
    w2_years: Years
    average: Literal["by_trend", "two_years", "lower_of_one_and_two_years"]
    earlier_years: Annotated[int, Field(ge=1, le=2)] = 2
    min_history_months: Months
    full_history_months: Months
    short_history: Treatment
    steep_fall_percent: Percent
    steep_fall: Treatment
    slight_fall: Literal["pool", "this_year"] = "this_year"
    earlier_fall_percent: Percent | None = None
    rise_percent: Amount | None = None
    steep_rise_percent: Amount | None = None


class VariableBase(Averaging):
    """The rules for hourly pay whose hours move."""

    take: Literal["average", "rate_times_hours"] = "average"
    cut_percent: Percent = Decimal(12)


class Seasoning(Rules):
    """A kind of pay that counts once it has been received for long enough."""

    guide: str
    min_history_months: Months


class SecondJob(Rules):
    """The history that a job needs when it is held beside another."""

    guide: str
    w2_years: Years
    main_job_too: bool
    min_history_months: Months
    full_history_months: Months = 24


class AgencyRulebook(IncomeRulebook):
    """Judges a borrower over all their papers."""

    method: Literal["agency"]
    bonus_paid: Literal["infer", "yearly", "through_the_year"]
    papers: PaperRules
    fixed_base: FixedBase
    variable_base: VariableBase
    variable_pay: Averaging
    second_job: SecondJob
    allowances: Seasoning = Seasoning(guide="B3-3.3-04", min_history_months=12)
    military: Seasoning = Seasoning(guide="B3-3.3-05", min_history_months=0)
    seasonal: Seasoning = Seasoning(guide="B3-3.3-08", min_history_months=24)
