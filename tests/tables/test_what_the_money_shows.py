"""Readings that the receipts prove or contradict, whatever the headings say."""

import pytest

from tests.tables.books import PAID_UP, PLANS, RECEIPTS, paid, results, with_column

ASKED = {"A-1": "200.00 undecided", "A-2": "100.00 undecided", "table": "undecided"}
SECOND_ASKED = {**ASKED, "A-1": "200.00 clear"}
CHEQUES = with_column("Cheque No", 70411, 2207, 70415, 2213)


def plans_with(headings, first, second, start="First Due"):
    return f"Plan,{headings},{start}\nA-1,{first},2026-01-15\nA-2,{second},2026-01-15\n"


def verdicts(folder, *exports, **options):
    found = results(folder, *exports, **options)
    return {f"{result.fields.get('verdict')} {result.status}" for result in found}


@pytest.mark.parametrize(
    "plans",
    [
        plans_with("Rate,Term,Frequency,Branch", "100.00,12,monthly,7", "50.00,12,monthly,7"),
        plans_with("Cash Price,Rate,Term,Frequency", "700.00,100.00,12,1M", "399.00,50.00,12,1M"),
        plans_with("Asking Rent,Actual Rent", "110.00,100.00", "65.00,50.00"),
        plans_with("Rent,Deposit", "100.00,300.00", "50.00,300.00"),
        plans_with("Total,Term,Frequency", "1200.00,1 year,pcm", "600.00,12 months,pcm"),
        plans_with("Rent,Cycle,Paid Thru", "100,M,2026-03-14", "50,M,2026-03-14", "Lease Date"),
    ],
)
def test_the_instalment_is_found(tmp_path, plans):
    assert verdicts(tmp_path, RECEIPTS, plans=plans) == {"CURRENT clear"}


def test_a_total_that_is_paid_again_and_again_is_asked_about(tmp_path):
    plans = PLANS.replace("1200.00", "100.00").replace("600.00", "50.00")
    assert paid(tmp_path, RECEIPTS, plans=plans) == ASKED


@pytest.mark.parametrize(
    "export",
    [
        with_column("Tender", "Cash", "Debit", "Credit", "Debit"),
        with_column("Type", "Check", "Debit", "Cash", "Debit"),
        with_column("Applied", "100.00", "50.00", "100.00", "50.00"),
        with_column("Cleared Date", "2026-01-17", "2026-01-17", "2026-02-17", "").replace(
            ",Date,", ",Process Date,"
        ),
        with_column("Unused", *["0.000"] * 4).replace(".00,", ".000,"),
        with_column("GL Account", "Tuition", "Tuition", "Tuition", "Spring Tuition"),
        with_column("Ort", "Nord", "West", "West", "Nord"),
        "Date:,2026-02-28,Harbour Supply Co,\nTime:,09:10:00,Payment Activity,\n" + RECEIPTS,
    ],
)
def test_a_ledger_is_read(tmp_path, export):
    assert paid(tmp_path, export) == PAID_UP


@pytest.mark.parametrize(
    "export",
    [
        with_column("Lage", "Gutgeschr", "Gutgeschr", "Gutgeschr", "Abgelehnt"),
        with_column("GL Account", "Tuition", "Tuition", "Tuition", "Uniform shop"),
    ],
)
def test_a_rare_word_may_mark_what_is_no_instalment(tmp_path, export):
    assert paid(tmp_path, export) == SECOND_ASKED


def test_an_untitled_list_away_from_the_due_dates_may_be_refunds(tmp_path):
    first = RECEIPTS.replace("4,A-2,2026-02-15,50.00\n", "")
    assert paid(tmp_path, first, "Plan,Date,Amount\nA-2,2026-02-24,50.00\n") == SECOND_ASKED


@pytest.mark.parametrize(
    "exports",
    [
        (CHEQUES, "Refunds,,\nDate,Cheque No,Amount\n2026-02-20,70415,100.00\n"),
        (CHEQUES + "5,,2026-02-20,-100.00,70415\n",),
    ],
)
def test_a_refund_that_quotes_only_the_cheque(tmp_path, exports):
    assert paid(tmp_path, *exports) == {**PAID_UP, "A-1": "100.00 attention"}


def test_a_cheque_of_another_amount_is_nobodys(tmp_path):
    export = CHEQUES + "5,,2026-02-20,-80.00,70415\n"
    assert paid(tmp_path, export) == {**PAID_UP, "orphan": "attention"}


@pytest.mark.parametrize(("number", "status"), [(70415, "undecided"), (9001, "clear")])
def test_a_statements_debit_with_a_receipts_number(tmp_path, number, status):
    statement = (
        "Date,Description,Debit,Credit,Balance\n2026-02-15,DEPOSIT,,150.00,950.00\n"
        f"2026-02-18,GAS BILL,20.00,,930.00\n2026-02-22,REFUND CHQ {number},100.00,,830.00\n"
    )
    assert paid(tmp_path, CHEQUES, statement)["A-1"] == f"200.00 {status}"


def test_deposits_that_balance_their_payments(tmp_path):
    payments = with_column("Type", *["Payment"] * 4).replace("-15,", "-15,-")
    assert paid(tmp_path, payments + ",,2026-02-16,300.00,Deposit\n") == PAID_UP


def test_months_with_no_year(tmp_path):
    months = "Plan,Jan,Feb,Mar\nA-1,100.00,100.00,\nA-2,50.00,50.00,\n"
    assert paid(tmp_path, months) == PAID_UP
    older = PLANS.replace("2026-01-15", "2025-06-15")
    assert paid(tmp_path, months, plans=older)["table"] == "undecided"


def test_a_total_of_the_months_is_no_price(tmp_path):
    sheet = (
        "No,Name,Monthly Fee,Start,Jan,Feb,Total\n"
        "31,Ida Brook,40,2026-01-15,40,40,80\n32,Omar Teal,40,2026-01-15,40,,40\n"
    )
    assert verdicts(tmp_path, plans=sheet) == {"CURRENT clear", "IN-ARREARS attention"}


@pytest.mark.parametrize(
    ("heading", "status"), [("Signed", "undecided"), ("Down Due", "attention")]
)
def test_a_single_down_payment_that_no_receipt_shows(tmp_path, heading, status):
    plans = plans_with(
        f"Total,Down Payment,Instalments,Frequency,{heading}",
        "1450.00,250.00,12,monthly,2026-01-02",
        "600.00,0.00,12,monthly,2026-01-02",
    )
    assert paid(tmp_path, RECEIPTS, plans=plans)["A-1"] == f"200.00 {status}"


def test_plans_far_down_a_book_are_compared_too(tmp_path):
    plans, receipts = ["Plan,Total,Term,Frequency,First Due"], ["Plan,Date,Amount"]
    for number in range(90):
        cadence, amount = ("monthly", "100.00") if number < 80 else ("quarterly", "300.00")
        plans.append(f"P-{number},1200.00,12,{cadence},2026-02-15")
        receipts.append(f"P-{number},2026-02-15,{amount}")
    found = paid(tmp_path, "\n".join(receipts), plans="\n".join(plans))
    held = {id for id, outcome in found.items() if outcome == "300.00 undecided"}
    assert held == {f"P-{number}" for number in range(80, 90)}


@pytest.mark.parametrize(
    ("day", "outcome"), [("2026-02-15", "300.00 undecided"), ("2025-12-15", "300.00 clear")]
)
def test_an_untitled_row_on_a_due_date_that_was_paid_may_be_a_refund(tmp_path, day, outcome):
    plans = PLANS.replace("2026-01-15", "2025-12-15")
    untitled = f"Ref,Plan,Date,Amount\nR1,A-1,{day},100.00\n"
    assert paid(tmp_path, RECEIPTS, untitled, plans=plans)["A-1"] == outcome
