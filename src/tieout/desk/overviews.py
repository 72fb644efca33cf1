"""Gathers what a workspace's overview shows: its counts, open questions and summary."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select

from tieout.core.questions import TABLE
from tieout.core.results import STATUSES, Result, Section
from tieout.desk.questions import AskedNote, notes_of
from tieout.store.batches import unfinished_batches
from tieout.store.database import Store
from tieout.store.groups import groups_in
from tieout.store.overview import Summary, files_by_workspace, summary_of
from tieout.store.queue import QueueRow, StoredCase, first_matching, tagged, with_results
from tieout.store.results import NEEDS_A_PERSON
from tieout.store.schema import batches, results
from tieout.store.workspaces import Workspace, all_workspaces

_MOST_ASKED = 10
_MOST_STUBS = 200
_NAME_FIELDS = ("patron_name", "payer_name")


class WorkspaceCounts(NamedTuple):
    """A workspace's results, counted without the confidential ones."""

    workspace: Workspace
    checks: list[str]
    files: int
    counts: Counter[str]
    """How many results have each status."""
    waiting: int
    """How many results need a person, and are not yet marked."""
    changed_at: datetime | None
    busy: bool
    """Whether a batch is waiting or running."""


class TableQuestion(NamedTuple):
    """An open question about a table, with how many results it holds up."""

    case: QueueRow
    result: Result
    note: AskedNote
    holds_up: int
    """How many other results wait for its answer."""


def workspace_counts(
    connection: Connection, only: Workspace | None = None
) -> list[WorkspaceCounts]:
    """The counts of each workspace, or of `only` one. The latest changed come first."""
    by = (results.c.workspace, results.c.check_name, results.c.status, results.c.review)
    query = select(*by, func.count()).where(~results.c.confidential, ~results.c.ended)
    query = query.filter_by(workspace=only.number) if only else query
    checks: defaultdict[int, set[str]] = defaultdict(set)
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    waiting: Counter[int] = Counter()
    for number, check, status, review, count in connection.execute(query.group_by(*by)):
        checks[number].update([check] if check else ())
        counts[number][status] += count
        waiting[number] += count * (review == "open" and status in NEEDS_A_PERSON)
    latest = select(batches.c.workspace, func.max(batches.c.saved_at)).group_by(batches.c.workspace)
    changed = dict(connection.execute(latest).all())
    files = files_by_workspace(connection)
    busy = {batch.workspace.number for batch in unfinished_batches(connection)}
    found = [
        WorkspaceCounts(
            workspace=workspace,
            checks=sorted(checks[number]),
            files=files[number],
            counts=Counter({s: counts[number][s] for s in STATUSES if counts[number][s]}),
            waiting=waiting[number],
            changed_at=changed.get(number),
            busy=number in busy,
        )
        for workspace in ([only] if only else all_workspaces(connection))
        for number in [workspace.number]
    ]
    return sorted(found, key=lambda s: (s.changed_at is None, s.changed_at), reverse=True)


def table_questions(connection: Connection, workspace: Workspace) -> list[TableQuestion]:
    undecided = (*_shown_in(workspace), results.c.status == "undecided")
    rows = first_matching(connection, _MOST_ASKED, *undecided, results.c.kind == TABLE)
    counting = select(func.count()).select_from(results).where(*undecided, results.c.kind != TABLE)
    return [
        TableQuestion(case, result, note, connection.execute(asking).scalar_one())
        for case, result in with_results(connection, rows)
        for note in notes_of(result)[:1]
        for asking in [counting.where(tagged("question", [note.reading.question.id]))]
    ]


def unread_files(connection: Connection, workspace: Workspace) -> list[StoredCase]:
    """The results that say why a file or a table, and not one subject, could not be checked."""
    unread = (results.c.status == "unreadable", results.c.kind.is_(None))
    rows = first_matching(connection, _MOST_ASKED, *_shown_in(workspace), *unread)
    return with_results(connection, rows)


def _shown_in(workspace: Workspace) -> tuple[ColumnElement[bool], ...]:
    return results.c.workspace == workspace.number, ~results.c.confidential, ~results.c.ended


def unclassed_earnings(connection: Connection, workspace: Workspace) -> list[str]:
    """The labels of stubs' earnings lines that neither tieout nor the map gives a class."""
    own = (results.c.workspace == workspace.number, results.c.kind == "stub", ~results.c.ended)
    stubs = with_results(connection, first_matching(connection, _MOST_STUBS, *own))
    lines = (row.cells for _, stub in stubs for part in stub.sections for row in part.rows)
    return sorted({str(cells[0]) for cells in lines if cells[1:2] == ("unclassed",)})


def summary_of_workspace(store: Store, workspace: Workspace, latest: int | None = None) -> Summary:
    """The summary of all a workspace's groups, or of the `latest` few."""
    with store.reading() as connection:
        groups = sorted(groups_in(connection, workspace.number), key=lambda group: -group.batch)
    parts = [summary_of(store, group) for group in sorted(groups[:latest])]
    notices = dict.fromkeys(notice for part in parts for notice in part.notices)
    return Summary(list(notices), _lists_joined([s for part in parts for s in part.sections]))


def _lists_joined(sections: Sequence[Section]) -> list[Section]:
    """Joins the sections that have the same name and columns. Other namesakes get a number."""
    joined: dict[object, Section] = {}
    for position, section in enumerate(sections):
        first = joined.get(section.name)
        if first and first.columns == section.columns:
            note = first.note if first.rows else section.note
            joined[section.name] = first._replace(rows=(*first.rows, *section.rows), note=note)
        elif first:
            joined[position] = section._replace(name=f"{section.name}{position}")
        else:
            joined[section.name or position] = section
    return list(joined.values())


def name_on(result: Result) -> str | None:
    """The name of the person whom a result is about, unless its id gives that already."""
    names = (result.fields.get(field) for field in _NAME_FIELDS)
    return next((n for n in names if isinstance(n, str) and n and n not in result.id), None)
