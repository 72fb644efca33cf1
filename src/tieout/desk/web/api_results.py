"""The API for results: list, export, read, answer, correct and mark."""

import datetime as dt
from decimal import Decimal
from typing import Annotated, Literal

from fastapi import APIRouter, BackgroundTasks, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from tieout.core import limits
from tieout.core.errors import NotFound
from tieout.core.questions import Answer
from tieout.core.serial import Json, to_json
from tieout.desk import review
from tieout.desk.exports import export_view
from tieout.desk.originals import is_safe_to_open
from tieout.desk.users import User
from tieout.desk.web.context import (
    LAST_PAGE,
    Desk,
    Number,
    OptionalNumber,
    Reviewer,
    Sent,
    TheDesk,
    Viewer,
    check_clearance,
)
from tieout.desk.web.downloads import download
from tieout.report.display import all_evidence
from tieout.store.queue import (
    Change,
    Filters,
    Review,
    StoredCase,
    count_by_status,
    get_case,
    page_of,
    with_results,
)
from tieout.store.results import load_version
from tieout.store.workspaces import all_workspaces, numbered_workspace

router = APIRouter(tags=["results"])


class PageQuery(Filters):
    page: int = Field(default=1, ge=1, le=LAST_PAGE)
    per_page: int = Field(default=100, ge=1, le=1000)


class ExportQuery(Filters):
    format: Literal["csv", "xlsx", "json", "jsonl", "html"] = "csv"


class DeskResult(BaseModel):
    """A line of `tieout check --format jsonl`, with these fields added."""

    model_config = ConfigDict(extra="allow")

    number: int
    revision: int = Field(description="Send it back with an answer, correction or mark.")
    version: int = Field(description="Earlier versions, from 1, stay readable.")
    workspace: str
    batch: int = Field(description="The last one that gave it a new version.")
    review: Review
    change: Change
    correctable: list[str]


class ResultPage(BaseModel):
    """One page of a view of the queue."""

    total: int
    counts: dict[str, int] = Field(description="By status, under the other filters.")
    page: int
    per_page: int
    results: list[DeskResult]


class Decision(Sent):
    revision: int = Field(description="The revision that you saw. A stale one gives 409.")


class Figures(Sent):
    """The figures that an answer needs, such as a refund's amount or a receipt's id in `target`."""

    amount: Decimal | None = Field(default=None, gt=0, max_digits=18, decimal_places=3)
    date: dt.date | None = None
    count: int | None = Field(default=None, ge=1, le=limits.INSTALMENTS)
    target: str | None = Field(default=None, min_length=1, max_length=200)


class GivenAnswer(Decision):
    """An answer to one of a result's questions."""

    question_id: str
    answer: str | None = Field(description="Null withdraws an earlier answer.")
    figures: Figures = Figures()


class FieldCorrection(Decision):
    field: str
    value: str | None = Field(
        max_length=500, description="Blank means not stated. Null withdraws a correction."
    )


class Corrections(Decision):
    values: dict[str, Annotated[str, Field(max_length=500)] | None] = Field(
        min_length=1, max_length=500, description="By field, each as `value` in a correction."
    )


class Comment(Decision):
    revision: int = Field(default=0, description="Not needed: a comment never conflicts.")
    comment: str = Field(max_length=4000)


class Mark(Decision):
    review: Review
    comment: str = Field(default="", max_length=4000)


@router.get("/results")
def list_results(
    desk: TheDesk, person: Viewer, wanted: Annotated[PageQuery, Query()]
) -> ResultPage:
    """List the results that the filters select, most urgent first."""
    check_clearance(person, wanted.confidential)
    with desk.store.reading() as connection:
        counts = count_by_status(connection, wanted)
        found = with_results(connection, page_of(connection, wanted, wanted.page, wanted.per_page))
        names = dict(all_workspaces(connection))
    return ResultPage(
        total=wanted.total_of(counts),
        counts={str(status): count for status, count in counts.items()},
        page=wanted.page,
        per_page=wanted.per_page,
        results=[_published(case, names[case.listed.workspace]) for case in found],
    )


@router.get("/export", response_class=Response)
def export_results(
    desk: TheDesk, person: Viewer, wanted: Annotated[ExportQuery, Query()]
) -> Response:
    """Download every result that the filters select, in a format of `tieout check`."""
    check_clearance(person, wanted.confidential)
    return download(
        f"tieout-{'confidential' if wanted.confidential else 'results'}.{wanted.format}",
        lambda stream: export_view(desk.store, wanted, wanted.format, stream, person.name),
    )


@router.get("/results/{number}")
def get_result(desk: TheDesk, person: Viewer, number: Number, later: BackgroundTasks) -> DeskResult:
    """Get a result as it now stands."""
    later.add_task(desk.decider.warm, number)
    return _current(desk, person, number)


@router.get("/results/{number}/versions/{version}")
def get_version(desk: TheDesk, person: Viewer, number: Number, version: Number) -> Json:
    """Get a result as it stood at an earlier version."""
    _case(desk, person, number)
    with desk.store.reading() as connection:
        return to_json(load_version(connection, number, version).result)


@router.get("/results/{number}/pages/{page}", response_class=Response)
def get_page_picture(
    desk: TheDesk,
    person: Viewer,
    number: Number,
    page: Number,
    source: str,
    version: OptionalNumber = None,
) -> Response:
    """Get a JPEG of a page of one of the result's sources, with secret numbers painted over."""
    listed = _case(desk, person, number).listed
    with desk.store.reading() as connection:
        batch, result = load_version(connection, number, version or listed.version)
    own = {*result.sources, *(evidence.source for evidence in all_evidence(result))}
    allowed = source in own and is_safe_to_open(result)
    if not (picture := allowed and desk.originals.picture(batch, source, page)):
        raise NotFound("This case has no such page.")
    return Response(picture, media_type="image/jpeg")


@router.post("/results/{number}/answer")
def answer_question(
    desk: TheDesk, person: Reviewer, number: Number, sent: GivenAnswer
) -> DeskResult:
    """Answer a question, now and for later exports. Every result that it bears on is recomputed."""
    answer = None if sent.answer is None else Answer(sent.answer, **dict(sent.figures))
    review.answer(_visit(desk, person, number, sent), sent.question_id, answer)
    return _current(desk, person, number)


@router.post("/results/{number}/correction")
def correct_field(
    desk: TheDesk, person: Reviewer, number: Number, sent: FieldCorrection
) -> DeskResult:
    """Correct a misread field, and recompute."""
    review.correct(_visit(desk, person, number, sent), {sent.field: sent.value})
    return _current(desk, person, number)


@router.post("/results/{number}/corrections")
def correct_fields(
    desk: TheDesk, person: Reviewer, number: Number, sent: Corrections
) -> DeskResult:
    """Correct several fields together, or cells such as `earnings.2.current`. All or none."""
    review.correct(_visit(desk, person, number, sent), sent.values)
    return _current(desk, person, number)


@router.post("/results/{number}/comment")
def add_comment(desk: TheDesk, person: Reviewer, number: Number, sent: Comment) -> DeskResult:
    """Add a comment, and leave the mark as it is."""
    review.add_comment(_visit(desk, person, number, sent), sent.comment)
    return _current(desk, person, number)


@router.post("/results/{number}/review")
def mark_result(desk: TheDesk, person: Reviewer, number: Number, sent: Mark) -> DeskResult:
    """Record a review. It is only a record: nothing is filed, approved, charged or sent."""
    review.mark(_visit(desk, person, number, sent), sent.review, sent.comment)
    return _current(desk, person, number)


def _case(desk: Desk, person: User, number: int) -> StoredCase:
    with desk.store.reading() as connection:
        return get_case(connection, number, confidential=person.is_admin)


def _current(desk: Desk, person: User, number: int) -> DeskResult:
    with desk.store.reading() as connection:
        case = get_case(connection, number, confidential=person.is_admin)
        return _published(case, numbered_workspace(connection, case.listed.workspace).name)


def _visit(desk: Desk, person: User, number: int, sent: Decision) -> review.Visit:
    return review.Visit(
        store=desk.store,
        decider=desk.decider,
        actor=person.name,
        sees_confidential=person.is_admin,
        number=number,
        revision=sent.revision,
    )


def _published(case: StoredCase, workspace: str) -> DeskResult:
    listed, result = case
    own = listed._asdict() | {"workspace": workspace, "correctable": list(result.correctable)}
    added = {name: own[name] for name in DeskResult.model_fields}
    return DeskResult.model_validate(to_json(result) | added)
