"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tieout.core.errors import UsageError


@contextmanager
def whole_file(path: Path, *, private: bool = True) -> Iterator[BinaryIO]:
    """A stream to a draft file, which replaces `path` only once everything is written.

    With `private` only its owner may read it, since reports hold ID numbers and birth dates. A
    device or a pipe is written directly.
    """
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Name a file to write.")
    if path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    mode = 0o600 if private else 0o666
    try:
        stream = open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}.") from error
    try:
        with stream:
            yield stream
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    _take_name(draft, target)


def _take_name(draft: Path, target: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError as error:
        # Windows locks a file that Excel has open. Keep the work under a free name.
        spares = (target.with_stem(f"{target.stem} ({n})") for n in range(2, 10_000))
        spare = next(name for name in spares if not name.exists())
        draft.replace(spare)
        raise UsageError(
            f"{target} is open in another program or is read-only, so it was left as it was. "
            f"The new file is {spare}."
        ) from error
