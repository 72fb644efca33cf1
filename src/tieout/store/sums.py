"""Sums a group's stored results in cached blocks, so that an answer costs one block."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, select

from tieout.pipeline.summing import Tallies
from tieout.store.bodies import load_result
from tieout.store.schema import results, versions

_NUMBERS_IN_A_BLOCK = 250
_BLOCKS_KEPT = 2000

# By a digest of the results themselves, so an entry never goes stale.
_kept: dict[bytes, Tallies] = {}
_summing = threading.Lock()


def tallies_of(connection: Connection, group: int) -> Tallies:
    """The sums of a group's current results, without confidential ones."""
    query = select(results.c.number, results.c.body_digest, results.c.check_name)
    query = query.where(results.c.file_group == group, ~results.c.ended, ~results.c.confidential)
    rows = sorted(map(tuple, connection.execute(query)))
    blocks: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for number, digest, _ in rows:
        blocks[number // _NUMBERS_IN_A_BLOCK][number] = digest
    whole = Tallies()
    can_merge = all(map(whole.can_merge, dict.fromkeys(check for _, _, check in rows)))
    for block in blocks.values():
        if can_merge:
            whole.merge(_of_block(connection, block))
        else:
            _add(connection, list(block), whole)
    return whole


def _of_block(connection: Connection, digests: dict[int, str]) -> Tallies:
    key = hashlib.sha256("".join(digests.values()).encode()).digest()
    with _summing:
        _kept[key] = _kept.pop(key) if key in _kept else _add(connection, list(digests), Tallies())
        if len(_kept) > _BLOCKS_KEPT:
            del _kept[next(iter(_kept))]
        return _kept[key]


def _add(connection: Connection, numbers: Sequence[int], tallies: Tallies) -> Tallies:
    current = select(versions.c.body).join(results).where(versions.c.version == results.c.version)
    chosen = current.where(results.c.number.in_(numbers)).order_by(results.c.number)
    for body in connection.scalars(chosen):
        tallies.add(load_result(body))
    return tallies
