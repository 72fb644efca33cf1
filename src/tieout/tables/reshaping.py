"""Turns printed columns into the spec's: one subject, one date and one amount to a row."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from tieout.core.errors import BadValue
from tieout.intake.formats import Formats, Number, is_blank
from tieout.tables.fields import SAMPLE, Field, figure, is_half_of_day
from tieout.tables.matches import AMOUNT, AmountPart, Match
from tieout.tables.specs import Column
from tieout.tables.titles import meaning_in, unit_of_amounts
from tieout.tables.words import unit_in, words_of

_LONGEST_REPORT_NAME = 2
_SCALES = {"cents": -2, "hundreds": 2, "thousands": 3}


class Reshaped(NamedTuple):
    """A table in the spec's columns, with the printed row that each of its rows came from."""

    columns: dict[str, Sequence[str]]
    origins: Sequence[int]
    """For each row, the printed data row that it comes from."""
    parts: Sequence[int] = ()
    """For each row, the position of its amount, where amounts are spread over columns."""


class Surroundings(NamedTuple):
    """What a table says outside its rows."""

    title: Sequence[str]
    day: date | None
    """The title's day, for a table with no dates."""
    renames: Mapping[str, str]
    """The subject's id for each cell that names it in another way."""
    prose: Sequence[Sequence[str]]
    """Free text outside the note column, by printed column."""


def reshape(
    fields: Sequence[Field], match: Match, context: Surroundings, formats: Formats
) -> Reshaped:
    rows = len(fields[0].cells)
    columns: dict[str, Sequence[str]] = {}
    for name, offer in match.taken.items():
        column = match.spec.by_name[name]
        cells: Sequence[str] = fields[offer.position].cells
        if column.kind == "amount":
            cells = _in_units(fields[offer.position], context.title, formats)
        elif column.kind in ("time", "date") and ":" in "".join(cells[:1]):
            halves = (f.cells for f in fields[offer.position + 1 :][:1] if is_half_of_day(f))
            cells = next(([*map("{} {}".format, cells, half)] for half in halves), cells)
        if column.ditto and _is_dittoed(cells):
            cells = _filled_down(cells)
        if column.key and context.renames:
            cells = [context.renames.get(cell, cell) for cell in cells]
        columns[name] = cells
    if match.titled:
        columns[match.titled] = [str(context.day or "")] * rows
    given = {*columns, *(name for part in match.parts for name in (*part.values, *part.beside))}
    met = {name for need in match.spec.needs if not given.isdisjoint(need) for name in need}
    for column in match.spec.columns:
        if column.titles and column.name not in {*columns, *met}:
            if any(meanings := _from_titles(column, fields, match, context.title)):
                columns[column.name] = meanings
        elif column.prose and context.prose:
            texts = [columns.get(column.name, [""] * rows), *context.prose]
            columns[column.name] = list(map(_sentences, *texts))
            columns[f"own {column.name}"] = texts[0]
    amounts = [_in_units(fields[part.position], context.title, formats) for part in match.parts]
    if any(part.beside for part in match.parts):
        return _in_rounds(columns, amounts, match.parts, fields)
    if match.parts and all(
        match.spec.by_name[n].kind == "text" for p in match.parts for n in p.values
    ):
        return _summed(columns, amounts, match.parts, formats)
    if match.parts:
        keeps_zeros = any(column.yearly for column in match.spec.columns)
        return _gathered(columns, amounts, match.parts, keeps_zeros=keeps_zeros)
    return Reshaped(columns, range(rows))


def by_value(cells: Sequence[str], convert: Callable[[str], str]) -> list[str]:
    """Converts each cell, calling `convert` once for each different one."""
    converted = {cell: convert(cell) for cell in set(cells)}
    return list(map(converted.__getitem__, cells))


def _in_units(field: Field, title: Sequence[str], formats: Formats) -> list[str]:
    """The amounts in whole currency units, where the heading or the title names another."""
    scale = _SCALES.get(unit_in(field.heading) or unit_of_amounts(title) or "")
    if scale is None:
        return field.cells

    def scaled(cell: str) -> str:
        try:
            return Number(f"{formats.amount(cell).scaleb(scale):f}")
        except BadValue:
            return cell

    return by_value(field.cells, scaled)


def _is_dittoed(cells: Sequence[str]) -> bool:
    """Whether each value is printed only once, and the blanks below it mean the same."""
    # Blanks that first come far down are no report's way of printing.
    if not cells or not cells[0] or all(cells[:SAMPLE]) or cells.count("") < 2:
        return False
    filled = list(filter(None, cells))
    heads = sum(bool(cell) and not below for cell, below in pairwise(cells))
    return len(set(filled)) == len(filled) and heads * 2 >= len(filled)


def _filled_down(cells: Sequence[str]) -> list[str]:
    last = ""
    return [last := cell or last for cell in cells]


def _sentences(*texts: str) -> str:
    """Joins a row's texts into one note, with a full stop between them."""
    *first, last = [text for text in texts if not is_blank(text)] or [""]
    return " ".join([*(f"{text.rstrip('.')}." for text in first), last])


def _from_titles(
    column: Column, fields: Sequence[Field], match: Match, title: Sequence[str]
) -> list[str]:
    """Each row's meaning by its section's heading; or by the needed headings, or the title."""
    titles, rows = column.titles, len(fields[0].cells)
    assert titles is not None
    needed = match.spec.needed
    used = {offer.position for offer in match.taken.values()}
    if column.name in needed:
        headings = [field.heading for field in fields]
    else:
        own = (o for n, o in match.taken.items() if n in needed and not match.spec.by_name[n].key)
        headings = [fields[offer.position].heading for offer in own]
        # So does the number that every row has, as "Refund No".
        headings += [f.heading for f in fields if "id" in f.words and f.is_unique and all(f.cells)]
    # A word that stands in every row of a spare column speaks as a title does.
    spare = [field for at, field in enumerate(fields) if at not in used and field.holds == "words"]
    constants = [f.sample[0] for f in spare if len(set(f.sample)) == 1 and all(f.cells)]
    # The first of several lines may be the business's name, as "Future Stars Academy" is.
    below = meaning_in(title[1:-1], titles)
    is_named = below == column.usual and len(words_of(title[0])) > _LONGEST_REPORT_NAME
    said = [meaning_in(texts, titles) for texts in (headings, title[is_named:])]
    said += [meaning for text in constants if (meaning := titles.whole(text))]
    overall = next((meaning for meaning in titles.names.values() if meaning in said), "")
    is_by_subject = any(fields[position].grouping for position in used)
    for at, field in enumerate(fields):
        if field.grouping and at not in used:
            by_text = {text: meaning_in([text], titles) for text in field.values}
            if any(by_text.values()) and (all(by_text.values()) or not is_by_subject):
                return [by_text[text] or overall for text in field.cells]
    return [overall] * rows


def _gathered(
    columns: Mapping[str, Sequence[str]],
    cells: Sequence[Sequence[str]],
    parts: Sequence[AmountPart],
    *,
    keeps_zeros: bool = False,
) -> Reshaped:
    """A row for each amount in the parts. A code that the row itself states comes first."""
    texts = {text for values in cells for text in values}
    nothing = {text for text in texts if is_blank(text) or (not keeps_zeros and _is_zero(text))}
    picked = [
        (row, at)
        for row, amounts in enumerate(zip(*cells, strict=True))
        for at, amount in enumerate(amounts)
        if amount not in nothing
    ]
    origins = [row for row, _ in picked]
    gathered: dict[str, Sequence[str]] = {
        name: list(map(values.__getitem__, origins)) for name, values in columns.items()
    }
    gathered[AMOUNT] = [cells[at][row] for row, at in picked]
    for name in {name for part in parts for name in part.values}:
        given = [part.values.get(name, "") for part in parts]
        stated = gathered.get(name) or [""] * len(picked)
        gathered[name] = [own or given[at] for own, (_, at) in zip(stated, picked, strict=True)]
    return Reshaped(gathered, origins, [parts[at].position for _, at in picked])


def _in_rounds(
    columns: Mapping[str, Sequence[str]],
    amounts: Sequence[Sequence[str]],
    parts: Sequence[AmountPart],
    fields: Sequence[Field],
) -> Reshaped:
    """A row for each amount, with the cells that stand beside it."""
    rows = _gathered(columns, amounts, parts)
    for name in parts[0].beside:
        cells = {part.position: fields[part.beside[name]].cells for part in parts}
        rows.columns[name] = [cells[at][r] for r, at in zip(rows.origins, rows.parts, strict=True)]
    return rows


def _summed(
    columns: Mapping[str, Sequence[str]],
    cells: Sequence[Sequence[str]],
    parts: Sequence[AmountPart],
    formats: Formats,
) -> Reshaped:
    """A row for each printed row, with its parts added up. For parts that are only tenders."""
    apart, origins, _ = _gathered(columns, cells, parts)
    groups = [[row for row, _ in rows] for _, rows in groupby(enumerate(origins), itemgetter(1))]

    def total(rows: Sequence[int]) -> str:
        amounts = [apart[AMOUNT][row] for row in rows]
        try:
            return Number(f"{sum(map(formats.amount, amounts)):f}") if rows[1:] else amounts[0]
        except BadValue:
            return " + ".join(amounts)

    summed = {name: [own[rows[0]] for rows in groups] for name, own in apart.items()}
    return Reshaped({**summed, AMOUNT: list(map(total, groups))}, [origins[r[0]] for r in groups])


def _is_zero(text: str) -> bool:
    return figure(text) == Decimal(0) or not text.strip("$€£-–— ")
