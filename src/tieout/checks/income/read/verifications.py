"""Reads written verifications of employment by their structure: one record for each employer."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from itertools import chain, pairwise

from tieout.checks.income.read.claims import without_claims
from tieout.checks.income.read.identity import employment_of, tax_digits
from tieout.checks.income.read.loose_labels import loosely_labelled
from tieout.checks.income.read.rates import with_rate
from tieout.checks.income.read.report_starts import reports_among
from tieout.checks.income.read.verification_pages import OF_A_JOB, has_a_job, hired_in_a_sentence
from tieout.checks.income.read.verified_names import verified_employee, verified_employers
from tieout.checks.income.read.yearly_pay import YearlyPay, yearly_pay
from tieout.checks.income.records import (
    Cited,
    Earning,
    EarningClass,
    Employment,
    Verification,
    VerifiedYear,
)
from tieout.core.words import fold
from tieout.layout.crosstab import crosstabs
from tieout.layout.dates import day_order_of, days_in, is_legible_date
from tieout.layout.grid import Cell, PageGrid
from tieout.layout.labelled import Labelled, box_of, labelled, labels_of, ticked, values_of

_HEAD_ROWS = 8
_OPENS_A_RECORD = OF_A_JOB | {"current_as_of", "verified", "employee", "tax_id"}
_MOST_AMOUNTS_BESIDE_A_TABLE = 3
_ROWS_FROM_A_SIGNATURE_TO_ITS_DATE = 3
_NAMES_TO_THEIR_AMOUNTS = 10
_CONTINUING: tuple[EarningClass, ...] = ("overtime", "bonus")


@dataclass
class _EmployerPages:
    """The parts of pages that one employer's record stands on."""

    employer: Cited[str] | None = None
    plainly_named: bool = False
    grids: list[PageGrid] = field(default_factory=list)


def read_verifications(
    grids: Sequence[PageGrid], stated_day_first: bool | None
) -> list[Verification]:
    """The records on a run of pages, which may hold several reports."""
    shown = day_order_of([cell for grid in grids for cell in grid.cells()])
    # These forms exist only in the United States, where the month comes first.
    day_first = bool(stated_day_first if shown is None else shown)
    read = partial(_read_report, day_first=day_first)
    reports = reports_among([without_claims(grid) for grid in grids], read)
    return [paper for report in reports for paper in read(report)]


def _read_report(grids: Sequence[PageGrid], day_first: bool) -> list[Verification]:
    """A record for each employer. One that lacks the person or the date takes the report's."""
    papers: list[Verification] = []
    for record in _records(grids):
        paper = _read(record, day_first)
        if papers and paper.employee_name is None:
            earlier = papers[-1]
            digits = paper.tax_digits or earlier.tax_digits
            paper = replace(paper, employee_name=earlier.employee_name, tax_digits=digits)
        papers.append(paper)
    dated = next((paper.as_of for paper in papers if paper.as_of), None)
    return [replace(paper, as_of=paper.as_of or dated) for paper in papers]


def _records(grids: Sequence[PageGrid]) -> list[_EmployerPages]:
    """Splits the pages wherever another employer is named after a job's details."""
    names = verified_employers(grids)
    records = [_EmployerPages()]
    for grid in grids:
        start = 0
        for label, name in names[grid]:
            record = records[-1]
            is_another = record.employer and fold(record.employer.value) != fold(name.value)
            if is_another and any(map(has_a_job, [*record.grids, grid.part(start, label.row)])):
                cut = _first_row_of_record(grid, start, label.row)
                record.grids += [grid.part(start, cut)] if cut > start else []
                records.append(_EmployerPages())
                start = cut
            # A bare "Employer" may be only the title of the part that goes on to name them.
            is_plain = label.text.endswith(":") or "name" in label.text.lower()
            if records[-1].employer is None or (is_plain and not records[-1].plainly_named):
                records[-1].employer, records[-1].plainly_named = name, is_plain
        records[-1].grids.append(grid.part(start, len(grid.rows)))
    return records


def _first_row_of_record(grid: PageGrid, start: int, employer_row: int) -> int:
    """The row at which a later employer's record starts.

    Rows above its name belong to it if they repeat a label of the earlier record.
    """
    if not has_a_job(grid.part(start, employer_row)):
        return start  # The record has the page to itself.
    facts = [{c.meaning.fact for c in row} & _OPENS_A_RECORD for row in grid.rows]
    cut = employer_row
    for row in range(employer_row - 1, start, -1):
        if facts[row] and any(facts[row] <= earlier for earlier in facts[start:row]):
            cut = row
        elif facts[row] or any(cell.has_cents for cell in grid.rows[row]):
            break
    return cut


def _read(record: _EmployerPages, day_first: bool) -> Verification:
    grids = record.grids
    present, former = _present_and_former(grids)

    def day(among: Sequence[PageGrid], *facts: str) -> Cited[date] | None:
        found = (one for fact in facts for one in labelled(among, fact, is_legible_date))
        return _first_day(found, day_first)

    tables = [
        pay for grid in present for pay in sorted(yearly_pay(grid, day_first), key=lambda p: p.row)
    ]
    hired = day(present, "rehired", "hired", "tenure", "first_hired")
    loosely = chain(hired_in_a_sentence(present), loosely_labelled(present, "hired"))
    hired = hired or _first_day(loosely, day_first)
    tenures = labelled(present, "tenure", is_legible_date)
    ended = day(present, "ended") or _first_day(tenures, day_first, end=1)
    if not (hired or tables):
        hired, ended = day(former, "hired"), day(former, "ended")
    if hired and ended and ended.value < hired.value:
        ended = None  # It ended an earlier spell with this employer.
    # An "as of" in the heading of a year says how far that year was paid.
    in_headings = {row.through.evidence for pay in tables for row in pay.years if row.through}
    current = labelled(grids, "current_as_of", is_legible_date)
    own = (one for one in current if one.grid.cite(one.value) not in in_headings)
    as_of = (
        _first_day(own, day_first)
        or day(grids, "verified")
        or _first_day(_signature_dates(grids), day_first)
        or day(grids, "reported", "current_as_of")
        or _first_day(_dates_of_a_letter(grids[0]), day_first)
        or _first_day(loosely_labelled(grids, "current_as_of"), day_first)
    )
    doubts = [doubt for pay in tables for doubt in pay.doubts]
    paper = Verification(
        source=grids[0].source,
        pages=tuple(dict.fromkeys(page for grid in grids for page in grid.pages)),
        ocr=any(grid.ocr for grid in grids),
        employee_name=verified_employee(grids),
        employer_name=record.employer,
        tax_digits=tax_digits(grids),
        as_of=as_of,
        hire_date=hired,
        status=_status(present, ended),
        ended_on=ended,
        years=_years(tables, day(present, "paid_through")),
        continues=dict(_continuance(present)),
        entitlements=tuple(line for grid in present for line in _entitlements(grid)),
        has_amounts=sum(c.has_cents and c.could_be_money for g in present for c in g.cells())
        > _MOST_AMOUNTS_BESIDE_A_TABLE,
        doubts={"years": doubts[0]} if doubts else {},
        repairs={name: how for pay in tables for name, how in pay.repairs.items()},
    )
    if paper.ocr and not all(pay.confirmed for pay in tables):
        paper = replace(paper, unconfirmed=frozenset({"years"}))
    return with_rate(paper, present)


def _present_and_former(grids: Sequence[PageGrid]) -> tuple[list[PageGrid], list[PageGrid]]:
    """Parts the pages into the present job's rows and Form 1005's part for a former job."""
    present: list[PageGrid] = []
    former: list[PageGrid] = []
    for grid in grids:
        titles = [
            c for c in grid.cells() if c.meaning.section in ("former", "signature", "present")
        ]
        cuts = [0, *(title.row for title in titles), len(grid.rows)]
        for title, (start, stop) in zip([None, *titles], pairwise(cuts), strict=True):
            is_former = title is not None and title.meaning.section == "former"
            (former if is_former else present).append(grid.part(start, stop))
    return present, former


def _first_day(found: Iterable[Labelled], day_first: bool, *, end: int = 0) -> Cited[date] | None:
    """The first of these values that is a real date. With `end` 1, the end of a range."""
    days = ((days_in(one.value, day_first), one) for one in found)
    return next((Cited(day[end], one.evidence) for day, one in days if day[end:]), None)


def _signature_dates(grids: Sequence[PageGrid]) -> Iterator[Labelled]:
    """The bare "Date"s that are the paper's own, and not where the lender or applicant signs."""

    def is_by(found: Labelled, signer: str) -> bool:
        rows = (found.label.row - label.row for label in labels_of(found.grid, signer))
        return any(0 <= apart <= _ROWS_FROM_A_SIGNATURE_TO_ITS_DATE for apart in rows)

    dates = list(labelled(grids, "dated", is_legible_date))
    yield from (found for found in reversed(dates) if is_by(found, "signer"))
    # Labels may stand under the lines that are signed and dated.
    for grid in grids:
        for label in labels_of(grid, "dated"):
            over = grid.above(label)
            if (
                over
                and is_legible_date(over)
                and is_by(found := Labelled(grid, label, over), "signer")
            ):
                yield found
    if not any(label for grid in grids for label in labels_of(grid, "other_signer")):
        yield from dates[:1]


def _dates_of_a_letter(grid: PageGrid) -> Iterator[Labelled]:
    """The dates that have a line to themselves, near the top and under no label."""
    for cell, *others in grid.rows[:_HEAD_ROWS]:
        over = grid.above(cell, 1)
        is_labelled = over is not None and over.meaning.fact not in (None, "title")
        if is_legible_date(cell) and not (others or is_labelled):
            yield Labelled(grid, cell, cell)


def _years(tables: list[YearlyPay], through: Cited[date] | None) -> tuple[VerifiedYear, ...]:
    """Each year once, the latest first. Of two tables that give it, the fuller one stands."""
    years: dict[object, VerifiedYear] = {}
    for year in (year for pay in tables for year in pay.years):
        key = year.year or ("back", year.years_back)
        if key not in years or len(year.pay) > len(years[key].pay):
            years[key] = year
    rows = list(years.values())
    if all(row.year for row in rows):
        rows.sort(key=lambda row: -(row.year or 0))
    else:
        rows.sort(key=lambda row: row.years_back or 0)
    if through and rows and rows[0].through is None:
        latest = rows[0]
        if latest.year == through.value.year or (latest.year is None and latest.years_back == 0):
            rows[0] = latest._replace(through=through)
    return tuple(rows)


def _status(grids: Sequence[PageGrid], ended: Cited[date] | None) -> Cited[Employment] | None:
    """Whether the job goes on: by its status, by a yes or no, or else by a last day."""
    for found in labelled(grids, "status", lambda cell: cell.is_wording):
        if status := employment_of(found):
            return status
    for grid in grids:
        for label in labels_of(grid, "is_employed"):
            if answer := _answer(grid, list(values_of(grid, label, ["answer"]))):
                return Cited("active" if answer.value else "ended", answer.evidence)
    return Cited("ended", ended.evidence) if ended else None


def _answer(grid: PageGrid, cells: list[Cell]) -> Cited[bool] | None:
    """A lone yes or no, or the one that is ticked."""
    options = [cell for cell in cells if cell.meaning.fact == "answer"][:2]
    chosen = ticked(grid, options) if options[1:] else options
    if len(chosen) != 1:
        return None
    return Cited("yes" in chosen[0].text.lower(), grid.cite(chosen[0]))


def _continuance(grids: Sequence[PageGrid]) -> Iterator[tuple[EarningClass, Cited[bool]]]:
    """The employer's answers on whether overtime and bonus are likely to go on."""
    for grid in grids:
        asked = [label.row for label in labels_of(grid, "continuance")]
        for kind in _CONTINUING:
            for label in grid.cells():
                is_option = asked and label.row >= asked[0] and label.meaning.column == kind
                if is_option or label.meaning.fact == f"{kind}_continues":
                    cells = _following(label, lambda cell: cell.meaning.fact == "answer")
                    under = [] if is_option else list(box_of(grid, label, ["answer"]))
                    if answer := _answer(grid, cells or under):
                        yield kind, answer


def _following(cell: Cell, fits: Callable[[Cell], bool]) -> list[Cell]:
    after = cell.after
    return [after, *_following(after, fits)] if after is not None and fits(after) else []


def _entitlements(grid: PageGrid) -> Iterator[Earning]:
    headings = list(labels_of(grid, "monthly_amount"))
    names = [
        cell
        for cell in grid.cells()
        if cell.meaning.fact == "entitlement" or cell.meaning.column == "base"
        if any(cell.is_within(_NAMES_TO_THEIR_AMOUNTS, heading) for heading in headings)
    ]
    for table in crosstabs(grid, names, headings):
        for name, column, figure in table:
            if column in headings and figure.value:
                kind: EarningClass = "base" if name.meaning.column else "military"
                yield Earning(name.text, kind, grid.cite(figure)[0], current=figure.money)
