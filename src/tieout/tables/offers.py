"""Lists the roles that one printed column could have, by its heading and its content."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tieout.intake.amounts import WITH_CENTS
from tieout.tables.fields import Content, Field
from tieout.tables.matches import AMOUNT, Ground, Offer, Printed
from tieout.tables.specs import Column, Kind, TableSpec
from tieout.tables.words import (
    ALARMS,
    DERIVED,
    LONGEST_HEADING,
    SHORTEST_CODE,
    without_unit,
    words_of,
)

ASIDE = re.compile(r"\s*[(\[][^)\]]*[)\]]\s*|\s+(?:in\s+)?(?:USD|EUR|GBP|CAD|AUD)$")
_ONLY_A_CURRENCY = re.compile(r"\(?(?:[A-Z]{0,2}[$€£]{1,3}|USD|EUR|GBP|CAD|AUD|NZD)\)?")
# An account's number may hold a word, as an IBAN does.
_LONG_NUMBER = re.compile(r"[^\W\d]\d{8}")
_OF_AN_ADDRESS = frozenset(("city", "town", "suburb", "zip", "postcode", "postal"))
_MOST_CODES = 40
# A column of codes has this share of known values, in most of its rows or in this many.
_LEAST_KNOWN, _FEWEST_FILLED = 2 / 3, 5
_ROUND = 5
_MOST_INSTALMENTS = 36
_LEAST_DAY_NUMBER = 30_000
# What is added to an offer's rank. Each outweighs the one after it, and any synonym's own rank.
OTHER_CONTENT, _LESS_OF_A_HEADING, _WORDS_LEFT_OUT, _OTHER_ORDER = 1000, 300, 100, 50
# What a column of each kind plainly holds, and what it plainly cannot.
_HOLDS: dict[Kind, tuple[Content, ...]] = {
    "id": ("id", "whole"),
    "text": ("words", "id"),
    "date": ("date",),
    "time": ("time",),
    "amount": ("amount", "whole"),
    "rate": ("amount", "whole", "id"),
    "count": ("whole",),
    "code": ("words", "id"),
    "flag": ("flag", "whole", "words", "date", "id", "nothing"),
}
_NEVER_HOLDS: dict[Kind, tuple[Content, ...]] = {
    "id": ("date", "time", "amount", "flag"),
    "text": ("date", "time", "amount"),
    "date": ("flag",),
    "amount": ("date", "time", "flag", "words"),
    "rate": ("date", "time", "flag"),
    "count": ("date", "time", "flag"),
    "code": ("date", "time", "amount"),
}


def says(phrases: Sequence[str], wordings: Sequence[frozenset[str]]) -> bool:
    """Whether one of the wordings has all the words of one of the phrases."""
    return any(words.issuperset(words_of(phrase)) for phrase in phrases for words in wordings)


def offers_of(spec: TableSpec, printed: Printed, position: int) -> Iterator[Offer]:
    field = printed.fields[position]
    is_running = position in printed.arithmetic.running
    is_summed = any(position in parts and parts[1:] for _, parts in printed.arithmetic.sums)
    for penalty, spelling in _spellings(field.headings):
        for rank, name in spec.synonyms.get(spelling, ()):
            column = spec.by_name[name]
            is_misfit = _cannot_hold(column, field)
            # The heading of a page or a group yields to what each row states.
            is_misfit = is_misfit or (field.grouping and not all(field.cells))
            is_misfit = is_misfit or _holds_other_codes(spec, column, field)
            if column.kind == "rate" and field.are_shares:
                continue
            if column.kind == "code" and _is_of_an_address(column, field, printed):
                continue
            if column.kind == "id" and _is_in_dollars(field):
                continue
            if is_running and column.kind == "amount" and rank > 1 and not spec.register:
                continue
            if column.kind == "text" and (is_summed or _is_derived_sum(field)):
                continue
            # "Player" is a name or an id, as its cells show.
            is_other = (column.kind, field.holds) in (("id", "words"), ("text", "whole"))
            rank += penalty + OTHER_CONTENT * is_other
            yield Offer(Ground.MISFIT if is_misfit else Ground.HEADING, rank, position, name)
    if not field.cells or is_running:
        return
    for column in spec.columns:
        if not could_be(column, field):
            continue
        # One word in every row may be about anything, as "Invoice" is under "Payment for".
        tells = len(set(field.sample)) > 1 or any(column.name in need for need in spec.needs)
        if column.kind == "code" and tells and (gaps := _known_codes(spec, column, field)):
            # A column headed as the way of paying gives another code only for want of a better.
            is_way = any(says(other.hints, [field.words]) for other in spec.columns if other.spread)
            gaps += _MOST_CODES * (is_way and not column.spread)
            yield Offer(Ground.CODES, gaps, position, column.name)
        for rank, hint in enumerate(column.hints, 1):
            if field.words.issuperset(words_of(hint)):
                repeats = spec.register and bool(column.key) and not field.is_unique
                # Of two dates that a need could take, one with gaps is of some later step.
                has_gaps = column.kind == "date" and column.inferred and not all(field.cells)
                penalty = OTHER_CONTENT * repeats + has_gaps
                yield Offer(Ground.HINT, rank + penalty, position, column.name)
                break


def _cannot_hold(column: Column, field: Field) -> bool:
    """Whether the cells are plainly not of the column's kind."""
    # "Received" heads a day, a sum, a tick or a clerk. A day has digits, and no number so small.
    if column.kind == "date" and field.is_numeric:
        return max(field.figures, default=0) < _LEAST_DAY_NUMBER
    if column.kind == "date" and field.holds == "words":
        return not any(map(str.isdigit, "".join(field.sample)))
    return field.holds in _NEVER_HOLDS.get(column.kind, ())


def _is_of_an_address(column: Column, field: Field, printed: Printed) -> bool:
    """Whether it is the "State" beside a city or a postcode, where "OK" is no status."""
    if field.words != {"state"} or all(f.words.isdisjoint(_OF_AN_ADDRESS) for f in printed.fields):
        return False
    spelt = (cell for cell in set(field.sample) if len(cell) >= SHORTEST_CODE)
    return not (column.guess and any(map(column.guess, spelt)))


def _is_in_dollars(field: Field) -> bool:
    """Whether its heading marks it as money, as "Ticket $" does."""
    return "$" in field.heading and field.is_numeric


def _is_derived_sum(field: Field) -> bool:
    """Whether it is derived money, as "Applied" may be, and no instalment's number."""
    if not field.is_numeric or field.words.isdisjoint(DERIVED):
        return False
    sizes = set(field.figures)
    # Instalments' numbers are small, or follow one another.
    is_scattered = max(sizes) > _MOST_INSTALMENTS and not any(size + 1 in sizes for size in sizes)
    return is_scattered or any(map(WITH_CENTS.search, field.sample)) or any(s % 1 for s in sizes)


def could_be(column: Column, field: Field) -> bool:
    """Whether the content is plainly of the column's kind, and the heading does not deny it."""
    if column.kind != "count" and field.holds == "whole" and "count" in field.words:
        return False
    if column.kind == "rate" and field.are_shares:
        return False
    if column.kind == "id" and _is_in_dollars(field):
        return False
    if column.kind == "count" and field.holds == "words":
        return _counts_its_own(column, field) and not _denies(column, field)
    if column.kind in ("amount", "count") and not field.is_numeric:
        # "Payments #" may count them, as well as name one.
        return column.kind == "count" and field.holds == "whole" and not _denies(column, field)
    # No ids are all round numbers.
    if column.kind == "id" and field.holds == "whole" and field.is_numeric:
        return any(figure % _ROUND for figure in field.figures) and not _denies(column, field)
    # 20260918 is a number until its heading says that it is a date.
    is_compact = column.kind == "date" and field.holds == "whole" and "date" in field.words
    return (is_compact or field.holds in _HOLDS[column.kind]) and not _denies(column, field)


def _counts_its_own(column: Column, field: Field) -> bool:
    """Whether, as in "6 payments", each cell is a number and one of the column's hints."""
    cells = map(words_of, field.sample)
    return all(len(w) == 2 and w[0].isdecimal() and w[1] in column.hints for w in cells)


def _denies(column: Column, field: Field) -> bool:
    return says(column.against, [field.words])


def _holds_other_codes(spec: TableSpec, column: Column, field: Field) -> bool:
    """Whether its values are another column's codes, as a "Type" of only directions is."""
    if column.kind != "code" or not column.guess or field.holds != "words":
        return False
    others = (other for other in spec.columns if other.kind == "code" and not other.spread)
    is_known = any(map(column.guess, set(field.sample)))
    return not is_known and any(_known_codes(spec, other, field) == 1 for other in others)


def _known_codes(spec: TableSpec, column: Column, field: Field) -> int | None:
    """A rank from 1, if most of the field's few values are codes of this column. Else None."""
    values = {field.meanings.get(cell, cell) for cell in set(field.sample)}
    if not column.guess or not values or len(values) > _MOST_CODES or field.words & ALARMS:
        return None
    if any(map(_LONG_NUMBER.search, values)):
        return None
    known = [value for value in values if len(value) >= SHORTEST_CODE and column.guess(value)]
    if column.tells_kind and len(known) < len(values):
        # Beside words that are not known, a way of paying shows only a column of such ways.
        ways = [other.guess for other in spec.columns if other.spread and other.guess]
        known = [value for value in known if not any(way(value) for way in ways)]
    meanings = set(map(column.guess, known))
    is_mishap = any(ALARMS.intersection(words_of(value)) for value in known)
    if column.usual and len(meanings) == 1 and column.usual not in meanings and not is_mishap:
        # "July fees" and "August fees" say what each payment is for.
        return None
    is_filled = len(field.sample) * 2 > len(field.cells) or len(field.sample) >= _FEWEST_FILLED
    is_code = is_filled and len(known) >= len(values) * _LEAST_KNOWN
    return 1 + len(values) - len(known) if is_code else None


@lru_cache(maxsize=4096)
def _spellings(headings: tuple[str, ...]) -> tuple[tuple[int, str], ...]:
    """Each way to look a heading up, with a penalty for what it leaves out."""
    found: dict[str, int] = {}
    for level, heading in enumerate(headings):
        if len(heading) > LONGEST_HEADING:
            continue
        if _ONLY_A_CURRENCY.fullmatch(heading):
            found.setdefault(AMOUNT, _LESS_OF_A_HEADING * (level + 1))
        whole, short = words_of(heading), words_of(ASIDE.sub(" ", heading))
        for loss, words in enumerate((whole, short, without_unit(short))):
            penalty = _LESS_OF_A_HEADING * level + _WORDS_LEFT_OUT * loss
            found.setdefault("".join(words), penalty)
            found.setdefault(" ".join(["", *sorted(words)]), penalty + _OTHER_ORDER)
    return tuple((penalty, spelling) for spelling, penalty in found.items())
