"""Reads how often instalments fall due, from a cell's words."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from tieout.checks.plan.read.codes import NAMES
from tieout.checks.plan.records import (
    SEMIMONTHLY,
    Cadence,
)
from tieout.core.errors import BadValue
from tieout.core.words import fold
from tieout.intake.dates import dates_in
from tieout.tables.words import CodeNames

CADENCE_MEANINGS = tuple(NAMES["cadence"])

_CADENCE_NAMES = CodeNames.of(NAMES["cadence"])
_LONGEST_TERMS = 80
_TWO_DAYS = re.compile(
    r"(?i)\b(\d\d?)(?:st|nd|rd|th)? ?(?:and|&|/|\+|,) ?(?:the )?"
    r"(?:(\d\d?)(?:st|nd|rd|th)?\b|last|eom)"
)
_TWICE_A_MONTH = re.compile(
    r"(?:2x|2times|twice|2)(?:a|per|each)mo(?:nth)?|(?:2x|x2)mo(?:nth(?:ly)?)?"
)
_LAST_DAY = 31
_CADENCES = {
    "daily": Cadence(0, 1),
    "weekly": Cadence(0, 7),
    "fortnightly": Cadence(0, 14),
    "semimonthly": SEMIMONTHLY,
    "monthly": Cadence(1, 0),
    "quarterly": Cadence(3, 0),
    "half-yearly": Cadence(6, 0),
    "yearly": Cadence(12, 0),
}
_TIMES_A_YEAR = re.compile(r"(\d\d)(?:x|times)?(?:a|per)?(?:yr|year|annum|pays)")
_BY_TIMES_A_YEAR = {12: "monthly", 24: "semimonthly", 26: "fortnightly", 52: "weekly"}
_NUMBERS = {"two": 2, "three": 3, "four": 4, "six": 6}
_STEP = re.compile(rf"([1-9]\d{{0,2}}|{'|'.join(_NUMBERS)})(day|week|month|wk|mo|mth|w|m)(?:s|ly)?")
_DUE_DAY = re.compile(r"(?i)\s*\(.*\)$|\s+on\s.*|\s+(?:payments?|instal+ments?|billing|plan)$")
_COUNTED = re.compile(r"(?i)([1-9]\d{0,2}) +((?:week|month)ly) +(?:payments|instal+ments)")
_SUM = r"[$€£] ?\d[\d,.]*|\d[\d,]*\.\d\d"
_TIMES = r"(?P<instalments>[1-9]\d{0,2}) ?(?:[x×@]|(?:payments|pmts|instal+ments) (?:of|at|@))"
_LASTING = r"(?:,? (?:[x×] ?|for )(?P<instalments>[1-9]\d{0,2}(?: [a-z]+)?))?"
_TERMS = (
    re.compile(rf"(?i){_TIMES} ?(?P<instalment_amount>{_SUM}|\d+)[ ,/]+(?:a )?(?P<cadence>.+)"),
    re.compile(
        rf"(?i)(?P<instalment_amount>{_SUM}|\d\d+(?= ?/| (?:per|a|every) ))[ /]+(?:a )?"
        rf"(?P<cadence>.+?){_LASTING}"
    ),
    re.compile(rf"(?i)(?P<cadence>\D+?)[ ,:@-]+(?P<instalment_amount>{_SUM}){_LASTING}"),
    re.compile(
        r"(?i)(?P<instalments>[1-9]\d{0,2}) (?P<cadence>\S+) (?:payments|pmts|instal+ments) of "
        rf"(?P<instalment_amount>{_SUM}|\d+)"
    ),
)
# "4 weekly" is a step, and "50 weekly" a sum or a count.
_LONGEST_STEP = 13
_EVERY = re.compile(r"^(?:every|each|per)")


def guess_cadence(text: str) -> str | None:
    try:
        return str(parse_cadence(terms_in(text).get("cadence", text)))
    except BadValue:
        return None


@lru_cache(maxsize=4096)
def terms_in(text: str) -> Mapping[str, str]:
    """The terms that a cell such as "$100 weekly" or "6 x 50.00 monthly" states, by column."""
    is_pace = text[:1].isdigit() and _TIMES_A_YEAR.fullmatch(fold(text))
    forms = _TERMS if len(text) <= _LONGEST_TERMS and not is_pace else ()
    for found in filter(None, (form.fullmatch(text) for form in forms)):
        with suppress(BadValue):
            parse_cadence(found["cadence"])
            return {name: value for name, value in found.groupdict().items() if value}
    return {}


def twice_monthly_in(text: str) -> Cadence | None:
    """The cadence of a text that names two days of the month: "5th and 20th"."""
    days = _TWO_DAYS.search(text)
    if not days or dates_in(text) or text.replace("/", "").isdigit():
        return None
    first, second = int(days[1]), int(days[2] or _LAST_DAY)
    # "26/27" is a season.
    are_days = 0 < first < second - 1 < _LAST_DAY
    return SEMIMONTHLY._replace(on_days=(first, second)) if are_days else None


def counted_cadence(text: str) -> tuple[int, Cadence] | None:
    """The number and the cadence in "6 monthly payments", which may also mean every 6 months."""
    found = _COUNTED.fullmatch(text)
    return (int(found[1]), parse_cadence(found[2])) if found else None


def possible_cadences(text: str) -> list[Cadence]:
    """The cadences that an unclear text, such as "bi-monthly", may mean. Empty for any other."""
    if counted := counted_cadence(text):
        count, cadence = counted
        stretched = Cadence(months=count * cadence.months, days=count * cadence.days)
        return list(dict.fromkeys((cadence, stretched)))
    return list(map(parse_cadence, NAMES["open_cadence"].get(fold(text), ())))


@lru_cache(maxsize=256)
def parse_cadence(text: str) -> Cadence:
    if on_days := twice_monthly_in(text):
        return on_days
    if _COUNTED.fullmatch(text):
        raise BadValue(
            f'"{text}" may say how many payments there are, or how far apart',
            "Name its cadence with --map",
        )
    if (times := _TIMES_A_YEAR.fullmatch(fold(text))) and int(times[1]) in _BY_TIMES_A_YEAR:
        return _CADENCES[_BY_TIMES_A_YEAR[int(times[1])]]
    if _TWICE_A_MONTH.fullmatch(fold(text)):
        return SEMIMONTHLY
    plain = _DUE_DAY.sub("", text)
    step = _EVERY.sub("", fold(plain))
    if name := _CADENCE_NAMES.whole(plain) or _CADENCE_NAMES.whole(step):
        return _CADENCES[name]
    if (found := _STEP.fullmatch(step)) and not re.search(_SUM, plain):
        count, unit = _NUMBERS.get(found[1]) or int(found[1]), found[2][0]
        if count <= _LONGEST_STEP or not step.endswith("ly"):
            days = count * (7 if unit == "w" else 1)
            return Cadence(count, 0) if unit == "m" else Cadence(0, days)
    raise BadValue(
        f'"{text[:60]}" is not a cadence',
        'Use weekly, fortnightly, monthly, quarterly or "every N days", or name it with --map',
    )
