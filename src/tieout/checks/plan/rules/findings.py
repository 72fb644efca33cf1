"""The findings on an account: what a reviewer is told about it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from tieout.checks.plan.read.codes import FEE_DUE, IN_ARREARS, LAPSED, LATE_STANDINGS
from tieout.checks.plan.records import Account, Amendment, item_name
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.amounts import disagreement
from tieout.checks.plan.rules.comparison import (
    amount_on,
    as_printed,
    explaining_setting,
    misprinted,
    shows_late,
)
from tieout.checks.plan.rules.endings import ENDING
from tieout.checks.plan.rules.facts import AccountFacts
from tieout.checks.plan.rules.overpaying import Overpaid
from tieout.checks.plan.rules.repeats import has_repeated_id, is_split
from tieout.checks.plan.rules.schedule import schedule_of
from tieout.checks.plan.rules.standing import Standing
from tieout.core.results import Finding, Severity
from tieout.core.words import counted, listed, some_of

SETTING_EXPLAINS = "setting_explains"
LATE_IN_SYSTEM_ONLY = "late_in_system_only"
UNPOSTED_PAYMENT = "unposted_payment"

_RULES = {LAPSED: "PS-1", FEE_DUE: "PS-2", IN_ARREARS: "PS-3"}
_MOST_NAMED = 4


def ledger_findings(facts: AccountFacts) -> Iterator[Finding]:
    """Rows removed, restored or repeated, and the changes in force. None needs a standing."""
    account, ledger = facts.account, facts.ledger
    money = account.money
    for row, loss in ledger.removed.items():
        entry = ledger.entries[row]
        kept, why = ledger.kept[row], loss.why
        if loss.cause == "note":
            # The note itself is in the evidence. It may hold an order, which no message repeats.
            why = f"a note says that {'part of it went back' if kept else 'it did not stay'}"
        outcome = f"{money(kept)} stayed and {money(loss.amount)} is" if kept else "it is"
        yield Finding(
            "duplicate_posting" if loss.cause == "repeat" else "receipt_removed",
            "A-1",
            "action",
            f"The ledger counts {money(kept + loss.amount)} for {entry.id} of {entry.day}, "
            f"but {why}, so {outcome} left out.",
            tuple(dict.fromkeys((entry.cite(), *loss.evidence))),
        )
    for row, back in ledger.restored.items():
        entry = ledger.entries[row]
        message = (
            f"The ledger has {money(back.amount)} of {entry.id} as gone, but {back.why}, "
            "so it is counted."
        )
        yield Finding("money_came_back", "A-1", "action", message, (entry.cite(), *back.evidence))
    if ledger.excess > (account.opening_paid or 0):
        message = f"Negative rows take back {money(ledger.excess)} more than the ledger received."
        negatives = tuple(entry.cite() for entry in ledger.entries if entry.amount < 0)
        yield Finding("refund_without_receipt", "A-1", "action", message, negatives)
    if not ledger.entries:
        yield Finding("no_receipts", None, "info", "The ledger has no row for this plan.")
    elif has_repeated_id(ledger.entries):
        yield from _repeated_ids(facts)
    for change in facts.changes.in_force:
        if isinstance(change, Amendment):
            count = (
                counted(change.instalments, "instalment") if change.instalments else "instalments"
            )
            message = f"From {change.effective} the plan runs as {count} of {money(change.amount)}."
            yield Finding("amended", "A-3", "info", message, change.evidence)
        else:
            message = f"Nothing falls due from {change.effective} to {change.last}."
            yield Finding("payment_holiday", "A-3", "info", message, change.evidence)


def contract_findings(facts: AccountFacts) -> Iterator[Finding]:
    """Terms that conflict or cannot be worked out, an ending, and credits known from notes."""
    account, ended_by = facts.account, facts.changes.ended_by
    terms = account.terms
    if terms.unworkable and not account.supplied:
        message = (
            f"The contract has {terms.unworkable}, which tieout cannot work out. "
            "A schedule table gives its instalments instead."
        )
        yield Finding("contract_not_worked_out", "A-8", "action", message, account.place.cite())
    elif terms.instalment_amount and not account.supplied and (why := disagreement(account)):
        message = f"{why}. The stated instalment is used."
        yield Finding("terms_disagree", "A-2", "action", message, account.place.cite())
    if ended_by is not None:
        message = f"A note says that the plan ended on {terms.ended_on}. Nothing falls due after."
        if ended_by.kind == ENDING:
            message = f"{ended_by.note} Nothing is taken to fall due after {terms.ended_on}."
        yield Finding("ended", "A-9", "info", message, ended_by.evidence)
    for amount, question in facts.noted_credits:
        message = f"A note credits {account.money(amount)}, and the ledger has no such credit."
        yield Finding("credit_not_posted", "A-4", "action", message, question.evidence)


def unposted_findings(account: Account, standing: Standing | None) -> Iterator[Finding]:
    """Money that the bank has and the ledger lacks. It is reported, but not counted as paid."""
    arrears = standing.arrears if standing else 0
    unposted = [item for item in account.unposted if arrears or not item.may_be_surcharge]
    if not unposted:
        return
    money, total = account.money, sum(item.amount for item in unposted)
    payments = some_of((f"{money(item.amount)} on {item.day}" for item in unposted), _MOST_NAMED)
    message = f"The {unposted[0].origin} shows {payments}, which the ledger lacks."
    if arrears > total:
        message += f" With it the arrears would be {money(arrears - total)}."
    elif arrears:
        message += " With it the payer is not behind."
    evidence = tuple(cited for item in unposted for cited in item.evidence)
    yield Finding(UNPOSTED_PAYMENT, "A-11", "action", message, evidence)


def overpaid_findings(facts: AccountFacts, overpaid: Overpaid) -> Iterator[Finding]:
    money, ledger = facts.account.money, facts.ledger
    if rows := overpaid.doubled:
        message = (
            f"The instalment was collected twice in each of {len(rows)} periods, "
            f"{money(sum(ledger.kept[row] for row in rows))} more than was due."
        )
        evidence = tuple(ledger.entries[row].cite() for row in rows)
        yield Finding("charged_twice", "A-10", "action", message, evidence)
    if overpaid.refund:
        message = (
            f"{money(overpaid.refund)} more is paid than the whole plan asks for, "
            "so that much is owed to the payer."
        )
        severity: Severity = "info" if overpaid.is_rounding else "action"
        yield Finding("overpaid", "A-10", severity, message)


def _repeated_ids(facts: AccountFacts) -> Iterator[Finding]:
    ledger = facts.ledger
    money = [entry for entry, kept in zip(ledger.entries, ledger.kept, strict=True) if kept]
    for name, rows in Counter(entry.id for entry in money).items():
        if rows > 1 and not is_split([entry for entry in money if entry.id == name]):
            message = f"{rows} different rows have the id {name}. Each is counted."
            evidence = tuple(entry.cite() for entry in money if entry.id == name)
            yield Finding("repeated_id", None, "action", message, evidence)


def unknown_findings(facts: AccountFacts) -> Iterator[Finding]:
    """Why no standing is given."""
    gap = facts.account.gap
    if gap is not None and gap.is_certain:
        yield Finding("receipts_missing", None, "action", gap.reason, facts.account.place.cite())
    for question in facts.unsized.values():
        message = "A note moves money, and its amount or its row is not known."
        yield Finding("figures_missing", "A-1", "action", message, question.evidence)
    for question in facts.changes.undated:
        message = "A note changes the schedule, and the new dates or amounts are not known."
        yield Finding("figures_missing", "A-3", "action", message, question.evidence)


def standing_findings(
    facts: AccountFacts, standing: Standing, differences: Mapping[str, str], rules: PlanRules
) -> Iterator[Finding]:
    account = facts.account
    if standing.misapplied:
        yield from _allocation(facts, standing)
    if account.supplied:
        yield from _supplied_schedule(facts)
    wrong_schedule = list(_printed_schedule(account, standing, rules)) if account.printed else []
    yield from wrong_schedule
    yield from _system(account, standing, differences)
    if (differences or wrong_schedule) and (setting := explaining_setting(facts, standing, rules)):
        message = f"The system's figures are right under another convention: {setting}."
        yield Finding(SETTING_EXPLAINS, setting, "info", message)
    if standing.verdict in LATE_STANDINGS:
        yield from _lateness(account, standing)


def _allocation(facts: AccountFacts, standing: Standing) -> Iterator[Finding]:
    """Misapplied receipts. Those after a removed one are its consequence, and only noted."""
    ledger = facts.ledger
    first_removed = min(ledger.removed, default=len(ledger.entries))

    def moves(rows: Sequence[int]) -> str:
        named = [
            f"{ledger.entries[row].id} pays {standing.misapplied[row].name}, "
            f"not {item_name(ledger.entries[row].applied_to or 0)}"
            for row in rows[:_MOST_NAMED]
        ]
        more = f"; and {len(rows) - _MOST_NAMED} more" if len(rows) > _MOST_NAMED else ""
        return "; ".join(named) + more

    if rows := [row for row in standing.misapplied if row <= first_removed]:
        message = f"Money settles the oldest unpaid item first: {moves(rows)}."
        evidence = tuple(ledger.entries[row].cite() for row in rows)
        yield Finding("misapplied", "A-4", "action", message, evidence)
    if rows := [row for row in standing.misapplied if row > first_removed]:
        message = f"As a consequence, later money settles earlier items: {moves(rows)}."
        evidence = tuple(ledger.entries[row].cite() for row in rows)
        yield Finding("later_rows_shift", "A-4", "info", message, evidence)


def _supplied_schedule(facts: AccountFacts) -> Iterator[Finding]:
    account = facts.account
    money, terms = account.money, account.terms
    if not facts.changes.in_force and terms.contract_total is not None:
        total = sum(row.item.amount for row in account.supplied) + (terms.down_payment or 0)
        if total != terms.contract_total:
            message = (
                f"The schedule and down payment come to {money(total)} and the contract to "
                f"{money(terms.contract_total)}, {money(abs(total - terms.contract_total))} apart."
            )
            evidence = account.place.cite("contract_total")
            yield Finding("schedule_total", "A-2", "action", message, evidence)


def _printed_schedule(account: Account, standing: Standing, rules: PlanRules) -> Iterator[Finding]:
    """A printed schedule that matches neither the original terms nor those now in force."""
    printed = account.printed
    if printed is None or not misprinted(account, standing.items):
        return
    as_set = schedule_of(account._replace(terms=account.terms._replace(ended_on=None)), rules)
    if wrong := misprinted(account, as_set):

        def first(items: Sequence[tuple[date, int]]) -> str:
            due, amount = items[wrong[0]] if wrong[0] < len(items) else (None, None)
            return amount_on(account, amount, due)

        message = (
            f"The system's schedule differs from the terms in {counted(len(wrong), 'row')}. The "
            f"first has {first(printed.items)}; the terms give {first(as_printed(as_set))}."
        )
        lines = (printed.lines[at] for at in wrong if at < len(printed.lines))
        evidence = tuple(map(printed.source.cite, lines))
        yield Finding("schedule_differs", "A-2", "action", message, evidence)


def _system(
    account: Account, standing: Standing, differences: Mapping[str, str]
) -> Iterator[Finding]:
    system = account.system
    if system is None:
        return
    if differences:
        message = f"The system shows {'; '.join(differences.values())}."
        yield Finding("system_differs", None, "action", message, system.place.cite(*differences))
        if shows_late(system, standing) and standing.verdict not in LATE_STANDINGS:
            message = "The system has this account as late, and it has paid what has fallen due."
            evidence = system.place.cite("system_arrears", "system_status")
            yield Finding(LATE_IN_SYSTEM_ONLY, "A-7", "action", message, evidence)
    if system.status and system.meaning is None:
        message = f'The status "{system.status}" is not compared. --map can give its meaning.'
        evidence = system.place.cite("system_status")
        yield Finding("status_not_compared", None, "info", message, evidence)


def _lateness(account: Account, standing: Standing) -> Iterator[Finding]:
    terms, system, money = account.terms, account.system, account.money
    severity: Severity = "info" if system is not None and shows_late(system, standing) else "action"
    yield Finding(
        "late",
        _RULES[standing.verdict],
        severity,
        f"{money(standing.arrears)} of the {money(standing.due)} due by {account.as_at} is unpaid, "
        f"{counted(standing.days_past_due, 'day')} past due.",
    )
    lacking = {}
    if terms.lapse_threshold is None:
        lacking["lapse threshold"] = LAPSED
    if not terms.has_fee and standing.verdict == IN_ARREARS:
        lacking["late fee"] = FEE_DUE
    if lacking:
        message = (
            f"The plan states no {listed(lacking, 'or')}, "
            f"so it cannot be {listed(lacking.values(), 'or')}."
        )
        yield Finding("terms_missing", None, "info", message)
