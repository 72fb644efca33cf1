"""One account's part of the month-end proof: the month's movements, and its arrears by age."""

from collections.abc import Callable
from datetime import date

from tieout.checks.plan.records import CREDIT, REVERSED, SETTLED
from tieout.checks.plan.rules.facts import AccountFacts
from tieout.checks.plan.rules.standing import Standing
from tieout.core.dates import ONE_DAY
from tieout.core.results import Row, Section

MONTH = "The month"
MOVEMENTS = ("Opening", "Due", "Received", "Returned", "Credited", "Closing")
TIED = "Tied to the files"
TIED_COLUMNS = ("Figure", "In the files", "Found", "Gap")
AGEING = "Owed, by age"
AGES = ("Up to 30 days", "31 to 60 days", "61 to 90 days", "Over 90 days")

_AGE_LIMITS = (30, 60, 90)
_NOTE = "Opening and closing are what has fallen due, less what is paid or credited."


def age_of(days: int) -> int:
    """The position in AGES of a debt that is so many days old."""
    return sum(days > most for most in _AGE_LIMITS)


def month_sections(
    facts: AccountFacts, standing: Standing | None, facts_on: Callable[[date], AccountFacts]
) -> tuple[Section, ...]:
    """The account's movements in the month up to its as-at date, and what it owes by age.

    `facts_on` gives the account's facts as at an earlier day.
    """
    if standing is None:
        return ()
    account, ledger = facts.account, facts.ledger
    as_at, money = account.as_at, account.money
    first = as_at.replace(day=1)
    due = due_before = received = 0
    for item in standing.items:
        if item.due < first:
            due_before += item.amount
        elif item.due <= as_at:
            due += item.amount
    counted_from = max(first, account.opening_date or first)
    is_plain = not (account.claims or ledger.removed or ledger.noted_credit)
    for entry in reversed(ledger.entries):
        if entry.day < counted_from:
            break
        if entry.day <= as_at:
            is_plain = is_plain and entry.state not in (REVERSED, CREDIT) and entry.amount >= 0
            if entry.amount > 0 and entry.state in (SETTLED, REVERSED):
                received += max(entry.amount - entry.other_parts, 0)
    paid_before, credited_before = standing.paid - received, standing.credited
    if not is_plain:
        then = facts_on(first - ONE_DAY).ledger
        paid_before = (account.opening_paid or 0) + sum(then.kept) - then.excess
        credited_before = sum(then.credits.values()) + then.noted_credit
    figures = (
        due_before - paid_before - credited_before,
        due,
        received,
        paid_before + received - standing.paid,
        standing.credited - credited_before,
        due_before + due - standing.paid - standing.credited,
    )
    month = Section(MONTH, MOVEMENTS, (Row(tuple(map(money, figures))),), _NOTE)
    if figures[-1] <= 0:
        return (month,)
    ages = [0] * len(AGES)
    for item, unpaid in zip(standing.items, standing.unpaid, strict=True):
        if unpaid and item.due <= as_at:
            ages[age_of((as_at - item.due).days)] += unpaid
    return month, Section(AGEING, AGES, (Row(tuple(map(money, ages))),))
