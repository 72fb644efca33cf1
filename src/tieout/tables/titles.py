"""What the rows above the headings, and a sheet's name, say of a table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from tieout.core.errors import BadValue
from tieout.intake.dates import MONTHS_IN_ANY_LANGUAGE, WEEKDAY, YEAR, dates_in, parse_date
from tieout.tables.words import PRINTED, QUALIFIERS, CodeNames, unit_in, words_of

NO_YEAR = 2001
"""Stands in for a year that is not known. It is no leap year, so its days are in every year."""
_YEAR = re.compile(rf"(?<!-){YEAR.pattern}")
_YEAR_AND_MONTH = re.compile(r"(20\d\d)[-/.](\d\d?)|(\d\d?)[-/.](20\d\d)")
_ISO_DAY = re.compile(r"20\d\d-\d\d-\d\d")
_DAY_SHEET = re.compile(rf"(?i)(?:{WEEKDAY}\W*)?(\d\d?)(?:st|nd|rd|th|[-._ ](\d\d?))?")
# A report's setting adds rows or drops them, as "Show voids: Yes" does, and names no list.
_SETTING = re.compile(
    r"(?i)^(?!.*\bonly\b)\W*(?:inc|include|exclude|hide|omit|suppress) +\w"
    r"|^(?!.*\bonly\b)\W*(?:show|display|print)\b.*[:=?]\W*(?:y|yes|true)\W*$"
    r"|^\w+ ?[:=?]\W*(?:n|false|all|any|both|shown|hidden)\W*$"
)
_LONGEST_MONTH_HEADING = 4
_LABEL_WORDS = 3
# Rows lie within about this many days of the dates in their title.
_NEAR_DAYS = 45
# The wrong order puts them twice as far off, and this many days more.
_CLEAR_DAYS = 7
# After a month's name, a number from `_FIRST_YEAR` on is a year.
_FIRST_YEAR, _LAST_DAY = 20, 31


class TitleDates(NamedTuple):
    """The dates in a table's title: those that it is about, and those of its printing."""

    subject: list[date]
    """The day or the period that the table is about."""
    printed: list[date]
    """When the file was made."""


def year_in(texts: Iterable[str]) -> int | None:
    """The earliest year that the texts name."""
    return min((int(year) for text in texts for year in _YEAR.findall(text)), default=None)


def month_of(heading: str, year: int | None) -> date | None:
    """The day that a heading such as "Jul 2026" or "2026-07" names: the first, unless it says."""
    with suppress(BadValue, ValueError):
        if _ISO_DAY.match(heading):
            return parse_date(heading)
        if found := _YEAR_AND_MONTH.fullmatch(heading):
            return date(int(found[1] or found[4]), int(found[2] or found[3]), 1)
        words = words_of(heading)
        months = list(filter(None, map(MONTHS_IN_ANY_LANGUAGE.get, words)))
        if len(months) != 1 or len(words) > _LONGEST_MONTH_HEADING:
            return None
        numbers = [int(word) for word in words if word.isdigit()]
        if len(numbers) == 2:
            return parse_date(heading)
        if numbers:
            # "Jul-26" is a month of 2026, and "Jul 5" a day of the title's year.
            is_year = numbers[0] > _LAST_DAY or (
                numbers[0] >= _FIRST_YEAR and not words[0].isdigit()
            )
            if is_year:
                return date(numbers[0] % 2000 + 2000, months[0], 1)
        return date(year, months[0], numbers[0] if numbers else 1) if year else None
    return None


def title_dates(title: Sequence[str], day_first: bool | None) -> TitleDates:
    """A date without its year takes the title's. One that reads two ways is left out."""
    found = TitleDates([], [])
    year = year_in(title)
    for line in title:
        for text in dates_in(line):
            is_whole = len(re.findall(r"\d+", text)) > 1
            is_printed = not PRINTED.isdisjoint(words_of(line.partition(text)[0])[-_LABEL_WORDS:])
            with suppress(BadValue):
                day = parse_date(text if is_whole else f"{text} {year}", day_first)
                (found.printed if is_printed else found.subject).append(day)
    return found


def titled_day(
    title: Sequence[str], day_first: bool | None, *, or_month: bool = True
) -> date | None:
    """The one day that a title is about. With `or_month`, failing that, the first of its month."""
    days = set(title_dates(title, day_first).subject)
    if not days and not any(map(dates_in, title)):
        year = year_in(title)
        months = {month for line in title if (month := month_of(line, year))}
        days = {day for month in months for day in _days_named(title[-1], month)}
        days = days or (months if or_month else set())
    return days.pop() if len(days) == 1 else None


def _days_named(sheet: str, month: date) -> Iterator[date]:
    """The day of that month for which a sheet is named: "14", "Mon 14th", "9-14" or "14.09"."""
    found = _DAY_SHEET.fullmatch(sheet)
    numbers = [int(number) for number in found.groups() if number] if found else []
    if numbers[1:] and month.month in numbers:
        numbers.remove(month.month)
    with suppress(ValueError):
        (day,) = numbers
        yield month.replace(day=day)


def order_by_title(title: Sequence[str], cells: Iterable[str]) -> bool | None:
    """Whether the day comes first, where only one order puts the rows near the title's dates."""
    spelt = title_dates(title, None)
    known = spelt.subject or spelt.printed
    months = (month_of(" ".join(w), None) for line in title for w in pairwise(words_of(line)))
    if not (known := known or [month for month in months if month]):
        return None
    first, last, texts = min(known), max(known), list(cells)

    def furthest(day_first: bool) -> int:
        gaps = [0]
        for text in texts:
            with suppress(BadValue):
                day = parse_date(text, day_first)
                gaps += (first - day).days, (day - last).days
        return max(gaps)

    day_first, month_first = furthest(True), furthest(False)
    near, far = sorted((day_first, month_first))
    return day_first < month_first if near <= _NEAR_DAYS and far > near * 2 + _CLEAR_DAYS else None


def unit_of_amounts(title: Sequence[str]) -> str | None:
    """The unit that a line such as "All amounts in cents" gives."""
    units = (unit_in(line) for line in title if "in" in words_of(line))
    return next((unit for unit in units if unit in ("cents", "thousands")), None)


def meaning_in(texts: Iterable[str], titles: CodeNames) -> str | None:
    """The first meaning that one of the texts plainly gives: "Payments and refunds" gives none."""
    # The slash in 9/2026 joins no two things.
    found = {
        meaning
        for text in texts
        if QUALIFIERS.isdisjoint(words_of(text)) and not {"&", "/"} & {*text.replace("/2", "")}
        if not _SETTING.search(text)
        for meaning in titles.within(text)
    }
    return next((meaning for meaning in titles.names.values() if meaning in found), None)
