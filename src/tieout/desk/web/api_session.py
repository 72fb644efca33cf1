"""Signing in and out, and changing one's own password."""

from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from tieout.desk import users
from tieout.desk.web.context import Password, TheDesk, Viewer
from tieout.desk.web.guard import SESSION_COOKIE, csrf_token

router = APIRouter(tags=["session"])


class SignIn(BaseModel):
    name: str = Field(max_length=200)
    password: Password


class NewPassword(BaseModel):
    current: Password
    password: Password


class Session(BaseModel):
    csrf_token: str = Field(description="Send it as X-CSRF-Token, with the cookie, on each POST.")


@router.post("/session")
def sign_in(request: Request, response: Response, desk: TheDesk, sent: SignIn) -> Session:
    """Sign in, and get a session cookie. A script should use an API token instead."""
    secret = users.sign_in(desk.store, sent.name, sent.password, _address(request))
    return _session_with_cookie(request, response, secret)


@router.post("/session/password")
def change_own_password(
    request: Request, response: Response, desk: TheDesk, person: Viewer, sent: NewPassword
) -> Session:
    """Change your password. Your other sessions end, and this one gets a new cookie."""
    address = _address(request)
    secret = users.change_own_password(
        desk.store, person.name, sent.current, sent.password, address
    )
    return _session_with_cookie(request, response, secret)


@router.delete("/session", status_code=HTTPStatus.NO_CONTENT)
def sign_out(request: Request, response: Response, desk: TheDesk) -> None:
    """End this session."""
    users.sign_out(desk.store, request.cookies.get(SESSION_COOKIE, ""))
    response.delete_cookie(SESSION_COOKIE)


def _address(request: Request) -> str:
    return request.client.host if request.client else "unknown"


def _session_with_cookie(request: Request, response: Response, secret: str) -> Session:
    over_tls = request.headers.get("origin", request.url.scheme).startswith("https")
    response.set_cookie(SESSION_COOKIE, secret, secure=over_tls, httponly=True, samesite="lax")
    return Session(csrf_token=csrf_token(secret))
