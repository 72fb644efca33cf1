from datetime import date

import pytest

from tieout.checks.plan.read.bank.items import Collected
from tieout.checks.plan.rules.bank.deposits import Deposits, Takings

MONDAY, TUESDAY = date(2026, 3, 2), date(2026, 3, 3)
# Every subset has a sum of its own, so a search without a bound would never end.
DEBITS = [2 * (2**50 + 2**power) for power in range(40)]


def gaps_when_held_over(amount):
    """Monday's deposit of debits lacks the amount, and Tuesday's has it over."""
    days = {MONDAY: DEBITS, TUESDAY: [2**60]}
    dated = [(day, size) for day, sizes in days.items() for size in sizes]
    pieces = [
        Takings(day=day, amount=size, currency=None, channel="ach", deposit=str(day), row=row)
        for row, (day, size) in enumerate(dated)
    ]
    credits = [
        Collected("statement", total, None, day, (), exact=(str(day),), may_be_batch=True)
        for day, total in ((MONDAY, sum(DEBITS) - amount), (TUESDAY, 2**60 + amount))
    ]
    return [batch.gap for batch in Deposits(credits, pieces, 7).batches]


@pytest.mark.parametrize("amount", [DEBITS[0], DEBITS[-1], DEBITS[3] + DEBITS[20]])
def test_a_debit_or_two_of_a_large_batch_may_be_banked_the_next_day(amount):
    assert gaps_when_held_over(amount) == [0, 0]


def test_a_shortfall_that_no_whole_debits_make_stays_a_gap():
    odd = sum(DEBITS[:20]) + 1
    assert gaps_when_held_over(odd) == [-odd, odd]
