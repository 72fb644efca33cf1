"""A batch: one change to a workspace, with the options that came with it."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import ColumnElement, Connection, insert, select, update

from tieout.core.errors import NotFound
from tieout.store.columns import now
from tieout.store.recipe import Recipe
from tieout.store.schema import batch_files, batches, workspaces
from tieout.store.workspaces import Workspace

State: TypeAlias = Literal["waiting", "running", "done", "failed"]
UNFINISHED: tuple[State, ...] = ("waiting", "running")


class Batch(NamedTuple):
    """One change to a workspace, and how far its checking has come."""

    number: int
    workspace: Workspace
    label: str
    recipe: Recipe
    for_all_files: bool
    """Whether its options apply to the whole workspace, and not only to its own files' groups."""
    state: State
    saved_at: datetime
    saved_by: str
    files: int
    files_read: int
    counts: dict[str, int]
    """How many results of each status it left in its groups, without confidential ones."""
    changes: dict[str, int]
    """How many of those results it made new, changed or resolved."""
    error: str | None


def add_batch(
    connection: Connection,
    workspace: Workspace,
    recipe: Recipe,
    label: str,
    actor: str,
    *,
    files: int = 0,
    for_all_files: bool = False,
) -> int:
    """Adds a batch in the state "waiting", and returns its number."""
    adding = insert(batches).values(
        workspace=workspace.number,
        label=label,
        recipe=recipe.model_dump(mode="json"),
        for_all_files=for_all_files,
        state="waiting",
        saved_at=now(),
        saved_by=actor,
        files=files,
        files_read=0,
        counts={},
        changes={},
    )
    number: int = connection.execute(adding.returning(batches.c.number)).scalar_one()
    return number


def get_batch(connection: Connection, number: int) -> Batch:
    if found := _batches(connection, batches.c.number == number):
        return found[0]
    raise NotFound(f"There is no batch {number}. It may have been purged.")


def latest_batches(
    connection: Connection, limit: int | None, workspace: int | None = None
) -> list[Batch]:
    """The batches of one workspace or of all, newest first."""
    within = () if workspace is None else (batches.c.workspace == workspace,)
    return _batches(connection, *within, limit=limit)


def batches_with(connection: Connection, file: int) -> list[Batch]:
    """The batches that brought a file, newest first."""
    bringing = select(batch_files.c.batch).filter_by(file=file)
    return _batches(connection, batches.c.number.in_(bringing))


def unfinished_batches(connection: Connection, workspace: int | None = None) -> Sequence[Batch]:
    """The waiting and running batches, oldest first: the order in which they must run."""
    within = () if workspace is None else (batches.c.workspace == workspace,)
    return _batches(connection, batches.c.state.in_(UNFINISHED), *within)[::-1]


def workspace_names(connection: Connection, numbers: Collection[int | None]) -> dict[int, str]:
    """The name of each batch's workspace, by batch number. Purged batches are left out."""
    query = select(batches.c.number, workspaces.c.name).join(workspaces)
    return dict(connection.execute(query.where(batches.c.number.in_(numbers))).all())


def update_batch(connection: Connection, number: int, **values: object) -> None:
    connection.execute(update(batches).where(batches.c.number == number).values(values))


def _batches(
    connection: Connection, *conditions: ColumnElement[bool], limit: int | None = None
) -> list[Batch]:
    query = select(batches, workspaces.c.name).join(workspaces).where(*conditions)
    found = []
    for row in connection.execute(query.order_by(batches.c.number.desc()).limit(limit)):
        values = {name: row._mapping[name] for name in Batch._fields}
        values["workspace"] = Workspace(number=row.workspace, name=row.name)
        values["recipe"] = Recipe.model_validate(row.recipe)
        found.append(Batch(**values))
    return found
