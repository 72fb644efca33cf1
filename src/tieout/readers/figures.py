"""The dates, counts and amounts that a note holds. A reader chooses among these and adds none."""

import datetime as dt
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from tieout.core.questions import Question
from tieout.intake.amounts import NUMBER_WORDS
from tieout.intake.dates import DAY, MONTH_NAMES, MONTHS, NOT_THE_VERB


class Figure(NamedTuple):
    """`note[start:end]`, with all that it could mean. A bare "12" is a count and an amount."""

    start: int
    end: int
    dates: tuple[dt.date, ...] = ()
    """Likeliest first. Several where the order of day and month, or the year, is in doubt."""
    count: int | None = None  # type: ignore[assignment]  # hides tuple.count, unused
    amount: Decimal | None = None
    is_date: bool = False
    """True even where `dates` is empty, because nothing gives the year."""


_DIGIT = re.compile(r"\d")
_MOST_INSTALMENTS = 999
# Notes look further back than ahead. A day three to six months ahead could also be in the past.
_DAYS_BACK, _DAYS_AHEAD = 273, 183

_MONTH = (
    rf"{NOT_THE_VERB}"
    rf"(?P<month>{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in MONTH_NAMES)}|sept)(?![a-z])"
)
_DAY_WORDS = {"first": 1, "second": 2, "third": 3, "tenth": 10, "fifteenth": 15, "twentieth": 20}
_DAY = rf"(?P<day>{DAY}|{'|'.join(_DAY_WORDS)})"
# "1 March 12 payments" has no year: two digits are one only where they are joined on.
_YEAR = r"(?:(?:\.?,?\s*(?=(?:19|20)\d\d)|\.?\s?['’]|[-/]?)(?P<year>(?:19|20)\d\d|\d\d))?"
_STARTS = r"(?<![\w/.$£€-])"
_ENDS = r"(?![\d/]|[.,]\d)"
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?<![\w/])(?P<year>(?:19|20)\d\d)([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?!\d)",
        rf"{_STARTS}(?P<year>20\d\d)(?P<month>\d\d)(?P<day>\d\d)\b{_ENDS}",
        rf"(?<![\w/])(?P<a>\d\d?)([-/.])(?P<b>\d\d?)\2(?P<year>\d{{4}}|\d\d){_ENDS}",
        # Ahead of the day-first form, which would take "12 March" from "x 12 March 4, 2026".
        rf"\b{_MONTH}\.?\s{_DAY},?\s(?P<year>20\d\d){_ENDS}",
        rf"{_STARTS}(?=\d|\w+\s+(?:day|of)\b){_DAY}(?:\s+(?:day\s+)?of\s+|[-/.]?\s?)"
        rf"{_MONTH}{_YEAR}{_ENDS}",
        rf"\b{_MONTH}[-/.]?\s?(?:the\s+)?{_DAY}(?!\d){_YEAR}\b{_ENDS}",
        rf"{_STARTS}(?P<a>\d\d?)/(?P<b>\d\d?)\b{_ENDS}",
    )
]
# Most notes name no month, and need not be searched for the forms that have one.
_DATES_IN_FIGURES = [pattern for pattern in _DATES if _MONTH not in pattern.pattern]
_MONTH_WORD = re.compile("|".join(name[:3] for name in MONTH_NAMES))

_CODES = (
    "usd|gbp|eur|cad|aud|nzd|chf|sek|nok|dkk|pln|czk|zar|inr|sgd|hkd|myr|php|aed|sar|kes|ngn|ghs"
    "|jpy|cny|mxn|brl|kwd|bhd|cu|kr"
)
_SIGN = r"(?:\b(?:us|ca?|au?|nz|hk|s|r))?[$£€¥₹₦₱]"
_CURRENCY_AFTER = (
    rf"(?P<after>\s?(?:[$£€¥₹](?!\s?\d)|(?:{_CODES})\b(?!\s?\d)"
    r"|(?:dollars?|pounds?|euros?|quid|bucks|rand|rupees|pesos)\b))?"
)
# "Over two years" is no count of instalments, though "over six months" may be.
_NO_SPAN = r"(?![- ]?(?:years?|yrs?|days?)\b)"
_NUMBER = re.compile(
    # Looking ahead for a digit first makes the search several times as fast.
    rf"(?=\D{{0,4}}\d)(?:(?P<before>(?:{_SIGN}|\b(?:{_CODES}|rs\.?|ksh|rm))\s?"
    # Rand, but not the return code R01.
    r"|\b(?-i:R)(?=\d+[.,]\d|\d{3}|\d \d{3}))"
    # A number that is part of an id or a code is no figure, but both of "6x120" are.
    r"|(?:(?<=[\d\s]x)|(?<![\w#]))(?<![a-z]-)(?<!\d[.,:]))"
    r"(?P<digits>\d{1,3}(?:,\d\d)*(?:[,'’\u00a0\u202f]\d{3})+(?:\.\d{1,3})?"
    r"|\d{1,3}(?: \d{3})+(?:[.,]\d\d)?|\d{1,3}(?:\.\d{3})+,\d\d"
    r"|\d{1,3}(?:\.\d{3}){2,}|\d{1,12}(?:[.,]\d{1,3})?)"
    rf"(?![.,:]?\d|st\b|nd\b|rd\b|th\b|\s?%){_NO_SPAN}(?P<thousands>k\b)?{_CURRENCY_AFTER}",
    re.IGNORECASE,
)

_DIGIT_WORD = "|".join(word for word, value in NUMBER_WORDS.items() if value < 10)
_TENS = "|".join(word for word, value in NUMBER_WORDS.items() if value >= 20)
_TO_99 = rf"(?:(?:{_TENS})(?:[- ](?:{_DIGIT_WORD}))?|{'|'.join(NUMBER_WORDS)})\b"
_TO_999 = rf"(?:(?:a|{_TO_99}) hundred(?: (?:and )?{_TO_99})?|{_TO_99})"
_SPELLED = re.compile(
    rf"\b(?=a |ha|on|t[whe]|f[io]|s[ie]|e[il]|ni)"
    rf"(?P<words>(?:a|{_TO_999}) thousand(?: (?:and )?{_TO_999})?|(?:half a|a|two) dozen"
    rf"|{_TO_999}|single)\b{_NO_SPAN}{_CURRENCY_AFTER}",
    re.IGNORECASE,
)
# "One" and "single" are far more often a pronoun or an adjective than a count.
_COUNTED = re.compile(r"\s+(?:\w+\s+){0,2}?(?:payment|instal|lump|pmt|debit|x\b)", re.IGNORECASE)


def find_figures(question: Question) -> list[Figure]:
    """Every figure in the question's note, from left to right. None overlaps another."""
    text = question.note
    found: list[Figure] = []
    for pattern in _DATES if _MONTH_WORD.search(text.casefold()) else _DATES_IN_FIGURES:
        dates = [
            Figure(*match.span(), dates=days, is_date=True)
            for match in pattern.finditer(text)
            if (days := _dates(match, question)) is not None
        ]
        if dates:
            found += dates
            text = _blank(text, dates)
    return sorted([*found, *_numbers(text, question), *_spelled(text)], key=lambda f: f.start)


def _blank(text: str, figures: list[Figure]) -> str:
    letters = list(text)
    for figure in figures:
        letters[figure.start : figure.end] = "\0" * (figure.end - figure.start)
    return "".join(letters)


def _dates(match: re.Match[str], question: Question) -> tuple[dt.date, ...] | None:
    """The days that a match could be, or None where it is no date at all."""
    parts = match.groupdict()
    if "a" in parts:
        a, b = int(parts["a"]), int(parts["b"])
        orders = [(a, b), (b, a)] if question.day_first else [(b, a), (a, b)]
    else:
        month, day = parts["month"].casefold(), parts["day"].casefold()
        day_number = _DAY_WORDS.get(day) or int(re.sub(r"\D", "", day) or 0)
        orders = [(day_number, MONTHS.get(month[:3]) or int(month))]
    year = parts.get("year") and int(parts["year"]) + (2000 if len(parts["year"]) == 2 else 0)
    # 2000 was a leap year, so it has every day that any year has.
    possible = [order for order in dict.fromkeys(orders) if _date(year or 2000, *order)]
    if not possible:
        return None
    if question.day_first is not None:
        possible = possible[:1]
    if year:
        return tuple(dt.date(year, month, day) for day, month in possible)
    if question.near is None:
        return ()
    return tuple(date for order in possible for date in _around(question.near, *order))


def _date(year: int, day: int, month: int) -> dt.date | None:
    try:
        return dt.date(year, month, day)
    except ValueError:
        return None


def _around(near: dt.date, day: int, month: int) -> list[dt.date]:
    """The dates near `near` that have this day and month."""
    days = (_date(near.year + step, day, month) for step in (-1, 0, 1))
    return [date for date in days if date and -_DAYS_BACK <= (date - near).days <= _DAYS_AHEAD]


def _numbers(text: str, question: Question) -> Iterator[Figure]:
    in_mills = question.amount is not None and question.amount.as_tuple().exponent == -3
    for match in _NUMBER.finditer(text) if _DIGIT.search(text) else ():
        digits = match["digits"]
        amount = _amount(digits, in_mills) * (1000 if match["thousands"] else 1)
        bare = digits.isdecimal() and not (match["before"] or match["after"] or match["thousands"])
        count = int(amount) if bare and 0 < amount <= _MOST_INSTALMENTS else None
        yield Figure(*match.span(), count=count, amount=amount)


def _amount(digits: str, in_mills: bool) -> Decimal:
    """Parses a number. Its last mark is the decimal one, unless three digits follow it.

    A point before three digits is decimal too after a comma, or in a currency with three decimals.
    """
    *whole, last = re.split(r"\D", digits)
    mills = len(last) == 3 and digits[-4:-3] == "." and (in_mills or "," in digits)
    if whole and (len(last) < 3 or mills):
        return Decimal(f"{''.join(whole)}.{last}")
    return Decimal("".join(whole) + last)


def _spelled(text: str) -> Iterator[Figure]:
    for match in _SPELLED.finditer(text):
        words = match["words"].casefold()
        value = _value_of(words)
        if not value or (
            value == 1 and not match["after"] and not _COUNTED.match(text, match.end())
        ):
            continue
        count = None if match["after"] or value > _MOST_INSTALMENTS else value
        yield Figure(*match.span(), count=count, amount=Decimal(value))


def _value_of(words: str) -> int:
    total = group = 0
    for word in re.split("[- ]", words.replace("half a dozen", "six").replace("single", "one")):
        if word == "thousand":
            total, group = (group or 1) * 1000, 0
        elif word in ("hundred", "dozen"):
            group = (group or 1) * (100 if word == "hundred" else 12)
        else:
            group += NUMBER_WORDS.get(word, 0)
    return total + group
