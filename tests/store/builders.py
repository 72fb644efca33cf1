"""What the store's tests share."""

import itertools
import os
import signal
from pathlib import Path

import pytest
from sqlalchemy import Engine, event

from tieout.core.home import data_folder
from tieout.store import changing
from tieout.store.database import open_store
from tieout.store.workspaces import get_workspace

RELEASE = Path(__file__).parents[1] / "release"

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="a copy of the process is killed")


def papers_in(folder, prefix=""):
    paths = sorted(path for path in (RELEASE / "papers" / folder).iterdir() if path.is_file())
    return {prefix + path.name: path.read_bytes() for path in paths}


def remove(workspace, name):
    with open_store() as store:
        with store.writing() as connection:
            found = get_workspace(connection, workspace)
            file = changing.find_file(connection, found, name)
            batch = changing.remove_files(connection, found, [file], "test")
        changing.work_up_to(store, batch)


def on_disk():
    return b"".join(path.read_bytes() for path in data_folder().rglob("*") if path.is_file())


def killed(work, commit):
    """Do the work in a process that is killed just before that commit. False if it ended first."""
    if (child := os.fork()) == 0:
        commits = itertools.count(1)

        @event.listens_for(Engine, "commit")
        def die(_):
            if next(commits) == commit:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            work()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0
