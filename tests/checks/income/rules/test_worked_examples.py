"""Figures that the agencies and the trade have published, with their inputs."""

from datetime import date
from fractions import Fraction

import pytest

from tests.checks.income.builders import (
    actions,
    borrower,
    hourly,
    message,
    monthly,
    pay,
    row,
    salaried,
    sheet,
    stub,
    w2,
    year_end,
)
from tieout.checks.income.months import months_elapsed

FREDDIE = {"rulebook": "freddie-mac"}


def uneven_weeks(earlier, later, ytd, hours=(37, 31), rate=30):
    return (
        stub(earlier, hourly(rate, hours[0], ytd - rate * hours[1]), frequency="weekly"),
        stub(later, hourly(rate, hours[1], ytd), frequency="weekly"),
    )


@pytest.mark.parametrize(
    "options", [{"set": {"variable_base.slight_fall": "pool"}}, {"rulebook": "fha"}]
)
def test_varying_hours_pool_this_year_with_last(options):
    """The published 2,571.79 rounds the months to 15.67 first."""
    papers = uneven_weeks("2026-04-13", "2026-04-20", 9100, rate=17)
    result = borrower(*papers, row(2025, base=31200), **options)
    assert monthly(result, "base") == "2572.34"


@pytest.mark.parametrize("options", [FREDDIE, {}])
def test_the_same_hours_give_this_year_alone_where_any_fall_counts(options):
    papers = *uneven_weeks("2026-04-13", "2026-04-20", 9100, rate=17), row(2025, base=31200)
    result = borrower(*papers, **options)
    assert monthly(result, "base") == "2481.82"
    assert "(9,100.00 + 31,200.00) / (3.6667 + 12) months = 2,572.34" in sheet(result)


def test_june_15_is_five_and_a_half_months():
    assert months_elapsed(date(2026, 6, 15)) == Fraction(11, 2)


@pytest.mark.parametrize(
    ("line", "expected"), [(pay("base", 900, 23400), "3900.00"), (hourly(25, 40, 26000), "4333.33")]
)
def test_weekly_pay(line, expected):
    assert monthly(borrower(stub("2026-06-26", line, frequency="weekly")), "base") == expected


def test_a_rise_of_5_6_percent_is_consistent():
    papers = uneven_weeks("2026-05-24", "2026-05-31", 24200)
    result = borrower(*papers, w2(2025, 55000), **FREDDIE)
    assert (monthly(result, "base"), result.status) == ("4658.82", "clear")
    assert "up 5.6%" in sheet(result)


def test_a_rise_of_25_percent_is_averaged_and_needs_analysis():
    papers = uneven_weeks("2026-03-24", "2026-03-31", 15000)
    result = borrower(*papers, row(2025, base=48000), **FREDDIE)
    assert (monthly(result, "base"), actions(result)) == ("4200.00", ["income_rising"])
    assert "up 25%" in message(result, "income_rising")


def test_the_same_average_over_three_earlier_employers_is_shown():
    papers = uneven_weeks("2026-03-24", "2026-03-31", 15000)
    earlier = (w2(2025, 16000, employer=name) for name in ("Bygone Stores", "Old Mill", "Past Inn"))
    result = borrower(*papers, *earlier, row(2026, base=15000, hired="2026-01-01"), **FREDDIE)
    assert monthly(result, "base") == "0.00"
    assert "(15,000.00 + 48,000.00) / (3 + 12) months = 4,200.00" in message(result, "earlier_jobs")


def test_five_months_of_varying_pay_are_too_few_after_a_lower_job():
    papers = uneven_weeks("2026-05-24", "2026-05-31", 12500, rate=17)
    earlier = w2(2025, 18000, employer="Bygone Stores")
    result = borrower(*papers, earlier, row(2026, base=12500, hired="2026-01-01"), **FREDDIE)
    assert monthly(result, "base") == "0.00"
    assert "2,500.00" in message(result, "history_too_short")


def test_a_year_far_below_the_current_hours_means_that_they_vary():
    result = borrower(stub("2026-06-26", hourly(30, 37, 20240), frequency="weekly"), **FREDDIE)
    assert "28,860.00 expected" in message(result, "hours_vary")


@pytest.mark.parametrize(("hours", "vary"), [((39.78, 40), False), ((37, 31), True)])
def test_hours_are_fixed_within_one_a_week(hours, vary):
    papers = uneven_weeks("2026-06-19", "2026-06-26", 30000, hours)
    assert ("hours vary" in sheet(borrower(*papers, **FREDDIE))) is vary


def test_two_february_bonuses_are_spread_over_24_months_not_15():
    papers = salaried("2026-03-31", pay("bonus", None, 6300)), year_end(2025, bonus=6000)
    assert monthly(borrower(*papers, **FREDDIE), "bonus") == "512.50"


def test_a_bonus_paid_every_march_is_divided_by_12():
    earlier = year_end(2025, bonus=6000), year_end(2024, bonus=6000)
    result = borrower(salaried("2026-03-31", pay("bonus", 6000, 6000)), *earlier)
    assert (monthly(result, "bonus"), result.status) == ("500.00", "clear")


@pytest.mark.parametrize(("ytd", "expected"), [(1800, "360.00"), (600, "275.00")])
def test_fha_takes_the_lower_of_the_15_and_12_month_averages(ytd, expected):
    papers = salaried("2026-03-31", pay("overtime", 200, ytd)), year_end(2025, overtime=3600)
    assert monthly(borrower(*papers, rulebook="fha"), "overtime") == expected


@pytest.mark.parametrize("rulebook", ["fannie-mae", "freddie-mac", "fha"])
def test_two_years_of_commission(rulebook):
    papers = year_end(2025, commission=15000), year_end(2024, commission=12000)
    assert monthly(borrower(*papers, rulebook=rulebook), "commission") == "1125.00"
