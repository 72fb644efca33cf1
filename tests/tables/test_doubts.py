"""Nothing is clear past what was not read, and what cannot matter troubles nobody."""

import pytest

from tests.checks.plan.builders import run
from tests.tables.books import AS_AT, PAID_UP, PLANS, RECEIPTS, paid, results, with_column, write
from tieout.tables.doubts import HARMLESS, MATTERS

OPEN = {"A-1": "200.00 undecided", "A-2": "100.00 undecided"}
ASKED = {"table": "undecided"}


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("RTF", ("N", "N", "Y", "N")),
        ("Disp", ("K", "K", "Z", "K")),
        ("Adj", ("", "", "40.00", "")),
        ("Clawed", ("", "", "2026-02-25", "")),
    ],
)
def test_an_unknown_column_is_asked_about_once_and_holds_only_its_rows(tmp_path, heading, cells):
    found = paid(tmp_path, with_column(heading, *cells))
    assert found == PAID_UP | {"A-1": OPEN["A-1"]} | ASKED


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Branch", ("N", "N", "S", "N")),
        ("Keyed By", ("JM", "JM", "RT", "JM")),
        ("Zweig", ("Nord", "Süd", "Süd", "Nord")),
        ("Stream", ("P1", "P2", "P1", "P2")),
        ("Mystery", ("N", "N", "N", "N")),
        ("Token", ("a81f3", "b77c2", "c09d1", "d55e0")),
        ("So far", ("100.00", "150.00", "250.00", "300.00")),
        ("Copy", ("100.00", "50.00", "100.00", "50.00")),
        ("Banked", ("2026-01-16", "2026-01-19", "2026-02-16", "2026-02-17")),
    ],
)
def test_a_column_that_cannot_change_the_money_raises_nothing(tmp_path, heading, cells):
    assert paid(tmp_path, with_column(heading, *cells)) == PAID_UP


def test_free_text_under_any_heading_is_read(tmp_path):
    export = with_column("Misc", "", "", "The cheque bounced and was returned unpaid.", "")
    assert paid(tmp_path, export)["A-1"] == "100.00 attention"


def test_a_map_settles_a_column(tmp_path, tmp_path_factory):
    names = tmp_path_factory.mktemp("maps") / "map.toml"
    export = with_column("RTF", "N", "N", "Y", "N")
    names.write_text('[columns.receipts]\nRTF = "ignore"\n')
    assert paid(tmp_path, export, map=names) == PAID_UP
    names.write_text('[columns.receipts]\nRTF = "voided"\n')
    assert paid(tmp_path, export, map=names)["A-1"] == "100.00 attention"


@pytest.mark.parametrize(("answer", "status"), [(HARMLESS, "clear"), (MATTERS, "undecided")])
def test_one_answer_serves_the_table_and_every_account(tmp_path, answer, status):
    found = results(tmp_path, with_column("Adj", "", "9.00", "7.00", ""))
    (question,) = {a.question.id for result in found for a in result.alternatives if a.question}
    answered, _ = run(tmp_path, as_at=AS_AT, answers={question: answer})
    assert [result.status for result in answered] == [status] * 3


def test_an_unknown_type_is_one_question(tmp_path):
    assert paid(tmp_path, with_column("Type", "Payment", "Payment", "ZQ", "ZQ")) == OPEN | ASKED


def test_a_total_that_the_rows_do_not_reach_holds_every_account(tmp_path):
    assert paid(tmp_path, f"{RECEIPTS}Total,,,900.00\n") == OPEN | ASKED


@pytest.mark.parametrize("total", ["Total,,,300.00", "Total,4,,300.00", "Total: 300.00"])
def test_a_total_that_holds_is_quiet(tmp_path, total):
    assert paid(tmp_path, f"{RECEIPTS}{total}\n") == PAID_UP


def test_a_total_may_leave_out_the_voided_rows(tmp_path):
    export = with_column("Void", *"NNNNY", table=f"{RECEIPTS}5,A-1,2026-02-16,70.00\n")
    assert paid(tmp_path, f"{export}Total,,,300.00,\n") == PAID_UP


def test_a_wrong_subtotal_holds_only_its_group(tmp_path):
    export = (
        "Date,Amount\nA-1,\n2026-01-15,200.00\nTotal A-1,260.00\n"
        "A-2,\n2026-01-15,100.00\nTotal A-2,100.00\n"
    )
    assert paid(tmp_path, export) == PAID_UP | {"A-1": OPEN["A-1"]} | ASKED


@pytest.mark.parametrize(
    "other",
    [
        "Day,Shop,Cost\n2026-02-03,Quill & Co,12.50\n",
        "Statement\n\n3 Feb 2026   Counter credit    12.50\n4 Feb 2026   Unpaid item   100.00\n"
        "5 Feb 2026   Counter credit    50.00\n",
    ],
)
def test_unread_dated_amounts_hold_the_book_though_the_system_agrees(tmp_path, other):
    plans = with_column("Paid To Date", "200.00", "100.00", table=PLANS)
    assert paid(tmp_path, RECEIPTS, other, plans=plans) == OPEN | {None: "unreadable"}


def test_an_unread_table_that_names_its_plans_holds_only_those(tmp_path):
    other = "Who,From,Until,Aaa,Bbb\nA-2,2026-02-03,2026-02-05,12.50,3.10\n"
    assert paid(tmp_path, RECEIPTS, other) == PAID_UP | {"A-2": OPEN["A-2"], None: "unreadable"}


def test_a_table_with_no_money_is_skipped(tmp_path):
    rota = "Name,Desk,Starts\nIda,4,2026-02-03\nOmar,5,2026-02-04\n"
    assert paid(tmp_path, RECEIPTS, rota) == PAID_UP | {None: "skipped"}


def test_dated_amounts_that_only_fit_are_not_added_to_a_ledger_unasked(tmp_path):
    other = "Sopimus,Päivä,Hyvitys\nA-1,2026-02-20,30.00\n"
    found = paid(tmp_path, RECEIPTS, other)
    assert (found["A-1"].split()[1], found["A-2"], found["table"]) == (
        *("undecided", "100.00 clear", "undecided"),
    )


def test_a_damaged_row_that_names_no_plan_may_be_anybodys(tmp_path):
    found = paid(tmp_path, f"{RECEIPTS}5,2026-02-16,70.00\n")
    assert {name: found[name] for name in OPEN} == OPEN


def test_the_run_says_where_the_rows_went(tmp_path):
    export = with_column("Void", *"NNNNY", table=f"{RECEIPTS}5,A-1,2026-02-16,70.00\n")
    _, finished = run(write(tmp_path, export), as_at=AS_AT)
    assert finished.notices[-1].message == (
        "9 rows in 2 tables: 6 used, 1 excluded (A-1: the ledger marks it as failed or void: 1) "
        "and 2 not data."
    )


def test_a_row_whose_only_amount_is_in_an_unknown_column_is_asked_about(tmp_path):
    export = "Plan,Date,Veloitus,Credit\nA-1,2026-01-15,,200.00\nA-2,2026-01-15,,100.00\n"
    assert paid(tmp_path, f"{export}A-1,2026-02-20,80.00,\n") == OPEN | ASKED


@pytest.mark.parametrize(
    ("type", "outcome"),
    [("REG PMT", "200.00 clear"), ("PMT REV", "200.00 undecided"), ("RET CK", "0.00 undecided")],
)
def test_a_short_word_beside_a_payment_may_undo_it(tmp_path, type, outcome):
    assert paid(tmp_path, with_column("Type", "PMT", "PMT", type, "PMT"))["A-1"] == outcome


def test_a_list_that_names_receipts_and_nothing_else_is_asked_about(tmp_path):
    ledger = RECEIPTS.replace("\n1,", "\nRC-1,").replace("\n2,", "\nRC-2,")
    ledger = ledger.replace("\n3,", "\nRC-3,").replace("\n4,", "\nRC-4,")
    found = paid(tmp_path, ledger, "Item,Date,Amount\nRC-3,2026-02-20,30.00\n")
    assert (found["A-1"].split()[1], found["A-2"]) == ("undecided", "100.00 clear")


def test_a_table_that_names_the_ledgers_receipts_is_not_added_to_them(tmp_path):
    other = "Kuitti,Plan,Date,Alkuperäinen,Amount\nH7,A-1,2026-02-20,3,30.00\n"
    found = paid(tmp_path, RECEIPTS, other)
    assert (found["A-1"].split()[1], found["A-2"]) == ("undecided", "100.00 clear")


@pytest.mark.parametrize(("owed", "status"), [((1200, 600), "clear"), ((1000, 500), "undecided")])
def test_a_sum_that_is_owed_is_the_total_only_if_the_receipts_fit(tmp_path, owed, status):
    plans = "Plan,Owing,Instalments,Frequency,First Due\n" + "".join(
        f"A-{number},{sum}.00,12,monthly,2026-01-15\n" for number, sum in enumerate(owed, 1)
    )
    assert paid(tmp_path, RECEIPTS, plans=plans)["A-1"] == f"200.00 {status}"


def test_words_that_most_memos_have_trouble_nobody_and_hide_nothing(tmp_path):
    memos = ["Lyhennys erä 1"] * 2 + ["Lyhennys erä 2", "Lyhennys erä 2 bounced"]
    found = results(tmp_path, with_column("Memo", *memos))
    assert [[reading.question.note for reading in r.readings] for r in found] == [[], memos[-1:]]


def test_a_random_code_is_no_remark_though_it_is_all_letters(tmp_path):
    found = results(tmp_path, with_column("Auth", "K7Q2XB", "PZWMRT", "9DD4LA", "VOIDED"))
    assert found[0].readings == ()
    assert found[1].status != "clear"
