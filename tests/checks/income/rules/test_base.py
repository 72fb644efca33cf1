import pytest

from tests.checks.income.builders import (
    actions,
    borrower,
    checked,
    cited,
    codes,
    hourly,
    message,
    money,
    monthly,
    pay,
    row,
    salaried,
    stub,
    w2,
    year_end,
)

LAST_YEAR = year_end(2025)


@pytest.mark.parametrize(
    ("frequency", "periods", "expected"),
    [
        ("weekly", 26, "8666.67"),
        ("biweekly", 13, "4333.33"),
        ("semimonthly", 12, "4000.00"),
        ("monthly", 6, "2000.00"),
    ],
)
def test_fixed_pay_by_frequency(frequency, periods, expected):
    paper = stub("2026-06-30", pay("base", 2000, 2000 * periods), frequency=frequency)
    result = borrower(paper, w2(2025, 104000))
    assert (monthly(result, "base"), result.status) == (expected, "clear")
    assert str(checked(paper).fields["qualifying_monthly_income"]) == expected


def test_leave_is_added_back_to_base_but_not_to_its_field():
    lines = hourly(30, 32, 25000), hourly(30, 8, 6200, "leave")
    paper = stub("2026-06-26", *lines, frequency="weekly")
    assert monthly(borrower(paper), "base") == "5200.00"
    assert checked(paper).fields["ytd_base_pay"] == money(25000)


def test_leave_cashed_out_does_not_raise_base_pay():
    lines = hourly(30, 40, 31200), hourly(30, 40, 1200, "leave")
    assert monthly(borrower(stub("2026-06-26", *lines, frequency="weekly")), "base") == "5200.00"


def test_half_months_of_80_and_88_hours_are_steady():
    first = stub("2026-05-31", hourly(30, 80, 25440), frequency="semimonthly", start="2026-05-16")
    second = stub("2026-06-15", hourly(30, 88, 28080), frequency="semimonthly")
    result = borrower(first, second, LAST_YEAR)
    assert (monthly(result, "base"), result.status) == ("5200.00", "clear")


def test_a_ten_month_salary_is_a_setting():
    result = borrower(salaried("2026-06-30"), set={"fixed_base.months_paid": 10})
    assert monthly(result, "base") == "4166.67"


def test_a_salary_that_the_year_does_not_support_counts_with_a_finding():
    result = borrower(stub("2026-09-30", pay("base", 5000, 30000)), LAST_YEAR)
    assert (monthly(result, "base"), actions(result)) == ("5000.00", ["ytd_pace"])
    assert borrower(stub("2026-09-30", pay("base", 5000, 43500)), LAST_YEAR).status == "clear"


def test_whole_periods_of_the_same_pay_are_steady_hours_from_a_late_start():
    result = borrower(stub("2026-09-25", hourly(25, 40, 12000), frequency="weekly"), LAST_YEAR)
    assert (monthly(result, "base"), actions(result)) == ("4333.33", ["ytd_pace"])


def test_a_job_may_pay_only_commission():
    latest = stub("2026-06-30", pay("commission", 4000, 24000))
    result = borrower(latest, *(row(year, base=0, commission=48000) for year in (2025, 2024)))
    assert (monthly(result, "base"), result.status) == ("0.00", "clear")
    assert result.fields["qualifying_monthly_income"] == money(4000)


def test_a_new_hire_is_measured_from_the_hire_date():
    paper = stub("2026-09-25", hourly(25, 40, 11800), frequency="weekly")
    earlier = w2(2025, 40000, employer="Bygone Stores")
    assert monthly(borrower(paper, earlier), "base") == "0.00"
    result = borrower(paper, earlier, row(2026, base=12000, hired="2026-07-06"))
    assert (monthly(result, "base"), result.status) == ("4333.33", "clear")


@pytest.mark.parametrize("end", ["2025-12-27", "2026-01-03"])
def test_the_january_trap(end):
    lines = pay("base", 2500, 2500), pay("overtime", 900, 900)
    paper = stub(end, *lines, frequency="biweekly", paid="2026-01-05")
    result = borrower(paper, *(row(year, base=62000, overtime=2400) for year in (2025, 2024)))
    assert (monthly(result, "base"), monthly(result, "overtime")) == ("5416.67", "200.00")
    assert result.status == "clear"
    assert "ytd_too_short" in codes(result)


def test_last_year_must_back_the_current_pay():
    january = stub("2026-01-09", pay("base", 2500, 2500), frequency="biweekly")
    assert actions(borrower(january, w2(2025, 40000))) == ["last_year_lower"]
    assert actions(borrower(january, w2(2025, 60000))) == []
    assert actions(borrower(salaried("2026-06-30"), w2(2025, 40000))) == ["last_year_lower"]


def test_an_unknown_frequency_gives_no_income():
    result = borrower(stub("2026-06-26", pay("base", 2000, 26000), frequency=None))
    assert result.fields["qualifying_monthly_income"] is None
    assert "frequency" in result.fields["missing_documents"][0]


def test_two_stubs_that_follow_on_show_the_frequency():
    first = stub("2026-06-12", pay("base", 2000, 24000), frequency=None)
    second = stub("2026-06-26", pay("base", 2000, 26000), frequency=None)
    assert monthly(borrower(first, second), "base") == "4333.33"


def test_without_current_pay_a_stated_rate_or_the_year_stands_in():
    line = pay("base", None, 30000)
    stated = stub("2026-06-30", line, pay_rate=cited(money(66000)), pay_rate_unit="year")
    assert monthly(borrower(stated), "base") == "5500.00"
    only_ytd = borrower(stub("2026-06-30", line, gross=stated.gross._replace(current=None)))
    assert monthly(only_ytd, "base") == "5000.00"
    assert "current" in only_ytd.fields["missing_documents"][0]


def test_a_stated_rate_above_the_pay_is_a_finding_and_not_used():
    result = borrower(salaried("2026-06-30", pay_rate=cited(money(66500)), pay_rate_unit="year"))
    assert monthly(result, "base") == "5000.00"
    assert "or 5,541.67 a month" in message(result, "stated_rate_differs")


def test_a_stated_hourly_rate_is_set_against_an_amount_where_the_latest_stub_has_no_hours():
    first = stub("2026-06-19", hourly(30, 40, 30000), frequency="weekly")
    stated = {"pay_rate": cited(money(35)), "pay_rate_unit": "hour"}
    latest = stub("2026-06-26", pay("base", 1200, 31200), frequency="weekly", **stated)
    assert message(borrower(first, latest), "stated_rate_differs").endswith("pays 1,200.00.")


@pytest.mark.parametrize(
    ("printed", "by_dates", "ytd", "expected"),
    [
        ("weekly", "biweekly", 26000, "4333.33"),
        ("weekly", "biweekly", 52000, "8666.67"),
        ("monthly", "biweekly", 26000, "4333.33"),
        ("weekly", "biweekly", 38000, "4333.33"),
    ],
)
def test_the_year_to_date_settles_a_conflict_of_frequency(printed, by_dates, ytd, expected):
    line = pay("base", 2000, ytd)
    paper = stub("2026-06-26", line, frequency=printed, frequency_conflict=cited(by_dates))
    result = borrower(paper, LAST_YEAR)
    assert (monthly(result, "base"), result.status) == (expected, "attention")


@pytest.mark.parametrize(("hired", "expected"), [("2026-06-15", "4333.33"), ("2026-06-22", None)])
def test_a_new_hires_part_period_is_not_their_pay(hired, expected):
    result = borrower(
        stub("2026-06-26", pay("base", 2000, 2000), frequency="biweekly", hired=hired)
    )
    assert monthly(result, "base") == expected
    assert ("whole pay period" in result.fields["missing_documents"][0]) is (expected is None)


def test_a_small_second_check_for_the_period_is_not_the_current_pay():
    correction = stub("2026-06-30", pay("base", 100, 30100), paid="2026-07-02")
    assert monthly(borrower(salaried("2026-06-30"), correction, LAST_YEAR), "base") == "5000.00"


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (pay("base", 2000, 24500), pay("base", 2480, 26980)),
        (hourly(25, 80, 24500), hourly(31, 80, 26980)),
    ],
)
def test_a_large_raise_that_two_stubs_show_explains_the_year_to_date(earlier, later):
    before = stub("2026-06-12", earlier, frequency="biweekly")
    after = stub("2026-06-26", later, frequency="biweekly")
    result = borrower(before, after, LAST_YEAR)
    assert monthly(result, "base") == "5373.33"
    assert actions(result) == ["raise_unconfirmed", "missing_document"]
    again = stub("2026-07-10", later._replace(ytd=later.ytd + 2480), frequency="biweekly")
    assert borrower(before, after, again, LAST_YEAR).status == "clear"
    assert borrower(after, LAST_YEAR).status == "attention"
