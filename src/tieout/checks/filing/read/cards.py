"""Finds a log's column of patrons' numbers by how it goes with their names."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from tieout.checks.filing.read.patrons import casino_tables
from tieout.checks.filing.read.placeholders import SHORTEST_CARD, has_figure, is_stated
from tieout.checks.filing.shares import is_most
from tieout.tables import Table
from tieout.tables.doubts import doubt_column
from tieout.tables.fields import Field
from tieout.tables.joins import name_key
from tieout.tables.matches import Ground
from tieout.tables.offers import could_be, says
from tieout.tables.words import ALARMS, DERIVED, HARMLESS, TOTAL

_OF_A_PERSON = {"subject", "club", "member", "membership", "customer", "client", "card", "entity"}
_OF_OTHER_THINGS = (HARMLESS - _OF_A_PERSON) | ALARMS | DERIVED | TOTAL
# With one patron who returns, a number may recur by chance.
_FEWEST_RETURNING = 2


class _Numbers(NamedTuple):
    """A spare column of numbers, set beside the names."""

    position: int
    field: Field
    returning: int
    """How many patrons have several rows, all with one number that is theirs alone."""
    odd: Sequence[int]
    """The printed rows whose number has another name too, or whose name another number."""


def find_cards(tables: Sequence[Table]) -> None:
    """In a log that has only names, take a number that is each name's own for the patron's card.

    Ask about one that is so for most names: it shows namesakes, or one patron under two names.
    """
    ours = casino_tables(tables)
    logs = {t: list(_beside_names(t)) for t in ours if t.spec.name == "cage_log"}
    returning: Counter[frozenset[str]] = Counter()
    for each in chain.from_iterable(logs.values()):
        returning[each.field.words] += each.returning
    # Beside a table that has cards of its own, only the name can lead to them.
    has_cards = any("patron_id" in t.positions and not _names(t) for t in ours)
    for table, found in logs.items():
        proved = [
            each.position
            for each in found
            if not each.odd and returning[each.field.words] >= _FEWEST_RETURNING
            if "id" in each.field.words or each.field.holds == "id"
        ]
        if len(proved) == 1 and not has_cards:
            if "patron_id" in table.positions:
                table.recast(table.positions["patron_id"], "patron_name", Ground.CONTENT)
            table.recast(proved[0], "patron_id", Ground.NAMES)
            continue
        for each in (each for each in found if each.odd):
            _ask(table, each.field, each.odd)


def _beside_names(table: Table) -> Iterator[_Numbers]:
    """The columns whose numbers go with the names, on the whole."""
    named = _names(table)
    if not (numbered := list(_numbers(table)) if named else []):
        return
    written = list(zip(*(table.grid.fields[at].cells for at in named), strict=True))
    keys = {cells: name_key(" ".join(filter(is_stated, cells))) for cells in set(written)}
    names = list(map(keys.__getitem__, written))
    for at, field in numbered:
        rows = list(zip(field.cells, names, strict=True))
        pairs = {p: count for p, count in Counter(rows).items() if has_figure(p[0]) and p[1]}
        numbers, owners = Counter(n for n, _ in pairs), Counter(name for _, name in pairs)
        odd = {pair for pair in pairs if numbers[pair[0]] > 1 or owners[pair[1]] > 1}
        returning = sum(count > 1 for pair, count in pairs.items() if pair not in odd)
        # A number that never recurs is the row's own.
        if not odd or (
            not is_most(len(odd), len(pairs) + returning) and len(numbers) < sum(pairs.values())
        ):
            yield _Numbers(at, field, returning, [r for r, pair in enumerate(rows) if pair in odd])


def _names(table: Table) -> list[int]:
    """The positions of the columns that name the patron; empty if the log has a number for them."""
    at, key = table.positions, table.match.taken.get("patron_id")
    if "account_number" in at:
        return []
    if key:
        is_names = not any(map(has_figure, table.grid.fields[key.position].sample))
        is_open = key.ground != Ground.MAP and "patron_name" not in at
        return [key.position] if is_open and is_names else []
    return [at[name] for name in ("patron_name", "first_name", "last_name") if name in at]


def _numbers(table: Table) -> Iterator[tuple[int, Field]]:
    """The spare columns that could hold cards, with their positions."""
    card = table.spec.by_name["patron_id"]
    for at, field in table.spare_fields():
        if says(table.spec.harmless, [field.words]):
            continue
        lengths = map(len, filter(has_figure, field.sample))
        is_long = min(lengths, default=0) >= SHORTEST_CARD
        if is_long and could_be(card, field) and field.words.isdisjoint(_OF_OTHER_THINGS):
            yield at, field


def _ask(table: Table, field: Field, printed: Sequence[int]) -> None:
    note = (
        f'"{field.heading}" may be the patron\'s number, and does not always go with one name. '
        "The cash was added up by name."
    )
    remedy = 'If it is, map the column to "patron_id"'
    doubt_column(table, field, note, table.rows_from(printed), remedy)
