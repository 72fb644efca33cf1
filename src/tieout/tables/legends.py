"""Reads keys to codes: a sheet, a file or a footnote that lists each code beside its meaning."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain, groupby, repeat
from typing import NamedTuple

from tieout.core.names import NameMap
from tieout.core.words import fold
from tieout.intake.text import TextDocument
from tieout.tables.fields import Field, content_of
from tieout.tables.matches import Match
from tieout.tables.specs import TableSpec
from tieout.tables.splitting import split_cells
from tieout.tables.words import words_of

_MOST_LINES = 500
_CODE = re.compile(r"(?<![^\s,;:(|])([^\s,;:=(|]{1,6}) ?= ?")
_LOOSE_CODE = re.compile(
    r"(?<![^\s,;:(|/])([A-Z][A-Z\d/]{0,5}|\d{1,3})(?:\s*[-–—:]\s*|\s+)(?=[^\W\d])"
)
_ENTRY_ENDS = re.compile(r"(?:^\W*|[,;:|]\s*|\s[/\s]\s*)$")
_KEY_LABEL = re.compile(r"(?i)\W*(?:[a-z]+ )?(?:key|legend|codes?|types?|notes?)\s*[-–:]\s*")
_NAMES_OF_A_KEY = frozenset(("code", "codes", "key", "legend", "lookup", "lookups", "glossary"))


class Legend(NamedTuple):
    """One list of codes. The codes and the list's name are folded."""

    name: str
    meanings: Mapping[str, str]
    beside: Mapping[str, Mapping[str, str]] = {}
    """What each further column, by its heading, says of each code."""


def legends_in(sheet: TextDocument, headings: Sequence[str]) -> list[Legend]:
    """The keys to codes on a sheet that holds nothing else.

    Lists stand one below another, or a first column names the heading that each code is for. A
    single list may have further columns.
    """
    if len(sheet.lines) > _MOST_LINES or not headings:
        return []
    printed = [[cell.strip() for cell in split_cells(line, ",") or ()] for line in sheet.lines]
    rows = ([*filter(None, cells)] for cells in printed)
    known = set(map(fold, headings))
    is_key = not _NAMES_OF_A_KEY.isdisjoint(words_of(sheet.sheet or ""))
    lists: dict[str, list[tuple[str, str]]] = {}
    for block in ([*block] for is_filled, block in groupby(rows, bool) if is_filled):
        name = fold(block[0][0])
        is_key = is_key or name in known or not _NAMES_OF_A_KEY.isdisjoint(words_of(block[0][0]))
        for number, (*column, code, meaning) in enumerate(row for row in block if row[1:]):
            if column[1:] or (column and number and fold(column[0]) not in known):
                return _with_further_columns(sheet.sheet or "", printed)
            if content_of(meaning) != "words":
                return []
            lists.setdefault(fold(column[0]) if column else name, []).append((fold(code), meaning))
    return [Legend(name, _unambiguous(pairs)) for name, pairs in lists.items()] if is_key else []


def _with_further_columns(sheet: str, lines: Sequence[list[str]]) -> list[Legend]:
    """Reads a single list whose rows have a code, its meaning, and more columns."""
    headings, *rows = [cells for cells in lines if sum(map(bool, cells)) > 1]
    is_key = not _NAMES_OF_A_KEY.isdisjoint(words_of(f"{sheet} {headings[0]}"))
    if not (is_key and rows) or any(len(cells) != len(headings) for cells in rows):
        return []
    if any(content_of(cell) not in ("words", "nothing") for cells in rows for cell in cells[1:]):
        return []
    meanings, *further = (
        _unambiguous([(fold(cells[0]), cells[at]) for cells in rows])
        for at in range(1, len(headings))
    )
    sure = {code: text for code, text in meanings.items() if all(code in f for f in further)}
    return [Legend(fold(headings[0]), sure, dict(zip(headings[2:], further, strict=True)))]


def footnotes_in(texts: Sequence[str], fields: Sequence[Field]) -> list[Legend]:
    """Keys such as "Terms: W=Weekly M=Monthly", each for the columns that it names or explains.

    A key runs on from line to line, until other words begin one.
    """
    lists: list[tuple[str, list[tuple[str, str]]]] = [("", [])]
    for label, *rest in (_entries(text, fields) for text in texts):
        if name := fold(label):
            lists.append((name, []))
        meanings = (_without_punctuation(meaning) for meaning in rest[1::2])
        lists[-1][1].extend(zip(map(fold, rest[::2]), meanings, strict=True))
    found: dict[str, list[tuple[str, str]]] = {}
    for name, pairs in (each for each in lists if each[1]):
        fitting = [f for f in fields if name and fold(f.heading) == name]
        fitting = fitting or [f for f in fields if _explains_most(dict(pairs), f)]
        if len(fitting) > 1:
            fitting = [f for f in fitting if _covers(Legend(name, dict(pairs)), f)] or fitting
        # A code that stands in two columns may be explained for either.
        codes = [code for field in fitting for code in field.values if code]
        for field in fitting if len(codes) == len(set(codes)) else ():
            found.setdefault(fold(field.heading), []).extend(pairs)
    return [Legend(name, _unambiguous(pairs)) for name, pairs in found.items()]


def _entries(text: str, fields: Sequence[Field]) -> list[str]:
    """The words that lead in, then each code and its meaning in turn."""
    if "=" in text:
        return _CODE.split(text)
    label = found[0] if (found := _KEY_LABEL.match(text)) else ""
    text, starts = text.removeprefix(label), list[re.Match[str]]()
    for word in _LOOSE_CODE.finditer(text):
        before = text[starts[-1].end() if starts else 0 : word.start()]
        if starts and not before.strip():
            continue
        # Inside a meaning, capitals begin a new entry only if they are a code of the table.
        if _ENTRY_ENDS.search(before) or (starts and any(word[1] in f.values for f in fields)):
            starts.append(word)
    stops = [*(word.start() for word in starts), len(text)]
    pairs = ((w[1], text[w.end() : stop]) for w, stop in zip(starts, stops[1:], strict=True))
    return [label + text[: stops[0]], *chain.from_iterable(pairs)]


def _without_punctuation(meaning: str) -> str:
    meaning = meaning.strip(" ,;.|/")
    return meaning if "(" in meaning else meaning.rstrip(") ")


def _explains_most(meanings: Mapping[str, str], field: Field) -> bool:
    if len(field.values) > len(meanings) * 2:
        return False
    explained = [fold(code) in meanings for code in field.values if code]
    # Numbered remarks fit any column of small numbers in part.
    is_enough = all(explained) if field.is_numeric else sum(explained) * 2 > len(explained)
    return is_enough and any(explained) and len(meanings) > 1


def fields_of(legend: Legend, fields: Sequence[Field]) -> list[Field]:
    """The columns that the key names, or else the only one whose codes it all explains."""
    named = [field for field in fields if fold(field.heading) == legend.name]
    covered = [] if named else [field for field in fields if _covers(legend, field)]
    return covered if len(covered) == 1 else named


def may_be_key(document: TextDocument) -> bool:
    """Whether a text is shaped like a key to codes. Only a table's headings can show that it is."""
    firsts = (line.partition(",")[0] for line in document.lines[: _MOST_LINES + 1])
    return bool(legends_in(document, list(firsts)))


def _unambiguous(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    """The meanings by code, less any code that is given two."""
    last = dict(pairs)
    twice = {code for code, meaning in pairs if last[code] != meaning}
    return {code: meaning for code, meaning in last.items() if code not in twice}


def spelt_out(
    legends: Sequence[Legend], fields: Sequence[Field], match: Match, names: NameMap
) -> dict[str, dict[str, dict[str, str]]]:
    """For each column of codes, and each column that its key speaks of, each code's value there.

    A map comes first. A key with a column that is not understood is not believed, since that
    column might change what a code means.
    """
    columns = {n: fields[at] for n, at in match.positions.items()}
    found: dict[str, dict[str, dict[str, str]]] = {}
    for legend in legends:
        fitting = [name for name, field in columns.items() if fold(field.heading) == legend.name]
        if all(fold(field.heading) != legend.name for field in fields):
            fitting = [name for name, field in columns.items() if _covers(legend, field)]
        column = match.spec.by_name[fitting[0]] if len(fitting) == 1 else None
        if column is None or column.kind != "code":
            continue
        further = {_column_of(h, match.spec): said for h, said in legend.beside.items()}
        if "" in further or column.name in further or len(further) < len(legend.beside):
            continue
        guess, keys = column.guess or bool, {c: fold(c) for c in columns[column.name].values}
        codes = (c for c in keys if not names.code(column.name, c))
        if known := {c: text for c in codes if (text := legend.meanings.get(keys[c]))}:
            found[column.name] = {
                column.name: {c: text for c, text in known.items() if guess(text) or not guess(c)},
                **{name: {c: said[keys[c]] for c in known} for name, said in further.items()},
            }
    return found


def explained(
    legends: Sequence[Legend],
    fields: Sequence[Field],
    match: Match,
    names: NameMap,
    columns: Mapping[str, Sequence[str]],
) -> dict[str, list[str]]:
    """The columns that the keys rewrite or fill in. What a row itself states comes first."""
    found = {}
    for name, values in spelt_out(legends, fields, match, names).items():
        codes = columns[name]
        found[name] = [values[name].get(code, code) for code in codes]
        for other in values.keys() - {name}:
            cells = zip(codes, found.get(other) or columns.get(other) or repeat(""), strict=False)
            found[other] = [own or values[other].get(code, "") for code, own in cells]
    return found


def _column_of(heading: str, spec: TableSpec) -> str:
    """The spec's column of tenders or the like that the heading names, or else ""."""
    named = (name for _, name in sorted(spec.synonyms.get("".join(words_of(heading)), ())))
    return next((name for name in named if spec.by_name[name].spread), "")


def _covers(legend: Legend, field: Field) -> bool:
    """Whether the key explains every code in the column."""
    codes = (fold(cell) for cell in field.values if cell)
    return len(field.values) > 1 and all(map(legend.meanings.__contains__, codes))
