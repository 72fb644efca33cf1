"""Shares out tasks between this process and its workers, and keeps their replies in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from functools import cached_property, partial
from typing import Generic, Protocol, TypeVar

from tieout.core import limits
from tieout.pipeline.options import Options
from tieout.pipeline.workers import CAN_FORK, Reply, Task, WorkerPool

Label = TypeVar("Label")
Sent = TypeVar("Sent", contravariant=True)

# Where workers must be started afresh and sent all they need, fewer cores gain nothing.
_CORES_WORTH_STARTING = 3
_TASKS_AHEAD_FOR_EACH = 4


class Pool(Protocol[Sent, Reply]):
    """Other processes that take tasks: on this machine or on a cluster."""

    size: int

    def submit(self, task: Sent) -> "Future[Reply]": ...

    def close(self) -> None: ...


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def has_helpers(options: Options) -> bool:
    """Whether other processes would speed up work that this one could do as well."""
    if options.cluster or options.jobs:
        return bool(options.cluster) or options.jobs != 1
    return usable_cores() >= (2 if CAN_FORK else _CORES_WORTH_STARTING)


class Workers(Generic[Task, Reply]):
    """Runs tasks in worker processes or on a cluster. Each pool is started when first used."""

    def __init__(self, work: Callable[[Task], Reply], options: Options) -> None:
        self._work = work
        self._cluster = options.cluster
        self._size = options.jobs or usable_cores()
        self._pools: list[Pool[Task, Reply]] = []
        self._doing_here: dict[Future[Reply], Callable[[], Reply]] = {}
        """For each shared task, the way to do it in this process instead."""

    def isolated(self, task: Task) -> "Future[Reply]":
        """Starts a task in another process, with a time limit, so that a crash costs only it."""
        return self._isolating.submit(task)

    def shared(self, task: Task, here: Callable[[Task], Reply]) -> "Future[Reply]":
        """Starts a task on a worker. If none has begun it, `in_order` may do it with `here`."""
        if self._cluster:
            return self.isolated(task)
        future = self._helpers.submit(task)
        self._doing_here[future] = partial(here, task)
        return future

    def in_order(
        self, started: Iterable[tuple[Label, "Future[Reply]"]]
    ) -> Iterator[tuple[Label, "Future[Reply]"]]:
        """Passes the futures on in order, drawing on `started` only a few tasks ahead."""
        waiting: deque[tuple[Label, Future[Reply]]] = deque()
        for pair in started:
            waiting.append(pair)
            most = _TASKS_AHEAD_FOR_EACH * max([self._size, *(pool.size for pool in self._pools)])
            while waiting and (waiting[0][1].done() or len(waiting) > most):
                yield self._first_of(waiting)
        while waiting:
            yield self._first_of(waiting)

    def close(self) -> None:
        for pool in self._pools:
            pool.close()

    def _first_of(
        self, waiting: "deque[tuple[Label, Future[Reply]]]"
    ) -> tuple[Label, "Future[Reply]"]:
        """Pops the first future. While it is not done, does the tasks that no worker has begun."""
        for at, (label, future) in enumerate(list(waiting)):
            if not waiting[0][1].done() and future in self._doing_here and future.cancel():
                waiting[at] = label, finished(self._doing_here.pop(future)())
        self._doing_here.pop(waiting[0][1], None)
        return waiting.popleft()

    @cached_property
    def _isolating(self) -> Pool[Task, Reply]:
        if self._cluster:
            from tieout.pipeline.cluster import ClusterPool

            self._pools.append(
                ClusterPool(self._work, self._cluster, seconds=limits.SECONDS_PER_FILE)
            )
        else:
            self._pools.append(WorkerPool(self._work, self._size, seconds=limits.SECONDS_PER_FILE))
        return self._pools[-1]

    @cached_property
    def _helpers(self) -> Pool[Task, Reply]:
        self._pools.append(WorkerPool(self._work, max(self._size - 1, 1), fork=CAN_FORK))
        return self._pools[-1]


def finished(reply: Reply) -> "Future[Reply]":
    """A future that already holds its reply."""
    future: Future[Reply] = Future()
    future.set_result(reply)
    return future
