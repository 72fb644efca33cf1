"""The time zone that a heading, a title or a cell names."""

import re
from contextlib import suppress
from datetime import UTC, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

_OFFSET = re.compile(r"(?:^|UTC|GMT)\s?([+\u2212-])(\d\d?)(?::?(\d\d))?\b")
_UTC = re.compile(r"(?i)(?<![a-z])(?:utc|gmt|zulu)(?![a-z])|(?<=[a-z])(?-i:Utc|UTC)|^Z$")
_NAME = re.compile(r"\b[A-Z][a-z]*[A-Z]?/[A-Z][A-Za-z_]+")
# People write EST all the year round, so each stands for its zone and not for one offset.
_US_ZONES = {
    "America/New_York": "E[SD]?T|(?i:eastern)",
    "America/Chicago": "C[SD]?T|(?i:central)",
    "America/Denver": "M[D]?T|(?i:mountain)",
    "America/Phoenix": "MST|(?i:arizona)",
    "America/Los_Angeles": "P[SD]?T|(?i:pacific)",
}


def zone_in(text: str) -> tzinfo | None:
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
