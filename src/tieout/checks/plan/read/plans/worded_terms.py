"""Reads terms that a plans table puts in words: several in one cell, or a cadence in two."""

import re
from collections.abc import Mapping, Sequence

from tieout.checks.plan.read.cadence_words import terms_in
from tieout.checks.plan.read.postings.purposes import usual_purposes
from tieout.checks.plan.read.settling import (
    COUNT,
    EACH,
    TOTAL,
)
from tieout.tables import Table
from tieout.tables.fields import figure
from tieout.tables.matches import Ground, Offer, Printed

_UNIT = re.compile(r"(?i)(day|week|month|year)(?:s|\(s\))?")
_OF_A_STEP = frozenset(("every", "interval", "frequency", "repeat", "repeats"))
_OF_A_DAY = frozenset(("day", "date", "amount"))
_OF_A_COUNT = frozenset(("payments", "instalments", "repayments", "count"))
_MONTHS_A_YEAR = 12


def numbers_and_units(printed: Printed, taken: Mapping[str, Offer]) -> dict[str, int]:
    """The roles of a number and its column of bare units: a cadence (2, Weeks) or a term."""
    fields, found = printed.fields, {}
    units = [at for at, f in enumerate(fields) if f.sample and all(map(_UNIT.fullmatch, f.sample))]
    cadence, term = (taken[n].position if n in taken else None for n in ("cadence", COUNT))
    for at, field in enumerate(fields if units else ()):
        if field.holds == "whole" and field.words & _OF_A_STEP and not field.words & _OF_A_DAY:
            is_kin = {u: field.words & fields[u].words & _OF_A_STEP for u in units}
            if own := [u for u in (at + 1, at - 1, *filter(is_kin.get, units)) if u in units]:
                found = {"cadence": own[0], "cadence_step": at}
    if term is None or term + 1 not in units or {term, term + 1} & {*found.values()}:
        return found
    unit = fields[term + 1]
    # With no other cadence, a term in weeks is one of weekly payments.
    is_spare = term + 1 != cadence or all(cell[0] in "yY" for cell in unit.sample)
    is_length = "unit" in unit.words and fields[term].words.isdisjoint(_OF_A_COUNT)
    return found | ({"term_unit": term + 1} if is_spare and is_length else {})


def stated_with_cadence(printed: Printed, taken: Mapping[str, Offer]) -> set[str]:
    """Which of the instalment and the count every cell of the cadence states too."""
    cells = printed.fields[taken["cadence"].position].sample if "cadence" in taken else ()
    stated = [terms_in(cell).keys() for cell in cells]
    return {name for name in (EACH, COUNT) if stated and all(name in own for own in stated)}


def spell_out_terms(plans: Table, ledgers: Sequence[Table]) -> None:
    """Gives the cadence, the instalment and the count each a column of its own."""
    if plans.has("cadence_step"):
        plans.supply("cadence", [*map(_every, *map(plans.texts, ("cadence_step", "cadence")))])
    if plans.has("term_unit"):
        rows = zip(plans.texts(COUNT), plans.texts("term_unit"), strict=True)
        plans.supply(COUNT, [n and f"{n} {unit.replace('(s)', 's')}".strip() for n, unit in rows])
    cells = plans.texts("cadence")
    worded = {
        text: terms
        for text in plans.coded("cadence").meanings
        if not plans.names.code("cadence", text) and (terms := terms_in(text))
    }
    if not worded:
        return
    if worded.keys() >= set(cells) - {""}:
        _release_other_instalment(plans, ledgers, [worded.get(c, {}).get(EACH) for c in cells])
    for name in (EACH, COUNT):
        rows = zip(plans.texts(name), cells, strict=True)
        if any(values := [own or worded.get(text, {}).get(name, "") for own, text in rows]):
            plans.supply(name, values)
    plans.supply("cadence", [worded[c]["cadence"] if c in worded else c for c in cells])
    _settle_total(plans)


def _settle_total(plans: Table) -> None:
    """Sets aside a total that repeats the instalment. With no total, takes a sum "owed" for it."""
    total, owed = map(plans.match.taken.get, (TOTAL, "system_balance"))
    if total and not total.is_firm:
        if [*map(figure, plans.texts(TOTAL))] == [*map(figure, plans.texts(EACH))]:
            plans.set_aside(total.position, "it repeats the instalment")
    elif (
        owed
        and owed.ground != Ground.MAP
        and not (total or plans.has(COUNT))
        and "owed" in plans.grid.fields[owed.position].words
    ):
        plans.recast(owed.position, TOTAL)


def _every(step: str, unit: str) -> str:
    """A number and a unit as one cadence: "2 weeks"."""
    found = _UNIT.fullmatch(unit)
    if not (found and step.isdecimal()):
        return unit and f"{step} {unit}".strip()
    is_years = found[1].lower() == "year"
    return f"{int(step) * _MONTHS_A_YEAR} months" if is_years else f"{step} {found[1]}s"


def _release_other_instalment(
    plans: Table, ledgers: Sequence[Table], stated: Sequence[str | None]
) -> None:
    """Takes the instalment's role from a guessed column, once the cadence's cells state it.

    The column is the total if its heading is what most receipts are for, and is else asked about.
    """
    offer, total = map(plans.match.taken.get, (EACH, TOTAL))
    if not offer or offer.is_firm or not any(stated):
        return
    field = plans.grid.fields[offer.position]
    if field.words in usual_purposes(ledgers) and not (total and total.is_firm):
        if total:
            plans.recast(total.position, "beside_plan")
        plans.recast(offer.position, TOTAL, Ground.ROWS)
    else:
        plans.set_aside(offer.position, "a second amount", range(len(plans)))
