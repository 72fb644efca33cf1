"""However a system lays out the same four payments, the accounts come out the same."""

from datetime import date

import pytest

from tests.tables.books import PAID_UP, PLANS, RECEIPTS, paid, results, with_column, workbook

LAYOUTS = {
    "grouped, with subtotals": """\
Date,Num,Amount
Customer: A-1 Ida Brook,,
2026-01-15,1,100.00
2026-02-15,3,100.00
Subtotal,,200.00
Customer: A-2 Omar Teal,,
2026-01-15,2,50.00
2026-02-15,4,50.00
,,100.00
Grand Total,,300.00
""",
    "grouped by name, under repeated headings": """\
Ida Brook
Date,Amount
2026-01-15,100.00
2026-02-15,100.00

"Teal, Omar"
Date,Amount
2026-01-15,50.00
2026-02-15,50.00
""",
    "grouped by day": """\
Plan,Amount,Method
15 January 2026,,
A-1,100.00,cash
A-2,50.00,card
15 February 2026,,
A-1,100.00,cash
A-2,50.00,card
""",
    "the id only where it changes": """\
Plan,Date,Amount
A-1,2026-01-15,100.00
,2026-02-15,100.00
A-2,2026-01-15,50.00
,2026-02-15,50.00
""",
    "two rows of headings": "Receipt,Plan,Date,Amount\nNo,ID,Received,Paid\n" + RECEIPTS[25:],
    "units under the headings": RECEIPTS.replace("Amount", "Amount\n,,(date),(USD)"),
    "months in another language": RECEIPTS.replace("2026-01-15", "15 janv. 2026").replace(
        "2026-02-15", "15 de febrero de 2026"
    ),
    "a column a month": "Receipts 2026\nPlan,Jan,Feb,Mar,Total\nA-1,100,100,,200\nA-2,50,50,,100\n",
    "a column a tender": """\
Plan,Date,Cash,Check
A-1,2026-01-15,50.00,50.00
A-2,2026-01-15,,50.00
A-1,2026-02-15,100.00,
A-2,2026-02-15,0.00,50.00
""",
    "debit and credit": """\
Account,Date,Dr,Cr,Bal
A-1,2026-01-02,1200.00,,1200.00
A-1,2026-01-15,,100.00,1100.00
A-1,2026-02-15,,100.00,1000.00
A-2,2026-01-02,600.00,,600.00
A-2,2026-01-15,,50.00,550.00
A-2,2026-02-15,,50.00,500.00
""",
    "payments below zero, told by their memos": """\
Account,Date,Details,Amount
A-1,2026-01-02,Invoice 71,1200.00
A-2,2026-01-02,Invoice 72,600.00
A-1,2026-01-15,Payment,(100.00)
A-1,2026-02-15,Payment,100.00 CR
A-2,2026-01-15,Payment,-50.00
A-2,2026-02-15,Payment,50.00-
""",
    "a type under an unknown heading": with_column(
        "Soort boeking", *["Payment"] * 4, "Invoice", table=f"{RECEIPTS}5,A-1,2026-02-01,100.00\n"
    ),
    "headings in a language that tieout lacks": RECEIPTS.replace(
        "Receipt,Plan,Date,Amount", "Kuitti,Sopimus,Päivä,Maksettu"
    ),
    "the id inside a text": RECEIPTS.replace(",A-", ",Tuition for A-").replace("Plan", "For"),
    "pence": RECEIPTS.replace("Amount", "amount_pence").replace(".00", "00"),
    "a title that settles the dates": (
        "Receipts for 1 January 2026 to 20 January 2026\nPlan,Date,Amount\n"
        "A-1,02/01/2026,200.00\nA-2,09/01/2026,100.00\n"
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_ledger_in_many_layouts(tmp_path, layout):
    assert paid(tmp_path, LAYOUTS[layout]) == PAID_UP


def test_a_sheet_for_each_day_and_a_hidden_old_one(tmp_path):
    rows = [("Plan", "Amount"), ("A-1", 100), ("A-2", 50)]
    book = workbook(
        Jan=[("Takings, 15 January 2026",), *rows],
        Feb=[("Takings, 15 February 2026",), *rows],
        Old=[("Takings, 16 February 2026",), *rows],
    )
    assert paid(tmp_path, book) == PAID_UP


LEDGER = [line.split(",") for line in RECEIPTS.splitlines()]
RETURNS = [("Plan", "Date", "Amount"), ("A-1", "2026-02-20", "-100.00")]


def test_a_hidden_sheet_with_money_of_its_own_holds_its_plans(tmp_path):
    book = workbook(hidden="Returns", Returns=RETURNS, Paid=LEDGER)
    assert paid(tmp_path, book) == PAID_UP | {"A-1": "200.00 undecided", None: "unreadable"}


@pytest.mark.parametrize("rows", [LEDGER[:3], [("Method", "Code"), ("Cash", "1"), ("Card", "2")]])
def test_a_hidden_sheet_with_no_money_of_its_own_is_passed_over(tmp_path, rows):
    assert paid(tmp_path, workbook(hidden="Data", Data=rows, Paid=LEDGER)) == PAID_UP


def test_one_sheet_may_hold_the_plans_and_a_column_for_each_month(tmp_path):
    plans = with_column("Feb 2026", 100, 50, table=with_column("Jan 2026", 100, 50, table=PLANS))
    assert paid(tmp_path, plans=plans) == PAID_UP


@pytest.mark.parametrize(
    "refunds",
    [
        "Refund register\nPlan,Date,Amount\nA-1,2026-02-20,30.00\n",
        "Plan,Refund Date,Refund Amount\nA-1,2026-02-20,30.00\n",
        "Plan,Date,Type,Amount\nA-1,2026-02-20,Customer Refund,30.00\n",
        "Plan,Date,Amount\nA-1,2026-02-20,-30.00\n",
    ],
)
def test_refunds_are_not_receipts(tmp_path, refunds):
    assert paid(tmp_path, RECEIPTS, refunds)["A-1"] == "170.00 attention"


def test_a_title_about_two_things_makes_no_refunds(tmp_path):
    assert paid(tmp_path, f"Payments and refunds\n{RECEIPTS}") == PAID_UP


def test_a_section_of_voids_is_no_money(tmp_path):
    assert paid(tmp_path, f"{RECEIPTS}Voided\n5,A-1,2026-02-16,900.00\n") == PAID_UP


def test_a_list_of_invoices_is_no_ledger_of_receipts(tmp_path):
    (refusal,) = results(tmp_path, f"Invoices raised\n{RECEIPTS}")
    assert "none of its rows is a payment" in refusal.error


@pytest.mark.parametrize(
    ("heading", "mark", "kept"),
    [
        ("Voided By", "JM", "100.00"),
        ("Void?", "Y", "100.00"),
        ("NSF", "x", "100.00"),
        ("Return Code", "R09", "100.00"),
        ("Return Code", "C01", "200.00"),
        ("Amount Refunded", "25.00", "175.00"),
        ("Refunded", "yes", "100.00"),
    ],
)
def test_a_mark_in_a_column_of_its_own_changes_the_money(tmp_path, heading, mark, kept):
    found = paid(tmp_path, with_column(heading, "", "", mark, ""))
    assert (found["A-1"].split()[0], found["A-2"]) == (kept, "100.00 clear")


def test_a_term_in_months_is_no_count_of_instalments(tmp_path):
    plans = "Plan,Total,Term (months),Frequency,First Due\nA-1,1200,12,quarterly,2026-01-15\n"
    assert results(tmp_path, RECEIPTS, plans=plans)[0].fields["arrears"] == 100
    uneven = results(tmp_path, RECEIPTS, plans=plans.replace(",12,", ",13,"))[0]
    assert "no whole number" in uneven.error


def in_a_workbook(*last_row):
    rows = [("Plan", "Date", "Amount", "Status"), ("A-2", date(2026, 1, 15), 100, "Posted")]
    return workbook(Receipts=[*rows, ("A-1", date(2026, 1, 15), *last_row)])


@pytest.mark.parametrize(
    ("cells", "outcome"),
    [
        ((200, "#N/A"), "200.00 undecided"),
        (("#VALUE!", "Posted"), "unreadable"),
        (("=100*2", "Posted"), "unreadable"),
        ((200, '=IF(1,"Posted","")'), "200.00 undecided"),
        ((100 / 3, "Posted"), "33.33 attention"),
    ],
)
def test_errors_and_formulas_in_a_workbook(tmp_path, cells, outcome):
    assert paid(tmp_path, in_a_workbook(*cells)) == PAID_UP | {"A-1": outcome}


def test_another_code_page_is_named(tmp_path):
    plans = PLANS.replace("Ida Brook", "Ида Брук").encode("cp1251")
    first, _ = results(tmp_path, RECEIPTS, plans=plans, encoding="windows-1251")
    assert first.fields["payer_name"] == "Ида Брук"
