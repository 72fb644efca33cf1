"""The month-end proof of a book: opening, movements and closing, tied to the files."""

from collections.abc import Iterator, Sequence
from copy import copy
from datetime import date
from decimal import Decimal
from operator import add

from tieout.checks.plan.rules.month import AGEING, AGES, MONTH, MOVEMENTS, TIED, TIED_COLUMNS
from tieout.checks.plan.rules.worksheet import BESIDE_SYSTEM
from tieout.core.results import Cell, Result, Row, Section
from tieout.core.words import counted

_SIGNS = ("", "+ ", "- ", "+ ", "- ", "= ")


class Proof:
    """One currency's accounts, summed from the sections of their results."""

    def __init__(self) -> None:
        self._movements = [Decimal(0)] * len(MOVEMENTS)
        self._ages = [Decimal(0)] * len(AGES)
        self._ahead = Decimal(0)
        self._ties: dict[str, tuple[Decimal, Decimal]] = {}
        """For each figure, what the files state and how far what was found is from that."""
        self._days: set[date] = set()
        self._accounts = self._left_out = self._open = 0
        """How many accounts are summed, have no standing, and are summed though undecided."""

    def add(self, result: Result) -> None:
        before = self._accounts
        for section in result.sections:
            if section.title == MONTH:
                self._month(result, _amounts(section.rows[0].cells))
            elif section.title == AGEING:
                self._ages = list(map(add, self._ages, _amounts(section.rows[0].cells)))
            elif section.title in (TIED, BESIDE_SYSTEM):
                self._tie(section)
        self._left_out += result.kind == "account" and before == self._accounts

    def merge(self, other: "Proof") -> None:
        self._movements = list(map(add, self._movements, other._movements))
        self._ages = list(map(add, self._ages, other._ages))
        self._ahead += other._ahead
        for label, (stated, gap) in other._ties.items():
            self._add_tie(label, stated, gap)
        self._days |= other._days
        self._accounts += other._accounts
        self._left_out += other._left_out
        self._open += other._open

    def with_others(self, others: Sequence["Proof"]) -> "Proof":
        """A copy that also has the ties, and the accounts left out, of other currencies' proofs."""
        whole = copy(self)
        whole._ties = self._ties.copy()
        for other in others:
            whole._ties.update(other._ties)
            whole._left_out += other._left_out
        return whole

    def sections(self, suffix: str) -> Iterator[Section]:
        """The proof's tables. `suffix` ends their titles, as " (USD)" does."""
        if not self._accounts:
            return
        zero = self._movements[0] * 0
        labels = [f"{sign}{name}" for sign, name in zip(_SIGNS, MOVEMENTS, strict=True)]
        labels += [*(f"Owed {age.lower()}" for age in AGES), "Paid ahead"]
        figures = (*self._movements, *self._ages, self._ahead)
        first, last = min(self._days).replace(day=1), max(self._days)
        accounts = counted(self._accounts, "account")
        note = f"Opening and closing are what has fallen due and is not settled, on {accounts}."
        note += " Each instalment is aged by itself."
        if self._open:
            note += f" Undecided, and taken as likeliest: {self._open:,}."
        if self._left_out:
            note += f" Left out for want of a standing: {self._left_out:,}."
        yield Section(
            f"Month-end proof, {first} to {last}{suffix}",
            ("", "Amount"),
            tuple(Row((label, n + zero)) for label, n in zip(labels, figures, strict=True)),
            note,
        )
        if self._ties:
            ties = sorted(self._ties.items())
            rows = (Row((name, stated, stated - gap, gap + zero)) for name, (stated, gap) in ties)
            yield Section(f"{TIED}{suffix}", TIED_COLUMNS, tuple(rows))

    def _month(self, result: Result, figures: Sequence[Decimal]) -> None:
        self._movements = list(map(add, self._movements, figures))
        self._ahead += min(figures[-1], Decimal(0))
        self._accounts += 1
        self._open += bool(result.alternatives)
        if result.as_at is not None:
            self._days.add(result.as_at)

    def _tie(self, section: Section) -> None:
        for row in section.rows:
            name, stated, _, gap = row.cells
            if isinstance(stated, Decimal):
                label = str(name) if section.title == TIED else f"System: {name}"
                self._add_tie(label, stated, gap if isinstance(gap, Decimal) else Decimal(0))

    def _add_tie(self, label: str, stated: Decimal, gap: Decimal) -> None:
        before = self._ties.get(label)
        self._ties[label] = (before[0] + stated, before[1] + gap) if before else (stated, gap)


def _amounts(cells: Sequence[Cell]) -> list[Decimal]:
    return [cell for cell in cells if isinstance(cell, Decimal)]
