"""Marks the tables that may be of another kind than they were read as."""

from collections.abc import Sequence

from tieout.tables.matches import AMOUNT
from tieout.tables.table import Table
from tieout.tables.words import ALARMS, QUALIFIERS, words_of


def raise_misgivings(tables: Sequence[Table]) -> None:
    """Set `misgiving` on each table that merely fits, beside one that is plainly the ledger."""
    plain = {t.spec for t in tables if t.match.complete and (t.match.cued or not t.match.is_guess)}
    for table in tables:
        found = table.match
        if not (found.complete and found.spec in plain):
            continue
        others = [
            other
            for other in tables
            if other.spec == found.spec and other.headings != table.headings
        ]
        if _names_rows_of(table, others) and not _tells_its_kind(table):
            table.misgiving = f"It names other {found.spec.label}, and may take them back"
        # A word that every ledger's title has is of the business's name.
        word = _alarm_in_title(table)
        if (
            word
            and any(t.spec == found.spec and _alarm_in_title(t) != word for t in tables)
            and not _tells_its_kind(table)
        ):
            table.misgiving = f'Its title has "{word}", so its rows may be no {found.spec.label}'
        if not found.is_guess:
            continue
        columns = [found.spec.by_name[name] for name in table.positions]
        has_code = any(column.spread or column.tells_kind for column in columns)
        is_titled = any(column.titles and table.has(column.name) for column in found.spec.columns)
        is_told = found.cued or has_code or is_titled or found.parts or found.spec.register
        if not is_told:
            table.misgiving = f"Nothing in it says that its rows are {found.spec.label}"


def _alarm_in_title(table: Table) -> str | None:
    """A title's word for a mishap, unless denied ("voids excluded") or beside the usual rows."""
    usual = [(c.usual, c.titles) for c in table.spec.columns if c.titles and c.usual]
    for line in table.title if usual else ():
        words = set(words_of(line))
        is_aside = words & (QUALIFIERS - {"and", "or"}) or ":" in line
        is_list = words & QUALIFIERS or not {"&", "/", ","}.isdisjoint(line)
        is_beside = is_list and any(meaning in titles.within(line) for meaning, titles in usual)
        if words & ALARMS and not (is_aside or is_beside):
            return min(words & ALARMS)
    return None


def _names_rows_of(table: Table, others: Sequence[Table]) -> bool:
    """Whether a column with no role holds the ids of another table's rows."""
    spare = [table.grid.fields[left.position] for left in table.leftovers] if others else []
    spare = [field for field in spare if field.holds in ("id", "whole") and all(field.cells)]
    ids = (
        other.grid.fields[at]
        for other in (others if spare else ())
        for name, at in other.positions.items()
        if other.spec.by_name[name].kind == "id" and not other.spec.by_name[name].key
    )
    return any(own.is_unique and field.values <= own.values for own in ids for field in spare)


def _tells_its_kind(table: Table) -> bool:
    """Whether a column, a title or a sign says that its rows are something out of the usual."""
    columns = [column for column in table.spec.columns if table.has(column.name)]
    titled = (set(table.texts(c.name)) - {c.usual} for c in columns if c.titles)
    is_signed = any(text[:1] in "-(" for text in table.texts(AMOUNT))
    return is_signed or any(titled) or any(column.tells_kind for column in columns)
