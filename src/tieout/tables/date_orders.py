"""Settles whether a table's dates have the day or the month first, from the run's other tables."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta

from tieout.core.errors import BadValue
from tieout.intake.dates import parse_date
from tieout.tables.table import Table

# With day and month swapped, a date moves by at least 27 days.
_NEAR_THE_PERIOD = timedelta(days=20)


def settle_date_orders(tables: Sequence[Table], as_at: date | None) -> None:
    _share_date_order(tables)
    _order_by_period(tables, as_at)


def _share_date_order(tables: Sequence[Table]) -> None:
    """Give one order to the sheets of a workbook, and to exports with the same headings."""
    kin: defaultdict[object, list[Table]] = defaultdict(list)
    for table in tables:
        kin[table.source].append(table)
        kin[table.headings].append(table)
    for group in (group for group in kin.values() if len(group) > 1):
        orders = {table.shown_order for table in group} - {None}
        if len(orders) == 1:
            day_first = orders.pop()
            for table in group:
                table.conventions = table.conventions._replace(day_first=day_first)


def _order_by_period(tables: Sequence[Table], as_at: date | None) -> None:
    """Settle day and month where only one order puts a table's dates in the others' period."""
    dated = [t for t in tables if t.match.complete and t.spec.key and not t.spec.register]
    orders = {t: t.conventions.day_first if t.shown_order is None else t.shown_order for t in dated}
    for table in (table for table in dated if orders[table] is None):
        readings = {order: _sample_days(table, order) for order in (True, False)}
        if readings[True] == readings[False]:
            continue
        kin = (other for other in dated if other.spec.subject == table.spec.subject)
        known = [day for o in kin if o is not table for day in _sample_days(o, orders[o])]
        if known:
            first, last = min(known) - _NEAR_THE_PERIOD, max(known) + _NEAR_THE_PERIOD
            fitting = [o for o, days in readings.items() if all(first <= d <= last for d in days)]
        else:
            fitting = _orders_of_a_log(readings, as_at) if table.spec.daily else []
        if len(fitting) == 1:
            table.conventions = table.conventions._replace(day_first=fitting[0])


def _orders_of_a_log(readings: Mapping[bool, set[date]], as_at: date | None) -> list[bool]:
    """The orders in which a log's days follow one another, or its only day is recent."""
    if not all(readings.values()):
        return []
    if len(readings[True]) > 1:
        return [o for o, days in readings.items() if max(days) - min(days) < _NEAR_THE_PERIOD]
    past = {order: max(days) for order, days in readings.items() if as_at and max(days) <= as_at}
    # An American log of the 9th of March, checked in September, is none of the 3rd of September.
    is_recent = as_at and False in past and as_at - past[False] < _NEAR_THE_PERIOD
    return [False] if is_recent else list(past)


def _sample_days(table: Table, day_first: bool | None) -> set[date]:
    """Some of the days on which the table's rows fall."""
    days = set()
    for name, at in table.positions.items():
        if name in table.spec.needed and table.spec.by_name[name].kind == "date":
            for cell in table.grid.fields[at].sample:
                with suppress(BadValue):
                    days.add(parse_date(cell, day_first))
    return days
