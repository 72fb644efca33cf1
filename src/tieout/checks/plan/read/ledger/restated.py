"""Sets aside a spare amount that only repeats, plan by plan, a known column of another table."""

from collections.abc import Sequence
from decimal import Decimal

from tieout.checks.plan.read.codes import names_a_credit
from tieout.checks.plan.read.ledger.parts import PARTS
from tieout.checks.plan.read.settling import (
    TOTAL,
    size_of,
    spare_amounts,
)
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.fields import Field
from tieout.tables.words import ALARMS

_PRICES = (TOTAL, "principal")


def set_aside_restated(ledger: Table, plans: Sequence[Table]) -> None:
    """Sets aside the plan's price on each receipt, and a plan's extra that is paid apart."""
    for table in (table for table in plans if table.grid is not ledger.grid):
        for at, spare in _plain_spare_amounts(ledger):
            if any(_agree(table, price, ledger, spare) for price in _named(table, _PRICES)):
                ledger.set_aside(at, "it is the plan's total again")
        for at, spare in _plain_spare_amounts(table):
            if any(_agree(table, spare, ledger, part) for part in _named(ledger, PARTS)):
                table.set_aside(at, "it is paid beside the instalment, in a column of its own")


def _named(table: Table, names: Sequence[str]) -> list[Field]:
    return [table.grid.fields[at] for name, at in table.positions.items() if name in names]


def _plain_spare_amounts(table: Table) -> list[tuple[int, Field]]:
    """The spare amounts whose headings name no mishap and no credit."""
    fields = spare_amounts(table)
    return [(at, f) for at, f in fields if not (f.words & ALARMS or names_a_credit(f.heading))]


def _agree(plans: Table, stated: Field, ledger: Table, repeated: Field) -> bool:
    """Whether the ledger's column only repeats the plans' column, and does so for most plans."""
    by_plan, shown = dict(_by_plan(plans, stated)), _by_plan(ledger, repeated)
    paying = {key for key, _ in shown if by_plan.get(key)}
    filled = {(key, size) for key, size in shown if size and key in by_plan}
    return len(filled) > max(len(paying) / 2, 1) and filled <= by_plan.items()


def _by_plan(table: Table, field: Field) -> set[tuple[str, Decimal]]:
    rows = {*zip(table.texts("plan_id"), table.spread(field.cells), strict=True)}
    return {(id_key(plan_id), size_of(cell)) for plan_id, cell in rows}
