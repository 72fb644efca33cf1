"""Books whose headings mislead, and whose ids, sums and dates show what they are."""

import pytest

from tests.tables.books import PAID_UP, PLANS, paid, results, with_column, workbook

IN_DOUBT = {"A-1": "200.00 undecided", "A-2": "100.00 clear", "table": "undecided"}
MONTHLY = "Plan,Date,Amount\n" + "".join(
    f"B-{n},{day},100.00\n" for n in (1, 2, 3) for day in ("2025-12-15", "2026-01-15", "2026-02-15")
)


def courses(headings, cell):
    rows = (f"B-{n},{cell},6,100.00,2025-12-15\n" for n in (1, 2, 3))
    return "Plan ID,{},Instalments,{},First Due\n".format(*headings) + "".join(rows)


@pytest.mark.parametrize(
    "plans",
    [
        courses(("Course", "Monthly fee"), "3 weeks"),
        courses(("Package", "Instalment amount"), "Season 25/26"),
    ],
)
def test_what_was_bought_is_no_cadence(tmp_path, plans):
    found = results(tmp_path, MONTHLY, plans=plans)
    assert [(r.fields["verdict"], r.fields["arrears"]) for r in found] == [("CURRENT", 0)] * 3


def test_a_cadence_that_nobody_keeps_is_asked_about(tmp_path):
    plans = courses(("Course", "Instalment amount"), "2 weeks")
    assert set(paid(tmp_path, MONTHLY, plans=plans).values()) == {"300.00 undecided", "undecided"}


SHARED = """\
Receipt,Plan,Date,Amount,Allocated
1,A-1,2026-01-15,150.00,100.00
1,A-2,2026-01-15,150.00,50.00
2,A-1,2026-02-15,{},100.00
3,A-2,2026-02-15,50.00,50.00
"""


def test_one_payment_shared_between_plans(tmp_path):
    assert paid(tmp_path, SHARED.format("100.00")) == PAID_UP


def test_a_payment_that_is_not_all_shared_out_is_asked_about(tmp_path):
    assert paid(tmp_path, SHARED.format("130.00")) == IN_DOUBT


def test_equal_shares_of_one_payment_on_one_plan(tmp_path):
    ledger = """\
Receipt,Plan,Date,Amount,Allocated,Invoice
1,A-1,2026-01-15,200.00,100.00,INV-801
1,A-1,2026-01-15,200.00,100.00,INV-802
2,A-2,2026-01-15,100.00,100.00,INV-803
"""
    assert paid(tmp_path, ledger) == PAID_UP
    twice = ledger + "".join(ledger.splitlines(keepends=True)[1:3])
    assert paid(tmp_path, twice)["A-1"].startswith("200.00")


@pytest.mark.parametrize(("reasons", "asks"), [(("", "Typo"), False), (("Typo", "Typo"), True)])
def test_a_reason_that_only_refunds_have(tmp_path, reasons, asks):
    ledger = """\
Plan,Date,Type,Amount,Refund Reason
A-1,2026-01-15,Payment,300.00,
A-2,2026-01-15,Payment,100.00,{}
A-1,2026-01-20,Refund,-100.00,{}
"""
    found = paid(tmp_path, ledger.format(*reasons))
    assert found["A-1"].startswith("200.00")
    assert ("table" in found) == asks


TWO_SIDES = """\
Plan,Date,Type,Ref,Debit,Credit
A-1,2026-01-02,Invoice,,1200.00,
A-2,2026-01-02,Invoice,,600.00,
A-1,2026-01-15,Receipt,,,100.00
A-2,2026-01-15,Receipt,,,50.00
A-1,2026-02-15,Receipt,,,100.00
A-2,2026-02-15,Receipt,,,50.00
A-1,2026-02-20,XQ,{},{},
"""


@pytest.mark.parametrize(
    ("reference", "amount", "expected"),
    [("Refund", "100.00", "100.00"), ("", "100.00", "200.00 undecided"), ("", "35.00", "200.00 c")],
)
def test_a_debit_of_an_unknown_type(tmp_path, reference, amount, expected):
    assert paid(tmp_path, TWO_SIDES.format(reference, amount))["A-1"].startswith(expected)


STATEMENT = """\
Date,Type,Account Number,Description,Debit,Credit
2026-01-15,BGC,00112233,I BROOK A-1 JAN,,100.00
2026-01-15,BGC,00112233,O TEAL A-2 JAN,,50.00
2026-02-15,BGC,00112233,I BROOK A-1 FEB,,100.00
2026-02-15,BGC,00112233,O TEAL A-2 FEB,,50.00
""" + "".join(f"2026-02-0{n},PAY,00112233,HOLLY STATIONERS {n},1{n}.00,\n" for n in range(1, 7))


def test_a_statement_as_the_ledger_among_the_business_s_own_bills(tmp_path):
    assert paid(tmp_path, STATEMENT) == PAID_UP


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("I BROOK A-1", "100.00"),
        ("MRS BROOK", "200.00 undecided"),
        ("RETURNED ITEM", "200.00 undecided"),
    ],
)
def test_money_that_a_statement_gives_back(tmp_path, words, expected):
    found = paid(tmp_path, f"{STATEMENT}2026-02-20,TFR,00112233,{words},100.00,\n")
    assert found["A-1"].startswith(expected)
    assert found["A-2"] == "100.00 clear"


def test_a_ledger_with_one_id_that_is_no_plan_s_is_asked_about(tmp_path):
    ledger = "Account,Date,Amount\n" + "".join(f"7781,2026-02-1{n},50.00\n" for n in range(4))
    assert paid(tmp_path, ledger)["table"] == "undecided"


def test_a_group_s_heading_straight_under_the_headings(tmp_path):
    ledger = """\
Receipt,Date,Receipt Type,Tender,Amount
Docket: A-1,,Party: Ida Brook,,
71,2026-01-15,Costs/Fee Payment,Cash,100.00
73,2026-02-15,Costs/Fee Payment,Cash,100.00
Docket: A-2,,Party: Omar Teal,,
72,2026-01-15,Costs/Fee Payment,Cash,50.00
74,2026-02-15,Costs/Fee Payment,Check,50.00
"""
    assert paid(tmp_path, ledger, plans=f"{PLANS}\n2 orders\n") == PAID_UP


@pytest.mark.parametrize("names", [("A-1 Brook", "A-2 Teal"), ("Ida Brook", "Omar Teal"), "xy"])
def test_a_sheet_for_each_payer(tmp_path, names):
    def sheet(plan_id, amount):
        title = [["Unit:", plan_id], []] if names == "xy" else []
        return [*title, ["Date", "Amount paid"], ["2026-01-15", amount], ["2026-02-15", amount]]

    sheets = dict(zip(names, (sheet("A-1", 100), sheet("A-2", 50)), strict=True))
    assert paid(tmp_path, workbook(**sheets)) == PAID_UP


def test_a_sale_that_closed_before_its_first_instalment_has_not_ended(tmp_path):
    plans = with_column("Closed", "2025-12-20", "2026-01-04", table=PLANS)
    ledger = "Plan,Date,Amount\nA-1,2026-01-15,200.00\nA-2,2026-01-15,100.00\n"
    assert paid(tmp_path, ledger, plans=plans) == PAID_UP
