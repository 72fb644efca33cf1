"""A stub of unknown layout, from the values that were copied out of it."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from tieout.checks.contract import Context
from tieout.checks.income.read.overtime_periods import check_periods
from tieout.checks.income.read.values import parse_frequency, parse_pay, parse_rate_per
from tieout.checks.income.records import Cited, Stub
from tieout.checks.income.statement import Statement, statement_of
from tieout.core.errors import BadValue
from tieout.core.forms import FilledForm, Form, Quoted
from tieout.intake.formats import Formats, formats_of, is_blank

_NOTE = "bonus_note"

FORM = Form(
    "A pay stub: one employee's earnings statement for one pay period.",
    {
        "employee_name": "The employee's name",
        "employer_name": "The employer's name",
        "pay_frequency": "How often pay comes, only if printed: weekly, biweekly and so on",
        "pay_period_start": "The first day of the pay period",
        "pay_period_end": "The last day of the pay period",
        "pay_date": "The date of payment",
        "gross_pay": "Gross pay for this period",
        "net_pay": "Net pay for this period",
        "ytd_gross_pay": "Gross pay for the year to date",
        "ytd_base_pay": "Regular or base pay for the year to date",
        "ytd_overtime_pay": "Overtime pay for the year to date",
        "overtime_periods_paid": "The number of this year's pay periods that had overtime",
        "overtime_periods_total": "The number of pay periods so far this year",
        "ytd_bonus_pay": "Bonus pay for the year to date",
        _NOTE: "Any remark on earlier payments of the bonus, in full",
    },
    {},
)


def statement_from_form(filled: FilledForm, context: Context) -> Statement | None:
    """The stub that a filled form describes, or None if the form holds no pay at all."""
    values = {name: quoted for name, quoted in filled.values.items() if not is_blank(quoted.text)}
    if not any(name.endswith("_pay") for name in values):
        return None
    note = values.pop(_NOTE, None)
    stub = Stub(source=filled.source, bonus_note=note and Cited(note.text, (note.evidence,)))
    statement = _filled_in(statement_of(stub), values, context)
    # The key comes from the names and dates, which are only now known.
    return replace(statement_of(statement.stub), ytd=statement.ytd)


def _filled_in(statement: Statement, values: Mapping[str, Quoted], context: Context) -> Statement:
    def texts(*endings: str) -> list[str]:
        return [quoted.text for name, quoted in values.items() if name.endswith(endings)]

    formats = formats_of(
        context.conventions, lambda: texts("_start", "_end", "_date"), lambda: texts("_pay")
    )
    for name, (text, evidence) in values.items():
        try:
            value = field_parser(name, formats)(text)
            statement = statement.with_field(name, Cited(value, (evidence,)))
            check_overtime_periods(statement.stub)
        except BadValue as error:
            raise error.at(evidence.place) from error
    return statement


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
