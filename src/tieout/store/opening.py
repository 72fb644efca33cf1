"""Reads a workspace's files, and lists the subjects of a group with what each is built from."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, NamedTuple

from sqlalchemy import select

from tieout.checks import all_checks
from tieout.checks.contract import Remark
from tieout.core.cases import Case
from tieout.core.questions import Answer
from tieout.core.results import Result
from tieout.pipeline.file_accounts import account_json, accounts_of, row_notices
from tieout.pipeline.notes import NoteReading
from tieout.pipeline.options import Options
from tieout.pipeline.parsing import Parsed
from tieout.pipeline.portions import Rendered
from tieout.pipeline.redact import redact_remark
from tieout.pipeline.run import Run, as_it_is, name_order
from tieout.pipeline.subjects import ListedSubject, subjects_of
from tieout.pipeline.summing import Tallies
from tieout.pipeline.watcher import Watcher
from tieout.readers import open_reader
from tieout.store.database import Store
from tieout.store.decisions import Correction, base_key, by_key
from tieout.store.files import HeldFile, StoredPages, as_sources, overwritten_by, passwords_of
from tieout.store.grouping import PlannedGroup
from tieout.store.readings import KeptReadings
from tieout.store.recipe import Recipe
from tieout.store.schema import held_files
from tieout.tables.account import FileAccount
from tieout.version import __version__

# A model is loaded once, not for each answer that a person gives.
_shared_reader = cache(open_reader)
# Up to this many files that were opened before are quicker to open here than in a new process.
_FEW_FILES = 100
_LINES_LISTED = 5000


class ReadFiles(NamedTuple):
    """Files as they were parsed under one set of options."""

    run: Run
    parsed: Mapping[str, Parsed]
    """By file name."""


def subject_name(listed: ListedSubject) -> str:
    """A name for a subject that is unique in its group."""
    return f"{listed.check or ''}:{listed.subject.name}"


class Opener:
    """Parses a workspace's files, once for each set of options.

    `live` are the caller's own options, which may hold what a recipe cannot: a reader object.
    """

    def __init__(
        self,
        store: Store,
        workspace: int,
        live: Options | None = None,
        watcher: Watcher | None = None,
    ) -> None:
        self.store = store
        self.workspace = workspace
        self.live = live
        self._watcher = watcher
        self._read: dict[str, list[ReadFiles]] = {}
        self._opened_safely: set[int] = set()

    def read(
        self, recipe: Recipe, files: Sequence[HeldFile], corrections: Sequence[Correction] = ()
    ) -> ReadFiles:
        """Parses these files, or reuses an earlier parse, which may hold other files too."""
        alike = self._read.setdefault(f"{recipe.stamp} {recipe.today} {corrections}", [])
        for earlier in alike:
            if all(file.name in earlier.parsed for file in files):
                return earlier
        options = replace(self.options(recipe, files), corrections=by_key(corrections))
        if not recipe.send_unknown:
            # No note is read yet, so no hosted model's key is needed.
            options = replace(options, reader="keyword", only_unsure=False)
        if len(files) <= _FEW_FILES and all(f.number in self._opened_safely for f in files):
            options = replace(options, isolate=False, jobs=1)
        run = Run(as_sources(self.store, files), options, self._watcher)
        alike.append(ReadFiles(run, {parsed.name: parsed for parsed in run.parsed()}))
        return alike[-1]

    def trust(self, files: Iterable[int]) -> None:
        """Notes that these files have been opened without a crash, so need no separate process."""
        self._opened_safely.update(files)

    def trust_those_read(self) -> None:
        query = select(held_files.c.number).filter_by(workspace=self.workspace, unread=False)
        with self.store.reading() as connection:
            self.trust(connection.scalars(query))

    def options(self, recipe: Recipe, files: Sequence[HeldFile]) -> Options:
        options = recipe.options()
        if live := self.live:
            options = replace(options, jobs=live.jobs, cluster=live.cluster)
        if live and not isinstance(live.reader, str):
            options = replace(options, reader=live.reader)
        elif recipe.reader != "llm":
            options = replace(options, reader=_shared_reader(recipe.reader))
        return replace(options, passwords=passwords_of(files), page_store=StoredPages(self.store))

    def open(self, group: PlannedGroup, corrections: Sequence[Correction] = ()) -> "OpenGroup":
        files = [*group.files, *group.guests]
        read = self.read(group.recipe, files)
        items = (item for file in files for _, item in read.parsed[file.name].items)
        # A case that stands alone takes its corrections as it is parsed.
        if by_key(corrections) and any(isinstance(item, Case) for item in items):
            read = self.read(group.recipe, files, corrections)
            alone = {
                file.name: self._corrected_alone(group.recipe, file, corrections)
                for file in files
                if _is_corrected_case(read.parsed[file.name], corrections)
            }
            read = read._replace(parsed={**read.parsed, **alone})
        return OpenGroup(self, group, read, corrections)

    def _corrected_alone(
        self, recipe: Recipe, file: HeldFile, corrections: Sequence[Correction]
    ) -> Parsed:
        """Parses one file again with only its own corrections, under keys with no copy number.

        While it is parsed, a file cannot know which copy of a subject it holds.
        """
        own = [c._replace(key=base_key(c.key)) for c in corrections if c.file == file.number]
        return self.read(recipe, [file], own).parsed[file.name]


def _is_corrected_case(parsed: Parsed, corrections: Sequence[Correction]) -> bool:
    keys = {base_key(correction.key) for correction in corrections}
    return any(isinstance(item, Case) and item.key in keys for _, item in parsed.items)


class OpenGroup:
    """A group's subjects, ready to be built."""

    def __init__(
        self,
        opener: Opener,
        group: PlannedGroup,
        read: ReadFiles,
        corrections: Sequence[Correction],
    ) -> None:
        self.group = group
        self.corrections = corrections
        self._store, self._workspace = opener.store, opener.workspace
        self.rulebooks = read.run.context.rulebooks.values()
        self._run = read.run
        self._parsed = read.parsed
        self._options = opener.options(group.recipe, ())
        if opener.live is None:
            # A copy of the desk's process could inherit a lock that one of its threads holds.
            self._options = replace(self._options, jobs=1)
        # A hosted model with no key is refused here, before anything is written.
        reader = NoteReading(self._options).reader
        self.reader = f"{reader.name} {reader.version}"
        own = {file.name for file in group.files}
        names = sorted((file.name for file in (*group.files, *group.guests)), key=name_order)
        context = replace(read.run.context, corrections=by_key(corrections))
        for file, overwrites in zip(group.files, overwritten_by(group.files), strict=True):
            for table in read.parsed[file.name].tables:
                table.as_at, table.overwrites = file.as_at, overwrites
        self.subjects = {
            subject_name(listed): listed
            for listed in subjects_of((read.parsed[name] for name in names), context)
            if listed.check is not None or listed.subject.name in own
        }
        self._prefixes: dict[object, bytes] = {}

    def stamp(self, name: str, corrected: Mapping[str, str]) -> str:
        """A digest of all that the subject is built from, except people's answers.

        `corrected` gives the subject of each result that has a correction, by key.
        """
        listed = self.subjects[name]
        subject, index = listed.subject, listed.index
        shared = (listed.check, subject.files, index.corrections_spread)
        if (prefix := self._prefixes.get(shared)) is None:
            prefix = self._prefixes[shared] = self._prefix(*shared)
        own = f"{name} {index.facts(subject)!r}"
        if corrected and not index.corrections_spread:
            own += "".join(repr(c) for c in self.corrections if corrected.get(c.key, name) == name)
        return hashlib.blake2b(prefix + own.encode(errors="replace"), digest_size=8).hexdigest()

    def made(
        self,
        names: Iterable[str],
        answers: Mapping[str, Answer],
        render: Callable[[Result], Rendered],
        tallies: Tallies | None = None,
    ) -> Iterator[tuple[str, Rendered | Remark]]:
        """Builds and judges subjects. Yields each result or remark with its subject's name."""
        run = self._run
        run.options = replace(self._options, answers=answers)
        run.notes = KeptReadings(run.options, self._store, self._workspace)
        made = run.made(map(self.subjects.__getitem__, names), render, tallies or Tallies())
        return ((subject_name(listed), outcome) for listed, outcome in made)

    def results(self, names: Iterable[str], answers: Mapping[str, Answer]) -> Iterator[Result]:
        return (r for _, r in self.made(names, answers, as_it_is) if isinstance(r, Result))

    def accounts(self) -> dict[int, list[dict[str, Any]]]:
        """The lines of `tieout inspect` for each of the group's own files, by file number."""
        return {
            file.number: [_shortened(account) for account in accounts_of(self._parsed[file.name])]
            for file in self.group.files
        }

    def remarks(self) -> list[Remark]:
        """The notices that say where the rows of the group's tables went."""
        tables = [table for file in self.group.files for table in self._parsed[file.name].tables]
        return [redact_remark(notice) for notice in row_notices(tables)]

    @property
    def warnings(self) -> Sequence[str]:
        """The hosted model's warnings, if one was used."""
        return self._run.notes.llm.warnings if self._run.notes.llm else ()

    @cached_property
    def _files(self) -> dict[str, HeldFile]:
        return {file.name: file for file in (*self.group.files, *self.group.guests)}

    def _prefix(self, check: str | None, names: Sequence[str], spread: bool) -> bytes:
        """The part of a stamp that is the same for all subjects built on the same files."""
        recipe = self.group.recipe
        files = [self._files[name] for name in names if name in self._files]
        numbers = {file.number for file in files}
        dated = recipe.as_at is None and (check is None or all_checks()[check].reads_today)
        parts = (
            (__version__, self.reader, recipe.stamp, dated and recipe.today),
            [(file.number, file.as_at, file.named, bool(file.password)) for file in files],
            [
                correction
                for correction in self.corrections
                if spread and correction.file in numbers
            ],
        )
        return hashlib.sha256(repr(parts).encode(errors="replace")).digest()


def _shortened(account: FileAccount) -> dict[str, Any]:
    """An account as JSON, with only the first line numbers of what each rule left out.

    An old export may leave out a million rows. The counts stay whole.
    """
    line: dict[str, Any] = account_json(account)
    for rule in line["left_out"]:
        rule |= {"rows": len(rule["lines"]), "lines": rule["lines"][:_LINES_LISTED]}
    return line
