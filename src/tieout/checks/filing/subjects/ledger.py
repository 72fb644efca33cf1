"""Every log's rows as one set of columns, indexed by gaming day and person.

A row is known by its number here. It becomes a `Transaction` only for the few days that matter.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime
from itertools import accumulate, compress, count
from operator import attrgetter

from tieout.checks.filing.clock import Clock
from tieout.checks.filing.read.appearance import Look
from tieout.checks.filing.read.log import Log
from tieout.checks.filing.read.treatment import RowKind
from tieout.checks.filing.read.undoing import Undoes
from tieout.checks.filing.read.vocabulary import NOT_A_TRANSACTION
from tieout.checks.filing.records import (
    Ask,
    Holders,
    Proviso,
    RowEvidence,
    Transaction,
    Treatment,
    in_order,
)
from tieout.checks.filing.subjects.people import People
from tieout.core.evidence import Evidence
from tieout.core.words import digest
from tieout.tables.account import Fate

NOBODY = ""
REPEATED = Fate("excluded", "another export has the same row")
REVERSED, REVERSES = "reversed by", "reverses"
NOT_IN_LOGS = "undoes a row that the logs lack"


class Ledger:
    """The rows of all logs, by column.

    Each list has one item for each row. Repeats and reversals are settled before `index`.
    """

    def __init__(self, logs: Sequence[Log], people: People, clock: Clock) -> None:
        self.logs, self._people = logs, people
        self.starts = [0, *accumulate(len(log.table) for log in logs)]
        """The number of each log's first row, and last the number of all rows."""
        self.ids: list[str] = []
        self.at: list[datetime | None] = []
        self.day: list[date | None] = []
        self.cents: list[int | None] = []
        self.kind: list[RowKind] = []
        self.holders: list[Holders] = []
        self.undoes: dict[int, Undoes] = {}
        self.bad: set[int] = set()
        """The rows that are reported as unreadable."""
        for number, (log, start) in enumerate(zip(logs, self.starts, strict=False)):
            at, days = log.times.placed(clock)
            self.ids += log.ids
            self.at += at
            self.day += days
            self.cents += log.cents
            self.kind += log.kinds
            self.holders += map(people.holders(number).__getitem__, log.who)
            self.undoes |= {start + row: undoes for row, undoes in log.undoes.items()}
            self.bad.update(start + row for row in log.faults)
        self.kinds = {kind for log in logs for kind in log.distinct_kinds}
        self.has_negative_rows = min(filter(None, self.cents), default=0) < 0
        self.treatment: list[Treatment] = list(map(attrgetter("treatment"), self.kind))
        self.copies: dict[int, list[int]] = {}
        """For a row that stands, the others that repeat it."""
        self.repeats: set[int] = set()
        """The rows that do not count, since another row is the same transaction."""
        self.provisos: dict[int, tuple[Proviso, ...]] = {}
        for log, start in zip(logs, self.starts, strict=False):
            self.provisos |= {start + row: (_if_carried(log),) for row in log.carried}
        self.open_days: dict[int, dict[date, Proviso]] = {}
        """For a row whose gaming day is in question, each day that it may have."""
        self.rows: dict[date | None, dict[str, list[int]]] = {}
        """The rows by day and person. Those whose time cannot be read are under None."""

    def log_of(self, row: int) -> int:
        """The number of the row's log."""
        return bisect_right(self.starts, row) - 1

    def locate(self, row: int) -> tuple[Log, int]:
        """The row's log, and its number within that log."""
        number = self.log_of(row)
        return self.logs[number], row - self.starts[number]

    def shape_of(self, row: int) -> tuple[str, ...]:
        return self.logs[self.log_of(row)].shape

    def span(self, log: int) -> range:
        return range(self.starts[log], self.starts[log + 1])

    def rows_of(self, kinds: Collection[RowKind]) -> list[int]:
        return list(compress(count(), map(kinds.__contains__, self.kind))) if kinds else []

    def add_proviso(self, row: int, proviso: Proviso) -> None:
        self.provisos[row] = (*self.provisos.get(row, ()), proviso)

    def label(self, row: int) -> str:
        return self.transaction(row, self.day[row]).label

    def full_label(self, row: int) -> str:
        """The row's label with its patron and day, as in "T41 of 5120 on 2026-09-18"."""
        return f"{self.label(row)} of {self.holders[row].by or 'no patron'} on {self.day[row]}"

    def index(self) -> None:
        """Fill `rows`. Cash counts for whoever handled it and for whoever it was handled for."""
        rows = self.rows = {day: {} for day in dict.fromkeys(self.day)}
        of_house = {kind for kind in self.kinds if kind.treatment.type == NOT_A_TRANSACTION}
        left_out = self.repeats.union(self.rows_of(of_house))
        skipped = left_out | self.open_days.keys()
        for row, of_day, holders in zip(count(), map(rows.__getitem__, self.day), self.holders):
            if row not in skipped:
                for person in holders.people or (NOBODY,):
                    if person in of_day:
                        of_day[person].append(row)
                    else:
                        of_day[person] = [row]
        for row in sorted(self.open_days.keys() - left_out):
            for open_day in self.open_days[row]:
                for person in self.holders[row].people or (NOBODY,):
                    rows.setdefault(open_day, {}).setdefault(person, []).append(row)

    def record_fates(self) -> None:
        """Tell each table which of its rows do not count, and why."""
        for number, log in enumerate(self.logs):
            span, fates = self.span(number), defaultdict(list)
            for place, treatment in enumerate(self.treatment[span.start : span.stop]):
                if not treatment.directions and not treatment.doubt:
                    fates[why_not(treatment)].append(place)
            log.table.leave_out((row - span.start for row in self.repeats if row in span), REPEATED)
            for reason, rows in fates.items():
                log.table.leave_out(rows, Fate("excluded", reason))
            unattributed = (
                row - span.start
                for rows in self.rows.values()
                for row in rows.get(NOBODY, ())
                if row in span
            )
            log.table.leave_out(unattributed, Fate("unassigned", "it names no patron"))

    def looks(self, day: date) -> dict[str, set[Look]]:
        """How each person is described on this day."""
        looks: dict[str, set[Look]] = {}
        described = self._people.logged.looks
        for rows in self.rows.get(day, {}).values() if described else ():
            for row in rows:
                log, place = self.locate(row)
                if found := described.get(log.who[place]):
                    looks.setdefault(self._people.person(found[0]), set()).add(found[1])
        return looks

    def transactions(
        self, people: Collection[str], days: Iterable[date | None]
    ) -> list[Transaction]:
        """These people's rows on these days, in order of time.

        A row that one of them handled for another comes once.
        """
        found = {}
        for day in days:
            if of_day := self.rows.get(day):
                for person in people:
                    for row in of_day.get(person, ()):
                        found[row, day] = self.transaction(row, day)
        return sorted(found.values(), key=in_order)

    def transaction(self, row: int, day: date | None) -> Transaction:
        log, place = self.locate(row)
        kind, cents, flaw = self.kind[row], self.cents[row], ""
        if kind.foreign:
            cents, flaw = None, f"is in {kind.foreign}, with no value in the report's currency"
        elif cents is None:
            flaw = log.flaw(place)
        elif day is None:
            flaw = "has no time that can be read"
        copies, provisos = self.copies.get(row, ()), self.provisos.get(row, ())
        if day and row in self.open_days:
            provisos += (self.open_days[row][day],)
        return Transaction(
            id=self.ids[row],
            at=self.at[row],
            day=day,
            holders=self.holders[row],
            type=kind.label,
            cents=cents,
            treatment=self.treatment[row],
            source=log.table.source,
            evidence=tuple(map(self._cite, (row, *copies)))
            if copies
            else RowEvidence(log.table, place),
            flaw=flaw,
            ragged=log.ragged.get(place, False),
            copies=1 + len(copies),
            provisos=provisos,
        )

    def _cite(self, row: int) -> Evidence:
        log, place = self.locate(row)
        return log.table.cite(place)


def _if_carried(log: Log) -> Proviso:
    """The proviso on a row that names nobody, and was taken for the patron's above it."""
    meanings = (
        ("patron_above", "A row with no patron is that of the patron above it"),
        ("nobody", "A row with no patron is uncarded play"),
    )
    note = "The log names each patron once, and the rows below name nobody. Whose are those?"
    ask = Ask(
        kind="blank_patron",
        subject=f"the log {digest(*log.shape)[:6]}",
        note=note,
        meanings=meanings,
    )
    return Proviso(ask, ("patron_above",), "uncarded play")


def why_not(treatment: Treatment) -> str:
    """The rule by which a row does not count, in the same words for all such rows."""
    if treatment.type == NOT_A_TRANSACTION:
        return "no patron's transaction"
    is_paired = treatment.reason.startswith((REVERSED, REVERSES))
    return "reversed, or a reversal" if is_paired else treatment.reason
