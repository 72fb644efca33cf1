from decimal import Decimal

import pytest

from tests.checks.income.builders import (
    actions,
    borrower,
    checked,
    monthly,
    pay,
    results,
    salaried,
    stub,
    year_end,
)
from tieout import UsageError


def test_a_correction_reaches_the_borrower_and_moves_no_key():
    papers = stub("2026-06-30", pay("base", 2500, 30000), frequency=None), year_end(2025)
    key = checked(papers[0]).key
    corrections = {key: {"pay_frequency": "twice a month", "pay_period_end": "2026-06-29"}}
    after = borrower(*papers, corrections=corrections)
    assert monthly(after, "base") == "5000.00"
    assert after.key == borrower(*papers).key
    fixed = checked(papers[0], corrections=corrections)
    assert (fixed.key, fixed.working["pay_frequency"]) == (key, "corrected by a person")


def test_a_corrected_gross_keeps_its_source_and_its_gap_is_no_base_pay():
    paper = salaried("2026-06-30", pay("overtime", 100, 600))
    corrections = {checked(paper).key: {"gross_pay": "5750"}}
    assert monthly(borrower(paper, corrections=corrections), "base") == "5000.00"
    fixed = checked(paper, corrections=corrections)
    assert fixed.evidence["gross_pay"] == checked(paper).evidence["gross_pay"]
    assert any("add up to 5,100.00" in finding.message for finding in fixed.findings)


def test_an_earnings_line_is_edited_classed_or_added():
    paper = salaried("2026-06-30", pay("overtime", 100, 600))
    cells = {"2.class": "bonus", "2.current": "60", "3.line": "Tips", "3.current": "40"}
    corrections = {checked(paper).key: {f"earnings.{name}": text for name, text in cells.items()}}
    fixed = checked(paper, corrections=corrections)
    assert [str(fixed.value_at(f"earnings.{name}")) for name in (*cells, "3.class")] == [
        *("bonus", "60.00", "Tips", "40.00", "tips")
    ]
    assert (fixed.fields["ytd_bonus_pay"], fixed.fields["ytd_overtime_pay"]) == (600, None)
    assert not any("add up to" in finding.message for finding in fixed.findings)


def test_a_corrected_name_joins_its_borrower():
    misread = salaried("2026-06-30", pay("overtime", 100, 600), name="Ada Exarnple")
    papers = misread, year_end(2025, overtime=1200), year_end(2024, overtime=1200)
    assert len(results("borrower", *papers)) == 2
    after = borrower(*papers, corrections={checked(misread).key: {"employee_name": "Ada Example"}})
    assert monthly(after, "overtime") == "100.00"
    assert after.key == borrower(*papers[1:]).key


def test_a_corrected_figure_lifts_its_doubt():
    paper = salaried("2026-06-30", doubts={"ytd_base_pay": "it reads two ways"})
    before = checked(paper)
    assert (before.fields["ytd_base_pay"], actions(before)) == (None, ["figure_in_doubt"])
    after = checked(paper, corrections={before.key: {"ytd_base_pay": "$30,000"}})
    assert (after.fields["ytd_base_pay"], after.status) == (Decimal("30000.00"), "clear")


@pytest.mark.parametrize("rulebook", ["flat", "fannie-mae"])
def test_a_correction_reaches_only_one_of_two_stubs_with_one_subject(rulebook):
    twins = salaried("2026-06-30"), salaried("2026-06-30", source="loan/again.pdf")
    corrections = {checked(twins[0]).key + "#2": {"net_pay": ""}}
    first, second = results("stub", *twins, rulebook=rulebook, corrections=corrections)
    assert (first.fields["net_pay"], second.fields["net_pay"]) == (Decimal("5000.00"), None)


@pytest.mark.parametrize(
    "wrong",
    [
        {"gross_pay": "lots"},
        {"pay_frequency": "often"},
        {"needs_review": "no"},
        {"earnings.1.class": "gift"},
        {"earnings.1.colour": "red"},
        {"earnings.2.current": "10"},
        {"earnings.4.line": "Tips"},
        {"overtime_periods_paid": "5", "overtime_periods_total": "4"},
    ],
)
def test_a_bad_correction_is_a_usage_error(wrong):
    paper = salaried("2026-06-30")
    with pytest.raises(UsageError):
        checked(paper, corrections={checked(paper).key: wrong})
