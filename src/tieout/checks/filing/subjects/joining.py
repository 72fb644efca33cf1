"""Brings a run's logs, patron lists and drafts together."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from tieout.checks.contract import Context, Notice, Outcome
from tieout.checks.filing.read.reports import BadRow, read_drafts
from tieout.checks.filing.read.specs import CAGE_LOG, DRAFTS, PATRONS
from tieout.checks.filing.records import Draft
from tieout.checks.filing.rulebook import FilingRules
from tieout.checks.filing.rules.draft import DraftCase, corrected
from tieout.checks.filing.rules.patterns import find_patterns
from tieout.checks.filing.subjects.batches import BatchReader
from tieout.checks.filing.subjects.books import Books, NamedDraft
from tieout.checks.filing.subjects.supplied import Supplied
from tieout.checks.filing.subjects.sweep import sweep
from tieout.core.results import Finding
from tieout.core.words import some_of
from tieout.intake.xml import XmlDocument
from tieout.tables import Table


class Schema(NamedTuple):
    """FinCEN's XSD. Any other XML among the papers is a batch."""

    document: XmlDocument


def join(papers: Sequence[object], rules: FilingRules, context: Context) -> Iterator[Outcome]:
    logs, patrons, tables = (
        [paper for paper in papers if isinstance(paper, Table) and paper.spec.name == spec.name]
        for spec in (CAGE_LOG, PATRONS, DRAFTS)
    )
    batches = [paper for paper in papers if isinstance(paper, XmlDocument)]
    schema = next((paper.document for paper in papers if isinstance(paper, Schema)), None)
    if schema and not batches:
        yield Notice(f"{schema.source} was not used, since no CTR batch was given.", warning=True)
    if not (logs or tables or batches):
        if patrons:
            yield Notice("A patron list is checked only beside a log or drafts.", warning=True)
        return
    books = Books(logs, patrons, rules, context)
    yield from books.outcomes()
    if batches:
        yield Notice(
            f"Each batch is also validated against {schema.source}."
            if schema
            else "The XML is not validated against FinCEN's schema. Give that with --schema FILE."
        )
    yield from _judged(tables, batches, schema, books, context)
    if context.patterns:
        yield from find_patterns(books)


def _judged(
    tables: Sequence[Table],
    batches: Sequence[XmlDocument],
    schema: XmlDocument | None,
    books: Books,
    context: Context,
) -> Iterator[Outcome]:
    """Each draft, and then each day that none of them reports."""
    drafts: list[NamedDraft] = []
    supplied = Supplied(books.register)
    for item in (item for table in tables for item in read_drafts(table, context)):
        if isinstance(item, Draft):
            drafts.append(NamedDraft(item, (item.patron,) if item.patron else ()))
        elif isinstance(item, BadRow):
            supplied.add_unplaced(item.result.id, item.patron)
            yield item.result
        else:
            yield item
    reader = BatchReader(books, schema)
    drafts += (named for batch in batches for named in reader.drafts(batch))
    drafts = [_as_corrected(named, context) for named in drafts]
    for named in drafts:
        supplied.add(named)
    for named in drafts:
        draft, others = named.draft, supplied.repeats_of(named)
        remarks = (_repeated(draft, others, books.rules),) if others else ()
        yield DraftCase(draft, books.subject(named, remarks), books.run_on(draft.day))
    days = sweep(books, supplied)
    if first := next(days, None):
        yield from chain([first], days)
    elif books.logs:
        yield Notice("The sweep found nobody above the threshold with no report supplied.")


def _repeated(draft: Draft, others: Sequence[Draft], rules: FilingRules) -> Finding:
    """Two files may well hold the same report, and a correction follows the one it corrects."""
    names = some_of(dict.fromkeys(other.id for other in others))
    twice = not draft.corrects and any(
        other.source == draft.source and not other.corrects for other in others
    )
    message = f"The same person, gaming day and direction are also reported in {names}."
    quotes = tuple(quote for other in others[:6] for quote in other.quotes("filing_id"))
    return rules.finding("reported_twice", message, quotes, "action" if twice else "info")


def _as_corrected(named: NamedDraft, context: Context) -> NamedDraft:
    corrections = context.corrections.get(named.draft.key)
    if not corrections:
        return named
    draft = corrected(named.draft, corrections, context.conventions)
    if draft.patron == named.draft.patron:
        return named._replace(draft=draft)
    records = (draft.patron,) if draft.patron else ()
    return named._replace(draft=draft, records=records, remarks=(), obstacle=None)
