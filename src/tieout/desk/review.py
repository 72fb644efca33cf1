"""What a reviewer does to a case: answer a question, correct a field, or mark it."""

from typing import NamedTuple

from sqlalchemy import Connection, select, update

from tieout.core.errors import UsageError
from tieout.core.masking import mask_text
from tieout.core.questions import Answer
from tieout.core.results import Result
from tieout.core.serial import Json, plain
from tieout.desk.questions import check_answer, notes_of
from tieout.store import audit
from tieout.store.database import Store
from tieout.store.deciding import Decider
from tieout.store.decisions import Correction
from tieout.store.errors import Conflict
from tieout.store.files import cited_file
from tieout.store.following import as_misread, read_from
from tieout.store.queue import Kept, Listed, Review, get_case, tagged
from tieout.store.rebuilding import base_key
from tieout.store.schema import results

REVIEW_WORDS: dict[Review, str] = {
    "open": "Open",
    "reviewed": "Reviewed",
    "sent_back": "Sent back",
    "false_alarm": "False alarm",
}


class Visit(NamedTuple):
    """A person at one case. `revision` is the one that they were shown."""

    store: Store
    decider: Decider
    actor: str
    sees_confidential: bool
    number: int
    revision: int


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


def answer(visit: Visit, question: str, given: Answer | None) -> None:
    """Recompute every result that the note bears on. None withdraws an earlier answer."""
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
        _record_decision(connection, visit, changed, "answered", summary, details)

    visit.decider.answer(case.listed, question, given, visit.actor, record)


def correct(visit: Visit, field: str, value: str | None) -> None:
    """A blank means that the source does not state it. None withdraws an earlier correction."""
    with visit.store.reading() as connection:
        case = _unchanged_case(connection, visit)
    visit, (listed, result) = _brought_up_to_date(visit, case, {case.listed.file_group})
    with visit.store.reading() as connection:
        [source, *_] = read_from(result, field) or [""]
        file = cited_file(connection, listed.workspace, listed.batch, source)
    if field not in result.correctable or file is None:
        raise UsageError(f'"{field}" is not a field of this case that can be corrected.')
    given, summary, details = None, f"Withdrew the correction of {field}", None
    if value is not None:
        given = Correction(file.number, listed.key, field, value, misread=as_misread(result, field))
        summary = f"Corrected {field}"
        details = {"changes": [[field, plain(result.fields.get(field)), mask_text(value)]]}

    def record(connection: Connection, changed: Result | None) -> None:
        if changed is None and value is not None:
            raise UsageError(_no_difference(listed.key))
        _record_decision(connection, visit, changed, "corrected", summary, details)

    visit.decider.correct(listed, field, given, visit.actor, record)


def _no_difference(key: str) -> str:
    refusal = "Nothing was saved: that correction makes no difference to this case."
    if base_key(key) == key:
        return refusal
    return (
        f"{refusal} Its files hold this subject more than once, and a correction may not reach "
        "a later copy. Remove the file with the wrong copy, and correct the other."
    )


def _brought_up_to_date(visit: Visit, case: Kept, groups: set[int]) -> tuple[Visit, Kept]:
    """The person's decision is not refused for a new version that an upgrade alone has made."""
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


def _unchanged_case(connection: Connection, visit: Visit) -> Kept:
    case = get_case(connection, visit.number, confidential=visit.sees_confidential)
    if case.listed.revision != visit.revision:
        [last] = audit.entries(connection, confidential=True, result=visit.number, limit=1)
        raise Conflict(
            f"This case changed after you opened it, so nothing was saved. {last.event.actor}, "
            f"{last.at:%Y-%m-%d %H:%M} UTC: {last.event.summary}. Reload it to see the change."
        )
    return case


def _update(connection: Connection, listed: Listed, **values: object) -> None:
    row = update(results).where(results.c.number == listed.number)
    connection.execute(row.values(revision=listed.revision + 1, **values))


def _record(
    connection: Connection,
    visit: Visit,
    case: Kept,
    action: audit.Action,
    summary: str,
    details: Json | None,
) -> None:
    """The entry carries the digests of the version that the person was looking at."""
    [last] = audit.entries(connection, confidential=True, result=case.listed.number, limit=1)
    event = last.event._replace(
        actor=visit.actor,
        action=action,
        summary=summary,
        details=details,
        batch=case.listed.batch,
    )
    audit.record(connection, event)
