"""One file's way of writing values, settled from the whole file when a value needs it."""

import datetime as dt
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from tieout.core.errors import BadValue
from tieout.core.money import round_half_up, to_units
from tieout.core.words import fold
from tieout.intake.amounts import AmbiguousAmount, DecimalMark, parse_amount, settle_decimal_mark
from tieout.intake.dates import (
    AmbiguousDate,
    parse_date,
    parse_time,
    parse_timestamp,
    settle_day_order,
)
from tieout.intake.text import TextDocument

_BLANKS = frozenset(("", "-", "--", "–", "—", "n/a", "na", "null", "none", "nan", "\\n"))
LONGEST_BLANK = max(map(len, _BLANKS))
NOT_COMPUTED = "#NOT-COMPUTED!"
"""Stands in a workbook's cell whose formula has no stored value."""

_ERRORS = frozenset(
    (NOT_COMPUTED, "#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!")
)
_FLAGS = {
    **dict.fromkeys(
        ("yes", "y", "true", "t", "1", "x", "v", "void", "voided", "ja", "si", "oui"), True
    ),
    **dict.fromkeys(("no", "n", "false", "f", "0", "", "na", "none", "null", "nein", "non"), False),
}
_FIGURE = re.compile(r"(?<![\w./-])\d[\d.,]{0,28}\d(?![\w/-]|\.\d)")
_NUMERIC_DATE = re.compile(r"\d\d?\.\d\d?\.\d{2,4}")
_WHOLE_DATE = re.compile(r"\d+[./-]\w+[./-]\d+")
_DOLLARS = re.compile(r"\$?(\d{1,12}|[1-9]\d{0,2}(?:,\d{3}){1,3}(?=\.))(?:\.(\d\d?))?")
_PLAIN_AMOUNTS = re.compile(r"(?:[0-9]{1,12}+\.[0-9][0-9]\n)++")
_WHOLE_NUMBER = re.compile(r"(\d+)(?:[.,]0+)?")
_LONGEST_PLAIN_AMOUNT = 15
_SHORTEST_ISO_TIMESTAMP = len("2026-09-30 14:05")
_MOST_DIGITS_IN_A_COUNT = 12
_DATES_REMEMBERED = 50_000


class Number(str):
    """A cell that is a number, not a text that spells one. Its point is always a decimal point."""

    __slots__ = ()


class Conventions(NamedTuple):
    """What the user has said of their files (`--date-order`, `--decimal-mark`, `--encoding`)."""

    day_first: bool | None = None
    decimal_mark: DecimalMark | None = None
    encoding: str | None = None


def is_blank(text: str) -> bool:
    """Whether a cell that should hold a value says that there is none."""
    return text.lower() in _BLANKS


def is_error(text: str) -> bool:
    """Whether a cell holds a spreadsheet's error, or the row of # that a narrow column shows."""
    return text[:1] == "#" and (text in _ERRORS or text.startswith("####"))


def id_key(text: str) -> str:
    """An id as tables are joined on it: in capitals, and a number without leading zeros.

    A spreadsheet may have changed either. Most ids are already so, and are tested for first.
    """
    if text.isupper() and text[0].isalpha() and text[-1].isalnum():
        return text
    text = text.strip().lstrip("'").upper()
    if text[:1].isdigit() and (number := _WHOLE_NUMBER.fullmatch(text)):
        return number[1].lstrip("0") or "0"
    return text


class Formats:
    """Parses one file's values. Each method raises `BadValue` with the cause and the remedy."""

    def __init__(
        self,
        day_first: Callable[[], bool | None],
        decimal_mark: Callable[[], DecimalMark | None],
        *,
        commas_group: bool = True,
    ) -> None:
        """The two functions scan the whole file, so are called only if a value reads both ways."""
        self._day_first = day_first
        self._decimal_mark = decimal_mark
        self._commas_group = commas_group
        self._dates: dict[str, dt.date] = {}

    @cached_property
    def day_first(self) -> bool | None:
        return self._day_first()

    @cached_property
    def decimal_mark(self) -> DecimalMark | None:
        return self._decimal_mark()

    def amount(self, text: str, digits: int = 2) -> Decimal:
        """The amount as printed. `digits` is the number of decimals that its currency has."""
        if isinstance(text, Number):
            # A computed 100/3 is the 33.33 that the sheet shows.
            exact = parse_amount(text, ".")
            return exact if len(text.partition(".")[2]) <= digits else round_half_up(exact, digits)
        try:
            return parse_amount(text)
        except AmbiguousAmount:
            mark = self.decimal_mark
            if mark is None and self._commas_group and ("," in text) == (digits < 3):
                # A comma-separated file's 12,250 cannot be 12.25 and a stray third decimal.
                mark = "."
            return parse_amount(text, mark)

    def units(self, text: str, digits: int = 2) -> int:
        """The amount in minor units (cents). The commonest forms skip the amount grammar."""
        if digits == 2 and text[-3:-2] == "." and len(text) <= _LONGEST_PLAIN_AMOUNT:
            cents = text.replace(".", "", 1)
            if cents.isdecimal():
                return int(cents)
        if digits == 2 and (plain := _DOLLARS.fullmatch(text)):
            return int(plain[1].replace(",", "") + (plain[2] or "").ljust(2, "0"))
        return to_units(self.amount(text, digits), digits)

    def all_units(self, texts: Sequence[str]) -> Iterator[int]:
        """As `units` for each text, and far quicker where all are as plain as 1250.00."""
        joined = "\n".join(texts) + "\n"
        if _PLAIN_AMOUNTS.fullmatch(joined) and joined.count("\n") == len(texts):
            return map(int, joined.replace(".", "").split())
        return map(self.units, texts)

    def all_timestamps(self, texts: Sequence[str]) -> Iterator[dt.datetime]:
        """As `timestamp` for each text, and far quicker where all are written as in ISO 8601."""
        with suppress(ValueError):
            is_long = min(map(len, texts)) >= _SHORTEST_ISO_TIMESTAMP
            if is_long and "20" <= min(texts) <= max(texts) < "21":
                return iter(list(map(dt.datetime.fromisoformat, texts)))
        return map(self.timestamp, texts)

    def date(self, text: str, *, birth: bool = False) -> dt.date:
        try:
            if birth:
                return parse_date(text, birth=True)
            # `parse_date` remembers the dates that read only one way, from file to file.
            return self._dates.get(text) or parse_date(text)
        except AmbiguousDate:
            day = parse_date(text, self.day_first, birth=birth)
        if not birth and len(self._dates) < _DATES_REMEMBERED:
            self._dates[text] = day
        return day

    def timestamp(self, text: str) -> dt.datetime:
        if (
            len(text) >= _SHORTEST_ISO_TIMESTAMP
            and text[4] == "-"
            and text[13] == ":"
            and text[:2] == "20"
        ):
            try:
                return dt.datetime.fromisoformat(text)
            except ValueError:
                pass
        # A long log repeats its dates and its times, though seldom both at once.
        day, _, clock = text.partition(" ")
        if day in self._dates and ":" in clock[:3]:
            return dt.datetime.combine(self._dates[day], parse_time(clock))
        try:
            moment = parse_timestamp(text)
        except AmbiguousDate:
            moment = parse_timestamp(text, self.day_first)
        if clock and _WHOLE_DATE.fullmatch(day):
            self._dates[day] = moment.date()
        return moment

    def count(self, text: str) -> int:
        if (
            not (number := _WHOLE_NUMBER.fullmatch(text.lstrip("'")))
            or len(number[1]) > _MOST_DIGITS_IN_A_COUNT
        ):
            raise BadValue(f'"{text[:60]}" is not a whole number')
        return int(number[1])

    def flag(self, text: str) -> bool:
        """Yes or no in the usual spellings. A blank is no."""
        flag = _FLAGS.get(fold(text))
        if flag is None or is_error(text) or (not flag and not fold(text) and not is_blank(text)):
            raise BadValue(f'"{text[:60]}" is neither yes nor no')
        return flag


def formats_of(
    conventions: Conventions,
    dates: Callable[[], Iterable[str]],
    amounts: Callable[[], Iterable[str]],
) -> Formats:
    """The formats that these values show; or else those that the user has stated."""

    def day_first() -> bool | None:
        shown = settle_day_order(dates())
        return conventions.day_first if shown is None else shown

    return Formats(day_first, lambda: settle_decimal_mark(amounts()) or conventions.decimal_mark)


def formats_of_text(document: TextDocument, conventions: Conventions) -> Formats:
    """The formats of free text, settled from every figure and date in it."""

    def figures() -> Iterable[str]:
        found = _FIGURE.findall("\n".join(document.lines))
        return (figure for figure in found if not _NUMERIC_DATE.fullmatch(figure))

    return formats_of(conventions, lambda: document.lines, figures)
