"""The changes that can be made to a workspace. Each but deletion makes a waiting batch."""

import hashlib
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from tieout.core.errors import NotFound, Unreadable, UsageError
from tieout.core.evidence import file_name
from tieout.core.words import counted, some_of
from tieout.intake.sources import Source
from tieout.pipeline.options import context_of
from tieout.store import audit, schema
from tieout.store.batches import (
    Batch,
    add_batch,
    batches_with,
    get_batch,
    latest_batches,
    unfinished_batches,
    update_batch,
)
from tieout.store.database import Store
from tieout.store.engines import StoreFailed
from tieout.store.erasing import REMOVAL, erase_orphaned_details, label_of
from tieout.store.files import (
    Arrival,
    HeldFile,
    drop_files,
    files_in,
    files_of,
    hold,
    password_for,
    read_file,
    store_files,
    update_file,
)
from tieout.store.groups import groups_in
from tieout.store.recipe import Recipe, in_force
from tieout.store.refreshing import Refresh
from tieout.store.workspaces import Workspace, checked_name, ensure_workspace, find_workspace


class Addition(NamedTuple):
    """What adding files to a workspace did."""

    batch: Batch
    new_files: int
    """How many of the files the workspace did not hold already."""
    unopened: Sequence[Unreadable]
    """The paths that could not be opened. They are no part of the workspace."""


def add_files(
    store: Store,
    name: str,
    sources: Iterable[Source],
    recipe: Recipe,
    actor: str,
    passwords: Sequence[str] = (),
) -> Addition:
    """Stores files and makes their batch, and the workspace if there is none.

    A wrong option is refused before any file is stored.
    """
    with store.reading() as connection:
        check_settings(connection, find_workspace(connection, checked_name(name)), recipe)
    arrivals, unopened = store_files(store, sources, passwords)
    with store.writing() as connection:
        workspace = ensure_workspace(connection, name)
        held = len(files_in(connection, workspace.number))
        batch = list_files(connection, workspace, arrivals, recipe, actor)
        return Addition(batch, len(files_in(connection, workspace.number)) - held, unopened)


def list_files(
    connection: Connection,
    workspace: Workspace,
    arrivals: Sequence[Arrival],
    recipe: Recipe,
    actor: str,
) -> Batch:
    """Makes a batch of files whose bytes are in the store already."""
    label = label_of([arrival.name for arrival in arrivals])
    number = add_batch(connection, workspace, recipe, label, actor, files=len(arrivals))
    hold(connection, workspace.number, number, arrivals, recipe.as_at)
    digests = "".join(sorted(arrival.digest or "" for arrival in arrivals))
    event = audit.Event(
        actor,
        "saved",
        counted(len(arrivals), "file"),
        batch=number,
        input_digest=hashlib.sha256(digests.encode()).hexdigest(),
    )
    audit.record(connection, event)
    return get_batch(connection, number)


def check_again(
    connection: Connection,
    workspace: Workspace,
    files: Sequence[HeldFile],
    recipe: Recipe,
    actor: str,
) -> Batch:
    """Makes a batch that gives options to the groups of some files that the workspace holds."""
    arrivals = [
        Arrival(name=f.name, named=f.named, digest=f.digest, fault=f.fault)
        for f in files
        if not f.replaced
    ]
    return list_files(connection, workspace, arrivals, recipe, actor)


def change_options(
    store: Store, name: str, recipe: Recipe, actor: str, passwords: Sequence[str] = ()
) -> Batch:
    """Makes a batch whose options apply to all the workspace's files, and to those to come."""
    with store.reading() as connection:
        found = find_workspace(connection, checked_name(name))
        check_settings(connection, found, recipe)
        files = files_in(connection, found.number) if found and passwords else []
    opening = {
        file.number: password_for(read_file(store, file), passwords)
        for file in files
        if file.digest and not file.password
    }
    with store.writing() as connection:
        for number in filter(opening.get, opening):
            update_file(connection, number, password=opening[number])
        workspace = ensure_workspace(connection, name)
        number = add_batch(connection, workspace, recipe, "Options", actor, for_all_files=True)
        event = audit.Event(
            actor=actor,
            action="saved",
            summary="Options for all files",
            details=recipe.shown(),
            batch=number,
        )
        audit.record(connection, event)
        return get_batch(connection, number)


def dates_given(connection: Connection, workspace: Workspace) -> list[date]:
    """The as-at dates and the ends of periods that its batches came with, latest first."""
    batches = latest_batches(connection, None, workspace.number)
    days = {day for batch in batches if batch.state != "failed" for day in batch.recipe.days}
    return sorted(days, reverse=True)


def correct_date(
    connection: Connection, workspace: Workspace, wrong: date, right: date, now: Recipe, actor: str
) -> Batch:
    """Replaces a mistyped date in every batch, and makes a batch that checks everything again.

    `now` supplies today's date and the reader.
    """
    if wrong not in (given := dates_given(connection, workspace)):
        raise UsageError(
            f'The workspace "{workspace.name}" was never given the date {wrong}. '
            + (f"It has {some_of(map(str, given))}." if given else "It has no dates.")
        )
    for batch in latest_batches(connection, None, workspace.number):
        if wrong in batch.recipe.days:
            recipe = batch.recipe.redated(wrong, right)
            update_batch(connection, batch.number, recipe=recipe.model_dump(mode="json"))
            for file in files_of(connection, batch.number):
                days = (other.recipe.as_at for other in batches_with(connection, file.number))
                update_file(connection, file.number, as_at=min(filter(None, days), default=None))
    label = f"Date corrected from {wrong} to {right}"
    number = add_batch(connection, workspace, now, label, actor, for_all_files=True)
    audit.record(connection, audit.Event(actor, "saved", label, batch=number))
    return get_batch(connection, number)


def check_settings(connection: Connection, workspace: Workspace | None, recipe: Recipe) -> None:
    """Refuses settings that suit neither the recipe's own rulebooks nor those in force."""
    earlier = [options_for_all(connection, workspace, recipe)]
    if workspace and recipe.settings:
        earlier += [group.recipe for group in groups_in(connection, workspace.number)]
    refusals = []
    for books in dict.fromkeys((other.rulebooks, other.own_rulebooks) for other in earlier):
        chosen = Recipe(today=recipe.today, rulebooks=books[0], own_rulebooks=books[1])
        try:
            context_of(chosen.then(recipe).options())
        except UsageError as error:
            refusals.append(error)
        else:
            return
    raise refusals[0]


def options_for_all(connection: Connection, workspace: Workspace | None, now: Recipe) -> Recipe:
    """The options that a new group would start from."""
    batches = latest_batches(connection, None, workspace.number) if workspace else []
    given = [b.recipe for b in reversed(batches) if b.for_all_files and b.state != "failed"]
    return in_force([*given, Recipe(today=now.today, reader=now.reader)])


def find_file(connection: Connection, workspace: Workspace, name: str) -> HeldFile:
    """The file with that name, or with that last part of a name if only one file has it."""
    files = files_in(connection, workspace.number)
    wanted = name.replace("\\", "/")
    found = [file for file in files if file.name.replace("\\", "/") == wanted] or [
        file for file in files if file_name(file.name) == wanted
    ]
    if len(found) > 1:
        raise UsageError(f'"{name}" may be {some_of(f.name for f in found)}. Give the whole name.')
    if not found:
        raise NotFound(
            f'The workspace "{workspace.name}" has no file "{name}". '
            "`tieout workspace show` lists its files."
        )
    return found[0]


def remove_files(
    connection: Connection, workspace: Workspace, files: Sequence[HeldFile], actor: str
) -> Batch:
    """Makes a batch that checks the workspace without these files, and then erases them."""
    number = add_batch(connection, workspace, Recipe(today=date.today()), REMOVAL, actor)
    for file in files:
        update_file(connection, file.number, removed_by=number)
    summary = f'Removed a file from the workspace "{workspace.name}"'
    events = (
        audit.Event(actor, "removed", summary, batch=number, input_digest=f.digest) for f in files
    )
    audit.record(connection, *events)
    return get_batch(connection, number)


def delete_workspace(store: Store, workspace: Workspace, actor: str) -> None:
    """Deletes a workspace's files, results and decisions. Audit entries stay, without details."""
    with store.claim(workspace.number, "batches"), store.claim(workspace.number, "results"):
        with store.writing() as connection:
            files = files_in(connection, workspace.number)
            drop_workspace(connection, workspace.number)
            summary = (
                f'Deleted the workspace "{workspace.name}", with {counted(len(files), "file")}'
            )
            audit.record(connection, audit.Event(actor, "deleted", summary))
        store.wipe_free_space()


def drop_workspace(connection: Connection, number: int) -> None:
    own = select(schema.batches.c.number).filter_by(workspace=number)
    entries = select(schema.audit.c.number).where(schema.audit.c.batch.in_(own))
    details = schema.audit_details
    connection.execute(delete(details).where(details.c.entry.in_(entries)))
    drop_files(connection, files_in(connection, number))
    connection.execute(delete(schema.workspaces).filter_by(number=number))
    erase_orphaned_details(connection)


def work_up_to(store: Store, batch: Batch) -> Batch:
    """Runs the batch now, after any that wait before it. Raises its error if it fails."""
    with store.claim(batch.workspace.number, "batches"):
        finish_batches(store, batch.workspace, before=batch.number)
        if waiting := still_waiting(store, batch):
            Refresh(store, waiting).run()
    with store.reading() as connection:
        return get_batch(connection, batch.number)


def still_waiting(store: Store, batch: Batch) -> Batch | None:
    """The batch if it has yet to run, or None if the desk's worker has done it.

    Raises its error if it failed there.
    """
    with store.reading() as connection:
        batch = get_batch(connection, batch.number)
    if batch.state == "failed":
        raise UsageError(batch.error)
    return None if batch.state == "done" else batch


def finish_batches(store: Store, workspace: Workspace, before: int | None = None) -> None:
    """Runs the unfinished batches, oldest first. One that fails keeps its error and stops no other.

    The caller holds the claim on batches.
    """
    with store.reading() as connection:
        waiting = unfinished_batches(connection, workspace.number)
    for batch in (batch for batch in waiting if before is None or batch.number < before):
        try:
            Refresh(store, batch).run()
        except StoreFailed:
            raise
        except Exception:
            continue
