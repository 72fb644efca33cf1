"""Progress and notices, on standard error."""

import sys
import threading
from textwrap import fill
from types import TracebackType
from typing import TYPE_CHECKING, Self

from tieout.checks.contract import Notice
from tieout.pipeline.watcher import Watcher
from tieout.report.display import safe

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 1.0


def say(message: str) -> None:
    """Prints a message on standard error: wrapped on a terminal, and otherwise on one line."""
    line = safe(message)
    if sys.stderr.isatty():
        line = fill(
            line, 79, subsequent_indent="  ", break_on_hyphens=False, break_long_words=False
        )
    print(line, file=sys.stderr)


class ProgressBar(Watcher):
    """A bar that appears on a terminal once a run has lasted a second. Notices follow it."""

    def __init__(self, *, shown: bool = True) -> None:
        self._done = self._total = self._results = 0
        self._notices: list[Notice] = []
        self._over = threading.Event()
        self._drawing = threading.Thread(target=self._draw, daemon=True)
        self._shown = shown and sys.stderr.isatty()

    def __enter__(self) -> Self:
        if self._shown:
            self._drawing.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self._over.set()
        if self._shown:
            self._drawing.join()
        for notice in self._notices if kind is None else ():
            say(f"{'Warning' if notice.warning else 'Note'}: {notice.message}")

    def files_read(self, done: int, total: int) -> None:
        self._done, self._total = done, total

    def results_made(self, more: int) -> None:
        self._results += more

    def noticed(self, notice: Notice) -> None:
        self._notices.append(notice)

    def _draw(self) -> None:
        if self._over.wait(_QUIET_SECONDS):
            return
        with _bar() as bar:
            task = bar.add_task("Reading", total=None)
            while not self._over.wait(0.1):
                if self._done < self._total or not self._total:
                    described = f"Reading, {self._done:,} files done"
                    bar.update(
                        task, description=described, completed=self._done, total=self._total or None
                    )
                else:
                    # How many results the files hold is not known until the last one is made.
                    bar.tasks[0].total = None
                    bar.update(task, description=f"Checking, {self._results:,} results")
                bar.refresh()


def _bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    return Progress(
        TextColumn("{task.description}"),
        BarColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
