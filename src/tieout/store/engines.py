"""Makes the SQLAlchemy engine for SQLite or PostgreSQL."""

import sqlite3
import ssl
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.exc import ArgumentError

from tieout.core.errors import TieoutError, UsageError

_SQLITE_PRAGMAS = (
    *("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"),
    # Room for the queue's index of a large book, in KiB.
    "cache_size=-32768",
)
_SECONDS_TO_WAIT_FOR_A_WRITER = 120
# The first version that has RETURNING.
_OLDEST_SQLITE = (3, 35)
_UNVERIFIED = {"allow": None, "prefer": None, "disable": False, "require": True}


class StoreFailed(TieoutError):
    """The database cannot be reached or written."""


def sqlite_engine(path: Path) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise StoreFailed(
            f"The store needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or later, and this "
            f"Python has {sqlite3.sqlite_version}. Use a newer Python, or set TIEOUT_DB to a "
            "PostgreSQL database."
        )
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite gives its journal the mode of the database.
        if not path.exists():
            path.touch(mode=0o600)
        elif path.is_file() and path.stat().st_mode & 0o077:
            path.chmod(0o600)
    except OSError as error:
        raise StoreFailed(
            f"The desk's store at {path} cannot be used: {error.strerror}."
        ) from error
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": _SECONDS_TO_WAIT_FOR_A_WRITER, "isolation_level": None},
        hide_parameters=True,
        max_overflow=-1,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        for pragma in _SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def postgresql_engine(url: URL) -> Engine:
    arguments = {}
    if url.drivername in ("postgresql", "postgres", "postgresql+pg8000"):
        arguments["ssl_context"] = _tls(url)
        url = url.set(drivername="postgresql+pg8000")
        url = url.difference_update_query(["sslmode", "sslrootcert"])
    try:
        engine = create_engine(
            url, connect_args=arguments, hide_parameters=True, pool_pre_ping=True, max_overflow=40
        )
    except (ImportError, ArgumentError) as error:
        raise UsageError(
            'PostgreSQL needs its driver. In the tieout folder, run: pip install ".[postgres]"'
        ) from error
    # pg8000's ping leaves a transaction open.
    event.listen(engine, "checkout", lambda connection, *_: connection.rollback())
    return engine


def _tls(url: URL) -> ssl.SSLContext | bool | None:
    """pg8000's `ssl_context` for libpq's `sslmode`, which hosted databases put in their URLs."""
    mode, authority = (url.normalized_query.get(n, [None])[0] for n in ("sslmode", "sslrootcert"))
    if mode not in (None, *_UNVERIFIED, "verify-ca", "verify-full"):
        raise UsageError(f'TIEOUT_DB has sslmode "{mode}". Use require or verify-full.')
    if authority == "system":
        # Anyone can get a certificate from a public authority, so the name must be checked too.
        if mode not in (None, "verify-full"):
            raise UsageError("TIEOUT_DB has sslrootcert=system, which needs sslmode=verify-full.")
        return ssl.create_default_context()
    # As in libpq, naming an authority asks for the certificate to be verified.
    if mode == "disable" or (authority is None and mode in (None, *_UNVERIFIED)):
        return _UNVERIFIED[mode or "prefer"]
    try:
        context = ssl.create_default_context(cafile=authority)
    except OSError as error:
        raise UsageError(f"TIEOUT_DB's sslrootcert {authority} cannot be read.") from error
    context.check_hostname = mode == "verify-full"
    return context
