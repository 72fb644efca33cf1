"""What the first plans have received, for the steps that test a plans table against it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from tieout.checks.plan.read.bank.items import BankFile
from tieout.checks.plan.read.settling import number_in, size_of
from tieout.core.money import digits_of, from_units
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.fields import SAMPLE
from tieout.tables.matches import AMOUNT

_ROWS_COMPARED = 3000


class DatedAmount(NamedTuple):
    """A ledger row, before it is known what the row does."""

    day: date | None
    """None where the date cannot be read."""
    amount: Decimal
    """With the sign that the ledger gives it."""


class Payments:
    """What the first payers paid: by the ledgers, or by a processor's export if there is none."""

    def __init__(self, ledgers: Sequence[Table], files: Sequence[BankFile]) -> None:
        self._ledgers, self._files = ledgers, files

    @cached_property
    def by_plan(self) -> dict[str, list[Decimal]]:
        received = received_by_plan(self._ledgers)
        collected = (payment for file in self._files for payment in file.collected)
        for payment in () if self._ledgers else islice(collected, _ROWS_COMPARED):
            if payment.plan_id:
                size = from_units(payment.amount, digits_of(payment.currency))
                received.setdefault(id_key(payment.plan_id), []).append(size)
        return received


def received_by_plan(ledgers: Sequence[Table]) -> dict[str, list[Decimal]]:
    """The sizes of each ledger's first rows, by the plan's key."""
    received: defaultdict[str, list[Decimal]] = defaultdict(list)
    for ledger in ledgers:
        for _, (plan_id, amount), _ in islice(ledger.scan("plan_id", AMOUNT), _ROWS_COMPARED):
            received[id_key(plan_id)].append(size_of(amount))
    return received


def rows_of_first_plans(plans: Table, ledgers: Sequence[Table]) -> dict[int, list[DatedAmount]]:
    """All the ledger rows of the table's first plans, by the plan's row."""
    rows = {id_key(id): row for row, id in enumerate(plans.texts("plan_id")[:SAMPLE])}
    found: dict[int, list[DatedAmount]] = {}
    for ledger in ledgers:
        owners = ledger.coded("plan_id").map(id_key)
        days, amounts = ledger.typed("received", ledger.formats.date), ledger.texts(AMOUNT)
        for row in owners.rows_where(rows.__contains__):
            day = own if isinstance(own := days[row], date) else None
            entry = DatedAmount(day, number_in(amounts[row]))
            found.setdefault(rows[owners[row]], []).append(entry)
    return found
