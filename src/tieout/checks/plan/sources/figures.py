"""Tells a plans table's amounts apart by its arithmetic, where the headings do not."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal

from tieout.tables.fields import Field
from tieout.tables.roles import Ground, Offer, Printed
from tieout.tables.words import ALARMS

# A column is proved where this share of the rows that fill it fit.
_MOST_ROWS = 0.6
_FEWEST_PROVING = 3
_PRICES = ("contract_total", "instalment_amount", "principal")
_UNSURE = (*_PRICES, "apr", "late_fee")
_OF_INTEREST = frozenset(
    ("apr", "interest", "int", "percentage", "zins", "zinssatz", "taux", "tasa")
)
_NO_TERM = ALARMS | {"last", "paid", "past", "overdue", "late", "down", "deposit", "aid"}


def proved_columns(printed: Printed, taken: Mapping[str, Offer]) -> dict[str, int]:
    """Count x instalment is about the total, and total - paid is the balance."""
    fields = printed.fields
    roles = {offer.position: name for name, offer in taken.items()}
    amounts = [
        at
        for at, field in enumerate(fields)
        if field.is_numeric and roles.get(at, _UNSURE[0]) in _UNSURE
        if field.words.isdisjoint(_NO_TERM) and not is_rate(field, taken)
        # Beside a total, the next payment may be a short last one, or hold arrears.
        if "next" not in field.words or taken.keys().isdisjoint(_UNSURE[:3])
    ]

    def figures(name: str) -> Sequence[Decimal]:
        at = taken[name].position if name in taken else None
        return [Decimal(0)] * len(fields[0].figures) if at is None else fields[at].figures

    counts, downs, balloons = map(figures, ("instalments", "down_payment", "balloon"))

    def makes(each: int, total: int) -> bool:
        rows = zip(
            fields[each].figures, fields[total].figures, counts, downs, balloons, strict=True
        )
        fits = [abs(t - d - b - e * n) < e for e, t, n, d, b in rows if e and t and n > 1]
        return sum(fits) > len(fits) * _MOST_ROWS

    proved: dict[str, int] = {}
    pairs = [(each, total) for each in amounts for total in amounts if makes(each, total)]
    if pairs:
        each, total = max(
            pairs,
            key=lambda pair: (roles.get(pair[0]) == _UNSURE[1], roles.get(pair[1]) == _UNSURE[0]),
        )
        proved["instalment_amount"] = each
        if roles.get(total) != "principal":
            proved["contract_total"] = total
    elif (
        "instalment_amount" not in taken
        and (lone := _by_elimination(fields, taken, amounts)) is not None
    ):
        proved["instalment_amount"] = lone
    elif taken.keys().isdisjoint(_PRICES) and (even := _evenly_divided(fields, taken, counts)):
        proved["contract_total"] = even[0]
    if "system_balance" not in taken and "system_paid_to_date" in taken:
        left = list(map(Decimal.__sub__, figures("contract_total"), figures("system_paid_to_date")))
        for at in (at for at in amounts if at not in roles and at not in proved.values()):
            if _mostly(Decimal.__eq__, fields[at].figures, left):
                proved["system_balance"] = at
    return proved


def _evenly_divided(
    fields: Sequence[Field], taken: Mapping[str, Offer], counts: Sequence[Decimal]
) -> list[int]:
    """What is owed is the whole sum if every count divides it. A balance part paid would not do."""
    firm = {offer.position for offer in taken.values() if offer.is_firm}
    return [
        at
        for at, field in enumerate(fields)
        if at not in firm and field.holds == "amount" and len(counts) >= _FEWEST_PROVING
        if all(
            n > 1 and whole and whole % n == 0
            for whole, n in zip(field.figures, counts, strict=True)
        )
    ]


def is_rate(field: Field, taken: Mapping[str, Offer]) -> bool:
    """Whether it holds percentages. A bare "Rate" beside no principal is a price."""
    is_marked = "%" in field.heading or any("%" in cell for cell in field.sample)
    is_lent = "principal" in taken and "rate" in field.words
    return is_marked or is_lent or not field.words.isdisjoint(_OF_INTEREST)


def _by_elimination(
    fields: Sequence[Field], taken: Mapping[str, Offer], amounts: Sequence[int]
) -> int | None:
    """With no count, a table states its instalment: as its one price, or as the smaller of two."""
    if "instalments" in taken and taken.keys() & {"contract_total", "principal"}:
        return None
    total = taken.get("contract_total") or taken.get("principal")
    others = [at for at in amounts if not total or at != total.position]
    others = [at for at in others if "total" not in fields[at].words]
    priced = [at for at in others if fields[at].holds == "amount"] or others
    if total and priced:
        smaller = [
            at
            for at in priced
            if _mostly(Decimal.__lt__, fields[at].figures, fields[total.position].figures)
        ]
        fee = taken["late_fee"].position if "late_fee" in taken else None
        smaller = [at for at in smaller if at != fee]
        if len(smaller) == 1:
            return smaller[0]
    if total:
        is_vague = total.name == "contract_total" and total.ground != Ground.MAP
        return (
            total.position
            if is_vague and fields[total.position].words.isdisjoint(("total", "contract"))
            else None
        )
    return priced[0] if len(priced) == 1 else None


def _mostly(
    holds: Callable[[Decimal, Decimal], bool], ones: Sequence[Decimal], others: Sequence[Decimal]
) -> bool:
    fits = [holds(one, other) for one, other in zip(ones, others, strict=True) if one and other]
    return sum(fits) > len(fits) * _MOST_ROWS
