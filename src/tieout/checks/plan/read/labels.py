"""Sets aside the codes, marks and dates that only describe a plan or a receipt."""

from datetime import date

from tieout.checks.plan.read.codes import LABELS
from tieout.tables import Table
from tieout.tables.fields import Field
from tieout.tables.offers import says
from tieout.tables.spare import alarming
from tieout.tables.words import ALARMS

_MONTHS = 12


def set_aside_labels(table: Table) -> None:
    """Unlike a `harmless` heading, none of these excuses a sum of money or a word for a mishap."""
    for left in [left for left in table.leftovers if left.doubted and not left.is_amount]:
        field = table.grid.fields[left.position]
        if field.holds == "amount" or field.words & ALARMS or alarming(field):
            continue
        if says(LABELS[table.spec.name], [field.words]):
            table.set_aside(left.position, "it describes the row, not its money")
        elif table.has("received") and _is_period(table, field):
            table.set_aside(left.position, "it numbers the month of each row")


def _is_period(ledger: Table, field: Field) -> bool:
    """Whether it counts months along with the dates, from whichever one starts the year."""
    if not all(map(str.isdecimal, field.values)):
        return False
    rows = set(zip(ledger.spread(field.cells), ledger.days("received"), strict=True))
    lags = {(day.month - int(cell)) % _MONTHS for cell, day in rows if isinstance(day, date)}
    return len(lags) == 1
