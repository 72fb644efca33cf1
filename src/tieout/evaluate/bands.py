"""Alarm bands: the most faults of each kind that repeated runs make it reasonable to expect."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path
from statistics import mean, stdev
from typing import NamedTuple

import tomlkit
from pydantic import Field

from tieout.core.errors import UsageError
from tieout.core.files import whole_file
from tieout.core.rulebooks import Rules, read_toml, validate
from tieout.core.words import listed
from tieout.evaluate.records import Digests, RunRecord
from tieout.evaluate.score import faults_by_case

FEWEST_RUNS = 2

_DEVIATIONS = 3
_PREAMBLE = """\
# Alarm bands, for `tieout eval run --bands` and `tieout eval steer --bands`.
# A run with more than `at_most` of a fault exits with 3. You may edit the limits.
# `seen` is the count in each run, and `cases` those that had the fault in any.

"""


class Band(Rules):
    """The limit for one kind of fault, with the counts and cases that it was drawn from."""

    at_most: int = Field(ge=0)
    seen: list[int] = Field(default_factory=list)
    cases: list[str] = Field(default_factory=list)


class Bands(Rules):
    """A band for each kind of fault, and what the runs behind them were made with."""

    digests: Digests
    bands: dict[str, Band] = Field(min_length=1)


class Breach(NamedTuple):
    """A kind of fault that a run had more often than its band allows."""

    fault: str
    found: int
    at_most: int
    new_cases: list[str]
    """The cases that have the fault now, and had it in no run behind the bands."""


class BandVerdict(NamedTuple):
    """Where a run breaches the bands, and what has changed since they were drawn."""

    breaches: list[Breach]
    changed: list[str]
    """The digests that differ from those of the runs that the bands were drawn from."""


def draw_bands(records: Sequence[RunRecord], slack: int = 0) -> Bands:
    """Sets each fault's limit from repeated runs.

    It is three deviations above the mean, or the worst count seen if higher, plus the slack.
    """
    runs = [faults_by_case(record) for record in records]
    bands = {}
    for fault in runs[0]:
        hit = [[case for case, has in run.get(fault, {}).items() if has] for run in runs]
        seen = list(map(len, hit))
        limit = max(ceil(mean(seen) + _DEVIATIONS * stdev(seen)), *seen) + slack
        cases = sorted({case for cases in hit for case in cases})
        bands[fault] = Band(at_most=limit, seen=seen, cases=cases)
    return Bands(digests=records[0].digests, bands=bands)


def write_bands(bands: Bands, path: Path) -> None:
    with whole_file(path, private=False) as stream:
        stream.write((_PREAMBLE + tomlkit.dumps(bands.model_dump(exclude_none=True))).encode())


def load_bands(path: Path) -> Bands:
    return validate(Bands, read_toml(path, "file of bands"), f"The file of bands {path}")


def hold_to(bands: Bands, record: RunRecord) -> BandVerdict:
    """Compares a run with the bands. Refuses bands that were drawn on another corpus or key."""
    changed = record.digests.differences(bands.digests)
    if other := [name for name in changed if name in ("corpus", "key")]:
        raise UsageError(
            f"The bands were drawn on another {listed(other)}, so they say nothing of this run. "
            "Draw them again with --write-bands."
        )
    faults = faults_by_case(record)
    if unmeasured := [fault for fault in bands.bands if fault not in faults]:
        raise UsageError(
            f"The bands limit {listed(unmeasured)}, which this run did not measure. "
            "Use the command that drew them."
        )
    breaches = []
    for fault, band in bands.bands.items():
        hit = [case for case, has in faults[fault].items() if has]
        if len(hit) > band.at_most:
            new = [case for case in hit if case not in band.cases]
            breaches.append(Breach(fault, len(hit), band.at_most, new))
    return BandVerdict(breaches, changed)
