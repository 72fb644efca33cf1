"""Workers on a Dask cluster. All that they need travels to them, so they share no disk."""

import logging
import pickle
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Generic
from uuid import uuid4

from tieout.core.errors import UsageError
from tieout.pipeline.workers import Reply, Task, WorkerLost, WorkerPool
from tieout.version import __version__

_CONNECT_SECONDS = 15
_FEWEST_IN_FLIGHT = 8
_THREAD = threading.local()


class ClusterPool(Generic[Task, Reply]):
    """Does `work` on a Dask cluster, which runs a dead worker's tasks again elsewhere."""

    def __init__(
        self, work: Callable[[Task], Reply], address: str, *, seconds: float | None = None
    ) -> None:
        try:
            import distributed
        except ImportError as error:
            raise UsageError('--cluster needs Dask: pip install ".[cluster]" adds it.') from error
        logging.getLogger("distributed.client").setLevel(logging.ERROR)
        dask: Any = distributed
        try:
            self._client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"The cluster at {address} cannot be reached: {error}.") from error
        # As a task of its own, the work goes to each worker once, and outlives any of them.
        self._work = self._client.submit(_Work(pickle.dumps(work), seconds), pure=False)
        self._killed: type[Exception] = dask.KilledWorker
        self._tasks: set[object] = set()
        self.size = max(sum(self._client.nthreads().values()), _FEWEST_IN_FLIGHT)

    def submit(self, task: Task) -> "Future[Reply]":
        outcome: Future[Reply] = Future()

        def finished(done: Any) -> None:
            self._tasks.discard(done)
            try:
                outcome.set_result(pickle.loads(done.result()))
            except self._killed:
                outcome.set_exception(WorkerLost())
            except (UsageError, WorkerLost) as error:
                outcome.set_exception(error)
            except BaseException as error:
                outcome.set_exception(UsageError(f"The cluster failed: {error!r}."))

        # Pickled, since Dask would otherwise rebuild the tuples inside it.
        sent = self._client.submit(_Work.reply_to, self._work, pickle.dumps(task), pure=False)
        self._tasks.add(sent)
        sent.add_done_callback(finished)
        return outcome

    def close(self) -> None:
        self._client.close()


class _Work:
    """A pool's work as it travels to the Dask workers. Calling it checks their tieout's version."""

    def __init__(self, pickled: bytes, seconds: float | None) -> None:
        self._pickled, self._seconds = pickled, seconds
        self._name, self._version = uuid4().hex, __version__

    def __call__(self) -> "_Work":
        if self._version != __version__:
            raise UsageError(f"A worker has tieout {__version__}, and this is {self._version}.")
        return self

    def reply_to(self, task: bytes) -> bytes:
        # A child process keeps one file's crash or hang from taking the Dask worker with it.
        if getattr(_THREAD, "name", None) != self()._name:
            if hasattr(_THREAD, "pool"):
                _THREAD.pool.close()
            _THREAD.pool = WorkerPool(pickle.loads(self._pickled), 1, seconds=self._seconds)
            _THREAD.name = self._name
        return pickle.dumps(_THREAD.pool.submit(pickle.loads(task)).result())
