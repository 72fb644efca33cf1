"""Finds the year of a ledger whose columns are headed by months alone."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date

from tieout.core.errors import BadValue
from tieout.intake.dates import parse_date
from tieout.intake.formats import id_key
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.titles import NO_YEAR

# Months apart, leaving whole years aside.
_WITHIN_A_MONTH = (11, 0, 1)
_REMEDY = 'Put the year in the title or the headings, as "Jul 2026" does'


def settle_year(ledger: Table, plans: Sequence[Table], as_at: date | None) -> None:
    """Gives the months the year in which most payers start within a month of their plans."""
    if "received" in ledger.positions or not any(
        "received" in p.values for p in ledger.match.parts
    ):
        return
    days = list(map(date.fromisoformat, ledger.texts("received")))
    if not days or max(days).year > NO_YEAR + 1:
        return
    firsts: dict[str, int] = {}
    for plan_id, day in zip(ledger.texts("plan_id"), days, strict=True):
        firsts.setdefault(id_key(plan_id), _month(day))
    latest = (_month(as_at or max(days)) - _month(min(days))) // 12
    years, votes = next(
        iter(Counter(_years_to_first_due(plans, firsts)).most_common()), (latest, 0)
    )
    is_shown = votes * 2 > len(firsts)
    shift = years if is_shown else latest
    days = [day.replace(year=day.year + shift) for day in days]
    ledger.supply("received", list(map(str, days)))
    ahead = {id for id, d in zip(ledger.texts("plan_id"), days, strict=True) if as_at and d > as_at}
    if not is_shown:
        note = "Its months have no year, and the plans' first due dates do not show it."
        doubt(ledger, "the year", note, None, _REMEDY)
    elif len(ahead) * 2 > len(firsts):
        note = "Most rows have amounts under months to come, so it may list what falls due."
        doubt(ledger, "what the table is", note, None, _REMEDY)


def _month(day: date) -> int:
    return day.year * 12 + day.month


def _years_to_first_due(plans: Sequence[Table], firsts: Mapping[str, int]) -> Iterator[int]:
    """For each plan, the years that would bring its first payment to its first due date."""
    for table in plans:
        known = table.formats.day_first
        for _, (plan_id, text), _ in table.scan("plan_id", "first_due"):
            gaps = set()
            for day_first in (True, False) if known is None else (known,):
                with suppress(BadValue, KeyError):
                    gaps.add(_month(parse_date(text, day_first)) - firsts[id_key(plan_id)])
            yield from {round(gap / 12) for gap in gaps if gap % 12 in _WITHIN_A_MONTH}
