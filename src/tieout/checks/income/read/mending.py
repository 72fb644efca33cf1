"""Lets a stub's own sums put right the figures that OCR has misread."""

from collections.abc import Iterator, Sequence

from tieout.checks.income.amounts import total
from tieout.checks.income.read import totals
from tieout.checks.income.read.columns import comes_to
from tieout.checks.income.read.lines import StubLine
from tieout.checks.income.read.sorting import Piles
from tieout.layout.grid import Cell
from tieout.layout.repair import PrintedSum, Values, mend
from tieout.layout.vocabulary import SPANS, Span

_MOST_RIVALS_FOR_A_TOTAL = 3


def mend_figures(piles: Piles) -> dict[str, str]:
    """Changes the misread cells' values, and returns the working for each by its label."""
    lines = {cell: line for pile in piles.values() for line in pile for cell in line.numbers}
    sums = [*_products(piles), *(one for span in SPANS for one in _sums(piles, span))]
    grids = {cell: line.grid for cell, line in lines.items()}
    return {_name_of(lines[cell], cell): how for cell, how in mend(grids, sums).items()}


def _name_of(line: StubLine, cell: Cell) -> str:
    name = line.name or "Total"
    return f"{name} (year to date)" if line.roles.get("ytd") is cell else name


def _products(piles: Piles) -> Iterator[PrintedSum]:
    for line in piles["earnings"]:
        if line.roles.keys() >= {"rate", "hours", "current"}:
            yield _product(line.roles["rate"], line.roles["hours"], line.roles["current"])


def _product(rate: Cell, hours: Cell, pay: Cell) -> PrintedSum:
    def holds(value: Values) -> bool:
        return comes_to(value(rate), value(hours), value(pay))

    return PrintedSum((rate, hours, pay), holds, "the rate times the hours comes to the pay")


def _sums(piles: Piles, span: Span) -> Iterator[PrintedSum]:
    earned = _cells(piles["earnings"] or piles["stray_earnings"], span)
    withheld, added = _cells(piles["deductions"], span), _cells(piles["adjustments"], span)
    grosses = _likeliest(totals.gross_candidates(piles, span))
    nets = _likeliest(totals.net_candidates(piles, span))
    subtotals = _likeliest(totals.withheld_candidates(piles, span))
    for gross in grosses if earned else ():
        yield _balance(earned, [], gross, "the earnings add up to gross pay")
    for subtotal in subtotals if withheld else ():
        yield _balance([], withheld, subtotal, "the deductions add up to their total")
    for start in [[gross] for gross in grosses] or [earned]:
        for less in (withheld, *([subtotal] for subtotal in subtotals)):
            for net in nets if start and less else ():
                yield _balance(start + added, less, net, "gross pay less deductions is net pay")


def _cells(lines: list[StubLine], span: Span) -> list[Cell]:
    return [line.roles[span] for line in lines if span in line.roles]


def _likeliest(candidates: list[totals.Candidate]) -> list[Cell]:
    ranked = sorted(candidates, key=lambda candidate: -candidate.trust)
    return list(dict.fromkeys(one.cell for one in ranked))[:_MOST_RIVALS_FOR_A_TOTAL]


def _balance(added: Sequence[Cell], taken: Sequence[Cell], result: Cell, says: str) -> PrintedSum:
    """The sum `added` less `taken` is `result`, whether or not `taken` is printed with a minus."""

    def holds(value: Values) -> bool:
        less = total(abs(value(cell)) for cell in taken)
        return abs(sum(map(value, added)) - less) == abs(value(result))

    return PrintedSum((*added, *taken, result), holds, says)
