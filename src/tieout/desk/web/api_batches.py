"""The API for batches: upload files, follow their progress, and name unknown headings."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial
from http import HTTPStatus
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile

from tieout.checks.contract import Notice
from tieout.core import limits
from tieout.core.errors import UsageError
from tieout.core.names import NameMap
from tieout.core.serial import Json
from tieout.core.words import listed
from tieout.desk.mapping import apply_map
from tieout.desk.surveys import SurveyedTable, table_specs
from tieout.desk.uploads import set_rules_apart
from tieout.desk.users import NotAllowed, User
from tieout.desk.web.context import Desk, Limit, Number, Reviewer, Sent, TheDesk, Viewer
from tieout.desk.web.downloads import download
from tieout.intake.sources import Source, is_litter
from tieout.intake.text import decode
from tieout.pipeline.maps import starter_map
from tieout.pipeline.options import Options, parse_settings
from tieout.pipeline.rulebooks import RulebookText, shipped_rulebooks
from tieout.report.display import safe
from tieout.store.batches import Batch, State, get_batch, latest_batches
from tieout.store.changing import add_files, change_options
from tieout.store.files import files_of, free_name
from tieout.store.groups import remarks_of
from tieout.store.maps import kept_map
from tieout.store.queue import groups_of_batch
from tieout.store.recipe import recipe_of
from tieout.store.workspaces import DEFAULT, Workspace

router = APIRouter(tags=["batches"])

_FILE_FIELDS = ("files", "rulebook_files")
_LIST_FIELDS = ("rulebook", "set", "password")


class FileOptions(Sent):
    """The options of `tieout check` that an upload and a whole workspace take alike."""

    as_at: str | None = None
    covers: str | None = Field(default=None, description="FROM..TO")
    date_order: Literal["dmy", "mdy"] | None = None
    decimal_mark: Literal[".", ","] | None = None
    encoding: str | None = Field(default=None, max_length=40, description="As in cp1251.")
    password: list[str] = Field(default=[], description="Opens locked PDFs.")
    patterns: bool = Field(default=False, description="Add the confidential list. For admins.")


class UploadOptions(FileOptions):
    """The options of `tieout check` that go with an upload."""

    workspace: str = Field(default=DEFAULT, description="Its name. It is made if there is none.")
    set: list[str] = Field(default=[], description="CHECK.KEY=VALUE")
    rulebook: list[str] = Field(
        default=[], description="A shipped rulebook's name; one for each check."
    )


class Names(NameMap):
    """Entries for the map, each "your name": "tieout's name". A blank removes one."""

    model_config = ConfigDict(defer_build=False)


class BatchProgress(BaseModel):
    """One change to a workspace, and how far its checking has come."""

    number: int
    workspace: str
    label: str
    state: State
    saved_at: datetime
    saved_by: str
    files: int
    files_read: int
    counts: dict[str, int] = Field(description="Its groups' results by status, once it is done.")
    changes: dict[str, int] = Field(description="How many it made new, changed or resolved.")
    notices: list[str]
    error: str | None


def _upload_body() -> Json:
    """The upload's form, for OpenAPI. The route parses it, as FastAPI stops at 1,000 files."""
    schema = UploadOptions.model_json_schema()
    file_list = {"type": "array", "items": {"type": "string", "format": "binary"}}
    schema["properties"] = dict.fromkeys(_FILE_FIELDS, file_list) | schema["properties"]
    content = {"multipart/form-data": {"schema": schema | {"required": ["files"]}}}
    return {"requestBody": {"required": True, "content": content}}


@router.post("/batches", status_code=HTTPStatus.ACCEPTED, openapi_extra=_upload_body())
async def upload_files(request: Request, desk: TheDesk, person: Reviewer) -> BatchProgress:
    """Add files or zip archives to a workspace, and start checking.

    A name may hold folders. A rulebook or a map among the files is put in force for them.
    """
    async with request.form(max_files=limits.ARCHIVE_MEMBERS) as form:
        batch = await run_in_threadpool(_save, desk, person, form)
    return started(desk, batch)


@router.get("/batches")
def list_batches(desk: TheDesk, _: Viewer, limit: Limit = 100) -> list[BatchProgress]:
    """List the batches of all workspaces, newest first."""
    with desk.store.reading() as connection:
        found = latest_batches(connection, limit)
    return [progress_of(desk, batch) for batch in found]


@router.get("/batches/{number}")
def get_progress(desk: TheDesk, _: Viewer, number: Number) -> BatchProgress:
    """Get a batch's state and, once it is done, its counts and notices."""
    with desk.store.reading() as connection:
        batch = get_batch(connection, number)
    return progress_of(desk, batch)


@router.get("/batches/{number}/tables")
def list_tables(desk: TheDesk, _: Viewer, number: Number) -> list[Json]:
    """Show how each table is read. Null stands for a table, heading or code that is not known."""
    with desk.store.reading() as connection:
        batch = get_batch(connection, number)
        own = {file.number for file in files_of(connection, number)}
    tables = desk.surveys.tables_of(batch.workspace.number)
    return [_table_json(table) for table in tables if not own or own & {*table.files}]


@router.post("/batches/{number}/map", status_code=HTTPStatus.ACCEPTED)
def map_names(desk: TheDesk, person: Reviewer, number: Number, names: Names) -> BatchProgress:
    """Change the map of the batch's workspace, as `POST /workspaces/{name}/map` does."""
    with desk.store.reading() as connection:
        workspace = get_batch(connection, number).workspace
    return keep_names(desk, person, workspace, names)


@router.get("/map", response_class=Response)
def export_map(desk: TheDesk, _: Viewer) -> Response:
    """Download the desk's map, as a file for `--map`."""
    with desk.store.reading() as connection:
        text = starter_map([], table_specs(), kept_map(connection))
    return download("tieout-map.toml", lambda stream: stream.write(text.encode()))


def keep_names(desk: Desk, person: User, workspace: Workspace, names: Names) -> BatchProgress:
    tables = desk.surveys.tables_of(workspace.number)
    batch = apply_map(desk.store, workspace, names, tables, desk.settings.reader, person.name)
    return started(desk, batch)


def _table_json(table: SurveyedTable) -> Json:
    return {
        "place": table.places[0],
        "table": table.spec and table.spec.name,
        "columns": {heading.text: heading.meaning for heading in table.headings},
        "missing": table.missing,
        "codes": [
            {"column": column.name, "meanings": column.meanings, "found": found}
            for heading in table.headings
            if (column := table.column(heading)) and (found := heading.codes(column, table.names))
        ],
    }


def started(desk: Desk, batch: Batch) -> BatchProgress:
    """Wakes the worker for a new batch, and returns the batch's progress."""
    desk.worker.wake()
    return progress_of(desk, batch)


def progress_of(desk: Desk, batch: Batch) -> BatchProgress:
    notices: dict[str, None] = {}
    if batch.state == "done":
        with desk.store.reading() as connection:
            for group in connection.scalars(groups_of_batch(batch.number)).all():
                remarks = remarks_of(connection, group)
                notices |= {r.message: None for r in remarks if isinstance(r, Notice)}
    own = {"workspace": batch.workspace.name, "notices": list(notices)}
    return BatchProgress.model_validate(batch._asdict() | own)


def check_choices(person: User, rulebooks: Sequence[str], *, patterns: bool) -> None:
    """Refuses options that this person may not give through the API."""
    if patterns and not person.is_admin:
        raise NotAllowed("Only an admin can ask for the confidential list of patterns.")
    # A name that is not a shipped one would be taken for a path on the server.
    if not shipped_rulebooks().keys() >= set(rulebooks):
        raise UsageError(
            f"The rulebook is {listed(shipped_rulebooks(), 'or')}, or a file of yours."
        )


def _save(desk: Desk, person: User, form: FormData) -> Batch:
    sources = list(_sources(_uploads(form, "files")))
    if not sources:
        raise UsageError('There is no file to check. Send each one in a form field named "files".')
    given: dict[str, Any] = {}
    for name in form.keys() - _FILE_FIELDS:
        if values := [value for value in form.getlist(name) if value]:
            given[name] = values if name in _LIST_FIELDS else values[-1]
    chosen = UploadOptions.model_validate(given)
    check_choices(person, chosen.rulebook, patterns=chosen.patterns)
    own = [
        RulebookText(f"file {number}", decode("The rulebook file", _read(file)))
        for number, file in enumerate(_uploads(form, "rulebook_files"), 1)
    ]
    sources, dropped, names = set_rules_apart(sources)
    options = Options(
        names=names,
        rulebooks=(*chosen.rulebook, *own, *dropped),
        settings=parse_settings(chosen.set),
        reader=desk.settings.reader,
        **chosen.model_dump(exclude={"workspace", *_LIST_FIELDS}),
    )
    recipe = recipe_of(options)
    if not sources:
        return change_options(desk.store, chosen.workspace, recipe, person.name, chosen.password)
    added = add_files(desk.store, chosen.workspace, sources, recipe, person.name, chosen.password)
    return added.batch


def _uploads(form: FormData, field: str) -> list[UploadFile]:
    files = (file for file in form.getlist(field) if isinstance(file, UploadFile) and file.filename)
    return sorted(files, key=lambda file: file.filename or "")


def _sources(files: Sequence[UploadFile]) -> Iterator[Source]:
    """The uploads under distinct names. A name is only a label: nothing is written under it."""
    taken: set[str] = set()
    for file in files:
        given = safe(file.filename or "").replace("\\", "/").split("/")
        parts = [part for part in given if part.strip(".")] or ["file"]
        if any(map(is_litter, parts[1:])):
            continue
        name = free_name("/".join(parts), taken)
        taken.add(name)
        # Not `named`, so that a cover letter is skipped even if it was chosen by itself.
        yield Source(name, partial(_read, file), named=False)


def _read(file: UploadFile) -> bytes:
    file.file.seek(0)
    return file.file.read()
