"""What a stub leaves unsaid or unread, its dates, and the debts that it shows."""

from collections.abc import Iterator
from datetime import date

from tieout.checks.income.pay_kinds import lines_of
from tieout.checks.income.records import EARNING_CLASSES, Deduction, IncomePaper, Stub
from tieout.checks.income.statement import READ_FIELDS, Statement, evidence_of, value_of
from tieout.core.results import Finding
from tieout.core.words import counted, listed

# A payroll site shows a stub a few days before its pay date.
_ISSUED_EARLY_DAYS = 4


def detail_findings(statement: Statement) -> Iterator[Finding]:
    yield from _unread(statement.stub)
    yield from _unsaid(statement)
    yield from _dates(statement.stub)
    yield from _debts(statement.stub)


def dated_ahead(statement: Statement, day: date | None, what: str) -> Iterator[Finding]:
    """Reports a stub that is dated after `day`, which `what` names."""
    paid = statement.day
    if day and paid and (early := (paid - day).days) > _ISSUED_EARLY_DAYS:
        message = (
            f"{statement.id} is dated {paid}, {early:,} days after {what}, {day}. "
            "It shows pay that had not been made."
        )
        evidence = evidence_of(statement.stub.pay_date or statement.stub.period_end)
        yield Finding("dated_ahead", None, "action", message, evidence)


def pages_not_read(paper: IncomePaper) -> Iterator[Finding]:
    if why := paper.doubts.get("pages"):
        yield Finding("pages_not_read", None, "action", f"Part of the file was not read. {why}")


def _unread(stub: Stub) -> Iterator[Finding]:
    """Reports figures in doubt, unread pages and lines, and pay of unknown class."""
    for name, why in stub.doubts.items():
        if name in READ_FIELDS or name.startswith("ytd_"):
            figure = name.replace("_", " ").replace("ytd", "year-to-date")
            yield Finding("figure_in_doubt", None, "action", f"The {figure} is not given: {why}.")
    yield from pages_not_read(stub)
    if cut := stub.doubts.get("cut_off"):
        yield Finding("cut_off", None, "action", f"The file ends early: {cut.removesuffix('.')}.")
    if lines := [line for line in lines_of(stub, "unclassed") if line.current or line.ytd]:
        labels = listed(f'"{line.label}" ({line.ytd or line.current:,})' for line in lines)
        yield Finding(
            "unclassed_earnings",
            None,
            "action",
            f"Pay of an unknown class is left out: {labels}. Under [earnings], --map can name it "
            f"as {listed(EARNING_CLASSES, 'or')}.",
            tuple(line.evidence for line in lines),
        )
    if stub.passed_over:
        unused = counted(len(stub.passed_over), "line")
        message = f"{unused} of the stub's text played no part in the result."
        yield Finding("text_not_read", None, "info", message, stub.passed_over)


def _unsaid(statement: Statement) -> Iterator[Finding]:
    """Reports a stub that lacks its employee, employer or date."""
    stub = statement.stub
    needed = {
        "employee_name": ("employee", stub.employee_name),
        "employer_name": ("employer", stub.employer_name or stub.military),
        "pay_period_end": ("date", statement.day),
    }
    if absent := [
        what for name, (what, read) in needed.items() if not read and name not in stub.doubts
    ]:
        message = (
            "A stub should give its employee, employer and date. "
            f"No {listed(absent, 'or')} was found on this one."
        )
        yield Finding("stub_incomplete", None, "action", message)


def _dates(stub: Stub) -> Iterator[Finding]:
    start, end, paid = stub.period_start, stub.period_end, stub.pay_date
    if start and end and start.value > end.value:
        message = f"The pay period starts on {start.value}, after its end on {end.value}."
        yield Finding("period_dates", None, "action", message, evidence_of(start, end))
    if (
        end
        and stub.hire_date
        and stub.hire_date.value > max(end.value, value_of(paid) or end.value)
    ):
        message = (
            f"The stub pays a period that ends on {end.value}, before the hire date of "
            f"{stub.hire_date.value}."
        )
        yield Finding(
            "more_pay_than_time", None, "action", message, evidence_of(end, stub.hire_date)
        )
    if stub.frequency and stub.frequency_conflict:
        message = (
            f"The stub says that pay is {stub.frequency.value}, but the dates of its period are "
            f"{stub.frequency_conflict.value}."
        )
        evidence = evidence_of(stub.frequency, stub.frequency_conflict)
        yield Finding("frequency_conflict", None, "action", message, evidence)
    if end and paid and end.value.year != paid.value.year:
        message = (
            f"The period ends in {end.value.year} and is paid in {paid.value.year}. "
            "Year-to-date figures belong to the year of the pay date."
        )
        yield Finding("period_crosses_year", None, "info", message, evidence_of(end, paid))


def _debts(stub: Stub) -> Iterator[Finding]:
    for line in stub.deductions:
        if line.kind == "garnishment" and (line.current or line.ytd):
            message = f"{_withheld(line)} A garnishment may be a debt that the application omits."
            yield Finding("garnishment", None, "action", message, (line.evidence,))
        elif line.kind == "loan" and line.current:
            message = f"{_withheld(line)} It may repay a debt that the application omits."
            yield Finding("payroll_loan", None, "info", message, (line.evidence,))


def _withheld(line: Deduction) -> str:
    amounts = (("this period", line.current), ("this year", line.ytd))
    taken = listed(f"{amount:,} {when}" for when, amount in amounts if amount)
    return f'"{line.label}" takes {taken}.'
