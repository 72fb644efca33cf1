"""Puts the desk's routes, guard and worker together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from tieout.desk.web import (
    api_batches,
    api_records,
    api_results,
    api_session,
    api_users,
    api_workspaces,
    evaluations,
    pages,
    workspace_pages,
)
from tieout.desk.web.context import Desk, DeskSettings
from tieout.desk.web.guard import Guard
from tieout.desk.web.refusals import Refusal, refusal
from tieout.store.database import Store
from tieout.version import __version__

_DESCRIPTION = (
    "All that the desk's pages do. Once users exist, send `Authorization: Bearer TOKEN`. "
    "Nothing here files, approves, charges or sends anything."
)
_API = (
    api_results.router,
    api_workspaces.router,
    api_batches.router,
    api_records.router,
    api_session.router,
    api_users.router,
    evaluations.api,
)


def create_app(store: Store, settings: DeskSettings | None = None) -> FastAPI:
    """The desk as a web app. Batches are checked for as long as it runs."""
    desk = Desk(store, settings or DeskSettings())

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        desk.worker.start()
        yield
        desk.worker.stop()

    # The usual viewers of OpenAPI load their scripts from another host, so they are off.
    app = FastAPI(
        title="tieout review desk",
        version=__version__,
        description=_DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.desk = desk
    for failure in (HTTPException, RequestValidationError):
        app.add_exception_handler(failure, refusal)
    app.add_middleware(Guard, desk=desk)
    for router in _API:
        app.include_router(
            router,
            prefix="/api",
            # It only describes the token. The guard checks it.
            dependencies=[Depends(HTTPBearer(auto_error=False))],
            responses={"4XX": {"model": Refusal, "description": "Refused, with the reason"}},
        )
    for router in (workspace_pages.router, pages.router, evaluations.pages):
        app.include_router(router, include_in_schema=False)
    # Windows takes these from its registry, where they are often wrong.
    for media_type, suffix in (("text/javascript", ".js"), ("text/css", ".css")):
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    return app
