import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.readers.llm.server import error
from tieout.core.errors import UsageError
from tieout.core.questions import RECEIPT, Question
from tieout.readers.llm import open_llm_reader
from tieout.readers.llm.store import ReplyCache


def read(*notes, **options):
    reader = open_llm_reader(**options)
    return reader, reader.read([Question(RECEIPT, "R1", note) for note in notes])


def sql(statement):
    with closing(sqlite3.connect(ReplyCache().path)) as database, database:
        return database.execute(statement).fetchall()


def test_a_later_run_is_answered_from_the_cache(server):
    (_, first), (reader, second) = read("Paid"), read("Paid")
    assert (second, len(server.requests), reader.calls[0].from_cache) == (first, 1, True)
    assert sql("SELECT calls, input_tokens, output_tokens FROM usage") == [(1, 100, 20)]


def test_another_model_has_replies_of_its_own(server, monkeypatch):
    first, _ = read("Paid")
    monkeypatch.setenv("TIEOUT_MODEL", "another")
    second, _ = read("Paid")
    assert len(server.requests) == 2
    assert first.version != second.version


def test_the_cache_can_be_bypassed_both_ways(server):
    for use_cache in (False, True, False):
        read("Paid", use_cache=use_cache)
    assert len(server.requests) == 3


def test_old_replies_are_deleted(server):
    read("Paid")
    sql("UPDATE replies SET day = '2020-01-01'")
    assert sql("SELECT * FROM replies") == []


def test_the_store_holds_no_more_of_a_note_than_the_reply_quotes(server):
    server.respond = lambda request: request.answer("removed", grounds="bounced")
    read("Cheque from Mrs Quillfeather bounced")
    stored = ReplyCache().path.read_bytes()
    assert (b"bounced" in stored, b"Quillfeather" in stored) == (True, False)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_the_store_is_its_owners_alone():
    assert ReplyCache().path.stat().st_mode & 0o077 == 0


def test_the_cap_leaves_the_rest_unsure_until_the_next_day(server, monkeypatch):
    monkeypatch.setenv("TIEOUT_MAX_CALLS_PER_DAY", "2")
    reader, readings = read(*"abcde")
    assert (sum(reading.sure for reading in readings), len(server.requests)) == (2, 2)
    (warning,) = reader.warnings
    assert "TIEOUT_MAX_CALLS_PER_DAY=2" in warning
    sql("UPDATE usage SET day = '2020-01-01'")
    assert sum(reading.sure for reading in read(*"abcde")[1]) == 4


def test_retries_count_towards_the_cap(server, monkeypatch):
    monkeypatch.setenv("TIEOUT_MAX_CALLS_PER_DAY", "2")
    server.respond = lambda request: error(500)
    read("Paid")
    assert len(server.requests) == 2


def test_the_cap_holds_across_processes():
    program = (
        "from tieout.readers.llm.store import ReplyCache; store = ReplyCache(); "
        "print(sum(store.reserve_call(50) for _ in range(40)))"
    )
    command = [sys.executable, "-c", program]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    assert sum(int(process.communicate()[0]) for process in processes) == 50


def test_a_newer_store_is_left_alone():
    sql("PRAGMA user_version = 99")
    with pytest.raises(UsageError, match="newer tieout"):
        ReplyCache()


def test_a_damaged_store_is_named_with_the_remedy():
    ReplyCache().path.write_bytes(b"not a database" * 100)
    with pytest.raises(UsageError, match=r"llm\.sqlite3 cannot be used.*delete it"):
        ReplyCache()
