"""Opens stored files again for a reviewer, and keeps the last few open."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from tieout.core.results import Result
from tieout.intake.pages import PagedDocument
from tieout.pipeline.dispatch import lost_file
from tieout.pipeline.reopen import Originals
from tieout.pipeline.run import Run
from tieout.pipeline.workers import WorkerLost
from tieout.store.batches import get_batch
from tieout.store.database import Store
from tieout.store.files import (
    HeldFile,
    StoredPages,
    as_sources,
    cited_file,
    files_of_group,
    passwords_of,
)
from tieout.store.groups import get_group
from tieout.store.recipe import Recipe
from tieout.store.refreshing import log_failure
from tieout.tables import Document

_GROUPS_OPEN = 2
_STOPPED_A_WORKER = {
    result.headline
    for timed_out in (False, True)
    for _, result in lost_file("", WorkerLost(timed_out)).items
    if isinstance(result, Result)
}


class StoredOriginals:
    """Opens stored files, by the batch and the name under which a result cites them."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._of_group = lru_cache(_GROUPS_OPEN)(self._open)
        # PDFium may be used by only one thread at a time.
        self._lock = threading.Lock()

    def documents(self, batch: int, source: str) -> list[Document]:
        """The file's documents. Empty if it cannot be opened, which its result already says."""
        with self._lock:
            originals = self._holding(batch, source)
            try:
                return originals.documents(source) if originals else []
            except Exception as error:
                log_failure(f"Opening a file of batch {batch}", error)
                return []

    def picture(self, batch: int, source: str, page: int) -> bytes | None:
        """The page as a JPEG. None if no words were read on it, as it could not be masked."""
        paged = (d for d in self.documents(batch, source) if isinstance(d, PagedDocument))
        if not any(own.number == page and own.words for d in paged for own in d.pages):
            return None
        with self._lock:
            originals = self._holding(batch, source)
            return originals.picture(source, page) if originals else None

    def _holding(self, number: int, source: str) -> Originals | None:
        """The opened files that include this one: its whole group, or else the file alone."""
        with self._store.reading() as connection:
            batch = get_batch(connection, number)
            file = cited_file(connection, batch.workspace.number, number, source)
            if file is None:
                return None
            if file.file_group is None or file.name != source:
                return self._originals([file._replace(name=source)], batch.recipe)
            group = get_group(connection, file.file_group)
        return self._of_group(group.number, group.batch)

    def _open(self, number: int, _checked_for: int) -> Originals:
        """Opens a group's files. `_checked_for` makes the cache miss after a later batch."""
        with self._store.reading() as connection:
            group = get_group(connection, number)
            return self._originals(files_of_group(connection, number, ()), group.recipe)

    def _originals(self, files: Sequence[HeldFile], recipe: Recipe) -> Originals:
        # No note is read here, so no reader's key is needed.
        options = replace(
            recipe.options(),
            settings={},
            reader="keyword",
            only_unsure=False,
            send_unknown=False,
            passwords=passwords_of(files),
            page_store=StoredPages(self._store),
        )
        return Originals(Run(as_sources(self._store, files), options))


def is_safe_to_open(result: Result) -> bool:
    """False if the result's file crashed or hung a worker: it would do the same to the server."""
    return result.error is None or result.headline not in _STOPPED_A_WORKER
