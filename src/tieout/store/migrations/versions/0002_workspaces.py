"""Workspaces. Every batch so far joins the workspace "default", with its results as they are."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from tieout.store.migrations.first_bodies import converted_remarks, converted_result
from tieout.store.migrations.first_files import FirstFiles

revision = "0002"
down_revision = "0001"

_DEFAULT = 1
_ROWS_AT_A_TIME = 500
_NUMBERED: dict[str, Any] = {"sqlite_autoincrement": True}
_QUEUE = ["confidential", "urgency", "number", "review", "status", "check_name", "change", "batch"]


def upgrade() -> None:
    connection = op.get_bind()
    is_sqlite = connection.dialect.name == "sqlite"
    issued = connection.exec_driver_sql("SELECT * FROM sqlite_sequence").all() if is_sqlite else []
    old = {name: _rows(name) for name in ("batches", "batch_files", "answers", "corrections")}
    for name in ("batch_files", "answers", "corrections"):
        op.drop_table(name)
    _create_tables()
    _add_columns()
    if old["batches"] or old["answers"]:
        _insert("workspaces", [{"name": "default", "name_key": "default"}])
        _insert("answers", [row | {"workspace": _DEFAULT} for row in old["answers"]])
        _move_batches(old)
        _convert_results()
    _tighten_columns()
    # SQLite forgets the numbers of purged rows when it makes a table anew.
    for name, last in issued:
        connection.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (name,))
        connection.exec_driver_sql("INSERT INTO sqlite_sequence VALUES (?, ?)", (name, last))


def _move_batches(old: dict[str, list[dict[str, Any]]]) -> None:
    connection, results, batches = op.get_bind(), _table("results"), _table("batches")
    standing = set(connection.scalars(sa.select(results.c.batch).distinct()))
    mended = sa.select(results.c.key).filter_by(headline="No longer reported")
    first = FirstFiles(
        old["batches"], old["batch_files"], standing, list(connection.scalars(mended))
    )
    groups = []
    for together in first.groups:
        shown = [batch for batch in together if batch["number"] in standing]
        remarks = converted_remarks(shown)
        groups.append(
            {"workspace": _DEFAULT, "batch": 0, "revision": 0, "release": "", "stamp": ""}
            | {
                "recipe": _recipe(together[-1]),
                "guests": [],
                "sums": _packed(converted_remarks([])),
            }
            | {"remarks": _packed(b'{"":%b}' % remarks)}
        )
    _insert("file_groups", groups)
    for number, together in enumerate(first.groups, 1):
        own = results.c.batch.in_([batch["number"] for batch in together])
        connection.execute(results.update().where(own).values(file_group=number))
    _insert("held_files", [file | {"workspace": _DEFAULT} for file in first.held(_read)])
    _insert("batch_files", first.listed())
    corrections = (row | {"file": first.number_of(row["file"])} for row in old["corrections"])
    _insert("corrections", [row | {"lapsed": False} for row in corrections if row["file"]])
    for batch in old["batches"]:
        values = {"workspace": _DEFAULT, "for_all_files": False, "changes": {}}
        own = batches.c.number == batch["number"]
        connection.execute(batches.update().where(own).values(recipe=_recipe(batch), **values))


def _recipe(batch: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in batch["recipe"].items() if name != "passwords"}


def _read(digest: str) -> bytes:
    files = _table("files")
    query = sa.select(files.c.data).filter_by(digest=digest)
    return zlib.decompress(op.get_bind().execute(query).scalar_one())


def _convert_results() -> None:
    connection, results, versions = op.get_bind(), _table("results"), _table("versions")
    own = results.c.number == sa.bindparam("at")
    place = (versions.c.result == sa.bindparam("at")) & (versions.c.version == sa.bindparam("was"))
    for rows in _in_turn(results):
        connection.execute(results.update().where(own), [_result_row(row) for row in rows])
        stored = sa.select(versions).where(versions.c.result.in_([row.number for row in rows]))
        bodies = [
            {"at": row.result, "was": row.version, "body": _converted(row.body)}
            for row in connection.execute(stored)
        ]
        connection.execute(versions.update().where(place), bodies)


def _result_row(row: Any) -> dict[str, Any]:
    key_digest = hashlib.sha256(f"{_DEFAULT} {row.key}".encode(errors="replace")).hexdigest()[:32]
    return (
        {"at": row.number, "workspace": _DEFAULT, "key_digest": key_digest}
        | {"subject": "", "stamp": "first", "ended": False}
        | {"mark": None if row.review == "open" else row.review, "marked_version": row.version}
    )


def _converted(body: bytes) -> bytes:
    return _packed(converted_result(json.loads(zlib.decompress(body))))


def _packed(data: bytes) -> bytes:
    return zlib.compress(data, 1)


def _in_turn(table: sa.Table) -> Iterator[Any]:
    query, last = sa.select(table).order_by(table.c.number).limit(_ROWS_AT_A_TIME), 0
    while rows := op.get_bind().execute(query.where(table.c.number > last)).all():
        yield rows
        last = rows[-1].number


def _table(name: str) -> sa.Table:
    return sa.Table(name, sa.MetaData(), autoload_with=op.get_bind(), resolve_fks=False)


def _rows(name: str) -> list[dict[str, Any]]:
    return [dict(row) for row in op.get_bind().execute(sa.select(_table(name))).mappings()]


def _insert(name: str, rows: list[dict[str, Any]]) -> None:
    """Inserts rows into a new table, which numbers them from 1 in this order."""
    if rows:
        op.get_bind().execute(_table(name).insert(), rows)


def _required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _part_of(table: str, name: str, whole: str) -> list[Any]:
    link = sa.ForeignKeyConstraint(
        [name], [f"{whole}.number"], name=f"fk_{table}_{name}", ondelete="CASCADE"
    )
    return [sa.Column(name, sa.Integer(), nullable=False, autoincrement=False), link]


def _create(name: str, key: list[str], *columns: Any) -> None:
    primary = sa.PrimaryKeyConstraint(*key, name=f"pk_{name}")
    if key == ["number"]:
        op.create_table(name, _required("number", sa.Integer()), *columns, primary, **_NUMBERED)
    else:
        op.create_table(name, *columns, primary)


def _create_tables() -> None:
    _create(
        "workspaces",
        ["number"],
        _required("name", sa.Text()),
        _required("name_key", sa.Text()),
        sa.UniqueConstraint("name_key", name="uq_workspaces_name_key"),
    )
    _create(
        "file_groups",
        ["number"],
        *_part_of("file_groups", "workspace", "workspaces"),
        _required("batch", sa.Integer()),
        _required("revision", sa.Integer()),
        _required("release", sa.String(40)),
        sa.Column("stamp", sa.String(40)),
        _required("recipe", sa.JSON()),
        _required("guests", sa.JSON()),
        *(sa.Column(name, sa.LargeBinary()) for name in ("remarks", "sums", "quiet")),
    )
    _create(
        "held_files",
        ["number"],
        *_part_of("held_files", "workspace", "workspaces"),
        _required("name", sa.Text()),
        _required("named", sa.Boolean()),
        sa.Column("digest", sa.String(64)),
        sa.Column("fault", sa.JSON()),
        sa.Column("password", sa.Text()),
        _required("came_with", sa.Integer()),
        sa.Column("as_at", sa.Date()),
        sa.Column("file_group", sa.Integer()),
        sa.Column("removed_by", sa.Integer()),
        _required("replaced", sa.Boolean()),
        sa.Column("unread", sa.Boolean()),
        sa.Column("account", sa.LargeBinary()),
        sa.Column("links", sa.LargeBinary()),
        sa.ForeignKeyConstraint(["digest"], ["files.digest"], name="fk_held_files_digest"),
    )
    _create(
        "batch_files",
        ["batch", "position"],
        *_part_of("batch_files", "batch", "batches"),
        _required("position", sa.Integer()),
        _required("name", sa.Text()),
        *_part_of("batch_files", "file", "held_files"),
    )
    _create(
        "answers",
        ["workspace", "question"],
        *_part_of("answers", "workspace", "workspaces"),
        _required("question", sa.String(64)),
        _required("answer", sa.JSON()),
        _required("given_at", sa.DateTime()),
        _required("given_by", sa.Text()),
    )
    _create(
        "readings",
        ["workspace", "asked"],
        *_part_of("readings", "workspace", "workspaces"),
        _required("asked", sa.String(64)),
        _required("question", sa.String(64)),
        _required("body", sa.Text()),
    )
    _create(
        "corrections",
        ["file", "key", "field"],
        *_part_of("corrections", "file", "held_files"),
        *(_required(name, sa.Text()) for name in ("key", "field", "value")),
        sa.Column("misread", sa.Text()),
        _required("lapsed", sa.Boolean()),
    )


_NEW_COLUMNS: dict[str, dict[str, Any]] = {
    "batches": {"workspace": sa.Integer(), "for_all_files": sa.Boolean(), "changes": sa.JSON()},
    "results": {
        "workspace": sa.Integer(),
        "file_group": sa.Integer(),
        "subject": sa.Text(),
        "stamp": sa.String(40),
        "ended": sa.Boolean(),
    },
}


def _add_columns() -> None:
    for table, columns in _NEW_COLUMNS.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind))
    op.add_column("results", sa.Column("mark", sa.String(40)))
    op.add_column("results", sa.Column("marked_version", sa.Integer()))
    op.drop_index("ix_results_queue", "results")


def _tighten_columns() -> None:
    with op.batch_alter_table("batches", table_kwargs=_NUMBERED) as table:
        table.drop_constraint("uq_batches_fingerprint", type_="unique")
        for name in ("fingerprint", "notices", "summary"):
            table.drop_column(name)
        for name in _NEW_COLUMNS["batches"]:
            table.alter_column(name, nullable=False)
        table.create_foreign_key(
            "fk_batches_workspace", "workspaces", ["workspace"], ["number"], ondelete="CASCADE"
        )
    with op.batch_alter_table("results", table_kwargs=_NUMBERED) as table:
        for name in _NEW_COLUMNS["results"]:
            table.alter_column(name, nullable=False)
        table.create_foreign_key(
            "fk_results_file_group", "file_groups", ["file_group"], ["number"], ondelete="CASCADE"
        )
    queue = [*_QUEUE, "workspace", "file_group", "ended", "search"]
    op.create_index("ix_results_queue", "results", queue)
    for name, column in (
        *(("audit", "batch"), ("batch_files", "file"), ("batches", "workspace")),
        *(("file_groups", "workspace"), ("held_files", "digest"), ("held_files", "workspace")),
        ("results", "file_group"),
    ):
        op.create_index(f"ix_{name}_{column}", name, [column])
