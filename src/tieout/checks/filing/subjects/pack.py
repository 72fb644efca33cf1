"""For an examiner: what the logs cover, and where all of their cash went."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import product

from tieout.checks.contract import Notice
from tieout.checks.filing.read.treatment import NOT_GAMING
from tieout.checks.filing.records import DIRECTIONS, SPOKEN, Direction
from tieout.checks.filing.subjects.books import Books
from tieout.checks.filing.subjects.ledger import NOBODY, REPEATED, why_not
from tieout.checks.filing.subjects.supplied import Supplied
from tieout.checks.filing.subjects.sweep import Unreported
from tieout.core.money import from_units
from tieout.core.results import Row, Section
from tieout.core.words import counted, some_of
from tieout.tables import Table

_REPORTED = "On a report"
_UNSENT = "On a report that was rejected or not sent"
_DUE = "Above the threshold, with no report"
_OPEN = "Subject to a question"
_UNDER = "Under the threshold"
_UNATTRIBUTED = "Unattributed: no card, name or description"
# Cash that is several people's goes under the first of these that it is for any of them.
_CLASSES = (_DUE, _OPEN, _UNSENT, _REPORTED, _UNDER, _UNATTRIBUTED)
_EXCLUDED = "Excluded"


class Sums:
    """The totals of some rows. An exchange is in `cents` once, and in both directions."""

    def __init__(self) -> None:
        self.rows = self.cents = 0
        self.ways: Counter[Direction] = Counter()

    @classmethod
    def of(cls, parts: Iterable["Sums"]) -> "Sums":
        total = cls()
        for part in parts:
            total.rows += part.rows
            total.cents += part.cents
            total.ways.update(part.ways)
        return total

    def cells(self) -> tuple[int, Decimal, Decimal, Decimal]:
        cash_in, cash_out = (from_units(self.ways[way]) for way in DIRECTIONS)
        return self.rows, from_units(self.cents), cash_in, cash_out


class Pack:
    """Builds the examiner's tables, and the warnings on cash that no result shows."""

    def __init__(self, books: Books, supplied: Supplied, missing: Sequence[Unreported]) -> None:
        self._books, self._ledger = books, books.ledger
        self._supplied, self._missing = supplied, missing

    def notices(self) -> Iterator[Notice]:
        rules, ledger = self._books.rules, self._ledger
        days = [
            f"{day} ({rules.money(cents)} {SPOKEN[way]})"
            for day in self._books.days()
            for way in DIRECTIONS
            if (cents := self._unattributed(day, way)) > rules.limit
        ]
        if days:
            yield Notice(
                f"Cash with no card, name or description is above the threshold on "
                f"{some_of(days)}. It is not known to be one person's, so it was not added up.",
                warning=True,
            )
        if any(kind.treatment.reason == NOT_GAMING for kind in ledger.kinds):
            yield self._other_trade()

    def sections(self) -> Iterator[Section]:
        yield self._books.coverage.section()
        classes, logs = self._sums()
        total = Sums.of(classes.values())
        order = [*_CLASSES, *sorted(classes.keys() - _CLASSES)]
        rows = [Row((name, *classes[name].cells())) for name in order if name in classes]
        yield Section(
            title="All cash in the logs",
            columns=("", "Rows", "Amount", "Cash in", "Cash out"),
            rows=(*rows, Row(("Total", *total.cells()))),
            note="A reversal is as the log writes it. An exchange is in the amount once, and "
            "counts both ways. A row with no direction, such as a fill, is in the amount alone.",
        )
        yield self._files(logs, total)
        yield self._days()

    def _sums(self) -> tuple[dict[str, Sums], list[Counter[str]]]:
        """The sums of each class of cash; and for each log, its cents counted and excluded."""
        ledger, over = self._ledger, self._classes_over()
        classes: dict[str, Sums] = {}
        logs: list[Counter[str]] = [Counter() for _ in ledger.logs]
        for number, of_log in enumerate(logs):
            for row in ledger.span(number):
                cents, treatment = ledger.cents[row] or 0, ledger.treatment[row]
                reason = self._why_excluded(row)
                if reason:
                    name, ways = f"{_EXCLUDED}: {reason}", ledger.kind[row].ways
                    names = [name] * len(ways)
                else:
                    ways = treatment.directions
                    plain = _UNDER if ledger.holders[row].people else _UNATTRIBUTED
                    names = [over.get((row, way), plain) for way in ways or DIRECTIONS]
                    name = min(names, key=_CLASSES.index)
                for way, of_way in zip(ways, names, strict=False):
                    (classes.get(of_way) or classes.setdefault(of_way, Sums())).ways[way] += cents
                sums = classes.get(name) or classes.setdefault(name, Sums())
                sums.rows += 1
                sums.cents += cents
                of_log[_EXCLUDED if reason else ""] += cents
        return classes, logs

    def _why_excluded(self, row: int) -> str:
        ledger, treatment = self._ledger, self._ledger.treatment[row]
        if row in ledger.repeats:
            return REPEATED.rule
        if treatment.directions or treatment.doubt:
            is_known = ledger.day[row] and ledger.cents[row] is not None
            if ledger.kind[row].foreign:
                return "in a foreign currency"
            return "" if is_known else "no amount or time that can be read"
        return why_not(treatment)

    def _classes_over(self) -> dict[tuple[int, Direction], str]:
        """The class of each row's cash, where that is not plainly under the threshold."""
        ledger = self._ledger
        classes: dict[tuple[int, Direction], str] = {}

        def mark(rows: Sequence[int], way: Direction, name: str) -> None:
            for row in rows:
                classes[row, way] = min(classes.get((row, way), name), name, key=_CLASSES.index)

        for (person, day, way), drafts in self._supplied.at.items():
            is_unsent = all(draft.life.status in ("draft", "rejected") for draft in drafts)
            rows = ledger.rows.get(day, {}).get(person, ())
            mark(rows, way, _UNSENT if is_unsent else _REPORTED)
        for rows, way, name in self._unreported():
            mark([r for r in rows if classes.get((r, way)) not in (_REPORTED, _UNSENT)], way, name)
        for cash in self._missing:
            for person in (cash.person, *cash.joined) if cash.joined else ():
                for way in cash.ways:
                    rows = ledger.rows[cash.day][person]
                    mark([row for row in rows if (row, way) not in classes], way, _OPEN)
        return classes

    def _unreported(self) -> Iterator[tuple[list[int], Direction, str]]:
        """The rows that are above the threshold with no report, and whether that is certain."""
        books, limit = self._books, self._books.rules.limit
        for day in books.days():
            for person in books.above(limit, day):
                own = self._ledger.rows[day][person]
                groups = [[row] for row in own] if person == NOBODY else [own]
                for rows, way in product(groups, DIRECTIONS):
                    if (person, day, way) in self._supplied.at or books.most(rows, way) <= limit:
                        continue
                    settled = books.most([row for row in rows if not self._is_open(row)], way)
                    is_sure = settled > limit and not books.likeness.within(person, day)
                    yield rows, way, _DUE if is_sure else _OPEN

    def _is_open(self, row: int) -> bool:
        ledger = self._ledger
        return (
            bool(ledger.treatment[row].doubt) or row in ledger.provisos or row in ledger.open_days
        )

    def _files(self, logs: Sequence[Counter[str]], total: Sums) -> Section:
        rows = []
        for log, sums in zip(self._ledger.logs, logs, strict=True):
            written = sum(filter(None, log.cents))
            amounts = (written, sums.total(), sums[""], sums[_EXCLUDED])
            table = log.table
            rows.append(
                Row((table.place(), len(table), *map(from_units, amounts), _printed(table)))
            )
        counted_in = sum(sums[""] for sums in logs)
        totals = (total.cents, counted_in, total.cents - counted_in)
        rows.append(Row(("Total", total.rows, None, *map(from_units, totals), None)))
        amount_columns = ("Sum as written", "Amount", "Counted", "Excluded")
        return Section(
            title="Tied to the files",
            columns=("Log", "Rows", *amount_columns, "Printed totals"),
            rows=tuple(rows),
            note="The amount differs from the sum as written where cash out has a minus sign.",
            name="files",
        )

    def _days(self) -> Section:
        ledger, coverage = self._ledger, self._books.coverage
        cash: Counter[tuple[date | None, Direction]] = Counter()
        for row, treatment in enumerate(ledger.treatment):
            if treatment.directions and not self._why_excluded(row):
                for way in treatment.directions:
                    cash[ledger.day[row], way] += ledger.cents[row] or 0
        rows = (
            Row(
                (
                    day,
                    *(from_units(cash[day, way]) for way in DIRECTIONS),
                    *(from_units(self._unattributed(day, way)) for way in DIRECTIONS),
                    ", ".join(coverage.silent_on(day)),
                )
            )
            for day in coverage.days()
        )
        columns = ("Cash in", "Cash out", "Unattributed in", "Unattributed out", "No rows from")
        return Section(
            title="Cash by gaming day",
            columns=("Gaming day", *columns),
            rows=tuple(rows),
            chart="Cash in",
            name="days",
        )

    def _unattributed(self, day: date, direction: Direction) -> int:
        ledger = self._ledger
        return sum(
            ledger.cents[row] or 0
            for row in ledger.rows.get(day, {}).get(NOBODY, ())
            if direction in ledger.treatment[row].directions and ledger.day[row] == day
        )

    def _other_trade(self) -> Notice:
        ledger, rules = self._ledger, self._books.rules
        rows = [
            row
            for row, treatment in enumerate(ledger.treatment)
            if treatment.reason == NOT_GAMING and row not in ledger.repeats
        ]
        cash: Counter[str] = Counter()
        for row in rows:
            cash[ledger.holders[row].by or ledger.label(row)] += ledger.cents[row] or 0
        over = [f"{who} ({rules.money(c)})" for who, c in sorted(cash.items()) if c > rules.limit]
        message = (
            f"{counted(len(rows), 'row')} of hotel, shop or restaurant cash did not count. Such "
            "cash goes on Form 8300, which tieout does not check."
        )
        if over:
            message += f" That form may be due for {some_of(over)}."
        return Notice(message, warning=bool(over))


def _printed(table: Table) -> str:
    """What the file's own totals say of the reading."""
    wrong = [total for total in table.totals if not total.agrees]
    if wrong:
        return some_of(f"{t.printed:,} printed, {t.summed:,} read" for t in wrong)
    if not table.totals:
        return "none"
    largest = max(table.totals, key=lambda total: abs(total.printed))
    return f"agree ({largest.printed:,})"
