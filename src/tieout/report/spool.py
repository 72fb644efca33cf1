"""Puts rendered results in order of urgency without holding them in memory."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import itemgetter
from typing import TypeAlias

from tieout.core import limits
from tieout.core.results import Result, urgency

Rank: TypeAlias = tuple[bool, int, int, float]

_IN_MEMORY = 8 * limits.MEGABYTE


def rank_of(result: Result) -> Rank:
    """Most urgent first, confidential ones last. Plain numbers, which leave a worker quickly."""
    status, deadline, at_stake = urgency(result)
    return result.confidential, status, deadline.toordinal(), float(at_stake)


@contextmanager
def by_rank(ranked: Iterable[tuple[Rank, bytes]]) -> Iterator[Iterator[bytes]]:
    """Takes every rendering, and then gives them in order."""
    with tempfile.SpooledTemporaryFile(_IN_MEMORY) as spool:
        index = []
        end = 0
        for rank, rendering in ranked:
            index.append((rank, end, spool.write(rendering)))
            end += len(rendering)
        index.sort(key=itemgetter(0))

        def renderings() -> Iterator[bytes]:
            for _, start, size in index:
                spool.seek(start)
                yield spool.read(size)

        yield renderings()
