"""Previews what other options would do to a workspace's results. Nothing is saved."""

from collections import Counter
from typing import NamedTuple

from sqlalchemy import Connection, select

from tieout.core.results import Result
from tieout.store.batches import Batch
from tieout.store.bodies import StoredResult, load_body
from tieout.store.changing import check_settings
from tieout.store.columns import now
from tieout.store.database import Store
from tieout.store.decisions import answers_in, corrections_in
from tieout.store.opening import Opener
from tieout.store.outcomes import difference, same_outcome
from tieout.store.overview import ResultChange
from tieout.store.placing import Placing
from tieout.store.queue import LARGEST_NUMBER
from tieout.store.recipe import Recipe
from tieout.store.results import NEEDS_A_PERSON
from tieout.store.schema import results, versions
from tieout.store.workspaces import Workspace

_CHANGES_LISTED = 50


class Preview(NamedTuple):
    """How many results other options would change, and some of them."""

    changes: dict[str, int]
    """How many results would be new, changed, resolved and unchanged."""
    listed: list[ResultChange]
    """The first few changes. A new result has the number 0."""


def try_options(store: Store, workspace: Workspace, recipe: Recipe) -> Preview:
    """What the options would change if given for all files. Confidential results are left out."""
    opener = Opener(store, workspace.number)
    with store.reading() as connection:
        check_settings(connection, workspace, recipe)
        placing = Placing(connection, _unsaved_batch(workspace, recipe), opener)
        answers = answers_in(connection, workspace.number)
        corrections = corrections_in(connection, workspace.number)
    disturbed = placing.settle()
    numbers = {stored.number for group in disturbed for stored in placing.before(group)}
    query = select(results.c.key, results.c.number).where(~results.c.ended, ~results.c.confidential)
    with store.reading() as connection:
        rows = connection.execute(
            query.add_columns(results.c.file_group).filter_by(workspace=workspace.number)
        ).all()
    before = {row.key: row.number for row in rows if row.file_group in numbers}
    counts = Counter(new=0, changed=0, resolved=0, unchanged=len(rows) - len(before))
    listed: list[ResultChange] = []

    def count(number: int, result: Result | None) -> None:
        with store.reading() as connection:
            changed = _compared(number, _current(connection, number), result)
        counts[changed.change if changed else "unchanged"] += 1
        listed.extend([changed] if changed and len(listed) < _CHANGES_LISTED else [])

    for group in disturbed:
        own = {file.number for file in group.files}
        opened = opener.open(group, [c for c in corrections if c.file in own])
        for result in opened.results(opened.subjects, answers):
            if not result.confidential:
                count(before.pop(result.key, 0), result)
    for number in before.values():
        count(number, None)
    return Preview(dict(counts), listed)


def _unsaved_batch(workspace: Workspace, recipe: Recipe) -> Batch:
    """A batch that is never stored, and comes after every real one."""
    return Batch(
        number=LARGEST_NUMBER,
        workspace=workspace,
        label="",
        recipe=recipe,
        for_all_files=True,
        state="waiting",
        saved_at=now(),
        saved_by="",
        files=0,
        files_read=0,
        counts={},
        changes={},
        error=None,
    )


def _current(connection: Connection, number: int) -> StoredResult | None:
    query = select(versions.c.body).join(results).where(versions.c.version == results.c.version)
    body = connection.scalar(query.where(results.c.number == number))
    return body and load_body(body)


def _compared(
    number: int, earlier: StoredResult | None, result: Result | None
) -> ResultChange | None:
    """The change to a result, or None for the same outcome. `result` is None if it would end."""
    fields: list[list[object]] = []
    if earlier and result:
        if same_outcome(earlier, result):
            return None
        summary, details = difference(earlier, result)
        fields = details["changes"]
    shown = result or (earlier and earlier.result)
    if not shown:
        return None
    if earlier is None:
        change, summary = "new", f"New: {shown.status}"
    else:
        solved = result is None or result.status == "clear"
        change = "resolved" if solved and earlier.result.status in NEEDS_A_PERSON else "changed"
        summary = summary if result else f"Was {shown.status}, and is no longer reported"
    return ResultChange(
        number=number,
        id=shown.id,
        kind=shown.kind,
        change=change,
        summary=summary,
        fields=fields,
        why=(),
    )
