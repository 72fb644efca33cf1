"""The first format."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_FORBIDDEN = (("audit", "UPDATE"), ("audit", "DELETE"), ("audit_details", "UPDATE"))
_REFUSAL = "'the audit trail is append-only'"


def upgrade() -> None:
    _create_tables()
    if op.get_bind().dialect.name == "sqlite":
        _protect_audit_on_sqlite()
    else:
        _protect_audit_on_postgresql()


def _protect_audit_on_sqlite() -> None:
    for table, action in _FORBIDDEN:
        op.execute(
            f"CREATE TRIGGER {table}_no_{action.lower()} BEFORE {action} ON {table} "
            f"BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END"
        )


def _protect_audit_on_postgresql() -> None:
    op.execute(
        "CREATE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql "
        f"AS $$ BEGIN RAISE EXCEPTION {_REFUSAL}; END $$"
    )
    for table, action in (*_FORBIDDEN, ("audit", "TRUNCATE")):
        op.execute(
            f"CREATE TRIGGER {table}_no_{action.lower()} BEFORE {action} ON {table} "
            "EXECUTE FUNCTION refuse_audit_change()"
        )


def _create_tables() -> None:
    op.create_table(
        "answers",
        sa.Column("question", sa.String(64), nullable=False),
        sa.Column("answer", sa.JSON(), nullable=False),
        sa.Column("given_at", sa.DateTime(), nullable=False),
        sa.Column("given_by", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("question", name="pk_answers"),
    )
    op.create_table(
        "audit",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("action", sa.String(40), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("result", sa.Integer(), nullable=True),
        sa.Column("version", sa.Integer(), nullable=True),
        sa.Column("batch", sa.Integer(), nullable=True),
        sa.Column("input_digest", sa.String(64), nullable=True),
        sa.Column("rulebook_digest", sa.String(64), nullable=True),
        sa.Column("reader", sa.Text(), nullable=True),
        sa.Column("confidential", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("number", name="pk_audit"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_audit_at", "audit", ["at"])
    op.create_index("ix_audit_result", "audit", ["result"])
    op.create_table(
        "batches",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("fingerprint", sa.String(64), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("recipe", sa.JSON(), nullable=False),
        sa.Column("state", sa.String(40), nullable=False),
        sa.Column("saved_at", sa.DateTime(), nullable=False),
        sa.Column("saved_by", sa.Text(), nullable=False),
        sa.Column("files", sa.Integer(), nullable=False),
        sa.Column("files_read", sa.Integer(), nullable=False),
        sa.Column("counts", sa.JSON(), nullable=False),
        sa.Column("notices", sa.JSON(), nullable=False),
        sa.Column("summary", sa.JSON(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("number", name="pk_batches"),
        sa.UniqueConstraint("fingerprint", name="uq_batches_fingerprint"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "files",
        sa.Column("digest", sa.String(64), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("stored_at", sa.DateTime(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_files"),
    )
    op.create_table(
        "maps",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("names", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("number", name="pk_maps"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "pages",
        sa.Column("digest", sa.String(64), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_pages"),
    )
    op.create_table(
        "rulebooks",
        sa.Column("digest", sa.String(64), nullable=False),
        sa.Column("rules", sa.JSON(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_rulebooks"),
    )
    op.create_table(
        "sign_in_attempts",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("name_digest", sa.String(64), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("number", name="pk_sign_in_attempts"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "users",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.String(40), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_users"),
    )
    op.create_table(
        "audit_details",
        sa.Column("entry", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["entry"], ["audit.number"], name="fk_audit_details_entry"),
        sa.PrimaryKeyConstraint("entry", name="pk_audit_details"),
    )
    op.create_table(
        "batch_files",
        sa.Column("batch", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("named", sa.Boolean(), nullable=False),
        sa.Column("digest", sa.String(64), nullable=True),
        sa.Column("fault", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(
            ["batch"], ["batches.number"], name="fk_batch_files_batch", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["digest"], ["files.digest"], name="fk_batch_files_digest"),
        sa.PrimaryKeyConstraint("batch", "position", name="pk_batch_files"),
    )
    op.create_index("ix_batch_files_digest", "batch_files", ["digest"])
    op.create_table(
        "corrections",
        sa.Column("file", sa.String(64), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("field", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["file"], ["files.digest"], name="fk_corrections_file", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("file", "key", "field", name="pk_corrections"),
    )
    op.create_table(
        "credentials",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("digest", sa.String(64), nullable=False),
        sa.Column("user_name", sa.Text(), nullable=False),
        sa.Column("kind", sa.String(40), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_name"], ["users.name"], name="fk_credentials_user_name", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name="pk_credentials"),
        sa.UniqueConstraint("digest", name="uq_credentials_digest"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "results",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("key_digest", sa.String(64), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("batch", sa.Integer(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("check_name", sa.Text(), nullable=True),
        sa.Column("kind", sa.Text(), nullable=True),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("headline", sa.Text(), nullable=False),
        sa.Column("status", sa.String(40), nullable=False),
        sa.Column("deadline", sa.Date(), nullable=True),
        sa.Column("at_stake", sa.Text(), nullable=True),
        sa.Column("currency", sa.Text(), nullable=True),
        sa.Column("urgency", sa.String(40), nullable=False),
        sa.Column("confidential", sa.Boolean(), nullable=False),
        sa.Column("change", sa.String(40), nullable=False),
        sa.Column("review", sa.String(40), nullable=False),
        sa.Column("search", sa.Text(), nullable=False),
        sa.Column("body_digest", sa.String(64), nullable=False),
        sa.Column("outcome_digest", sa.String(64), nullable=False),
        sa.ForeignKeyConstraint(
            ["batch"], ["batches.number"], name="fk_results_batch", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name="pk_results"),
        sa.UniqueConstraint("key_digest", name="uq_results_key_digest"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_results_batch", "results", ["batch"])
    op.create_index(
        "ix_results_queue",
        "results",
        [
            "confidential",
            "urgency",
            "number",
            "review",
            "status",
            "check_name",
            "change",
            "batch",
            "search",
        ],
    )
    op.create_table(
        "tags",
        sa.Column("result", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(40), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["result"], ["results.number"], name="fk_tags_result", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("result", "kind", "value", name="pk_tags"),
    )
    op.create_index("ix_tags_kind_value_result", "tags", ["kind", "value", "result"])
    op.create_table(
        "versions",
        sa.Column("result", sa.Integer(), nullable=False),
        sa.Column("version", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("batch", sa.Integer(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["batch"], ["batches.number"], name="fk_versions_batch", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["result"], ["results.number"], name="fk_versions_result", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("result", "version", name="pk_versions"),
    )
    op.create_index("ix_versions_batch", "versions", ["batch"])
