"""The interface between a check and the pipeline.

`Check.parse` turns a document into papers: whatever the check keeps of it, such as a pay stub or a
table of receipts. `Check.index` sorts all the papers into subjects, `Index.build` turns a subject
into cases, and the pipeline concludes each `Case` into a `Result`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias, TypeVar

from tieout.core.cases import Case
from tieout.core.dates import Period
from tieout.core.forms import FilledForm, Form
from tieout.core.names import NameMap
from tieout.core.records import Record
from tieout.core.results import Result, Section
from tieout.core.rulebooks import Rulebook
from tieout.intake.formats import Conventions
from tieout.intake.text import TextDocument
from tieout.tables import Document, Table, TableSpec

Book = TypeVar("Book", bound=Rulebook)


class Notice(NamedTuple):
    """Something true of the run and not of one result, such as the period that a log covers."""

    message: str
    warning: bool = False


Remark: TypeAlias = Notice | Section
"""A notice, or a table for the run's summary."""
Outcome: TypeAlias = Case | Result | Remark


class Described(NamedTuple):
    """What one paper was read as, for `tieout inspect`."""

    kind: str
    pages: Sequence[int] = ()
    doubts: Sequence[str] = ()


class Subject(Record, gc=False):
    """One thing that can be built alone: an account, a patron's day, a loan.

    A workspace builds it again only when one of these fields, a file named here or an option has
    changed. So between them they must cover everything that `Index.build` reads for it.
    """

    name: str
    """Unique in its index."""
    files: tuple[str, ...]
    """The sources that hold its rows or papers."""
    facts: Any = None
    """What it takes from the rest of the run, such as the period covered or the returns matched
    to it. Plain values and records of them, with no set: they are compared by `repr`."""


class Index(ABC):
    """The subjects in one check's papers. The same papers always give the same index.

    Subjects are built in any order, some or all, and in other processes. So an index must pickle,
    and building a subject must change nothing that another subject or `remarks` reads.
    """

    corrections_spread: ClassVar[bool] = True
    """Whether correcting one result can change another subject that is built on the same file."""

    @abstractmethod
    def subjects(self) -> Iterable[Subject]:
        """Lists the subjects without building them."""

    @abstractmethod
    def build(self, subject: Subject) -> Iterable[Outcome]:
        """The subject's cases and results, which may be none."""

    def facts(self, subject: Subject) -> Any:
        """The subject's facts. Only a workspace asks, so a large index may work them out here."""
        return subject.facts

    def remarks(self) -> Iterable[Remark]:
        """Remarks on all the papers together. A count of results belongs in a `Tally`."""
        return ()


class Ties(NamedTuple):
    """What a paper is about, as plan ids or people's names. Files that share one form a group."""

    own: Collection[str] = ()
    """The ties that the paper sets up, as a plans table does."""
    mentioned: Collection[str] = ()
    """The ties that it only adds to, as a table of receipts does."""
    likely: Mapping[str, Collection[str]] = {}
    """Ties that a namesake may share, each with the traits that `Check.are_apart` compares."""


@dataclass(frozen=True)
class Context:
    """The run's options, as checks see them."""

    rulebooks: Mapping[tuple[str, bool], Rulebook]
    """By check, and by whether it is for the sample layout."""
    today: date
    as_at: date | None = None
    covered: tuple[Period, ...] = ()
    """The unbroken periods that the user says the exports hold, in order."""
    names: NameMap = field(default_factory=NameMap)
    conventions: Conventions = field(default_factory=Conventions)
    chosen: frozenset[str] = frozenset()
    """The checks that the user gave a rulebook for."""
    patterns: bool = False
    """The user asked for the confidential list of patterns too."""
    summarised: bool = True
    """Whether the run's summary will be shown. If not, an index need not make its sections."""
    corrections: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """A person's values for misread fields, by result key and field. Blank means "not stated"."""
    is_routine: Callable[[str], bool] = str.isspace
    """Whether a receipt's text is so plain that it need not be put to a reader."""
    answered: frozenset[str] = frozenset()
    """The ids of the questions that people have answered."""
    unread: tuple[str, ...] = ()
    """In `index`, the files of this run that could not be read. They may have held anything."""
    unknown: tuple[Table, ...] = ()
    """In `index`, the tables in those files. Their cells may show whom they concern."""
    files: tuple[str, ...] = ()
    """In `index`, the files that gave the papers."""

    @property
    def covers(self) -> Period | None:
        """From the first day that is covered to the last."""
        return Period(self.covered[0].first, self.covered[-1].last) if self.covered else None

    def rulebook(self, check: str, model: type[Book], *, sample: bool) -> Book:
        """The check's rulebook in force, for the sample layout or for any other."""
        rulebook = self.rulebooks[check, sample]
        if not isinstance(rulebook, model):
            raise TypeError(f"{rulebook.name} is no {model.__name__}")
        return rulebook


class Tally(ABC):
    """Sums up one check's results as they pass, without keeping them."""

    has_notices: ClassVar[bool] = True
    """False if the summary is only sections. A run that shows none then skips this tally."""

    @abstractmethod
    def add(self, result: Result) -> None: ...

    @abstractmethod
    def summary(self) -> Sequence[Remark]: ...


class SharedTally(Tally):
    """A tally that workers can keep in parts. Only then are the check's subjects shared out."""

    @abstractmethod
    def merge(self, other: Self) -> None:
        """Add the results that another tally has seen. The order must not change the summary."""


class Check(ABC):
    """One kind of paperwork. It does no I/O, and knows no reader and no other check.

    A package under `tieout.checks` offers one as `CHECK`; so may a `tieout.checks` entry point.
    """

    name: ClassVar[str]
    rulebook_folder: ClassVar[Path]
    """Holds NAME.toml for each rulebook that ships."""
    default_rulebook: ClassVar[str]
    sample_rulebook: ClassVar[str]
    """The rulebook for documents in the layout of `tieout sample`."""
    tables: ClassVar[tuple[TableSpec, ...]] = ()
    earnings_classes: ClassVar[tuple[str, ...]] = ()
    """What the `[earnings]` of a map may name."""
    form: ClassVar[Form | None] = None
    """What the LLM copies out of a document of unknown layout, for `parse_form`."""
    order: ClassVar[int] = 50
    """Checks are offered a document in this order. One that recognises loosely goes last."""
    reads_today: ClassVar[bool] = True
    """Whether a result can depend on today's date, where no as-at date is given."""
    groups_stand_alone: ClassVar[bool] = False
    """Whether files that share no tie and no folder can never bear on one another."""

    @abstractmethod
    def rulebook_model(self, data: Mapping[str, Any]) -> type[Rulebook]:
        """The model that validates this rulebook's data."""

    @abstractmethod
    def parse(self, document: Document, context: Context) -> Sequence[object] | None:
        """Read one document, or return None when it is not this check's. May raise `Unreadable`.

        An `Outcome` goes straight on. Anything else is a paper, kept for `index`. This may run in
        another process, so all of them must pickle. A `Table` is offered only to its own check.
        """

    def index(self, papers: Sequence[Any], context: Context) -> Index:
        """Sorts the papers into subjects. They come in order of file name, and are never none.

        By default the papers are one subject, which `join` builds.
        """
        return _Joined(self, papers, context)

    def join(self, papers: Sequence[Any], context: Context) -> Iterable[Outcome]:
        """All the cases that span files, lazily, for a check that has no index of its own."""
        return ()

    def described(self, paper: Any) -> Described | None:
        """Describes an item that `parse` gave. With None, it is named after its type."""
        return None

    def ties(self, paper: Any) -> Ties:
        """The ids or names that a paper is about. By default all papers are one group."""
        return Ties(own=(self.name,))

    def are_apart(self, ours: Set[str], theirs: Set[str]) -> bool:
        """Whether two groups that share a likely tie are about different things, by its traits."""
        return False

    def clash(self, held: Sequence[Any], added: Sequence[Any]) -> str | None:
        """Why the added papers cannot join a workspace's, as when their ids collide; or None."""
        return None

    def parse_sheets(
        self, sheets: Sequence[TextDocument], context: Context
    ) -> Sequence[object] | None:
        """As `parse`, for a workbook whose sheets may be the parts of one document."""
        return None

    def parse_form(self, filled: FilledForm, context: Context) -> Sequence[object] | None:
        """As `parse`, for a document of unknown layout whose `form` has been filled."""
        return None

    def masked(self, document: TextDocument) -> TextDocument:
        """Hide the account numbers that only this check can find in a format of its own."""
        return document

    def tally(self) -> Tally | None:
        """A new tally, for a check that adds to the run's summary."""
        return None


@dataclass(frozen=True)
class _Joined(Index):
    """The default index: all of a check's papers as one subject."""

    check: Check
    papers: Sequence[Any]
    context: Context

    def subjects(self) -> Iterable[Subject]:
        return [Subject(self.check.name, self.context.files, self.context.unread)]

    def build(self, subject: Subject) -> Iterable[Outcome]:
        return self.check.join(self.papers, self.context)
