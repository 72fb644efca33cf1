"""Finds a batch's unknown headings and codes, and keeps what a person says that they mean."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tieout.checks import all_checks
from tieout.core.errors import UsageError
from tieout.core.evidence import file_name
from tieout.core.names import IGNORE, NameMap
from tieout.core.words import counted
from tieout.desk.originals import StoredOriginals, is_safe_to_open
from tieout.intake.documents import is_paged
from tieout.intake.formats import Conventions
from tieout.pipeline.maps import check_map, survey
from tieout.store import audit
from tieout.store.batches import Batch, get_batch
from tieout.store.changing import check_again
from tieout.store.database import Store
from tieout.store.files import HeldFile, files_of, read_file
from tieout.store.maps import keep_map, kept_map, merged_map
from tieout.store.overview import files_shown
from tieout.store.queue import groups_of_batch, matching, with_results
from tieout.store.recipe import Recipe
from tieout.store.schema import results
from tieout.tables import Intake, TableSpec

# A batch's tables are among its largest files, or among those that no check knew.
_FILES_SURVEYED = 40
_SURVEYS_KEPT = 16


class Codes(NamedTuple):
    column: str
    meanings: tuple[str, ...]
    found: dict[str, str | None]


class TableNames(NamedTuple):
    """How a table is read. None stands for a table, heading or code that is not known."""

    place: str
    table: str | None
    columns: dict[str, str | None]
    missing: tuple[str, ...]
    codes: list[Codes]

    @property
    def unknown_headings(self) -> int:
        return sum(column is None for column in self.columns.values())

    @property
    def unknown_codes(self) -> int:
        return sum(meaning is None for codes in self.codes for meaning in codes.found.values())

    @property
    def needs_names(self) -> bool:
        return bool(self.missing or self.unknown_headings or self.unknown_codes)


def table_specs() -> list[TableSpec]:
    return [spec for check in all_checks().values() for spec in check.tables]


class Surveys:
    """A large table takes seconds to survey, so a finished batch's survey is remembered."""

    def __init__(self, store: Store, originals: StoredOriginals) -> None:
        self._store = store
        self._originals = originals
        self._of_finished = lru_cache(_SURVEYS_KEPT)(self._survey)

    def tables_of(self, batch: Batch) -> list[TableNames]:
        """Those with unknown names first. There are none until the batch is done."""
        return self._of_finished(batch.number) if batch.state == "done" else []

    def _survey(self, number: int) -> list[TableNames]:
        with self._store.reading() as connection:
            batch = get_batch(connection, number)
        tables = _tables(self._store, self._originals, batch)
        return sorted(tables, key=lambda table: not table.needs_names)


def _tables(store: Store, originals: StoredOriginals, batch: Batch) -> Iterator[TableNames]:
    with store.reading() as connection:
        names = merged_map(kept_map(connection), batch.recipe.names)
    intake = Intake(table_specs(), names, Conventions())
    documents = [
        document
        for file, _ in _candidates(store, batch)
        if not file.fault and not is_paged(read_file(store, file))
        for document in originals.documents(batch.number, file.name)
    ]
    for found in survey(documents, intake):
        table = found.spec.name if found.spec else None
        ignored = [h for h in found.columns if names.column(table or "", h) == IGNORE]
        yield TableNames(
            file_name(found.place),
            table,
            found.columns | dict.fromkeys(ignored, IGNORE),
            found.missing,
            [Codes(c.name, c.meanings, codes) for c, codes in found.codes],
        )


def apply_map(store: Store, number: int, chosen: NameMap, actor: str) -> int:
    """Keep these names for every later batch, and queue this one's files again under them."""
    check_map(chosen, all_checks().values())
    groups = (*chosen.columns.values(), *chosen.codes.values(), chosen.earnings, chosen.names)
    if not any(groups):
        raise UsageError("Choose a meaning for at least one heading or code.")
    with store.writing() as connection:
        batch = get_batch(connection, number)
        keep_map(connection, merged_map(kept_map(connection), chosen))
        summary = f"Added {counted(sum(map(len, groups)), 'name')} to the map"
        details = {"map": chosen.model_dump(exclude_defaults=True)}
        audit.record(connection, audit.Event(actor, "mapped", summary, details, batch=number))
        recipe = Recipe(today=batch.recipe.today, names=chosen, reader=batch.recipe.reader)
        files = files_of(connection, number)
        return check_again(connection, batch.workspace, files, recipe, actor).number


def _candidates(store: Store, batch: Batch) -> list[tuple[HeldFile, bool]]:
    """Files that may be tables, each with whether a check understood it."""
    with store.reading() as connection:
        own = results.c.file_group.in_(groups_of_batch(batch.number))
        rows = matching(
            connection, own, results.c.key.startswith("file:"), results.c.status != "clear"
        )
        refused = {row.key.removeprefix("file:") for row in rows}
        first = with_results(connection, rows[:_FILES_SURVEYED])
        safe = {r.key.removeprefix("file:") for _, r in first if is_safe_to_open(r)}
        files = files_of(connection, batch.number)
        sizes = {f.number: f.size or 0 for f in files_shown(connection, batch.workspace.number)}
    largest = sorted(files, key=lambda file: -sizes.get(file.number, 0))[:_FILES_SURVEYED]
    return [
        *((file, False) for file in files if file.name in safe),
        *((file, True) for file in largest if file.name not in refused),
    ]
