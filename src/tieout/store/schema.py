"""The tables. A change here needs a migration, and `REVISION` must name the newest."""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
)

from tieout.store.columns import Moment, Packed, Words

REVISION = "0002"

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

_DIGEST = String(64)
_CODE = String(40)


def _required(name: str, *kind: Any, **more: Any) -> Column[Any]:
    return Column(name, *kind, nullable=False, **more)


def _part_of(name: str, table: str, **more: Any) -> Column[Any]:
    """A foreign key whose row is deleted with the row that it refers to."""
    return _required(name, ForeignKey(f"{table}.number", ondelete="CASCADE"), **more)


def _numbered(name: str, *columns: Any) -> Table:
    """A table whose row numbers are never reused, since the audit trail refers to them."""
    number = Column("number", Integer, primary_key=True)
    return Table(name, metadata, number, *columns, sqlite_autoincrement=True)


files = Table(
    "files",
    metadata,
    Column("digest", _DIGEST, primary_key=True),
    _required("size", Integer),
    _required("stored_at", Moment),
    _required("data", Packed),
)

# What OCR read from a file, so that it is read once.
pages = Table(
    "pages",
    metadata,
    Column("digest", _DIGEST, primary_key=True),
    _required("body", Packed),
)

workspaces = _numbered(
    "workspaces",
    _required("name", Words),
    # The name without its case, so that "Loan-7" and "loan-7" are one workspace.
    _required("name_key", Words, unique=True),
)

# One change to a workspace: files added, options changed, or a file taken out.
batches = _numbered(
    "batches",
    _part_of("workspace", "workspaces", index=True),
    _required("label", Words),
    _required("recipe", JSON),
    _required("for_all_files", Boolean),
    _required("state", _CODE),
    _required("saved_at", Moment),
    _required("saved_by", Words),
    _required("files", Integer),
    _required("files_read", Integer),
    _required("counts", JSON),
    _required("changes", JSON),
    Column("error", Words),
)

# Files of a workspace that bear on one another, as they were last checked. See `groups.FileGroup`.
groups = _numbered(
    "file_groups",
    _part_of("workspace", "workspaces", index=True),
    _required("batch", Integer),
    _required("revision", Integer),
    _required("release", _CODE),
    Column("stamp", _CODE),
    _required("recipe", JSON),
    _required("guests", JSON),
    Column("remarks", Packed),
    Column("sums", Packed),
    Column("quiet", Packed),
)

# A file in a workspace. See `files.HeldFile`.
held_files = _numbered(
    "held_files",
    _part_of("workspace", "workspaces", index=True),
    _required("name", Words),
    _required("named", Boolean),
    Column("digest", ForeignKey("files.digest"), index=True),
    Column("fault", JSON(none_as_null=True)),
    Column("password", Words),
    _required("came_with", Integer),
    Column("as_at", Date),
    Column("file_group", Integer),
    Column("removed_by", Integer),
    _required("replaced", Boolean),
    # These three are what its last reading showed. See `grouping.Links`.
    Column("unread", Boolean),
    Column("account", Packed),
    Column("links", Packed),
)

# The files that came with a batch, by the names that its results give them.
batch_files = Table(
    "batch_files",
    metadata,
    _part_of("batch", "batches", primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    _required("name", Words),
    _part_of("file", "held_files", index=True),
)

rulebooks = Table(
    "rulebooks",
    metadata,
    Column("digest", _DIGEST, primary_key=True),
    _required("rules", JSON),
    _required("text", Words),
)

# One narrow row for each result: all that the queue shows, filters and sorts by.
results = _numbered(
    "results",
    _required("key_digest", _DIGEST, unique=True),
    _required("key", Words),
    _required("workspace", Integer),
    _part_of("file_group", "file_groups", index=True),
    # The subject that gave it, and the digest of all that the subject was built from.
    _required("subject", Words),
    _required("stamp", _CODE),
    # No subject gives it any more. It is kept for its history.
    _required("ended", Boolean),
    _required("batch", ForeignKey("batches.number", ondelete="CASCADE"), index=True),
    _required("version", Integer),
    _required("revision", Integer),
    Column("check_name", Words),
    Column("kind", Words),
    _required("label", Words),
    _required("headline", Words),
    _required("status", _CODE),
    Column("deadline", Date),
    Column("at_stake", Words),
    Column("currency", Words),
    _required("urgency", _CODE),
    _required("confidential", Boolean),
    _required("change", _CODE),
    _required("review", _CODE),
    # A person's last mark, and the version that they saw. `review` is "open" while it has lapsed.
    Column("mark", _CODE),
    Column("marked_version", Integer),
    _required("search", Words),
    _required("body_digest", _DIGEST),
    _required("outcome_digest", _DIGEST),
    # It holds every column that the queue filters by, so a far page or a search reads no rows.
    Index(
        "ix_results_queue",
        *("confidential", "urgency", "number"),
        *("review", "status", "check_name", "change", "batch"),
        *("workspace", "file_group", "ended", "search"),
    ),
)

versions = Table(
    "versions",
    metadata,
    Column("result", ForeignKey("results.number", ondelete="CASCADE"), primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    _required("batch", ForeignKey("batches.number", ondelete="CASCADE"), index=True),
    _required("body", Packed),
)

# What the current version of a result can be looked up by: findings, questions and documents.
tags = Table(
    "tags",
    metadata,
    Column("result", ForeignKey("results.number", ondelete="CASCADE"), primary_key=True),
    Column("kind", _CODE, primary_key=True),
    Column("value", Words, primary_key=True),
    Index(None, "kind", "value", "result"),
)

answers = Table(
    "answers",
    metadata,
    _part_of("workspace", "workspaces", primary_key=True),
    Column("question", _DIGEST, primary_key=True),
    _required("answer", JSON),
    _required("given_at", Moment),
    _required("given_by", Words),
)

# What a reader made of a note, so that it is read once. `asked` is a digest of reader and question.
readings = Table(
    "readings",
    metadata,
    _part_of("workspace", "workspaces", primary_key=True),
    Column("asked", _DIGEST, primary_key=True),
    _required("question", _DIGEST),
    _required("body", Words),
)

# See `decisions.Correction`.
corrections = Table(
    "corrections",
    metadata,
    _part_of("file", "held_files", primary_key=True),
    Column("key", Words, primary_key=True),
    Column("field", Words, primary_key=True),
    _required("value", Words),
    Column("misread", Words),
    _required("lapsed", Boolean),
)

maps = _numbered("maps", _required("names", JSON))

# Triggers refuse to update or delete these rows, so they hold nothing from a document.
audit = _numbered(
    "audit",
    _required("at", Moment, index=True),
    _required("actor", Words),
    _required("action", _CODE),
    _required("summary", Words),
    Column("result", Integer, index=True),
    Column("version", Integer),
    Column("batch", Integer, index=True),
    Column("input_digest", _DIGEST),
    Column("rulebook_digest", _DIGEST),
    Column("reader", Words),
    _required("confidential", Boolean),
)

# The figures and comments behind an audit entry. They cannot be updated, but a purge deletes them.
audit_details = Table(
    "audit_details",
    metadata,
    Column("entry", ForeignKey("audit.number"), primary_key=True, autoincrement=False),
    _required("details", JSON),
)

users = Table(
    "users",
    metadata,
    Column("name", Words, primary_key=True),
    _required("role", _CODE),
    _required("password_hash", Words),
)

# Sessions and API tokens, by the digest of their secret.
credentials = _numbered(
    "credentials",
    _required("digest", _DIGEST, unique=True),
    _required("user_name", ForeignKey("users.name", ondelete="CASCADE")),
    _required("kind", _CODE),
    _required("expires_at", Moment),
)

sign_in_attempts = _numbered(
    "sign_in_attempts",
    _required("name_digest", _DIGEST),
    _required("address", Words),
    _required("at", Moment),
)
