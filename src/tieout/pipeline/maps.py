"""Checks a user's map, and surveys their tables to start one."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from textwrap import wrap
from typing import NamedTuple

from tieout.checks.contract import Check
from tieout.core.errors import UsageError
from tieout.core.names import IGNORE, NameMap
from tieout.core.words import fold, listed
from tieout.tables import Column, Document, Intake, Table, TableSpec
from tieout.tables.identifying import identify

_MOST_CODES = 200
_COMMENT_WIDTH = 96


class ColumnCodes(NamedTuple):
    """The distinct codes of one column, each with its meaning."""

    column: Column
    meanings: dict[str, str | None]


class Survey(NamedTuple):
    """A table as tieout would read it. None stands for a heading or code that it does not know."""

    place: str
    spec: TableSpec | None
    columns: dict[str, str | None]
    missing: tuple[str, ...]
    codes: list[ColumnCodes]


def check_map(names: NameMap, checks: Collection[Check]) -> None:
    """Refuse a map that names a table, column or meaning that no check has."""
    specs = {spec.name: spec for check in checks for spec in check.tables}
    for table, entries in names.columns.items():
        _require("columns", table, specs)
        allowed = [*(column.name for column in specs[table].columns), IGNORE]
        for heading, column in entries.items():
            _require(f'columns.{table}."{heading}"', column, allowed)
    meanings: dict[str, dict[str, None]] = {}
    for coded in (c for spec in specs.values() for c in spec.columns if c.kind == "code"):
        meanings.setdefault(coded.name, {}).update(dict.fromkeys(coded.meanings))
    for column, entries in names.codes.items():
        _require("codes", column, meanings)
        guesses = [
            c.guess for s in specs.values() for c in s.columns if c.name == column and c.guess
        ]
        for code, meaning in entries.items():
            if meanings[column] and not any(guess(meaning) for guess in guesses):
                _require(f'codes.{column}."{code}"', meaning, meanings[column])
    classes = [name for check in checks for name in check.earnings_classes]
    for label, meaning in names.earnings.items():
        _require(f'earnings."{label}"', meaning, classes)


def _require(key: str, value: str, allowed: Collection[str]) -> None:
    if value and value not in allowed:
        raise UsageError(
            f'The map is wrong. {key}: "{value}" is not one of {listed(allowed, "or")}.'
        )


def survey(documents: Iterable[Document], intake: Intake) -> list[Survey]:
    """Each table's headings and distinct codes, with the meanings that a run would give them."""
    opened = [d for d in documents if isinstance(d, Table) and not d.document.hidden]
    return [survey_of(table, intake.names) for table in identify(opened, intake)]


def survey_of(table: Table, names: NameMap) -> Survey:
    found = table.match
    known = {position: name for name, position in found.positions.items()}
    for part in found.parts:
        given = (c.name for c in found.spec.columns if c.stands_for in [*part.values.items()])
        known[part.position] = next(given, "")
    fields = enumerate(table.grid.fields)
    columns = {
        f.heading: known.get(at) or None
        for at, f in fields
        if f.heading and (at in known or not f.grouping)
    }
    if not found.taken:
        return Survey(table.place(), None, columns, (), [])
    return Survey(table.place(), found.spec, columns, found.missing, [*_codes(table, names)])


def _codes(table: Table, names: NameMap) -> Iterator[ColumnCodes]:
    for column in table.match.spec.columns:
        if column.kind == "code" and column.meanings and table.has(column.name):
            codes = sorted(set(table.texts(column.name)) - {""})[:_MOST_CODES]
            guess = column.guess or (lambda code: None)
            yield ColumnCodes(column, {c: names.code(column.name, c) or guess(c) for c in codes})


def starter_map(surveys: Sequence[Survey], specs: Sequence[TableSpec], names: NameMap) -> str:
    """A map for the user to finish. It holds all that `names` does, and loads as it stands."""
    lines = [
        '# Each line reads "your name" = "tieout\'s name". Check the guesses; fill in the blanks.',
        f'# A blank changes nothing; "{IGNORE}" keeps a column from being read.',
    ]
    for spec in specs:
        own = [survey for survey in surveys if survey.spec == spec]
        if own or spec.name in names.columns:
            lines += ["", *(f"# {_printable(survey.place)}" for survey in own)]
            lines += [f"# Still needed: {listed(s.missing)}" for s in own if s.missing]
            lines += _wrapped("Columns", (column.name for column in spec.columns))
            headings = [item for survey in own for item in survey.columns.items()]
            lines += _table(f"columns.{spec.name}", headings, names.columns.get(spec.name, {}))
    for unknown in (survey for survey in surveys if survey.spec is None):
        lines += ["", f"# {_printable(unknown.place)}: no heading is known. Choose its TABLE."]
        lines += _wrapped("Tables", (spec.name for spec in specs))
        lines += [f"# {line}" for line in _table("columns.TABLE", unknown.columns.items(), {})]
    coded = [codes for survey in surveys for codes in survey.codes]
    for name in dict.fromkeys([*(column.name for column, _ in coded), *names.codes]):
        alike = [(column, codes) for column, codes in coded if column.name == name]
        lines += ["", *_wrapped("Meanings", dict.fromkeys(m for c, _ in alike for m in c.meanings))]
        found = [item for _, codes in alike for item in codes.items()]
        lines += _table(f"codes.{name}", found, names.codes.get(name, {}))
    for part, entries in (("earnings", names.earnings), ("names", names.names)):
        lines += ["", *_table(part, (), entries)] if entries else []
    return "\n".join(lines) + "\n"


def _table(
    name: str, found: Iterable[tuple[str, str | None]], given: dict[str, str]
) -> Iterator[str]:
    entries = {fold(theirs): (theirs, ours or "") for theirs, ours in found}
    entries |= {fold(theirs): (theirs, ours) for theirs, ours in given.items() if ours}
    yield f"[{name}]"
    for theirs, ours in entries.values():
        yield f"{_quoted(theirs)} = {_quoted(ours)}"


def _quoted(text: str) -> str:
    """The text as a TOML string. JSON's form will do, once the control characters are gone."""
    return json.dumps(_printable(text), ensure_ascii=False)


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _wrapped(label: str, items: Iterable[str]) -> list[str]:
    if not (text := ", ".join(items)):
        return []
    return wrap(f"{label}: {text}", _COMMENT_WIDTH, initial_indent="# ", subsequent_indent="#   ")
