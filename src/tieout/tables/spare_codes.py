"""The tests by which `leftovers` judges a spare column of marks, codes, names or text."""

import re
from collections import Counter, defaultdict
from collections.abc import Set
from itertools import compress

from tieout.intake.dates import MONTHS_IN_ANY_LANGUAGE
from tieout.intake.formats import is_blank
from tieout.tables import words
from tieout.tables.fields import SAMPLE, Field, figure
from tieout.tables.offers import says
from tieout.tables.spare import (
    FEWEST_PROVING,
    NO,
    SHORTEST_REFERENCE,
    SHORTEST_WORD,
    USUAL,
    Doubt,
    Spare,
    alarming,
)
from tieout.tables.words import ALARMS, CODES, HARMLESS, REMAINDERS, may_be_short_for, words_of

_MOST_CODES = 20
# No status is spread evenly over more values than this.
_MOST_STATES = 4
# Among three or more states, one that no more than this share of the rows have is an exception.
_EXCEPTIONAL = 0.2
_STEM_LETTERS = 6
_ANY_CODE = frozenset(("code", "type", "kind", "state"))
_WHERE_OR_WHEN = words.PLACES_AND_TIMES.union(MONTHS_IN_ANY_LANGUAGE)
_RUNS_ON = re.compile(r"\S+ \S+ .*\b[a-z]{2,}\b|\b[a-z]{2,} \S+ \S")
_STATE = re.compile(r"[^\W\d]{3,}(?: [^\W\d]+)?")
_NAME = re.compile(r"[^\W\d][^\d\s]+(?: [^\d\s]+){1,2}")
_DOER = re.compile(r"[a-z]{3,}(?:er|[st]or|ist|ian)")
_ACCOUNT = re.compile(r"\d{4,6}\W+[^\W\d]")


def odd_sections(column: Spare) -> Doubt | None:
    """Doubts the sections whose headings tell of an event, or are unknown among known statuses."""
    odd = alarming(column.field) or _unknown_statuses(column)
    known = (c.titles.within(text) for c in column.spec.columns if c.titles for text in odd)
    return None if any(known) else _rows_with(column, odd, "a section's heading")


def _unknown_statuses(column: Spare) -> set[str]:
    values = column.field.values - {""}
    for role, guess in column.coded if len(column.field.values) <= _MOST_CODES else ():
        if role.kind == "code" and not (role.spread or role.tells_kind):
            # "Cleared Payments" is known as "Cleared Payment" is.
            unknown = {value for value in values if not (guess(value) or guess(value.rstrip("sS")))}
            if unknown and unknown < values:
                return unknown
    return set()


def is_listed_as_harmless(column: Spare) -> bool:
    """Whether the spec lists its heading, or it only answers another form of a listed word."""
    field = column.field
    is_step = field.holds == "words" and is_harmless_step(column)
    is_step = is_step and all(only_answers(cell, field) for cell in field.values)
    return not column.is_alarm and (is_step or bool(says(column.spec.harmless, [field.words])))


def is_harmless_step(column: Spare) -> bool:
    """Whether the spec lists its heading in any form, as "Acknowledge" for "Acknowledged"."""
    return _stems(column.field.heading) in map(_stems, column.spec.harmless)


def only_answers(cell: str, field: Field) -> bool:
    """Whether it says no more than yes or no to its heading, as "Not Emailed" does."""
    return _stems(cell) <= _stems(field.heading) | NO | {"not", "yet", "to", "be", "yes"}


def _stems(text: str) -> set[str]:
    return {word[:_STEM_LETTERS] for word in words_of(text)}


def marked(field: Field) -> list[bool]:
    """For each row, whether its cell says more than "no" or zero."""
    unset = {v for v in field.values if is_blank(v) or v.lower() in NO or figure(v) == 0}
    return [cell not in unset for cell in field.cells]


def is_only_on_its_kind(column: Spare) -> bool:
    """Whether only rows of the kind that it names have it, as with a "Refund Reason"."""
    return any(marked(column.field)) and not any(_marked_beyond_its_kind(column))


def _marked_beyond_its_kind(column: Spare) -> list[bool]:
    """For each row, whether it has the mark and its type does not say as much."""
    rows = marked(column.field)
    for role, guess in column.told_kinds:
        if (kind := guess(column.field.heading)) not in (None, role.usual):
            types = column.roles[role.name]
            told = {text for text in types.values if guess(text) == kind}
            return [own and text not in told for own, text in zip(rows, types.cells, strict=True)]
    return rows


def marks_a_remainder(column: Spare) -> bool:
    """Whether it marks the rows that have a remainder, as "Open" beside "Remaining Amount"."""
    rests = (f for f in column.printed.fields if f.is_numeric and f.words & REMAINDERS)
    is_left = ([bool(figure(cell)) for cell in rest.cells] for rest in rests)
    return bool(column.told_kinds) and column.says(REMAINDERS) and marked(column.field) in is_left


def odd_marks(column: Spare) -> Doubt:
    """Doubts the rows that have the mark, or those that lack one that most rows have."""
    rows = _marked_beyond_its_kind(column) if column.is_alarm else marked(column.field)
    # "Good: No" is the exception as much as "Bounced: Yes" is.
    is_usual = not column.is_alarm and sum(rows) * 2 > len(rows)
    return Doubt("a mark on some rows", [row != is_usual for row in rows])


def is_spelt_out(column: Spare) -> bool:
    """Whether a column with a role gives the words for each of its codes."""
    worded = (column.roles[role.name] for role, _ in column.coded if role.name in column.roles)
    return any(map(column.field.is_spelt_out_by, worded))


def follows_the_type(column: Spare) -> bool:
    """Whether each type has one numbered code here, and all payments share one."""
    field = column.field
    if field.holds not in ("id", "whole") or "" in field.values or column.says(CODES - _ANY_CODE):
        return False
    for role, guess in column.told_kinds:
        types = column.roles[role.name]
        pairs = set(zip(types.cells, field.cells, strict=True))
        paying = {code for text, code in pairs if guess(text) == role.usual}
        return len(pairs) == len(types.values) and len(paying) <= 1
    return False


def names_of_subjects(column: Spare) -> set[str]:
    """The values that tell of no mishap, and stand on every row of some subject."""
    own: defaultdict[str, set[str]] = defaultdict(set)
    for owner, cell in zip(
        column.owners.cells if column.owners else (), column.field.cells, strict=False
    ):
        own[owner].add(cell)
    return {min(cells) for cells in own.values() if len(cells) == 1} - alarming(column.field)


def is_names_of_subjects(column: Spare) -> bool:
    is_ledger = column.owners is not None and not column.owners.is_unique
    return is_ledger and is_who_where_or_when(column) and bool(names_of_subjects(column) - {""})


def odd_words(column: Spare) -> Doubt | None:
    """Doubts the rows with a word for a mishap, or for a kind of row that no other column gives."""
    return _rows_with(column, alarming(column.field) or _other_kinds(column))


def _other_kinds(column: Spare) -> set[str]:
    """The rare values that name another kind of row, such as a refund."""
    field, is_of_names = column.field, column.says(HARMLESS) and not column.says(words.SORTS)
    if is_of_names or column.parts or len(field.values) > _MOST_CODES:
        return set()
    found = {
        value
        for role, guess in column.untold_kinds
        for value in field.values
        if len(value) >= words.SHORTEST_CODE and not column.names_a_tender(value)
        if (guess(value) not in (None, role.usual) and _has_own_amounts(column, value))
        or (value.isupper() and may_be_short_for(value.lower(), column.alarms))
    }
    is_rare = found and sum(map(found.__contains__, field.cells)) * 2 <= len(field.cells)
    return found if is_rare and not column.is_constant_for_each_owner() else set()


def _has_own_amounts(column: Spare, value: str) -> bool:
    """Whether some row with the value has an amount that its owner's other rows have not."""
    if not (column.owners and column.amount):
        return True
    rows, cells = [*zip(column.owners.cells, column.amount.cells, strict=True)], column.field.cells
    own = set(compress(rows, map(value.__eq__, cells)))
    return not own.issubset(compress(rows, map(value.__ne__, cells)))


def is_who_where_or_when(column: Spare) -> bool:
    """Whether its heading is a harmless word, or one without its vowels, such as "WNDW"."""
    heading = column.field.words
    if column.reads_prose and column.says(words.NOTES) and column.field.holds == "words":
        return False
    is_risky = any(may_be_short_for(word, ALARMS | CODES) for word in heading)
    short = (word for word in heading if set(word).isdisjoint("aeiouy") and not is_risky)
    is_harmless = column.says(HARMLESS) or any(may_be_short_for(w, HARMLESS) for w in short)
    is_harmless = is_harmless or _names_staff(column)
    return is_harmless and not (column.says(CODES - _ANY_CODE) and column.field.is_sparse)


def _names_staff(column: Spare) -> bool:
    """Whether a job, such as "Collector", heads a few names that share the rows."""
    field, (*_, noun) = column.field, ("", *words_of(column.field.heading))
    if not _DOER.fullmatch(noun) or noun in words.NO_DOERS or column.says(ALARMS | CODES):
        return False
    is_known = any(guess(value) for _, guess in column.coded for value in field.sample)
    is_shared = field.holds == "words" and all(field.cells) and _norm(field) is None
    return is_shared and not is_known and not _rare_states(column)


def is_money_accounts(column: Spare) -> bool:
    """Whether it names the servicer's own bank and cash accounts, and no other."""
    values = column.field.values
    is_few = column.field.holds == "words" and len(values) <= _MOST_CODES
    is_accounts = is_few and (column.says({"account"}) or all(map(_ACCOUNT.match, values)))
    return is_accounts and all(words.MONEY_ACCOUNTS.intersection(words_of(v)) for v in values)


def is_dittoed_name(column: Spare) -> bool:
    """Whether it holds a name wherever a subject's id stands, and is blank wherever that is."""
    field, owners = column.field, column.owners
    if not owners or "" not in field.values or all(owners.cells[:SAMPLE]):
        return False
    is_names = all(_NAME.fullmatch(cell) and cell.istitle() for cell in field.sample)
    return is_names and [*map(bool, field.cells)] == [*map(bool, owners.cells)]


def labels_a_status(column: Spare) -> bool:
    """Whether each known status has one recurring text of its own here."""
    field, status = column.field, column.roles.get("status")
    if not (status and _may_be_prose(column) and 1 < len(field.values) == len(status.values)):
        return False
    guess, pairs = column.spec.by_name["status"].guess, zip(field.cells, status.cells, strict=True)
    rows = Counter(pairs) if guess and all(map(guess, status.values)) else {}
    return len(rows) == len(field.values) and min(rows.values()) > 1


def is_free_text(column: Spare) -> bool:
    field = column.field
    return _may_be_prose(column) and (field.is_sparse or any(map(_RUNS_ON.search, field.sample)))


def describes_the_subject(column: Spare) -> bool:
    field, is_code = column.field, column.says(CODES)
    is_own = not field.is_sparse and (column.spec.register or column.is_constant_for_each_owner())
    return is_own and _is_text(field) if is_code else is_own or _is_senders(column)


def _is_senders(column: Spare) -> bool:
    """Whether each row has a whole name, which recurs and which no other subject has."""
    field = column.field
    if not column.owners or field.is_unique or not all(map(_is_whole_name, field.sample)):
        return False
    rows = set(zip(field.cells[:SAMPLE], column.owners.cells, strict=False))
    names, owners = map(set, zip(*rows, strict=True))
    return "" not in names and len(rows) == len(names) and len(owners) >= FEWEST_PROVING


def is_reference(column: Spare) -> bool:
    """Whether its values are serial numbers, or too long or too many to be codes."""
    field, values = column.field, _filled(column.field)
    shortest = 0 if field.holds == "words" else min(map(len, values), default=0)
    if shortest >= SHORTEST_REFERENCE and len(values) == sum(map(bool, field.cells)) > 1:
        return True
    is_serial = field.holds == "whole" and field.is_unique and len(values) >= FEWEST_PROVING
    is_name = is_serial or shortest >= SHORTEST_WORD or len(values) > _MOST_CODES
    return not column.says(CODES) and (is_name or column.says({"id"}))


def is_stock_phrase(column: Spare) -> bool:
    """Whether most rows have one text, and the other rows' texts do not look like statuses."""
    is_text = _may_be_prose(column) and not column.says(CODES)
    return is_text and _norm(column.field) is not None and not _rare_states(column)


def only_sorts(column: Spare) -> bool:
    """Whether its values are evenly spread, and show that they are no status."""
    field, values = column.field, _filled(column.field)
    is_terse = len(values) <= _MOST_STATES and all(len(value) == 1 for value in values)
    if column.says(CODES) or is_terse or _norm(field) is not None or _rare_states(column):
        return False
    if len(values) > _MOST_STATES or field.is_unique:
        return True
    spelt = [word for value in values for word in words_of(value)]
    are_people = all(map(_is_whole_name, values)) and len(set(spelt)) == len(spelt)
    things = sum(not HARMLESS.isdisjoint(words_of(value)) for value in values)
    are_places = things * 2 > len(values) or not _WHERE_OR_WHEN.isdisjoint(spelt)
    return are_people or are_places or any(map(column.names_a_tender, values))


def odd_codes(column: Spare) -> Doubt:
    """Doubts the rows that differ from the usual value, or all if there is no usual one."""
    rare, norm = _rare_states(column), _norm(column.field)
    holds = f"words such as {min(rare)}" if rare else "a code"
    return Doubt(holds, [cell != norm for cell in column.field.cells])


def _rare_states(column: Spare) -> set[str]:
    """The rare values of a column that a few words fill, as a status in any language does."""
    cells, values = column.field.cells, column.field.values
    if column.says(CODES) or not column.reads_prose or len(values) > _MOST_STATES:
        return set()
    if not all(map(_STATE.fullmatch, values)) or any(map(column.names_a_tender, values)):
        return set()
    most = len(cells) * (1 - USUAL if len(values) == 2 else _EXCEPTIONAL)
    return {value for value in values if cells.count(value) <= most}


def _norm(field: Field) -> str | None:
    """The value of most rows, which may be a blank."""
    usual, rows = Counter(field.cells).most_common(1)[0]
    return usual if field.is_sparse or rows >= USUAL * len(field.cells) else None


def _rows_with(column: Spare, odd: Set[str], holds: str = "") -> Doubt | None:
    if not odd:
        return None
    return Doubt(holds or f"words such as {min(odd)}", [cell in odd for cell in column.field.cells])


def _filled(field: Field) -> list[str]:
    return [value for value in field.values if not is_blank(value)]


def _is_text(field: Field) -> bool:
    return field.holds == "words" and all(len(value) >= SHORTEST_WORD for value in _filled(field))


def _may_be_prose(column: Spare) -> bool:
    return column.reads_prose and _is_text(column.field)


def _is_whole_name(cell: str) -> bool:
    return bool(_NAME.fullmatch(cell)) and (cell.isupper() or cell.istitle())
