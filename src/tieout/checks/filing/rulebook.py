"""The filing rulebook."""

from collections.abc import Iterable
from datetime import date, time, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Literal, TypeAlias, get_args
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import Field, field_validator

from tieout.checks.filing.clock import Clock
from tieout.checks.filing.records import DIRECTIONS, Direction, PatronRecord
from tieout.core.evidence import Evidence
from tieout.core.money import to_units
from tieout.core.records import Record
from tieout.core.results import Finding, Severity
from tieout.core.rulebooks import Rulebook, Rules
from tieout.core.words import listed

Money: TypeAlias = Annotated[Decimal, Field(ge=0, decimal_places=2, max_digits=15)]
Days: TypeAlias = Annotated[int, Field(ge=0, le=36500)]
Defect: TypeAlias = Literal[
    "insufficient_information",
    "threshold_not_crossed",
    "window_misapplied",
    "identity_split",
    "missed_aggregation",
    "identification_gap",
    "type_miscode",
]
Element: TypeAlias = Literal[
    "full name",
    "date of birth",
    "residential address",
    "identification reference",
    "tax identification number",
    "patron account number",
]

DEFECTS: tuple[str, ...] = get_args(Defect)


class TypeRule(Rules):
    """How one type of transaction counts towards a report."""

    counts: Literal["cash_in", "cash_out", "both", "never", "exempt"]
    codes: tuple[int, ...] = ()
    usually_cash: bool = True
    often_not_cash: bool = False
    chips_at_a_table: bool = False
    hands_in: Literal["chips", "ticket", "check"] | None = None
    rule: str | None = None

    @property
    def directions(self) -> tuple[Direction, ...]:
        return tuple(way for way in DIRECTIONS if self.counts in (way, "both"))


class PatternRules(Rules):
    """When cash that stays under the threshold is shown as a pattern."""

    near_threshold: Money
    boundary_hours: int = Field(ge=0, le=12)
    span_days: Days
    least_days: int = Field(ge=2)
    least_daily: Money


class FilingRules(Rulebook):
    """The settings of a filing rulebook."""

    currency: str
    threshold: Money
    round_up: bool
    filing_days: Days | None = None
    correction_days: Days = 30
    identification: tuple[Element, ...]
    recompute: tuple[Defect, ...]
    gaming_day_start: time
    gaming_day_dated_by: Literal["start", "end"]
    time_zone: str
    id_max_age_days: Days
    link_keys: tuple[str, ...]
    log_floor: Money
    patterns: PatternRules
    types: dict[str, TypeRule]
    citations: dict[str, str]

    @field_validator("gaming_day_start", mode="before")
    @classmethod
    def _time_of_day(cls, value: object) -> time:
        text = str(value)
        try:
            start = time.fromisoformat(f"0{text}" if text[1:2] in (":", "") else text)
        except ValueError:
            raise ValueError('it must be a time of day such as "06:00"') from None
        if start.tzinfo:
            raise ValueError("it takes no offset; the zone is set by time_zone")
        return start

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            return name and ZoneInfo(name).key
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f'"{name}" is no zone name such as "America/Chicago"') from None

    @field_validator("link_keys")
    @classmethod
    def _known_parts(cls, keys: tuple[str, ...]) -> tuple[str, ...]:
        parts = PatronRecord._fields[1:]
        keys = tuple(key.replace(" ", "") for key in keys)
        for key in keys:
            if not set(key.split("+")).issubset(parts):
                raise ValueError(f'"{key}" may join only {listed(parts)}, with "+"')
        return keys

    @cached_property
    def clock(self) -> Clock:
        zone = ZoneInfo(self.time_zone) if self.time_zone else None
        return Clock(self.gaming_day_start, zone, self.gaming_day_dated_by == "end")

    @cached_property
    def limit(self) -> int:
        """The threshold in cents."""
        return to_units(self.threshold)

    @cached_property
    def house_settings(self) -> dict[str, str]:
        """The settings that the law leaves to the casino, in words, by their labels."""
        keys = (key.replace("+", " with ").replace("_", " ") for key in self.link_keys)
        return {
            "threshold": f"above {self.money(self.limit)} in one direction",
            "gaming day": f"from {self.clock.start:%H:%M}, "
            f"dated by its {'end' if self.clock.dated_by_end else 'start'}",
            "time zone": str(self.clock.zone or "") or "none, so times are taken as written",
            "ID is stale": f"after {self.id_max_age_days} days",
            "records link on": listed(keys, "or") or "nothing",
            "log floor": self.money(to_units(self.log_floor)) if self.log_floor else "none",
        }

    def on_clock(self, clock: Clock) -> "FilingRules":
        """The same rulebook, with the gaming day that a casino's own logs show."""
        rules = self.model_copy()
        vars(rules).pop("house_settings", None)
        vars(rules)["clock"] = clock
        return rules

    def due(self, day: date) -> date | None:
        """The due date of a report for this gaming day; None if the rulebook sets none."""
        return None if self.filing_days is None else day + timedelta(self.filing_days)

    def money(self, cents: int) -> str:
        figure = f"{abs(cents) // 100:,}.{abs(cents) % 100:02}"
        shown = f"${figure}" if self.currency == "USD" else f"{figure} {self.currency}"
        return f"-{shown}" if cents < 0 else shown

    def finding(
        self,
        code: str,
        message: str,
        evidence: Iterable[Evidence] = (),
        severity: Severity = "action",
    ) -> Finding:
        return Finding(
            code=code,
            rule=self.citations.get(code),
            severity=severity,
            message=message,
            evidence=tuple(evidence),
        )


class FilingRun(Record):
    """The rulebook and dates that a run judges its filings by."""

    rules: FilingRules
    as_at: date
    periods: tuple[tuple[str, str], ...] = ()
    """Each log, and the period that it covers."""
    floored: bool = False
    """Whether a log may have left out cash below the house's floor."""
