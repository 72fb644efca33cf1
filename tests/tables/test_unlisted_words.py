"""Words that no list has are read by what the rows show, and otherwise asked about."""

import pytest

from tests.tables.books import PAID_UP, PLANS, RECEIPTS, paid, results, with_column

SIGNED = RECEIPTS.replace(",100.00", ",-100.00").replace(",50.00", ",-50.00")


def first(tmp_path, *exports, **options):
    return next(r for r in results(tmp_path, *exports, **options) if r.id == "A-1")


@pytest.mark.parametrize(
    ("odd", "outcome"),
    [
        ("Founders,,Trustees award", "200.00 clear"),
        ("Founders,,", "230.00 undecided"),
        ("Founders,Cash,", "230.00 clear"),
    ],
)
def test_an_unknown_type_on_the_side_of_payments_needs_a_way_of_paying(tmp_path, odd, outcome):
    ledger = with_column("Type,Method,Memo", *["Payment,Check,"] * 4, table=SIGNED)
    assert paid(tmp_path, f"{ledger}5,A-1,2026-02-20,-30.00,{odd}\n")["A-1"] == outcome


@pytest.mark.parametrize(("price", "status"), [("600.00", "clear"), ("450.00", "undecided")])
def test_an_unknown_type_that_opens_each_plan_at_its_price_is_a_charge(tmp_path, price, status):
    ledger = with_column("Type", *["Payment"] * 4)
    ledger += f"5,A-1,2026-01-02,1200.00,Promise\n6,A-2,2026-01-03,{price},Promise\n"
    assert first(tmp_path, ledger).status == status


def test_a_column_of_methods_does_not_hide_the_column_of_types(tmp_path):
    ledger = with_column("Pay Method,Gift Sort", *["Cash,Payment", "Visa,Payment"] * 2)
    ledger += "5,A-1,2026-02-20,30.00,,Write Off\n6,A-2,2026-01-03,600.00,,Estimate\n"
    assert paid(tmp_path, ledger) == PAID_UP


@pytest.mark.parametrize(("other", "status"), [("A-2", "clear"), ("A-1", "undecided")])
def test_a_correction_that_moves_a_sum_between_plans_is_money(tmp_path, other, status):
    ledger = with_column("Paid By", *["cash"] * 4)
    ledger += f"5,{other},2026-02-20,-50.00,correction\n6,A-1,2026-02-20,50.00,correction\n"
    assert first(tmp_path, ledger).status == status


def test_payments_across_the_row_are_not_the_instalment(tmp_path):
    sheet = with_column(
        "Date 1,Payment 1,Date 2,Payment 2,Total Paid",
        "2026-01-15,600.00,,,600.00",
        "2026-01-15,50.00,2026-02-15,50.00,100.00",
        table=PLANS,
    )
    sheet += "A-3,Una Reed,600.00,12,monthly,2026-01-15,2026-01-15,50.00,2026-02-15,50.00,100.00\n"
    assert first(tmp_path, plans=sheet).fields["verdict"] == "AHEAD"


def test_a_plan_is_named_as_the_ledger_names_it(tmp_path):
    plans = with_column("Parcel ID", "P8801", "P8802", table=PLANS.replace("Plan ID", "Plot"))
    ledger = RECEIPTS.replace("Plan", "Plot").replace("A-", "Plot ")
    assert set(paid(tmp_path, ledger, plans=plans.replace("A-", "Plot "))) == {"Plot 1", "Plot 2"}


def test_an_email_address_yields_to_an_id_that_the_ledger_has_too(tmp_path):
    mail = ("ida@example.com", "omar@example.com")
    plans = with_column("Email", *mail, table=PLANS.replace("Plan ID", "Gateway Customer ID"))
    assert paid(tmp_path, with_column("Email", *mail * 2), plans=plans) == PAID_UP


@pytest.mark.parametrize(
    ("headings", "cells", "is_asked"),
    [
        ("Pay Code", ("CK", "VI", "MC", "CA"), False),
        ("Pay Code", ("CK", "VI", "MC", "ZQ"), True),
        ("Window Person", ("JM", "KT", "KT", "JM"), False),
        ("Hand", ("JM", "KT", "KT", "JM"), False),
        ("Hand", ("J.M.", "J.M.", "J.M.", "R.T."), False),
        ("Hand", ("JM", "JM", "JM", "KT"), True),
        ("Hand", ("PD", "RT", "RT", "PD"), True),
        ("City,State", ("Tulsa,OK", "Mesa,AZ") * 2, False),
        ("B,Bank Rec Date", ("R,2026-01-31",) * 2 + ("N,",) * 2, False),
        ("B,Bank Rec Date", ("R,2026-01-31",) * 2 + ("R,", "N,"), True),
    ],
)
def test_codes_that_the_cells_explain(tmp_path, headings, cells, is_asked):
    found = paid(tmp_path, with_column(headings, *cells))
    assert "table" in found if is_asked else found == PAID_UP


def test_notes_are_read_under_a_heading_that_also_names_a_person(tmp_path):
    notes = ("he agreed to pay less from March", "she moved to Leeds last week")
    assert first(
        tmp_path, RECEIPTS, plans=with_column("Patient Notes", *notes, table=PLANS)
    ).readings


def test_what_was_bought_is_no_note(tmp_path):
    jobs = ("New oak stairs", "Loft and two windows")
    assert not first(tmp_path, RECEIPTS, plans=with_column("Job", *jobs, table=PLANS)).readings


def test_any_number_of_parts_may_stand_beside_the_rent(tmp_path):
    ledger = """\
Plan,Date,Rent,Admin Fee,Insurance,Boxes,Tax,Total
A-1,2026-01-15,100.00,20.00,9.00,13,0.91,142.91
A-2,2026-01-15,50.00,20.00,0.00,0,0.00,70.00
A-1,2026-02-15,100.00,0.00,9.00,0,0.00,109.00
A-2,2026-02-15,50.00,0.00,0.00,31,2.17,83.17
"""
    assert paid(tmp_path, ledger) == PAID_UP


@pytest.mark.parametrize("written", ["R {},00", "{},00 kr", "Rs. {}", "₹{}"])
def test_an_amount_is_known_in_any_currency(tmp_path, written):
    ledger = RECEIPTS.replace(",", ";").replace("Amount", "Total")
    for amount in (100, 50):
        ledger = ledger.replace(f"{amount}.00", written.format(amount))
    assert paid(tmp_path, ledger) == PAID_UP


def test_a_total_may_be_named_for_its_period(tmp_path):
    headings, *rows = (f",{line}\n" for line in RECEIPTS.splitlines())
    ledger = "".join((headings, "Jan - Feb 26,,,,\n", *rows, "Jan - Feb 26,,,,300.00\n"))
    assert paid(tmp_path, ledger) == PAID_UP


def test_money_out_that_is_called_unpaid_undoes_a_payment(tmp_path):
    ledger = with_column("Paid Out,Details", *[","] * 4).replace("Amount", "Paid In")
    found = paid(tmp_path, f"{ledger}5,A-1,2026-02-20,,100.00,chq 000412 unpaid\n")
    assert "table" not in found
    assert found["A-1"].startswith("100.00")


@pytest.mark.parametrize(("provider", "total"), [("DR2", "200.00"), ("DR1", "150.00")])
def test_equal_splits_for_two_providers_both_count(tmp_path, provider, total):
    ledger = f"""\
Pay Num,Plan,Date,Check Num,Provider,Split Amount
701,A-1,2026-01-15,3301,DR1,100.00
702,A-2,2026-01-15,870,DR1,50.00
703,A-1,2026-02-15,3309,DR1,50.00
703,A-1,2026-02-15,3309,{provider},50.00
"""
    assert paid(tmp_path, ledger)["A-1"].startswith(total)


def test_a_down_payment_is_due_on_the_date_on_which_most_were_paid(tmp_path):
    plans = with_column("Deposit,Promised", "120.00,2026-01-05", "60.00,2026-01-09", table=PLANS)
    ledger = "Plan,Date,Amount\nA-1,2026-01-05,120.00\nA-2,2026-01-09,60.00\n"
    found = first(tmp_path, ledger, plans=plans.replace("2026-01-15", "2026-06-15"))
    assert found.fields["verdict"] == "CURRENT"


def test_debit_and_credit_beside_cash_are_no_sides(tmp_path):
    cells = (f"Payment,{way}" for way in ("Cash", "Debit", "Credit", "Debit"))
    assert paid(tmp_path, with_column("Type,Tender", *cells)) == PAID_UP


@pytest.mark.parametrize(
    ("heading", "usual", "odd", "status"),
    [
        ("Method", "Check", "In Kind", "undecided"),
        ("Method", "Check", "Zipwallet", "clear"),
        ("Category", "Payment", "Founders", "undecided"),
        ("Category", "Payment", "Online Payment", "clear"),
        ("Fund", "General", "Write-off", "undecided"),
        ("Gateway Message", "Approved", "Pick up card", "undecided"),
        ("Batch", "B12", "VOID", "undecided"),
    ],
)
def test_one_row_that_may_be_no_money_is_asked_about(tmp_path, heading, usual, odd, status):
    ledger = with_column(heading, *[usual] * 4) + f"5,A-1,2026-02-20,100.00,{odd}\n"
    assert first(tmp_path, ledger).status == status


@pytest.mark.parametrize(("other", "total"), [("Authorised", "200.00"), ("Captured", "0.00")])
def test_authorised_means_posted_where_nothing_is_ever_captured(tmp_path, other, total):
    ledger = with_column("Status", *["Authorised", other] * 2)
    assert paid(tmp_path, ledger)["A-1"].startswith(total)


@pytest.mark.parametrize(
    ("kind", "status"),
    [
        ("Missed Payment", "undecided"),
        ("Payment Rejected", "undecided"),
        ("Security Deposit", "undecided"),
        ("Payment on Account", "clear"),
        ("Past Due Payment", "clear"),
    ],
)
def test_the_other_words_of_a_payments_type_are_read(tmp_path, kind, status):
    ledger = with_column("Type", *["Payment"] * 4) + f"5,A-1,2026-02-20,100.00,{kind}\n"
    assert first(tmp_path, ledger).status == status


def test_goods_that_are_often_a_whole_receipt_are_no_tender(tmp_path):
    ledger = with_column("Rent,Padlocks", *["100.00,0.00", "50.00,0.00"] * 2)
    ledger += "5,A-1,2026-02-20,12.00,0.00,12.00\n6,A-2,2026-02-21,14.00,0.00,14.00\n"
    assert paid(tmp_path, ledger) == PAID_UP
