"""What a reviewer does to a case: answer a question, correct a field, or mark it."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, select, update

from tieout.core.errors import UsageError
from tieout.core.masking import mask_text
from tieout.core.questions import UNKNOWN_ROW, Answer
from tieout.core.results import CellName, Result
from tieout.core.serial import Json, plain
from tieout.core.words import listed
from tieout.desk.questions import check_answer, notes_of
from tieout.store import audit
from tieout.store.database import Store
from tieout.store.deciding import Decider
from tieout.store.decisions import Correction
from tieout.store.files import cited_file
from tieout.store.queue import QueueRow, Review, StoredCase, get_case, tagged
from tieout.store.reattaching import as_misread, read_from
from tieout.store.schema import results

REVIEW_WORDS: dict[Review, str] = {
    "open": "Open",
    "reviewed": "Reviewed",
    "sent_back": "Sent back",
    "false_alarm": "False alarm",
}


class Conflict(UsageError):
    """Someone else changed the case after this person opened it."""


class Visit(NamedTuple):
    """A person's request on one case."""

    store: Store
    decider: Decider
    actor: str
    sees_confidential: bool
    number: int
    """The result's number in the store."""
    revision: int
    """The revision of the case that the person was shown."""


def mark(visit: Visit, review: Review, comment: str) -> None:
    with visit.store.writing() as connection:
        case = _unchanged_case(connection, visit)
        given = None if review == "open" else review
        _update(
            connection, case.listed, review=review, mark=given, marked_version=case.listed.version
        )
        details = {"comment": mask_text(comment.strip())} if comment.strip() else None
        summary = "Reopened" if review == "open" else REVIEW_WORDS[review]
        _record(connection, visit, case, "marked", summary, details)


def add_comment(visit: Visit, comment: str) -> None:
    """Adds a comment to the trail. The case keeps its revision, so no conflict can arise."""
    if not comment.strip():
        raise UsageError("Write a comment first.")
    with visit.store.writing() as connection:
        case = get_case(connection, visit.number, confidential=visit.sees_confidential)
        details = {"comment": mask_text(comment.strip())}
        _record(connection, visit, case, "commented", "Commented", details)


def answer(visit: Visit, question: str, given: Answer | None) -> None:
    """Saves an answer, and recomputes every result that it bears on. None withdraws it."""
    with visit.store.reading() as connection:
        case = _unchanged_case(connection, visit)
        asking = select(results.c.file_group).filter_by(workspace=case.listed.workspace)
        groups = set(connection.scalars(asking.where(tagged("question", [question]))))
    note = next((n for n in notes_of(case.result) if n.reading.question.id == question), None)
    if note is None:
        raise UsageError("This case has no such question.")
    asked = note.reading.question
    details = {"subject": asked.subject, "note": asked.note}
    if given is not None:
        check_answer(note, given, case.result.currency)
        details["answer"] = note.meaning_of(given)
    summary = f"Answered: {given.label.replace('_', ' ')}" if given else "Withdrew an answer"
    visit, case = _brought_up_to_date(visit, case, groups)

    def record(connection: Connection, changed: Result | None) -> None:
        for finding in changed.findings if changed and given else ():
            if finding.code == UNKNOWN_ROW and finding.evidence == asked.evidence:
                raise UsageError(f"Nothing was saved: {finding.message}")
        _record_decision(connection, visit, changed, "answered", summary, details)

    visit.decider.answer(case.listed, question, given, visit.actor, record)


def correct(visit: Visit, values: Mapping[str, str | None]) -> None:
    """Corrects fields, all or none. A blank means "not stated", and None withdraws a correction."""
    with visit.store.reading() as connection:
        case = _unchanged_case(connection, visit)
    visit, case = _brought_up_to_date(visit, case, {case.listed.file_group})
    with visit.store.reading() as connection:
        given = {name: _correction(connection, case, name, text) for name, text in values.items()}
    changes = [
        [name, plain(case.result.value_at(name)), mask_text(text)]
        for name, text in values.items()
        if text is not None
    ]
    summary = f"{'Corrected' if changes else 'Withdrew the correction of'} {listed(values)}"

    def record(connection: Connection, changed: Result | None) -> None:
        if changed is None and changes:
            raise UsageError("Nothing was saved: that correction makes no difference to this case.")
        details = {"changes": changes} if changes else None
        _record_decision(connection, visit, changed, "corrected", summary, details)

    visit.decider.correct(case.listed, given, visit.actor, record)


def _correction(
    connection: Connection, case: StoredCase, field: str, value: str | None
) -> Correction | None:
    row, result = case
    [source, *_] = read_from(result, field) or [""]
    file = cited_file(connection, row.workspace, row.batch, source)
    cell = CellName.of(field)
    if (cell.section if cell else field) not in result.correctable or file is None:
        raise UsageError(f'"{field}" is not a field of this case that can be corrected.')
    if value is None:
        return None
    return Correction(file.number, row.key, field, value, misread=as_misread(result, field))


def _brought_up_to_date(
    visit: Visit, case: StoredCase, groups: set[int]
) -> tuple[Visit, StoredCase]:
    """Checks migrated groups again, and moves the visit to the case's new revision."""
    if not visit.decider.bring_up_to_date(case.listed.workspace, list(groups), visit.actor):
        return visit, case
    with visit.store.reading() as connection:
        case = get_case(connection, visit.number, confidential=visit.sees_confidential)
    return visit._replace(revision=case.listed.revision), case


def _record_decision(
    connection: Connection,
    visit: Visit,
    changed: Result | None,
    action: audit.Action,
    summary: str,
    details: Json | None,
) -> None:
    case = _unchanged_case(connection, visit)
    # An unreadable result has no questions or fields, so there would be no way back.
    if changed is not None and changed.error is not None:
        raise UsageError(f"Nothing was saved: with that, {changed.headline}.")
    _record(connection, visit, case, action, summary, details)
    _update(connection, case.listed)


def _unchanged_case(connection: Connection, visit: Visit) -> StoredCase:
    """The visit's case. Raises `Conflict` if it has changed since the person saw it."""
    case = get_case(connection, visit.number, confidential=visit.sees_confidential)
    if case.listed.revision != visit.revision:
        entries = audit.entries(connection, confidential=True, result=visit.number)
        last = next(entry.event for entry in entries if entry.event.action != "commented")
        raise Conflict(
            f"This case changed after you opened it, so nothing was saved. {last.actor}: "
            f"{last.summary.replace('_', ' ')}. Reload to see it. What you typed is kept."
        )
    return case


def _update(connection: Connection, case: QueueRow, **values: object) -> None:
    row = update(results).where(results.c.number == case.number)
    connection.execute(row.values(revision=case.revision + 1, **values))


def _record(
    connection: Connection,
    visit: Visit,
    case: StoredCase,
    action: audit.Action,
    summary: str,
    details: Json | None,
) -> None:
    """Adds to the trail, with the digests of the version that the person was looking at."""
    [last] = audit.entries(connection, confidential=True, result=case.listed.number, limit=1)
    event = last.event._replace(
        actor=visit.actor,
        action=action,
        summary=summary,
        details=details,
        batch=case.listed.batch,
    )
    audit.record(connection, event)
