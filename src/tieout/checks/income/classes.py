"""Classes earnings and deductions by their names. The first pattern that is found wins."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import TypeVar

from tieout.checks.income.records import EARNING_CLASSES, DeductionClass, EarningClass
from tieout.core.names import NameMap

T = TypeVar("T")

_INITIAL_STOP = re.compile(r"(?<=\b[A-Z])\.(?=[A-Z]\b)")
_BREAKS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z]{2})(?=\d)|(?<=\d)(?=[A-Za-z]{2})|[\W_]+")

_NOT_CASH = r"""imputed|\b(imp|gtl|memo|er|employer)\b|group\ ?term|non\ ?cash|fringe|\bmatch
    |taxable\ (life|benefit)|excess\ life|domestic\ partner"""
_EARNINGS: tuple[tuple[EarningClass, str], ...] = (
    ("other", rf"{_NOT_CASH}|reimb|expense|mileage|per\ ?diem"),
    ("base", r"^(regular|reg)\b.*\b(overtime|ot)\ (week|wk)"),
    (
        "overtime",
        r"""over\ ?time|\b(o\ ?t|ovt|ovtm|ovrtm|otp|ots|dt|dbl|dot|flsa)\b|\bdouble|^over$
        |\bo(vr)?\ ?time|triple\ time|time\ (and\ )?(a\ |one\ )?half|time\ 1\ 2""",
    ),
    ("leave", r"(bonus|incentive|award)\ (leave|day|time)|time\ off"),
    # Pay for a qualification or a duty comes with every stub, and is no bonus.
    ("other", r"(educ|degree|justice|aviation|career|certif|lang|shift|duty)\w*\ (\w+\ )?incent"),
    ("bonus", r"bonus|\b(bons?|bns|bnus|sti|aip|mip|incn?tv?)\b|incent|(profit|gain)\ ?shar"),
    ("bonus", r"(performance|merit)\ award"),
    ("commission", r"commiss|\b(comm|comms|commn|spiffs?)\b"),
    ("tips", r"\btips?\b|gratuit"),
    (
        "other",
        r"""differential|premium|allowance|stipend|retro|back\ ?pay|on\ ?call|stand\ ?by|call\ ?back
        |severance|tuition|stock|award|longevity|hazard|pay\ ?out|cash\ ?out|buy\ ?(out|back)
        |penalty|\b(holiday|hol)\ (work|wrk)|worked\ hol|housing|relocation|referral|unpaid
        |without\ pay
        |\b(diff?|prem|allow|rsu|espp|bah|bas|cola|cell|phone|mobile|auto|car|lwop)\b""",
    ),
    (
        "leave",
        r"""holiday|vacation|sick|bereave|funeral|personal|float|parental|maternity|weather|illness
        |\b(leave|jury|pto|hol|vac[an]?|sck|brv|fto|lv|psl|fmla)\b|comp(ensatory)?\ time""",
    ),
    (
        "base",
        r"""^(?!.*\b(life|ins\w*|ad\ d|ltd|std|dues|plan|advance|reduction|deferral|tax|med\w*)\b)
        (.*(regular|salar(y|ied)|hourly|straight\ time|time\ entry)
        |.*\b(reg|regl|rglr|rg|hrly|sal|base|basic|normal|contract)\b
        |(standard|ordinary)(\ (pay|gross|hours|time|earnings|rate))?$|(wages?|hour)$
        |hours\ worked$)""",
    ),
)

_DEDUCTIONS: tuple[tuple[DeductionClass, str], ...] = (
    (
        "garnishment",
        r"garn|child\ ?sup|\bchld\b|\blevy\b|support\ order|alimony|wage\ (assign|attach)|bankrupt",
    ),
    ("loan", r"\bloan|\bln\b|advance|repay"),
    ("other", r"credit\ union|\bdues\b"),
    ("fica", r"(social\ security|\bss|fica)\ (and\ )?medicare$(?<!fica\ medicare)"),
    (
        "medicare",
        r"""medicare|\b(medi|mcare|medcr|mwt|fmhi)\b|^(ee\ )?med(\ (ee|tax))?$
        |(fed|fica)\ (med|hi|m)\b|(health|hospital)\ ins\w*\ tax""",
    ),
    ("social_security", r"\bsoc(ial)?\ ?sec|oasdi|\b(ss|soc|ssec|sswh)\b|fica\ (ss|o)"),
    ("fica", r"\bfica\b"),
    (
        "other_tax",
        r"""\b(\w\w)?(sdi|sui|pfml|fli|tdi|pfl|dbl|vpdi)\b|\b(famli|cares|l\ i|state\ di)\b
        |unemploy|family\ leave|paid\ (medical\ )?leave|workers?\ (s\ )?comp|transit\ tax
        |^(state|ca|ny|nj|ri|hi|california|new\ york|new\ jersey)\ .*disab""",
    ),
    ("federal", r"\b(fit|fitw|fitwh|fwt|fwh)\b|\bfed(eral)?\b(?!.*(life|health|retire|employees))"),
    (
        "local",
        r"""\b(local|city|county|nyc|lst|eit|opt|municipal)\b(?!.*(union|retire|health))
        |school\ dist""",
    ),
    (
        "retirement",
        r"""40[13]\ ?[kab]?\b|\b457|roth|retire|pension|def(erred)?\ comp|thrift
        |\b(ira|tsp|tsa|\w{0,3}pers|\w?s?trs|fers|csrs)\b""",
    ),
    (
        "health",
        r"""medical|dental|vision|health|flex|cafe|dep\w*\ care
        |\b(hsa|fsa|ppo|hmo|hdhp|fehb|med|den|dent|vis|125)\b""",
    ),
    (
        "state",
        r"""\b(sit|sitw|sitwh|swt|swh|pit)\b|\bstate\b(?!.*(life|ins))|^[a-z]{2}\ (inc\ )?tax
        |^(?!income|pre|post|after)\w+(\ \w+)?\ (income\ tax|withh?old\w*|w\ ?h\b)""",
    ),
    ("federal", r"^(income\ tax|withholding(\ tax)?)$"),
    ("other_tax", r"(?<!pre\ )(?<!post\ )(?<!after\ )(?<!before\ )\btax(es)?\b"),
)


# These only help to read a paper. A stub is judged by the rates in the rulebook.
SOCIAL_SECURITY_RATE, MEDICARE_RATE = Decimal("0.062"), Decimal("0.0145")
NOT_CASH = re.compile(_NOT_CASH, re.VERBOSE)
PRE_TAX = re.compile(r"\b(pre|before) ?tax")
EMPLOYER_PAID = re.compile(r"\b(er|employer|company|futa|suta)\b|\bmatch")
DEPOSIT = re.compile(
    r"\b(checking|savings|chkg|chking|direct dep\w*|dir dep|net (check|pay))\b(?! (plan|bond))"
)
NOT_MONEY = re.compile(
    r"\b(hours|hrs|rate|balance|bal|accrued|accrual|used|available|days|exemptions?|allowances)\b"
)
SUBTOTAL = re.compile(r"^(sub ?)?totals?\b|\b(sub ?)?totals?$")
WAGE_BASE = re.compile(r"\b(taxable|txbl|subject) (wages|gross|earnings)|\b(wages|gross|taxable)$")


def first_found(patterns: Iterable[tuple[T, str]], text: str) -> T | None:
    """The name of the first of these verbose patterns that is found in the text."""
    return next((name for name, pattern in patterns if re.search(pattern, text, re.VERBOSE)), None)


@lru_cache(maxsize=4096)
def words_of(label: str) -> str:
    """The label in lower case, with one space between its words: "RegPay/OT" is "reg pay ot"."""
    return " ".join(_BREAKS.sub(" ", _INITIAL_STOP.sub("", label)).lower().split())


@lru_cache(maxsize=4096)
def earning_class(label: str) -> EarningClass | None:
    return first_found(_EARNINGS, words_of(label))


def mapped_class(label: str, names: NameMap) -> EarningClass | None:
    """The class that the user's map gives an earnings label, or else the one its words show."""
    mapped = names.earning(label)
    return next((kind for kind in EARNING_CLASSES if kind == mapped), earning_class(label))


@lru_cache(maxsize=4096)
def deduction_class(label: str) -> DeductionClass | None:
    return first_found(_DEDUCTIONS, words_of(label))
