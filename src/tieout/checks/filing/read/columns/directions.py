"""Which way each amount went, by the title, the headings, its sign or its side."""

import re
from collections import Counter
from collections.abc import Sequence

from tieout.checks.filing.read.spare import Columns
from tieout.checks.filing.read.vocabulary import (
    IN_CASH,
    direction_of_verb,
    guess_direction,
    known_type,
    words_of,
)
from tieout.tables import Table
from tieout.tables.doubts import doubt
from tieout.tables.fields import figure
from tieout.tables.reshaping import by_value
from tieout.tables.titles import meaning_in
from tieout.tables.words import words_of as shared_words

_SIGNS = re.compile(r"[-−()]")


def direct_by_title(table: Table, columns: Columns) -> None:
    """Give the rows the direction that the sheet's name or the title says, if it says only one."""
    is_stated_by_rows = "direction" in table.positions or any(f.grouping for f in table.grid.fields)
    column = table.spec.by_name["direction"]
    titles = column.titles
    if is_stated_by_rows or table.match.parts or not titles:
        return
    sheet = [table.document.sheet] if table.document.sheet else []
    heading = table.grid.fields[table.positions["amount"]].heading
    told = [] if "type" in columns else [*table.title, heading]
    lines = [line for line in (*sheet, *told) if not words_of(line) >= {"in", "out"}]
    ways = {meaning_in([IN_CASH.sub("", line)], titles) for line in lines}
    ways |= {guess_direction(n.rstrip("sS")) for n in sheet if n.lower() in column.sheets}
    ways -= {None}
    way = str(ways.pop()) if len(ways) == 1 else ""
    if "type" not in columns:
        columns["direction"] = [way] * len(table)
    elif way and "direction" not in columns:
        # Against a known type, a direction would make the row a reversal.
        columns["direction"] = by_value(columns["type"], lambda t: "" if known_type(t) else way)


def direct_by_verbs(table: Table, columns: Columns) -> None:
    """Take two columns of amounts with headings such as "Sold" and "Cashed" for in and out.

    Ask if one type stands under several columns whose direction is not known.
    """
    parts, fields = table.match.parts, table.grid.fields
    ways = {part.position: direction_of_verb(fields[part.position].heading) for part in parts}
    if set(ways.values()) == {"cash_in", "cash_out"} and "direction" not in table.positions:
        columns["direction"] = [ways[at] for at in table.amount_positions()]
        if all(part.values.get("tender") == fields[part.position].heading for part in parts):
            columns.pop("tender", None)
    elif parts[1:] and not any(guess_direction(p.values.get("direction", "in")) for p in parts):
        placed = set(zip(table.texts("type"), table.amount_positions(), strict=True))
        if len(dict(placed)) < len(placed):
            note = "One type stands under several columns of amounts, whose meaning is not known."
            doubt(table, "the columns of amounts", note, range(len(table)), "Name them in a map")


def direct_by_type(table: Table, columns: Columns) -> None:
    """Let a known type outrank the direction of a heading that has no opposite column.

    By itself, a heading such as "Cash Paid" does not say who paid.
    """
    ways = {guess_direction(part.values.get("direction", "")) for part in table.match.parts}
    if len(ways - {None}) == 1 and "type" in table.positions and "type" in columns:
        typed = {text for text in set(columns["type"]) if known_type(text)}
        rows = zip(columns["type"], columns["direction"], strict=True)
        columns["direction"] = ["" if kind in typed else way for kind, way in rows]


def direct_by_sign(table: Table, columns: Columns) -> None:
    """Under a heading such as "Cash In (Out)", take the sign for the direction, not a reversal."""
    parts = table.match.parts
    words = shared_words(table.grid.fields[parts[0].position].heading) if len(parts) == 1 else ()
    if "in" in words and "out" in words and "direction" not in table.positions:
        ways = [word for word in words if word in ("in", "out")]
        amounts = columns["amount"]
        columns["direction"] = by_value(amounts, lambda cell: ways[(figure(cell) or 0) < 0])
        columns["amount"] = by_value(amounts, lambda cell: type(cell)(_SIGNS.sub("", cell)))


def directions_by_side(sides: Sequence[str], ways: Sequence[Sequence[str]]) -> Sequence[str] | None:
    """Turn debit and credit into in and out, as most rows' types show; None if they tie.

    A debit is cash in on the drawer's books, and cash out on the patron's.
    """
    votes: Counter[bool] = Counter()
    for (side, way), rows in Counter(zip(sides, ways, strict=True)).items():
        if side and len(way) == 1:
            votes[_is_debit(side) == (way[0] == "cash_in")] += rows
    if votes[True] == votes[False]:
        return None
    debit_is_in = votes[True] > votes[False]
    return by_value(sides, lambda s: s and ("in" if _is_debit(s) == debit_is_in else "out"))


def _is_debit(side: str) -> bool:
    return side[0] in "dD"
