"""Pairs each reversal with the row that it undoes, on that row's own day."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import compress, count

from tieout.checks.filing.records import Ask, Proviso, Treatment, is_card
from tieout.checks.filing.subjects.ledger import NOT_IN_LOGS, REVERSED, REVERSES, Ledger
from tieout.intake.formats import id_key

_AT_THE_COUNTER = timedelta(minutes=10)
# Types that say no more than a direction.
_PLAIN = ("", "cash_in", "cash_out")


class Reversals:
    """Pairs reversals with their originals.

    After `settle`, a reversal and its original count for nothing, or for what is left.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._paired: set[int] = set()
        self.adjusting = 0
        """How many negative rows match no one row, and may lower their day's total."""
        self.unpaired = 0
        """How many negative rows undo cash that the logs lack."""

    def settle(self) -> None:
        ledger = self._ledger
        undoing = {kind for kind in ledger.kinds if kind.undoes}
        rows = set(ledger.undoes)
        rows.update(ledger.rows_of(undoing))
        if ledger.has_negative_rows:
            rows.update(row for row, cents in enumerate(ledger.cents) if (cents or 0) < 0)
        rows = {row for row in rows - ledger.repeats if ledger.day[row] and ledger.cents[row]}
        if not rows:
            return
        of_people, of_ids = self._candidates(rows)
        # The latest comes first, since it may undo a reversal. One that names its row goes before.
        for row in sorted(rows, key=lambda r: (r in ledger.undoes, self._order(r)), reverse=True):
            if row not in self._paired:
                named = (
                    of_ids.get(id_key(ledger.undoes[row].id), ()) if row in ledger.undoes else ()
                )
                self._settle(row, named, of_people[ledger.holders[row].people])

    def _candidates(
        self, rows: set[int]
    ) -> tuple[dict[tuple[str, ...], list[int]], dict[str, list[int]]]:
        """The rows that these reversals could undo, by their people and by their ids."""
        ledger = self._ledger
        of_people: dict[tuple[str, ...], list[int]] = {ledger.holders[r].people: [] for r in rows}
        of_ids: dict[str, list[int]] = {id_key(undoes.id): [] for undoes in ledger.undoes.values()}
        for row, holders in enumerate(ledger.holders):
            if holders.people in of_people and row not in ledger.repeats and ledger.day[row]:
                of_people[holders.people].append(row)
        for row, key in enumerate(map(id_key, ledger.ids)) if of_ids else ():
            if key in of_ids and row not in ledger.repeats and ledger.day[row]:
                of_ids[key].append(row)
        return of_people, of_ids

    def _settle(self, row: int, named: Iterable[int], own: Sequence[int]) -> None:
        """Pair one row with its original, or ask about it.

        `named` are the rows with the id that it names, and `own` those of its people.
        """
        ledger, kind = self._ledger, self._ledger.kind[row]
        cents, people = ledger.cents[row] or 0, ledger.holders[row].people
        is_marked = cents < 0 or bool(kind.undoes)
        # Departments reuse ids, so another patron's row is meant only if the amount is its own.
        named = [
            other
            for other in self._earlier(row, named)
            if ledger.holders[other].people == people or not people or self._is_equal(row, other)
        ]
        claim = ledger.undoes.get(row)
        is_claimed = bool(claim and claim.said_by == "column")
        if claim and claim.said_by == "link" and not is_marked:
            # A payout may name its wager, and be the same sum.
            is_plain = kind.live.type in _PLAIN
            named = [
                o for o in named if self._is_equal(row, o) and (is_plain or self._is_alike(row, o))
            ]
        if claim and claim.said_by == "id":
            # Another series of slips may begin with the same letter.
            named = [
                o
                for o in named
                if ledger.holders[o].people == people and (is_marked or self._is_equal(row, o))
            ]
            is_plain = kind.live.type in _PLAIN or not kind.live.directions
            if named and not is_marked and not (is_plain and not self._is_alike(row, named[0])):
                return self._ask_of_pair(row, named[0])
        if named:
            original = max(
                named, key=lambda o: (ledger.holders[o].people == people, self._fitness(row, o))
            )
            return self._undo_named(row, original, is_marked=is_marked)
        if claim and is_claimed and not is_marked:
            return self._ask_of_orphan(row, claim.id)
        if not is_marked:
            return None
        alike = [
            other
            for other in self._earlier(row, own)
            if self._is_equal(row, other) and self._is_alike(row, other)
            if self._is_plain(other)
            or (cents > 0 and ledger.kind[other] is kind and kind.undoes == "surely")
            if not (is_claimed and ledger.ids[other])
        ]
        if alike:
            return self._undo(row, max(alike, key=lambda other: self._fitness(row, other)))
        if cents < 0 and not kind.is_void:
            others = [
                o for o in self._equal_rows_of_uncarded(row) if not (is_claimed and ledger.ids[o])
            ]
            if voids := [other for other in others if ledger.kind[other].is_void]:
                return self._undo(row, max(voids, key=self._order))
            self._adjust(row, () if is_claimed else own)
            if others:
                self._ask_whose(row, max(others, key=self._order))
        return None

    def _equal_rows_of_uncarded(self, row: int) -> list[int]:
        """The day's equal rows that may be the same person's, since one of the two has no card."""
        ledger = self._ledger
        same = self._by_day_and_amount.get((ledger.day[row], -(ledger.cents[row] or 0)), ())
        return [
            other
            for other in self._earlier(row, same)
            if self._is_alike(row, other) and self._is_plain(other)
            if not (self._is_carded(row) and self._is_carded(other))
        ]

    @cached_property
    def _by_day_and_amount(self) -> dict[tuple[date | None, int | None], list[int]]:
        """The rows by day and amount, but only for the amounts that some negative row has."""
        ledger = self._ledger
        amounts = {-cents for cents in ledger.cents if cents and cents < 0}
        found: dict[tuple[date | None, int | None], list[int]] = {}
        for row in compress(count(), map(amounts.__contains__, ledger.cents)):
            if row not in ledger.repeats:
                found.setdefault((ledger.day[row], ledger.cents[row]), []).append(row)
        return found

    def _is_carded(self, row: int) -> bool:
        return any(map(is_card, self._ledger.holders[row].people))

    def _ask_whose(self, row: int, other: int) -> None:
        subject, theirs = self._ledger.full_label(row), self._ledger.label(other)
        note = f"{subject} is negative, and has the amount of {theirs} of someone else."
        self._ask_if_undone(row, other, subject=subject, note=note, stands=f"{theirs} stands")

    def _ask_if_undone(self, row: int, other: int, *, subject: str, note: str, stands: str) -> None:
        """Count the two rows only if the answer is that `row` does not undo `other`."""
        ledger = self._ledger
        ours, theirs = ledger.label(row), ledger.label(other)
        meanings = (("undone", f"{ours} undoes {theirs}"), ("stands", stands))
        ask = Ask(kind="reversal", subject=subject, note=note, meanings=meanings)
        ledger.add_proviso(row, Proviso(ask, ("stands",), f"{REVERSES} {theirs}"))
        ledger.add_proviso(other, Proviso(ask, ("stands",), f"{REVERSED} {ours}"))

    def _undo_named(self, row: int, original: int, *, is_marked: bool) -> None:
        ledger = self._ledger
        cents, whole = abs(ledger.cents[row] or 0), abs(ledger.cents[original] or 0)
        is_opposite = not self._is_alike(row, original)
        if cents == whole or ((is_marked or is_opposite) and cents > whole):
            self._undo(row, original)
        elif is_marked or is_opposite:
            ledger.cents[row], ledger.day[row] = -cents, ledger.day[original]
            ledger.treatment[row] = ledger.treatment[original]
            ledger.holders[row] = ledger.holders[original]
            ledger.open_days.pop(row, None)
        else:
            # The same kind of row with another amount is the entry made again, rightly.
            self._exclude(original, f"{REVERSED} {ledger.label(row)}")

    def _undo(self, row: int, original: int) -> None:
        ledger, kind = self._ledger, self._ledger.kind[row]
        ours, theirs = ledger.label(row), ledger.label(original)
        # A row that is marked void may be the offset, or itself the row that was voided.
        is_open = kind.is_void or (
            kind.undoes == "perhaps" and (ledger.cents[row] or 0) > 0 and row not in ledger.undoes
        )
        self._exclude(row, f"{REVERSES} {theirs}")
        if ledger.kind[original].is_void or not is_open:
            self._exclude(original, f"{REVERSED} {ours}")
            return
        self._paired.add(original)
        whose = f"{ledger.holders[row].by} on {ledger.day[original]}"
        meanings = (("undone", f"{ours} undoes {theirs}"), ("stands", f"{theirs} stands"))
        note = f"{ours} is marked void, and may undo {theirs} of {whose}, which is not marked."
        ask = Ask(kind="reversal", subject=theirs, note=note, meanings=meanings)
        ledger.add_proviso(original, Proviso(ask, ("stands",), f"{REVERSED} {ours}"))

    def _ask_of_pair(self, row: int, original: int) -> None:
        """Ask about a row that only its id marks: "R" may be a redemption or a re-entry too."""
        ours, theirs = self._ledger.label(row), self._ledger.label(original)
        note = f"{ours} has the number and the amount of {theirs}, and may undo it."
        self._paired |= {row, original}
        self._ask_if_undone(row, original, subject=theirs, note=note, stands="Both rows moved cash")

    def _ask_of_orphan(self, row: int, name: str) -> None:
        ours = self._ledger.label(row)
        meanings = (("no_cash", f"{ours} only undoes {name}"), ("cash", f"{ours} moved cash"))
        note = f"{ours} is no negative row, and says that it reverses {name}, which the logs lack."
        ask = Ask(kind="reversal", subject=ours, note=note, meanings=meanings)
        self._ledger.add_proviso(row, Proviso(ask, ("cash",), NOT_IN_LOGS))

    def _adjust(self, row: int, own: Iterable[int]) -> None:
        """Let an unpaired negative row lower its day, if that had as much such cash before it."""
        ledger = self._ledger
        before = [
            other
            for other in self._earlier(row, own)
            if ledger.day[other] == ledger.day[row] and ledger.treatment[other].directions
            if self._is_alike(row, other) and self._is_plain(other)
        ]
        if sum(ledger.cents[other] or 0 for other in before) >= -(ledger.cents[row] or 0):
            last = max(before, key=self._order)
            if ledger.kind[row].undoes:
                ledger.treatment[row] = ledger.treatment[last]
            if not self._corrects_at_once(row, last):
                self.adjusting += 1
                self._ask_which_day(row)
        elif ledger.treatment[row].directions or ledger.treatment[row].doubt:
            self.unpaired += 1
            self._exclude(row, NOT_IN_LOGS)

    def _corrects_at_once(self, row: int, last: int) -> bool:
        """Whether it takes back a part of the patron's last row, while they are at the counter."""
        ledger, at, then = self._ledger, self._ledger.at[row], self._ledger.at[last]
        is_part = (ledger.cents[last] or 0) > -(ledger.cents[row] or 0)
        is_same_type = ledger.treatment[row].type == ledger.treatment[last].type
        return bool(at and then and at - then <= _AT_THE_COUNTER) and is_part and is_same_type

    def _ask_which_day(self, row: int) -> None:
        ledger = self._ledger
        ours, day, subject = ledger.label(row), ledger.day[row], ledger.full_label(row)
        meanings = (
            ("lowers", f"{ours} corrects the cash of {day}"),
            ("elsewhere", f"{ours} concerns other cash, and leaves that of {day} as it is"),
        )
        note = f"{subject} is negative, and matches no row. Does it correct that day's cash?"
        ask = Ask(kind="negative_row", subject=subject, note=note, meanings=meanings)
        ledger.add_proviso(row, Proviso(ask, ("lowers",), NOT_IN_LOGS))

    def _exclude(self, row: int, reason: str) -> None:
        self._paired.add(row)
        if not self._ledger.kind[row].is_void:
            self._ledger.treatment[row] = Treatment(self._ledger.treatment[row].type, (), reason)

    def _earlier(self, row: int, others: Iterable[int]) -> list[int]:
        """The unpaired rows that came no later. With no times, any of the same day may have."""
        ledger, at = self._ledger, self._ledger.at[row]

        def is_earlier(other: int) -> bool:
            if at and (other_at := ledger.at[other]):
                return other_at <= at
            return (ledger.day[other] or date.max) <= (ledger.day[row] or date.min)

        return [o for o in others if o != row and o not in self._paired and is_earlier(o)]

    def _is_plain(self, row: int) -> bool:
        """Whether the row is positive, and no reversal."""
        return (self._ledger.cents[row] or 0) > 0 and not self._ledger.kind[row].undoes

    def _is_equal(self, row: int, other: int) -> bool:
        return abs(self._ledger.cents[row] or 0) == abs(self._ledger.cents[other] or 0)

    def _is_alike(self, row: int, other: int) -> bool:
        """Whether they are the same kind of cash. A row that says only "reversal" is like any."""
        kind, theirs = self._ledger.kind[row], self._ledger.kind[other].live
        if kind.undoes and kind.live.type in _PLAIN:
            return True
        return kind.live.directions == theirs.directions and (
            bool(theirs.directions) or kind.live.reason == theirs.reason
        )

    def _fitness(self, row: int, other: int) -> tuple[object, ...]:
        """A sort key for the rows that this one may undo: the greatest fits best."""
        ledger = self._ledger
        return (
            self._is_equal(row, other),
            self._is_alike(row, other),
            self._is_plain(other),
            # A department takes back its own rows, whatever another has voided.
            ledger.shape_of(row) == ledger.shape_of(other),
            ledger.day[other] == ledger.day[row],
            ledger.kind[other].is_void,
            ledger.kind[other].live.type == ledger.kind[row].live.type,
            self._order(other),
        )

    def _order(self, row: int) -> tuple[date, datetime, int, str, int]:
        ledger, name = self._ledger, self._ledger.ids[row]
        when = ledger.day[row] or date.min, ledger.at[row] or datetime.min
        return *when, len(name), name, ledger.cents[row] or 0
