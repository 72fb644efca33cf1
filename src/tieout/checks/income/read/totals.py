"""Chooses gross and net pay among the figures that could be them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from tieout.checks.income.read.lines import StubLine, is_note_number
from tieout.checks.income.read.sorting import WITHHOLDING_SECTIONS, Piles
from tieout.checks.income.records import Amounts, Cited
from tieout.layout.grid import Cell
from tieout.layout.vocabulary import Span

# How far a label alone can be trusted. Each sum that a figure completes adds `_PER_SUM`.
_NAMED, _IMPLIED, _POSSIBLE = 7.0, 3.0, 1.0
_PER_SUM = 2.0
_PRINTED_TWICE = 0.25
_ENOUGH = 3.0
_CLEAR_LEAD = 0.5
_MOST_SUBTOTALS = 8


class Candidate(NamedTuple):
    """A figure that could be a total, and how far its label can be trusted."""

    line: StubLine
    cell: Cell
    trust: float

    @property
    def value(self) -> Decimal:
        return self.cell.money

    @property
    def cited(self) -> Cited[Decimal]:
        return Cited(self.value, self.line.cite(self.cell))


class ChosenTotal(NamedTuple):
    """The figure taken for a total, or the doubt that left none. With neither, none is printed."""

    chosen: Candidate | None = None
    doubt: str | None = None
    confirmed: bool = False
    """It completes one of the stub's sums."""
    repeated: bool = False
    """It is printed twice."""

    @property
    def cited(self) -> Cited[Decimal] | None:
        return self.chosen.cited if self.chosen else None


def gross_candidates(piles: Piles, span: Span) -> list[Candidate]:
    earning_blocks = {(line.title, line.table) for line in piles["earnings"]}
    nets = [line.label for line in piles["totals"] if line.total == "net"]
    paid = {cell for line in piles["earnings"] + piles["stray_earnings"] for cell in line.numbers}
    found: list[Candidate] = []
    for line in piles["totals"]:
        kind, label = line.total, line.label
        ends_earnings = (line.title, line.table) in earning_blocks
        beside_net = any(label and net and net.row == label.row for net in nets)
        if line.section in ("employer", "balances"):
            continue
        if kind == "gross":
            found += _candidates(line, span, _NAMED)
        elif kind == "earned":
            found += _candidates(line, span, _IMPLIED + _CLEAR_LEAD)
        elif kind == "sum" and (ends_earnings or (beside_net and line.table is None)):
            found += _candidates(line, span, _IMPLIED)
        elif kind == "subtotal" or (label is None and ends_earnings):
            found += _candidates(line, span, _POSSIBLE)
    # A guess at a figure of a line of pay would bear itself out, as the sum of that one line.
    return [one for one in found if not (one.line.borrowed and one.cell in paid)]


def worth_of(candidates: list[Candidate]) -> dict[Decimal, int]:
    """Each candidate's weight as the sum of the lines: 2 for the most trusted, and else 1."""
    best = max((candidate.trust for candidate in candidates), default=0)
    ranked = sorted(candidates, key=lambda candidate: candidate.trust)
    return {candidate.value: 2 if candidate.trust == best else 1 for candidate in ranked}


def net_candidates(piles: Piles, span: Span) -> list[Candidate]:
    found: list[Candidate] = []
    for line in piles["totals"]:
        kind = line.total
        if kind == "net":
            found += _candidates(line, span, _NAMED, astray=_IMPLIED)
        elif kind == "paid_out" or (kind == "sum" and line.section == "deposits"):
            found += [one for one in _candidates(line, span, _POSSIBLE) if one.value]
    return found


def _candidates(
    line: StubLine, span: Span, trust: float, astray: float = _POSSIBLE
) -> Iterator[Candidate]:
    """The line's figures that could be this span's.

    A lone figure under another heading may be, and is trusted no further than `astray`.
    """
    if line.borrowed:
        trust = astray = _POSSIBLE
    if not line.grid.aligned and len(line.numbers) > 2 and not line.placed:
        amounts = [cell for cell in line.numbers if cell.could_be_money]
        for cell in amounts[-1:] if span == "ytd" else amounts[:-1]:
            yield Candidate(line, cell, _POSSIBLE)
    elif span in line.roles:
        yield Candidate(line, line.roles[span], trust)
    elif line.table is not None and line.meaning.span is None:
        amounts = [cell for cell in line.numbers if cell.could_be_money]
        if span == "current" and len(amounts) == 1:
            yield Candidate(line, amounts[0], min(trust, astray))
        elif len(amounts) == 2 and not line.roles.keys() >= {"current", "ytd"}:
            yield Candidate(line, amounts[span == "ytd"], _POSSIBLE)


def choose(candidates: list[Candidate], sums_completed: Callable[[Decimal], int]) -> ChosenTotal:
    """The figure with the best label and the most arithmetic behind it, if one stands out."""
    by_value = defaultdict(list)
    for candidate in candidates:
        if not is_note_number(candidate.cell):
            by_value[candidate.value].append(candidate)
    scored = []
    for value, alike in by_value.items():
        best = max(alike, key=lambda candidate: candidate.trust)
        support = (
            sums_completed(value) * _PER_SUM + (len({c.cell for c in alike}) > 1) * _PRINTED_TWICE
        )
        if best.trust + support >= _ENOUGH:
            scored.append((best.trust + support, support, best))
    if not scored:
        return ChosenTotal()
    (score, support, best), *others = sorted(scored, key=lambda entry: -entry[0])
    if others and score - others[0][0] < _CLEAR_LEAD:
        rival = others[0][2].value
        return ChosenTotal(
            doubt=f"it could be {best.value:,} or {rival:,}, and no sum settles which"
        )
    # A dollar sign that is misread once is apt to be misread wherever the figure stands.
    is_seen_twice = support and not best.line.grid.may_hide_a_dollar_sign(best.cell)
    if support < _PER_SUM and not is_seen_twice and not best.line.grid.is_legible(best.cell):
        return ChosenTotal(doubt=f'OCR is unsure of "{best.cell.text}", and no sum confirms it')
    return ChosenTotal(best, confirmed=support >= _PER_SUM, repeated=support % _PER_SUM > 0)


def named_total(piles: Piles, kind: str) -> Amounts:
    """A total that no sum can check, such as Medicare wages, taken only under a plain label."""
    lines = [line for line in piles["totals"] if line.total == kind]
    current, ytd = (
        choose([one for line in lines for one in _candidates(line, span, _NAMED)], lambda _: 0)
        for span in ("current", "ytd")
    )
    return Amounts(current.cited, ytd.cited)


def withheld_candidates(piles: Piles, span: Span) -> list[Candidate]:
    found: list[Candidate] = []
    for line in piles["totals"]:
        kind, section = line.total, line.section
        is_subtotal = kind == "sum" and section in WITHHOLDING_SECTIONS
        if (kind == "withheld" and section != "employer" and not line.borrowed) or is_subtotal:
            found += _candidates(line, span, _NAMED)
    return found


def unlabelled_candidates(piles: Piles, span: Span) -> list[Candidate]:
    """The figures whose labels are not known. One is a total only if a sum shows it to be."""
    lines = [line for line in piles["none"] + piles["totals"] if line.section != "balances"]
    lines = [line for line in lines if line.total in (None, "paid_out") and not line.meaning.fact]
    figures = [
        (line, cell) for line in lines for cell in line.numbers if cell.has_cents and cell.money
    ]
    return [
        Candidate(line, cell, _POSSIBLE)
        for line, cell in figures
        if line.meaning.span in (None, span) and cell.could_be_money
    ]


def printed_withholdings(piles: Piles, span: Span) -> dict[Decimal, tuple[Candidate, ...]]:
    """What the printed totals of taxes and deductions come to, in each way of adding them up.

    "Total deductions" takes in the taxes on some stubs and not on others.
    """
    subtotals: dict[Decimal, Candidate] = {}
    for candidate in withheld_candidates(piles, span):
        subtotals.setdefault(abs(candidate.value), candidate)
    values = list(subtotals)[:_MOST_SUBTOTALS]
    sums: dict[Decimal, tuple[Candidate, ...]] = {}
    for count in range(1, len(values) + 1):
        for some in combinations(values, count):
            sums.setdefault(sum(some, Decimal(0)), tuple(subtotals[value] for value in some))
    return sums
