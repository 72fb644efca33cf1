"""Reads "paid in 12 of 14 pay periods", in the ordinary ways of saying it."""

import re

from tieout.core.errors import BadValue
from tieout.intake.amounts import NUMBER_WORDS

_MOST_PERIODS = 53
_NUMBERS = {word: number for word, number in NUMBER_WORDS.items() if number <= _MOST_PERIODS}
_NUMBERS |= {"zero": 0, "none": 0, "once": 1, "twice": 2}
_WORD = "|".join(sorted(_NUMBERS, key=len, reverse=True))
_SPELLED = re.compile(rf"\b({_WORD})(?:(?<=ty)[-\s]({_WORD}))?\b")
_COUNT = r"(?<![\d.,/$-])\d{1,3}(?![.,/-]?\d|\s?%)"
_PERIODS = r"(?:[a-z-]+\s){0,2}?(?:periods?|(?:pay)?(?:checks?|cheques?)|runs?|weeks?|months?)"
_OF = r"(?:out\s)?of\s(?:[a-z'’]+\s){0,3}?"
_RATIO = r"(?<![\d/])(?P<paid>\d{1,3})\s?/\s?(?P<total>\d{1,3})(?![\d/])"
_PAID, _MISSED, _TOTAL = (f"(?P<{name}>{_COUNT})" for name in ("paid", "missed", "total"))
_NONE = r"(?:no\s(?:overtime|ot)|missed|not\spaid|unpaid|without)"
_ALL_FIRST = rf"(?:^\W*|of\s)(?:the\s)?{_TOTAL}\s{_PERIODS}\D{{0,30}}"
# In the first that matches, `paid` or `missed` is a part of `total`; with neither, all were paid.
_WORDINGS = [
    re.compile(wording)
    for wording in (
        rf"(?:all\sbut|except|{_NONE})\s(?:in\s)?{_MISSED}\s(?:{_PERIODS}\s)?{_OF}{_TOTAL}",
        rf"{_MISSED}\s{_OF}{_TOTAL}\s{_PERIODS}\s(?:[a-z]+\s)?{_NONE}",
        rf"all\s{_TOTAL}\s{_PERIODS},?\s(?:but|except)\s{_MISSED}\W*$",
        rf"{_PAID}\s(?:{_PERIODS}\s)?with\b\D{{0,16}}{_MISSED}\s(?:{_PERIODS}\s)?without",
        rf"{_PAID}\s(?:times\s|{_PERIODS}\s)?(?:paid\s)?(?:{_OF}|in\s){_TOTAL}",
        rf"{_RATIO}\s?{_PERIODS}",
        rf"(?:^\W*(?:paid\s)?(?:in\s)?|{_PERIODS}(?:\spaid)?\W+){_RATIO}\W*$",
        rf"{_ALL_FIRST}(?:paid|overtime|worked|earned)\s(?:[io]n\s)?{_PAID}",
        rf"{_ALL_FIRST}{_PAID}\s(?:had|with|included|carried)\s(?:overtime|ot)",
        rf"(?:paid|overtime)\W+{_PAID}\W+(?:total\s{_PERIODS}|{_PERIODS}\s[a-z ]+)\W+{_TOTAL}",
        rf"(?:all|each)\s(?:of\s)?(?:the\s)?{_TOTAL}\s{_PERIODS}\D*$",
    )
]
_NEGATION = re.compile(r"\b(?:no|not|never|except|but|without|missed|unpaid)\b")
_OTHER_YEAR = re.compile(r"\b(?:last|prior|previous)\syear")


def parse_periods(remark: str) -> tuple[int, int] | None:
    """The periods with overtime and the periods in all, or None if the remark does not say."""
    clauses = re.split(r"(?<=[;,])", " ".join(remark.lower().split()).replace("every one", "each"))
    text = _SPELLED.sub(_as_digits, "".join(c for c in clauses if not _OTHER_YEAR.search(c)))
    found = next(filter(None, (wording.search(text) for wording in _WORDINGS)), None)
    if found is None:
        return None
    counts = {name: int(count) for name, count in found.groupdict().items()}
    if "missed" not in counts and _NEGATION.search(text, 0, found.end()):
        return None
    total = counts["total"] if "total" in counts else counts["paid"] + counts["missed"]
    paid = counts.get("paid", total - counts.get("missed", 0))
    check_periods(paid, total)
    return paid, total


def check_periods(paid: int, total: int) -> None:
    if total == 0 or not 0 <= paid <= total:
        raise BadValue(f"overtime cannot have been paid in {paid} of {total} pay periods")


def _as_digits(found: re.Match[str]) -> str:
    return str(sum(_NUMBERS[word] for word in found.groups() if word))
