import pytest

from tieout.checks.income.read.overtime_periods import parse_periods


@pytest.mark.parametrize(
    ("remark", "periods"),
    [
        ("(paid in 12 of 14 pay periods this year)", (12, 14)),
        ("12/14 periods", (12, 14)),
        ("in 12 out of the last 14 paychecks", (12, 14)),
        ("12 pay periods out of 14", (12, 14)),
        ("twelve of twenty-one periods", (12, 21)),
        ("paid in all 14 pay periods", (14, 14)),
        ("in each of the 14 periods so far", (14, 14)),
        ("paid in every one of the 14 periods", (14, 14)),
        ("in all but 2 of 14 periods", (12, 14)),
        ("not paid in 2 of 14 periods", (12, 14)),
        ("of 14 periods, paid in 12", (12, 14)),
        ("since 1/15/2026, in 9 of 14 periods", (9, 14)),
        ("at 1.5x, 12 of 14 periods in 2026", (12, 14)),
        ("(12/14)", (12, 14)),
        ("periods paid: 12/14", (12, 14)),
        ("", None),
        ("most periods", None),
        ("in 12 periods of 2026", None),
        ("last paid 6/12", None),
        ("no overtime in 12 of 14 periods", (2, 14)),
        ("2 of 14 periods had no overtime", (12, 14)),
        ("2 of 14 periods missed", (12, 14)),
        ("(all 14 periods but one)", (13, 14)),
        ("12 periods with, 2 without", (12, 14)),
        ("twice in 14 pay periods", (2, 14)),
        ("(14 pay periods so far, overtime in 12)", (12, 14)),
        ("of 14 pay periods, 12 had overtime", (12, 14)),
        ("periods with overtime: 12; periods to date: 14", (12, 14)),
        ("last year 20 of 26; this year 12 of 14", (12, 14)),
        ("12 of 14 periods, none in March", (12, 14)),
        ("in all 14 periods except March", None),
        ("of 14 periods, no overtime in 2", None),
    ],
)
def test_ordinary_wordings(remark, periods):
    assert parse_periods(remark) == periods
