"""One export of a log, as columns: who, when, how much, and what kind of row each is."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cache, cached_property, partial
from itertools import compress, count, pairwise
from typing import Literal, NamedTuple, TypeVar

from tieout.checks.filing.clock import Clock, zone_in
from tieout.checks.filing.read.amounts import handed_over, settle_amounts
from tieout.checks.filing.read.columns import (
    columns_of,
    directions_by_side,
    place_of,
    unnamed_gaming_days,
)
from tieout.checks.filing.read.patrons import noted_in
from tieout.checks.filing.read.placeholders import has_figure, is_marked, is_stated
from tieout.checks.filing.read.remarks import REVERSAL_OF
from tieout.checks.filing.read.running import (
    Tally,
    doubt_aggregates,
    is_aggregate,
    is_running,
    steps,
)
from tieout.checks.filing.read.treatment import (
    OUT_OF_PLACE,
    VOIDED,
    Classifier,
    Place,
    RowCodes,
    RowKind,
)
from tieout.checks.filing.read.vocabulary import (
    NOT_A_TRANSACTION,
    guess_status,
    is_house_move,
    known_type,
    shows,
)
from tieout.checks.filing.records import DIRECTIONS, Identification, Treatment
from tieout.checks.filing.rulebook import FilingRules
from tieout.core.errors import BadValue, Unreadable
from tieout.core.names import NameMap
from tieout.core.slices import slices_of
from tieout.core.words import fold
from tieout.intake.amounts import AmbiguousAmount
from tieout.intake.dates import AmbiguousDate, parse_time
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.doubts import doubt

Value = TypeVar("Value")
Text = TypeVar("Text", bound=Hashable)

_OF_THE_WHOLE_FILE = (AmbiguousDate, AmbiguousAmount)
# A log is refused whole when most of its rows, and more than this many, are bad.
_FEW = 20
_ROWS_AT_ONCE = 2000
_ROWS_THAT_TELL = 2
_WITH_CENTS = re.compile(r"\d[.,]\d\d\D{0,5}$")
_WITH_TIME = re.compile(r":|(?i:\d\s?[ap]m)|\d[T ]\d{4,6}Z?$|^\d{5}\.\d|^\d{10}")
_MARKED_ID = re.compile(r"(?i)(.*\d)[-_/. ]?(?:r|rev|v|void)|(?:rev|void|[rv])[-_/. ]?(.*\d)")
_CODE_COLUMNS = (
    *("type", "tender", "direction", "voided", "transaction_status", "currency"),
    *("voided_by", "tender_out", "tender_in_remark", "location", "department", "table_id"),
)


class Who(NamedTuple):
    """The cells of a row that say whose cash it is, by their columns' names."""

    patron_id: str = ""
    account_number: str = ""
    patron_name: str = ""
    first_name: str = ""
    last_name: str = ""
    description: str = ""
    date_of_birth: str = ""
    id_number: str = ""
    tin: str = ""
    for_patron_id: str = ""
    for_patron_name: str = ""
    agent_id: str = ""
    agent_name: str = ""


class Undoes(NamedTuple):
    """The id of the row that a row says it undoes."""

    id: str
    said_by: Literal["column", "remark", "link", "id"]
    """A link, as under "Related Txn", does not say that it undoes that row. Nor does "4410-R"."""


class Log:
    """One transaction log.

    Raises `Unreadable` for a fault of the whole table; bad rows are kept in `faults`.

    Each list has one item for each row.
    """

    def __init__(self, table: Table, rules: FilingRules, names: NameMap) -> None:
        self.table = table
        self.shape = tuple(map(fold, table.headings))
        """The same for two exports of one report."""
        self.faults: dict[int, Unreadable] = {}
        self.ragged: dict[int, bool] = {}
        """The rows with too few or too many cells, and whether each could still be used."""
        self._classifier = Classifier(rules, names, table.formats)
        deduction = settle_amounts(table)
        self._columns = columns_of(table)
        self._who_columns = [name for name in Who._fields if name in self._columns]
        self.has_cards_and_names = table.has("patron_id") and any(
            map(table.has, ("patron_name", "last_name"))
        )
        self.descriptions = self._columns.get("description", ())
        self._place = place_of(table)
        self.says_tender = "tender" in self._columns
        self.ids = table.texts("transaction_id")
        self.who = self._joined(self._who_columns)
        """Equal for rows that name their people alike. `who_is` spells it out."""
        self.carried = self._carry_down()
        """The rows that name nobody, and are taken for those of the patron above them."""
        self.kinds = self._kinds()
        if "side" in self._columns and "direction" not in self._columns:
            ways = [kind.live.directions for kind in self.kinds]
            if directions := directions_by_side(self._columns["side"], ways):
                self._columns["direction"] = directions
                self.kinds = self._kinds()
        if deduction:
            ways = [DIRECTIONS if _may_go_either_way(k) else k.live.directions for k in self.kinds]
            self._columns["amount"] = handed_over(table, deduction, self._columns["amount"], ways)
        self.cents = self._parsed(
            self._columns["amount"], table.formats.all_units, may_be_blank=True
        )
        """As written, with any sign."""
        self._void_overwritten_rows()
        self.stated_days: list[date | None] | None = None
        self._times: list[time | None] | None = None
        self.zone = _zone_of(table)
        """The one that its headings or its title name."""
        self.moments = self._zoned(self._moments())
        """As written, with any zone. None if the log has only gaming days, or times within them."""
        if self.moments and self.stated_days is None:
            self.stated_days = unnamed_gaming_days(table, self.moments)
        self.undoes = self._undoes()
        self.notes_ids = table.has("id_expires_on") or table.has("tin")
        if table.has("id_expires_on"):
            self._doubt_bad_expiries()
        self.offsets = {
            moment.utcoffset() or timedelta(0)
            for moment in self.moments or ()
            if moment and moment.tzinfo
        }
        """Those from UTC that its times show."""
        self._settle_ragged_rows()
        self.is_running = is_running(table)
        """Whether its amounts are the steps of a running total."""
        if self.is_running:
            for row, cents in steps(table, self._tallies(rules.clock)).items():
                self.cents[row] = cents
        elif self.moments and is_aggregate(table):
            doubt_aggregates(table, self._tallies(rules.clock))
        self._doubt_long_sessions(rules.clock)
        if len(self.faults) > max(_FEW, len(table) // 2):
            first = self.faults[min(self.faults)]
            raise Unreadable(first.place, f"{first.cause}, and most rows are as bad", first.remedy)

    @cached_property
    def distinct_kinds(self) -> set[RowKind]:
        return set(self.kinds)

    @property
    def has_currency(self) -> bool:
        return any(kind.live.directions or kind.live.doubt for kind in self.distinct_kinds)

    def _tallies(self, clock: Clock) -> list[Tally]:
        rows = enumerate(zip(*self.placed(clock), self.cents, self.who, self.kinds, strict=True))
        return [
            Tally(day, at or datetime.min, cents, row, who, kind.live.directions)
            for row, (at, day, cents, who, kind) in rows
            if day and cents is not None
        ]

    def _doubt_long_sessions(self, clock: Clock) -> None:
        """A session that runs into the next gaming day has cash that may belong to either."""
        table = self.table
        spare = (table.grid.fields[left.position] for left in table.leftovers)
        ends = next((f for f in spare if f.holds == "date" and "end" in f.words), None)
        if ends is None or self.stated_days or not self.moments:
            return
        rows, sessions = [], zip(self.moments, table.spread(ends.cells), strict=True)
        for row, (start, end) in enumerate(sessions):
            with suppress(BadValue):
                last = table.formats.timestamp(end).replace(tzinfo=start.tzinfo if start else None)
                if start and clock.place(start)[1] != clock.place(last)[1]:
                    rows.append(row)
        if rows:
            note = "Some sessions end on a later gaming day. Their cash was put on the first."
            doubt(table, f'the column "{ends.heading}"', note, rows, "Export the gaming day too")

    def who_is(self, cells: Hashable) -> Who:
        return Who(**dict(zip(self._who_columns, _as_tuple(cells), strict=True)))

    def placed(self, clock: Clock) -> tuple[list[datetime | None], list[date | None]]:
        """Each row's time on the casino's clock, and its gaming day. A stated day is believed."""
        stated, nothing = self.stated_days, [None] * len(self.table)
        if self.moments is None:
            pairs = zip(stated or nothing, self._times or nothing, strict=True)
            moments = [clock.within(d, t) if d and t is not None else None for d, t in pairs]
            return moments, list(stated or nothing)
        if clock.zone is None and timedelta(0) in self.offsets:
            return list(nothing), list(stated or nothing)
        at, days = clock.place_all(self.moments, zoned=bool(self.offsets))
        if stated:
            days = [theirs or ours for theirs, ours in zip(stated, days, strict=True)]
        return at, days

    def noted(self, row: int) -> Identification | None:
        """The ID that the row notes. One that cannot be read was asked about with the log."""
        with suppress(BadValue):
            return noted_in(self.table, row)
        return None

    def _doubt_bad_expiries(self) -> None:
        texts, bad = self.table.texts("id_expires_on"), set()
        for text, row in dict(zip(texts, count())).items():
            try:
                noted_in(self.table, row)
            except BadValue:
                bad.add(text)
        if bad:
            rows = [row for row, text in enumerate(texts) if text in bad]
            note = "Some of the dates on which IDs expire cannot be read."
            doubt(self.table, "the IDs' expiry", note, rows, "Correct them and check again")

    def flaw(self, row: int) -> str:
        """Why the row has no amount."""
        if self.kinds[row] is OUT_OF_PLACE:
            return "has its cells out of place"
        is_written = is_stated(self._columns["amount"][row])
        return f"has no amount{' that can be read' if is_written else ''}"

    def _joined(self, columns: Sequence[str]) -> Sequence[Hashable]:
        if len(columns) == 1:
            return self._columns[columns[0]]
        shared: dict[Hashable, Hashable] = {}
        rows = zip(*map(self._columns.__getitem__, columns), strict=True)
        return [shared.setdefault(cells, cells) for cells in rows]

    def _carry_down(self) -> list[int]:
        """A report by patron may print each patron once, above the rows that are theirs."""
        blank = ("",) * len(self._who_columns) if self._who_columns[1:] else ""
        rows = self.who
        if rows.count(blank) < _ROWS_THAT_TELL or rows[0] == blank:
            return []
        named = [cells for cells in rows if cells != blank]
        heads = sum(cells != blank == below for cells, below in pairwise(rows))
        if len(set(named)) < len(named) or heads * 2 < len(named):
            return []
        above = rows[0]
        self.who = [above := above if cells == blank else cells for cells in rows]
        # A subtotal that ties out shows the rows to be of one group.
        spans = (self.table.rows_from(total.rows) for total in self.table.totals if total.agrees)
        proved = {row for span in spans if len({self.who[r] for r in span}) == 1 for row in span}
        return [row for row, cells in enumerate(rows) if cells == blank and row not in proved]

    def _kinds(self) -> list[RowKind]:
        columns = [name for name in _CODE_COLUMNS if name in self._columns] or ["type"]
        self._columns.setdefault("type", self.table.texts("type"))
        rows = self._joined(columns)
        codes = {
            cells: self._codes(dict(zip(columns, _as_tuple(cells), strict=True)))
            for cells in dict.fromkeys(rows)
        }
        kinds = {cells: self._classifier.kind(each) for cells, each in codes.items()}
        found = list(map(kinds.__getitem__, rows))
        # A line with a stake and a payout has two amounts, and its type is that of only one.
        for row in range(len(found)) if self.table.match.parts else ():
            if found[row].undoes == "surely" and self._shares_its_line(row):
                found[row] = self._classifier.kind(codes[rows[row]]._replace(type=""))
        # A row that names a patron may be theirs, whatever its type is called.
        moves = {k for k in kinds.values() if is_house_move(k.label) and not self._is_typed(k)}
        for row in compress(count(), map(moves.__contains__, found)) if moves else ():
            cells = (self._columns[name][row] for name in self._who_columns)
            if all(not is_stated(c) or fold(c) == "house" or is_house_move(c) for c in cells):
                found[row] = self._classifier.kind(RowCodes(NOT_A_TRANSACTION))
        return found

    def _is_typed(self, kind: RowKind) -> bool:
        return bool(self.table.names.code("type", kind.label) or known_type(kind.label))

    def _void_overwritten_rows(self) -> None:
        """A clerk strikes an entry out by writing VOID for its amount."""
        for row in [r for r in self.faults if guess_status(self._columns["amount"][r]) == "void"]:
            kind = self.kinds[row]
            self.kinds[row] = replace(kind, treatment=Treatment(kind.treatment.type, (), VOIDED))
            del self.faults[row]

    def _shares_its_line(self, row: int) -> bool:
        table, ways = self.table, self.table.texts("direction")
        beside = (other for other in (row - 1, row + 1) if 0 <= other < len(table))
        return any(table.line(o) == table.line(row) and ways[o] != ways[row] for o in beside)

    def _codes(self, cells: dict[str, str]) -> RowCodes:
        places = " ".join(cells.get(name, "") for name in ("location", "department"))
        tender = cells.get("tender_in_remark") or cells.get("tender")
        return RowCodes(
            type=cells.get("type", ""),
            tender=None if tender == "?" else tender,
            tender_out=cells.get("tender_out", ""),
            direction=cells.get("direction", ""),
            voided="yes" if is_marked(cells.get("voided_by", "")) else cells.get("voided", ""),
            status=cells.get("transaction_status", ""),
            currency=cells.get("currency", ""),
            place="table" if is_stated(cells.get("table_id", "")) else _place(places + self._place),
        )

    def _moments(self) -> list[datetime | None] | None:
        table, formats = self.table, self.table.formats
        column = next(filter(table.has, ("timestamp", "date")), None)
        stamps = self._stamps(column or "time")
        has_dates_in_times = column is None and any(
            len(text) > len("12:00:00 PM") for text in stamps[:_FEW]
        )
        is_timed = table.has("time") or any(map(_WITH_TIME.search, stamps[:_FEW]))
        is_dated = (column is not None or has_dates_in_times) and is_timed
        if not is_timed and not table.has("gaming_day"):
            note = "The log has dates and no times. Each was taken as a gaming day."
            remedy = 'Export the times too, or map the column to "gaming_day"'
            doubt(table, "the lack of times", note, range(len(table)), remedy)
        if table.has("gaming_day") or not is_timed:
            days = table.texts("gaming_day") if table.has("gaming_day") else stamps
            self.stated_days = self._parsed(
                days, partial(map, cache(formats.date)), may_be_blank=is_dated
            )
            if not is_dated:
                if table.has("time"):
                    self._times = self._parsed(
                        self._columns["time"], partial(map, parse_time), may_be_blank=True
                    )
                return None
        is_extra = self.stated_days is not None
        if column is None or not table.has("time"):
            return self._parsed(stamps, formats.all_timestamps, may_be_blank=is_extra)

        def moment(cells: tuple[str, str]) -> datetime:
            stamp, hour = cells
            if not hour:
                return formats.timestamp(stamp)
            return datetime.combine(formats.date(stamp), parse_time(hour))

        return self._parsed(
            list(zip(stamps, self._columns["time"], strict=True)), partial(map, moment)
        )

    def _stamps(self, column: str) -> Sequence[str]:
        """A ticket's line may have its stake and its payout, each with a time of its own."""
        stamps = self._columns.get(column) or self.table.texts(column)
        if "paid_at" not in self._columns or not self.table.match.parts or self.table.has("time"):
            return stamps
        rows = zip(self.kinds, stamps, self._columns["paid_at"], strict=True)
        return [
            paid if paid and kind.live.directions == ("cash_out",) else own
            for kind, own, paid in rows
        ]

    def _zoned(self, moments: list[datetime | None] | None) -> list[datetime | None] | None:
        """With the zone that a column, a heading or the title gives."""
        table, overall = self.table, self.zone
        if moments is None or not (overall or table.has("time_zone")):
            return moments
        zones = {text: zone_in(text) or overall for text in set(table.texts("time_zone"))}
        return [
            moment.replace(tzinfo=zones[text]) if moment and not moment.tzinfo else moment
            for moment, text in zip(moments, table.texts("time_zone"), strict=True)
        ]

    def _parsed(
        self,
        texts: Sequence[Text],
        parse: Callable[[Sequence[Text]], Iterator[Value]],
        *,
        may_be_blank: bool = False,
    ) -> list[Value | None]:
        """`parse` takes some texts at once, and goes on after one that is bad."""
        values: list[Value | None] = []
        for batch in slices_of(texts, _ROWS_AT_ONCE):
            rest, end = parse(batch), len(values) + len(batch)
            while len(values) < end:
                try:
                    values.extend(rest)
                except BadValue as error:
                    is_excused = may_be_blank and not is_stated(str(texts[len(values)]))
                    self._refuse(len(values), error, is_excused=is_excused)
                    values.append(None)
        return values

    def _refuse(self, row: int, error: BadValue, *, is_excused: bool) -> None:
        if self.kinds[row].treatment.type == NOT_A_TRANSACTION:
            return
        if isinstance(error, _OF_THE_WHOLE_FILE) and row not in self.table.faults:
            raise error.at(self.table.place(row)) from error
        if not is_excused:
            self.faults.setdefault(row, error.at(self.table.place(row)))

    def _undoes(self) -> dict[int, Undoes]:
        undoes = dict(_marked_ids(self.ids))
        for column in filter(self.table.has, ("remark", "description")):
            texts = self.table.texts(column)
            found = {text: match for text in set(texts) if (match := REVERSAL_OF.search(text))}
            undoes |= {r: Undoes(found[t][1], "remark") for r, t in enumerate(texts) if t in found}
        if "reverses" not in self._columns:
            return undoes
        named = {r: text for r, text in enumerate(self._columns["reverses"]) if has_figure(text)}
        at = self.table.positions.get("reverses")
        heading = "" if at is None else self.table.headings[at]
        if shows("undoing", heading) or self.table.names.column(self.table.spec.name, heading):
            return undoes | {row: Undoes(text, "column") for row, text in named.items()}
        ids = set(map(id_key, self.ids))
        links = (r for r, text in named.items() if id_key(text) in ids and text != self.ids[r])
        return {row: Undoes(named[row], "link") for row in links} | undoes

    def _settle_ragged_rows(self) -> None:
        for row, fault in self.table.faults.items():
            self.faults.pop(row, None)
            if self.stated_days and self.moments:
                self.stated_days[row] = None
            is_transaction = self.kinds[row].treatment.type != NOT_A_TRANSACTION
            is_ragged = self.table.grid.shape.misfits and "cells" in fault
            self.ragged[row] = not is_transaction or bool(is_ragged and self._is_in_place(row))
            if not self.ragged[row]:
                self.kinds[row], self.cents[row] = OUT_OF_PLACE, None
                error = BadValue(fault, "Correct the row and check it again")
                self.faults[row] = error.at(self.table.place(row))

    def _is_in_place(self, row: int) -> bool:
        """Whether the values of a ragged row show its cells to be under their headings.

        A known code or a date shows that nothing to its left has slid. An amount such as 12 may
        be half of 12,000, so it needs one of those to its right, or else its cents.
        """
        table, kind, dates = self.table, self.kinds[row], self.moments or self.stated_days
        positions = table.positions
        codes = ("tender", "direction", "voided", "transaction_status")
        coded = [
            name for name in (*codes, *["type"] * bool(kind.treatment.type)) if name in positions
        ]
        if "amount" not in positions or not all(table.texts(name)[row] for name in coded):
            return False
        if not (kind.is_known and dates and dates[row]) or self.cents[row] is None:
            return False
        dated = next(
            name for name in ("timestamp", "date", "gaming_day", "time") if name in positions
        )
        proven = max(positions[name] for name in (*coded, dated))
        if _WITH_CENTS.search(table.texts("amount")[row]):
            proven = max(proven, positions["amount"])
        return positions["amount"] <= proven and positions.get("patron_id", 0) < proven


def _may_go_either_way(kind: RowKind) -> bool:
    return bool(kind.live.doubt and not kind.ways)


def _marked_ids(ids: Sequence[str]) -> Iterator[tuple[int, Undoes]]:
    """The rows whose id is another's with a mark, as "4410-R" and "V4410" are."""
    lines = "\n".join(["", *ids, ""]).upper()
    if any(mark in lines for mark in ("\nR", "\nV", "R\n", "V\n", "VOID\n")):
        known = set(ids)
        for row, found in enumerate(map(_MARKED_ID.fullmatch, ids)):
            if found and (original := found[1] or found[2]) in known:
                is_spelt_out = shows("reversal", found[0]) or shows("void", found[0])
                yield row, Undoes(original, "remark" if is_spelt_out else "id")


def _zone_of(table: Table) -> tzinfo | None:
    times = (table.positions.get(name) for name in ("time", "timestamp", "date"))
    headings = [table.grid.fields[at].heading for at in times if at is not None]
    titles = [line for line in (*table.title, *table.remarks) if shows("time", line)]
    return next(filter(None, map(zone_in, (*headings, *titles))), None)


def _place(words: str) -> Place:
    if shows("other_trade", words) and not shows("gaming", words):
        return "other_trade"
    return "table" if shows("table", words) else "slot" if shows("slot", words) else ""


def _as_tuple(cells: Hashable) -> tuple[str, ...]:
    return cells if isinstance(cells, tuple) else (str(cells),)
