"""`tieout serve` and `tieout desk`, as they are run."""

import io
import shutil
import socket

import pytest

from tests.desk.builders import PASSWORD, Desk, book, eventually, save, server, stub
from tieout.core.home import data_folder
from tieout.desk.serving import has_desktop
from tieout.store.database import store_in

FILES = 40
# Hangs inside a transaction of the batch, with some results kept and more written.
HANG = """
import pathlib, threading
from tieout.store import refreshing
refreshing._RESULTS_IN_A_TRANSACTION = 5
keep, kept = refreshing.keep_results, []
def keep_then_hang(*arguments):
    kept.append(keep(*arguments))
    if len(kept) == 2:
        pathlib.Path({signal!r}).touch()
        threading.Event().wait()
    return kept[-1]
refreshing.keep_results = keep_then_hang
"""


@pytest.fixture
def tieout(tieout_cli, monkeypatch):
    def run(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        status, out, err = tieout_cli(*arguments)
        return status, (out + err).strip()

    return run


def test_a_kill_in_the_middle_of_a_batch_loses_nothing_and_checks_each_file_once(store, tmp_path):
    save(book())
    files = {f"box/{n}.txt": stub(f"Ada Example {n}") for n in range(FILES)}
    signal = tmp_path / "hanging"
    with server(prelude=HANG.format(signal=str(signal))) as (process, api):
        assert api.decide(api.results()["B-2"], "review", review="sent_back").status_code == 200
        batch = api.send(files).json()["number"]
        eventually(signal.exists)
        assert 0 < len(api.results(batch=batch)) < FILES
        process.kill()
    with server() as (_, api):
        eventually(lambda: api.get(f"/api/batches/{batch}")["state"] == "done")
        results = api.results(batch=batch).values()
        assert sorted(result["sources"][0] for result in results) == sorted(files)
        trail = api.get("/api/audit", limit=1000)
        checked = [e["result"] for e in trail if e["action"] == "checked" and e["batch"] == batch]
        assert sorted(checked) == sorted(result["number"] for result in results)
        assert {result["change"] for result in results} == {"new"}
        assert api.results()["B-2"]["review"] == "sent_back"


def test_the_demo_is_apart_logs_no_search_and_is_whole_in_its_file_after_sigterm(capfd, tmp_path):
    save(book())
    with server("--demo") as (process, api):
        assert "B-2" not in api.results()
        assert {result["check"] for result in api.results().values()} >= {
            "income",
            "filing",
            "plan",
        }
        api.get("/queue", q="Secretname")
        api.decide(api.results()["DP-2044"], "review", review="sent_back")
        process.terminate()
        process.wait()
    with store_in(shutil.copy(data_folder() / "demo.db", tmp_path / "copy.db")) as copy:
        assert Desk(copy).results()["DP-2044"]["review"] == "sent_back"
    assert "Secretname" not in "".join(capfd.readouterr())


def test_serve_refuses_a_shared_name_with_no_users_and_a_port_in_use(tieout, local):
    status, said = tieout("serve", "--allow-host", "desk.example", "--reader", "keyword")
    assert (status, "tieout desk user add" in said) == (2, True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        status, said = tieout("serve", "--demo", "--port", port, "--reader", "keyword")
    assert (status, "--port" in said) == (2, True)
    assert local.get("/api/batches") == []


def test_serve_prints_a_key_where_the_system_cannot_tell_accounts_apart():
    with server(prelude="from tieout.desk.web import peers; peers._SOCKET_LISTS = ()") as (_, api):
        assert api.get("/api/batches") == []
        del api.http.headers["authorization"]
        assert api.http.get("/api/batches").status_code == 403


def test_a_browser_is_opened_only_on_a_desktop(monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"):
        monkeypatch.delenv(name, raising=False)
    assert not has_desktop()
    monkeypatch.setenv("DISPLAY", ":0")
    assert has_desktop()


def test_users_and_tokens(tieout, local):
    assert "at least 12" in tieout("desk", "user", "add", "ada", typed="short\n")[1]
    assert tieout("desk", "user", "add", "ada", "--role", "boss", typed=PASSWORD)[0] == 2
    assert tieout("desk", "user", "add", "Ada", typed=f"\ufeff{PASSWORD}\r\n")[0] == 0
    assert "already" in tieout("desk", "user", "add", "ada", typed=PASSWORD)[1]
    assert local.http.post("/api/session", json={"name": "ada", "password": PASSWORD}).is_success
    tieout("desk", "user", "set", "ada", "--role", "Admin")
    assert tieout("desk", "user", "list")[1].split() == ["admin", "ada"]

    script = local.client(authorization=f"Bearer {tieout('desk', 'token', 'add', 'ada')[1]}")
    assert script.get("/api/results").status_code == 200
    tieout("desk", "token", "remove", tieout("desk", "token", "list")[1].split()[0])
    assert script.get("/api/results").status_code == 401
    assert tieout("desk", "user", "remove", "bo")[0] == 2
    assert "without signing in" in tieout("desk", "user", "remove", "ada")[1]


def test_backup_purge_and_restore(tieout, tmp_path, monkeypatch):
    save(book())
    assert "the 3 results of" in tieout("desk", "backup", tmp_path / "kept.db")[1]
    assert "cannot be written" in tieout("desk", "backup", tmp_path / "none" / "kept.db")[1]
    assert tieout("desk", "purge", "--older-than", "6m")[0] == 2
    assert tieout("desk", "purge", "--older-than", "90")[1].startswith("Purged 0 batches")
    assert (
        tieout("desk", "purge", "--older-than", "0d")[1] == "Purged 1 batch, 3 results and 2 files."
    )
    monkeypatch.setenv("TIEOUT_DB", f"sqlite:///{tmp_path / 'new.db'}")
    (tmp_path / "letter.txt").write_text("Dear reader", encoding="utf-8")
    assert "no backup" in tieout("desk", "restore", tmp_path / "letter.txt")[1]
    assert tieout("desk", "restore", tmp_path / "kept.db")[0] == 0
    assert (
        "Would purge 1 batch" in tieout("desk", "purge", "--older-than", "0 days", "--dry-run")[1]
    )
