"""Recognises a list of the house's own moves of chips and cash, which names no patron."""

from collections.abc import Sequence

from tieout.checks.filing.read.vocabulary import (
    guess_tender,
    is_house_move,
    known_type,
    shows,
    vocabulary,
    words_of,
)
from tieout.tables import Table
from tieout.tables.fields import Field

_WHY = "it lists the house's own moves of chips or cash, and names no patron"


def skip_house_lists(tables: Sequence[Table]) -> None:
    """Skip the tables of fills, credits and vault transfers, which are nobody's transactions."""
    for table in tables:
        found = table.match
        if found.spec.name != "cage_log" or found.complete or not found.cued:
            continue
        patron_columns = next(need for need in found.spec.needs if "patron_id" in need)
        if not found.taken.keys().isdisjoint(patron_columns):
            continue
        worded = [field for field in table.grid.fields if field.holds == "words"]
        others = [field for field in worded if not _lists_moves(field)]
        is_told = len(others) < len(worded) or any(map(_is_of_fills, table.title))
        if is_told and not any(known_type(cell) for field in others for cell in field.values):
            table.skip(_WHY)


def _lists_moves(field: Field) -> bool:
    """Whether every cell names a move of the house's own chips or cash.

    "Credit" is a table's credit only beside fills, and "Vault" alone is just a place.
    """
    has_fills = any(map(_is_of_fills, (field.heading, *field.sample)))
    return all(
        (has_fills and cell and _is_of_fills(f"fill {cell}"))
        or (is_house_move(cell) and shows("house_move", cell) and not guess_tender(cell))
        for cell in field.values
    )


def _is_of_fills(text: str) -> bool:
    signs = vocabulary().signs
    words = words_of(text) - signs["aside"] - signs["report"]
    return "fill" in words and words <= signs["of_a_fill"]
