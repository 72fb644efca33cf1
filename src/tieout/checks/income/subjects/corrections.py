"""Puts values that a person gives in place of those on a stub or a verification."""

from dataclasses import replace
from typing import Any

from tieout.checks.contract import Context
from tieout.checks.income.read.form import check_overtime_periods, field_parser
from tieout.checks.income.records import Cited, Verification
from tieout.checks.income.rules.paper_results import VERIFIED_FIELDS
from tieout.checks.income.statement import READ_FIELDS, Statement
from tieout.core.errors import BadValue, UsageError
from tieout.core.words import listed
from tieout.intake.formats import formats_of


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
