"""The groups of a workspace's files, as they were last checked."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, insert, select, update

from tieout.checks.contract import Remark
from tieout.store.bodies import dump_remarks, load_remarks
from tieout.store.recipe import Recipe
from tieout.store.schema import groups
from tieout.version import __version__


class FileGroup(NamedTuple):
    """Files of a workspace that are checked together, with the options in force for them."""

    number: int
    workspace: int
    batch: int
    """The last batch that it was checked for."""
    revision: int
    """Goes up whenever its results are written."""
    release: str
    """The version of tieout that checked it. Empty for a group migrated from format 1."""
    stamp: str | None
    """A digest of its files and options. None while its results are being written."""
    recipe: Recipe
    guests: list[int]
    """The numbers of other groups' files that could not be placed, and so are read with it too."""

    @property
    def is_migrated(self) -> bool:
        return not self.release

    @property
    def is_current(self) -> bool:
        """Whether its results are all as this release would make them."""
        return self.release == __version__ and self.stamp is not None


def groups_in(connection: Connection, workspace: int) -> list[FileGroup]:
    return _groups(connection, groups.c.workspace == workspace)


def get_group(connection: Connection, number: int) -> FileGroup:
    return _groups(connection, groups.c.number == number)[0]


def add_group(connection: Connection, workspace: int) -> int:
    row = {"workspace": workspace, "batch": 0, "revision": 0, "release": "", "guests": []}
    adding = insert(groups).values(recipe={}, **row).returning(groups.c.number)
    number: int = connection.execute(adding).scalar_one()
    return number


def update_group(connection: Connection, number: int, **values: object) -> None:
    connection.execute(update(groups).filter_by(number=number).values(values))


def note_results_changed(connection: Connection, number: int) -> None:
    """Raises the group's revision and drops its stored sums, which no longer hold."""
    update_group(connection, number, revision=groups.c.revision + 1, sums=None)


def remarks_by_stamp(connection: Connection, number: int) -> dict[str, list[Remark]]:
    """The notices and summary tables that the group's subjects gave, by the subject's stamp."""
    stored = connection.scalar(select(groups.c.remarks).filter_by(number=number)) or b"{}"
    found = msgspec.json.decode(stored, type=dict[str, msgspec.Raw])
    return {stamp: load_remarks(bytes(body)) for stamp, body in found.items()}


def remarks_of(connection: Connection, number: int) -> list[Remark]:
    return [remark for some in remarks_by_stamp(connection, number).values() for remark in some]


def quiet_stamps(connection: Connection, number: int) -> set[str]:
    """The stamps of the subjects that gave no result."""
    stored = connection.scalar(select(groups.c.quiet).filter_by(number=number)) or b""
    return set(stored.decode().split())


def finish_group(
    connection: Connection,
    number: int,
    stamp: str | None,
    remarks: Mapping[str, Sequence[Remark]],
    quiet: Sequence[str],
) -> None:
    """Marks a group as checked. `quiet` are the stamps of the subjects that gave no result."""
    bodies = {stamp: msgspec.Raw(dump_remarks(some)) for stamp, some in remarks.items()}
    kept = {"remarks": msgspec.json.encode(bodies), "quiet": " ".join(quiet).encode()}
    update_group(connection, number, stamp=stamp, **kept)
    note_results_changed(connection, number)


def _groups(connection: Connection, condition: ColumnElement[bool]) -> list[FileGroup]:
    query = select(*(groups.c[name] for name in FileGroup._fields)).where(condition)
    rows = connection.execute(query.order_by(groups.c.number)).mappings()
    return [FileGroup(**{**row, "recipe": Recipe.model_validate(row["recipe"])}) for row in rows]
