"""Invented accounts as reconciliation files, or as a servicer's tables."""

from collections.abc import Iterator
from textwrap import wrap

from tieout.evaluate.samples.accounts import SampleAccount, invent_accounts
from tieout.evaluate.samples.dice import Dice
from tieout.evaluate.samples.parts import Sample, csv_file, money, text_file

_RULE = "=" * 78
_NOTE_WIDTH = 100


def plan_texts(dice: Dice, count: int) -> Sample:
    accounts = {f"account-{a.number:04}.txt": a for a in invent_accounts(dice, count)}
    return Sample(
        {name: text_file(_lines(account)) for name, account in accounts.items()},
        [{"file": name, "family": a.family, "fields": a.fields} for name, a in accounts.items()],
    )


def plan_tables(dice: Dice, count: int) -> Sample:
    accounts = invent_accounts(dice, count)
    tables: dict[str, list[dict[str, object]]] = {
        "plans.csv": [_plan_row(account) for account in accounts],
        "receipts.csv": [row for account in accounts for row in _receipt_rows(account)],
        "notes.csv": [{"plan_id": a.id, "note": note} for a in accounts for note in a.notes],
    }
    return Sample(
        {name: csv_file(rows) for name, rows in tables.items() if rows},
        [{"key": f"plan:account:{a.id}", "family": a.family, "fields": a.fields} for a in accounts],
    )


def _lines(account: SampleAccount) -> Iterator[str]:
    terms, system = account.terms, account.system
    yield _RULE
    yield f"{'INSTALMENT PLAN RECONCILIATION FILE':<59}IPR-{account.number:04}"
    yield f"Account: ACC-{account.number:04} - Tanpit Lane Joinery (invented)"
    yield f"Plan: {account.id}   fitted kitchen   As at: {account.as_at}   Procedure: IPR-2026"
    yield from (_RULE, "", "PLAN TERMS AS SIGNED")
    yield _term("contract total", money(terms.total))
    yield _term("down payment", money(terms.down), f"due {terms.down_due}")
    yield _term("instalments", terms.instalments, f"{terms.cadence} from {terms.first_due}")
    yield _term("grace period", terms.grace_days, "days")
    yield _term("late fee", money(terms.late_fee))
    yield _term("lapse threshold", money(terms.lapse_threshold))
    yield _term("cure window", terms.cure_days, "days")
    yield from ("", "SCHEDULE AS SET", f"  {'INSTALMENT':<13}{'DUE DATE':<13}{'AMOUNT':>12}")
    for item in terms.schedule():
        yield f"  {item.label:<13}{item.due!s:<13}{money(item.amount):>12}"
    yield from ("", "RECEIPTS LEDGER AS POSTED BY THE SERVICING SYSTEM")
    yield _ledger_row("RECEIPT", "RECEIVED", "AMOUNT", "METHOD", "STATUS", "APPLIED TO", "MEMO")
    for e in account.entries:
        yield _ledger_row(
            e.id, str(e.received), money(e.amount), e.method, e.status, e.applied_to, e.memo
        )
        yield from _wrapped(e.note, "      NOTE: ", " " * 12)
    yield from ("", "ACCOUNT STANDING AS THE SYSTEM HOLDS IT")
    yield f"  {'paid to date':<19}{money(system.paid):>12}"
    if system.next_due:
        yield f"  {'next due':<19}{money(system.next_due.amount):>12}   on {system.next_due.due}"
    yield f"  {'arrears':<19}{money(system.arrears):>12}"
    yield f"  {'status':<19}{system.verdict:>12}"
    yield from ("", "ACCOUNT NOTES")
    for note in account.notes:
        yield from _wrapped(note, "  ", "    ")
    yield from ("", _RULE)


def _term(name: str, value: object, after: str = "") -> str:
    return f"  {name:<29}{value!s:>12}   {after}"


def _ledger_row(*cells: str) -> str:
    return "  {:<11}{:<13}{:>12}  {:<14}{:<10}{:<12}{}".format(*cells)


def _wrapped(note: str, first: str, later: str) -> list[str]:
    return wrap(
        note, _NOTE_WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False
    )


def _plan_row(account: SampleAccount) -> dict[str, object]:
    terms, system = account.terms, account.system
    return {
        "plan_id": account.id,
        "contract_total": money(terms.total),
        "down_payment": money(terms.down),
        "down_due": terms.down_due,
        "instalments": terms.instalments,
        "cadence": terms.cadence,
        "first_due": terms.first_due,
        "grace_days": terms.grace_days,
        "late_fee": money(terms.late_fee),
        "lapse_threshold": money(terms.lapse_threshold),
        "cure_days": terms.cure_days,
        "as_at": account.as_at,
        "system_paid_to_date": money(system.paid),
        "system_arrears": money(system.arrears),
        "system_status": system.verdict,
    }


def _receipt_rows(account: SampleAccount) -> Iterator[dict[str, object]]:
    for entry in account.entries:
        yield {
            "receipt_id": entry.id,
            "plan_id": account.id,
            "received": entry.received,
            "amount": money(entry.amount),
            "method": entry.method,
            "status": entry.status,
            "applied_to": entry.applied_to.strip("-"),
            "memo": entry.memo,
            "note": entry.note,
        }
