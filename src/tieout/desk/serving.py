"""Starts the desk's server."""

import logging
import os
import secrets
import socket
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import uvicorn

from tieout.core.errors import UsageError
from tieout.core.home import data_folder
from tieout.desk.users import any_users
from tieout.desk.web.app import create_app
from tieout.desk.web.context import DeskSettings
from tieout.desk.web.guard import KEY_PARAMETER, host_name, is_loopback
from tieout.desk.web.peers import can_tell_accounts
from tieout.pipeline.demo import DEMO_AS_AT, example_sources
from tieout.store.audit import local_person
from tieout.store.changing import add_files, work_up_to
from tieout.store.database import Store, store_in
from tieout.store.recipe import Recipe
from tieout.store.workspaces import find_workspace

_EVERYWHERE = ("0.0.0.0", "::")
_SECONDS_TO_FINISH_REQUESTS = 5


def reachable_as(
    store: Store, host: str, allowed: Sequence[str], settings: DeskSettings
) -> DeskSettings:
    """The settings for listening on `host` under the `allowed` names.

    Raises `UsageError` if other computers could reach a desk that has no users.
    """
    # People paste a whole address, with its scheme and port.
    names = [host_name(name.rpartition("://")[2]) or name for name in allowed]
    shared = not all(map(is_loopback, (host, *names)))
    with store.reading() as connection:
        if shared and not any_users(connection):
            raise UsageError(
                "With no users, anyone who could reach the desk would see every document, so it "
                "stays on this computer. Add one first: tieout desk user add NAME --role admin"
            )
    own = [] if is_loopback(host) else [host, socket.gethostname()]
    hosts = frozenset(name.lower() for name in (*own, *names))
    # Made even if there are users, since the last may be removed while the desk runs.
    key = None if shared or can_tell_accounts() else secrets.token_urlsafe()
    return replace(settings, shared=shared, hosts=hosts, key=key)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise UsageError(
            f"The desk cannot listen on {host}, port {port}: {error.strerror}. "
            "It may be running already; otherwise choose another --port or --host."
        ) from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    name = "localhost" if host in _EVERYWHERE else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/"


def opening_address(store: Store, settings: DeskSettings, listener: socket.socket) -> str:
    """The address to print and open, with the key if the desk will ask for it."""
    with store.reading() as connection:
        needs_key = settings.key and not any_users(connection)
    return address_of(listener) + (f"?{KEY_PARAMETER}={settings.key}" if needs_key else "")


def has_desktop() -> bool:
    """Whether a graphical browser could open. A text one would take over the terminal."""
    always = sys.platform in ("win32", "darwin")
    return always or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME")))


def demo_store() -> Store:
    """The store for the examples, apart from real work whatever `TIEOUT_DB` says."""
    return store_in(data_folder() / "demo.db")


def add_examples(store: Store, reader: str) -> None:
    """Makes a workspace of each check's examples, unless an earlier start has made it."""
    recipe = Recipe(today=DEMO_AS_AT, as_at=DEMO_AS_AT, reader=reader)
    for check, sources in groupby(example_sources(), lambda source: source.name.split("/")[1]):
        name = f"{check}-examples"
        with store.reading() as connection:
            if find_workspace(connection, name):
                continue
        work_up_to(store, add_files(store, name, sources, recipe, local_person()).batch)


def serve(store: Store, settings: DeskSettings, listener: socket.socket) -> None:
    """Runs the desk until it is interrupted."""
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("tieout").setLevel(logging.INFO)
    config = uvicorn.Config(
        create_app(store, settings),
        # An address may hold a search for someone's name.
        access_log=False,
        log_config=None,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_SECONDS_TO_FINISH_REQUESTS,
    )
    uvicorn.Server(config).run([listener])
