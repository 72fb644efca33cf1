"""A run: files are parsed, subjects built, notes read and cases assessed, as a stream."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby, islice

from tieout.checks.contract import Notice, Remark
from tieout.core.results import Result, Section
from tieout.intake.sources import Source
from tieout.pipeline.assessing import Assessor
from tieout.pipeline.collector import keep_to_the_end, lasting
from tieout.pipeline.dispatch import parse_sources
from tieout.pipeline.file_accounts import accounts_of, row_notices
from tieout.pipeline.notes import NoteReading
from tieout.pipeline.options import Options, context_of
from tieout.pipeline.parsing import Parsed, Parser
from tieout.pipeline.portions import Rendered, portions
from tieout.pipeline.resume import PageStore, ResumeStore
from tieout.pipeline.settling import settled
from tieout.pipeline.sharing import has_helpers
from tieout.pipeline.subjects import ListedSubject, subjects_of
from tieout.pipeline.summing import Summing, Tallies
from tieout.pipeline.unknown import UnknownLayouts
from tieout.pipeline.watcher import Watcher
from tieout.tables import Table
from tieout.tables.account import FileAccount

_SUBJECTS_WORTH_WORKERS = 2000


class Run(Summing):
    """One check of a set of files, which gives its results as a stream.

    Iterate it once. Wrong options raise `UsageError` here, before any file is opened.

    A workspace takes the same steps one by one: `parsed`, `subjects_of` and `made`.
    """

    def __init__(
        self, sources: Sequence[Source], options: Options, watcher: Watcher | None = None
    ) -> None:
        super().__init__(watcher, sections=options.worksheets)
        self.sources = sorted(sources, key=lambda source: name_order(source.name))
        self.options = options
        self.context = context_of(options)
        self.parser = Parser(self.context, options.passwords, options.send_unknown)
        self.notes = NoteReading(options)
        self.files_known = 0
        """How many of the files parsed so far some check recognised."""
        self._tables: list[Table] = []
        self._unknown = UnknownLayouts(self.notes.llm, self.context)
        self._resume = ResumeStore()
        self.page_store: PageStore = options.page_store or self._resume

    def __iter__(self) -> Iterator[Result]:
        return self.rendered(as_it_is)

    def rendered(self, render: Callable[[Result], Rendered]) -> Iterator[Rendered]:
        """Each result as `render` gives it. That may be done in a worker, so it must pickle."""
        for _, made in self.made(subjects_of(self.parsed(), self.context), render, self.tallies):
            if isinstance(made, (Notice, Section)):
                self.remark(made)
            else:
                self._watcher.results_made(1)
                yield made
        self.sum_up()
        for notice in row_notices(self._tables):
            self.remark(notice)
        for warning in self.notes.llm.warnings if self.notes.llm else ():
            self.remark(Notice(warning, warning=True))

    def finish(self) -> None:
        """Drops what was kept so that the run could resume. Call it once the results are safe."""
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

    def made(
        self,
        subjects: Iterable[ListedSubject],
        render: Callable[[Result], Rendered],
        tallies: Tallies,
    ) -> Iterator[tuple[ListedSubject, Rendered | Remark]]:
        """Each subject's results, tallied and rendered, in order. Many subjects are shared out."""
        keys: Counter[str] = Counter()
        # On one machine, sending a whole result back costs as much as making it.
        is_worth = self.options.cluster or (render is not as_it_is and has_helpers(self.options))
        for check, group in groupby(subjects, key=lambda listed: listed.check):
            own = iter(group)
            may_share = check and is_worth and tallies.can_merge(check)
            first = list(islice(own, _SUBJECTS_WORTH_WORKERS if may_share else 0))
            if len(first) == _SUBJECTS_WORTH_WORKERS:
                with lasting():
                    many = [*first, *own]
                keep_to_the_end(many)
                for portion in portions(
                    many,
                    render,
                    self._assessor,
                    self.options,
                    keys,
                    stock=self.notes.stock,
                    sections=tallies.sections,
                ):
                    tallies.merge(portion.tallies)
                    yield from ((many[at], made) for at, made in portion.made)
                continue
            for origin, outcome in self._assessor.assessed(chain(first, own), keys):
                if isinstance(outcome, Result):
                    tallies.add(outcome)
                    yield origin, render(outcome)
                else:
                    yield origin, outcome

    @property
    def _assessor(self) -> Assessor:
        return Assessor(
            self.notes.read, self.options.worksheets, self._unknown.filled, self._watcher
        )


def as_it_is(result: Result) -> Result:
    """The `render` of a run that yields whole results."""
    return result


def name_order(name: str) -> tuple[list[str], str]:
    """Sorts files as a folder lists them, so that no key depends on how they were given."""
    *folders, own = name.replace("\\", "/").split("/")
    return folders, own
