"""What tieout has no word for is proved by the figures or asked about, and never passed over."""

from datetime import time

import pytest

import tieout
from tests.tables.books import (
    PAID_UP,
    PLANS,
    RECEIPTS,
    paid,
    results,
    with_column,
    workbook,
    write,
)

IN_CENTS = RECEIPTS.replace(".00", "00")
SIDES = """\
Date,Plan,Memo,Debit,Credit
2026-01-02,A-1,Contract,1200.00,
2026-01-02,A-2,Contract,600.00,
2026-01-15,A-1,Check 81,,100.00
2026-01-15,A-2,Check 17,,50.00
2026-02-15,A-1,Check 85,,100.00
2026-02-15,A-2,Check 19,,50.00
"""
LOG = "Date,Time,Player ID,Type,Tender,Amount\n"


def held(folder, *exports, **options):
    found = results(folder, *exports, **options)
    return sorted(r.id for r in found if r.kind == "account" and r.status == "undecided")


def reportable(folder, log, as_at="2026-09-25", **options):
    write(folder, log, plans=None)
    found = tieout.check(
        folder, as_at=as_at, rulebook="title-31", reader="keyword", jobs=1, **options
    )
    names = ("patron_record_id", "gaming_day", "cash_in")
    return [" ".join([*(str(r.fields.get(name)) for name in names), r.status]) for r in found]


READ = {
    "cents by the title": "All amounts in cents\n" + IN_CENTS,
    "totals by tender under the rows": with_column("Method", "Cash", "Check", "Cash", "Check")
    + "\nBy method\nCash,,,200.00,\nCheck,,,100.00,\n",
    "each plan above its own headings": "History\n"
    "Account #,A-1,Name,Ida Brook\nDate,Ref,Note,Paid\n"
    "2026-01-15,71,,100.00\n2026-02-15,78,,100.00\n2 payments,,,200.00\n"
    "Account #,A-2,Name,Omar Teal\nDate,Ref,Note,Paid\n"
    "2026-01-15,72,,50.00\n2026-02-15,79,,50.00\n",
    "due and paid for each month": "Plan,Jan-26 Due,Jan-26 Paid,Feb-26 Due,Feb-26 Paid\n"
    "A-1,100,100,100,100\nA-2,50,50,50,50\n",
    "repeated dates and amounts": "Plan,Date 1,Amount 1,Date 2,Amount 2\n"
    "A-1,2026-01-15,100.00,2026-02-15,100.00\nA-2,2026-01-15,50.00,2026-02-15,50.00\n",
    "an item with nothing paid": "Plan,Due Date,Amount,Paid On,Amount Paid\n"
    "A-1,2026-01-15,100.00,2026-01-15,100.00\nA-2,2026-01-15,50.00,2026-01-15,50.00\n"
    "A-1,2026-02-15,100.00,2026-02-15,100.00\nA-2,2026-02-15,50.00,2026-02-15,50.00\n"
    "A-2,2026-03-15,50.00,,\n",
    "a mark for autopay": with_column("is_autopay", 1, 0, 1, 1),
    "sorts that are no kinds": with_column("Category", "Piano", "Voice", "Voice", "Piano"),
    "checks as credits": SIDES,
    "debits that name a payment": SIDES.replace("Contract", "Payment due")
    + "2026-02-20,A-1,Payment due,5.00,\n" * 3,
    "a title that leaves voids out": "Voided payments excluded\n" + RECEIPTS,
    "a business's name": "Future Stars Discount Academy\nReceipts\n" + RECEIPTS,
    "what each payment is for": with_column("For", "Jan fees", "Jan fees", "Feb fees", "Feb fees"),
    "a source that is also a kind": with_column("Source", "Invoice", "Web", "Web", "Office"),
}


@pytest.mark.parametrize("export", READ.values(), ids=READ)
def test_a_ledger_is_read(tmp_path, export):
    assert paid(tmp_path, export) == PAID_UP


ASKED = {
    "a void beside the number": RECEIPTS.replace("4,A-2", "4 VOID,A-2"),
    "a star beside the number": RECEIPTS.replace("4,A-2", "4*,A-2"),
    "a void as the method": with_column("Method", "Cash", "Cash", "Cash", "VOID"),
    "a return among ways of paying": with_column("Extra", "card", "online", "card", "NSF"),
    "a fee among sorts": with_column("Category", "Piano", "Piano", "Voice", "Late Fee").replace(
        "50.00,Late", "25.00,Late"
    ),
    "a short code for a refund": with_column("TC", "AAA", "BBB", "CCC", "RFD"),
    "a bank's code": with_column("Bank Response", "", "", "", "R01"),
    "nothing left of one amount": with_column("Net", "100.00", "50.00", "100.00", "0.00"),
    "a debit by check": SIDES + "2026-02-20,A-2,Ck 5512 to payer,20.00,\n",
    "a credit that is an adjustment": SIDES + "2026-02-20,A-2,Staff adjustment,,20.00\n",
    "a section that is no known status": RECEIPTS.replace("\n1,", "\nAccepted,,,\n1,").replace(
        "\n4,", "\nNot honored,,,\n4,"
    ),
}


@pytest.mark.parametrize("export", ASKED.values(), ids=ASKED)
def test_one_row_holds_only_its_plan(tmp_path, export):
    assert held(tmp_path, export) == ["A-2"]


BESIDE = {
    "no instalment": "Transaction ID,Plan,Payment Date,Amount\nT9,A-2,2026-02-20,20.00\n",
    "a plan that is paid up": "Sent\nTransaction ID,Plan,Date,Amount\nT9,A-2,2026-02-20,50.00\n",
    "exceptions": "Payment Exceptions\nReceipt,Plan,Date,Amount\n4,A-2,2026-02-15,50.00\n",
    "a return of no receipt": "Return Date,Individual ID,Amount,Return Code\n"
    "2026-02-20,A-2,35.00,R01\n",
}


@pytest.mark.parametrize("export", BESIDE.values(), ids=BESIDE)
def test_a_second_table_that_fits_no_plan_is_asked_about(tmp_path, export):
    assert held(tmp_path, RECEIPTS, export) == ["A-2"]


def test_a_second_table_with_the_missing_instalment_is_used(tmp_path):
    first = RECEIPTS.replace("4,A-2,2026-02-15,50.00\n", "")
    second = "Transaction ID,Plan,Date,Amount\nT9,A-2,2026-02-15,50.00\n"
    assert paid(tmp_path, first, second) == PAID_UP


def test_cents_that_nothing_names_are_asked_about(tmp_path):
    assert held(tmp_path, IN_CENTS) == ["A-1", "A-2"]


def test_charges_under_unknown_codes_are_asked_about(tmp_path):
    rows = RECEIPTS.splitlines()[1:]
    both = [f"{n}{row},{code}" for n, code in ((1, "Soll-St"), (2, "Ist-St")) for row in rows]
    assert held(tmp_path, "\n".join(["Receipt,Plan,Date,Amount,Lauf", *both])) == ["A-1", "A-2"]


def test_a_ledger_with_no_payment_is_asked_about(tmp_path):
    assert held(tmp_path, "Future Stars\n" + RECEIPTS) == ["A-1", "A-2"]


def test_payers_who_pay_in_full_raise_nothing(tmp_path):
    ledger = "Plan,Date,Amount\nA-1,2026-01-15,1200.00\nA-2,2026-01-15,600.00\n"
    assert held(tmp_path, ledger) == []


def test_steady_payments_of_another_size_are_asked_about(tmp_path):
    plans = PLANS + "A-3,Una Reed,1200.00,12,monthly,2026-01-15\n"
    rows = (f"A-{n},2026-0{month}-15,{n * 10 + 27}.00" for n in (1, 2, 3) for month in (1, 2))
    assert len(held(tmp_path, "\n".join(["Plan,Date,Amount", *rows]), plans=plans)) == 3


@pytest.mark.parametrize(("amount", "expected"), [("300.00", ["A-1"]), ("100.00", [])])
def test_a_bare_term_that_the_payments_show_to_be_months(tmp_path, amount, expected):
    plans = "Plan ID,Total,Term,Frequency,First Due\nA-1,1200.00,12,quarterly,2026-01-15\n"
    assert held(tmp_path, f"Plan,Date,Amount\nA-1,2026-01-15,{amount}\n", plans=plans) == expected


def test_a_row_that_a_later_run_of_the_report_lacks(tmp_path):
    later = "Run on 2026-02-27\n" + RECEIPTS.replace("4,A-2,2026-02-15,50.00\n", "")
    earlier = "Run on 2026-02-16\n" + RECEIPTS + "5,A-1,2026-02-15,0.00\n"
    assert held(tmp_path, earlier, later + "5,A-1,2026-02-15,0.00\n") == ["A-2"]


def test_a_plan_is_known_by_the_id_that_the_ledger_uses(tmp_path):
    plans = (
        "Ticket,Stock #,Total,Payments,Frequency,First Due\n"
        "4471,SN18,1200.00,12,monthly,2026-02-15\n"
    )
    ledger = "Ticket,Date,Amount\n4471,2026-02-15,100.00\n"
    assert paid(tmp_path, ledger, plans=plans) == {"4471": "100.00 clear"}


def test_a_count_of_sessions_is_no_instalment(tmp_path):
    plans = (
        "Plan ID,Sessions,Program Fee,Payments,Frequency,First Due\n"
        "A-1,24,1200,12,monthly,2026-01-15\nA-2,16,600,12,monthly,2026-01-15\n"
    )
    assert paid(tmp_path, RECEIPTS, plans=plans) == PAID_UP


DAY = [["Log, September 2026"], ["Time", "Player ID", "Type", "Tender", "Amount"]]
LOGS = {
    "days that follow one another": LOG + "9/2/2026,14:00,811,Buy-In,Cash,6000\n"
    "9/3/2026,01:00,811,Buy-In,Cash,5000\n",
    "AM and PM apart": "Date,Time,AM/PM,Player ID,Type,Amount\n"
    "2026-09-02,2:00,PM,811,Buy-In,6000\n2026-09-02,9:00,PM,811,Buy-In,5000\n",
    "a sign for the direction": "Date,Time,Player ID,Cash In (Out)\n"
    "2026-09-02,12:00,811,11000\n2026-09-02,13:00,811,(4000)\n",
    "two tenders to a row": "Date,Time,Player ID,Type,Tender 1,Amount 1,Tender 2,Amount 2\n"
    "2026-09-02,12:00,811,Marker Payment,Check,9000,Cash,11000\n",
    "a subtotal under a patron's rows": "Player ID,Date,Time,Type,Amount\n"
    "811,2026-09-02,12:00,Buy-In,3000\n,2026-09-02,13:00,Buy-In,4000\n"
    ",2026-09-02,14:00,Buy-In,4000\n811 Total,,,,11000\n",
    "sheets named for days": workbook(
        **{
            "1": [*DAY, [time(12), 811, "Buy-In", "Cash", 7000]],
            "9-2": [*DAY, [time(12), 811, "Buy-In", "Cash", 11000]],
        }
    ),
}


@pytest.mark.parametrize("log", LOGS.values(), ids=LOGS)
def test_a_log_is_read(tmp_path, log):
    assert reportable(tmp_path, log) == ["811 2026-09-02 11000.00 attention"]


def test_a_zone_under_the_rows(tmp_path):
    rows = "2026-09-03,03:00,811,Buy-In,Cash,6000\n2026-09-03,12:00,811,Buy-In,Cash,5000\n"
    zone = {"filing.time_zone": "America/Los_Angeles"}
    found = reportable(tmp_path, f"{LOG}{rows}\nAll times are UTC\n", set=zone)
    assert found == ["811 2026-09-02 11000.00 attention"]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("09/02/2026", "811 2026-09-02 11000.00 attention"),
        ("02/09/2026", "None None None unreadable"),
    ],
)
def test_a_log_of_one_day_is_recent_only_with_the_month_first(tmp_path, written, expected):
    log = f"{LOG}{written},12:00,811,Buy-In,Cash,11000\n"
    assert reportable(tmp_path, log, as_at="2026-09-10") == [expected]
