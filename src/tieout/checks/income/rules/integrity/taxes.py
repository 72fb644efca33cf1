"""Social Security and Medicare, against the wages that could have borne them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from tieout.checks.income.amounts import ZERO, difference, total
from tieout.checks.income.records import Amounts, Deduction, Earning, Stub
from tieout.checks.income.rulebook import Integrity
from tieout.checks.income.rules.integrity.sums import COLUMNS
from tieout.checks.income.statement import Statement, evidence_of, value_of
from tieout.core.money import round_half_up
from tieout.core.results import Finding
from tieout.layout.vocabulary import Span

_NAMES = {
    "social_security": "Social Security",
    "medicare": "Medicare",
    "fica": "Social Security and Medicare",
}
_IMPUTED = re.compile(r"imput|life|gtl|taxable|\*", re.IGNORECASE)
# Payroll systems round each period and catch up in later ones.
_ROUNDING = Decimal("0.05")
_NEAR_THE_CAP = Decimal("0.98")


class Range(NamedTuple):
    """The least and the most that an amount may be."""

    low: Decimal
    high: Decimal

    def nearest(self, amount: Decimal) -> Decimal:
        return min(max(amount, self.low), self.high)

    def admits(self, amount: Decimal, tolerance_percent: Decimal) -> bool:
        nearest = self.nearest(amount)
        return abs(amount - nearest) <= nearest * tolerance_percent / 100 + _ROUNDING

    def __str__(self) -> str:
        low, high = map(round_half_up, self)
        return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def fica_wages(stub: Stub, column: Span, printed: Amounts) -> Range | None:
    """The range of wages that bear the two taxes. A stub seldom says which lines are exempt.

    Health cover and the like lower them, as do untaxed allowances. Retirement savings do not.
    """
    if stated := getattr(printed, column):
        return Range(stated.value, stated.value)
    gross = value_of(getattr(stub.gross, column))
    exempt: list[Deduction | Earning] = [
        *(line for line in stub.deductions if line.kind in ("health", "other")),
        *(line for line in stub.earnings if line.kind in ("other", "allowance", "military", None)),
    ]
    imputed = [
        *stub.memos,
        *stub.adjustments,
        *(line for line in stub.employer_paid if _IMPUTED.search(line.label)),
        *(line for line in stub.earnings if line.kind in ("other", "tips", None)),
    ]
    unstated = any(line.current and getattr(line, column) is None for line in exempt)
    if not gross or unstated or "deductions" in stub.doubts:
        return None
    lower = total(max(getattr(line, column) or ZERO, ZERO) for line in exempt)
    higher = total(abs(getattr(line, column) or ZERO) for line in imputed)
    return Range(max(gross - lower, ZERO), gross + higher)


def tax_findings(statement: Statement, rules: Integrity) -> Iterator[Finding]:
    """Reports Social Security or Medicare that is off the legal rate.

    None withheld is no finding: many public employees and students are exempt.
    """
    for kind in _NAMES:
        off = (_off_rate(statement, kind, column, rules) for column in COLUMNS)
        if "deductions" not in statement.stub.doubts and (finding := next(filter(None, off), None)):
            yield finding


def _off_rate(statement: Statement, kind: str, column: Span, rules: Integrity) -> Finding | None:
    stub = statement.stub
    lines = [line for line in stub.deductions if line.kind == kind]
    withheld = total(getattr(line, column) for line in lines)
    social, medicare = _social_security(statement, column, rules), _medicare(stub, column, rules)
    parts = {"social_security": [social], "medicare": [medicare], "fica": [social, medicare]}[kind]
    known = [part for part in parts if part]
    if withheld <= 0 or len(known) < len(parts):
        return None
    due = Range(total(part.low for part in known), total(part.high for part in known))
    # "FICA" names both taxes on some stubs, and only Social Security on others.
    if any(each.admits(withheld, rules.tax_tolerance_percent) for each in (due, *known)):
        return None
    rates = {"social_security": rules.social_security_percent, "medicare": rules.medicare_percent}
    rate = rates.get(kind, sum(rates.values()))
    return Finding(
        "medicare_rate" if kind == "medicare" else "social_security_rate",
        None,
        "action",
        f"{_NAMES[kind]} for {COLUMNS[column]} should be {due}, at {rate}% of the wages that bear "
        f"it. The stub withholds {withheld:,}, "
        f"{difference(withheld, round_half_up(due.nearest(withheld)))}.",
        (*(line.evidence for line in lines), *evidence_of(getattr(stub.gross, column))),
    )


def _social_security(statement: Statement, column: Span, rules: Integrity) -> Range | None:
    """The Social Security tax that could be due, or None if the wages are unknown."""
    stub = statement.stub
    wages = fica_wages(stub, column, stub.social_security_wages)
    if wages is None:
        return None
    low, high = wages
    cap = rules.wage_base.get(statement.day.year) if statement.day else None
    if cap is not None:
        low, high = min(low, cap), min(high, cap)
    # Near the cap, or above the lowest that is known, any part of the wages may have borne it.
    near = (cap or min(rules.wage_base.values(), default=ZERO)) * _NEAR_THE_CAP
    if (value_of(stub.gross.ytd) or ZERO) >= near and (column == "current" or cap is None):
        low = ZERO
    rate = rules.social_security_percent / 100
    return Range(low * rate, high * rate)


def _medicare(stub: Stub, column: Span, rules: Integrity) -> Range | None:
    """The Medicare tax that could be due, or None if the wages are unknown."""
    wages = fica_wages(stub, column, stub.medicare_wages)
    if wages is None:
        return None
    year = max(value_of(stub.gross.ytd) or ZERO, wages.high)
    above = min(max(year - rules.additional_medicare_above, ZERO), wages.high)
    rate = rules.medicare_percent / 100
    return Range(
        wages.low * rate, wages.high * rate + above * rules.additional_medicare_percent / 100
    )
