"""The API for workspaces: their files, options and summaries, and taking things out."""

import datetime as dt
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Path, Response
from pydantic import BaseModel, Field, JsonValue
from sqlalchemy import Connection

from tieout.core.errors import NotFound
from tieout.core.serial import Json, section_to_json
from tieout.desk.exports import export_list
from tieout.desk.users import NotAllowed, User
from tieout.desk.web.api_batches import (
    BatchProgress,
    FileOptions,
    Names,
    check_choices,
    keep_names,
    progress_of,
    started,
)
from tieout.desk.web.context import (
    Desk,
    Limit,
    Number,
    Reviewer,
    Sent,
    TheDesk,
    TheWorkspace,
    Viewer,
)
from tieout.desk.web.downloads import download
from tieout.pipeline.options import Options
from tieout.pipeline.rulebooks import RulebookText
from tieout.store import changing, overview
from tieout.store.batches import get_batch, unfinished_batches
from tieout.store.files import files_in
from tieout.store.groups import groups_in
from tieout.store.previewing import try_options
from tieout.store.recipe import Recipe, recipe_of
from tieout.store.workspaces import Workspace, all_workspaces, ensure_workspace

router = APIRouter(tags=["workspaces"])


class NewWorkspace(Sent):
    name: str


class WorkspaceListed(BaseModel):
    """A workspace in the list of all."""

    name: str
    files: int
    counts: dict[str, int] = Field(description="Results by status, without confidential ones.")
    busy: bool = Field(description="A batch is still to be checked.")


class WorkspaceFile(BaseModel):
    """A file of a workspace."""

    number: int
    name: str
    size: int | None
    group: int | None = Field(description="Null until it has been checked.")
    added_at: dt.datetime
    added_by: str
    batch: int
    account: list[Json] = Field(description="Its lines of `tieout inspect --format jsonl`.")


class GroupOptions(BaseModel):
    """A group of files that are checked together, with its options."""

    number: int
    options: Json = Field(description="Those in force, where they differ from the defaults.")


class WorkspaceShown(BaseModel):
    """A workspace with its groups and files."""

    name: str
    counts: dict[str, int]
    busy: bool
    options: Json = Field(description="Those given for all files, which a new group starts from.")
    groups: list[GroupOptions]
    files: list[WorkspaceFile]


class GroupSummary(BaseModel):
    """The notices and summary tables of one group of files."""

    group: int
    notices: list[Json]
    sections: list[Json]


class ChosenOptions(FileOptions):
    """Options for all of a workspace's files. What is left out stays as it is."""

    rulebook: list[str] = Field(default=[], description="Shipped names; one for each check.")
    rulebook_texts: list[str] = Field(default=[], description="Rulebooks of your own, as TOML.")
    set: dict[str, JsonValue] = Field(default={}, description="By CHECK.KEY. Null withdraws one.")
    map: Names = Names()


class MistypedDate(Sent):
    wrong: dt.date
    right: dt.date


class ChangedResult(BaseModel):
    """What happened, or would happen, to one result."""

    number: int
    id: str
    kind: str | None
    change: str
    summary: str
    fields: list[list[Any]] = Field(description="Each is a name, the earlier value and the new.")
    why: list[str]


class OptionsPreview(BaseModel):
    changes: dict[str, int] = Field(description="Results that would be new, changed and so on.")
    listed: list[ChangedResult] = Field(description="The first few.")


@router.get("/workspaces")
def list_workspaces(desk: TheDesk, _: Viewer) -> list[WorkspaceListed]:
    """List the workspaces by name."""
    with desk.store.reading() as connection:
        counts = overview.counts_by_workspace(connection)
        files = overview.files_by_workspace(connection)
        busy = {batch.workspace.number for batch in unfinished_batches(connection)}
        return [
            WorkspaceListed.model_validate(
                {"name": name, "files": files[n], "counts": counts[n], "busy": n in busy}
            )
            for n, name in all_workspaces(connection)
        ]


@router.post("/workspaces", status_code=HTTPStatus.CREATED)
def make_workspace(desk: TheDesk, _: Reviewer, sent: NewWorkspace) -> WorkspaceShown:
    """Make an empty workspace, unless one has that name. An upload makes its workspace too."""
    with desk.store.writing() as connection:
        return _shown(connection, ensure_workspace(connection, sent.name))


@router.get("/workspaces/{name}")
def show_workspace(desk: TheDesk, _: Viewer, workspace: TheWorkspace) -> WorkspaceShown:
    """Get a workspace's groups and files. For its results, give `workspace` to /results."""
    with desk.store.reading() as connection:
        return _shown(connection, workspace)


@router.get("/workspaces/{name}/summary")
def summarise_workspace(desk: TheDesk, _: Viewer, workspace: TheWorkspace) -> list[GroupSummary]:
    """Get the notices and summary tables of each group."""
    with desk.store.reading() as connection:
        groups = groups_in(connection, workspace.number)
    return [
        GroupSummary(
            group=group.number,
            notices=[notice._asdict() for notice in summary.notices],
            sections=[section_to_json(section) for section in summary.sections],
        )
        for group in groups
        for summary in [overview.summary_of(desk.store, group)]
    ]


@router.post("/workspaces/{name}/options", status_code=HTTPStatus.ACCEPTED)
def change_options(
    desk: TheDesk, person: Reviewer, workspace: TheWorkspace, sent: ChosenOptions
) -> BatchProgress:
    """Keep options for all the workspace's files, and start checking them again."""
    recipe = recipe_from(desk, person, sent)
    batch = changing.change_options(desk.store, workspace.name, recipe, person.name, sent.password)
    return started(desk, batch)


@router.post("/workspaces/{name}/dates", status_code=HTTPStatus.ACCEPTED)
def correct_date(
    desk: TheDesk, person: Reviewer, workspace: TheWorkspace, sent: MistypedDate
) -> BatchProgress:
    """Correct an as-at date or the end of a period, as if the right one had been given."""
    now = recipe_from(desk, person, ChosenOptions())
    with desk.store.writing() as connection:
        batch = changing.correct_date(
            connection, workspace, sent.wrong, sent.right, now, person.name
        )
    return started(desk, batch)


@router.post("/workspaces/{name}/map", status_code=HTTPStatus.ACCEPTED)
def change_map(
    desk: TheDesk, person: Reviewer, workspace: TheWorkspace, names: Names
) -> BatchProgress:
    """Say what headings, codes, earnings lines and names mean.

    Headings and codes hold for the whole desk; earnings and names, for this workspace. Every
    workspace that they bear on is checked again.
    """
    return keep_names(desk, person, workspace, names)


@router.get("/workspaces/{name}/lists/{list_name}", response_class=Response)
def export_named_list(
    desk: TheDesk,
    person: Viewer,
    workspace: TheWorkspace,
    list_name: Annotated[str, Path(pattern=r"^[a-z0-9_-]+$")],
) -> Response:
    """Download a list of the summary, such as `corrections`, as CSV."""
    return download(
        f"tieout-{list_name}.csv",
        lambda stream: export_list(desk.store, workspace, list_name, stream, person.name),
    )


@router.post("/workspaces/{name}/trial")
def try_other_options(
    desk: TheDesk, person: Reviewer, workspace: TheWorkspace, sent: ChosenOptions
) -> OptionsPreview:
    """Show what other options would change. Nothing is kept."""
    trial = try_options(desk.store, workspace, recipe_from(desk, person, sent))
    listed = [ChangedResult(**changed._asdict()) for changed in trial.listed]
    return OptionsPreview(changes=trial.changes, listed=listed)


@router.delete("/workspaces/{name}/files/{number}")
def remove_file(
    desk: TheDesk, person: Reviewer, workspace: TheWorkspace, number: Number
) -> BatchProgress:
    """Remove a file for good. The reply comes once the results are as if it had never come."""
    with desk.store.writing() as connection:
        files = [file for file in files_in(connection, workspace.number) if file.number == number]
        if not files:
            raise NotFound(f'The workspace "{workspace.name}" has no file {number}.')
        batch = changing.remove_files(connection, workspace, files, person.name)
    desk.decider.forget()
    return progress_of(desk, changing.work_up_to(desk.store, batch))


@router.delete("/workspaces/{name}", status_code=HTTPStatus.NO_CONTENT)
def delete_workspace(desk: TheDesk, person: Reviewer, workspace: TheWorkspace) -> None:
    """Delete a workspace for good, with its files, results and decisions. For admins."""
    if not person.is_admin:
        raise NotAllowed("Only an admin can delete a workspace.")
    changing.delete_workspace(desk.store, workspace, person.name)
    desk.decider.forget()


@router.get("/batches/{number}/changes", tags=["batches"])
def list_changes(
    desk: TheDesk, _: Viewer, number: Number, limit: Limit = 100
) -> list[ChangedResult]:
    """List the results that a batch changed, resolved or made, and why. New ones come last."""
    with desk.store.reading() as connection:
        changes = overview.changes_of(connection, get_batch(connection, number).number, limit)
    return [ChangedResult(**changed._asdict()) for changed in changes]


def _shown(connection: Connection, workspace: Workspace) -> WorkspaceShown:
    number = workspace.number
    for_all = changing.options_for_all(connection, workspace, Recipe(today=dt.date.today()))
    shown = {
        "name": workspace.name,
        "counts": overview.counts_by_workspace(connection)[number],
        "busy": bool(unfinished_batches(connection, number)),
        "options": for_all.shown(),
        "groups": [
            GroupOptions(number=group.number, options=group.recipe.shown())
            for group in groups_in(connection, number)
        ],
        "files": [file._asdict() for file in overview.files_shown(connection, number)],
    }
    return WorkspaceShown.model_validate(shown)


def recipe_from(desk: Desk, person: User, sent: ChosenOptions) -> Recipe:
    check_choices(person, sent.rulebook, patterns=sent.patterns)
    own = (RulebookText(f"text {n}", text) for n, text in enumerate(sent.rulebook_texts, 1))
    plain = sent.model_dump(exclude={"rulebook", "rulebook_texts", "set", "map", "password"})
    options = Options(
        rulebooks=(*sent.rulebook, *own),
        settings=sent.set,
        names=sent.map,
        reader=desk.settings.reader,
        **plain,
    )
    return recipe_of(options)
