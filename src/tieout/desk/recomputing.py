"""Assesses some of a batch's results again, after a person's decision. It stores nothing."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from tieout.core.results import Result
from tieout.desk.resolving import is_settled, settled
from tieout.desk.running import StoredBatch
from tieout.store.database import Store, in_slices
from tieout.store.decisions import Decisions, decisions_for
from tieout.store.files import StoredFile
from tieout.store.queue import matching, with_results
from tieout.store.results import Origin, Prepared, keep_results, known_rows, prepare
from tieout.store.schema import results

# Below this many files that play no part, leaving them out saves less than proving it costs.
_FILES_WORTH_LEAVING_OUT = 8


class Recomputed(NamedTuple):
    prepared: Sequence[Prepared]
    origin: Origin
    basis: Decisions | None
    """Where the whole batch was run: the decisions that stood at the time."""

    def keep(self, connection: Connection) -> None:
        for some in in_slices(self.prepared):
            keep_results(connection, some, self.origin)

    def still_holds(self, connection: Connection) -> bool:
        return self.basis is None or self.basis == decisions_for(connection, self.origin.batch)


def recompute(
    store: Store,
    number: int,
    earlier: Mapping[str, Result],
    change: Callable[[Decisions], Decisions],
    actor: str,
    *,
    whole: bool,
) -> Recomputed:
    """With `whole`, the change may also make, alter or end results beyond `earlier`."""
    batch = StoredBatch(store, number)
    before = batch.decisions()
    if whole:
        run = batch.run(change(before))
    else:
        files = _files_needed(batch, earlier, before)
        run = batch.run(change(before), only=earlier.keys(), files=files)
    made = [prepare(result) for result in run]
    prepared = list(_differing(store, made))
    if whole:
        prepared += _ended(batch, {item.result.key for item in made})
    return Recomputed(prepared, batch.origin(run, actor, "recomputed"), before if whole else None)


def _ended(batch: StoredBatch, made: set[str]) -> Iterator[Prepared]:
    with batch.store.reading() as connection:
        rows = matching(connection, results.c.batch == batch.number)
        gone = with_results(connection, [row for row in rows if row.key not in made])
    for _, result in gone:
        if not is_settled(result):
            yield prepare(
                settled(result, "After a person's correction, nothing gives this result.")
            )


def _files_needed(
    batch: StoredBatch, earlier: Mapping[str, Result], decisions: Decisions
) -> Sequence[StoredFile]:
    """The results' own files, if those alone give exactly the same results; else all of them."""
    named = {source for result in earlier.values() for source in result.sources}
    own = [file for file in batch.files if file.name in named]
    if len(batch.files) - len(own) < max(_FILES_WORTH_LEAVING_OUT, len(own)):
        return batch.files
    again = {result.key: result for result in batch.run(decisions, only=earlier.keys(), files=own)}
    return own if again == earlier else batch.files


def _differing(store: Store, made: Sequence[Prepared]) -> Iterator[Prepared]:
    """Sifted here, so that the transaction that stores them is short."""
    for some in in_slices(made):
        with store.reading() as connection:
            stored = {row.body_digest for row in known_rows(connection, some).values()}
        yield from (item for item in some if item.row["body_digest"] not in stored)
