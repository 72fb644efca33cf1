"""The subjects in a casino's papers: each draft, and each day that no draft reports."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from tieout.checks.contract import Context, Index, Notice, Outcome, Remark, Subject
from tieout.checks.filing.clock import Clock
from tieout.checks.filing.read.acknowledgement import Acknowledgement
from tieout.checks.filing.read.reports import Register, RegisterRow
from tieout.checks.filing.records import (
    DIRECTIONS,
    Draft,
    NamedDraft,
    PatronRecord,
    Transaction,
    is_card,
)
from tieout.checks.filing.rulebook import FilingRules, FilingRun
from tieout.checks.filing.rules.draft import DraftCase, corrected
from tieout.checks.filing.rules.judgement import Reported
from tieout.checks.filing.rules.patron_day import DayOfCash, PatronDay
from tieout.checks.filing.subjects.batches import BatchReader
from tieout.checks.filing.subjects.books import Books
from tieout.checks.filing.subjects.lives import latest_states, with_successors
from tieout.checks.filing.subjects.matching import Matcher
from tieout.checks.filing.subjects.pack import Pack
from tieout.checks.filing.subjects.patterns import find_patterns
from tieout.checks.filing.subjects.receipts import Receipts
from tieout.checks.filing.subjects.supplied import Supplied
from tieout.checks.filing.subjects.sweep import Unreported, day_of_cash, sweep, with_kin
from tieout.checks.filing.subjects.unsure import TableDoubts
from tieout.core.dates import ONE_DAY
from tieout.core.questions import Question
from tieout.core.records import Record
from tieout.core.results import Finding, Result, unique_key
from tieout.core.words import counted, listed, some_of
from tieout.intake.formats import id_key
from tieout.intake.xml import XmlDocument
from tieout.tables import Table
from tieout.tables.doubts import in_doubt

_TABLES = "the tables"
_REPEATS_CITED = 6


class CasinoPapers(NamedTuple):
    """The files of a run that the filing check reads, by their kind."""

    logs: Sequence[Table]
    patrons: Sequence[Table]
    registers: Sequence[Table]
    batches: Sequence[XmlDocument]
    acknowledgements: Sequence[Acknowledgement]
    schema: XmlDocument | None


class Facts(Record):
    """All that one result rests on, beside the run's options. It holds the rows themselves."""

    of: tuple[Draft, Reported] | DayOfCash
    periods: tuple[tuple[str, str], ...]
    floored: bool
    clock: Clock
    doubts: tuple[Question, ...]


class FilingIndex(Index):
    """Lists a casino's drafts and patron days, and builds each alone."""

    def __init__(self, papers: CasinoPapers, rules: FilingRules, context: Context) -> None:
        self._papers, self._context = papers, context
        self._books = books = Books(papers.logs, papers.patrons, rules, context)
        self._matcher = Matcher(books)
        self._receipts = Receipts(papers.acknowledgements, papers.batches)
        self._supplied = Supplied(books.people)
        self._faults = list(books.faults)
        self._notices: list[Notice] = []
        reader = BatchReader(books, self._matcher, self._receipts, papers.schema)
        drafts = latest_states([self._rows_of(table) for table in papers.registers])
        drafts += (named for batch in papers.batches for named in reader.drafts(batch))
        if context.corrections:
            seen: dict[str, int] = {}
            drafts = [self._as_corrected(each, unique_key(each.draft.key, seen)) for each in drafts]
        self._drafts = with_successors(drafts, books.people)
        self._faults += self._receipts.unused()
        for named in self._drafts:
            self._supplied.add(named)
        books.note_reports((person, day) for person, day, _ in self._supplied.at)
        self._unsure = TableDoubts(books, papers.registers, context)
        self._missing = list(sweep(books, self._supplied))

    def subjects(self) -> Iterator[Subject]:
        for number, fault in enumerate(self._faults):
            yield Subject(f"fault {number}", fault.sources, fault)
        if ids := self._unsure.ids():
            yield Subject(_TABLES, self._context.files, ids)
        seen: dict[str, int] = {}
        sources = self._books.sources_around
        for named in self._drafts:
            draft = named.draft
            files = (draft.source, *sources(draft.day))
            yield Subject(unique_key(draft.key, seen), files, named)
        for found in self._missing:
            name = unique_key(found.name, seen)
            yield Subject(name, sources(found.day), found)
        for pattern in find_patterns(self._books) if self._context.patterns else ():
            yield Subject(unique_key(pattern.key, seen), pattern.sources, pattern)

    def facts(self, subject: Subject) -> Any:
        if isinstance(subject.facts, NamedDraft):
            return self._of_draft(subject.facts)
        if isinstance(subject.facts, Unreported):
            return self._of_day(subject.facts)
        return subject.facts

    def build(self, subject: Subject) -> list[Outcome]:
        if subject.name == _TABLES:
            return list(self._unsure.cases())
        if isinstance(subject.facts, Result):
            return [subject.facts]
        facts: Facts = self.facts(subject)
        run = FilingRun(
            rules=self._books.rules,
            as_at=self._books.run.as_at,
            periods=facts.periods,
            floored=facts.floored,
        )
        if isinstance(facts.of, DayOfCash):
            return [in_doubt(PatronDay(facts.of, run), facts.doubts, DIRECTIONS)]
        draft, reported = facts.of
        return [in_doubt(DraftCase(draft, reported, run), facts.doubts, ("log_qualifying_total",))]

    def remarks(self) -> Iterator[Remark]:
        papers, books = self._papers, self._books
        if papers.schema and not papers.batches:
            message = f"{papers.schema.source} was not used, since no CTR batch was given."
            yield Notice(message, warning=True)
        if not (papers.logs or papers.registers or papers.batches):
            if papers.patrons:
                yield Notice("A patron list is checked only beside a log or drafts.", warning=True)
            return
        yield from books.notices()
        yield from self._notices
        if papers.batches:
            yield Notice(
                f"Each batch is also validated against {papers.schema.source}."
                if papers.schema
                else "The XML is not validated against FinCEN's schema. Give that with "
                "--schema FILE."
            )
        if books.logs:
            pack = Pack(books, self._supplied, self._missing)
            yield from pack.notices()
            if self._context.summarised:
                yield from pack.sections()
        if self._unsure.may_hide_cash:
            yield Notice(
                "The sweep is not complete, since some of the input is unread or in doubt.",
                warning=True,
            )
        elif gaps := [str(day) for day in books.days() if self._unsure.on_gaps(day)]:
            message = f"The sweep is not complete, since a log lacks rows of {some_of(gaps)}."
            yield Notice(message, warning=True)
        elif empty := [log.table.place() for log in books.logs if not log.has_currency]:
            yield Notice(f"No row of {some_of(empty)} was read as currency.", warning=True)
        elif books.logs and not self._missing:
            yield Notice("The sweep found nobody above the threshold with no report supplied.")

    def _of_draft(self, named: NamedDraft) -> Facts:
        draft, reported = named.draft, self._reported(named)
        records = (*reported.named, *map(id_key, reported.linked))
        doubts = (*self._unsure.on(records, draft.day), *self._unsure.on_gaps(draft.day))
        return self._facts((draft, reported), draft.day, () if draft.life.replaced_by else doubts)

    def _of_day(self, found: Unreported) -> Facts:
        cash = day_of_cash(self._books, self._supplied, found)
        records = sorted({record for entry in cash.entries for record in entry.holders.records})
        return self._facts(cash, cash.day, self._unsure.on(records, cash.day))

    def _facts(
        self, of: tuple[Draft, Reported] | DayOfCash, day: date | None, doubts: tuple[Question, ...]
    ) -> Facts:
        books = self._books
        return Facts(
            of=of,
            periods=books.coverage.periods(day),
            floored=books.run.floored,
            clock=books.rules.clock,
            doubts=doubts,
        )

    def _rows_of(self, table: Table) -> list[NamedDraft]:
        register = Register(table, self._books.rules, self._context)
        for result, patron in register.bad_rows:
            self._supplied.add_unplaced(result.id, patron)
            self._faults.append(result)
        if register.other_forms:
            message = (
                f"{table.place()}: {counted(len(register.other_forms), 'row')} passed over, as "
                "reports of another kind than a currency transaction report."
            )
            self._notices.append(Notice(message))
        return [self._directed(self._named(row)) for row in register.drafts]

    def _named(self, row: RegisterRow) -> NamedDraft:
        draft = self._receipts.of_row(row.draft)
        if draft.patron or not draft.patron_name:
            return NamedDraft(draft, (draft.patron,) if draft.patron else ())
        record, how = self._matcher.match_name(draft.patron_name, PatronRecord("", row.born), draft)
        if record is None:
            return NamedDraft(draft, (), obstacle=how)
        return NamedDraft(
            draft._replace(patron=record if is_card(record) else None, matched=how), (record,)
        )

    def _directed(self, named: NamedDraft) -> NamedDraft:
        """Give a draft with no direction the one whose total in the log is nearer its amount."""
        draft, books = named.draft, self._books
        if draft.direction or not (draft.cents and draft.day and named.records):
            return named
        rows = books.ledger.rows.get(draft.day, {}).get(books.people.person(named.records[0]), ())
        gaps = {way: abs(books.most(rows, way) - draft.cents) for way in DIRECTIONS}
        if len(set(gaps.values())) == 1:
            return named
        return named._replace(draft=draft._replace(direction=min(gaps, key=gaps.__getitem__)))

    def _as_corrected(self, named: NamedDraft, key: str) -> NamedDraft:
        corrections = self._context.corrections.get(key)
        if not corrections:
            return named
        draft = corrected(named.draft, corrections, self._context.conventions)
        if draft.patron == named.draft.patron:
            return named._replace(draft=draft)
        records = (draft.patron,) if draft.patron else ()
        return named._replace(draft=draft, records=records, remarks=(), obstacle=None)

    def _reported(self, named: NamedDraft) -> Reported:
        """The people that a draft names, with their rows of its day and of the days beside it."""
        books, draft = self._books, named.draft
        people, day, obstacle = books.people, draft.day, named.obstacle
        own = tuple(map(people.key, named.records))
        linked = people.linked_to(own)
        records = (*map(people.spelling, own), *linked)
        entries: list[Transaction] = []
        if day:
            persons = dict.fromkeys(map(people.person, own))
            entries = books.ledger.transactions(persons, (day - ONE_DAY, day, day + ONE_DAY, None))
            for person, kin in books.kin(day).items():
                if person in persons:
                    others = {other: ask for other, ask in kin.items() if other not in persons}
                    entries = with_kin(books, person, day, entries, others)
            obstacle = books.coverage.obstacle(day) or obstacle
        if damaged := [record for record in records if not people.is_sound(record)]:
            obstacle = obstacle or f"The patron record {listed(damaged)} could not be read"
        twins = self._supplied.repeats_of(named)
        repeated = (_repeated(draft, twins, books.rules),) if twins else ()
        return Reported(
            named=own,
            linked=linked,
            link_evidence=people.cite(people.records(own[0]) if len(own) == 1 else records)
            if linked
            else (),
            identification=named.identification
            or books.identification(draft.patron or next(iter(own), ""), day).with_noted(
                draft.noted
            ),
            entries=entries,
            obstacle=obstacle,
            remarks=(*named.remarks, *repeated, *(books.caveats(day) if day else ())),
            name=people.name(own[0]) if own else None,
        )


def _repeated(draft: Draft, others: Sequence[Draft], rules: FilingRules) -> Finding:
    """The finding that other drafts report the same cash.

    It calls for action if they are in one file or have two BSA IDs. Otherwise a register and a
    batch may well hold the same report.
    """

    def is_second(other: Draft) -> bool:
        ids = {draft.life.bsa_id, other.life.bsa_id} - {""}
        is_apart = other.source == draft.source or len(ids) > 1
        return is_apart and not (draft.life.corrects or other.life.corrects)

    names = some_of(dict.fromkeys(other.id for other in others))
    message = f"The same person, gaming day and direction are also reported in {names}."
    quotes = tuple(
        quote for other in others[:_REPEATS_CITED] for quote in other.quotes("filing_id")
    )
    twice = any(map(is_second, others))
    return rules.finding("reported_twice", message, quotes, "action" if twice else "info")
