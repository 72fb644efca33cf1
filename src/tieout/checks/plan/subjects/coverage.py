"""Whether the receipts tables hold all that was paid. Missing receipts must not look like debt."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from datetime import date, timedelta
from itertools import accumulate, pairwise

from tieout.checks.contract import Context, Notice
from tieout.checks.plan.read.book import Book
from tieout.checks.plan.read.columns import PLANS
from tieout.checks.plan.records import DOWN_PAYMENT, Account, Gap
from tieout.checks.plan.rulebook import PlanRules
from tieout.checks.plan.rules.ledger import net_posted
from tieout.core.dates import ONE_DAY, Period
from tieout.core.words import counted, some_of
from tieout.intake.formats import id_key, is_blank

_REMEDY = "An opening_paid column gives what was paid before."
# Fewer silent plans than this may simply be payers who never paid.
_MANY_PLANS = 10
# Where the receipts have rows, so many plans without one show that the ids do not join.
_FEWEST_UNJOINED = 2
# Up to one row in so many may be backdated or mistyped.
_ONE_STRAY_IN = 100
# The bulk of the receipts starts late if this share of the plans began long before it.
_EARLY_SHARE = 0.25
# So many old plans with receipts show a late start: fewer, where half the book is old.
_FEWEST_PAYING, _FEWEST_IN_OLD_BOOK = 3, 2


class ReceiptCoverage:
    """The days that the receipts cover, and the plans that began before them."""

    def __init__(
        self, book: Book, adopted: Sequence[tuple[str, date]], rules: PlanRules, context: Context
    ) -> None:
        """`adopted` gives the plan and day of each payment in an export that is a ledger too."""
        by_day = book.receipts.by_day + Counter(day for _, day in adopted)
        paying = {key for key, _ in adopted}.union(*(index.rows for index in book.receipts.indexes))
        self._covers, self._covered = context.covers, context.covered
        self._seen = Period(min(by_day), max(by_day)) if by_day else None
        self._late = timedelta(rules.late_start_days)
        self._unread = context.unread
        self._start: date | None = None
        """The day before which receipts are known to be missing."""
        if self._covers:
            self._start = min(self._covers.first, self._seen.first if self._seen else date.max)
        elif self._seen:
            self._start = _late_start(book, sorted(by_day.items()), paying, self._late)
        joined = not paying.isdisjoint(book.plans)
        fewest = _FEWEST_UNJOINED if self._seen else _MANY_PLANS
        self._unjoined = not joined and len(book.plans) >= fewest
        self._early = sum(start < self._start for _, start in _starts(book)) if self._start else 0
        self.facts = self._start, self._seen and self._seen.first, self._unjoined, self._unread
        """All that `gap` takes from the rest of the run."""

    def gap(self, account: Account) -> Gap | None:
        """Why the account's receipts may be missing, or None if nothing suggests that."""
        is_silent = not account.entries and account.terms.start <= account.as_at
        is_silent = is_silent and account.opening_paid is None and not _system_confirms(account)
        if is_silent and self._unjoined:
            return Gap("The receipts table has no row for any of the plans.", is_certain=True)
        if self._starts_part_way(account):
            first = self._start or (self._seen and self._seen.first)
            return Gap(
                f"The plan began on {account.terms.start} and the receipts start on {first}, "
                f"so its standing cannot be worked out. {_REMEDY}",
                is_certain=True,
            )
        if self._unread and is_silent:
            files = some_of(self._unread, 1)
            reason = f"{files} could not be read, and may hold this plan's receipts."
            return Gap(reason, is_certain=True)
        if is_silent and account.system and account.system.paid:
            reason = "The system counts money on this plan, and no receipt has its id."
            return Gap(reason, is_certain=False)
        if self._covers and self._covers.last < account.as_at:
            reason = f"The receipts end on {self._covers.last}, before the as-at date."
            return Gap(reason, is_certain=False)
        since = account.opening_date or account.terms.start
        for before, after in pairwise(self._covered):
            missing = Period(before.last + ONE_DAY, after.first - ONE_DAY)
            if since <= missing.last and missing.first <= account.as_at:
                return Gap(f"No export of receipts covers {missing}.", is_certain=False)
        return None

    def notices(self) -> Iterator[Notice]:
        if periods := some_of(map(str, self._covered)) or self._seen:
            yield Notice(f"The receipts {'cover' if self._covers else 'run from'} {periods}.")
        if self._early:
            yield Notice(
                f"The receipts may lack the first payments of {counted(self._early, 'plan')} that "
                f"began before they start. {_REMEDY} If nothing is missing, say so with --covers.",
                warning=True,
            )

    def _starts_part_way(self, account: Account) -> bool:
        if account.opening_paid is not None:
            return False
        if self._start is not None:
            if account.terms.start >= self._start or _system_confirms(account):
                return False
            return self._covers is not None or not _opens_the_plan(account)
        if self._seen is None or account.terms.start >= self._seen.first - self._late:
            return False
        # One plan alone shows it where the system knows of money before the first receipt.
        if account.system is not None and account.system.paid is not None:
            return account.system.paid > sum(max(entry.amount, 0) for entry in account.entries)
        return min((entry.applied_to or 0 for entry in account.entries), default=0) > 1


def _system_confirms(account: Account) -> bool:
    """Whether the rows that we have come to all that the system counts."""
    if account.system is None or account.system.paid is None:
        return False
    return account.system.paid == net_posted(account.entries) + (account.opening_paid or 0)


def _opens_the_plan(account: Account) -> bool:
    """Whether the system put the earliest row against the plan's very first item."""
    first_item = DOWN_PAYMENT if account.terms.down_payment else 1
    return bool(account.entries) and account.entries[0].applied_to == first_item


def _late_start(
    book: Book, by_day: Sequence[tuple[date, int]], with_rows: Set[str], late: timedelta
) -> date | None:
    """The day on which the receipts start, if that is plainly long after the plans do."""
    starts, first = list(_starts(book)), by_day[0][0]
    early = [plan_id for plan_id, start in starts if start < first - late]
    # An old plan with no receipt at all may be a real lapse. Old plans that pay now are the sign.
    paying = sum(id_key(plan_id) in with_rows for plan_id in early)
    fewest = _FEWEST_IN_OLD_BOOK if len(early) * 2 >= len(book.plans) else _FEWEST_PAYING
    if len(early) >= _MANY_PLANS or paying >= fewest:
        return first
    # A few old rows, backdated or mistyped, must not hide it.
    totals = list(accumulate(rows for _, rows in by_day))
    bulk = by_day[bisect_right(totals, totals[-1] // _ONE_STRAY_IN)][0]
    before_bulk = sum(start < bulk - late for _, start in starts)
    return bulk if before_bulk >= max(_MANY_PLANS, len(book.plans) * _EARLY_SHARE) else None


def _starts(book: Book) -> Iterator[tuple[str, date]]:
    """The id and the first due date of each plan that has no opening figure."""
    for index in book.indexes[PLANS.name]:
        table = index.table
        columns = table.texts("plan_id"), table.days("first_due"), table.texts("opening_paid")
        for row, (plan_id, first_due, opening_paid) in enumerate(zip(*columns, strict=True)):
            if isinstance(first_due, date) and is_blank(opening_paid) and row not in table.fates:
                yield plan_id, first_due
