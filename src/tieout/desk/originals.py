"""Opens stored files again for a reviewer, and keeps the last few open."""

import threading
from dataclasses import replace
from functools import lru_cache

from tieout.core.results import Result
from tieout.desk.failures import log_failure
from tieout.desk.running import StoredBatch
from tieout.intake.pages import PagedDocument
from tieout.pipeline.reopen import Originals
from tieout.pipeline.run import Run
from tieout.pipeline.workers import lost
from tieout.store.database import Store
from tieout.store.files import StoredPages, as_sources
from tieout.tables import Document

_BATCHES_OPEN = 2
_STOPPED_A_WORKER = {
    result.headline
    for timed_out in (False, True)
    for _, result in lost("", timed_out=timed_out).items
    if isinstance(result, Result)
}


class StoredOriginals:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._of_batch = lru_cache(_BATCHES_OPEN)(self._open)
        # PDFium may be used by only one thread at a time.
        self._lock = threading.Lock()

    def documents(self, batch: int, source: str) -> list[Document]:
        """None at all for a file that cannot be opened: its result already says why."""
        with self._lock:
            originals = self._of_batch(batch)
            try:
                return originals.documents(source)
            except Exception as error:
                log_failure(f"Opening a file of batch {batch}", error)
                return []

    def picture(self, batch: int, source: str, page: int) -> bytes | None:
        """None for a page on which no words were read, since its secrets cannot be found."""
        paged = (d for d in self.documents(batch, source) if isinstance(d, PagedDocument))
        if not any(own.number == page and own.words for d in paged for own in d.pages):
            return None
        with self._lock:
            return self._of_batch(batch).picture(source, page)

    def _open(self, number: int) -> Originals:
        batch = StoredBatch(self._store, number)
        # No note is read here, so no reader's key is needed.
        recipe = batch.batch.recipe.model_copy(
            update={"reader": "keyword", "only_unsure": False, "send_unknown": False}
        )
        with recipe.options() as options:
            options = replace(options, page_store=StoredPages(self._store))
            return Originals(Run(as_sources(self._store, batch.files), options))


def is_safe_to_open(result: Result) -> bool:
    """A file that crashed or hung a worker process would do the same to the server."""
    return result.error is None or result.headline not in _STOPPED_A_WORKER
