"""One export of a log, as columns: who, when, how much, and what kind of row each is."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import count

from tieout.checks.filing.clock import Clock
from tieout.checks.filing.read.amounts import handed_over, settle_amounts
from tieout.checks.filing.read.cells import CellParser, as_tuple
from tieout.checks.filing.read.columns import columns_of
from tieout.checks.filing.read.columns.tenders import has_tender_column
from tieout.checks.filing.read.kinds import kinds_of
from tieout.checks.filing.read.patrons import noted_in
from tieout.checks.filing.read.placeholders import is_stated
from tieout.checks.filing.read.running import (
    RunningRow,
    doubt_aggregates,
    is_aggregate,
    is_running,
    steps,
)
from tieout.checks.filing.read.times import LogTimes
from tieout.checks.filing.read.treatment import OUT_OF_PLACE, VOIDED, Classifier, RowKind
from tieout.checks.filing.read.undoing import undoes_of
from tieout.checks.filing.read.vocabulary import NOT_A_TRANSACTION, guess_status
from tieout.checks.filing.read.who import Who, who_columns, who_of
from tieout.checks.filing.records import DIRECTIONS, Identification, Treatment
from tieout.checks.filing.rulebook import FilingRules
from tieout.checks.filing.shares import is_most
from tieout.core.errors import BadValue, Unreadable
from tieout.core.names import NameMap
from tieout.core.words import fold
from tieout.intake.amounts import WITH_CENTS
from tieout.tables import Table
from tieout.tables.doubts import doubt

# A log is refused whole when most of its rows, and more than this many, are bad.
_MOST_BAD_ROWS_EXCUSED = 20


class Log:
    """One transaction log.

    Raises `Unreadable` for a fault of the whole table; bad rows are kept in `faults`.

    Each list has one item for each row.
    """

    def __init__(self, table: Table, rules: FilingRules, names: NameMap) -> None:
        self.table = table
        self.shape = tuple(map(fold, table.headings))
        """The folded headings, which are the same for two exports of one report."""
        gross_and_net = settle_amounts(table)
        self._columns = columns = columns_of(table)
        self._who_columns = who_columns(columns)
        self.has_cards_and_names = table.has("patron_id") and any(
            map(table.has, ("patron_name", "last_name"))
        )
        self.descriptions = columns.get("description", ())
        self.says_tender = "tender" in columns
        """Whether anything gives a tender: a column, a heading or the title."""
        self.has_tender_column = has_tender_column(table)
        self.ids = table.texts("transaction_id")
        who, carried = who_of(table, columns)
        self.who = who
        """A value that is equal for rows that name their people alike. `who_is` spells it out."""
        self.carried = carried
        """The rows that name nobody, and are taken for those of the patron above them."""
        self.kinds = kinds_of(table, columns, Classifier(rules, names, table.formats))
        if gross_and_net:
            ways = [DIRECTIONS if _may_go_either_way(k) else k.live.directions for k in self.kinds]
            columns["amount"] = handed_over(table, gross_and_net, columns["amount"], ways)
        parser = CellParser(table, self.kinds)
        self.faults = parser.faults
        self.cents = parser.parsed(columns["amount"], table.formats.all_units, may_be_blank=True)
        """Each row's amount as written, with any sign; None where it cannot be read."""
        self._void_overwritten_rows()
        self.times = LogTimes(table, columns, self.kinds, parser)
        self.undoes = undoes_of(table, columns)
        self.notes_ids = table.has("id_expires_on") or table.has("tin")
        if table.has("id_expires_on"):
            self._doubt_bad_expiries()
        self.ragged: dict[int, bool] = {}
        """The rows with too few or too many cells, and whether each could still be used."""
        self._settle_ragged_rows()
        self.is_running = is_running(table)
        """Whether its amounts are the steps of a running total."""
        if self.is_running:
            for row, cents in steps(table, self._running_rows(rules.clock)).items():
                self.cents[row] = cents
        elif self.times.moments and is_aggregate(table):
            doubt_aggregates(table, self._running_rows(rules.clock))
        self.times.doubt_long_sessions(rules.clock)
        if len(self.faults) > _MOST_BAD_ROWS_EXCUSED and is_most(len(self.faults), len(table)):
            first = self.faults[min(self.faults)]
            raise Unreadable(first.place, f"{first.cause}, and most rows are as bad", first.remedy)

    @cached_property
    def distinct_kinds(self) -> set[RowKind]:
        return set(self.kinds)

    @property
    def has_currency(self) -> bool:
        return any(kind.live.directions or kind.live.doubt for kind in self.distinct_kinds)

    def who_is(self, cells: Hashable) -> Who:
        return Who(**dict(zip(self._who_columns, as_tuple(cells), strict=True)))

    def noted(self, row: int) -> Identification | None:
        """The ID that the row notes. One that cannot be read was asked about with the log."""
        with suppress(BadValue):
            return noted_in(self.table, row)
        return None

    def flaw(self, row: int) -> str:
        """Why the row has no amount."""
        if self.kinds[row] is OUT_OF_PLACE:
            return "has its cells out of place"
        is_written = is_stated(self._columns["amount"][row])
        return f"has no amount{' that can be read' if is_written else ''}"

    def _running_rows(self, clock: Clock) -> list[RunningRow]:
        moments, days = self.times.placed(clock)
        rows = enumerate(zip(moments, days, self.cents, self.who, self.kinds, strict=True))
        return [
            RunningRow(
                day=day,
                at=at or datetime.min,
                cents=cents,
                row=row,
                who=who,
                ways=kind.live.directions,
            )
            for row, (at, day, cents, who, kind) in rows
            if day and cents is not None
        ]

    def _doubt_bad_expiries(self) -> None:
        texts, bad = self.table.texts("id_expires_on"), set()
        for text, row in dict(zip(texts, count())).items():
            try:
                noted_in(self.table, row)
            except BadValue:
                bad.add(text)
        if bad:
            rows = [row for row, text in enumerate(texts) if text in bad]
            note = "Some of the dates on which IDs expire cannot be read."
            doubt(self.table, "the IDs' expiry", note, rows, "Correct them and check again")

    def _void_overwritten_rows(self) -> None:
        """Void each row on which a clerk wrote VOID in place of the amount."""
        for row in [r for r in self.faults if guess_status(self._columns["amount"][r]) == "void"]:
            kind = self.kinds[row]
            self.kinds[row] = replace(kind, treatment=Treatment(kind.treatment.type, (), VOIDED))
            del self.faults[row]

    def _settle_ragged_rows(self) -> None:
        times = self.times
        dates = times.moments or times.stated_days
        for row, fault in self.table.faults.items():
            self.faults.pop(row, None)
            if times.stated_days and times.moments:
                times.stated_days[row] = None
            is_transaction = self.kinds[row].treatment.type != NOT_A_TRANSACTION
            is_ragged = self.table.grid.shape.misfits and "cells" in fault
            is_read = dates and dates[row] and self.cents[row] is not None
            self.ragged[row] = not is_transaction or bool(
                is_ragged and is_read and _is_in_place(self.table, row, self.kinds[row])
            )
            if not self.ragged[row]:
                self.kinds[row], self.cents[row] = OUT_OF_PLACE, None
                error = BadValue(fault, "Correct the row and check it again")
                self.faults[row] = error.at(self.table.place(row))


def _is_in_place(table: Table, row: int, kind: RowKind) -> bool:
    """Whether a row whose date and amount could be read has its cells under their headings.

    A known code or a date shows that nothing to its left has slid. An amount such as 12 may
    be half of 12,000, so it needs one of those to its right, or else its cents.
    """
    positions = table.positions
    codes = ("tender", "direction", "voided", "transaction_status")
    coded = [name for name in (*codes, *["type"] * bool(kind.treatment.type)) if name in positions]
    if "amount" not in positions or not all(table.texts(name)[row] for name in coded):
        return False
    if not kind.is_known:
        return False
    dated = next(name for name in ("timestamp", "date", "gaming_day", "time") if name in positions)
    proven = max(positions[name] for name in (*coded, dated))
    if WITH_CENTS.search(table.texts("amount")[row]):
        proven = max(proven, positions["amount"])
    return positions["amount"] <= proven and positions.get("patron_id", 0) < proven


def _may_go_either_way(kind: RowKind) -> bool:
    return bool(kind.live.doubt and not kind.ways)
