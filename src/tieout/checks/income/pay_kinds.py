"""Tells what an earnings line pays for, more finely than its class, by label and by figures."""

import re
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from itertools import combinations
from typing import Literal, TypeAlias

from tieout.checks.income.amounts import total
from tieout.checks.income.classes import (
    MEDICARE_RATE,
    NOT_CASH,
    earning_class,
    first_found,
    words_of,
)
from tieout.checks.income.records import Deduction, Earning, EarningClass, Stub

PayKind: TypeAlias = (
    EarningClass
    | Literal[
        "draw",  # an advance on commission, or its recovery
        "temporary_leave",
        "severance",
        "one_time",
        "stock",
        "piecework",
        "expense",
        "not_cash",
        "unclassed",
    ]
)

REGULAR: tuple[PayKind, ...] = ("base", "leave")
VARIABLE_PAY: tuple[EarningClass, ...] = ("overtime", "bonus", "commission", "tips", "premium")
NAMES: dict[PayKind, str] = {
    "base": "base pay",
    "premium": "premium pay",
    "allowance": "allowances",
    "military": "military entitlements",
    "draw": "commission draw",
    "temporary_leave": "leave or disability pay",
    "one_time": "one-time pay",
    "piecework": "pay by the mile or piece",
    "expense": "expenses repaid",
    "not_cash": "non-cash pay",
    "other": "other pay",
    "unclassed": "pay of unknown class",
}

_ONE_TIME = r"\b(sign(ing|\ ?on)|hir(e|ing)|retention|relo|referral|one\ (time|off))"
_TEMPORARY_LEAVE = r"""disab|\b(std|ltd|sdi|tdi|fmla|pfl|pfml|loa)\b|(short|long)\ term(?!\ inc)
    |work(ers?|mans?)?\ (s\ )?comp|maternity|paternity|parental|bonding|salary\ contin
    |(family|medical)\ leave|leave\ of\ absence|third\ party\ sick|injury"""
_IN_KIND = (
    r"(disab\w*|\b[sl]td)\ (prem|ins|cov)|personal\ use|company\ (car|vehicle)|\b(pucc|life)\b"
)
_SEVERANCE = r"sever(ance)?\b|separation\ pay|termination|lieu\ of\ notice|redundancy"
_DRAW = r"\bdraw\b|comm\w*\ advance"
_MILITARY = r"""\b(bah|bas|oha|hdp|hfp|idp|sdap|flpp|acip)\b|basic\ allow|subsistence|rations
    |quarters|hostile\ fire|imminent\ danger"""
# These are entitlements only on a military statement.
_ENTITLEMENT = r"""\b(cola|fsa|fsh|pro\ pay|special|hardship|hazard\w*|clothing|overseas|housing)\b
    |\b(cca|incent\w*|fly|flight|sea|jump|dive|sub|duty|language)\b"""

_ANY_CLASS: tuple[tuple[PayKind, str], ...] = (
    ("not_cash", _IN_KIND),
    ("severance", _SEVERANCE),
    ("temporary_leave", _TEMPORARY_LEAVE),
    ("draw", _DRAW),
    ("military", _MILITARY),
    ("stock", r"\b(rsus?|psus?|espp|nqso|equity)\b|stock|restricted"),
)
_OTHER_PAY: tuple[tuple[PayKind, str], ...] = (
    ("expense", r"reimb|expense|per\ ?diem|\b(exp|travel|non\ ?tax\w*)\b"),
    ("one_time", rf"{_ONE_TIME}|retro|back\ ?pay|award|gift|(pay|cash|buy)\ ?(out|back)|penalty"),
    ("one_time", r"\b(adj\w*|corr\w*|missed|short(age|fall)|make\ ?up|owed|underpa\w+)\b"),
    (
        "piecework",
        r"\b(miles?|mileage\ pay|cpm|line\ ?haul|piece\ ?(work|rate)?|(stop|load)\ pay)\b",
    ),
    ("expense", r"mileage"),
    (
        "allowance",
        r"\b(car|auto\w*|veh\w*|truck|transport\w*|hous\w+|hsg|lodging|parsonage|rent\w*)\b",
    ),
    ("base", r"locality"),
    (
        "premium",
        r"""differential|premium|shift|on\ ?call|stand\ ?by|call\ ?back|longevity|hazard|bilingual
        |\b(diff?|prem|sft|nights?|noc|eve(ning)?s?|weekends?|wknd|sunday|charge|preceptor)\b
        |swing|graveyard|overnight|\b(holiday|hol)\ (work|wrk)|worked\ hol|incent|certif""",
    ),
)

# A line of unknown class that adds less than this share of the base rate to an hour is a premium.
_PREMIUM_SHARE = Decimal("0.4")
# A year's tax is rounded at every pay, so a small line cannot be told from the rounding.
_ROUNDED_TAX, _LEAST_UNTAXED = Decimal("0.26"), 50
_MOST_LINES_TO_TRY = 6

# A line that pays less for each unit counts miles or pieces, and not hours.
LEAST_HOURLY_RATE = 2
DRAW = re.compile(_DRAW, re.VERBOSE)


def name_of(kind: PayKind) -> str:
    return NAMES.get(kind, kind)


def kind_of(line: Earning, stub: Stub) -> PayKind:
    """What a line pays for, by its label and by the stub's other figures."""
    kind = _kind(line.label, line.kind, stub.military)
    if kind in ("unclassed", "other", "piecework") and line in _untaxed(stub):
        return "expense"
    if kind == "unclassed":
        return _by_its_figures(line, stub)
    if kind == "allowance" and any(_is_taken_back(line, taken) for taken in stub.deductions):
        return "not_cash"
    return kind


def with_base_found(stub: Stub) -> Stub:
    """Where no line is called base pay, takes as base the unknown line that behaves like it.

    That line, often named after the job, is most of the year's pay. It is paid by the hour, or
    at a level amount.
    """
    if "earnings" in stub.doubts or any(line.kind == "base" for line in stub.earnings):
        return stub
    main = max(lines_of(stub, "unclassed"), key=lambda line: line.ytd or 0, default=None)
    if not (main and main.current and main.ytd) or main.current < 0:
        return stub
    is_most = main.ytd * 2 > total(line.ytd for line in stub.earnings)
    is_hourly = (main.hours or 0) > 1 and (main.rate or 0) >= LEAST_HOURLY_RATE
    is_level = main.ytd > main.current and main.ytd % main.current == 0
    if not (is_most and (is_hourly or is_level)):
        return stub
    lines = (x._replace(kind="base") if x.label == main.label else x for x in stub.earnings)
    return replace(stub, earnings=tuple(lines))


def _by_its_figures(line: Earning, stub: Stub) -> PayKind:
    """Classes an unknown line by its rate and amount. Pay in place of work is treated as leave."""
    regular = [each for each in stub.earnings if each.kind in REGULAR]
    for rate in (each.rate for each in regular if each.hours and line.hours):
        if rate and line.rate and line.rate < rate * _PREMIUM_SHARE:
            return "premium"
        if rate and line.rate == rate:
            return "leave"
    now, so_far = total(each.current for each in regular), total(each.ytd for each in regular)
    if now and line.current and line.ytd and so_far % now and line.current > 0:
        # With this line, and only with it, the year is a whole number of this period's pays.
        return "unclassed" if (so_far + line.ytd) % (now + line.current) else "leave"
    return "unclassed"


def _untaxed(stub: Stub) -> tuple[Earning, ...]:
    """The earnings lines that the year's Medicare tax shows to be untaxed."""
    tax = total(line.ytd for line in stub.deductions if line.kind == "medicare")
    health = total(line.ytd for line in stub.deductions if line.kind == "health")
    wages = total(line.ytd for line in stub.earnings) - health
    odd = [x for x in stub.earnings if x.kind in ("other", None) and (x.ytd or 0) > _LEAST_UNTAXED]
    for count in range(len(odd) + 1) if tax and len(odd) <= _MOST_LINES_TO_TRY else ():
        for lines in combinations(odd, count):
            if abs((wages - total(x.ytd for x in lines)) * MEDICARE_RATE - tax) <= _ROUNDED_TAX:
                return lines
    return ()


def _is_taken_back(line: Earning, taken: Deduction) -> bool:
    """Whether the line is a benefit in kind: added to be taxed, and withheld again."""
    shares_a_word = set(words_of(line.label).split()) & set(words_of(taken.label).split())
    return (line.current, line.ytd) == (taken.current, taken.ytd) and bool(shares_a_word)


def lines_of(stub: Stub, *kinds: PayKind) -> list[Earning]:
    return [line for line in stub.earnings if kind_of(line, stub) in kinds]


@lru_cache(maxsize=4096)
def _kind(label: str, given: EarningClass | None, military: bool) -> PayKind:
    """What a line pays for, by its label and its `given` class alone."""
    if given is not None and given != earning_class(label):
        return given  # The user's map has classed it.
    words = words_of(label)
    if given == "other" and NOT_CASH.search(words):
        return "not_cash"
    if found := first_found(_ANY_CLASS, words):
        return found
    if given == "bonus" and re.search(_ONE_TIME, words, re.VERBOSE):
        return "one_time"
    if given not in ("other", None):
        return given or "unclassed"
    if military and re.search(_ENTITLEMENT, words, re.VERBOSE):
        return "military"
    return first_found(_OTHER_PAY, words) or given or "unclassed"
