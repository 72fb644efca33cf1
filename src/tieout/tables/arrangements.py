"""Tries the unusual ways to lay out a sheet. One holds only if it gives known tables."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from tieout.core.names import NameMap
from tieout.intake.text import TextDocument
from tieout.tables.cards import as_columns, as_records, cards_of, facts_in
from tieout.tables.fields import Field
from tieout.tables.grid import Grid
from tieout.tables.matches import Ground, Match, Printed
from tieout.tables.offers import offers_of
from tieout.tables.pieces import side_by_side, sideways
from tieout.tables.roles import match
from tieout.tables.specs import TableSpec

# Fewer pairs than this are a title's, and no record of their own.
_FEWEST_TERMS = 4
_LONGEST_CAPTION = 3

Reading = tuple[Grid, Match]


class Arrangements(NamedTuple):
    """The tables that are known, and the way to find one in a text."""

    specs: Sequence[TableSpec]
    names: NameMap
    find: Callable[[TextDocument], Grid | None]

    def of(self, document: TextDocument, grid: Grid | None, *, is_known: bool) -> list[Reading]:
        """Nothing for an ordinary table. `is_known` says whether its headings alone fit one."""
        if grid and (pieces := side_by_side(grid, self.find, self._stand_alone)):
            return [(piece, self._best(piece)) for piece in pieces]
        if grid and (found := self._cards(grid)):
            return found
        turned = None if is_known else sideways(document, grid.separator if grid else ",")
        if turned and _is_plain(best := self._best(turned)) and not _lacks_dates(turned):
            return [(turned, best)]
        return []

    def _best(self, grid: Grid) -> Match:
        matches = (match(spec, grid.printed, self.names) for spec in self.specs)
        return max(matches, key=lambda found: found.merit)

    def _stand_alone(self, pieces: Sequence[Grid]) -> bool:
        """Each is a known table, or lacks only a key that it heads as another does."""
        for piece in pieces:
            add_stated_columns(piece, self.specs, self.names)
        found = list(map(self._best, pieces))
        keys = {
            piece.fields[own.positions[key.name]].heading
            for piece, own in zip(pieces, found, strict=True)
            if own.complete and (key := own.spec.key) and key.name in own.taken
        }
        return all(
            own.complete or any(self._joins(piece, heading) for heading in keys)
            for piece, own in zip(pieces, found, strict=True)
        )

    def _joins(self, piece: Grid, heading: str) -> bool:
        named = (at for at, field in enumerate(piece.fields) if field.heading == heading)
        pairs = product(named, self.specs)
        return any(match(spec, piece.printed, self.names, at).complete for at, spec in pairs)

    def _cards(self, grid: Grid) -> list[Reading]:
        """A card's terms are a row of a register, and the rows under them are its subject's."""
        cards = cards_of(grid)
        if not cards or len(cards[0].pairs) < _FEWEST_TERMS:
            return []
        terms = as_records(grid, cards)
        register = self._best(terms)
        key = register.spec.key
        has_money = any(register.spec.by_name[name].kind == "amount" for name in register.taken)
        if not (key and register.spec.register and has_money and _is_plain(register)):
            return []
        rows = Grid(grid.document, grid.separator, grid.heading_lines, grid.headings)
        rows.card_lines = [line for card in cards[1:] for line in card.lines]
        owners = as_columns(rows, cards)[register.positions[key.name]]
        rows.fields.append(Field((owners.heading, key.name), owners.cells, grouping=True))
        return [(terms, register), (rows, self._best(rows))]


def _is_plain(found: Match) -> bool:
    """Whether it is complete with no column that is taken by its content alone."""
    grounds = (offer.ground for name, offer in found.taken.items() if name in found.spec.needed)
    is_headed = max(grounds, default=Ground.CONTENT) <= Ground.HINT
    return found.complete and is_headed and not found.lacks_cue


def _lacks_dates(grid: Grid) -> bool:
    """Read the wrong way round, a table has no column of dates."""
    return all(field.holds != "date" for field in grid.fields)


def add_stated_columns(grid: Grid, specs: Sequence[TableSpec], names: NameMap) -> None:
    """What a table lacks may be stated once above it. That becomes a column, if it is all."""
    cards, facts = cards_of(grid), list(facts_in(grid.title))
    captions = [text for text in grid.printed.title if 0 < len(text.split()) <= _LONGEST_CAPTION]
    if not (cards or facts or captions):
        return
    matches = [match(spec, grid.printed, names) for spec in specs if not spec.claims]
    if any(found.complete and not found.spec.last_resort for found in matches):
        return
    stated = as_columns(grid, cards) if cards else []
    for found in sorted(matches, key=lambda m: m.merit, reverse=True)[:2]:
        spec, rows = found.spec, len(grid.shape.lines)
        # A date in a sentence above a ledger is its period's, and no row's.
        terms = [Field((k,), [v] * rows, grouping=True) for k, v in facts if spec.register]
        added = _unstated(found, [*stated, *terms])
        added += (Field((n,), [text] * rows, grouping=True) for n, text in _codes(found, captions))
        whole = match(spec, grid.printed._replace(fields=[*grid.fields, *added]), names)
        if added and whole.complete and not whole.lacks_cue:
            grid.fields.extend(added)
            return


def _codes(found: Match, captions: Sequence[str]) -> list[tuple[str, str]]:
    """A missing code, with the one caption that is a value of it, as "Cash out" is."""
    lacking = (found.spec.by_name[name] for name in reversed(_lacking(found)))
    for name, guess in ((c.name, c.guess) for c in lacking if c.guess and c.spread):
        if len(said := {guess(text): text for text in captions if guess(text)}) == 1:
            return [(name, said.popitem()[1])]
    return []


def _lacking(found: Match) -> list[str]:
    return [name for need in found.missing for name in need.split(" or ")]


def _unstated(found: Match, stated: Sequence[Field]) -> list[Field]:
    """Those whose label names a missing column. Two that disagree about one give neither."""
    spec = found.spec
    lacking = spec.by_name.keys() - found.taken.keys() if spec.register else _lacking(found)
    # A register's rows differ by their subject, and a ledger's by their day and amount.
    kinds = ("date", "count", "code", "amount") if spec.register else ("id", "text")
    fitting: dict[str, list[Field]] = {}
    for field in (field for field in stated if field.cells and all(field.cells)):
        offer = min(offers_of(spec, Printed([field]), 0), default=None)
        is_named = offer and (offer.is_firm or (spec.register and offer.name in spec.needed))
        is_named = is_named and offer and offer.ground <= Ground.HINT
        if offer and is_named and offer.name in lacking and spec.by_name[offer.name].kind in kinds:
            fitting.setdefault(offer.name, []).append(field)
    return [own[0] for own in fitting.values() if all(f.cells == own[0].cells for f in own)]
