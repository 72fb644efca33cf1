"""Workspaces by name."""

from typing import NamedTuple

from sqlalchemy import Connection, insert, select

from tieout.core.errors import NotFound, UsageError
from tieout.core.words import some_of
from tieout.store.schema import workspaces

DEFAULT = "default"
LONGEST_NAME = 100


class Workspace(NamedTuple):
    """A named set of files."""

    number: int
    name: str

    @property
    def is_default(self) -> bool:
        """Whether it takes what is saved with no name, and so may hold many unrelated jobs."""
        return self.name.casefold() == DEFAULT


def checked_name(name: str) -> str:
    """The name, stripped. Refuses one that could not stand in a URL or on a terminal."""
    name = name.strip()
    if not (name.strip(".") and name.isprintable()) or {"/", "\\"} & set(name):
        raise UsageError("A workspace needs a name in plain characters, with no slash.")
    if len(name) > LONGEST_NAME:
        raise UsageError(f"A workspace's name has at most {LONGEST_NAME} characters.")
    return name


def all_workspaces(connection: Connection) -> list[Workspace]:
    query = select(workspaces.c.number, workspaces.c.name).order_by(workspaces.c.name_key)
    return [Workspace(number=row.number, name=row.name) for row in connection.execute(query)]


def find_workspace(connection: Connection, name: str) -> Workspace | None:
    row = connection.execute(select(workspaces).filter_by(name_key=name_key(name))).first()
    return None if row is None else Workspace(number=row.number, name=row.name)


def get_workspace(connection: Connection, name: str) -> Workspace:
    if workspace := find_workspace(connection, name):
        return workspace
    names = [workspace.name for workspace in all_workspaces(connection)]
    known = f"The store has {some_of(names)}." if names else "The store has none yet."
    raise NotFound(f'There is no workspace "{name}". {known}')


def numbered_workspace(connection: Connection, number: int) -> Workspace:
    name = connection.scalar(select(workspaces.c.name).filter_by(number=number))
    if name is None:
        raise NotFound("The workspace has been deleted.")
    return Workspace(number=number, name=name)


def ensure_workspace(connection: Connection, name: str) -> Workspace:
    """The workspace of that name, made if there is none."""
    name = checked_name(name)
    if find_workspace(connection, name) is None:
        connection.execute(insert(workspaces).values(name=name, name_key=name_key(name)))
    return get_workspace(connection, name)


def name_key(name: str) -> str:
    return name.strip().casefold()
