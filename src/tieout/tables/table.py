"""A table with its roles decided: typed columns, and the line behind each row."""

import re
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from datetime import date
from functools import cached_property
from itertools import compress, count, repeat
from typing import Any, NamedTuple, TypeVar

from tieout.core.errors import BadValue
from tieout.core.evidence import Evidence
from tieout.core.names import NameMap
from tieout.core.words import digest
from tieout.intake.amounts import DecimalMark, settle_decimal_mark
from tieout.intake.dates import settle_day_order
from tieout.intake.formats import NOT_COMPUTED, Conventions, Formats, Number, is_blank, is_error
from tieout.tables import reshaping
from tieout.tables.account import REPLACED, Fate, TableDoubt
from tieout.tables.coded import Coded, coded
from tieout.tables.faults import misfit_faults
from tieout.tables.fields import Field
from tieout.tables.grid import Grid
from tieout.tables.leftovers import Leftover, leftovers
from tieout.tables.legends import explained
from tieout.tables.matches import AMOUNT, AmountPart, Ground, Match, Offer
from tieout.tables.remarks import remarks_in
from tieout.tables.secrets import SecretColumns
from tieout.tables.specs import UNKNOWN
from tieout.tables.titles import order_by_title, title_dates, titled_day
from tieout.tables.totals import Total, check_totals
from tieout.tables.words import unit_in

Value = TypeVar("Value")

_DAY_FIRST = re.compile(r"(?i)\b(?:(?P<day>dd?|tt|jj)\W?mm?|mm?\W?dd?)\W?(?:yy|jj|aa)")
_CITATIONS_KEPT = 1000


class NamedCells(NamedTuple):
    """A row's cells by column name. `fault` says why they cannot be trusted."""

    row: int
    cells: Mapping[str, str]
    fault: str | None


class Table:
    """One table, read into the columns of its spec.

    A `column` is a name in the spec, and a `position` is a printed column's, from 0. Rows are
    numbered from 0 too. One printed line may give several rows, or none.

    A check says with `leave_out` which rows it did not use, so that `tieout inspect` can tell.
    """

    def __init__(
        self,
        grid: Grid,
        match: Match,
        names: NameMap,
        conventions: Conventions,
        renames: Mapping[str, str] | None = None,
    ) -> None:
        self.grid = grid
        self.document = grid.document
        self.source = grid.document.source
        self.match = match
        self.spec = match.spec if match.complete else UNKNOWN
        self.positions = match.positions
        self.headings = tuple(readings[0] for readings in grid.headings)
        self.heading_line = max(grid.heading_lines, default=1)
        """The last line of the headings, or 1 if there are none."""
        self.secrets = SecretColumns(grid, match)
        self.names = names
        self.conventions = conventions
        self.fates: dict[int, Fate] = {}
        """The rows that were not used, each with why."""
        self.raised: list[TableDoubt] = []
        """The doubts that its check has raised about it."""
        self.misgiving: str | None = None
        """Why it may be another kind of table than it is read as."""
        self.as_at: date | None = None
        """In a workspace, the as-at date that its file was given with."""
        self.overwrites = 0
        """In a workspace, how many files it was saved over: those that had its name before it."""
        self.refusal: str | None = None
        """Why none of it could be read."""
        self.needless: str | None = None
        """Why it is skipped, though it holds money."""
        self._renames = renames or {}
        self._supplied: dict[str, Sequence[str]] = {}
        self._cited: dict[int, Evidence] = {}
        self._typed: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return len(self._reshaped.origins)

    def has(self, column: str) -> bool:
        return column in self.positions or column in self._reshaped.columns

    def texts(self, column: str) -> Sequence[str]:
        """Each row's cell, stripped. An absent column is blank."""
        return self._reshaped.columns.get(column) or self._blanks

    def coded(self, column: str) -> Coded[str]:
        if ("coded", column) not in self._typed:
            own = self._reshaped.columns.get(column)
            blank = Coded(self.texts(column), {"": ""} if len(self) else {})
            self._typed["coded", column] = coded(own, self._distinct(own)) if own else blank
        found: Coded[str] = self._typed["coded", column]
        return found

    def typed(self, column: str, parse: Callable[[str], Value]) -> Coded[Value | BadValue | None]:
        """Each row's value: None for a blank, and the error for a bad one. A text is read once."""

        def value_of(text: str) -> Value | BadValue | None:
            try:
                return None if is_blank(text) else parse(text)
            except BadValue as error:
                return error

        return self.coded(column).map(value_of)

    def parsed(self, column: str, parse: Callable[[str], Value]) -> list[Value | BadValue | None]:
        """As `typed`, in a list."""
        return list(self.typed(column, parse))

    def days(self, column: str) -> Sequence[date | BadValue | None]:
        if column not in self._typed:
            self._typed[column] = self.parsed(column, self.formats.date)
        days: Sequence[date | BadValue | None] = self._typed[column]
        return days

    def printed_days(self, position: int) -> list[date | None]:
        """A printed column's dates, whatever its role. Any other cell is None."""
        cells, days = self.grid.fields[position].cells, {}
        for cell in set(cells):
            with suppress(BadValue):
                days[cell] = self.formats.date(cell)
        return list(map(days.get, cells))

    def units(self, column: str, digits: int = 2) -> Sequence[int | BadValue | None]:
        """Amounts in the minor units of a currency that has so many decimals."""
        if (column, digits) not in self._typed:
            self._typed[column, digits] = self.parsed(
                column, lambda text: self.formats.units(text, digits)
            )
        units: Sequence[int | BadValue | None] = self._typed[column, digits]
        return units

    def unit(self, column: str) -> str | None:
        """The unit or zone that the column's heading names. Amounts are already scaled by it."""
        position = self.positions.get(column)
        return None if position is None else unit_in(self.grid.fields[position].heading)

    def spread(self, cells: Sequence[str]) -> Sequence[str]:
        """A printed column's cells, with one for each row."""
        return list(map(cells.__getitem__, self._reshaped.origins)) if self.match.parts else cells

    def amount_positions(self) -> Sequence[int]:
        """For each row, the printed column that its amount stands in."""
        return self._reshaped.parts if self.match.parts else [self.positions[AMOUNT]] * len(self)

    def scan(self, *columns: str) -> Iterator[tuple[int, tuple[str, ...], str | None]]:
        """Each row with those cells and its fault, but for rows that a later export replaces."""
        cells = zip(*map(self.texts, columns), strict=True)
        rows = zip(count(), cells, map(self.faults.get, count()) if self.faults else repeat(None))
        replaced = {row for row, fate in self.fates.items() if fate == REPLACED}
        return (row for row in rows if row[0] not in replaced) if replaced else rows

    def fetch(self, rows: Iterable[int], *columns: str) -> list[tuple[str, ...]]:
        """These rows' cells in these columns."""
        texts = list(map(self.texts, columns))
        return [tuple([cells[row] for cells in texts]) for row in rows]

    def records(self) -> Iterator[NamedCells]:
        """Every row with every column of the spec: simpler than `scan`, and slower."""
        names = list(self.spec.by_name)
        for row, cells, fault in self.scan(*names):
            yield NamedCells(row, dict(zip(names, cells, strict=True)), fault)

    def line(self, row: int) -> int:
        return self.grid.shape.lines[self._reshaped.origins[row]]

    def rows_from(self, printed: Iterable[int]) -> list[int]:
        """The rows that these printed data rows gave."""
        origins = self._reshaped.origins
        spans = (range(bisect_left(origins, row), bisect_left(origins, row + 1)) for row in printed)
        return [row for span in spans for row in span]

    def cite(self, row: int) -> Evidence:
        # A worksheet cites each of its rows several times.
        if (cited := self._cited.get(row)) is None:
            if len(self._cited) > _CITATIONS_KEPT:
                self._cited = {}
            cited = self._cited[row] = self.cite_line(self.line(row))
        return cited

    def cite_line(self, line: int) -> Evidence:
        """The line as it stands, but for its secret columns."""
        return Evidence(
            self.source, line, self.secrets.line(line).strip(), sheet=self.document.sheet
        )

    def place(self, row: int | None = None) -> str:
        return self.document.place(None if row is None else self.line(row))

    def recast(self, position: int, column: str, ground: Ground = Ground.ARITHMETIC) -> None:
        """Give a printed column the role that its content or another table's figures prove."""
        taken = {n: offer for n, offer in self.match.taken.items() if offer.position != position}
        taken[column] = Offer(ground, 0, position, column)
        parts = tuple(part for part in self.match.parts if part.position != position)
        self._rematch(self.match._replace(taken=taken, parts=parts), position)

    def set_aside(self, position: int, why: str, doubted: Sequence[int] | None = None) -> None:
        """Take away a printed column's role, and say why. The only amount column keeps its role."""
        taken = {n: o for n, o in self.match.taken.items() if o.position != position or n == AMOUNT}
        parts = tuple(part for part in self.match.parts if part.position != position)
        self._rematch(self.match._replace(taken=taken, parts=parts), position)
        self.leftovers.append(Leftover(position, why, doubted=doubted))

    def add_part(self, part: AmountPart) -> None:
        """Take one more printed column for a part of the amounts."""
        self._rematch(self.match._replace(parts=(*self.match.parts, part)), part.position)

    def move_amount(self, old: int, new: int, why: str) -> None:
        """Take the amounts from another printed column. `why` is said of the old one."""
        if self.match.parts:
            others = (part for part in self.match.parts if part.position != new)
            parts = tuple(p._replace(position=new) if p.position == old else p for p in others)
            self._rematch(self.match._replace(parts=parts), new)
        else:
            self.recast(new, AMOUNT)
        self.leftovers.append(Leftover(old, why))

    def _rematch(self, match: Match, position: int) -> None:
        self.leftovers = [left for left in self.leftovers if left.position != position]
        self.match, self.positions = match, match.positions
        self._forget("_reshaped", "_blanks", "faults", "_amount_positions", "totals")

    def _forget(self, *cached: str) -> None:
        """Drop these cached properties, and all that any change to the reading outdates."""
        self._typed = {}
        for name in (*cached, "fingerprint"):
            vars(self).pop(name, None)

    def supply(self, column: str, cells: Sequence[str]) -> None:
        """Give a column the values that another table's rows prove."""
        self._supplied[column] = cells
        self._forget("_reshaped")

    def skip(self, why: str) -> None:
        self.match, self.spec, self.needless = self.match._replace(ruled_out=True), UNKNOWN, why

    def settle_order(self, day_first: bool) -> None:
        """Read its dates in the order that another table's dates prove."""
        self.conventions = self.conventions._replace(day_first=day_first)
        self._forget("formats", "stated_day")

    @property
    def is_read(self) -> bool:
        return self.match.complete and self.refusal is None

    @property
    def may_hold_money(self) -> bool:
        """False for a table that is none of tieout's, and was skipped."""
        return self.match.complete or self.refusal is not None

    def leave_out(self, rows: Iterable[int], fate: Fate) -> None:
        """Record why these rows were not used. A row keeps the first reason that it is given."""
        self.fates = dict.fromkeys(rows, fate) | self.fates

    @cached_property
    def faults(self) -> dict[int, str]:
        """The rows whose cells may be under the wrong headings, or hold a spreadsheet's error."""
        found = {
            row: fault
            for printed, fault in misfit_faults(self.grid, self.match).items()
            for row in self.rows_from([printed])
        }
        for name, cells in self._reshaped.columns.items():
            is_typed = self.spec.by_name[name.removeprefix("own ")].kind not in ("text", "code")
            if is_typed and "#" in "".join(self._distinct(cells) or cells):
                for row in compress(count(), map(is_error, cells)):
                    found.setdefault(row, _error_in(name, cells[row]))
        return found

    @cached_property
    def shown_order(self) -> bool | None:
        """Whether the day comes first, where the table's dates, headings or title show it."""
        if (order := settle_day_order(self._dates())) is not None:
            return order
        if found := next(filter(None, map(_DAY_FIRST.search, self.headings)), None):
            return bool(found["day"])
        dates = (cell for field in self._fields_of("date") for cell in field.sample)
        return order_by_title(self.title, dates)

    @cached_property
    def formats(self) -> Formats:
        return Formats(self._day_first, self._decimal_mark, commas_group=self.grid.separator != ";")

    @property
    def title(self) -> Sequence[str]:
        """The rows above the headings, and the sheet's name."""
        return self.grid.printed.title

    @property
    def remarks(self) -> list[str]:
        """The text of each row among or under the data that is a remark."""
        lines = (line for line, kind in self.grid.shape.others.items() if kind == "remark")
        return [" ".join(self.grid.cells_at(line)).strip() for line in lines]

    @cached_property
    def stated_day(self) -> date | None:
        """The latest day that the title names: the export is as at that day, or was made on it."""
        dates = title_dates(self.title, self.formats.day_first) if any(self.title) else None
        return max([*dates.subject, *dates.printed], default=None) if dates else None

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever other files change how this one is read."""
        reading = self.spec.name, sorted(self.positions.items()), self.conventions
        keys = map(repr, self.grid.legends)
        supplied = (cell for cells in self._supplied.values() for cell in cells)
        return digest(
            repr(reading), *keys, *supplied, *(f"{k} {v}" for k, v in sorted(self._renames.items()))
        )

    @cached_property
    def leftovers(self) -> list[Leftover]:
        return leftovers(self.grid.printed, self.match, self.names, self.formats)

    def spare_fields(self, also: int | None = None) -> list[tuple[int, Field]]:
        """The columns that may still be given a role, each after its position.

        `also` adds the column at that position, whose role is open to doubt.
        """
        spare = [left.position for left in self.leftovers if not left.is_ignored]
        return [(at, self.grid.fields[at]) for at in (*spare, also) if at is not None]

    @cached_property
    def totals(self) -> list[Total]:
        repeated = {at for n, at in self.positions.items() if self.match.spec.by_name[n].repeated}
        amounts = [
            at for at in sorted(self._amount_positions - repeated) if at < len(self.headings)
        ]
        return check_totals(self.grid.shape.totals, self.grid.fields, amounts, self.formats)

    def _prose(self) -> list[Sequence[str]]:
        """The free text of other columns, which is added to the rows' notes."""
        fields = self.grid.fields
        remarks = {left.position: left.remarks for left in self.leftovers}
        for name, offer in self.match.taken.items():
            if self.match.spec.by_name[name].holds_remarks:
                remarks[offer.position] = remarks_in(fields[offer.position])
        return [
            *(fields[left.position].cells for left in self.leftovers if left.is_prose),
            *(
                [c if c in odd else "" for c in fields[at].cells]
                for at, odd in remarks.items()
                if odd
            ),
        ]

    @cached_property
    def _reshaped(self) -> reshaping.Reshaped:
        fields = self.grid.fields
        context = reshaping.Surroundings(
            title=self.title,
            day=titled_day(self.title, self.formats.day_first) if self.match.titled else None,
            renames=self._renames,
            prose=self._prose(),
        )
        legends = [*self.grid.legends, *self.grid.footnotes]
        reshaped = reshaping.reshape(fields, self.match, context, self.formats)
        reshaped.columns.update(
            explained(legends, fields, self.match, self.names, reshaped.columns)
        )
        reshaped.columns.update(self._supplied)
        return reshaped

    @cached_property
    def _blanks(self) -> list[str]:
        return [""] * len(self)

    def _distinct(self, cells: Sequence[str]) -> Set[str] | None:
        """The different cells of a printed column, where splitting has found them already."""
        return next((field.distinct for field in self.grid.fields if field.cells is cells), None)

    @cached_property
    def _amount_positions(self) -> set[int]:
        kinds = self.match.spec.by_name
        named = {at for name, at in self.positions.items() if kinds[name].kind == "amount"}
        return named | {part.position for part in self.match.parts}

    def _fields_of(self, *kinds: str) -> list[Field]:
        columns = self.match.spec.by_name
        return [
            self.grid.fields[at] for n, at in self.positions.items() if columns[n].kind in kinds
        ]

    def _dates(self) -> Iterable[str]:
        """The texts that may show the date order: the dates, times and title."""
        # Cut at the hour, a million timestamps are a few thousand texts.
        others = [field for field in self.grid.fields if field.holds == "date"]
        fields = dict.fromkeys([*self._fields_of("date", "time"), *others])
        cells = {cell.partition(":")[0] for f in fields for cell in f.distinct or f.cells}
        return [*cells, *self.title]

    def _day_first(self) -> bool | None:
        return self.conventions.day_first if self.shown_order is None else self.shown_order

    def _decimal_mark(self) -> DecimalMark | None:
        amounts = (cell for at in self._amount_positions for cell in self.grid.fields[at].values)
        texts = (cell for cell in amounts if not isinstance(cell, Number))
        others = (c for field in self.grid.fields if field.holds == "amount" for c in field.sample)
        return (
            settle_decimal_mark(texts)
            or self.conventions.decimal_mark
            or settle_decimal_mark(cell for cell in others if not isinstance(cell, Number))
        )


def _error_in(column: str, cell: str) -> str:
    name = column.replace("_", " ")
    if cell == NOT_COMPUTED:
        return f"the {name} is a formula with no stored value; open the workbook and save it"
    return f"the {name} is the spreadsheet's error {cell}"
