"""Checks each request's Host, Origin, sign-in, CSRF token and size, and adds security headers."""

import hmac
import ipaddress
import logging
from http import HTTPStatus
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tieout.core import limits
from tieout.desk.users import NotAllowed, NotSignedIn, User, any_users, holder_of
from tieout.desk.web.context import Desk
from tieout.desk.web.peers import is_another_account
from tieout.desk.web.refusals import refusal
from tieout.store.audit import local_person

_log = logging.getLogger(__name__)

SESSION_COOKIE = "tieout_session"
KEY_PARAMETER = "key"

_OPEN_ROUTES = (("GET", "/sign-in"), ("POST", "/api/session"))
_UPLOAD_ROUTE = "/api/batches"
_SAFE_METHODS = ("GET", "HEAD")
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def is_loopback(host: str) -> bool:
    address = _as_address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def host_name(authority: str) -> str:
    """The host of "host:port", in lower case. Blank if it is malformed."""
    try:
        return urlsplit(f"//{authority}").hostname or ""
    except ValueError:
        return ""


def csrf_token(session: str) -> str:
    """The token that a session's pages carry. Another site cannot work it out from the cookie."""
    return hmac.new(session.encode(errors="replace"), b"csrf", "sha256").hexdigest()


class Guard:
    """Turns away requests that the desk must not serve, before any of their body is read."""

    def __init__(self, app: ASGIApp, desk: Desk) -> None:
        self._app = app
        self._desk = desk

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        request.state.person = request.state.csrf = None
        static = scope["path"].startswith("/static/")
        started = False

        async def send_guarded(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                caching = {"Cache-Control": "max-age=60" if static else "no-store"}
                MutableHeaders(scope=message).update(_HEADERS | caching)
            await send(message)

        try:
            self._check_host(request)
            _check_origin(request)
            if (key := self._desk.settings.key) and _is_opened_with(key, request):
                await _key_as_cookie(key, request)(scope, receive, send_guarded)
                return
            if not static and (request.method, scope["path"]) not in _OPEN_ROUTES:
                request.state.person = await run_in_threadpool(self._identify, request)
            await self._app(scope, self._limited(request, receive), send_guarded)
        except ClientDisconnect:
            return
        except Exception as error:
            response = refusal(request, error)
            if not started:
                await response(scope, receive, send_guarded)

    def _check_host(self, request: Request) -> None:
        """Refuses a host name that is not the desk's, as another site's page could point here."""
        settings = self._desk.settings
        host = host_name(request.headers.get("host", ""))
        by_address = settings.shared and _as_address(host) is not None
        if not (is_loopback(host) or by_address or host in settings.hosts):
            _log.warning("A request named the host %r. --allow-host would let it in.", host)
            why = "The desk does not answer to that name. Its log says more."
            raise HTTPException(HTTPStatus.BAD_REQUEST, why)

    def _identify(self, request: Request) -> User:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        bearer = token.strip() if scheme.lower() == "bearer" else None
        session = request.cookies.get(SESSION_COOKIE, "")
        with self._desk.store.reading() as connection:
            if not (self._desk.settings.shared or any_users(connection)):
                return _owner(request, self._desk.settings.key, bearer)
            if bearer is not None:
                person, session = holder_of(connection, bearer, "token"), ""
            else:
                person = holder_of(connection, session, "session")
        if person is None:
            raise NotSignedIn("Sign in, or send an API token as `Authorization: Bearer TOKEN`.")
        if session:
            request.state.csrf = expected = csrf_token(session)
            sent = request.headers.get("x-csrf-token")
            if request.method not in _SAFE_METHODS and not _matches(sent, expected):
                raise NotAllowed("The page is from an earlier session. Reload it and try again.")
        return person

    def _limited(self, request: Request, receive: Receive) -> Receive:
        """Wraps `receive` so that it refuses a body over the limit, declared or not."""
        is_upload = request.scope["path"] == _UPLOAD_ROUTE
        most = self._desk.settings.upload_bytes if is_upload else limits.MEGABYTE
        too_large = HTTPException(
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
            f"That is more than the limit of {most // limits.MEGABYTE:,} MB. Send it in parts.",
        )
        declared = request.headers.get("content-length", "")
        if declared.isdecimal() and int(declared) > most:
            raise too_large
        received = 0

        async def receive_counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most:
                raise too_large
            return message

        return receive_counted


def _check_origin(request: Request) -> None:
    """Refuses a change that a browser says comes from another site. A script names no origin."""
    if request.method in _SAFE_METHODS:
        return
    origin, host = request.headers.get("origin"), request.headers.get("host", "").lower()
    ours = origin is None or origin.lower() in (f"http://{host}", f"https://{host}")
    if not ours or request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
        raise NotAllowed("The request came from another site, so it was refused.")


def _owner(request: Request, key: str | None, bearer: str | None) -> User:
    """The desk's owner, for a desk with no users. Refuses a request that may be anyone else's."""
    if any(name in request.headers for name in _PROXY_HEADERS):
        raise NotAllowed("Behind a proxy the desk needs users. Add one on its own computer.")
    _, port = request.scope.get("server") or (None, None)
    if request.client and port and is_another_account(request.client.port, port):
        raise NotAllowed("This desk is another account's. Its owner can add you as a user.")
    if key and not _matches(bearer or request.cookies.get(_key_cookie(request)), key):
        raise NotAllowed(
            "This desk needs its key, which is new at each start. Open the whole address that "
            "“tieout serve” printed, or start it again. A script sends the key from that address "
            "as `Authorization: Bearer KEY`."
        )
    return User(local_person(), "admin")


def _is_opened_with(key: str, request: Request) -> bool:
    is_front_page = (request.method, request.scope["path"]) == ("GET", "/")
    return is_front_page and _matches(request.query_params.get(KEY_PARAMETER), key)


def _key_as_cookie(key: str, request: Request) -> RedirectResponse:
    """A redirect that moves the key from the address bar into a cookie."""
    response = RedirectResponse("/", HTTPStatus.SEE_OTHER)
    response.set_cookie(_key_cookie(request), key, httponly=True, samesite="lax")
    return response


def _key_cookie(request: Request) -> str:
    """The cookie's name. It has the port, since a browser shares cookies among a host's ports."""
    _, port = request.scope.get("server") or (None, None)
    return f"tieout_key_{port}"


def _matches(sent: str | None, secret: str) -> bool:
    return hmac.compare_digest((sent or "").encode(errors="replace"), secret.encode())


def _as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
