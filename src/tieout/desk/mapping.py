"""Saves what a person says that headings, codes and names mean, and checks the files again."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from sqlalchemy import Connection

from tieout.checks import all_checks
from tieout.core.errors import UsageError
from tieout.core.names import IGNORE, NameMap
from tieout.core.words import counted, fold, listed
from tieout.desk.surveys import SurveyedTable
from tieout.pipeline.maps import check_map
from tieout.store import audit
from tieout.store.batches import Batch, add_batch, get_batch
from tieout.store.database import Store
from tieout.store.maps import keep_map, kept_map, merged_map
from tieout.store.overview import files_shown
from tieout.store.recipe import Recipe
from tieout.store.workspaces import Workspace, all_workspaces

_LABEL = "Map"


def apply_map(
    store: Store,
    workspace: Workspace,
    chosen: NameMap,
    tables: Sequence[SurveyedTable],
    reader: str,
    actor: str,
) -> Batch:
    """Keeps a person's choices, and queues each workspace that they bear on to be checked again.

    Headings and codes hold for the whole desk, since next month's export has the same ones.
    Earnings and names are about particular people, and hold for this workspace. A blank removes an
    entry.
    """
    check_map(chosen, all_checks().values())
    parts = (*chosen.columns.values(), *chosen.codes.values(), chosen.earnings, chosen.names)
    meanings = [meaning for part in parts for meaning in part.values()]
    if not meanings:
        raise UsageError("Nothing is changed yet. Choose a meaning for a heading or a code.")
    for table in tables:
        _refuse_doubles(table, merged_map(table.names, chosen))
    # The blanks clear whatever the other map says of the same things.
    for_desk = chosen.model_copy(
        update={"earnings": _blanked(chosen.earnings), "names": _blanked(chosen.names)}
    )
    for_workspace = chosen.model_copy(
        update={
            "columns": {name: _blanked(part) for name, part in chosen.columns.items()},
            "codes": {name: _blanked(part) for name, part in chosen.codes.items()},
        }
    )
    recipe = Recipe(today=date.today(), reader=reader)
    with store.writing() as connection:
        keep_map(connection, merged_map(kept_map(connection), for_desk))
        own = recipe.model_copy(update={"names": for_workspace})
        number = add_batch(connection, workspace, own, _LABEL, actor, for_all_files=True)
        for other in _bearing_on(connection, chosen):
            if other != workspace:
                add_batch(connection, other, recipe, _LABEL, actor, for_all_files=True)
        summary = f"Changed {counted(len(meanings), 'entry', 'entries')} of the map"
        details = {"map": chosen.model_dump(exclude_defaults=True)}
        audit.record(
            connection, audit.Event(actor, "mapped", summary, details=details, batch=number)
        )
        return get_batch(connection, number)


def _blanked(entries: Mapping[str, str]) -> dict[str, str]:
    return dict.fromkeys(entries, "")


def _refuse_doubles(table: SurveyedTable, names: NameMap) -> None:
    """Refuses a map under which two headings of the table mean the same column."""
    for kind in names.columns:
        headings: dict[str | None, list[str]] = {}
        for heading in table.headings:
            headings.setdefault(names.column(kind, heading.text), []).append(f'"{heading.text}"')
        for meaning, own in headings.items():
            if meaning not in (None, IGNORE) and len(own) > 1:
                raise UsageError(
                    f"In {table.places[0]}, {listed(own)} cannot both mean {meaning}. Choose one."
                )


def _bearing_on(connection: Connection, chosen: NameMap) -> Iterator[Workspace]:
    """The workspaces with a file that has one of these headings, or may have one of the codes."""
    headings = {fold(heading) for part in chosen.columns.values() for heading in part}
    coded = {
        name
        for name, check in all_checks().items()
        if any(column in spec.by_name for spec in check.tables for column in chosen.codes)
    }
    for workspace in all_workspaces(connection) if headings or coded else ():
        lines = (line for f in files_shown(connection, workspace.number) for line in f.account)
        if any(
            line["check"] in coded or headings & {*map(fold, line["columns"])} for line in lines
        ):
            yield workspace
