"""Checks a batch and keeps its results: for `check --save`, an upload, or a restart."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from tieout.core.errors import UsageError
from tieout.core.results import Result
from tieout.core.serial import to_stored
from tieout.core.words import counted
from tieout.desk.resolving import no_longer_reported
from tieout.desk.running import StoredBatch
from tieout.intake.sources import Source
from tieout.pipeline.options import Options
from tieout.pipeline.run import Run, Watcher
from tieout.store.audit import local_person
from tieout.store.batches import add_batch, update_batch
from tieout.store.database import Store, open_store
from tieout.store.decisions import Decisions
from tieout.store.files import store_files
from tieout.store.maps import kept_map, merged_map
from tieout.store.queue import matching, tagged
from tieout.store.recipe import Recipe, recipe_of
from tieout.store.results import Origin, keep_results, prepare, source_tag
from tieout.store.rulebooks import as_kept, keep_rulebooks

_RESULTS_IN_A_TRANSACTION = 250
_SECONDS_BETWEEN_TRANSACTIONS = 0.5
_RESULTS_WORTH_A_REFRESH = 5000


def saved_run(
    sources: Sequence[Source], options: Options, watcher: Watcher | None = None
) -> tuple[Run, Iterable[Result]]:
    """A run whose results are each in the store before they are yielded."""
    # A wrong option is refused before any document is stored.
    Run((), options)
    store = open_store()
    try:
        number = save_batch(store, sources, recipe_of(options), local_person())
        batch = StoredBatch(store, number, options)
        decisions = batch.decisions()
        run = batch.run(decisions, watcher=watcher)
    except BaseException:
        store.close()
        raise

    def results() -> Iterator[Result]:
        with store, store.claim(number, wait=True):
            yield from work_through(batch, run, decisions)

    return run, results()


def save_batch(store: Store, sources: Sequence[Source], recipe: Recipe, actor: str) -> int:
    """Store the files as a batch that waits to be checked. The desk's map lies under its own."""
    stored = store_files(store, sources)
    with store.writing() as connection:
        names = merged_map(kept_map(connection), recipe.names)
        recipe = recipe.model_copy(update={"names": names})
        return add_batch(connection, stored, recipe, _label([s.name for s in sources]), actor)


def work_through(batch: StoredBatch, run: Run, decisions: Decisions) -> Iterator[Result]:
    """Keep each result, then finish the batch. Stopped at any point, it can simply run again."""
    store, origin = batch.store, batch.origin(run, batch.batch.saved_by, "checked")
    with store.writing() as connection:
        update_batch(connection, batch.number, state="running")
        keep_rulebooks(connection, as_kept(run.context.rulebooks.values(), batch.batch.recipe))
    counts: Counter[str] = Counter()
    try:
        for result in _kept(store, run, origin):
            counts.update([] if result.confidential else [result.status])
            yield result
    except UsageError as error:
        fail(store, batch.number, str(error))
        raise
    _catch_up(batch, decisions)
    keep_all(store, no_longer_reported(batch, run), origin)
    if counts.total() >= _RESULTS_WORTH_A_REFRESH:
        store.refresh_queue()
    with store.writing() as connection:
        update_batch(
            connection,
            batch.number,
            state="done",
            files_read=len(batch.files),
            counts=counts,
            notices=run.notices,
            summary=to_stored(tuple(run.summary)),
        )


def fail(store: Store, number: int, error: str) -> None:
    with store.writing() as connection:
        update_batch(connection, number, state="failed", error=error)


def keep_all(store: Store, results: Iterable[Result], origin: Origin) -> None:
    for _ in _kept(store, results, origin):
        pass


def _kept(store: Store, results: Iterable[Result], origin: Origin) -> Iterator[Result]:
    for group in _in_groups(results):
        prepared = [prepare(result) for result in group]
        with store.writing() as connection:
            keep_results(connection, prepared, origin)
        yield from group


def _in_groups(results: Iterable[Result]) -> Iterator[list[Result]]:
    """Quick results share a transaction. A slow one has its own, and so shows at once."""
    group: list[Result] = []
    due = 0.0
    for result in results:
        group.append(result)
        if len(group) == _RESULTS_IN_A_TRANSACTION or time.monotonic() >= due:
            yield group
            group, due = [], time.monotonic() + _SECONDS_BETWEEN_TRANSACTIONS
    if group:
        yield group


def _catch_up(batch: StoredBatch, applied: Decisions) -> None:
    """Apply what people decided while the batch was running."""
    while (latest := batch.decisions()) != applied:
        only = None
        if latest.corrections == applied.corrections:
            moved = {question for question, _ in latest.answers.items() ^ applied.answers.items()}
            with batch.store.reading() as connection:
                rows = matching(connection, tagged("question", moved))
            only = {row.key for row in rows if row.batch == batch.number}
        if only is None or only:
            run = batch.run(latest, only=only)
            origin = batch.origin(run, batch.batch.saved_by, "recomputed")
            keep_all(batch.store, run, origin)
        applied = latest


def _label(names: Sequence[str]) -> str:
    """The folder that the files share, or the first of them."""
    if len(names) <= 1:
        return source_tag(names[0]) if names else "No files"
    levels = zip(*(name.replace("\\", "/").split("/")[:-1] for name in names), strict=False)
    shared: list[str] = [
        level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels)
    ]
    if shared and shared[-1].strip("."):
        return shared[-1]
    return f"{source_tag(names[0])} and {counted(len(names) - 1, 'other')}"
