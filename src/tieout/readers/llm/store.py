"""The reply cache and each day's usage, in one SQLite file that processes share."""

import datetime as dt
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from tieout.core.errors import UsageError
from tieout.core.home import data_folder
from tieout.readers.llm.calls import Reply, Stop, Usage

_VERSION = 1
_DAYS_KEPT = 90
_LOCK_SECONDS = 60
_TABLES = (
    "CREATE TABLE replies (prompt_hash TEXT PRIMARY KEY, day TEXT, reply TEXT, usage TEXT)",
    """CREATE TABLE usage (
        day TEXT PRIMARY KEY, calls INTEGER DEFAULT 0,
        input_tokens INTEGER DEFAULT 0, cached_tokens INTEGER DEFAULT 0,
        output_tokens INTEGER DEFAULT 0, reasoning_tokens INTEGER DEFAULT 0)""",
)


class ReplyCache:
    """Cached replies and each day's usage. Holds no key and no prompt, only a prompt's hash."""

    def __init__(self) -> None:
        try:
            self.path = data_folder() / "llm.sqlite3"
            self.path.touch(mode=0o600)
        except OSError as error:
            raise UsageError(
                f"{error.filename} cannot be written: {error.strerror}. "
                "Set TIEOUT_HOME to a folder of your own."
            ) from error
        with self._transaction() as database:
            self._prepare(database)
            oldest = dt.date.today() - dt.timedelta(_DAYS_KEPT)
            database.execute("DELETE FROM replies WHERE day < ?", (oldest.isoformat(),))

    def recall(self, prompt_hash: str) -> Reply | None:
        with self._transaction("DEFERRED") as database:
            row = database.execute(
                "SELECT reply, usage FROM replies WHERE prompt_hash = ?", (prompt_hash,)
            ).fetchone()
        return Reply(Stop.COMPLETE, row[0], Usage(*json.loads(row[1]))) if row else None

    def keep(self, prompt_hash: str, reply: Reply) -> None:
        with self._transaction() as database:
            database.execute(
                "INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?)",
                (prompt_hash, _today(), reply.text, json.dumps(reply.usage)),
            )

    def reserve_call(self, cap: int) -> bool:
        """Count one more request today, unless that would pass the cap."""
        today = _today()
        with self._transaction() as database:
            database.execute("INSERT OR IGNORE INTO usage (day) VALUES (?)", (today,))
            counted = database.execute(
                "UPDATE usage SET calls = calls + 1 WHERE day = ? AND calls < ?", (today, cap)
            )
            return counted.rowcount == 1

    def add_usage(self, usage: Usage) -> None:
        today = _today()
        additions = ", ".join(f"{name} = {name} + ?" for name in Usage._fields)
        with self._transaction() as database:
            database.execute("INSERT OR IGNORE INTO usage (day) VALUES (?)", (today,))
            database.execute(f"UPDATE usage SET {additions} WHERE day = ?", (*usage, today))

    def _prepare(self, database: sqlite3.Connection) -> None:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > _VERSION:
            raise UsageError(f"{self.path} was made by a newer tieout. Upgrade, or delete it.")
        if version == 0:
            for statement in (*_TABLES, f"PRAGMA user_version = {_VERSION}"):
                database.execute(statement)

    @contextmanager
    def _transaction(self, lock: str = "IMMEDIATE") -> Iterator[sqlite3.Connection]:
        """A transaction on a new connection, so that threads share none and no file stays open."""
        try:
            database = sqlite3.connect(self.path, timeout=_LOCK_SECONDS, isolation_level=None)
            with closing(database), database:
                database.execute("PRAGMA secure_delete = ON")
                database.execute(f"BEGIN {lock}")
                yield database
        except sqlite3.Error as error:
            raise UsageError(
                f"{self.path} cannot be used: {error}. It holds only cached replies and counts "
                "of calls, so you can delete it."
            ) from error


def _today() -> str:
    return dt.date.today().isoformat()
