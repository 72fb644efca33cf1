"""Written verifications in many layouts, all of one invented job.

A last line that starts "#:" lists what differs from `USUAL`: a field, the `kinds` of pay that are
stated, the `years` ("-" where one has no number), or one figure, as in `0.total`.
"""

import pytest

from tests.checks.income.read.printing import LAYOUTS, read
from tieout.checks.income.records import Verification

USUAL = {
    "employee_name": "Mara Okonkwo",
    "employer_name": "Harbor Pine Logistics LLC",
    "as_of": "2026-09-30",
    "hire_date": "2021-03-15",
    "rate": "25.00",
    "rate_per": "hourly",
    "kinds": "base overtime commission bonus other total",
    "years": "2026 2025 2024",
}
PAY = {
    "base": ("38000.00", "49920.00", "47840.00"),
    "overtime": ("2150.25", "3010.50", "1875.75"),
    "bonus": ("750.00", "1200.00", "1000.00"),
    "total": ("40900.25", "54130.50", "50715.75"),
}
NAMES = sorted(path.stem for path in (LAYOUTS / "verifications").glob("*.txt"))


def report(name):
    """Its text, and the fields that it states."""
    whole = (LAYOUTS / "verifications" / f"{name}.txt").read_text(encoding="utf-8")
    text, _, differences = whole.partition("\n#: ")
    key = USUAL | dict(pair.strip().split("=") for pair in differences.split(";") if pair)
    kinds, years = key.pop("kinds").split(), key.pop("years").split()
    for at, year in enumerate(years):
        figures = {kind: PAY[kind][at] if kind in PAY else "0.00" for kind in kinds}
        for part, value in {"year": year.strip("-"), **figures}.items():
            key.setdefault(f"{at}.{part}", value)
    return text, {field: value.lower() for field, value in key.items() if value}


def stated(paper):
    cited = {name: getattr(paper, name) for name in list(USUAL)[:-2]}
    years = {f"{at}.year": row.year for at, row in enumerate(paper.years) if row.year}
    for at, row in enumerate(paper.years):
        cited |= {f"{at}.{kind}": one for kind, one in (*row.pay.items(), ("total", row.total))}
    values = {name: one.value for name, one in cited.items() if one} | years
    return {name: str(value).lower() for name, value in values.items()}


@pytest.mark.parametrize("style", ["typeset", "shuffled", "text"])
@pytest.mark.parametrize("name", NAMES)
def test_every_stated_field_is_read_and_no_other(name, style):
    text, key = report(name)
    (paper,) = read(text, style)
    assert isinstance(paper, Verification)
    assert stated(paper) == key


@pytest.mark.parametrize(
    ("boxes", "unit"),
    [
        ("[ ] Annual    [X] Weekly", "weekly"),
        ("___ Annual    _X_ Weekly    ___ Monthly", "weekly"),
        ("Annual ___    Weekly __x__    Monthly ___", "weekly"),
        ("Annual ☐    Weekly ☒    Monthly ☐", "weekly"),
        ("Annual X      Weekly        Monthly", "annual"),
        ("Annual      X  Weekly       Monthly", "weekly"),
        ("Annual [ ]    Weekly [√]    Monthly [ ]", "weekly"),
        ("\uf0a8 Annual    \uf0fe Weekly    \uf0a8 Monthly", "weekly"),
        ("\n[ ] Annual    [ ] Monthly    [XX] Weekly", "weekly"),
        ("___ Annual ___    Weekly _X_    Monthly ___", None),
        ("[ ] Annual    [ ] Weekly", None),
        ("[X] Annual    [X] Weekly", None),
    ],
)
def test_the_ticked_box_gives_the_rates_unit(boxes, unit):
    text = f"""Verification of Employment
Employee:  Mara Okonkwo
Current Base Pay:  $900.00    {boxes}
Date of Hire:  03/15/2021"""
    (paper,) = read(text, "text")
    assert (paper.rate.value, stated(paper).get("rate_per")) == (900, unit)


def test_hours_of_overtime_are_not_the_weeks_hours():
    text = report("tax_credit_form")[0].replace("Average # of regular hours per week: 40", "")
    (paper,) = read(text)
    assert paper.weekly_hours is None


def test_a_lenders_worksheet_is_no_verification():
    text = report("hr_shared_services")[0]
    assert read(text.replace("Employment and Compensation Letter", "Income Worksheet")) == []


def test_the_letterhead_is_not_the_employer_where_a_label_names_another():
    (paper,) = read(report("peo_desk")[0].replace("Worksite employer", "Assigned employer"))
    assert paper.employer_name is None
