"""How the system's standing and schedule differ from the recomputed ones, and what explains it."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import zip_longest

from tieout.checks.plan.read.codes import (
    AHEAD,
    CURRENT,
    ENDED,
    FEE_DUE,
    LAPSED,
    LATE,
    LATE_STANDINGS,
    NOT_LATE,
    PAID_OFF,
)
from tieout.checks.plan.records import FEE, Account, DueItem, SystemStanding
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules import loans
from tieout.checks.plan.rules.amounts import setting_in_units
from tieout.checks.plan.rules.facts import AccountFacts
from tieout.checks.plan.rules.schedule import schedule_of
from tieout.checks.plan.rules.standing import Standing
from tieout.core.dates import SHORTEST_MONTH
from tieout.core.money import digits_of

# Arrears of up to this many whole units, which the system leaves out, suggest a tolerance.
_SMALL_BALANCES = (1, 5)


def standing_differences(account: Account, standing: Standing, rules: PlanRules) -> dict[str, str]:
    """How each of the system's figures differs from ours, in words, by the field's name."""
    system = account.system
    if system is None:
        return {}
    found = {}
    if system.paid is not None and not paid_agrees(system, standing.paid, standing.credited):
        found["system_paid_to_date"] = _gap("paid to date", system.paid, standing.paid, account)
    if system.arrears is not None and system.arrears != standing.arrears:
        tolerance = setting_in_units(rules.tolerance, account)
        if not tolerance or max(system.arrears, standing.arrears) > tolerance:
            found["system_arrears"] = _gap("arrears", system.arrears, standing.arrears, account)
    if system.balance is not None and not _balance_agrees(system.balance, account, standing, rules):
        ours_now = comparable_balance(standing, rules)
        found["system_balance"] = _gap("a balance of", system.balance, ours_now, account)
    next_due = (system.next_amount, system.next_due)
    if system.next_due is not None and next_due != (standing.next_amount, standing.next_due):
        theirs = amount_on(account, system.next_amount, system.next_due)
        ours = amount_on(account, standing.next_amount, standing.next_due)
        found["next_due"] = f"next due {theirs}, recomputed {ours}"
    if not _status_agrees(system, standing, account, rules):
        left = standing.balance if system.meaning == PAID_OFF else None
        to_pay = f" with {account.money(left)} to pay" if left else ""
        found["system_status"] = f"status {system.status}, recomputed {standing.verdict}{to_pay}"
    return found


def paid_agrees(system: SystemStanding, paid: int, credited: int) -> bool:
    """Whether the system's paid to date is ours. Some systems count credits as paid."""
    return system.paid in (None, paid, paid + credited)


def comparable_balance(standing: Standing, rules: PlanRules) -> int:
    """Our figure for the system's balance. For dues with no end, that is the arrears."""
    if standing.balance is None or rules.system_balance_is == "due_now":
        return standing.arrears
    return standing.balance


def _balance_agrees(theirs: int, account: Account, standing: Standing, rules: PlanRules) -> bool:
    """Whether the system's balance is ours, in any of the ways that systems show one.

    A system may add its unpaid fees, show a surplus as negative, or show a loan's principal.
    """
    ours, terms = comparable_balance(standing, rules), account.terms
    if theirs == ours or (terms.unworkable and not account.supplied):
        return True
    if terms.has_no_end or (account.system and account.system.balance_may_be_due):
        settled_now = standing.due - standing.paid - standing.credited
        if theirs in (standing.arrears, settled_now):
            return True
    settled = standing.paid + standing.credited
    to_pay = sum(item.amount for item in standing.items)
    net = (to_pay if ours == standing.balance else standing.due) - settled
    rows = [entry for entry in account.entries if entry.day <= account.as_at]
    fees = sum(entry.amount if entry.state == FEE else -entry.other_parts for entry in rows)
    if theirs in (net, ours + max(fees, 0), net + max(fees, 0)):
        return True
    if not (terms.apr and terms.principal):
        return False
    instalments = [item for item in standing.items if item.number > 0]
    due = sum(item.due <= account.as_at for item in instalments)
    amounts = [item.amount for item in instalments]
    return loans.is_principal(theirs, terms, amounts, due, settled - (terms.down_payment or 0))


def amount_on(account: Account, amount: int | None, due: date | None) -> str:
    return "nothing" if amount is None else f"{account.money(amount)} on {due}"


def shows_late(system: SystemStanding, standing: Standing) -> bool:
    """Whether the system has the account as late, by its arrears, balance or status."""
    is_due_now = system.balance_may_be_due or standing.balance is None
    shows_arrears = is_due_now and system.balance == standing.arrears > 0
    return bool(system.arrears) or shows_arrears or system.meaning in LATE_STANDINGS


def as_printed(items: Sequence[DueItem]) -> list[tuple[date, int]]:
    return [(item.due, item.amount) for item in items]


def misprinted(account: Account, items: Sequence[DueItem]) -> list[int]:
    """The positions at which the system's schedule is not this one."""
    if account.printed is None or account.printed.items == (ours := as_printed(items)):
        return []
    pairs = enumerate(zip_longest(account.printed.items, ours))
    return [position for position, (theirs, own) in pairs if theirs != own]


def explaining_setting(facts: AccountFacts, standing: Standing, rules: PlanRules) -> str | None:
    """The convention under which the system would be right, as `--set` takes it."""
    account = facts.account
    if account.system and not paid_agrees(account.system, standing.paid, standing.credited):
        return None
    for settings in _conventions(account, standing, rules):
        if all(getattr(rules, key) == value for key, value in settings.items()):
            continue
        other = rules.model_copy(update=settings)
        if account.printed and misprinted(account, schedule_of(account, other)):
            continue
        if not standing_differences(account, facts.standing(other), other):
            return " ".join(f"--set plan.{k}={str(v).lower()}" for k, v in settings.items())
    return None


def _conventions(
    account: Account, standing: Standing, rules: PlanRules
) -> Iterator[Mapping[str, object]]:
    """The other conventions that could bear on this account."""
    terms = account.terms
    if any(item.due == account.as_at for item in standing.items):
        yield {"due_today_is_arrears": not rules.due_today_is_arrears}
    if any(entry.state == FEE for entry in account.entries):
        yield {"receipts_pay_fees": not rules.receipts_pay_fees}
    if standing.misapplied or rules.payer_may_direct:
        yield {"payer_may_direct": not rules.payer_may_direct}
    if terms.cadence.months and terms.first_due.day >= SHORTEST_MONTH:
        yield from ({"month_end": way} for way in ("keep_day", "last_day", "drift"))
    if terms.balloon:
        yield from ({"balloon_falls": way} for way in ("with_last", "after_last"))
    if account.system is not None and account.system.balance is not None:
        yield from ({"system_balance_is": way} for way in ("all_to_pay", "due_now"))
    if terms.is_loan:
        yield from ({"loan_rounding": way} for way in ("nearest", "down", "up"))
    whole_unit = 10 ** digits_of(account.currency)
    # Rounding moves each instalment by less than one whole unit.
    reach = (terms.instalments or 1) * whole_unit
    theirs = account.system.arrears if account.system else None
    is_close = theirs is None or abs(theirs - standing.arrears) < reach
    if is_close and not terms.instalment_amount and terms.spread % reach:
        for unit in (Decimal(0), Decimal(1)):
            sized = {} if unit == rules.rounding_unit else {"rounding_unit": unit}
            yield from ({"rounding": way, **sized} for way in ("nearest", "down", "up"))
    for limit in _SMALL_BALANCES:
        if 0 < standing.arrears <= limit * whole_unit:
            yield {"tolerance": Decimal(limit)}


def _status_agrees(
    system: SystemStanding, standing: Standing, account: Account, rules: PlanRules
) -> bool:
    terms, meaning, verdict = account.terms, system.meaning, standing.verdict
    if (meaning, verdict) == (AHEAD, CURRENT):
        # The odd cents of a rounded payment, or a surplus on a plan that has ended.
        due = sum(item.amount for item in standing.items if item.due <= account.as_at)
        return standing.paid + standing.credited > due + setting_in_units(rules.tolerance, account)
    if meaning == PAID_OFF:
        # A loan that is repaid early saves the interest that its balance still holds.
        is_left = (standing.balance or 0) > setting_in_units(rules.tolerance, account)
        return verdict not in LATE_STANDINGS and not (is_left and not terms.is_loan)
    lacks_terms = (meaning == LAPSED and terms.lapse_threshold is None) or (
        meaning == FEE_DUE and not terms.has_fee
    )
    if lacks_terms or meaning in (LATE, NOT_LATE):
        return (meaning in LATE_STANDINGS) == (verdict in LATE_STANDINGS)
    return meaning in (None, ENDED, verdict)


def _gap(what: str, theirs: int, ours: int, account: Account) -> str:
    way = "overstated" if theirs > ours else "understated"
    money = account.money
    return (
        f"{what} {money(theirs)}, recomputed {money(ours)} ({way} by {money(abs(theirs - ours))})"
    )
