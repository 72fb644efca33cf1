"""Classes each row under the headings: data, group heading, total, repeated heading or remark."""

import re
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, count, dropwhile, takewhile
from operator import not_
from typing import Literal, NamedTuple

from tieout.intake.amounts import WITH_CENTS
from tieout.intake.dates import dates_in
from tieout.tables.fields import SAMPLE, Field, content_of, without_dittos
from tieout.tables.groups import DECORATION, Group, group_fields
from tieout.tables.splitting import Split, SplitRows
from tieout.tables.subtotals import unlabelled_totals
from tieout.tables.words import BALANCE, TOTAL, words_of

VALUES = ("date", "time", "amount", "whole")
"""What a cell may hold that is a value, and no label or heading."""
RowClass = Literal["blank", "heading", "group heading", "total", "remark", "struck out"]

_RULE = re.compile(r"[-=_:+*\s]*")
_PAGE = re.compile(r"(?i)[#*=_ -]*(?:page|seite|p[aá]gina|continued|end of)\b")
_PAGE_NUMBER = re.compile(r"(?i)\b(?:page|pg|p)\W{0,3}\d+(?: of \d+)?$")
_PAGE_CELL = re.compile(r"(?i)page \d+(?: ?(?:of|/) ?\d+)?")
_WORDS_FIRST = re.compile(r"[^\W\d]+[:,]?\s")
_KEY_ENTRY = re.compile(r"\w{1,6}[-–=: ]+[^\W\d]{3}\D*")
_BARE_TOTAL = re.compile(r"(?im)^(?:(?:grand|sub)[ -]?)?totals?:?$")
_LABEL = re.compile(r"(?i).*:|\D+(?:#|\s(?:no|id|number)\.?)")
_COUNT_OF_ROWS = re.compile(
    r"(?i)\(?\d+ (?:[a-z]+s|[a-z]+\(s\)|payment|transaction|item|record|row)"
    r"(?: [a-z]+ed| found)?[.)]?"
    r"|(?:(?:[a-z]+ )?count|records|rows|(?:number|no\.?|#) of [a-z]+) ?[:=] ?\d+"
)
_RECORD_COUNT = re.compile(r"(?i)\d+ records")
_COUNTED_GROUP = re.compile(r".+ \((\d{1,5})\)")
# Looking for more cells than this in a column is slower than gathering its cells afresh.
_MOST_SEARCHED_FOR = 5
# Of more values than this, only those that plainly are no date or figure are looked at.
_MOST_LOOKED_AT = 5000
_ROWS_FOR_ANCHOR = 999
_LEAST_DATED = 0.25
_MOST_GROUP_CELLS = 3
_SHORTEST_SENTENCE = 5
_NARRATION = "Sentence underneath"


class TotalRow(NamedTuple):
    """A printed total, with the runs of data rows that it may sum."""

    line: int
    cells: list[str]
    stop: int
    """How many data rows stand above it."""
    starts: tuple[int, ...]
    """The data rows at which it may begin to sum, the nearest first."""


class Shape(NamedTuple):
    """A table's rows by their class: the data, those that do not fit, totals and the rest."""

    fields: list[Field]
    """The printed columns, then those that the group headings give."""
    lines: Sequence[int]
    """The line of each data row."""
    misfits: dict[int, Split]
    """By data row, those whose cells do not match the headings."""
    others: dict[int, RowClass]
    """By line, the rows that are no data."""
    totals: list[TotalRow]


class _Odd(NamedTuple):
    """A row that is no data, and how many data rows stand above it."""

    line: int
    cells: list[str]
    kind: RowClass
    above: int


def shape_of(
    body: SplitRows,
    headings: Sequence[tuple[str, ...]],
    printed: list[list[str]],
    title: list[str],
    classed: Mapping[int, RowClass],
) -> Shape:
    """`classed` has, by line, the rows that are already known to be no data."""
    rows = _Rows(body, headings, printed, title)
    odd = rows.odd({bisect_left(body.lines, line): kind for line, kind in classed.items()})
    keep = bytearray(b"\1") * len(body.lines)
    dropped = [bisect_left(body.lines, row.line) for row in odd]
    for row in dropped:
        keep[row] = 0
    lines = array("I", compress(body.lines, keep)) if odd else body.lines
    fields = [
        _without(Field(names, cells, distinct), dropped, keep)
        if odd
        else Field(names, cells, distinct)
        for names, cells, distinct in zip(headings, body.columns, body.distinct, strict=True)
    ]
    others = {row.line: row.kind for row in odd}
    groups = [row for row in odd if row.kind == "group heading"]
    if groups and all(_is_narration(row, others) for row in groups):
        below = {row.above - 1: "".join(row.cells) for row in groups}
        fields.append(Field((_NARRATION,), [below.get(row, "") for row in range(len(lines))]))
        others |= {row.line: "remark" for row in groups}
        groups = []
    if groups and groups[0].above and any(row.kind == "heading" for row in odd) and any(title):
        # Where each group repeats the headings, the first group is named above them.
        groups.insert(0, _Odd(0, [next(filter(None, reversed(title)))], "group heading", 0))
    return Shape(
        fields=[
            *(without_dittos(f, leads=not at) for at, f in enumerate(fields)),
            *group_fields([Group(row.cells, row.above) for row in groups], len(lines)),
        ],
        lines=lines,
        misfits={bisect_left(lines, n): r for n, r in body.misfits.items() if n not in others},
        others=others,
        totals=list(_totals(odd)),
    )


def _without(field: Field, dropped: Sequence[int], keep: bytearray) -> Field:
    """The field less some rows. Where those are few, its different cells stay known."""
    cells, theirs = list(compress(field.cells, keep)), {field.cells[row] for row in dropped}
    if field.distinct is None or len(theirs) > _MOST_SEARCHED_FOR:
        return Field(field.headings, cells)
    return Field(field.headings, cells, field.distinct - {c for c in theirs if c not in cells})


def _is_narration(row: _Odd, others: Mapping[int, RowClass]) -> bool:
    """Whether it is an indented sentence about the row above, and so heads no section."""
    text, *rest = filter(None, row.cells)
    is_sentence = not rest and len(text.split()) >= _SHORTEST_SENTENCE
    return is_sentence and not row.cells[0] and row.above > 0 and row.line - 1 not in others


class _Rows:
    """Classes the rows. Only those that lack the usual date or amount get a closer look."""

    def __init__(
        self,
        body: SplitRows,
        headings: Sequence[tuple[str, ...]],
        printed: list[list[str]],
        title: list[str],
    ) -> None:
        self._body = body
        self._printed = [list(filter(None, cells)) for cells in printed]
        self._title = {_PAGE_NUMBER.sub("", line) for line in title}
        self._fields = [Field(*pair) for pair in zip(headings, body.columns, strict=True)]
        self._numeric = [at for at, field in enumerate(self._fields) if field.is_numeric]
        dated = _dated_columns(body)
        everything = range(len(headings))
        self._is_dated = bool(dated)
        self._anchor = min(
            dated or self._numeric or everything,
            key=lambda at: body.columns[at][:_ROWS_FOR_ANCHOR].count(""),
        )

    def odd(self, classed: Mapping[int, RowClass]) -> list[_Odd]:
        suspects = sorted({*self._suspects(), *classed})
        kinds = {index: classed.get(index) or self._class_of(index) for index in suspects}
        kinds |= self._key_to_codes(kinds)
        kinds |= self._summary(kinds)
        kinds |= self._group_totals(kinds)
        data = [index for index in suspects if kinds[index] is None]
        others = set(suspects).difference(data)
        first_data = next(index for index in count() if index not in others)
        last_data = next(i for i in count(len(self._body.lines) - 1, -1) if i not in others)
        is_grouped = any(
            kind == "heading" or (kind == "group heading" and index < first_data)
            for index, kind in kinds.items()
        )
        found: dict[int, RowClass] = {}
        for index in others:
            kind = kinds[index]
            if kind == "group heading":
                kind = _class_of_text(self._cells(index), index > last_data, is_grouped)
            if kind:
                found[index] = kind
        found |= dict.fromkeys(self._unlabelled_totals(data, found), "total")
        return [
            _Odd(self._body.lines[index], self._cells(index), found[index], index - number)
            for number, index in enumerate(sorted(found))
        ]

    def _unlabelled_totals(self, data: Sequence[int], others: Iterable[int]) -> list[int]:
        columns, is_dated = self._body.columns, self._is_dated
        days = columns[self._anchor]
        undated = (
            row for row in data if not (is_dated and content_of(days[row]) in ("date", "time"))
        )
        rows = {row: self._cells(row) for row in undated}
        return unlabelled_totals(columns, self._numeric, rows, others, is_dated=is_dated)

    def _foot(self, kinds: Mapping[int, RowClass | None]) -> list[int]:
        """The rows under the last dated one."""
        below = takewhile(kinds.__contains__, reversed(range(len(self._body.lines))))
        foot = takewhile(lambda row: not any(map(dates_in, self._cells(row))), below)
        return sorted(foot) if self._is_dated else []

    def _key_to_codes(self, kinds: Mapping[int, RowClass | None]) -> dict[int, RowClass]:
        """Several rows at the foot that each have a code, then words and no figure."""
        filled = {row: [*filter(None, self._cells(row))] for row in self._foot(kinds)}
        entries = [
            row
            for row, cells in filled.items()
            if len(cells) <= _MOST_GROUP_CELLS and _KEY_ENTRY.fullmatch(" ".join(cells))
            if kinds[row] in (None, "group heading")
        ]
        return dict.fromkeys(entries, "remark") if entries[1:] else {}

    def _summary(self, kinds: Mapping[int, RowClass | None]) -> dict[int, RowClass]:
        """The totals by tender or by kind, set apart under the last dated row."""
        apart = list(dropwhile(lambda row: kinds[row] is None, self._foot(kinds)))
        if all(kinds[row] in (None, "blank") for row in apart):
            return {}
        return {row: "total" for row in apart if kinds[row] is None}

    def _group_totals(self, kinds: Mapping[int, RowClass | None]) -> dict[int, RowClass]:
        """Figures with no date, after a label that names their group again: "Till 4 net"."""
        found: dict[int, RowClass] = {}
        names = tuple(self._title)
        for index, kind in kinds.items() if self._is_dated else ():
            label, *rest = [*filter(None, self._cells(index))] or [""]
            if kind == "group heading":
                names = (label,)
            elif kind is None and rest and all(content_of(c) in ("amount", "whole") for c in rest):
                is_named = any(name and f"{label} ".startswith(f"{name} ") for name in names)
                # A period such as "Jul - Sep 26" is no row's date.
                is_period = label in names and content_of(label) == "words"
                found |= {index: "total"} if is_period or (is_named and not dates_in(label)) else {}
        return found

    def _suspects(self) -> list[int]:
        body, anchor = self._body, self._body.columns[self._anchor]
        strange = body.distinct[self._anchor]
        if strange is None or len(strange) > _MOST_LOOKED_AT:
            cells = strange or anchor
            strange = {cell for cell in cells if not "0" <= cell < ":" or cell[-1].isalpha()}
            strange = {cell for cell in strange if not cell.endswith(("AM", "PM", "Z"))}
        if self._is_dated and self._anchor == 0:
            # A group may be named by its number alone.
            strange = {cell for cell in strange if content_of(cell) not in ("date", "time")}
        elif self._is_dated or self._numeric:
            strange = {cell for cell in strange if content_of(cell) not in VALUES}
        found = set(compress(count(), map(strange.__contains__, anchor))) if strange else set()
        first = body.columns[0]
        text = "\n".join(body.distinct[0] or first)
        if ("otal" in text or "OTAL" in text) and (labels := set(_BARE_TOTAL.findall(text))):
            found.update(compress(count(), map(labels.__contains__, first)))
        if self._anchor and (":\n" in text or text.endswith(":")):
            found.update(row for row, cell in enumerate(first) if cell.endswith(":"))
        if not self._is_dated:
            found.update(compress(count(), map(not_, first)))
        if not self._is_dated and len(first) <= _MOST_LOOKED_AT:
            found.update(range(len(first)))
        found.update(bisect_left(body.lines, line) for line in body.misfits)
        return sorted(found)

    def _cells(self, index: int) -> list[str]:
        misfit = self._body.misfits.get(self._body.lines[index])
        return misfit.cells if misfit else [column[index] for column in self._body.columns]

    def _class_of(self, index: int) -> RowClass | None:
        """None is data. Any row of text alone is a group heading, until its place is known."""
        cells = self._cells(index)
        filled = list(filter(None, cells))
        if _RULE.fullmatch("".join(filled)):
            return "blank"
        if filled in self._printed:
            return "heading"
        if _PAGE_NUMBER.sub("", ", ".join(filled)) in self._title:
            return "remark"
        is_count = self._is_dated and len(filled) > 1 and _COUNT_OF_ROWS.fullmatch(filled[0])
        if _BARE_TOTAL.match(filled[0]) or (is_count and not any(map(dates_in, filled))):
            return "total"
        is_trailer = index + 1 == len(self._body.lines) and "" in cells
        if is_trailer and any(map(_RECORD_COUNT.fullmatch, filled)):
            return "total"
        if self._is_dated and filled[1:] and self._counts_rows_below(index, *filled):
            return "remark"
        has_figure = any(
            content_of(cells[at]) in ("amount", "whole") for at in self._amounts(cells)
        )
        anchor = self._body.columns[self._anchor][index]
        if self._is_dated and anchor[:1].isdigit() and len(filled) > 1:
            is_stated = filled[0].endswith(":") and content_of(anchor) in ("whole", "amount")
            return "remark" if is_stated else None
        if self._is_dated and has_figure and not filled[0].strip("*") and not anchor:
            return "total"
        labels = sum(map(is_label, filled))
        words = {word for cell in filled for word in words_of(cell)}
        is_labelled = labels > 0 and words.isdisjoint(TOTAL | BALANCE) and self._is_dated
        if is_labelled and not any(map(WITH_CENTS.search, filled)):
            return "group heading"
        figures = has_figure or any(map(WITH_CENTS.search, filled))
        texts = sum(content_of(cell) in ("words", "id") for cell in filled)
        # Where rows have no date to lack, a payer called "Total Fitness" still has an id.
        if (
            figures
            and not TOTAL.isdisjoint(words)
            and texts <= (_MOST_GROUP_CELLS if self._is_dated else 1)
        ):
            return "total"
        is_aside = not has_figure and self._body.lines[index] not in self._body.misfits
        if (
            figures
            and self._is_dated
            and texts == 1
            and (BALANCE & words or (is_aside and len(filled) == 2))
        ):
            return "remark"
        is_banner = filled[0][0] in DECORATION and not any(map(str.isdigit, filled[0]))
        is_footer = _PAGE.match(filled[0]) or _PAGE_CELL.fullmatch(filled[-1])
        if (is_banner or is_footer) and not figures:
            return "remark"
        most = _MOST_GROUP_CELLS if self._is_dated else 1
        values = len(filled) - labels
        if figures or values > most or (values > 1 and values * 2 > len(cells)):
            return None
        return "total" if not TOTAL.isdisjoint(words_of(filled[0])[:2]) else "group heading"

    def _counts_rows_below(self, index: int, label: str, *sums: str) -> bool:
        """Whether the label counts the dated rows below it, as "Ada Marlow (4)" does."""
        if not (found := _COUNTED_GROUP.fullmatch(label)) or dates_in(label):
            return False
        if any(content_of(cell) not in ("amount", "whole") for cell in sums):
            return False
        below = self._body.columns[self._anchor][index + 1 : index + 2 + int(found[1])]
        return len([*takewhile(lambda cell: content_of(cell) == "date", below)]) == int(found[1])

    def _amounts(self, cells: Sequence[str]) -> list[int]:
        """Where a row's figures may stand. A number that opens a row is an id."""
        return [at for at in self._numeric if 0 < at < len(cells)]


def is_label(cell: str) -> bool:
    """Whether it announces the value in the next cell, as "Payer:" and "Account #" do."""
    return _LABEL.fullmatch(cell) is not None


def _dated_columns(body: SplitRows) -> list[int]:
    """The columns of dates. Totals may outnumber the dates, and a date alone heads a group."""
    step = len(body.lines) // SAMPLE + 1
    rows = zip(*(cells[::step] for cells in body.columns), strict=True)
    columns = zip(*(row for row in rows if sum(map(bool, row)) > 1), strict=True)
    kinds = (Counter(map(content_of, filter(None, cells))) for cells in columns)
    return [
        at
        for at, found in enumerate(kinds)
        if found["date"] + found["time"] >= max(found.total() * _LEAST_DATED, 1)
    ]


def _class_of_text(cells: Sequence[str], is_last: bool, is_grouped: bool) -> RowClass | None:
    """The class of a row of text. Outside groups, one with a digit is kept as damaged data."""
    text = " ".join(filter(None, cells))
    has_digit = any(map(str.isdigit, text))
    if text[0] in DECORATION and not is_grouped:
        return "remark"
    if is_last:
        is_said = _WORDS_FIRST.match(text) or _COUNT_OF_ROWS.fullmatch(text)
        return "remark" if is_grouped or not has_digit or is_said else None
    return "group heading" if is_grouped or not has_digit else None


def _totals(odd: Sequence[_Odd]) -> Iterator[TotalRow]:
    starts = [0]
    for row in odd:
        if row.kind == "total":
            earlier = tuple(start for start in reversed(starts) if start < row.above)
            yield TotalRow(row.line, row.cells, row.above, earlier or (0,))
        if row.kind in ("total", "group heading", "heading") and row.above != starts[-1]:
            starts.append(row.above)
