"""Deletes files from a workspace, with every trace of them in its history."""

import re
from collections.abc import Collection, Sequence
from itertools import takewhile

from sqlalchemy import Connection, case, delete, select, tuple_, update

from tieout.core.evidence import file_name
from tieout.core.words import counted
from tieout.store.audit import WITH_COMMENTS
from tieout.store.batches import Batch, update_batch
from tieout.store.bodies import encode, load_result
from tieout.store.database import in_slices
from tieout.store.files import HeldFile, drop_files, files_of
from tieout.store.results import is_ending, question_ids
from tieout.store.schema import (
    answers,
    audit,
    audit_details,
    batch_files,
    held_files,
    readings,
    results,
    tags,
    versions,
)

REMOVAL = "Files removed"


def label_of(names: Sequence[str]) -> str:
    """A batch's label: the folder that its files share, or else the first file's name."""
    if len(names) <= 1:
        return file_name(names[0]) if names else "No files"
    levels = zip(*(name.replace("\\", "/").split("/")[:-1] for name in names), strict=False)
    shared: list[str] = [
        level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels)
    ]
    if shared and shared[-1].strip("."):
        return shared[-1]
    return f"{file_name(names[0])} and {counted(len(names) - 1, 'other')}"


def withdraw(connection: Connection, batch: Batch, *, files_too: bool) -> None:
    """Undoes a failed batch: cancels its removals and, with `files_too`, drops its new files."""
    connection.execute(
        update(held_files).filter_by(removed_by=batch.number).values(removed_by=None)
    )
    if files_too:
        brought = files_of(connection, batch.number)
        connection.execute(delete(batch_files).filter_by(batch=batch.number))
        listed = select(batch_files.c.file).join(held_files)
        wanted = set(connection.scalars(listed.filter_by(workspace=batch.workspace.number)))
        drop_files(connection, [file for file in brought if file.number not in wanted])


def erase(connection: Connection, batch: Batch, files: Sequence[HeldFile]) -> None:
    """Erases the files that a batch removes, once it has made the results again without them."""
    connection.execute(delete(results).where(results.c.batch == batch.number, results.c.ended))
    erase_files(connection, batch.workspace.number, files)


def erase_files(connection: Connection, workspace: int, files: Sequence[HeldFile]) -> None:
    """Erases files, with the versions, answers and audit details that rest on them.

    No current result may cite them.
    """
    listings = [
        row
        for some in in_slices([file.number for file in files])
        for row in connection.execute(select(batch_files).where(batch_files.c.file.in_(some)))
    ]
    names = {file.name for file in files} | {row.name for row in listings}
    quoted = b"|".join(re.escape(encode(name)[1:-1]) for name in names)
    citing = re.compile(rb"(?<![^\"\s:(])(?:%b)(?![\w/])" % quoted if names else b"(?!)")
    once_asked = _erase_versions(connection, workspace, citing)
    _erase_decisions(connection, workspace, once_asked)
    drop_files(connection, files)
    for number in {row.batch for row in listings}:
        left = [file.name for file in files_of(connection, number)]
        update_batch(connection, number, label=label_of(left), files=len(left))
        entries = select(audit_details).join(audit).where(audit.c.batch == number)
        named = [e.entry for e in connection.execute(entries) if citing.search(encode(e.details))]
        _erase_details(connection, named)
    erase_orphaned_details(connection)


def erase_orphaned_details(connection: Connection) -> None:
    """Deletes the details of the audit entries whose results are gone."""
    alive = select(results).where(results.c.number == audit.c.result).exists()
    orphans = select(audit.c.number).join(audit_details).where(audit.c.result.is_not(None), ~alive)
    connection.execute(delete(audit_details).where(audit_details.c.entry.in_(orphans)))


def _erase_versions(connection: Connection, workspace: int, citing: re.Pattern[bytes]) -> set[str]:
    """Deletes the earlier versions that cite the files. Returns the questions of the others."""
    earlier = select(versions.c.result, versions.c.version).join(results)
    earlier = earlier.where(
        results.c.workspace == workspace, versions.c.version < results.c.version
    )
    place = tuple_(versions.c.result, versions.c.version)
    asked: set[str] = set()
    lived: set[int] = set()
    for some in in_slices([tuple(row) for row in connection.execute(earlier)]):
        erased = []
        for row in connection.execute(select(versions).where(place.in_(some))).all():
            if citing.search(row.body):
                erased.append((row.result, row.version))
            elif not is_ending(result := load_result(row.body)):
                asked |= question_ids(result)
                lived.add(row.result)
        connection.execute(delete(versions).where(place.in_(erased)))
        _forget_versions(connection, erased)
    ended = select(results.c.number).where(results.c.workspace == workspace, results.c.ended)
    for some in in_slices([number for number in connection.scalars(ended) if number not in lived]):
        connection.execute(delete(results).where(results.c.number.in_(some)))
    return asked


def _forget_versions(connection: Connection, erased: Sequence[tuple[int, int]]) -> None:
    """Deletes the audit details that show erased versions, and moves marks off those versions.

    The entry on the next version shows their figures too. People's comments stay.
    """
    shown = [*erased, *((number, version + 1) for number, version in erased)]
    entries = select(audit.c.number).where(
        audit.c.result.in_([number for number, _ in erased]),
        tuple_(audit.c.result, audit.c.version).in_(shown),
        audit.c.action.not_in(WITH_COMMENTS),
    )
    connection.execute(delete(audit_details).where(audit_details.c.entry.in_(entries)))
    marked = update(results).where(
        results.c.number.in_([number for number, _ in erased]),
        tuple_(results.c.number, results.c.marked_version).in_(erased),
    )
    holds = results.c.review != "open"
    connection.execute(
        marked.values(mark=case((holds, results.c.mark)), marked_version=results.c.version)
    )


def _erase_decisions(connection: Connection, workspace: int, once_asked: Collection[str]) -> None:
    """Deletes the answers and readings of the questions that no version asks any more."""
    for table in (answers, readings):
        asking = select(tags).join(results).where(results.c.workspace == workspace)
        asking = asking.where(tags.c.kind == "question", tags.c.value == table.c.question)
        own = table.c.workspace == workspace
        unasked = connection.scalars(select(table.c.question).where(own, ~asking.exists()))
        for some in in_slices([question for question in unasked if question not in once_asked]):
            connection.execute(delete(table).where(own, table.c.question.in_(some)))


def _erase_details(connection: Connection, entries: Sequence[int]) -> None:
    for some in in_slices(entries):
        connection.execute(delete(audit_details).where(audit_details.c.entry.in_(some)))
