"""Decides what each column is, from its heading, its content, its arithmetic and its joins."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from tieout.core.names import IGNORE, NameMap
from tieout.tables.arithmetic import Arithmetic
from tieout.tables.fields import Content, Field
from tieout.tables.specs import Column, Kind, TableSpec
from tieout.tables.titles import meaning_in, month_of, titled_day, year_in
from tieout.tables.words import ALARMS, DERIVED, FEES, TOTAL, without_unit, words_of

AMOUNT = "amount"
"""The column into which amounts that are spread over several columns are gathered."""

_ASIDE = re.compile(r"\s*[(\[][^)\]]*[)\]]\s*|\s+(?:in\s+)?(?:USD|EUR|GBP|CAD|AUD)$")
_LONGEST_HEADING = 80
_ROUND = 5
_MOST_CODES = 40
_OTHER_CONTENT = 1000
_NO_ARITHMETIC = Arithmetic(frozenset(), ())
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


class Ground(IntEnum):
    """Why a column is taken for what it is, the firmest first."""

    MAP = 0
    JOIN = 1
    HEADING = 2
    CODES = 3
    HINT = 4
    MISFIT = 5
    CONTENT = 6
    ARITHMETIC = 7
    ROWS = 8


_WEIGHTS = {
    Ground.MAP: 10,
    Ground.JOIN: 4,
    Ground.HEADING: 3,
    Ground.CODES: 2,
    Ground.HINT: 1.5,
    Ground.MISFIT: 1,
    Ground.CONTENT: 0.5,
    Ground.ARITHMETIC: 2,
    Ground.ROWS: 0.5,
}
WHY = {
    Ground.MAP: "the map says so",
    Ground.JOIN: "its values name the same subjects as another table's",
    Ground.HEADING: "by its heading",
    Ground.CODES: "its values are known codes",
    Ground.HINT: "by a word of its heading, and its content",
    Ground.MISFIT: "by its heading, though its content is of another kind",
    Ground.CONTENT: "it is the only column of its kind",
    Ground.ARITHMETIC: "by what its figures are to the other columns'",
    Ground.ROWS: "its values name rows of another table, which say whose they are",
}


class Offer(NamedTuple):
    """A field that could be a column. Offers sort best first."""

    ground: Ground
    rank: int
    position: int
    name: str

    @property
    def is_firm(self) -> bool:
        return self.ground <= Ground.HEADING


class Part(NamedTuple):
    """A column of amounts whose heading gives other columns' values: a tender, or a month."""

    position: int
    values: Mapping[str, str]


class Match(NamedTuple):
    """One way to read a table."""

    spec: TableSpec
    taken: Mapping[str, Offer]
    """By the spec's column."""
    parts: tuple[Part, ...] = ()
    titled: str | None = None
    """The date column that the title gives."""
    missing: tuple[str, ...] = ()
    doubled: tuple[str, ...] = ()
    cued: bool = False
    """The title or a heading has one of the spec's cues."""
    ruled_out: bool = False

    @property
    def positions(self) -> dict[str, int]:
        return {name: offer.position for name, offer in self.taken.items()}

    @property
    def complete(self) -> bool:
        return not self.missing and not self.ruled_out

    @property
    def score(self) -> float:
        weights = sum(_WEIGHTS[offer.ground] for offer in self.taken.values())
        return weights + 3 * min(len(self.parts), 2) + 2 * self.cued

    @property
    def is_guess(self) -> bool:
        """Whether a column that the table needs has no heading that says what it is."""
        needed = self.spec.needed
        return any(o.ground > Ground.HEADING for name, o in self.taken.items() if name in needed)

    @property
    def lacks_cue(self) -> bool:
        return self.spec.needs_cue and not self.cued

    @property
    def merit(self) -> tuple[bool, bool, float, int]:
        ranks = sum(offer.rank for offer in self.taken.values())
        is_last = self.spec.last_resort or self.lacks_cue
        return self.complete, self.complete and not is_last, self.score, -ranks


class Printed(NamedTuple):
    """What is known of a table when its roles are decided. Headings alone may do."""

    fields: Sequence[Field]
    title: Sequence[str] = ()
    arithmetic: Arithmetic = _NO_ARITHMETIC


def match(spec: TableSpec, printed: Printed, names: NameMap, joined: int | None = None) -> Match:
    """Give each column its best field. `joined` is the field whose values are the key's."""
    fields = printed.fields
    mapped = {
        position: name
        for position, field in enumerate(fields if names.columns else ())
        for heading in reversed(field.headings)
        if (name := names.column(spec.name, heading))
    }
    offers = [Offer(Ground.MAP, 0, at, name) for at, name in mapped.items() if name != IGNORE]
    free = [position for position in range(len(fields)) if position not in mapped]
    offers += (offer for position in free for offer in _offers(spec, printed, position))
    join = Offer(Ground.JOIN, 0, joined, spec.key.name) if spec.key and joined in free else None
    offers += [join] if join and not spec.closed else []
    taken, doubled = _assign(spec, sorted(offers), fields)
    if join and spec.closed:
        # A fixed column, such as a description, keeps its role while it names the subject.
        taken[join.name] = join
    _drop_outside(spec, printed, taken)
    parts = _take_parts(spec, printed, taken, free)
    given = {name for part in parts for name in (AMOUNT, *part.values)}
    _infer(spec, printed, taken, given, [p for p in free if p not in {q.position for q in parts}])
    _prove(spec, printed, taken, free)
    titled = _titled(spec, printed, given | taken.keys())
    given |= {*taken, titled or ""}
    texts = [*printed.title, *(field.heading for field in fields)]
    given |= {
        c.name
        for c in spec.columns
        if c.titles and c.name not in given and meaning_in(texts, c.titles)
    }
    words = frozenset(word for text in printed.title for word in words_of(text))
    wordings = [words, *(field.words for field in fields)]
    return Match(
        spec,
        taken,
        parts,
        titled,
        missing=tuple(" or ".join(need) for need in spec.needs if given.isdisjoint(need)),
        doubled=doubled,
        cued=(bool(mapped) and spec.needs_cue)
        or says(spec.cues, [*wordings, *_code_words(spec, fields, taken)]),
        ruled_out=not mapped
        and (says(spec.unlike, wordings) or _drops_money(spec, printed, taken)),
    )


def _code_words(
    spec: TableSpec, fields: Sequence[Field], taken: Mapping[str, Offer]
) -> Iterator[frozenset[str]]:
    for name, offer in taken.items() if spec.needs_cue else ():
        if spec.by_name[name].spread:
            yield from (frozenset(words_of(code)) for code in set(fields[offer.position].sample))


def says(phrases: Sequence[str], wordings: Sequence[frozenset[str]]) -> bool:
    return any(words.issuperset(words_of(phrase)) for phrase in phrases for words in wordings)


def _drops_money(spec: TableSpec, printed: Printed, taken: Mapping[str, Offer]) -> bool:
    """A list of notes or of people must not swallow a ledger that has their columns too."""
    if any(column.kind == "amount" for column in spec.columns) or not spec.key:
        return False
    used = {offer.position for offer in taken.values()}
    spare = [field for at, field in enumerate(printed.fields) if at not in used]
    if not any(field.holds == "amount" or "amount" in field.words for field in spare):
        return False
    key = taken.get(spec.key.name)
    return not (spec.register and key and printed.fields[key.position].is_unique)


def _offers(spec: TableSpec, printed: Printed, position: int) -> Iterator[Offer]:
    field = printed.fields[position]
    is_running = position in printed.arithmetic.running
    for penalty, spelling in _spellings(field.headings):
        for rank, name in spec.synonyms.get(spelling, ()):
            column = spec.by_name[name]
            is_misfit = field.holds in _NEVER_HOLDS.get(column.kind, ())
            # The heading of a page or a group yields to what each row states.
            is_misfit = is_misfit or (field.grouping and not all(field.cells))
            if is_running and column.kind == "amount" and rank > 1 and not spec.register:
                continue
            # "Player" is a name or an id, as its cells show.
            is_other = (column.kind, field.holds) in (("id", "words"), ("text", "whole"))
            rank += penalty + _OTHER_CONTENT * is_other
            yield Offer(Ground.MISFIT if is_misfit else Ground.HEADING, rank, position, name)
    if not field.cells or is_running:
        return
    for column in spec.columns:
        if not could_be(column, field):
            continue
        # One word in every row may be about anything, as "Invoice" is under "Payment for".
        tells = len(set(field.sample)) > 1 or any(column.name in need for need in spec.needs)
        if column.kind == "code" and tells and (gaps := _known_codes(column, field)):
            yield Offer(Ground.CODES, gaps, position, column.name)
        for rank, hint in enumerate(column.hints, 1):
            if field.words.issuperset(words_of(hint)):
                repeats = spec.register and bool(column.key) and not field.is_unique
                yield Offer(Ground.HINT, rank + _OTHER_CONTENT * repeats, position, column.name)
                break


def could_be(column: Column, field: Field) -> bool:
    """Whether the content is plainly of the column's kind, and the heading does not deny it."""
    if column.kind != "count" and field.holds == "whole" and "count" in field.words:
        return False
    if column.kind in ("amount", "count") and not field.is_numeric:
        # "Payments #" may count them, as well as name one.
        return column.kind == "count" and field.holds == "whole" and not _denies(column, field)
    # No ids are all round numbers.
    if column.kind == "id" and field.holds == "whole" and field.is_numeric:
        return any(figure % _ROUND for figure in field.figures) and not _denies(column, field)
    # 20260918 is a number until its heading says that it is a date.
    is_compact = column.kind == "date" and field.holds == "whole" and "date" in field.words
    return (is_compact or field.holds in _HOLDS[column.kind]) and not _denies(column, field)


def _denies(column: Column, field: Field) -> bool:
    return says(column.against, [field.words])


def _known_codes(column: Column, field: Field) -> int | None:
    """A rank, where most of a column's few values are codes that we know."""
    values = set(field.sample)
    if not column.guess or not values or len(values) > _MOST_CODES or field.words & ALARMS:
        return None
    # Initials and grades can spell any short code.
    known = [value for value in values if len(value) > 2 and column.guess(value)]
    is_code = len(known) * 3 >= len(values) * 2 and len(field.sample) * 2 > min(len(field.cells), 9)
    return 1 + len(values) - len(known) if is_code else None


def _assign(
    spec: TableSpec, offers: Sequence[Offer], fields: Sequence[Field]
) -> tuple[dict[str, Offer], tuple[str, ...]]:
    taken: dict[str, Offer] = {}
    doubled = []
    # "Account" is the key, and not its alias, where the only rival is "Customer ID".
    keys = [offer for offer in offers if spec.key and offer.name == spec.key.name]
    spoken_for = {offer.position for offer in offers if offer.is_firm}
    if keys and keys[0].is_firm and spoken_for.issuperset(offer.position for offer in keys):
        taken[keys[0].name] = keys[0]
    for offer in offers:
        if any(offer.position == held.position for held in taken.values()):
            continue
        held = taken.setdefault(offer.name, offer)
        is_tie = held is not offer and held[:2] == offer[:2] and offer.ground <= Ground.HEADING
        if is_tie and fields[held.position].headings == fields[offer.position].headings:
            doubled.append(offer.name)
    # A needed column with no field of its own takes one from an optional column, but for one of
    # several that stand for it.
    sides = {name for name in taken if spec.by_name[name].stands_for}
    for offer in offers:
        holder = next((h for h in taken.values() if h.position == offer.position), None)
        lacks = any(offer.name == need[0] and taken.keys().isdisjoint(need) for need in spec.needs)
        if not (lacks and holder and holder.ground > Ground.JOIN) or {holder.name} < sides:
            continue
        if spec.by_name[holder.name].stands_for and not offer.is_firm:
            continue
        if all(holder.name not in need or len(taken.keys() & need) > 1 for need in spec.needs):
            del taken[holder.name]
            taken[offer.name] = offer
    return taken, tuple(doubled)


def _drop_outside(spec: TableSpec, printed: Printed, taken: dict[str, Offer]) -> None:
    """A fee is inside the amount only if the row's sums, or else its heading, say so."""
    amount = taken[AMOUNT].position if AMOUNT in taken else None
    for name, offer in list(taken.items()):
        if spec.by_name[name].inside_amount and offer.ground != Ground.MAP:
            sums = [s for s in printed.arithmetic.sums if offer.position in s.parts]
            is_net = any("net" in printed.fields[at].words for s in sums for at in s.parts)
            is_inside = any(s.whole == amount and len(s.parts) > 1 for s in sums) and not is_net
            if not is_inside and (not offer.is_firm or any(amount in s.parts for s in sums)):
                del taken[name]


def _take_parts(
    spec: TableSpec, printed: Printed, taken: dict[str, Offer], free: Sequence[int]
) -> tuple[Part, ...]:
    """Find the amounts that are spread over columns, and take their fields out of `taken`."""
    if AMOUNT not in spec.by_name:
        return ()
    named = {
        offer.position: dict([stands_for])
        for name, offer in taken.items()
        if (stands_for := spec.by_name[name].stands_for)
    }
    firm = {
        o.position
        for name, o in taken.items()
        if o.ground <= Ground.HEADING and name != AMOUNT and o.rank < _OTHER_CONTENT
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
    found = found or _codes(spec, open_fields, named)
    if any(column.takes_rest for column in spec.columns):
        found |= _completing(spec, printed, found, open_fields)
    amount = taken.get(AMOUNT)
    only_describe = all(spec.by_name[n].kind == "text" for values in found.values() for n in values)
    if amount and amount.position not in found and only_describe:
        found = {}
    elif amount and amount.position not in found and amount.ground <= Ground.HEADING:
        filled = [at for at in found if printed.fields[at].holds != "nothing"]
        is_whole = printed.arithmetic.whole_of(filled) == amount.position
        if amount.ground == Ground.MAP or not (len(found) > 1 and (is_whole or len(named) > 1)):
            found = found if len(filled) > 1 and not named else {}
    elif amount and list(found) == [amount.position] and amount.ground <= Ground.HEADING:
        found = {}
    if found:
        found |= _completing(spec, printed, found, open_fields)
        found |= _remaining(spec, printed, taken, found, open_fields)
    for name, offer in list(taken.items()):
        if offer.position in (*found, *named) or (found and name == AMOUNT):
            del taken[name]
    return tuple(Part(at, values) for at, values in sorted(found.items()))


def _months(
    spec: TableSpec, printed: Printed, taken: Mapping[str, Offer], fields: Mapping[int, Field]
) -> dict[int, dict[str, str]]:
    column = next((c for c in spec.columns if c.titled and c.name not in taken), None)
    year = year_in([*printed.title, *(field.heading for field in printed.fields)])
    found: dict[int, dict[str, str]] = {}
    for at, field in fields.items() if column else ():
        if column and (day := month_of(field.heading, year)):
            if found and year and not year_in([field.heading]) and _goes_back(found, str(day)):
                # A school's year runs on past December.
                year += 1
                day = month_of(field.heading, year)
            found[at] = {column.name: str(day)}
    return found if len(found) > 1 else {}


def _years(spec: TableSpec, fields: Mapping[int, Field]) -> dict[int, dict[str, str]]:
    """Headings such as "2025", or "Overtime 2025", which gives a code as well."""
    found: dict[int, dict[str, str]] = {}
    for column in (column for column in spec.columns if column.yearly):
        for at, field in fields.items():
            if year := year_in(field.headings):
                codes = _codes(spec, {at: field}, {}).get(at, {})
                found[at] = {column.name: str(year), **codes}
    return {at: values for at, values in found.items() if len(values) > 1} or found


def _goes_back(found: Mapping[int, Mapping[str, str]], day: str) -> bool:
    return day < max(value for values in found.values() for value in values.values())


def _codes(
    spec: TableSpec, fields: Mapping[int, Field], named: Mapping[int, dict[str, str]]
) -> dict[int, dict[str, str]]:
    found = dict(named)
    for at, field in fields.items():
        if at in named or field.words & (DERIVED | TOTAL):
            continue
        bare = " ".join(
            w for w in without_unit(words_of(_ASIDE.sub(" ", field.heading))) if w != AMOUNT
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


def _completing(
    spec: TableSpec,
    printed: Printed,
    found: Mapping[int, Mapping[str, str]],
    fields: Mapping[int, Field],
) -> dict[int, dict[str, str]]:
    """A column that makes up the total with the known parts is one more, whatever its heading."""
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
    """Any other amount beside the parts is one more, and its heading a code that is not known."""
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


def _infer(
    spec: TableSpec, printed: Printed, taken: dict[str, Offer], given: set[str], free: Sequence[int]
) -> None:
    """Give each need that is still unmet the only field that could meet it."""
    is_grouped = any(field.grouping for field in printed.fields)
    for need in spec.needs:
        # A group's heading may stand in a column that has nothing else.
        if is_grouped and any(spec.by_name[name].inferred for name in need):
            for name in taken.keys() & need:
                if printed.fields[taken[name].position].holds == "nothing":
                    del taken[name]
        for column in (spec.by_name[name] for name in need):
            if not column.inferred or not (given | taken.keys()).isdisjoint(need):
                continue
            used = {offer.position for offer in taken.values()} | printed.arithmetic.running
            fitting = [at for at in free if at not in used and could_be(column, printed.fields[at])]
            if not fitting and column.kind == "count":
                # A need comes before what only a word of a heading gave to another column.
                spare = (
                    o
                    for o in taken.values()
                    if o.ground == Ground.HINT and o.name not in spec.needed
                )
                fitting = [o.position for o in spare if _is_a_number_of(printed.fields[o.position])]
            if column.key:
                fitting = _key_fields(spec, printed, fitting, [at for at in free if at not in used])
            elif column.kind == "text":
                fitting = [at for at in fitting if printed.fields[at].grouping][:1]
            elif column.kind == "amount":
                fitting = _amount_fields(printed, fitting)
            if len(fitting) == 1:
                _give(taken, Offer(Ground.CONTENT, 0, fitting[0], column.name))


def _is_a_number_of(field: Field) -> bool:
    """Whether it is headed as a number, and repeats as no id would."""
    return field.holds == "whole" and "id" in field.words and not field.is_unique


def _give(taken: dict[str, Offer], offer: Offer) -> None:
    for other in [name for name, held in taken.items() if held.position == offer.position]:
        del taken[other]
    taken[offer.name] = offer


def _prove(spec: TableSpec, printed: Printed, taken: dict[str, Offer], free: Sequence[int]) -> None:
    """What the figures prove outranks a heading, but not a map."""
    proved = spec.proves(printed, taken) if spec.proves and printed.fields[0].cells else {}
    for name, at in proved.items():
        held = taken.get(name)
        if at in free and (held is None or (held.position != at and held.ground != Ground.MAP)):
            _give(taken, Offer(Ground.ARITHMETIC, 0, at, name))


def _key_fields(
    spec: TableSpec, printed: Printed, ids: Sequence[int], unused: Sequence[int]
) -> list[int]:
    """A register's rows differ by their id, or else by a name. Other rows stand under theirs."""
    fields = printed.fields
    if not spec.register:
        return [at for at in ids if fields[at].grouping]
    names = [at for at in unused if fields[at].holds == "words"]
    return [at for at in (*ids, *names) if fields[at].is_unique][:1]


def _amount_fields(printed: Printed, numeric: Sequence[int]) -> list[int]:
    """Figures with decimals come before whole numbers, and a sum before its parts."""
    fitting = [at for at in numeric if not printed.fields[at].words & DERIVED]
    fitting = [at for at in fitting if printed.fields[at].holds == "amount"] or fitting
    wholes = {s.whole for s in printed.arithmetic.sums if len(s.parts) > 1}
    return [at for at in fitting if at in wholes] or fitting


def _titled(spec: TableSpec, printed: Printed, given: set[str]) -> str | None:
    column = next((c for c in spec.columns if c.titled and c.name not in given), None)
    if column is None or any(field.holds == "date" for field in printed.fields):
        return None
    is_dated = any(spec.by_name[name].kind == "date" and name != "time" for name in given)
    day = None if is_dated else titled_day(printed.title, True) or titled_day(printed.title, False)
    return column.name if day else None


@lru_cache(maxsize=4096)
def _spellings(headings: tuple[str, ...]) -> tuple[tuple[int, str], ...]:
    """Each way to look a heading up, with a penalty for what it leaves out."""
    found: dict[str, int] = {}
    for level, heading in enumerate(headings):
        if len(heading) > _LONGEST_HEADING:
            continue
        whole, short = words_of(heading), words_of(_ASIDE.sub(" ", heading))
        for loss, words in enumerate((whole, short, without_unit(short))):
            found.setdefault("".join(words), 300 * level + 100 * loss)
            found.setdefault(" ".join(["", *sorted(words)]), 300 * level + 100 * loss + 50)
    return tuple((penalty, spelling) for spelling, penalty in found.items())
