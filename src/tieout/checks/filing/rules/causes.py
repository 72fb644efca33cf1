"""Infers why a draft that lists no transactions differs from the log."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, time
from itertools import combinations

from tieout.checks.filing.records import DOLLAR, SPOKEN, Transaction, quotes_of, total_of
from tieout.checks.filing.rules.comparison import Cause, DraftAgainstLog, of_records
from tieout.core.dates import ONE_DAY
from tieout.core.money import to_units
from tieout.core.results import Finding
from tieout.core.words import listed

# Casinos start their day between midnight and noon.
_START_HOURS = range(13)
# With more rows than this, some two or three of them add up to anything.
_ROWS_COMBINED = 20
_MOST_ROWS_ADDED, _MOST_ROWS_LEFT_OUT = 2, 3


def infer_cause(compared: DraftAgainstLog) -> Cause:
    """Try the wrong window, then the linked record, then both, then single rows."""
    if compared.gives_draft(compared.counted):
        return Cause(includes_linked=True)
    return (
        _wrong_window(compared, compared.cash, includes_linked=True)
        or _split_identity(compared)
        or _wrong_window(compared, of_records(compared.cash, compared.named), includes_linked=False)
        or Cause((_short(compared) if compared.drafted < compared.total else _over(compared),))
    )


def explain_excess(compared: DraftAgainstLog) -> tuple[str, Sequence[Transaction]]:
    """What may account for a draft above the log, and the rows that say so."""
    others = [entry for entry in compared.own if compared.why_not(entry)]

    def makes_up(cents: int) -> bool:
        return compared.fits(compared.total + cents)

    if extra := rows_adding_to(others, makes_up, _MOST_ROWS_ADDED):
        return f"The difference equals {compared.name(extra)}.", extra
    if twice := rows_adding_to(compared.counted, makes_up, 1):
        return f"The difference equals {compared.name(twice)} counted twice.", twice
    same_day = [entry for entry in others if entry.day == compared.day]
    seen = f"The log also has {compared.name(same_day)}. " if same_day else ""
    if compared.floored:
        floor = compared.rules.money(to_units(compared.rules.log_floor))
        return (
            f"{seen}The draft may be right: a log that starts at {floor} (the setting log_floor) "
            "leaves out smaller cash."
        ), same_day
    return f"{seen}The draft may be right only if it holds cash that these logs lack.", same_day


def rows_adding_to(
    entries: Sequence[Transaction], fits: Callable[[int], bool], most: int
) -> Sequence[Transaction]:
    """The fewest rows whose sum fits; none if it takes more than `most`."""
    for size in range(1, (most if len(entries) <= _ROWS_COMBINED else 1) + 1):
        for rows in combinations(entries, size):
            if fits(total_of(rows)):
                return rows
    return ()


def _wrong_window(
    compared: DraftAgainstLog, cash: Sequence[Transaction], *, includes_linked: bool
) -> Cause | None:
    # Some hour's window drops any first or last row. Only a stray row is evidence of one.
    strays = any(entry.day != compared.day for entry in cash)
    for hour in _START_HOURS if strays else (0,):
        opens = datetime.combine(compared.day, time(hour))
        closes = opens + ONE_DAY
        rows = [entry for entry in cash if entry.at and opens <= entry.at < closes]
        if not rows or not compared.gives_draft(rows):
            continue
        taken = [entry for entry in rows if entry.day != compared.day]
        if not taken and (hour or rows == [e for e in cash if e.day == compared.day]):
            continue
        dropped = [entry for entry in compared.counted if entry not in rows]
        window = f"a day from {opens:%H:%M}" if hour else "the calendar day"
        changes = [f"takes in {compared.name(taken)}"] if taken else []
        changes += [f"leaves out {compared.name(dropped)}"] if dropped else []
        message = (
            f"{compared.gap()} Adding up {window}, not {compared.rules.clock.span(compared.day)}, "
            f"gives the drafted total. That {', and '.join(changes)}."
        )
        finding = compared.finding("window_misapplied", message, quotes_of((*taken, *dropped)))
        return Cause(
            findings=(finding,),
            window="other" if hour else "calendar_day",
            includes_linked=includes_linked,
            basis=rows,
        )
    return None


def _split_identity(compared: DraftAgainstLog) -> Cause | None:
    for records in _some_of_the_records(compared):
        rows = of_records(compared.counted, records)
        if rows and compared.gives_draft(rows):
            left_out = [entry for entry in compared.counted if entry not in rows]
            return Cause(
                findings=(split_finding(compared, left_out),),
                window=None,
                includes_linked=False,
                basis=rows,
            )
    return None


def _some_of_the_records(compared: DraftAgainstLog) -> Iterator[frozenset[str]]:
    if compared.of_linked:
        yield compared.named
        for record in sorted(compared.linked)[:_ROWS_COMBINED]:
            yield compared.records - {record}
            yield frozenset((record,))


def split_finding(compared: DraftAgainstLog, left_out: Sequence[Transaction]) -> Finding:
    records = dict.fromkeys(
        entry.holders.on_behalf
        if entry.holders.records[0] not in compared.records and entry.holders.on_behalf
        else entry.holders.by
        for entry in left_out
    )
    message = (
        f"{compared.gap()} It leaves out {compared.name(left_out)}, logged for the same person "
        f"under {listed(records)}."
    )
    return compared.finding("identity_split", message, quotes_of(left_out))


def _short(compared: DraftAgainstLog) -> Finding:
    total = compared.total
    rows = rows_adding_to(compared.counted, lambda c: compared.fits(total - c), _MOST_ROWS_LEFT_OUT)
    opposite = [
        entry
        for entry in compared.own
        if entry.day == compared.day and entry.treatment.directions and compared.why_not(entry)
    ]
    if rows:
        cause = f"The difference equals {compared.name(rows)}."
    elif total - compared.drafted < DOLLAR:
        cause = "Cents are rounded up, never down."
    elif opposite and compared.fits(total - total_of(opposite)):
        rows = opposite
        way = SPOKEN[opposite[0].treatment.directions[0]]
        cause = f"The difference equals the day's {way}, and directions are never netted."
    else:
        cause = f"The log's total is made of {compared.name(compared.counted)}."
    evidence = quotes_of(rows or compared.counted)
    return compared.finding("missed_aggregation", f"{compared.gap()} {cause}", evidence)


def _over(compared: DraftAgainstLog) -> Finding:
    cause, rows = explain_excess(compared)
    evidence = quotes_of(rows or compared.counted)
    return compared.finding("total_unsupported", f"{compared.gap()} {cause}", evidence)
