"""A draft beside the log's cash for its person, day and direction."""

from collections.abc import Iterable, Sequence
from datetime import date

from tieout.checks.filing.records import (
    DETAIL_CODES,
    DOLLAR,
    SPOKEN,
    Direction,
    Draft,
    Quotes,
    Transaction,
    total_of,
)
from tieout.checks.filing.rulebook import FilingRules
from tieout.core.records import Record
from tieout.core.results import Finding
from tieout.core.words import some_of


class Cause(Record):
    """What the comparison found, and what it shows of how the draft was made."""

    findings: tuple[Finding, ...] = ()
    window: str | None = None
    includes_linked: bool | None = None
    basis: Sequence[Transaction] | None = None
    """The entries that the draft seems to be made from, where they are not those that count."""


class DraftAgainstLog:
    """A draft beside the log.

    `entries` has every row at hand: other days' too and, in the text layout, other people's.

    `named` and `linked` hold the `id_key` of the draft's records and of those linked to them.
    `floored` says whether a log may have left out cash below the house's floor.
    """

    def __init__(
        self,
        draft: Draft,
        rules: FilingRules,
        *,
        day: date,
        direction: Direction,
        entries: Sequence[Transaction],
        named: frozenset[str],
        linked: frozenset[str],
        floored: bool,
    ) -> None:
        self.draft, self.rules, self.day, self.direction = draft, rules, day, direction
        self.entries, self.floored = entries, floored
        self.named, self.linked, self.records = named, linked, named | linked
        self.own = of_records(entries, self.records)
        self.cash = [entry for entry in self.own if direction in entry.treatment.directions]
        """The person's cash in this direction, on any day."""
        self.counted = [entry for entry in self.cash if entry.day == day]
        self.of_linked = [
            entry for entry in self.counted if named.isdisjoint(entry.holders.records)
        ]
        self.total = total_of(self.counted)
        self.drafted = draft.cents or 0
        self.rounds = rules.round_up or draft.lines is None

    def fits(self, cents: int) -> bool:
        """Whether the draft's total is this sum, exactly or rounded up where that is allowed."""
        return self.drafted == cents or (self.rounds and self.drafted == rounded_up(cents))

    def gives_draft(self, entries: Sequence[Transaction]) -> bool:
        """Whether these add up to the draft, rounded up once or under each detail code."""
        total = total_of(entries)
        if self.fits(total):
            return True
        if not self.rounds or not 0 < self.drafted - total < DOLLAR * len(entries):
            return False
        by_code = self.by_code(entries)
        stated: dict[int | None, int] = {part.code: part.cents for part in self.draft.subtotals}
        # Cash that the draft puts under another code is rounded there, with other rows.
        if stated and any(total_of(rows) > stated.get(c, 0) for c, rows in by_code.items()):
            return self.drafted - total < DOLLAR * len(self.draft.subtotals)
        return self.drafted == sum(rounded_up(total_of(rows)) for rows in by_code.values())

    def by_code(self, entries: Iterable[Transaction]) -> dict[int | None, list[Transaction]]:
        """The rows by FinCEN's detail code. A plain "cash in" row is under None."""
        groups: dict[int | None, list[Transaction]] = {}
        for entry in entries:
            rule = self.rules.types.get(entry.treatment.type)
            codes = DETAIL_CODES[self.direction].keys() & (rule.codes if rule else ())
            groups.setdefault(min(codes, default=None), []).append(entry)
        return groups

    def why_not(self, entry: Transaction) -> str:
        """Why the entry is no part of the total; empty if it is."""
        directions = entry.treatment.directions
        if self.records.isdisjoint(entry.holders.records):
            return "another patron"
        if not directions:
            return entry.treatment.reason
        if self.direction not in directions:
            return SPOKEN[directions[0]]
        if entry.day != self.day:
            return f"gaming day {entry.day or 'unknown'}"
        return ""

    def gap(self) -> str:
        """A sentence with the log's total, the draft's and the difference."""
        money, difference = self.rules.money, self.drafted - self.total
        opening = f"The log has {money(self.total)} {SPOKEN[self.direction]} for the gaming day"
        if not difference:
            return f"{opening}, as has the draft."
        way = "more" if difference > 0 else "less"
        return f"{opening} and the draft has {money(self.drafted)}, {money(abs(difference))} {way}."

    def name(self, entries: Sequence[Transaction]) -> str:
        """The rows in words, with their amounts and the reason where one does not count."""

        def one(entry: Transaction) -> str:
            amount = "" if entry.cents is None else self.rules.money(entry.cents)
            return f"{entry.label} ({', '.join(filter(None, (amount, self.why_not(entry))))})"

        return some_of(map(one, entries))

    def finding(self, code: str, message: str, evidence: Quotes = ()) -> Finding:
        return self.rules.finding(
            code, message, self.draft.quotes("draft_reported_total") + evidence
        )


def of_records(entries: Iterable[Transaction], records: frozenset[str]) -> list[Transaction]:
    """The cash that was handled by or for one of these records."""
    return [entry for entry in entries if not records.isdisjoint(entry.holders.records)]


def rounded_up(cents: int) -> int:
    return -(-cents // DOLLAR) * DOLLAR
