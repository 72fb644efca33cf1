"""Parses amounts as people write them, and finds them in running text."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal, TypeAlias

from tieout.core.errors import BadValue

DecimalMark: TypeAlias = Literal[".", ","]

_UNITS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {
    **{word: value for value, word in enumerate(_UNITS.split(), 1)},
    **{word: value * 10 for value, word in enumerate(_TENS.split(), 2)},
}
"""The numbers from 1 to 99 that are spelt as one word."""

WITH_CENTS = re.compile(r"\d[.,]\d\d(?=\b|[CD][Rr]\b|[A-Z]{3}\b)(?![.,]\d)")
"""Finds a figure with two decimals in any text. 12.50CR has one, and 15.01.2026 has none."""
MONEY = re.compile(rf"{WITH_CENTS.pattern}|[$€£¥₹]\s?\d|\d,\d{{3}}\b")
"""Finds a figure that looks like money: it has cents, a currency sign or grouped thousands."""

_SIGN = r"(?:[A-Z]{0,3}[$€£¥₹₩₱₦]|[A-Z]{3}|CU|R|[Kk]r\.?|Rs\.?|Fr\.|zł|(?i:usd|eur|gbp|cu))"
_AMOUNT = re.compile(
    rf"""(?P<before>[-+(\s]*(?:{_SIGN}[-+(\s]*)?)
         (?P<number>\d(?:[\d.,'’\s]{{0,28}}\d)?|[.,]\d{{1,4}})(?:[.,]-{{1,2}}(?=\s|$)|\.)?
         (?P<after>[-)\s]*(?:{_SIGN}[-)\s]*)?)""",
    re.VERBOSE,
)
_PLAIN = str.maketrans("−–—‐‑－０１２３４５６７８９．，", "------0123456789.,")
_CENTS = re.compile(r"\$?(?:[0-9]{1,15}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4})\.[0-9][0-9]")
_SIDE = re.compile(r"(?<=\d)\s?([CcDd])[Rr]\.?$")
_SCIENTIFIC = re.compile(r"-?\d\.\d{1,15}[eE]\+?\d\d?")
_GROUPED = re.compile(r"\d+|[1-9]\d{0,2}(?:_\d{3})+|[1-9]\d?(?:_\d\d)+_\d{3}")
_GROUP_MARKS = re.compile(r"[.,'’\s]")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_IN_TEXT = re.compile(
    r"""(?<![\w/.,-]) [-−+(]? (?:[A-Z]{0,3}[$€£¥₹]\ ? | [A-Z]{3}\ ?)? [-−(]?
        \d+ (?:[\ ,.'’]\d{3} | ,\d\d(?=,))* (?:[.,]\d+)?
        (?:\ ?[$€£] | \ (?:USD|EUR|GBP|CAD|AUD|CHF|JPY))? [-)]? (?![\w/]|[.,]\d)""",
    re.VERBOSE,
)
_LONGEST = 60
_LARGEST = Decimal(10) ** 15


class AmbiguousAmount(BadValue):
    """A figure such as 1.234, which the file's decimal mark must settle."""


def parse_amount(text: str, mark: DecimalMark | None = None) -> Decimal:
    """Read currency signs, grouping, decimal commas, brackets, a trailing minus, CR and DR."""
    if not text:
        raise BadValue("an amount is blank", "Fill it in and check it again")
    if _CENTS.fullmatch(text):
        return Decimal(text.lstrip("$").replace(",", ""))
    if _SCIENTIFIC.fullmatch(text):
        return _scientific(text)
    if side := _SIDE.search(text):
        amount = abs(parse_amount(text[: side.start()], mark))
        return -amount if side[1] in "Cc" else amount
    found = _AMOUNT.fullmatch(text.translate(_PLAIN).strip().lstrip("'")[:_LONGEST])
    if not found or text.count("(") != text.count(")"):
        raise BadValue(f'"{text[:_LONGEST]}" is not an amount')
    number = found["number"]
    shown = _mark_shown(number)
    if shown is None and _EITHER_WAY.fullmatch(number):
        if mark is None:
            raise AmbiguousAmount(
                f'"{text}" may have a decimal mark or a thousands separator, '
                "and no other amount in the file settles which",
                'Give --decimal-mark "." or --decimal-mark ","',
            )
        shown = mark
    whole, _, decimals = number.partition(shown or ".")
    groups = _GROUP_MARKS.sub("_", whole or "0")
    if not _GROUPED.fullmatch(groups) or (decimals and not decimals.isdecimal()):
        raise BadValue(f'"{text}" is not an amount')
    amount = Decimal(f"{groups.replace('_', '')}.{decimals}")
    if amount >= _LARGEST:
        raise BadValue(f'"{text}" is too large to be an amount')
    signs = found["before"] + found["after"]
    return -amount if "-" in signs or "(" in signs else amount


def amounts_in(text: str) -> list[str]:
    """What is written as an amount in running text, with its sign and currency."""
    return _IN_TEXT.findall(text)


def settle_decimal_mark(texts: Iterable[str]) -> DecimalMark | None:
    """The one mark that these amounts show, if they show one."""
    marks: set[DecimalMark | None] = set()
    for text in texts:
        if found := _AMOUNT.fullmatch(text.translate(_PLAIN).strip()[:_LONGEST]):
            marks.add(_mark_shown(found["number"]))
    marks.discard(None)
    return marks.pop() if len(marks) == 1 else None


def _scientific(text: str) -> Decimal:
    """Reads 1.149950E+04, and refuses 1.15E+04, which a spreadsheet has rounded."""
    amount = Decimal(text)
    if "." not in f"{amount:f}"[:-2]:
        raise BadValue(f'"{text}" is rounded', "Export the column as plain numbers")
    return amount


def _mark_shown(number: str) -> DecimalMark | None:
    """The decimal mark that a number shows. A mark that it has twice groups thousands."""
    last = max(number.rfind("."), number.rfind(","))
    if last < 0 or _EITHER_WAY.fullmatch(number):
        return None
    repeated = number.count(number[last]) > 1
    return "." if (number[last] == ".") != repeated else ","
