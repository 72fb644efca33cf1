"""Keeps what OCR read until the run ends, so that a stopped run need not read it again."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from pydantic import TypeAdapter, ValidationError

from tieout.core.errors import UsageError
from tieout.core.files import whole_file
from tieout.core.home import data_folder
from tieout.intake.pages import Page
from tieout.version import __version__

# The words are personal data: those of a run that nobody resumed do not stay.
_KEPT_SECONDS = 7 * 24 * 3600


class PageStore(Protocol):
    """The pages of files, by `file_digest`."""

    def get(self, digest: str) -> tuple[Page, ...] | None: ...

    def put(self, digest: str, pages: tuple[Page, ...]) -> None: ...


def file_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def pages_to_json(pages: tuple[Page, ...]) -> bytes:
    return TypeAdapter(tuple[Page, ...]).dump_json(pages)


def pages_from_json(data: bytes) -> tuple[Page, ...] | None:
    try:
        return TypeAdapter(tuple[Page, ...]).validate_json(data)
    except ValidationError:
        return None


class ResumeStore:
    """Pages kept in the user's data folder. Where that cannot be written, a run cannot resume."""

    def __init__(self) -> None:
        self._used: set[Path] = set()

    def get(self, digest: str) -> tuple[Page, ...] | None:
        try:
            return pages_from_json(self._path(digest).read_bytes())
        except OSError:
            return None

    def put(self, digest: str, pages: tuple[Page, ...]) -> None:
        with suppress(OSError, UsageError):
            path = self._path(digest)
            path.parent.mkdir(mode=0o700, exist_ok=True)
            with whole_file(path) as stream:
                stream.write(pages_to_json(pages))

    def forget(self) -> None:
        """Remove this run's pages, and any that an abandoned run left long ago."""
        for folder in {path.parent for path in self._used}:
            with suppress(OSError):
                for path in folder.iterdir():
                    if path in self._used or path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                        path.unlink()

    def _path(self, digest: str) -> Path:
        path = data_folder() / "resume" / f"{digest}-{__version__}.json"
        self._used.add(path)
        return path
