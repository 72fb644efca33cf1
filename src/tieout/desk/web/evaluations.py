"""The runs of `tieout eval` on this computer, as pages and in the API."""

from fastapi import APIRouter, Request, Response

from tieout.core.errors import NotFound
from tieout.core.serial import Json
from tieout.desk.web.context import TheDesk
from tieout.desk.web.rendering import page
from tieout.evaluate import tables
from tieout.evaluate.cost import load_rates
from tieout.evaluate.records import RunRecord, each_stored, load_stored, stored_ids
from tieout.evaluate.score import score
from tieout.evaluate.scorecard import Scorecard, as_json, scorecard
from tieout.store.workspaces import all_workspaces

api = APIRouter(tags=["evaluations"])
pages = APIRouter()

_MOST_RUNS = 30


@api.get("/evaluations")
def list_evaluations() -> list[Json]:
    """List the newest runs of `tieout eval`, each with its main rates."""
    return [
        {"run": run.id, "arm": run.arm, "rates": as_json(score(run).rates)}
        for run in each_stored(_MOST_RUNS)
        if isinstance(run, RunRecord)
    ]


@api.get("/evaluations/{run}")
def get_evaluation(run: str) -> Json:
    """Get a run's scorecard, as `tieout eval run --format json` gives it."""
    return _scorecard(run).to_json()


@pages.get("/evaluations")
def evaluations_page(request: Request, desk: TheDesk) -> Response:
    with desk.store.reading() as connection:
        workspaces = all_workspaces(connection)
    stored = list(each_stored(_MOST_RUNS))
    runs = [(run, score(run).rates) for run in stored if isinstance(run, RunRecord)]
    damaged = [str(error) for error in stored if not isinstance(error, RunRecord)]
    return page(
        request,
        "evaluations.html",
        runs=runs,
        damaged=damaged,
        tables=tables,
        workspaces=workspaces,
    )


@pages.get("/evaluations/{run}")
def evaluation_page(request: Request, run: str) -> Response:
    card = _scorecard(run)
    parts = [*tables.run_tables(card), *tables.steering_tables(card), *tables.usage_tables(card)]
    return page(request, "evaluation.html", card=card, parts=parts, about=tables.about(card.record))


def _scorecard(run: str) -> Scorecard:
    if run not in stored_ids():
        raise NotFound("There is no such run.")
    return scorecard(load_stored(run), load_rates())
