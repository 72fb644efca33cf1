"""Writes a month's exports, checks them, and compares the results with what the floor knew."""

from collections import Counter
from pathlib import Path
from random import Random
from typing import NamedTuple

import tieout
from tieout.core.results import Result
from tools.casino.exports import Department, write_patrons, write_register
from tools.casino.floor import Month, Person

AS_AT = "2026-12-10"


class Score(NamedTuple):
    counts: Counter[str]
    faults: list[str]


def score_month(seed: int, folder: Path) -> Score:
    """A day is `found` with the right total, or else `asked` about, or `missed`."""
    chance = Random(seed)
    month = Month(chance)
    for name in ("cage", "pit", "book"):
        Department(name, month, chance).write(folder)
    write_patrons(month, folder, chance)
    filed = write_register(month, folder, chance)
    settings = {"filing.time_zone": month.zone, "filing.gaming_day_start": f"{month.start_hour}:00"}
    results = list(tieout.check(folder, as_at=AS_AT, set=settings, jobs=1))
    counts, faults, due = Counter(transactions=len(month.events)), [], month.reportable()
    accounted: set[tuple[str, str]] = set()
    for key, cents in due.items():
        person, day, way = key
        drafts = [r for r in results if r.id in filed and filed[r.id].key == key]
        days = [r for r in results if r.kind == "patron_day" and r.fields["gaming_day"] == day]
        own = drafts or [r for r in days if _is_about(r, person)]
        totals = (r.fields.get("log_qualifying_total", r.fields.get(f"cash_{way}")) for r in own)
        is_found = any(total is not None and total * 100 == cents for total in totals)
        is_asked = any(result.status == "undecided" for result in own)
        outcome = "asked" if is_asked else "found" if is_found else "missed"
        counts.update(("reportable", outcome))
        accounted |= {(result.key, f"cash_{way}") for result in own}
        if outcome == "missed":
            faults.append(f"missed {day} {way} {cents / 100:,.2f} of {person}")
    for result in results:
        if fault := _fault_of(
            result, accounted, filed[result.id].wanted if result.id in filed else ""
        ):
            counts[fault] += 1
            faults.append(f"{fault}: {result.id}: {result.error or result.headline}")
    open_points = (a.question for result in results for a in result.alternatives if a.question)
    counts["questions"] = len({question.id for question in open_points})
    return Score(counts, faults)


def _is_about(result: Result, person: Person) -> bool:
    if person.cards:
        return result.fields["patron_record_id"] in person.cards
    words = [look for look in person.looks if not look[0].isdigit()] or [person.last]
    return all(word.lower() in result.id.lower() for word in words)


def _fault_of(result: Result, accounted: set[tuple[str, str]], wanted: str) -> str | None:
    if result.status in ("unreadable", "undecided"):
        return "unreadable" if result.status == "unreadable" else None
    if result.kind == "draft":
        return "report misjudged" if result.status != wanted else None
    ways = result.fields.get("unreported_directions", ()) if result.status == "attention" else ()
    return "invented" if any((result.key, way) not in accounted for way in ways) else None
