"""What a stub says of a contract that is worked, or paid, over part of the year."""

import re
from collections.abc import Sequence
from decimal import Decimal

from tieout.checks.income.records import Cited, Contract
from tieout.core.errors import BadValue
from tieout.intake.amounts import NUMBER_WORDS, parse_amount
from tieout.layout.grid import PageGrid, text_on

_FLAGS = re.VERBOSE | re.IGNORECASE
_PAID_FROM = r"\b(paid|payable|pay\ (schedule|months|calendar|cycle))\W+(from\ )?"
_ABOUT_A_CONTRACT = re.compile(
    rf"""contract|instal|appointment|(school|academic)\ year|\bpaid\ (over|in)|months\ (paid|worked)
    |(\d|nine|ten|eleven)\W?month|\bpays\b|pay\ (plan|option)|{_PAID_FROM}(aug|sep)""",
    _FLAGS,
)
_COUNT = r"(?<![\d.,/])(?P<count>\d\d?|nine|ten|eleven|twelve)"
_INSTALMENTS = re.compile(
    rf"""{_COUNT}\ (equal\ )?(?P<monthly>monthly\ )?((bi|semi)-?\w+\ )?
    (instal\w+|pays|payments|(pay)?checks|pay\ periods|pay(?!\ ?\w))""",
    _FLAGS,
)
_PAYS_LABELLED = re.compile(
    rf"""(number\ of\ (pays|payments|instal\w+)|(pays|payments)\ (per|a)\ year|contract\ pays
    |instal\w+\W+\d+\ of|instal\w+(?!\W+\d+\ of))\W+{_COUNT}(?![\d.,/])""",
    _FLAGS,
)
_MONTHS_PAID = re.compile(
    rf"""((paid|payable|spread)\ (over|in|across)|pay\ (option|plan|basis)\W*)
    \ {_COUNT}\W?months?""",
    _FLAGS,
)
_MONTHS_PAID_LABELLED = re.compile(rf"months\ paid(\ (a|per)\ year)?\W+{_COUNT}\b", _FLAGS)
_PAID_FROM_AUTUMN = re.compile(
    rf"""{_PAID_FROM}((?P<august>aug)|sep)[a-z]*\.?\W*(through|thru|to|[-–])
    \W*(may|(?P<june>jun))""",
    _FLAGS,
)
_MONTHS_OF_PAY = re.compile(rf"{_COUNT}\W?month\ pay\b", _FLAGS)
_MONTHS = re.compile(rf"{_COUNT}\W?months?\b", _FLAGS)
_CONTRACT_AMOUNT = re.compile(
    r"""(contract(?!\ (bal|paid|rem))|annual|appointment)[^\d\t]*\t?
    \$?(?P<amount>\d{2,3},?\d{3}(\.\d\d)?)\b""",
    _FLAGS,
)
# A loan's repayment is counted in instalments too, but under a name of its own.
_ABOUT_THE_SALARY = re.compile(
    r"""contract|salary|appointment|employee|year|pay\ (plan|option|schedule|months|cycle)|paid
    |payable|calendar|^\W*(pay\ )?instal""",
    _FLAGS | re.MULTILINE,
)
_CONTRACT_MONTHS = range(8, 13)
_SEPTEMBER_TO_MAY = 9


def contract_on(grids: Sequence[PageGrid]) -> Cited[Contract] | None:
    """The terms of a part-year contract that these pages state, if any."""
    if not _ABOUT_A_CONTRACT.search(text_on(grids)):
        return None
    rows = [
        (grid, row)
        for grid in grids
        for row in grid.rows
        if _ABOUT_A_CONTRACT.search(line := grid.texts[row[0].line]) or _PAYS_LABELLED.search(line)
    ]
    text = "\n".join(grid.texts[row[0].line] for grid, row in rows)
    pays = _INSTALMENTS.search(text) or _PAYS_LABELLED.search(text)
    paid = (
        _MONTHS_PAID.search(text)
        or _MONTHS_PAID_LABELLED.search(text)
        or _MONTHS_OF_PAY.search(text)
    )
    is_monthly = pays is not None and pays.groupdict().get("monthly")
    worked = (m for m in _MONTHS.finditer(text) if not paid or m.end() != paid.end())
    contract = Contract(
        amount=_amount(_CONTRACT_AMOUNT.search(text)),
        instalments=_count(pays),
        months_paid=_count(pays if is_monthly else paid) or _school_months(text),
        months_worked=next((n for m in worked if (n := _count(m)) in _CONTRACT_MONTHS), None),
    )
    is_part_year = contract.instalments or contract.months_paid or contract.months_worked
    if not (is_part_year and _ABOUT_THE_SALARY.search(text)):
        return None
    return Cited(contract, tuple(quote for grid, row in rows for quote in grid.cite(*row)))


def _school_months(text: str) -> int | None:
    """The months of pay in wording such as "paid September through June"."""
    found = _PAID_FROM_AUTUMN.search(text)
    return found and _SEPTEMBER_TO_MAY + bool(found["august"]) + bool(found["june"])


def _count(found: re.Match[str] | None) -> int | None:
    if found is None:
        return None
    return NUMBER_WORDS.get(found["count"].lower()) or int(found["count"])


def _amount(found: re.Match[str] | None) -> Decimal | None:
    try:
        return parse_amount(found["amount"], ".") if found else None
    except BadValue:
        return None
