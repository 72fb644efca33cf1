"""Sorts a workspace's files into groups that bear on one another, each with its options."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from datetime import date
from itertools import chain, combinations
from typing import NamedTuple

import msgspec

from tieout.checks import all_checks
from tieout.core.cases import Case
from tieout.core.graphs import connected
from tieout.core.results import Result
from tieout.pipeline.parsing import Parsed
from tieout.pipeline.subjects import OUTCOME_TYPES
from tieout.store.batches import Batch
from tieout.store.files import HeldFile
from tieout.store.recipe import Recipe, in_force


class Links(msgspec.Struct):
    """What a file is about, which decides the other files that it is grouped with."""

    own: dict[str, list[str]] = {}
    """The ids or names that it sets up, by each check that recognised it."""
    mentioned: dict[str, list[str]] = {}
    """The ids or names that it only refers to, by check."""
    likely: dict[str, dict[str, list[str]]] = {}
    """The names that a namesake may share, each with its traits, by check."""
    unread: bool = False
    """Whether some of it could not be read, and so may bear on anything."""


class LinkedFile(NamedTuple):
    """A file, with the batches that brought it. `links` is None until it has been read."""

    file: HeldFile
    batches: tuple[Batch, ...]
    links: Links | None

    @property
    def checks(self) -> Iterable[str]:
        return self.links.own if self.links else ()


class PlannedGroup(NamedTuple):
    """A group as `arrange` worked it out, before it is stored."""

    files: list[HeldFile]
    guests: list[HeldFile]
    recipe: Recipe


def links_of(parsed: Parsed) -> Links:
    own: defaultdict[str, set[str]] = defaultdict(set)
    mentioned: defaultdict[str, set[str]] = defaultdict(set)
    likely: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
    unread = False
    for check, item in parsed.items:
        if check is None:
            unread |= isinstance(item, Result) and item.error is not None
        elif isinstance(item, OUTCOME_TYPES):
            own[check].update([item.key] if isinstance(item, Case | Result) else ())
        else:
            ties = all_checks()[check].ties(item)
            own[check].update(ties.own)
            mentioned[check].update(ties.mentioned)
            for tie, traits in ties.likely.items():
                likely[check][tie] = sorted({*likely[check].get(tie, ()), *traits})
    return Links(
        own={check: sorted(ties) for check, ties in own.items()},
        mentioned={check: sorted(ties) for check, ties in mentioned.items()},
        likely=dict(likely),
        unread=unread,
    )


def arrange(
    files: Sequence[LinkedFile], for_all: Sequence[Batch], *, unrelated: bool
) -> list[PlannedGroup]:
    """Sorts files into groups, and gives each group its guests and options.

    `for_all` are the batches whose options apply to every file. With `unrelated`, files with no
    folder are taken to be together only if they came in one batch.
    """

    def recipe(group: Sequence[LinkedFile]) -> Recipe:
        return _recipe(group, for_all)

    def folders(placed: LinkedFile) -> list[Hashable]:
        folder = placed.file.name.replace("\\", "/").rpartition("/")[0].strip("./")
        return [batch.number for batch in placed.batches] if unrelated and not folder else [folder]

    known = [placed for placed in files if placed.checks]
    groups = _with_likely_ones_joined(_connected(known, folders))
    groups = _with_loose_ones_joined(groups)
    groups = _with_alike_ones_joined(groups, recipe)
    by_folder: defaultdict[Hashable, dict[int, None]] = defaultdict(dict)
    for position, group in enumerate(groups):
        for folder in {folder for placed in group for folder in folders(placed)}:
            by_folder[folder][position] = None
    everywhere = range(len(groups))
    shared = [position for position in everywhere if _shared_checks(groups[position])]
    guests: defaultdict[int, list[HeldFile]] = defaultdict(list)
    alone: defaultdict[Hashable, list[LinkedFile]] = defaultdict(list)
    for placed in (placed for placed in files if not placed.checks):
        hosts: Sequence[int] = sorted({p for folder in folders(placed) for p in by_folder[folder]})
        if hosts:
            groups[home := hosts[0]].append(placed)
            # As in one run, it is for each check to say what an unread file may bear on.
            is_for_all = placed.links is not None and placed.links.unread and not unrelated
            hosts = [p for p in (everywhere if is_for_all else hosts) if p != home]
        else:
            alone[placed.batches[0].number].append(placed)
            # It may be a table that only a group's own map or other tables make sense of.
            hosts = () if placed.links is None else everywhere if placed.links.unread else shared
        for position in hosts:
            guests[position].append(placed.file)
    return [
        PlannedGroup(sorted(placed.file for placed in group), guests[position], recipe(group))
        for position, group in enumerate([*groups, *alone.values()])
    ]


def _connected(
    files: Sequence[LinkedFile], folders: Callable[[LinkedFile], list[Hashable]]
) -> list[list[LinkedFile]]:
    """Groups the files of one check that share an id, a name or a folder."""
    sharing: defaultdict[Hashable, list[int]] = defaultdict(list)
    for position, placed in enumerate(files):
        links = placed.links or Links()
        for check, own in links.own.items():
            places = [("folder", folder) for folder in folders(placed)]
            for tie in (*own, *links.mentioned.get(check, ()), *places):
                sharing[check, tie].append(position)
    return _joined([[placed] for placed in files], sharing.values())


def _with_likely_ones_joined(groups: Sequence[list[LinkedFile]]) -> list[list[LinkedFile]]:
    """Joins groups that share a name, unless their check can tell the namesakes apart."""
    traits: defaultdict[tuple[str, str], dict[int, set[str]]] = defaultdict(dict)
    for position, group in enumerate(groups):
        for links in filter(None, (placed.links for placed in group)):
            for check, ties in links.likely.items():
                for tie, own in ties.items():
                    traits[check, tie].setdefault(position, set()).update(own)
    pairs = (
        (one, other)
        for (check, _), held in traits.items()
        for one, other in combinations(held, 2)
        if not all_checks()[check].are_apart(held[one], held[other])
    )
    return _joined(groups, pairs)


def _joined(
    groups: Sequence[list[LinkedFile]], links: Iterable[Sequence[int]]
) -> list[list[LinkedFile]]:
    """Joins groups. Each link lists the positions of groups that belong together."""
    sets = connected(chain(([position] for position in range(len(groups))), links))
    return [[placed for position in sorted(each) for placed in groups[position]] for each in sets]


def _with_loose_ones_joined(groups: Sequence[list[LinkedFile]]) -> list[list[LinkedFile]]:
    """Joins files that set up no id, such as a bank's, to the book last added to before them."""
    firm = [g for g in groups if any(any(p.links.own.values()) for p in g if p.links)]
    settled = {id(group) for group in firm}
    joins = []
    for loose in (group for group in groups if id(group) not in settled):
        came = min(placed.batches[0].number for placed in loose)
        hosts = [group for group in firm if _shared_checks(group) & _shared_checks(loose)]
        joins.append((min(hosts, key=lambda host: _distance(host, came), default=None), loose))
    for host, loose in joins:
        if host is None:
            firm.append(loose)
        else:
            host += loose
    return firm


def _distance(group: Sequence[LinkedFile], batch: int) -> tuple[bool, int]:
    """A sort key for how near a group's batches are to this one. Earlier ones come first."""
    return min((b.number > batch, abs(batch - b.number)) for p in group for b in p.batches)


def _with_alike_ones_joined(
    groups: Sequence[list[LinkedFile]], recipe: Callable[[Sequence[LinkedFile]], Recipe]
) -> list[list[LinkedFile]]:
    """Joins books that have the same options, since one run would check them together."""
    joined: defaultdict[Hashable, list[LinkedFile]] = defaultdict(list)
    for position, group in enumerate(groups):
        checks = _shared_checks(group)
        joined[(checks, recipe(group).stamp) if checks else position] += group
    return list(joined.values())


def _shared_checks(group: Sequence[LinkedFile]) -> frozenset[str]:
    """The group's checks in which one group can bear on another."""
    checks: Mapping[str, object] = all_checks()
    names = {check for placed in group for check in placed.checks}
    return frozenset(n for n in names if not getattr(checks.get(n), "groups_stand_alone", True))


def _recipe(group: Sequence[LinkedFile], for_all: Sequence[Batch]) -> Recipe:
    """The options in force for a group: those of its files' batches and of the whole workspace."""
    recipes = {batch.number: batch.recipe for placed in group for batch in placed.batches}
    first = min(recipes)
    # A date or a period is about the files that were there when it was given.
    undated = {"as_at": None, "covers": None, "today": date.min}
    for batch in for_all:
        earlier = batch.number < first
        recipes[batch.number] = batch.recipe.model_copy(update=undated if earlier else {})
    return in_force([recipes[number] for number in sorted(recipes)])
