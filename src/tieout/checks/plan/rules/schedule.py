"""What falls due, and when (A-2, A-3, A-9)."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import lru_cache
from itertools import chain, count, dropwhile, islice

from tieout.checks.plan.records import (
    BALLOON,
    DOWN_PAYMENT,
    PAYOFF,
    SETTLED,
    Account,
    Amendment,
    Cadence,
    DueItem,
    Holiday,
    Terms,
)
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules import loans
from tieout.checks.plan.rules.amounts import instalment_amounts
from tieout.core.dates import add_months, days_in_month

_MID_MONTH, _LAST_DAY = 15, 31
# A plan that is paid in full is closed within about this many days of its last receipt.
_CLOSING_DAYS = 14


def schedule_of(
    account: Account, rules: PlanRules, changes: Sequence[Amendment | Holiday] = ()
) -> list[DueItem]:
    """The down payment, the instalments and the balloon, with the changes in date order."""
    terms = account.terms
    twin = _twin_day(account) if terms.cadence.twice_monthly else 0
    if account.supplied:
        items = [row.item for row in account.supplied]
    else:
        amounts = instalment_amounts(account, rules)
        # Rounded up to a power of two, so that plans of many lengths share their dates.
        enough = 1 << len(amounts).bit_length()
        dates = _due_dates(terms.first_due, terms.cadence, rules.month_end, twin, enough)
        items = _numbered(1, dates, amounts)
    if changes:
        items = _changed(items, changes, terms, rules, twin)
    if terms.balloon and not account.supplied:
        items.append(_balloon(items, terms, rules, twin))
    if terms.down_payment:
        items.insert(
            0, DueItem(DOWN_PAYMENT, terms.down_due or terms.first_due, terms.down_payment)
        )
    return _ended(items, account, terms.ended_on) if terms.ended_on else items


def _numbered(first: int, dates: Iterable[date], amounts: Iterable[int]) -> list[DueItem]:
    return list(map(DueItem, count(first), dates, amounts))


@lru_cache(maxsize=16_384)
def _due_dates(
    first: date, cadence: Cadence, month_end: str, twin: int, length: int
) -> tuple[date, ...]:
    return tuple(islice(_dates_from(first, cadence, month_end, twin), length))


def _dates_from(first: date, cadence: Cadence, month_end: str, twin: int) -> Iterator[date]:
    """The regular due dates, without end. `twin` is a twice-monthly plan's other day, or 0."""
    if twin:
        yield from _twice_monthly(first, twin)
    on_last_day = month_end == "last_day" and first.day == days_in_month(first)
    day = first
    for step in count(1):
        yield day
        if cadence.days:
            day += timedelta(cadence.days)
        elif month_end == "drift":
            day = add_months(day, cadence.months)
        else:
            day = add_months(first, step * cadence.months)
            day = day.replace(day=days_in_month(day)) if on_last_day else day


def _twice_monthly(first: date, twin: int) -> Iterator[date]:
    own = _LAST_DAY if first.day == days_in_month(first) else first.day
    for step in count():
        month = add_months(first.replace(day=1), step)
        days = (month.replace(day=min(day, days_in_month(month))) for day in sorted((own, twin)))
        yield from (day for day in days if day >= first)


def _twin_day(account: Account) -> int:
    """The other due day of a twice-monthly plan.

    The 1st goes with the 15th. The 15th goes with the last day, unless receipts show the 1st.
    """
    first = account.terms.first_due
    if named := account.terms.cadence.on_days:
        return max(named, key=lambda day: abs(day - first.day))
    if first.day == 1 or first.day == days_in_month(first):
        return _MID_MONTH
    if first.day != _MID_MONTH:
        return first.day + (_MID_MONTH if first.day < _MID_MONTH else -_MID_MONTH)
    days = [entry.day for entry in account.entries if entry.amount > 0]
    on_first = sum(day.day == 1 for day in days)
    return 1 if on_first > sum(day.day == days_in_month(day) for day in days) else _LAST_DAY


def _changed(
    items: list[DueItem],
    changes: Iterable[Amendment | Holiday],
    terms: Terms,
    rules: PlanRules,
    twin: int,
) -> list[DueItem]:
    anchor = terms.first_due
    for change in sorted(changes, key=lambda change: change.effective):
        kept = [item for item in items if item.due < change.effective]
        dates = _running_on(items, _dates_from(anchor, terms.cadence, rules.month_end, twin))
        if isinstance(change, Holiday):
            amounts = [item.amount for item in items[len(kept) :]]
            dates = dropwhile(change.last.__ge__, dates)
        else:
            amounts = [change.amount] * (change.instalments or max(len(items) - len(kept), 1))
            if rules.amendment_starts == "effective_date" and not twin:
                anchor = change.effective
                dates = _dates_from(anchor, terms.cadence, rules.month_end, twin)
            dates = dropwhile(change.effective.__gt__, dates)
        items = kept + _numbered(len(kept) + 1, dates, amounts)
    return items


def _running_on(items: Sequence[DueItem], regular: Iterator[date]) -> Iterator[date]:
    """The due dates that the plan has, and then its regular ones."""
    return chain((item.due for item in items), dropwhile(items[-1].due.__ge__, regular))


def _balloon(items: Sequence[DueItem], terms: Terms, rules: PlanRules, twin: int) -> DueItem:
    """The balloon, due with the last instalment or on the due date after it.

    A count of instalments that is one too many includes the balloon, on a date of its own.
    """
    due = items[-1].due
    if rules.balloon_falls == "after_last" or terms.instalments == len(items) + 1:
        regular = _dates_from(terms.first_due, terms.cadence, rules.month_end, twin)
        due = next(dropwhile(due.__ge__, regular))
    return DueItem(BALLOON, max(terms.balloon_due or due, items[-1].due), terms.balloon or 0)


def _ended(items: list[DueItem], account: Account, end: date) -> list[DueItem]:
    """The items due by the plan's end, and a payoff if it is a loan or was paid in full."""
    terms = account.terms
    kept = [item for item in items if item.due <= end]
    if len(kept) == len(items):
        return items
    received = [e for e in account.entries if e.state == SETTLED and e.day <= account.as_at]
    paid = (account.opening_paid or 0) + sum(e.amount - e.other_parts for e in received)
    beyond = paid - sum(item.amount for item in kept)
    if terms.is_loan:
        # Ending a loan does not forgive it. The payoff may carry interest up to its own day.
        owing = loans.owing_after(terms, [item.amount for item in kept if item.number > 0])
        is_payoff = owing <= beyond <= owing + loans.interest_on(owing, terms)
        return [*kept, DueItem(PAYOFF, end, beyond if is_payoff else owing)]
    is_paid_off = (
        beyond == sum(item.amount for item in items[len(kept) :])
        and bool(received)
        and abs((end - received[-1].day).days) <= _CLOSING_DAYS
    )
    return [*kept, DueItem(PAYOFF, end, beyond)] if is_paid_off else kept
