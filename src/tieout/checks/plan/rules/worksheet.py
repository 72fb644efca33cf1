"""The evidence, working and tables behind an account's figures."""

from collections import defaultdict
from collections.abc import Container, Iterator
from datetime import date
from functools import cache

from tieout.checks.plan.read.codes import AHEAD, FEE_DUE, IN_ARREARS, LAPSED, LATE_STANDINGS
from tieout.checks.plan.records import (
    BALLOON,
    CREDIT,
    DOWN_PAYMENT,
    FEE,
    FEE_ITEM,
    PAYOFF,
    REFUND,
    REVERSAL,
    SETTLED,
    Account,
)
from tieout.checks.plan.rules import loans
from tieout.checks.plan.rules.comparison import amount_on
from tieout.checks.plan.rules.facts import AccountFacts
from tieout.checks.plan.rules.ledger import SettledLedger
from tieout.checks.plan.rules.standing import Standing
from tieout.core.evidence import Evidence
from tieout.core.money import in_currency
from tieout.core.results import Cell, Row, Section
from tieout.core.words import counted

BESIDE_SYSTEM = "Standing"

_SCHEDULE_TERMS = ("contract_total", "down_payment", "instalments", "cadence", "first_due")
_SYSTEM_FIELDS = ("system_paid_to_date", "system_arrears", "system_status", "system_balance")
_LABELS = {DOWN_PAYMENT: "Down", FEE_ITEM: "Fee", BALLOON: "Balloon", PAYOFF: "Payoff"}
_REMOVED_BY = {"bank": "the bank's file", "note": "a note", "repeat": "a repeat"}
_MOST_SPELT_OUT = 3


def evidence_of(
    facts: AccountFacts, standing: Standing | None, cited: list[int]
) -> dict[str, tuple[Evidence, ...]]:
    account, ledger = facts.account, facts.ledger
    place, system = account.place, account.system
    moved = [
        entry.cite()
        for entry, kept in zip(ledger.entries, ledger.kept, strict=True)
        if kept or entry.state in (REFUND, REVERSAL)
    ]
    opening = place.cite() if account.opening_paid else ()
    amendments = facts.changes.amendments
    evidence = {
        "paid_to_date": (*opening, *moved),
        "cites": tuple(ledger.entries[row].cite() for row in cited),
        "amendment": amendments[-1].evidence if amendments else (),
        "amendments": tuple(item for amendment in amendments for item in amendment.evidence),
        "late_fee": () if account.terms.late_fee is None else place.cite("late_fee"),
    }
    if account.payer_name:
        evidence["payer_name"] = place.cite("payer_name")
    if (last := ledger.last_paid) is not None:
        evidence["last_paid_on"] = (ledger.entries[last].cite(),)
    if ledger.credits or ledger.noted_credit:
        noted = (item for _, question in facts.noted_credits for item in question.evidence)
        evidence["credited"] = (*(ledger.entries[row].cite() for row in ledger.credits), *noted)
    if account.terms.ended_on is not None:
        ended_by = facts.changes.ended_by
        evidence["ended_on"] = ended_by.evidence if ended_by else place.cite("ended_on")
    if standing is not None:
        evidence["arrears"] = evidence["next_due_amount"] = place.cite(*_SCHEDULE_TERMS)
        evidence["verdict"] = place.cite("grace_days", "lapse_threshold", "cure_days")
    if system is not None:
        evidence["system_agrees"] = system.place.cite(*_SYSTEM_FIELDS, "next_due")
        stated = (system.paid, system.arrears, system.status or None, system.balance)
        for name, value in zip(_SYSTEM_FIELDS, stated, strict=True):
            evidence[name] = () if value is None else system.place.cite(name)
    return {name: items for name, items in evidence.items() if items}


def working_of(facts: AccountFacts, standing: Standing | None) -> dict[str, str]:
    account = facts.account
    credited = "discounts, aid and write-offs"
    if standing is None:
        return {"verdict": "not given: see the findings", "credited": credited}
    money, item = account.money, standing.next_item
    met = standing.due - standing.arrears
    working = {
        "paid_to_date": _paid(account, facts.ledger),
        "arrears": f"{money(standing.due)} due - {money(met)} paid"
        + (" towards it" if met != standing.paid else ""),
        "days_past_due": "no arrears",
        "next_due_amount": "every item is covered",
        "next_due_date": "every item is covered",
        "verdict": _verdict(account, standing),
        "credited": credited,
    }
    if standing.balance is not None:
        whole = sum(item.amount for item in standing.items)
        working["balance"] = f"{money(whole)} in all - {money(whole - standing.balance)} settled"
    if item is not None:
        paid = item.amount - (standing.next_amount or 0)
        working["next_due_amount"] = f"{item.name}: {money(item.amount)} - {money(paid)} paid"
        working["next_due_date"] = f"{item.name} is the first that is not covered"
        if standing.verdict in LATE_STANDINGS:
            working["days_past_due"] = f"{item.due} to {account.as_at}"
        elif standing.arrears:
            working["days_past_due"] = "the arrears are within the tolerance"
    return working


def _paid(account: Account, ledger: SettledLedger) -> str:
    money = account.money
    restored = sum(min(back.amount, ledger.kept[row]) for row, back in ledger.restored.items())
    removed = ledger.posted + restored - (sum(ledger.kept) - ledger.excess)
    parts = [f"{money(account.opening_paid)} opening +"] if account.opening_paid else []
    parts.append(f"{money(ledger.posted)} on the ledger")
    parts += [f"- {money(removed)} removed"] if removed else []
    parts += [f"+ {money(restored)} that came back"] if restored else []
    return " ".join(parts)


def _verdict(account: Account, standing: Standing) -> str:
    terms, money = account.terms, account.money
    arrears, days = money(standing.arrears), counted(standing.days_past_due, "day")
    if standing.verdict == LAPSED:
        return (
            f"PS-1: {arrears} reaches the threshold of {money(terms.lapse_threshold or 0)}, "
            f"and {days} exceeds the cure window of {terms.cure_days or 0}"
        )
    if standing.verdict == FEE_DUE:
        return f"PS-2: {arrears} is unpaid, and {days} exceeds the grace of {terms.grace_days or 0}"
    if standing.verdict == IN_ARREARS:
        return f"PS-3: {arrears} is unpaid, {days} past due"
    rule = "PS-4" if standing.verdict == AHEAD else "PS-5"
    credited = f" and {money(standing.credited)} credited" if standing.credited else ""
    return f"{rule}: {money(standing.paid)} paid{credited} against {money(standing.due)} due"


def sections_of(
    facts: AccountFacts, standing: Standing | None, differences: Container[str]
) -> tuple[Section, ...]:
    sections = [_receipts(facts, standing)]
    if standing is not None:
        sections.insert(0, _schedule(facts, standing))
        if facts.account.system is not None:
            rows = tuple(_beside_system(facts.account, standing, differences))
            sections.insert(0, Section(BESIDE_SYSTEM, ("", "System", "Recomputed", "Gap"), rows))
    return tuple(section for section in sections if section.rows)


def _beside_system(
    account: Account, standing: Standing, differences: Container[str]
) -> Iterator[Row]:
    system, money = account.system, account.money
    if system is None:
        return
    for label, name, theirs, ours in (
        ("Paid to date", "system_paid_to_date", system.paid, standing.paid),
        ("Arrears", "system_arrears", system.arrears, standing.arrears),
        ("Balance", "system_balance", system.balance, standing.balance),
    ):
        if theirs is not None:
            ours = standing.arrears if ours is None else ours
            gap = money(theirs - ours) if name in differences else None
            yield Row((label, money(theirs), money(ours), gap), system.place.cite(name))
    if system.next_due is not None:
        held = amount_on(account, system.next_amount, system.next_due)
        recomputed = amount_on(account, standing.next_amount, standing.next_due)
        yield Row(("Next due", held, recomputed, None), system.place.cite("next_due"))
    if system.status:
        cells = ("Status", system.status, standing.verdict, None)
        yield Row(cells, system.place.cite("system_status"))


def _schedule(facts: AccountFacts, standing: Standing) -> Section:
    account = facts.account
    money, terms = account.money, account.terms
    stated = {
        (row.item.due, row.item.amount): (row.source.cite(row.line),) for row in account.supplied
    }
    if printed := account.printed:
        for due_and_amount, line in zip(printed.items, printed.lines, strict=True):
            stated.setdefault(due_and_amount, (printed.source.cite(line),))
    rows = []
    as_at, is_endless = account.as_at, standing.balance is None and terms.has_no_end
    last_shown = max(as_at, standing.next_due or as_at) if is_endless else date.max
    currency = account.currency
    for item, unpaid in zip(standing.items, standing.unpaid, strict=True):
        due, amount = item.due, item.amount
        if due > last_shown:
            break
        state = "paid" if not unpaid else "unpaid" if due <= as_at else "not yet due"
        whole = in_currency(amount, currency)
        paid = in_currency(amount - unpaid, currency) if unpaid else whole
        cited = stated.get((due, amount), ()) if stated else ()
        rows.append(Row((_label(item.number), due, whole, paid, state), cited))
    changes = len(facts.changes.in_force)
    changed = f", with {counted(changes, 'change')} applied" if changes else ""
    ended = f" Nothing falls due after {terms.ended_on}." if terms.ended_on else ""
    columns: tuple[str, ...] = ("Item", "Due", "Amount", "Paid", "State")
    if terms.is_loan and not (account.supplied or changes):
        columns = (*columns, "Interest", "Principal left")
        table = loans.amortised(terms, [i.amount for i in standing.items if i.number > 0])
        for at, item in enumerate(standing.items):
            row = next(table) if item.number > 0 else None
            split = (money(row.interest), money(max(row.owing, 0))) if row else (None, None)
            rows[at] = rows[at]._replace(cells=(*rows[at].cells, *split))
    return Section("Schedule in force", columns, tuple(rows), f"{_basis(account)}{changed}.{ended}")


def _basis(account: Account) -> str:
    terms, money = account.terms, account.money
    if account.supplied:
        return "As the schedule table gives it"
    count = counted(terms.instalments, "instalment") if terms.instalments else "instalments"
    each = f" of {money(terms.instalment_amount)}" if terms.instalment_amount else ""
    whole = ""
    if terms.is_loan:
        whole = f"{money(terms.principal or 0)} at {terms.apr}% a year in "
    elif terms.contract_total is not None:
        whole = f"{money(terms.spread)} in "
    elif terms.has_no_end:
        count = "Dues"
    return f"{whole}{count}{each}, {terms.cadence} from {terms.first_due}"


def _receipts(facts: AccountFacts, standing: Standing | None) -> Section:
    account, ledger = facts.account, facts.ledger
    money = account.money
    reached = defaultdict(list)
    for row, item, _ in standing.shares if standing else ():
        reached[row].append(_label(item.number))
    rows = []
    if account.opening_paid:
        paid = money(account.opening_paid)
        cells: tuple[Cell, ...] = ("Opening", account.opening_date, paid, paid, _span(reached[-1]))
        rows.append(Row(cells, account.place.cite()))
    for row, (entry, kept) in enumerate(zip(ledger.entries, ledger.kept, strict=True)):
        went = _span(reached[row]) or ("surplus" if standing and kept else "")
        if remark := _remark(account, ledger, row):
            went = f"{went}; {remark}" if went else remark
        amount = in_currency(entry.amount, account.currency)
        counted_as = in_currency(ledger.credits.get(row, kept), account.currency)
        rows.append(Row((entry.id, entry.day, amount, counted_as, went), (entry.cite(),)))
    columns = ("Receipt", "Received", "Amount", "Counted", "Went to")
    return Section("Where each receipt went", columns, tuple(rows))


def _remark(account: Account, ledger: SettledLedger, row: int) -> str:
    entry = ledger.entries[row]
    if row in ledger.removed:
        part = "part " if ledger.kept[row] else ""
        return f"{part}removed: {_REMOVED_BY[ledger.removed[row].cause]}"
    if row in ledger.restored:
        return "came back"
    if entry.day > account.as_at:
        return "after the as-at date"
    if account.opening_date and entry.day < account.opening_date:
        return "in the opening figure"
    if entry.state == SETTLED:
        taken = ledger.taken_back.get(row)
        if entry.other_parts and not taken:
            return f"{account.money(entry.other_parts)} to fees or escrow"
        return f"{account.money(taken)} taken back" if taken else ""
    if entry.state == CREDIT:
        return "a credit, not money" if entry.amount > 0 else "undoes a credit"
    if entry.state in (REFUND, REVERSAL):
        return "takes money back"
    return "a fee" if entry.state == FEE else f"not money: {entry.status}"


@cache
def _label(number: int) -> str:
    return str(number) if number > 0 else _LABELS[number]


def _span(labels: list[str]) -> str:
    return f"{labels[0]} to {labels[-1]}" if len(labels) > _MOST_SPELT_OUT else ", ".join(labels)
