"""XLSX: a sheet for each kind of result, the findings, the worksheets, and the run's summary."""

import io
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import chain, count, filterfalse
from typing import Any, BinaryIO

import xlsxwriter

from tieout.core.results import STATUSES, Cell, Result, RulebookStamp, Section, Status
from tieout.core.rulebooks import INVENTED_NOTICE
from tieout.report.about import RunInfo
from tieout.report.display import changes, label, places, safe, title_of
from tieout.report.flat import AFTER_FIELDS, BEFORE_FIELDS, field_columns, flat_row, list_rows
from tieout.report.spool import Rank, by_rank, rank_of

# Excel's own limits.
_MOST_ROWS = 1_048_576
_MOST_CHARACTERS = 32_767
_LONGEST_SHEET_NAME = 31

_WORKSHEETS = 500
_FINDING_COLUMNS = ("check", "kind", "id", "severity", "code", "rule", "message", "place", "quote")
_WIDE = {"headline": 48, "findings": 60, "message": 90, "quote": 70, "error": 50, "place": 36}
_WIDE |= {"entry": 22, "reference": 24, "why": 70, "source": 44}
_COLOURS = {"unreadable": "#FBE3E1", "undecided": "#E9E4FA", "attention": "#FDF0D5"}


def write_workbook(results: Iterable[Result], stream: BinaryIO, about: RunInfo) -> None:
    columns: dict[str, dict[str, None]] = {}
    counts: Counter[Status] = Counter()
    rulebooks: dict[RulebookStamp | None, None] = {}

    def render(result: Result) -> tuple[Rank, bytes]:
        counts[result.status] += 1
        rulebooks[result.rulebook] = None
        columns.setdefault(_sheet_name(result), {}).update(dict.fromkeys(field_columns(result)))
        return rank_of(result), pickle.dumps(result)

    with by_rank(map(render, results)) as spooled, _Book(stream) as book:
        sheets = {
            name: book.table(name, (*BEFORE_FIELDS, *fields, *AFTER_FIELDS))
            for name, fields in sorted(columns.items(), key=lambda item: not item[1])
        }
        findings = book.table("findings", _FINDING_COLUMNS)
        worksheets = book.page("worksheets")
        for number, result in enumerate(map(pickle.loads, spooled)):
            sheet = sheets[_sheet_name(result)]
            names = (*BEFORE_FIELDS, *field_columns(result), *AFTER_FIELDS)
            cells = dict(zip(names, flat_row(result), strict=True))
            sheet.add([cells.get(heading) for heading in sheet.headings])
            for row in _finding_rows(result):
                findings.add(row)
            if number < _WORKSHEETS and result.fields:
                _add_worksheet(worksheets, result)
        if counts.total() > _WORKSHEETS:
            worksheets.add([f"These are the worksheets of the {_WORKSHEETS} most urgent results."])
        summary = book.page("summary")
        summary.heading(["Status", "Results"])
        for status in STATUSES:
            summary.add([status, counts[status]])
        summary.add([])
        for stamp in filter(None, rulebooks):
            caution = INVENTED_NOTICE if stamp.invented else None
            summary.add([f"Rulebook {stamp.name}", stamp.digest, caution])
        for notice in about.notices:
            summary.add([notice.message])
        for section in about.summary:
            if section.name is None:
                _add_section(summary, section)
                continue
            headings, *rows = list_rows(section)
            sheet = book.table(section.name, [str(heading) for heading in headings])
            for cells_of_row in rows:
                sheet.add(cells_of_row)


def _sheet_name(result: Result) -> str:
    name = "".join(c for c in result.kind or "files" if c.isalnum() or c == "_")[:16]
    return f"{name} (confidential)"[:_LONGEST_SHEET_NAME] if result.confidential else name


def _finding_rows(result: Result) -> Iterator[list[Cell]]:
    if result.confidential:
        return
    subject: list[Cell] = [result.check, result.kind, result.id]
    for code, rule, severity, message, evidence in result.findings:
        quotes = " | ".join(item.quote for item in evidence)
        yield [*subject, severity, code, rule, message, places(evidence, with_file=True), quotes]
    for other in result.alternatives:
        note = other.question.note if other.question else None
        where = places(other.question.evidence if other.question else (), with_file=True)
        message = f"{other.meaning}: {changes(result, other)}"
        yield [*subject, "undecided", "open_question", None, message, where, note]


def _add_worksheet(sheet: "_Sheet", result: Result) -> None:
    if result.confidential:
        return
    sheet.add([f"{title_of(result)}: {result.headline}"], style="title")
    sheet.heading(["Figure", "Value", "Working", "Source"])
    cells = flat_row(result)[len(BEFORE_FIELDS) :]
    for name, cell in zip(result.fields, cells, strict=False):
        source = places(result.evidence.get(name, ()), with_file=True)
        sheet.add([label(name), cell, result.working.get(name), source])
    for section in result.sections:
        _add_section(sheet, section)
    sheet.add([])


def _add_section(sheet: "_Sheet", section: Section) -> None:
    sheet.add([])
    sheet.add([section.title], style="bold")
    cited = any(row.evidence for row in section.rows)
    sheet.heading([*section.columns, *["Source"] * cited])
    for row in section.rows:
        sheet.add([*row.cells, places(row.evidence, with_file=True)])
    if section.note:
        sheet.add([section.note])


class _Book:
    """A workbook that is being written, with its cell styles."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        # A zip that fails half-way stays open, and complains when it is collected.
        self._zipped = io.BytesIO()
        self.workbook: Any = xlsxwriter.Workbook(
            self._zipped, {"constant_memory": True, "use_zip64": True}
        )
        self._formats: dict[str, Any] = {}
        self.style("title", bold=True, font_size=13)
        self.style("bold", bold=True)
        self.style("heading", bold=True, bg_color="#E8ECF1", bottom=1)
        self._sheets: list[_Sheet] = []

    def __enter__(self) -> "_Book":
        return self

    def __exit__(self, *_: object) -> None:
        for sheet in self._sheets:
            sheet.finish()
        try:
            self.workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error
        self._stream.write(self._zipped.getvalue())

    def style(self, name: str, **properties: object) -> Any:
        if name not in self._formats:
            self._formats[name] = self.workbook.add_format(properties)
        return self._formats[name]

    def table(self, name: str, headings: Sequence[str]) -> "_Sheet":
        self._sheets.append(_Sheet(self, name, headings))
        return self._sheets[-1]

    def page(self, name: str) -> "_Sheet":
        return self.table(name, ())


class _Sheet:
    """A sheet that is written row by row, and goes on to another when it is full.

    Text is only ever written as text.
    """

    def __init__(self, book: _Book, name: str, headings: Sequence[str]) -> None:
        self.headings = headings
        self._book, self._name = book, name
        self._begin()

    def heading(self, cells: Sequence[Cell]) -> None:
        self.add(cells, style="heading")

    def add(self, cells: Sequence[Cell], style: str | None = None) -> None:
        if self._row == _MOST_ROWS:
            self.finish()
            self._begin()
        for column, cell in enumerate(cells):
            self._write(column, cell, self._book.style(style) if style else None)
        self._row += 1

    def finish(self) -> None:
        if not self.headings:
            return
        self._sheet.autofilter(0, 0, self._row - 1, len(self.headings) - 1)
        if "status" in self.headings:
            column = self.headings.index("status")
            for status, colour in _COLOURS.items():
                look = self._book.style(status, bg_color=colour)
                rule = {"type": "cell", "criteria": "==", "value": f'"{status}"', "format": look}
                self._sheet.conditional_format(1, column, self._row, column, rule)

    def _begin(self) -> None:
        # A list may have the name of a kind of result, too.
        names = chain([self._name], (f"{self._name[:27]} {part}" for part in count(2)))
        workbook = self._book.workbook
        self._sheet = workbook.add_worksheet(
            next(filterfalse(workbook.get_worksheet_by_name, names))
        )
        self._sheet.set_landscape()
        self._sheet.fit_to_pages(1, 0)
        self._row = 0
        if not self.headings:
            self._sheet.set_column(0, 0, 34)
            self._sheet.set_column(1, 8, 26)
            return
        for column, heading in enumerate(self.headings):
            self._sheet.set_column(column, column, _WIDE.get(heading, max(len(heading) + 4, 13)))
        self._sheet.freeze_panes(1, 3)
        self.heading(self.headings)

    def _write(self, column: int, cell: Cell, style: Any) -> None:
        sheet, row = self._sheet, self._row
        if isinstance(cell, str):
            if cell:
                # XlsxWriter would take text between these tags for its own markup.
                text = safe(cell)[: _MOST_CHARACTERS - 1]
                sheet.write_string(row, column, text + " " * text.startswith("<r>"), style)
        elif isinstance(cell, bool):
            sheet.write_boolean(row, column, cell)
        elif isinstance(cell, Decimal):
            decimals = len(f"{cell:f}".partition(".")[2])
            shape = f"#,##0.{'0' * decimals}".rstrip(".")
            sheet.write_number(row, column, cell, self._book.style(shape, num_format=shape))
        elif isinstance(cell, date):
            sheet.write_datetime(
                row, column, cell, self._book.style("date", num_format="yyyy-mm-dd")
            )
        elif cell is not None:
            sheet.write_number(row, column, cell)
