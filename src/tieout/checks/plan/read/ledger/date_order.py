"""Settles whether a book writes the day or the month first, where no single date shows it.

Plans that all start on the 1st, and receipts that all come by the 12th, read both ways. Only one
way has each payer start paying when the plan starts, and go on at its cadence.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import count, islice
from math import floor

from tieout.checks.plan.read.cadence_words import parse_cadence, possible_cadences
from tieout.core.errors import BadValue
from tieout.intake.dates import AmbiguousDate, parse_date
from tieout.intake.formats import id_key
from tieout.tables import Table

_ROWS_COMPARED = 20_000
# A receipt may come this share of a period before its due date.
_EARLY = 0.25
# One order is proved where it explains so many periods, and so many times what the other does.
_FEWEST_PERIODS, _LEAD = 2, 2


def settle_date_order(plans: Sequence[Table], ledgers: Sequence[Table]) -> None:
    open_tables = [table for table in plans if _reads_both_ways(table, "first_due")]
    open_tables += [table for table in ledgers if _reads_both_ways(table, "received")]
    if not open_tables:
        return
    shown = {table.formats.day_first for table in (*plans, *ledgers)}
    fits = {order: list(_periods_paid(plans, ledgers, order)) for order in (True, False)}
    for order, periods in fits.items():
        leads = sum(periods) >= max(_FEWEST_PERIODS, sum(fits[not order]) * _LEAD)
        fits_most = sum(map(bool, periods)) * 2 > len(periods)
        if leads and fits_most and (not order) not in shown:
            for table in open_tables:
                table.settle_order(day_first=order)


def _reads_both_ways(table: Table, column: str) -> bool:
    days = table.typed(column, parse_date).meanings.values()
    return any(isinstance(day, AmbiguousDate) for day in days) and table.formats.day_first is None


def _own_order(table: Table, tried: bool) -> bool:
    """Whether the table writes the day first: as it shows itself, or else as is being tried."""
    return tried if table.formats.day_first is None else table.formats.day_first


def _periods_paid(plans: Sequence[Table], ledgers: Sequence[Table], order: bool) -> Iterator[int]:
    """For each plan with receipts, how many periods in a row have one, from its first due date."""
    received: defaultdict[str, list[date]] = defaultdict(list)
    for ledger in ledgers:
        for _, (plan_id, day), _ in islice(ledger.scan("plan_id", "received"), _ROWS_COMPARED):
            with suppress(BadValue):
                received[id_key(plan_id)].append(parse_date(day, _own_order(ledger, order)))
    for table in plans:
        for _, (plan_id, first_due, cadence), _ in table.scan("plan_id", "first_due", "cadence"):
            if days := received.get(id_key(plan_id)):
                with suppress(BadValue):
                    first = parse_date(first_due, _own_order(table, order))
                    named = table.names.code("cadence", cadence) or cadence
                    step = (possible_cadences(named) or [parse_cadence(named)])[0].length
                    periods = {floor((day - first).days / step + _EARLY) for day in days}
                    yield next(period for period in count() if period not in periods)
