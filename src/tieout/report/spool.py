"""Puts rendered results in order of urgency without holding them in memory."""

import tempfile
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeAlias

from tieout.core import limits
from tieout.core.results import Result, urgency

Rank: TypeAlias = tuple[bool, int, int, float]

_IN_MEMORY = 8 * limits.MEGABYTE


def rank_of(result: Result) -> Rank:
    """A result's sort key, as plain numbers that pickle quickly. Confidential ones go last."""
    status, deadline, at_stake = urgency(result)
    return result.confidential, status, deadline.toordinal(), float(at_stake)


@contextmanager
def by_rank(ranked: Iterable[tuple[Rank, bytes]]) -> Iterator[Iterator[bytes]]:
    """Spools all the rendered results, and gives them back in order of rank."""
    with tempfile.SpooledTemporaryFile(_IN_MEMORY) as spool:
        # Most results share their rank, so each costs only two numbers.
        places: defaultdict[Rank, array[int]] = defaultdict(partial(array, "Q"))
        starts = array("Q", [0])
        for place, (rank, rendering) in enumerate(ranked):
            places[rank].append(place)
            starts.append(starts[-1] + spool.write(rendering))

        def renderings() -> Iterator[bytes]:
            for rank in sorted(places):
                for place in places[rank]:
                    spool.seek(starts[place])
                    yield spool.read(starts[place + 1] - starts[place])

        yield renderings()
