"""A key to codes: a sheet or a file that lists each code beside its meaning."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from tieout.core.names import NameMap
from tieout.core.words import fold
from tieout.intake.text import TextDocument
from tieout.tables.fields import Field, content_of
from tieout.tables.matches import Match
from tieout.tables.splitting import split_cells
from tieout.tables.words import words_of

_MOST_LINES = 500
_NAMES_OF_A_KEY = frozenset(("code", "codes", "key", "legend", "lookup", "lookups", "glossary"))


class Legend(NamedTuple):
    """One list of codes. The codes and the list's name are folded."""

    name: str
    meanings: Mapping[str, str]


def legends_in(sheet: TextDocument, headings: Sequence[str]) -> list[Legend]:
    """None unless the sheet says nothing else: a further column might change what a code means.

    Lists stand one below another, or a first column names the heading that each code is for.
    """
    if len(sheet.lines) > _MOST_LINES or not headings:
        return []
    rows = [[c.strip() for c in split_cells(line, ",") or () if c.strip()] for line in sheet.lines]
    known = set(map(fold, headings))
    is_key = not _NAMES_OF_A_KEY.isdisjoint(words_of(sheet.sheet or ""))
    lists: dict[str, list[tuple[str, str]]] = {}
    for block in ([*block] for is_filled, block in groupby(rows, bool) if is_filled):
        name = fold(block[0][0])
        is_key = is_key or name in known or not _NAMES_OF_A_KEY.isdisjoint(words_of(block[0][0]))
        for number, (*column, code, meaning) in enumerate(row for row in block if row[1:]):
            if column[1:] or (column and number and fold(column[0]) not in known):
                return []
            if content_of(meaning) != "words":
                return []
            lists.setdefault(fold(column[0]) if column else name, []).append((fold(code), meaning))
    return [Legend(name, _unambiguous(pairs)) for name, pairs in lists.items()] if is_key else []


def may_be_key(document: TextDocument) -> bool:
    """Whether it has the shape of one. Only the tables' headings can show that it is."""
    firsts = (line.partition(",")[0] for line in document.lines[: _MOST_LINES + 1])
    return bool(legends_in(document, list(firsts)))


def _unambiguous(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    last = dict(pairs)
    twice = {code for code, meaning in pairs if last[code] != meaning}
    return {code: meaning for code, meaning in last.items() if code not in twice}


def spelt_out(
    legends: Sequence[Legend], fields: Sequence[Field], match: Match, names: NameMap
) -> dict[str, dict[str, str]]:
    """For each column of codes, the meanings to read in place of its cells. A map comes first."""
    columns = {n: fields[at] for n, at in match.positions.items()}
    found: dict[str, dict[str, str]] = {}
    for legend in legends:
        fitting = [name for name, field in columns.items() if fold(field.heading) == legend.name]
        if all(fold(field.heading) != legend.name for field in fields):
            fitting = [name for name, field in columns.items() if _covers(legend, field)]
        column = match.spec.by_name[fitting[0]] if len(fitting) == 1 else None
        if column is None or column.kind != "code":
            continue
        guess = column.guess or bool
        found[column.name] = {
            code: meaning
            for code in columns[column.name].values
            if (meaning := legend.meanings.get(fold(code))) and not names.code(column.name, code)
            if guess(meaning) or not guess(code)
        }
    return found


def _covers(legend: Legend, field: Field) -> bool:
    codes = (fold(cell) for cell in field.values if cell)
    return len(field.values) > 1 and all(map(legend.meanings.__contains__, codes))
