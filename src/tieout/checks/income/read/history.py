"""The earnings history table: earlier years by kind of pay, as an employer verifies them."""

import re
from decimal import Decimal

from tieout.checks.income.classes import earning_class, mapped_class
from tieout.checks.income.read.values import parse_pay
from tieout.checks.income.records import (
    EARNING_CLASSES,
    BadHistoryRow,
    Cited,
    EarningClass,
    HistoryRow,
    TableRow,
)
from tieout.core.errors import BadValue
from tieout.core.evidence import Evidence
from tieout.core.names import NameMap
from tieout.intake.formats import is_blank
from tieout.tables import Column, NamedCells, Table, TableSpec
from tieout.tables.account import Fate

_KINDS: tuple[EarningClass, ...] = (
    *("base", "overtime", "bonus", "commission"),
    *("tips", "premium", "allowance"),
)
_TOTAL = re.compile(r"(?i)(grand |gross )?total\b.*|gross( pay| earnings| wages| income)?")
_YEAR = re.compile(r"(?i)(?:[CT]Y\s?)?(19\d\d|2,?[01]\d\d)(?:[.,]0+)?(?:\s?\(?YTD\)?)?")


def _pay(name: str, *others: str) -> Column:
    """A column of one kind of pay, under any of these headings, alone or before "pay"."""
    words = (name, *others)
    longer = (f"{word} {noun}" for word in words for noun in ("pay", "earnings", "wages", "amount"))
    return Column(name, "amount", (*others, *longer))


_WHOSE = (
    Column(
        "employee_name",
        "text",
        ("employee", "borrower", "borrower name", "applicant", "name"),
        key="person",
    ),
    Column("employer_name", "text", ("employer", "company", "company name")),
    Column("year", "count", ("tax year", "calendar year", "earnings year", "yr")),
    Column("hire_date", "date", ("date of hire", "hired", "date hired", "start date")),
)
HISTORY = TableSpec(
    "earnings_history",
    (
        *_WHOSE,
        _pay("base", "regular", "base salary", "salary", "basic"),
        _pay("overtime", "ot"),
        _pay("bonus", "bonuses"),
        _pay("commission", "commissions"),
        _pay("tips", "tip"),
        _pay("premium", "premiums", "shift", "shift differential", "differential"),
        _pay("allowance", "allowances", "car allowance", "housing allowance"),
    ),
    required=("employee_name", "employer_name", "year", "base"),
    closed=False,
)
# One figure to a row, or else the years across the top, which comes to the same.
HISTORY_BY_KIND = TableSpec(
    "earnings_by_kind",
    (
        *(column._replace(yearly=column.name == "year") for column in _WHOSE),
        Column(
            "pay_type",
            "code",
            ("earnings type", "income type", "type", "kind", "category", "description"),
            meanings=EARNING_CLASSES,
            guess=earning_class,
            spread=True,
        ),
        Column("amount", "amount", ("earnings", "pay", "wages")),
    ),
    required=("employee_name", "employer_name", "year", "pay_type", "amount"),
    closed=False,
)


def read_history(table: Table) -> list[TableRow]:
    rows: list[TableRow] = []
    for record in table.records():
        evidence = table.cite(record.row)
        if _TOTAL.fullmatch(record.cells.get("pay_type", "")):
            table.leave_out([record.row], Fate("not_data", "it is a total of other rows"))
            continue
        try:
            rows.append(_row(table, record, evidence))
        except BadValue as error:
            table.leave_out([record.row], Fate("unread", error.cause))
            rows.append(
                BadHistoryRow(record.cells["employee_name"], evidence, error.at(evidence.place))
            )
    return _one_for_each_year(rows) if table.spec == HISTORY_BY_KIND else rows


def _one_for_each_year(rows: list[TableRow]) -> list[TableRow]:
    """Joins the rows of one year. Two of one kind are added up, unless the second is a copy."""
    years: dict[tuple[str, str, int], HistoryRow] = {}
    for row in (row for row in rows if isinstance(row, HistoryRow)):
        key = (row.employee_name, row.employer_name, row.year)
        whole = years.get(key, row._replace(pay={}))
        pay = dict(whole.pay)
        for kind, part in row.pay.items():
            earlier = pay.get(kind, Cited(Decimal(0), ()))
            if all(
                one.quote != row.evidence.quote or one == row.evidence for one in earlier.evidence
            ):
                pay[kind] = Cited(earlier.value + part.value, earlier.evidence + part.evidence)
        years[key] = whole._replace(pay=pay, hire_date=whole.hire_date or row.hire_date)
    return [*years.values(), *(row for row in rows if isinstance(row, BadHistoryRow))]


def _row(table: Table, record: NamedCells, evidence: Evidence) -> HistoryRow:
    cells, cited = record.cells, (evidence,)
    if record.fault:
        raise BadValue(record.fault, "Correct that row and check it again")
    for column in ("employee_name", "employer_name", "year"):
        if is_blank(cells[column]):
            raise BadValue(f"the row has no {column.replace('_', ' ')}", "Fill it in")
    if not (year := _YEAR.fullmatch(cells["year"].lstrip("'"))):
        raise BadValue(f'"{cells["year"][:60]}" is not a year')
    if table.spec == HISTORY:
        amounts = {kind: cells[kind] for kind in _KINDS}
    else:
        amounts = {_kind_of(cells["pay_type"], table.names): cells["amount"]}
    hired = cells["hire_date"]
    return HistoryRow(
        employee_name=cells["employee_name"],
        employer_name=cells["employer_name"],
        evidence=evidence,
        year=int(year[1].replace(",", "")),
        pay={
            kind: Cited(parse_pay(text, table.formats), cited)
            for kind, text in amounts.items()
            if not is_blank(text)
        },
        hire_date=None if is_blank(hired) else Cited(table.formats.date(hired), cited),
    )


def _kind_of(label: str, names: NameMap) -> EarningClass:
    named = mapped_class(label, names) or label.lower()
    if kind := next((kind for kind in EARNING_CLASSES if kind == named), None):
        return kind
    raise BadValue(
        f'"{label[:60]}" is no kind of pay that tieout knows',
        "Name it under [earnings] in the file for --map",
    )
