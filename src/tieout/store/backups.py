"""Copies the store to one SQLite file, and back."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, Table, func, insert, select, tuple_

from tieout.core.errors import UsageError
from tieout.core.home import data_folder
from tieout.store import audit, schema
from tieout.store.database import Store, store_in

_ROWS_IN_A_COPY = 200


def back_up(store: Store, path: Path, actor: str) -> int:
    """Copies the store to a new file and returns its count of results. The desk may be running."""
    if path.exists():
        raise UsageError(f"{path} already exists. Name a new file.")
    try:
        scratch = TemporaryDirectory(dir=path.parent, prefix=".tieout-")
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}.") from error
    with scratch as folder:
        draft = Path(folder, "backup.db")
        with store_in(draft) as backup, store.reading() as source, backup.writing() as target:
            _copy(source, target)
            held = target.execute(select(func.count()).select_from(schema.results)).scalar_one()
        draft.replace(path)
    with store.writing() as connection:
        audit.record(connection, audit.Event(actor, "backed_up", "Backed up the store"))
    return held


def restore(store: Store, path: Path) -> None:
    """Fills an empty store from a backup. Opening a store upgrades it, so a copy is opened."""
    with TemporaryDirectory(dir=data_folder()) as folder:
        copy = _copy_of_backup(path, Path(folder, "backup.db"))
        with store_in(copy) as backup, backup.reading() as source, store.writing() as target:
            if target.scalar(select(schema.audit.c.number).limit(1)):
                raise UsageError(
                    f"The store at {store.place} is in use. Set TIEOUT_DB to a new one."
                )
            _copy(source, target)


def _copy_of_backup(path: Path, copy: Path) -> Path:
    try:
        shutil.copyfile(path, copy)
        # A store's own file may have its latest changes in a journal beside it.
        if (journal := Path(f"{path}-wal")).exists():
            shutil.copyfile(journal, f"{copy}-wal")
        with closing(sqlite3.connect(copy)) as database:
            database.execute(f"SELECT 1 FROM alembic_version, {schema.audit_details.name} LIMIT 1")
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from error
    except sqlite3.DatabaseError as error:
        raise UsageError(f"{path} is no backup of a desk, or is damaged.") from error
    return copy


def _copy(source: Connection, target: Connection) -> None:
    for table in schema.metadata.sorted_tables:
        if table not in (schema.credentials, schema.sign_in_attempts):
            _copy_table(source, target, table)
    _continue_numbering(target)


def _copy_table(source: Connection, target: Connection, table: Table) -> None:
    # These rows may be very large, so they go one at a time.
    size = 1 if table in (schema.files, schema.held_files, schema.groups) else _ROWS_IN_A_COPY
    keys = list(table.primary_key)
    query = select(table).order_by(*keys).limit(size)
    rows = source.execute(query).mappings().all()
    while rows:
        target.execute(insert(table), [dict(row) for row in rows])
        later = tuple_(*keys) > tuple(rows[-1][key] for key in keys)
        rows = source.execute(query.where(later)).mappings().all()


def _continue_numbering(connection: Connection) -> None:
    """Makes new rows take numbers above all that the audit trail names, purged rows included."""
    named = {schema.results: schema.audit.c.result, schema.batches: schema.audit.c.batch}
    numbered = (schema.audit, schema.maps, schema.workspaces, schema.groups, schema.held_files)
    for table in (*numbered, *named):
        last = connection.scalar(select(func.max(named.get(table, table.c.number))))
        if last and connection.dialect.name == "postgresql":
            sequence = func.pg_get_serial_sequence(table.name, "number")
            connection.execute(select(func.setval(sequence, last)))
        elif last:
            connection.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (table.name,))
            connection.exec_driver_sql(
                "INSERT INTO sqlite_sequence VALUES (?, ?)", (table.name, last)
            )
