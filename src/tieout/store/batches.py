"""A batch: files that are checked together, with the recipe that says how."""

import hashlib
import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple, TypeAlias

from sqlalchemy import Connection, insert, select, update

from tieout.checks.contract import Notice
from tieout.core.results import Section
from tieout.core.serial import from_stored
from tieout.core.words import counted
from tieout.store import audit
from tieout.store.columns import now
from tieout.store.errors import NotFound
from tieout.store.files import StoredFile
from tieout.store.recipe import Recipe
from tieout.store.schema import batch_files, batches

State: TypeAlias = Literal["waiting", "running", "done", "failed"]
UNFINISHED: tuple[State, ...] = ("waiting", "running")


class Batch(NamedTuple):
    number: int
    label: str
    recipe: Recipe
    state: State
    saved_at: datetime
    saved_by: str
    files: int
    files_read: int
    counts: dict[str, int]
    """By status, without confidential results."""
    notices: list[Notice]
    summary: Sequence[Section]
    error: str | None


def add_batch(
    connection: Connection,
    stored: Sequence[StoredFile],
    recipe: Recipe,
    label: str,
    actor: str,
    saved_at: datetime | None = None,
) -> int:
    """The batch's number, waiting to run. The same files with the same recipe are one batch.

    `saved_at` is for files that were saved before, and must not pass for the latest export.
    """
    recipe_data = recipe.model_dump(mode="json")
    inputs = _digest([list(file) for file in stored])
    fingerprint = _digest([inputs, recipe_data])
    when = saved_at or now()
    fresh = {"state": "waiting", "saved_by": actor, "files_read": 0, "error": None}
    again = update(batches).where(batches.c.fingerprint == fingerprint).values(fresh)
    again = again.values(saved_at=batches.c.saved_at if saved_at else when)
    number: int | None = connection.scalar(again.returning(batches.c.number))
    summary = counted(len(stored), "file") + ("" if number is None else ", saved again")
    if number is None:
        row = {"fingerprint": fingerprint, "label": label, "recipe": recipe_data, "saved_at": when}
        row |= fresh | {"files": len(stored), "counts": {}, "notices": [], "summary": []}
        number = connection.execute(insert(batches).returning(batches.c.number), row).scalar_one()
        members = [{"batch": number, "position": n, **f._asdict()} for n, f in enumerate(stored)]
        if members:
            connection.execute(insert(batch_files), members)
    event = audit.Event(actor, "saved", summary, batch=number, input_digest=inputs)
    audit.record(connection, event)
    return number


def get_batch(connection: Connection, number: int) -> Batch:
    row = connection.execute(select(batches).where(batches.c.number == number)).mappings().first()
    if row is None:
        raise NotFound(f"There is no batch {number}. It may have been purged.")
    return _batch(row)


def latest_batches(connection: Connection, limit: int) -> list[Batch]:
    query = select(batches).order_by(batches.c.saved_at.desc(), batches.c.number.desc())
    return [_batch(row) for row in connection.execute(query.limit(limit)).mappings()]


def unfinished_batches(connection: Connection) -> Sequence[int]:
    """Oldest first, so that a later export has the last word."""
    query = select(batches.c.number).where(batches.c.state.in_(UNFINISHED))
    return connection.scalars(query.order_by(batches.c.saved_at, batches.c.number)).all()


def update_batch(connection: Connection, number: int, **values: object) -> None:
    connection.execute(update(batches).where(batches.c.number == number).values(values))


def _batch(row: Any) -> Batch:
    values = {name: row[name] for name in Batch._fields}
    values["recipe"] = Recipe.model_validate(row["recipe"])
    values["notices"] = [Notice(*notice) for notice in row["notices"]]
    values["summary"] = from_stored(row["summary"])
    return Batch(**values)


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()
