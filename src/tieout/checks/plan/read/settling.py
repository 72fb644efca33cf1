"""What the steps that settle a table's columns share.

A step's name says what it does. `recast_` gives a column another role, `set_aside_` shows that a
column changes nothing, `leave_out_` excludes rows, `doubt_` asks a person, and `settle_` does
whichever of these the tables support. A spare column is one that has no role yet.
"""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal

from tieout.intake.formats import is_blank
from tieout.tables import Table
from tieout.tables.doubts import NAME_IT, doubt_column
from tieout.tables.fields import Field, figure

TOTAL, EACH, DOWN, COUNT = "contract_total", "instalment_amount", "down_payment", "instalments"
# A column is proved where this share of the rows that fill it fit.
MOST_ROWS = 0.6
NEARLY_ALL = 0.75
# Instalments are rounded, at the most to a whole unit.
ROUNDING = 1
# A column with more different values than this holds no types.
MOST_KINDS = 40
GIVE_ITS_MEANING = "Give its meaning in a map"
GIVE_A_TYPE = "Give such rows a type or a status"

RowTest = Callable[[int], bool]


def number_in(cell: str) -> Decimal:
    """A cell's number, or zero if it has none."""
    return figure(cell) or Decimal(0)


def size_of(cell: str) -> Decimal:
    """A cell's number without its sign, or zero if it has none."""
    return abs(number_in(cell))


def is_blank_or_zero(cell: str) -> bool:
    return is_blank(cell) or figure(cell) == 0


def spare_amounts(table: Table) -> list[tuple[int, Field]]:
    """The spare columns of money that nothing explains yet, each after its position."""
    fields = table.grid.fields
    return [(s.position, fields[s.position]) for s in table.leftovers if s.is_amount]


def doubt_role(
    table: Table, field: Field, role: str, rows: Sequence[int] = (), remedy: str = NAME_IT
) -> None:
    """Asks whether a column is what it was taken for: on these rows, or else on all."""
    note = f'The column "{field.heading}" was taken for {role}.'
    doubt_column(table, field, note, rows or range(len(table)), remedy)


def mostly(
    holds: Callable[[Decimal, Decimal | int], bool],
    ones: Iterable[Decimal],
    others: Iterable[Decimal | int],
) -> bool:
    """Whether the test holds for most of the pairs in which neither figure is zero."""
    fits = [holds(one, other) for one, other in zip(ones, others, strict=True) if one and other]
    return sum(fits) > len(fits) * MOST_ROWS
