import os
import sys
import uuid

import pytest
from sqlalchemy import create_engine, make_url

from tests.desk.builders import Desk, absent
from tieout.pipeline.sharing import Workers, finished
from tieout.store.database import open_store


@pytest.fixture(autouse=True)
def no_worker_processes(monkeypatch):
    """Each costs a second to start. The tests that run `tieout serve` still use them."""
    monkeypatch.setattr(Workers, "isolated", lambda workers, task: finished(workers._work(task)))


@pytest.fixture(autouse=True)
def compiled_once(monkeypatch, tmp_path_factory):
    """Where no bytecode is kept, each server would compile every library afresh."""
    if sys.dont_write_bytecode:
        monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "")
        monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "compiled"))


@pytest.fixture
def new_postgres():
    """Makes empty databases, and gives their URLs."""
    made = []

    def run(statement):
        url = make_url(os.environ["TIEOUT_TEST_POSTGRES"]).set(drivername="postgresql+pg8000")
        engine = create_engine(url, isolation_level="AUTOCOMMIT")
        with engine.connect() as connection:
            connection.exec_driver_sql(statement)
        engine.dispose()

    def make():
        if not os.environ.get("TIEOUT_TEST_POSTGRES"):
            absent("TIEOUT_TEST_POSTGRES names no PostgreSQL; `source .ci/services` starts one")
        made.append(f"tieout_{uuid.uuid4().hex}")
        run(f"CREATE DATABASE {made[-1]}")
        url = make_url(os.environ["TIEOUT_TEST_POSTGRES"]).set(database=made[-1])
        return url.render_as_string(hide_password=False)

    yield make
    for name in made:
        run(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request, new_postgres, monkeypatch):
    if request.param == "postgresql":
        monkeypatch.setenv("TIEOUT_DB", new_postgres())
    with open_store() as opened:
        yield opened


@pytest.fixture
def desk(store):
    """On each database in turn."""
    return Desk(store)


@pytest.fixture
def local():
    """On SQLite alone, for what does not depend on the database."""
    with open_store() as opened:
        yield Desk(opened)
