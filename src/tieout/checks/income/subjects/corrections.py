"""Puts values that a person gives in place of those on a stub or a verification."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any

from tieout.checks.contract import Context
from tieout.checks.income.classes import earning_class
from tieout.checks.income.read.form import check_overtime_periods, field_parser
from tieout.checks.income.records import EARNING_CLASSES, Cited, Earning, Verification
from tieout.checks.income.rules.paper_results import VERIFIED_FIELDS
from tieout.checks.income.statement import EARNINGS, READ_FIELDS, Statement, evidence_of
from tieout.core.errors import BadValue, UsageError
from tieout.core.evidence import Evidence
from tieout.core.money import from_units, to_units
from tieout.core.results import CellName
from tieout.core.words import listed
from tieout.intake.formats import Formats, formats_of

_LINE_FIGURES = ("rate", "hours", "current", "ytd")


def corrected(statement: Statement, context: Context) -> Statement:
    """The statement with a person's values in place of those that were read.

    Its key stays, and each value still cites the place that was misread.
    """
    corrections = context.corrections.get(statement.key)
    if not corrections:
        return statement
    cells = {cell: text for name, text in corrections.items() if (cell := _line_cell(name))}
    fields = {name: text for name, text in corrections.items() if not _line_cell(name)}
    if unknown := [name for name in fields if name not in READ_FIELDS]:
        raise UsageError(f"{listed(unknown)} cannot be corrected on a pay stub.")
    formats = formats_of(context.conventions, corrections.values, tuple)
    try:
        if cells:
            statement = statement.with_earnings(_lines(statement, cells, formats))
        for name, text in fields.items():
            statement = statement.with_field(
                name, _cited(name, text, statement.read(name), formats)
            )
        check_overtime_periods(statement.stub)
    except BadValue as error:
        raise UsageError(f"The correction to {statement.id} is wrong: {error.cause}.") from error
    return replace(statement, corrected=frozenset(corrections))


def _cited(name: str, text: str, read: Cited[Any] | None, formats: Formats) -> Cited[Any] | None:
    value = field_parser(name, formats)(text.strip()) if text.strip() else None
    return None if value is None else Cited(value, evidence_of(read))


def _line_cell(name: str) -> CellName | None:
    """The cell of the earnings table that a correction names. None if it names a field."""
    cell = CellName.of(name)
    known = cell and cell.section == EARNINGS and cell.column in ("line", "class", *_LINE_FIGURES)
    return cell if known else None


def _lines(statement: Statement, cells: Mapping[CellName, str], formats: Formats) -> list[Earning]:
    lines = list(statement.stub.earnings)
    for row, own in groupby(sorted(cells), lambda cell: cell.row):
        given = {cell.column: cells[cell].strip() for cell in own}
        if row > len(lines) + 1:
            raise BadValue(f"it has no earnings line {row - 1}, so none can follow that")
        if row > len(lines):
            lines.append(_added_line(statement, given.get("line", "")))
        lines[row - 1] = _changed_line(lines[row - 1], given, formats)
    return lines


def _added_line(statement: Statement, label: str) -> Earning:
    """A line that a person adds. It cites the nearest thing that was read, usually gross pay."""
    stub = statement.stub
    totals = evidence_of(stub.gross.current, stub.gross.ytd)
    near = [*totals, *(line.evidence for line in stub.earnings), Evidence(stub.source, 1, "")]
    return Earning(label, earning_class(label), near[0])


def _changed_line(line: Earning, given: Mapping[str, str], formats: Formats) -> Earning:
    changes: dict[str, Any] = {
        name: formats.amount(given[name]) if given[name] else None
        for name in _LINE_FIGURES
        if name in given
    }
    for name in ("current", "ytd"):
        if changes.get(name) is not None:
            changes[name] = from_units(to_units(changes[name], 2))
    if not (label := given.get("line", line.label)):
        raise BadValue("an earnings line needs its name")
    kind = given.get("class") or line.kind or earning_class(label)
    if kind not in (None, *EARNING_CLASSES):
        raise BadValue(f'the class is {listed(EARNING_CLASSES, "or")}, not "{kind}"')
    changes |= {"label": label, "kind": kind}
    return line._replace(**changes)


def corrected_verification(paper: Verification, key: str, context: Context) -> Verification:
    corrections = context.corrections.get(key, {})
    if unknown := [name for name in corrections if name not in VERIFIED_FIELDS]:
        raise UsageError(f"{listed(unknown)} cannot be corrected on a verification.")
    formats = formats_of(context.conventions, corrections.values, tuple)
    try:
        changes: dict[str, Any] = {
            name: _cited(name, text, getattr(paper, name), formats)
            for name, text in corrections.items()
        }
    except BadValue as error:
        raise UsageError(f"The correction to the verification is wrong: {error.cause}.") from error
    return replace(
        paper,
        doubts={name: why for name, why in paper.doubts.items() if name not in changes},
        repairs={name: how for name, how in paper.repairs.items() if name not in changes},
        unconfirmed=paper.unconfirmed - changes.keys(),
        corrected=frozenset(changes),
        **changes,
    )
