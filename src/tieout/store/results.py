"""Keeps results. A subject has one row, and a new version whenever its result differs."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from tieout.core.results import STATUSES, Result, Severity, urgency
from tieout.core.serial import Json, from_stored, plain, to_stored
from tieout.core.words import digest, fold, listed
from tieout.store import audit
from tieout.store.errors import NotFound
from tieout.store.schema import batches, results, tags, versions

NEEDS_A_PERSON = STATUSES[: STATUSES.index("clear")]
_MOST_AT_STAKE = 10**20 - 1
# PostgreSQL limits the size of what it indexes.
_TAG_CHARACTERS = 200
_SEARCH_CHARACTERS = 600


class Origin(NamedTuple):
    """How some results came about. `digests` are those of the batch's files, by name."""

    batch: int
    actor: str
    action: Literal["checked", "recomputed"]
    digests: Mapping[str, str | None]
    reader: str

    def input_digest(self, result: Result) -> str | None:
        """The SHA-256 of the result's file, or of the sorted digests of its files."""
        found = sorted(filter(None, map(self.digests.get, result.sources)))
        if len(found) > 1:
            return hashlib.sha256("".join(found).encode()).hexdigest()
        return found[0] if found else None


class Prepared(NamedTuple):
    """A result with the costly part of storing it done, ahead of the transaction."""

    result: Result
    body: bytes
    row: dict[str, Any]


class Version(NamedTuple):
    batch: int
    result: Result


def prepare(result: Result) -> Prepared:
    body = json.dumps(to_stored(result), separators=(",", ":")).encode()
    names = [value for name, value in result.fields.items() if name.endswith(("_name", "_id"))]
    words = (result.id, result.headline, *(str(name) for name in names if name), *result.sources)
    row = {
        "key_digest": key_digest(result.key),
        "key": result.key,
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
        "body_digest": hashlib.sha256(body).hexdigest(),
        "outcome_digest": digest(
            json.dumps([result.status, plain(result.fields), _alarms(result)])
        ),
    }
    return Prepared(result, body, row)


def key_digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def finding_tag(severity: Severity, confidential: bool) -> str:
    """The kind of tag that a finding's code has. Confidential ones are apart from the rest."""
    return f"confidential {severity}" if confidential else severity


def source_tag(source: str) -> str:
    """A file's own name: next week's export comes from another folder."""
    return source.replace("\\", "/").rpartition("/")[2][:_TAG_CHARACTERS]


def load_result(body: bytes) -> Result:
    result: Result = from_stored(json.loads(body))
    return result


def load_version(connection: Connection, number: int, version: int) -> Version:
    query = select(versions.c.batch, versions.c.body).filter_by(result=number, version=version)
    if (row := connection.execute(query).first()) is None:
        raise NotFound(f"Case {number} has no version {version}. It may have been purged.")
    return Version(row.batch, load_result(row.body))


def known_rows(connection: Connection, prepared: Sequence[Prepared]) -> dict[str, Any]:
    """The stored rows of those of these subjects that the desk has met, by key digest."""
    query = select(results).where(results.c.key_digest.in_([p.row["key_digest"] for p in prepared]))
    return {row.key_digest: row for row in connection.execute(query)}


def keep_results(connection: Connection, prepared: Sequence[Prepared], origin: Origin) -> None:
    """Keeping a result that is already there changes nothing, so a batch may safely run twice.

    A batch that was saved later has the last word, even over one that finishes after it.
    """
    known = known_rows(connection, prepared)
    saved_at = select(batches.c.saved_at).filter_by(number=origin.batch).correlate(None)
    since = select(batches.c.number).where(batches.c.saved_at > saved_at.scalar_subquery())
    later = set(connection.scalars(since))
    fresh, same, different = [], [], []
    for item in prepared:
        row = known.get(item.row["key_digest"])
        if row is None:
            fresh.append(item)
        elif row.batch in later:
            continue
        elif row.body_digest != item.row["body_digest"]:
            different.append((item, row))
        elif row.batch != origin.batch:
            same.append(row)
    _carry_forward(connection, same, origin.batch)
    made = [*_add(connection, fresh, origin), *_replace(connection, different, origin)]
    if not made:
        return
    bodies = [
        {"result": event.result, "version": event.version, "batch": origin.batch, "body": item.body}
        for item, event in made
    ]
    connection.execute(insert(versions), bodies)
    lookups = [
        {"result": event.result, "kind": kind, "value": value}
        for item, event in made
        for kind, value in set(_tags(item.result))
    ]
    if lookups:
        connection.execute(insert(tags), lookups)
    audit.record(connection, *(event for _, event in made))


def _carry_forward(connection: Connection, rows: Sequence[Any], batch: int) -> None:
    """A later batch gave the very same result, and now stands behind it."""
    if not rows:
        return
    numbers = [row.number for row in rows]
    met = update(results).where(results.c.number.in_(numbers))
    connection.execute(met.values(batch=batch, change="unchanged"))
    current = select(results.c.version).where(results.c.number == versions.c.result)
    kept = update(versions).where(versions.c.result.in_(numbers))
    connection.execute(
        kept.where(versions.c.version == current.scalar_subquery()).values(batch=batch)
    )


def _add(
    connection: Connection, items: Sequence[Prepared], origin: Origin
) -> list[tuple[Prepared, audit.Event]]:
    if not items:
        return []
    first = {"batch": origin.batch, "version": 1, "revision": 1, "change": "new", "review": "open"}
    adding = insert(results).returning(results.c.number, sort_by_parameter_order=True)
    numbers = connection.scalars(adding, [item.row | first for item in items]).all()
    return [
        (item, _event(item.result, origin, number, 1, f"New: {item.result.status}"))
        for item, number in zip(items, numbers, strict=True)
    ]


def _replace(
    connection: Connection, pairs: Sequence[tuple[Prepared, Any]], origin: Origin
) -> list[tuple[Prepared, audit.Event]]:
    made, rows = [], []
    for item, row in pairs:
        result, version = item.result, row.version + 1
        change, review, summary, details = "unchanged", row.review, "Same outcome", None
        if row.outcome_digest != item.row["outcome_digest"]:
            earlier = load_version(connection, row.number, row.version).result
            solved = row.status in NEEDS_A_PERSON and result.status == "clear"
            change = "resolved" if solved else "changed"
            # A false alarm stays one for as long as it says the same thing.
            if review != "false_alarm" or _alarms(earlier) != _alarms(result):
                review = "open"
            summary, details = _difference(earlier, result)
        if origin.action == "recomputed" and change != "resolved":
            change = "changed" if row.change == "resolved" and details else row.change
        values = {"batch": origin.batch, "version": version, "revision": row.revision + 1}
        rows.append({**item.row, **values, "change": change, "review": review, "at": row.number})
        made.append((item, _event(result, origin, row.number, version, summary, details)))
    if rows:
        connection.execute(update(results).where(results.c.number == bindparam("at")), rows)
        connection.execute(delete(tags).where(tags.c.result.in_([row["at"] for row in rows])))
    return made


def _event(
    result: Result,
    origin: Origin,
    number: int,
    version: int,
    summary: str,
    details: Json | None = None,
) -> audit.Event:
    return audit.Event(
        origin.actor,
        origin.action,
        summary,
        details,
        result=number,
        version=version,
        batch=origin.batch,
        input_digest=origin.input_digest(result),
        rulebook_digest=result.rulebook.digest if result.rulebook else None,
        reader=origin.reader,
        confidential=result.confidential,
    )


def _difference(earlier: Result, result: Result) -> tuple[str, Json]:
    """In words that name no figure, and then with the figures."""
    changes = [
        [name, plain(earlier.fields.get(name)), plain(value)]
        for name, value in result.fields.items()
        if earlier.fields.get(name) != value
    ]
    moved = earlier.status != result.status
    parts = [f"Was {earlier.status}, now {result.status}" if moved else f"Still {result.status}"]
    names = [name for name, _, _ in changes]
    names += ["findings"] if _alarms(earlier) != _alarms(result) else []
    parts += [f"changed {listed(names)}"] if names else []
    return "; ".join(parts), {"changes": changes}


def _alarms(result: Result) -> list[str]:
    found = [f"{f.code}: {f.message}" for f in result.findings if f.severity == "action"]
    return [*found, result.headline] if result.error else found


def _tags(result: Result) -> Iterator[tuple[str, str]]:
    for finding in result.findings:
        yield finding_tag(finding.severity, result.confidential), finding.code[:_TAG_CHARACTERS]
    yield from (("question", reading.question.id) for reading in result.readings)
    yield from (("source", source_tag(source)) for source in result.sources)


def _urgency(result: Result) -> str:
    """`core.results.urgency` as digits, which every database sorts alike."""
    rank, deadline, at_stake = urgency(result)
    thousandths = min(int(-at_stake * 1000), _MOST_AT_STAKE)
    return f"{rank}{date.toordinal(deadline):07}{_MOST_AT_STAKE - thousandths:020}"
