"""Shares with their intervals, a paired test and percentiles."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil, comb, sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Rate:
    """A count with its denominator. Out of none, it was not measured."""

    count: int
    of: int

    @property
    def share(self) -> float | None:
        return self.count / self.of if self.of else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% interval, which keeps its width at 0 and at 100%."""
        if not self.of:
            return None
        middle = self.count + _Z**2 / 2
        margin = _Z * sqrt(self.count * (self.of - self.count) / self.of + _Z**2 / 4)
        scale = self.of + _Z**2
        return max(0.0, (middle - margin) / scale), min(1.0, (middle + margin) / scale)


def rate(trials: Iterable[object]) -> Rate:
    """How many of the trials are true."""
    outcomes = list(map(bool, trials))
    return Rate(sum(outcomes), len(outcomes))


def paired_p(better: int, worse: int) -> float:
    """McNemar's exact test: how often chance alone would split the changed cases so unevenly."""
    changed = better + worse
    tail = sum(comb(changed, fewer) for fewer in range(min(better, worse) + 1))
    return min(1.0, 2 * tail / (1 << changed))


def percentile(values: Sequence[float], percent: int) -> float:
    """A percentile by nearest rank, so it is always a value that was seen."""
    return sorted(values)[ceil(len(values) * percent / 100) - 1]
