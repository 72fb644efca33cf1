"""Settles which lines lie between gross and net pay, and which way each counts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from tieout.checks.income import classes
from tieout.checks.income.read.columns import readings_by_order
from tieout.checks.income.read.lines import StubLine, total_of
from tieout.checks.income.read.sorting import Piles
from tieout.checks.income.records import TAX_CLASSES, Deduction, DeductionClass, SideAmount
from tieout.layout.vocabulary import Span

_WITHHELD = re.compile(r"ded|tax|withh|statutory|other", re.IGNORECASE)
_MOST_LINES_TO_TRY = 16
_MOST_COLUMNS_TO_TRY = 3


class Withholding(NamedTuple):
    """One reading of what is taken from gross pay, and what is added, to make net pay."""

    deductions: list[StubLine]
    adjustments: list[StubLine]

    def total(self, span: Span) -> Decimal:
        """What it takes from gross pay, less what it adds."""
        added = total_of(self.adjustments, span)
        return self.withheld(span) - (added or Decimal(0))

    def withheld(self, span: Span) -> Decimal:
        return sum(filter(None, _signed(self.deductions, span)), Decimal(0))


def as_listed(piles: Piles) -> Withholding:
    """The reading that takes every deduction and adjustment as it was sorted."""
    return Withholding(
        [_in_money_columns(line) for line in piles["deductions"]], piles["adjustments"]
    )


def settle_withholding(
    piles: Piles, outside_gross: list[StubLine], gap: Decimal | None
) -> Withholding:
    """The plainest reading that makes up the `gap` from gross to net, or else the listed one."""
    listed = as_listed(piles)
    if gap is None:
        return listed
    readings = _readings(
        listed, outside_gross + piles["memo"], outside_gross + piles["employer"] + piles["none"]
    )
    return next((reading for reading in readings if reading.total("current") == gap), listed)


def _readings(
    listed: Withholding, credits: list[StubLine], others: list[StubLine]
) -> Iterator[Withholding]:
    """Other ways to read the withholding, the plainest first.

    `credits` are lines that may be added to net pay, and `others` those that may count either way.
    """
    deductions, adjustments = listed
    yield listed
    yield Withholding(deductions, [])
    yield Withholding(deductions + adjustments, [])
    credits = [line for line in credits if line.amount("current")][:_MOST_LINES_TO_TRY]
    for added in ([], *([line] for line in credits), credits):
        for kept in (deductions, *_thinned(deductions)):
            yield Withholding(kept, adjustments + added)
    for reread in _reread(deductions):
        yield Withholding(reread, adjustments)
    others = [one for one in others if one.amount("current") and not one.meaning.column]
    others = [one for one in others if not classes.SUBTOTAL.search(one.words)]
    tables = {line.table for line in deductions}
    yield Withholding(deductions + [one for one in others if one.table in tables], adjustments)
    for missed in others[:_MOST_LINES_TO_TRY]:
        yield Withholding([*deductions, missed], adjustments)
        yield Withholding(deductions, [*adjustments, missed])
    for pair in combinations(others[:_MOST_LINES_TO_TRY], 2):
        yield Withholding([*deductions, *pair], adjustments)


def _thinned(deductions: list[StubLine]) -> Iterator[list[StubLine]]:
    """The deductions without one line or section that may not be withheld at all.

    A plain deduction is never dropped: net pay that ignores one is the stub's own fault.
    """
    amounts = [line.amount("current") for line in deductions]
    for line in deductions[::-1][:_MOST_LINES_TO_TRY]:
        repeats = amounts.count(line.amount("current")) > 1
        loose = line.title is None and line.table is None
        if repeats or loose or classes.NOT_CASH.search(line.words):
            yield [other for other in deductions if other is not line]
    for title in dict.fromkeys(line.title for line in deductions):
        if title is None or not _WITHHELD.search(title.text):
            yield [line for line in deductions if line.title is not title]


def _reread(deductions: list[StubLine]) -> Iterator[list[StubLine]]:
    """The deductions with other numbers as this period's, where no heading says which they are."""
    for at in range(_MOST_COLUMNS_TO_TRY):
        yield [_from_column(line, at) for line in deductions]
    lone = [line for line in deductions if not line.placed and len(line.numbers) == 1]
    for count in (1, 2, 3):
        for earlier in combinations(lone[:_MOST_LINES_TO_TRY], count):
            moved = {line: replace(line, roles={"ytd": line.numbers[0]}) for line in earlier}
            yield [moved.get(line, line) for line in deductions]


def _from_column(line: StubLine, at: int) -> StubLine:
    """A line that also shows a wage base or the employer's share, read from another column."""
    if len(line.numbers) < max(3, at + 1):
        return line
    return replace(line, roles={"current": line.numbers[at]}, placed=False)


def _in_money_columns(line: StubLine) -> StubLine:
    """Rereads a deduction whose amounts stand under the earnings' rate and hours."""
    under_earnings = line.table is not None and "hours" in line.table.roles
    if under_earnings and "current" not in line.roles and line.roles.keys() & {"rate", "hours"}:
        return replace(line, roles=readings_by_order(line)[0], placed=False)
    return line


def _signed(lines: list[StubLine], span: Span) -> list[Decimal | None]:
    """The lines' amounts, with money withheld positive even where a table prints a minus."""
    amounts = [line.amount(span) for line in lines]
    lean: dict[object, Decimal] = {}
    for line, amount in zip(lines, amounts, strict=True):
        lean[line.table] = lean.get(line.table, Decimal(0)) + (amount or 0)
    return [
        -amount if amount and lean[line.table] < 0 else amount
        for line, amount in zip(lines, amounts, strict=True)
    ]


def _class_of(line: StubLine) -> DeductionClass:
    kind = classes.deduction_class(line.name)
    if line.words == "med" and line.section in ("deductions", "pre_tax"):
        return "health"
    only_taxes = line.section == "taxes" and line.title and "ded" not in line.title.text.lower()
    if only_taxes and kind in (None, "health"):
        return "medicare" if "med" in line.words.split() else kind or "other_tax"
    return kind or "other"


def deductions_of(withholding: Withholding) -> tuple[Deduction, ...]:
    lines = withholding.deductions
    kinds = [_class_of(line) for line in lines]
    if "medicare" in kinds:
        kinds = ["social_security" if kind == "fica" else kind for kind in kinds]
    amounts = zip(_signed(lines, "current"), _signed(lines, "ytd"), strict=True)
    return tuple(
        Deduction(
            label=line.name,
            kind=kind,
            evidence=line.evidence,
            current=current,
            ytd=ytd,
            pre_tax=_is_pre_tax(line, kind),
        )
        for line, kind, (current, ytd) in zip(lines, kinds, amounts, strict=True)
        if current is not None or ytd is not None
    )


def _is_pre_tax(line: StubLine, kind: DeductionClass) -> bool:
    starred = line.name.endswith("*") or any(cell.text[-1] in "*°" for cell in line.numbers)
    marked = line.section == "pre_tax" or starred or classes.PRE_TAX.search(line.words) is not None
    return marked and kind not in TAX_CLASSES


def side_amounts_of(lines: list[StubLine]) -> tuple[SideAmount, ...]:
    return tuple(
        SideAmount(line.name, line.evidence, current=line.amount("current"), ytd=line.amount("ytd"))
        for line in lines
        if line.roles.keys() & {"current", "ytd"}
    )
