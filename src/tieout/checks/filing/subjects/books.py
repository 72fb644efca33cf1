"""Every log and patron list of a run, as one set of books."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import cached_property
from typing import TypeVar
from zoneinfo import ZoneInfo

from tieout.checks.contract import Context, Notice
from tieout.checks.filing.clock import Clock, ZoneNeeded
from tieout.checks.filing.read.log import Log
from tieout.checks.filing.read.patrons import PatronList
from tieout.checks.filing.records import CashDoubt, Direction, Identification
from tieout.checks.filing.rulebook import FilingRules, FilingRun
from tieout.checks.filing.subjects.coverage import LoggedDays
from tieout.checks.filing.subjects.daily_totals import doubt_running_totals, settle_daily_totals
from tieout.checks.filing.subjects.gaming_day import GamingDay
from tieout.checks.filing.subjects.ledger import Ledger
from tieout.checks.filing.subjects.likeness import Kin, Likeness
from tieout.checks.filing.subjects.people import People
from tieout.checks.filing.subjects.repeats import settle_repeats
from tieout.checks.filing.subjects.reversals import Reversals
from tieout.checks.filing.subjects.signs import settle_signs
from tieout.checks.filing.subjects.wires import doubt_wires_taken_for_cash
from tieout.core.dates import ONE_DAY
from tieout.core.errors import Unreadable
from tieout.core.money import to_units
from tieout.core.results import Finding, Result, unreadable
from tieout.core.words import counted, some_of
from tieout.tables import Table
from tieout.tables.account import Fate
from tieout.tables.doubts import doubt

Book = TypeVar("Book", Log, PatronList)

_SUMMER_TIME = timedelta(hours=1)


class Books:
    """Reads the tables, settles repeats and reversals, and indexes the cash by day and person."""

    def __init__(
        self, logs: Sequence[Table], patrons: Sequence[Table], rules: FilingRules, context: Context
    ) -> None:
        self.faults: list[Result] = []
        self.refused: list[Table] = []
        self._lists = list(self._read(patrons, PatronList))
        read = list(self._read(logs, lambda table: Log(table, rules, context.names)))
        clock = _with_own_zone(rules.clock, read)
        self.logs = self._on_one_clock(read, clock)
        self._gaming_day = GamingDay(self.logs, clock)
        self.rules = rules = rules.on_clock(self._gaming_day.clock)
        self.people = People(self._lists, self.logs, rules)
        self.likeness = Likeness(self.people)
        self.ledger = ledger = Ledger(self.logs, self.people, rules.clock)
        self._reversals = Reversals(ledger)
        self._gaming_day.open_rows(ledger)
        self._doubt_logs_of_nobody()
        settle_signs(ledger)
        settle_repeats(ledger)
        self.coverage = LoggedDays(ledger, rules.clock, context.covered)
        self._reversals.settle()
        settle_daily_totals(ledger, rules.limit)
        doubt_running_totals(ledger)
        doubt_wires_taken_for_cash(ledger, rules)
        ledger.index()
        ledger.record_fates()
        as_at = context.as_at or context.today
        self.run = FilingRun(rules, as_at, floored=self._is_floored())
        self._sources: dict[date | None, tuple[str, ...]] = {}
        self._reported: dict[date, set[str]] = {}
        self._kin: dict[date, Kin] = {}
        self._caveats: dict[date, tuple[Finding, ...]] = {}

    def notices(self) -> Iterator[Notice]:
        """What the user must know of the books themselves."""
        settings = "; ".join(f"{k}: {value}" for k, value in self.rules.house_settings.items())
        yield Notice(f"House settings ({self.rules.name}) - {settings}.")
        yield from self._gaming_day.notices()
        yield from self.coverage.notices()
        for log in self.logs:
            yield from _log_notices(log)
        if adjusting := self._reversals.adjusting:
            yield Notice(
                f"{counted(adjusting, 'negative row')} matched no one row. Whether each "
                "lowers its day's total is a question where it could matter.",
                warning=True,
            )
        if unpaired := self._reversals.unpaired:
            yield Notice(
                f"{counted(unpaired, 'negative row')} undid cash that these logs lack, "
                "and lowered no total. Add the earlier logs to see what was undone.",
                warning=True,
            )
        for listing in self._lists:
            yield Notice(f"{listing.table.place()} is taken as a patron list.")
        if self.logs and not self._lists:
            yield Notice(
                "No patron list was given, so no records are linked and no identification on file "
                "is checked."
            )

    def sources_around(self, day: date | None) -> tuple[str, ...]:
        """The logs that may have a row on this day or beside it."""
        if day not in self._sources:
            days = (day - ONE_DAY, day, day + ONE_DAY) if day else ()
            pairs = zip(self.logs, self.coverage.extents, strict=True)
            near = (log for log, extent in pairs if log.faults or any(map(extent.covers, days)))
            self._sources[day] = tuple(dict.fromkeys(log.table.source for log in near))
        return self._sources[day]

    def identification(self, record: str, day: date | None) -> Identification:
        """What is on file, with the ID that the day's rows note: of several, the last to expire."""
        on_file, ledger = self.people.on_file(record, day), self.ledger
        if not (record and any(log.notes_ids for log in self.logs)):
            return on_file
        person, noted = self.people.person(record), []
        for row in ledger.rows.get(day, {}).get(person, ()):
            if ledger.holders[row].people == (person,):
                log, place = ledger.locate(row)
                noted.append(log.noted(place))
        found = max(filter(None, noted), key=lambda each: each.expires_on or date.min, default=None)
        return on_file.with_noted(found)

    def days(self) -> list[date]:
        return sorted(filter(None, self.ledger.rows))

    def most(self, rows: Sequence[int], direction: Direction) -> int:
        """The most that these rows could add up to, whatever the open questions' answers."""
        ledger, total = self.ledger, 0
        for row in rows:
            treatment, cents = ledger.treatment[row], ledger.cents[row]
            if treatment.may_count(direction):
                if cents is None or ledger.kind[row].foreign:
                    # A row that is reported as unreadable needs no result of its own.
                    total += 0 if row in ledger.bad else self.rules.limit + 1
                else:
                    total += max(cents, 0) if treatment.doubt or row in ledger.provisos else cents
        return total

    def above(self, cents: int, day: date) -> list[str]:
        """The people who may have more than this on the day, in both directions together."""
        size, of_day = self._sizes.__getitem__, self.ledger.rows.get(day, {})
        return sorted([person for person, rows in of_day.items() if sum(map(size, rows)) > cents])

    @cached_property
    def _sizes(self) -> list[int]:
        """Each row's amount without its sign. One that is not known may be any size."""
        unknown, ledger = self.rules.limit + 1, self.ledger
        sizes = [unknown if cents is None else abs(cents) for cents in ledger.cents]
        foreign = {kind for kind in ledger.kinds if kind.foreign}
        for row in ledger.rows_of(foreign):
            sizes[row] = unknown
        return sizes

    def note_reports(self, reported: Iterable[tuple[str, date]]) -> None:
        """Note who has a report for which day, so that likenesses include people with no rows."""
        self._kin.clear()
        for person, day in reported if self.likeness.has_any else ():
            self._reported.setdefault(day, set()).add(person)

    def kin(self, day: date) -> Kin:
        """For each person of the day, the others who may be the same person."""
        if not self.likeness.has_any:
            return {}
        if day not in self._kin:
            present = self.ledger.rows.get(day, {}).keys()
            self._kin[day] = self.likeness.on(
                day, {*present, *self._reported.get(day, ())}, self.ledger.looks(day)
            )
        return self._kin[day]

    def caveats(self, day: date) -> tuple[Finding, ...]:
        """A finding if the logs' total for the day may be too low."""
        if day not in self._caveats:
            caveat = self.coverage.caveat(day)
            message = f"{caveat}, so the log's total may be too low."
            finding = self.rules.finding("log_may_be_short", message, severity="info")
            self._caveats[day] = (finding,) if caveat else ()
        return self._caveats[day]

    def _doubt_logs_of_nobody(self) -> None:
        for number, log in enumerate(self.logs):
            rows = self.ledger.span(number)
            if rows[1:] and not any(self.ledger.holders[row].people for row in rows):
                note = "No row names a patron, so none of its cash was added up."
                remedy = "If a column does name them, map it to patron_id or patron_name"
                doubt(log.table, "the lack of patrons", note, range(len(rows)), remedy)

    def _is_floored(self) -> bool:
        """Whether some log has no cash under the house's floor."""
        floor, ledger = to_units(self.rules.log_floor), self.ledger

        def has_small_cash(log: int) -> bool:
            rows = ledger.span(log)
            return any(
                0 < (ledger.cents[r] or 0) < floor and ledger.treatment[r].directions for r in rows
            )

        return bool(floor) and not all(map(has_small_cash, range(len(self.logs))))

    def _read(self, tables: Sequence[Table], reader: Callable[[Table], Book]) -> Iterator[Book]:
        """Reads each table that can be read, and keeps the faults of the tables and their rows."""
        for table in tables:
            try:
                book = reader(table)
            except Unreadable as error:
                self._refuse(table, error)
                continue
            self._add_faults(table, book.faults)
            yield book

    def _on_one_clock(self, logs: list[Log], clock: Clock) -> list[Log]:
        """With no zone set, refuse logs in UTC or in several zones: their days are unknown."""
        zoned = [
            log
            for log in logs
            if log.times.offsets and log.times.stated_days is None and not clock.zone
        ]
        refused = {
            log: "its times are in UTC" for log in zoned if timedelta(0) in log.times.offsets
        }
        offsets = {offset for log in zoned if log not in refused for offset in log.times.offsets}
        if offsets and max(offsets) - min(offsets) > _SUMMER_TIME:
            refused = dict.fromkeys(zoned, "the logs' times are in several zones")
        for log, cause in refused.items():
            self._refuse(log.table, ZoneNeeded(cause).at(log.table.place()))
        return [log for log in logs if log not in refused]

    def _add_faults(self, table: Table, faults: dict[int, Unreadable]) -> None:
        for row, error in faults.items():
            table.leave_out([row], Fate("unread", error.cause))
        patrons = table.texts("patron_id") if faults else ()
        self.faults += (
            unreadable(error, (table.source,), id=patrons[row] or table.source, check="filing")
            for row, error in sorted(faults.items())
        )

    def _refuse(self, table: Table, error: Unreadable) -> None:
        table.refusal = error.cause
        self.faults.append(unreadable(error, (table.source,), id=table.source, check="filing"))
        self.refused.append(table)


def _with_own_zone(clock: Clock, logs: Sequence[Log]) -> Clock:
    """The clock; if it has no zone, with the one zone other than UTC that the logs name."""
    zones = {log.times.zone for log in logs if isinstance(log.times.zone, ZoneInfo)}
    return replace(clock, zone=zones.pop()) if len(zones) == 1 and not clock.zone else clock


def _log_notices(log: Log) -> Iterator[Notice]:
    """What was assumed or is in doubt about a log's rows."""
    source = log.table.place()
    if not log.says_tender:
        yield Notice(f"{source} has no tender column, so its types alone say what is cash.")
    if log.ragged:
        used = sum(log.ragged.values())
        lines = (str(log.table.cite(row).line) for row in log.ragged)
        yield Notice(
            f"{source} has {counted(len(log.ragged), 'ragged row')}, with too few or too many "
            f"cells (line {some_of(lines)}). {used:,} could be used, since "
            "the cells that matter are plainly in place.",
            warning=True,
        )
    doubts: Counter[CashDoubt] = Counter()
    is_doubted = any(kind.treatment.doubt for kind in log.distinct_kinds)
    for kind, rows in Counter(log.kinds if is_doubted else ()).items():
        if kind.treatment.doubt and not (kind.undoes == "surely" and log.undoes):
            doubts[kind.treatment.doubt] += rows
    if doubts:
        names = (
            f"{doubt.subject} ({counted(rows, 'row')})" for doubt, rows in doubts.most_common()
        )
        yield Notice(
            f"{source}: it is not known how to count {some_of(names)}. Each is a question where it "
            "could matter; --map settles a type or a tender for every row.",
            warning=True,
        )
