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
    """Declares that the process ends with this run, which turns the other functions here on.

    A server does not use it: its runs' tables must be collected.
    """
    token = _IS_ONLY_RUN.set(True)
    try:
        yield
    finally:
        _IS_ONLY_RUN.reset(token)


@contextmanager
def lasting() -> Iterator[None]:
    """Pauses collection while long-lived values are made, and then calls `mark_lasting`."""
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
    """Moves all that exists to the collector's oldest generation, without examining it."""
    if _IS_ONLY_RUN.get():
        gc.freeze()
        gc.unfreeze()


def keep_to_the_end(value: object) -> None:
    """Keeps a large value from being freed piece by piece. The system takes it back at exit."""
    if _IS_ONLY_RUN.get():
        _NEVER_FREED.append(value)
