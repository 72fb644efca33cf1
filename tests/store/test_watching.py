"""A watched folder gives each file once, and only whole."""

import sys
import threading
import time
from contextlib import closing
from datetime import date

import pytest

from tests.desk.builders import book, sources_of
from tieout.store.recipe import Recipe
from tieout.store.watching import Inbox, arrivals
from tieout.store.workspaces import ensure_workspace

QUIET = 0.05


def contents(sources):
    return [source.read() for source in sources]


def test_what_is_there_comes_first_and_a_download_once_it_has_its_name(tmp_path):
    (tmp_path / "first.csv").write_bytes(b"1")
    (tmp_path / "second.csv.part").write_bytes(b"2")
    with closing(arrivals(tmp_path, QUIET)) as watched:
        assert contents(next(watched)) == [b"1"]
        (tmp_path / "second.csv.part").rename(tmp_path / "second.csv")
        assert contents(next(watched)) == [b"2"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says when a file is closed")
def test_a_file_that_a_slow_writer_holds_open_waits(tmp_path):
    def write():
        with (tmp_path / "slow.csv").open("wb", buffering=0) as stream:
            stream.write(b"half, ")
            time.sleep(QUIET * 10)
            stream.write(b"whole")

    (tmp_path / "first.csv").write_bytes(b"1")
    with closing(arrivals(tmp_path, QUIET)) as watched:
        next(watched)
        threading.Thread(target=write).start()
        assert contents(next(watched)) == [b"half, whole"]


def test_a_first_part_that_was_taken_for_the_whole_gives_way_to_it(local):
    with local.store.writing() as connection:
        inbox = Inbox(local.store, ensure_workspace(connection, "w"), "test")
    recipe = Recipe(today=date(2026, 3, 20), as_at=date(2026, 3, 20), reader="keyword")
    files = book()
    cut = files["receipts.csv"].partition("400.00")[0] + "4"
    inbox.add(sources_of(files | {"receipts.csv": cut}), recipe, ())
    inbox.add(inbox.new_among(sources_of(files)), recipe, ())
    assert len(local.get("/api/workspaces/w")["files"]) == 2
    assert local.results()["B-2"]["fields"]["paid_to_date"] == "400.00"
