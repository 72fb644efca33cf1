"""Works out roughly where a plan stands, to test whether its book was read plausibly."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from tieout.checks.plan.read.book import Book
from tieout.checks.plan.read.ledger.parts import level_instalment
from tieout.checks.plan.records import (
    REFUND,
    REVERSAL,
    SETTLED,
    Account,
    LedgerRow,
)
from tieout.core.errors import Unreadable
from tieout.core.money import digits_of

_FAR_AHEAD = 1.5
_FAR_SLOWER = 1.25
FEWEST_GAPS = 2
# Nobody pays this many times what is due, unless it is the whole contract.
ABSURD = 20
# A payment within this share of a period of a due date is for it.
_PUNCTUAL, _MONTH = 0.1, 30
_UNITS_A_YEAR = (1, 12, 52, 360)
# Adds an account's payments from a processor's or a bank's export that serves as a ledger.
WithBanked = Callable[[Account], Account]


class RoughStanding(NamedTuple):
    """Roughly where a plan stands. Amounts are in minor units."""

    account: Account
    instalment: int
    due: int
    """What has fallen due, to within an instalment."""
    whole: int | None
    """All that is ever to be paid, if the plan has an end."""
    receipts: list[LedgerRow]
    paid: int

    @property
    def _rounding(self) -> int:
        """One whole unit of the currency, which is as far as an instalment is ever rounded."""
        unit: int = 10 ** digits_of(self.account.currency)
        return unit

    @property
    def is_confirmed(self) -> bool:
        """Whether what it has paid is the system's figure, or the whole contract."""
        return self.paid in (self.whole, self.account.system and self.account.system.paid)

    @property
    def is_far_ahead(self) -> bool:
        least = max(self.due * _FAR_AHEAD, self.due + self.instalment)
        return self.paid >= least and not self.is_confirmed

    @property
    def is_overpaid(self) -> bool:
        most = self.due * ABSURD if self.whole is None else self.whole + self.instalment
        return self.paid > most and not self.is_confirmed

    @property
    def pays_another_instalment(self) -> bool:
        """Whether it pays one sum again and again, and never a number of its instalments."""
        sizes = Counter(row.amount - row.other_parts for row in self.receipts if row.amount > 0)
        fits = (size >= self.instalment - self._rounding for size in sizes if self.is_round(size))
        is_stated = self.account.system and self.account.system.arrears is not None
        return max(sizes.values(), default=0) > 1 and not any(fits) and not is_stated

    @property
    def pays_its_total_again(self) -> bool:
        total = self.account.terms.contract_total
        days = {row.day for row in self.receipts if total and row.amount >= total}
        return len(days) > 1 and self.instalment != total

    @property
    def pays_by_length(self) -> bool:
        """Whether its payments fit only if its count is read as months, weeks or days."""
        terms, sizes = self.account.terms, {row.amount for row in self.receipts}
        if terms.instalment_amount or not terms.instalments or self.paid == self.whole:
            return False
        if any(abs(size - self.instalment) <= self._rounding for size in sizes):
            return False
        step = terms.cadence
        a_year = 12 / step.months if step.months else 364 // step.days
        counts = {round(terms.instalments * a_year / units) for units in _UNITS_A_YEAR} - {0, 1}
        return any(
            abs(size - terms.spread // n) <= self._rounding for size in sizes for n in counts
        )

    @property
    def pays_at_another_pace(self) -> bool:
        """Whether it pays far too seldom every time, and is as far behind."""
        days = sorted({row.day for row in self.receipts if row.amount > 0})
        gaps = [(later - day).days for day, later in pairwise(days)]
        if len(gaps) < FEWEST_GAPS or (self.account.system and self.account.system.arrears):
            return False
        is_seldom = min(gaps) > self.account.terms.cadence.length * _FAR_SLOWER
        return is_seldom and self.paid * _FAR_SLOWER < self.due

    def may_be_a_refund(self, row: LedgerRow) -> bool:
        """Whether other tables show enough paid before the row for it to be their refund.

        On a due date only a recent payment counts, since the row may be that instalment.
        """
        earlier = [r for r in self.receipts if r.source is not row.source and r.day <= row.day]
        first, step = self.account.terms.first_due, self.account.terms.cadence
        is_monthly = step.months and not step.twice_monthly
        length = _MONTH if is_monthly else step.length
        after = (row.day.day - first.day if is_monthly else (row.day - first).days) % length
        is_punctual = min(after, length - after) <= length * _PUNCTUAL
        lately = (r for r in earlier if (row.day - r.day).days < length / 2)
        return net_paid(lately if is_punctual else earlier) >= row.amount

    def is_level_with(self, more: Decimal) -> bool:
        """Whether so much more money would make up what is due."""
        paid = self.paid + more.scaleb(digits_of(self.account.currency))
        return more > 0 and abs(paid - self.due) in (0, self.instalment)

    def is_round(self, size: int) -> bool:
        """Whether the size is a whole number of instalments."""
        rest = size % self.instalment
        return min(rest, self.instalment - rest) <= self._rounding


def rough_standings(book: Book, keys: Iterable[str], banked: WithBanked) -> Iterator[RoughStanding]:
    """The standings of those of these plans that have begun, and run as they were signed."""
    for key in keys:
        with suppress(Unreadable):
            account = banked(book.account(key))
            terms, elapsed = account.terms, (account.as_at - account.terms.first_due).days
            rows = [row for row in account.entries if row.state in (SETTLED, REFUND, REVERSAL)]
            rows = [row for row in rows if row.day <= account.as_at]
            is_plain = not (account.supplied or account.changes or terms.unworkable)
            if not (is_plain and elapsed >= 0 and (each := level_instalment(terms))):
                continue
            down, whole = terms.down_payment or 0, terms.contract_total
            if whole is None and terms.instalments:
                whole = down + each * terms.instalments + (terms.balloon or 0)
            due = down + each * (elapsed // terms.cadence.length + 1)
            due = min(due, whole or due) - (account.opening_paid or 0)
            yield RoughStanding(
                account, instalment=each, due=due, whole=whole, receipts=rows, paid=net_paid(rows)
            )


def net_paid(rows: Iterable[LedgerRow]) -> int:
    """What the rows pay on the plan, less their fees and other parts."""
    return sum(row.amount - row.other_parts for row in rows)
