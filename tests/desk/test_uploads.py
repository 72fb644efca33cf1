"""Uploads, and the map for tables in the user's own words."""

import tomllib

import pytest

from tests.desk.builders import PLANS, Desk, book, save, stub
from tieout.core.limits import MEGABYTE
from tieout.pipeline.rulebooks import rulebook_path
from tieout.store import rebuilding

OWN_WORDS = "Beleg,Vertrag,Wann,Wieviel,Lage\nR1,A-1,2026-01-15,300.00,GUT\n"
COLUMNS = {
    "Beleg": "receipt_id",
    "Vertrag": "plan_id",
    "Wann": "received",
    "Wieviel": "amount",
    "Lage": "status",
}


def test_an_upload_is_acknowledged_then_checked(desk):
    waiting = desk.send({f"march/{name}": text for name, text in book().items()}).json()
    assert (waiting["state"], waiting["label"], waiting["files"]) == ("waiting", "march", 2)
    assert "0 of 2 files read" in desk.get("/batches/1")
    desk.work()
    done = desk.get("/api/batches/1")
    assert (done["state"], done["counts"]) == ("done", {"undecided": 1, "attention": 1, "clear": 1})


def test_a_folder_of_more_than_a_thousand_files_is_taken_without_its_litter(local):
    files = {f"box/{number}.txt": "Dear reader" for number in range(1001)}
    assert local.send(files | {"box/Thumbs.db": "x", "box/.git/HEAD": "x"}).json()["files"] == 1001


def test_names_are_only_labels_and_two_files_never_share_one(local):
    parts = [
        ("files", (name, stub(f"Ada Example {n}"))) for n, name in enumerate(["../s.txt", "s.txt"])
    ]
    local.http.post("/api/batches", files=parts)
    local.work()
    assert sorted(r["sources"][0] for r in local.results().values()) == ["s (2).txt", "s.txt"]


@pytest.mark.parametrize(
    ("fields", "refusal"),
    [
        ({"as_at": "soon"}, "is not a date"),
        ({"rulebook": str(rulebook_path("flat"))}, "or a file of yours"),
        ({"asat": "2026-01-01"}, "asat"),
    ],
)
def test_a_wrong_option_is_refused_and_stores_nothing(local, fields, refusal):
    assert refusal in local.send(book(), **fields).json()["detail"]
    assert local.get("/api/batches") == []


def test_an_own_rulebook_goes_with_the_files(local):
    def send(text):
        parts = [("files", ("s.txt", stub())), ("rulebook_files", ("own.toml", text))]
        return local.http.post("/api/batches", files=parts)

    assert send("check =").json()["detail"].startswith("The rulebook file 1 is not valid TOML")
    own = rulebook_path("flat").read_text("utf-8").replace('name = "flat"', 'name = "ours"')
    send("# Agreed by our credit committee.\n" + own)
    local.work()
    stamp = local.results()["s"]["rulebook"]
    in_force = [book["digest"] for book in local.get("/api/rulebooks") if book["in_force"]]
    assert (stamp["name"], stamp["digest"] in in_force) == ("ours", True)
    assert "Agreed by our credit committee." in local.get("/rulebooks", digest=stamp["digest"])


def test_an_upload_over_the_limit_is_refused_however_it_is_sent(local):
    small = Desk(local.store, upload_bytes=MEGABYTE)
    assert small.send({"big.txt": "x" * MEGABYTE}).status_code == 413
    start = b'--b\r\nContent-Disposition: form-data; name="files"; filename="f"\r\n\r\n'
    headers = {"content-type": "multipart/form-data; boundary=b"}
    unsized = small.http.post(
        "/api/batches", content=iter([start, b"x" * MEGABYTE]), headers=headers
    )
    assert unsized.status_code == 413
    assert small.send({"fits.txt": "x" * (MEGABYTE - 1000)}).status_code == 202


def test_a_fault_fails_its_batch_and_logs_no_document_text(local, monkeypatch, caplog):
    def fail(_workspace, _render, result):
        raise KeyError(result.headline)

    monkeypatch.setattr(rebuilding, "prepare", fail)
    batch = local.upload({"s.txt": stub()})
    assert (batch["state"], "KeyError" in batch["error"]) == ("failed", True)
    assert "KeyError" in caplog.text
    assert "Ada" not in caplog.text + batch["error"]
    assert "was not finished" in local.get("/batches/1")


def test_unknown_headings_then_codes_are_named_once_and_kept(desk):
    files = {"plans.csv": PLANS, "zahlungen.csv": OWN_WORDS, "s.txt": stub()}
    desk.upload(files)
    tables = {table["place"]: table for table in desk.get("/api/batches/1/tables")}
    assert {place: t["table"] for place, t in tables.items()} == {
        "plans.csv": "plans",
        "zahlungen.csv": None,
    }
    assert "none of its headings is known" in desk.get("/batches/1")

    wrong = desk.http.post("/api/batches/1/map", json={"columns": {"receipts": {"Wann": "when"}}})
    assert wrong.status_code == 400
    desk.http.post("/api/batches/1/map", json={"columns": {"receipts": COLUMNS}})
    desk.work()
    assert desk.results()["A-1"]["status"] == "undecided"
    assert "1 code is not known" in desk.get("/batches/2")
    desk.http.post("/api/batches/2/map", json={"codes": {"status": {"GUT": "settled"}}})
    desk.work()
    assert desk.results()["A-1"]["status"] == "clear"
    assert desk.results(status="unreadable") == {}

    [later] = [result for result in save(files, as_at="2026-03-21") if result.id == "A-1"]
    assert later.status == "clear"
    kept = tomllib.loads(desk.get("/api/map"))
    assert (kept["columns"]["receipts"], kept["codes"]["status"]) == (COLUMNS, {"GUT": "settled"})


def test_mapping_an_old_batch_does_not_bring_its_figures_back(desk):
    desk.upload(book())
    desk.upload(book(more="R5,B-2,2026-03-18,200.00,POSTED,\n"))
    assert desk.http.post("/api/batches/1/map", json={}).status_code == 400
    desk.http.post("/api/batches/1/map", json={"codes": {"status": {"ZQ": "settled"}}})
    desk.work()
    assert desk.get("/api/batches/3")["state"] == "done"
    assert desk.results()["B-2"]["fields"]["arrears"] == "0.00"
