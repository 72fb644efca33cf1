"""A source as a reviewer may see it, with tax ids and account numbers masked."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.checks import all_checks
from tieout.core.evidence import Box, Evidence
from tieout.core.masking import mask_text
from tieout.intake.pages import PagedDocument, rows_of
from tieout.intake.text import TextDocument
from tieout.intake.xml import XmlDocument
from tieout.tables import Document, Table


class LineView(NamedTuple):
    """The lines of a text, XML file or table. Each is masked only when it is asked for."""

    lines: Sequence[str]
    sheet: str | None = None
    table: Table | None = None

    def line(self, number: int) -> str:
        return mask_text(self.table.secrets.line(number) if self.table else self.lines[number - 1])


def line_view(document: TextDocument | Table | XmlDocument) -> LineView:
    if isinstance(document, Table):
        return LineView(document.document.lines, document.document.sheet, document)
    if isinstance(document, XmlDocument):
        return LineView(document.lines)
    for check in all_checks().values():
        document = check.masked(document)
    return LineView(document.lines, document.sheet)


def lines_of(document: Document) -> Iterator[Evidence]:
    """Every line that holds text, masked."""
    if isinstance(document, PagedDocument):
        for page in document.pages:
            for number, words in enumerate(rows_of(page), 1):
                lefts, tops, rights, bottoms = zip(*(word.box for word in words), strict=True)
                box = Box(min(lefts), min(tops), max(rights), max(bottoms))
                quote = mask_text(" ".join(word.text for word in words))
                yield Evidence(document.source, number, quote, page.number, box)
        return
    view = line_view(document)
    for number in range(1, len(view.lines) + 1):
        if text := view.line(number).strip():
            yield Evidence(document.source, number, text, sheet=view.sheet)
