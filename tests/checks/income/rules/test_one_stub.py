"""Each finding, beside the innocent stubs that must stay quiet."""

import pytest

from tests.checks.income.builders import (
    actions,
    amounts,
    checked,
    cited,
    codes,
    entry,
    hourly,
    message,
    pay,
    salaried,
    stub,
    taken,
)

JUNE = "2026-06-30"
TAX = [taken("federal", 1000)]


def june(*lines, **changes):
    return salaried(JUNE, *lines, **changes)


def week(*lines, **changes):
    return stub("2026-01-09", *lines, frequency="weekly", **changes)


def social(current, ytd=None, *others):
    return [taken("social_security", current, ytd), *others]


FAULTY = {
    "gross_to_net": [
        june(deductions=TAX, net=amounts(4100)),
        june(withheld=amounts(1000), net=amounts("3999.90")),
    ],
    "lines_to_gross": [
        june(pay("overtime", 100, 100), gross=amounts(5000, 30100), net=amounts(5000)),
        june(gross=amounts(5000, 31000)),
    ],
    "rate_times_hours": [week(pay("base", "801.00", 1600, rate=20, hours=40))],
    "social_security_rate": [
        june(deductions=social(250)),
        june(deductions=social(310, 1500)),
        june(deductions=social("294.50", None, taken("retirement", 250))),
        salaried("2026-12-31", monthly=20000, deductions=social(1240, 14880)),
        june(deductions=[taken("fica", 300)]),
    ],
    "medicare_rate": [june(deductions=[taken("medicare", "117.50")])],
    "ytd_gross_to_net": [june(deductions=[taken("federal", 1000, 6000)], net=amounts(4000, 20000))],
    "impossible_hours": [week(hourly(20, 40, 1600), hourly(30, 90, 2700, "overtime"))],
    "more_pay_than_time": [june(hired="2026-07-15")],
    "stub_void": [june(void=cited("VOIDED"))],
    "cut_off": [june(doubts={"cut_off": "its last line has no end"})],
    "ytd_missing": [stub(JUNE, pay("base", 5000))],
    "ytd_below_current": [stub(JUNE, pay("base", 5000, 4000))],
    "garnishment": [june(deductions=[taken("garnishment", 200)])],
    "frequency_conflict": [june(frequency_conflict=cited("biweekly"))],
    "period_dates": [june(start="2026-07-01")],
    "stub_incomplete": [june(name=None)],
    "unclassed_earnings": [june(pay(None, 50, 300))],
    "figure_in_doubt": [
        june(net=amounts(), doubts={"net_pay": "it reads two ways"}),
        june(gross=amounts(5000, 31000), doubts={"earnings": "a line is blurred"}),
    ],
}
INNOCENT = {
    "reimbursement": june(deductions=TAX, adjustments=(entry("Miles", 40),), net=amounts(4040)),
    "deferred pay": stub(
        JUNE,
        pay("base", 0, 30000),
        deductions=TAX,
        adjustments=(entry("Deferred", 5000),),
        net=amounts(4000),
    ),
    "net check of nothing": june(deductions=TAX, net=amounts(0)),
    "tips already in hand": june(pay("tips", 300, 900), deductions=TAX, net=amounts(4000)),
    "misread deductions": june(deductions=TAX, net=amounts(3000), doubts={"deductions": "blur"}),
    "memo line": june(pay("other", 12, 72), gross=amounts(5000, 30000), net=amounts(5000)),
    "rounded rate": week(pay("base", "2980.77", "5961.54", rate="74.52", hours=40)),
    "hours and minutes": week(pay("base", 750, 1500, rate=20, hours="37.30")),
    "salary as its own rate": week(pay("base", 900, 1800, rate=900, hours=40)),
    "overtime at the base rate": week(
        hourly(20, 40, 1600), pay("overtime", 60, 60, rate=20, hours=2)
    ),
    "blended overtime": week(hourly(20, 40, 1600), hourly("31.75", 2, 100, "overtime")),
    "legal rates": june(deductions=social(310, 1860, taken("medicare", "72.50", 435))),
    "pre-tax health cover": june(deductions=social("294.50", None, taken("health", 250))),
    "untaxed allowance": june(pay("other", 1500, 9000), deductions=social(310, 1860)),
    "printed wages": june(deductions=social(248), social_security_wages=amounts(4000)),
    "cap reached": salaried("2026-10-31", monthly=20000, deductions=social(279, 11439)),
    "cap unknown": salaried("2031-10-31", monthly=25000, deductions=social(100, 14050)),
    "public pension": june(deductions=social(0, 0, taken("medicare", "72.50"))),
    "high earner": salaried(JUNE, monthly=50000, deductions=[taken("medicare", 1175, 5250)]),
    "both taxes on one line": june(deductions=[taken("fica", "382.50")]),
    "a short week": stub("2026-06-26", hourly(20, 16, 20000), frequency="weekly"),
    "january": stub("2025-12-27", pay("base", 2500, 2500), frequency="biweekly", paid="2026-01-02"),
    "a deduction that is no longer printed": june(
        deductions=[taken("federal", 1000, 6000)], net=amounts(4000, 23800)
    ),
    "a hard week": week(hourly(20, 40, 1600), hourly(30, 50, 1500, "overtime")),
    "miles, not hours": week(hourly("0.55", 2400, 2640)),
    "garnishment ended": june(deductions=[taken("garnishment", 0, 0)]),
    "payroll loan": june(deductions=[taken("loan", 30)]),
}


@pytest.mark.parametrize(
    ("code", "paper"), [(code, paper) for code, papers in FAULTY.items() for paper in papers]
)
def test_a_fault_raises_its_finding_and_no_other(code, paper):
    result = checked(paper)
    assert actions(result) == [code]
    assert result.fields["needs_review"] is True


@pytest.mark.parametrize(("current", "noted"), [(30, [("payroll_loan", "info")]), (0, [])])
def test_a_payroll_loan_is_noted_while_it_is_being_repaid(current, noted):
    result = checked(june(deductions=[taken("loan", current, 180)]))
    assert [(f.code, f.severity) for f in result.findings if "loan" in f.code] == noted


@pytest.mark.parametrize("paper", INNOCENT.values(), ids=INNOCENT)
def test_an_innocent_stub_is_clear(paper):
    result = checked(paper)
    assert (actions(result), result.fields["needs_review"]) == ([], False)


@pytest.mark.parametrize(
    "paper",
    [
        stub(JUNE, pay("base", 5000, 40000)),
        stub("2026-07-17", hourly(10, 40, 20800), frequency=None),
    ],
)
def test_a_year_ahead_of_its_pace_needs_action_where_the_stub_stands_alone(paper):
    assert "ytd_pace" in actions(checked(paper, rulebook="flat"))
    assert checked(paper).status == "clear"


def test_a_finding_gives_expected_found_and_difference():
    result = checked(june(deductions=TAX, net=amounts(4100)))
    assert all(
        part in message(result, "gross_to_net") for part in ("4,000.00", "4,100.00", "100.00 more")
    )


def test_what_could_not_be_checked_is_said():
    assert codes(checked(INNOCENT["misread deductions"])) == ["net_not_checked"]
    assert codes(checked(INNOCENT["january"])) == ["period_crosses_year"]
