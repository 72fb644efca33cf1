"""Columns and rows that a familiar word would misname, and the questions behind each reading."""

import pytest

from tests.tables.books import PAID_UP, RECEIPTS, paid, results, with_column
from tests.tables.test_readings_by_receipts import ASKED, plans_with
from tieout.checks.plan.read.usual_words import is_mere_label

BOUNCED = """\
Plan,Date,Description,Charge,Payment
A-1,2026-01-15,Rent,100.00,
A-1,2026-01-15,Payment,,100.00
A-2,2026-01-15,Rent,50.00,
A-2,2026-01-15,Payment,,50.00
A-1,2026-02-15,Rent,100.00,
A-1,2026-02-15,Payment,,100.00
A-2,2026-02-15,Rent,50.00,
A-2,2026-02-15,Payment,,50.00
A-2,2026-02-19,{memo},{amount},
"""


@pytest.mark.parametrize(
    ("memo", "amount", "outcome"),
    [
        ("Returned cheque charge", "20.00", "100.00 clear"),
        ("Returned cheque", "50.00", "50.00 attention"),
        ("Bounced item levy", "20.00", f"80.00 {ASKED}"),
        ("Refund handling charge", "20.00", f"80.00 {ASKED}"),
    ],
)
def test_a_debit_is_a_return_only_if_it_fits_a_payment(tmp_path, memo, amount, outcome):
    outcomes = paid(tmp_path, BOUNCED.format(memo=memo, amount=amount))
    assert (outcomes["A-1"], outcomes["A-2"]) == ("200.00 clear", outcome)


def test_a_return_smaller_than_any_payment_is_asked_about(tmp_path):
    ledger = with_column("Type", *["Payment"] * 4) + "5,A-2,2026-02-19,-20.00,NSF\n"
    assert paid(tmp_path, ledger)["A-2"] == f"80.00 {ASKED}"


def by_tender(headings):
    rows = [
        ("A-1", "01", "Charge", 100),
        ("A-2", "01", "Cash", 50),
        ("A-1", "02", "Charge", 100),
        ("A-2", "02", "Check", 50),
    ]
    lines = [
        f"{plan},2026-{month}-15,"
        + ",".join(f"{size * (name in (way, 'Total'))}.00" for name in headings.split(","))
        for plan, month, way, size in rows
    ]
    return "\n".join([f"Plan,Date,{headings}", *lines, ""])


@pytest.mark.parametrize("headings", ["Cash,Check,Charge,Total", "Cash,Charge,Check"])
def test_a_charge_among_tenders_is_a_card(tmp_path, headings):
    assert paid(tmp_path, by_tender(headings)) == PAID_UP


def test_charges_are_asked_about_where_payers_have_none(tmp_path):
    assert paid(tmp_path, by_tender("Charge,Cash,Check"))["A-1"].endswith(ASKED)


@pytest.mark.parametrize(
    ("heading", "cells"), [("Lockbox", ["3306"] * 4), ("Card", ["4417", ""] * 2)]
)
def test_a_number_headed_like_a_tender_is_no_money(tmp_path, heading, cells):
    ledger = with_column(heading, *cells).replace("Amount", "Check Amount")
    assert paid(tmp_path, ledger) == PAID_UP


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Reconcile", ("Reconciled", "Reconciled", "Reconciled", "Not Reconciled")),
        ("KEYED_ID", ("ABW", "ABW", "ABW", "RDM")),
    ],
)
def test_a_rare_value_like_the_others_is_no_note(tmp_path, heading, cells):
    found = results(tmp_path, with_column(heading, *cells))
    assert not any(result.readings for result in found if result.kind == "account")


def test_a_mishap_among_initials_is_still_read(tmp_path):
    assert paid(tmp_path, with_column("KEYED_ID", *["ABW"] * 3, "NSF"))["A-2"] != "100.00 clear"


def test_a_label_with_no_word_of_a_mishap_is_told_from_one_with():
    assert is_mere_label("Not Stamped")
    assert not is_mere_label("cheque bounced")


PROCESSORS = """\
id,created_at,charge_date,amount,currency,status,amount_refunded,metadata.plan
PM000A01,2026-01-10 06:00:00,2026-01-15,100.00,GBP,paid_out,0.00,A-1
PM000A02,2026-01-10 06:00:00,2026-01-15,50.00,GBP,paid_out,0.00,A-2
PM000A03,2026-02-10 06:00:00,2026-02-15,100.00,GBP,paid_out,0.00,A-1
PM000A04,2026-02-10 06:00:00,2026-02-15,50.00,GBP,paid_out,0.00,A-2
"""


def test_a_processors_payments_show_what_a_price_is(tmp_path):
    plans = plans_with("Subscription,Instalments", "1200.00,12", "600.00,12")
    assert PAID_UP.items() <= paid(tmp_path, PROCESSORS, plans=plans).items()


def test_a_price_that_a_processors_payments_do_not_fit_is_asked_about(tmp_path):
    plans = plans_with("Subscription,Instalments", "730.00,12", "410.00,12")
    assert paid(tmp_path, PROCESSORS, plans=plans)["A-1"] == f"200.00 {ASKED}"


def test_a_years_dues_are_no_monthly_instalment(tmp_path):
    plans = plans_with("Annual Dues", "1200.00", "600.00")
    ledger = "".join(RECEIPTS.splitlines(keepends=True)[:3])
    assert paid(tmp_path, ledger, plans=plans)["A-1"] == f"100.00 {ASKED}"


def test_what_is_financed_is_the_price_where_the_payments_say_so(tmp_path):
    headings = "Cover Amount,Premium Financed,Instalments"
    plans = plans_with(headings, "90000.00,1200.00,12", "48000.00,600.00,12")
    assert paid(tmp_path, RECEIPTS, plans=plans) == PAID_UP


def test_the_state_of_a_bill_is_not_its_payments(tmp_path):
    ledger = """\
Plan,Issued,Due Date,Total,Paid,Paid Date,Balance,Status
A-1,2025-12-20,2026-01-15,100.00,100.00,2026-01-15,0.00,Paid
A-2,2025-12-20,2026-01-15,50.00,50.00,2026-01-15,0.00,Paid
A-1,2026-01-20,2026-02-15,100.00,100.00,2026-02-15,0.00,Paid
A-2,2026-01-20,2026-02-15,50.00,20.00,2026-02-16,30.00,Still Open
"""
    assert paid(tmp_path, ledger) == {"A-1": "200.00 clear", "A-2": "70.00 attention"}


@pytest.mark.parametrize(("memo", "status"), [("Hardship discount", "clear"), ("Sundry", ASKED)])
def test_a_column_of_adjustments_credits_what_its_rows_call_credits(tmp_path, memo, status):
    ledger = f"""\
Plan,Date,Description,Charges,Payments,Adjustments
A-1,2026-01-02,Contract,1200.00,,
A-2,2026-01-02,Contract,600.00,,
A-1,2026-01-15,Payment,,100.00,
A-2,2026-01-15,Payment,,50.00,
A-1,2026-02-15,Payment,,100.00,
A-2,2026-02-10,{memo},,,20.00
A-2,2026-02-15,Payment,,30.00,
"""
    assert paid(tmp_path, ledger)["A-2"] == f"80.00 {status}"
