"""Works through a batch, so that a workspace's results are those of one run over its files.

Stopped at any point, a batch can simply run again.
"""

import logging
import time
import traceback
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from sqlalchemy import Connection, func, select, update

from tieout.checks.contract import Notice
from tieout.core.errors import UsageError
from tieout.pipeline.options import Options
from tieout.pipeline.summing import Tallies
from tieout.pipeline.watcher import Watcher
from tieout.store.batches import Batch, update_batch
from tieout.store.bodies import encode
from tieout.store.database import Store
from tieout.store.decisions import answers_in, base_key, corrections_in, put_corrections
from tieout.store.engines import StoreFailed
from tieout.store.erasing import REMOVAL, erase, withdraw
from tieout.store.files import update_file
from tieout.store.grouping import PlannedGroup
from tieout.store.opening import Opener, OpenGroup
from tieout.store.placing import Placing, stamp_of
from tieout.store.queue import Filters, count_by_status, groups_of_batch
from tieout.store.reattaching import reattached
from tieout.store.rebuilding import Rebuild, is_taken
from tieout.store.results import Origin, Prepared, Render, keep_results
from tieout.store.rulebooks import as_kept, keep_rulebooks
from tieout.store.schema import groups, results

_log = logging.getLogger(__name__)

_RESULTS_IN_A_TRANSACTION = 1000
_SECONDS_BETWEEN_TRANSACTIONS = 0.5
_RESULTS_WORTH_A_VACUUM = 5000
# A smaller group is read back afterwards, so that a slow caller does not hold up the claim.
_SUBJECTS_WORTH_STREAMING = 2000
_ENDED = "With the workspace's latest files and options, nothing gives this result."


class Refresh:
    """The running of one batch. The caller holds the workspace's claim on batches."""

    def __init__(
        self,
        store: Store,
        batch: Batch,
        live: Options | None = None,
        watcher: Watcher | None = None,
    ) -> None:
        self._store = store
        self._batch = batch
        self._workspace = batch.workspace.number
        self._opener = Opener(store, self._workspace, live, watcher)
        self._watcher = watcher or Watcher()
        self._begun = False
        self.opened: dict[int, OpenGroup] = {}
        """The groups that it has checked, by number."""
        self.streamed: dict[int, Tallies] = {}
        """The sums of each group whose results it has yielded, by group number."""
        self.warnings: list[Notice] = []

    def run(self) -> None:
        for _ in self.rendered(None):
            pass

    def rendered(self, render: Render | None) -> Iterator[Any]:
        """Runs the batch, and yields the rendered results of large groups as they are saved.

        The results of other groups can be read back afterwards.
        """
        try:
            yield from self._worked_through(render)
        except StoreFailed:
            raise
        except Exception as error:
            refused = isinstance(error, UsageError)
            message = str(error) if refused else log_failure(f"Batch {self._batch.number}", error)
            with self._store.writing() as connection:
                update_batch(connection, self._batch.number, state="failed", error=message)
                withdraw(connection, self._batch, files_too=refused and not self._begun)
            raise

    def _worked_through(self, render: Render | None) -> Iterator[Any]:
        store, number = self._store, self._batch.number
        with store.writing() as connection:
            update_batch(connection, number, state="running")
        with store.reading() as connection:
            placing = Placing(connection, self._batch, self._opener)
            self._begun = any(group.batch == number for group in placing.stored.values())
        disturbed = placing.settle()
        with store.claim(self._workspace, "results"):
            yield from self._rebuilt(placing, disturbed, render)
            if placing.leaving:
                with store.writing() as connection:
                    erase(connection, self._batch, placing.leaving)
        if self._batch.label == REMOVAL or placing.leaving:
            store.wipe_free_space()
        with store.writing() as connection:
            own = groups.c.number.in_(groups_of_batch(number).correlate(None))
            connection.execute(update(groups).where(own).values(batch=number))
            counts = count_by_status(connection, Filters(batch=number))
            update_batch(
                connection,
                number,
                state="done",
                files_read=self._batch.files,
                counts={status: count for status, count in counts.items() if count},
                changes=_changes(connection, number),
            )

    def _rebuilt(
        self, placing: Placing, disturbed: Sequence[PlannedGroup], render: Render | None
    ) -> Iterator[Any]:
        store = self._store
        with store.reading() as connection:
            answers = answers_in(connection, self._workspace)
            given = corrections_in(connection, self._workspace)
        opened = []
        for group in disturbed:
            own = {file.number for file in group.files}
            opened.append(self._opener.open(group, [c for c in given if c.file in own]))
        with store.writing() as connection:
            numbers = placing.keep(connection, disturbed)
            for one in {each.group.recipe.stamp: each for each in opened}.values():
                keep_rulebooks(connection, as_kept(one.rulebooks, one.group.recipe))
        self._begun = True
        rebuilds = [self._rebuild(placing, n, o) for n, o in zip(numbers, opened, strict=True)]
        current = {rebuild.origin.group: rebuild.current for rebuild in rebuilds}
        kept: set[str] = set()
        for rebuild in rebuilds:
            taken = partial(is_taken, group=rebuild.origin.group, current=current)
            names = rebuild.to_build()
            showing = render if _is_worth_streaming(rebuild, names) else None
            for some in _in_chunks(rebuild.made(names, answers, showing)):
                with store.writing() as connection:
                    stored = keep_results(connection, some, rebuild.origin, taken, showing)
                kept.update(item.key for item in stored)
                self._watcher.results_made(len(stored))
                yield from (item.shown for item in stored if showing)
            if showing:
                self.streamed[rebuild.origin.group] = rebuild.tallies
            self.warnings += [Notice(text, warning=True) for text in rebuild.opened.warnings]
        for rebuild in rebuilds:
            accounts = rebuild.opened.accounts()
            with store.writing() as connection:
                for file, lines in accounts.items():
                    update_file(connection, file, account=encode(lines))
                rebuild.finish(connection, kept, stamp_of(rebuild.opened.group), _ENDED)
            self.opened[rebuild.origin.group] = rebuild.opened
        if len(kept) >= _RESULTS_WORTH_A_VACUUM:
            store.vacuum_queue()

    def _rebuild(self, placing: Placing, number: int, opened: OpenGroup) -> Rebuild:
        group, before = opened.group, placing.before(opened.group)
        origin = Origin(
            workspace=self._workspace,
            group=number,
            batch=self._batch.number,
            actor=self._batch.saved_by,
            action="checked",
            digests={file.name: file.digest for file in group.files},
            reader=opened.reader,
            added=dict.fromkeys(file.name for file in placing.added(group)),
            causes=placing.causes(group),
        )
        interrupted = any(stored.stamp is None for stored in before)
        with self._store.reading() as connection:
            rebuild = Rebuild(connection, opened, origin, everything=interrupted)
        if all(rebuild.is_settled(correction.key) for correction in opened.corrections):
            return rebuild
        opened = self._with_corrections_reattached(opened, rebuild)
        with self._store.reading() as connection:
            return Rebuild(connection, opened, origin, everything=interrupted)

    def _with_corrections_reattached(self, opened: OpenGroup, rebuild: Rebuild) -> OpenGroup:
        """Moves the group's corrections to where they now belong, and reopens it if any moved."""
        plain = self._opener.open(opened.group)
        keys = {base_key(correction.key) for correction in opened.corrections}
        made = plain.results(rebuild.giving(keys, plain), {})
        copies = [result for result in made if base_key(result.key) in keys]
        numbers = {file.name: file.number for file in opened.group.files}
        moved = sorted(reattached(correction, copies, numbers) for correction in opened.corrections)
        if moved == list(opened.corrections):
            return opened
        with self._store.writing() as connection:
            put_corrections(connection, numbers.values(), moved)
        return self._opener.open(opened.group, moved)


def log_failure(doing: str, error: BaseException) -> str:
    """Logs where a bug happened, and returns a message for the user.

    The error's own message may quote a file, so it is left out.
    """
    kind = type(error).__name__
    _log.error("%s failed (%s)\n%s", doing, kind, "".join(traceback.format_tb(error.__traceback__)))
    return f"tieout failed ({kind}). Please report this; the server's log shows where."


def _is_worth_streaming(rebuild: Rebuild, names: Sequence[str]) -> bool:
    checks = {listed.check for listed in rebuild.opened.subjects.values()}
    is_many = len(names) > _SUBJECTS_WORTH_STREAMING and rebuild.is_whole(names)
    return is_many and all(map(rebuild.tallies.can_merge, checks))


def _changes(connection: Connection, batch: int) -> dict[str, int]:
    own = results.c.batch == batch, ~results.c.confidential, results.c.change != "unchanged"
    query = select(results.c.change, func.count()).where(*own).group_by(results.c.change)
    return dict(connection.execute(query).all())


def _in_chunks(prepared: Iterable[Prepared]) -> Iterator[list[Prepared]]:
    """Gathers results into transactions. Quick ones share one; a slow one is saved at once."""
    chunk: list[Prepared] = []
    due = time.monotonic() + _SECONDS_BETWEEN_TRANSACTIONS
    for item in prepared:
        chunk.append(item)
        if len(chunk) == _RESULTS_IN_A_TRANSACTION or time.monotonic() >= due:
            yield chunk
            chunk, due = [], time.monotonic() + _SECONDS_BETWEEN_TRANSACTIONS
    if chunk:
        yield chunk
