"""The pages of workspaces: the list, and each one's files, map, rules, options and history."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from tieout.checks import all_checks
from tieout.core.errors import NotFound
from tieout.core.words import fold
from tieout.desk import drawing, overviews, rulebooks
from tieout.desk.surveys import table_specs
from tieout.desk.web.api_workspaces import ChosenOptions, recipe_from
from tieout.desk.web.context import (
    LAST_PAGE,
    Desk,
    Number,
    Reviewer,
    TheDesk,
    TheWorkspace,
    Viewer,
)
from tieout.desk.web.rendering import ROWS_ON_A_PAGE, page
from tieout.pipeline.rulebooks import load_rulebook, shipped_rulebooks
from tieout.store import audit, overview, queue
from tieout.store.batches import batches_with, get_batch, latest_batches, unfinished_batches
from tieout.store.changing import dates_given, options_for_all
from tieout.store.files import files_of
from tieout.store.groups import groups_in
from tieout.store.maps import kept_map, merged_map
from tieout.store.previewing import try_options
from tieout.store.recipe import Recipe, in_force
from tieout.store.results import source_tag
from tieout.store.schema import results
from tieout.store.workspaces import Workspace
from tieout.tables.account import Part

router = APIRouter()

PageNumber = Annotated[int, Query(alias="page", ge=1, le=LAST_PAGE)]

_CHANGES_AT_A_GLANCE = 6
_CHANGES_LISTED = 200
_GROUPS_SUMMED = 20


@router.get("/")
def workspaces_page(
    request: Request, desk: TheDesk, _: Viewer, q: str = "", number: PageNumber = 1
) -> Response:
    with desk.store.reading() as connection:
        every = overviews.workspace_counts(connection)
    found = [standing for standing in every if fold(q) in fold(standing.workspace.name)]
    values = {"found": found, "total": len(every), "q": q}
    return page(request, "workspaces.html", number=number, size=ROWS_ON_A_PAGE, **values)


@router.get("/workspaces/{name}")
def workspace_page(
    request: Request, desk: TheDesk, _: Viewer, workspace: TheWorkspace, number: PageNumber = 1
) -> Response:
    with desk.store.reading() as connection:
        if waiting := unfinished_batches(connection, workspace.number):
            return page(
                request, "batch.html", workspace=workspace, batch=waiting[0], tab="Overview"
            )
        latest = next(iter(latest_batches(connection, 1, workspace.number)), None)
        groups = groups_in(connection, workspace.number)
        values = {
            "standing": overviews.workspace_counts(connection, workspace)[0],
            "questions": overviews.table_questions(connection, workspace),
            "unread": overviews.unread_files(connection, workspace),
            "files": overview.files_shown(connection, workspace.number)[::-1],
            "changes": latest
            and overview.changes_of(connection, latest.number, _CHANGES_AT_A_GLANCE),
        }
    return page(
        request,
        "workspace.html",
        workspace=workspace,
        latest=latest,
        today=date.today(),
        as_at=max(filter(None, (group.recipe.as_at for group in groups)), default=None),
        summary=overviews.summary_of_workspace(desk.store, workspace, _GROUPS_SUMMED),
        groups_left_out=max(len(groups) - _GROUPS_SUMMED, 0),
        most_bytes=desk.settings.upload_bytes,
        number=number,
        size=ROWS_ON_A_PAGE,
        **values,
    )


@router.get("/workspaces/{name}/files/{file}")
def file_page(
    request: Request,
    desk: TheDesk,
    _: Viewer,
    workspace: TheWorkspace,
    file: Number,
    sheet: Annotated[int, Query(ge=0)] = 0,
    part: Part | None = None,
    number: PageNumber = 1,
) -> Response:
    with desk.store.reading() as connection:
        files = overview.files_shown(connection, workspace.number)
        if (shown := next((one for one in files if one.number == file), None)) is None:
            raise NotFound("This workspace has no such file. It may have been removed.")
        citing = queue.tagged("source", [source_tag(shown.name)])
        own = results.c.workspace == workspace.number, ~results.c.confidential
        values = {
            "cases": queue.first_matching(connection, _CHANGES_AT_A_GLANCE + 1, citing, *own),
            "arrivals": batches_with(connection, file),
        }
    account = next(iter(shown.account[sheet:]), None)
    return page(
        request,
        "file.html",
        workspace=workspace,
        file=shown,
        sheet=sheet,
        account=account,
        part=part,
        drawn=account and drawing.draw(desk.originals, shown, account, part, number),
        number=number,
        size=drawing.ROWS_ON_A_PAGE,
        most_cases=_CHANGES_AT_A_GLANCE,
        **values,
    )


@router.get("/workspaces/{name}/map")
def map_page(request: Request, desk: TheDesk, _: Viewer, workspace: TheWorkspace) -> Response:
    with desk.store.reading() as connection:
        kept = kept_map(connection)
        unclassed = overviews.unclassed_earnings(connection, workspace)
        checks = overviews.workspace_counts(connection, workspace)[0].checks
    return page(
        request,
        "map.html",
        workspace=workspace,
        tables=desk.surveys.tables_of(workspace.number),
        specs=table_specs(),
        kept=merged_map(kept, _in_force(desk, workspace).names),
        unclassed=unclassed,
        classes=[
            c
            for name, check in all_checks().items()
            if name in checks
            for c in check.earnings_classes
        ],
    )


@router.get("/workspaces/{name}/map/codes")
def codes_fragment(
    request: Request,
    desk: TheDesk,
    _: Viewer,
    workspace: TheWorkspace,
    place: str,
    heading: str,
    table: str,
    column: str,
) -> Response:
    """The part of the Map page that lists a heading's codes, if it were to mean that column."""
    surveyed = desk.surveys.tables_of(workspace.number)
    found = ((t, h) for t in surveyed if place in t.places for h in t.headings if h.text == heading)
    specs = {spec.name: spec for spec in table_specs()}
    if (pair := next(found, None)) is None or table not in specs:
        raise NotFound("The workspace's files have changed. Reload the page.")
    meaning = specs[table].by_name.get(column)
    return page(request, "codes.html", table=pair[0], heading=pair[1], column=meaning)


@router.get("/workspaces/{name}/rules")
def rules_page(
    request: Request, desk: TheDesk, _: Viewer, workspace: TheWorkspace, book: str = ""
) -> Response:
    with desk.store.reading() as connection:
        books = rulebooks.in_use(connection, workspace)
    shown = next((one for one in books if one.digest == book), books[0])
    check, written = shown.rules["check"], rulebooks.as_written(shown)
    return page(
        request,
        "rules.html",
        workspace=workspace,
        books=books,
        book=shown,
        parts=rulebooks.parts_of(shown),
        changed=rulebooks.changed_settings(shown),
        choices=lambda key: rulebooks.choices_of(written, key),
        settings=[
            key for key in _in_force(desk, workspace).settings if key.startswith(f"{check}.")
        ],
        others=[b for b in map(load_rulebook, shipped_rulebooks()) if b.check == check],
    )


@router.get("/workspaces/{name}/options")
def options_page(request: Request, desk: TheDesk, _: Viewer, workspace: TheWorkspace) -> Response:
    with desk.store.reading() as connection:
        dates = dates_given(connection, workspace)
    recipe = _in_force(desk, workspace)
    return page(request, "options.html", workspace=workspace, recipe=recipe, dates=dates)


@router.post("/workspaces/{name}/trial")
def trial_fragment(
    request: Request, desk: TheDesk, person: Reviewer, workspace: TheWorkspace, sent: ChosenOptions
) -> Response:
    trial = try_options(desk.store, workspace, recipe_from(desk, person, sent))
    return page(request, "trial.html", trial=trial)


@router.get("/workspaces/{name}/history")
def history_page(
    request: Request, desk: TheDesk, _: Viewer, workspace: TheWorkspace, number: PageNumber = 1
) -> Response:
    with desk.store.reading() as connection:
        batches = latest_batches(connection, None, workspace.number)
    values = {"batches": batches, "number": number, "size": ROWS_ON_A_PAGE}
    return page(request, "history.html", workspace=workspace, **values)


@router.get("/batches/{number}")
def batch_page(request: Request, desk: TheDesk, _: Viewer, number: Number) -> Response:
    with desk.store.reading() as connection:
        batch = get_batch(connection, number)
        own = {file.number for file in files_of(connection, number)}
        files = overview.files_shown(connection, batch.workspace.number)
        values = {
            "files": [file for file in files if file.number in own],
            "changes": overview.changes_of(connection, number, _CHANGES_LISTED),
            "mapped": audit.details_of(connection, number, "mapped"),
        }
    return page(
        request,
        "batch.html",
        workspace=batch.workspace,
        batch=batch,
        tab="History",
        size=_CHANGES_LISTED,
        **values,
    )


def _in_force(desk: Desk, workspace: Workspace) -> Recipe:
    """The options of all a workspace's groups together. The latest group's win."""
    with desk.store.reading() as connection:
        groups = sorted(groups_in(connection, workspace.number), key=lambda group: group.batch)
        for_all = options_for_all(connection, workspace, Recipe(today=date.today()))
    return in_force([for_all, *(group.recipe for group in groups)])
