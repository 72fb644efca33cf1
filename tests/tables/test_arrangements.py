"""Sheets that are laid out by hand: side by side, sideways, as cards, with rows struck out."""

import io
from datetime import date

import openpyxl
import pytest
from openpyxl.styles import Font

import tieout
from tests.tables.books import PAID_UP, PLANS, RECEIPTS, inspected, paid, results, workbook, write


def rows_of(text):
    return [line.split(",") for line in text.splitlines()]


def card(plan, payer, total, each):
    return f"""\
Plan no:,{plan},,Payer:,{payer}
Total price:,{total},,Instalments:,12
Frequency:,monthly,,First due:,2026-01-15
,,,,
Date,Amount paid,Method,,
2026-01-15,{each},cash,,
2026-02-15,{each},cash,,
Total,{each * 2},,,
,,,,
"""


CARDS = card("A-1", "Ida Brook", 1200, 100), card("A-2", "Omar Teal", 600, 50)
WHOLE_BOOKS = {
    "side by side": """\
Plans,,,,,,,Money in,,
Plan ID,Payer,Contract Total,Instalments,Frequency,First Due,,Plan ID,Date,Amount
A-1,Ida Brook,1200.00,12,monthly,2026-01-15,,A-2,2026-01-15,50.00
A-2,Omar Teal,600.00,12,monthly,2026-01-15,,A-1,2026-01-15,100.00
,,,,,,,A-1,2026-02-15,100.00
,,,,,,,A-2,2026-02-15,50.00
""",
    "one table below another": f"{PLANS}\n{RECEIPTS}",
    "cards one below another": "".join(CARDS),
    "pairs that a balance shows to be paid": """\
Plan ID,Contract Total,Instalments,Frequency,First Due,Date,Amt,Date,Amt,Balance
A-1,1200,12,monthly,2026-01-15,2026-01-15,100,2026-02-15,100,1000
A-2,600,12,monthly,2026-01-15,2026-01-15,50,2026-02-15,50,500
""",
}
REGISTERS = {
    "sideways": "".join(",".join(row) + "\n" for row in zip(*rows_of(PLANS), strict=True)),
    "terms in a sentence": """\
"Due in 12 monthly instalments, first due 15 January 2026",,
Plan ID,Payer,Contract Total
A-1,Ida Brook,1200.00
A-2,Omar Teal,600.00
""",
    "codes in a footnote": """\
Plan ID,Payer,Contract Total,Instalments,Basis,First Due
A-1,Ida Brook,1200.00,12,K,2026-01-15
A-2,Omar Teal,600.00,12,K,2026-01-15
Basis: J=Weekly; K=Monthly,,,,,
""",
}


@pytest.mark.parametrize("name", WHOLE_BOOKS)
@pytest.mark.parametrize("as_sheet", [False, True])
def test_one_sheet_may_hold_plans_and_receipts(tmp_path, name, as_sheet):
    text = WHOLE_BOOKS[name]
    book = workbook(Book=rows_of(text)) if as_sheet else text
    assert paid(tmp_path, book, plans=None) == PAID_UP


@pytest.mark.parametrize("name", REGISTERS)
def test_the_plans_may_be_laid_out_by_hand(tmp_path, name):
    assert paid(tmp_path, RECEIPTS, plans=REGISTERS[name]) == PAID_UP


def test_a_second_row_of_headings_may_add_nothing(tmp_path):
    ledger = """\
Date,Plan,Debit Amount,Credit Amount
,,Units Issued,Units Taken
2026-01-15,A-1,,200.00
2026-01-15,A-2,,100.00
"""
    assert paid(tmp_path, ledger) == PAID_UP


def test_a_card_to_a_sheet(tmp_path):
    book = workbook(Brook=rows_of(CARDS[0]), Teal=rows_of(CARDS[1]))
    assert paid(tmp_path, book, plans=None) == PAID_UP


def test_a_reports_period_is_no_first_due_date(tmp_path):
    title = "Start date: 2026-01-15,,\nEnd date: 2026-02-28,,\n12 monthly instalments,,\n"
    plans = title + REGISTERS["terms in a sentence"].partition("\n")[2]
    assert "A-1" not in paid(tmp_path, RECEIPTS, plans=plans)


def test_shares_of_a_whole_are_no_interest_rate(tmp_path):
    plans = """\
Plan ID,Interest %,Contract Total,Instalments,Frequency,First Due
A-1,40,1200.00,12,monthly,2026-01-15
A-2,25,600.00,12,monthly,2026-01-15
A-3,35,900.00,12,monthly,2026-03-15
"""
    assert paid(tmp_path, RECEIPTS, plans=plans) == PAID_UP | {"A-3": "0.00 clear"}


def test_a_secret_beside_a_row_is_masked_in_its_quotation(tmp_path):
    rows = rows_of(WHOLE_BOOKS["side by side"])
    for row, cell in zip(
        rows, ("", "Bank account", "7300415926", "7300271828", "", ""), strict=True
    ):
        row.insert(2, cell)
    found = results(tmp_path, workbook(Book=rows), plans=None)
    quotes = " ".join(e.quote for r in found for cited in r.evidence.values() for e in cited)
    assert "Ida Brook" in quotes
    assert "7300" not in quotes


SUBTOTALLED = """\
Date,Plan,Amount
2026-01-15,A-1,100.00
2026-02-15,A-1,100.00
,A-1,200.00
2026-01-15,A-2,50.00
2026-02-15,A-2,50.00
"""


def test_subtotals_may_repeat_their_plan(tmp_path):
    assert paid(tmp_path, SUBTOTALLED + ",A-2,100.00\n") == PAID_UP


def test_one_undated_row_is_no_subtotal(tmp_path):
    assert paid(tmp_path, SUBTOTALLED)["A-1"] == "unreadable"


def test_every_day_may_have_a_bare_subtotal(tmp_path):
    days = (f"2026-01-0{n},A-1,20.00\n2026-01-0{n},A-2,10.00\n,,30.00\n" for n in range(1, 10))
    assert paid(tmp_path, "Date,Plan,Amount\n" + "".join(days)).keys() == {"A-1", "A-2"}


def test_blanks_among_dittoed_dates_are_dittos(tmp_path):
    rows = [["Date", "Plan", "Amount"], [date(2026, 1, 15), "A-1", 100], ['"', "A-2", 50]]
    rows += [[date(2026, 2, 15), "A-1", 100], [None, "A-2", 50]]
    assert paid(tmp_path, workbook(Days=rows)) == PAID_UP


@pytest.mark.parametrize("year", ["", " 2026"])
def test_a_summary_that_agrees_adds_nothing(tmp_path, year):
    summary = [["Plan", f"Jan{year}", f"Feb{year}", "Total"], ["A-1", 100, 100, 200]]
    book = workbook(Paid=rows_of(RECEIPTS), Summary=[*summary, ["A-2", 50, 50, 100]])
    assert paid(tmp_path, book) == PAID_UP


def test_a_summary_that_differs_is_not_skipped(tmp_path):
    summary = [["Plan", "Jan", "Feb", "Total"], ["A-1", 100, 100, 200], ["A-2", 50, 90, 140]]
    book = workbook(Paid=rows_of(RECEIPTS), Summary=summary)
    assert paid(tmp_path, book)["A-2"].endswith("undecided")


def struck(*cells, note=None):
    rows = [[note], *rows_of(RECEIPTS + "5,A-1,2026-02-20,70.00\n")]
    book = openpyxl.load_workbook(io.BytesIO(workbook(Paid=rows)))
    for cell in cells:
        book.active[cell].font = Font(strike=True)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


LAST_ROW = "A7", "B7", "C7", "D7"


@pytest.mark.parametrize("note", [None, "Struck through means returned"])
def test_a_struck_row_is_excluded_by_name(tmp_path, tieout_cli, note):
    assert paid(tmp_path, struck(*LAST_ROW, note=note)) == PAID_UP
    rules = [rule for file in inspected(tieout_cli, tmp_path) for rule in file["left_out"]]
    assert [r["lines"] for r in rules if r["rule"] == "it is struck out"] == [[7]]


@pytest.mark.parametrize(
    ("cells", "note"), [(["D7"], None), (LAST_ROW, "Crossed off when taken to the bank")]
)
def test_any_other_striking_is_asked_about(tmp_path, cells, note):
    outcomes = paid(tmp_path, struck(*cells, note=note))
    assert outcomes == {"A-1": "270.00 undecided", "A-2": "100.00 clear", "table": "undecided"}


def patron_card(name, number, *amounts):
    rows = "".join(f"2026-02-10,1{n}:00,Buy-in,Cash,{a}\n" for n, a in enumerate(amounts))
    return f"""\
Patron name:,{name},,,
Patron ID:,{number},,Host:,Lee
Date,Time,Transaction,Tender,Amount
{rows},,,,
"""


PATRONS = patron_card("Ida Brook", 7001, 6000, 4500), patron_card("Omar Teal", 7002, 6000)
LOGS = {
    "a card to a sheet": workbook(One=rows_of(PATRONS[0]), Two=rows_of(PATRONS[1])),
    "cards one below another": "".join(PATRONS),
    "two halves": """\
Cage log for 10 February 2026,,,,,
Cash in,,,Cash out,,
Time,Patron ID,Amount,Time,Patron ID,Amount
10:00,7001,6000,11:00,7002,6000
12:00,7002,6000,13:00,7001,900
14:00,7001,4500,,,
""",
}


@pytest.mark.parametrize("name", LOGS)
def test_a_log_may_be_laid_out_by_hand(tmp_path, name):
    write(tmp_path, LOGS[name], plans=None)
    found = tieout.check(tmp_path, as_at="2026-02-28", rulebook="title-31", reader="keyword")
    assert [(r.id, str(r.fields.get("cash_in"))) for r in found] == [
        ("7001 2026-02-10", "10500.00")
    ]
