"""Reads written verifications of employment by their structure: one record for each employer."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import pairwise

from tieout.checks.income.read import naming
from tieout.checks.income.read.identity import SSN, employment_of, tax_digits
from tieout.checks.income.read.rates import with_rate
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
from tieout.layout.dates import day_order_of, days_in
from tieout.layout.grid import Cell, Grid
from tieout.layout.labelled import Labelled, box_of, labelled, labels_of, ticked, values_of

_MENTION = re.compile(r"verif|\bw?vo[ei]e?\b|work\s*number|form\s*1005", re.IGNORECASE)
_OF_EMPLOYMENT = re.compile(r"employment|employer|hire|start date", re.IGNORECASE)
_YEAR = re.compile(
    r"(?:(?<!\S)|(?<=12/31/))20[0-4]\d\b(?![-/.]\d)|(?:prior|past|previous) year", re.IGNORECASE
)
_OF_A_STUB = re.compile(r"\bnet\b|take.home|\b(medicare|fica|oasdi)\b", re.IGNORECASE)
_TITLE_ROWS = 4
_ATTENTION = re.compile(r"(attn|attention|c/o)\b", re.IGNORECASE)
_BEFORE_A_PERSON = re.compile(
    r"\b(for|(employment|income) of|(confirm|verif|certif)\w* that) (m[rsx]s?\.? )?", re.IGNORECASE
)
_CAPITALISED = re.compile(r"[A-ZÀ-Þ][\w.'’-]*( [A-ZÀ-Þ][\w.'’-]*)+")
_BEFORE_A_HIRE_DATE = re.compile(
    r"((employed|employee|worked|been with)\b.* since|(hired|joined|started|began)\b.* on"
    r"|(start|hire) date (of|is|was)|date of hire (is|was))$",
    re.IGNORECASE,
)
_OF_A_THIRD_PARTY = re.compile(
    r"\b(order|request|permissible|verifier|lender|loan|borrower|applicant|consumer)", re.IGNORECASE
)
_HEAD_ROWS = 8
_LINES_OF_AN_ADDRESSEE = 4
_OF_A_JOB = frozenset(("hired", "rehired", "first_hired", "tenure", "status", "rate", "ended"))
_OPENS_A_RECORD = _OF_A_JOB | {"current_as_of", "verified", "employee", "tax_id"}
_FEWEST_FACTS = _FEWEST_YEARS = 2
_LARGER_PRINT = 1.15
_MOST_AMOUNTS_BESIDE_A_TABLE = 3
_ROWS_FROM_A_NAME_TO_ITS_JOB = 4
_ROWS_FROM_A_SIGNATURE_TO_ITS_DATE = 3
_NOT_GIVEN = re.compile(
    r"(data )?not (provided|available|applicable)|n/?a|none|unknown|current|previous", re.IGNORECASE
)
_LEGIBLE_DATE = 0.6
_NAMES_TO_THEIR_AMOUNTS = 10
_CONTINUING: tuple[EarningClass, ...] = ("overtime", "bonus")


@dataclass
class _Record:
    """The parts of pages that one employer's record stands on."""

    employer: Cited[str] | None = None
    plainly_named: bool = False
    grids: list[Grid] = field(default_factory=list)


def may_be_verification(text: str) -> bool:
    """A quick look, which spares most stubs a second reading."""
    has_years = len(set(_YEAR.findall(text))) > 1
    return bool(_MENTION.search(text) or (has_years and _OF_EMPLOYMENT.search(text)))


def opens_verification(grid: Grid) -> bool:
    """A loan application or a checklist names verifications too, but has not a job's details."""
    facts = {cell.meaning.fact for cell in grid.cells()}
    details, years = len(facts & (_OF_A_JOB | {"employer", "employee"})), _years_in(grid)
    if years < _FEWEST_YEARS and _is_like_a_stub(grid):
        return False
    if "title" in facts:
        return years > 0 or details >= _FEWEST_FACTS
    return details >= _FEWEST_FACTS and years >= (1 if facts & _OF_A_JOB else _FEWEST_YEARS)


def continues_verification(grid: Grid) -> bool:
    facts, years = {cell.meaning.fact for cell in grid.cells()}, _years_in(grid)
    if years < _FEWEST_YEARS and _is_like_a_stub(grid):
        return False
    return len(facts & (_OF_A_JOB | {"signer"})) >= _FEWEST_FACTS or years > 0


def _is_like_a_stub(grid: Grid) -> bool:
    """A stub has a date of hire and pay for the year too, and may say where to get it verified."""
    titles = (cell for cell in labels_of(grid, "title") if not cell.text.endswith(":"))
    is_headed = any(title.row < _TITLE_ROWS for title in titles)
    return not is_headed and _OF_A_STUB.search(" ".join(grid.texts.values())) is not None


def _years_in(grid: Grid) -> int:
    """How many different years one table of its pay has, at most."""
    counts = [0]
    for pay in yearly_pay(grid, False):
        rows = [row for row in pay.years if len(row.pay) > 1 or row.total]
        counts.append(len({row.year for row in rows} - {None}))
        counts.append(len({row.years_back for row in rows} - {None}))
    return max(counts)


def read_verifications(grids: Sequence[Grid], stated_day_first: bool | None) -> list[Verification]:
    """The records on a run of pages. One that lacks the person or the date takes the report's."""
    shown = day_order_of([cell for grid in grids for cell in grid.cells()])
    # These forms exist only in the United States, where the month comes first.
    day_first = bool(stated_day_first if shown is None else shown)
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


def _records(grids: Sequence[Grid]) -> list[_Record]:
    names = {grid: list(_names(grid, "employer")) for grid in grids}
    if not any(names.values()):
        names = {grid: list(_unlabelled_employers(grid)) for grid in grids}
    if not any(names.values()):
        names[grids[0]] = list(_letterhead(grids[0]))[:1]
    records = [_Record()]
    for grid in grids:
        start = 0
        for label, name in names[grid]:
            record = records[-1]
            is_another = record.employer and fold(record.employer.value) != fold(name.value)
            if is_another and any(map(_has_a_job, [*record.grids, grid.part(start, label.row)])):
                cut = _first_row_of_record(grid, start, label.row)
                record.grids += [grid.part(start, cut)] if cut > start else []
                records.append(_Record())
                start = cut
            # A bare "Employer" may be only the title of the part that goes on to name them.
            is_plain = label.text.endswith(":") or "name" in label.text.lower()
            if records[-1].employer is None or (is_plain and not records[-1].plainly_named):
                records[-1].employer, records[-1].plainly_named = name, is_plain
        records[-1].grids.append(grid.part(start, len(grid.rows)))
    return records


def _has_a_job(grid: Grid) -> bool:
    return any(labels_of(grid, *_OF_A_JOB)) or _years_in(grid) > 0


def _first_row_of_record(grid: Grid, start: int, employer_row: int) -> int:
    """Above a later employer's name, its record takes in what the one before has said already."""
    if not _has_a_job(grid.part(start, employer_row)):
        return start  # The record has the page to itself.
    facts = [{c.meaning.fact for c in row} & _OPENS_A_RECORD for row in grid.rows]
    cut = employer_row
    for row in range(employer_row - 1, start, -1):
        if facts[row] and any(facts[row] <= earlier for earlier in facts[start:row]):
            cut = row
        elif facts[row] or any(cell.has_cents for cell in grid.rows[row]):
            break
    return cut


def _names(grid: Grid, party: str) -> Iterator[tuple[Cell, Cited[str]]]:
    """Each name that is labelled as the party's, after its label."""
    for label in grid.cells():
        fact = label.meaning.fact
        if fact == party or (fact == "name" and (_section_of(grid, label) or "employee") == party):
            for cell in _addressee(grid, label, party):
                if name := _name_in(cell, party):
                    yield label, Cited(name, grid.cite(cell))


def _addressee(grid: Grid, label: Cell, party: str) -> list[Cell]:
    """The label's value. An employer's address may open with a person or an office."""
    cells = list(values_of(grid, label, ["attention"]))[:_LINES_OF_AN_ADDRESSEE]
    if party == "employer" and "address" in label.text.lower():
        lines = [
            cell for cell in cells if cell.before is None or not _ATTENTION.match(cell.before.text)
        ]
        cells = [
            cell
            for cell in lines
            if not (_ATTENTION.match(cell.text) or naming.is_department(cell.text))
        ]
        firms = (cell for cell in cells if naming.is_organisation(_name_in(cell, party) or ""))
        cells = [*firms, *cells]
    return cells[:1]


def _letterhead(grid: Grid) -> Iterator[tuple[Cell, Cited[str]]]:
    """An employer that writes its own letter heads it with its name and address."""
    is_a_vendors = _OF_A_THIRD_PARTY.search(" ".join(grid.texts.values()))
    for cell in grid.rows[0] if any(labels_of(grid, "greeting")) or not is_a_vendors else ():
        name = naming.name_in(cell)
        if name and (naming.is_organisation(name) or naming.street_under(grid, cell)):
            yield cell, Cited(name, grid.cite(cell))


def _name_in(cell: Cell, party: str) -> str | None:
    name = None if _NOT_GIVEN.fullmatch(cell.text) else naming.name_in(cell, labelled=True)
    return name if name and (party == "employer" or naming.could_be_person(name)) else None


def _section_of(grid: Grid, cell: Cell) -> str | None:
    """That of the nearest title above, and of two side by side the one over the cell."""
    for row in grid.rows[cell.row :: -1]:
        if titles := [one for one in row if one.meaning.section and one.left < cell.right]:
            return titles[-1].meaning.section
    return None


def _unlabelled_employers(grid: Grid) -> Iterator[tuple[Cell, Cited[str]]]:
    """A name that stands as the heading of a job's details."""
    last_job = -1
    for label in labels_of(grid, *_OF_A_JOB):
        rows = grid.rows[max(last_job + 1, label.row - _ROWS_FROM_A_NAME_TO_ITS_JOB) : label.row]
        last_job = label.row
        for cell in (row[0] for row in reversed(rows)):
            name, over = _name_in(cell, "employer"), grid.above(cell, 1)
            is_value = over is not None and over.meaning.fact not in (None, "title")
            stands_out = cell.after is None and cell.height > label.height * _LARGER_PRINT
            if name and (naming.is_organisation(name) or stands_out) and not is_value:
                yield cell, Cited(name, grid.cite(cell))
                break


def _employee(grids: Sequence[Grid]) -> Cited[str] | None:
    for grid in grids:
        for _, name in _names(grid, "employee"):
            return name
    given, family = (
        next(labelled(grids, part, naming.name_in), None) for part in ("given_name", "family_name")
    )
    if given and family:
        return Cited(f"{given.value.text} {family.value.text}", given.evidence + family.evidence)
    for grid in grids:
        for cell in grid.cells():
            # With no label, the name is the one next to the social security number.
            if SSN.search(cell.text) or cell.meaning.fact == "tax_id":
                for near in filter(None, (cell, cell.before, grid.above(cell, 1.5))):
                    if (text := naming.name_in(near)) and naming.is_person(text):
                        return Cited(text, grid.cite(near))
    return next(_spoken_of(grids[0]), None)


def _spoken_of(grid: Grid) -> Iterator[Cited[str]]:
    """A name in a sentence: "This confirms that Mara Okonkwo", "Verification for Mara Okonkwo"."""
    for cell in (cell for cell in grid.cells() if not cell.meaning.is_term):
        for opening in _BEFORE_A_PERSON.finditer(cell.text):
            named = _CAPITALISED.match(cell.text, opening.end())
            name = named[0].removesuffix("'s").rstrip(".") if named else ""
            if naming.is_person(name) and not grid.vocabulary.meaning_of(name).is_term:
                yield Cited(name, grid.cite(cell))


def _hired_in_a_sentence(grids: Sequence[Grid]) -> Iterator[Labelled]:
    for grid in grids:
        for cell in filter(_is_date, grid.cells()):
            words = cell.before or (grid.rows[cell.row - 1][-1] if cell.row else None)
            if words is not None and _BEFORE_A_HIRE_DATE.search(words.text):
                yield Labelled(grid, words, cell)


def _read(record: _Record, day_first: bool) -> Verification:
    grids = record.grids
    present, former = _present_and_former(grids)

    def day(among: Sequence[Grid], *facts: str) -> Cited[date] | None:
        found = (one for fact in facts for one in labelled(among, fact, _is_date))
        return next(filter(None, (_day(one, day_first, 0) for one in found)), None)

    tables = [
        pay for grid in present for pay in sorted(yearly_pay(grid, day_first), key=lambda p: p.row)
    ]
    hired = day(present, "rehired", "hired", "tenure", "first_hired")
    hired = hired or next((_day(one, day_first, 0) for one in _hired_in_a_sentence(present)), None)
    tenures = (
        one for one in labelled(present, "tenure", _is_date) if days_in(one.value, day_first)[1:]
    )
    ended = day(present, "ended") or next((_day(one, day_first, 1) for one in tenures), None)
    if not (hired or tables):
        hired, ended = day(former, "hired"), day(former, "ended")
    if hired and ended and ended.value < hired.value:
        ended = None  # It ended an earlier spell with this employer.
    signed = (_day(one, day_first, 0) for one in _signature_dates(grids))
    as_of = day(grids, "current_as_of", "verified") or next(filter(None, signed), None)
    years = _years(tables, day(present, "paid_through"))
    doubts = [doubt for pay in tables for doubt in pay.doubts]
    paper = Verification(
        source=grids[0].source,
        pages=tuple(dict.fromkeys(page for grid in grids for page in grid.pages)),
        ocr=any(grid.ocr for grid in grids),
        employee_name=_employee(grids),
        employer_name=record.employer,
        tax_digits=tax_digits(grids),
        as_of=as_of or day(grids, "reported") or _date_of_a_letter(grids[0], day_first),
        hire_date=hired,
        status=_status(present, ended),
        ended_on=ended,
        years=years,
        continues=dict(_continuance(present)),
        entitlements=tuple(line for grid in present for line in _entitlements(grid)),
        has_amounts=sum(c.has_cents and c.could_be_money for g in present for c in g.cells())
        > _MOST_AMOUNTS_BESIDE_A_TABLE,
        doubts={"years": doubts[0]} if doubts else {},
        repairs={name: how for pay in tables for name, how in pay.repairs.items()},
    )
    paper = with_rate(paper, present)
    unconfirmed = {"years"} if not all(pay.confirmed for pay in tables) else set()
    return replace(paper, unconfirmed=frozenset(unconfirmed if paper.ocr else ()))


def _present_and_former(grids: Sequence[Grid]) -> tuple[list[Grid], list[Grid]]:
    """Form 1005 has a part for a job that has ended, whose dates are not the present job's."""
    present: list[Grid] = []
    former: list[Grid] = []
    for grid in grids:
        titles = [
            c for c in grid.cells() if c.meaning.section in ("former", "signature", "present")
        ]
        cuts = [0, *(title.row for title in titles), len(grid.rows)]
        for title, (start, stop) in zip([None, *titles], pairwise(cuts), strict=True):
            is_former = title is not None and title.meaning.section == "former"
            (former if is_former else present).append(grid.part(start, stop))
    return present, former


def _is_date(cell: Cell) -> bool:
    return cell.kind == "date" and cell.confidence >= _LEGIBLE_DATE


def _day(found: Labelled, day_first: bool, at: int) -> Cited[date] | None:
    days = days_in(found.value, day_first)
    return Cited(days[at], found.evidence) if days else None


def _signature_dates(grids: Sequence[Grid]) -> Iterator[Labelled]:
    """A bare "Date" is the paper's own, unless it is where the lender or the applicant signs."""

    def is_by(found: Labelled, signer: str) -> bool:
        rows = (found.label.row - label.row for label in labels_of(found.grid, signer))
        return any(0 <= apart <= _ROWS_FROM_A_SIGNATURE_TO_ITS_DATE for apart in rows)

    dates = list(labelled(grids, "dated", _is_date))
    yield from (found for found in reversed(dates) if is_by(found, "signer"))
    if not any(label for grid in grids for label in labels_of(grid, "other_signer")):
        yield from dates[:1]


def _date_of_a_letter(grid: Grid, day_first: bool) -> Cited[date] | None:
    """A date that has a line to itself, near the top and under no label."""
    for cell, *others in grid.rows[:_HEAD_ROWS]:
        over = grid.above(cell, 1)
        if (
            _is_date(cell)
            and not others
            and not (over and over.meaning.fact not in (None, "title"))
        ):
            return _day(Labelled(grid, cell, cell), day_first, 0)
    return None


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


def _status(grids: Sequence[Grid], ended: Cited[date] | None) -> Cited[Employment] | None:
    for found in labelled(grids, "status", lambda cell: cell.is_wording):
        if status := employment_of(found):
            return status
    for grid in grids:
        for label in labels_of(grid, "is_employed"):
            if answer := _answer(grid, list(values_of(grid, label, ["answer"]))):
                return Cited("active" if answer.value else "ended", answer.evidence)
    return Cited("ended", ended.evidence) if ended else None


def _answer(grid: Grid, cells: list[Cell]) -> Cited[bool] | None:
    """A lone yes or no, or the one that is ticked."""
    options = [cell for cell in cells if cell.meaning.fact == "answer"][:2]
    chosen = ticked(grid, options) if options[1:] else options
    if len(chosen) != 1:
        return None
    return Cited("yes" in chosen[0].text.lower(), grid.cite(chosen[0]))


def _continuance(grids: Sequence[Grid]) -> Iterator[tuple[EarningClass, Cited[bool]]]:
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


def _entitlements(grid: Grid) -> Iterator[Earning]:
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
