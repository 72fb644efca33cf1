"""Worker processes on this machine. One that dies or hangs costs only the tasks that it held."""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, Generic, TypeVar

from tieout.core import limits

Task = TypeVar("Task")
Reply = TypeVar("Reply")

# macOS has fork too, but its system libraries do not survive one.
CAN_FORK = sys.platform == "linux"

# A thread waits long for its turn beside a busy one, so a forked worker has its next task ready.
_TASKS_HELD = 2

_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from tieout.pipeline.workers import serve_started; serve_started()"
)


class WorkerLost(Exception):
    """The process that had a task died; or, if `timed_out`, was killed for taking too long."""

    def __init__(self, timed_out: bool = False) -> None:
        super().__init__(timed_out)
        self.timed_out = timed_out


class WorkerPool(Generic[Task, Reply]):
    """Does `work` in other processes, each driven by a thread.

    Workers are plain subprocesses, so a caller's script needs no `__main__` guard on any system.
    With `fork` they are copies of this process instead, which have its tables without a transfer.
    """

    def __init__(
        self,
        work: Callable[[Task], Reply],
        size: int,
        *,
        fork: bool = False,
        seconds: float | None = None,
    ) -> None:
        self.size = size
        self._seconds = seconds
        self._greeting = b"" if fork else pickle.dumps(sys.path) + pickle.dumps(work)
        self._workers: list[_Worker] = []
        self._idle: SimpleQueue[_Worker | None] = SimpleQueue()
        """One entry for each task that may begin. None stands for a worker not yet started."""
        for _ in range(size if fork else 0):
            # Forked here and now: from a driving thread, a copy could inherit a lock that is held.
            self._workers.append(_Forked(work, self._workers))
        places: list[_Worker | None] = [*self._workers] * _TASKS_HELD if fork else [None] * size
        for place in places:
            self._idle.put(place)
        self._threads = ThreadPoolExecutor(len(places))
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, task: Task) -> "Future[Reply]":
        """The future raises `WorkerLost`, or whatever the work raised."""
        return self._threads.submit(self._done, task)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.release()

    def _done(self, task: Task) -> Reply:
        worker = self._idle.get()
        try:
            worker = worker or self._started()
            reply: Reply = worker.reply_to(task, self._seconds)
            return reply
        except WorkerLost:
            worker = None
            raise
        finally:
            self._idle.put(worker)

    def _started(self) -> "_Worker":
        with self._lock:
            if self._closed or not self._greeting:
                raise WorkerLost
            self._workers.append(_Started(self._greeting))
            return self._workers[-1]


class _Worker:
    """The pipes to one worker process. `greeting` is sent before its first task."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes], greeting: bytes = b"") -> None:
        self.pipes = requests, replies
        self._greeting = greeting
        self._timed_out = False
        self._sending, self._receiving = threading.Lock(), threading.Lock()

    def reply_to(self, task: object, seconds: float | None) -> Any:
        requests, replies = self.pipes
        watchdog = threading.Timer(seconds or 0, self._time_out)
        watchdog.daemon = True
        try:
            if self._greeting:
                requests.write(self._greeting)
                requests.flush()
                self._greeting = b""
                pickle.load(replies)
            if seconds:
                watchdog.start()
            reply = pickle.loads(self._exchanged(pickle.dumps(task, pickle.HIGHEST_PROTOCOL)))
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            self.kill()
            raise WorkerLost(self._timed_out) from error
        finally:
            watchdog.cancel()
        if isinstance(reply, Exception):
            raise reply
        return reply

    def _exchanged(self, request: bytes) -> bytes:
        """Sends a request and returns its reply. Threads receive in the order that they sent."""
        requests, replies = self.pipes
        with self._sending:
            requests.write(request)
            requests.flush()
            self._receiving.acquire()
        try:
            reply: bytes = pickle.load(replies)
            return reply
        finally:
            self._receiving.release()

    def kill(self) -> None:
        raise NotImplementedError

    def release(self) -> None:
        for pipe in self.pipes:
            with suppress(OSError):
                pipe.close()

    def _time_out(self) -> None:
        self._timed_out = True
        self.kill()


class _Started(_Worker):
    """A worker in a new interpreter. The greeting gives it the import path and the work."""

    def __init__(self, greeting: bytes) -> None:
        # -P: a folder of documents must never be searched for modules.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("TIEOUT_DEBUG") else subprocess.DEVNULL,
        )
        assert self._process.stdin is not None and self._process.stdout is not None
        super().__init__(self._process.stdin, self._process.stdout, greeting)

    def kill(self) -> None:
        self._process.kill()

    def release(self) -> None:
        self._process.wait()
        super().release()


class _Forked(_Worker):
    """A worker that is a copy of this process."""

    def __init__(self, work: Callable[[Any], object], others: list[_Worker]) -> None:
        import fcntl

        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        # A reply that fits in the pipe does not keep the worker waiting for this process.
        with suppress(OSError):
            fcntl.fcntl(replies, fcntl.F_SETPIPE_SZ, limits.MEGABYTE)
        self._pid = os.fork()
        if self._pid == 0:
            try:
                # Collecting what it inherited would copy every page, and could close a database.
                gc.freeze()
                for pipe in (requests, replies, *(p.fileno() for w in others for p in w.pipes)):
                    os.close(pipe)
                _serve(work, os.fdopen(their_requests, "rb"), os.fdopen(their_replies, "wb"))
            finally:
                os._exit(0)
        os.close(their_requests)
        os.close(their_replies)
        super().__init__(os.fdopen(requests, "wb"), os.fdopen(replies, "rb"))

    def kill(self) -> None:
        os.kill(self._pid, signal.SIGKILL)

    def release(self) -> None:
        os.waitpid(self._pid, 0)
        super().release()


def serve_started() -> None:
    """The main function of a `_Started` worker."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The work makes many small values and hardly any cycles.
    gc.set_threshold(100_000)
    replies = os.fdopen(os.dup(1), "wb")
    # Libraries print. That must not reach the stream of replies.
    os.dup2(2, 1)
    with suppress(EOFError, BrokenPipeError):
        work = pickle.load(sys.stdin.buffer)
        # Say when everything is imported, as the time limit is for tasks and not for that.
        replies.write(pickle.dumps(None))
        replies.flush()
        _serve(work, sys.stdin.buffer, replies)


def _serve(work: Callable[[Any], object], requests: IO[bytes], replies: IO[bytes]) -> None:
    """Answer each task, until the parent goes away."""
    while True:
        task = pickle.load(requests)
        try:
            reply = pickle.dumps(work(task), pickle.HIGHEST_PROTOCOL)
        except Exception as error:
            reply = pickle.dumps(error)
        # Wrapped as one value, it takes few reads, and is unpickled once the pipe is free.
        pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()
