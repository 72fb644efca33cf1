"""Reads a register whose rows go on with the payments: a date and an amount for each."""

from collections.abc import Container
from operator import add

from tieout.tables.documents import Intake
from tieout.tables.fields import Field
from tieout.tables.grid import Grid
from tieout.tables.matches import Match, Printed
from tieout.tables.repeats import take_repeats
from tieout.tables.roles import match
from tieout.tables.words import words_of

_PAID = frozenset(words_of("paid received collected"))
_LEFT = frozenset(words_of("balance left remaining outstanding owing owes"))
_OWED = frozenset(words_of("due scheduled planned expected"))


def with_rounds(grid: Grid, register: Match, intake: Intake) -> tuple[Match, Match] | None:
    """Splits such a sheet into the register without its payment columns, and a ledger of them."""
    spec, everything = register.spec, range(len(grid.fields))
    if not (spec.register and register.complete and register.key):
        return None
    key = register.key.position
    for other in intake.specs:
        is_ledger = any(column.titled for column in other.columns) and not other.claims
        if not is_ledger or other.subject != spec.subject:
            continue
        rounds = Match(other, {}, take_repeats(other, grid.printed, {}, everything))
        if rounds.parts and _are_paid(grid, rounds):
            rest = set(everything) - rounds.in_parts
            own = match(spec, _only(grid, rest), intake.names, key)
            ledger = match(other, _only(grid, {key, *rounds.in_parts}), intake.names, key)
            if own.complete and ledger.complete:
                return own, ledger
    return None


def _are_paid(grid: Grid, rounds: Match) -> bool:
    """Whether a heading, a sum or a balance shows the amounts to be paid, not scheduled."""
    words = {word for at in rounds.in_parts for word in grid.fields[at].words}
    amounts = (grid.fields[part.position].figures for part in rounds.parts)
    sums = list(map(sum, zip(*amounts, strict=True)))
    is_summed = any(field.words & _PAID and field.figures == sums for field in grid.fields)
    balances = (f.figures for f in grid.fields if f.words & _LEFT and any(f.figures))
    totals = [field.figures for field in grid.fields if field.is_numeric]
    is_summed = is_summed or any(list(map(add, left, sums)) in totals for left in balances)
    return words.isdisjoint(_OWED) and (is_summed or not words.isdisjoint(_PAID))


def _only(grid: Grid, shown: Container[int]) -> Printed:
    """The table with every other column blanked, so that positions stay the same."""
    hidden = Field(("",), [""] * len(grid.fields[0].cells))
    fields = [field if at in shown else hidden for at, field in enumerate(grid.fields)]
    return grid.printed._replace(fields=fields)
