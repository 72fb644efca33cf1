"""Puts values that a person or a form gives in place of those on a stub or a verification."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tieout.checks.contract import Context
from tieout.checks.income.overtime_periods import check_periods
from tieout.checks.income.records import Cited, Stub, Verification
from tieout.checks.income.rules.paper_results import VERIFIED_FIELDS
from tieout.checks.income.statement import READ_FIELDS, Statement
from tieout.checks.income.values import parse_frequency, parse_pay, parse_rate_per
from tieout.core.errors import BadValue, UsageError
from tieout.core.words import listed
from tieout.intake.formats import Formats, formats_of


def field_parser(name: str, formats: Formats) -> Callable[[str], object]:
    """What turns the text of a field into its value."""
    if name.endswith("_name"):
        return lambda text: " ".join(text.split())
    if name == "rate_per":
        return parse_rate_per
    if name == "rate":
        return formats.amount
    if name.endswith("_pay"):
        return lambda text: parse_pay(text, formats)
    if name.startswith("overtime_periods"):
        return formats.count
    return parse_frequency if name == "pay_frequency" else formats.date


def check_overtime_periods(stub: Stub) -> None:
    if stub.overtime_periods_paid and stub.overtime_periods_total:
        check_periods(stub.overtime_periods_paid.value, stub.overtime_periods_total.value)


def corrected(statement: Statement, context: Context) -> Statement:
    """The statement with a person's values in place of those that were read. Its key stays."""
    corrections = context.corrections.get(statement.key)
    if not corrections:
        return statement
    if unknown := [name for name in corrections if name not in READ_FIELDS]:
        raise UsageError(f"{listed(unknown)} cannot be corrected on a pay stub.")
    formats = formats_of(context.conventions, corrections.values, tuple)
    try:
        for name, text in corrections.items():
            value = field_parser(name, formats)(text.strip()) if text.strip() else None
            statement = statement.with_field(name, None if value is None else Cited(value, ()))
        check_overtime_periods(statement.stub)
    except BadValue as error:
        raise UsageError(f"The correction to {statement.id} is wrong: {error.cause}.") from error
    return replace(statement, corrected=frozenset(corrections))


def corrected_verification(paper: Verification, key: str, context: Context) -> Verification:
    corrections = context.corrections.get(key, {})
    if unknown := [name for name in corrections if name not in VERIFIED_FIELDS]:
        raise UsageError(f"{listed(unknown)} cannot be corrected on a verification.")
    formats = formats_of(context.conventions, corrections.values, tuple)
    try:
        changes: dict[str, Any] = {
            name: Cited(field_parser(name, formats)(text.strip()), ()) if text.strip() else None
            for name, text in corrections.items()
        }
    except BadValue as error:
        raise UsageError(f"The correction to the verification is wrong: {error.cause}.") from error
    return replace(
        paper,
        doubts={name: why for name, why in paper.doubts.items() if name not in changes},
        repairs={name: how for name, how in paper.repairs.items() if name not in changes},
        unconfirmed=paper.unconfirmed - changes.keys(),
        **changes,
    )
