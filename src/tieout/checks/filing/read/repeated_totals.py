"""Finds the totals that a report server repeats on each row that they sum."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from decimal import Decimal

from tieout.checks.filing.read.vocabulary import guess_direction, heading_type, tender_within
from tieout.tables import Table
from tieout.tables.fields import Field
from tieout.tables.matches import AMOUNT, AmountPart

_PEOPLE = ("patron_id", "account_number", "patron_name")
_DAYS = ("gaming_day", "date")
_SECTIONS = ("type", "direction", "tender", "department", "location")


def set_aside_repeated_totals(table: Table) -> None:
    """Set aside each column that repeats the sum of the report, a patron, a day or a section."""
    fields = table.grid.fields
    parts = table.match.parts
    known = [p.position for p in parts if _is_named(p)] if parts else [table.positions[AMOUNT]]
    unknown = [part.position for part in parts if part.position not in known]
    unknown += (left.position for left in table.leftovers if left.is_amount)
    if not (known and unknown):
        return
    amounts = [fields[at].figures for at in known]
    if amounts[1:]:
        lines = list(zip(*amounts, strict=True))
        amounts += [sum(line, Decimal(0)) for line in lines], [a - sum(b) for a, *b in lines]
    for at in unknown:
        if any(_sums_each_group(fields[at], groups, amounts) for groups in _groupings(table)):
            table.set_aside(at, "it is a total, repeated on each row that it sums")


def _is_named(part: AmountPart) -> bool:
    """Whether a column of amounts has a known direction, type or tender."""
    guesses = (guess_direction, heading_type, tender_within)
    is_told = any(guess(text) for text in part.values.values() for guess in guesses)
    return is_told or bool(part.beside) or "side" in part.values


def _groupings(table: Table) -> Iterator[Sequence[Hashable]]:
    """Each way in which a report may group its lines, as a key for each line."""
    cells = {name: table.grid.fields[at].cells for name, at in table.positions.items()}
    yield [""] * len(table.grid.shape.lines)
    yield from (cells[name] for name in (*_PEOPLE, *_DAYS, *_SECTIONS) if name in cells)
    for who in (cells[name] for name in _PEOPLE if name in cells):
        yield from (list(zip(who, cells[day], strict=True)) for day in _DAYS if day in cells)


def _sums_each_group(
    field: Field, groups: Sequence[Hashable], amounts: Sequence[Sequence[Decimal]]
) -> bool:
    printed: dict[Hashable, Decimal] = {}
    for group, total in zip(groups, field.figures, strict=True):
        if printed.setdefault(group, total) != total:
            return False
    for figures in amounts:
        terms: defaultdict[Hashable, list[Decimal]] = defaultdict(list)
        for group, own in zip(groups, figures, strict=True):
            terms[group] += [own] if own else []
        # A total of one figure is only that figure again, as chips for cash are.
        is_a_sum = any(own[1:] and printed[group] for group, own in terms.items())
        if is_a_sum and all(abs(sum(terms[group])) == abs(printed[group]) for group in printed):
            return True
    return False
