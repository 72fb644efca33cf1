from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.checks.income.builders import (
    actions,
    borrower,
    codes,
    monthly,
    pay,
    row,
    salaried,
    sample_text,
    sheet,
    stub,
    w2,
    year_end,
)

RULEBOOKS = ("fannie-mae", "freddie-mac", "fha")


def overtime(ytd, *earlier, **options):
    years = (year_end(2025 - back, overtime=amount) for back, amount in enumerate(earlier))
    w2s = (w2(2025 - back, 60000 + amount) for back, amount in enumerate(earlier))
    return borrower(salaried("2026-06-30", pay("overtime", ytd / 6, ytd)), *years, *w2s, **options)


def test_rising_overtime_pools_two_years_and_shows_one():
    result = overtime(3300, 6000, 5700)
    assert (monthly(result, "overtime"), result.status) == ("500.00", "clear")
    assert "over 18 months" in sheet(result)
    one_year = overtime(3300, 6000, 5700, set={"variable_pay.earlier_years": 1})
    assert monthly(one_year, "overtime") == "516.67"


def test_an_old_better_year_does_not_lift_the_average():
    assert monthly(overtime(3000, 6000, 18000), "overtime") == "500.00"


@pytest.mark.parametrize(
    ("rulebook", "ytd", "expected", "found"),
    [
        ("fannie-mae", 2850, "475.00", []),
        ("fannie-mae", 2849, "0.00", ["income_falling", "missing_document"]),
        ("freddie-mac", 2880, "480.00", []),
        ("fannie-mae", 2400, "0.00", ["income_falling", "missing_document"]),
        ("freddie-mac", 2700, "450.00", []),
        ("freddie-mac", 2690, "448.33", ["income_falling"]),
        ("freddie-mac", 3300, "510.00", []),
        ("freddie-mac", 3900, "530.00", []),
        ("freddie-mac", 3910, "530.33", ["income_rising"]),
        ("fha", 2400, "450.00", []),
        ("fha", 1800, "400.00", ["income_falling"]),
        ("fha", 6000, "625.00", []),
    ],
)
def test_trends(rulebook, ytd, expected, found):
    result = overtime(ytd, 6000, 6000, rulebook=rulebook)
    assert (monthly(result, "overtime"), actions(result)) == (expected, found)


def test_a_fall_that_has_levelled_off_is_a_setting():
    result = overtime(2400, 6000, 6000, set={"variable_pay.steep_fall": "count"})
    assert monthly(result, "overtime") == "400.00"


def test_a_w2_cannot_supply_overtime_history():
    latest = salaried("2026-06-30", pay("overtime", None, 3000), pay("tips", None, 600))
    result = borrower(latest, w2(2025, 66000), w2(2024, 66000))
    assert result.fields["qualifying_monthly_income"] == Decimal("5000.00")
    first, second = result.fields["missing_documents"]
    assert first.startswith("2025 year-end stub") and "520.00 a month" in first
    assert second.startswith("2024 year-end stub")


def test_a_stub_from_november_is_no_year_end():
    november = salaried("2025-11-30", pay("overtime", None, 5500))
    result = borrower(salaried("2026-06-30", pay("overtime", None, 3000)), november)
    assert monthly(result, "overtime") == "0.00"


def test_a_history_under_two_years_counts_with_a_finding():
    result = overtime(3000, 6000)
    assert (monthly(result, "overtime"), actions(result)[0]) == ("500.00", "short_history")
    assert all(paper.startswith("2024") for paper in result.fields["missing_documents"])
    strict = overtime(3000, 6000, set={"variable_pay.short_history": "leave_out"})
    assert monthly(strict, "overtime") == "0.00"
    assert "500.00" in strict.fields["missing_documents"][0]


def test_overtime_that_began_this_year_lacks_no_paper():
    result = overtime(3000, 0)
    assert (monthly(result, "overtime"), result.status) == ("0.00", "clear")
    assert "history_too_short" in codes(result)


def test_overtime_that_stopped_is_not_counted():
    assert monthly(overtime(0, 6000, 6000), "overtime") == "0.00"


@pytest.mark.parametrize(("hired", "expected"), [("2025-07-01", "500.00"), ("2025-07-02", "0.00")])
def test_the_hire_date_bounds_the_history(hired, expected):
    latest = salaried("2026-06-30", pay("overtime", None, 3000))
    result = borrower(latest, row(2025, base=30000, overtime=3000, hired=hired))
    assert monthly(result, "overtime") == expected


def test_a_bonus_paid_through_the_year_is_averaged_by_months():
    earlier = year_end(2025, bonus=4000), year_end(2024, bonus=4000)
    quarterly = borrower(salaried("2026-06-30", pay("bonus", 1000, 2000)), *earlier)
    assert (monthly(quarterly, "bonus"), quarterly.status) == ("333.33", "clear")
    unclear = salaried("2026-06-30", pay("bonus", None, 2000)), *earlier
    assert "bonus_paid=through_the_year" in sheet(borrower(*unclear))
    told = borrower(*unclear, set={"bonus_paid": "through_the_year"})
    assert monthly(told, "bonus") == "333.33"


@pytest.mark.parametrize(("in_december", "status"), [(3000, "clear"), (None, "attention")])
def test_a_bonus_still_to_come_rests_on_earlier_years(in_december, status):
    last = salaried("2025-12-31", pay("bonus", in_december, 3000))
    result = borrower(salaried("2026-06-30"), last, year_end(2024, bonus=3000))
    assert (monthly(result, "bonus"), result.status) == ("250.00", status)


def test_one_bonus_is_no_history():
    assert monthly(borrower(salaried("2026-06-30", pay("bonus", None, 9000))), "bonus") == "0.00"


def test_the_sample_layout_works_under_an_agency(check_text):
    person, paper = check_text(sample_text("$600.00 (13 of 13 periods)"), rulebook="fha")
    assert person.fields["qualifying_monthly_income"] == Decimal("5000.00")
    assert paper.fields["overtime_periods_paid"] == 13


@given(st.sampled_from(RULEBOOKS), st.lists(st.integers(0, 30000), min_size=1, max_size=3))
def test_no_average_exceeds_the_best_year_and_the_lines_add_up(rulebook, years):
    result = overtime(*years, rulebook=rulebook)
    best = max([Decimal(years[0]) / 6, *(Decimal(amount) / 12 for amount in years[1:])])
    assert 0 <= Decimal(monthly(result, "overtime")) <= best + Decimal("0.005")
    amounts = [v for name, v in result.fields["jobs"][0].items() if name.startswith("monthly")]
    assert sum(amounts) == result.fields["qualifying_monthly_income"]


@pytest.mark.parametrize(("ytd", "noted"), [(3300, False), (3310, True)])
def test_years_by_kind_of_pay_support_a_modest_rise(ytd, noted):
    result = overtime(ytd, 6000, 6000, rulebook="freddie-mac")
    assert ("income_rising" in codes(result), result.status) == (noted, "clear")


@pytest.mark.parametrize(("each", "found"), [(230, []), (330, ["income_rising"])])
def test_decembers_work_in_a_february_stub_is_no_rise(each, found):
    lines = pay("base", 2500, 10000), pay("overtime", each, 4 * each)
    latest = stub("2026-02-07", *lines, frequency="biweekly", paid="2026-02-13")
    earlier = (row(year, base=65000, overtime=5980) for year in (2025, 2024))
    assert actions(borrower(latest, *earlier, rulebook="freddie-mac")) == found


@pytest.mark.parametrize(
    ("label", "expected"),
    [("Sign-On Bonus", "100.00"), ("Referral Bonus", "100.00"), ("Design Bonus", "266.67")],
)
def test_a_one_time_bonus_is_left_out(label, expected):
    lines = pay("bonus", None, 1200), pay("bonus", None, 6000, label=label)
    latest = salaried("2026-06-30", *lines)
    result = borrower(latest, year_end(2025, bonus=1200), year_end(2024, bonus=1200))
    assert monthly(result, "bonus") == expected


def test_a_bonus_that_is_called_quarterly_is_averaged_by_months():
    latest = salaried("2026-06-30", pay("bonus", None, 2000, label="Qtrly Bonus"))
    result = borrower(latest, year_end(2025, bonus=4000), year_end(2024, bonus=4000))
    assert (monthly(result, "bonus"), result.status) == ("333.33", "clear")


@pytest.mark.parametrize("rulebook", RULEBOOKS)
def test_one_bonus_last_year_and_none_since_is_no_history(rulebook):
    papers = salaried("2026-06-30"), row(2025, base=60000, bonus=6000)
    result = borrower(*papers, row(2024, base=60000, bonus=0), rulebook=rulebook)
    assert (monthly(result, "bonus"), result.status) == ("0.00", "clear")
    unknown = borrower(*papers, rulebook=rulebook)
    assert "500.00" in unknown.fields["missing_documents"][0]


def test_a_year_end_stub_that_is_asked_for_is_not_asked_for_again_as_a_w2():
    assert len(overtime(3000, 6000).fields["missing_documents"]) == 1
    assert len(overtime(3000, 6000, rulebook="fha").fields["missing_documents"]) == 2
