"""A run: files are parsed, subjects built, notes read and cases assessed, as a stream."""

import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from tieout.checks import all_checks
from tieout.checks.contract import Notice, Outcome, Remark, Tally
from tieout.core.cases import Case, conclude
from tieout.core.errors import Unreadable
from tieout.core.questions import Question, Reading
from tieout.core.results import STATUSES, Result, Section, Status, unreadable
from tieout.core.streams import in_bursts
from tieout.intake.sources import Source
from tieout.pipeline.accounts import accounts_of, summary_of
from tieout.pipeline.dispatch import parse_sources
from tieout.pipeline.notes import NoteReading, overlong
from tieout.pipeline.options import Options, context_of
from tieout.pipeline.parsing import Parsed, Parser, as_unreadable
from tieout.pipeline.redact import redact, redact_remark
from tieout.pipeline.resume import PageStore, ResumeStore
from tieout.pipeline.settling import settled
from tieout.pipeline.subjects import Listed, subjects_of
from tieout.pipeline.unknown import UnknownLayouts
from tieout.tables import Table
from tieout.tables.account import FileAccount

# Notes are read in batches. Results wait for theirs only up to these sizes.
_QUESTIONS_IN_A_BATCH = 512
_CASES_IN_A_BATCH = 2000


class Watcher:
    """Is told how a run goes. Override what is of interest."""

    def files_read(self, done: int, total: int) -> None:
        pass

    def result_made(self, result: Result) -> None:
        pass

    def noticed(self, notice: Notice) -> None:
        pass

    def timed(self, stage: str, seconds: float) -> None:
        """One file's "parse", one batch of "notes", or one case's "assess"."""


class Made(NamedTuple):
    """A result or a remark, with the subject that gave it."""

    origin: Listed
    outcome: Result | Remark


class _Waiting(NamedTuple):
    origin: Listed
    key: str
    outcome: Outcome
    questions: Sequence[Question] = ()


class Summing:
    """The counts, notices and summary of the results and remarks that it is shown."""

    def __init__(self, watcher: Watcher | None = None) -> None:
        self.counts: dict[Status, int] = dict.fromkeys(STATUSES, 0)
        self.notices: list[Notice] = []
        self.summary: list[Section] = []
        self._watcher = watcher or Watcher()
        self._noticed: set[Notice] = set()
        self._tallies: dict[str | None, Tally | None] = {}

    def results(self, outcomes: Iterable[Result | Remark]) -> Iterator[Result]:
        """The results among them. The sums are complete when these are exhausted."""
        for outcome in outcomes:
            if not isinstance(outcome, Result):
                self.remark(outcome)
                continue
            self.counts[outcome.status] += 1
            if tally := self._tally_of(outcome.check):
                tally.add(outcome)
            self._watcher.result_made(outcome)
            yield outcome
        for tally in filter(None, self._tallies.values()):
            for part in tally.summary():
                self.remark(part)

    def remark(self, remark: Remark) -> None:
        remark = redact_remark(remark)
        if isinstance(remark, Section):
            self.summary.append(remark)
        elif remark not in self._noticed:
            self._noticed.add(remark)
            self.notices.append(remark)
            self._watcher.noticed(remark)

    def _tally_of(self, check: str | None) -> Tally | None:
        if check not in self._tallies:
            known = all_checks().get(check or "")
            self._tallies[check] = known.tally() if known else None
        return self._tallies[check]


class Run(Summing):
    """Iterate it once. Wrong options raise `UsageError` here, before any file is opened.

    A workspace takes the same steps one by one: `parsed`, `subjects_of` and `assessed`.
    """

    def __init__(
        self, sources: Sequence[Source], options: Options, watcher: Watcher | None = None
    ) -> None:
        super().__init__(watcher)
        self.sources = sorted(sources, key=lambda source: name_order(source.name))
        self.options = options
        self.context = context_of(options)
        self.parser = Parser(self.context, options.passwords, options.send_unknown)
        self.notes = NoteReading(options)
        self.files_known = 0
        self._tables: list[Table] = []
        self._unknown = UnknownLayouts(self.notes.llm, self.context)
        self._resume = ResumeStore()
        self.page_store: PageStore = options.page_store or self._resume

    def __iter__(self) -> Iterator[Result]:
        made = self.assessed(subjects_of(self.parsed(), self.context))
        yield from self.results(outcome for _, outcome in made)
        for notice in summary_of(self._tables):
            self.remark(notice)
        for warning in self.notes.llm.warnings if self.notes.llm else ():
            self.remark(Notice(warning, warning=True))

    def finish(self) -> None:
        """The results are safe: drop what was kept so that the run could resume."""
        self._resume.forget()

    def parsed(self) -> Iterator[Parsed]:
        """Each file's papers and outcomes. Those with tables come last."""
        for parsed in settled(self._opened(), self.parser):
            items = self._unknown.items_of(parsed)
            self.files_known += any(owner for owner, _ in items)
            self._tables += parsed.tables
            yield parsed._replace(items=items)

    def inspect(self) -> list[FileAccount]:
        """How each file is read. The papers are indexed, and no subject is built."""
        files = list(self.parsed())
        deque(subjects_of(files, self.context), maxlen=0)
        files.sort(key=lambda parsed: name_order(parsed.name))
        return [account for parsed in files for account in accounts_of(parsed)]

    def _opened(self) -> Iterator[Parsed]:
        for done, parsed in parse_sources(self.sources, self.parser, self.options, self.page_store):
            self._watcher.files_read(done, len(self.sources))
            self._watcher.timed("parse", parsed.seconds)
            yield parsed

    def assessed(self, subjects: Iterable[Listed]) -> Iterator[Made]:
        """Build each subject, read its notes and assess its cases, in the order given."""
        batch: list[_Waiting] = []
        asked = 0
        keys: Counter[str] = Counter()
        for origin, outcome in _built(subjects):
            if not isinstance(outcome, Case | Result):
                batch.append(_Waiting(origin, "", outcome))
                continue
            key = _unique(outcome.key, keys)
            batch.append(_waiting(origin, key, outcome))
            asked += len(batch[-1].questions)
            if not asked or asked >= _QUESTIONS_IN_A_BATCH or len(batch) >= _CASES_IN_A_BATCH:
                yield from self._assess(batch, asked)
                batch, asked = [], 0
        yield from self._assess(batch, asked)

    def _assess(self, batch: Sequence[_Waiting], asked: int) -> Iterator[Made]:
        readings: Iterator[Reading] = iter(())
        if asked:
            started = time.perf_counter()
            readings = iter(self.notes.read([q for waiting in batch for q in waiting.questions]))
            self._watcher.timed("notes", time.perf_counter() - started)
        for origin, key, outcome, questions in batch:
            started = time.perf_counter()
            if isinstance(outcome, Case):
                try:
                    outcome = conclude(outcome, [next(readings) for _ in questions])
                except Exception as error:
                    outcome = _case_failed(key, as_unreadable(error, key))
            if isinstance(outcome, Result):
                result = outcome if outcome.key == key else replace(outcome, key=key)
                outcome = redact(self._unknown.cautioned(result))
                self._watcher.timed("assess", time.perf_counter() - started)
            yield Made(origin, outcome)


def name_order(name: str) -> tuple[list[str], str]:
    """Files are taken as a folder lists them, so that no key depends on how they were given."""
    *folders, own = name.replace("\\", "/").split("/")
    return folders, own


def _built(subjects: Iterable[Listed]) -> Iterator[tuple[Listed, Outcome]]:
    """A file's own outcomes come at once, since the next file may be slow to read."""
    for indexed, some in groupby(subjects, key=lambda listed: listed.check is not None):
        outcomes = ((listed, outcome) for listed in some for outcome in listed.build())
        yield from in_bursts(outcomes) if indexed else outcomes


def _unique(key: str, seen: Counter[str]) -> str:
    """Two files may hold the same subject. In the later by name it is "key#2"."""
    seen[key] += 1
    return key if seen[key] == 1 else _unique(f"{key}#{seen[key]}", seen)


def _waiting(origin: Listed, key: str, subject: Case | Result) -> _Waiting:
    if isinstance(subject, Result):
        return _Waiting(origin, key, subject)
    try:
        questions = subject.questions()
    except Exception as error:
        return _Waiting(origin, key, _case_failed(key, as_unreadable(error, key)))
    if refusal := overlong(questions):
        sources = tuple(dict.fromkeys(e.source for q in questions for e in q.evidence))
        return _Waiting(origin, key, _case_failed(key, refusal, sources))
    return _Waiting(origin, key, subject, questions)


def _case_failed(key: str, error: Unreadable, sources: tuple[str, ...] = ()) -> Result:
    check, kind, subject = key.split(":", 2)
    return unreadable(error, sources or (error.place,), id=subject, check=check, kind=kind, key=key)
