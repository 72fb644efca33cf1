"""Decides what each column is, from its heading, its content, its arithmetic and its joins."""

import re
from collections.abc import Iterator, Mapping, Sequence

from tieout.core.names import IGNORE, NameMap
from tieout.tables.fields import Field
from tieout.tables.matches import AMOUNT, Ground, Match, Offer, Printed
from tieout.tables.offers import could_be, offers_of, says
from tieout.tables.parts import take_parts
from tieout.tables.specs import TableSpec
from tieout.tables.titles import meaning_in, titled_day
from tieout.tables.words import DERIVED, PASSED_ON, words_of

_CLOCK = re.compile(r"[ T]\d\d?:.*")
_LEAST_SERIAL = 1000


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
    offers += (offer for position in free for offer in offers_of(spec, printed, position))
    join = Offer(Ground.JOIN, 0, joined, spec.key.name) if spec.key and joined in free else None
    offers += [join] if join and not spec.closed else []
    taken, doubled = _assign(spec, sorted(offers), fields)
    if join and spec.closed:
        # A fixed column, such as a description, keeps its role while it names the subject.
        taken[join.name] = join
    _drop_outside(spec, printed, taken)
    parts = take_parts(spec, printed, taken, free)
    given = {name for part in parts for name in (AMOUNT, *part.values, *part.beside)}
    given |= spec.supplies(printed, taken) if spec.supplies else set()
    in_parts = Match(spec, taken, parts).in_parts
    _infer(spec, printed, taken, given, [at for at in free if at not in in_parts])
    _prove(spec, printed, taken, free)
    titled = _titled(spec, printed, given | taken.keys())
    given |= {*taken, titled or ""}
    texts = [*printed.title, *(field.heading for field in fields)]
    given |= {
        c.name
        for c in spec.columns
        if c.titles and c.name not in given and meaning_in(texts, c.titles)
    }
    given |= {
        c.name for c in spec.columns for name in printed.title[-1:] if name.lower() in c.sheets
    }
    words = frozenset(word for text in printed.title for word in words_of(text))
    wordings = [words, *(field.words for field in fields)]
    missing = tuple(" or ".join(need) for need in spec.needs if given.isdisjoint(need))
    unlike = spec.unlike if join else (*spec.unlike, *spec.foreign)
    presumes = _may_presume(spec, fields, taken, missing)
    return Match(
        spec,
        taken,
        parts,
        titled,
        missing=() if presumes else missing,
        presumes=presumes,
        doubled=tuple(name for name in doubled if name in taken),
        cued=(bool(mapped) and spec.needs_cue)
        or says(spec.cues, [*wordings, *_code_words(spec, fields, taken)]),
        ruled_out=not mapped and (says(unlike, wordings) or _drops_money(spec, printed, taken)),
    )


def _may_presume(
    spec: TableSpec, fields: Sequence[Field], taken: Mapping[str, Offer], missing: Sequence[str]
) -> bool:
    """Whether a register lacks only its `presumed` columns, and headings speak for the rest."""
    if not spec.key or {*missing} != {c.name for c in spec.columns if c.presumed} or not missing:
        return False
    key = fields[taken[spec.key.name].position]
    grounds = {o.ground for n, o in taken.items() if n in spec.needed and n != spec.key.name}
    is_headed = max(grounds) <= Ground.HINT or min(grounds) <= Ground.HEADING
    return bool(key.cells) and key.is_unique and is_headed and Ground.CONTENT not in grounds


def _code_words(
    spec: TableSpec, fields: Sequence[Field], taken: Mapping[str, Offer]
) -> Iterator[frozenset[str]]:
    """The words of each code in the columns of tenders and sides, in which cues are sought too."""
    for name, offer in taken.items() if spec.needs_cue else ():
        if spec.by_name[name].spread:
            field = fields[offer.position]
            yield from (frozenset(words_of(field.meanings.get(c, c))) for c in set(field.sample))


def _drops_money(spec: TableSpec, printed: Printed, taken: Mapping[str, Offer]) -> bool:
    """Whether reading it as a list of notes or of people would lose a ledger's money."""
    if any(column.kind == "amount" for column in spec.columns) or not spec.key:
        return False
    used = {offer.position for offer in taken.values()}
    spare = [field for at, field in enumerate(printed.fields) if at not in used]
    if not any(field.holds == "amount" or "amount" in field.words for field in spare):
        return False
    key = taken.get(spec.key.name)
    return not (spec.register and key and printed.fields[key.position].is_unique)


def _assign(
    spec: TableSpec, offers: Sequence[Offer], fields: Sequence[Field]
) -> tuple[dict[str, Offer], tuple[str, ...]]:
    """Gives each column its best offer. Also returns the columns that two equal headings claim."""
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
        is_tie = held is not offer and held[:2] == offer[:2] and offer.is_firm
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
    """Drop each fee that neither the row's sums nor its heading put inside the amount."""
    amount = taken[AMOUNT].position if AMOUNT in taken else None
    for name, offer in list(taken.items()):
        if spec.by_name[name].inside_amount and offer.ground != Ground.MAP:
            sums = [s for s in printed.arithmetic.sums if offer.position in s.parts]
            is_net = any(printed.fields[at].words & PASSED_ON for s in sums for at in s.parts)
            is_inside = any(s.whole == amount and len(s.parts) > 1 for s in sums) and not is_net
            if not is_inside and (not offer.is_firm or any(amount in s.parts for s in sums)):
                del taken[name]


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
            # A time of day gives no date.
            met = {name for name, o in taken.items() if printed.fields[o.position].holds != "time"}
            if not column.inferred or not (given | met).isdisjoint(need):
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
                fitting = fitting or _naming_fields(spec, printed, taken)
            elif column.kind == "text":
                fitting = [at for at in fitting if printed.fields[at].grouping][:1]
            elif column.kind == "count":
                fitting = [at for at in fitting if not _are_serials(printed.fields[at])]
            elif column.kind == "amount":
                fitting = _amount_fields(printed, fitting)
            elif column.kind == "date" and _are_one_day([printed.fields[at] for at in fitting]):
                fitting = fitting[:1]
            if len(fitting) == 1:
                _give(taken, Offer(Ground.CONTENT, 0, fitting[0], column.name))


def _are_one_day(fields: Sequence[Field]) -> bool:
    """Whether it makes no difference which of these dates is taken."""
    rows = zip(*(field.cells for field in fields), strict=True)
    return bool(fields[1:]) and all(len({_CLOCK.sub("", c) for c in row}) == 1 for row in rows)


def _are_serials(field: Field) -> bool:
    """Whether its numbers are all too large to count anything of one row."""
    return min(field.figures, default=0) >= _LEAST_SERIAL


def _is_a_number_of(field: Field) -> bool:
    """Whether it is headed as a number, and repeats as no id would."""
    return field.holds == "whole" and "id" in field.words and not field.is_unique


def _give(taken: dict[str, Offer], offer: Offer) -> None:
    """Takes the offer, in place of any role that its field had."""
    for other in [name for name, held in taken.items() if held.position == offer.position]:
        del taken[other]
    taken[offer.name] = offer


def _prove(spec: TableSpec, printed: Printed, taken: dict[str, Offer], free: Sequence[int]) -> None:
    """Take the columns that the figures prove. They outrank a heading, but not a map."""
    proved = spec.proves(printed, taken) if spec.proves and printed.fields[0].cells else {}
    for name, at in proved.items():
        held = taken.get(name)
        if at in free and (held is None or (held.position != at and held.ground != Ground.MAP)):
            _give(taken, Offer(Ground.ARITHMETIC, 0, at, name))


def _key_fields(
    spec: TableSpec, printed: Printed, ids: Sequence[int], unused: Sequence[int]
) -> list[int]:
    """The fields that could be the key: in a register a unique one, elsewhere a group's heading."""
    fields = printed.fields
    if not spec.register:
        return [at for at in ids if fields[at].grouping]
    names = [at for at in unused if fields[at].holds == "words"]
    return [at for at in (*ids, *names) if fields[at].is_unique][:1]


def _naming_fields(spec: TableSpec, printed: Printed, taken: Mapping[str, Offer]) -> list[int]:
    """The fields that may name the subjects of a register with no id: a number, or one name."""
    aliases = (o.position for name, o in taken.items() if spec.by_name[name].alias)
    unique = [at for at in aliases if printed.fields[at].cells and printed.fields[at].is_unique]
    return [at for at in unique if printed.fields[at].holds != "words"] or unique


def _amount_fields(printed: Printed, numeric: Sequence[int]) -> list[int]:
    """The likeliest amounts: a sum before its parts, and then decimals before whole numbers."""
    fitting = [at for at in numeric if not printed.fields[at].words & DERIVED]
    fitting = [at for at in fitting if not printed.fields[at].numbers_a_thing]
    fitting = fitting or [at for at in numeric if printed.fields[at].words == {"applied"}]
    wholes = {s.whole for s in printed.arithmetic.sums if len(s.parts) > 1}
    fitting = [at for at in fitting if at in wholes] or fitting
    return [at for at in fitting if printed.fields[at].holds == "amount"] or fitting


def _titled(spec: TableSpec, printed: Printed, given: set[str]) -> str | None:
    """The date column that the title supplies, in a table that has no dates of its own."""
    column = next((c for c in spec.columns if c.titled and c.name not in given), None)
    if column is None or any(field.holds == "date" for field in printed.fields):
        return None
    is_dated = any(spec.by_name[name].kind == "date" and name != "time" for name in given)
    days = (titled_day(printed.title, order, or_month=not spec.daily) for order in (True, False))
    return column.name if not is_dated and any(days) else None
