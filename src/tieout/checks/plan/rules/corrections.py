"""What a clerk would key into the servicing system to make it right. tieout posts none of it."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tieout.checks.plan.records import Amendment, LedgerRow, item_name
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.comparison import comparable_balance, paid_agrees
from tieout.checks.plan.rules.endings import ENDING
from tieout.checks.plan.rules.facts import AccountFacts
from tieout.checks.plan.rules.overpaying import Overpaid
from tieout.checks.plan.rules.standing import Standing
from tieout.core.evidence import Evidence
from tieout.core.results import Result, Row, Section

CORRECTIONS = "Corrections"
COLUMNS = ("Entry", "Amount", "Date", "Receipt", "Reference", "Why")
_LIST_COLUMNS = (
    *("Account", "Entry", "Amount", "Currency", "Date", "Receipt", "Confirm first"),
    *("Reference", "Why"),
)

POST, REVERSE, REFUND_OWED = "post receipt", "reverse receipt", "refund owed"


class CorrectingEntry(NamedTuple):
    """One thing to key in."""

    entry: str
    """What to do: "post receipt"."""
    day: date | None
    why: str
    evidence: tuple[Evidence, ...]
    amount: Decimal | None = None
    receipt: LedgerRow | None = None
    """The row that it corrects."""
    reference: str | None = None
    """The bank's reference, for money that has no row."""

    def row(self) -> Row:
        """Its cells, in the order of COLUMNS."""
        receipt = self.receipt
        name, reference = (receipt.id, receipt.reference) if receipt else (None, self.reference)
        cells = self.entry, self.amount, self.day, name, reference or None, self.why
        return Row(cells, self.evidence)


def corrections_section(corrections: Iterable[CorrectingEntry]) -> tuple[Section, ...]:
    """The section that the book's list is gathered from, if there is anything to correct."""
    rows = tuple(correction.row() for correction in corrections)
    return (Section(CORRECTIONS, COLUMNS, rows),) if rows else ()


def account_corrections(
    facts: AccountFacts,
    standing: Standing | None,
    differences: Mapping[str, str],
    overpaid: Overpaid | None,
    rules: PlanRules,
) -> list[CorrectingEntry]:
    """The entries that put one account right. Unposted money has a result of its own."""
    corrections = [*_to_rows(facts), *_from_notes(facts, bool(differences))]
    if standing is not None and differences:
        corrections += _to_figures(facts, standing, differences, bool(corrections), rules)
    if standing is not None and standing.misapplied:
        corrections += _reapplied(facts, standing)
    if overpaid:
        corrections += _refunds(facts, overpaid)
    return corrections


def _to_receipt(
    receipt: LedgerRow, *more: Evidence, entry: str, day: date, why: str, amount: Decimal
) -> CorrectingEntry:
    evidence = tuple(dict.fromkeys((receipt.cite(), *more)))
    return CorrectingEntry(
        entry=entry, day=day, why=why, evidence=evidence, amount=amount, receipt=receipt
    )


def _to_rows(facts: AccountFacts) -> Iterator[CorrectingEntry]:
    """The entries that reverse removed receipts, and post again those that came back."""
    ledger, money = facts.ledger, facts.account.money
    for row, loss in ledger.removed.items():
        receipt, amount = ledger.entries[row], money(loss.amount)
        why = "a note says that it did not stay" if loss.cause == "note" else loss.why
        day = max(loss.day or receipt.day, receipt.day)
        yield _to_receipt(receipt, *loss.evidence, entry=REVERSE, day=day, why=why, amount=amount)
    for row, back in ledger.restored.items():
        receipt, amount = ledger.entries[row], money(back.amount)
        day = back.day or facts.account.as_at
        yield _to_receipt(receipt, *back.evidence, entry=POST, day=day, why=back.why, amount=amount)


def _from_notes(facts: AccountFacts, differs: bool) -> Iterator[CorrectingEntry]:
    """Credits that only a note records, and its changes of schedule if the system differs."""
    account, changes = facts.account, facts.changes
    for units, note in facts.noted_credits:
        why, size = "only a note records it", account.money(units)
        yield CorrectingEntry(
            "post credit", note.near, why=why, evidence=note.evidence, amount=size
        )
    if not differs:
        return
    if changes.ended_by is not None and changes.ended_by.kind != ENDING:
        why = "a note says that the plan ended"
        yield CorrectingEntry(
            entry="end plan", day=changes.ended_on, why=why, evidence=changes.ended_by.evidence
        )
    for change in (change for change in changes.in_force if change not in account.changes):
        if isinstance(change, Amendment):
            entry, amount = "amend plan", account.money(change.amount)
            why = f"a note gives {change.instalments} instalments of this amount"
        else:
            entry, amount, why = "pause plan", None, f"a note gives a holiday until {change.last}"
        yield CorrectingEntry(
            entry=entry, day=change.effective, why=why, evidence=change.evidence, amount=amount
        )


def _to_figures(
    facts: AccountFacts,
    standing: Standing,
    differences: Mapping[str, str],
    has_entries: bool,
    rules: PlanRules,
) -> Iterator[CorrectingEntry]:
    """Corrections to the system's own figures, where no other entry would put them right."""
    account, system = facts.account, facts.account.system
    if system is None:
        return

    def correction(entry: str, name: str, units: int | None, why: str) -> CorrectingEntry:
        amount = None if units is None else account.money(units)
        return CorrectingEntry(
            entry=entry, day=account.as_at, why=why, evidence=system.place.cite(name), amount=amount
        )

    posted = (account.opening_paid or 0) + facts.ledger.posted
    credited = standing.credited - facts.ledger.noted_credit
    if "system_paid_to_date" in differences and not paid_agrees(system, posted, credited):
        gap = posted - (system.paid or 0)
        why = f"the system has {account.money(posted - gap)} and its ledger {account.money(posted)}"
        way = "raise" if gap > 0 else "lower"
        yield correction(f"{way} paid to date", "system_paid_to_date", abs(gap), why)
    elif not has_entries:
        for name, entry, ours in (
            ("system_arrears", "set arrears", standing.arrears),
            ("system_balance", "set balance", comparable_balance(standing, rules)),
            ("next_due", "set next due", standing.next_amount),
            ("system_status", f"set status {standing.verdict}", None),
        ):
            if name in differences:
                yield correction(entry, name, ours, f"the system shows {differences[name]}")


def _reapplied(facts: AccountFacts, standing: Standing) -> Iterator[CorrectingEntry]:
    for row, item in standing.misapplied.items():
        receipt, entry = facts.ledger.entries[row], f"reapply to {item.name}"
        amount = facts.account.money(facts.ledger.kept[row] or receipt.amount)
        why = f"the ledger has it against {item_name(receipt.applied_to or 0)}"
        yield _to_receipt(receipt, entry=entry, day=receipt.day, why=why, amount=amount)


def _refunds(facts: AccountFacts, overpaid: Overpaid) -> Iterator[CorrectingEntry]:
    account, ledger = facts.account, facts.ledger
    rest = 0 if overpaid.is_rounding else overpaid.refund
    for row in overpaid.doubled:
        receipt, why = ledger.entries[row], "the period's instalment was collected twice"
        amount = account.money(ledger.kept[row])
        yield _to_receipt(receipt, entry=REFUND_OWED, day=account.as_at, why=why, amount=amount)
        rest -= ledger.kept[row]
    if rest > 0:
        why, amount = "more is paid than the whole plan asks for", account.money(rest)
        yield CorrectingEntry(
            REFUND_OWED, account.as_at, why=why, evidence=account.place.cite(), amount=amount
        )


class CorrectionList:
    """Gathers the corrections that a book needs."""

    def __init__(self) -> None:
        self._rows: list[Row] = []

    def add(self, result: Result) -> None:
        if not result.sections or result.sections[0].title != CORRECTIONS:
            return
        plan_id = result.id if result.kind == "account" else result.fields.get("plan_id")
        account = plan_id if isinstance(plan_id, str) else None
        is_open = bool(result.alternatives) or account is None or result.kind == "unbanked"
        known = {"Account": account, "Currency": result.currency, "Confirm first": is_open}
        for row in result.sections[0].rows:
            named = known | dict(zip(COLUMNS, row.cells, strict=True))
            if is_open and named["Entry"] == REFUND_OWED:
                # The money to be refunded may be the very receipt that is in doubt.
                continue
            self._rows.append(Row(tuple(named[column] for column in _LIST_COLUMNS), row.evidence))

    def merge(self, other: "CorrectionList") -> None:
        self._rows += other._rows

    def section(self) -> Section:
        """The book's list, by account, with the corrections that are certain first."""
        is_open = _LIST_COLUMNS.index("Confirm first")
        rows = sorted(self._rows, key=lambda row: (row.cells[is_open], str(row.cells[0])))
        note = "A person keys these into the servicing system. tieout posts nothing."
        note = note if rows else "There is nothing to correct."
        return Section(CORRECTIONS, _LIST_COLUMNS, tuple(rows), note, name="corrections")
