"""Marks, codes and sentences that stand among a stub's labels and figures."""

import pytest

from tests.checks.income.read.printing import fields_of, read, unexplained
from tieout.checks.income.read.terms import vocabulary_of

STUB = """Company:  Lantern Freight LLC
Employee:  Zofia Wren
Period Ending:        04/18/2026
Pay Date:             04/24/2026

Earnings             Hours      Rate      Current          YTD
Regular                 40     20.00       800.00     9,600.00
Overtime                 2     30.00        60.00       240.00
Deductions                                Current          YTD
Federal Tax                                 70.00       800.00
FICA                                        65.79       752.76

               Gross Pay         Deductions         Net Pay
Current           860.00             135.79          724.21
YTD             9,840.00           1,552.76        8,287.24"""
FIELDS = {
    "employee_name": "Zofia Wren",
    "employer_name": "Lantern Freight LLC",
    "pay_period_end": "2026-04-18",
    "pay_date": "2026-04-24",
    "gross_pay": "860.00",
    "net_pay": "724.21",
    "ytd_gross_pay": "9840.00",
    "ytd_base_pay": "9600.00",
    "ytd_overtime_pay": "240.00",
}
CHANGES = {
    "none": {},
    "numbered call-outs": {
        "Ending:     ": "Ending:   1 ",
        "Date:       ": "Date:     2 ",
        "Net Pay\n": "Net Pay\n                   3                                   4\n",
    },
    "lettered call-outs": {"Date:       ": "Date:     B ", "Current       ": "Current     C "},
    "marks on labels": {
        "Date:    ": "Date (2):",
        "    Gross Pay": "(7) Gross Pay",
        "  Net Pay": "9 Net Pay",
    },
    "a second week with no name": {
        "40     20.00       800.00     9,600.00": "20     20.00       400.00\n"
        "                        20     20.00       400.00     9,600.00"
    },
    "hours times rate": {"40     20.00": " 40 x $20.00"},
    "a company code": {"Company:  ": "Company:  7QX21 - "},
    "an id before the name": {"Employee:  ": "Employee:  004417  "},
    "a date with no marks": {"04/24/2026": "24APR26"},
    "an agency": {"Company:": "Agency:"},
    "a name in two boxes": {"Employee:  Zofia Wren": "First Name:  Zofia    Last Name:  Wren"},
    "a name in the title": {"Employee:  ": "Pay stub for "},
    "an example in a sentence": {
        "8,287.24": "8,287.24\nNet Pay:  if you were to earn just $500.00 it would be less"
    },
}


def changed(changes):
    text = STUB
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return text


def stated(stub):
    return {name: value for name, value in fields_of(stub).items() if value}


@pytest.mark.parametrize("style", ["typeset", "typewriter", "text"])
@pytest.mark.parametrize("name", CHANGES)
def test_the_same_fields_are_read(name, style):
    (stub,) = read(changed(CHANGES[name]), style)
    assert (stated(stub), unexplained(stub), stub.doubts) == (FIELDS, 0, {})


def test_whole_hours_are_not_taken_for_call_outs():
    (stub,) = read(changed(CHANGES["numbered call-outs"]))
    assert [line.hours for line in stub.earnings] == [40, 2]


@pytest.mark.parametrize("label", ["Week 2", "8 Hours"])
def test_a_count_is_no_mark_on_a_label(label):
    assert not vocabulary_of("stub").meaning_of(label).is_term


@pytest.mark.parametrize("name", ["First Last", "Lastname, Firstname M."])
def test_a_placeholder_is_no_name(name):
    (stub,) = read(changed({"Zofia Wren": name}))
    assert stub.employee_name is None


def test_one_heading_may_stand_over_both_dates_of_a_period():
    dates = "Pay Period Check Date Check No\n04/12/2026 04/18/2026 04/24/2026 77"
    text = changed({"Period Ending:        04/18/2026\nPay Date:             04/24/2026": dates})
    (stub,) = read(text, "flat")
    assert stated(stub) == FIELDS | {"pay_period_start": "2026-04-12", "pay_frequency": "weekly"}


def test_an_unknown_label_beside_the_names_label_is_no_name():
    head = "Staff Name      First Day     Last Day\nYoung, Rafael   05/25/2026    06/07/2026"
    (stub,) = read(f"Pay Stub\n{head}\n\nGross Pay    2,000.00\nNet Pay    1,500.00")
    assert stub.employee_name.value == "Young, Rafael"


def test_a_masked_year_is_no_date():
    (stub,) = read(changed({"04/24/2026": "04/24/20XX"}))
    assert (stub.pay_date, str(stub.period_end.value)) == (None, FIELDS["pay_period_end"])


def test_the_years_figure_may_follow_in_brackets():
    text = "Pay Date: 04/24/2026\nGross Pay: $860.00 (YTD $9,840.00)\nNet Pay: $724.21"
    (stub,) = read(text)
    assert [amount.value for amount in stub.gross] == [860, 9840]


@pytest.mark.parametrize(("amount", "gross"), [("860.00", "860.00"), ("990.00", None)])
def test_a_vague_heading_is_gross_pay_only_where_a_sum_shows_it(amount, gross):
    strip = {"     Gross Pay": "Current Amount", "860.00": amount}
    (stub,) = read(changed(strip))
    assert fields_of(stub)["gross_pay"] == gross


@pytest.mark.parametrize(
    ("foot", "employer"),
    [
        ("Prepared by Tallywell, Inc.", "Blue Heron"),
        ("Copyright 2026 Tallywell LLC", "Blue Heron"),
        ("Blue Heron Holdings LLC", "Blue Heron Holdings LLC"),
    ],
)
def test_the_maker_of_the_stub_is_not_the_employer(foot, employer):
    (stub,) = read(changed({"Company:  Lantern Freight LLC": "Blue Heron"}) + f"\n\n{foot}")
    assert stub.employer_name.value == employer


def test_the_officer_who_issues_a_public_payroll_is_not_its_employee():
    (stub,) = read(changed({"Employee:  Zofia Wren": "Thomas Wren\nState Comptroller"}))
    assert stub.employee_name is None


@pytest.mark.parametrize(
    "changes",
    [
        {
            "Deductions         Net": "Taxes Deductions Net",
            "135.79": "135.79 0.00",
            "1,552.76": "1,552.76 0.00",
        },
        {
            "YTD\nRegular": "YTD Description Current YTD\nRegular",
            "9,600.00": "9,600.00 Dues 0.00 5.00",
        },
        {"40     20.00": "40:00 20.00"},
    ],
    ids=["labels that run together", "tables side by side", "hours and minutes"],
)
def test_text_without_columns(changes):
    (stub,) = read(changed(changes), "flat")
    assert stated(stub) == FIELDS


@pytest.mark.parametrize(
    ("words", "hired"),
    [
        ("Employed Since:  03/02/2026", "2026-03-02"),
        ("Date Joined:  March 2, 2026", "2026-03-02"),
        ("Start Date:  03/02/2026", "2026-03-02"),
        ("Contract Start Date:  03/02/2026", None),
        ("Start Date:  04/12/2026", None),
        ("Start Date:  01/01/2026     End Date:  12/31/2026", None),
    ],
)
def test_the_day_of_hire_under_other_labels(words, hired):
    period = f"{words}\nPeriod Beginning:     04/12/2026\nPeriod Ending:"
    (stub,) = read(changed({"Period Ending:": period}))
    assert (stub.hire_date and str(stub.hire_date.value)) == hired


@pytest.mark.parametrize("style", ["typeset", "flat"])
@pytest.mark.parametrize("years", ["Calendar YTD   Fiscal YTD", "        CYTD         FYTD"])
def test_a_fiscal_year_beside_the_calendar_one_is_passed_over(years, style):
    text = f"""Pay Date:  04/24/2026
Earnings        Current   {years}
Salary           860.00       6,880.00    18,060.00
Gross Pay        860.00       6,880.00    18,060.00
Net Pay          724.21       5,793.68    15,208.41"""
    (stub,) = read(text, style)
    assert [amount.value for amount in stub.gross] == [860, 6880]


@pytest.mark.parametrize(("gross", "read_as"), [("9,840.00", None), ("1,100.00", "1100.00")])
def test_gross_pay_that_dwarfs_its_medicare_tax_is_not_this_periods(gross, read_as):
    figures = f"Medicare    12.47\nGross Pay   {gross}\nNet Pay    724.21"
    (stub,) = read(f"Pay Stub\nPay Date:  04/24/2026\n{figures}")
    assert fields_of(stub)["gross_pay"] == read_as


def test_a_periods_pay_is_not_also_the_years():
    text = """Pay Stub
Pay Date: 04/24/2026
Regular hours worked 40 at $20.00 per hour = $800.00
Overtime hours worked 2 at $30.00 per hour = $60.00
Gross wages earned $860.00
Net wages earned $724.21"""
    (stub,) = read(text, "flat")
    assert stated(stub) == {"pay_date": "2026-04-24", "gross_pay": "860.00", "net_pay": "724.21"}
