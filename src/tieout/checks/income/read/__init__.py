"""Reads pay stubs and W-2s of any layout, by position, vocabulary and their own arithmetic.

`grid` cuts a page into cells, with the help of `phrases` and `terms`, and `callouts` takes out a
guide's marks. `tables` finds headings and titles, `labelling`, `columns` and `boxes` make lines of
the numbers, and `sorting` files them. `figures` chooses among their readings by what adds up.
`stubs` and `w2` make the records.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from tieout.checks.contract import Context
from tieout.checks.income.read.stubs import Sheets, sheets_of
from tieout.checks.income.read.terms import vocabulary_of
from tieout.checks.income.read.w2 import read_w2
from tieout.checks.income.records import W2, Stub
from tieout.core.errors import Unreadable
from tieout.core.evidence import place_of
from tieout.intake import ocr
from tieout.intake.pages import PagedDocument
from tieout.intake.text import TextDocument
from tieout.layout.building import page_grid, text_grid
from tieout.layout.grid import Grid

_ABOUT_PAY = re.compile(r"gross|net ?pay|earning|wage|deduction|take.?home|pay ?(date|period|stub)")
_NET = re.compile(r"\b(net|take.home|check amount|amount paid)\b", re.IGNORECASE)
_ENDS_MID_AMOUNT = re.compile(
    r"\.\d\d\b.*\n.*\bnet\b[^\d\n]*(\d+|\d+,\d{0,3}|[\d,]+\.\d?)?\Z", re.IGNORECASE
)
_MOST_LINES = 20_000
_MOST_WORDS_ON_A_PAGE = 5_000


def read_papers(document: PagedDocument | TextDocument, context: Context) -> list[Stub | W2]:
    """The stubs and W-2s in a document, in page order; none if it is another kind of paper."""
    grids = _grids(document)
    forms = {grid: form for grid in grids if (form := read_w2(grid))}
    found = sheets_of([grid for grid in grids if grid not in forms], context)
    papers: list[Stub | W2] = [*forms.values()]
    damage = []
    for sheets in found:
        if error := _damage_to(sheets):
            damage.append(error)
        elif sheets.is_stub:
            papers.append(sheets.stub)
    if damage:
        stubs = [paper for paper in papers if isinstance(paper, Stub)]
        # One bad page of a PDF does not cost the others, as half of a text file must.
        if not stubs or isinstance(document, TextDocument):
            raise damage[0]
        papers = _noting(damage[0], papers)
    if isinstance(document, PagedDocument):
        papers = _minding_unread_pages(papers, document)
    # A check's voucher, like a W-2, is printed two or three times over.
    distinct: dict[object, Stub | W2] = {}
    for paper in sorted(papers, key=lambda paper: paper.pages):
        distinct.setdefault(_identity(paper), paper)
    return list(distinct.values())


def _grids(document: PagedDocument | TextDocument) -> list[Grid]:
    if isinstance(document, TextDocument):
        ours = len(document.lines) <= _MOST_LINES and _is_about_pay(document.lines)
        return [text_grid(document, vocabulary_of("stub"))] if ours else []
    return [
        page_grid(document.source, page, vocabulary_of("stub"))
        for page in document.pages
        if len(page.words) <= _MOST_WORDS_ON_A_PAGE
        and _is_about_pay(word.text for word in page.words)
    ]


def _is_about_pay(texts: Iterable[str]) -> bool:
    return _ABOUT_PAY.search(" ".join(texts).lower()) is not None


def _damage_to(sheets: Sheets) -> Unreadable | None:
    stub = sheets.stub
    place = place_of(stub.source, page=stub.pages[0] if stub.pages else None)
    has_figures = stub.gross.current or stub.gross.ytd or stub.net.current or stub.earnings
    if not has_figures and sheets.signs >= 3:
        cause = "it is a pay stub, but none of its earnings or totals can be read"
        return Unreadable(place, cause, "Get a clearer copy, or the PDF from the payroll site")
    if not stub.pages and (sheets.is_stub or (sheets.titled and sheets.signs >= 3)):
        text = "\n".join(sheets.grids[0].texts.values()).rstrip()
        if not (stub.net.current or _NET.search(text)) or _ENDS_MID_AMOUNT.search(text):
            cause = "it is a pay stub that seems to be cut off, before the end of its net pay"
            return Unreadable(place, cause, "Save or export the whole stub again")
    return None


def _minding_unread_pages(papers: list[Stub | W2], document: PagedDocument) -> list[Stub | W2]:
    """A few pictures in a manual are no loss. Scans behind a cover sheet may be the stubs."""
    unread = [page.number for page in document.pages if page.unread]
    if not unread:
        return papers
    missing = ocr.not_installed(place_of(document.source, page=unread[0]))
    if not papers and len(unread) * 4 > len(document.pages):
        raise missing
    return _noting(missing, papers)


def _noting(loss: Unreadable, papers: list[Stub | W2]) -> list[Stub | W2]:
    return [replace(paper, doubts={**paper.doubts, "pages": str(loss)}) for paper in papers]


def _identity(paper: Stub | W2) -> tuple[object, ...]:
    if isinstance(paper, W2):
        values: tuple[object, ...] = (paper.year, paper.wages, paper.medicare_wages)
    else:
        values = (paper.employee_name, paper.period_end, paper.pay_date, *paper.gross, *paper.net)
    return tuple(value[0] if isinstance(value, tuple) else None for value in values)
