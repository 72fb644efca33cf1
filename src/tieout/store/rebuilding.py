"""Builds those subjects of a group that have changed, and ends the results that nothing gives."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from sqlalchemy import Connection, select

from tieout.checks.contract import Remark
from tieout.core.cases import Case
from tieout.core.questions import Answer
from tieout.core.results import Result
from tieout.pipeline.redact import redact_remark
from tieout.pipeline.subjects import ListedSubject
from tieout.pipeline.summing import Tallies
from tieout.store.bodies import dump_remarks
from tieout.store.database import in_slices
from tieout.store.decisions import base_key
from tieout.store.groups import finish_group, quiet_stamps, remarks_by_stamp, update_group
from tieout.store.opening import OpenGroup
from tieout.store.results import Origin, Prepared, Render, ending, keep_results, prepare
from tieout.store.schema import results


class Rebuild:
    """One pass that brings a group's results up to date.

    It builds the subjects whose stamps have changed, or all of them with `everything`.
    """

    def __init__(
        self, connection: Connection, opened: OpenGroup, origin: Origin, *, everything: bool = False
    ) -> None:
        self.opened = opened
        self.origin = origin
        query = select(results.c.number, results.c.key, results.c.subject, results.c.stamp)
        query = query.where(results.c.file_group == origin.group, ~results.c.ended)
        self._rows = connection.execute(query).all()
        self._remarks = remarks_by_stamp(connection, origin.group)
        keys = {correction.key for correction in opened.corrections}
        corrected = {row.key: row.subject for row in self._rows if row.key in keys}
        self._stamps = {name: opened.stamp(name, corrected) for name in opened.subjects}
        self.current = set(self._stamps.values())
        self._quiet = quiet_stamps(connection, origin.group) & self.current
        known = set() if everything else self._quiet | {row.stamp for row in self._rows}
        self.changed = {name for name, stamp in self._stamps.items() if stamp not in known}
        self._built: set[str] = set()
        self.tallies = Tallies()
        """The sums of the results that this pass has made."""

    def is_whole(self, names: Collection[str]) -> bool:
        """Whether building these makes all the group's results, and none that is confidential."""
        return len(names) == len(self._stamps) and not self.opened.group.recipe.patterns

    def is_settled(self, key: str) -> bool:
        """Whether the subject that gave the result with this key is unchanged."""
        return any(row.key == key and row.stamp in self.current for row in self._rows)

    def giving(self, keys: Collection[str], opened: OpenGroup) -> list[str]:
        """The subjects that gave, or now give, a result with one of these base keys."""
        gave = {row.subject for row in self._rows if base_key(row.key) in keys}
        return [
            name
            for name, listed in opened.subjects.items()
            if name in gave
            or (
                (name in self.changed or name not in self._stamps)
                and not _keys_of(listed).isdisjoint(keys)
            )
        ]

    def to_build(self, also: Collection[str] = ()) -> list[str]:
        """The subjects that changed, and any that give another copy of one of their results."""
        chosen = self.changed | {name for name in also if name in self._stamps}
        if len(chosen) * 2 > len(self._stamps):
            return list(self._stamps)
        keys = {key for name in chosen for key in _keys_of(self.opened.subjects[name])}
        while True:
            keys |= {
                base_key(row.key)
                for row in self._rows
                if row.subject in chosen or row.stamp not in self.current
            }
            more = {row.subject for row in self._rows if base_key(row.key) in keys} - chosen
            if not (more := more & self._stamps.keys()):
                return [name for name in self._stamps if name in chosen]
            chosen |= more

    def made(
        self, names: Sequence[str], answers: Mapping[str, Answer], render: Render | None = None
    ) -> Iterator[Prepared]:
        """Builds these subjects and yields their results. Their remarks are held for `finish`."""
        self._built.update(names)
        for stamp in map(self._stamps.__getitem__, names):
            self._quiet.add(stamp)
            self._remarks.pop(stamp, None)
        preparing = partial(prepare, self.origin.workspace, render)
        for name, outcome in self.opened.made(names, answers, preparing, self.tallies):
            stamp = self._stamps[name]
            if isinstance(outcome, Prepared):
                self._quiet.discard(stamp)
                yield outcome.of_subject(name, stamp)
            else:
                self._remarks.setdefault(stamp, []).append(redact_remark(outcome))

    def finish(
        self, connection: Connection, kept: Collection[str], stamp: str | None, why: str
    ) -> None:
        """Ends the results that nothing gave, for the reason `why`, and marks the group as checked.

        `kept` are the keys of all the results that were just saved, in this group or another.
        """
        gone = [
            row.number
            for row in self._rows
            if (row.stamp not in self.current or row.subject in self._built) and row.key not in kept
        ]
        for some in in_slices(gone):
            rows = connection.execute(select(results).where(results.c.number.in_(some)))
            endings = [ending(row, self.origin.workspace, why) for row in rows]
            keep_results(connection, endings, self.origin, lambda _: False)
        remarks: dict[str, list[Remark]] = {
            own: self._remarks[own] for own in self._stamps.values() if own in self._remarks
        }
        remarks[""] = self.opened.remarks()
        finish_group(connection, self.origin.group, stamp, remarks, sorted(self._quiet))
        if self.is_whole(self._built):
            sums = dump_remarks(map(redact_remark, self.tallies.summary()))
            update_group(connection, self.origin.group, sums=sums)


def _keys_of(listed: ListedSubject) -> set[str]:
    return {base_key(made.key) for made in listed.build() if isinstance(made, Case | Result)}


def is_taken(row: Any, group: int, current: Mapping[int, Collection[str]]) -> bool:
    """Whether a stored result belongs to another group that still gives it.

    `current` has the subjects' stamps of each group that is being rebuilt.
    """
    if row.file_group == group or row.ended:
        return False
    return row.file_group not in current or row.stamp in current[row.file_group]
