"""Base pay with paid leave added back, for the period and for the year."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from tieout.checks.income.amounts import total
from tieout.checks.income.pay_kinds import REGULAR, kind_of, lines_of
from tieout.checks.income.records import Cited, Earning, Stub
from tieout.checks.income.statement import Statement, evidence_of, value_of
from tieout.core.evidence import Evidence
from tieout.core.words import fold


def is_salary(line: Earning) -> bool:
    return "salar" in fold(line.label)


class PeriodPay(NamedTuple):
    """One period's regular pay. Only hourly pay has `hours`."""

    amount: Decimal
    hours: Decimal | None
    evidence: tuple[Evidence, ...]
    lines: tuple[Earning, ...] = ()
    """Empty where the amount comes from gross pay."""


def period_pay(statement: Statement) -> PeriodPay | None:
    """The stub's regular pay, or None when it does not show that beyond doubt."""
    stub = statement.stub
    gross = stub.gross.current
    paid = [line for line in stub.earnings if line.current]
    lines = [line for line in paid if kind_of(line, stub) in REGULAR]
    added = total(line.current for line in paid)
    if not paid:
        only_base = value_of(statement.ytd.get("base")) == value_of(stub.gross.ytd)
        if gross and (not gross.value or (only_base and stub.gross.ytd)):
            return PeriodPay(gross.value, None, gross.evidence)
        return None
    if "earnings" in stub.doubts and added != value_of(gross):
        return None
    if not lines and any(kind_of(line, stub) == "unclassed" for line in paid):
        return None
    return pay_of(lines, stub)


def pay_of(lines: Sequence[Earning], stub: Stub) -> PeriodPay:
    """The pay that these lines make, with its hours if it is hourly."""
    salaried = stub.pay_rate_unit in ("year", "month", "period") or any(map(is_salary, lines))
    hours = total(line.hours for line in lines)
    # A salary is sometimes printed as one unit at the period's rate.
    hourly = hours > 1 and not salaried and all(line.hours for line in lines)
    amount, evidence = total(line.current for line in lines), (line.evidence for line in lines)
    return PeriodPay(amount, hours if hourly else None, tuple(evidence), tuple(lines))


def regular_ytd(statement: Statement) -> Cited[Decimal] | None:
    """The year's base pay and leave, with any correction that a person has made."""
    stub, base = statement.stub, statement.ytd.get("base")
    if base is None:
        return None
    lines = [line for line in lines_of(stub, *REGULAR) if line.ytd is not None]
    if "ytd_base_pay" in statement.corrected or "ytd_leave_pay" in stub.doubts:
        leave = statement.ytd.get("leave")
        return Cited(total((base.value, value_of(leave))), evidence_of(base, leave))
    return Cited(total(line.ytd for line in lines), tuple(line.evidence for line in lines))
