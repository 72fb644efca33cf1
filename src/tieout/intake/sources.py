"""Finds the files behind the paths that the user gave: files, folders and zip archives."""

import io
import os
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple, NoReturn

from tieout.core import limits
from tieout.core.errors import Unreadable
from tieout.core.masking import mask_name

_SYSTEM_FILES = frozenset(("thumbs.db", "desktop.ini", "__macosx"))
_SPLIT = "Split it into smaller files"
# Without it, opening a named pipe that has no writer would hold up the whole run.
_NO_WAIT = getattr(os, "O_NONBLOCK", 0)
_AS_BYTES = getattr(os, "O_BINARY", 0)


class Source(NamedTuple):
    """A file by the name that results give it. `read` raises `Unreadable`."""

    name: str
    read: Callable[[], bytes]
    named: bool = True
    """The user named it, and did not just name a folder or archive that holds it."""
    identity: object = None
    """For a file on disk, what `identity_of` gives."""


def find_sources(paths: Iterable[str | os.PathLike[str]]) -> list[Source]:
    """Each file once, in the order given; a folder's files in order of name."""
    sources: dict[object, Source] = {}
    for path in (os.fspath(given) for given in paths):
        named = not Path(path).is_dir()
        for file in [path] if named else _walk(path):
            name, identity = _printable(file), identity_of(file)
            sources.setdefault(identity, Source(name, partial(_read, file, name), named, identity))
    return _told_apart(sources.values())


def source_from_bytes(name: str, data: bytes, *, named: bool = True) -> Source:
    return Source(mask_name(name), lambda: data, named)


def is_office_package(data: bytes) -> bool:
    """Whether a zip is really one document, such as a workbook."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return not {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())
    except (zipfile.BadZipFile, ValueError, OSError, NotImplementedError):
        return False


def unpack(
    source: Source, *, only: str | None = None
) -> Iterator[tuple[Source, bytes | Unreadable]]:
    """The file with its bytes; or, for a zip archive, each file in it or `only` the one named."""
    return _unpack(source, only, 1, [])


def _unpack(
    source: Source, only: str | None, depth: int, opened: list[zipfile.ZipInfo]
) -> Iterator[tuple[Source, bytes | Unreadable]]:
    """As `unpack`. `opened` gathers nested archives' entries too, so that all share one limit."""
    try:
        data = source.read()
        if not data.startswith((b"PK\x03\x04", b"PK\x05\x06")) or is_office_package(data):
            yield source, data
            return
        limits.enforce(depth, limits.ARCHIVE_DEPTH, "levels of archives", source.name, "Unpack it")
        members = _members(source.name, data, opened)
    except Unreadable as error:
        yield source, error
        return
    for member in members:
        if only is None or f"{only}/".startswith(f"{member.name}/"):
            yield from _unpack(member, only, depth + 1, opened)


def _walk(folder: str) -> Iterator[str]:
    """The files under a folder, then the folders that cannot be listed, to be reported."""
    unlisted: list[OSError] = []
    seen = set()
    for parent, folders, files in os.walk(folder, onerror=unlisted.append, followlinks=True):
        if (identity := identity_of(parent)) in seen:
            folders.clear()
            continue
        seen.add(identity)
        folders[:] = sorted(name for name in folders if not is_litter(name))
        prefix = parent if parent.endswith(("/", os.sep)) else parent + os.sep
        yield from (prefix + name for name in sorted(files) if not is_litter(name))
    yield from (error.filename for error in unlisted)


def is_litter(name: str) -> bool:
    """Whether a file is hidden, or was left by Windows, macOS or an open Office document."""
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES


def identity_of(path: str | Path) -> object:
    """A value that is the same for every path to one file."""
    try:
        status = os.stat(path)  # noqa: PTH116 - a Path for each of many files costs too much
    except (OSError, ValueError):
        return str(path)
    return (status.st_dev, status.st_ino) if status.st_ino else str(path)


def _printable(name: str) -> str:
    return mask_name(name if name.isascii() else name.encode(errors="replace").decode())


def _told_apart(sources: Iterable[Source]) -> list[Source]:
    """Numbers the later of two files to which masking has given one name."""
    seen: Counter[str] = Counter()
    apart = []
    for source in sources:
        seen[source.name] += 1
        count = seen[source.name]
        apart.append(source if count == 1 else source._replace(name=f"{source.name} ({count})"))
    return apart


def _read(path: str, name: str) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY | _AS_BYTES | _NO_WAIT)
        try:
            return _contents(descriptor, name)
        finally:
            os.close(descriptor)
    except FileNotFoundError as error:
        raise Unreadable(name, "there is no such file or folder", "Check the path") from error
    except OSError as error:
        raise Unreadable(
            name,
            f"it cannot be opened ({error.strerror})",
            "Close any program that holds it, and check that you may read it",
        ) from error


def _contents(descriptor: int, name: str) -> bytes:
    """All of an open file. A file object would double the system calls for each plain one."""
    size = os.fstat(descriptor).st_size
    limits.enforce(size, limits.FILE_BYTES, "bytes", name, _SPLIT)
    data = os.read(descriptor, size + 1) if size else b""
    if size and len(data) == size:
        return data
    # A pipe or device states no size, and may have no end.
    if _NO_WAIT:
        os.set_blocking(descriptor, True)
    with open(descriptor, "rb", closefd=False) as stream:
        data += stream.read(limits.FILE_BYTES + 1)
    limits.enforce(len(data), limits.FILE_BYTES, "bytes or more", name, _SPLIT)
    return data


def _members(name: str, data: bytes, opened: list[zipfile.ZipInfo]) -> list[Source]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, ValueError, OSError, NotImplementedError) as error:
        _refuse_damaged(name, error)
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    opened += entries
    limits.enforce(len(opened), limits.ARCHIVE_MEMBERS, "files", name, _SPLIT)
    expanded = sum(entry.file_size for entry in opened)
    limits.enforce(expanded, limits.EXPANDED_BYTES, "bytes when unpacked", name, _SPLIT)
    members = []
    for entry in sorted(entries, key=lambda entry: entry.filename):
        inner = PurePosixPath(entry.filename.replace("\\", "/").lstrip("/"))
        if not any(is_litter(part) for part in inner.parts if part != ".."):
            member = f"{name}/{mask_name(str(inner))}"
            read = partial(_read_member, member, archive, entry)
            members.append(Source(member, read, named=False))
    if not members:
        raise Unreadable(name, "the archive holds no files", "Check that it is the right one")
    return _told_apart(members)


def _read_member(name: str, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    limits.enforce(entry.file_size, limits.FILE_BYTES, "bytes", name, _SPLIT)
    if entry.flag_bits & 1:
        raise Unreadable(name, "the archive is locked with a password", "Unpack it first")
    try:
        with archive.open(entry) as stream:
            return stream.read(entry.file_size + 1)
    except NotImplementedError as error:
        raise Unreadable(name, "it is packed in an unusual way", "Unpack it first") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError) as error:
        _refuse_damaged(name, error)


def _refuse_damaged(name: str, error: Exception) -> NoReturn:
    cause = "the archive or workbook is damaged or cut off"
    raise Unreadable(name, cause, "Copy or export it again") from error
