"""Splits a document into its income papers, page by page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tieout.checks.contract import Context
from tieout.checks.income.read import verification_pages, verifications, w2
from tieout.checks.income.read.other_income import kind_of_income, read_other_income
from tieout.checks.income.read.shared_pages import papers_on
from tieout.checks.income.read.stubs import (
    MOST_ROWS,
    TAX_ON_WAGES,
    StubPages,
    stub_in_parts,
    stub_pages_of,
)
from tieout.checks.income.read.terms import PaperKind, vocabulary_of
from tieout.checks.income.records import W2, Cited, IncomePaper, OtherIncome, Stub, Verification
from tieout.core.errors import Unreadable
from tieout.core.evidence import place_of
from tieout.intake import ocr
from tieout.intake.pages import Page, PagedDocument, rows_of
from tieout.intake.text import TextDocument
from tieout.layout.building import TextPage, is_comma_separated, page_grid, text_grid, text_pages
from tieout.layout.grid import PageGrid

_ABOUT_PAY = re.compile(
    r"gross|net ?pay|earn(ing|ed)|wage|deduction|medicare|take.?home|pay ?(date|period|stub|slip)",
    re.IGNORECASE,
)
_OF_A_STUB = [
    re.compile(rf"\b({label})\b[^\d\n]{{0,60}}[\d,]+\.\d\d\b", re.IGNORECASE)
    for label in ("medicare|fica|oasdi", "net pay|gross")
]
_MOST_LINES = 20_000
_MOST_LINES_IN_A_LETTER = 400
_MOST_WORDS_ON_A_PAGE = 5_000
_CLEARER = "Get a clearer copy, or the PDF from the payroll site"


class _Leaf(NamedTuple):
    """A page of a PDF, a picture or a text, or a sheet."""

    source: str
    content: Page | TextPage
    text: str
    """With one space between its words, and in the order in which they were drawn."""

    @property
    def is_short(self) -> bool:
        return isinstance(self.content, Page) or len(self.content.lines) <= _MOST_LINES_IN_A_LETTER

    def grid(self, paper: PaperKind) -> PageGrid:
        if isinstance(self.content, Page):
            return page_grid(self.source, self.content, vocabulary_of(paper))
        return text_grid(self.content, vocabulary_of(paper))


def read_papers(document: PagedDocument | TextDocument, context: Context) -> list[IncomePaper]:
    """The income papers in a document, in page order; none if it is another kind of paper."""
    forms, reports, rest = _by_kind_of_paper(_leaves(document, context), context)
    found: list[IncomePaper | Unreadable] = [_whole_w2(w2.read_w2(grid)) for grid in forms]
    for report in reports:
        papers = verifications.read_verifications(report, context.conventions.day_first)
        found += [paper for paper in papers if _says_something(paper)] or [_blank(papers[0])]
    found += _stubs_and_others(rest, context)
    found += (_run_together(leaf) for leaf in rest if w2.is_beside_a_stub(leaf.text))
    papers_read = [paper for paper in found if not isinstance(paper, Unreadable)]
    losses = [loss for loss in found if isinstance(loss, Unreadable)]
    losses += (
        _too_long(document.source, page)
        for page in pages_left(document, papers_read)
        if _hides_a_stub(page)
    )
    # One bad page of a PDF does not cost the others, as half of a text file must.
    if losses and (not papers_read or isinstance(document, TextDocument)):
        raise losses[0]
    if isinstance(document, PagedDocument):
        unread = (page.number for page in document.pages if page.unread)
        losses += [ocr.illegible(place_of(document.source, page=number)) for number in unread]
    # A check's voucher, like a W-2, is printed two or three times over.
    distinct: dict[object, IncomePaper] = {}
    for paper in sorted(papers_read, key=lambda paper: paper.pages):
        first = distinct.setdefault(_identity(paper), paper)
        distinct[_identity(paper)] = replace(
            first, pages=tuple(sorted({*first.pages, *paper.pages}))
        )
    return [_noting(losses, paper) for paper in distinct.values()]


def pages_left(
    document: PagedDocument | TextDocument, papers: Sequence[IncomePaper]
) -> list[Page | TextPage]:
    """The pages that are not blank and hold none of these papers."""
    read = {page for paper in papers for page in paper.pages or (1,)}
    pages = document.pages if isinstance(document, PagedDocument) else text_pages(document)
    return [page for page in pages if not (page.number in read or page.is_blank)]


def read_stub_in_parts(sheets: Sequence[TextDocument], context: Context) -> Stub | None:
    """The one stub whose details, earnings and taxes have a sheet each."""
    if not any(TAX_ON_WAGES.search(line) for sheet in sheets for line in sheet.lines):
        return None
    forms, reports, rest = _by_kind_of_paper(
        (leaf for sheet in sheets for leaf in _leaves(sheet, context)), context
    )
    if forms or reports or any(kind_of_income(leaf.text) for leaf in rest):
        return None
    return stub_in_parts([leaf.grid("stub") for leaf in rest], context)


def _leaves(document: PagedDocument | TextDocument, context: Context) -> Iterator[_Leaf]:
    if isinstance(document, TextDocument):
        pages = text_pages(document) if len(document.lines) <= _MOST_LINES else ()
        for part in (part for page in pages for part in papers_on(page, context)):
            if text := part.text:
                # Any other list of gross and net amounts is left to the tables.
                is_csv = TAX_ON_WAGES.search(text) and is_comma_separated(part.lines)
                yield _Leaf(document.source, part._replace(is_csv=bool(is_csv)), text)
        return
    for page in document.pages:
        if 0 < len(page.words) <= _MOST_WORDS_ON_A_PAGE:
            yield _Leaf(document.source, page, " ".join(word.text for word in page.words))


def _by_kind_of_paper(
    leaves: Iterator[_Leaf], context: Context
) -> tuple[list[PageGrid], list[list[PageGrid]], list[_Leaf]]:
    """The W-2s, the runs of pages that are verifications, and the rest."""
    forms: list[PageGrid] = []
    reports: list[list[PageGrid]] = []
    rest: list[_Leaf] = []
    in_report = False
    for leaf in leaves:
        if w2.MENTION.search(leaf.text) and w2.is_w2(form := leaf.grid("w2")):
            forms.append(form)
            in_report = False
            continue
        if leaf.is_short and (in_report or verification_pages.may_be_verification(leaf.text)):
            grid = leaf.grid("verification")
            opens = verification_pages.opens_verification(grid)
            belongs = opens or (in_report and verification_pages.continues_verification(grid))
            if belongs and not _is_a_stub_after_all(leaf, grid, context):
                reports += [] if in_report else [[]]
                reports[-1].append(grid)
                in_report = True
                continue
        rest.append(leaf)
        in_report = False
    return forms, reports, rest


def _is_a_stub_after_all(leaf: _Leaf, grid: PageGrid, context: Context) -> bool:
    """Whether a page that looks like a verification withholds tax, and so is a stub."""
    if verification_pages.is_headed(grid) or not TAX_ON_WAGES.search(leaf.text):
        return False
    # A vendor may list the last pay's taxes beside its table of years.
    return any(
        pages.is_stub
        and pages.is_taxed
        and (pages.titled or not verification_pages.has_years(grid))
        for pages in stub_pages_of([leaf.grid("stub")], context)
    )


def _stubs_and_others(leaves: list[_Leaf], context: Context) -> Iterator[IncomePaper | Unreadable]:
    found = stub_pages_of(
        [leaf.grid("stub") for leaf in leaves if _ABOUT_PAY.search(leaf.text)], context
    )
    wages = {number for pages in found if pages.is_for_work for number in pages.page_numbers}
    others = set()
    for leaf in leaves:
        may_be_other = leaf.is_short and leaf.content.number not in wages
        if may_be_other and (kind := kind_of_income(_in_reading_order(leaf))):
            others.add(leaf.content.number)
            yield read_other_income(leaf.grid("stub"), kind)
    for pages in found:
        if others.isdisjoint(pages.page_numbers):
            yield from _stub_or_damage(pages)


def _in_reading_order(leaf: _Leaf) -> str:
    """The page's text twice: as drawn and by rows, since a phrase may run either way."""
    if not isinstance(leaf.content, Page):
        return leaf.text
    return " ".join([leaf.text, *(word.text for row in rows_of(leaf.content) for word in row)])


def _stub_or_damage(pages: StubPages) -> Iterator[Stub | Unreadable]:
    """The stub on these pages, or why it cannot be read. Nothing if they hold no stub."""
    if pages.is_cut_off:
        cause = "it is a pay stub that seems to be cut off, before the end of its net pay"
        yield Unreadable(_place(pages.stub), cause, "Save or export the whole stub again")
    elif pages.is_illegible:
        cause = "it is a pay stub, but its earnings and totals cannot be read"
        yield Unreadable(_place(pages.stub), cause, _CLEARER)
    elif pages.is_stub and pages.may_be_cut_off:
        why = "it stops among the deductions, with no total of them and no net pay"
        yield replace(pages.stub, doubts={**pages.stub.doubts, "cut_off": why})
    elif pages.is_stub:
        yield pages.stub


def _place(paper: IncomePaper) -> str:
    return place_of(paper.source, page=paper.pages[0] if paper.pages else None)


def _whole_w2(form: W2) -> W2 | Unreadable:
    has_wages = form.wages or form.medicare_wages or form.social_security_wages
    if has_wages or form.doubts or form.corrects:
        return form
    return Unreadable(_place(form), "it is a W-2, but none of its wages can be read", _CLEARER)


def _run_together(leaf: _Leaf) -> Unreadable:
    page = leaf.content.number if isinstance(leaf.content, Page) else None
    return Unreadable(
        place_of(leaf.source, page=page),
        "it has a W-2 and a pay stub run together, and their figures cannot be told apart",
        "Save each in a file, or on a page, of its own",
    )


def _hides_a_stub(page: Page | TextPage) -> bool:
    """Whether the page was too long to be read, and gives pay and its tax as a stub does."""
    if isinstance(page, Page):
        is_long = len(page.words) > _MOST_WORDS_ON_A_PAGE
        text = " ".join(word.text for word in page.words)
    else:
        is_long = len(page.lines) > MOST_ROWS or len(page.document.lines) > _MOST_LINES
        text = "\n".join(page.lines[:_MOST_LINES])
    return is_long and all(amount.search(text) for amount in _OF_A_STUB)


def _too_long(source: str, page: Page | TextPage) -> Unreadable:
    return Unreadable(
        place_of(source, page=page.number if isinstance(page, Page) else None),
        "it seems to hold a pay stub, among too much other text to be read",
        "Save each stub in a file of its own",
    )


def _says_something(paper: Verification) -> bool:
    return bool(paper.years or paper.rate or paper.hire_date or paper.status or paper.doubts)


def _blank(paper: Verification) -> Unreadable:
    return Unreadable(
        _place(paper),
        "it is a verification of employment, but no date of hire or pay can be read on it",
        "Get the copy that the employer filled in. Handwriting is not read",
    )


def _noting(losses: list[Unreadable], paper: IncomePaper) -> IncomePaper:
    """The paper with a doubt that tells of the file's unread pages, if there are any."""
    if not losses:
        return paper
    return replace(paper, doubts={**paper.doubts, "pages": " ".join(map(str, losses))})


def _identity(paper: IncomePaper) -> tuple[object, ...]:
    """What two printings of one paper have in common."""
    values: tuple[Cited[Any] | None, ...]
    if isinstance(paper, OtherIncome):
        return (paper.paper, paper.employee_name and paper.employee_name.value)
    if isinstance(paper, Verification):
        return (paper.pages, paper.employee_name, paper.employer_name, paper.as_of)
    if isinstance(paper, W2):
        values = (paper.employee_name, paper.year, paper.wages, paper.medicare_wages)
    else:
        values = (paper.employee_name, paper.period_end, paper.pay_date, *paper.gross, *paper.net)
    marks = paper.corrects if isinstance(paper, W2) else paper.void is None
    return (marks, *(value and value.value for value in values))
