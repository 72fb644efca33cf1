"""Tells a plans table's amounts apart by its arithmetic, where the headings do not."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from operator import eq, mul

from tieout.checks.plan.read.codes import names_a_credit
from tieout.checks.plan.read.plans.first_due import guess_first_due
from tieout.checks.plan.read.plans.worded_terms import numbers_and_units, stated_with_cadence
from tieout.checks.plan.read.settling import EACH, MOST_ROWS, TOTAL, mostly
from tieout.tables.fields import Field
from tieout.tables.matches import Ground, Offer, Printed
from tieout.tables.words import ALARMS, DERIVED

PRINCIPAL = "principal"
PRICES = (TOTAL, EACH, PRINCIPAL)
OF_INTEREST = frozenset(
    ("apr", "interest", "int", "percentage", "zins", "zinssatz", "sollzins", "taux", "tasa", "tin")
)

# Under a bare "Interest", a larger figure is a sum of money.
_HIGHEST_RATE = 60
# A smaller whole number may be any count.
_LEAST_PRICE = 100
_PRODUCTS = frozenset(("plan", "payment", "contract", "agreement", "loan"))
_GOODS = frozenset(("stock", "vin", "serial", "sku", "item", "product"))
_DUE_NOW = frozenset(("amount", "total", "due", "now", "current", "currently"))
_OWED = ("system_balance", "system_arrears")
_UNSURE = (*PRICES, "apr", "late_fee", None)
_NO_TERM = ALARMS | {"last", "paid", "past", "overdue", "late", "down", "deposit", "aid"}
# What a premium secures is no part of its price.
_NO_TERM |= {"bond", "bail", "insured", "coverage"}
_OF_PROGRESS = DERIVED | {"made", "missed", "date"}
_OTHER_SHARES = _NO_TERM | {"tax", "vat", "complete", "commission", "ltv", "penalty", "fee"}


def proved_columns(printed: Printed, taken: Mapping[str, Offer]) -> dict[str, int]:
    """The roles that the table's own figures prove, each with its column's position."""
    table = _Figures(printed, taken)
    others = table.due_now | table.own_id() | guess_first_due(printed, taken)
    if EACH in stated_with_cadence(printed, taken):
        return others | table.interest()
    prices = (
        table.after_credits()
        or table.by_count()
        or table.by_product()
        or table.by_down_payment()
        or table.as_count()
        or table.by_size()
        or table.by_lack()
    )
    prices |= numbers_and_units(printed, taken)
    return others | table.interest() | prices | table.remainders(prices)


class _Figures:
    """A plans table's columns. Each public method gives those that it proves: name to position."""

    def __init__(self, printed: Printed, taken: Mapping[str, Offer]) -> None:
        self._fields, self._sums, self._taken = printed.fields, printed.arithmetic.sums, taken
        self._at = {name: offer.position for name, offer in taken.items()}
        self._roles = {at: name for name, at in self._at.items()}
        self._has_price = not taken.keys().isdisjoint(PRICES)
        self.due_now = self._due_now()
        self._amounts = [
            at
            for at, field in enumerate(self._fields)
            if field.is_numeric and self._roles.get(at) in _UNSURE
            if at not in self.due_now.values() and (at in self._roles or not field.numbers_a_thing)
            if field.words.isdisjoint(_NO_TERM) and not self._is_rate(field)
            # Beside a total, the next payment may be a short last one, or hold arrears.
            if "next" not in field.words or not self._has_price
        ]

    def own_id(self) -> dict[str, int]:
        """The plan's id, where the column taken for it names a product, as "Plan: Gold" does."""
        at = self._at.get("plan_id")
        if at is None:
            return {}
        own = self._fields[at]
        is_product = own.words <= _PRODUCTS and (own.holds == "words" or not own.is_unique)
        if not is_product and own.words.isdisjoint(_GOODS):
            return {}
        for other, field in enumerate(self._fields):
            is_id = field.holds in ("id", "whole") and field.is_unique and "id" in field.words
            is_id = is_id and field.words.isdisjoint(_GOODS)
            if is_id and self._roles.get(other) in (None, "account"):
                return {"plan_id": other}
        return {}

    def after_credits(self) -> dict[str, int]:
        """The total, where it is a price less credits: tuition = scholarship + net tuition."""
        for whole, parts in self._sums:
            rest = [at for at in parts if not names_a_credit(self._fields[at].heading)]
            is_price = whole == self._at.get(TOTAL) and len(rest) == 1 < len(parts)
            if is_price and self._roles.get(rest[0]) is None:
                return {TOTAL: rest[0]}
        return {}

    def by_count(self) -> dict[str, int]:
        """The instalment and the total, where count x instalment is about the total."""
        pairs = [(a, b) for a in self._amounts for b in self._amounts if self._make_up(a, b)]
        if not pairs:
            return {}
        each, total = max(
            pairs, key=lambda p: (p[0] == self._at.get(EACH), p[1] == self._at.get(TOTAL))
        )
        return {EACH: each} if total == self._at.get(PRINCIPAL) else {EACH: each, TOTAL: total}

    def by_product(self) -> dict[str, int]:
        """The count and the total, where that many instalments make up a sum exactly."""
        if "instalments" in self._at or EACH not in self._at:
            return {}
        each, down = map(self._figures, (EACH, "down_payment"))
        spare = [at for at in self._amounts if self._fields[at].words.isdisjoint(_OF_PROGRESS)]
        for at in (a for a in spare if a not in self._roles and self._fields[a].holds == "whole"):
            counts = self._fields[at].figures
            made_up = [d + e * n for d, e, n in zip(down, each, counts, strict=True)]
            for total in spare if min(counts) > 1 and all(each) else ():
                if self._fields[total].figures == made_up and total != self._at.get(PRINCIPAL):
                    return {"instalments": at, TOTAL: total}
        return {}

    def by_down_payment(self) -> dict[str, int]:
        """The total: the one sum that the down payment leaves a whole number of instalments of."""
        if self._at.keys() & {*PRICES, "instalments", "down_payment"} != {EACH, "down_payment"}:
            return {}
        terms = list(zip(self._figures(EACH), self._figures("down_payment"), strict=True))
        prices = [
            at
            for at in self._amounts
            if at not in self._roles and self._fields[at].words.isdisjoint(_OF_PROGRESS)
            if all(
                each and price - down > each and not (price - down) % each
                for price, (each, down) in zip(self._fields[at].figures, terms, strict=True)
            )
        ]
        return {TOTAL: prices[0]} if len(prices) == 1 else {}

    def by_size(self) -> dict[str, int]:
        """The instalment, where there is no count: the only price, or the smaller of two."""
        total = self._at.get(TOTAL, self._at.get(PRINCIPAL))
        if "instalments" in self._at and total is not None:
            return {}
        if EACH in self._at:
            owed = self._at.get("system_balance")
            is_debt = owed is not None and "owed" in self._fields[owed].words
            if owed is not None and is_debt and total is None and "instalments" not in self._at:
                return {TOTAL: owed} if self._is_smaller(self._at[EACH], owed) else {}
            return {}
        others = [a for a in self._amounts if a != total and "total" not in self._fields[a].words]
        priced = [at for at in others if self._fields[at].holds == "amount"] or others
        if total is None:
            for each, whole in (priced, priced[::-1]) if len(priced) == 2 else ():
                if self._is_smaller(each, whole) and self._roles.keys().isdisjoint(priced):
                    # A count of sessions is smaller than the price too.
                    is_other = "instalments" in self._at and self._falls_short(each, whole)
                    return {TOTAL: whole} if is_other else {EACH: each, TOTAL: whole}
            return {EACH: priced[0]} if len(priced) == 1 else {}
        fee = self._at.get("late_fee")
        smaller = [at for at in priced if at != fee and self._is_smaller(at, total)]
        # What adds up to the total is no instalment of it.
        parts = {at for whole, own in self._sums if whole == total and own[1:] for at in own}
        smaller = [at for at in smaller if at not in parts] if smaller[1:] else smaller
        if len(smaller) == 1:
            return {EACH: smaller[0]}
        is_vague = TOTAL in self._at and self._taken[TOTAL].ground != Ground.MAP
        is_vague = is_vague and self._fields[total].words.isdisjoint(("total", "contract"))
        return {EACH: total} if is_vague else {}

    def by_lack(self) -> dict[str, int]:
        """The total, where there is no price and just one sum. The receipts must confirm it."""
        owed = [at for at, name in self._roles.items() if name in _OWED]
        sums = [at for at, field in enumerate(self._fields) if field.holds == "amount"]
        sums = [at for at in sums if at in owed or at not in self._roles]
        for others in (self._amounts, owed):
            sums = sums or [at for at in others if min(self._fields[at].figures) > _LEAST_PRICE]
        is_lone = len(sums) == 1 and "instalments" in self._at and not self._has_price
        return {TOTAL: sums[0]} if is_lone else {}

    def as_count(self) -> dict[str, int]:
        """The count, where a "total" is in whole numbers and less than the instalment."""
        each, total = self._at.get(EACH), self._at.get(TOTAL)
        if each is None or total is None or "instalments" in self._at:
            return {}
        is_count = self._fields[total].holds == "whole" and self._is_smaller(total, each)
        return {"instalments": total} if is_count else {}

    def interest(self) -> dict[str, int]:
        """The rate: a percentage beside a principal. A large "Interest" is a finance charge."""
        if (at := self._at.get("apr")) is not None:
            field = self._fields[at]
            is_money = field.words == {"interest"} and max(field.figures) > _HIGHEST_RATE
            return {"finance_charge": at} if is_money else {}
        for at, field in enumerate(self._fields):
            is_named = not field.words.isdisjoint(OF_INTEREST)
            is_free = at not in self._roles and field.words.isdisjoint(_OTHER_SHARES)
            is_rate = _has_percent(field) and not field.are_shares
            if is_free and is_rate and (is_named or PRINCIPAL in self._at):
                return {"apr": at}
        return {}

    def remainders(self, prices: Mapping[str, int]) -> dict[str, int]:
        """The balance (the total less what is paid) and the balloon (less the instalments)."""
        total, each = (self._figures(name, prices) for name in (TOTAL, EACH))
        paid, count, down = map(
            self._figures, ("system_paid_to_date", "instalments", "down_payment")
        )
        left = {
            "system_balance": [t - p if t and p else 0 for t, p in zip(total, paid, strict=True)],
            "balloon": [
                t - d - e * n if t and e and n else 0
                for t, d, e, n in zip(total, down, each, count, strict=True)
            ],
        }
        # The count may take in a larger last payment.
        last = [rest + e if rest > e else 0 for rest, e in zip(left["balloon"], each, strict=True)]
        lasts = [
            at
            for at, field in enumerate(self._fields)
            if "last" in field.words and at not in self._roles and "balloon" not in self._at
            if mostly(eq, field.figures, last)
        ]
        return dict(zip(["balloon"], lasts, strict=False)) | {
            name: at
            for name, figures in left.items()
            for at in self._amounts
            if name not in self._at and at not in self._roles and at not in prices.values()
            if mostly(eq, self._fields[at].figures, figures)
        }

    def _due_now(self) -> dict[str, int]:
        """The system's balance: an "Amount Due" beside a price, which is nothing on some plans."""
        for at, field in enumerate(self._fields if self._has_price else ()):
            is_free = at not in self._roles and "system_balance" not in self._at
            is_due = "due" in field.words and field.words <= _DUE_NOW and field.is_numeric
            if is_free and is_due and not all(field.figures):
                return {"system_balance": at}
        return {}

    def _figures(self, name: str, proved: Mapping[str, int] | None = None) -> Sequence[Decimal]:
        """A role's figures, or zeros if no column has the role."""
        at = (proved or {}).get(name, self._at.get(name))
        zeros = [Decimal(0)] * len(self._fields[0].figures)
        return zeros if at is None else self._fields[at].figures

    def _make_up(self, each: int, total: int) -> bool:
        """Whether the count of `each`, with the down payment and balloon, mostly makes `total`."""
        others = map(self._figures, ("instalments", "down_payment", "balloon"))
        rows = zip(self._fields[each].figures, self._fields[total].figures, *others, strict=True)
        fits = [abs(t - d - b - e * n) < e for e, t, n, d, b in rows if e and t and n > 1]
        return sum(fits) > len(fits) * MOST_ROWS

    def _falls_short(self, each: int, total: int) -> bool:
        """Whether the count of `each` is mostly less than half the total."""
        counted = map(mul, self._fields[each].figures, self._figures("instalments"))
        return mostly(lambda one, other: one * 2 < other, counted, self._fields[total].figures)

    def _is_smaller(self, each: int, total: int) -> bool:
        """Whether `total` is mostly at least twice `each`."""
        ones, others = self._fields[each].figures, self._fields[total].figures
        return mostly(lambda one, other: one * 2 <= other, ones, others)

    def _is_rate(self, field: Field) -> bool:
        """Whether the column is interest. A bare "Rate" beside no principal is a price."""
        is_lent = PRINCIPAL in self._at and "rate" in field.words
        return _has_percent(field) or is_lent or not field.words.isdisjoint(OF_INTEREST)


def _has_percent(field: Field) -> bool:
    return "%" in field.heading or any("%" in cell for cell in field.sample)
