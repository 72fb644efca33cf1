"""Columns and rows that the arithmetic, or another table, explains."""

import pytest

from tests.tables.books import (
    PAID_UP,
    PLANS,
    RECEIPTS,
    inspected,
    paid,
    results,
    with_column,
    workbook,
    write,
)

HELD = {"A-1": "200.00 undecided", "A-2": "100.00 undecided", "table": "undecided"}
THREE = """\
Plan ID,Total,Instalments,Monthly Rent,First Due
A-1,1200.00,12,100.00,2026-01-15
A-2,600.00,12,50.00,2026-01-15
A-3,840.00,12,70.00,2026-02-15
"""
THIRD = "5,A-3,2026-02-15,70.00\n"


def ledger(headings, *cells):
    rows = (line.split(",", 1)[1].rsplit(",", 1)[0] for line in RECEIPTS.splitlines())
    return "".join(f"{row},{own}\n" for row, own in zip(rows, (headings, *cells), strict=True))


def questions(folder, *exports, **options):
    return [r.headline for r in results(folder, *exports, **options) if r.kind == "table"]


@pytest.mark.parametrize("headings", ["Tendered,Change,Applied", "Amount,Change Given,Kept"])
def test_the_payment_is_what_is_left_after_the_change(tmp_path, headings):
    till = ledger(headings, "100,0,100", "60.5,10.5,50", "120,20,100", "50,0,50")
    assert paid(tmp_path, till) == PAID_UP


def test_a_column_that_would_level_most_plans_is_asked_about(tmp_path):
    rows = ("3.10,100.00", "1.70,50.00", "2.20,100.00", "4.90,50.00")
    asked = questions(tmp_path, ledger("Slice,Net", *rows))
    assert any('level with "Net" as the amount' in line for line in asked)


@pytest.mark.parametrize(("sizes", "is_asked"), [((100, 50), True), ((15, 15), False)])
def test_rows_left_out_that_would_level_most_plans(tmp_path, sizes, is_asked):
    rows = ("Payment,100", "Payment,50", *(f"Service Charge,{size}" for size in sizes))
    asked = questions(tmp_path, ledger("Type,Amount", *rows))
    assert ["would be level" in line for line in asked] == [True] * is_asked


def test_failed_rows_that_would_level_the_plans_are_no_doubt(tmp_path):
    receipts = with_column("Status", "Paid", "Paid", "Declined", "Declined")
    assert paid(tmp_path, receipts) == {"A-1": "100.00 attention", "A-2": "50.00 attention"}


@pytest.mark.parametrize("heading", ["Receipts", "Amount"])
def test_a_refund_on_a_line_of_its_own(tmp_path, heading):
    book = ledger(f"{heading},Refunds", "100.00,", "50.00,", "130.00,", "50.00,")
    assert paid(tmp_path, book + "A-1,2026-02-20,,30.00\n") == PAID_UP


def test_a_line_with_only_a_returned_sum_is_asked_about(tmp_path):
    book = ledger("Receipts,Returned", "100.00,", "50.00,", "100.00,", "50.00,")
    assert paid(tmp_path, book + "A-1,2026-02-20,,100.00\n")["A-1"].endswith("undecided")


@pytest.mark.parametrize(("size", "is_asked"), [("100.00", False), ("35.00", True)])
def test_a_short_code_that_takes_back_a_payment(tmp_path, size, is_asked):
    book = with_column("Activity", *["PMT"] * 4) + f"5,A-1,2026-02-20,-{size},REV\n"
    assert bool(questions(tmp_path, book)) == is_asked


@pytest.mark.parametrize(("last", "found"), [("600.00", PAID_UP), ("450.00", HELD)])
def test_each_receipt_may_repeat_its_plans_total(tmp_path, last, found):
    book = with_column("Order Total", "1200.00", "600.00", "1200.00", last)
    assert paid(tmp_path, book) == found


@pytest.mark.parametrize(("cover", "is_asked"), [("6.00", False), ("9.00", True)])
def test_an_extra_that_the_receipts_keep_apart(tmp_path, cover, is_asked):
    plans = with_column("Cover", "4.00", cover, "0.00", table=THREE)
    book = ledger("Rent,Cover,Total Paid", *["100.00,4.00,104.00", "50.00,6.00,56.00"] * 2)
    assert bool(questions(tmp_path, book, plans=plans)) == is_asked


@pytest.mark.parametrize(
    ("columns", "is_asked"),
    [
        (("Market Rate,Diff", "112.00,-12.00", "45.00,5.00", "78.00,-8.00"), False),
        (("Market Rate,Diff", "112.00,-11.00", "45.00,5.00", "78.00,-8.00"), True),
        (("Agent %", "7.25", "7.25", "7.25"), False),
        (("Discount %", "7.25", "7.25", "7.25"), True),
    ],
)
def test_a_comparison_beside_instalments_that_are_paid(tmp_path, columns, is_asked):
    plans = with_column(*columns, table=THREE)
    assert bool(questions(tmp_path, RECEIPTS + THIRD, plans=plans)) == is_asked


def test_a_measure_is_no_price(tmp_path):
    plans = """\
Plan ID,Frontage (m),Season Fee,Instalments,Frequency,First Due
A-1,7.5,1200,12,monthly,2026-01-15
A-2,4.2,600,12,monthly,2026-01-15
"""
    assert paid(tmp_path, RECEIPTS, plans=plans) == PAID_UP


@pytest.mark.parametrize("setting", ["Include refunds: Yes", "Show voided = True", "Voids: All"])
def test_a_reports_setting_does_not_say_what_its_rows_are(tmp_path, setting):
    assert paid(tmp_path, f"Payments\n{setting}\n\n{RECEIPTS}") == PAID_UP


def test_a_billing_cycles_number_is_no_cadence(tmp_path):
    plans = with_column("Cycle", "3", "4", table=PLANS.replace("Frequency", "Draft Frequency"))
    assert paid(tmp_path, RECEIPTS, plans=plans) == PAID_UP


def test_sheets_named_for_the_plans_show_which_column_is_the_id(tmp_path):
    plans = [
        ["Pitch", "Price", "Months", "Monthly Payment", "First Payment", "Parcel"],
        ["Pitch 1", 1200, 12, 100, "2026-02-15", "7-01-A1"],
        ["Pitch 2", 600, 12, 50, "2026-02-15", "7-01-B2"],
    ]
    sheets = {row[0]: [["Date", "Amount Paid"], [row[4], row[3]]] for row in plans[1:]}
    found = paid(tmp_path, workbook(Terms=plans, **sheets), plans=None)
    assert found == {"Pitch 1": "100.00 clear", "Pitch 2": "50.00 clear"}


def test_the_name_of_one_who_paid_once_is_no_note(tmp_path, tieout_cli):
    book = with_column("Swimmer", "Ida", "Omar", "Ida", "Omar", "Kit", table=RECEIPTS + THIRD)
    account = str(inspected(tieout_cli, write(tmp_path, book, plans=THREE)))
    assert "Swimmer" in account
    assert "read as notes" not in account


def test_a_signed_copy_of_a_refunds_amount(tmp_path):
    rows = [f"Settled,{size},{size}" for size in ("100.00", "50.00", "130.00", "50.00")]
    book = ledger("Status,Amount,Funded Amount", *rows) + "A-1,2026-02-20,Refund,30.00,-30.00\n"
    assert paid(tmp_path, book) == PAID_UP


def test_a_setting_beside_a_lists_name_does_not_hide_it(tmp_path):
    found = paid(tmp_path, f"Refunds - Site: All\n\n{RECEIPTS}")
    assert found["A-1"] == "-200.00 undecided"


def test_whole_sums_under_applied_are_no_numbers_of_instalments(tmp_path):
    assert paid(tmp_path, RECEIPTS.replace("Amount", "Applied").replace(".00", "")) == PAID_UP


def test_a_part_that_was_returned_does_not_undo_the_whole_unasked(tmp_path):
    book = ledger("Given,Returned,Net", "100,0,100", "60.5,10.5,50", "120,20,100", "50,0,50")
    assert paid(tmp_path, book)["A-1"].endswith("undecided")
