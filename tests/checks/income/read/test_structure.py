"""Papers that are found by their shape and sums, in words that no vocabulary has."""

import pytest

from tests.checks.income.read.printing import USUAL, fields_of, layout, read
from tests.checks.income.read.test_verifications import PAY, report, stated
from tieout.core.errors import Unreadable

HEAD = """Quillon Disclosure

Person concerned:      Mara Okonkwo
Works for:             Harbor Pine Logistics LLC
With us since:         03/15/2021
Figures good through:  09/30/2026

"""
YEARS = ("Elapsed 2026", "Whole of 2025", "Whole of 2024")
NAMES = {
    "base": "Contracted sum",
    "overtime": "Overtime worked",
    "bonus": "Holiday bonus",
    "total": "Altogether",
}


def table(names=NAMES, years=YEARS, pay=PAY, *, down=True):
    rows = [["", *years], *([name, *pay[kind]] for kind, name in names.items())]
    rows = zip(*rows, strict=True) if down else rows
    return "\n".join(row[0].ljust(20) + "".join(c.rjust(20) for c in row[1:]) for row in rows)


def figures(pay=PAY):
    years = {f"{at}.year": str(2026 - at) for at in range(3)}
    return years | {f"{at}.{kind}": pay[kind][at] for kind in NAMES for at in range(3)}


def years_read(paper):
    return {name: value for name, value in stated(paper).items() if name[0].isdigit()}


@pytest.mark.parametrize("style", ["typeset", "centred", "text"])
@pytest.mark.parametrize("down", [True, False])
@pytest.mark.parametrize("names", [NAMES, {"total": "Altogether"} | NAMES])
def test_a_table_is_found_by_its_sums_and_details_by_their_shapes(names, down, style):
    (paper,) = read(HEAD + table(names, down=down), style)
    assert stated(paper) == figures() | {
        "employee_name": "mara okonkwo",
        "employer_name": "harbor pine logistics llc",
        "hire_date": "2021-03-15",
        "as_of": "2026-09-30",
    }


@pytest.mark.parametrize("down", [True, False])
def test_a_year_that_does_not_add_up_is_read_as_printed(down):
    pay = PAY | {"total": ("40900.25", "64130.50", "50715.75")}
    (paper,) = read(HEAD + table(pay=pay, down=down))
    assert years_read(paper) == figures(pay)


@pytest.mark.parametrize("down", [True, False])
def test_a_forecast_is_no_year_of_pay(down):
    (paper,) = read(HEAD + table(years=("Projected 2026", *YEARS[1:]), down=down))
    assert [row.year for row in paper.years] == [2025, 2024]


@pytest.mark.parametrize("down", [True, False])
@pytest.mark.parametrize("parts", [("Principal", "Interest", "Escrow"), ("Rent", "Water", "Heat")])
def test_other_sums_by_year_are_no_pay(parts, down):
    names = dict(zip(NAMES, (*parts, "Altogether"), strict=True))
    assert read(HEAD + table(names, down=down)) == []


@pytest.mark.parametrize("gap", ["\n\n", "\n"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_verification_and_a_stub_are_parted_though_neither_has_a_title(order, gap):
    stub = layout("time_clock_suite", "further")
    untitled = "\n".join(line for line in stub.text.split("\n") if "Statement" not in line)
    one, other = read(gap.join([HEAD + table(), untitled][::order]), "text")
    assert (years_read(one), fields_of(other)) == (figures(), fields_of(*read(untitled, "text")))
    assert other.gross.current.value == 2150


def test_the_applicants_column_is_passed_over_in_text_without_columns():
    name = "call_centre_vendor"
    (paper,) = read(report(name)[0], "flat")
    assert paper.rate.value == 25
    assert stated(paper).items() <= report(name)[1].items()


@pytest.mark.parametrize("style", ["flat", "text"])
@pytest.mark.parametrize(
    "rates",
    [
        "   Verified      Stated by applicant\nPay rate   $25.00 per hour   $27.00 per hour",
        "Applicant stated pay rate: $27.00 per hour\nPay rate: $25.00 per hour",
        "Stated by applicant\nPay rate: $27.00 per hour\nVerified\nPay rate: $25.00 per hour",
    ],
)
def test_a_rate_that_the_applicant_stated_is_not_the_verified_one(rates, style):
    rates = rates.replace("   Verified      ", "           Verified          ")
    (paper,) = read(f"Verification of Employment\n{HEAD}{rates}", style)
    assert (paper.rate.value, paper.rate_per.value) == (25, "hourly")


GROSS_ONLY = layout("gross_only", "further")


def test_a_whole_text_stub_need_not_print_its_net_pay():
    (stub,) = read(GROSS_ONLY.text + "\n", "text")
    assert (fields_of(stub), stub.doubts) == (GROSS_ONLY.key, {})


@pytest.mark.parametrize("ending", ["\nFederal Inc", "\nMedicare      30.0", "\nDeductions\n"])
def test_one_that_stops_in_a_line_or_after_a_heading_is_cut_off(ending):
    with pytest.raises(Unreadable, match="cut off"):
        read(GROSS_ONLY.text + ending, "text")


def test_one_that_stops_among_its_deductions_says_so():
    (stub,) = read(GROSS_ONLY.text + "\nMedicare                 30.02\n", "text")
    assert "among the deductions" in stub.doubts["cut_off"]


@pytest.mark.parametrize("style", ["typeset", "text", "flat"])
def test_amounts_may_stand_before_their_names(style):
    (stub,) = read(layout("amounts_before_names", "further").text, style)
    assert fields_of(stub) == USUAL
