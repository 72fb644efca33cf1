"""Finds amounts that are spread over columns: one for each month, side or tender."""

from collections.abc import Mapping, Sequence

from tieout.intake.amounts import WITH_CENTS
from tieout.tables.fields import Field
from tieout.tables.matches import AMOUNT, AmountPart, Ground, Offer, Printed
from tieout.tables.offers import ASIDE, OTHER_CONTENT, says
from tieout.tables.repeats import stem_of, take_repeats
from tieout.tables.specs import TableSpec
from tieout.tables.titles import NO_YEAR, month_of, year_in
from tieout.tables.words import ALARMS, DERIVED, FEES, TOTAL, without_unit, words_of


def take_parts(
    spec: TableSpec, printed: Printed, taken: dict[str, Offer], free: Sequence[int]
) -> tuple[AmountPart, ...]:
    """Find the amounts that are spread over columns, and take their fields out of `taken`."""
    if AMOUNT not in spec.by_name:
        return ()
    sums = {name for name in taken if spec.by_name[name].sums_rows}
    if any(spec.by_name[name].kind == "amount" for name in taken.keys() - sums):
        for name in sums:
            del taken[name]
    if repeats := take_repeats(spec, printed, taken, free):
        return repeats
    named = {
        offer.position: dict([stands_for])
        for name, offer in taken.items()
        if (stands_for := spec.by_name[name].stands_for)
    }
    firm = {
        o.position
        for name, o in taken.items()
        if o.is_firm and name != AMOUNT and o.rank < OTHER_CONTENT
    }
    open_fields = {
        at: field
        for at in free
        if (at not in firm or at in named) and at not in printed.arithmetic.running
        if (field := printed.fields[at]).is_numeric or field.holds == "nothing"
    }
    # Under a bare year, a cell that is no amount is a fault and not a sign of another meaning.
    yearly = {at: printed.fields[at] for at in free if printed.fields[at].heading.isdigit()}
    found = _months(spec, printed, taken, open_fields) or _years(spec, open_fields | yearly)
    found = found or _among_tenders(spec, printed, _codes(spec, open_fields, named), named)
    if any(column.takes_rest for column in spec.columns):
        found |= _completing(spec, printed, found, open_fields)
        found = found or ({} if AMOUNT in taken else _taking_turns(spec, taken, open_fields))
    amount = taken.get(AMOUNT)
    only_describe = all(spec.by_name[n].kind == "text" for values in found.values() for n in values)
    if amount and amount.position not in found and only_describe:
        found = {}
    elif amount and amount.position not in found and amount.is_firm:
        filled = [at for at in found if printed.fields[at].holds != "nothing"]
        is_whole = printed.arithmetic.whole_of(filled) == amount.position
        if amount.ground == Ground.MAP or not (len(found) > 1 and (is_whole or len(named) > 1)):
            found = found if len(filled) > 1 and not named else {}
    elif amount and list(found) == [amount.position] and amount.is_firm:
        found = {}
    if found:
        found |= _completing(spec, printed, found, open_fields)
        found |= _remaining(spec, printed, taken, found, open_fields)
    # One column is no part of each of several months' amounts.
    by_month = any(spec.by_name[name].titled for values in found.values() for name in values)
    for name, offer in list(taken.items()):
        is_outside = by_month and spec.by_name[name].inside_amount and offer.ground != Ground.MAP
        if is_outside or offer.position in (*found, *named) or (found and name == AMOUNT):
            del taken[name]
    return tuple(AmountPart(at, values) for at, values in sorted(found.items()))


def _months(
    spec: TableSpec, printed: Printed, taken: Mapping[str, Offer], fields: Mapping[int, Field]
) -> dict[int, dict[str, str]]:
    """The columns headed as months, each with the date that its heading gives."""
    column = next((c for c in spec.columns if c.titled and c.name not in taken), None)
    year = year_in([*printed.title, *(field.heading for field in printed.fields)])
    year = year or (NO_YEAR if column and column.yearless else None)
    found: dict[int, dict[str, str]] = {}
    for at, field in _of_one_stem(spec, fields, year).items() if column else ():
        if column and (day := month_of(field.heading, year)):
            goes_back = any(str(day) < earlier[column.name] for earlier in found.values())
            if goes_back and year and not year_in([field.heading]):
                # A school's year runs on past December.
                year += 1
                day = month_of(field.heading, year)
            found[at] = {column.name: str(day)}
    return found if len(found) > 1 else {}


def _of_one_stem(
    spec: TableSpec, fields: Mapping[int, Field], year: int | None
) -> Mapping[int, Field]:
    """The months' columns of money: of "July Due" and "July Paid", the one that is hinted."""
    months = {at: day for at, field in fields.items() if (day := month_of(field.heading, year))}
    stems = dict.fromkeys(stem_of(fields[at]) for at in months)
    if len(stems) < 2 or len(set(months.values())) == len(months):
        return fields
    hints = spec.by_name[AMOUNT].hints
    named = (stem for hint in hints for stem in stems if says([hint], [frozenset(stem)]))
    chosen = next((stem for stem in (*named, *stems) if DERIVED.isdisjoint(stem)), None)
    return {at: field for at, field in fields.items() if stem_of(field) == chosen}


def _years(spec: TableSpec, fields: Mapping[int, Field]) -> dict[int, dict[str, str]]:
    """The columns headed as years, each with its year. "Overtime 2025" gives a code as well."""
    found: dict[int, dict[str, str]] = {}
    for column in (column for column in spec.columns if column.yearly):
        for at, field in fields.items():
            if year := year_in(field.headings):
                codes = _codes(spec, {at: field}, {}).get(at, {})
                found[at] = {column.name: str(year), **codes}
    return {at: values for at, values in found.items() if len(values) > 1} or found


def _codes(
    spec: TableSpec, fields: Mapping[int, Field], named: Mapping[int, dict[str, str]]
) -> dict[int, dict[str, str]]:
    """The columns headed as a tender or a side, each with the codes that its heading gives."""
    found = dict(named)
    for at, field in fields.items():
        if at in named or field.words & (DERIVED | TOTAL):
            continue
        bare = " ".join(
            w for w in without_unit(words_of(ASIDE.sub(" ", field.heading))) if w != AMOUNT
        )
        wordings = dict.fromkeys(filter(None, (*field.headings, bare)))
        values = {
            column.name: wording
            for column in spec.columns
            if column.spread and column.guess
            for wording in reversed(wordings)
            if column.guess(wording)
        }
        if values:
            found[at] = values
    return found


def _among_tenders(
    spec: TableSpec,
    printed: Printed,
    found: dict[int, dict[str, str]],
    sides: Mapping[int, object],
) -> dict[int, dict[str, str]]:
    """Corrects what headings say of tenders: a lockbox has a number, and a "Charge" is a card."""
    fields = printed.fields
    tenders = {
        at: name
        for at, values in found.items()
        for name in values
        if at not in sides and spec.by_name[name].kind == "text"
    }
    full = [fields[at] for at in tenders if fields[at].cells and all(fields[at].figures)]
    if sums := [f for f in full if AMOUNT in f.words or all(map(WITH_CENTS.search, f.sample))]:
        # Nobody pays in one way every time and in a second besides, which is written otherwise.
        bare = (at for at in tenders if fields[at] not in sums and AMOUNT not in fields[at].words)
        numbers = {at for at in bare if fields[at].holds == "whole"}
        return {at: values for at, values in found.items() if at not in numbers}
    if not (sides and any(any(fields[at].figures) for at in tenders)):
        return found
    rows = zip(*(fields[at].figures for at in (*sides, *tenders)), strict=True)
    totals = list(map(sum, rows))
    is_summed = any(f.words & TOTAL and f.is_numeric and f.figures == totals for f in fields)
    if is_summed or all(min(tenders) < at < max(tenders) for at in sides):
        return found | {at: {tenders[min(tenders)]: fields[at].heading} for at in sides}
    return found


def _taking_turns(
    spec: TableSpec, taken: Mapping[str, Offer], fields: Mapping[int, Field]
) -> dict[int, dict[str, str]]:
    """The columns of which each row fills just one, each with its heading as a code."""
    sparse = {
        at: field
        for at, field in fields.items()
        if field.is_numeric and any(field.figures) and not all(field.figures)
        if field.words.isdisjoint(DERIVED | TOTAL | ALARMS | FEES)
        if not says(spec.harmless, [field.words])
    }
    rows = zip(*(field.figures for field in sparse.values()), strict=True)
    codes = [c for c in spec.columns if c.spread and c.name not in taken]
    if not (sparse and codes) or any(sum(map(bool, row)) != 1 for row in rows):
        return {}
    return {at: {codes[0].name: field.heading} for at, field in sparse.items()}


def _completing(
    spec: TableSpec,
    printed: Printed,
    found: Mapping[int, Mapping[str, str]],
    fields: Mapping[int, Field],
) -> dict[int, dict[str, str]]:
    """Further parts under any heading: the columns that make up a total with the known parts."""
    names = [name for values in found.values() for name in values if spec.by_name[name].spread]
    for total in printed.arithmetic.sums if names else ():
        if total.whole not in found and not found.keys().isdisjoint(total.parts):
            rest = [at for at in total.parts if at not in found and at in fields]
            return {at: {names[0]: fields[at].heading} for at in rest}
    # With no total, so is one that stands among the tenders and sometimes stands alone.
    only_describe = len(names) == len(found) > 1 and spec.by_name[names[0]].kind == "text"
    known = [printed.fields[at].figures for at in found]
    return {
        at: {names[0]: field.heading}
        for at, field in (fields.items() if only_describe else ())
        if at not in found and min(found) < at < max(found)
        if not field.words & (ALARMS | FEES | DERIVED | TOTAL)
        if any(own and not any(rest) for own, *rest in zip(field.figures, *known, strict=True))
    }


def _remaining(
    spec: TableSpec,
    printed: Printed,
    taken: Mapping[str, Offer],
    found: Mapping[int, Mapping[str, str]],
    fields: Mapping[int, Field],
) -> dict[int, dict[str, str]]:
    """Any other columns of amounts beside the parts, each with its heading as an unknown code."""
    code = next((c.name for c in spec.columns if c.takes_rest and c.name not in taken), None)
    used = {offer.position for name, offer in taken.items() if name != AMOUNT}
    used |= {total.whole for total in printed.arithmetic.sums}
    return {
        at: {code: field.heading}
        for at, field in fields.items()
        if code and at not in found and at not in used and field.is_numeric
        if field.holds == "amount" or not all(field.figures)
        if field.words.isdisjoint(DERIVED | TOTAL | ALARMS) and field.words != {AMOUNT}
        if not says(spec.harmless, [field.words]) and max(field.figures) > 1
    }
