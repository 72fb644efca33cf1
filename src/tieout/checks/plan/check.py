"""What the plan check offers the pipeline."""

from collections.abc import Mapping, Sequence, Set
from pathlib import Path
from typing import Any

from tieout.checks.contract import Check, Context, Index, Notice, Tally, Ties
from tieout.checks.plan.read.bank.portal import CORRECTIONS
from tieout.checks.plan.read.bank.reading import EXPORT_TABLES, masked, read_bank_file
from tieout.checks.plan.read.columns import BOOK_TABLES
from tieout.checks.plan.read.form import FORM, read_form
from tieout.checks.plan.read.text.account_file import read_account
from tieout.checks.plan.read.text.sections import AccountFile, is_account_file, split_accounts
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.subjects.index import PlanIndex, unreadable_account
from tieout.checks.plan.subjects.ties import clash_between, ties_of
from tieout.checks.plan.summary import BookTally
from tieout.core.errors import Unreadable
from tieout.core.forms import FilledForm
from tieout.core.rulebooks import Rulebook
from tieout.intake.text import TextDocument
from tieout.tables import Document, Table
from tieout.tables.account import Fate

_OWN_LIST = Fate("excluded", "a correction counts once it is keyed in and exported")


class PlanCheck(Check):
    name = "plan"
    rulebook_folder = Path(__file__).parent / "rulebooks"
    default_rulebook = sample_rulebook = "ipr-2026"
    tables = (*BOOK_TABLES, *EXPORT_TABLES)
    form = FORM
    order = 10
    reads_today = False

    def rulebook_model(self, data: Mapping[str, Any]) -> type[Rulebook]:
        return PlanRules

    def parse(self, document: Document, context: Context) -> Sequence[object] | None:
        if bank_file := read_bank_file(document):
            return [bank_file]
        if isinstance(document, Table) and document.spec == CORRECTIONS:
            document.leave_out(range(len(document)), _OWN_LIST)
            return [
                Notice(f"{document.place()} is tieout's own list of corrections, not a ledger.")
            ]
        if isinstance(document, Table):
            return [document]
        if isinstance(document, TextDocument) and is_account_file(document):
            return [_account_or_error(file, context) for file in split_accounts(document)]
        return None

    def index(self, papers: Sequence[Any], context: Context) -> Index:
        return PlanIndex(papers, context)

    def ties(self, paper: Any) -> Ties:
        return ties_of(paper)

    def are_apart(self, ours: Set[str], theirs: Set[str]) -> bool:
        """Two ledgers that number their payments alike are still two books."""
        return ours == theirs

    def clash(self, held: Sequence[Any], added: Sequence[Any]) -> str | None:
        return clash_between(held, added)

    def parse_form(self, filled: FilledForm, context: Context) -> Sequence[object] | None:
        return [read_form(filled, context)]

    def masked(self, document: TextDocument) -> TextDocument:
        return masked(document)

    def tally(self) -> Tally:
        return BookTally()


def _account_or_error(file: AccountFile, context: Context) -> object:
    try:
        return read_account(file, context)
    except Unreadable as error:
        source = file.document.source
        return unreadable_account(error, (source,), file.plan_id or source)
