"""Makes plans from a schedule that has a row for each instalment, if there is no plans table."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from tieout.checks.plan.read.cells import Cells
from tieout.checks.plan.read.index import RowsByPlan
from tieout.core.money import digits_of, from_units
from tieout.intake.formats import Formats

_MONTH, _LEEWAY = 30.4, 3


def states_plans(schedules: Sequence[RowsByPlan]) -> bool:
    """Whether most ids have several rows. A list of open invoices has mostly one for each."""
    lengths = [len(rows) for index in schedules for rows in index.rows.values()]
    return sum(length > 1 for length in lengths) * 2 > len(lengths)


def plan_of(rows: Sequence[Cells]) -> Cells:
    """The row that a plans table would have. The schedule itself still gives what falls due."""
    items = sorted((row.required_day("due"), row.required_money("amount")) for row in rows)
    gaps = [(later[0] - item[0]).days for item, later in pairwise(items) if later[0] > item[0]]
    gap = median_low(gaps or [round(_MONTH)])
    months = round(gap / _MONTH)
    total = from_units(sum(amount for _, amount in items), digits_of(rows[0].currency))
    values = {
        "plan_id": rows[0].text("plan_id"),
        "contract_total": f"{total:f}",
        "instalments": str(sum(amount > 0 for _, amount in items) or 1),
        "cadence": f"{months} months"
        if months and abs(gap - months * _MONTH) <= _LEEWAY
        else f"{gap} days",
        "first_due": str(items[0][0]),
    }
    return Cells(values, rows[0].place, Formats(lambda: None, lambda: "."))
