"""Finds the rulebooks and maps among files that were dropped together."""

import io
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from tieout.core.names import NameMap
from tieout.core.rulebooks import parse_toml, validate
from tieout.intake.sources import Source, source_from_bytes, unpack
from tieout.intake.text import decode
from tieout.pipeline.rulebooks import RulebookText
from tieout.store.maps import merged_map


class Dropped(NamedTuple):
    """Uploaded files, sorted into papers, rulebooks and map entries."""

    papers: list[Source]
    rulebooks: list[RulebookText]
    names: NameMap


def set_rules_apart(sources: Iterable[Source]) -> Dropped:
    """Sorts uploaded files into papers, rulebooks and maps.

    A broken TOML file is refused: skipped, it would leave the files under the wrong rules.
    """
    papers, rulebooks, names = [], [], NameMap()
    for source in chain.from_iterable(map(_opened_for_rules, sources)):
        text = decode(source.name, source.read()) if _is_toml(source.name) else ""
        data = parse_toml(text, f"file {source.name}")
        if "check" in data:
            rulebooks.append(RulebookText(source.name, text))
        elif data and data.keys() <= NameMap.model_fields.keys():
            names = merged_map(names, validate(NameMap, data, f"The map {source.name}"))
        else:
            papers.append(source)
    return Dropped(papers, rulebooks, names)


def _is_toml(name: str) -> bool:
    return name.lower().endswith(".toml")


def _opened_for_rules(source: Source) -> list[Source]:
    """The members of a sound zip that holds a TOML file, or else the source itself.

    Other archives are unpacked later, when they are stored.
    """
    if source.name.lower().endswith(".zip"):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(source.read())) as archive:
            members = list(unpack(source)) if any(map(_is_toml, archive.namelist())) else []
            sound = [(member, data) for member, data in members if isinstance(data, bytes)]
            if members and len(sound) == len(members):
                return [source_from_bytes(m.name, data, named=False) for m, data in sound]
    return [source]
