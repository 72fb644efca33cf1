"""Rows of a book that belong to no plan in it."""

from tieout.checks.plan.read.book import Book
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.ledger import net_posted
from tieout.core.errors import Unreadable
from tieout.core.money import in_currency
from tieout.core.results import Finding, Result, unreadable
from tieout.core.words import counted, listed

_NO_ID = "(no plan id)"
_MOST_CITED = 50


def stray_result(book: Book, key: str, rules: PlanRules) -> Result:
    """The result for a plan id that the plans table lacks."""
    plan_id = book.plan_id(key) or _NO_ID
    try:
        return _stray(book, key, plan_id, rules)
    except Unreadable as error:
        where = {"check": "plan", "kind": "orphan", "key": f"plan:orphan:{plan_id}"}
        return unreadable(error, book.sources(key), id=plan_id, **where)


def _stray(book: Book, key: str, plan_id: str, rules: PlanRules) -> Result:
    indexes = book.holding(key)
    currency = book.receipts.currency(key)
    entries = book.entries(key, currency)
    amount = in_currency(net_posted(entries), currency)
    rows = listed(
        f"{counted(len(index.rows[key]), 'row')} of {index.table.spec.label}" for index in indexes
    )
    evidence = tuple(
        index.table.cite(row) for index in indexes for row in index.rows[key][:_MOST_CITED]
    )
    whose = f"{plan_id}, which the plans table lacks" if key else "no plan"
    worth = f" The receipts come to {amount}." if entries else ""
    return Result(
        check="plan",
        kind="orphan",
        id=plan_id,
        key=f"plan:orphan:{plan_id}",
        sources=book.sources(key),
        headline=f"No such plan, for {rows}",
        currency=currency,
        rulebook=rules.stamp,
        fields={"receipt_ids": [entry.id for entry in entries], "amount": amount},
        evidence={"receipt_ids": evidence, "amount": evidence},
        findings=(
            Finding("no_plan", None, "action", f"Found {rows} for {whose}.{worth}", evidence),
        ),
        at_stake=amount,
    )
