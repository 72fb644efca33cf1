from datetime import date

import pytest

from tests.checks.plan.builders import account, amended, codes, on_time, receipt, schedule, standing


def dates(result):
    return [item.split()[0] for item in schedule(result)]


def amounts(result):
    return [item.split()[1] for item in schedule(result)]


@pytest.mark.parametrize(
    ("month_end", "first", "later"),
    [
        ("keep_day", "2021-01-31", ["2021-02-28", "2021-03-31", "2021-04-30"]),
        ("drift", "2021-01-31", ["2021-02-28", "2021-03-28", "2021-04-28"]),
        ("keep_day", "2021-02-28", ["2021-03-28", "2021-04-28", "2021-05-28"]),
        ("last_day", "2021-02-28", ["2021-03-31", "2021-04-30", "2021-05-31"]),
        ("last_day", "2021-01-28", ["2021-02-28", "2021-03-28", "2021-04-28"]),
    ],
)
def test_month_ends(tmp_path, month_end, first, later):
    terms = {"first_due": first, "instalments": "4"}
    result = account(tmp_path, [], terms=terms, set={"plan.month_end": month_end})
    assert dates(result) == [first, *later]


@pytest.mark.parametrize(
    ("cadence", "second"),
    [
        ("Weekly", "2026-01-17"),
        ("bi-weekly", "2026-01-24"),
        ("every 2 weeks", "2026-01-24"),
        ("every 15 days", "2026-01-25"),
        ("MONTHLY", "2026-02-10"),
        ("quarterly", "2026-04-10"),
    ],
)
def test_cadences(tmp_path, cadence, second):
    assert dates(account(tmp_path, [], terms={"cadence": cadence}))[1] == second


def test_the_due_date_advances(tmp_path):
    terms = {"contract_total": "1200", "instalments": "12", "first_due": "2025-01-13"}
    result = account(tmp_path, [], terms=terms | {"as_at": "2025-01-20"})
    assert standing(result) == "0.00 100.00 FEE-DUE"
    assert dates(result)[1] == "2025-02-13"


@pytest.mark.parametrize(
    ("settings", "each", "last"),
    [
        ({}, "33.83", "33.85"),
        ({"plan.rounding": "up"}, "33.84", "33.80"),
        ({"plan.rounding": "nearest", "plan.rounding_unit": "1"}, "34.00", "33.00"),
    ],
)
def test_the_last_instalment_takes_the_remainder(tmp_path, settings, each, last):
    result = account(tmp_path, [], terms={"contract_total": "203.00"}, set=settings)
    assert amounts(result) == [each] * 5 + [last]


@pytest.mark.parametrize(
    ("currency", "total", "each", "last"),
    [("JPY", "10,000", "1666", "1670"), ("KWD", "100.000", "16.666", "16.670")],
)
def test_a_currency_keeps_its_own_decimals(tmp_path, currency, total, each, last):
    terms = {"currency": currency, "contract_total": total, "late_fee": "", "lapse_threshold": ""}
    result = account(tmp_path, [receipt("R-1", "2026-01-10", each)], terms=terms)
    assert amounts(result) == [each] * 5 + [last]
    assert (result.currency, str(result.fields["paid_to_date"])) == (currency, each)


def supplied(*items):
    return {"schedule": [{"plan_id": "P-1", "due": due, "amount": size} for due, size in items]}


def test_a_supplied_schedule_replaces_the_computed_one(tmp_path):
    tables = supplied(("2026-05-10", "400"), ("2026-03-10", "0"), ("2026-01-10", "200"))
    result = account(tmp_path, on_time()[:2], tables=tables)
    assert schedule(result) == ["2026-01-10 200.00", "2026-05-10 400.00"]
    assert (standing(result), result.status) == ("200.00 0.00 CURRENT", "clear")


def test_a_supplied_schedule_must_come_to_the_contract(tmp_path):
    result = account(tmp_path, on_time(), tables=supplied(("2026-01-10", "300")))
    assert codes(result) == ["schedule_total"]


@pytest.mark.parametrize(
    ("starts", "first"), [("plan_dates", "2026-03-10"), ("effective_date", "2026-03-01")]
)
def test_an_amendment_replaces_what_falls_due_from_its_date(tmp_path, starts, first):
    script = {"Varied.": amended(date(2026, 3, 1), 8, "50.00")}
    settings = {"plan.amendment_starts": starts}
    result = account(tmp_path, on_time(), notes=script, script=script, set=settings)
    assert schedule(result)[1:3] == ["2026-02-10 100.00", f"{first} 50.00"]
    assert len(schedule(result)) == 10
    assert standing(result) == "300.00 0.00 AHEAD"


def test_several_amendments_apply_in_date_order(tmp_path):
    script = {
        "Second.": amended(date(2026, 5, 10), 2, "25.00"),
        "First.": amended(date(2026, 3, 10), 8, "50.00"),
    }
    result = account(tmp_path, on_time(), notes=script, script=script)
    assert amounts(result) == ["100.00"] * 2 + ["50.00"] * 2 + ["25.00"] * 2
    assert [a["instalments"] for a in result.fields["amendments"]] == [8, 2]
    assert result.fields["amendment"] == result.fields["amendments"][-1]


def test_tables_give_amendments_and_holidays(tmp_path):
    change = {"effective_date": "2026-06-10", "instalments": "2", "instalment_amount": "150"}
    pause = {"holiday_from": "2026-02-01", "holiday_to": "2026-03-31"}
    tables = {"amendments": [{"plan_id": "P-1"} | change], "holidays": [{"plan_id": "P-1"} | pause]}
    result = account(tmp_path, on_time()[:1], tables=tables)
    assert dates(result) == [f"2026-0{month}-10" for month in (1, 4, 5, 6, 7)]
    assert (standing(result), result.status) == ("100.00 0.00 CURRENT", "clear")


def test_a_loan_has_the_schedule_that_apache_fineract_publishes(tmp_path):
    """100.00 at 7% in six months, on a 360-day year, from Fineract's acceptance tests."""
    terms = {"contract_total": "", "principal": "100.00", "apr": "7%"}
    result = account(tmp_path, [], terms=terms)
    assert [item.split()[1] for item in schedule(result)] == [*["17.01"] * 5, "17.00"]
    (table,) = (section for section in result.sections if "Interest" in section.columns)
    interest = [str(row.cells[table.columns.index("Interest")]) for row in table.rows]
    assert interest == ["0.58", "0.49", "0.39", "0.29", "0.20", "0.10"]
    owing = [str(row.cells[-1]) for row in table.rows]
    assert owing == ["83.57", "67.05", "50.43", "33.71", "16.90", "0.00"]
