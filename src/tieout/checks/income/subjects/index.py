"""The subjects of a run: each borrower, and each file of papers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from tieout.checks.contract import Context, Index, Notice, Outcome, Subject
from tieout.checks.income.records import (
    W2,
    BadHistoryRow,
    HistoryRow,
    OtherIncome,
    TableRow,
    Verification,
)
from tieout.checks.income.rulebook import AgencyRulebook, FlatRulebook
from tieout.checks.income.rules.borrower_case import BorrowerCase
from tieout.checks.income.rules.paper_results import (
    other_income_result,
    verification_key,
    verification_result,
)
from tieout.checks.income.rules.stub_case import StubCase
from tieout.checks.income.subjects.corrected_w2s import with_w2cs_applied
from tieout.checks.income.subjects.corrections import corrected, corrected_verification
from tieout.checks.income.subjects.loans import borrowers_of
from tieout.checks.income.subjects.people import Borrower, Paper, forms_of, source_of
from tieout.core.cases import Case
from tieout.core.evidence import file_name
from tieout.core.questions import Question
from tieout.core.results import Result, unique_key
from tieout.core.words import counted, some_of
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.account import Fate
from tieout.tables.doubts import Doubts, Unread, in_doubt, unread_files

_NOBODYS = Fate("unassigned", "no stub or W-2 names this person")


class HeldStub(NamedTuple):
    """A stub's case, kept back until every key of the run is known."""

    case: StubCase


class IncomeIndex(Index):
    """The borrowers and papers of a run. Each borrower depends on their own files alone."""

    def __init__(
        self,
        held: Sequence[HeldStub | Paper | OtherIncome | Table],
        rules: AgencyRulebook | FlatRulebook,
        context: Context,
    ) -> None:
        self._built: dict[str, tuple[Subject, Sequence[Outcome]]] = {}
        self._notices: list[Notice] = []
        stubs = list(
            _corrected([each.case for each in held if isinstance(each, HeldStub)], context)
        )
        verified = list(
            _verified([each for each in held if isinstance(each, Verification)], context)
        )
        others = [each for each in held if isinstance(each, OtherIncome)]
        if isinstance(rules, AgencyRulebook):
            papers: list[Paper] = [
                *(case.statement for case in stubs if isinstance(case.rules, AgencyRulebook)),
                *with_w2cs_applied([each for each in held if isinstance(each, W2)]),
                *(paper for _, paper in verified),
                *(each for each in held if isinstance(each, TableRow)),
            ]
            tables = [each for each in held if isinstance(each, Table)]
            self._add_borrowers(papers, others, tables, rules, context)
        by_file: dict[str, list[Case | Result]] = {}
        for case in stubs:
            by_file.setdefault(case.statement.stub.source, []).append(case)
        for result in (
            *(
                verification_result(paper, key, rules.stamp, context.as_at)
                for key, paper in verified
            ),
            *(other_income_result(paper, rules.stamp, context.as_at) for paper in others),
        ):
            by_file.setdefault(result.sources[0], []).append(result)
        for source, made in by_file.items():
            self._add(Subject(f"the papers in {source}", (source,), [x.key for x in made]), made)

    def subjects(self) -> Iterable[Subject]:
        return [subject for subject, _ in self._built.values()]

    def build(self, subject: Subject) -> Iterable[Outcome]:
        return self._built[subject.name][1]

    def remarks(self) -> Iterable[Notice]:
        return self._notices

    def _add(self, subject: Subject, made: Sequence[Outcome]) -> None:
        self._built[subject.name] = subject, made

    def _add_borrowers(
        self,
        papers: Sequence[Paper],
        others: Sequence[OtherIncome],
        tables: Sequence[Table],
        rules: AgencyRulebook,
        context: Context,
    ) -> None:
        places, keys = _places(papers), Counter[str]()
        doubts, unread = Doubts(tables, (), ()), unread_files(context.unread, context.unknown)
        nameless = (
            row for row in papers if isinstance(row, BadHistoryRow) and not row.employee_name
        )
        unread += (Unread(row.evidence.place) for row in nameless)
        unused = {id(paper): paper for paper in papers if isinstance(paper, HistoryRow)}
        for borrower in borrowers_of(papers, others, context.names, unread):
            case = BorrowerCase(borrower, rules, context.as_at, context.today)
            keys[case.key] += 1
            questions = _questions(borrower, doubts)
            unsure = [p for n in borrower.namesakes for job in n.together for p in job.papers]
            # One file may hold several people's papers, so the facts say which are this one's.
            facts = (
                [places[id(paper)] for paper in borrower.papers],
                [places[id(paper)] for paper in unsure],
                [(other.source, other.pages) for other in borrower.other_income],
                [question.id for question in questions],
            )
            files = tuple(sorted({*borrower.sources, *map(source_of, unsure)}))
            subject = Subject(f"{case.key} {keys[case.key]}", files, facts)
            self._add(subject, [in_doubt(case, questions, ("qualifying_monthly_income",))])
            for paper in borrower.papers:
                unused.pop(id(paper), None)
        if asked := list(doubts.cases("income", rules.stamp)):
            files = tuple(table.source for table in tables)
            self._add(Subject("the history tables", files, doubts.ids_on()), asked)
        if unused:
            self._leave_out(list(unused.values()), tables, rules)

    def _leave_out(
        self, rows: Sequence[HistoryRow], tables: Sequence[Table], rules: AgencyRulebook
    ) -> None:
        """Records in the tables, and in a warning, that these history rows go with no borrower."""
        cited = {row.evidence for row in rows}
        for table in tables:
            table.leave_out((n for n in range(len(table)) if table.cite(n) in cited), _NOBODYS)
        names = dict.fromkeys(row.employee_name for row in rows)
        message = (
            f"No stub or W-2 checked under {rules.name} goes with "
            f"{counted(len(rows), 'row')} of earnings history, for {some_of(names)}."
        )
        self._notices.append(Notice(message, warning=True))


def _questions(borrower: Borrower, doubts: Doubts) -> list[Question]:
    """A question for each file, page, row or column that is unread and may bear on the borrower."""
    rows = [paper for paper in borrower.papers if isinstance(paper, TableRow)]
    places = [
        *(row.evidence.place for row in rows if isinstance(row, BadHistoryRow)),
        *(
            f"Part of {file_name(f.source)}"
            for f in forms_of(borrower.papers)
            if "pages" in f.doubts
        ),
    ]
    unread = (*borrower.unread, *map(Unread, places))
    of_tables = doubts.on(*(id_key(row.employee_name) for row in rows)) if rows else ()
    return list(dict.fromkeys((*(each.question for each in unread), *of_tables)))


def _places(papers: Sequence[Paper]) -> dict[int, tuple[str, int, str]]:
    """Each paper's file, its place among that file's papers, and the key of its corrections."""
    counts: Counter[str] = Counter()
    places = {}
    for paper in papers:
        counts[source := source_of(paper)] += 1
        places[id(paper)] = source, counts[source], getattr(paper, "key", "")
    return places


def _corrected(cases: Iterable[StubCase], context: Context) -> Iterator[StubCase]:
    """The stubs' cases, each with a key of its own and with a person's corrections."""
    seen: Counter[str] = Counter()
    # By pay date, so that a period's second check never takes the key of its first.
    for case in sorted(
        cases, key=lambda c: (isinstance(c.rules, AgencyRulebook), c.statement.day or date.min)
    ):
        key = unique_key(case.key, seen)
        yield replace(case, statement=corrected(replace(case.statement, key=key), context))


def _verified(
    papers: Iterable[Verification], context: Context
) -> Iterator[tuple[str, Verification]]:
    """The verifications, each after a key of its own and with a person's corrections."""
    seen: Counter[str] = Counter()
    for paper in papers:
        key = unique_key(verification_key(paper), seen)
        yield key, corrected_verification(paper, key, context)
