"""Runs a stored batch through the pipeline, with people's decisions applied."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Literal

from tieout.pipeline.options import Options
from tieout.pipeline.run import Run, Watcher
from tieout.readers import open_reader
from tieout.store.batches import get_batch
from tieout.store.database import Store
from tieout.store.decisions import Decisions, decisions_for
from tieout.store.files import StoredFile, StoredPages, as_sources, files_of
from tieout.store.results import Origin

# A model is loaded once, not for each answer that a person gives.
_shared_reader = cache(open_reader)


class StoredBatch:
    """`live` is the caller's own options, which may hold what a recipe cannot: a reader object."""

    def __init__(self, store: Store, number: int, live: Options | None = None) -> None:
        self.store = store
        self.number = number
        self._live = live
        with store.reading() as connection:
            self.batch = get_batch(connection, number)
            self.files = files_of(connection, number)

    @cached_property
    def digests(self) -> dict[str, str | None]:
        return {file.name: file.digest for file in self.files}

    def decisions(self) -> Decisions:
        with self.store.reading() as connection:
            return decisions_for(connection, self.number)

    def run(
        self,
        decisions: Decisions,
        *,
        only: Collection[str] | None = None,
        files: Sequence[StoredFile] | None = None,
        watcher: Watcher | None = None,
    ) -> Run:
        with self.batch.recipe.options() as options:
            if live := self._live:
                options = replace(options, reader=live.reader, jobs=live.jobs, cluster=live.cluster)
            elif isinstance(options.reader, str) and options.reader != "llm":
                options = replace(options, reader=_shared_reader(options.reader))
            options = replace(
                options,
                answers=decisions.answers,
                corrections=decisions.corrections,
                only=only,
                page_store=StoredPages(self.store),
            )
            sources = as_sources(self.store, self.files if files is None else files)
            return Run(sources, options, watcher)

    def origin(self, run: Run, actor: str, action: Literal["checked", "recomputed"]) -> Origin:
        reader = run.notes.reader
        return Origin(self.number, actor, action, self.digests, f"{reader.name} {reader.version}")
