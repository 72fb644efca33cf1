"""Stores the desk's name map: what people's own headings, codes and names stand for."""

from collections.abc import Mapping

from sqlalchemy import Connection, delete, insert, select

from tieout.core.names import NameMap
from tieout.core.words import fold
from tieout.store.schema import maps


def kept_map(connection: Connection) -> NameMap:
    names = connection.scalar(select(maps.c.names).order_by(maps.c.number.desc()).limit(1))
    return NameMap.model_validate(names or {})


def keep_map(connection: Connection, names: NameMap) -> None:
    connection.execute(delete(maps))
    connection.execute(insert(maps).values(names=names.model_dump()))


def merged_map(under: NameMap, over: NameMap) -> NameMap:
    """Merges two maps. Where both name one thing `over` wins, and its blank removes the entry."""
    return NameMap(
        columns=_merged_groups(under.columns, over.columns),
        codes=_merged_groups(under.codes, over.codes),
        earnings=_merged(under.earnings, over.earnings),
        names=_merged(under.names, over.names),
    )


def _merged_groups(
    under: Mapping[str, dict[str, str]], over: Mapping[str, dict[str, str]]
) -> dict[str, dict[str, str]]:
    groups = {name: _merged(under.get(name, {}), over.get(name, {})) for name in {**under, **over}}
    return {name: entries for name, entries in groups.items() if entries}


def _merged(under: dict[str, str], over: dict[str, str]) -> dict[str, str]:
    entries = {fold(theirs): (theirs, ours) for theirs, ours in (*under.items(), *over.items())}
    return {theirs: ours for theirs, ours in entries.values() if ours}
