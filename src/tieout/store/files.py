"""Documents, kept once each under their digest, and what OCR read from them."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from tieout.core import limits
from tieout.core.errors import Unreadable
from tieout.intake.pages import Page
from tieout.intake.sources import Source, unpack
from tieout.pipeline.resume import file_digest, pages_from_json, pages_to_json
from tieout.store.columns import now
from tieout.store.database import Store
from tieout.store.schema import batch_files, files, pages

_FILES_IN_A_TRANSACTION = 500
_BYTES_IN_A_TRANSACTION = 32 * limits.MEGABYTE


class StoredFile(NamedTuple):
    """A batch's file. `fault` is the place, cause and remedy of one that gave no bytes."""

    name: str
    named: bool
    digest: str | None
    fault: list[str] | None = None


def store_files(store: Store, sources: Iterable[Source]) -> list[StoredFile]:
    """Archives are kept as their members, since those are what results name."""
    stored: list[StoredFile] = []
    waiting: dict[str, bytes] = {}
    size = 0
    for member, data in (item for source in sources for item in unpack(source)):
        if isinstance(data, Unreadable):
            stored.append(StoredFile(member.name, member.named, None, list(data.args)))
            continue
        digest = file_digest(data)
        stored.append(StoredFile(member.name, member.named, digest))
        waiting[digest] = data
        size += len(data)
        if len(waiting) >= _FILES_IN_A_TRANSACTION or size >= _BYTES_IN_A_TRANSACTION:
            _put(store, waiting)
            waiting, size = {}, 0
    _put(store, waiting)
    return stored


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


def files_of(
    connection: Connection, batch: int, names: Iterable[str] | None = None
) -> list[StoredFile]:
    query = select(*(batch_files.c[name] for name in StoredFile._fields))
    query = query.where(batch_files.c.batch == batch).order_by(batch_files.c.position)
    if names is not None:
        query = query.where(batch_files.c.name.in_(list(names)))
    return [StoredFile(*row) for row in connection.execute(query)]


def largest_files(connection: Connection, batch: int, limit: int) -> list[StoredFile]:
    query = select(*(batch_files.c[name] for name in StoredFile._fields)).join(files)
    query = query.where(batch_files.c.batch == batch)
    query = query.order_by(files.c.size.desc(), batch_files.c.position).limit(limit)
    return [StoredFile(*row) for row in connection.execute(query)]


def read_file(store: Store, file: StoredFile) -> bytes:
    if file.fault:
        raise Unreadable(*file.fault)
    with store.reading() as connection:
        data: bytes | None = connection.scalar(
            select(files.c.data).where(files.c.digest == file.digest)
        )
    if data is None:
        raise Unreadable(file.name, "it has been purged", "Add it again")
    return data


def as_sources(store: Store, stored: Iterable[StoredFile]) -> list[Source]:
    return [Source(file.name, partial(read_file, store, file), file.named) for file in stored]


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
