"""Terms that a plans table puts in words: several in one cell, or a cadence in two."""

import re
from collections.abc import Mapping, Sequence

from tieout.checks.plan.read.codes import terms_in
from tieout.checks.plan.read.purposes import usual_purposes
from tieout.tables import Table
from tieout.tables.matches import Ground, Offer, Printed

_TOTAL, _EACH, _COUNT = "contract_total", "instalment_amount", "instalments"
_UNIT = re.compile(r"(?i)(day|week|month|year)(?:s|\(s\))?")
_OF_A_STEP = frozenset(("every", "interval", "frequency", "repeat", "repeats", "each"))
_MONTHS_A_YEAR = 12


def cadence_in_two(printed: Printed) -> dict[str, int]:
    """A column of bare units, next to a number that is headed as how often: 2 and Weeks."""
    fields = printed.fields
    for at, field in enumerate(fields):
        if field.holds == "whole" and field.words & _OF_A_STEP:
            for unit in (n for n in (at + 1, at - 1) if 0 <= n < len(fields)):
                if fields[unit].sample and all(map(_UNIT.fullmatch, fields[unit].sample)):
                    return {"cadence": unit, "cadence_step": at}
    return {}


def stated_with_cadence(printed: Printed, taken: Mapping[str, Offer]) -> set[str]:
    """The columns whose values every cell of the cadence holds too."""
    cells = printed.fields[taken["cadence"].position].sample if "cadence" in taken else ()
    stated = [terms_in(cell).keys() for cell in cells]
    return {name for name in (_EACH, _COUNT) if stated and all(name in own for own in stated)}


def spell_out_terms(plans: Table, ledgers: Sequence[Table]) -> None:
    """Give the cadence, the instalment and the count each a column of its own."""
    if plans.has("cadence_step"):
        plans.supply("cadence", [*map(_every, *map(plans.texts, ("cadence_step", "cadence")))])
    cells = plans.texts("cadence")
    worded = {
        text: terms
        for text in plans.coded("cadence").meanings
        if not plans.names.code("cadence", text) and (terms := terms_in(text))
    }
    if not worded:
        return
    if worded.keys() >= set(cells) - {""}:
        _release_other_instalment(plans, ledgers, [worded.get(c, {}).get(_EACH) for c in cells])
    for name in (_EACH, _COUNT):
        rows = zip(plans.texts(name), cells, strict=True)
        if any(values := [own or worded.get(text, {}).get(name, "") for own, text in rows]):
            plans.supply(name, values)
    plans.supply("cadence", [worded[c]["cadence"] if c in worded else c for c in cells])


def _every(step: str, unit: str) -> str:
    found = _UNIT.fullmatch(unit)
    if not (found and step.isdecimal()):
        return unit and f"{step} {unit}".strip()
    is_years = found[1].lower() == "year"
    return f"{int(step) * _MONTHS_A_YEAR} months" if is_years else f"{step} {found[1]}s"


def _release_other_instalment(
    plans: Table, ledgers: Sequence[Table], stated: Sequence[str | None]
) -> None:
    """A sum that was guessed to be the instalment is not. The receipts may say that they pay it."""
    offer, total = map(plans.match.taken.get, (_EACH, _TOTAL))
    if not offer or offer.is_firm or not any(stated):
        return
    field = plans.grid.fields[offer.position]
    if field.words in usual_purposes(ledgers) and not (total and total.is_firm):
        if total:
            plans.recast(total.position, "beside_plan")
        plans.recast(offer.position, _TOTAL, Ground.ROWS)
    else:
        plans.set_aside(offer.position, "a second amount", range(len(plans)))
