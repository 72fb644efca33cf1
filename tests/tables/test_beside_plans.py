"""Amounts and rows that the sums and the receipts explain, and those that they leave open."""

import pytest

from tests.tables.books import PAID_UP, RECEIPTS, paid, results, workbook

DAYS = ("2025-12-15", "2026-01-15", "2026-02-15")
IDS = ("B-1", "B-2", "B-3")
MONTHLY = "Plan,Date,Amount\n" + "".join(f"{id},{day},100.00\n" for id in IDS for day in DAYS)
CLEAR = dict.fromkeys(IDS, "300.00 clear")
ASKED = {**dict.fromkeys(IDS, "300.00 undecided"), "table": "undecided"}


def plans(headings, cells):
    rows = "".join(f"{id},6,100.00,2025-12-15,{cells}\n" for id in IDS)
    return f"Plan ID,Instalments,Monthly payment,First Due,{headings}\n{rows}"


def test_a_deposit_that_no_ledger_has_is_outside_a_plan_for_the_rest(tmp_path):
    book = plans("Price,Deposit,To spread", "850.00,250.00,600.00")
    assert paid(tmp_path, MONTHLY, plans=book) == CLEAR


def test_with_no_column_for_the_rest_it_is_asked_about(tmp_path):
    assert paid(tmp_path, MONTHLY, plans=plans("Price,Deposit", "850.00,250.00")) == ASKED


def test_a_deposit_that_others_paid_is_owed(tmp_path):
    ledger = MONTHLY + "B-1,2025-12-01,250.00\nB-2,2025-12-01,250.00\n"
    book = plans("Price,Deposit,To spread", "850.00,250.00,600.00")
    assert [r.fields["arrears"] for r in results(tmp_path, ledger, plans=book)] == [0, 0, 250]


@pytest.mark.parametrize(("sum", "expected"), [("540.00", CLEAR), ("140.00", ASKED)])
def test_a_sum_that_the_plans_have_no_room_for(tmp_path, sum, expected):
    assert paid(tmp_path, MONTHLY, plans=plans("Total,Berth", f"600.00,{sum}")) == expected


@pytest.mark.parametrize(("status", "expected"), [("Failed", "300.00"), ("Paid", "undecided")])
def test_the_amount_less_its_fee_is_asked_about_only_where_it_is_not(tmp_path, status, expected):
    rows = "".join(f"{id},{day},Paid,100.00,1.75,98.25\n" for id in IDS for day in DAYS)
    ledger = f"Plan,Date,Status,Amount,Fee,To us\n{rows}B-1,2026-02-01,{status},100.00,0.00,0.00\n"
    found = paid(tmp_path, ledger, plans=plans("Total", "600.00"))
    assert found["B-2"] == "300.00 clear"
    assert expected in found["B-1"]
    assert ("table" in found) == (status == "Paid")


@pytest.mark.parametrize(
    ("types", "expected"),
    [(("Payment", "Token", "Token"), CLEAR), (("Token", "Token", "Payment"), ASKED)],
)
def test_an_unknown_type_that_repeats_the_first_payment(tmp_path, types, expected):
    typed = list(zip(DAYS, types, strict=True))
    rows = "".join(f"{id},{day},{type},100.00,Visa,OK\n" for id in IDS for day, type in typed)
    ledger = f"Plan,Date,Transaction type,Amount,Scheme,Status\n{rows}"
    assert paid(tmp_path, ledger, plans=plans("Total", "600.00")) == expected


@pytest.mark.parametrize(("text", "is_asked"), [("It was declined", False), ("See bank", True)])
def test_an_unknown_status_that_another_column_spells_out(tmp_path, text, is_asked):
    rows = "".join(f"{id},{day},100.00,OK,It went through\n" for id in IDS for day in DAYS)
    ledger = f"Plan,Date,Amount,Status,Status detail\n{rows}B-1,2026-02-01,100.00,NX,{text}\n"
    found = paid(tmp_path, ledger, plans=plans("Total", "600.00"))["B-1"]
    assert ("undecided" in found) == is_asked
    assert is_asked or found.startswith("300.00")


def test_a_footer_that_ends_in_its_page(tmp_path):
    rows = [line.split(",") for line in RECEIPTS.splitlines()]
    assert paid(tmp_path, workbook(Paid=[*rows, ["© Tallyho", "", "", "Page 1 of 1"]])) == PAID_UP


def test_a_heading_that_denies_interest(tmp_path):
    rows = "".join(f"{id},600,6,Monthly,2025-12-15\n" for id in IDS)
    book = f"Customer ID,Fee financed (no interest),Instalments,Frequency,First Due\n{rows}"
    assert paid(tmp_path, MONTHLY, plans=book) == CLEAR


SIDE_BY_SIDE = """\
Pupil #,Cost,Instalments,Frequency,First Due,Pmt 1 Date,Pmt 1 Amt,Pmt 2 Date,Pmt 2 Amt,{}
A-1,1200,12,Monthly,2026-01-15,2026-01-15,60,2026-02-15,140,200
A-2,600,12,Monthly,2026-01-15,2026-01-15,100,,,100
"""


def test_payments_side_by_side_on_the_row_of_their_plan(tmp_path):
    assert paid(tmp_path, plans=SIDE_BY_SIDE.format("Total Paid")) == PAID_UP


def test_such_columns_may_be_a_schedule(tmp_path):
    found = results(tmp_path, plans=SIDE_BY_SIDE.format("Sum"))
    assert {result.status for result in found} == {"unreadable"}


def test_one_payment_on_two_plans_is_asked_about(tmp_path):
    found = paid(tmp_path, RECEIPTS + "77,A-1,2026-02-20,30.00\n77,A-2,2026-02-20,30.00\n")
    assert found == {"A-1": "230.00 undecided", "A-2": "130.00 undecided", "table": "undecided"}
