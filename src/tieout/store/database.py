"""Opens the store, brings its schema up to date, and hands out transactions."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from ssl import SSLError
from typing import Any, Literal, Self, TypeAlias, TypeVar, get_args

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Table, TableClause, func, inspect, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError

from tieout.core.errors import UsageError
from tieout.core.home import data_folder
from tieout.core.slices import slices_of
from tieout.store.engines import StoreFailed, postgresql_engine, sqlite_engine
from tieout.store.schema import REVISION, audit_details, metadata, results, tags

# PostgreSQL's advisory locks take two numbers: ours, then 0 for writing or the number of a claim.
_LOCK_SPACE = 0x7469656F
_WRITER = 0
_VALUES_IN_A_QUERY = 250
_REVISIONS = "alembic_version"

Item = TypeVar("Item")
Task: TypeAlias = Literal["batches", "results"]
"""What a claim can be on: running batches, or writing results.

They are apart so that people can answer questions while a long batch is still reading its files.
"""
_TASKS: tuple[Task, ...] = get_args(Task)


class Store:
    """An open SQLite or PostgreSQL database.

    Writers take turns on either, so a writing transaction can trust what it has read.
    """

    def __init__(self, url: URL) -> None:
        self.path = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self.place = str(self.path or url.set(query={}).render_as_string(hide_password=True))
        self.engine = sqlite_engine(self.path) if self.path else postgresql_engine(url)
        try:
            self._migrate()
        except BaseException:
            self.engine.dispose()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        # Fold the journal into the database's file, even if another connection is still open.
        if self.path:
            with suppress(StoreFailed), self.outside_transactions() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")
        self.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A transaction that sees one consistent state of the store."""
        with self._connected() as connection:
            snapshot = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            connection.exec_driver_sql("BEGIN" if self.path else snapshot)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that is wholly on disk when the block ends, or else is rolled back."""
        with self._connected() as connection:
            self._take_turn(connection)
            yield connection
            connection.commit()

    @contextmanager
    def outside_transactions(self) -> Iterator[Connection]:
        with self._connected() as connection:
            if not self.path:
                connection.execution_options(isolation_level="AUTOCOMMIT")
            yield connection

    def vacuum_queue(self) -> None:
        """Vacuums PostgreSQL, so that it can read new rows from the queue's index alone."""
        if not self.path:
            with self.outside_transactions() as connection:
                connection.exec_driver_sql(f"VACUUM ANALYZE {results.name}, {tags.name}")

    def wipe_free_space(self) -> None:
        """Rewrites the database's files, since deleted rows stay in them until then."""
        with self.outside_transactions() as connection:
            if self.path is None:
                connection.exec_driver_sql(f"VACUUM FULL {', '.join(metadata.tables)}")
                return
            connection.exec_driver_sql("VACUUM")
            if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                raise StoreFailed(
                    "The rows are gone, but the journal was in use and may still hold them. "
                    "`tieout desk purge --older-than 100y` clears it."
                )

    @contextmanager
    def claim(self, workspace: int, task: Task, *, wait: bool = True) -> Iterator[bool]:
        """Locks a task in a workspace, and yields whether it got the lock.

        The lock ends with the process that holds it.
        """
        number = workspace * len(_TASKS) + _TASKS.index(task)
        if self.path:
            folder = self.path.with_name(f"{self.path.name}-locks")
            yield from _file_claim(folder / str(number), wait)
            return
        with self.outside_transactions() as connection:
            lock = func.pg_advisory_lock if wait else func.pg_try_advisory_lock
            held = connection.scalar(select(lock(_LOCK_SPACE, number))) is not False
            try:
                yield held
            finally:
                if held:
                    connection.execute(select(func.pg_advisory_unlock(_LOCK_SPACE, number)))

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except SSLError as error:
            raise StoreFailed(
                f"The desk's store at {self.place} cannot be trusted: {error}. "
                "Check the host, sslmode and sslrootcert in TIEOUT_DB."
            ) from error
        except DBAPIError as error:
            raise StoreFailed(
                f"The desk's store at {self.place} cannot be used: {_cause(error)}. "
                "Check TIEOUT_DB, that the database is running, and that its disk has room."
            ) from error

    def _migrate(self) -> None:
        found = self._revision()
        if found == REVISION:
            return
        if found is not None and found > REVISION:
            raise UsageError(f"The store at {self.place} is from a newer tieout. Upgrade this one.")
        from tieout.store.migrations import upgrade

        with self._connected() as connection:
            if self.path:
                # SQLite alters a table by making it anew. Cascades would empty other tables.
                connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            self._take_turn(connection)
            upgrade(connection)
            connection.commit()
        self.engine.dispose()
        if found is not None:
            self.wipe_free_space()

    def _take_turn(self, connection: Connection) -> None:
        if self.path:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(select(func.pg_advisory_xact_lock(_LOCK_SPACE, _WRITER)))

    def _revision(self) -> str | None:
        """The schema's revision, or None for a database that holds no store yet."""
        with self.reading() as connection:
            tables = set(inspect(connection).get_table_names())
            if tables >= {_REVISIONS, audit_details.name}:
                return connection.exec_driver_sql(f"SELECT version_num FROM {_REVISIONS}").scalar()
        if tables & {_REVISIONS, *metadata.tables}:
            raise UsageError(
                f"{self.place} holds another program's tables. Set TIEOUT_DB to an empty database."
            )
        return None


def open_store(url: str | None = None) -> Store:
    """The store at `url`, else at `TIEOUT_DB`, else in the user's data folder."""
    # On Windows, `set TIEOUT_DB="..."` keeps the quotes and any blank after them.
    given = url or os.environ.get("TIEOUT_DB", "").strip(' "')
    if not given:
        return store_in(data_folder() / "desk.db")
    try:
        parsed = make_url(given)
    except (ArgumentError, ValueError):
        parsed = URL.create("unknown")
    backend = parsed.get_backend_name()
    if backend == "sqlite" and parsed.database not in (None, "", ":memory:"):
        return store_in(Path(parsed.database or ""))
    if backend in ("postgresql", "postgres"):
        return Store(parsed)
    raise UsageError(
        "TIEOUT_DB must read sqlite:///PATH or postgresql://USER:PASSWORD@HOST/DATABASE."
    )


def store_in(path: Path) -> Store:
    return Store(URL.create("sqlite", database=str(path.expanduser().absolute())))


def in_slices(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """The items, in slices that are small enough for one SQL statement."""
    return slices_of(items, _VALUES_IN_A_QUERY)


def insert_many(
    connection: Connection, table: TableClause, rows: Sequence[Mapping[str, Any]]
) -> None:
    """Inserts rows that all have the same columns.

    SQLAlchemy's own bulk insert takes longer than the database does.
    """
    if not rows:
        return
    dialect, names = connection.dialect, list(rows[0])
    columns = []
    for name in names:
        values = [row[name] for row in rows]
        convert = table.c[name].type.dialect_impl(dialect).bind_processor(dialect)
        if convert and values.count(values[0]) == len(values):
            values = [convert(values[0])] * len(values)
        elif convert:
            values = list(map(convert, values))
        columns.append(values)
    quoted = ", ".join(map(dialect.identifier_preparer.quote, names))
    one = f"({', '.join(['?' if dialect.paramstyle == 'qmark' else '%s'] * len(names))})"
    for some in in_slices(list(zip(*columns, strict=True))):
        statement = f"INSERT INTO {table.name} ({quoted}) VALUES {', '.join([one] * len(some))}"
        connection.exec_driver_sql(statement, tuple(chain.from_iterable(some)))


def insert_numbered(
    connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]
) -> Sequence[int]:
    """Inserts rows and returns their numbers. Writers take turns, so no other row comes between."""
    insert_many(connection, table, rows)
    last = select(table.c.number).order_by(table.c.number.desc()).limit(len(rows))
    return connection.scalars(last).all()[::-1]


def _file_claim(path: Path, wait: bool) -> Iterator[bool]:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    lock = FileLock(path, mode=0o600, thread_local=False)
    try:
        lock.acquire(blocking=wait)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


def _cause(error: DBAPIError) -> str:
    """The first line of the database's message. The rest of PostgreSQL's report may quote a row."""
    report = error.orig.args[0] if error.orig and error.orig.args else type(error).__name__
    return str(report.get("M") if isinstance(report, dict) else report).partition("\n")[0]
