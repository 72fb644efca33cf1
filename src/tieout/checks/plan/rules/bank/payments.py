"""Ties each collected payment to its own ledger row: by reference, or by payer, amount and day."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.checks.plan.read.bank.items import Collected
from tieout.checks.plan.read.codes import is_by_hand, series_of
from tieout.checks.plan.records import FAILED, FEE, PENDING
from tieout.checks.plan.rules.bank.ledgers import PlanReceipt
from tieout.checks.plan.rules.bank.payers import Owner, Payers
from tieout.intake.formats import id_key

# A ledger usually dates a payment within 4 days of the bank, and at the worst within 20.
_PROMPT_DAYS, _LATE_DAYS = 4, 20
# A bank's reference may come round again, as a cheque number does. Within this it is one payment.
_REFERENCE_DAYS = 45
# A receipt that names its payer at the bank is there within this many days of the ledger's date.
_BANKED_DAYS = 10
_SHORTEST_REFERENCE = 6
# The card schemes allow no higher surcharge, in percent.
_MOST_SURCHARGE = 4
# A flat convenience fee is a larger share of a small payment, as if it were this much more.
_MOST_FLAT = 5000
# Rates are compared to the nearest 0.2%, since each surcharge is rounded to a cent.
_RATE_STEPS = 500


class Lacking(NamedTuple):
    """A collected payment, of which the ledger lacks `amount`."""

    payment: Collected
    amount: int
    owner: Owner
    why: str = ""
    """How the ledger has it wrong. Blank where it has no such row at all."""
    may_be_surcharge: bool = False
    """It is a small gap that most of the plan's payments have."""


class Overstated(NamedTuple):
    """A ledger row that shows `amount` more than its payment brought to its plan."""

    row: PlanReceipt
    amount: int
    why: str
    payment: Collected


class PaymentMatches:
    """Matches collected payments to ledger rows, and keeps what is left over on each side."""

    def __init__(self, rows: Sequence[PlanReceipt], payers: Payers) -> None:
        self.rows = rows
        self.taken: dict[int, Collected] = {}
        """The payment that each matched row posts, by the row's position."""
        self.lacking: list[Lacking] = []
        self.overstated: list[Overstated] = []
        self._payers = payers
        self._by_reference: defaultdict[str, list[int]] = defaultdict(list)
        self._by_plan: defaultdict[str, list[int]] = defaultdict(list)
        self._by_amount: defaultdict[int, list[int]] = defaultdict(list)
        self._customers: defaultdict[str, dict[str, None]] = defaultdict(dict)
        """The plans on which each customer's other payments were found."""
        self._series: set[str] = set()
        self._by_size_alone: set[int] = set()
        for at, row in enumerate(rows):
            for name in {id_key(row.entry.id), id_key(row.entry.reference)} - {""}:
                self._by_reference[name].append(at)
            if row.entry.state not in (FAILED, PENDING):
                self._by_plan[id_key(row.plan_id)].append(at)
                self._by_amount[row.entry.amount].append(at)

    def by_name(self, payments: Sequence[Collected]) -> list[Lacking]:
        """Match payments by their own reference, then by payer. Returns those with no row."""
        self._series = {series_of(name) for p in payments for name in p.exact} - {""}
        uses = Counter(id_key(name) for payment in payments for name in set(payment.exact))
        short = len(self.lacking)
        left = list(filter(None, (self._by_own_reference(p, uses) for p in payments)))
        matched = Counter(id_key(self.rows[at].plan_id) for at in self.taken)
        self.lacking[short:] = _with_surcharges(self.lacking[short:], matched)
        left = self._with_usual_owners(left)
        for days in (0, _PROMPT_DAYS):
            left = [item for item in left if not self._by_payer(item, days)]
        return left

    def may_be_posted_late(self, item: Lacking) -> bool:
        return next(self._payers_rows(item, _LATE_DAYS), None) is not None

    def posted_late(self, left: Sequence[Lacking]) -> list[Lacking]:
        """Match payments by payer, allowing for late posting. Returns those with no row."""
        return [item for item in left if not self._by_payer(item, _LATE_DAYS)]

    def by_amount(self, left: Sequence[Lacking]) -> list[Lacking]:
        """Match payments with no known payer by amount and day. Returns those with no row."""
        for days in range(_PROMPT_DAYS + 1):
            left = [item for item in left if item.owner.keys or not self._by_size(item, days)]
        for at in sorted(self._by_size_alone):
            plans = {id_key(row.plan_id): None for row in self.rows_like(at)}
            for name in self.taken[at].standing if len(plans) == 1 else ():
                self._customers[name].update(plans)
        return self._with_usual_owners(left)

    def rows_like(self, at: int) -> list[PlanReceipt]:
        """The matched row, or all that fit as well if only its amount and day matched it."""
        row, payment = self.rows[at], self.taken[at]
        if at not in self._by_size_alone:
            return [row]
        alike = (
            self.rows[other]
            for other in self._by_amount[row.entry.amount]
            if other in self._by_size_alone or other not in self.taken
        )
        return [r for r in alike if abs((r.entry.day - payment.day).days) <= _PROMPT_DAYS]

    def _by_own_reference(self, payment: Collected, uses: Counter[str]) -> Lacking | None:
        """Match a payment to the rows that quote its reference. Returns it if there are none."""
        owner = self._payers.owner_of(payment)
        quoting = [at for name in payment.exact for at in self._by_reference.get(id_key(name), ())]
        quoting = [at for at in dict.fromkeys(quoting) if self._is_open(at, payment, None)]
        own = [id_key(name) for name in payment.exact if _is_telling(name, uses)]
        rows = [at for at in quoting if self._names_one_payment(at, own, payment)]
        if not rows:
            # A cheque number or a standing order's reference says only whose payment it may be.
            sized = [at for at in quoting if self.rows[at].entry.amount == payment.amount]
            plans = tuple(dict.fromkeys(id_key(self.rows[at].plan_id) for at in sized))
            return Lacking(payment, payment.amount, owner if owner.keys else Owner(plans))
        keys = tuple(dict.fromkeys(id_key(self.rows[at].plan_id) for at in rows))
        posted = [at for at in rows if self.rows[at].entry.state not in (FAILED, PENDING)]
        if not posted:
            entry = self.rows[rows[0]].entry
            why = f"The ledger has it as {entry.status or entry.state}, in {entry.id}"
            owner = Owner(keys, is_stated=True)
            self.lacking.append(Lacking(payment, payment.amount, owner, why))
            return None
        self.taken.update(dict.fromkeys(posted, payment))
        for name in payment.standing:
            self._customers[name].update(dict.fromkeys(keys))
        self._compare(payment, owner, [self.rows[at] for at in posted])
        return None

    def _names_one_payment(self, at: int, own: Sequence[str], payment: Collected) -> bool:
        entry = self.rows[at].entry
        if id_key(entry.reference) not in own and id_key(entry.id) not in own:
            return False
        if not payment.is_banked:
            return True
        days = [self.rows[other].entry.day for other in self._by_reference[id_key(entry.reference)]]
        apart = abs((entry.day - payment.day).days)
        is_recurring = bool(days) and (max(days) - min(days)).days > _LATE_DAYS
        return apart <= (_PROMPT_DAYS if is_recurring else _REFERENCE_DAYS)

    def _compare(self, payment: Collected, owner: Owner, rows: list[PlanReceipt]) -> None:
        """Record where the rows under a payment's reference have another amount or plan."""
        shows = f"the {payment.origin} shows"
        on_own = [row for row in rows if id_key(row.plan_id) in owner.keys]
        is_split = sum(row.entry.amount for row in rows) == payment.amount and on_own
        if owner.is_stated and not is_split and len(on_own) < len(rows):
            whose = " or ".join(self._payers.plans[key].plan_id for key in owner.keys)
            why = f"{shows} that payment as {whose}'s"
            strays = [row for row in rows if row not in on_own]
            self.overstated += [Overstated(r, r.entry.amount, why, payment) for r in strays]
            if not on_own:
                why = f"The ledger has it on {strays[0].plan_id}, in {strays[0].entry.id}"
                self.lacking.append(Lacking(payment, payment.amount, owner, why))
                return
            rows = on_own
        receipts = [row for row in rows if row.entry.state != FEE] or rows
        total = sum(row.entry.amount for row in receipts)
        sizes = (*(row.entry.amount for row in rows), sum(row.entry.amount for row in rows), total)
        if payment.amount in sizes:
            return
        largest = max(receipts, key=lambda row: row.entry.amount)
        if total > payment.amount:
            over = min(total - payment.amount, largest.entry.amount)
            why = f"{shows} {largest.money(payment.amount)} under its reference"
            self.overstated.append(Overstated(largest, over, why, payment))
        else:
            why = f"The ledger has only {largest.money(total)} of it, in {largest.entry.id}"
            own = Owner((id_key(largest.plan_id),), is_stated=True)
            self.lacking.append(Lacking(payment, payment.amount - total, own, why))

    def _with_usual_owners(self, items: Sequence[Lacking]) -> list[Lacking]:
        """Give a payment that names no plan the plans of its customer's other payments."""

        def usual(payment: Collected) -> Owner:
            known = (key for name in payment.standing for key in self._customers.get(name, ()))
            return Owner(tuple(dict.fromkeys(known)))

        return [i if i.owner.keys else i._replace(owner=usual(i.payment)) for i in items]

    def _by_payer(self, item: Lacking, days: int) -> bool:
        found = next(self._payers_rows(item, days), [])
        self.taken.update(dict.fromkeys(found, item.payment))
        return bool(found)

    def _payers_rows(self, item: Lacking, days: int) -> Iterator[list[int]]:
        payment = item.payment
        rows = [at for key in item.owner.keys for at in self._by_plan.get(key, ())]
        rows = [at for at in rows if self._is_open(at, payment, days)]
        rows = [at for at in rows if not self._is_another(at, payment)]
        return self._ways_to_make(payment, rows)

    def _ways_to_make(self, payment: Collected, rows: list[int]) -> Iterator[list[int]]:
        """Sets of rows that come to the payment: one row, nearest first; one day's; or all."""
        rows.sort(key=lambda at: abs((self.rows[at].entry.day - payment.day).days))
        for at in rows:
            row = self.rows[at]
            if payment.amount in (row.entry.amount, row.entry.amount - row.undone):
                yield [at]
        days = defaultdict(list)
        for at in rows:
            days[self.rows[at].entry.day].append(at)
        for together in (*days.values(), rows):
            if sum(self.rows[at].entry.amount for at in together) == payment.amount:
                yield together

    def _by_size(self, item: Lacking, days: int) -> bool:
        for at in self._by_amount.get(item.amount, ()):
            if self._is_open(at, item.payment, days) and not self._is_another(at, item.payment):
                self.taken[at] = item.payment
                self._by_size_alone.add(at)
                return True
        return False

    def _is_open(self, at: int, payment: Collected, days: int | None) -> bool:
        """Whether the row is unmatched, in the payment's currency, and within `days` of it."""
        row = self.rows[at]
        is_far = days is not None and abs((row.entry.day - payment.day).days) > days
        if at in self.taken or is_far:
            return False
        return not (row.currency and payment.currency) or row.currency == payment.currency

    def _is_another(self, at: int, payment: Collected) -> bool:
        """Whether the row is some other payment: long before, with its own id, or made by hand."""
        entry = self.rows[at].entry
        if payment.is_banked:
            return (payment.day - entry.day).days > _BANKED_DAYS
        return series_of(entry.reference) in self._series or is_by_hand(entry.method)


def _is_telling(reference: str, uses: Counter[str]) -> bool:
    """Whether a reference can identify a payment: it is distinctive, and only one has it."""
    is_long = len(reference) >= _SHORTEST_REFERENCE or bool(series_of(reference))
    return is_long and uses[id_key(reference)] == 1


def _with_surcharges(short: Sequence[Lacking], matched: Counter[str]) -> Iterator[Lacking]:
    """Mark as surcharges the small gaps of one sum or rate on most of a plan's payments."""

    def marks(item: Lacking) -> tuple[tuple[str, int], ...]:
        posted = item.payment.amount - item.amount
        if not posted or item.amount * 100 > (posted + _MOST_FLAT) * _MOST_SURCHARGE:
            return ()
        return ("sum", item.amount), ("rate", round(item.amount * _RATE_STEPS / posted))

    seen = Counter(mark for item in short for mark in marks(item))
    gaps = Counter(key for item in short if marks(item) for key in item.owner.keys)
    for item in short:
        is_usual = all(gaps[key] * 2 > matched[key] for key in item.owner.keys)
        is_shared = any(seen[mark] > 1 for mark in marks(item))
        yield item._replace(may_be_surcharge=is_usual and is_shared)
