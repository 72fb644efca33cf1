"""`check --workspace` and `check --save`: a run whose results are a workspace's."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from tieout.checks.contract import Notice, Remark
from tieout.core.results import Result
from tieout.intake.sources import Source
from tieout.pipeline.options import Options
from tieout.pipeline.parsing import file_result
from tieout.pipeline.portions import Rendered
from tieout.pipeline.run import Run
from tieout.pipeline.watcher import Watcher
from tieout.store.audit import local_person
from tieout.store.batches import Batch, get_batch, latest_batches
from tieout.store.changing import Addition, add_files, change_options, finish_batches, still_waiting
from tieout.store.database import Store, open_store
from tieout.store.files import StoredPages, as_sources, files_in, passwords_of
from tieout.store.groups import FileGroup, groups_in, remarks_of
from tieout.store.overview import ResultChange, changes_of, groups_of, results_of
from tieout.store.recipe import in_force, recipe_of
from tieout.store.refreshing import Refresh
from tieout.store.workspaces import DEFAULT, get_workspace

_CHANGES_LISTED = 12


class SavedRun(Run):
    """A run that goes into a workspace. Each result is in the store before it is yielded.

    Given a workspace's name, it yields all that workspace's results. Given none, it adds to the
    default workspace and yields those of its files' groups. With no sources it only sets the
    options, if any.
    """

    def __init__(
        self,
        sources: Sequence[Source] | None,
        options: Options,
        name: str | None = None,
        watcher: Watcher | None = None,
    ) -> None:
        # A wrong option is refused before any document is stored.
        Run((), replace(options, settings={}))
        self._live = options
        self._all_results = name is not None or sources is None
        self._store = open_store()
        self.added: Addition | None = None
        self.changes: Sequence[ResultChange] = ()
        """The first few things that the addition changed, once the results are exhausted."""
        try:
            self._change(self._store, sources, name or DEFAULT)
            with self._store.reading() as connection:
                self.workspace = get_workspace(connection, name or DEFAULT)
                files = [f for f in files_in(connection, self.workspace.number) if not f.replaced]
                batches = latest_batches(connection, None, self.workspace.number)
        except BaseException:
            self._store.close()
            raise
        # These options are only for a report that shows the sources. No note is read under them.
        recipes = [batch.recipe for batch in reversed(batches) if batch.state != "failed"]
        reading = in_force([*recipes, recipe_of(Options(reader="keyword"))]).options()
        reading = replace(reading, settings={}, passwords=passwords_of(files))
        reading = replace(reading, page_store=StoredPages(self._store))
        super().__init__(as_sources(self._store, files), reading, watcher)

    def rendered(self, render: Callable[[Result], Rendered]) -> Iterator[Rendered]:
        with self._store as store:
            streamed: set[int] = set()
            with store.claim(self.workspace.number, "batches"):
                yield from self._refreshed(render, streamed)
            yield from map(render, self.results(self._read_back(streamed)))
        self.files_known -= self.counts["skipped"]

    def finish(self) -> None:
        self._store.close()

    def _change(self, store: Store, sources: Sequence[Source] | None, name: str) -> None:
        recipe, passwords = recipe_of(self._live), self._live.passwords
        if sources is not None:
            self.added = add_files(store, name, sources, recipe, local_person(), passwords)
        elif passwords or not recipe.says_nothing:
            batch = change_options(store, name, recipe, local_person(), passwords)
            self.added = Addition(batch, new_files=0, unopened=())

    def _refreshed(
        self, render: Callable[[Result], Rendered], streamed: set[int]
    ) -> Iterator[Rendered]:
        """Runs the batch, and adds to `streamed` the groups whose results it yields."""
        store, added = self._store, self.added
        finish_batches(store, self.workspace, before=added.batch.number if added else None)
        if added and (waiting := still_waiting(store, added.batch)):
            refresh = Refresh(store, waiting, self._live, _Progress(self._watcher))
            for shown in refresh.rendered(render):
                self._watcher.results_made(1)
                yield shown
            for number, tallies in refresh.streamed.items():
                streamed.add(number)
                self.tallies.merge(tallies)
            for warning in refresh.warnings:
                self.remark(warning)

    def _read_back(self, streamed: Collection[int]) -> Iterator[Result | Remark]:
        store, added, live = self._store, self.added, self._live
        with store.reading() as connection:
            shown = self._groups(connection)
            numbers = {group.number for group in shown}
            files = files_in(connection, self.workspace.number)
            self.files_known = sum(file.file_group in numbers for file in files)
            remarks = [r for group in shown for r in remarks_of(connection, group.number)]
            if added:
                self.added = added._replace(batch=get_batch(connection, added.batch.number))
                self.changes = changes_of(connection, added.batch.number, _CHANGES_LISTED)
                remarks += _later_date_warnings(added.batch, groups_of(connection, added.batch))
        stored = results_of(store, list(numbers.difference(streamed)), worksheets=live.worksheets)
        yield from (result for result in stored if live.patterns or not result.confidential)
        yield from (file_result(e.place, e) for e in (added.unopened if added else ()))
        yield from remarks

    def _groups(self, connection: Connection) -> list[FileGroup]:
        if self._all_results or self.added is None:
            return groups_in(connection, self.workspace.number)
        return groups_of(connection, self.added.batch)


class _Progress(Watcher):
    """Passes on the progress of files only. Results are counted later, as they are yielded."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher

    def files_read(self, done: int, total: int) -> None:
        self._watcher.files_read(done, total)


def _later_date_warnings(batch: Batch, groups: Sequence[FileGroup]) -> Iterator[Notice]:
    """Warns where a group is judged at a later as-at date than the batch gave."""
    given = batch.recipe.as_at
    for day in sorted({group.recipe.as_at for group in groups if group.recipe.as_at}):
        if given and given < day:
            yield Notice(
                f"These files are judged at {day}, the latest as-at date given for their group, "
                f"and not at {given}. To look back, check them with no workspace. "
                "`tieout workspace redate` corrects a mistyped date.",
                warning=True,
            )
