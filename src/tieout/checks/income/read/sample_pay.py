"""The lines under the sample layout's Year-to-Date Earnings."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tieout.checks.income.classes import mapped_class, words_of
from tieout.checks.income.read.overtime_periods import parse_periods
from tieout.checks.income.read.values import parse_pay
from tieout.checks.income.records import Amounts, Cited, Earning, Stub
from tieout.core.errors import BadValue
from tieout.core.evidence import Evidence
from tieout.core.names import NameMap
from tieout.core.words import fold
from tieout.intake.dates import YEAR
from tieout.intake.formats import Formats

YTD = "(?:ytd|yeartodate)"
_GROSS = re.compile(rf"{YTD}?(?:total|gross)+(?:pay|earnings)?{YTD}?")
_NOTHING = r"(?:none|nil|not\s+applicable|n/?a)\b|[-–—]+$"
_VALUE = rf"""
    (?:(?P<nothing>{_NOTHING})
      |(?P<amount>\(?-?(?:US\$|USD|[$€£])?\s?-?\d(?:[\d.,'’]|\s(?=\d{{3}}(?!\d)))*
                  (?<![.,])\)?-?(?:\s?(?:USD|[$€£]))?)(?!\w))
    (?P<remark>.*)"""
# Before a colon, a label may hold numbers and an aside. With no colon, it ends at its first number.
_PAY_LINES = [
    re.compile(rf"[-*•\s]*{label}{_VALUE}", re.VERBOSE | re.IGNORECASE)
    for label in (
        r"(?P<label>[^\W\d](?:(?!\d[.,]\d\d)[^:=()$€£]|\([^:=()]*\))*)[:=]\s*",
        r"(?P<label>[^\W\d][^:=]*?)\s+(?:[-–—]\s+|\.{2,}\s*)?",
    )
]
_NONE_PAID = re.compile(r"[-*•\s]*no\s(?P<label>overtime|bonus)\b\D*", re.IGNORECASE)
_SECOND_AMOUNT = re.compile(r"[\s$€£]*[\d,]*\d[.,]\d\d\b")
_ASIDE = re.compile(r"\([^()]*\d[^()]*\)")
_ANOTHER_FIGURE = re.compile(
    r"\b(?:rate|periods?|current|annual (?:base|salary)|(?:last|prior|previous) year)\b"
)
_HOURS = re.compile(r"\b(?:hours|hrs)(?: (?:worked|ytd|year to date))*$")


def wrapped(lines: Sequence[Evidence]) -> list[tuple[Evidence, ...]]:
    """Each line of pay, with any lines that its remark wraps onto."""
    groups: list[tuple[Evidence, ...]] = []
    for line in lines:
        before = quoted_text(groups[-1]) if groups else ""
        if before.count("(") > before.count(")") or (before and line.quote.startswith("(")):
            groups[-1] += (line,)
        else:
            groups.append((line,))
    return groups


def quoted_text(lines: Sequence[Evidence]) -> str:
    return " ".join(word for line in lines for word in line.quote.split())


def with_pay(stub: Stub, lines: tuple[Evidence, ...], formats: Formats, names: NameMap) -> Stub:
    """The stub with one more line of pay, which `lines` quote."""
    text = quoted_text(lines)
    if _NONE_PAID.fullmatch(text):
        return stub
    found = _pay_line(text)
    if found is None or text.count("(") != text.count(")"):
        raise BadValue(f'"{text[:80]}" is not a whole line of pay, with a label and an amount')
    if found["amount"] is None:
        return stub
    label = found["label"].strip()
    kind = mapped_class(label, names)
    if not (names.earning(label) or _is_the_years_pay(label, found["amount"], stub)):
        counted = _with_periods(stub, text, lines) if kind == "overtime" else None
        return counted or replace(stub, passed_over=(*stub.passed_over, *lines))
    if any(fold(line.label) == fold(label) for line in stub.earnings):
        raise BadValue(f'"{label}" is given twice', "Remove the line that is wrong")
    if _SECOND_AMOUNT.match(found["remark"]):
        raise BadValue(f'"{text[:80]}" has more than one amount')
    amount = parse_pay(found["amount"], formats)
    if _GROSS.fullmatch(fold(label)):
        return replace(stub, gross=Amounts(ytd=Cited(amount, lines)))
    stub = replace(stub, earnings=(*stub.earnings, Earning(label, kind, lines[0], ytd=amount)))
    remark = " ".join([found["remark"], *_ASIDE.findall(label)])
    return (_with_periods(stub, remark, lines) if kind == "overtime" else None) or stub


def is_whole_bonus_line(text: str, names: NameMap, *, may_be_cut: bool) -> bool:
    """Whether it is a complete line of bonus. At a file's very end, an amount needs its cents."""
    found = _pay_line(text) or _NONE_PAID.fullmatch(text)
    if found is None or mapped_class(found["label"], names) != "bonus":
        return False
    return not (may_be_cut and re.search(r"\d[.,]?$", text)) or bool(re.search(r"\.\d\d$", text))


def _pay_line(text: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(text) for pattern in _PAY_LINES)), None)


def _is_the_years_pay(label: str, amount: str, stub: Stub) -> bool:
    """Whether the line is this year's pay, and not a rate, hours or another year's figure."""
    words = words_of(_ASIDE.sub("", label))
    years = set(map(int, YEAR.findall(label)))
    if years and stub.period_end and stub.period_end.value.year not in years:
        return False
    return not (_ANOTHER_FIGURE.search(words) or (_HOURS.search(words) and "$" not in amount))


def _with_periods(stub: Stub, remark: str, lines: tuple[Evidence, ...]) -> Stub | None:
    if (periods := parse_periods(remark)) is None:
        return None
    paid, total = (Cited(count, lines) for count in periods)
    return replace(stub, overtime_periods_paid=paid, overtime_periods_total=total)
