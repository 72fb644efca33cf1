"""A label with its numbers: the unit in which a stub is read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TypeAlias

from tieout.checks.income.classes import deduction_class, earning_class, words_of
from tieout.core.evidence import Evidence
from tieout.layout.grid import Cell, PageGrid
from tieout.layout.outline import HeadedTable
from tieout.layout.vocabulary import NOTHING, Meaning

Role: TypeAlias = str
"""What a number is to its line: "current", "ytd", "rate" or "hours"."""

_NOTE_NUMBER = re.compile(r"[1-9]\d?|\(\d\d?\)")


@dataclass(eq=False)
class StubLine:
    """A label with the numbers that stand beside it, or under it."""

    grid: PageGrid
    label: Cell | None
    numbers: list[Cell]
    table: HeadedTable | None = None
    title: Cell | None = None
    roles: dict[Role, Cell] = field(default_factory=dict)
    placed: bool = False
    """Headings or the label itself say which number is which, and not just their order."""
    borrowed: bool = False
    """Its label may not be meant for these numbers, so only a sum can vouch for them."""
    total: str | None = None
    """The kind of total that it is, by its label or by what it adds up to."""

    def __post_init__(self) -> None:
        self.total = self.total or self.meaning.total

    @property
    def name(self) -> str:
        return self.label.text.rstrip(": \t") if self.label else ""

    @property
    def words(self) -> str:
        return words_of(self.name)

    @property
    def meaning(self) -> Meaning:
        return self.label.meaning if self.label else NOTHING

    @property
    def section(self) -> str | None:
        if self.table is not None and self.table.holds_balances:
            return "balances"
        return self.title.meaning.section if self.title else None

    @property
    def evidence(self) -> Evidence:
        quotes = self.cite(*self.numbers)
        return next(quote for quote in quotes if quote.line == self.numbers[-1].line)

    def amount(self, role: Role) -> Decimal | None:
        cell = self.roles.get(role)
        if cell is None:
            return None
        return cell.value if role in ("rate", "hours") else cell.money

    def cite(self, *cells: Cell) -> tuple[Evidence, ...]:
        return self.grid.cite(*cells, *([self.label] if self.label else []))


def total_of(lines: Iterable[StubLine], span: Role) -> Decimal | None:
    """The sum of the lines' amounts for a span, or None if no line has one."""
    amounts = [amount for line in lines if (amount := line.amount(span)) is not None]
    return sum(amounts, Decimal(0)) if amounts else None


def is_note_number(cell: Cell) -> bool:
    """Whether it looks like the number of a footnote, or of a guide's note."""
    return cell.kind == "number" and _NOTE_NUMBER.fullmatch(cell.text) is not None


def is_known(cell: Cell) -> bool:
    """Whether the phrase names a total, a kind of pay or a deduction."""
    return bool(cell.meaning.total or earning_class(cell.text) or deduction_class(cell.text))
