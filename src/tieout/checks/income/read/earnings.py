"""Settles which lines make up gross pay, and which of their numbers is which."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from itertools import combinations, islice, product
from typing import NamedTuple

from tieout.checks.income import classes
from tieout.checks.income.read.columns import readings_by_order
from tieout.checks.income.read.lines import StubLine, total_of
from tieout.checks.income.read.sorting import Piles, is_gross_line
from tieout.checks.income.records import WAGES, Earning, EarningClass
from tieout.core.names import NameMap
from tieout.layout.vocabulary import SPANS, Span

_WIDE_MISS = Decimal("1.25")
_MOST_READINGS = 2000
_MOST_LINES_TO_LEAVE_OUT = 10


class Pay(NamedTuple):
    """One reading of a stub's earnings."""

    lines: list[StubLine]
    outside: list[StubLine]
    """Listed among the earnings, but not counted in gross pay."""
    tied: frozenset[Span]
    """The spans in which the lines add up to a printed total."""


def settle_pay(piles: Piles, totals: Mapping[Span, Mapping[Decimal, int]]) -> Pay:
    """The first reading of the earnings that adds up to the most trusted printed totals."""
    listed, strays = piles["earnings"], piles["stray_earnings"]
    if not listed:
        listed, strays = strays, []
    elif total_of(listed, "ytd") is None:
        listed = listed + [line for line in strays if line.placed and "current" not in line.roles]
    if not listed:
        sole = [_without_ytd(line) for line in piles["totals"] if is_gross_line(line)]
        return Pay(sole[:1], [], frozenset())
    perfect = sum(max(worth.values(), default=0) for worth in totals.values())
    best, best_worth = Pay(listed, [], frozenset()), -1
    for lines in _readings(listed, [line for line in strays if line not in listed]):
        sums = {span: total for span in SPANS if (total := total_of(lines, span)) is not None}
        worths = {span: totals[span].get(total, 0) for span, total in sums.items()}
        if sum(worths.values()) > best_worth:
            kept = {line.label for line in lines}
            outside = [line for line in listed if line.label not in kept]
            best = Pay(lines, outside, frozenset(span for span in worths if worths[span]))
            best_worth = sum(worths.values())
        if best_worth == perfect:
            break
    return best


def _readings(lines: list[StubLine], strays: list[StubLine]) -> Iterator[list[StubLine]]:
    """The sets of lines that could make up gross pay, from the plainest to the most far-fetched."""
    once = _each_ytd_once(lines)
    yield once
    yield lines
    yield _each_ytd_once(lines + strays)
    plain = [line for line in strays if classes.earning_class(line.name) in WAGES]
    yield _each_ytd_once(lines + plain)
    # A summary may repeat the period's pay by kind, and alone give the year's.
    yield lines + [_ytd_alone(line) for line in strays if line.placed and "ytd" in line.roles]
    optional = [
        line for line in once if not line.placed or classes.earning_class(line.name) not in WAGES
    ]
    extras = [line for line in optional if classes.earning_class(line.name) in ("other", None)]
    yield [line for line in once if not classes.NOT_CASH.search(line.words)]
    yield [line for line in once if line not in extras]
    # Another table may repeat the earnings, or count their hours.
    for block in dict.fromkeys((line.table, line.title) for line in lines):
        yield _each_ytd_once([line for line in lines if (line.table, line.title) != block])
    for count in (1, 2):
        for left_out in combinations((extras + optional)[:_MOST_LINES_TO_LEAVE_OUT], count):
            yield [line for line in once if line not in left_out]
    yield [_with_cents_restored(line) for line in once]
    for doubted in ([line for line in lines if not line.placed], lines):
        choices = [
            [replace(line, roles=roles, placed=False) for roles in readings_by_order(line)]
            if line in doubted and not _has_only_this_period(line)
            else [line]
            for line in lines
        ]
        yield from map(list, islice(product(*choices), _MOST_READINGS // max(1, len(lines))))


def _has_only_this_period(line: StubLine) -> bool:
    """Whether it is the one figure of a table with no column for the year."""
    return (
        line.placed
        and not line.numbers[1:]
        and line.table is not None
        and "ytd" not in line.table.roles
    )


def _each_ytd_once(lines: list[StubLine]) -> list[StubLine]:
    """Drops the year's total from a line that repeats it, as one for each week or rate may."""
    seen = set()
    kept = []
    for line in lines:
        key = (classes.earning_class(line.name) or line.words, line.amount("ytd"))
        kept.append(_without_ytd(line) if key in seen and key[1] else line)
        seen.add(key)
    return kept


def _without_ytd(line: StubLine) -> StubLine:
    return replace(line, roles={role: cell for role, cell in line.roles.items() if role != "ytd"})


def _ytd_alone(line: StubLine) -> StubLine:
    return replace(line, roles={"ytd": line.roles["ytd"]})


def _with_cents_restored(line: StubLine) -> StubLine:
    """The line with each whole number taken as cents that have lost their decimal point."""
    roles = {
        role: cell if cell.has_cents or role == "hours" else replace(cell, value=cell.value / 100)
        for role, cell in line.roles.items()
    }
    return replace(line, roles=roles)


def class_of(line: StubLine, names: NameMap) -> EarningClass | None:
    """A line's class of pay. A gross total that is the only line of pay is base pay."""
    is_sole_line = line.total == "gross" and not names.earning(line.name)
    return "base" if is_sole_line else classes.mapped_class(line.name, names)


def earnings_of(pay: Pay, names: NameMap) -> tuple[Earning, ...]:
    return tuple(
        Earning(
            line.name,
            class_of(line, names),
            line.evidence,
            current=line.amount("current"),
            ytd=line.amount("ytd"),
            rate=line.amount("rate"),
            hours=line.amount("hours"),
        )
        for line in pay.lines
        if line.roles.keys() & {"current", "ytd"}
    )


def doubts_about(pay: Pay, gross: Mapping[Span, Decimal], names: NameMap) -> dict[str, str]:
    """By field, why earnings that no sum confirms are in doubt: illegible, or in no column."""
    doubts: dict[str, str] = {}
    for span in (span for span in SPANS if span not in pay.tied):
        misfit = _misfit(pay, gross) if span == "ytd" else None
        for line in (line for line in pay.lines if span in line.roles):
            if reason := misfit or _doubt(line, span, pay):
                doubts.setdefault("earnings", reason)
                if span == "ytd" and (kind := class_of(line, names)):
                    doubts.setdefault(f"ytd_{kind}_pay", reason)
    return doubts


def _misfit(pay: Pay, gross: Mapping[Span, Decimal]) -> str | None:
    """Why the year's lines cannot be right, if they miss gross pay by too much for a wrong sum."""
    ytd, largest = (
        total_of(pay.lines, "ytd"),
        max((one.amount("ytd") or 0 for one in pay.lines), default=0),
    )
    if ytd and ytd == gross.get("current") != total_of(pay.lines, "current"):
        return "the figures read for the year add up to this period's gross pay"
    if not ytd or not gross.get("ytd"):
        current = gross.get("current", total_of(pay.lines, "current"))
        wide = bool(ytd and current and ytd < current / 2)
    else:
        wide = largest > gross["ytd"] * _WIDE_MISS or (not pay.tied and ytd * 2 < gross["ytd"])
    return "the figures read for the year are far from the stub's gross pay" if wide else None


def _doubt(line: StubLine, span: Span, pay: Pay) -> str | None:
    cell = line.roles[span]
    if not line.grid.is_legible(cell):
        return f'OCR is unsure of "{cell.text}" for {line.name}, and no sum confirms it'
    if line.placed or len(line.numbers) == 1:
        return None
    if "current" in pay.tied or len(readings_by_order(line)) == 1:
        return None
    return f"no heading or sum shows which figure on the line {line.name} is which"
