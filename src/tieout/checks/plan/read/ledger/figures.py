"""Tells a ledger's amount and type from look-alike columns, by how their cells relate."""

from collections.abc import Mapping
from operator import eq

from tieout.checks.plan.read.codes import guess_type
from tieout.checks.plan.read.settling import mostly
from tieout.tables.fields import figure
from tieout.tables.matches import Ground, Offer, Printed
from tieout.tables.words import BALANCE, CODES


def proved_in_ledger(printed: Printed, taken: Mapping[str, Offer]) -> dict[str, int]:
    """The roles that the ledger's own cells prove, each with its column's position."""
    amounts = _paid_beside_asked(printed, taken) or _amount_beside_money(printed, taken)
    return (amounts or _kept_of_tender(printed, taken)) | _described_type(printed, taken)


def _kept_of_tender(printed: Printed, taken: Mapping[str, Offer]) -> dict[str, int]:
    """The amount, where what was handed over is the change plus one other column."""
    for whole, parts in printed.arithmetic.sums if "amount" in taken else ():
        kept = [at for at in parts if "change" not in printed.fields[at].words]
        is_of_balances = any(printed.fields[at].words & BALANCE for at in (whole, *parts))
        is_own = taken["amount"].position in (whole, *parts) and not is_of_balances
        if is_own and len(kept) == 1 < len(parts) and taken["amount"].ground != Ground.MAP:
            return {"amount": kept[0], "amount_tendered": whole}
    return {}


def _described_type(printed: Printed, taken: Mapping[str, Offer]) -> dict[str, int]:
    """The type, where the description only spells out a column of codes."""
    if "type" in taken or "memo" not in taken or taken["memo"].ground == Ground.MAP:
        return {}
    used, memo = {offer.position for offer in taken.values()}, taken["memo"].position
    spare = (f for at, f in enumerate(printed.fields) if at not in used and f.words & CODES)
    if not any(field.is_spelt_out_by(printed.fields[memo]) for field in spare):
        return {}
    kinds = list(map(guess_type, printed.fields[memo].values))
    return {"type": memo} if "payment" in kinds and kinds.count(None) * 2 < len(kinds) else {}


def _amount_beside_money(printed: Printed, taken: Mapping[str, Offer]) -> dict[str, int]:
    """The amount, where a second column repeats it, but for zeros on the credits."""
    if not {"amount", "type"} <= taken.keys() or taken["amount"].ground == Ground.MAP:
        return {}
    money, types = (printed.fields[taken[name].position] for name in ("amount", "type"))
    credits = {text for text in types.values if guess_type(text) == "credit"}
    used = {offer.position for offer in taken.values()}
    for at, field in enumerate(printed.fields if credits else ()):
        if at not in used and field.is_numeric:
            rows = zip(types.cells, money.cells, field.cells, strict=True)
            differing = [(kind, own) for kind, own, other in rows if own != other]
            if differing and all(kind in credits and not figure(own) for kind, own in differing):
                return {"amount": at, "amount_in_money": taken["amount"].position}
    return {}


def _paid_beside_asked(printed: Printed, taken: Mapping[str, Offer]) -> dict[str, int]:
    """The amount, where "Amount Paid" mostly equals "Amount" and is never more."""
    asked = printed.fields[taken["amount"].position] if "amount" in taken else None
    for at, field in enumerate(printed.fields):
        if asked and asked.words == {"amount"} and field.words - asked.words == {"paid"}:
            pairs = list(zip(field.figures, asked.figures, strict=True))
            is_part = field.is_numeric and all(0 <= paid <= whole for paid, whole in pairs)
            if is_part and mostly(eq, field.figures, asked.figures):
                return {"amount": at, "amount_asked": taken["amount"].position}
    return {}
