"""Compares each printed total with the rows that were read."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import accumulate, product
from typing import NamedTuple

from tieout.core.errors import BadValue
from tieout.intake.formats import Formats
from tieout.tables.fields import Field, content_of
from tieout.tables.shape import TotalRow

_FIGURE_IN_LABEL = re.compile(r"[-(]?[$€£]?\d[\d.,]*[.,]\d\d\)?$")
_MOST_KINDS = 7
_MOST_STARTS = 400
_ZERO = Decimal(0)


class Total(NamedTuple):
    """One printed figure, beside what the rows come to."""

    line: int
    heading: str
    printed: Decimal
    summed: Decimal
    agrees: bool
    rows: range
    """The printed data rows that it is taken to sum."""


def check_totals(
    totals: Sequence[TotalRow], fields: Sequence[Field], amounts: Sequence[int], formats: Formats
) -> list[Total]:
    """Compare each total with the columns at `amounts`, which are those that were read."""
    if not totals or not amounts:
        return []
    sums = _Sums(fields, formats)
    return [checked for total in totals for checked in _checked(total, amounts, sums)]


class _Sums:
    def __init__(self, fields: Sequence[Field], formats: Formats) -> None:
        self.fields = fields
        self._formats = formats
        self.figure = cache(self._figure)
        self._running = cache(self._accumulated)

    def of(self, position: int, rows: range) -> Decimal:
        running = self._running(position)
        return running[rows.stop] - running[rows.start]

    def by_kind(self, position: int, rows: range) -> Iterator[Decimal]:
        """The sums that a total may be: with some kinds of row left out, subtracted or alone."""
        cells = self.fields[position].cells[rows.start : rows.stop]
        figures = [self.figure(cell) or _ZERO for cell in cells]
        yield sum(filter(_ZERO.__lt__, figures), _ZERO)
        yield sum(filter(_ZERO.__gt__, figures), _ZERO)
        for field in self.fields:
            if field.holds not in ("words", "flag", "id") or (field.is_unique and len(cells) > 2):
                continue
            kinds: defaultdict[str, Decimal] = defaultdict(Decimal)
            for kind, figure in zip(field.cells[rows.start : rows.stop], figures, strict=True):
                kinds[kind] += figure
            yield from kinds.values()
            if len(kinds) <= _MOST_KINDS and field.holds != "id":
                for signs in product((1, 0, -1), repeat=len(kinds)):
                    if any(signs):
                        yield sum(map(Decimal.__mul__, kinds.values(), signs), _ZERO)

    def _figure(self, cell: str) -> Decimal | None:
        try:
            return self._formats.amount(cell)
        except BadValue:
            return None

    def _accumulated(self, position: int) -> list[Decimal]:
        field = self.fields[position]
        figures = {cell: self.figure(cell) or _ZERO for cell in field.values}
        return list(accumulate(map(figures.__getitem__, field.cells), initial=_ZERO))


def _checked(total: TotalRow, amounts: Sequence[int], sums: _Sums) -> Iterator[Total]:
    """Compares each figure of one total row."""
    cells = {
        at: figure
        for at, cell in enumerate(total.cells)
        if content_of(cell) in ("amount", "whole") and (figure := sums.figure(cell)) is not None
    }
    if in_place := [at for at in amounts if at in cells]:
        yield from (_compared(total, [at], cells[at], sums) for at in in_place)
        return
    # A total may stand beside its label, or in it.
    labelled = (
        _FIGURE_IN_LABEL.search(cell) for cell in total.cells if content_of(cell) == "words"
    )
    strays = [sums.figure(found[0]) for found in labelled if found] + [
        figure
        for at, figure in cells.items()
        if content_of(total.cells[at]) == "amount"
        if at >= len(sums.fields) or not sums.fields[at].is_numeric
    ]
    yield from (_compared(total, amounts, figure, sums) for figure in strays if figure is not None)


def _compared(total: TotalRow, positions: Sequence[int], printed: Decimal, sums: _Sums) -> Total:
    """Compares a figure with each sum that it may be. If none agrees, reports a plain sum."""
    spans = [range(start, total.stop) for start in total.starts[:_MOST_STARTS]]
    whole = range(total.stop)
    # A summary above the rows sums those below it.
    spans += [whole, range(len(sums.fields[0].cells))]
    heading = sums.fields[positions[0]].heading
    for rows in spans:
        own = [sums.of(at, rows) for at in positions]
        if abs(printed) in map(abs, (*own, sum(own), own[0] - sum(own[1:]))):
            return Total(total.line, heading, printed, summed=printed, agrees=True, rows=rows)
    for rows, at in product(dict.fromkeys((spans[0], whole)), positions):
        if any(abs(figure) == abs(printed) for figure in sums.by_kind(at, rows)):
            heading = sums.fields[at].heading
            return Total(total.line, heading, printed, summed=printed, agrees=True, rows=rows)
    rows = min(spans[0], whole, key=lambda rows: abs(sums.of(positions[0], rows) - printed))
    summed = sums.of(positions[0], rows)
    return Total(total.line, heading, printed, summed=summed, agrees=False, rows=rows)
