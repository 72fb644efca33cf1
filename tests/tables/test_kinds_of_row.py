"""A word in a type, a status or a way of paying, tested against the rest of the book."""

import pytest

from tests.tables.books import PAID_UP, PLANS, RECEIPTS, paid, with_column

SECOND_IN_DOUBT = {"A-1": "200.00 clear", "A-2": "100.00 undecided", "table": "undecided"}


def typed(*types, table=RECEIPTS):
    return with_column("Type", *types, table=table)


@pytest.mark.parametrize("last", ["Scheduled Payment", "Upcoming Payment", ""])
def test_a_row_that_does_not_say_it_was_paid_is_asked_about(tmp_path, last):
    assert paid(tmp_path, typed(*["Payment"] * 3, last)) == SECOND_IN_DOUBT


@pytest.mark.parametrize(
    "ledger",
    [
        with_column("Status", *["Posted"] * 4, table=typed(*["Scheduled Payment"] * 4)),
        typed("Cash", "Check", "Cash", ""),
        with_column("Method", "Cash", "Check", "Cash", "Online Bill Pay"),
        typed(*["Authorization w/ Auto Capture"] * 4),
        typed("Payment - monthly fee", "Payment", "Payment", "Payment - monthly fee"),
        with_column("Check No", 501, 77, 502, 78, table=typed("Coupon", "Coupon", "Coupon", "ACH")),
        with_column("GL Post Status", "Posted", "Posted", "Posted", "Not Posted"),
        with_column("Status", *["Active"] * 4),
        with_column(
            "Description", *["Receipt"] * 2, *["Bank payment"] * 2, table=typed(*"KK", "ZQ", "ZQ")
        ),
        RECEIPTS.replace("Amount", "£"),
        with_column("Player", "Tam", "Lu", "Tam", "Lu"),
        with_column("Payer", *["Brook", "Teal"] * 2) + "5,,,,VOID\n6,A-1,2026-02-20,0.00,Brook\n",
    ],
)
def test_plain_payments_count_with_no_question(tmp_path, ledger):
    assert paid(tmp_path, ledger) == PAID_UP


def test_being_invoiced_is_no_way_of_paying(tmp_path):
    ledger = with_column("Method", "Cash", "Check", "Cash", "Invoice")
    assert paid(tmp_path, ledger) == SECOND_IN_DOUBT


@pytest.mark.parametrize(("kind", "status"), [("Sundry", "undecided"), ("Refund", "attention")])
def test_money_out_of_an_unknown_type_is_asked_about(tmp_path, kind, status):
    ledger = typed(*["Payment"] * 4) + f"5,A-2,2026-02-16,-20.00,{kind}\n"
    assert paid(tmp_path, ledger)["A-2"] == f"80.00 {status}"


@pytest.mark.parametrize(
    "ledger",
    [
        typed("Payment", "Payment", "Payment", "Coupon"),
        typed("Payment", "Voucher discount", "Award", "Award"),
        with_column("Status", *["Successful"] * 4, table=typed("Payment", *["Auto Billing"] * 3)),
        typed("Payment", "Course fee", "Payment", "Course fee"),
    ],
)
def test_regular_rows_are_not_left_out_for_a_word(tmp_path, ledger):
    assert paid(tmp_path, ledger)["A-2"].endswith("undecided")


def test_a_late_fee_that_is_paid_stays_a_fee(tmp_path):
    ledger = typed(*["Payment"] * 4) + "5,A-2,2026-02-16,50.00,Late fee payment\n"
    assert paid(tmp_path, ledger) == PAID_UP


def test_rows_of_principal_and_interest_are_one_payment(tmp_path):
    ledger = "Receipt,Plan,Date,Amount,Type\n" + "".join(
        f"{plan}{month},{plan},2026-0{month}-15,{size}.00,{part} Payment\n"
        for plan, whole in (("A-1", 100), ("A-2", 50))
        for month in (1, 2)
        for part, size in (("Principal", whole - 9), ("Interest", 9))
    )
    assert paid(tmp_path, ledger) == PAID_UP


def test_a_no_under_successful_is_a_failed_attempt(tmp_path):
    found = paid(tmp_path, with_column("Successful?", *"YYYN"))
    assert found == {"A-1": "200.00 clear", "A-2": "50.00 attention"}


def test_a_plans_status_on_its_receipts_is_asked_about(tmp_path):
    found = paid(tmp_path, with_column("Status", "Active", "Cancelled", "Active", "Cancelled"))
    assert (found["A-1"], found["A-2"]) == ("200.00 clear", "0.00 undecided")


def test_a_posting_key_that_follows_the_type_says_nothing_more(tmp_path):
    ledger = typed(*["Payment"] * 4) + "5,A-2,2026-02-16,20.00,Credit note\n"
    assert "table" not in paid(tmp_path, with_column("PK", *["K1"] * 4, "K7", table=ledger))


@pytest.mark.parametrize(
    ("heading", "other", "cells"),
    [
        ("Subscription Id", "Email", ("ida@example.com", "omar@example.com")),
        ("Owner Ref", "Parcel No", ("14-220-07", "14-220-19")),
        ("Pledge No", "Donor ID", ("D-7731", "D-7748")),
    ],
)
def test_a_plan_is_named_by_its_own_id_whatever_joins_it(tmp_path, heading, other, cells):
    plans = with_column(other, *cells, table=PLANS.replace("Plan ID", heading))
    ledger = RECEIPTS.replace("Plan", other).replace("A-1", cells[0]).replace("A-2", cells[1])
    assert paid(tmp_path, ledger, plans=plans) == PAID_UP


def test_a_product_under_plan_id_names_no_plan(tmp_path):
    plans = with_column("Plan Id", "gold-12", "gold-12", table=PLANS.replace("Plan ID", "Sub Ref"))
    assert paid(tmp_path, RECEIPTS.replace("Plan", "Sub Ref"), plans=plans) == PAID_UP
