"""From parsed files to the subjects of a run, each with the index that builds it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from tieout.checks import all_checks
from tieout.checks.contract import Check, Context, Index, Notice, Outcome, Subject
from tieout.core.cases import Case
from tieout.core.records import Record
from tieout.core.results import Result, Section, unreadable
from tieout.pipeline.collector import lasting, mark_lasting
from tieout.pipeline.parsing import Parsed, as_unreadable
from tieout.tables import Table

OUTCOME_TYPES = (Case, Result, Notice, Section)

# Papers are kept until they are indexed, so the garbage collector need not look at them.
_PAPERS_AT_ONCE = 500


class ListedSubject(Record, gc=False):
    """A subject that has yet to be built. `check` is None for what one file gave by itself."""

    check: str | None
    subject: Subject
    index: Index

    def build(self) -> Iterator[Outcome]:
        """The subject's outcomes. A failure ends them with an unreadable result."""
        try:
            yield from self.index.build(self.subject)
        except Exception as error:
            yield _failure(error, self.check, self.subject)


@dataclass(frozen=True)
class _Ready(Index):
    """Outcomes that need no building, as one subject."""

    subject: Subject
    outcomes: Sequence[Outcome]

    def subjects(self) -> Iterable[Subject]:
        return [self.subject]

    def build(self, subject: Subject) -> Iterable[Outcome]:
        return self.outcomes


def subjects_of(files: Iterable[Parsed], context: Context) -> Iterator[ListedSubject]:
    """A run's subjects: those of single files as each comes, then those of each check's index."""
    papers: dict[str | None, list[object]] = {}
    sources: dict[str | None, dict[str, None]] = {}
    unread: list[tuple[str | None, str]] = []
    unknown: list[Table] = []
    for parsed in files:
        unknown += (t for t in parsed.tables if t.may_hold_money and not t.is_read)
        outcomes: list[Outcome] = []
        for owner, item in parsed.items:
            if isinstance(item, OUTCOME_TYPES):
                if owner is None and isinstance(item, Result) and item.error is not None:
                    unread.append((item.check, parsed.name))
                outcomes.append(item)
            else:
                papers.setdefault(owner, []).append(item)
                if len(papers[owner]) % _PAPERS_AT_ONCE == 0:
                    mark_lasting()
                sources.setdefault(owner, {})[parsed.name] = None
        if outcomes:
            yield _ready(None, Subject(parsed.name, (parsed.name,)), outcomes)
    for name, check in all_checks().items():
        if name in papers:
            # A file that another check knew for its own cannot have held this one's papers.
            missed = tuple(file for known_by, file in unread if known_by in (None, name))
            own = replace(
                context, unread=missed, unknown=tuple(unknown), files=tuple(sources[name])
            )
            yield from _indexed(check, papers.pop(name), own)


def _indexed(check: Check, papers: Sequence[object], context: Context) -> Iterator[ListedSubject]:
    """The subjects of one check's papers, and then one more that holds the index's remarks."""
    whole = Subject(f"the {check.name} check", context.files)
    try:
        with lasting():
            index = check.index(papers, context)
        for subject in index.subjects():
            yield ListedSubject(check.name, subject, index)
        closing: list[Outcome] = list(index.remarks())
    except Exception as error:
        closing = [_failure(error, check.name, whole._replace(name=check.name))]
    if closing:
        yield _ready(check.name, whole._replace(facts=closing), closing)


def _ready(check: str | None, subject: Subject, outcomes: Sequence[Outcome]) -> ListedSubject:
    return ListedSubject(check, subject, _Ready(subject, outcomes))


def _failure(error: Exception, check: str | None, subject: Subject) -> Result:
    cause = as_unreadable(error, f"the {check} check" if subject.name == check else subject.name)
    named = tuple(file for file in subject.files if cause.place.startswith(file))
    return unreadable(cause, named or subject.files, id=subject.name, check=check)
