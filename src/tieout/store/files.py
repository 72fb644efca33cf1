"""Documents, kept once each under their digest, and the workspaces that hold them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from functools import partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from tieout.core import limits
from tieout.core.errors import Unreadable
from tieout.intake.documents import is_paged
from tieout.intake.pages import Page
from tieout.intake.sources import Source, unpack
from tieout.pipeline.resume import file_digest, pages_from_json, pages_to_json
from tieout.store.columns import now
from tieout.store.database import Store, in_slices
from tieout.store.schema import batch_files, files, held_files, pages

_FILES_IN_A_TRANSACTION = 500
_BYTES_IN_A_TRANSACTION = 32 * limits.MEGABYTE
_COPY_NUMBER = re.compile(r" \(\d+\)(?=(?:\.\w+)?$)")


class Arrival(NamedTuple):
    """A file whose bytes are stored, on its way into a workspace. The fields are `HeldFile`'s."""

    name: str
    named: bool
    digest: str | None
    fault: list[str] | None = None
    password: str | None = None


class HeldFile(NamedTuple):
    """A file in a workspace."""

    number: int
    name: str
    """Unique in the workspace. Results cite it by this name."""
    named: bool
    """Whether the user named it, and not just a folder or archive that holds it."""
    digest: str | None
    """None for a part of an archive that gave no bytes."""
    fault: list[str] | None
    """For a file with no bytes: the place, cause and remedy of the error."""
    password: str | None
    """The password that opens it, if it is a locked PDF."""
    came_with: int
    """The first batch that brought it."""
    as_at: date | None
    """The earliest as-at date that it was given with."""
    file_group: int | None
    """None until it has been checked."""
    removed_by: int | None
    """The batch that is removing it, if any."""
    replaced: bool
    """Whether a format 1 store put another file in its place. Only old versions cite it."""


def store_files(
    store: Store, sources: Iterable[Source], passwords: Sequence[str] = ()
) -> tuple[list[Arrival], list[Unreadable]]:
    """Stores the bytes of files, and of each member of an archive.

    Returns the files stored, and an error for each path that could not be opened at all.
    """
    arrivals: list[Arrival] = []
    unopened: list[Unreadable] = []
    waiting: dict[str, bytes] = {}
    size = 0
    for source in sources:
        try:
            whole = source.read()
        except Unreadable as error:
            unopened.append(error)
            continue
        for member, data in unpack(source._replace(read=partial(bytes, whole))):
            if isinstance(data, Unreadable):
                arrivals.append(Arrival(member.name, member.named, None, fault=list(data.args)))
                continue
            digest, password = file_digest(data), password_for(data, passwords)
            arrivals.append(Arrival(member.name, member.named, digest, password=password))
            waiting[digest] = data
            size += len(data)
            if len(waiting) >= _FILES_IN_A_TRANSACTION or size >= _BYTES_IN_A_TRANSACTION:
                _put(store, waiting)
                waiting, size = {}, 0
    _put(store, waiting)
    return arrivals, unopened


def password_for(data: bytes, passwords: Sequence[str]) -> str | None:
    """The password that opens a locked PDF, or None. No other password is worth keeping."""
    if not (passwords and is_paged(data) and b"/Encrypt" in data):
        return None
    from tieout.intake.pdf import opening_password

    return opening_password(data, passwords)


def _put(store: Store, contents: Mapping[str, bytes]) -> None:
    with store.writing() as connection:
        again = update(files).where(files.c.digest.in_(contents)).values(stored_at=now())
        known = set(connection.scalars(again.returning(files.c.digest)))
        rows = [
            {"digest": digest, "size": len(data), "stored_at": now(), "data": data}
            for digest, data in contents.items()
            if digest not in known
        ]
        if rows:
            connection.execute(insert(files), rows)


def hold(
    connection: Connection,
    workspace: int,
    batch: int,
    arrivals: Sequence[Arrival],
    as_at: date | None,
) -> None:
    """Puts a batch's files in its workspace. The same bytes under any name are one file."""
    present = _held(connection, held_files.c.workspace == workspace)
    taken = {file.name for file in present}
    known = {_identity(file): file for file in present if file.removed_by is None}
    listed: dict[int, str] = {}
    for arrival in arrivals:
        if file := known.get(_identity(arrival)):
            earliest = min(filter(None, (file.as_at, as_at)), default=None)
            again: dict[str, object] = {
                "password": arrival.password or file.password,
                "as_at": earliest,
            }
            again["named"] = file.named and arrival.named
            if file.replaced or any(getattr(file, name) != again[name] for name in again):
                update_file(connection, file.number, replaced=False, **again)
        else:
            row: dict[str, Any] = arrival._replace(name=free_name(arrival.name, taken))._asdict()
            row |= {"replaced": False, "came_with": batch, "as_at": as_at}
            adding = insert(held_files).returning(held_files.c.number)
            number = connection.scalar(adding, row | {"workspace": workspace})
            file = HeldFile(number=number, file_group=None, removed_by=None, **row)
            known[_identity(arrival)] = file
            taken.add(file.name)
        listed[file.number] = file.name
    rows = [
        {"batch": batch, "position": position, "name": name, "file": number}
        for position, (number, name) in enumerate(listed.items())
    ]
    if rows:
        connection.execute(insert(batch_files), rows)


def _identity(file: Arrival | HeldFile) -> object:
    return file.digest or (file.name, *(file.fault or ()))


def free_name(name: str, taken: Collection[str]) -> str:
    """The name, with a number if it is taken: next week's "receipts.csv" is "receipts (2).csv"."""
    suffix = PurePosixPath(name).suffix
    free, copies = name, 1
    while free in taken:
        copies += 1
        free = f"{name.removesuffix(suffix)} ({copies}){suffix}"
    return free


def overwritten_by(held: Sequence[HeldFile]) -> list[int]:
    """For each file, how many earlier batches brought another file under its name."""
    names = [_COPY_NUMBER.sub("", file.name) for file in held]
    batches: defaultdict[str, set[int]] = defaultdict(set)
    for name, file in zip(names, held, strict=True):
        batches[name].add(file.came_with)
    return [
        sum(batch < file.came_with for batch in batches[name])
        for name, file in zip(names, held, strict=True)
    ]


def files_in(connection: Connection, workspace: int) -> list[HeldFile]:
    """A workspace's files, in the order in which they came."""
    return _held(connection, held_files.c.workspace == workspace)


def files_of(connection: Connection, batch: int) -> list[HeldFile]:
    """The files that a batch brought."""
    listed = select(batch_files.c.file).filter_by(batch=batch)
    return _held(connection, held_files.c.number.in_(listed))


def files_of_group(connection: Connection, group: int, guests: Sequence[int]) -> list[HeldFile]:
    own = held_files.c.file_group == group
    return _held(connection, own | held_files.c.number.in_(guests))


def cited_file(connection: Connection, workspace: int, batch: int, name: str) -> HeldFile | None:
    """The file that a result of this batch means by that name."""
    listed = select(batch_files.c.file).filter_by(batch=batch, name=name)
    found = _held(connection, held_files.c.number.in_(listed)) or _held(
        connection, (held_files.c.workspace == workspace) & (held_files.c.name == name)
    )
    return found[0] if found else None


def update_file(connection: Connection, number: int, /, **values: object) -> None:
    connection.execute(update(held_files).filter_by(number=number).values(values))


def drop_files(connection: Connection, doomed: Sequence[HeldFile]) -> None:
    """Deletes files from a workspace, and their bytes too where no other workspace holds those."""
    for some in in_slices(doomed):
        numbers, digests = [file.number for file in some], [file.digest for file in some]
        connection.execute(delete(held_files).where(held_files.c.number.in_(numbers)))
        drop_unheld(connection, files.c.digest.in_(digests))


def drop_unheld(connection: Connection, among: ColumnElement[bool]) -> None:
    """Deletes the bytes and pages of those matching files that no workspace holds."""
    unheld = ~select(held_files).where(held_files.c.digest == files.c.digest).exists()
    doomed = select(files.c.digest).where(among, unheld)
    connection.execute(delete(pages).where(pages.c.digest.in_(doomed)))
    connection.execute(delete(files).where(among, unheld))


def _held(connection: Connection, condition: ColumnElement[bool]) -> list[HeldFile]:
    query = select(*(held_files.c[name] for name in HeldFile._fields)).where(condition)
    rows: Any = connection.execute(query.order_by(held_files.c.number))
    return [HeldFile(**row._mapping) for row in rows]


def read_file(store: Store, file: HeldFile) -> bytes:
    if file.fault:
        place, cause, remedy = file.fault
        raise Unreadable(place, cause, remedy)
    with store.reading() as connection:
        data: bytes | None = connection.scalar(
            select(files.c.data).where(files.c.digest == file.digest)
        )
    if data is None:
        raise Unreadable(file.name, "it has been removed", "Add it again")
    return data


def as_sources(store: Store, held: Iterable[HeldFile]) -> list[Source]:
    return [Source(file.name, partial(read_file, store, file), file.named) for file in held]


def passwords_of(held: Iterable[HeldFile]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(file.password for file in held if file.password))


class StoredPages:
    """The pipeline's `PageStore`. Pages are kept as each file is read, so a restart has them."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, digest: str) -> tuple[Page, ...] | None:
        with self._store.reading() as connection:
            body = connection.scalar(select(pages.c.body).where(pages.c.digest == digest))
        return None if body is None else pages_from_json(body)

    def put(self, digest: str, read: tuple[Page, ...], /) -> None:
        with self._store.writing() as connection:
            connection.execute(delete(pages).where(pages.c.digest == digest))
            connection.execute(insert(pages).values(digest=digest, body=pages_to_json(read)))
