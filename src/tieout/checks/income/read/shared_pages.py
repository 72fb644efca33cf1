"""Parts a verification from a stub where a text runs them together with no form feed."""

import re
from collections.abc import Iterator, Sequence

from tieout.checks.contract import Context
from tieout.checks.income.read import verification_pages
from tieout.checks.income.read.stubs import stub_pages_of
from tieout.checks.income.read.terms import vocabulary_of
from tieout.checks.income.read.verifications import read_verifications
from tieout.checks.income.records import Stub, Verification
from tieout.core.words import fold
from tieout.intake.amounts import WITH_CENTS
from tieout.layout.building import TextPage, text_grid
from tieout.layout.grid import PageGrid

_OF_A_STUB = re.compile(
    r"medicare|fica|oasdi|\bnet(\b|_)|take.home|withh|deduct|\btax|(pay|earn)\w* ?(stub|stat)",
    re.IGNORECASE,
)
_TAX_ON_A_LINE = re.compile(r"(medicare|fica|oasdi|net pay).*\d\.\d\d", re.IGNORECASE)
_CLOSES_A_REPORT = re.compile(r"verif|signature|sincerely|regards", re.IGNORECASE)
_ROWS_OF_A_HEAD = 2
_A_HEAD = 3
"""What a name or title at the top of a stub that comes second counts for, in fields read."""
_MOST_LINES = 400
_MOST_CUTS = 30


def papers_on(page: TextPage, context: Context) -> list[TextPage]:
    """The page, or its parts: it is cut where most can be read of a whole paper on each side."""
    if len(page.lines) > _MOST_LINES or page.document.sheet or not _may_hold_both(page):
        return [page]
    best: tuple[tuple[int, int], TextPage, TextPage] | None = None
    for at in list(_starts(page.lines))[:_MOST_CUTS]:
        upper = page._replace(lines=page.lines[:at])
        lower = page._replace(start=page.start + at, lines=page.lines[at:])
        read = max(_fields_read(upper, lower, context), _fields_read(lower, upper, context))
        merit = (read, _blank_lines_before(page.lines, at))
        if read and (best is None or merit > best[0]):
            best = (merit, upper, lower)
    return [part for side in best[1:] for part in papers_on(side, context)] if best else [page]


def _may_hold_both(page: TextPage) -> bool:
    text = page.text
    if not (verification_pages.may_be_verification(text) and _OF_A_STUB.search(text)):
        return False
    return verification_pages.may_hold_verification(text_grid(page, vocabulary_of("verification")))


def _starts(lines: Sequence[str]) -> Iterator[int]:
    """Where a paper could start: after a blank line, or else after the last of some amounts."""
    printed = [at for at in range(1, len(lines)) if lines[at].strip()]
    yield from (at for at in printed if not lines[at - 1].strip())
    has_amount = WITH_CENTS.search
    yield from (at for at in printed if has_amount(lines[at - 1]) and not has_amount(lines[at]))


def _blank_lines_before(lines: Sequence[str], at: int) -> int:
    return next((n for n, line in enumerate(reversed(lines[:at])) if line.strip()), 0)


def _fields_read(report: TextPage, slip: TextPage, context: Context) -> int:
    """A score for reading `report` as a verification and `slip` as a stub: about the fields read.

    It is zero unless each stands by itself. A report's list of the last pay, or a stub's list of
    earlier years, does not name the parties again, and has no title.
    """
    if not verification_pages.may_be_verification(report.text):
        return 0
    grid = text_grid(report, vocabulary_of("verification"))
    if not (verification_pages.opens_verification(grid) and verification_pages.has_a_job(grid)):
        return 0
    papers = read_verifications([grid], context.conventions.day_first)
    if not (papers[0].employee_name or verification_pages.is_headed(grid)):
        return 0
    slip_grid = text_grid(slip, vocabulary_of("stub"))
    found = stub_pages_of([slip_grid], context)
    is_apart = slip.start < report.start or _names_a_party(" ".join(slip.lines), papers[0])
    stubs = [
        pages.stub
        for pages in found
        if pages.is_stub and (pages.is_taxed or pages.titled or pages.stub.net.current)
        if is_apart or pages.titled or pages.stub.employee_name or pages.stub.employer_name
    ]
    # With only a net pay to show, it may be this report's last table and the next report's names.
    is_plain = any(pages.is_taxed or pages.titled for pages in found)
    if not stubs or (not is_plain and _has_a_reports_title(slip)):
        return 0
    fields = sum(map(_stated_on_verification, papers)) + sum(map(_stated_on_stub, stubs))
    strays = sum(_TAX_ON_A_LINE.search(line) is not None for line in report.lines)
    strays += sum(_CLOSES_A_REPORT.search(line) is not None for line in slip.lines)
    if slip.start > report.start:
        fields += _A_HEAD * _opens_with_a_name_or_title(slip_grid, papers[0])
    return max(1, fields + _names_in_common(papers[0], stubs[0]) - strays)


def _has_a_reports_title(page: TextPage) -> bool:
    return any(verification_pages.titles(text_grid(page, vocabulary_of("verification"))))


def _opens_with_a_name_or_title(grid: PageGrid, paper: Verification) -> bool:
    head = (cell for row in grid.rows[:_ROWS_OF_A_HEAD] for cell in row)
    return any(cell.meaning.fact == "title" or _names_a_party(cell.text, paper) for cell in head)


def _names_a_party(text: str, paper: Verification) -> bool:
    names = filter(None, (paper.employee_name, paper.employer_name))
    return any(fold(name.value) in fold(text) for name in names)


def _stated_on_verification(paper: Verification) -> int:
    """How many fields it gives. A year to date alone counts for little: it may be the stub's."""
    details = (paper.employee_name, paper.employer_name, paper.as_of, paper.hire_date, paper.rate)
    years = (1 + len(row.pay) * bool(row.year or row.years_back) for row in paper.years)
    return sum(map(bool, details)) + sum(years)


def _stated_on_stub(stub: Stub) -> int:
    names, dates = (stub.employee_name, stub.employer_name), (stub.period_end, stub.pay_date)
    stated = (*names, *dates, stub.period_start, stub.frequency, *stub.gross, *stub.net)
    return sum(map(bool, (*stated, stub.ytd_of("base"), stub.earnings))) - len(stub.doubts)


def _names_in_common(paper: Verification, stub: Stub) -> int:
    pairs = ((paper.employee_name, stub.employee_name), (paper.employer_name, stub.employer_name))
    return sum(fold(one.value) == fold(other.value) for one, other in pairs if one and other)
