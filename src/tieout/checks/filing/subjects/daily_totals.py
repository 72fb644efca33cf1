"""Tells a table of each patron's daily totals from one more log, so that no cash counts twice."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from tieout.checks.filing.read.log import Log
from tieout.checks.filing.read.vocabulary import shows
from tieout.checks.filing.records import DIRECTIONS, DOLLAR, Ask, CashKey, Proviso, Treatment
from tieout.checks.filing.shares import is_half_or_more
from tieout.checks.filing.subjects.ledger import Ledger
from tieout.checks.filing.subjects.repeats import overlap_question
from tieout.core.evidence import file_name
from tieout.tables.doubts import doubt

Cash: TypeAlias = dict[CashKey, list[int]]
"""The rows that count, by person, gaming day and direction."""

SUMS_OTHERS = "a total of another log's rows"

# One sum that two tables share may be chance.
_SUMS_THAT_TELL = 2


def settle_daily_totals(ledger: Ledger, limit: int) -> None:
    """Leave out or ask about a table with no times or ids whose amounts are other logs' sums.

    Also ask about one that has only amounts above the limit: whatever its headings, it may be a
    register of reports.
    """
    shapes: dict[tuple[str, ...], list[int]] = {}
    for number, log in enumerate(ledger.logs):
        shapes.setdefault(log.shape, []).append(number)
    for own in shapes.values() if len(shapes) > 1 else ():
        log, span = ledger.logs[own[0]], ledger.span(own[0])
        is_timed = any(ledger.at[span.start : span.stop])
        may_be_totals = not (is_timed or any(log.ids))
        amounts = (cents for number in own for cents in ledger.logs[number].cents if cents)
        may_be_reports = all(cents > limit for cents in amounts)
        if not (may_be_totals or may_be_reports):
            continue
        totals = _cash(ledger, own)
        others = [numbers for numbers in shapes.values() if numbers is not own]
        # It may sum one department's log, or all of them.
        choices = [*others, [n for numbers in others for n in numbers]] if others[1:] else others
        comparisons = (_Comparison(ledger, own, totals, numbers) for numbers in choices)
        best = max(comparisons, key=lambda c: (len(c.equal), len(c.details)))
        is_totals = may_be_totals and best.settle()
        if is_totals and all(best.sum_of(rows) > limit for rows in totals.values()):
            best.doubt_reports(best.details)
        elif not is_totals and may_be_reports and best.resembles_reports(is_timed=is_timed):
            best.doubt_reports(totals)


def doubt_running_totals(ledger: Ledger) -> None:
    """Ask about a running total on a patron's day that another log has cash for too.

    It may go on from another export's, or take in another department's cash.
    """
    logs = range(len(ledger.logs))
    running = [number for number in logs if ledger.logs[number].is_running]
    cash = _cash(ledger, logs) if running and len(logs) > 1 else {}
    shared = {row for rows in cash.values() if len({*map(ledger.log_of, rows)}) > 1 for row in rows}
    for number in running:
        span = ledger.span(number)
        if own := sorted(row - span.start for row in shared if row in span):
            note = "The log has only a running total, which may hold another log's cash too."
            remedy = "Export each transaction's own amount"
            doubt(ledger.logs[number].table, "the cash in the running total", note, own, remedy)


class _Comparison:
    """A table that may hold totals, beside other logs' rows for the same people's days."""

    def __init__(self, ledger: Ledger, own: list[int], totals: Cash, others: list[int]) -> None:
        self._ledger, self._own, self._totals, self._others = ledger, own, totals, others
        self.details = {key: rows for key, rows in _cash(ledger, others).items() if key in totals}
        self._gaps = {
            key: self.sum_of(totals[key]) - self.sum_of(rows) for key, rows in self.details.items()
        }
        self.equal = [key for key, gap in self._gaps.items() if not gap]

    def settle(self) -> bool:
        """Leave out or ask about what seem to be totals. Returns whether they seem so."""
        log = self._ledger.logs[self._own[0]]
        is_named = _says_totals(log)
        is_summed = any(len(self.details[key]) > len(self._totals[key]) for key in self.equal)
        higher = [key for key, gap in self._gaps.items() if gap > 0]
        if (
            self.details
            and is_half_or_more(len(self.equal), len(self.details))
            and (is_summed or is_named)
        ):
            if not is_named and len(self.equal) < _SUMS_THAT_TELL:
                self._ask(log)
                return True
            self._exclude()
            note = "Some of these totals are higher than the logs' rows, which may be incomplete."
            self._doubt(higher, "the totals", note, "Add the export that has the other cash")
            return True
        if is_named and len(higher) + len(self.equal) == len(self.details) and _is_untyped(log):
            note = "These totals were added to the other logs' rows, and may already hold them."
            self._doubt(self.details, "the totals", note, "If they do, leave one of the files out")
        return False

    def resembles_reports(self, *, is_timed: bool) -> bool:
        """Whether it has one untyped row for each person's day, and shares a day with other logs.

        If it has times, that row must also be their sum, perhaps rounded up.
        """
        is_rounded = any(0 <= gap < DOLLAR * len(self.details[k]) for k, gap in self._gaps.items())
        is_daily = not any(rows[1:] for rows in self._totals.values())
        is_shared = is_rounded if is_timed else bool(self.details)
        return is_daily and is_shared and _is_untyped(self._ledger.logs[self._own[0]])

    def doubt_reports(self, keys: Iterable[CashKey]) -> None:
        note = "Each row is a patron's day above the threshold, so it may be a list of reports."
        remedy = "If it lists reports, export their numbers or filing dates too, or map its columns"
        self._doubt(keys, "what the table is", note, remedy)

    def _exclude(self) -> None:
        ledger = self._ledger
        moot = {overlap_question(ledger, own, other) for own in self._own for other in self._others}
        for key, rows in self.details.items():
            for row in self._totals[key]:
                ledger.treatment[row] = Treatment(ledger.treatment[row].type, (), SUMS_OTHERS)
            for row in filter(ledger.provisos.__contains__, (*rows, *self._totals[key])):
                if kept := tuple(p for p in ledger.provisos.pop(row) if p.ask not in moot):
                    ledger.provisos[row] = kept

    def _ask(self, log: Log) -> None:
        name = file_name(log.table.place())
        ask = Ask(
            kind="overlap",
            subject=name,
            note=f"An amount of {name} is the sum of that patron's rows in another log.",
            meanings=(
                ("two_logs", f"{name} holds transactions of its own"),
                ("one_log", f"{name} holds the totals of another log"),
            ),
        )
        for row in (row for key in self.details for row in self._totals[key]):
            self._ledger.add_proviso(row, Proviso(ask, ("two_logs",), SUMS_OTHERS))

    def _doubt(self, keys: Iterable[CashKey], subject: str, note: str, remedy: str) -> None:
        rows = {row for key in keys for row in self._totals[key]}
        for number in self._own:
            span = self._ledger.span(number)
            if own := sorted(row - span.start for row in rows if row in span):
                doubt(self._ledger.logs[number].table, subject, note, own, remedy)

    def sum_of(self, rows: Sequence[int]) -> int:
        return sum(self._ledger.cents[row] or 0 for row in rows)


def _cash(ledger: Ledger, logs: Iterable[int]) -> Cash:
    cash: Cash = {}
    for row in (row for number in logs for row in ledger.span(number)):
        if (day := ledger.day[row]) and ledger.cents[row] and row not in ledger.repeats:
            for person in ledger.holders[row].people:
                for way in ledger.treatment[row].directions:
                    cash.setdefault((person, day, way), []).append(row)
    return cash


def _says_totals(log: Log) -> bool:
    table = log.table
    amounts = (table.grid.fields[at].heading for at in set(table.amount_positions()))
    return any(shows("totals", text) for text in (*table.title, *amounts))


def _is_untyped(log: Log) -> bool:
    """Whether its rows have only directions.

    Totals of a named type, such as bills fed into machines, are a department's own.
    """
    return all(kind.live.type in DIRECTIONS for kind in log.distinct_kinds)
