"""The pages."""

import re
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import Field

from tieout.checks import all_checks
from tieout.desk.dashboard import dashboard_of
from tieout.desk.mapping import table_specs
from tieout.desk.panes import Panes
from tieout.desk.questions import FIGURE_WORDS, notes_of
from tieout.desk.rulebooks import parts_of, shelf_of
from tieout.desk.users import any_users
from tieout.desk.web.context import Number, OptionalNumber, TheDesk, Viewer, check_clearance
from tieout.desk.web.rendering import page
from tieout.pipeline.rulebooks import load_rulebook, shipped_rulebooks
from tieout.store import audit, queue
from tieout.store.batches import get_batch, latest_batches, unfinished_batches
from tieout.store.decisions import by_key, corrections_in
from tieout.store.errors import NotFound
from tieout.store.overview import summary_of_batch
from tieout.store.queue import LARGEST_NUMBER, Filters, Review
from tieout.store.results import load_version

router = APIRouter()

_ROWS_ON_A_PAGE = 50
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")


class View(Filters):
    """The queue as a page shows it: what is still open, unless the address says otherwise."""

    review: Review | None = "open"
    page: int = Field(default=1, ge=1, le=1_000_000)

    def query(self, **changes: object) -> str:
        """This view with some changes, for an address. A filter's change goes to the first page."""
        values = self.model_dump(include=set(Filters.model_fields)) | changes
        review = values.pop("review")
        pairs = {name: value for name, value in values.items() if value}
        return urlencode(pairs if review == "open" else pairs | {"review": review or ""})

    def for_export(self, format: str) -> str:
        filters = self.model_dump(include=set(Filters.model_fields), exclude_none=True)
        return urlencode(filters | {"format": format})


class CaseView(View):
    version: int | None = Field(default=None, ge=1, le=LARGEST_NUMBER)
    place: str | None = Field(default=None, pattern=r"^[0-9]{1,40}$")
    """Where the case stood in the queue before an answer moved it."""


@router.get("/")
def queue_page(
    request: Request, desk: TheDesk, person: Viewer, view: Annotated[View, Query()]
) -> Response:
    check_clearance(person, view.confidential)
    with desk.store.reading() as connection:
        counts = queue.count_by_status(connection, view)
        total = view.total_of(counts)
        pages = max(1, -(-total // _ROWS_ON_A_PAGE))
        view.page = min(view.page, pages)
        values = {
            "rows": queue.page_of(connection, view, view.page, _ROWS_ON_A_PAGE),
            "codes": queue.finding_codes(connection, confidential=view.confidential),
            "has_confidential": person.is_admin and queue.has_confidential(connection),
            "has_batches": bool(latest_batches(connection, 1)),
            "unfinished": [batch.number for batch in unfinished_batches(connection)],
        }
    first = (view.page - 1) * _ROWS_ON_A_PAGE + 1
    values |= {"counts": counts, "total": total, "pages": pages, "first": first}
    return page(request, "queue.html", view=view, checks=sorted(all_checks()), **values)


@router.get("/results/{number}")
def case_page(
    request: Request,
    desk: TheDesk,
    person: Viewer,
    number: Number,
    view: Annotated[CaseView, Query()],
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
            "corrected": by_key(corrections_in(connection, listed.workspace)).get(result.key, {}),
        }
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
        batch=batch,
        notes=notes_of(result),
        figure_words=FIGURE_WORDS,
        sources=sources,
        related=related,
        editable=person.is_at_least("reviewer") and version == listed.version,
        **values,
    )


@router.get("/batches")
def batches_page(request: Request, desk: TheDesk, _: Viewer) -> Response:
    with desk.store.reading() as connection:
        batches = latest_batches(connection, _ROWS_ON_A_PAGE)
    books = [(name, load_rulebook(name)) for name in shipped_rulebooks()]
    rulebooks = {
        check: [(name, book.title) for name, book in books if book.check == check]
        for check in sorted(all_checks())
    }
    most = desk.settings.upload_bytes
    return page(request, "batches.html", batches=batches, rulebooks=rulebooks, most_bytes=most)


@router.get("/batches/{number}")
def batch_page(request: Request, desk: TheDesk, _: Viewer, number: Number) -> Response:
    with desk.store.reading() as connection:
        batch = get_batch(connection, number)
    summary = summary_of_batch(desk.store, batch)
    tables = desk.surveys.tables_of(batch)
    return page(request, "batch.html", batch=batch, summary=summary, tables=tables)


@router.get("/batches/{number}/map")
def map_page(request: Request, desk: TheDesk, _: Viewer, number: Number) -> Response:
    with desk.store.reading() as connection:
        batch = get_batch(connection, number)
    tables = desk.surveys.tables_of(batch)
    specs = {spec.name: spec for spec in table_specs()}
    return page(request, "map.html", batch=batch, tables=tables, specs=specs)


@router.get("/dashboard")
def dashboard_page(request: Request, desk: TheDesk, _: Viewer) -> Response:
    with desk.store.reading() as connection:
        figures = dashboard_of(connection)
    return page(request, "dashboard.html", figures=figures)


@router.get("/rulebooks")
def rulebooks_page(request: Request, desk: TheDesk, _: Viewer, digest: str = "") -> Response:
    shelf = shelf_of(desk.store)
    book = next(
        (b for b in shelf.books if b.digest in ([digest] if digest else shelf.in_force)), None
    )
    if book is None:
        raise NotFound("No batch has run under that rulebook.")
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
            limit=_ROWS_ON_A_PAGE + 1,
        )
        has_confidential = person.is_admin and queue.has_confidential(connection)
    shown, more = entries[:_ROWS_ON_A_PAGE], len(entries) > _ROWS_ON_A_PAGE
    return page(
        request,
        "audit.html",
        entries=shown,
        more=more,
        before=before,
        confidential=confidential,
        has_confidential=has_confidential,
    )


@router.get("/sign-in")
def sign_in_page(request: Request, desk: TheDesk, then: str = "/") -> Response:
    with desk.store.reading() as connection:
        if not (desk.settings.shared or any_users(connection)):
            return RedirectResponse("/", 303)
    return page(request, "sign_in.html", then=then if _OWN_PATH.fullmatch(then) else "/")
