"""Parses the single values of a stub, whether a layout, a form or a person gives them."""

import re
from decimal import Decimal

from tieout.checks.income.classes import first_found
from tieout.checks.income.records import Frequency, RatePer
from tieout.core.errors import BadValue
from tieout.core.money import from_units
from tieout.core.words import fold
from tieout.intake.formats import Formats

# The first that is found wins: "biweekly" holds "weekly".
_FREQUENCY_WORDS: dict[Frequency, str] = {
    "biweekly": (
        r"biw(ee)?k(ly)?|fortnight(ly)?|(every)?(other|two|(?<!\d)2|second|alternate)week(s|ly)?"
    ),
    "semimonthly": r"(semi|half|(twice|2x|twotimes)\w{0,5})month(ly)?",
    "weekly": r"(?<!semi)(?<!tri)(?<!four)(?<!twice)(?<!4)weekly|(every|each)week",
    "monthly": r"(?<!bi)(?<!tri)monthly|(every|each)month",
}
# These are a frequency only where nothing else can be meant.
_SHORT_FORMS: dict[Frequency, str] = {
    "biweekly": r"^26|14days",
    "semimonthly": r"^24",
    "weekly": r"^(paid)?(per|oncea|onceper)?week|^52",
    "monthly": r"^(paid)?(per|oncea|onceper)?month|^12(?!week)",
}
_RATE_UNITS: dict[RatePer, str] = {
    "hourly": r"hour|\bhr(ly)?\b",
    "annual": r"annu|year|\byr\b",
    "daily": r"daily|\bday\b",
    "monthly": r"month|\bmo\b",
    "weekly": r"week|\bwk\b",
}


def frequency_in(text: str) -> tuple[Frequency, str] | None:
    """The frequency that the text names in words, and the rest of the text, folded."""
    folded = fold(text)
    for frequency, words in _FREQUENCY_WORDS.items():
        if re.search(words, folded):
            return frequency, re.sub(words, "", folded)
    return None


def parse_frequency(text: str) -> Frequency:
    if named := frequency_in(text):
        return named[0]
    if frequency := first_found(_SHORT_FORMS.items(), fold(text)):
        return frequency
    raise BadValue(
        f'"{text[:60]}" is not a pay frequency that tieout knows',
        "Write weekly, biweekly, semimonthly or monthly",
    )


def rate_per_in(text: str) -> RatePer | None:
    if named := frequency_in(text):
        return named[0]
    return first_found(_RATE_UNITS.items(), text.lower())


def parse_rate_per(text: str) -> RatePer:
    if unit := rate_per_in(text):
        return unit
    raise BadValue(
        f'"{text[:60]}" is not the unit of a rate', "Write hourly, annual or a pay frequency"
    )


def parse_pay(text: str, formats: Formats) -> Decimal:
    """An amount of pay, with its cents."""
    amount = from_units(formats.units(text))
    if amount < 0:
        raise BadValue(f'"{text}" is negative, and pay cannot be')
    return amount
