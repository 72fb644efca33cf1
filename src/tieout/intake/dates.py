"""Parses dates and times in the usual spellings, and finds dates in running text."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from functools import cache, lru_cache

from tieout.core.errors import BadValue

MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
MONTHS = {
    name[:length]: number
    for number, name in enumerate(MONTH_NAMES, 1)
    for length in range(3, len(name) + 1)
}
# Goes before a month's name in a pattern for running text, where "may" is a verb too.
NOT_THE_VERB = r"(?!may\s+(?:be|have|not|bounce|come|still|yet|need|well|get|go|also|want)\b)"

# German, Spanish, French, Dutch, Italian, Portuguese, Swedish and Polish, accented or not.
_OTHER_NAMES = (
    "januar jänner enero ene janvier janv januari gennaio gen janeiro styczeń styczen",
    "februar febrero février fevrier févr fevr fév februari febbraio fevereiro fev luty",
    "märz marz mär mrz marzo mars maart mrt março marzec",
    "abril abr avril avr aprile kwiecień kwiecien",
    "mai mayo mei maggio mag maio maj",
    "juni junio juin giugno giu junho czerwiec",
    "juli julio juillet juil luglio lug julho lipiec",
    "agosto ago août aout augustus augusti sierpień sierpien",
    "septiembre septembre settembre setembro wrzesień wrzesien",
    "oktober okt octubre octobre ottobre ott outubro październik pazdziernik",
    "noviembre novembre novembro listopad",
    "dezember dez diciembre dic décembre decembre déc dicembre dezembro grudzień grudzien",
)
MONTHS_IN_ANY_LANGUAGE = MONTHS | {
    name: number for number, names in enumerate(_OTHER_NAMES, 1) for name in names.split()
}

YEAR = re.compile(r"(?<!\d)(19[89]\d|20[0-4]\d)(?!\d)")
"""Finds a year of our time in any text. The 2080 hours of a working year are none."""

WEEKDAY = "(?:mon|tues?|wed(?:s|nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
_WEEKDAY = re.compile(rf"^{WEEKDAY}\.?,?\s+", re.IGNORECASE)
_TIME = re.compile(
    r"""(?:^|(?<=\d)T|,?\s(?:at\s)?)
        (?P<hour>\d{1,2})(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?
                          |(?=\s?[ap](?:\.\s?)?m))
        \s?(?:(?P<half>[ap])(?:\.\s?)?m\.?)?
        \s?(?P<zone>Z|UTC|GMT|[ECMP][SD]T|(?:UTC|GMT)?\s?[+-]\d\d?(?::?\d\d)?)?$""",
    re.VERBOSE | re.IGNORECASE,
)
_PARTS = re.compile(r"\d+(?:st|nd|rd|th)?|[^\W\d_]+", re.IGNORECASE)
_SEPARATORS = re.compile(r"[\w\s,./'’–-]+")
_ISO_DATE = re.compile(r"(?:19|20)[0-9]{2}-[0-9]{2}-[0-9]{2}")
_UNIX_TIME = re.compile(r"1\d{9}(?:\d{3})?")
_PAIRS_AT_END = re.compile(r"\B(?=(?:\d\d)+$)")
_SERIAL = re.compile(r"[1-7]\d{4}(?:[.,]\d+)?")
# With two decimals it may as well be minutes past midnight.
_FRACTION = re.compile(r"0[.,](?:\d|\d{3,20})")
# It looks behind only after the first digit, which makes a search several times as fast.
_NUMERIC = re.compile(r"(\d(?<![\d./-]\d)\d?)[./-](\d\d?)[./-](?:\d{4}|\d\d)(?!\d)")

# These pieces are for verbose patterns that ignore case. The first lookahead is only for speed.
MONTH = rf"""(?={"|".join(name[:3] for name in MONTH_NAMES)})
    (?:{"|".join(sorted(MONTHS, key=len, reverse=True))})(?![^\W\d])\.?"""
DAY = r"\d\d?(?:st|nd|rd|th)?"
_OTHER_MONTH = "|".join(sorted(MONTHS_IN_ANY_LANGUAGE.keys() - MONTHS))
WHOLE_DATE = rf"""(?: \d{{4}}[-/.]\d\d?[-/.]\d\d?
    | \d\d?(?:/\d\d?/|-\d\d?-|\.\d\d?\.)(?:\d{{4}}|\d\d)
    | {DAY}(?:-{MONTH}-|{MONTH})(?:\d{{4}}|\d\d)
    | {DAY}(?:\.?\ (?:of\ )?|-)?{MONTH},?[\ -]?\d{{4}}
    | {MONTH}[\ -]?{DAY}(?:[,.]\ ?|[\ -])\d{{4}}
    | \d\d?\.?\ (?:de\ )?(?:{_OTHER_MONTH})\.?\ (?:de\ )?\d{{4}} )"""
_IN_TEXT = rf"\b(?: {WHOLE_DATE} | {DAY}\.?\ (?:of\ )?{MONTH} | {MONTH}(?:\ |(?<=\.)){DAY} )(?!\d)"
_IN_NOTES = rf"{_IN_TEXT} | \b\d\d?/\d\d?\b | \b{DAY}-{MONTH}"
_EXCEL_EPOCH = datetime(1899, 12, 30)
_US_ZONES = {"E": -5, "C": -6, "M": -7, "P": -8}
_LONGEST, _LONGEST_QUOTED = 80, 60
_YEARS = range(1900, 2200)
_LATEST_TWO_DIGIT_YEAR = 2069


class AmbiguousDate(BadValue):
    """A date such as 03/04/2026, which the file's order of day and month must settle."""


# A folder of files holds the same few hundred days over and over.
@lru_cache(maxsize=16_384)
def parse_date(text: str, day_first: bool | None = None, *, birth: bool = False) -> date:
    """The date as written, without any time. `birth` puts a two-digit year in the past."""
    if _ISO_DATE.fullmatch(text):
        with suppress(ValueError):
            return date.fromisoformat(text)
    return _parse(text, day_first, birth)[0]


def parse_timestamp(text: str, day_first: bool | None = None) -> datetime:
    """A date with its time of day. It has a zone only where the text gives one."""
    if _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(text[:10]), UTC)
    day, clock = _parse(text, day_first, birth=False)
    if clock is None:
        raise BadValue(f'"{text}" has no time of day', "Export the times as well as the dates")
    return datetime.combine(day, clock)


@lru_cache(maxsize=131_072)
def parse_time(text: str) -> time:
    """A time of day, alone or after a date. Alone, it may be 0930 or a fraction of a day."""
    if _FRACTION.fullmatch(text):
        return _from_serial(text).time()
    is_military = text.isdecimal() and len("930") <= len(text) <= len("093000")
    found = _TIME.fullmatch(_PAIRS_AT_END.sub(":", text) if is_military else text)
    try:
        return _clock(found) if found else parse_timestamp(text, day_first=None).timetz()
    except AmbiguousDate:
        return parse_timestamp(text, day_first=True).timetz()
    except ValueError as error:
        raise BadValue(f'"{text[:_LONGEST_QUOTED]}" is not a time of day') from error


def dates_in(text: str, *, short: bool = False) -> list[str]:
    """What is written as a date in running text. One with a month's name may lack its year.

    `short` also takes what a clerk's note would mean as one: 9/14 and 14-Sep.
    """
    return _compiled(_IN_NOTES if short else _IN_TEXT).findall(text)


def without_dates(text: str) -> str:
    """The text without its dates, short ones too, so that their digits pass for no amount."""
    return _compiled(_IN_NOTES).sub("", text)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compiles on first use: these patterns are slow to compile, and many runs need neither."""
    return re.compile(pattern, re.VERBOSE | re.IGNORECASE)


def settle_day_order(texts: Iterable[str]) -> bool | None:
    """Whether the day comes first, where the numeric dates in these texts all agree."""
    orders = set()
    for text in texts:
        for first, second in _NUMERIC.findall(text):
            if (int(first) > 12) != (int(second) > 12):
                orders.add(int(first) > 12)
    return orders.pop() if len(orders) == 1 else None


def _parse(text: str, day_first: bool | None, birth: bool) -> tuple[date, time | None]:
    rest = _WEEKDAY.sub("", " ".join(text[:_LONGEST].split()).lstrip("'"))
    try:
        if _SERIAL.fullmatch(rest):
            moment = _from_serial(rest)
            return moment.date(), None if rest.isdigit() else moment.time()
        found = _TIME.search(rest)
        day = _day(rest[: found.start()] if found else rest, day_first, birth)
        clock = _clock(found) if found else None
    except AmbiguousDate:
        raise
    except (ValueError, KeyError, OverflowError) as error:
        raise BadValue(f'"{text[:_LONGEST_QUOTED]}" is not a date') from error
    if day.year not in _YEARS:
        raise BadValue(f'"{text}" is outside the years {_YEARS[0]} to {_YEARS[-1]}')
    return day, clock


def _from_serial(days: str) -> datetime:
    return _EXCEL_EPOCH + timedelta(seconds=round(Decimal(days.replace(",", ".")) * 86400))


def _day(text: str, day_first: bool | None, birth: bool) -> date:
    if not _SEPARATORS.fullmatch(text):
        raise ValueError(text)
    parts = [
        part.rstrip("stndrh") if part[0].isdigit() else part
        for part in _PARTS.findall(text.lower())
        if part not in ("of", "the", "de")
    ]
    if len(parts) == 1 and len(parts[0]) == len("20260321"):
        parts = [parts[0][:4], parts[0][4:6], parts[0][6:]]
    first, second, third = parts
    months = MONTHS_IN_ANY_LANGUAGE
    if first.isdigit() and len(first) == 4:
        return date(int(first), months.get(second) or int(second), int(third))
    if first.isalpha():
        month, day = months[first], int(second)
    elif second.isalpha():
        month, day = months[second], int(first)
    else:
        day, month = _day_and_month(text, int(first), int(second), day_first)
    return date(_year(third, birth), month, day)


def _day_and_month(text: str, first: int, second: int, day_first: bool | None) -> tuple[int, int]:
    if day_first is None:
        if first != second and 0 < min(first, second) <= max(first, second) <= 12:
            raise AmbiguousDate(
                f'"{text}" may have the day or the month first, '
                "and the file's other dates do not settle which",
                "Give --date-order dmy or --date-order mdy",
            )
        day_first = first > 12
    return (first, second) if day_first else (second, first)


def _year(text: str, birth: bool) -> int:
    if len(text) == 4:
        return int(text)
    if len(text) != 2:
        raise ValueError(text)
    year = 2000 + int(text)
    return year - 100 if year > (date.today().year if birth else _LATEST_TWO_DIGIT_YEAR) else year


def _clock(found: re.Match[str]) -> time:
    hour = int(found["hour"])
    if found["half"]:
        if hour > 12:
            raise ValueError(found[0])
        hour = hour % 12 + (12 if found["half"] in "pP" else 0)
    microsecond = int((found["fraction"] or "")[:6].ljust(6, "0"))
    zone = _zone(found["zone"].upper()) if found["zone"] else None
    return time(hour, int(found["minute"] or 0), int(found["second"] or 0), microsecond, zone)


def _zone(name: str) -> timezone:
    offset = name.removeprefix("UTC").removeprefix("GMT").removeprefix("Z").strip()
    if not offset:
        return UTC
    if offset[0] in _US_ZONES:
        return timezone(timedelta(hours=_US_ZONES[offset[0]] + (offset[1] == "D")))
    digits = offset[1:].replace(":", "")
    hours, minutes = (digits[:-2], digits[-2:]) if len(digits) > 2 else (digits, "0")
    span = timedelta(hours=int(hours), minutes=int(minutes))
    return timezone(-span if offset[0] == "-" else span)
