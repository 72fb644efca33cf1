"""Papers that arrive over days, the options that stay with them, and taking them out again."""

import io
from datetime import date
from decimal import Decimal

import pytest
from reportlab.pdfgen.canvas import Canvas
from sqlalchemy import select

from tests.checks.income.loan_files import USUAL, text_of
from tests.checks.plan.bank.files import ach, ach_entry
from tests.desk.builders import (
    AS_AT,
    CAGE_LOG,
    DRAFTS,
    PLANS,
    RECEIPTS,
    book,
    save,
    sources_of,
    stub,
)
from tests.store.builders import on_disk, papers_in, remove
from tieout.cli import main
from tieout.core.errors import UsageError
from tieout.core.questions import LABELS, Answer, Reading
from tieout.core.serial import section_to_json
from tieout.pipeline import run
from tieout.pipeline.options import Options
from tieout.pipeline.rulebooks import rulebook_path
from tieout.pipeline.run import Run
from tieout.pipeline.subjects import ListedSubject
from tieout.store import deciding, refreshing, schema, sums
from tieout.store.columns import pack
from tieout.store.saving import SavedRun

HEADING = "receipt_id,plan_id,received,amount,status,note\n"
PAID_UP = {"late.csv": HEADING + "R5,B-2,2026-03-18,200.00,POSTED,Secretword\n"}
OTHER_PLANS = PLANS.replace("00.00,6,monthly,2026-01-15", "50.00,10,weekly,2026-03-18")
EITHER_ORDER = pytest.mark.parametrize("amounts", [("400.00", "600.00"), ("600.00", "400.00")])


def by_id(results):
    return {result.id: result for result in results}


@pytest.fixture
def built(monkeypatch):
    """The names of the subjects that are built."""
    names, build = [], ListedSubject.build
    monkeypatch.setattr(ListedSubject, "build", lambda s: names.append(s.subject.name) or build(s))
    return names


@pytest.mark.parametrize("employer", ["Invented Works Inc", "Sample Mills LLC"])
def test_namesakes_with_other_tax_digits_keep_their_own_dates(employer):
    def loan(folder, pay_date, **own):
        paper = USUAL | {"stub": pay_date, "pay": ["Salary: 2400 / 48000"]} | own
        return {f"{folder}/{pay_date}.txt": text_of(paper).encode()}

    def dates(results):
        return sorted(str(result.as_at) for result in results if result.kind == "borrower")

    save(loan("first", date(2026, 9, 25)), as_at="2026-09-30")
    second = loan("second", date(2026, 12, 4), ssn="8765", employer=employer)
    assert dates(save(second, as_at="2026-12-10")) == ["2026-12-10"]
    # A late paper goes to the loan with its digits, and to no other.
    assert dates(save(loan("inbox", date(2026, 9, 11)))) == ["2026-09-30"]


def test_a_late_stub_joins_its_loan():
    papers = papers_in("income/loan-1042", "loan/")
    whole = by_id(save(papers, "whole", as_at="2026-09-30"))
    late = {"new/stub.pdf": papers.pop("loan/marisol-2026-09-25.pdf")}
    [before], [after] = (
        [r for r in save(files, as_at="2026-09-30") if r.kind == "borrower" and "Marisol" in r.id]
        for files in (papers, late)
    )
    assert before.fields != after.fields
    assert after.fields["qualifying_monthly_income"] == Decimal("6557.58")
    assert after.fields == whole[after.id].fields


def test_drafts_that_follow_the_logs_settle_their_missing_reports():
    papers = papers_in("filing")
    logs = {name: data for name, data in papers.items() if name.endswith(".csv")}
    missing = [
        sum(r.kind == "patron_day" for r in save(files, "cage", as_at="2026-09-30"))
        for files in (logs, {"ctr-batch.xml": papers["ctr-batch.xml"]})
    ]
    assert missing == [5, 2]


def test_an_older_as_at_date_resolves_nothing(local):
    save(book())
    local.decide(local.results()["B-2"], "review", review="false_alarm")
    assert by_id(save(book(), as_at="2026-02-20"))["B-2"].status == "attention"
    kept = local.results()["B-2"]
    assert (kept["change"], kept["review"]) == ("unchanged", "false_alarm")


def test_a_mistyped_date_is_corrected_as_if_it_had_never_been_given(desk):
    desk.upload(book(), workspace="w")
    desk.decide(desk.results()["B-2"], "review", review="sent_back")
    before = desk.results()
    desk.upload({"notes.csv": "plan_id,date,note\n"}, workspace="w", as_at="2062-03-20")
    assert desk.results()["C-3"]["status"] == "attention"
    assert "still to come" in desk.get("/workspaces/w")

    def correct(wrong):
        return desk.http.post("/api/workspaces/w/dates", json={"wrong": wrong, "right": AS_AT})

    assert "It has 2062-03-20 and 2026-03-20" in correct("2062-03-21").json()["detail"]
    correct("2062-03-20").raise_for_status()
    desk.work()
    assert "Date corrected from 2062-03-20" in desk.get("/audit")
    for name, after in desk.results().items():
        assert all(after[part] == before[name][part] for part in ("fields", "as_at", "review"))


def test_after_an_answer_the_summary_reads_only_the_block_that_changed(local, monkeypatch):
    local.upload(book(), workspace="w")
    monkeypatch.setattr(sums, "_NUMBERS_IN_A_BLOCK", 1)
    read, load = [], sums.load_result
    monkeypatch.setattr(sums, "load_result", lambda body: read.append(body) or load(body))
    for answer, current in (("counts", 2), ("not_money", 1)):
        read.clear()
        local.answer(local.results()["A-1"], answer).raise_for_status()
        [summary] = local.get("/api/workspaces/w/summary")
        rows = [row["cells"] for row in summary["sections"][0]["rows"]]
        assert ["CURRENT", current, "0.00"] in rows
    assert [load(body).id for body in read] == ["A-1"]


def test_another_book_with_the_same_ids_is_refused_and_a_corrected_plan_is_not(local):
    save(book())
    before = local.results()
    with pytest.raises(UsageError, match="--workspace"):
        save({"other/plans.csv": OTHER_PLANS, "other/receipts.csv": PAID_UP["late.csv"]})
    assert local.results() == before
    assert len(local.get("/api/workspaces/default")["files"]) == 2
    corrected = by_id(save({"plans.csv": PLANS.replace("B-2,1200.00", "B-2,600.00")}))
    assert (len(corrected), corrected["B-2"].status) == (3, "clear")


def receipts_with(amount):
    return RECEIPTS.format(note="").replace("400.00", amount)


@EITHER_ORDER
def test_a_file_that_is_mended_and_saved_again_under_its_name_stands(amounts):
    for amount, as_at in zip(amounts, (AS_AT, None), strict=True):
        plans = PLANS.replace("C-3,300.00", f"C-3,{amount}")
        found = by_id(save({"plans.csv": plans, "r.csv": receipts_with(amount)}, as_at=as_at))
        assert found["B-2"].fields["paid_to_date"] == Decimal(amount)
        assert found["C-3"].fields["balance"] == Decimal(amount) - 150


@EITHER_ORDER
def test_two_exports_that_nothing_orders_are_one_question_whichever_came_first(amounts):
    files = {f"{amount}.csv": receipts_with(amount) for amount in amounts}
    for name in files:
        found = by_id(save({"plans.csv": PLANS, name: files[name]}, "w"))
    assert (found["B-2"].status, found["C-3"].status) == ("undecided", "clear")
    [asked] = [result for result in found.values() if result.kind == "table"]
    assert "gives R3 other values" in asked.headline
    assert found == by_id(save({"plans.csv": PLANS} | files, "at once"))


@EITHER_ORDER
def test_the_as_at_dates_order_two_exports_whichever_came_first(amounts):
    days = {"400.00": "2026-03-18", "600.00": "2026-03-19"}
    for amount in amounts:
        files = {"plans.csv": PLANS, f"{amount}.csv": receipts_with(amount)}
        found = by_id(save(files, as_at=days[amount]))
    assert found["B-2"].fields["paid_to_date"] == 600


def test_a_short_table_that_mends_a_plan_is_never_passed_over():
    heading, _, row, _ = PLANS.splitlines()
    mended = f"{heading}\n{row.replace('1200.00', '600.00')}\n"
    for name, as_at, status in (("a", AS_AT, "unreadable"), ("b", "2026-03-21", "clear")):
        save(book(), name)
        assert by_id(save({"mended.csv": mended}, name, as_at=as_at))["B-2"].status == status


@pytest.mark.parametrize("order", ["abx", "xba"])
def test_a_return_finds_the_book_that_has_its_trace_under_any_heading(order):
    ledger = "receipt_id,plan_id,received,amount,Wire Tag\n10000001,{},2026-03-10,100.00,{}\n"
    other = {"b/plans.csv": PLANS.replace("-1,", "-7,").replace("-2,", "-8,").replace("-3,", "-9,")}
    files = {
        "a": {"a/plans.csv": PLANS, "a/r.csv": ledger.format("A-1", "021000020000103")},
        "b": other | {"b/r.csv": ledger.format("A-7", "021000020000555")},
        "x": {"x/returns.ach": ach(ach_entry())},
    }
    days = {"a": "2026-03-11", "b": "2026-03-12", "x": "2026-03-13"}
    for name in order:
        found = by_id(save(files[name], "w", as_at=days[name]))
    assert (found["A-1"].fields["paid_to_date"], found["A-7"].fields["paid_to_date"]) == (0, 100)
    assert str(found["A-7"].as_at) == days["b"]


def test_an_edited_rulebook_and_a_setting_hold_for_the_next_upload(local):
    text = rulebook_path("title-31").read_text("utf-8")
    lower = text.replace("threshold = 10000", "threshold = 9200")
    assert lower != text
    local.upload({"log.csv": CAGE_LOG}, workspace="cage")
    local.http.post("/api/workspaces/cage/options", json={"rulebook_texts": [lower]})
    local.work()
    local.upload({"drafts.csv": DRAFTS}, workspace="cage")
    assert local.results()["P2 2026-03-10"]["status"] == "attention"


def test_reading_options_stay_with_their_group_and_a_date_ages_no_other(local):
    plans = PLANS.replace("2026-01-15", "02/01/2026").replace("A-1", "Ж-1").encode("cp1251")
    receipts = (HEADING + "R1,Ж-1,02/01/2026,100.00,POSTED,\n").encode("cp1251")
    save({"plans.csv": plans}, "w", encoding="cp1251", date_order="dmy")
    save({"s.txt": stub()}, "w", as_at="2026-12-01")
    account = by_id(save({"receipts.csv": receipts}, "w", as_at=None))["Ж-1"]
    assert (str(account.as_at), account.fields["arrears"]) == ("2026-03-20", Decimal("200.00"))
    options = [group["options"] for group in local.get("/api/workspaces/w")["groups"]]
    assert options == [
        {"as_at": "2026-03-20", "date_order": "dmy", "encoding": "cp1251"},
        {"as_at": "2026-12-01"},
    ]


def test_the_same_file_under_another_name_counts_once():
    save(book() | PAID_UP, "w")
    again = by_id(save({"copy.csv": PAID_UP["late.csv"]}, "w"))
    assert again["B-2"].sources == ("plans.csv", "receipts.csv", "late.csv")


def test_an_addition_says_what_changed_and_why(local):
    local.upload(book(), workspace="w")
    batch = local.upload(PAID_UP, workspace="w")
    [changed] = local.get(f"/api/batches/{batch['number']}/changes")
    assert (changed["id"], changed["change"]) == ("B-2", "resolved")
    assert changed["why"] == ["late.csv was added"]
    assert ["arrears", "200.00", "0.00"] in changed["fields"]


def test_the_command_corrects_a_date_and_says_what_that_changed(capsys):
    save(book(), "w")
    with pytest.raises(SystemExit, match="0"):
        main(["workspace", "redate", "w", AS_AT, "2026-02-20"])
    [line] = [line for line in capsys.readouterr().out.splitlines() if "B-2" in line]
    assert "resolved" in line and "arrears 200.00 to 0.00, days_past_due 5 to 0;" in line


def test_a_receipt_or_an_answer_builds_only_its_own_account(local, built):
    more = "".join(f"N-{n},600.00,6,monthly,2026-04-15,30\n" for n in range(5))
    local.upload(book() | {"plans.csv": PLANS + more})
    built.clear()
    local.upload({"late.csv": HEADING + "R5,B-2,2026-03-14,200.00,POSTED,\n"})
    assert {name for name in built if name.startswith("plan:")} == {"plan:B-2"}
    built.clear()
    local.answer(local.results()["A-1"], "counts")
    assert built == ["plan:A-1"]


def test_looking_at_a_large_books_case_opens_it_ahead_of_the_answer(local, monkeypatch):
    save(book())
    monkeypatch.setattr(deciding, "_SLOW_TO_OPEN", 0)
    case = local.get(f"/api/results/{local.results()['A-1']['number']}")
    monkeypatch.delattr(deciding, "Opener")
    assert local.answer(case, "counts").json()["status"] == "clear"


def test_a_group_that_workers_build_is_given_and_kept_as_one_run_gives_it(local, monkeypatch):
    options = Options(as_at=AS_AT, reader="keyword", jobs=2)
    plain = Run(sources_of(book("Paid at the counter.")), options)
    expected = list(plain)
    monkeypatch.setattr(run, "_SUBJECTS_WORTH_WORKERS", 2)
    monkeypatch.setattr(refreshing, "_SUBJECTS_WORTH_STREAMING", 0)
    saved = SavedRun(plain.sources, options, "w")
    assert list(saved) == expected == save(None, "w", as_at=None)
    assert (saved.counts, saved.summary) == (plain.counts, plain.summary)
    [summary] = local.get("/api/workspaces/w/summary")
    assert summary["sections"] == [section_to_json(section) for section in plain.summary]


def test_no_note_is_read_twice():
    class Counting:
        name, version, notes = "counting", "1", []

        def read(self, questions):
            self.notes += [question.note for question in questions]
            return [Reading(q, Answer(LABELS[q.kind][0]), self.name) for q in questions]

    save(book("Paid at the counter."), reader=Counting())
    first = list(Counting.notes)
    [later] = [
        r
        for r in save(book("Paid at the counter."), reader=Counting(), as_at="2026-04-20")
        if r.id == "C-3"
    ]
    assert (first and Counting.notes, later.readings[0].reader) == (first, "counting")


def test_a_removed_file_leaves_no_byte_and_the_trail_says_who_removed_it(local):
    save(book(), "w")
    local.decide(local.results()["B-2"], "review", review="sent_back", comment="Rang them.")
    save(PAID_UP, "w")
    packed = pack(PAID_UP["late.csv"].encode())
    assert packed in on_disk()
    remove("w", "late.csv")
    assert not any(trace in on_disk() for trace in (packed, b"late.csv", b"Secretword"))
    with local.store.reading() as connection:
        assert not any(b"late.csv" in b for b in connection.scalars(select(schema.versions.c.body)))
    case = local.results()["B-2"]
    assert (case["fields"]["arrears"], case["review"]) == ("200.00", "sent_back")
    trail = local.get("/api/audit")
    assert [e["actor"] for e in trail if e["action"] == "removed"] == ["test"]
    assert "Rang them." in str(trail)


def test_deleting_a_workspace_leaves_the_others_and_the_files_that_they_share(desk):
    for name in ("one", "two"):
        desk.upload(book(), workspace=name)
    assert desk.http.delete("/api/workspaces/ONE").status_code == 204
    assert [w["name"] for w in desk.get("/api/workspaces")] == ["two"]
    assert desk.answer(desk.results()["A-1"], "counts").json()["status"] == "clear"
    assert "deleted" in [entry["action"] for entry in desk.get("/api/audit")]


def test_trying_a_setting_counts_its_changes_and_keeps_nothing(local):
    local.upload(book(), workspace="w")
    before = local.results()
    tried = local.http.post("/api/workspaces/w/trial", json={"as_at": "2026-04-20"}).json()
    assert tried["changes"] == {"new": 0, "changed": 3, "resolved": 0, "unchanged": 0}
    assert local.results() == before


def test_only_a_password_that_opened_a_file_is_kept_and_it_goes_with_that_file(local):
    data = io.BytesIO()
    canvas = Canvas(data, encrypt="opensesame")
    canvas.drawString(60, 700, "Dear Sir, thank you for your letter of last week.")
    canvas.save()
    save(book(), "w", passwords=("opensesame",))
    assert b"opensesame" not in on_disk()
    save({"locked.pdf": data.getvalue()}, "w", passwords=("wrongguess", "opensesame"))
    assert (b"opensesame" in on_disk(), b"wrongguess" in on_disk()) == (True, False)
    assert "password" not in by_id(save(None, "w", as_at="2026-04-01"))["locked.pdf"].headline
    remove("w", "locked.pdf")
    assert b"opensesame" not in on_disk()
