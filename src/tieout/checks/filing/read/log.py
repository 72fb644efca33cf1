"""One department's log, indexed by gaming day and person in a single pass.

The index holds only line numbers and the most that they could add up to. What they do add up to
is worked out from the rows themselves, which are fetched again for the few days that matter.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime

from tieout.checks.filing.clock import ZoneNeeded
from tieout.checks.filing.read.layout import FIRST_CODE, Cells, LogLayout
from tieout.checks.filing.read.placeholders import is_stated
from tieout.checks.filing.read.treatment import Classifier
from tieout.checks.filing.read.vocabulary import NOT_A_TRANSACTION
from tieout.checks.filing.records import DIRECTIONS, Direction, Doubt, Transaction, Treatment
from tieout.checks.filing.rulebook import FilingRules
from tieout.checks.filing.subjects.register import Register
from tieout.core.errors import BadValue, Unreadable
from tieout.core.money import to_units
from tieout.core.names import NameMap
from tieout.intake.amounts import AmbiguousAmount
from tieout.intake.dates import AmbiguousDate
from tieout.intake.formats import is_blank
from tieout.tables import Table

NOBODY = ""

_OF_THE_WHOLE_FILE = (AmbiguousDate, AmbiguousAmount, ZoneNeeded)
# A log is refused whole when most of its rows, and more than this many, are bad.
_FEW = 20
_DOLLARS = ("USD", "$", "US$", "US", "US DOLLAR", "US DOLLARS", "DOLLARS", "840")
_EITHER_WAY = Treatment("", DIRECTIONS)


@dataclass(slots=True)
class Kind:
    """The rows that share their codes."""

    treatment: Treatment
    may_be_in: bool
    may_be_out: bool
    foreign: str = ""
    """Their currency, if it is not the rulebook's."""
    rows: int = 0
    negative: int = 0
    net: int = 0
    """Their sum, in cents and as written."""
    sign: int = 1
    """Negative in a log that writes all cash in their direction so."""


@dataclass(slots=True)
class Bucket:
    """One person's rows on one day, and the most that could count in each direction."""

    lines: list[int]
    most_in: int = 0
    most_out: int = 0


class Log:
    """Raises `Unreadable` for a fault of the whole file; bad rows are kept in `faults`."""

    def __init__(
        self, table: Table, rules: FilingRules, names: NameMap, register: Register, *, brief: bool
    ) -> None:
        self.table = table
        self.days: defaultdict[date | None, dict[str, Bucket]] = defaultdict(dict)
        """Rows whose time cannot be read are under None."""
        self.covered: set[date] = set()
        """The gaming days that have a sound row."""
        self.first, self.last = datetime.max, datetime.min
        self.faults: dict[int, tuple[str, Unreadable]] = {}
        """By line: the patron, and what is wrong."""
        self.ragged: dict[int, bool] = {}
        """By line: whether the row could still be used."""
        self.has_small_cash = False
        self._rules, self._register, self._brief = rules, register, brief
        self._layout = LogLayout(table, rules.clock)
        self._classifier = Classifier(rules, names, table.formats)
        self._kinds: dict[tuple[str, ...], Kind] = {}
        self._scan()
        self._refuse_if_mostly_bad()
        self._settle_signs()
        self.offsets = set(filter(None, self._layout.offsets))

    def entries(self, lines: list[int], day: date | None) -> list[Transaction]:
        """The rows of one of the day's buckets."""
        rows = zip(lines, self._layout.fetch(lines), strict=True)
        return [self._entry(line, day, row) for line, row in rows]

    def doubts(self) -> Counter[Doubt]:
        """How many rows each doubt concerns."""
        doubts: Counter[Doubt] = Counter()
        for kind in self._kinds.values():
            if kind.treatment.doubt and kind.rows:
                doubts[kind.treatment.doubt] += kind.rows
        return doubts

    def corrections(self) -> int:
        """How many rows of cash take away from a total."""
        return sum(
            kind.negative if kind.sign > 0 else kind.rows - kind.negative
            for kind in self._kinds.values()
            if kind.treatment.directions
        )

    def _scan(self) -> None:
        kinds, place, units = self._kinds, self._layout.place, self.table.formats.units
        floor, unknown = to_units(self._rules.log_floor), self._rules.limit + 1
        for line, row, fault in self._layout.scan():
            _, _, stamp, hour, patron, for_patron, amount = row[:FIRST_CODE]
            kind = kinds.get(row[FIRST_CODE:]) or self._new_kind(Cells(*row))
            if fault:
                if not self._accept_ragged(line, Cells(*row), kind, fault):
                    continue
            elif kind.treatment.type == NOT_A_TRANSACTION:
                continue
            try:
                at, day = place(stamp, hour)
                cents = units(amount)
            except BadValue as error:
                self._keep_flawed(line, Cells(*row), kind, error)
                continue
            self.covered.add(day)
            if at and at < self.first:
                self.first = at
            if at and at > self.last:
                self.last = at
            kind.rows += 1
            kind.net += cents
            if cents < 0:
                kind.negative += 1
                cents = -cents
            elif 0 < cents < floor and kind.treatment.directions:
                self.has_small_cash = True
            self._keep(line, patron, for_patron, kind, day, unknown if kind.foreign else cents)

    def _keep(
        self, line: int, patron: str, for_patron: str, kind: Kind, day: date | None, most: int
    ) -> None:
        """Cash counts for whoever handled it and for whoever it was handled for."""
        people = self._register.holders(patron, for_patron).people
        # Cash with no patron is not one person's, so only a row that is large by itself matters.
        if not people and most > self._rules.limit:
            people = (NOBODY,)
        buckets = self.days[day]
        for person in people:
            bucket = buckets.get(person)
            if bucket is None:
                bucket = buckets[person] = Bucket([])
            bucket.lines.append(line)
            if kind.may_be_in:
                bucket.most_in += most
            if kind.may_be_out:
                bucket.most_out += most

    def _keep_flawed(self, line: int, cells: Cells, kind: Kind, error: BadValue) -> None:
        """A row without a usable time or amount still stands against its patron."""
        if isinstance(error, _OF_THE_WHOLE_FILE):
            raise error.at(self.table.place(line)) from error
        day = self._layout.day_or_none(cells)
        if day is None or is_stated(cells.amount) or line in self.ragged:
            self.faults[line] = (cells.patron_id, error.at(self.table.place(line)))
        else:
            self.covered.add(day)
        if kind.may_be_in or kind.may_be_out:
            # A row that is reported as unreadable needs no result of its own from the sweep.
            most = 0 if line in self.faults else self._rules.limit + 1
            self._keep(line, cells.patron_id, cells.for_patron_id, kind, day, most)

    def _accept_ragged(self, line: int, cells: Cells, kind: Kind, fault: str) -> bool:
        """Whether to go on with the row. One that is plainly no transaction is passed over."""
        is_transaction = kind.treatment.type != NOT_A_TRANSACTION
        usable = self.ragged[line] = not is_transaction or (
            self._classifier.knows(self._layout.codes(cells))
            and self._layout.is_in_place(
                cells,
                known_type=bool(kind.treatment.type),
                known_patron=self._register.patron(cells.patron_id) is not None,
            )
        )
        if not usable:
            error = BadValue(fault, "Correct the row and check it again")
            self._keep_flawed(line, cells, Kind(_EITHER_WAY, True, True), error)
        return usable and is_transaction

    def _refuse_if_mostly_bad(self) -> None:
        if len(self.faults) > max(_FEW, sum(kind.rows for kind in self._kinds.values())):
            _, first = next(iter(self.faults.values()))
            raise Unreadable(first.place, f"{first.cause}, and most rows are as bad", first.remedy)

    def _new_kind(self, cells: Cells) -> Kind:
        treatment, currency = self._classifier.treat(self._layout.codes(cells)), cells.currency
        at_home = is_blank(currency) or currency.upper() in (
            *_DOLLARS,
            self._rules.currency.upper(),
        )
        kind = self._kinds[cells[FIRST_CODE:]] = Kind(
            treatment,
            treatment.may_count("cash_in"),
            treatment.may_count("cash_out"),
            "" if at_home else currency,
        )
        return kind

    def _settle_signs(self) -> None:
        """Some logs write all cash in one direction as negative, as its sum then shows."""
        balance: Counter[tuple[Direction, ...]] = Counter()
        for kind in self._kinds.values():
            balance[kind.treatment.directions] += kind.net
        for kind in self._kinds.values():
            kind.sign = -1 if balance[kind.treatment.directions] < 0 else 1

    def _entry(self, line: int, day: date | None, row: tuple[str, ...]) -> Transaction:
        name, location, stamp, hour, patron, for_patron, amount, code, _, direction, *_ = row
        kind, usable = self._kinds[row[FIRST_CODE:]], self.ragged.get(line, True)
        cents, flaw = self._amount(amount, kind) if usable else (None, "has its cells out of place")
        holders = self._register.holders(patron, for_patron)
        return Transaction(
            name,
            self._layout.place(stamp, hour)[0] if day else None,
            day,
            holders.patron,
            holders.for_patron,
            holders.records,
            code or direction,
            cents,
            kind.treatment if usable else _EITHER_WAY,
            self.table.source,
            () if self._brief else (self.table.cite(line),),
            location,
            flaw or ("" if day else "has no time that can be read"),
            usable and line in self.ragged,
        )

    def _amount(self, text: str, kind: Kind) -> tuple[int | None, str]:
        """The amount in cents, or why there is none."""
        if kind.foreign:
            return None, f"is in {kind.foreign}, with no value in {self._rules.currency}"
        try:
            return kind.sign * self.table.formats.units(text), ""
        except BadValue:
            return None, f"has no amount{' that can be read' if is_stated(text) else ''}"
