"""Tells stubs from other pages, parts those that share a page, and joins those that take two."""

import re
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from tieout.checks.contract import Context
from tieout.checks.income.read.boxes import box_lines
from tieout.checks.income.read.callouts import without_callouts
from tieout.checks.income.read.details import with_details
from tieout.checks.income.read.figures import with_figures
from tieout.checks.income.read.frequencies import with_frequency
from tieout.checks.income.read.labelling import stub_lines
from tieout.checks.income.read.lines import StubLine
from tieout.checks.income.read.marks import with_fiscal_year_read, with_marks
from tieout.checks.income.read.mending import mend_figures
from tieout.checks.income.read.military import is_military, with_fica_wages, without_boxes
from tieout.checks.income.read.parties import with_parties
from tieout.checks.income.read.periods import with_dates
from tieout.checks.income.read.sorting import sort_lines
from tieout.checks.income.records import TAX_CLASSES, WAGES, Stub
from tieout.core.words import fold
from tieout.layout.grid import Cell, PageGrid, text_on
from tieout.layout.outline import Outline
from tieout.layout.vocabulary import Meaning

TAX_ON_WAGES = re.compile(
    r"soc(ial)?\W?sec|medicare|fica|oasdi|\b(fed(eral)?|f[iw]t)\b", re.IGNORECASE
)
_MOST_PAGES = 4
MOST_ROWS = 500
_FEWEST_AMOUNTS = 2
_SOME_SIGNS, _ENOUGH_SIGNS, _MANY_SIGNS = 2, 3, 4
_NET = re.compile(r"\b(net|take.home|check amount|amount paid)\b", re.IGNORECASE)
_WHOLE_ENDING = re.compile(r"(\.\d\d\W?|[a-z]{3}[.!]|[-=*_]{3})\Z")
_ENDS_MID_AMOUNT = re.compile(
    r"\.\d\d\b.*\n.*\bnet\b[^\d\n]*(\d+|\d+,\d{0,3}|[\d,]+\.\d?)?\Z", re.IGNORECASE
)


class StubPages(NamedTuple):
    """Pages that may together be one stub, and what is read from them."""

    grids: list[PageGrid]
    lines: list[StubLine]
    stub: Stub

    @property
    def page_numbers(self) -> list[int]:
        return [grid.page_number for grid in self.grids]

    @property
    def titled(self) -> bool:
        return any(cell.meaning.fact == "title" for grid in self.grids for cell in grid.cells())

    @property
    def has_wages(self) -> bool:
        return any(line.kind in WAGES for line in self.stub.earnings)

    @property
    def is_taxed(self) -> bool:
        return any(line.kind in TAX_CLASSES for line in self.stub.deductions)

    @property
    def is_for_work(self) -> bool:
        """Whether it pays wages. A pension's statement has gross and net pay too."""
        pays_fica = any(line.kind in ("social_security", "fica") for line in self.stub.deductions)
        return self.is_stub and (self.has_wages or self.titled or pays_fica)

    @property
    def signs(self) -> int:
        """How many of the marks of a pay stub it bears."""
        stub = self.stub
        return sum(
            (
                _states(stub, "gross") or stub.gross.ytd is not None,
                _states(stub, "net"),
                self.has_wages,
                self.is_taxed,
                _is_dated(stub),
                self.titled,
            )
        )

    @property
    def is_stub(self) -> bool:
        """Whether it has enough marks of a stub. A budget or an employer's letter has some."""
        stub = self.stub
        dated = _is_dated(stub) or bool(stub.gross.ytd)
        if _states(stub, "net"):
            return self.signs >= _ENOUGH_SIGNS and (
                dated or self.titled or self.signs >= _MANY_SIGNS
            )
        if self.titled and _is_dated(stub) and (stub.gross.current or stub.gross.ytd):
            return True
        return self.signs >= _MANY_SIGNS and dated and (bool(stub.deductions) or self.titled)

    @property
    def is_illegible(self) -> bool:
        """Whether it is plainly a stub, though its figures cannot be read."""
        stub = self.stub
        has_figures = stub.gross.current or stub.gross.ytd or stub.net.current or stub.earnings
        if has_figures and self.is_stub:
            return False
        amounts = sum(cell.has_cents for line in self.lines for cell in line.numbers)
        is_headed = self.titled and _is_dated(stub) and amounts >= _FEWEST_AMOUNTS
        return is_headed or (not has_figures and self.signs >= _ENOUGH_SIGNS)

    @property
    def is_cut_off(self) -> bool:
        """Whether it is a text file that stops in the middle of a line, or of its net pay."""
        if self.grids[0].page or self.grids[0].sheet:
            return False
        if not (self.is_stub or (self.titled and self.signs >= _ENOUGH_SIGNS)):
            return False
        is_named_last = self.stub.net.current and self.grids[-1].rows[-1][0].kind == "number"
        if _ENDS_MID_AMOUNT.search(self._text) and not is_named_last:
            return True
        if self.stub.net.current or _NET.search(self._text):
            return False
        last = self.grids[-1].rows[-1][-1]
        is_broken = self.grids[-1].ends_mid_line and not _WHOLE_ENDING.search(self._text)
        is_a_heading = last.meaning.is_term and last.meaning.fact != "title"
        return is_broken or is_a_heading or not _states(self.stub, "gross")

    @property
    def may_be_cut_off(self) -> bool:
        """Whether it is a text file whose list of deductions leads to no total and no net pay."""
        stub = self.stub
        if self.grids[0].page or self.grids[0].sheet or stub.net.current or _NET.search(self._text):
            return False
        is_open = stub.deductions and all(line.total != "withheld" for line in self.lines)
        return bool(is_open) and self.grids[-1].rows[-1][-1].kind == "number"

    @property
    def _text(self) -> str:
        return text_on(self.grids).rstrip()


def stub_pages_of(grids: Sequence[PageGrid], context: Context) -> list[StubPages]:
    """Reads each part of each page as a stub, joining a page to the one that it continues."""
    found: list[StubPages] = []
    for grid in grids:
        for part in _parts(_with_payments_read(with_fiscal_year_read(without_callouts(grid)))):
            if len(part.rows) > MOST_ROWS:
                continue
            outline = Outline(part)
            lines = stub_lines(part, outline)
            stub_pages = _read([part], [*lines, *box_lines(part, outline, lines)], context)
            if found and _continues(found[-1], stub_pages):
                earlier = found.pop()
                stub_pages = _read(
                    [*earlier.grids, part], earlier.lines + stub_pages.lines, context
                )
            found.append(stub_pages)
    return found


def stub_in_parts(grids: Sequence[PageGrid], context: Context) -> Stub | None:
    """The stub that the grids make together, unless any two are of different payments."""
    parts = [pages for grid in grids for pages in stub_pages_of([grid], context)]
    if not parts or len(parts) != len(grids) or sum(bool(p.stub.earnings) for p in parts) != 1:
        return None
    if any(not all(_agreements(a.stub, b.stub)) for a, b in combinations(parts, 2)):
        return None
    # A sheet that adds nothing to a whole stub may be another paper.
    if any(p.stub.earnings and p.stub.deductions and _is_dated(p.stub) for p in parts):
        return None
    lines = [line for part in parts for line in part.lines]
    whole = _read([grid for part in parts for grid in part.grids], lines, context)
    return whole.stub if whole.is_stub else None


def _read(grids: list[PageGrid], lines: list[StubLine], context: Context) -> StubPages:
    pages = tuple(dict.fromkeys(page for grid in grids for page in grid.pages))
    ocr, military = any(grid.ocr for grid in grids), is_military(grids)
    lines = without_boxes(lines) if military else lines
    piles = sort_lines(lines, context.names)
    repairs = mend_figures(piles) if ocr else {}
    stub = Stub(source=grids[0].source, pages=pages, ocr=ocr, military=military, repairs=repairs)
    stub = with_figures(stub, sort_lines(lines, context.names) if repairs else piles, context.names)
    stub = with_fica_wages(stub, grids[0]) if military else stub
    stub = with_frequency(with_dates(stub, grids, context.conventions.day_first), grids)
    return StubPages(
        grids, lines, with_details(with_parties(with_marks(stub, grids), grids), grids)
    )


def _with_payments_read(grid: PageGrid) -> PageGrid:
    """Takes "Payments", after the earnings and deductions, as the title of the deposits."""
    seen: set[str | None] = set()
    for cell in grid.cells():
        is_after = {"earnings", "deductions"} <= seen and "payments" not in seen
        if fold(cell.text) == "payments":
            cell.meaning = Meaning(section="deposits") if is_after else cell.meaning
            seen.add("payments")
        seen.add(cell.meaning.section)
    return grid


def _states(stub: Stub, total: str) -> bool:
    """Whether the stub prints this period's "gross" or "net" pay, even if that is in doubt."""
    current = (stub.gross if total == "gross" else stub.net).current
    return current is not None or f"{total}_pay" in stub.doubts


def _is_dated(stub: Stub) -> bool:
    return bool(stub.period_end or stub.pay_date or {"pay_period_end", "pay_date"} & {*stub.doubts})


def _agreements(first: Stub, second: Stub) -> list[bool]:
    """For each mark of a payment that both state, whether it is the same."""
    pairs = [
        (first.pay_date, second.pay_date),
        (first.period_end, second.period_end),
        (first.check_number, second.check_number),
        (first.net.current, second.net.current),
    ]
    return [one.value == other.value for one, other in pairs if one and other]


def _continues(earlier: StubPages, later: StubPages) -> bool:
    first, second = earlier.stub, later.stub
    if later.page_numbers[0] != earlier.page_numbers[-1] + 1:
        return False
    agreements = _agreements(first, second)
    if not all(agreements) or earlier.signs < _SOME_SIGNS or len(earlier.grids) >= _MOST_PAGES:
        return False
    if first.earnings and second.earnings and first.gross.current:
        return False
    if later.is_stub and not (agreements or first.earnings or _is_dated(first)):
        return False  # The page before only explains the stub.
    adds_lines = bool(second.deductions or second.earnings or second.net.current)
    incomplete = not (first.net.current and first.earnings and first.deductions)
    return adds_lines and (incomplete or bool(agreements) or "deductions" in first.doubts)


def _parts(grid: PageGrid) -> list[PageGrid]:
    """The page cut into its stubs, which show themselves by repeating the first one's wording."""
    starts = [row[0].row for row in grid.rows if any(map(_opens_earnings, row))]
    if len(starts) < 2:
        return [grid]
    wording = [_wording(row) for row in grid.rows]
    anchors = [row for row in starts if wording[row] == wording[starts[0]]]
    head = set(wording[: anchors[0]])
    cuts = [0]
    for earlier, anchor in pairwise(anchors):
        cut = anchor
        while cut - 1 > earlier and anchor - cut < anchors[0] and wording[cut - 1] in head:
            cut -= 1
        cuts.append(cut)
    spans = list(pairwise([*cuts, len(grid.rows)]))
    if len(spans) == 1 or not all(_is_whole(grid.rows[start:stop]) for start, stop in spans):
        return [grid]
    # One stub may give its totals twice, but two stubs share most of their wording.
    one, other = (set(wording[start:stop]) for start, stop in spans[:2])
    if len(one & other) * 2 <= min(len(one), len(other)):
        return [grid]
    return [grid.part(start, stop) for start, stop in spans]


def _opens_earnings(cell: Cell) -> bool:
    return cell.meaning.section == "earnings" or cell.meaning.total == "gross"


def _wording(row: list[Cell]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(fold(cell.text) if cell.is_wording else cell.kind for cell in row))


def _is_whole(rows: list[list[Cell]]) -> bool:
    cells = [cell for row in rows for cell in row]
    return any(c.kind == "date" for c in cells) and any(c.meaning.total == "net" for c in cells)
