"""The database itself: its schema, its audit trail, backups and purging."""

import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import func, select, update

from tests.desk.builders import Desk, book, save, stub
from tieout.core.errors import UsageError
from tieout.core.home import data_folder
from tieout.store import backups, purging, schema
from tieout.store.columns import now, pack
from tieout.store.database import open_store, store_in
from tieout.store.engines import StoreFailed
from tieout.store.migrations import configuration

FIRST_FORMAT = Path(__file__).with_name("format_0001.sql")


def age(store, days):
    """Make all that is stored so far look that old."""
    then = now() - timedelta(days)
    with store.writing() as connection:
        connection.execute(update(schema.batches).values(saved_at=then))
        connection.execute(update(schema.files).values(stored_at=then))
        connection.execute(update(schema.answers).values(given_at=then))


def rows_in(store):
    with store.reading() as connection:
        tables = schema.metadata.tables.values()
        return {t.name: connection.scalar(select(func.count()).select_from(t)) for t in tables}


def test_the_migrations_give_the_models_schema(store):
    with store.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
        newest = ScriptDirectory.from_config(configuration(connection)).get_current_head()
    assert newest == schema.REVISION


def test_a_store_of_the_first_format_opens_and_still_works(store, tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        old.executescript(FIRST_FORMAT.read_text("utf-8"))
    before = (tmp_path / "old.db").read_bytes()
    backups.restore(store, tmp_path / "old.db")
    assert (tmp_path / "old.db").read_bytes() == before
    desk = Desk(store)
    results = desk.results()
    assert results["B-2"]["review"] == "sent_back"
    assert results["s"]["fields"]["ytd_base_pay"] == "36000.00"
    assert "version 1 of 2" in desk.get(f"/results/{results['A-1']['number']}", version=1)
    assert desk.answer(results["A-1"], "counts").json()["fields"]["arrears"] == "0.00"


def test_a_store_from_a_newer_tieout_is_refused(store):
    with store.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UsageError, match="newer tieout"):
        open_store()


@pytest.mark.parametrize("url", ["sqlite://", "mysql://u:hunter2@localhost/d", "hunter2"])
def test_a_url_that_is_no_store_is_refused_without_repeating_it(url):
    with pytest.raises(UsageError, match="TIEOUT_DB must read") as raised:
        open_store(url)
    assert "hunter2" not in str(raised.value)


def test_a_url_as_windows_keeps_it_names_a_store_in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TIEOUT_DB", f'"sqlite:///{tmp_path / "new" / "desk.db"}" ')
    with open_store() as store:
        assert store.path == tmp_path / "new" / "desk.db"


@pytest.mark.parametrize("table", ["users (name)", "alembic_version (version_num)"])
def test_another_programs_database_is_neither_a_store_nor_a_backup(local, tmp_path, table):
    other = tmp_path / "other.db"
    with closing(sqlite3.connect(other)) as database:
        database.execute(f"CREATE TABLE {table}")
    before = other.read_bytes()
    with pytest.raises(UsageError, match="no backup"):
        backups.restore(local.store, other)
    assert other.read_bytes() == before
    with pytest.raises(UsageError, match="another program's tables"):
        store_in(other)


def test_a_database_that_cannot_be_used_is_named_without_its_password(new_postgres):
    url = new_postgres().replace("@", ":hunter2@") + "_missing?sslmode=prefer"
    with pytest.raises(StoreFailed, match="does not exist") as raised:
        open_store(url)
    assert "hunter2" not in str(raised.value)


def test_the_audit_trail_cannot_be_rewritten(desk):
    desk.upload(book())
    desk.decide(desk.results()["B-2"], "review", review="reviewed", comment="Seen.")
    for statement in (
        "UPDATE audit SET actor = 'nobody'",
        "DELETE FROM audit",
        "UPDATE audit_details SET details = '{}'",
    ):
        with pytest.raises(StoreFailed, match="append-only"), desk.store.writing() as connection:
            connection.exec_driver_sql(statement)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_the_store_and_its_backup_are_their_owners_alone(local):
    save(book())
    backups.back_up(local.store, data_folder() / "backup.db", "test")
    modes = {path.name: path.stat().st_mode & 0o077 for path in data_folder().rglob("*")}
    assert {"desk.db", "desk.db-wal", "backup.db"} <= modes.keys()
    assert not any(modes.values())


def test_a_backup_is_a_working_store_and_restores_only_into_an_empty_one(desk, tmp_path):
    desk.upload(book())
    desk.answer(desk.results()["A-1"], "not_money")
    before = rows_in(desk.store)
    backups.back_up(desk.store, tmp_path / "backup.db", "test")
    with store_in(tmp_path / "backup.db") as backup:
        assert rows_in(backup) == before
        assert Desk(backup).results() == desk.results()
    with pytest.raises(UsageError, match="already exists"):
        backups.back_up(desk.store, tmp_path / "backup.db", "test")
    with pytest.raises(UsageError, match="in use"):
        backups.restore(desk.store, tmp_path / "backup.db")


def test_purge_removes_what_is_old_and_keeps_the_trail_and_what_is_still_exported(desk):
    desk.upload(book() | {"s.txt": stub()})
    desk.answer(desk.results()["A-1"], "counts")
    old = desk.decide(
        desk.results()["s"], "correction", field="employer_name", value="Ada Inc"
    ).json()
    desk.decide(old, "review", review="reviewed", comment="Ada rang.")
    desk.decide(desk.results()["B-2"], "comment", comment="Bo will pay.")
    desk.decide(desk.results()["C-3"], "review", review="sent_back", comment="Cy moved.")
    age(desk.store, 100)
    desk.upload(book(), as_at="2026-03-21")
    entries, cutoff = len(desk.get("/api/audit")), now() - timedelta(90)

    assert purging.purge(desk.store, now() - timedelta(101), "test", dry_run=True) == (0, 0, 0, 0)
    assert purging.purge(desk.store, cutoff, "test", dry_run=True) == (0, 1, 1, 0)
    assert "s" in desk.results()
    assert purging.purge(desk.store, cutoff, "test") == (0, 1, 1, 0)
    trail = desk.get("/api/audit")
    assert (len(trail), "Ada" in str(trail)) == (entries + 1, False)
    assert ("Bo will pay." in str(trail), "Cy moved." in str(trail)) == (True, True)
    assert "purged" in desk.get("/audit")
    assert sorted(desk.results()) == ["A-1", "B-2", "C-3"]
    assert desk.answer(desk.results()["A-1"], None).json()["status"] == "undecided"

    purging.purge(desk.store, now(), "test")
    assert {name for name, rows in rows_in(desk.store).items() if rows} == {"audit", "rulebooks"}


@pytest.mark.parametrize(
    ("spellings", "moment"),
    [
        (("0", "0d"), "2026-03-31 09:00"),
        (("30", "30d", "30 Days"), "2026-03-01 09:00"),
        (("2w", "2 weeks"), "2026-03-17 09:00"),
        (("1mo", "1 month"), "2026-02-28 09:00"),
        # 5 x 365 days would cut a five-year retention short.
        (("5y", "5 yrs", "5 years"), "2021-03-31 09:00"),
        (("2026-01-15", "15 Jan 2026", "1/15/2026", "20260115"), "2026-01-15 00:00"),
    ],
)
def test_an_age_or_a_date_in_everyday_spellings(spellings, moment):
    found = {purging.cutoff(text, datetime(2026, 3, 31, 9, tzinfo=UTC)) for text in spellings}
    assert found == {datetime.fromisoformat(f"{moment}Z")}


@pytest.mark.parametrize("text", ["", "6m", "-1", "1.5y", "9999y", "03/04/2020", "2199-01-01"])
def test_a_doubtful_age_purges_nothing(text):
    with pytest.raises(UsageError, match="--older-than"):
        purging.cutoff(text, now())


def test_after_a_purge_no_byte_of_a_document_is_left_on_disk(local):
    save({"Secretname.txt": stub("Ada Secretname")})
    traces = (b"Secretname", pack(stub("Ada Secretname").encode()))

    def found():
        disk = b"".join(path.read_bytes() for path in data_folder().rglob("*") if path.is_file())
        return [trace in disk for trace in traces]

    assert found() == [True, True]
    purging.purge(local.store, now(), "test")
    assert found() == [False, False]
