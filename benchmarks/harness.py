"""What the benchmarks share: timing, peak memory and a common way to report."""

import atexit
import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import psutil

ONE_PASS = "one csv.DictReader pass"

_MEGABYTE = 1024 * 1024
# Looking at shared pages takes time from the processes that are measured.
_SECONDS_BETWEEN_LOOKS = 0.25


class Measurement(NamedTuple):
    """One piece of work. With a baseline, `at_most` is the allowed multiple of its time."""

    work: str
    seconds: float
    baseline: str | None = None
    baseline_seconds: float | None = None
    at_most: float | None = None
    megabytes: float | None = None
    megabytes_at_most: float | None = None
    at_most_seconds: float | None = None

    @property
    def ratio(self) -> float | None:
        return self.seconds / self.baseline_seconds if self.baseline_seconds else None

    @property
    def holds(self) -> bool:
        bounds = (
            (self.ratio, self.at_most),
            (self.megabytes, self.megabytes_at_most),
            (self.seconds, self.at_most_seconds),
        )
        return all(most is None or (got is not None and got <= most) for got, most in bounds)


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def timed(work: Callable[[], object], repeats: int = 3) -> float:
    """The quickest of a few runs, in seconds."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def dict_reader_pass(*paths: Path) -> None:
    """The baseline for tables."""
    for path in paths:
        with path.open(newline="", encoding="utf-8") as stream:
            for _ in csv.DictReader(stream):
                pass


def tieout(*arguments: str | Path) -> Callable[..., Usage]:
    """A command for `beside` to run."""
    return partial(run_tieout, *arguments)


def beside(
    baseline: Callable[[], object], command: Callable[..., Usage], rounds: int = 3
) -> tuple[Usage, float]:
    """The command's quickest run, and the baseline's, in seconds.

    They take turns, so that a busy spell of the machine slows both. Looking at memory slows a run,
    so only the first is watched.
    """
    usages, baselines = [], []
    for turn in range(rounds):
        baselines.append(timed(baseline, repeats=1))
        usages.append(command(is_watched=turn == 0))
    return Usage(min(usages).seconds, usages[0].megabytes), min(baselines)


def run_tieout(
    *arguments: str | Path, environment: dict[str, str] | None = None, is_watched: bool = True
) -> Usage:
    """The whole command, start-up included, and the peak memory of all its processes together."""
    environment = _as_installed() | (environment or {})
    started = time.perf_counter()
    command = [sys.executable, "-m", "tieout", *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, env=environment)
    peak = 0
    while True:
        try:
            status = process.wait(_SECONDS_BETWEEN_LOOKS if is_watched else None)
            break
        except psutil.TimeoutExpired:
            peak = max(peak, _resident(process))
    if status:
        raise RuntimeError(f"{' '.join(command)} ended with status {status}")
    return Usage(time.perf_counter() - started, peak / _MEGABYTE)


@cache
def _as_installed() -> dict[str, str]:
    """An environment with compiled modules, which `pip install` makes and a checkout may lack."""
    compiled = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, compiled, ignore_errors=True)
    environment = os.environ | {"PYTHONPYCACHEPREFIX": compiled, "PYTHONDONTWRITEBYTECODE": ""}
    imports = "import tieout.cli.check, tieout.store.migrations, tieout.store.saving; "
    imports += "tieout.checks.all_checks()"
    subprocess.run([sys.executable, "-c", imports], env=environment, check=True)
    return environment


def _resident(process: psutil.Process) -> int:
    """A page that processes share counts once, where the system can tell."""
    try:
        sizes = (p.memory_full_info() for p in (process, *process.children(recursive=True)))
        return sum(getattr(size, "pss", size.rss) for size in sizes)
    except psutil.Error:
        return 0
