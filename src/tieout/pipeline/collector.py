"""Keeps Python's garbage collector from walking through tables that last for the whole run."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_IS_ONLY_RUN = ContextVar("is_only_run", default=False)
_NEVER_FREED: list[object] = []
# As a cycle, it also outlasts the interpreter's clearing of modules.
_NEVER_FREED.append(_NEVER_FREED)


@contextmanager
def only_run() -> Iterator[None]:
    """The process ends with this run. A server's tables, unlike these, must be collected."""
    token = _IS_ONLY_RUN.set(True)
    try:
        yield
    finally:
        _IS_ONLY_RUN.reset(token)


@contextmanager
def lasting() -> Iterator[None]:
    """In a process's only run, what is made here goes straight to the oldest generation."""
    if not (_IS_ONLY_RUN.get() and gc.isenabled()):
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        mark_lasting()
        gc.enable()


def mark_lasting() -> None:
    """In a process's only run, moves all that exists to the oldest generation, unexamined."""
    if _IS_ONLY_RUN.get():
        gc.freeze()
        gc.unfreeze()


def keep_to_the_end(value: object) -> None:
    """In a process's only run, leaves a large value for the system to take back all at once."""
    if _IS_ONLY_RUN.get():
        _NEVER_FREED.append(value)
