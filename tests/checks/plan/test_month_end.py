"""What the clerk takes away: the proof, the corrections, and a book that they make clear."""

import csv
from datetime import date
from decimal import Decimal
from io import StringIO

import pytest

from tests.checks.plan.builders import (
    account,
    check,
    codes,
    on_time,
    plan,
    receipt,
    run,
    standing,
    write_book,
    write_table,
)
from tieout.core.questions import Answer
from tools.servicer.scoring import TRADES, score

RETURNS = "Return Date,Individual ID,Amount,Return Code\n2026-03-13,P-1,100.00,R01\n"


@pytest.fixture
def book(tmp_path):
    """P-1's March debit came back. P-2 has paid once, and has a discount in March."""
    second = [
        receipt("R-201", "2026-01-10", plan_id="P-2"),
        receipt("R-202", "2026-03-02", "30.00", plan_id="P-2", type="Discount"),
    ]
    write_book(tmp_path, [plan(), plan(plan_id="P-2")], on_time() + second)
    (tmp_path / "returns.csv").write_text(RETURNS, encoding="utf-8")
    return tmp_path


def test_the_proof_rolls_the_month_forward_and_ages_what_is_owed(book):
    _, finished = run(book)
    (proof,) = (s for s in finished.summary if s.title.startswith("Month-end proof, 2026-03-01"))
    assert {row.cells[0]: str(row.cells[1]) for row in proof.rows} == {
        "Opening": "100.00",
        "+ Due": "200.00",
        "- Received": "100.00",
        "+ Returned": "100.00",
        "- Credited": "30.00",
        "= Closing": "270.00",
        "Owed up to 30 days": "200.00",
        "Owed 31 to 60 days": "70.00",
        "Owed 61 to 90 days": "0.00",
        "Owed over 90 days": "0.00",
        "Paid ahead": "0.00",
    }


def test_the_corrections_say_what_to_key_in_and_are_never_taken_for_a_ledger(book, tieout_cli):
    written = tieout_cli("check", book, "--reader", "keyword", "--list", "corrections").out
    (row,) = csv.DictReader(StringIO(written.lstrip("\ufeff")))
    keyed = [row[name] for name in ("account", "entry", "amount", "date", "receipt")]
    assert keyed == ["P-1", "reverse receipt", "100.00", "2026-03-13", "R-103"]
    assert row["source"] == "receipts.csv line 4; returns.csv line 2"
    before = [(result.key, result.status, result.fields) for result in check(book)]
    (book / "corrections.csv").write_text(written, encoding="utf-8")
    after = [(r.key, r.status, r.fields) for r in check(book) if r.status != "skipped"]
    assert after == before


def test_no_refund_is_listed_for_a_receipt_that_is_in_doubt(tmp_path):
    rows = [*on_time(), receipt("R-104", "2026-03-11", "400.00", status="odd")]
    _, finished = run(write_book(tmp_path, [plan()], rows))
    assert next(section for section in finished.summary if section.name).rows == ()
    rows[-1]["status"] = ""
    _, finished = run(write_table(tmp_path / "receipts.csv", rows).parent)
    (row,) = next(section for section in finished.summary if section.name).rows
    assert row.cells[:3] == ("P-1", "refund owed", Decimal("100.00"))


@pytest.mark.parametrize(("kind", "found"), [("Discount", []), ("", ["credit_not_posted"])])
def test_a_credit_in_a_note_counts_once(tmp_path, kind, found):
    rows = on_time(r3={"type": kind}) if kind else on_time()[:2]
    script = {"wrote off 100": Answer("credited", Decimal(100))}
    result = account(tmp_path, rows, notes=list(script), script=script)
    assert (standing(result), str(result.fields["credited"])) == ("200.00 0.00 CURRENT", "100.00")
    assert codes(result) == found


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (Answer("ended", date=date(2026, 1, 20)), "100.00 0.00 CURRENT"),
        ("none", "100.00 200.00 FEE-DUE"),
    ],
)
def test_a_note_can_end_a_plan(tmp_path, answer, expected):
    result = account(tmp_path, on_time()[:1], notes=["left"], script={"left": answer})
    assert standing(result) == expected


@pytest.mark.parametrize(("refund", "found"), [(40, ["note_outranked"]), (100, [])])
def test_a_note_that_differs_from_the_bank_is_pointed_out(tmp_path, refund, found):
    (tmp_path / "returns.csv").write_text(RETURNS, encoding="utf-8")
    script = {"went back": Answer("part_refund", Decimal(refund))}
    result = account(tmp_path, on_time(r3={"note": "went back"}), script=script)
    assert standing(result) == "200.00 100.00 FEE-DUE"
    assert [code for code in codes(result, "info") if code.startswith("note")] == found


@pytest.mark.parametrize("trade", TRADES)
def test_a_simulated_years_mistakes_are_found_and_their_corrections_clear_it(tmp_path, trade):
    found = score(trade, seed=0, size=30, folder=tmp_path, share=0.3)
    assert found.faults == []
    assert found.counts["mistakes"] > 5
    assert found.counts["books clear afterwards"] == 1


def test_a_card_payment_that_never_arrived_does_not_hide_in_a_cash_deposit(tmp_path):
    assert not score("gym", 702, 100, tmp_path).faults
