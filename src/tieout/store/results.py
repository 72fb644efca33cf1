"""Saves results. Each has one row, and a new version whenever it differs."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import date
from itertools import islice
from typing import Any, Literal, NamedTuple, TypeAlias

from sqlalchemy import (
    Connection,
    LargeBinary,
    bindparam,
    case,
    column,
    delete,
    select,
    table,
    update,
)

from tieout.core.errors import NotFound
from tieout.core.results import STATUSES, Finding, Result, Severity, urgency
from tieout.core.serial import Json, plain
from tieout.core.words import fold
from tieout.store import audit
from tieout.store.bodies import StoredResult, dump_result, load_body, load_result
from tieout.store.columns import pack, unpack
from tieout.store.database import insert_many, insert_numbered
from tieout.store.outcomes import difference, mark_holds, outcome_of, same_outcome
from tieout.store.schema import groups, results, tags, versions

NEEDS_A_PERSON = STATUSES[: STATUSES.index("clear")]
SAME_OUTCOME = "Same outcome"
_MOST_AT_STAKE = 10**20 - 1
# PostgreSQL limits the size of what it indexes.
_TAG_CHARACTERS = 200
_SEARCH_CHARACTERS = 600
_ENDED = "no_longer_reported"
_MOST_CAUSES = 5
_RESTAMPED = ("file_group", "subject", "stamp", "ended", "body_digest", "outcome_digest")

Render: TypeAlias = Callable[[Result], Any]

# The table of versions, for bodies that are compressed already.
_PACKED_VERSIONS = table(
    versions.name, *map(column, ("result", "version", "batch")), column("body", LargeBinary)
)
_checked_for = select(groups.c.batch).where(groups.c.number == results.c.file_group)
# A batch writes only the results that it changes. Any other result of its groups is unchanged.
CHANGE = case(
    (results.c.batch >= _checked_for.correlate(results).scalar_subquery(), results.c.change),
    else_="unchanged",
).label("change")


class Origin(NamedTuple):
    """How some results of one group came about."""

    workspace: int
    group: int
    batch: int
    actor: str
    action: Literal["checked", "recomputed"]
    digests: Mapping[str, str | None]
    """The digests of the group's files, by name."""
    reader: str
    added: Collection[str] = ()
    """The names of the files that the batch brought."""
    causes: Sequence[str] = ()
    """What else the batch changed, in words: "the as-at date is now 2026-09-30"."""

    def input_digest(self, sources: Sequence[str]) -> str | None:
        """The SHA-256 of a result's file, or of the sorted digests of its files."""
        found = sorted(filter(None, map(self.digests.get, sources)))
        if len(found) > 1:
            return hashlib.sha256("".join(found).encode()).hexdigest()
        return found[0] if found else None

    def why(self, result: Result) -> list[str]:
        """Why a result changed: the new files that it cites (or else any), and other causes."""
        added = [name for name in result.sources if name in self.added] or list(
            islice(self.added, _MOST_CAUSES)
        )
        return [*(f"{name} was added" for name in added[:_MOST_CAUSES]), *self.causes]


class Prepared(NamedTuple):
    """A result with the costly part of storing it done, as plain values that a worker can send."""

    body: bytes
    """The result as it is stored, compressed."""
    row: dict[str, Any]
    """Its values for the table `results`."""
    tags: Collection[tuple[str, str]]
    sources: tuple[str, ...]
    rulebook_digest: str | None
    shown: Any
    """The result as the caller's report renders it."""

    @property
    def key(self) -> str:
        return str(self.row["key"])

    @property
    def result(self) -> Result:
        return load_result(unpack(self.body))

    def of_subject(self, subject: str, stamp: str) -> "Prepared":
        self.row.update(subject=subject, stamp=stamp, ended=False)
        return self


class Version(NamedTuple):
    """A result as one batch left it."""

    batch: int
    result: Result


def prepare(workspace: int, render: Render | None, result: Result) -> Prepared:
    """Encodes a result for saving. It counts as ended until `of_subject` gives it a subject."""
    body = dump_result(result)
    names = [value for name, value in result.fields.items() if name.endswith(("_name", "_id"))]
    words = (result.id, *(str(name) for name in names if name), result.headline, *result.sources)
    row = {
        "key_digest": key_digest(workspace, result.key),
        "key": result.key,
        "subject": "",
        "stamp": "",
        "ended": True,
        "check_name": result.check,
        "kind": result.kind,
        "label": result.id,
        "headline": result.headline,
        "status": result.status,
        "deadline": result.deadline,
        "at_stake": None if result.at_stake is None else plain(abs(result.at_stake)),
        "currency": result.currency,
        "urgency": _urgency(result),
        "confidential": result.confidential,
        "search": " ".join(map(fold, words))[:_SEARCH_CHARACTERS],
        "body_digest": _short_digest(body),
        "outcome_digest": _short_digest(outcome_of(result)),
    }
    return Prepared(
        body=pack(body),
        row=row,
        tags=set(_tags(result)),
        sources=result.sources,
        rulebook_digest=result.rulebook.digest if result.rulebook else None,
        shown=render(result) if render else None,
    )


def ending(row: Any, workspace: int, reason: str) -> Prepared:
    """The clear result that takes the place of one that nothing gives any more."""
    result = Result(
        check=row.check_name,
        kind=row.kind,
        id=row.label,
        key=row.key,
        sources=(),
        headline="No longer reported",
        findings=(Finding(_ENDED, None, "info", reason),),
        confidential=row.confidential,
    )
    return prepare(workspace, None, result)


def is_ending(result: Result) -> bool:
    return any(finding.code == _ENDED for finding in result.findings)


def key_digest(workspace: int, key: str) -> str:
    return _short_digest(f"{workspace} {key}".encode(errors="replace"))


def finding_tag(severity: Severity, confidential: bool) -> str:
    """The kind of tag under which a finding's code is stored. Confidential ones have their own."""
    return f"confidential {severity}" if confidential else severity


def source_tag(source: str) -> str:
    return source.replace("\\", "/").rpartition("/")[2][:_TAG_CHARACTERS]


def question_ids(result: Result) -> set[str]:
    asked = {reading.question.id for reading in result.readings}
    return asked | {other.question.id for other in result.alternatives if other.question}


def load_version(connection: Connection, number: int, version: int) -> Version:
    query = select(versions.c.batch, versions.c.body).filter_by(result=number, version=version)
    if (row := connection.execute(query).first()) is None:
        raise NotFound(f"Case {number} has no version {version}. Its file may have been removed.")
    return Version(row.batch, load_body(row.body).result)


def keep_results(
    connection: Connection,
    prepared: Sequence[Prepared],
    origin: Origin,
    is_taken: Callable[[Any], bool],
    render: Render | None = None,
) -> list[Prepared]:
    """Saves results, and returns them as they were saved.

    Saving a result that is already there changes nothing, so a batch may safely run twice.
    `is_taken` says whether a stored row is another group's; the new result's key then gets a
    number.
    """
    known = _rows(connection, [item.row["key_digest"] for item in prepared])
    fresh, met = [], []
    kept = []
    for item in prepared:
        row, key, copies = known.get(item.row["key_digest"]), item.key, 1
        while row is not None and is_taken(row):
            copies += 1
            renamed = item.result._replace(key=f"{key}#{copies}")
            subject = item.row["subject"], item.row["stamp"]
            item = prepare(origin.workspace, render, renamed).of_subject(*subject)
            row = _rows(connection, [item.row["key_digest"]]).get(item.row["key_digest"])
        kept.append(item)
        if row is None:
            fresh.append(item)
        else:
            met.append((item, row))
    made = [*_add(connection, fresh, origin), *_replace(connection, met, origin)]
    if not made:
        return kept
    bodies = [
        {"result": event.result, "version": event.version, "batch": origin.batch, "body": item.body}
        for item, event in made
    ]
    insert_many(connection, _PACKED_VERSIONS, bodies)
    lookups = [
        {"result": event.result, "kind": kind, "value": value}
        for item, event in made
        for kind, value in item.tags
    ]
    insert_many(connection, tags, lookups)
    audit.record(connection, *(event for _, event in made))
    return kept


def differs(connection: Connection, item: Prepared) -> bool:
    """Whether saving this result would make a new version."""
    row = _rows(connection, [item.row["key_digest"]]).get(item.row["key_digest"])
    return row is None or not _is_same(item, _bodies(connection, [row])[row.number])


def _rows(connection: Connection, digests: Sequence[str]) -> dict[str, Any]:
    columns = [each for each in results.c if each is not results.c.change]
    query = select(*columns, CHANGE).where(results.c.key_digest.in_(digests))
    return {row.key_digest: row for row in connection.execute(query)}


def _bodies(connection: Connection, rows: Sequence[Any]) -> dict[int, StoredResult]:
    """The current version of each row's result, by number."""
    query = select(versions.c.result, versions.c.body).join(results)
    query = query.where(versions.c.version == results.c.version)
    found = connection.execute(query.where(results.c.number.in_([row.number for row in rows])))
    return {number: load_body(body) for number, body in found}


def _is_same(item: Prepared, earlier: StoredResult) -> bool:
    """Whether two results are equal.

    The earlier is encoded again, since a release that only adds a field changes the bytes.
    """
    return dump_result(earlier.result) == unpack(item.body)


def _add(
    connection: Connection, items: Sequence[Prepared], origin: Origin
) -> list[tuple[Prepared, audit.Event]]:
    if not items:
        return []
    first = {"batch": origin.batch, "version": 1, "revision": 1, "change": "new", "review": "open"}
    first |= {"workspace": origin.workspace, "file_group": origin.group}
    numbers = insert_numbered(connection, results, [item.row | first for item in items])
    return [
        (item, _event(item, origin, number, 1, f"New: {item.row['status']}"))
        for item, number in zip(items, numbers, strict=True)
    ]


def _replace(
    connection: Connection, pairs: Sequence[tuple[Prepared, Any]], origin: Origin
) -> list[tuple[Prepared, audit.Event]]:
    doubtful = [row for item, row in pairs if item.row["outcome_digest"] != row.outcome_digest]
    earlier = _bodies(connection, doubtful) if doubtful else {}
    made, restamped, rewritten = [], [], []
    for item, row in pairs:
        values = item.row | {"at": row.number, "file_group": origin.group}
        before = earlier.get(row.number)
        if item.row["body_digest"] == row.body_digest or (before and _is_same(item, before)):
            restamped.append({name: values[name] for name in ("at", *_RESTAMPED)})
            continue
        # A batch that resumes may meet its own earlier work.
        is_news = origin.action == "checked" and row.batch != origin.batch
        change, summary, details = "unchanged" if is_news else row.change, SAME_OUTCOME, None
        review = row.review
        if before:
            result = item.result
            review = _review(connection, row, result)
            if not same_outcome(before, result) or is_ending(before.result) != is_ending(result):
                change, summary, details = _change(row, before, result, origin)
        version = row.version + 1
        values |= {"batch": origin.batch, "version": version, "revision": row.revision + 1}
        rewritten.append(values | {"change": change, "review": review})
        made.append((item, _event(item, origin, row.number, version, summary, details)))
    for rows in filter(None, (restamped, rewritten)):
        connection.execute(update(results).where(results.c.number == bindparam("at")), rows)
    if rewritten:
        connection.execute(delete(tags).where(tags.c.result.in_([r["at"] for r in rewritten])))
    return made


def _change(
    row: Any, earlier: StoredResult, result: Result, origin: Origin
) -> tuple[str, str, Json | None]:
    """The row's new `change`, and the summary and details of its entry in the audit trail."""
    by_batch = origin.action == "checked"
    summary, details = difference(earlier, result)
    if is_ending(result):
        summary = f"Was {row.status}, and is no longer reported"
    if row.status in NEEDS_A_PERSON and result.status == "clear":
        change = "resolved"
    elif row.ended:
        change = "new"
    else:
        change = "changed" if by_batch or row.change == "resolved" else row.change
    if by_batch:
        details |= {"change": change, "why": origin.why(result)}
    return change, summary, details


def _review(connection: Connection, row: Any, result: Result) -> str:
    """The row's review state: its mark if that holds for this result, or else "open".

    A mark that lapsed holds again when the result is again what the person saw.
    """
    if row.mark is None:
        return "open"
    query = select(versions.c.body).filter_by(result=row.number, version=row.marked_version)
    marked = connection.scalar(query)
    return row.mark if marked and mark_holds(row.mark, load_body(marked), result) else "open"


def _event(
    item: Prepared,
    origin: Origin,
    number: int,
    version: int,
    summary: str,
    details: Json | None = None,
) -> audit.Event:
    return audit.Event(
        actor=origin.actor,
        action=origin.action,
        summary=summary,
        details=details,
        result=number,
        version=version,
        batch=origin.batch,
        input_digest=origin.input_digest(item.sources),
        rulebook_digest=item.rulebook_digest,
        reader=origin.reader,
        confidential=item.row["confidential"],
    )


def _tags(result: Result) -> Iterator[tuple[str, str]]:
    for finding in result.findings:
        yield finding_tag(finding.severity, result.confidential), finding.code[:_TAG_CHARACTERS]
    yield from (("question", question) for question in question_ids(result))
    yield from (("source", source_tag(source)) for source in result.sources)


def _short_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _urgency(result: Result) -> str:
    """`core.results.urgency` as digits, which every database sorts alike."""
    rank, deadline, at_stake = urgency(result)
    thousandths = min(int(-at_stake * 1000), _MOST_AT_STAKE)
    return f"{rank}{date.toordinal(deadline):07}{_MOST_AT_STAKE - thousandths:020}"
