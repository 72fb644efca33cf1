"""The filing check, as the pipeline sees it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tieout.checks.contract import Check, Context, Described, Index, Outcome, Tally
from tieout.checks.filing.read.acknowledgement import Acknowledgement, read_acknowledgement
from tieout.checks.filing.read.sample_layout import DraftSections, fill_form, split_drafts
from tieout.checks.filing.read.specs import CAGE_LOG, DRAFTS, PATRONS
from tieout.checks.filing.rulebook import FilingRules
from tieout.checks.filing.rules.ctr.batch import is_from_fincen, why_no_ctr
from tieout.checks.filing.rules.ctr.schema import is_schema
from tieout.checks.filing.subjects.standalone import FORM, StandaloneReader
from tieout.checks.filing.summary import FilingTally
from tieout.core.errors import Unreadable
from tieout.core.forms import FilledForm
from tieout.core.results import unreadable
from tieout.intake.formats import formats_of_text
from tieout.intake.text import TextDocument
from tieout.intake.xml import XmlDocument
from tieout.tables import Document, Table


class Schema(NamedTuple):
    """FinCEN's XSD. Any other XML among the papers is a batch."""

    document: XmlDocument


class FilingCheck(Check):
    name = "filing"
    rulebook_folder = Path(__file__).with_name("rulebooks")
    default_rulebook = "title-31"
    sample_rulebook = "cu-sample"
    tables = (CAGE_LOG, PATRONS, DRAFTS)
    form = FORM
    order = 20

    def rulebook_model(self, data: Mapping[str, Any]) -> type[FilingRules]:
        return FilingRules

    def parse(self, document: Document, context: Context) -> Sequence[object] | None:
        if isinstance(document, Table):
            return [document]
        if isinstance(document, TextDocument):
            return [self._sample(document, p, context) for p in split_drafts(document)] or None
        if isinstance(document, XmlDocument):
            return self._xml(document)
        return None

    def described(self, paper: Any) -> Described | None:
        return Described("report_batch") if isinstance(paper, XmlDocument) else None

    def tally(self) -> Tally:
        return FilingTally()

    def index(self, papers: Sequence[Any], context: Context) -> Index:
        # It is slow to import, and a run of plans or stubs never gets this far.
        from tieout.checks.filing.subjects.index import CasinoPapers, FilingIndex

        logs, patrons, registers = (
            [p for p in papers if isinstance(p, Table) and p.spec.name == spec.name]
            for spec in (CAGE_LOG, PATRONS, DRAFTS)
        )
        sorted_papers = CasinoPapers(
            logs=logs,
            patrons=patrons,
            registers=registers,
            batches=[paper for paper in papers if isinstance(paper, XmlDocument)],
            acknowledgements=[paper for paper in papers if isinstance(paper, Acknowledgement)],
            schema=next((paper.document for paper in papers if isinstance(paper, Schema)), None),
        )
        return FilingIndex(sorted_papers, self._rules(context, sample=False), context)

    def parse_form(self, filled: FilledForm, context: Context) -> Sequence[object] | None:
        if "total" not in filled.values or not filled.tables.get("log"):
            return None
        return [self._standalone(filled, context, sample=False)]

    def _xml(self, document: XmlDocument) -> Sequence[object] | None:
        if is_schema(document):
            return [Schema(document)]
        if not is_from_fincen(document):
            return None
        if acknowledgement := read_acknowledgement(document):
            return [acknowledgement]
        # As a result of this check, a refusal is not taken for a log that could not be read.
        refusal = why_no_ctr(document)
        return [self._unreadable(refusal, document.source) if refusal else document]

    def _unreadable(self, error: Unreadable, source: str) -> Outcome:
        return unreadable(error, (source,), id=Path(source).name, check=self.name)

    def _sample(self, document: TextDocument, part: DraftSections, context: Context) -> Outcome:
        try:
            return self._standalone(fill_form(document, part), context, sample=True)
        except Unreadable as error:
            return self._unreadable(error, document.source)

    def _standalone(self, filled: FilledForm, context: Context, *, sample: bool) -> Outcome:
        # The preparer's note has no say even in how the other dates and amounts are read.
        values = [value for name, value in filled.values.items() if name != "preparer_note"]
        values += [cell for rows in filled.tables.values() for row in rows for cell in row.values()]
        text = TextDocument(filled.source, [value.text for value in values])
        formats = formats_of_text(text, context.conventions)
        return StandaloneReader(
            filled, formats, self._rules(context, sample=sample), context
        ).case()

    def _rules(self, context: Context, *, sample: bool) -> FilingRules:
        return context.rulebook(self.name, FilingRules, sample=sample)
