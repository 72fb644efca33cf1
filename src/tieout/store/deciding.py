"""Applies a person's answer or correction, and saves it with the results that it changes."""

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeAlias

from sqlalchemy import Connection, func, select

from tieout.core import limits
from tieout.core.errors import TieoutError
from tieout.core.questions import Answer
from tieout.core.results import Result
from tieout.store.changing import check_again, work_up_to
from tieout.store.database import Store, in_slices
from tieout.store.decisions import (
    Correction,
    answers_in,
    base_key,
    corrections_in,
    put_answer,
    put_corrections,
)
from tieout.store.files import files_of_group
from tieout.store.grouping import PlannedGroup
from tieout.store.groups import FileGroup, get_group, note_results_changed
from tieout.store.opening import Opener, OpenGroup
from tieout.store.queue import QueueRow, get_case, tagged
from tieout.store.rebuilding import Rebuild, is_taken
from tieout.store.results import Origin, Prepared, differs, keep_results, prepare
from tieout.store.schema import files, held_files, results
from tieout.store.sums import tallies_of
from tieout.store.workspaces import numbered_workspace

_GROUPS_KEPT_OPEN = 3
_SLOW_TO_OPEN = 2 * limits.MEGABYTE
_ENDED = "After a person's decision, nothing gives this result."

Recorder: TypeAlias = Callable[[Connection, Result | None], None]
"""Writes the audit entry in the transaction that saves a decision, or refuses it by raising.

It is given the case's new result, or None where the decision leaves that as it was.
"""


class _Remade(NamedTuple):
    """The results of one group that a decision has made again, ready to be saved."""

    group: FileGroup
    origin: Origin
    prepared: Sequence[Prepared]
    rebuild: Rebuild | None
    """None where only the subjects that ask the question were looked at."""


class Decider:
    """Applies people's answers and corrections.

    Keeps the last few groups open, so that an answer builds its own subjects and no more.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._open: dict[tuple[int, str | None, str], OpenGroup] = {}
        self._lock = threading.Lock()
        self._opening = threading.Lock()

    def warm(self, number: int) -> None:
        """Opens and sums a case's group ahead of time, if it is large, so an answer is quick."""
        size = select(func.sum(files.c.size)).join(held_files)
        with self._store.reading() as connection:
            case, result = get_case(connection, number, confidential=True)
            held = connection.scalar(size.filter_by(file_group=case.file_group)) or 0
            if not result.readings or held < _SLOW_TO_OPEN or self._opening.locked():
                return
            group = get_group(connection, case.file_group)
            corrections = corrections_in(connection, case.workspace)
        if group.is_current:
            # An error here comes again with the answer, which reports it.
            with suppress(TieoutError):
                self._opened(group, corrections)
            with self._store.reading() as connection:
                tallies_of(connection, group.number)

    def answer(
        self, case: QueueRow, question: str, given: Answer | None, actor: str, record: Recorder
    ) -> None:
        """Saves the answer to a question, with every result that asks it. None withdraws it."""
        store = self._store
        query = select(results.c.file_group, results.c.key, results.c.subject, results.c.stamp)
        query = query.where(tagged("question", [question]), results.c.workspace == case.workspace)
        with store.claim(case.workspace, "results"):
            with store.reading() as connection:
                rows = connection.execute(query).all()
                answers = answers_in(connection, case.workspace)
                corrections = corrections_in(connection, case.workspace)
                groups = [get_group(connection, n) for n in {row.file_group for row in rows}]
            answers.pop(question, None)
            answers |= {} if given is None else {question: given}
            work = []
            for group in groups:
                opened = self._opened(group, corrections)
                own = [row for row in rows if row.file_group == group.number]
                work.append(self._remade(group, opened, own, answers, actor))
            with store.writing() as connection:
                record(connection, _outcome(connection, case, work))
                put_answer(connection, case.workspace, question, given, actor)
                _keep(connection, work)

    def correct(
        self, case: QueueRow, given: Mapping[str, Correction | None], actor: str, record: Recorder
    ) -> None:
        """Saves corrections to a case, given by field, with the new results. None withdraws one."""
        store = self._store
        with store.claim(case.workspace, "results"):
            with store.reading() as connection:
                number = select(results.c.file_group).filter_by(number=case.number)
                group = get_group(connection, connection.scalar(number) or case.file_group)
                answers = answers_in(connection, case.workspace)
                stored = corrections_in(connection, case.workspace)
            earlier = {
                c.field: c
                for c in stored
                if c.key == case.key and c.field in given and not c.lapsed
            }
            new = [earlier.get(c.field, c)._replace(value=c.value) for c in given.values() if c]
            corrections = sorted([c for c in stored if c not in earlier.values()] + new)
            opened = self._opened(group, corrections)
            work = [self._remade(group, opened, (), answers, actor)]
            with store.writing() as connection:
                record(connection, _outcome(connection, case, work))
                numbers = [file.number for file in opened.group.files]
                put_corrections(connection, numbers, opened.corrections)
                _keep(connection, work)

    def bring_up_to_date(self, workspace: int, numbers: Sequence[int], actor: str) -> bool:
        """Checks again those of the groups that were migrated. Returns whether there were any."""
        with self._store.reading() as connection:
            old = [g for n in numbers if (g := get_group(connection, n)).is_migrated]
        for group in old:
            with self._store.writing() as connection:
                held = files_of_group(connection, group.number, ())
                named = numbered_workspace(connection, workspace)
                batch = check_again(connection, named, held, group.recipe, actor)
            work_up_to(self._store, batch)
        return bool(old)

    def remember(self, group: FileGroup, opened: OpenGroup) -> None:
        """Keeps a group open for the next decision, in place of the one longest unused."""
        with self._lock:
            key = (group.number, group.stamp, repr(list(opened.corrections)))
            others = [item for item in self._open.items() if item[0][0] != group.number]
            self._open = dict([*others, (key, opened)][-_GROUPS_KEPT_OPEN:])

    def forget(self) -> None:
        with self._lock:
            self._open = {}

    def _opened(self, group: FileGroup, corrections: Sequence[Correction]) -> OpenGroup:
        with self._store.reading() as connection:
            held = files_of_group(connection, group.number, group.guests)
        members = [file for file in held if file.file_group == group.number]
        numbers = {file.number for file in members}
        own = [correction for correction in corrections if correction.file in numbers]
        with self._opening:
            opened = group.stamp and self._open.get((group.number, group.stamp, repr(own)))
            if not opened:
                guests = [file for file in held if file.number not in numbers]
                opener = Opener(self._store, group.workspace)
                opener.trust_those_read()
                opened = opener.open(PlannedGroup(members, guests, group.recipe), own)
            self.remember(group, opened)
        return opened

    def _remade(
        self,
        group: FileGroup,
        opened: OpenGroup,
        rows: Sequence[tuple[int, str, str, str]],
        answers: Mapping[str, Answer],
        actor: str,
    ) -> _Remade:
        """Builds the subjects behind `rows`, and any others that have changed.

        Each row holds a result's group, key, subject and stamp.
        """
        origin = Origin(
            workspace=group.workspace,
            group=group.number,
            batch=group.batch,
            actor=actor,
            action="recomputed",
            digests={file.name: file.digest for file in opened.group.files},
            reader=opened.reader,
        )
        stamps = {subject: stamp for _, _, subject, stamp in rows}
        copies = any(base_key(key) != key for _, key, _, _ in rows)
        if rows and not copies and group.is_current and stamps.keys() <= opened.subjects.keys():
            made = opened.made(stamps, answers, partial(prepare, group.workspace, None))
            prepared = [p.of_subject(n, stamps[n]) for n, p in made if isinstance(p, Prepared)]
            if all(base_key(item.key) == item.key for item in prepared):
                asking = {key for _, key, _, _ in rows}
                return _Remade(group, origin, [p for p in prepared if p.key in asking], None)
        with self._store.reading() as connection:
            rebuild = Rebuild(connection, opened, origin, everything=group.stamp is None)
        return _Remade(
            group, origin, list(rebuild.made(rebuild.to_build(stamps), answers)), rebuild
        )


def _outcome(connection: Connection, case: QueueRow, work: Sequence[_Remade]) -> Result | None:
    """The case's new result, or None if the decision leaves it as it was."""
    own = (item for part in work for item in part.prepared if item.key == case.key)
    return next((item.result for item in own if differs(connection, item)), None)


def _keep(connection: Connection, work: Sequence[_Remade]) -> None:
    for group, origin, prepared, rebuild in work:
        taken = partial(is_taken, group=group.number, current={})
        kept = {
            item.key
            for some in in_slices(prepared)
            for item in keep_results(connection, some, origin, taken)
        }
        if rebuild:
            rebuild.finish(connection, kept, group.stamp, _ENDED)
        note_results_changed(connection, group.number)
