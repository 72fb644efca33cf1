"""What the routes share: the desk, the person, the workspace, and common parameters' types."""

from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Path, Query, Request
from pydantic import BaseModel, ConfigDict, Field

from tieout.core import limits
from tieout.desk.originals import StoredOriginals
from tieout.desk.surveys import Surveys
from tieout.desk.users import NotAllowed, User
from tieout.desk.worker import Worker
from tieout.readers import DEFAULT_READER
from tieout.store.database import Store
from tieout.store.deciding import Decider
from tieout.store.queue import LARGEST_NUMBER
from tieout.store.workspaces import Workspace, get_workspace

LAST_PAGE = 1_000_000


@dataclass(frozen=True)
class DeskSettings:
    """How the desk was started."""

    shared: bool = False
    """Whether other computers can reach the desk. If so, it never runs without sign-in."""
    hosts: frozenset[str] = frozenset()
    """The host names that it answers to, beside those of loopback."""
    key: str | None = field(default=None, repr=False)
    """The secret that proves a request to be the owner's, with no users, except on Linux."""
    upload_bytes: int = limits.UPLOAD_BYTES
    reader: str = DEFAULT_READER


class Desk:
    """The store, settings and caches that all routes share."""

    def __init__(self, store: Store, settings: DeskSettings) -> None:
        self.store = store
        self.settings = settings
        self.decider = Decider(store)
        self.worker = Worker(store, self.decider)
        self.originals = StoredOriginals(store)
        self.surveys = Surveys(store, self.originals)


class Sent(BaseModel):
    """A request's body. An unknown field is refused, since it may be a misspelt option."""

    model_config = ConfigDict(extra="forbid")


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


async def _viewer(request: Request) -> User:
    person: User = request.state.person
    return person


async def _reviewer(request: Request) -> User:
    person = await _viewer(request)
    if not person.is_at_least("reviewer"):
        raise NotAllowed("A viewer can look and export, and cannot change anything.")
    return person


async def _admin(request: Request) -> User:
    person = await _viewer(request)
    if not person.is_admin:
        raise NotAllowed("Only an admin can see and change the users.")
    return person


def check_clearance(person: User, confidential: bool) -> None:
    """Refuses a request for confidential results from anyone but an admin."""
    if confidential and not person.is_admin:
        raise NotAllowed("Only an admin can see confidential results.")


TheDesk = Annotated[Desk, Depends(_desk)]
Viewer = Annotated[User, Depends(_viewer)]
Reviewer = Annotated[User, Depends(_reviewer)]
Admin = Annotated[User, Depends(_admin)]
Number = Annotated[int, Path(ge=1, le=LARGEST_NUMBER)]
OptionalNumber = Annotated[int | None, Query(ge=1, le=LARGEST_NUMBER)]
Name = Annotated[str, Path(max_length=200)]
Limit = Annotated[int, Query(ge=1, le=1000)]
Password = Annotated[str, Field(max_length=1000)]


def _workspace(desk: TheDesk, name: Name) -> Workspace:
    with desk.store.reading() as connection:
        return get_workspace(connection, name)


TheWorkspace = Annotated[Workspace, Depends(_workspace)]
