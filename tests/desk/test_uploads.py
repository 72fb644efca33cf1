"""Uploads, and the map for tables in the user's own words."""

import io
import re
import tomllib
import zipfile

import openpyxl
import pytest

from tests.desk.builders import PLANS, Desk, book, save, stub
from tieout.core.limits import MEGABYTE
from tieout.pipeline.rulebooks import RulebookText, load_rulebook, rulebook_path
from tieout.store import rebuilding

OWN_WORDS = "Beleg,Vertrag,Wann,Wieviel,Lage\nR1,A-1,2026-01-15,300.00,GUT\n"
COLUMNS = {
    "Beleg": "receipt_id",
    "Vertrag": "plan_id",
    "Wann": "received",
    "Wieviel": "amount",
    "Lage": "status",
}


def test_an_upload_is_acknowledged_then_checked(local):
    waiting = local.send({f"march/{name}": text for name, text in book().items()}).json()
    assert (waiting["state"], waiting["label"], waiting["files"]) == ("waiting", "march", 2)
    assert "0 of 2 files read" in local.get("/batches/1")
    local.work()
    done = local.get("/api/batches/1")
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
    assert "KeyError" in local.get("/workspaces/default")


def test_headings_and_codes_are_named_in_one_round_for_earlier_and_later_files(desk):
    files = {"plans.csv": PLANS, "zahlungen.csv": OWN_WORDS}
    for name in ("earlier", "march"):
        desk.upload(files, workspace=name)
    desk.upload({"s.txt": stub()}, workspace="loan")
    tables = {table["place"]: table["columns"] for table in desk.get("/api/batches/2/tables")}
    assert list(tables["zahlungen.csv"]) == list(COLUMNS)

    def keep(**names):
        response = desk.http.post("/api/workspaces/march/map", json=names)
        desk.work()
        return response

    assert "is not one of" in keep(columns={"receipts": {"Wann": "when"}}).text
    assert "cannot both mean" in keep(columns={"receipts": COLUMNS | {"Lage": "amount"}}).text
    keep(columns={"receipts": COLUMNS}, codes={"status": {"GUT": "settled"}})
    for name in ("earlier", "march"):
        assert desk.results(workspace=name)["A-1"]["status"] == "clear"
    assert [batch["workspace"] for batch in desk.get("/api/batches")].count("loan") == 1
    assert "“GUT” means <b>Settled" in desk.get("/audit")
    [later] = [result for result in save(files, as_at="2026-03-21") if result.id == "A-1"]
    assert later.status == "clear"
    kept = tomllib.loads(desk.get("/api/map"))
    assert (kept["columns"]["receipts"], kept["codes"]["status"]) == (COLUMNS, {"GUT": "settled"})

    keep(codes={"status": {"GUT": ""}})
    assert {r["status"] for r in desk.get("/api/results", q="A-1")["results"]} == {"undecided"}


def test_a_workbook_whose_ids_are_numbers_is_stored_and_drawn(local):
    workbook = openpyxl.Workbook()
    for name, text in book().items():
        sheet = workbook.create_sheet(name)
        for line in re.sub(r"[A-C]-|\bR(?=\d)", "10", text).splitlines():
            sheet.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    workbook.save(saved := io.BytesIO())
    local.upload({"book.xlsx": saved.getvalue()})
    assert local.results()["102"]["fields"]["arrears"] == "200.00"
    assert "400.00" in local.get("/workspaces/default/files/1", sheet=1)


def test_a_cover_letter_is_skipped_however_it_was_chosen(local):
    local.upload({"letter.txt": "Dear reader", "folder/note.txt": "Dear colleague"})
    assert [result["status"] for result in local.results().values()] == ["skipped", "skipped"]


@pytest.mark.parametrize("zipped", [False, True])
def test_a_rulebook_and_a_map_among_the_files_are_put_in_force(local, zipped):
    own = rulebook_path("ipr-2026").read_text("utf-8").replace("tolerance = 0", "tolerance = 200")
    files = book() | {"ours.toml": own, "map.toml": '[codes.status]\nZQ = "settled"'}
    if zipped:
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        files = {"march.zip": packed.getvalue()}
    assert local.upload(files)["counts"] == {"clear": 3}
    assert "not valid TOML" in local.send({"ours.toml": "check = "}).text
    assert local.upload({"ours.toml": own.replace("= 200", "= 0")})["changes"] == {"changed": 1}


def test_a_downloaded_rulebook_has_the_settings_in_force_and_its_comments(local):
    local.upload(book(), set=["plan.tolerance=200.50", "plan.due_today_is_arrears=false"])
    stamp = local.results()["B-2"]["rulebook"]
    text = local.get(f"/api/rulebooks/{stamp['digest']}")
    assert load_rulebook(RulebookText("own", text)).stamp.digest == stamp["digest"]
    assert "# A receipt reaches the bank" in text


def test_mapping_an_old_batch_does_not_bring_its_figures_back(local):
    local.upload(book())
    local.upload(book(more="R5,B-2,2026-03-18,200.00,POSTED,\n"))
    assert local.http.post("/api/batches/1/map", json={}).status_code == 400
    local.http.post("/api/batches/1/map", json={"codes": {"status": {"ZQ": "settled"}}})
    local.work()
    assert local.get("/api/batches/3")["state"] == "done"
    assert local.results()["B-2"]["fields"]["arrears"] == "0.00"
