"""The Python API."""

import os
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import TypeAlias

from tieout.core.names import NameMap, load_map
from tieout.core.questions import Reader
from tieout.core.results import Result
from tieout.intake.sources import Source, find_sources
from tieout.pipeline.options import Options
from tieout.pipeline.run import Run
from tieout.pipeline.watcher import Watcher
from tieout.readers import DEFAULT_READER

PathLike: TypeAlias = str | os.PathLike[str]


def check(
    paths: PathLike | Iterable[PathLike] = (),
    *,
    rulebook: PathLike | Iterable[PathLike] = (),
    set: Mapping[str, object] | None = None,
    reader: str | Reader = DEFAULT_READER,
    as_at: date | str | None = None,
    covers: tuple[date, date] | str | None = None,
    map: PathLike | None = None,
    date_order: str | None = None,
    decimal_mark: str | None = None,
    encoding: str | None = None,
    password: str | Iterable[str] = (),
    schema: PathLike | None = None,
    patterns: bool = False,
    only_unsure: bool = False,
    send_unknown: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    save: bool = False,
    workspace: str | None = None,
) -> Iterator[Result]:
    """Check files, folders and zip archives, and yield each result as it is made.

    The options are those of `tieout check`. A wrong one raises `UsageError` at the call. A bad
    file raises nothing: its result is `unreadable`.
    """
    options = Options(
        rulebooks=_several(rulebook),
        settings=set or {},
        names=load_map(Path(map)) if map else NameMap(),
        as_at=as_at,
        covers=covers,
        date_order=date_order,
        decimal_mark=decimal_mark,
        encoding=encoding,
        passwords=_several(password),
        patterns=patterns,
        reader=reader,
        only_unsure=only_unsure,
        send_unknown=send_unknown,
        jobs=jobs,
        cluster=cluster,
    )
    given = (*_several(paths), *_several(schema or ()))
    run = start(find_sources(given) if given else None, options, save=save, workspace=workspace)
    return _to_the_end(run)


def start(
    sources: list[Source] | None,
    options: Options,
    watcher: Watcher | None = None,
    *,
    save: bool = False,
    workspace: str | None = None,
) -> Run:
    """A run over the sources, saved in a workspace if asked. None means that no path was given."""
    if save or workspace is not None:
        from tieout.store.saving import SavedRun

        return SavedRun(sources, options, workspace, watcher)
    return Run(sources or (), options, watcher)


def _to_the_end(run: Run) -> Iterator[Result]:
    yield from run
    run.finish()


def _several(given: PathLike | Iterable[PathLike]) -> tuple[str, ...]:
    items = [given] if isinstance(given, str | os.PathLike) else given
    return tuple(os.fspath(item) for item in items)
