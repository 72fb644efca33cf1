"""The pages of the desk as a whole, and of one case."""

import re
from datetime import UTC, tzinfo
from http import HTTPStatus
from typing import Annotated, Literal
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from fastapi import APIRouter, BackgroundTasks, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import Field

from tieout.checks import all_checks
from tieout.desk.dashboard import dashboard_of
from tieout.desk.panes import Panes
from tieout.desk.questions import FIGURE_WORDS, notes_of
from tieout.desk.rulebooks import parts_of, shelf_of
from tieout.desk.users import ROLES, SHORTEST_PASSWORD, any_users, list_users
from tieout.desk.web.context import (
    LAST_PAGE,
    Admin,
    Number,
    OptionalNumber,
    TheDesk,
    Viewer,
    check_clearance,
)
from tieout.desk.web.rendering import ROWS_ON_A_PAGE, page
from tieout.store import audit, queue
from tieout.store.batches import latest_batches, unfinished_batches, workspace_names
from tieout.store.decisions import corrections_in
from tieout.store.queue import LARGEST_NUMBER, Filters, Review
from tieout.store.results import load_version
from tieout.store.workspaces import all_workspaces, get_workspace, numbered_workspace

router = APIRouter()

_ZONE_COOKIE = "tieout_zone"
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")


class View(Filters):
    """The queue as a page shows it: what is still open, unless the address says otherwise."""

    review: Review | Literal["marked"] | None = "open"
    page: int = Field(default=1, ge=1, le=LAST_PAGE)

    def query(self, **changes: object) -> str:
        """This view's query string, with some changes. It leads to the first page."""
        values = self.model_dump(include=set(Filters.model_fields)) | changes
        review = values.pop("review")
        pairs = {name: value for name, value in values.items() if value}
        return urlencode(pairs if review == "open" else pairs | {"review": review or ""})

    def here(self, **changes: object) -> str:
        """Like `query`, but for the same page of the queue, and with a "?" unless it is empty."""
        query = self.query(page=self.page if self.page > 1 else None, **changes)
        return query and f"?{query}"

    def for_export(self) -> str:
        return urlencode(self.model_dump(include=set(Filters.model_fields), exclude_none=True))


class CaseView(View):
    version: int | None = Field(default=None, ge=1, le=LARGEST_NUMBER)
    place: str | None = Field(default=None, pattern=r"^[0-9]{1,40}$")
    """Where the case stood in the queue before an answer moved it."""


@router.get("/queue")
def queue_page(
    request: Request, desk: TheDesk, person: Viewer, view: Annotated[View, Query()]
) -> Response:
    check_clearance(person, view.confidential)
    with desk.store.reading() as connection:
        counts = queue.count_by_status(connection, view)
        total = view.total_of(counts)
        pages = max(1, -(-total // ROWS_ON_A_PAGE))
        view.page = min(view.page, pages)
        rows = queue.page_of(connection, view, view.page, ROWS_ON_A_PAGE)
        values: dict[str, object] = {
            "rows": queue.with_results(connection, rows),
            "workspace": get_workspace(connection, view.workspace) if view.workspace else None,
            "workspaces": dict(all_workspaces(connection)),
            "codes": queue.finding_codes(connection, confidential=view.confidential),
            "has_confidential": person.is_admin and queue.has_confidential(connection),
            "has_batches": bool(latest_batches(connection, 1)),
            "unfinished": unfinished_batches(connection),
        }
    values |= {"counts": counts, "total": total, "size": ROWS_ON_A_PAGE}
    return page(request, "queue.html", view=view, checks=sorted(all_checks()), **values)


@router.get("/results/{number}")
def case_page(
    request: Request,
    desk: TheDesk,
    person: Viewer,
    number: Number,
    view: Annotated[CaseView, Query()],
    afterwards: BackgroundTasks,
) -> Response:
    check_clearance(person, view.confidential)
    with desk.store.reading() as connection:
        listed = queue.get_case(connection, number, confidential=person.is_admin).listed
        version = view.version or listed.version
        batch, result = load_version(connection, number, version)
        stood = listed._replace(urgency=view.place or listed.urgency)
        values = {
            "earlier": queue.neighbour(connection, view, stood, back=True),
            "later": queue.neighbour(connection, view, stood, back=False),
            "history": audit.entries(connection, confidential=True, result=number),
            "workspace": numbered_workspace(connection, listed.workspace),
            "corrected": {
                c.field: c
                for c in corrections_in(connection, listed.workspace)
                if c.key == result.key and not c.lapsed and version == listed.version
            },
        }
    afterwards.add_task(desk.decider.warm, number)
    sources = Panes(result, batch, desk.originals)
    with desk.store.reading() as connection:
        documents = {pane.source for pane in sources.panes if pane.kind != "table"}
        related = {name: queue.on_the_same_file(connection, listed, name) for name in documents}
    return page(
        request,
        "case.html",
        view=view,
        case=listed,
        place=stood.urgency,
        version=version,
        result=result,
        classes=check.earnings_classes if (check := all_checks().get(result.check or "")) else (),
        notes=notes_of(result),
        figure_words=FIGURE_WORDS,
        sources=sources,
        related=related,
        editable=person.is_at_least("reviewer") and version == listed.version,
        **values,
    )


@router.get("/dashboard")
def dashboard_page(request: Request, desk: TheDesk, _: Viewer) -> Response:
    with desk.store.reading() as connection:
        figures = dashboard_of(connection, _zone_of(request))
    return page(request, "dashboard.html", figures=figures)


def _zone_of(request: Request) -> tzinfo:
    """The browser's time zone, which every page leaves in a cookie."""
    try:
        return ZoneInfo(request.cookies.get(_ZONE_COOKIE, "UTC"))
    except (KeyError, ValueError, OSError):
        return UTC


@router.get("/rulebooks")
def rulebooks_page(request: Request, desk: TheDesk, _: Viewer, digest: str = "") -> Response:
    shelf = shelf_of(desk.store)
    book = shelf.book(digest)
    return page(request, "rulebooks.html", shelf=shelf, book=book, parts=parts_of(book))


@router.get("/audit")
def audit_page(
    request: Request,
    desk: TheDesk,
    person: Viewer,
    before: OptionalNumber = None,
    confidential: bool = False,
) -> Response:
    check_clearance(person, confidential)
    with desk.store.reading() as connection:
        entries = audit.entries(
            connection,
            confidential=confidential,
            access=person.is_admin,
            before=before,
            limit=ROWS_ON_A_PAGE + 1,
        )
        has_confidential = person.is_admin and queue.has_confidential(connection)
        names = workspace_names(connection, {entry.event.batch for entry in entries})
    shown, more = entries[:ROWS_ON_A_PAGE], len(entries) > ROWS_ON_A_PAGE
    return page(
        request,
        "audit.html",
        entries=shown,
        more=more,
        workspace_of=names,
        before=before,
        confidential=confidential,
        has_confidential=has_confidential,
    )


@router.get("/users")
def users_page(request: Request, desk: TheDesk, _: Admin) -> Response:
    with desk.store.reading() as connection:
        found = list_users(connection)
    return page(request, "users.html", users=found, roles=ROLES, shortest=SHORTEST_PASSWORD)


@router.get("/account")
def account_page(request: Request, _: Viewer) -> Response:
    return page(request, "account.html", shortest=SHORTEST_PASSWORD)


@router.get("/sign-in")
def sign_in_page(request: Request, desk: TheDesk, then: str = "/") -> Response:
    with desk.store.reading() as connection:
        if not (desk.settings.shared or any_users(connection)):
            return RedirectResponse("/", HTTPStatus.SEE_OTHER)
    return page(request, "sign_in.html", then=then if _OWN_PATH.fullmatch(then) else "/")
