"""How much each instalment is, for every kind of contract (A-2, A-8)."""

from decimal import Decimal

from tieout.checks.plan.records import Account, Terms
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules import loans
from tieout.checks.plan.rules.ledger import net_posted
from tieout.core import limits
from tieout.core.money import digits_of

# Dues with no end are listed this far ahead, so that there is always a next one.
_SPARE_DUES = 3


def setting_in_units(amount: Decimal, account: Account) -> int:
    """A rulebook's amount in the account's minor units, rounded down."""
    return int(amount.scaleb(digits_of(account.currency))) if amount else 0


def instalment_amounts(account: Account, rules: PlanRules) -> list[int]:
    """Each instalment's amount, in order, without the down payment and the balloon."""
    terms = account.terms
    count, each = terms.instalments, terms.instalment_amount
    if terms.is_loan:
        received = {entry.amount - entry.other_parts for entry in account.entries}
        amounts = loans.payments(terms, loans.level_payment(terms, rules.loan_rounding, received))
        # Each period's interest may be rounded the other way, and the last payment shows it.
        paid = (account.opening_paid or 0) + net_posted(account.entries)
        short = sum(amounts) + (terms.down_payment or 0) + (terms.balloon or 0) - paid
        amounts[-1] -= short if 0 < short <= min(len(amounts), amounts[-1]) else 0
        return amounts
    if terms.contract_total is None:
        return [each or 0] * (count or _dues_ahead(account))
    spread = terms.spread
    if each:
        whole, rest = divmod(spread, each)
        if count and whole >= count:
            whole, rest = count - 1, spread - each * (count - 1)
        return [each] * whole + [rest] * bool(rest or not whole)
    count, unit = count or 1, setting_in_units(rules.rounding_unit, account) or 1
    step = count * unit
    lift = {"down": 0, "nearest": step // 2, "up": step - 1}[rules.rounding]
    each = (spread + lift) // step * unit
    # Rounding up may use the balance before the last instalment.
    whole = min(count - 1, spread // each) if each else count - 1
    return [each] * whole + [spread - each * whole] + [0] * (count - 1 - whole)


def _dues_ahead(account: Account) -> int:
    """Enough dues to pass the as-at date, the plan's end, and all the money that has come."""
    terms = account.terms
    days = (max(account.as_at, terms.ended_on or account.as_at) - terms.first_due).days
    money = (account.opening_paid or 0) + sum(max(entry.amount, 0) for entry in account.entries)
    prepaid = min(money // (terms.instalment_amount or 1), limits.INSTALMENTS)
    return max(days // terms.cadence.length, prepaid) + _SPARE_DUES


def disagreement(account: Account) -> str | None:
    """Why the stated instalment cannot belong with the other terms, if it cannot."""
    terms, money = account.terms, account.money
    each, count = terms.instalment_amount, terms.instalments
    if not each:
        return None
    if terms.is_loan:
        if not loans.is_out_of_line(terms):
            return None
        loan = f"{money(terms.principal or 0)} at {terms.apr}%"
        if not count:
            return f"An instalment of {money(each)} does not cover the interest on {loan}"
        exact = money(round(loans.exact_payment(terms, count)))
        return f"The instalment is stated as {money(each)}, and {loan} in {count} gives {exact}"
    if terms.contract_total is None or not count or _fits(terms, each, count):
        return None
    return (
        f"{count} instalments of {money(each)} come to {money(each * count)}, and the contract "
        f"leaves {money(terms.spread)} for them"
    )


def _fits(terms: Terms, each: int, count: int) -> bool:
    """Whether the instalments make the total, give or take an odd last one.

    The stated count may include the down payment and the balloon.
    """
    others = bool(terms.balloon) + bool(terms.down_payment)
    return each * (count - others - 1) < terms.spread < each * (count + 1)
