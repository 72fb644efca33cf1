"""Ties the income check's parts to the pipeline."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tieout.checks.contract import Check, Context, Notice, Outcome
from tieout.checks.income.corrections import corrected
from tieout.checks.income.form import FORM, statement_from_form
from tieout.checks.income.history import HISTORY, BadRow, HistoryRow, read_history
from tieout.checks.income.records import EARNING_CLASSES, W2, Stub
from tieout.checks.income.rulebook import AgencyRulebook, FlatRulebook, IncomeRulebook
from tieout.checks.income.rules.borrower_case import BorrowerCase
from tieout.checks.income.rules.stub_case import StubCase
from tieout.checks.income.sample_layout import read_sample
from tieout.checks.income.statement import Statement, statement_of
from tieout.checks.income.subjects import Paper, borrowers_of
from tieout.core.errors import Unreadable
from tieout.core.evidence import file_name
from tieout.core.forms import FilledForm
from tieout.core.results import Result, unreadable
from tieout.core.rulebooks import Rulebook
from tieout.core.words import counted, some_of
from tieout.intake.documents import Document
from tieout.intake.pages import PagedDocument
from tieout.intake.tables import Table
from tieout.intake.text import TextDocument
from tieout.intake.xml import XmlDocument


class _Held(NamedTuple):
    """A stub's case, kept back until every key of the run is known."""

    case: StubCase


class IncomeCheck(Check):
    name = "income"
    rulebook_folder = Path(__file__).parent / "rulebooks"
    default_rulebook = "fannie-mae"
    sample_rulebook = "flat"
    tables = (HISTORY,)
    earnings_classes = EARNING_CLASSES
    form = FORM
    order = 90

    def rulebook_model(self, data: Mapping[str, Any]) -> type[Rulebook]:
        return FlatRulebook if data.get("method") == "flat" else AgencyRulebook

    def parse(self, document: Document, context: Context) -> Sequence[object] | None:
        if isinstance(document, XmlDocument):
            return None
        if isinstance(document, Table):
            return self._history(document, context)
        sample = read_sample(document, context) if isinstance(document, TextDocument) else None
        papers = sample or _read_any_layout(document, context)
        rules = self._rules(context, sample=bool(sample))
        stubs = [paper for paper in papers if isinstance(paper, Stub)]
        w2s = [paper for paper in papers if isinstance(paper, W2)]
        statements = [statement_of(s, n if stubs[1:] else None) for n, s in enumerate(stubs, 1)]
        cases = [_offered(statement, rules, context) for statement in statements]
        if w2s and isinstance(rules, FlatRulebook):
            return [*cases, _unused(document.source, "A W-2", rules)]
        return [*cases, *w2s] or None

    def parse_form(self, filled: FilledForm, context: Context) -> Sequence[object] | None:
        statement = statement_from_form(filled, context)
        rules = self._rules(context, sample=False)
        return None if statement is None else [_offered(statement, rules, context)]

    def join(self, papers: Sequence[Any], context: Context) -> Iterable[Outcome]:
        cases = list(_corrected([p.case for p in papers if isinstance(p, _Held)], context))
        rules = self._rules(context, sample=False)
        if isinstance(rules, AgencyRulebook):
            stubs = [case.statement for case in cases if isinstance(case.rules, AgencyRulebook)]
            others = [paper for paper in papers if not isinstance(paper, _Held)]
            yield from _borrowers([*stubs, *others], rules, context)
        yield from cases

    def _rules(self, context: Context, *, sample: bool) -> FlatRulebook | AgencyRulebook:
        rules = context.rulebook(self.name, IncomeRulebook, sample=sample)
        assert isinstance(rules, FlatRulebook | AgencyRulebook)
        return rules

    def _history(self, table: Table, context: Context) -> Sequence[object]:
        rules = self._rules(context, sample=False)
        if isinstance(rules, FlatRulebook):
            return [_unused(table.source, "An earnings history", rules)]
        rows = list(read_history(table))
        if not rows:
            raise Unreadable(table.place(), "the earnings history has no rows", "Export it again")
        return [*rows, *(_bad_row(row) for row in rows if isinstance(row, BadRow))]


def _read_any_layout(document: PagedDocument | TextDocument, context: Context) -> list[Stub | W2]:
    # Its vocabulary is slow to compile, and a run of plans or filings never gets this far.
    from tieout.checks.income.read import read_papers

    return read_papers(document, context)


def _offered(
    statement: Statement, rules: FlatRulebook | AgencyRulebook, context: Context
) -> StubCase | _Held:
    case = StubCase(statement, rules, context.as_at)
    return case if isinstance(rules, FlatRulebook) and not context.corrections else _Held(case)


def _corrected(cases: Iterable[StubCase], context: Context) -> Iterator[StubCase]:
    """Numbers repeated keys as the pipeline would, so that a correction reaches just one stub."""
    seen: Counter[str] = Counter()
    for case in sorted(cases, key=lambda case: isinstance(case.rules, AgencyRulebook)):
        seen[case.key] += 1
        key = case.key if seen[case.key] == 1 else f"{case.key}#{seen[case.key]}"
        yield replace(case, statement=corrected(replace(case.statement, key=key), context))


def _borrowers(
    papers: Sequence[Paper], rules: AgencyRulebook, context: Context
) -> Iterator[Outcome]:
    used: set[int] = set()
    for borrower in borrowers_of(papers, context.names, context.unread):
        used.update(map(id, borrower.papers))
        yield BorrowerCase(borrower, rules, context.as_at)
    if unused := [p for p in papers if isinstance(p, HistoryRow) and id(p) not in used]:
        names = dict.fromkeys(row.employee_name for row in unused)
        yield Notice(
            f"No stub or W-2 checked under {rules.name} goes with "
            f"{counted(len(unused), 'row')} of earnings history, for {some_of(names)}.",
            warning=True,
        )


def _bad_row(row: BadRow) -> Result:
    return unreadable(
        row.error,
        (row.evidence.source,),
        id=row.employee_name or file_name(row.evidence.place),
        check=IncomeCheck.name,
        key=f"income:row:{file_name(row.evidence.place)}",
    )


def _unused(source: str, paper: str, rules: FlatRulebook) -> Result:
    return Result(
        check=IncomeCheck.name,
        kind=None,
        id=file_name(source),
        key=f"file:{source}",
        sources=(source,),
        headline=f"{paper}, which the {rules.name} rulebook does not use",
        skipped=True,
    )
