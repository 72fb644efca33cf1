"""Turns any failure into a reply: JSON for the API, a page for a person."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException

from tieout.core.errors import NotFound, TieoutError
from tieout.desk.review import Conflict
from tieout.desk.users import NotAllowed, NotSignedIn, Throttled
from tieout.desk.web.rendering import page
from tieout.desk.wording import plainly
from tieout.report.display import safe
from tieout.store.engines import StoreFailed
from tieout.store.refreshing import log_failure

_log = logging.getLogger(__name__)

_STATUSES: dict[type[Exception], int] = {
    NotSignedIn: HTTPStatus.UNAUTHORIZED,
    NotAllowed: HTTPStatus.FORBIDDEN,
    NotFound: HTTPStatus.NOT_FOUND,
    Conflict: HTTPStatus.CONFLICT,
    Throttled: HTTPStatus.TOO_MANY_REQUESTS,
}
_TITLES: dict[int, str] = {
    HTTPStatus.FORBIDDEN: "Not allowed",
    HTTPStatus.NOT_FOUND: "Nothing here",
}


class Refusal(BaseModel):
    detail: str


def refusal(request: Request, error: Exception) -> Response:
    status, message = _explain(request, error)
    path, query = request.scope["path"], request.scope["query_string"].decode("latin-1")
    message = plainly(message)
    # A link to a download is followed by a person, who is better served by a page.
    by_browser = "text/html" in request.headers.get("accept", "")
    if request.method != "GET" or (path.startswith(("/api/", "/openapi")) and not by_browser):
        challenge = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else None
        return JSONResponse({"detail": safe(message)}, status, challenge)
    if status == HTTPStatus.UNAUTHORIZED:
        wanted = f"{quote(path)}?{query}".rstrip("?")
        return RedirectResponse(f"/sign-in?{urlencode({'then': wanted})}", HTTPStatus.SEE_OTHER)
    title = _TITLES.get(status, "That could not be done")
    return page(request, "error.html", status, title=title, message=message)


def _explain(request: Request, error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException(status_code=HTTPStatus.NOT_FOUND):
            return HTTPStatus.NOT_FOUND, "There is no such page."
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError() | ValidationError():
            return HTTPStatus.UNPROCESSABLE_ENTITY, f"{'; '.join(map(_fault, error.errors()))}."
        case StoreFailed():
            _log.error("%s", error)
            why = "The desk's store cannot be used just now. The server's log says why."
            return HTTPStatus.SERVICE_UNAVAILABLE, why
        case TieoutError():
            return _STATUSES.get(type(error), HTTPStatus.BAD_REQUEST), str(error)
    route = getattr(request.scope.get("route"), "path", "a request")
    return HTTPStatus.INTERNAL_SERVER_ERROR, log_failure(f"{request.method} {route}", error)


def _fault(report: Mapping[str, Any]) -> str:
    """One fault in a request, without the value that was sent, which may be a password."""
    field = next((part for part in reversed(report["loc"]) if isinstance(part, str)), "body")
    if field == "body":
        return "The body must be a JSON object, sent as Content-Type: application/json"
    return f"{field}: {report['msg']}"
