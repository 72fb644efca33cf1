"""The casino's own gaming day, where its logs state days that the setting does not give."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from tieout.checks.contract import Notice
from tieout.checks.filing.clock import Clock
from tieout.checks.filing.read.log import Log
from tieout.checks.filing.records import Ask, Proviso
from tieout.checks.filing.subjects.ledger import Ledger
from tieout.core.dates import ONE_DAY
from tieout.core.errors import BadValue
from tieout.core.words import counted, some_of
from tieout.intake.dates import parse_time

_HOUR = timedelta(hours=1)
# A gaming day is taken to start on the hour, or else on a quarter, and by noon at the latest.
_STEPS = (_HOUR, _HOUR / 4)
_LATEST_START = timedelta(hours=12)
# Rows that are booked late miss any cut-off. Another one must miss this many times fewer.
_TIMES_BETTER = 4
_MOST_CHOICES = 6
_STATED_START = re.compile(
    r"(?i)(?:gaming|business) day\b(?:(?!print|run (?:at|on)).)*?(?<![\d:])"
    r"(\d\d?(?::[03]0(?: ?[ap]m)?| ?[ap]m))(?=\s*(?:to|[-–]|thr|until|\)|$))"
)


class GamingDay:
    """When the gaming day begins.

    `clock` is the likeliest: the one that the logs show, or else the setting.
    """

    def __init__(self, logs: Sequence[Log], setting: Clock) -> None:
        self._setting = setting
        self._stating = [log for log in logs if log.times.stated_days and log.times.moments]
        self._offsets = Counter(o for log in self._stating for o in _offsets(log, setting))
        titled = sorted({start for log in logs for start in _starts_in_title(log)})
        self._shown = self._best_clocks() or [
            replace(setting, start=start) for start in titled if start != setting.start
        ]
        self.clock = self._shown[0] if self._shown else setting

    def notices(self) -> Iterator[Notice]:
        missed = self._misses(self._setting.lead)
        names = some_of(sorted(log.table.place() for log in self._stating))
        if self._shown and not missed:
            yield Notice(
                f"A log's title starts the gaming day at {_label(self.clock)}. If that is the "
                f"casino's day, give --set filing.gaming_day_start={self.clock.start:%H:%M}.",
                warning=True,
            )
        elif self._shown:
            settings = f"--set filing.gaming_day_start={self.clock.start:%H:%M}"
            if self.clock.dated_by_end != self._setting.dated_by_end:
                end = "end" if self.clock.dated_by_end else "start"
                settings += f" --set filing.gaming_day_dated_by={end}"
            yield Notice(
                f"The gaming days that {names} states fit a day from {_label(self.clock)}, and not "
                f"the setting of {_label(self._setting)} ({counted(missed, 'row')}). The stated "
                f"days were used. If that is the casino's day, give {settings}.",
                warning=True,
            )
        elif missed:
            yield Notice(
                f"{names} states another gaming day than the time gives for "
                f"{counted(missed, 'row')}. The stated day was used.",
                warning=True,
            )

    def open_rows(self, ledger: Ledger) -> None:
        """Put in question each row of another log that falls between the possible cut-offs."""
        if not self._shown:
            return
        clocks = {_label(clock): clock for clock in (*self._shown, self._setting)}
        ask = Ask(
            kind="gaming_day",
            subject="the gaming day",
            note=f"A log shows a gaming day that does not start at {_label(self._setting)}, and "
            "some rows have only a time. When does the casino's gaming day start?",
            meanings=tuple((label, f"The gaming day starts at {label}") for label in clocks),
        )
        for number, log in enumerate(ledger.logs):
            for row in () if log.times.stated_days else ledger.span(number):
                labels: dict[date, list[str]] = {}
                if at := ledger.at[row]:
                    for label, clock in clocks.items():
                        labels.setdefault(clock.place(at)[1], []).append(label)
                if len(labels) > 1:
                    ledger.open_days[row] = {
                        day: Proviso(ask, tuple(some), "another gaming day")
                        for day, some in labels.items()
                    }

    def _misses(self, lead: timedelta) -> int:
        """How many rows state another gaming day than one with this start would give them."""
        offsets = self._offsets.items()
        return sum(rows for offset, rows in offsets if not lead <= offset < lead + ONE_DAY)

    def _best_clocks(self) -> list[Clock]:
        """The clocks that fit the stated days far better than the setting, nearest to it first."""
        missed = self._misses(self._setting.lead)
        for step in _STEPS if missed else ():
            leads = [step * n - ONE_DAY for n in range(1, (ONE_DAY + _LATEST_START) // step + 1)]
            misses = {lead: self._misses(lead) for lead in leads}
            fewest = min(misses.values())
            if fewest * _TIMES_BETTER < missed:
                best = [lead for lead in leads if misses[lead] == fewest]
                best.sort(key=lambda lead: (abs(lead - self._setting.lead), lead))
                return list(map(self._setting.with_lead, best[:_MOST_CHOICES]))
        return []


def _starts_in_title(log: Log) -> Iterator[time]:
    """The starts of the day that the title gives, as in "Gaming day: 8:00 AM to 7:59 AM"."""
    for found in filter(None, map(_STATED_START.search, log.table.title)):
        with suppress(BadValue):
            yield parse_time(found[1]).replace(tzinfo=None)


def _offsets(log: Log, clock: Clock) -> Iterator[timedelta]:
    """For each row, how long after its stated day's midnight it came, to the quarter hour."""
    rows = zip(*log.times.placed(clock), log.times.stated_days or (), log.cents, strict=True)
    for row, (at, _, day, cents) in enumerate(rows):
        # A reversal may bear the day of the row that it undoes.
        if at and day and (cents or 0) > 0 and row not in log.undoes:
            offset = at - datetime.combine(day, time.min)
            yield offset - offset % _STEPS[-1]


def _label(clock: Clock) -> str:
    return f"{clock.start:%H:%M}" + (" on the date before" if clock.dated_by_end else "")
