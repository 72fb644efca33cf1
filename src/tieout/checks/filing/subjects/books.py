"""Every log and patron list of a run, as one set of books."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from tieout.checks.contract import Context, Notice, Outcome
from tieout.checks.filing.clock import ONE_DAY, ZoneNeeded
from tieout.checks.filing.read.log import Log
from tieout.checks.filing.read.notices import log_notices
from tieout.checks.filing.records import Direction, Draft, Identification, Transaction
from tieout.checks.filing.rulebook import FilingRules
from tieout.checks.filing.rules.judgement import Subject
from tieout.checks.filing.rules.run import Run
from tieout.checks.filing.subjects.coverage import LoggedDays
from tieout.checks.filing.subjects.merging import merged
from tieout.checks.filing.subjects.register import Register
from tieout.core.errors import Unreadable
from tieout.core.results import Finding, Result, unreadable
from tieout.core.words import counted, listed
from tieout.intake.formats import id_key
from tieout.tables import Table

_LOGS_LISTED = 6
_SUMMER_TIME = timedelta(hours=1)


class NamedDraft(NamedTuple):
    """A draft, and the patron records whose cash it reports."""

    draft: Draft
    records: tuple[str, ...]
    also: tuple[str, ...] = ()
    """Others whom it names, such as an agent."""
    identification: Identification | None = None
    """None where the draft has none of its own, so that the patron list's is checked."""
    remarks: tuple[Finding, ...] = ()
    obstacle: str | None = None


class Books:
    def __init__(
        self, logs: Sequence[Table], patrons: Sequence[Table], rules: FilingRules, context: Context
    ) -> None:
        self.rules = rules
        self.register = Register(patrons, rules)
        self.logs: list[Log] = []
        self._faults: list[Result] = list(self.register.faults)
        self._unread = [
            *context.unread,
            *(t.source for t in patrons if t not in self.register.tables),
        ]
        for table in logs:
            self._add_log(table, context)
        self._refuse_mixed_zones()
        self._logs_of: dict[date | None, list[Log]] = {}
        for log in self.logs:
            for day in log.days:
                self._logs_of.setdefault(day, []).append(log)
        self.coverage = LoggedDays(self.logs, rules.clock, context.covers)
        self.caveats = cache(self._caveats)
        self.run_on = cache(self._run_on)
        self.run = Run(
            rules,
            context.as_at or context.today,
            context.brief,
            floored=bool(rules.log_floor) and not all(log.has_small_cash for log in self.logs),
        )

    def outcomes(self) -> Iterator[Outcome]:
        """What the user must know of the books themselves."""
        settings = "; ".join(
            f"{name}: {value}" for name, value in self.rules.house_settings.items()
        )
        yield Notice(f"House settings ({self.rules.name}) - {settings}.")
        yield from self.coverage.notices()
        for log in self.logs:
            yield from log_notices(log)
        for table in self.register.tables:
            yield Notice(f"{table.place()} is taken as a patron list.")
        if self.logs and not self.register.tables:
            yield Notice(
                "No patron list was given, so no records are linked and no identification on file "
                "is checked."
            )
        yield from self._faults

    def days(self) -> list[date]:
        return sorted(filter(None, self._logs_of))

    def candidates(self, cents: int, day: date) -> list[tuple[str, Direction]]:
        """Whose cash could be above this, and in which direction. Their entries say if it is."""
        days = [log.days[day] for log in self._logs_of.get(day, ())]
        # Whoever is above it has more than an even share of it in one log.
        share = cents // max(len(days), 1)
        people = {
            person
            for buckets in days
            for person, bucket in buckets.items()
            if bucket.most_in > share or bucket.most_out > share
        }
        found: list[tuple[str, Direction]] = []
        for person in sorted(people):
            own = [buckets[person] for buckets in days if person in buckets]
            if sum([bucket.most_in for bucket in own]) > cents:
                found.append((person, "cash_in"))
            if sum([bucket.most_out for bucket in own]) > cents:
                found.append((person, "cash_out"))
        return found

    def entries(self, people: Collection[str], days: Iterable[date | None]) -> list[Transaction]:
        entries: list[Transaction] = []
        for day in days:
            for log in self._logs_of.get(day, ()):
                buckets = log.days[day]
                # A row that one of these people handled for another of them is found under both.
                lines = {line for p in people if p in buckets for line in buckets[p].lines}
                if lines:
                    entries += log.entries(sorted(lines), day)
        return merged(entries)

    def records_of(self, person: str, entry: Transaction) -> tuple[str, ...]:
        """The person's records. One of their entries gives the spelling of an unlisted one."""
        is_by = self.register.person(entry.patron) == person
        return self.register.records(entry.patron if is_by else entry.for_patron)

    def subject(self, named: NamedDraft, remarks: Sequence[Finding]) -> Subject:
        """The people that a draft names, with their rows of its day and of the days beside it."""
        register, day, obstacle = self.register, named.draft.day, named.obstacle
        records = [*{r: None for record in named.records for r in register.records(record)}]
        own = set(map(id_key, named.records))
        linked = tuple([record for record in records if id_key(record) not in own])
        entries = []
        if day:
            people = set(map(register.person, named.records))
            entries = self.entries(people, (day - ONE_DAY, day, day + ONE_DAY, None))
            obstacle = self.coverage.obstacle(day) or obstacle
        if damaged := [record for record in records if not register.is_sound(record)]:
            obstacle = obstacle or f"The patron record {listed(damaged)} could not be read"
        return Subject(
            named=named.records,
            linked=linked,
            link_evidence=register.cite(records) if linked and not self.run.brief else (),
            identification=named.identification
            or register.identification(named.draft.patron or "", brief=self.run.brief),
            entries=entries,
            obstacle=obstacle,
            remarks=(*named.remarks, *remarks, *(self.caveats(day) if day else ())),
        )

    def _caveats(self, day: date) -> tuple[Finding, ...]:
        messages = {}
        if caveat := self.coverage.caveat(day):
            messages["log_may_be_short"] = f"{caveat}, so the log's total may be too low."
        if self._unread:
            messages["files_unread"] = (
                f"{counted(len(self._unread), 'file')} of this run could not be read, and may "
                "hold more cash or a report."
            )
        return tuple(self.rules.finding(*item, severity="info") for item in messages.items())

    def _run_on(self, day: date | None) -> Run:
        """Of many exports, a worksheet lists only those that cover its day."""
        extents = self.coverage.extents
        if len(extents) > _LOGS_LISTED:
            extents = [extent for extent in extents if day and extent.covers(day)]
        return self.run._replace(periods=tuple((e.source, e.description) for e in extents))

    def _add_log(self, table: Table, context: Context) -> None:
        try:
            log = Log(table, self.rules, context.names, self.register, brief=context.brief)
        except Unreadable as error:
            self._refuse(table, error)
            return
        self.logs.append(log)
        self._faults += (
            unreadable(error, (table.source,), id=patron or table.source, check="filing")
            for patron, error in log.faults.values()
        )

    def _refuse_mixed_zones(self) -> None:
        """Offsets that differ by more than summer time cannot all be the casino's own clock."""
        offsets = {offset for log in self.logs for offset in log.offsets}
        if self.rules.time_zone or not offsets or max(offsets) - min(offsets) <= _SUMMER_TIME:
            return
        error = ZoneNeeded("the logs' times are in several zones")
        for table in (log.table for log in self.logs if log.offsets):
            self._refuse(table, error.at(table.place()))
        self.logs = [log for log in self.logs if not log.offsets]

    def _refuse(self, table: Table, error: Unreadable) -> None:
        self._faults.append(unreadable(error, (table.source,), id=table.source, check="filing"))
        self._unread.append(table.source)
