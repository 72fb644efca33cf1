"""The server's thread that checks waiting batches, those left by an earlier start included."""

import logging
import threading
import time

from tieout.core.errors import TieoutError, UsageError
from tieout.core.results import Result
from tieout.core.words import counted
from tieout.desk.failures import log_failure
from tieout.desk.running import StoredBatch
from tieout.desk.saving import fail, work_through
from tieout.pipeline.run import Watcher
from tieout.store.batches import UNFINISHED, unfinished_batches, update_batch
from tieout.store.database import Store
from tieout.store.errors import StoreFailed

_log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 5
_SECONDS_BETWEEN_REPORTS = 0.3
_SECONDS_TO_STOP = 3


class _Stopped(BaseException):
    """Not an `Exception`, which the pipeline would turn into a result."""


class Worker:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._woken = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="batches", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        """A batch that is cut short resumes at the next start, so there is no need to wait long."""
        self._stopping.set()
        self._woken.set()
        self._thread.join(_SECONDS_TO_STOP)

    def finish_batches(self) -> None:
        """Check every unfinished batch that no other process is checking."""
        with self._store.reading() as connection:
            numbers = unfinished_batches(connection)
        for number in numbers:
            with self._store.claim(number, wait=False) as claimed:
                if claimed:
                    self._check(number)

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

    def _check(self, number: int) -> None:
        try:
            batch = StoredBatch(self._store, number)
            if batch.batch.state in UNFINISHED:
                decisions = batch.decisions()
                progress = _Progress(self._store, number, self._stopping)
                run = batch.run(decisions, watcher=progress)
                total = sum(1 for _ in work_through(batch, run, decisions))
                _log.info("Batch %d is checked: %s.", number, counted(total, "result"))
        except StoreFailed:
            raise
        except UsageError as error:
            fail(self._store, number, str(error))
        except Exception as error:
            fail(self._store, number, log_failure(f"Batch {number}", error))


class _Progress(Watcher):
    def __init__(self, store: Store, number: int, stopping: threading.Event) -> None:
        self._store = store
        self._number = number
        self._stopping = stopping
        self._due = 0.0

    def files_read(self, done: int, total: int) -> None:
        self._stop_if_asked()
        if time.monotonic() >= self._due or done == total:
            with self._store.writing() as connection:
                update_batch(connection, self._number, files_read=done)
            self._due = time.monotonic() + _SECONDS_BETWEEN_REPORTS

    def result_made(self, result: Result) -> None:
        self._stop_if_asked()

    def _stop_if_asked(self) -> None:
        if self._stopping.is_set():
            raise _Stopped
