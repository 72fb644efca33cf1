"""Dates a log of sessions, which has two times on each row under any headings, by the first."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta

from tieout.core.errors import BadValue
from tieout.intake.formats import Formats
from tieout.tables.fields import SAMPLE, Field
from tieout.tables.matches import Ground, Offer, Printed

_LONGEST = timedelta(hours=24)
_OF_A_MOMENT = ("timestamp", "time")


def start_of_session(printed: Printed, taken: Mapping[str, Offer]) -> dict[str, int]:
    """The position of each session's start as the timestamp, or nothing.

    It applies where the headings chose neither time, or took the day of one and the other's hour.
    """
    roles = {o.position: name for name, o in taken.items() if o.ground != Ground.CONTENT}
    stamps = [
        at
        for at, field in enumerate(printed.fields)
        if field.holds == "date" and ":" in field.sample[0]
        if roles.get(at, "time") in _OF_A_MOMENT
    ]
    chosen = [at for at in stamps if at in roles]
    is_dated = not {*_OF_A_MOMENT, "date", "gaming_day"}.isdisjoint(roles.values())
    if len(stamps) != len(_OF_A_MOMENT) or (is_dated and chosen != stamps):
        return {}
    orders = (stamps, stamps[::-1])
    starts = [a for a, b in orders if _ends(printed.fields[a], printed.fields[b])]
    return {"timestamp": starts[0]} if starts else {}


def _ends(start: Field, end: Field) -> bool:
    """Whether each time in `end` is within a day after its time in `start`."""
    pairs = [p for p in zip(start.cells[:SAMPLE], end.cells[:SAMPLE], strict=True) if p[1]]
    for formats in (Formats(lambda: False, lambda: None), Formats(lambda: True, lambda: None)):
        # Only one of the two may have a zone, and then they cannot be compared.
        with suppress(BadValue, TypeError):
            spans = (formats.timestamp(last) - formats.timestamp(first) for first, last in pairs)
            if all(timedelta(0) <= span < _LONGEST for span in spans):
                return True
    return False
