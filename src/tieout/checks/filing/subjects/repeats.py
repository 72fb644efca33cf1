"""Tells one transaction that is in several exports from two transactions that are equal."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import combinations
from operator import lt
from typing import Literal

from tieout.checks.filing.read.kinds import PLACE_COLUMNS
from tieout.checks.filing.records import Ask, Proviso
from tieout.checks.filing.shares import is_half_or_more
from tieout.checks.filing.subjects.ledger import Ledger
from tieout.core.evidence import file_name
from tieout.core.words import fold
from tieout.intake.formats import id_key

Overlap = Literal["yes", "no", "perhaps"]

# One export cuts the seconds off, and another rounds them.
_SAME_TIME = timedelta(minutes=1)
# Every department may number its rows from 1. An id of this length is no such count.
_TELLING_ID = 4
# One row that two logs share may be chance.
_ROWS_THAT_TELL = 2


def settle_repeats(ledger: Ledger) -> None:
    if len(ledger.logs) == 1:
        ids = list(filter(None, ledger.ids))
        if all(map(lt, ids, ids[1:])) or len(set(ids)) == len(ids):
            return
    _Repeats(ledger).settle()


def overlap_question(ledger: Ledger, ours: int, theirs: int) -> Ask:
    pair = " and ".join(sorted(file_name(ledger.logs[n].table.place()) for n in (ours, theirs)))
    return Ask(
        kind="overlap",
        subject=pair,
        note=f"{pair} have equal rows, and no id shows whether they are the same ones.",
        meanings=(
            ("two_logs", f"Equal rows of {pair} are separate transactions"),
            ("one_log", f"Equal rows of {pair} are one transaction, exported twice"),
        ),
    )


class _Repeats:
    """Merges the rows that are one transaction, and puts those that may be in question."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._alike = list(self._alike_rows())
        self._shared: Counter[tuple[int, int]] = Counter()
        """For two logs, how many rows they have alike."""
        for rows in self._alike:
            counts = Counter(map(ledger.log_of, rows))
            for ours, theirs in combinations(sorted(counts), 2):
                if self._may_be_one_of(rows, ours, theirs):
                    self._shared[ours, theirs] += min(counts[ours], counts[theirs])
        self._overlaps: dict[tuple[int, int], Overlap] = {}
        self._ends = [
            max(
                (when for row in ledger.span(log) if (when := self._when(row))),
                default=datetime.min,
            )
            for log in range(len(ledger.logs))
        ]

    def settle(self) -> None:
        ledger = self._ledger
        for rows in self._alike:
            kept: list[int] = []
            for row in sorted(rows, key=self._standing, reverse=True):
                verdicts = {other: self._is_repeat(row, other) for other in kept}
                if (one := next((o for o in kept if verdicts[o] == "yes"), None)) is not None:
                    self._merge(row, one)
                    continue
                if (one := next((o for o in kept if verdicts[o] == "perhaps"), None)) is not None:
                    ask = overlap_question(ledger, ledger.log_of(row), ledger.log_of(one))
                    ledger.add_proviso(row, Proviso(ask, ("two_logs",), "exported twice"))
                kept.append(row)
        self._replace_edited_rows()

    def _alike_rows(self) -> Iterator[list[int]]:
        """Rows of the same people and amount, at one time or, where one has none, on one day."""
        ledger = self._ledger
        first: dict[Hashable, int] = {}
        groups: dict[int, list[int]] = {}
        for row, (holders, cents) in enumerate(zip(ledger.holders, ledger.cents, strict=True)):
            earlier = first.setdefault((holders.people[-1:], cents and abs(cents)), row)
            if earlier != row and self._when(row):
                groups.setdefault(earlier, [earlier] if self._when(earlier) else []).append(row)
        for rows in groups.values():
            untimed = {ledger.day[row] for row in rows if ledger.at[row] is None}
            runs: dict[date | datetime | None, list[int]] = {}
            start = last = datetime.min
            for row in sorted(rows, key=lambda row: self._when(row) or datetime.min):
                at = ledger.at[row]
                if at and ledger.day[row] not in untimed:
                    start, last = start if at - last < _SAME_TIME else at, at
                    runs.setdefault(start, []).append(row)
                else:
                    runs.setdefault(ledger.day[row], []).append(row)
            yield from (run for run in runs.values() if len(run) > 1)

    def _may_be_one_of(self, rows: Sequence[int], ours: int, theirs: int) -> bool:
        own, other = ([r for r in rows if self._ledger.log_of(r) == log] for log in (ours, theirs))
        return any(self._agree(a, b) for a in own for b in other)

    def _agree(self, row: int, other: int) -> bool:
        """Whether nothing in the two rows tells them apart."""
        ledger, pair = self._ledger, (row, other)
        ours, theirs = (ledger.kind[each] for each in pair)
        at, other_at = (ledger.at[each] for each in pair)
        if at and other_at and abs(at - other_at) >= _SAME_TIME:
            return False
        # The house's own log may hold a department's rows under numbers of its own.
        may_be_renumbered = at and other_at and not self._has_one_shape(row, other)
        if (
            (self._has_two_ids(row, other) and not may_be_renumbered)
            or ours.undoes != theirs.undoes
            or ours.foreign != theirs.foreign
        ):
            return False
        if self._has_one_shape(row, other):
            places = {self._place(each) for each in pair} - {""}
            is_equal = ledger.cents[row] == ledger.cents[other] and ours.live == theirs.live
            is_equal = is_equal and (bool(ours.live.type) or fold(ours.label) == fold(theirs.label))
            return (
                bool(is_equal)
                and len(places) <= 1
                and ledger.holders[row].records == ledger.holders[other].records
            )
        is_open = ours.live.doubt or theirs.live.doubt
        is_one_way = ours.live.directions == theirs.live.directions
        return ledger.cents[row] == ledger.cents[other] and bool(is_open or is_one_way)

    def _is_repeat(self, row: int, other: int) -> Overlap:
        ledger = self._ledger
        ours, theirs = ledger.log_of(row), ledger.log_of(other)
        name = ledger.ids[row] and ledger.ids[other]
        if not self._agree(row, other):
            return "no"
        if ours == theirs:
            # With no id, two equal rows of one export are two transactions.
            is_copy = ledger.kind[row] is ledger.kind[other] and ledger.at[row] == ledger.at[other]
            return "yes" if name and is_copy and row not in ledger.undoes else "no"
        is_renumbered = self._has_two_ids(row, other)
        pair = (min(ours, theirs), max(ours, theirs))
        is_timed = bool(ledger.at[row] and ledger.at[other])
        if name and not is_renumbered:
            if is_timed or not name.isdigit():
                return "yes"
            if len(name) >= _TELLING_ID:
                # Two departments' books of slips may reach the same number.
                is_chance = self._shared[pair] < _ROWS_THAT_TELL
                return "perhaps" if is_chance and not self._has_one_shape(row, other) else "yes"
        if any(ledger.log_of(copy) == ours for copy in ledger.copies.get(other, ())):
            return "no"
        if pair not in self._overlaps:
            self._overlaps[pair] = self._overlap(*pair, is_timed=is_timed)
        overlap = self._overlaps[pair]
        return "perhaps" if overlap == "yes" and is_renumbered else overlap

    def _has_two_ids(self, row: int, other: int) -> bool:
        return len({id_key(self._ledger.ids[each]) for each in (row, other)} - {""}) > 1

    def _overlap(self, ours: int, theirs: int, *, is_timed: bool) -> Overlap:
        """Whether two logs are exports of one, by the rows that they share while both run."""
        ledger, shared = self._ledger, self._shared[ours, theirs]
        when = self._minute if is_timed else self._day
        times = [[t for t in map(when, ledger.span(log)) if t] for log in (ours, theirs)]
        first, last = max(map(min, times)), min(map(max, times))
        fewer = min(sum(first <= t <= last for t in each) for each in times)
        is_one_shape = ledger.logs[ours].shape == ledger.logs[theirs].shape
        is_mostly = shared >= _ROWS_THAT_TELL and is_half_or_more(shared, fewer)
        if is_timed:
            return "yes" if is_mostly or (is_one_shape and shared >= fewer) else "no"
        if is_one_shape and shared >= fewer:
            return "yes" if shared >= _ROWS_THAT_TELL else "perhaps"
        return "perhaps" if is_mostly else "no"

    def _replace_edited_rows(self) -> None:
        """Keep the later export's row, where it gives one id and time another amount or type."""
        ledger = self._ledger
        shapes = Counter(log.shape for log in ledger.logs)
        latest: dict[Hashable, int] = {}
        for log in sorted(range(len(ledger.logs)), key=self._ends.__getitem__, reverse=True):
            shape = ledger.logs[log].shape
            for row in ledger.span(log) if shapes[shape] > 1 else ():
                if ledger.ids[row] and ledger.at[row]:
                    key = (shape, ledger.ids[row], ledger.at[row], self._place(row))
                    later = latest.setdefault(key, row)
                    if later != row and self._is_edited(row, later):
                        self._merge(row, later)

    def _is_edited(self, row: int, later: int) -> bool:
        """Whether a row with the same id and time is this one, as a later export has it."""
        ledger = self._ledger
        if row in ledger.repeats or row in ledger.copies or later in ledger.repeats:
            return False
        ours, theirs = ledger.log_of(row), ledger.log_of(later)
        share_rows = self._shared[min(ours, theirs), max(ours, theirs)] > 0
        is_same_person = ledger.holders[row] == ledger.holders[later]
        return (share_rows or is_same_person) and self._ends[theirs] > self._ends[ours]

    def _standing(self, row: int) -> tuple[bool, bool, bool, int, datetime, bool, datetime, str]:
        """A sort key for the copies of one row: the greatest stands.

        That is a void, and otherwise the copy that knows more.
        """
        ledger, log = self._ledger, self._ledger.log_of(row)
        kind = ledger.kind[row]
        return (
            kind.is_void,
            kind.treatment.doubt is None,
            ledger.logs[log].times.stated_days is not None,
            len(ledger.holders[row].people),
            self._ends[log],
            bool(ledger.ids[row]),
            ledger.at[row] or datetime.min,
            kind.label,
        )

    def _merge(self, row: int, standing: int) -> None:
        ledger = self._ledger
        ledger.repeats.add(row)
        ledger.copies.setdefault(standing, []).append(row)
        if row in ledger.undoes:
            ledger.undoes.setdefault(standing, ledger.undoes[row])

    def _has_one_shape(self, row: int, other: int) -> bool:
        return self._ledger.shape_of(row) == self._ledger.shape_of(other)

    def _place(self, row: int) -> str:
        log, place = self._ledger.locate(row)
        columns = filter(log.table.has, PLACE_COLUMNS)
        return "".join(fold(log.table.texts(column)[place]) for column in columns)

    def _when(self, row: int) -> datetime | None:
        return self._ledger.at[row] or self._day(row)

    def _minute(self, row: int) -> datetime | None:
        at = self._ledger.at[row]
        return at and at.replace(second=0, microsecond=0)

    def _day(self, row: int) -> datetime | None:
        day = self._ledger.day[row]
        return datetime.combine(day, datetime.min.time()) if day else None
