"""Time zones, and which gaming day an instant belongs to."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cached_property
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from tieout.core.dates import ONE_DAY
from tieout.core.errors import BadValue

_OFFSET = re.compile(r"(?:^|UTC|GMT)\s?([+\u2212-])(\d\d?)(?::?(\d\d))?\b")
_UTC = re.compile(r"(?i)(?<![a-z])(?:utc|gmt|zulu)(?![a-z])|(?<=[a-z])(?-i:Utc|UTC)|^Z$|\(Z\)")
_NAME = re.compile(r"\b[A-Z][a-z]*[A-Z]?/[A-Z][A-Za-z_]+")
# People write EST all the year round, so each stands for its zone and not for one offset.
_US_ZONES = {
    "America/New_York": "E[SD]?T|(?i:eastern)",
    "America/Chicago": "C[SD]?T|(?i:central)",
    "America/Denver": "MD?T|(?i:mountain)",
    "America/Phoenix": "MST|(?i:arizona)",
    "America/Los_Angeles": "P[SD]?T|(?i:pacific)",
}


class ZoneNeeded(BadValue):
    """Raised for times that must be converted while the casino's zone is not set."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause}, and the casino's time zone is not set",
            "Give the zone, as in --set filing.time_zone=America/Los_Angeles",
        )


@dataclass(frozen=True)
class Clock:
    """When the casino's gaming day starts, and in which zone.

    A gaming day follows the wall clock, so it has 23 or 25 hours when the clocks change.
    """

    start: time
    zone: ZoneInfo | None = None
    dated_by_end: bool = False
    """Whether a gaming day bears the date on which it ends."""

    @cached_property
    def lead(self) -> timedelta:
        """The time from a date's midnight to the start of the gaming day that bears the date."""
        lead = datetime.combine(date.min, self.start) - datetime.min
        return lead - ONE_DAY if self.dated_by_end and lead else lead

    def opens(self, day: date) -> datetime:
        return datetime.combine(day, time.min) + self.lead

    def closes(self, day: date) -> datetime:
        return self.opens(day + ONE_DAY)

    def place(self, moment: datetime) -> tuple[datetime, date]:
        """The moment on the casino's wall clock, and its gaming day."""
        if moment.tzinfo is None:
            return moment, (moment - self.lead).date()
        if self.zone is None and not moment.utcoffset():
            raise ZoneNeeded("its times are in UTC")
        local = moment.astimezone(self.zone) if self.zone else moment
        wall = local.replace(tzinfo=None)
        day = (wall - self.lead).date()
        # A day that began within the hour that is repeated goes on when the clocks fall back.
        if (
            local.fold
            and self.closes(day).replace(tzinfo=self.zone).timestamp() <= local.timestamp()
        ):
            day += ONE_DAY
        return wall, day

    def place_all(
        self, moments: list[datetime | None], *, zoned: bool
    ) -> tuple[list[datetime | None], list[date | None]]:
        """As `place`, for a whole column. Equal days share one object, to save memory."""
        shared: dict[date, date] = {}
        if zoned:
            placed = [self.place(moment) if moment else None for moment in moments]
            days = (pair and pair[1] for pair in placed)
            moments = [pair and pair[0] for pair in placed]
            return moments, [day and shared.setdefault(day, day) for day in days]
        lead, share = self.lead, shared.setdefault
        return moments, [moment and share(day := (moment - lead).date(), day) for moment in moments]

    def with_lead(self, lead: timedelta) -> "Clock":
        """A clock in the same zone whose gaming day starts this long after midnight."""
        return Clock((datetime.min + lead % ONE_DAY).time(), self.zone, lead < timedelta(0))

    def within(self, day: date, clock_time: time) -> datetime:
        """The moment at which the gaming day's clock shows this time."""
        opens = self.opens(day)
        moment = datetime.combine(opens.date(), clock_time.replace(tzinfo=None))
        return moment if moment >= opens else moment + ONE_DAY

    def span(self, day: date) -> str:
        """The gaming day's start and end, in words."""
        return f"{self.opens(day):%Y-%m-%d %H:%M} to {self.closes(day):%Y-%m-%d %H:%M}"


def zone_in(text: str) -> tzinfo | None:
    """The zone that a heading, a title or a cell names."""
    if found := _OFFSET.search(text):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        with suppress(ValueError):
            return timezone(offset if found[1] == "+" else -offset)
    if _UTC.search(text):
        return UTC
    for name in _NAME.findall(text):
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            return ZoneInfo(name)
    for name, words in _US_ZONES.items():
        if re.search(rf"(?<![A-Za-z])(?:{words})(?![A-Za-z])", text):
            return ZoneInfo(name)
    return None
