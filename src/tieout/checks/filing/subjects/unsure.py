"""Which people and days each doubt about a table bears on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from tieout.checks.contract import Context
from tieout.checks.filing.subjects.books import Books
from tieout.checks.filing.subjects.ledger import NOBODY
from tieout.core.cases import Case
from tieout.core.questions import TABLE, Question
from tieout.tables import Table
from tieout.tables.doubts import (
    HARMLESS,
    MATTERS,
    Doubts,
    Unread,
    doubts_of,
    unread_files,
    unreadable_row,
)

_ANYONE = "*"


class TableDoubts:
    """The open questions about tables, by the people and days that they hold up.

    A log's doubt holds up its rows' days; a list's or a register's, all of a person's days.
    """

    def __init__(self, books: Books, registers: Sequence[Table], context: Context) -> None:
        self._books = books
        unread = unread_files(context.unread, context.unknown)
        unread += (Unread(table.place()) for table in books.refused)
        others = [*(listing.table for listing in books.people.lists), *registers]
        self._of_people = Doubts(others, unread, ())
        self._of_logs = Doubts((log.table for log in books.logs), (), ())
        self._of_days: defaultdict[tuple[str, date | None], list[Question]] = defaultdict(list)
        self._gaps: dict[date | None, tuple[Question, ...]] = {}
        ledger = books.ledger
        for log, start in zip(books.logs, ledger.starts, strict=False):
            for question, rows, _ in doubts_of(log.table):
                if rows is None:
                    self._of_people.add(question, None)
                for row in rows or ():
                    for person in ledger.holders[start + row].people or (NOBODY,):
                        self._of_days[person, ledger.day[start + row]].append(question)
            for row, error in log.faults.items():
                if not ledger.holders[start + row].people:
                    self._of_days[_ANYONE, ledger.day[start + row]].append(unreadable_row(error))

    @property
    def may_hide_cash(self) -> bool:
        return bool(self._of_people.on_all or self._of_days or self._books.ledger.bad)

    def on(self, records: Sequence[str], day: date | None) -> tuple[Question, ...]:
        found = list(self._of_people.on(*records))
        if self._of_days:
            people = (*map(self._books.people.person, records or [NOBODY]), _ANYONE)
            found += (q for p in people for d in (day, None) for q in self._of_days.get((p, d), ()))
        return tuple(dict.fromkeys(found))

    def on_gaps(self, day: date | None) -> tuple[Question, ...]:
        """A question for each busy log that lacks the day, or a part of it."""
        if day not in self._gaps:
            self._gaps[day] = tuple(
                Question(
                    TABLE,
                    subject,
                    f"{cause}. Some of that cash may be missing here.",
                    choices=(HARMLESS, MATTERS),
                )
                for subject, cause in (self._books.coverage.lacks(day) if day else ())
            )
        return self._gaps[day]

    def cases(self) -> Iterator[Case]:
        for doubts in (self._of_logs, self._of_people):
            yield from doubts.cases("filing", self._books.rules.stamp)

    def ids(self) -> list[str]:
        return [*self._of_logs.ids_on(), *self._of_people.ids_on()]
