"""Prints stubs, W-2s and a table of earlier years as text."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from benchmarks.payroll.jobs import ZERO, Check, Job, cents

_WAGE_BASE = {2024: 168600, 2025: 176100, 2026: 184500}


class Person(NamedTuple):
    name: str
    tax_digits: str
    street: str


def _of_year(job: Job, year: int) -> list[Check]:
    return [check for check in job.checks if check.paid.year == year and not check.void]


def _withheld(job: Job, checks: Sequence[Check]) -> list[dict[str, Decimal]]:
    """For each check of one year, in order."""
    taken, so_far = [], ZERO
    for check in checks:
        taxable = sum((item.amount for item in check.items if item.stream != "expense"), ZERO)
        health = job.health if taxable > 4 * job.health else ZERO
        savings, wages = cents(float(taxable) * job.savings), taxable - health
        under_cap = min(wages, max(_WAGE_BASE[check.paid.year] - so_far, ZERO))
        so_far += wages
        taken.append(
            {
                "Federal Income Tax": cents((wages - savings) * Decimal("0.11")),
                "Social Security": cents(under_cap * Decimal("0.062")),
                "Medicare": cents(wages * Decimal("0.0145")),
                "State Income Tax": cents((wages - savings) * Decimal("0.04")),
                "Medical": health,
                "401(k)": savings,
            }
        )
    return taken


def _row(label: str, *figures: Decimal | None) -> str:
    return f"{label:<28}" + "".join(f"{'' if f is None else f'{f:,}':>13}" for f in figures)


def stub(person: Person, job: Job, check: Check, *, net_error: Decimal = ZERO) -> str:
    year = _of_year(job, check.paid.year)
    checks = [*(c for c in year if c.paid < check.paid), check]
    ytd: Counter[str] = Counter()
    for item in (item for each in checks for item in each.items):
        ytd[item.label] += item.amount
    now = {item.label: item for item in check.items}
    taken = _withheld(job, checks)
    taken_ytd = {name: sum(each[name] for each in taken) for name in taken[-1]}
    gross, gross_ytd = sum(item.amount for item in check.items), sum(ytd.values())
    left = [
        f"Employee: {person.name}",
        person.street,
        f"SSN: XXX-XX-{person.tax_digits}",
        f"Hire Date: {job.hired:%m/%d/%Y}" if job.shows_hire_date else "",
        f"Annual Salary: {check.rate:,}" if job.shows_salary else "",
    ]
    right = [
        f"Pay Period: {check.start:%m/%d/%Y} - {check.end:%m/%d/%Y}",
        f"Pay Date: {check.paid:%m/%d/%Y}",
        f"Check No: {check.number}",
        f"Pay Frequency: {job.frequency.title()}",
        "",
    ]
    lines = [
        f"{job.employer:<48}Earnings Statement",
        "90 Invented Way",
        "Sampleton, OH 45000",
        "",
        *(f"{one:<48}{other}" for one, other in zip(left, right, strict=True)),
        job.heading,
        "",
        f"{'Earnings':<28}{'Rate':>13}{'Hours':>13}{'Current':>13}{'YTD':>13}",
        *(
            _row(
                label, *((i.rate, i.hours, i.amount) if (i := now.get(label)) else [None] * 3), sum_
            )
            for label, sum_ in ytd.items()
        ),
        _row("Gross Pay", None, None, gross, gross_ytd),
        "",
        f"{'Deductions':<54}{'Current':>13}{'YTD':>13}",
        *(_row(n, None, None, taken[-1][n], sum_) for n, sum_ in taken_ytd.items() if sum_),
        "",
        _row(
            "Net Pay",
            *(None, None),
            gross - sum(taken[-1].values()),
            gross_ytd - sum(taken_ytd.values()) + net_error,
        ),
        "",
        check.message,
    ]
    return "\n".join(line.rstrip() for line in lines) + "\n"


def w2(person: Person, job: Job, year: int) -> str | None:
    checks = _of_year(job, year)
    if not checks:
        return None
    taken = {
        name: sum(each[name] for each in _withheld(job, checks))
        for name in ("Medical", "401(k)", "Federal Income Tax", "Social Security", "Medicare")
    }
    paid = sum(item.amount for c in checks for item in c.items if item.stream != "expense")
    wages = paid - taken["Medical"]
    rows = [
        (
            "a Employee's social security number",
            "1 Wages, tips, other compensation",
            "2 Federal income tax withheld",
        ),
        (f"  XXX-XX-{person.tax_digits}", wages - taken["401(k)"], taken["Federal Income Tax"]),
        (
            "b Employer identification number (EIN)",
            "3 Social security wages",
            "4 Social security tax withheld",
        ),
        ("  00-1234567", min(wages, cents(_WAGE_BASE[year])), taken["Social Security"]),
        (
            "c Employer's name, address, and ZIP code",
            "5 Medicare wages and tips",
            "6 Medicare tax withheld",
        ),
        (f"  {job.employer}", wages, taken["Medicare"]),
        ("  90 Invented Way", "", ""),
        ("e Employee's name, address, and ZIP code", "", ""),
        (f"  {person.name}", "", ""),
        (f"  {person.street}", "", ""),
    ]
    boxes = (
        "".join(f"{cell if isinstance(cell, str) else f'  {cell:,}':<44}" for cell in row).rstrip()
        for row in rows
    )
    return "\n".join((f"Form W-2 Wage and Tax Statement          {year}", "", *boxes, ""))


def history_table(person: Person, job: Job, years: Sequence[int]) -> str:
    streams = ("base", "overtime", "bonus", "commission", "tips")
    rows = [f"employee_name,employer_name,year,{','.join(streams)},hire_date"]
    for year in years:
        if checks := _of_year(job, year):
            sums = ",".join(str(sum(check.of(stream) for check in checks)) for stream in streams)
            rows.append(f"{person.name},{job.employer},{year},{sums},{job.hired}")
    return "\n".join(rows) + "\n"
