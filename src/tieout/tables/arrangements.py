"""Tries the unusual layouts of a sheet. A layout is accepted only if it gives known tables."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from tieout.core.names import NameMap
from tieout.intake.text import TextDocument
from tieout.tables.cards import as_columns, as_records, cards_of
from tieout.tables.fields import Field
from tieout.tables.grid import Grid
from tieout.tables.matches import Ground, Match
from tieout.tables.pieces import side_by_side, sideways, stacked
from tieout.tables.roles import match
from tieout.tables.specs import TableSpec
from tieout.tables.stated import add_stated_columns

# Fewer pairs than this are a title's, and no record of their own.
_FEWEST_TERMS = 4

_Found = tuple[Grid, Match]


class Arrangements(NamedTuple):
    """What trying a layout needs: the known tables, and a way to find the headings in a text."""

    specs: Sequence[TableSpec]
    names: NameMap
    find: Callable[[TextDocument], Grid | None]

    def of(self, document: TextDocument, grid: Grid | None, *, is_known: bool) -> list[_Found]:
        """The tables of an unusual layout, if any. `is_known`: the headings alone fit a table."""
        if grid and (pieces := side_by_side(grid, self.find, self._stand_alone)):
            return [(piece, self._best(piece)) for piece in pieces]
        if grid and (found := self._cards(grid)):
            return found
        bands = [(band, self._best(band)) for band in stacked(grid, self.find)] if grid else []
        # The sections of one ledger are read together, under its title.
        kinds = {found.spec.register for _, found in bands}
        if len(kinds) > 1 and self._stand_alone([band for band, _ in bands]):
            return bands
        turned = None if is_known else sideways(document, grid.separator if grid else ",")
        # A table that is read the wrong way round has no column of dates.
        is_dated = turned and any(field.holds == "date" for field in turned.fields)
        if turned and is_dated and _is_plain(best := self._best(turned)):
            return [(turned, best)]
        return []

    def _best(self, grid: Grid) -> Match:
        matches = (match(spec, grid.printed, self.names) for spec in self.specs)
        return max(matches, key=lambda found: found.merit)

    def _stand_alone(self, pieces: Sequence[Grid]) -> bool:
        """Whether each piece is a known table, or lacks only a key that another piece heads."""
        for piece in pieces:
            add_stated_columns(piece, self.specs, self.names)
        found = list(map(self._best, pieces))
        keys = {
            piece.fields[own.key.position].heading
            for piece, own in zip(pieces, found, strict=True)
            if own.complete and own.key
        }
        return all(
            own.complete or any(self._joins(piece, heading) for heading in keys)
            for piece, own in zip(pieces, found, strict=True)
        )

    def _joins(self, piece: Grid, heading: str) -> bool:
        """Whether the piece is a known table when the column with this heading is its key."""
        named = (at for at, field in enumerate(piece.fields) if field.heading == heading)
        pairs = product(named, self.specs)
        return any(match(spec, piece.printed, self.names, at).complete for at, spec in pairs)

    def _cards(self, grid: Grid) -> list[_Found]:
        """The register that the cards' terms make, and the ledger of the rows under them."""
        if not (cards := cards_of(grid, _FEWEST_TERMS)):
            return []
        if any(n in (grid.document.struck or ()) for card in cards for n in card.lines):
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
    """Whether the match is complete, and a heading speaks for each column that it needs."""
    grounds = (offer.ground for name, offer in found.taken.items() if name in found.spec.needed)
    is_headed = max(grounds, default=Ground.CONTENT) <= Ground.HINT
    return found.complete and is_headed and not found.lacks_cue
