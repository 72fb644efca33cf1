"""Books whose headings mislead, and whose rows show the right reading or raise a question."""

import pytest

from tests.tables.books import PAID_UP, PLANS, RECEIPTS, paid, with_column

ASKED = "undecided"


def plans_with(headings, first, second):
    return (
        f"Plan ID,Frequency,First Due,{headings}\n"
        f"A-1,monthly,2026-01-15,{first}\nA-2,monthly,2026-01-15,{second}\n"
    )


BY_SENDER = """\
Date,Sender,{heading},Amount
2026-01-15,Ida Brook,{one},100.00
2026-01-15,Omar Teal,{two},50.00
2026-02-15,{sender},{one},100.00
2026-02-15,Omar Teal,{two},50.00
"""


@pytest.mark.parametrize("heading", ["Giro", "Payment Reference"])
def test_a_long_number_beside_the_id_joins_before_a_name(tmp_path, heading):
    plans = with_column("Giro No", "70415523", "70981147", table=PLANS)
    ledger = BY_SENDER.format(heading=heading, one=70415523, two=70981147, sender="Lena Voss")
    outcomes = paid(tmp_path, ledger, plans=plans)
    assert [outcomes[plan].split()[0] for plan in PAID_UP] == ["200.00", "100.00"]
    assert "orphan" not in outcomes


@pytest.mark.parametrize(
    ("sender", "number", "status"),
    [("Lena Voss", "70415523", ASKED), ("Tom Brook", "", ASKED), ("Lena Voss", "", "attention")],
)
def test_a_stranger_who_is_like_one_payer_is_asked_about(tmp_path, sender, number, status):
    ledger = BY_SENDER.format(heading="Giro", one=number, two=number[::-1], sender=sender)
    outcomes = paid(tmp_path, ledger)
    assert (outcomes["A-1"], outcomes["A-2"]) == (f"100.00 {status}", "100.00 clear")


def test_the_id_that_the_ledger_prints_beside_a_name_is_the_plans(tmp_path):
    plans = with_column("Internal ID", "7713", "7729", table=PLANS).replace(
        "Plan ID", "Customer ID"
    )
    ledger = RECEIPTS.replace("A-1", "A-1 Ida Brook").replace("A-2", "A-2 Omar Teal")
    assert paid(tmp_path, ledger.replace("Plan", "Name"), plans=plans) == PAID_UP


@pytest.mark.parametrize(
    "terms",
    [
        ("Total,Payments,Interest %", "1200,12,3.5%", "600,12,1.9%"),
        ("Sum Insured Value,To Collect,Payments", "9000.00,1200.00,12", "7000.00,600.00,12"),
        ("Instalment,Costs", "100.00,800.00", "50.00,350.00"),
    ],
)
def test_the_terms_are_those_that_payers_pay(tmp_path, terms):
    assert paid(tmp_path, RECEIPTS, plans=plans_with(*terms)) == PAID_UP


@pytest.mark.parametrize(
    "terms",
    [
        ("Total,Payments,APR", "1200,12,9%", "600,12,9%"),
        ("Loan Amount,Payments,APR", "1200,12,9%", "600,12,9%"),
        ("Instalment,Brought In", "100.00,800.00", "50.00,350.00"),
    ],
)
def test_terms_that_the_payments_do_not_settle_are_asked_about(tmp_path, terms):
    assert paid(tmp_path, RECEIPTS, plans=plans_with(*terms))["A-1"].endswith(ASKED)


def test_a_share_of_the_price_that_another_pays_is_no_part_of_the_plan(tmp_path):
    headings = "Gross,Council Share,Own Share,Joining,Payments,Instalment"
    plans = plans_with(
        headings, "1900.00,400.00,1500.00,300.00,12,100.00", "990.00,270.00,720.00,120.00,12,50.00"
    )
    ledger = with_column("Council Paid", *[""] * 4) + (
        "5,A-1,2026-01-15,300.00,\n6,A-2,2026-01-15,120.00,\n7,A-1,2026-02-20,,85.00\n"
    )
    assert paid(tmp_path, ledger, plans=plans) == {"A-1": "500.00 clear", "A-2": "220.00 clear"}


def returned(*rows):
    paying = RECEIPTS.replace("3,A-1,2026-02-15,100.00\n", "")
    return with_column("Type", *["Payment"] * 3, table=paying) + "".join(
        f"{9 + n},A-1,{day},100.00,Returned\n" for n, day in enumerate(rows)
    )


@pytest.mark.parametrize(
    ("days", "outcome"),
    [
        (["2026-01-19"], "0.00 attention"),
        (["2026-02-15"], "0.00 undecided"),
        (["2026-01-29", "2026-02-12"], "100.00 attention"),
    ],
)
def test_a_returned_row_undoes_a_payment_or_is_the_failed_debit(tmp_path, days, outcome):
    assert paid(tmp_path, returned(*days))["A-1"] == outcome


IN_AND_OUT = """\
Receipt,Plan,Date,Details,Money In,Money Out,Linked
K71A,A-1,2026-01-15,Payment,100.00,,
K72B,A-2,2026-01-15,Payment,50.00,,
K73C,A-1,2026-02-15,Payment,100.00,,
K74D,A-2,2026-02-15,Payment,50.00,,
"""


@pytest.mark.parametrize(
    ("rows", "outcome"),
    [
        ("K75E,,2026-02-17,Reversal,,100.00,K73C", "100.00 attention"),
        ("K75E,,2026-02-17,Transfer to savings,,250.00,", "200.00 clear"),
        (
            "K75E,A-1,2026-02-17,Transfer,,70.00,\nK76F,A-1,2026-02-17,Transfer,70.00,,",
            "200.00 clear",
        ),
        ("K75E,A-1,2026-02-17,Hedge trimmer,,70.00,", "130.00 undecided"),
    ],
)
def test_money_out_is_what_its_row_says(tmp_path, rows, outcome):
    assert paid(tmp_path, f"{IN_AND_OUT}{rows}\n")["A-1"] == outcome


def test_an_unknown_sum_on_a_row_with_no_plan_may_be_anybodys(tmp_path):
    ledger = with_column("Uit", *[""] * 4) + "5,,2026-02-17,,100.00\n"
    assert paid(tmp_path, ledger)["A-1"] == "200.00 undecided"


@pytest.mark.parametrize(
    "ledger",
    [
        with_column("Account", *["1000 Main Checking"] * 3, "1499 Undeposited Funds"),
        with_column("Type,Ind", *["Payment,P"] * 4)
        + "5,A-1,2026-01-02,1200.00,Lessons,C\n6,A-2,2026-02-20,9.00,Late fee,C\n",
        with_column("Type,Centre", *["Card,Dues"] * 4) + "5,A-1,2026-02-20,19.00,Card,Locker Fee\n",
        with_column("Type", *["Receipt"] * 4) + "5,GAS-7,2026-02-20,19.00,Supplier\n",
        with_column("Status,Settled Sum", *["Paid,100.00", "Paid,50.00"] * 2)
        + "5,A-1,2026-02-20,100.00,Declined,0.00\n",
        with_column("Type,Remaining,Open", *["Payment,0.00,No"] * 3, "Payment,50.00,Yes"),
        RECEIPTS.replace("2026-01-", "202601").replace("2026-02-", "202602")
        + "END,4 RECORDS,,300.00\n",
        "Date,Plan,Amount\nIda Brook (2),,200.00\n2026-01-15,A-1,100.00\n2026-02-15,A-1,100.00\n"
        "Omar Teal (2),,100.00\n2026-01-15,A-2,50.00\n2026-02-15,A-2,50.00\n",
    ],
)
def test_rows_and_columns_that_pay_nothing_raise_nothing(tmp_path, ledger):
    assert paid(tmp_path, ledger) == PAID_UP


def test_a_sentence_under_a_row_heads_no_section(tmp_path):
    refund = (
        "7,A-2,2026-01-16,20.00\n8,A-2,2026-01-20,-20.00\n,The extra was refunded as she asked,,\n"
    )
    assert paid(tmp_path, RECEIPTS.replace("3,A-1", f"{refund}3,A-1"))["A-1"] == "200.00 clear"


def test_a_payment_of_nothing_beside_a_sum_is_asked_about(tmp_path):
    ledger = with_column("Net", "100.00", "50.00", "100.00", "50.00", table=RECEIPTS)
    assert paid(tmp_path, ledger + "5,A-1,2026-02-20,0.00,70.00\n")["A-1"].endswith(ASKED)


def test_a_check_that_is_repeated_on_its_shares_is_in_no_total(tmp_path):
    rows = (
        f"2026-0{month}-15,{plan},150.00,{share}\n"
        for month in (1, 2)
        for plan, share in (("A-1", "100.00"), ("A-2", "50.00"))
    )
    ledger = "Date,Plan,Check Amount,Share\n" + "".join(rows)
    ledger += "2026-02-20,A-1,30.00,30.00\nTotal,,330.00,330.00\n"
    assert paid(tmp_path, ledger) == {"A-1": "230.00 clear", "A-2": "100.00 clear"}


def test_a_return_with_no_plan_may_undo_any_recent_payment_of_its_size(tmp_path):
    ledger = with_column("Type", *["Payment"] * 4) + "5,,2026-02-19,-100.00,Reversal\n"
    outcomes = paid(tmp_path, ledger)
    assert (outcomes["A-1"], outcomes["A-2"]) == ("200.00 undecided", "100.00 clear")


def test_an_unknown_section_beside_the_cleared_payments_is_asked_about(tmp_path):
    ledger = RECEIPTS.replace("1,A-1", "Cleared Payments,,,\n1,A-1")
    outcomes = paid(tmp_path, ledger.replace("4,A-2", "Elutasitva,,,\n4,A-2"))
    assert (outcomes["A-1"], outcomes["A-2"]) == ("200.00 clear", "100.00 undecided")
