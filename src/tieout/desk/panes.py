"""The source side of a case: text lines, table rows or pages, with each quotation marked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from tieout.core.evidence import Box, Evidence, file_name, place_of
from tieout.core.masking import mask_long_numbers, mask_text
from tieout.core.results import Result
from tieout.desk.originals import StoredOriginals, is_safe_to_open
from tieout.intake.pages import PagedDocument
from tieout.pipeline.views import LineView, line_view
from tieout.report.display import all_evidence
from tieout.tables import Document

_WHOLE_TEXT_LINES = 400
_LINES_AROUND = 3
_OPENING_LINES = 40
_LINE_CHARACTERS = 600
_COLUMNS_IN_SIGHT = 6
_UNCITED_PAGES = 3
_UNCITED_FILES = 3


class PaneRow(NamedTuple):
    """A line or table row of a source."""

    number: int | None
    cells: Sequence[str]
    mark: str | None = None
    """The id of the quotation that it holds, if any."""
    after_gap: bool = False
    """Whether rows just before it are left out."""


class Picture(NamedTuple):
    """A page of a source, with the boxes that are marked on it."""

    page: int
    width: int
    height: int
    boxes: Sequence[tuple[str, Box, str]]
    """The id, place and text of each quotation on the page."""


class Pane(NamedTuple):
    """One source as a case shows it."""

    source: str
    title: str
    kind: Literal["text", "table", "page"]
    lines: Sequence[PaneRow] = ()
    headings: Sequence[str] = ()
    picture: Picture | None = None
    remark: str = ""

    @property
    def is_one_wide_row(self) -> bool:
        """Whether it is a single table row, too wide to be seen unless it is shown as a list."""
        return len(self.lines) == 1 and len(self.headings) > _COLUMNS_IN_SIGHT


class Panes:
    """The panes of one result, and the marks that tie its figures to them."""

    def __init__(self, result: Result, batch: int, originals: StoredOriginals) -> None:
        self._result = result
        self._marks: dict[object, str] = {}
        by_source: dict[str, list[Evidence]] = {source: [] for source in result.sources}
        for evidence in all_evidence(result) or _places_of_error(result):
            by_source.setdefault(evidence.source, []).append(evidence)
        self.panes: list[Pane] = []
        cited = [source for source in by_source if by_source[source]]
        for source in cited or result.sources[:_UNCITED_FILES]:
            documents = originals.documents(batch, source) if is_safe_to_open(result) else []
            self.panes += self._of_file(source, documents, by_source[source])

    def marks(self, cited: Iterable[Evidence]) -> str:
        """The ids of these quotations in the panes, separated by spaces for an HTML attribute."""
        return " ".join(dict.fromkeys(map(self._mark, cited)))

    def _mark(self, evidence: Evidence) -> str:
        return self._marks.setdefault(evidence.spot, f"quote-{len(self._marks)}")

    def _of_file(
        self, source: str, documents: Sequence[Document], cited: Sequence[Evidence]
    ) -> Iterator[Pane]:
        unshown = list(cited)
        for document in documents:
            if isinstance(document, PagedDocument):
                yield from self._pages(document, cited)
                unshown = [evidence for evidence in unshown if evidence.box is None]
                continue
            view = line_view(document)
            own = [
                e for e in cited if e.sheet == view.sheet and 0 < (e.line or 0) <= len(view.lines)
            ]
            if own or not cited:
                yield self._lines(source, view, own)
                unshown = [evidence for evidence in unshown if evidence not in own]
        if quoted := {self._mark(e): e for e in unshown if e.quote}:
            lines = [PaneRow(e.line, [e.quote], mark) for mark, e in quoted.items()]
            yield Pane(source, file_name(source), "text", lines, remark="Quotations")

    def _pages(self, document: PagedDocument, cited: Sequence[Evidence]) -> Iterator[Pane]:
        wanted = {evidence.page for evidence in cited} or range(1, _UNCITED_PAGES + 1)
        # A page with no words read cannot be masked, so it is not shown.
        for page in (page for page in document.pages if page.number in wanted and page.words):
            on_page = {self._mark(e): e for e in cited if e.page == page.number}
            boxes = [(mark, e.box, e.quote) for mark, e in on_page.items() if e.box]
            picture = Picture(page.number, round(page.width), round(page.height), boxes)
            remark = f"Page {page.number} of {len(document.pages)}" + ", read by OCR" * page.ocr
            yield Pane(
                document.source, file_name(document.source), "page", picture=picture, remark=remark
            )

    def _lines(self, source: str, view: LineView, cited: Sequence[Evidence]) -> Pane:
        title, table = place_of(file_name(source), sheet=view.sheet), view.table
        marked = {evidence.line: evidence for evidence in cited if evidence.line}
        numbers = _numbers_shown(view, marked)
        lines = [
            PaneRow(
                number,
                [self._guarded(mask_text(cell)) for cell in table.secrets.cells(number)]
                if table
                else [self._text(view, number, marked.get(number))],
                self._mark(marked[number]) if number in marked else None,
                after_gap=number > before + 1,
            )
            for before, number in zip([*numbers[:1], *numbers], numbers, strict=False)
        ]
        total = len(view.lines) - (table.grid.heading_lines.stop - 1 if table else 0)
        remark = f"{len(lines):,} of {total:,} {'rows' if table else 'lines'}"
        if table:
            if len(numbers) == 1:
                remark = f"{'Row' if view.sheet else 'Line'} {numbers[0]:,}"
            return Pane(source, title, "table", lines, table.headings, remark=remark)
        return Pane(source, title, "text", lines, remark=remark if len(lines) < total else "")

    def _text(self, view: LineView, number: int, quoted: Evidence | None) -> str:
        if quoted and quoted.quote and len(view.lines[number - 1]) > _LINE_CHARACTERS:
            return quoted.quote
        text = self._guarded(view.line(number).expandtabs())
        return text if len(text) <= _LINE_CHARACTERS else f"{text[:_LINE_CHARACTERS]}…"

    def _guarded(self, text: str) -> str:
        """Masks every long number if the file was not understood, since any could be secret."""
        understood = self._result.status not in ("unreadable", "skipped")
        return text if understood else mask_long_numbers(text)


def _numbers_shown(view: LineView, marked: Iterable[int]) -> list[int]:
    """The numbers of the lines to show.

    A table shows only the cited rows, since the rest are other people's.
    """
    last, cited = len(view.lines), sorted(marked)
    if view.table:
        first = view.table.grid.heading_lines.stop
        return cited or list(range(first, min(first + _LINES_AROUND, last + 1)))
    if last <= _WHOLE_TEXT_LINES:
        return list(range(1, last + 1))
    near = {n for line in cited for n in range(line - _LINES_AROUND, line + _LINES_AROUND + 1)}
    return sorted(n for n in near or range(1, _OPENING_LINES + 1) if 1 <= n <= last)


def _places_of_error(result: Result) -> list[Evidence]:
    """The line that a result's error names, read back from the way `place_of` writes it."""
    for source in result.sources:
        place = rf"{re.escape(source)}(?:, sheet (.+?))?, (?:line|row) (\d+):"
        if found := re.match(place, result.error or ""):
            return [Evidence(source, int(found[2]), "", sheet=found[1])]
    return []
