from decimal import Decimal

import pytest

from tests.checks.income.builders import (
    actions,
    amounts,
    borrower,
    codes,
    message,
    pay,
    salaried,
    stub,
    taken,
    year_end,
)

MAY, JUNE = salaried("2026-05-31"), salaried("2026-06-30")


def with_last_year(*papers):
    return borrower(*papers, year_end(2025), as_at="2026-07-01")


@pytest.mark.parametrize(
    "papers",
    [
        (MAY, JUNE),
        (salaried("2026-04-30"), JUNE),
        (JUNE, stub("2026-06-30", pay("base", None, 30000), pay("other", 90, 90, label="Retro"))),
    ],
    ids=["consecutive", "one missing between", "second check on the day"],
)
def test_stubs_that_follow_on_are_quiet(papers):
    result = with_last_year(*papers)
    assert codes(result) == []
    assert result.fields["qualifying_monthly_income"] == Decimal("5000.00")


@pytest.mark.parametrize(("ytd", "gap"), [(29900, "100.00 less"), (30100, "100.00 more")])
def test_base_pay_that_does_not_run_on(ytd, gap):
    result = with_last_year(MAY, stub("2026-06-30", pay("base", 5000, ytd)))
    assert actions(result) == ["ytd_sequence"]
    assert gap in message(result, "ytd_sequence")


def test_an_off_cycle_payment_is_only_noted():
    result = with_last_year(MAY, salaried("2026-06-30", pay("other", None, 500, label="Retro")))
    assert (codes(result), result.status) == (["ytd_sequence"], "clear")


def test_overlapping_periods():
    assert actions(with_last_year(MAY, salaried("2026-06-30", start="2026-05-20"))) == [
        "periods_overlap"
    ]
    assert codes(with_last_year(MAY, salaried("2026-06-30", start="2026-05-31"))) == []


def test_a_copy_counts_once():
    result = with_last_year(JUNE, salaried("2026-06-30", source="loan/copy.pdf"))
    assert (codes(result), result.status) == (["duplicate_stub"], "clear")


def test_rival_stubs_with_one_income_need_attention():
    rival = salaried("2026-06-30", deductions=[taken("federal", 10)], net=amounts(4990))
    result = with_last_year(JUNE, rival)
    assert (actions(result), result.status) == (["conflicting_duplicate"], "attention")
    assert "net pay" in message(result, "conflicting_duplicate")


def test_rival_stubs_with_two_incomes_are_undecided():
    result = with_last_year(salaried("2026-06-30", monthly=5500), JUNE)
    assert result.status == "undecided"
    assert result.fields["qualifying_monthly_income"] == Decimal("5000.00")
    assert result.alternatives[0].fields["qualifying_monthly_income"] == Decimal("5500.00")


def test_a_whole_period_paid_twice_conflicts_though_the_year_runs_on():
    result = with_last_year(JUNE, salaried("2026-06-30", monthly=6000))
    assert (result.status, actions(result)) == ("undecided", ["conflicting_duplicate"])
    later = salaried("2026-06-30", monthly=6000, paid="2026-07-01")
    assert "periods_overlap" in actions(with_last_year(JUNE, later))
