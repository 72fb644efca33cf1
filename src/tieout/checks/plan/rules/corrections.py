"""What a clerk would key into the servicing system to make it right. tieout posts none of it."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tieout.checks.plan.records import Amendment, item_name
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.comparison import comparable_balance, paid_agrees
from tieout.checks.plan.rules.endings import ENDING
from tieout.checks.plan.rules.facts import AccountFacts
from tieout.checks.plan.rules.overpaying import Overpaid
from tieout.checks.plan.rules.standing import Standing
from tieout.core.evidence import Evidence
from tieout.core.results import Row, Section

CORRECTIONS = "Corrections"
COLUMNS = ("Entry", "Amount", "Date", "Receipt", "Reference", "Why")

POST, REVERSE, REFUND_OWED = "post receipt", "reverse receipt", "refund owed"


class CorrectingEntry(NamedTuple):
    """One entry. Its fields stand in the order of COLUMNS."""

    entry: str
    amount: Decimal | None
    day: date | None
    receipt: str | None
    reference: str | None
    why: str
    evidence: tuple[Evidence, ...]


def corrections_section(corrections: Iterable[CorrectingEntry]) -> tuple[Section, ...]:
    """The section that the book's list is gathered from, if there is anything to correct."""
    rows = tuple(Row(correction[:-1], correction.evidence) for correction in corrections)
    return (Section(CORRECTIONS, COLUMNS, rows),) if rows else ()


def account_corrections(
    facts: AccountFacts,
    standing: Standing | None,
    differences: Mapping[str, str],
    overpaid: Overpaid | None,
    rules: PlanRules,
) -> list[CorrectingEntry]:
    """Money that the ledger lacks is on its own result, and so not here."""
    corrections = [*_to_rows(facts), *_from_notes(facts, bool(differences))]
    if standing is not None and differences:
        corrections += _to_figures(facts, standing, differences, bool(corrections), rules)
    if standing is not None and standing.misapplied:
        corrections += _reapplied(facts, standing)
    if overpaid:
        corrections += _refunds(facts, overpaid)
    return corrections


def _to_rows(facts: AccountFacts) -> Iterator[CorrectingEntry]:
    ledger, money = facts.ledger, facts.account.money
    for row, loss in ledger.removed.items():
        entry = ledger.entries[row]
        why = "a note says that it did not stay" if loss.cause == "note" else loss.why
        yield CorrectingEntry(
            entry=REVERSE,
            amount=money(loss.amount),
            day=max(loss.day or entry.day, entry.day),
            receipt=entry.id,
            reference=entry.reference or None,
            why=why,
            evidence=tuple(dict.fromkeys((entry.cite(), *loss.evidence))),
        )
    for row, back in ledger.restored.items():
        entry = ledger.entries[row]
        day, evidence = back.day or facts.account.as_at, (entry.cite(), *back.evidence)
        reference = entry.reference or None
        yield CorrectingEntry(
            entry=POST,
            amount=money(back.amount),
            day=day,
            receipt=entry.id,
            reference=reference,
            why=back.why,
            evidence=evidence,
        )


def _from_notes(facts: AccountFacts, differs: bool) -> Iterator[CorrectingEntry]:
    """A change of schedule is listed only where the system's figures show that it lacks it."""
    account, changes = facts.account, facts.changes
    for units, note in facts.noted_credits:
        why = "only a note records it"
        yield CorrectingEntry(
            entry="post credit",
            amount=account.money(units),
            day=note.near,
            receipt=None,
            reference=None,
            why=why,
            evidence=note.evidence,
        )
    if not differs:
        return
    if changes.ended_by is not None and changes.ended_by.kind != ENDING:
        why, evidence = "a note says that the plan ended", changes.ended_by.evidence
        yield CorrectingEntry(
            entry="end plan",
            amount=None,
            day=changes.ended_on,
            receipt=None,
            reference=None,
            why=why,
            evidence=evidence,
        )
    for change in changes.in_force:
        if change in account.changes:
            continue
        if isinstance(change, Amendment):
            entry, amount = "amend plan", account.money(change.amount)
            why = f"a note gives {change.instalments} instalments of this amount"
        else:
            entry, amount, why = "pause plan", None, f"a note gives a holiday until {change.last}"
        yield CorrectingEntry(
            entry=entry,
            amount=amount,
            day=change.effective,
            receipt=None,
            reference=None,
            why=why,
            evidence=change.evidence,
        )


def _to_figures(
    facts: AccountFacts,
    standing: Standing,
    differences: Mapping[str, str],
    has_entries: bool,
    rules: PlanRules,
) -> Iterator[CorrectingEntry]:
    """The system's figures that would still be wrong. It works the rest out from paid to date."""
    account, system = facts.account, facts.account.system
    if system is None:
        return

    def correction(entry: str, name: str, units: int | None, why: str) -> CorrectingEntry:
        amount = None if units is None else account.money(units)
        return CorrectingEntry(
            entry=entry,
            amount=amount,
            day=account.as_at,
            receipt=None,
            reference=None,
            why=why,
            evidence=system.place.cite(name),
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
        entry = facts.ledger.entries[row]
        yield CorrectingEntry(
            entry=f"reapply to {item.name}",
            amount=facts.account.money(facts.ledger.kept[row] or entry.amount),
            day=entry.day,
            receipt=entry.id,
            reference=entry.reference or None,
            why=f"the ledger has it against {item_name(entry.applied_to or 0)}",
            evidence=(entry.cite(),),
        )


def _refunds(facts: AccountFacts, overpaid: Overpaid) -> Iterator[CorrectingEntry]:
    account, ledger = facts.account, facts.ledger
    rest = 0 if overpaid.is_rounding else overpaid.refund
    for row in overpaid.seconds:
        entry, why = ledger.entries[row], "the period's instalment was collected twice"
        amount, reference = account.money(ledger.kept[row]), entry.reference or None
        yield CorrectingEntry(
            entry=REFUND_OWED,
            amount=amount,
            day=account.as_at,
            receipt=entry.id,
            reference=reference,
            why=why,
            evidence=(entry.cite(),),
        )
        rest -= ledger.kept[row]
    if rest > 0:
        why, evidence = "more is paid than the whole plan asks for", account.place.cite()
        yield CorrectingEntry(
            entry=REFUND_OWED,
            amount=account.money(rest),
            day=account.as_at,
            receipt=None,
            reference=None,
            why=why,
            evidence=evidence,
        )
