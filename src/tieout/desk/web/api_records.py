"""The API for the desk as a whole: dashboard, rulebooks, audit trail and gold set."""

import re

from fastapi import APIRouter, Response

from tieout.core.serial import Json
from tieout.desk.dashboard import Dashboard, dashboard_of
from tieout.desk.exports import entry_to_json, export_audit, export_gold
from tieout.desk.rulebooks import in_use, shelf_of, text_with_settings
from tieout.desk.web.context import Limit, OptionalNumber, TheDesk, Viewer, check_clearance
from tieout.desk.web.downloads import download
from tieout.store import audit
from tieout.store.workspaces import get_workspace

router = APIRouter(tags=["records"])


@router.get("/dashboard")
def get_dashboard(desk: TheDesk, _: Viewer) -> Dashboard:
    """Get the dashboard's figures."""
    with desk.store.reading() as connection:
        return dashboard_of(connection)


@router.get("/rulebooks")
def list_rulebooks(desk: TheDesk, _: Viewer) -> list[Json]:
    """List the rulebooks, with the digest that results carry.

    `in_force` says whether the latest batch ran under it.
    """
    shelf = shelf_of(desk.store)
    return [
        {"digest": book.digest, "in_force": book.digest in shelf.in_force, "rules": book.rules}
        for book in shelf.books
    ]


@router.get("/rulebooks/{digest}", response_class=Response)
def export_rulebook(desk: TheDesk, _: Viewer, digest: str, workspace: str = "") -> Response:
    """Download a rulebook as TOML, with its comments and the settings in force."""
    with desk.store.reading() as connection:
        own = in_use(connection, get_workspace(connection, workspace)) if workspace else []
    book = next((b for b in own if b.digest == digest), None) or shelf_of(desk.store).book(digest)
    name = re.sub(r"[^A-Za-z0-9-]", "_", book.rules["name"])
    return download(f"{name}.toml", lambda stream: stream.write(text_with_settings(book).encode()))


@router.get("/audit")
def list_audit_entries(
    desk: TheDesk,
    person: Viewer,
    result: OptionalNumber = None,
    before: OptionalNumber = None,
    limit: Limit = 100,
    confidential: bool = False,
) -> list[Json]:
    """List the audit trail, newest first. For the next page, give the last `entry` as `before`.

    For an admin, `confidential` adds the entries on confidential results.
    """
    check_clearance(person, confidential)
    with desk.store.reading() as connection:
        entries = audit.entries(
            connection,
            confidential=person.is_admin if result else confidential,
            access=person.is_admin,
            result=result,
            before=before,
            limit=limit,
        )
    return [entry_to_json(entry) for entry in entries]


@router.get("/audit/export", response_class=Response)
def export_audit_trail(desk: TheDesk, person: Viewer, confidential: bool = False) -> Response:
    """Download the whole trail as CSV. For an admin, `confidential` adds those entries too."""
    check_clearance(person, confidential)
    return download(
        "tieout-audit.csv",
        lambda stream: export_audit(
            desk.store, stream, person.name, confidential=confidential, access=person.is_admin
        ),
    )


@router.get("/gold", response_class=Response)
def export_gold_set(desk: TheDesk, person: Viewer, workspace: str = "") -> Response:
    """Download the results that people have answered or corrected, for `tieout eval run --gold`.

    A key is for one set of files and options, so name a `workspace` if the desk has several.
    """
    with desk.store.reading() as connection:
        name = get_workspace(connection, workspace).name if workspace else None
    return download(
        "tieout-gold.jsonl", lambda stream: export_gold(desk.store, name, stream, person.name)
    )
