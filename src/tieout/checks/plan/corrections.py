"""What a clerk would key into the servicing system to make it right. tieout posts none of it."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from tieout.checks.plan.comparison import comparable_balance, paid_agrees
from tieout.checks.plan.endings import ENDING
from tieout.checks.plan.facts import Facts
from tieout.checks.plan.overpaying import Overpaid
from tieout.checks.plan.records import Amendment, item_name
from tieout.checks.plan.rules import PlanRules
from tieout.checks.plan.standing import Standing
from tieout.core.evidence import Evidence
from tieout.core.results import Row, Section

CORRECTIONS = "Corrections"
COLUMNS = ("Entry", "Amount", "Date", "Receipt", "Reference", "Why")

POST, REVERSE, REFUND_OWED = "post receipt", "reverse receipt", "refund owed"


class Correction(NamedTuple):
    """One entry. Its fields stand in the order of COLUMNS."""

    entry: str
    amount: Decimal | None
    day: date | None
    receipt: str | None
    reference: str | None
    why: str
    evidence: tuple[Evidence, ...]


def corrections_section(corrections: Iterable[Correction]) -> tuple[Section, ...]:
    """The section that the book's list is gathered from, if there is anything to correct."""
    rows = tuple(Row(correction[:-1], correction.evidence) for correction in corrections)
    return (Section(CORRECTIONS, COLUMNS, rows),) if rows else ()


def account_corrections(
    facts: Facts,
    standing: Standing | None,
    differences: Mapping[str, str],
    overpaid: Overpaid | None,
    rules: PlanRules,
) -> list[Correction]:
    """Money that the ledger lacks is on its own result, and so not here."""
    corrections = [*_to_rows(facts), *_from_notes(facts, bool(differences))]
    if standing is not None and differences:
        corrections += _to_figures(facts, standing, differences, bool(corrections), rules)
    if standing is not None and standing.misapplied:
        corrections += _reapplied(facts, standing)
    if overpaid:
        corrections += _refunds(facts, overpaid)
    return corrections


def _to_rows(facts: Facts) -> Iterator[Correction]:
    ledger, money = facts.ledger, facts.account.money
    for row, loss in ledger.removed.items():
        entry = ledger.entries[row]
        why = "a note says that it did not stay" if loss.cause == "note" else loss.why
        yield Correction(
            REVERSE,
            money(loss.amount),
            max(loss.day or entry.day, entry.day),
            entry.id,
            entry.reference or None,
            why,
            tuple(dict.fromkeys((entry.cite(), *loss.evidence))),
        )
    for row, back in ledger.restored.items():
        entry = ledger.entries[row]
        day, evidence = back.day or facts.account.as_at, (entry.cite(), *back.evidence)
        reference = entry.reference or None
        yield Correction(POST, money(back.amount), day, entry.id, reference, back.why, evidence)


def _from_notes(facts: Facts, differs: bool) -> Iterator[Correction]:
    """A change of schedule is listed only where the system's figures show that it lacks it."""
    account, changes = facts.account, facts.changes
    for units, note in facts.noted_credits:
        why = "only a note records it"
        yield Correction(
            "post credit", account.money(units), note.near, None, None, why, note.evidence
        )
    if not differs:
        return
    if changes.ended_by is not None and changes.ended_by.kind != ENDING:
        why, evidence = "a note says that the plan ended", changes.ended_by.evidence
        yield Correction("end plan", None, changes.ended_on, None, None, why, evidence)
    for change in changes.in_force:
        if change in account.changes:
            continue
        if isinstance(change, Amendment):
            entry, amount = "amend plan", account.money(change.amount)
            why = f"a note gives {change.instalments} instalments of this amount"
        else:
            entry, amount, why = "pause plan", None, f"a note gives a holiday until {change.last}"
        yield Correction(entry, amount, change.effective, None, None, why, change.evidence)


def _to_figures(
    facts: Facts,
    standing: Standing,
    differences: Mapping[str, str],
    has_entries: bool,
    rules: PlanRules,
) -> Iterator[Correction]:
    """The system's figures that would still be wrong. It works the rest out from paid to date."""
    account, system = facts.account, facts.account.system
    if system is None:
        return

    def correction(entry: str, name: str, units: int | None, why: str) -> Correction:
        amount = None if units is None else account.money(units)
        return Correction(entry, amount, account.as_at, None, None, why, system.place.cite(name))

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


def _reapplied(facts: Facts, standing: Standing) -> Iterator[Correction]:
    for row, item in standing.misapplied.items():
        entry = facts.ledger.entries[row]
        yield Correction(
            f"reapply to {item.name}",
            facts.account.money(facts.ledger.kept[row] or entry.amount),
            entry.day,
            entry.id,
            entry.reference or None,
            f"the ledger has it against {item_name(entry.applied_to or 0)}",
            (entry.cite(),),
        )


def _refunds(facts: Facts, overpaid: Overpaid) -> Iterator[Correction]:
    account, ledger = facts.account, facts.ledger
    rest = 0 if overpaid.is_rounding else overpaid.refund
    for row in overpaid.seconds:
        entry, why = ledger.entries[row], "the period's instalment was collected twice"
        amount, reference = account.money(ledger.kept[row]), entry.reference or None
        yield Correction(
            REFUND_OWED, amount, account.as_at, entry.id, reference, why, (entry.cite(),)
        )
        rest -= ledger.kept[row]
    if rest > 0:
        why, evidence = "more is paid than the whole plan asks for", account.place.cite()
        yield Correction(REFUND_OWED, account.money(rest), account.as_at, None, None, why, evidence)
