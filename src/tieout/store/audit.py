"""The audit trail: who did what, when, and to which input under which rules."""

import getpass
from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import Connection, select

from tieout.core.serial import Json
from tieout.store.columns import now
from tieout.store.database import insert_many, insert_numbered
from tieout.store.schema import audit, audit_details, results

Action: TypeAlias = Literal[
    "saved", "checked", "answered", "corrected", "recomputed", "marked", "mapped", "exported",
    "signed_in", "sign_in_failed", "access_changed", "backed_up", "purged",
    "removed", "deleted", "commented", "signed_out",
]  # fmt: skip

WITH_COMMENTS: tuple[Action, ...] = ("marked", "commented")
"""The actions whose details are a person's comment, which stays for as long as its case does."""
_ABOUT_ACCESS: tuple[Action, ...] = ("signed_in", "signed_out", "sign_in_failed", "access_changed")


class Event(NamedTuple):
    """One entry of the audit trail.

    `summary` is never erased, so it must hold nothing from a document. `details` may, since a purge
    deletes them.
    """

    actor: str
    action: Action
    summary: str
    details: Json | None = None
    result: int | None = None
    version: int | None = None
    batch: int | None = None
    input_digest: str | None = None
    rulebook_digest: str | None = None
    reader: str | None = None
    confidential: bool = False
    """Whether it is about a confidential result."""


class AuditEntry(NamedTuple):
    """An event as the trail holds it, with its number and time."""

    number: int
    at: datetime
    event: Event
    subject: str | None
    """The id of the result that it is about, unless that has been purged."""


def local_person() -> str:
    """The actor's name where nobody signs in: whoever is logged on to this computer."""
    try:
        return f"{getpass.getuser()} (local)"
    except (OSError, KeyError):
        return "(local)"


def record(connection: Connection, *events: Event) -> None:
    if not events:
        return
    at = now()
    rows = [{**event._asdict(), "at": at} for event in events]
    details = [row.pop("details") for row in rows]
    numbered = zip(insert_numbered(connection, audit, rows), details, strict=True)
    insert_many(connection, audit_details, [{"entry": n, "details": d} for n, d in numbered if d])


def details_of(connection: Connection, batch: int, action: Action) -> Json:
    """The details of a batch's first entry with that action, or an empty dict."""
    query = select(audit_details.c.details).join(audit)
    return connection.scalar(query.where(audit.c.batch == batch, audit.c.action == action)) or {}


def entries(
    connection: Connection,
    *,
    confidential: bool,
    access: bool = False,
    result: int | None = None,
    before: int | None = None,
    limit: int | None = None,
) -> Sequence[AuditEntry]:
    """Entries of the trail, newest first.

    `confidential` includes those on confidential results, and `access` those on sign-ins and users.
    `before` is an entry's number.
    """
    query = select(audit, audit_details.c.details, results.c.label).select_from(audit)
    query = query.outerjoin(audit_details).outerjoin(results, results.c.number == audit.c.result)
    if not confidential:
        query = query.where(~audit.c.confidential)
    if not access:
        query = query.where(audit.c.action.not_in(_ABOUT_ACCESS))
    if result is not None:
        query = query.where(audit.c.result == result)
    if before is not None:
        query = query.where(audit.c.number < before)
    rows = connection.execute(query.order_by(audit.c.number.desc()).limit(limit)).mappings()
    return [
        AuditEntry(
            number=r["number"],
            at=r["at"],
            event=Event(**{name: r[name] for name in Event._fields}),
            subject=r["label"],
        )
        for r in rows
    ]
