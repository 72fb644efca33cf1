"""Adds a column for each needed value that is stated once, above the table."""

import re
from collections.abc import Iterator, Sequence

from tieout.core.names import NameMap
from tieout.intake.dates import dates_in
from tieout.tables.cards import as_columns, cards_of
from tieout.tables.fields import Field
from tieout.tables.grid import Grid
from tieout.tables.matches import Match, Printed
from tieout.tables.offers import offers_of
from tieout.tables.roles import match
from tieout.tables.specs import TableSpec, needs_register
from tieout.tables.titles import title_dates

_COUNT = re.compile(r"(?<![\d$€£.,/-])\b(\d{1,3})((?: [^\W\d]+){1,3})")
_CLAUSE = re.compile(r"[,;.:(]")
_LONGEST_CAPTION = 3
_READINGS_TRIED = 2


def add_stated_columns(grid: Grid, specs: Sequence[TableSpec], names: NameMap) -> None:
    """Add the stated columns, where they turn an unknown table into a known one."""
    for spec in specs:
        derived = spec.derives(grid.printed) if spec.derives else ()
        whole = grid.printed._replace(fields=[*grid.fields, *derived])
        if derived and (now := match(spec, whole, names)).complete and not now.lacks_cue:
            grid.fields.extend(derived)
    facts = list(_facts_in(grid.title))
    captions = [text for text in grid.printed.title if 0 < len(text.split()) <= _LONGEST_CAPTION]
    if not (facts or captions or any(grid.title)):
        return
    matches = [match(spec, grid.printed, names) for spec in specs if not spec.claims]
    if any(found.complete and not found.spec.last_resort for found in matches):
        return
    cards = cards_of(grid)
    pairs, rows = as_columns(grid, cards) if cards else [], len(grid.shape.lines)
    for found in sorted(matches, key=lambda m: m.merit, reverse=True)[:_READINGS_TRIED]:
        spec = found.spec
        if spec.register:
            terms = [*pairs, *(Field((k,), [v] * rows, grouping=True) for k, v in facts)]
            added = _naming(spec, _terms_of(grid, found), terms)
        else:
            added = _naming(spec, _owners_of(found, specs), pairs)
            added += (Field((n,), [v] * rows, grouping=True) for n, v in _codes(found, captions))
        whole = grid.printed._replace(fields=[*grid.fields, *added])
        if added and (now := match(spec, whole, names)).complete and not now.lacks_cue:
            grid.fields.extend(added)
            return


def _facts_in(title: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each date with the words before it, and each count with a word that follows it."""
    for line in title:
        rest = line
        for day in dates_in(line):
            if label := _CLAUSE.split(line.partition(day)[0].rstrip(":, "))[-1].strip():
                yield label, day
            rest = rest.replace(day, ",")
        for number, words in _COUNT.findall(rest):
            yield from ((word, number) for word in words.split())


def _terms_of(grid: Grid, register: Match) -> list[str]:
    """The register's missing columns that a title may supply.

    A date is not among them where it may be the report's period.
    """
    days = max(len(title_dates(grid.title, order).subject) for order in (True, False))
    is_period = days > 1 or any(field.holds == "date" for field in grid.fields)
    kinds = ("count", "code", "amount") if is_period else ("count", "code", "amount", "date")
    columns = (c for c in register.spec.columns if c.name in register.spec.needed)
    return [c.name for c in columns if c.kind in kinds and c.name not in register.taken]


def _owners_of(ledger: Match, specs: Sequence[TableSpec]) -> list[str]:
    """The missing columns that name a subject. None where a register lists the subjects."""
    key = ledger.spec.key
    if key is None or needs_register(key.key, specs):
        return []
    return [name for name in _lacking(ledger) if ledger.spec.by_name[name].kind in ("id", "text")]


def _codes(found: Match, captions: Sequence[str]) -> list[tuple[str, str]]:
    """A missing column of codes, with the one caption that is a value of it, as "Cash out" is."""
    lacking = (found.spec.by_name[name] for name in reversed(_lacking(found)))
    for name, guess in ((c.name, c.guess) for c in lacking if c.guess and c.spread):
        if len(said := {guess(text): text for text in captions if guess(text)}) == 1:
            return [(name, said.popitem()[1])]
    return []


def _lacking(found: Match) -> list[str]:
    return [name for need in found.missing for name in need.split(" or ")]


def _naming(spec: TableSpec, wanted: Sequence[str], stated: Sequence[Field]) -> list[Field]:
    """The fields whose label is a wanted column's heading. Two that disagree give neither."""
    fitting: dict[str, list[Field]] = {}
    for field in (field for field in stated if field.cells and all(field.cells)):
        offer = min(offers_of(spec, Printed([field]), 0), default=None)
        if offer and offer.is_firm and offer.name in wanted:
            fitting.setdefault(offer.name, []).append(field)
    return [own[0] for own in fitting.values() if all(f.cells == own[0].cells for f in own)]
