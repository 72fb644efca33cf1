"""A store and a backup that release 6a12f47 wrote, with what its API then showed."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest
from alembic import command
from sqlalchemy import MetaData, create_engine, func, make_url, select

from tests.desk.builders import Desk, save
from tests.store.builders import RELEASE, killed, needs_fork, on_disk, papers_in
from tieout.core.home import data_folder
from tieout.desk import users
from tieout.store import backups, schema
from tieout.store.database import open_store
from tieout.store.decisions import answers_in, corrections_in
from tieout.store.migrations import configuration

SHOWN = json.loads(gzip.decompress((RELEASE / "shown.json.gz").read_bytes()))


def unpacked(name, path):
    path.write_bytes(gzip.decompress((RELEASE / f"{name}.gz").read_bytes()))
    return path


def copy_to_postgresql(path, url):
    source = create_engine(f"sqlite:///{path}")
    target = create_engine(make_url(url).set(drivername="postgresql+pg8000"))
    with source.connect() as old, target.begin() as new:
        command.upgrade(configuration(new), "0001")
        tables = MetaData()
        tables.reflect(new, only=lambda name, _: name != "alembic_version")
        for table in tables.sorted_tables:
            if rows := [dict(row) for row in old.execute(select(table)).mappings()]:
                new.execute(table.insert(), rows)
                if "number" in table.c:
                    sequence = func.pg_get_serial_sequence(table.name, "number")
                    new.execute(select(func.setval(sequence, max(r["number"] for r in rows))))
    source.dispose()
    target.dispose()


def as_admin(store):
    desk = Desk(store)
    token = users.add_token(store, "ines", 1, "test")
    desk.http = desk.client(authorization=f"Bearer {token}")
    return desk


def every_result(desk):
    views = (desk.get("/api/results", per_page=1000, confidential=c) for c in (False, True))
    return {result["number"]: result for view in views for result in view["results"]}


def assert_whole(store):
    desk = as_admin(store)
    now = every_result(desk)
    assert len(now) == len(SHOWN["results"])
    for old in SHOWN["results"]:
        assert within(old, now[old["number"]]), old["key"]
    for place, old in SHOWN["versions"].items():
        assert within(old, desk.get("/api/results/{}/versions/{}".format(*place.split("/"))))
    trail = {e["entry"]: e for e in desk.get("/api/audit", limit=1000, confidential=True)}
    assert all(within(old, trail[old["entry"]]) for old in SHOWN["audit"])
    assert '"Zed" = "plan_id"' in desk.get("/api/map")
    for tab in ("", "/map", "/rules", "/history", "/files/1"):
        assert "default" in desk.get(f"/workspaces/default{tab}")
    with store.reading() as connection:
        assert (len(answers_in(connection, 1)), len(corrections_in(connection, 1))) == (5, 2)
        assert set(connection.scalars(select(schema.users.c.name))) == {"ines", "omar"}


def within(old, new):
    """A later release may add to what is shown."""
    if isinstance(old, dict):
        return all(name in new and within(value, new[name]) for name, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


@pytest.fixture(params=["sqlite", "postgresql"])
def old_store(request, new_postgres, monkeypatch):
    path = unpacked("desk.db", data_folder() / "desk.db")
    if request.param == "postgresql":
        monkeypatch.setenv("TIEOUT_DB", url := new_postgres())
        copy_to_postgresql(path, url)
        path.unlink()


@needs_fork
def test_it_opens_whole_even_after_a_kill_and_forgets_passwords_that_opened_nothing(old_store):
    assert killed(open_store, commit=1)
    with open_store() as store:
        assert_whole(store)
        assert b"never opened a file" not in on_disk()


def test_a_backup_restores_whole(store, tmp_path):
    backups.restore(store, unpacked("backup.db", tmp_path / "backup.db"))
    assert_whole(store)
    with closing(sqlite3.connect(tmp_path / "backup.db")) as backup:
        assert backup.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]


def test_saving_the_same_files_again_doubles_no_subject_and_loses_no_decision(old_store):
    def again(*folders, **options):
        files = {n: data for f in folders for n, data in papers_in(f, f"{f}/").items()}
        save(files, **{"as_at": "2026-09-30"} | options)

    again("march", as_at="2026-03-20")
    again("plan", "plan/book")
    again("income", "income/loan-1042")
    again("filing", patterns=True)
    again("twice")
    with open_store() as store:
        desk = as_admin(store)
        now = every_result(desk)
    for old in (old for old in SHOWN["results"] if not old["key"].startswith("file:odd")):
        new = now[old["number"]]
        assert (new["key"], answered(new)) == (old["key"], answered(old))
    assert not {r["key"] for r in now.values() if "#" in r["key"]} - {now[31]["key"]}
    assert (now[2]["id"], now[2]["review"]) == ("B-2", "false_alarm")
    assert (now[20]["fields"]["net_pay"], now[31]["fields"]["ytd_base_pay"]) == ("1.00", "36000.00")


def answered(result):
    return {r["question_id"]: r["answer"] for r in result["readings"] if r["reader"] == "person"}
