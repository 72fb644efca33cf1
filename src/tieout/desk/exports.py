"""Writes the desk's downloads: a view of the queue, a list, the gold set and the audit trail."""

import codecs
import csv
import json
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

from sqlalchemy import Connection, or_, select

from tieout.core.errors import NotFound
from tieout.core.questions import PERSON
from tieout.core.results import Result, Value
from tieout.core.serial import Json, plain
from tieout.core.words import counted
from tieout.desk.overviews import summary_of_workspace
from tieout.desk.review import REVIEW_WORDS
from tieout.report import RunInfo, writer_of
from tieout.report.csv_file import cell_text, write_list
from tieout.report.json_files import json_line
from tieout.report.spool import rank_of
from tieout.store import audit
from tieout.store.database import Store
from tieout.store.decisions import by_key, corrections_in
from tieout.store.queue import Filters, QueueRow, every_case
from tieout.store.schema import answers, audit_details, corrections, results, tags
from tieout.store.schema import audit as trail
from tieout.store.workspaces import Workspace, all_workspaces, find_workspace

_ENTRIES_IN_A_READ = 2000
_AUDIT_COLUMNS = (
    *("entry", "at", "actor", "action", "summary", "result", "id", "version", "batch"),
    *("details", "input_digest", "rulebook_digest", "reader"),
)


def export_view(store: Store, filters: Filters, format: str, stream: BinaryIO, actor: str) -> None:
    """Writes the results that the filters pick. A report on one workspace has its summary too."""
    total = 0
    with store.reading() as connection:
        reviews = _reviews(connection)
        names = dict(all_workspaces(connection))
        workspace = find_workspace(connection, filters.workspace or "")

    write, render = writer_of(format)

    def found() -> Iterator[object]:
        nonlocal total
        for case, result in every_case(store, filters):
            total += 1
            entries = reviews.get(case.number, ())
            if format.startswith("json"):
                line = _json_line(result, case, entries)
                yield line if format == "jsonl" else (rank_of(result), line)
            else:
                added = _review_fields(case, entries) | {"workspace": names.get(case.workspace)}
                result = result._replace(fields={**result.fields, **added})
                yield render(result) if render else result

    about = RunInfo()
    if workspace and format in ("xlsx", "html") and not filters.confidential:
        notices, sections = summary_of_workspace(store, workspace)
        about = RunInfo(notices, sections)
    write(found(), stream, about)
    _record(store, actor, f"{counted(total, 'result')} as {format}", filters.confidential)


def _reviews(connection: Connection) -> dict[int, list[Any]]:
    """Each result's marks and comments, oldest first."""
    query = select(trail, audit_details.c.details).select_from(trail).outerjoin(audit_details)
    query = query.where(trail.c.action.in_(audit.WITH_COMMENTS)).order_by(trail.c.number)
    found: dict[int, list[Any]] = {}
    for row in connection.execute(query):
        found.setdefault(row.result, []).append(row)
    return found


def _review_fields(case: QueueRow, entries: Sequence[Any]) -> dict[str, Value]:
    marks = [entry for entry in entries if entry.action == "marked" and case.review != "open"]
    comments = (f"{e.actor}: {e.details['comment']}" for e in entries if e.details)
    return {
        "review": REVIEW_WORDS[case.review],
        "reviewed_by": marks[-1].actor if marks else None,
        "reviewed_at": marks[-1].at.isoformat(timespec="seconds") if marks else None,
        "comments": " | ".join(comments) or None,
    }


def _json_line(result: Result, case: QueueRow, entries: Sequence[Any]) -> bytes:
    """A result's line as `tieout check` writes it, with its mark and comments if it has any."""
    line = json_line(result)
    if not entries:
        return line
    comments = [
        {"by": e.actor, "at": e.at.isoformat(timespec="seconds"), "text": e.details["comment"]}
        for e in entries
        if e.details
    ]
    added = {**_review_fields(case, entries), "review": case.review, "comments": comments}
    return json.dumps(json.loads(line) | added, separators=(",", ":")).encode()


def export_list(
    store: Store, workspace: Workspace, name: str, stream: BinaryIO, actor: str
) -> None:
    """Writes one of the summary's named lists as CSV."""
    sections = summary_of_workspace(store, workspace).sections
    section = next((section for section in sections if section.name == name), None)
    if section is None:
        raise NotFound(f'The workspace "{workspace.name}" has no list "{name}".')
    write_list(section, stream, RunInfo())
    _record(store, actor, f"The list {name}, of {counted(len(section.rows), 'row')}")


def export_gold(store: Store, workspace: str | None, stream: BinaryIO, actor: str) -> None:
    """Writes a line of a key for each answered or corrected result that is now decided.

    With no workspace's name, it takes the results of them all.
    """
    answered = select(tags.c.result).join(answers, answers.c.question == tags.c.value)
    decided = or_(
        results.c.number.in_(answered.where(tags.c.kind == "question")),
        results.c.key.in_(select(corrections.c.key)),
    )
    total = 0
    for listed, result in every_case(store, Filters(workspace=workspace), decided):
        with store.reading() as connection:
            corrected = result.key in by_key(corrections_in(connection, listed.workspace))
        by_person = any(reading.reader == PERSON for reading in result.readings)
        if (corrected or by_person) and result.status in ("clear", "attention"):
            family = "corrected" if corrected else "answered"
            line = {"key": result.key, "fields": plain(result.fields), "family": family}
            stream.write(json.dumps(line).encode() + b"\n")
            total += 1
    if not total:
        raise NotFound(
            "There is no gold set yet. It holds the cases that a person has answered or corrected."
        )
    _record(store, actor, f"A gold set of {counted(total, 'result')}")


def export_audit(
    store: Store, stream: BinaryIO, actor: str, *, confidential: bool, access: bool
) -> None:
    """Writes the audit trail as CSV for Excel, newest first."""
    _record(store, actor, "The audit trail", confidential)
    stream.write(codecs.BOM_UTF8)
    writer = csv.writer(codecs.getwriter("utf-8")(stream, "replace"))
    writer.writerow(_AUDIT_COLUMNS)
    before = None
    while True:
        with store.reading() as connection:
            entries = audit.entries(
                connection,
                confidential=confidential,
                access=access,
                before=before,
                limit=_ENTRIES_IN_A_READ,
            )
        if not entries:
            return
        for entry in map(entry_to_json, entries):
            entry["details"] = entry["details"] and json.dumps(entry["details"], ensure_ascii=False)
            writer.writerow([cell_text(entry[name]) for name in _AUDIT_COLUMNS])
        before = entries[-1].number


def entry_to_json(entry: audit.AuditEntry) -> Json:
    at = entry.at.isoformat(timespec="seconds")
    values = {"entry": entry.number, "at": at, "id": entry.subject, **entry.event._asdict()}
    return {name: values[name] for name in _AUDIT_COLUMNS}


def _record(store: Store, actor: str, summary: str, confidential: bool = False) -> None:
    with store.writing() as connection:
        audit.record(connection, audit.Event(actor, "exported", summary, confidential=confidential))
