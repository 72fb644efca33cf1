"""What a workspace holds and has found, for a page, the API or the terminal."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select, update

from tieout.checks.contract import Notice, Remark
from tieout.core.results import STATUSES, Result, Section, Status
from tieout.core.serial import Json
from tieout.pipeline.redact import redact_remark
from tieout.store.batches import Batch
from tieout.store.bodies import dump_remarks, load_outcome, load_remarks, load_result
from tieout.store.database import Store, in_slices
from tieout.store.groups import FileGroup, groups_in, remarks_of
from tieout.store.queue import groups_of_batch
from tieout.store.results import SAME_OUTCOME
from tieout.store.schema import (
    audit,
    audit_details,
    batch_files,
    batches,
    files,
    groups,
    held_files,
    results,
    versions,
)
from tieout.store.sums import tallies_of


class FileShown(NamedTuple):
    """A file of a workspace, with the account of how it was read."""

    number: int
    name: str
    size: int | None
    """In bytes. None for a part of an archive that gave none."""
    group: int | None
    """None until it has been checked, and for one that an earlier release replaced."""
    added_at: datetime
    added_by: str
    batch: int
    """The first batch that brought it."""
    account: Sequence[Json]
    """A line of `tieout inspect` for the file, or for each of its sheets."""


class ResultChange(NamedTuple):
    """What a batch did to one result."""

    number: int
    id: str
    kind: str | None
    change: str
    """"new", "changed" or "resolved"."""
    summary: str
    fields: Sequence[Sequence[Any]]
    """The name, the earlier value and the new value of each field that changed."""
    why: Sequence[str]


class Summary(NamedTuple):
    """The notices and tables that sum up a group's results."""

    notices: Sequence[Notice]
    sections: Sequence[Section]


def files_shown(connection: Connection, workspace: int) -> list[FileShown]:
    first = select(func.min(batch_files.c.batch)).where(batch_files.c.file == held_files.c.number)
    query = select(
        *(held_files.c[name] for name in ("number", "name", "account")),
        held_files.c.file_group.label("group"),
        files.c.size,
        batches.c.saved_at.label("added_at"),
        batches.c.saved_by.label("added_by"),
        batches.c.number.label("batch"),
    )
    query = query.select_from(held_files).outerjoin(files)
    query = query.join(batches, batches.c.number == first.correlate(held_files).scalar_subquery())
    query = query.where(held_files.c.workspace == workspace, held_files.c.removed_by.is_(None))
    rows = connection.execute(query.order_by(held_files.c.number)).mappings()
    return [FileShown(**{**row, "account": json.loads(row["account"] or "[]")}) for row in rows]


def counts_by_workspace(connection: Connection) -> dict[int, dict[Status, int]]:
    """How many results of each status each workspace has, without confidential ones."""
    by = (results.c.workspace, results.c.status)
    query = select(*by, func.count()).where(~results.c.confidential, ~results.c.ended)
    counts: dict[int, dict[Status, int]] = defaultdict(lambda: dict.fromkeys(STATUSES, 0))
    for workspace, status, count in connection.execute(query.group_by(*by)):
        counts[workspace][status] = count
    return counts


def files_by_workspace(connection: Connection) -> Counter[int]:
    query = select(held_files.c.workspace, func.count()).group_by(held_files.c.workspace)
    return Counter(dict(connection.execute(query).all()))


def changes_of(connection: Connection, batch: int, limit: int) -> list[ResultChange]:
    """What a batch did to results, with new results last. Confidential ones are left out."""
    query = select(audit.c.result, audit.c.version, audit.c.summary, audit_details.c.details)
    query = query.add_columns(results.c.label, results.c.kind).select_from(audit)
    query = query.join(results, results.c.number == audit.c.result).outerjoin(audit_details)
    query = query.where(audit.c.batch == batch, audit.c.action == "checked", ~audit.c.confidential)
    query = query.where(audit.c.summary != SAME_OUTCOME)
    rows = connection.execute(query.order_by(audit.c.version == 1, results.c.urgency).limit(limit))
    return [
        ResultChange(
            number=row.result,
            id=row.label,
            kind=row.kind,
            change=details.get("change") or _change_in_summary(row.summary),
            summary=row.summary,
            fields=details.get("changes", ()),
            why=details.get("why", ()),
        )
        for row in rows
        for details in [row.details or {}]
    ]


def _change_in_summary(summary: str) -> str:
    """The kind of change, read from the summary of an audit entry that has no details.

    That is the entry of a first version, or of one whose earlier figures were erased.
    """
    if summary.startswith("New"):
        return "new"
    return "resolved" if "now clear" in summary else "changed"


def results_of(store: Store, numbers: Sequence[int], *, worksheets: bool) -> Iterator[Result]:
    """The current results of these groups, in the order in which they were first made."""
    query = select(results.c.number).where(~results.c.ended)
    with store.reading() as connection:
        wanted = sorted(
            number
            for some in in_slices(numbers)
            for number in connection.scalars(query.where(results.c.file_group.in_(some)))
        )
    current = select(versions.c.body).join(results).where(versions.c.version == results.c.version)
    for some in in_slices(wanted):
        with store.reading() as connection:
            chosen = current.where(results.c.number.in_(some)).order_by(results.c.number)
            bodies = connection.scalars(chosen).all()
        yield from map(load_result if worksheets else load_outcome, bodies)


def summary_of(store: Store, group: FileGroup) -> Summary:
    """A group's summary. Its sums are worked out and stored if they are out of date."""
    with store.reading() as connection:
        remarks = remarks_of(connection, group.number)
        kept = connection.scalar(select(groups.c.sums).filter_by(number=group.number))
        stored = kept or dump_remarks(
            map(redact_remark, tallies_of(connection, group.number).summary())
        )
    if kept is None:
        with store.writing() as connection:
            unmoved = update(groups).filter_by(number=group.number, revision=group.revision)
            connection.execute(unmoved.values(sums=stored))
    parts: list[Remark] = [*remarks, *load_remarks(stored)]
    notices = dict.fromkeys(part for part in parts if isinstance(part, Notice))
    return Summary(list(notices), [part for part in parts if isinstance(part, Section)])


def groups_of(connection: Connection, batch: Batch) -> list[FileGroup]:
    """The groups that a batch bears on."""
    own = set(connection.scalars(groups_of_batch(batch.number)))
    every = groups_in(connection, batch.workspace.number)
    return [group for group in every if group.number in own or batch.for_all_files]
