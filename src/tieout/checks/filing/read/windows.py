"""Reads the hours that a draft says it added up."""

import re
from datetime import time

from tieout.core.words import fold

_HOUR = re.compile(r"(?i)\b(\d\d?)(?:[:.](\d\d))?\s?([ap])\.?m\b|\b(\d\d?)[:.](\d\d)\b|(midnight)")


def window_of(text: str, start: time) -> str:
    """The hours that it gives outrank what it calls itself."""
    hours = [_minutes(found) for found in _HOUR.finditer(text)]
    if not hours:
        name = fold(text)
        if name.startswith("calendar"):
            return "calendar_day" if start != time.min else "gaming_day"
        return "gaming_day" if re.match("(the)?(gaming|business)da", name) else "other"
    # A day that ends at 05:59 is the one that ends at 06:00.
    if len(hours) > 1 and (hours[0] - hours[1]) % 1440 > 1:
        return "other"
    if hours[0] == start.hour * 60 + start.minute:
        return "gaming_day"
    return "other" if hours[0] else "calendar_day"


def _minutes(found: re.Match[str]) -> int:
    hour, minute, half, plain_hour, plain_minute, _ = found.groups()
    if half:
        return (int(hour) % 12 + 12 * (half in "pP")) * 60 + int(minute or 0)
    return (int(plain_hour or 0) * 60 + int(plain_minute or 0)) % 1440
