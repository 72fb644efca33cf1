"""The income check, as the pipeline calls it."""

from collections.abc import Mapping, Sequence, Set
from pathlib import Path
from typing import Any

from tieout.checks.contract import Check, Context, Described, Index, Tally, Ties
from tieout.checks.income.read.form import FORM, statement_from_form
from tieout.checks.income.read.history import HISTORY, HISTORY_BY_KIND, read_history
from tieout.checks.income.read.sample_layout import read_sample
from tieout.checks.income.records import (
    EARNING_CLASSES,
    W2,
    BadHistoryRow,
    IncomePaper,
    OtherIncome,
    Stub,
    Verification,
)
from tieout.checks.income.rulebook import AgencyRulebook, FlatRulebook, IncomeRulebook
from tieout.checks.income.rules.stub_case import StubCase
from tieout.checks.income.statement import Statement, statement_of
from tieout.checks.income.subjects.index import HeldStub, IncomeIndex
from tieout.checks.income.subjects.loans import are_namesakes, ties_of
from tieout.checks.income.summary import LoanTally
from tieout.core.evidence import file_name
from tieout.core.forms import FilledForm
from tieout.core.results import Result, unreadable
from tieout.core.rulebooks import Rulebook
from tieout.intake.pages import PagedDocument, pages_named
from tieout.intake.text import TextDocument
from tieout.intake.xml import XmlDocument
from tieout.tables import Document, Table

_UNUSED = "which the {} rulebook does not use"
_MOST_ROWS_IN_PART_OF_A_STUB = 60
_KINDS = {Stub: "stub", W2: "w2", Verification: "verification", OtherIncome: "other_income"}


class IncomeCheck(Check):
    """Works out qualifying monthly income from stubs, W-2s, verifications and a history table."""

    name = "income"
    rulebook_folder = Path(__file__).parent / "rulebooks"
    default_rulebook = "fannie-mae"
    sample_rulebook = "flat"
    tables = (HISTORY, HISTORY_BY_KIND)
    earnings_classes = EARNING_CLASSES
    form = FORM
    order = 90
    groups_stand_alone = True

    def rulebook_model(self, data: Mapping[str, Any]) -> type[Rulebook]:
        return FlatRulebook if data.get("method") == "flat" else AgencyRulebook

    def parse(self, document: Document, context: Context) -> Sequence[object] | None:
        if isinstance(document, XmlDocument):
            return None
        if isinstance(document, Table):
            return self._history(document, context)
        sample = read_sample(document, context) if isinstance(document, TextDocument) else None
        papers: Sequence[IncomePaper] = sample or _read_any_layout(document, context)
        rules = self._rules(context, sample=bool(sample))
        stubs = [paper for paper in papers if isinstance(paper, Stub)]
        statements = [statement_of(s, n if stubs[1:] else None) for n, s in enumerate(stubs, 1)]
        items: list[object] = [_offered(statement, rules, context) for statement in statements]
        items += [paper for paper in papers if not isinstance(paper, Stub)]
        if isinstance(rules, FlatRulebook) and any(isinstance(paper, W2) for paper in papers):
            items = [item for item in items if not isinstance(item, W2)]
            items.append(_skipped(document.source, f"A W-2, {_UNUSED.format(rules.name)}"))
        if papers and not sample:
            items += _pages_left(document, papers)
        return items or None

    def parse_sheets(
        self, sheets: Sequence[TextDocument], context: Context
    ) -> Sequence[object] | None:
        if any(len(sheet.lines) > _MOST_ROWS_IN_PART_OF_A_STUB for sheet in sheets):
            return None
        from tieout.checks.income.read.packet import read_stub_in_parts

        stub = read_stub_in_parts(sheets, context)
        if stub is None:
            return None
        return [_offered(statement_of(stub, None), self._rules(context, sample=False), context)]

    def parse_form(self, filled: FilledForm, context: Context) -> Sequence[object] | None:
        statement = statement_from_form(filled, context)
        rules = self._rules(context, sample=False)
        return None if statement is None else [_offered(statement, rules, context)]

    def index(self, papers: Sequence[Any], context: Context) -> Index:
        return IncomeIndex(papers, self._rules(context, sample=False), context)

    def described(self, paper: Any) -> Described | None:
        paper = paper.case if isinstance(paper, HeldStub) else paper
        paper = paper.statement.stub if isinstance(paper, StubCase) else paper
        if not isinstance(paper, IncomePaper):
            return None
        kind = "w2c" if isinstance(paper, W2) and paper.corrects else _KINDS[type(paper)]
        doubts = [f"{name.replace('_', ' ')}: {why}" for name, why in paper.doubts.items()]
        return Described(kind=kind, pages=paper.pages, doubts=doubts)

    def ties(self, paper: Any) -> Ties:
        if isinstance(paper, Table):
            return Ties()
        return ties_of(paper.case.statement if isinstance(paper, HeldStub) else paper)

    def are_apart(self, ours: Set[str], theirs: Set[str]) -> bool:
        return are_namesakes(ours, theirs)

    def tally(self) -> Tally:
        return LoanTally()

    def _rules(self, context: Context, *, sample: bool) -> FlatRulebook | AgencyRulebook:
        rules = context.rulebook(self.name, IncomeRulebook, sample=sample)
        assert isinstance(rules, FlatRulebook | AgencyRulebook)
        return rules

    def _history(self, table: Table, context: Context) -> Sequence[object]:
        rules = self._rules(context, sample=False)
        if isinstance(rules, FlatRulebook):
            return [_skipped(table.source, f"An earnings history, {_UNUSED.format(rules.name)}")]
        rows = read_history(table)
        if not rows:
            return [_skipped(table.source, "An earnings history with no rows")]
        return [table, *rows, *(_bad_row(row) for row in rows if isinstance(row, BadHistoryRow))]


def _read_any_layout(document: PagedDocument | TextDocument, context: Context) -> list[IncomePaper]:
    # It is slow to import, and a run of plans or filings never gets this far.
    from tieout.checks.income.read.packet import read_papers

    return read_papers(document, context)


def _offered(
    statement: Statement, rules: FlatRulebook | AgencyRulebook, context: Context
) -> StubCase | HeldStub:
    """The stub's case, held back for the index unless it can be judged alone at once."""
    case = StubCase(statement, rules, context.as_at)
    return case if isinstance(rules, FlatRulebook) and not context.corrections else HeldStub(case)


def _pages_left(
    document: PagedDocument | TextDocument, papers: Sequence[IncomePaper]
) -> list[Result]:
    """One result that lists the pages of a packet which hold no income paper."""
    from tieout.checks.income.read.packet import pages_left

    left = [page.number for page in pages_left(document, papers)]
    result = _skipped(document.source, f"No income paper was read on {pages_named(left)}")
    key = f"{result.key}:pages"
    return [result._replace(key=key, fields={"pages_not_read": left})] if left else []


def _bad_row(row: BadHistoryRow) -> Result:
    return unreadable(
        row.error,
        (row.evidence.source,),
        id=row.employee_name or file_name(row.evidence.place),
        check=IncomeCheck.name,
        key=f"income:row:{file_name(row.evidence.place)}",
    )


def _skipped(source: str, headline: str) -> Result:
    return Result(
        check=IncomeCheck.name,
        kind=None,
        id=file_name(source),
        key=f"file:{source}",
        sources=(source,),
        headline=headline,
        skipped=True,
    )
