"""What a reviewer does to a case: answer a question, correct a field, or mark it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, or_, update

from tieout.core.errors import UsageError
from tieout.core.masking import mask_text
from tieout.core.questions import Answer
from tieout.core.results import Result
from tieout.core.serial import Json, plain
from tieout.desk.questions import check_answer, notes_of
from tieout.desk.recomputing import Recomputed, recompute
from tieout.report.display import is_figure
from tieout.store import audit
from tieout.store.batches import get_batch
from tieout.store.database import Store
from tieout.store.decisions import Decisions, add_correction, drop_correction, put_answer
from tieout.store.errors import Conflict
from tieout.store.files import files_of
from tieout.store.queue import Kept, Listed, Review, get_case, matching, tagged, with_results
from tieout.store.results import source_tag
from tieout.store.schema import results

REVIEW_WORDS: dict[Review, str] = {
    "open": "Open",
    "reviewed": "Reviewed",
    "sent_back": "Sent back",
    "false_alarm": "False alarm",
}
_ATTEMPTS = 3
_LATER_COPY = re.compile(r"#\d+$")
_MANY_FILES = 25
_MANY_RESULTS = 250


class Visit(NamedTuple):
    """A person at one case. `revision` is the one that they were shown."""

    store: Store
    actor: str
    sees_confidential: bool
    number: int
    revision: int


def mark(visit: Visit, review: Review, comment: str) -> None:
    with visit.store.writing() as connection:
        case = _unchanged_case(connection, visit)
        _update(connection, case.listed, review=review)
        details = {"comment": mask_text(comment.strip())} if comment.strip() else None
        summary = "Reopened" if review == "open" else REVIEW_WORDS[review]
        _record(connection, visit, case, "marked", summary, details)


def answer(visit: Visit, question: str, given: Answer | None) -> None:
    """Recompute every result that the note bears on. None withdraws an earlier answer."""
    with visit.store.reading() as connection:
        case = _unchanged_case(connection, visit)
    note = next((n for n in notes_of(case.result) if n.reading.question.id == question), None)
    if note is None:
        raise UsageError("This case has no such question.")
    asked = note.reading.question
    details = {"subject": asked.subject, "note": asked.note}
    if given is not None:
        check_answer(note, given, case.result.currency)
        details["answer"] = note.meaning_of(given)

    def write(connection: Connection, _: Result | None) -> None:
        put_answer(connection, question, given, visit.actor)
        summary = f"Answered: {given.label.replace('_', ' ')}" if given else "Withdrew an answer"
        _record(connection, visit, case, "answered", summary, details)

    _decide(
        visit,
        lambda connection: matching(connection, tagged("question", [question])),
        lambda decisions: decisions.with_answer(question, given),
        write,
    )


def correct(visit: Visit, field: str, value: str | None) -> None:
    """A blank means that the source does not state it. None withdraws an earlier correction."""
    with visit.store.reading() as connection:
        case = _unchanged_case(connection, visit)
        listed, result = case
        if field not in result.correctable:
            raise UsageError(f'"{field}" is not a field of this case that can be corrected.')
        read_from = [evidence.source for evidence in result.evidence.get(field, ())]
        [file, *_] = files_of(connection, listed.batch, (read_from or result.sources)[:1])
        batch = get_batch(connection, listed.batch)
    key, was = listed.key, result.fields.get(field)
    # Another name or day may move it to some other result. Another figure is felt only by the
    # results of its own file, which is worth relying on only in a large batch.
    is_large = batch.files > _MANY_FILES or sum(batch.counts.values()) > _MANY_RESULTS
    whole = not (is_figure(was) and is_large)

    def affected(connection: Connection) -> list[Listed]:
        copies = results.c.key.startswith(f"{key}#", autoescape=True) | (results.c.key == key)
        built_on_it = tagged("source", [source_tag(file.name)]) & (results.c.kind != result.kind)
        return matching(connection, results.c.batch == listed.batch, or_(copies, built_on_it))

    def write(connection: Connection, changed: Result | None) -> None:
        if changed is None and value is not None:
            raise UsageError(_no_difference(key))
        drop_correction(connection, listed.batch, key, field)
        if value is not None:
            add_correction(connection, file.digest or "", key, field, value)
        summary = f"Withdrew the correction of {field}" if value is None else f"Corrected {field}"
        details = None if value is None else {"changes": [[field, plain(was), mask_text(value)]]}
        _record(connection, visit, case, "corrected", summary, details)

    _decide(
        visit,
        affected,
        lambda decisions: decisions.with_correction(key, field, value),
        write,
        whole=whole,
    )


def _no_difference(key: str) -> str:
    refusal = "Nothing was saved: that correction makes no difference to this case."
    if not _LATER_COPY.search(key):
        return refusal
    return (
        f"{refusal} Its batch holds this subject more than once, and a correction may not reach "
        "a later copy. Add the files again with only the right copy, and correct that."
    )


def _decide(
    visit: Visit,
    affected: Callable[[Connection], list[Listed]],
    change: Callable[[Decisions], Decisions],
    write: Callable[[Connection, Result | None], None],
    *,
    whole: bool = False,
) -> None:
    """Recompute with no transaction open, then store the decision and its results together.

    `write` is given the case's new result, or None where the decision leaves it as it was.
    """
    store = visit.store
    for _ in range(_ATTEMPTS):
        with store.reading() as connection:
            rows = affected(connection)
            by_batch: dict[int, dict[str, Result]] = {}
            for row, result in with_results(connection, rows):
                by_batch.setdefault(row.batch, {})[result.key] = result
        work = [
            recompute(store, batch, earlier, change, visit.actor, whole=whole)
            for batch, earlier in by_batch.items()
        ]
        with store.writing() as connection:
            case = _unchanged_case(connection, visit)
            unmoved = _versions(affected(connection)) == _versions(rows)
            if unmoved and all(part.still_holds(connection) for part in work):
                write(connection, _outcome(case.listed.key, work))
                _update(connection, case.listed)
                for part in work:
                    part.keep(connection)
                return
    raise Conflict("Related cases kept changing, so nothing was saved. Reload and try again.")


def _outcome(key: str, work: Sequence[Recomputed]) -> Result | None:
    made = (item.result for part in work for item in part.prepared)
    result = next((result for result in made if result.key == key), None)
    # An unreadable result has no questions or fields, so there would be no way back.
    if result is not None and result.error is not None:
        raise UsageError(f"Nothing was saved: with that, {result.headline}.")
    return result


def _versions(rows: Sequence[Listed]) -> set[tuple[int, int, int]]:
    return {(row.number, row.version, row.batch) for row in rows}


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
