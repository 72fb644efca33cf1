"""All that the bank's and processors' files of a run say, and what it means for each account."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence, Set
from datetime import date
from operator import attrgetter
from typing import NamedTuple

from tieout.checks.contract import Context, Notice, Outcome
from tieout.checks.plan.read.bank.items import BankFile, Collected, Returned
from tieout.checks.plan.read.book import Book
from tieout.checks.plan.records import (
    FAILED,
    PENDING,
    REFUND,
    REVERSED,
    SETTLED,
    Account,
    Claim,
    LedgerRow,
    Movement,
    Quotations,
    Unposted,
)
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.bank.file_result import file_result
from tieout.checks.plan.rules.bank.gaps import UnbankedCase, claims_of, unposted_results
from tieout.checks.plan.rules.bank.ledgers import Ledgers, PlanReceipt
from tieout.checks.plan.rules.bank.merging import distinct_debits, distinct_items
from tieout.checks.plan.rules.bank.refunds import unposted_refunds
from tieout.checks.plan.rules.bank.return_case import ReturnCase, clause_for, question_for
from tieout.checks.plan.rules.bank.returns import ReturnMatch, match_all
from tieout.checks.plan.rules.bank.tie_out import TieOut
from tieout.core.evidence import file_name, sources_of
from tieout.core.questions import TABLE, Question
from tieout.core.results import unreadable
from tieout.core.words import capitalised, counted, listed
from tieout.intake.formats import id_key
from tieout.tables.doubts import HARMLESS, MATTERS

_MOST_NAMED = 3
# A batch is rejected or returned within this many days of its receipts.
_BATCH_DAYS = 14


class Banked(NamedTuple):
    """What the bank's and processors' files add to one plan's account."""

    claims: tuple[Claim, ...] = ()
    unposted: tuple[Unposted, ...] = ()
    entries: tuple[LedgerRow, ...] = ()
    """Its rows in an export that is itself a ledger."""

    def applied_to(self, account: Account) -> Account:
        entries = account.entries
        if self.entries:
            entries = tuple(sorted((*entries, *self.entries), key=attrgetter("day")))
        rows = {(entry.id, entry.day) for entry in entries if entry.amount > 0}
        claims = tuple(claim for claim in self.claims if (claim.receipt_id, claim.received) in rows)
        unposted = tuple(item for item in self.unposted if item.day <= account.as_at)
        cited = (
            *(entry.cite() for entry in self.entries),
            *(item for claim in claims for moved in claim.movements for item in moved.evidence),
            *(item for payment in unposted for item in payment.evidence),
        )
        sources = sources_of(cited, after=account.sources)
        return account._replace(sources=sources, entries=entries, claims=claims, unposted=unposted)


class BankEvidence:
    """All the bank's and processors' files of a run, matched to its ledgers."""

    def __init__(
        self, files: Sequence[BankFile], accounts: Sequence[Account], book: Book, context: Context
    ) -> None:
        self._files = files
        self._rules = rules = context.rulebook("plan", PlanRules, sample=False)
        self._by_plan: defaultdict[str, Banked] = defaultdict(Banked)
        self._matches: list[ReturnMatch] = []
        self._tie_out: TieOut | None = None
        self._has_ledger = False
        items, has_money = distinct_items(files), any(f.collected or f.periods for f in files)
        if not items and not has_money:
            return
        quoted = {name for item in items for name in (*item.exact, *item.standing)}
        self._ledgers = ledgers = Ledgers(accounts, book, quoted, context)
        if has_money and (ledgers.has_receipts or ledgers.payers.plans):
            self._tie_out = TieOut(files, ledgers, rules)
            for key, payment in self._tie_out.adopted:
                entry = _as_entry(payment)
                ledgers.adopt(key, entry, (*payment.exact, *payment.standing))
                self._add(key, Banked(entries=(entry,)))
        self._has_ledger = ledgers.has_receipts or self.has_receipts
        if not self._has_ledger:
            self._tie_out = None
        cancelled = [i for i in items if self._tie_out and self._tie_out.undoes_unposted(i)]
        others = [item for item in items if item not in cancelled] if cancelled else items
        matches = list(match_all(others, ledgers, rules))
        own = [payment for _, payment in self._tie_out.adopted] if self._tie_out else []
        self._matches = [
            ReturnMatch(m.item, was_never_posted=True) if _is_own_row(m, own) else m
            for m in filter(_matters, matches)
        ]
        self._matches += [ReturnMatch(item, was_never_posted=True) for item in cancelled]
        if tie_out := self._tie_out:
            debits = [d for d in distinct_debits(files) if not tie_out.undoes_unposted(d)]
            self._matches += unposted_refunds(debits, ledgers, rules)
        for match in self._matches:
            for row in (*match.rows, *match.possible):
                self._add(id_key(row.plan_id), self._loss(match, row))
        if self._tie_out is not None:
            self._tie_out.with_statements({row.name for match in matches for row in match.rows})
            self._add_gaps(self._tie_out)

    @property
    def has_receipts(self) -> bool:
        """Whether an export serves as a ledger."""
        return self._tie_out is not None and bool(self._tie_out.adopted)

    @property
    def adopted(self) -> list[tuple[str, date]]:
        """The plan and the day of each payment in an export that serves as a ledger."""
        return [(key, p.day) for key, p in self._tie_out.adopted] if self._tie_out else []

    def doubts(self, plans: Container[str]) -> Iterator[tuple[Question, Set[str] | None]]:
        """Questions on what may hide a return, each with the plans affected (None for all)."""
        for file in self._files:
            for error in file.errors:
                name = file_name(error.place)
                note = f"{name} could not be read ({error.cause}), and may take money back."
                key = id_key(file.owners.get(error.place, ""))
                question = Question(TABLE, name, note, choices=(HARMLESS, MATTERS))
                yield question, {key} if key in plans else None
        for match in self._matches:
            item = match.item
            is_unplaced = not (match.rows or match.possible or match.was_never_posted or item.back)
            named = {key for key in map(id_key, item.standing) if key in plans}
            if item.kind == "return" and item.removes is not False and is_unplaced and named:
                yield _doubt(item, ". It names the plan, and fits none of its receipts."), named
            if item.kind == "batch" and item.removes is not False:
                day = item.day or date.max
                may_be_in_it = {
                    id_key(row.plan_id)
                    for row in self._ledgers.every_row
                    if abs((day - row.entry.day).days) <= _BATCH_DAYS and not row.is_by_hand
                    if row.posted and row.entry.amount <= (item.amount or row.entry.amount)
                }
                yield _doubt(item, ", and does not say of which receipts."), may_be_in_it

    def bearing_on(self, key: str) -> Banked | None:
        return self._by_plan.get(key)

    def applied_to(self, account: Account) -> Account:
        banked = self._by_plan.get(id_key(account.plan_id)) if self._by_plan else None
        return banked.applied_to(account) if banked else account

    def outcomes(self) -> Iterator[Outcome]:
        tie_out, rules = self._tie_out, self._rules
        for match in self._matches:
            yield ReturnCase(match, self._has_ledger, rules)
        if tie_out is not None:
            yield from unposted_results(tie_out.lacking, self._ledgers.payers.plans, rules)
            yield from (UnbankedCase(item, rules) for item in tie_out.unshown)
            yield from _notices(tie_out)
        cited = {evidence.source for match in self._matches for evidence in match.item.evidence}
        for file in self._files:
            for error in file.errors:
                yield unreadable(error, (file.source,), id=error.place, check="plan")
            is_tied = tie_out is not None and (file.collected or file.balances)
            # A file with nothing else to show still gets a result, so that it is seen to be read.
            if file.findings or is_tied or not (file.errors or file.source in cited):
                yield file_result(file, self._files, tie_out, rules)
        # A debit that is reported as a refund was not passed over.
        used = {e.source for m in self._matches if m.item.kind == "debit" for e in m.item.evidence}
        if mixed := [f for f in self._files if f.passed_over and f.source in cited - used]:
            holds = [f"{listed(file.passed_over)} in {file.source}" for file in mixed[:_MOST_NAMED]]
            more = ["more in other files"] if mixed[_MOST_NAMED:] else []
            yield Notice(f"These are not returns, and were passed over: {'; '.join(holds + more)}.")

    def _add(self, key: str, more: Banked) -> None:
        known = self._by_plan[key]
        self._by_plan[key] = Banked(
            claims=known.claims + more.claims,
            unposted=known.unposted + more.unposted,
            entries=known.entries + more.entries,
        )

    def _loss(self, match: ReturnMatch, row: PlanReceipt) -> Banked:
        """What an item takes from a receipt: a claim, or rows if the export is the ledger."""
        as_at = self._ledgers.as_at(row) if match.item.day is None else None
        claim = _claim(match, row, as_at or date.max)
        source = row.entry.source
        is_own = isinstance(source, Quotations) and match.item.origin == row.entry.method
        if not is_own or claim.question is not None:
            return Banked(claims=(claim,))
        # Where the export is the ledger, its refunds are the ledger's own rows.
        return Banked(
            entries=tuple(
                row.entry._replace(
                    id=f"{row.entry.id} {'back' if moved.amount > 0 else match.item.kind}",
                    day=max(moved.day or row.entry.day, row.entry.day),
                    amount=moved.amount,
                    state=SETTLED if moved.amount > 0 else REFUND,
                    reference=row.entry.reference if moved.amount < 0 else "",
                    source=Quotations(moved.evidence),
                )
                for moved in claim.movements
            )
        )

    def _add_gaps(self, tie_out: TieOut) -> None:
        """Gives each plan the money that only the bank has, or only its ledger."""
        for item in tie_out.lacking:
            if len(item.owner.keys) == 1:
                paid = item.payment
                unposted = Unposted(
                    item.amount, paid.day, paid.origin, paid.evidence, item.may_be_surcharge
                )
                self._add(item.owner.keys[0], Banked(unposted=(unposted,)))
        for row, amount, why, payment in tie_out.matches.overstated:
            lost = Movement(row.entry.day, -amount, why, payment.evidence)
            claim = Claim(row.entry.id, row.entry.day, (lost,))
            self._add(id_key(row.plan_id), Banked(claims=(claim,)))
        for unshown in tie_out.unshown:
            for row, claim in claims_of(unshown):
                self._add(id_key(row.plan_id), Banked(claims=(claim,)))


def _doubt(item: Returned, ending: str) -> Question:
    note = capitalised(clause_for(item)) + ending
    return Question(TABLE, item.name, note, choices=(HARMLESS, MATTERS), evidence=item.evidence)


def _as_entry(payment: Collected) -> LedgerRow:
    """A payment as a ledger row, for an export that serves as a ledger."""
    reference = next(iter(payment.exact), "") if not payment.is_banked else ""
    return LedgerRow(
        id=reference or payment.own_id or f"{payment.day} {payment.evidence[0].line}",
        day=payment.day,
        amount=payment.amount,
        state=SETTLED,
        status="",
        applied_to=None,
        method=payment.origin,
        memo="",
        note="",
        reference=reference,
        source=Quotations(payment.evidence),
        line=0,
    )


def _notices(tie_out: TieOut) -> Iterator[Notice]:
    for origin, count in Counter(payment.origin for _, payment in tie_out.adopted).items():
        yield Notice(
            f"The {origin} has {counted(count, 'payment')} that no table of receipts has. "
            "It is taken as a ledger of its own, and they are counted on their plans."
        )
    if tie_out.in_transit:
        yield Notice(
            f"{counted(len(tie_out.in_transit), 'receipt')} of the statement's last days "
            "may still be on the way to the bank."
        )


def _matters(match: ReturnMatch) -> bool:
    """Whether to report the item. A pending payment matters only if the ledger counts it."""
    rows = (*match.rows, *match.possible)
    counts = (row.entry.state not in (PENDING, FAILED, REVERSED) for row in rows)
    return match.item.kind != "pending" or any(counts)


def _is_own_row(match: ReturnMatch, adopted: Sequence[Collected]) -> bool:
    """Whether a dispute is the status of a payment's one row, in an export that is the ledger."""
    item = match.item
    if item.kind != "dispute" or item.day or not item.collected or match.rows or match.possible:
        return False
    # A payment from before the export may be inside an opening figure.
    return any(p.origin == item.origin and p.day <= item.collected for p in adopted)


def _claim(match: ReturnMatch, row: PlanReceipt, as_at: date) -> Claim:
    """The claim of a returned item on one receipt, with any money that came back."""
    item, entry = match.item, row.entry
    is_part = item.kind in ("refund", "dispute", "debit") and item.amount is not None
    amount = min(item.amount or 0, entry.amount) if is_part else entry.amount
    movements = [Movement(item.day, -amount, clause_for(item), item.evidence)]
    if back := item.back:
        why = f"{back.why} on {back.day}" if back.day else back.why
        movements.append(
            Movement(back.day or item.day, amount, why, back.evidence or item.evidence)
        )
    is_undated = item.day is None and back is None and (item.exported or date.min) > as_at
    doubt = f"The export gives no date for this, and was made after {as_at}" if is_undated else ""
    target = (row if match.possible else match.rows[0]).name
    return Claim(entry.id, entry.day, tuple(movements), question_for(match, doubt), target)
