"""The server's thread that checks waiting batches, those left by an earlier start included."""

import logging
import threading
import time

from tieout.core.errors import TieoutError
from tieout.pipeline.watcher import Watcher
from tieout.store.batches import Batch, unfinished_batches, update_batch
from tieout.store.database import Store
from tieout.store.deciding import Decider
from tieout.store.engines import StoreFailed
from tieout.store.groups import get_group
from tieout.store.refreshing import Refresh, log_failure

_log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 5
_SECONDS_BETWEEN_REPORTS = 0.3
_SECONDS_TO_STOP = 3


class _Stopped(BaseException):
    """Ends a batch at shutdown. The pipeline would turn an `Exception` into a result."""


class Worker:
    """Checks waiting batches on a thread of its own."""

    def __init__(self, store: Store, decider: Decider) -> None:
        self._store = store
        self._decider = decider
        self._woken = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="batches", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        """Stops within seconds. A batch that is cut short resumes at the next start."""
        self._stopping.set()
        self._woken.set()
        self._thread.join(_SECONDS_TO_STOP)

    def finish_batches(self) -> None:
        """Runs the unfinished batches of every workspace that no other process has claimed."""
        with self._store.reading() as connection:
            workspaces = {batch.workspace.number: None for batch in unfinished_batches(connection)}
        for workspace in workspaces:
            with self._store.claim(workspace, "batches", wait=False) as claimed:
                with self._store.reading() as connection:
                    waiting = unfinished_batches(connection, workspace) if claimed else ()
                for batch in waiting:
                    self._check(batch)

    def _work(self) -> None:
        while not self._stopping.is_set():
            self._woken.clear()
            try:
                self.finish_batches()
            except _Stopped:
                return
            except TieoutError as error:
                _log.error("%s", error)
            except Exception as error:
                log_failure("Looking for batches", error)
            self._woken.wait(_SECONDS_BETWEEN_LOOKS)

    def _check(self, batch: Batch) -> None:
        progress = _Progress(self._store, batch, self._stopping)
        refresh = Refresh(self._store, batch, watcher=progress)
        try:
            refresh.run()
        except StoreFailed:
            raise
        except Exception:
            _log.info("Batch %d failed. Its page says why.", batch.number)
            return
        _log.info("Batch %d is checked.", batch.number)
        for number, opened in refresh.opened.items():
            with self._store.reading() as connection:
                self._decider.remember(get_group(connection, number), opened)


class _Progress(Watcher):
    """Stores how far a batch has got, and stops it when the server stops."""

    def __init__(self, store: Store, batch: Batch, stopping: threading.Event) -> None:
        self._store = store
        self._batch = batch
        self._stopping = stopping
        self._due = 0.0

    def files_read(self, done: int, total: int) -> None:
        self._stop_if_asked()
        if time.monotonic() >= self._due or done == total:
            # `total` also counts the other files of its groups, so scale it to the batch's own.
            own = done * self._batch.files // total
            with self._store.writing() as connection:
                update_batch(connection, self._batch.number, files_read=own)
            self._due = time.monotonic() + _SECONDS_BETWEEN_REPORTS

    def results_made(self, more: int) -> None:
        self._stop_if_asked()

    def _stop_if_asked(self) -> None:
        if self._stopping.is_set():
            raise _Stopped
