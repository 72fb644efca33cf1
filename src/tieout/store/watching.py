"""Notices the files that arrive in a folder, once each is completely written."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from watchdog.events import FileClosedEvent, FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from tieout.core.errors import Unreadable
from tieout.intake.sources import Source, find_sources, source_from_bytes
from tieout.pipeline.resume import file_digest
from tieout.store.batches import Batch
from tieout.store.changing import add_files, remove_files, work_up_to
from tieout.store.columns import now
from tieout.store.database import Store
from tieout.store.files import HeldFile, files_in, files_of
from tieout.store.recipe import Recipe
from tieout.store.workspaces import Workspace

QUIET_SECONDS = 2.0
# A network drive reports no change that another computer makes, so the folder is also looked at.
_SECONDS_BETWEEN_LOOKS = 5.0
# A writer that keeps a file open for ever, as a logger does, must not keep it out for ever.
_SECONDS_LEFT_OPEN = 300.0
# A file that only grows within this time was still being written, however long the pause.
_STILL_ARRIVING = timedelta(minutes=10)
_UNFINISHED = (".part", ".partial", ".crdownload", ".download", ".filepart", ".tmp", "~")


class _State(NamedTuple):
    """A file's size, and when it was last written, in nanoseconds."""

    size: int
    written: int


class _Added(NamedTuple):
    """A file that the inbox has added, with its size at the time."""

    file: HeldFile
    size: int
    batch: Batch


class _Events(FileSystemEventHandler):
    """Notes that the folder has changed, and which files are open for writing.

    Only Linux says when a writer closes a file. Elsewhere, a file is whole once it is quiet.
    """

    def __init__(self) -> None:
        self.stirred = threading.Event()
        self.open: set[Path] = set()
        self._opened: set[Path] = set()

    def on_any_event(self, event: FileSystemEvent) -> None:
        path = Path(str(event.src_path))
        if event.event_type == "opened":
            self._opened.add(path)
        elif event.event_type == "modified" and path in self._opened:
            self.open.add(path)
        elif isinstance(event, FileClosedEvent) or event.event_type in ("deleted", "moved"):
            self.open.discard(path)
            self._opened.discard(path)
        elif event.event_type == "closed_no_write" and path not in self.open:
            self._opened.discard(path)
        if event.event_type not in ("opened", "closed_no_write"):
            self.stirred.set()


def arrivals(folder: Path, quiet_seconds: float = QUIET_SECONDS) -> Iterator[list[Source]]:
    """Yields the files that are there, and then those that come or change, without end."""
    given: dict[str, _State] = {}
    waiting: dict[str, tuple[_State, float]] = {}
    with _watched(folder) as events:
        while True:
            events.stirred.clear()
            looked, whole = time.monotonic(), []
            changed = {s: state for s, state in _states(folder) if given.get(s.name) != state}
            earlier, waiting = waiting, {}
            for source, state in changed.items():
                seen, since = earlier.get(source.name, (state, looked))
                since = since if seen == state else looked
                is_open = Path(source.name).absolute() in events.open
                is_due = looked - since >= (_SECONDS_LEFT_OPEN if is_open else quiet_seconds)
                if is_due and (taken := _taken(source, state)):
                    whole.append(taken)
                    given[source.name] = state
                else:
                    waiting[source.name] = state, since
            if whole:
                yield whole
            if not waiting:
                events.stirred.wait(_SECONDS_BETWEEN_LOOKS)
            time.sleep(quiet_seconds / 4)


class Inbox:
    """Adds a watched folder's files to a workspace."""

    def __init__(self, store: Store, workspace: Workspace, actor: str) -> None:
        self._store = store
        self._workspace = workspace
        self._actor = actor
        self._added: dict[str, _Added] = {}

    def new_among(self, sources: list[Source]) -> list[Source]:
        with self._store.reading() as connection:
            held = {file.digest for file in files_in(connection, self._workspace.number)}
        return [source for source in sources if file_digest(source.read()) not in held]

    def add(self, sources: list[Source], recipe: Recipe, passwords: tuple[str, ...]) -> Batch:
        """Adds and checks files. Where a file has only grown, its earlier part is removed."""
        store, workspace, actor = self._store, self._workspace, self._actor
        parts = [part for source in sources if (part := self._first_part(source))]
        batch = add_files(store, workspace.name, sources, recipe, actor, passwords).batch
        with store.writing() as connection:
            removal = parts and remove_files(connection, workspace, parts, actor)
            by_digest = {file.digest: file for file in files_of(connection, batch.number)}
        for source in sources:
            if file := by_digest.get(file_digest(source.read())):
                self._added[source.name] = _Added(file, len(source.read()), batch)
        batch = work_up_to(store, batch)
        if removal:
            work_up_to(store, removal)
        return batch

    def _first_part(self, source: Source) -> HeldFile | None:
        earlier = self._added.get(source.name)
        if earlier is None or now() - earlier.batch.saved_at > _STILL_ARRIVING:
            return None
        grew = file_digest(source.read()[: earlier.size]) == earlier.file.digest
        return earlier.file if grew else None


@contextmanager
def _watched(folder: Path) -> Iterator[_Events]:
    events, observer = _Events(), Observer()
    observer.schedule(events, str(folder.absolute()), recursive=True)
    observer.start()
    try:
        yield events
    finally:
        observer.stop()
        observer.join()


def _states(folder: Path) -> Iterator[tuple[Source, _State]]:
    """The folder's files with their states, less those that are empty or named as unfinished."""
    for source in find_sources([folder]):
        state = _state_of(source.name)
        if state and state.size and not source.name.lower().endswith(_UNFINISHED):
            yield source, state


def _state_of(path: str) -> _State | None:
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return _State(size=status.st_size, written=status.st_mtime_ns) if Path(path).is_file() else None


def _taken(source: Source, state: _State) -> Source | None:
    """The file with its bytes, or None if it has changed or cannot be opened yet, as on Windows."""
    try:
        data = source.read()
    except Unreadable:
        return None
    unchanged = _state_of(source.name) == state
    return source_from_bytes(source.name, data, named=False) if unchanged else None
