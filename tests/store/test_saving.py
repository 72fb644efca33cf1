"""Keeping results, and what a later export does to them."""

import io
import subprocess
import sys
import zipfile
from dataclasses import fields
from datetime import date

import pytest

from tests.desk.builders import AS_AT, CAGE_LOG, DRAFTS, as_bytes, book, save, sources_of, stub
from tieout.core.errors import UsageError
from tieout.core.questions import LABELS, Answer, Reading
from tieout.core.serial import to_json
from tieout.intake.pages import Page
from tieout.pipeline.options import Options
from tieout.pipeline.rulebooks import rulebook_path
from tieout.pipeline.run import Run
from tieout.store import refreshing
from tieout.store.database import open_store
from tieout.store.files import StoredPages
from tieout.store.recipe import Recipe
from tieout.store.saving import SavedRun

IDLE_IN_A_TRANSACTION = (
    "SELECT query FROM pg_stat_activity "
    "WHERE datname = current_database() AND state = 'idle in transaction'"
)
PAID_UP = "R5,B-2,2026-03-18,200.00,POSTED,\n"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def changes(desk):
    return {name: result["change"] for name, result in desk.results().items()}


def test_saving_changes_no_result_and_the_api_lists_them_most_urgent_first(desk):
    options = Options(as_at=AS_AT, today=date(2026, 3, 20), reader="keyword")
    plain = list(Run(sources_of(book()), options))
    assert save(book()) == plain
    listed = desk.results()
    assert [(name, r["status"]) for name, r in listed.items()] == [
        ("A-1", "undecided"),
        ("B-2", "attention"),
        ("C-3", "clear"),
    ]
    for result in plain:
        assert to_json(result).items() <= listed[result.id].items()


def test_the_same_input_again_makes_no_duplicate(desk):
    save(book())
    first = desk.results()
    save(book())
    assert desk.results() == {name: r | {"change": "unchanged"} for name, r in first.items()}
    save(book(), today=date(2026, 3, 21))
    assert [len(desk.history(result)) for result in desk.results().values()] == [1, 1, 1]
    assert set(changes(desk).values()) == {"unchanged"}


def test_a_later_export_shows_what_is_new_changed_and_resolved(desk):
    save(book())
    later = book(more=PAID_UP + "R6,C-3,2026-03-19,50.00,POSTED,\n")
    later["plans.csv"] += "D-4,60.00,6,monthly,2026-04-15,30\n"
    save(later)
    assert changes(desk) == {"A-1": "unchanged", "B-2": "resolved", "C-3": "changed", "D-4": "new"}
    assert list(desk.results(change="resolved")) == ["B-2"]
    entry = desk.history(desk.results()["B-2"])[-1]
    assert entry["summary"].startswith("Was attention, now clear; changed")
    assert ["arrears", "200.00", "0.00"] in entry["details"]["changes"]


def test_a_review_stands_until_the_outcome_changes(desk):
    save(book())
    for result in desk.results().values():
        desk.decide(result, "review", review="reviewed")
    save(book(more=PAID_UP))
    assert list(desk.results(review="open")) == ["B-2"]


def test_a_false_alarm_stays_one_while_it_says_the_same(local):
    save(book(), as_at="2026-03-20")
    local.decide(local.results()["B-2"], "review", review="false_alarm")
    files = book()
    files["plans.csv"] = files["plans.csv"].replace("days", "days,late_fee").replace(",30", ",30,5")
    save(files)
    assert (changes(local)["B-2"], local.results()["B-2"]["review"]) == ("changed", "false_alarm")
    save(book(more="R5,B-2,2026-03-18,1.00,POSTED,\n"))
    assert local.results()["B-2"]["review"] == "open"


def test_a_missed_report_is_resolved_by_its_draft_and_not_by_another_months_log(desk):
    save({"march/log.csv": CAGE_LOG})
    [missed] = desk.results()
    save({"april/log.csv": CAGE_LOG.replace("03-10", "03-18")})
    assert desk.results()[missed]["status"] == "attention"
    save({"again/log.csv": CAGE_LOG, "again/drafts.csv": DRAFTS})
    assert missed not in desk.results()
    assert desk.results(change="resolved")[missed]["headline"] == "No longer reported"
    assert desk.results()["P1 2026-03-18"]["status"] == "attention"


def test_a_zip_is_kept_as_its_members_and_a_damaged_one_as_its_fault(desk):
    save({"book.zip": zipped(book()), "cut.zip": zipped(book())[:90]})
    results = desk.results()
    assert "damaged or cut off" in results["cut.zip"]["error"]
    assert results["A-1"]["sources"][0] == "book.zip/plans.csv"


def test_a_batch_recomputes_without_the_rulebook_file_that_it_was_given(local, tmp_path):
    own = tmp_path / "own.toml"
    own.write_bytes(rulebook_path("flat").read_text("utf-8").encode("utf-16"))
    [result] = save(
        {"s.txt": stub()}, rulebooks=[str(own)], settings={"income.bonus_review_amount": "5"}
    )
    own.unlink()
    corrected = local.decide(local.results()["s"], "correction", field="ytd_base_pay", value="60")
    assert corrected.json()["rulebook"]["digest"] == result.rulebook.digest
    assert "5" in local.get("/rulebooks", digest=result.rulebook.digest)


def test_every_option_that_shapes_a_result_is_stored_with_the_batch():
    of_the_moment = {"worksheets", "jobs", "isolate", "cluster", "page_store"}
    kept_apart = {"answers", "corrections", "passwords"}
    options = {field.name for field in fields(Options)}
    assert options - of_the_moment - kept_apart <= Recipe.model_fields.keys()


def test_a_wrong_option_stores_nothing(local):
    with pytest.raises(UsageError, match="no rulebook"):
        save(book(), rulebooks=["nonesuch"])
    assert local.get("/api/audit") == []


def test_a_result_is_stored_before_it_is_given_and_an_abandoned_run_resumes(desk, monkeypatch):
    monkeypatch.setattr(refreshing, "_SUBJECTS_WORTH_STREAMING", 0)
    monkeypatch.setattr(refreshing, "_RESULTS_IN_A_TRANSACTION", 1)
    results = iter(SavedRun(sources_of(book()), Options(as_at=AS_AT, reader="keyword")))
    first = next(results)
    desk.work()
    assert list(desk.results()) == [first.id], "the batch is still its own process's"
    results.close()
    desk.work()
    assert [len(desk.history(result)) for result in desk.results().values()] == [1, 1, 1]


def test_an_abandoned_batch_does_not_overwrite_a_later_one_when_it_resumes(desk):
    desk.send(book())
    save(book(more=PAID_UP))
    desk.work()
    assert desk.get("/api/batches/1")["state"] == "done"
    assert desk.results()["B-2"]["status"] == "clear"


def test_an_answer_given_while_a_batch_runs_is_not_undone_by_it(desk):
    save(book())
    results = SavedRun(sources_of(book(more=PAID_UP)), Options(as_at=AS_AT, reader="keyword"))
    assert desk.answer(desk.results()["A-1"], "counts").status_code == 200
    list(results)
    assert desk.results()["A-1"]["status"] == "clear"


def test_no_transaction_is_open_while_a_note_is_read(desk):
    class Writing:
        name, version = "writing", "7"

        def read(self, questions):
            # With another writer, this would wait.
            with desk.store.writing() as connection:
                if desk.store.path is None:
                    assert connection.exec_driver_sql(IDLE_IN_A_TRANSACTION).all() == []
            return [Reading(q, Answer(LABELS[q.kind][0]), self.name) for q in questions]

    save(book("Paid at the counter."), reader=Writing())
    assert desk.history(desk.results()["C-3"])[0]["reader"] == "writing 7"


def test_after_a_large_batch_postgresql_can_read_the_queue_from_its_index(
    new_postgres, monkeypatch
):
    monkeypatch.setenv("TIEOUT_DB", new_postgres())
    monkeypatch.setattr(refreshing, "_RESULTS_WORTH_A_VACUUM", 3)
    save(book())
    with open_store() as store, store.reading() as connection:
        known = "SELECT reltuples FROM pg_class WHERE relname = 'results'"
        assert connection.exec_driver_sql(known).scalar() == 3


def test_what_ocr_read_is_kept(store):
    pages = (Page(1, 10, 20, (), ocr=True),)
    assert StoredPages(store).get("d") is None
    for _ in range(2):
        StoredPages(store).put("d", pages)
    assert StoredPages(store).get("d") == pages


def test_check_save_needs_nothing_of_the_web(local, tmp_path):
    (tmp_path / "s.txt").write_bytes(as_bytes(stub()))
    program = (
        "import sys, tieout; list(tieout.check('s.txt', save=True, reader='keyword')); "
        "assert not {'fastapi', 'starlette', 'uvicorn', 'jinja2'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    assert list(local.results()) == ["s"]
