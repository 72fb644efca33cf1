"""Tells which of this computer's accounts a connection comes from. Only Linux can say."""

import os
from collections.abc import Iterator
from pathlib import Path

_SOCKET_LISTS = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))
_OWN_END, _FAR_END, _OWNER, _INODE = 1, 2, 7, 9
_ROOT, _CLOSED = 0, "0"


def can_tell_accounts() -> bool:
    return any(map(Path.exists, _SOCKET_LISTS))


def is_another_account(client_port: int, server_port: int) -> bool:
    """Whether the client's socket is another account's, or is closed and shows no owner.

    Root does not count, since it can read the store anyway.
    """
    sockets = list(_sockets(f":{client_port:04X}", f":{server_port:04X}"))
    owners = {int(cells[_OWNER]) for cells in sockets if cells[_INODE] != _CLOSED}
    return bool(sockets) and not (owners and owners <= {_ROOT, os.geteuid()})


def _sockets(own_port: str, far_port: str) -> Iterator[list[str]]:
    for path in filter(Path.exists, _SOCKET_LISTS):
        for line in path.read_text(encoding="ascii").splitlines():
            cells = line.split() if own_port in line else None
            if cells and cells[_OWN_END].endswith(own_port) and cells[_FAR_END].endswith(far_port):
                yield cells
