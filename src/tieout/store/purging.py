"""Removes old files from every workspace, with every trace of them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from tieout.core.dates import add_months
from tieout.core.errors import UsageError
from tieout.core.words import counted
from tieout.intake.dates import parse_date
from tieout.store import audit, schema
from tieout.store.changing import drop_workspace, remove_files, work_up_to
from tieout.store.database import Store, in_slices
from tieout.store.erasing import erase_files
from tieout.store.files import HeldFile, drop_unheld, files_in
from tieout.store.overview import results_of
from tieout.store.results import key_digest
from tieout.store.workspaces import Workspace, all_workspaces

# A bare "m" is left out: it may mean minutes or months.
_AGE = re.compile(r"([0-9]{1,5})\s*(?:(d|days?|)|(w|wks?|weeks?)|(mos?|months?)|(y|yrs?|years?))")


class Purged(NamedTuple):
    """How much a purge removed, and how much it had to keep."""

    batches: int
    results: int
    files: int
    kept: int
    """How many old files stay, because results rest on them together with newer files."""

    def __str__(self) -> str:
        batches = counted(self.batches, "batch", "batches")
        return f"{batches}, {counted(self.results, 'result')} and {counted(self.files, 'file')}"


def cutoff(older_than: str, now: datetime) -> datetime:
    """The moment that an age or a date stands for. Months and years are the calendar's."""
    try:
        if age := _AGE.fullmatch(older_than.strip().lower()):
            return _ago(age, now)
        moment = datetime.combine(parse_date(older_than), time(), now.tzinfo)
    except (ValueError, OverflowError) as error:
        raise UsageError(
            f'--older-than reads like 90d, 12w, 6mo, 5y or YYYY-MM-DD, not "{older_than}".'
        ) from error
    if moment > now:
        raise UsageError(f"--older-than {older_than} is in the future. 0d purges everything.")
    return moment


def _ago(age: re.Match[str], now: datetime) -> datetime:
    count, _, weeks, months, years = age.groups()
    if months or years:
        day = add_months(now.date(), -int(count) * (12 if years else 1))
        return datetime.combine(day, now.timetz())
    return now - timedelta(int(count) * (7 if weeks else 1))


def purge(store: Store, before: datetime, actor: str, *, dry_run: bool = False) -> Purged:
    """Removes the files last added before a time, except those that newer results rest on."""
    with store.reading() as connection:
        workspaces = all_workspaces(connection)
    parts = [_purge(store, workspace, before, actor, dry_run) for workspace in workspaces]
    purged = Purged(
        batches=sum(part.batches for part in parts),
        results=sum(part.results for part in parts),
        files=sum(part.files for part in parts),
        kept=sum(part.kept for part in parts),
    )
    if not dry_run:
        with store.writing() as connection:
            # A file that is newer may be part of an upload still under way.
            drop_unheld(connection, schema.files.c.stored_at < before)
            summary = f"Purged {purged}, saved before {before:%Y-%m-%d %H:%M} UTC"
            audit.record(connection, audit.Event(actor, "purged", summary))
        store.wipe_free_space()
    return purged


def _purge(
    store: Store, workspace: Workspace, before: datetime, actor: str, dry_run: bool
) -> Purged:
    number = workspace.number
    with store.claim(number, "batches"), store.claim(number, "results"):
        with store.reading() as connection:
            old, newer = _old_and_newer(connection, number, before)
        doomed, keys = _unneeded(store, old, newer)
        with store.writing() as connection, connection.begin_nested() as trial:
            results = _delete_results(connection, number, keys, doomed)
            erase_files(connection, number, doomed)
            batches = _delete_batches(connection, number, before)
            if dry_run:
                trial.rollback()
    # What stays of a group that lost files must still be what one run over its files gives.
    going = {file.number for file in doomed}
    shrunk = {file.file_group for file in doomed} - {None}
    if not dry_run and any(f.file_group in shrunk for f in (*old, *newer) if f.number not in going):
        with store.writing() as connection:
            batch = remove_files(connection, workspace, (), actor)
        work_up_to(store, batch)
    return Purged(batches=batches, results=results, files=len(doomed), kept=len(old) - len(doomed))


def _old_and_newer(
    connection: Connection, workspace: int, before: datetime
) -> tuple[list[HeldFile], list[HeldFile]]:
    batches = schema.batches
    query = select(schema.batch_files.c.file).join(batches).filter_by(workspace=workspace)
    fresh = set(connection.scalars(query.where(batches.c.saved_at >= before)))
    files = files_in(connection, workspace)
    return [f for f in files if f.number not in fresh], [f for f in files if f.number in fresh]


def _unneeded(
    store: Store, old: Sequence[HeldFile], newer: Sequence[HeldFile]
) -> tuple[list[HeldFile], list[str]]:
    """The old files that no result shares with a file that stays, and the keys of their results.

    Without last year's receipts, this year's accounts would be behind.
    """
    mixed = {file.file_group for file in old} & {file.file_group for file in newer}
    keys: defaultdict[frozenset[str], list[str]] = defaultdict(list)
    for result in results_of(store, list(filter(None, mixed)), worksheets=False):
        keys[frozenset(result.sources)].append(result.key)
    names = {file.name for file in old}
    while needed := {name for cited in keys if cited - names for name in cited} & names:
        names -= needed
    theirs = [key for cited, some in keys.items() if cited and cited <= names for key in some]
    return [file for file in old if file.name in names], theirs


def _delete_results(
    connection: Connection, workspace: int, keys: Sequence[str], files: Sequence[HeldFile]
) -> int:
    """Deletes the results with these keys, and the groups that have no file but these.

    Returns how many results went.
    """
    results, going = schema.results, {file.number for file in files}
    staying = {f.file_group for f in files_in(connection, workspace) if f.number not in going}
    emptied = [number for number in {file.file_group for file in files} - staying if number]
    gone = 0
    for some in in_slices([key_digest(workspace, key) for key in keys]):
        gone += connection.execute(delete(results).where(results.c.key_digest.in_(some))).rowcount
    for numbers in in_slices(emptied):
        gone += connection.execute(
            delete(results).where(results.c.file_group.in_(numbers))
        ).rowcount
        connection.execute(delete(schema.groups).where(schema.groups.c.number.in_(numbers)))
    return gone


def _delete_batches(connection: Connection, workspace: int, before: datetime) -> int:
    """Deletes old versions, and the old batches that nothing then uses. Returns how many batches.

    A workspace that is left with no file and no newer batch goes too.
    """
    batches, versions, results = schema.batches, schema.versions, schema.results
    own = select(batches.c.number).filter_by(workspace=workspace)
    old = own.where(batches.c.saved_at < before)
    if not files_in(connection, workspace) and connection.scalar(own.except_(old)) is None:
        gone = len(connection.scalars(own).all())
        if gone:
            drop_workspace(connection, workspace)
        return gone
    # A case that lives on keeps people's comments, and loses the figures of its old versions.
    shown = select(results).where(results.c.number == versions.c.result)
    shown = shown.where(
        (results.c.version == versions.c.version) | (results.c.marked_version == versions.c.version)
    )
    connection.execute(delete(versions).where(versions.c.batch.in_(old), ~shown.exists()))
    trail, details = schema.audit, schema.audit_details
    entries = select(trail.c.number).where(trail.c.batch.in_(old))
    entries = entries.where(trail.c.action.not_in(audit.WITH_COMMENTS))
    connection.execute(delete(details).where(details.c.entry.in_(entries)))
    users = (schema.batch_files, versions, results)
    unused = (~select(t).where(t.c.batch == batches.c.number).exists() for t in users)
    spent = batches.c.workspace == workspace, batches.c.saved_at < before, ~batches.c.for_all_files
    return connection.execute(delete(batches).where(*spent, *unused)).rowcount
