"""Finds columns that come round again, as Date 1, Amount 1, Date 2, Amount 2 do."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from tieout.intake.dates import MONTHS_IN_ANY_LANGUAGE
from tieout.tables.fields import Field
from tieout.tables.matches import AMOUNT, AmountPart, Ground, Offer, Printed
from tieout.tables.offers import offers_of
from tieout.tables.specs import TableSpec
from tieout.tables.words import words_of

_ORDINALS = frozenset(("first", "second", "third", "nd", "rd", "th", "id"))


def stem_of(field: Field) -> tuple[str, ...]:
    """The words of its heading, but for those that count or name a month."""
    words = (word for word in words_of(field.heading) if not word.isdigit())
    return tuple(w for w in words if w not in MONTHS_IN_ANY_LANGUAGE and w not in _ORDINALS)


def take_repeats(
    spec: TableSpec, printed: Printed, taken: dict[str, Offer], free: Sequence[int]
) -> tuple[AmountPart, ...]:
    """The amount of each set of columns, with the date or tender beside it.

    The columns that are used are removed from `taken`.
    """
    by_stem: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for at in free:
        by_stem[stem_of(printed.fields[at])].append(at)
    repeated = {stem: own for stem, own in by_stem.items() if stem and len(own) > 1}
    if len(repeated) < 2:
        return ()
    roles = {_role(spec, stem, printed.fields[own[0]]): own for stem, own in repeated.items()}
    amounts = roles.pop(AMOUNT, None)
    beside = {name: own for name, own in roles.items() if name}
    if amounts and all(len(own) + 1 == len(amounts) for own in beside.values()):
        # A bare "Amount" may be the sum of the numbered ones.
        wholes = {s.whole for s in printed.arithmetic.sums if {*s.parts} < {*amounts}}
        bare = {at for at in wholes if not any(map(str.isdigit, printed.fields[at].heading))}
        amounts = [at for at in amounts if at not in bare]
    if not (amounts and beside and _take_turns(amounts, beside)):
        return ()
    used = {*amounts, *(at for own in beside.values() for at in own)}
    for name, offer in list(taken.items()):
        if name == AMOUNT or name in beside or offer.position in used:
            del taken[name]
    return tuple(
        AmountPart(at, {}, {name: own[turn] for name, own in beside.items()})
        for turn, at in enumerate(amounts)
    )


def _role(spec: TableSpec, stem: Sequence[str], first: Field) -> str | None:
    """The spec's column that a repeated heading names, if each amount may have its own."""
    offers = offers_of(spec, Printed([Field((" ".join(stem),), first.cells)]), 0)
    for offer in sorted(offers):
        column = spec.by_name[offer.name]
        is_own = column.name == AMOUNT or column.spread or column.titled or column.kind == "id"
        if is_own and not column.key and offer.ground != Ground.MISFIT:
            return column.name
    return None


def _take_turns(amounts: Sequence[int], beside: Mapping[str, Sequence[int]]) -> bool:
    """Whether the columns stand in whole sets, one after another."""
    if any(len(own) != len(amounts) for own in beside.values()):
        return False
    rounds = list(zip(amounts, *beside.values(), strict=True))
    return all(max(rounds[at - 1]) < min(rounds[at]) for at in range(1, len(rounds)))
