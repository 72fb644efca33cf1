"""The confidential list: cash that may have been split, and records that may be one person.

Each item prompts a review and decides nothing. None is ever part of a draft's findings.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from tieout.checks.filing.records import (
    DIRECTIONS,
    SEEN,
    SPOKEN,
    Direction,
    Quotes,
    Transaction,
    is_card,
    quotes_of,
    total_of,
)
from tieout.checks.filing.rulebook import FilingRules
from tieout.checks.filing.rules import worksheet
from tieout.checks.filing.rules.questions import settled
from tieout.checks.filing.subjects.books import Books
from tieout.checks.filing.subjects.ledger import NOBODY
from tieout.checks.filing.subjects.likeness import MOST_ALIKE
from tieout.core.dates import ONE_DAY
from tieout.core.money import from_units, to_units
from tieout.core.results import Result
from tieout.core.words import counted, listed

Days: TypeAlias = Mapping[date, Sequence[Transaction]]
"""One person's cash in one direction, on the days that are not above the threshold."""

_NEAR_KEYS = {
    "ID number": ("id_number",),
    "TIN": ("tin",),
    "last name and birth date": ("last_name", "date_of_birth"),
    "name and address": ("first_name", "last_name", "address"),
}
_ROWS_SHOWN = 50


class Pattern(NamedTuple):
    """One item of the list, and the rows behind it."""

    code: str
    direction: Direction | None
    entries: Sequence[Transaction]
    headline: str
    message: str
    evidence: Quotes = ()


def find_patterns(books: Books) -> Iterator[Result]:
    rules, settings = books.rules, books.rules.patterns
    # Of two days that pass the threshold together, one has more than half of it.
    least = min(to_units(min(settings.near_threshold, settings.least_daily)), rules.limit // 2) - 1
    active: dict[str, set[date]] = {}
    for day in books.days():
        for person in books.above(least, day):
            active.setdefault(person, set()).update((day - ONE_DAY, day, day + ONE_DAY))
    active.pop(NOBODY, None)
    for person, days in sorted(active.items()):
        entries = settled(books.ledger.transactions([person], sorted(days)), {})
        for direction in DIRECTIONS:
            cash = _days_not_over(entries, direction, rules)
            # A description is known to be one person's for a visit, and no longer.
            longer = () if person.startswith(SEEN) else (_over_several_days,)
            for find in (_just_under, _across_boundary, *longer):
                for pattern in find(cash, direction, rules):
                    yield _result(pattern, books.people.records(person), books)
    yield from _near_matches(books)


def _days_not_over(
    entries: Sequence[Transaction], direction: Direction, rules: FilingRules
) -> Days:
    days: dict[date, list[Transaction]] = {}
    for entry in entries:
        if entry.day and direction in entry.treatment.directions:
            days.setdefault(entry.day, []).append(entry)
    return {day: rows for day, rows in sorted(days.items()) if total_of(rows) <= rules.limit}


def _just_under(days: Days, direction: Direction, rules: FilingRules) -> Iterator[Pattern]:
    for day, rows in days.items():
        if (total := total_of(rows)) >= to_units(rules.patterns.near_threshold):
            amount, margin = f"{rules.money(total)} {SPOKEN[direction]}", rules.limit - total
            how = f"{rules.money(margin)} under" if margin else "exactly at"
            message = f"{amount} on the gaming day {day} is {how} the threshold."
            headline = f"{amount}, just under the threshold"
            yield Pattern(
                code="just_under_threshold",
                direction=direction,
                entries=rows,
                headline=headline,
                message=message,
            )


def _across_boundary(days: Days, direction: Direction, rules: FilingRules) -> Iterator[Pattern]:
    reach = timedelta(hours=rules.patterns.boundary_hours)
    for day, following in pairwise(days):
        boundary = rules.clock.closes(day)
        both = (*days[day], *days[following])
        rows = [entry for entry in both if entry.at and abs(entry.at - boundary) <= reach]
        if (total := total_of(rows)) > rules.limit:
            amount = f"{rules.money(total)} {SPOKEN[direction]}"
            message = (
                f"{amount} came within {counted(rules.patterns.boundary_hours, 'hour')} of "
                f"{boundary:%Y-%m-%d %H:%M}, on both sides of the start of a gaming day. Neither "
                "day is above the threshold."
            )
            headline = f"{amount} across the start of a gaming day"
            yield Pattern(
                code="across_day_boundary",
                direction=direction,
                entries=rows,
                headline=headline,
                message=message,
            )


def _over_several_days(days: Days, direction: Direction, rules: FilingRules) -> Iterator[Pattern]:
    settings = rules.patterns
    large = [day for day, rows in days.items() if total_of(rows) >= to_units(settings.least_daily)]
    start = 0
    while start < len(large):
        nearby = large[start : start + settings.span_days]
        run = [day for day in nearby if (day - large[start]).days < settings.span_days]
        rows = [entry for day in run for entry in days[day]]
        if len(run) < settings.least_days or total_of(rows) <= rules.limit:
            start += 1
            continue
        start += len(run)
        amount = f"{rules.money(total_of(rows))} {SPOKEN[direction]} over {len(run)} gaming days"
        message = f"{amount}, from {run[0]} to {run[-1]}. None of them is above the threshold."
        yield Pattern(
            code="over_several_days",
            direction=direction,
            entries=rows,
            headline=amount,
            message=message,
        )


def _near_matches(books: Books) -> Iterator[Result]:
    shared: dict[tuple[str, ...], list[str]] = {}
    for name, parts in _NEAR_KEYS.items():
        for patrons in books.people.index(*parts).values():
            people = tuple(sorted({books.people.person(patron.id) for patron in patrons}))
            if 1 < len(people) <= MOST_ALIKE:
                shared.setdefault(people, []).append(name)
    days = books.days()
    for people, keys in sorted(shared.items()):
        if entries := [
            e for e in books.ledger.transactions(people, days) if e.treatment.directions
        ]:
            records = [books.people.label(books.people.records(person)[0]) for person in people]
            together = _days_passed_together(entries, books.rules)
            message = (
                f"{listed(records)} have the same {listed(keys)}, but no link key matches, so "
                "their cash is kept apart."
            )
            if together:
                message += f" Together it is above the threshold on {listed(map(str, together))}."
            rows = [entry for entry in entries if entry.day in together] or entries[-_ROWS_SHOWN:]
            headline = f"{listed(records)} may be one person"
            pattern = Pattern(
                code="near_match",
                direction=None,
                entries=rows,
                headline=headline,
                message=message,
                evidence=books.people.cite(records),
            )
            yield _result(pattern, records, books)


def _days_passed_together(entries: Sequence[Transaction], rules: FilingRules) -> list[date]:
    cash: dict[tuple[date, Direction], list[Transaction]] = {}
    for entry in entries:
        if entry.day:
            for direction in entry.treatment.directions:
                cash.setdefault((entry.day, direction), []).append(entry)
    return sorted(
        {
            day
            for (day, _), rows in cash.items()
            if total_of(rows) > rules.limit and len({row.holders.by for row in rows}) > 1
        }
    )


def _result(pattern: Pattern, records: Sequence[str], books: Books) -> Result:
    rules, rows = books.rules, pattern.entries
    card, records = is_card(records[0]), list(map(books.people.label, records))
    days = sorted(entry.day for entry in rows if entry.day)
    quotes = pattern.evidence + quotes_of(rows)
    total = from_units(total_of(rows)) if pattern.direction else None
    subject = f"{pattern.direction}:{days[0]}" if pattern.direction else "+".join(records[1:])
    message = f"{pattern.message} This is a prompt for review, and no conclusion."
    fields = {
        "pattern": pattern.code,
        "patron_record_id": records[0] if card else None,
        "other_record_ids": list(records[1:]),
        "direction": pattern.direction,
        "first_day": days[0],
        "last_day": days[-1],
        "total": total,
        "transaction_ids": [entry.label for entry in rows],
    }
    return Result(
        check="filing",
        kind="pattern",
        id=f"{records[0]} {days[0]}",
        key=f"filing:pattern:{pattern.code}:{records[0]}:{subject}",
        sources=tuple(dict.fromkeys(entry.source for entry in rows)),
        headline=pattern.headline,
        as_at=books.run.as_at,
        currency=rules.currency,
        rulebook=rules.stamp,
        fields=fields,
        evidence=dict.fromkeys(fields, quotes),
        working={"total": worksheet.sum_of(rows)} if pattern.direction else {},
        findings=(rules.finding(pattern.code, message, quotes),),
        sections=(worksheet.log_section(rows, "Confidential."),),
        at_stake=total,
        confidential=True,
    )
