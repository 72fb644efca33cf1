"""The accounts of a run. Each is built alone, from the book's index and the run-wide facts."""

from collections.abc import Iterable, Iterator, Sequence

from tieout.checks.contract import Context, Index, Notice, Outcome, Remark, Subject
from tieout.checks.plan.read.bank.items import BankFile
from tieout.checks.plan.read.bank.others import processors_exports, read_processors_export
from tieout.checks.plan.read.bank.units import in_its_unit
from tieout.checks.plan.read.book import Book
from tieout.checks.plan.read.cells import NO_AS_AT, default_as_at
from tieout.checks.plan.read.columns import RECEIPTS
from tieout.checks.plan.read.ledger.ids import recast_references
from tieout.checks.plan.read.plausibility.doubts import doubt_the_implausible
from tieout.checks.plan.records import Account
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.case import AccountCase, account_key
from tieout.checks.plan.rules.ledger import with_early_rows
from tieout.checks.plan.subjects.banked import BankEvidence
from tieout.checks.plan.subjects.coverage import ReceiptCoverage
from tieout.checks.plan.subjects.register import with_register
from tieout.checks.plan.subjects.strays import stray_result
from tieout.core.errors import Unreadable
from tieout.core.results import Result, unreadable
from tieout.core.words import counted
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.account import Fate
from tieout.tables.doubts import Doubts, in_doubt, unread_files, unreadable_row

# A subject's name is one of these, a colon, and its key: an account file, a plan of the tables,
# rows of no known plan, or what is left of the run (refusals, questions, the bank's items).
_FILE, _PLAN, _STRAY, _RUN = "file", "plan", "stray", "run"
# The fields that an open question about a table makes unknown.
_IN_DOUBT = ("verdict", "paid_to_date", "arrears", "days_past_due", "balance")


class PlanIndex(Index):
    """Lists a run's accounts and bank items, and builds each alone."""

    corrections_spread = False

    def __init__(self, papers: Sequence[object], context: Context) -> None:
        self._context = context
        self._files = _latest([paper for paper in papers if isinstance(paper, Account)])
        self._copies: dict[str, list[int]] = {}
        for position, account in enumerate(self._files):
            self._copies.setdefault(account.plan_id, []).append(position)
        tables = [paper for paper in papers if isinstance(paper, Table)]
        exports = processors_exports(tables)
        self._bank_files = [paper for paper in papers if isinstance(paper, BankFile)]
        self._bank_files += map(read_processors_export, exports)
        quoted = {key for file in self._bank_files for key in file.payments_quoted()}
        for table in (table for table in tables if table.spec == RECEIPTS and table not in exports):
            recast_references(table, quoted)
        book = self._book = Book([t for t in tables if t not in exports], context, self._bank_files)
        self._bank_files = [in_its_unit(file, book) for file in self._bank_files]
        self._bank = BankEvidence(self._bank_files, self._files, book, context)
        self._rules = context.rulebook("plan", PlanRules, sample=False)
        self._coverage = ReceiptCoverage(book, self._bank.adopted, self._rules, context)
        self._has_receipts = bool(book.receipts.indexes or self._bank.has_receipts)
        self._refusals = list(self._refused_tables())
        self._has_book = bool(book.plans) and self._has_receipts and not self._refusals
        book.account_for_rows()
        doubt_the_implausible(
            book, self._bank.applied_to, has_other_receipts=bool(self._bank.has_receipts)
        )
        self._doubts = Doubts(tables, unread_files(context.unread, context.unknown), book.plans)
        for error in book.unplaced_faults():
            self._doubts.add(unreadable_row(error), None)
        self._bank_doubts = Doubts((), (), ())
        for question, keys in self._bank.doubts(book.plans):
            self._doubts.add(question, keys)
            self._bank_doubts.add(question, keys)

    def subjects(self) -> Iterable[Subject]:
        book, doubts = self._book, self._doubts
        for position, account in enumerate(self._files):
            key = id_key(account.plan_id)
            files = (*account.sources, *book.sources(key))
            facts = position, self._bank.bearing_on(key), self._file_doubts(key).ids_on(key)
            yield Subject(
                f"{_FILE}:{account.sources[0]}:{account.plan_id}:{position}", files, facts
            )
        for key in book.plans if self._has_book else ():
            yield Subject(f"{_PLAN}:{key}", book.sources(key))
        for key in book.strays if self._has_book else ():
            yield Subject(f"{_STRAY}:{key}", book.sources(key), book.facts(key))
        yield Subject(f"{_RUN}:", self._context.files, doubts.ids_on())

    def facts(self, subject: Subject) -> object:
        kind, _, key = subject.name.partition(":")
        if kind != _PLAN:
            return subject.facts
        run_wide = self._coverage.facts, self._bank.bearing_on(key), self._doubts.ids_on(key)
        return *run_wide, self._book.facts(key)

    def build(self, subject: Subject) -> Iterable[Outcome]:
        kind, _, key = subject.name.partition(":")
        if kind == _PLAN:
            return [self._from_tables(key)]
        if kind == _FILE:
            return [self._from_file(subject.facts[0])]
        if kind == _STRAY:
            return [stray_result(self._book, key, self._rules)]
        questions = self._doubts.cases("plan", self._rules.stamp) if not self._refusals else ()
        return [*self._refusals, *questions, *self._bank.outcomes()]

    def remarks(self) -> Iterable[Remark]:
        book = self._book
        if self._has_book:
            yield from self._coverage.notices()
        elif book.plans and self._files and not self._refusals:
            if unchecked := len(book.plans.keys() - {id_key(a.plan_id) for a in self._files}):
                yield Notice(
                    f"The register has {counted(unchecked, 'more plan')} with no account file and "
                    "no receipts table, so not checked."
                )
        elif book.receipts.indexes and not self._refusals:
            yield Notice("With no plans table, the receipts serve only to match the returns.")

    def _from_tables(self, key: str) -> Outcome:
        book = self._book
        try:
            account = with_early_rows(self._bank.applied_to(book.account(key)))
        except Unreadable as error:
            return unreadable_account(error, book.sources(key), book.plan_id(key))
        if account.gap is None and (gap := self._coverage.gap(account)):
            account = account._replace(gap=gap)
        copy = len(self._copies.get(account.plan_id, ())) + 1
        case = AccountCase(account, self._rules, self._context, copy)
        return in_doubt(case, self._doubts.on(key), _IN_DOUBT)

    def _from_file(self, position: int) -> Outcome:
        account = self._files[position]
        copy = self._copies[account.plan_id].index(position) + 1
        rules, key = self._context.rulebook("plan", PlanRules, sample=True), id_key(account.plan_id)
        try:
            registered = with_register(account, self._book, self._context.names)
            case = AccountCase(self._bank.applied_to(registered), rules, self._context, copy)
        except Unreadable as error:
            return unreadable_account(error, account.sources, account.plan_id)
        return in_doubt(case, self._file_doubts(key).on(key), _IN_DOUBT)

    def _file_doubts(self, key: str) -> Doubts:
        """The doubts on an account file. The tables' bear on it only if they list its plan."""
        return self._doubts if key in self._book.plans else self._bank_doubts

    def _refused_tables(self) -> Iterator[Result]:
        """One refusal for each table of a book that lacks its plans, receipts or as-at date.

        Checking half a book would make every plan a lapse, or every receipt a stray.
        """
        book = self._book
        plans, receipts = book.registers, book.receipts.indexes
        refused = plans or [index for group in book.indexes.values() for index in group]
        cause = f"no {'receipts' if plans else 'plans'} table was read with it"
        remedy = "Give the plans and their receipts in one run"
        if (
            receipts
            and not self._bank.has_receipts
            and all(len(i.table) and not i.rows for i in receipts)
        ):
            refused, cause = receipts, "none of its rows is a payment"
            remedy = "Add the export of receipts, or say with --map which rows are payments"
        elif book.plans and self._has_receipts:
            if default_as_at(self._context) or any(index.table.has("as_at") for index in plans):
                return
            cause, remedy = NO_AS_AT.cause, NO_AS_AT.remedy
        elif (book.plans and self._files) or (self._bank_files and receipts and not plans):
            return
        elif plans and not book.plans:
            cause, remedy = "no row of it has a plan id", "Export it again"
        for table in (index.table for index in refused):
            table.leave_out(range(len(table)), Fate("unassigned", cause))
            error = Unreadable(table.place(), cause, remedy)
            yield unreadable(error, (table.source,), id=table.place(), check="plan")


def unreadable_account(error: Unreadable, sources: tuple[str, ...], plan_id: str) -> Result:
    key = account_key(plan_id)
    return unreadable(error, sources, id=plan_id, check="plan", kind="account", key=key)


def _latest(files: Sequence[Account]) -> list[Account]:
    """The account files, less those that another shows on a later day."""

    def plan(account: Account) -> tuple[object, ...]:
        return id_key(account.plan_id), account.terms.first_due

    last = {plan(account): account.as_at for account in sorted(files, key=lambda a: a.as_at)}
    return [account for account in files if account.as_at == last[plan(account)]]
