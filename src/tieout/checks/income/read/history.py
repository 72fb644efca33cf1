"""The earnings history table: earlier years by kind of pay, as an employer verifies them."""

import re
from collections.abc import Iterator

from tieout.checks.income.read.values import parse_pay
from tieout.checks.income.records import BadRow, Cited, EarningClass, HistoryRow
from tieout.core.errors import BadValue
from tieout.core.evidence import Evidence
from tieout.intake.formats import is_blank
from tieout.tables import Column, Record, Table, TableSpec
from tieout.tables.account import Fate

_KINDS: tuple[EarningClass, ...] = (
    *("base", "overtime", "bonus", "commission"),
    *("tips", "premium", "allowance"),
)
_YEAR = re.compile(r"(?i)(?:[CT]Y\s?)?(19\d\d|2,?[01]\d\d)(?:[.,]0+)?(?:\s?\(?YTD\)?)?")


def _pay(name: str, *others: str) -> Column:
    words = (name, *others)
    longer = (f"{word} {noun}" for word in words for noun in ("pay", "earnings", "wages", "amount"))
    return Column(name, "amount", (*others, *longer))


HISTORY = TableSpec(
    "earnings_history",
    (
        Column(
            "employee_name",
            "text",
            ("employee", "borrower", "borrower name", "applicant", "name"),
            key="person",
        ),
        Column("employer_name", "text", ("employer", "company", "company name")),
        Column("year", "count", ("tax year", "calendar year", "earnings year", "yr")),
        _pay("base", "regular", "base salary", "salary", "basic"),
        _pay("overtime", "ot"),
        _pay("bonus", "bonuses"),
        _pay("commission", "commissions"),
        _pay("tips", "tip"),
        _pay("premium", "premiums", "shift", "shift differential", "differential"),
        _pay("allowance", "allowances", "car allowance", "housing allowance"),
        Column("hire_date", "date", ("date of hire", "hired", "date hired", "start date")),
    ),
    required=("employee_name", "employer_name", "year", "base"),
    closed=False,
)


def read_history(table: Table) -> Iterator[HistoryRow | BadRow]:
    for record in table.records():
        evidence = table.cite(record.row)
        try:
            yield _row(table, record, evidence)
        except BadValue as error:
            table.leave_out([record.row], Fate("unread", error.cause))
            yield BadRow(record.cells["employee_name"], evidence, error.at(evidence.place))


def _row(table: Table, record: Record, evidence: Evidence) -> HistoryRow:
    cells, cited = record.cells, (evidence,)
    if record.fault:
        raise BadValue(record.fault, "Correct that row and check it again")
    for column in ("employee_name", "employer_name", "year"):
        if is_blank(cells[column]):
            raise BadValue(f"the row has no {column.replace('_', ' ')}", "Fill it in")
    if not (year := _YEAR.fullmatch(cells["year"].lstrip("'"))):
        raise BadValue(f'"{cells["year"][:60]}" is not a year')
    hired = cells["hire_date"]
    return HistoryRow(
        cells["employee_name"],
        cells["employer_name"],
        evidence,
        int(year[1].replace(",", "")),
        {
            kind: Cited(parse_pay(cells[kind], table.formats), cited)
            for kind in _KINDS
            if not is_blank(cells[kind])
        },
        None if is_blank(hired) else Cited(table.formats.date(hired), cited),
    )
