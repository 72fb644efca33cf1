"""What leaves the desk as a file: a view of the queue, the gold set and the audit trail."""

import codecs
import csv
import json
from collections.abc import Iterator
from typing import BinaryIO

from sqlalchemy import or_, select

from tieout.core.questions import PERSON
from tieout.core.results import Result
from tieout.core.serial import Json, plain
from tieout.core.words import counted
from tieout.report import RunInfo, write_report
from tieout.report.csv_file import cell_text
from tieout.store import audit
from tieout.store.database import Store
from tieout.store.decisions import by_key, corrections_in
from tieout.store.queue import Filters, every_case
from tieout.store.schema import answers, corrections, results, tags

_ENTRIES_IN_A_READ = 2000
_AUDIT_COLUMNS = (
    *("entry", "at", "actor", "action", "summary", "result", "id", "version", "batch"),
    *("details", "input_digest", "rulebook_digest", "reader"),
)


def export_view(store: Store, filters: Filters, format: str, stream: BinaryIO, actor: str) -> None:
    total = 0

    def found() -> Iterator[Result]:
        nonlocal total
        for _, result in every_case(store, filters):
            total += 1
            yield result

    write_report(format, found(), stream, RunInfo())
    _record(store, actor, f"{counted(total, 'result')} as {format}", filters.confidential)


def export_gold(store: Store, stream: BinaryIO, actor: str) -> None:
    """A line for each result that a person has answered or corrected, and left with no doubt."""
    answered = select(tags.c.result).join(answers, answers.c.question == tags.c.value)
    decided = or_(
        results.c.number.in_(answered.where(tags.c.kind == "question")),
        results.c.key.in_(select(corrections.c.key)),
    )
    total = 0
    for listed, result in every_case(store, Filters(), decided):
        with store.reading() as connection:
            corrected = result.key in by_key(corrections_in(connection, listed.workspace))
        by_person = any(reading.reader == PERSON for reading in result.readings)
        if (corrected or by_person) and result.status in ("clear", "attention"):
            family = "corrected" if corrected else "answered"
            line = {"key": result.key, "fields": plain(result.fields), "family": family}
            stream.write(json.dumps(line).encode() + b"\n")
            total += 1
    _record(store, actor, f"A gold set of {counted(total, 'result')}")


def export_audit(
    store: Store, stream: BinaryIO, actor: str, *, confidential: bool, access: bool
) -> None:
    """CSV for Excel, newest first."""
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


def entry_to_json(entry: audit.Recorded) -> Json:
    at = entry.at.isoformat(timespec="seconds")
    values = {"entry": entry.number, "at": at, "id": entry.subject, **entry.event._asdict()}
    return {name: values[name] for name in _AUDIT_COLUMNS}


def _record(store: Store, actor: str, summary: str, confidential: bool = False) -> None:
    with store.writing() as connection:
        audit.record(connection, audit.Event(actor, "exported", summary, confidential=confidential))
