"""A sum that the instalments leave, a tender that says "credit", and a row with no cash."""

import pytest

import tieout
from tests.tables.books import PAID_UP, RECEIPTS, paid, results, with_column

TERMS = """\
Plan ID,Contract Total,Instalments,Instalment Amount,Frequency,First Due,{0}
A-1,1550.00,12,100.00,monthly,2026-01-15,350.00
A-2,820.00,12,50.00,monthly,2026-01-15,220.00
"""
FIRST = "5,A-1,2026-01-02,350.00\n6,A-2,2026-01-02,220.00\n"


@pytest.mark.parametrize("heading", ["Joining Fee", "Fee", "Kickoff"])
def test_what_the_instalments_leave_is_a_down_payment_if_it_is_paid_first(tmp_path, heading):
    found = results(tmp_path, RECEIPTS + FIRST, plans=TERMS.format(heading))
    assert [(r.fields["verdict"], r.status) for r in found] == [("CURRENT", "clear")] * 2


def test_such_a_down_payment_is_due_on_its_own_date(tmp_path):
    plans = with_column("Kickoff Due", "2026-01-02", "2026-01-02", table=TERMS.format("Kickoff"))
    plans += "A-3,900.00,12,50.00,monthly,2026-03-15,300.00,2026-02-20\n"
    found = {r.id: r for r in results(tmp_path, RECEIPTS + FIRST, plans=plans)}
    assert str(found["A-3"].fields["arrears"]) == "300.00"


@pytest.mark.parametrize("heading", ["Joining Fee", "Fee", "Kickoff"])
def test_such_a_sum_that_nobody_paid_is_asked_about(tmp_path, heading):
    assert paid(tmp_path, RECEIPTS, plans=TERMS.format(heading))["A-1"] == "200.00 undecided"


@pytest.mark.parametrize("heading", ["Method", "Type"])
@pytest.mark.parametrize(
    ("tender", "outcome"),
    [
        ("CareCredit", "100.00 clear"),
        ("BirthdayCredit", "50.00 undecided"),
        ("BIRTHDAYCREDIT", "50.00 undecided"),
        ("STORECREDIT", "50.00 clear"),
        ("Harbor Credit Union", "100.00 clear"),
        ("Store Credit", "50.00 clear"),
        ("Volunteer Work Credit", "50.00 clear"),
        ("CreditMemo", "50.00 clear"),
        ("WriteOff", "50.00 clear"),
        ("Smile Credit", "50.00 undecided"),
    ],
)
def test_credit_in_a_tenders_name(tmp_path, heading, tender, outcome):
    assert paid(tmp_path, with_column(heading, "Cash", "Visa", "Cash", tender))["A-2"] == outcome


@pytest.mark.parametrize(("cash", "card"), [("30.00", "20.00"), ("25.00", "25.00")])
def test_one_receipt_in_two_tenders_is_no_finding(tmp_path, cash, card):
    ledger = with_column("Method", *["Cash"] * 4).removesuffix("50.00,Cash\n")
    ledger += f"{cash},Cash\n4,A-2,2026-02-15,{card},"
    assert paid(tmp_path, f"{ledger}Visa\n") == PAID_UP
    assert paid(tmp_path, f"{ledger}Cash\n") != PAID_UP


def test_a_declined_check_does_not_hide_that_the_fee_is_kept_back(tmp_path):
    (tmp_path / "booth.csv").write_text(
        "Date Time,Player ID,Type,Status,Face Amount,Fee,Cash Dispensed\n"
        "2026-02-20 13:00,P1,Check Cashing,Approved,10100.00,202.00,9898.00\n"
        "2026-02-20 14:00,P2,Check Cashing,Declined,700.00,0.00,0.00\n"
        "2026-02-20 15:00,P2,Check Cashing,Approved,11000.00,220.00,10780.00\n"
    )
    found = tieout.check(tmp_path, as_at="2026-02-25", reader="keyword", rulebook="title-31")
    (day,) = (result for result in found if result.kind == "patron_day")
    assert (str(day.fields["cash_out"]), day.status) == ("10780.00", "attention")
