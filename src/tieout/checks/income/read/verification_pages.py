"""Tells a page of a written verification from a stub, an application or a checklist."""

import re
from collections.abc import Iterator, Sequence

from tieout.checks.income.read.loose_labels import LOOSE_FACTS, loosely_labelled
from tieout.checks.income.read.yearly_pay import yearly_pay
from tieout.layout.dates import is_legible_date
from tieout.layout.grid import Cell, PageGrid, text_of
from tieout.layout.labelled import Labelled, labels_of

_MENTION = re.compile(r"verif|\bw?vo[ei]e?\b|work\s*number|form\s*1005", re.IGNORECASE)
_OF_EMPLOYMENT = re.compile(r"employ(ment|e[dre])|hire|start date|overtime|bonus", re.IGNORECASE)
_YEAR = re.compile(
    r"""(?:(?<!\S)|(?<=,)|(?<=12[/-]31[/-])|(?<=dec-))20[0-4]\d\b(?![-/.]\d)|20[0-4]\d(?=-12-31)
    |(?:prior|past|previous|last)\ y(?:ea)?r""",
    re.IGNORECASE | re.VERBOSE,
)
_OF_A_STUB = re.compile(
    r"\bnet(\b|_)|take.home|\b(medicare|fica|oasdi)\b|(pay|payroll|earnings) statement",
    re.IGNORECASE,
)
_BEFORE_A_HIRE_DATE = re.compile(
    r"((employed|employee|worked|been with)\b.* since|(hired|joined|started|began)\b.* on"
    r"|(start|hire) date (of|is|was)|date of hire (is|was))$",
    re.IGNORECASE,
)
_LOOSE_TITLE = re.compile(r"verif|employment.{0,20} (letter|report|record)", re.IGNORECASE)
_LENDERS_OWN_SUMS = re.compile(r"worksheet|calculat|checklist", re.IGNORECASE)
_TITLE_ROWS = 4
OF_A_JOB = frozenset(("hired", "rehired", "first_hired", "tenure", "status", "rate", "ended"))
_FEWEST_FACTS = 2
_FEWEST_YEARS = 2


def may_be_verification(text: str) -> bool:
    """Whether the text is worth reading as a verification: a quick test that most stubs fail."""
    names_years = len(set(_YEAR.findall(text))) > 1
    return bool(_MENTION.search(text) or (names_years and _OF_EMPLOYMENT.search(text)))


def opens_verification(grid: PageGrid) -> bool:
    """Whether the page starts a verification. An application or checklist has no job's details."""
    facts = {cell.meaning.fact for cell in grid.cells()}
    facts |= {fact for fact in LOOSE_FACTS if any(loosely_labelled([grid], fact))}
    details, years = len(facts & (OF_A_JOB | {"employer", "employee"})), _years_in(grid)
    if years < _FEWEST_YEARS and _is_like_a_stub(grid):
        return False
    if years > 0 and _is_a_letter(grid):
        return True
    if any(titles(grid)):
        return years > 0 or details >= _FEWEST_FACTS
    head = text_of(cell for row in grid.rows[:_TITLE_ROWS] for cell in row)
    if _LENDERS_OWN_SUMS.search(head):
        return False
    if _LOOSE_TITLE.search(head) and (years > 0 or (facts & OF_A_JOB and details > _FEWEST_FACTS)):
        return True
    # A sheet of years with no more than a name to it is an earnings history.
    if years >= _FEWEST_YEARS and details and not grid.sheet and _has_pay_by_kind(grid):
        return True
    return details >= _FEWEST_FACTS and years >= (1 if facts & OF_A_JOB else _FEWEST_YEARS)


def may_hold_verification(grid: PageGrid) -> bool:
    """Whether some part of the page might start a verification, whatever else is on it."""
    is_titled = any(_LOOSE_TITLE.search(row[0].text) for row in grid.rows if not row[1:])
    is_likely = _is_a_letter(grid) or is_titled or any(titles(grid)) or has_years(grid)
    return is_likely and has_a_job(grid)


def continues_verification(grid: PageGrid) -> bool:
    facts, years = {cell.meaning.fact for cell in grid.cells()}, _years_in(grid)
    if years < _FEWEST_YEARS and _is_like_a_stub(grid):
        return False
    return len(facts & (OF_A_JOB | {"signer"})) >= _FEWEST_FACTS or years > 0


def has_a_job(grid: PageGrid) -> bool:
    return any(labels_of(grid, *OF_A_JOB)) or _years_in(grid) > 0


def hired_in_a_sentence(grids: Sequence[PageGrid]) -> Iterator[Labelled]:
    for grid in grids:
        for cell in filter(is_legible_date, grid.cells()):
            # The sentence may have begun on the line above.
            over = grid.rows[cell.row - 1][-1:] if cell.row else []
            words = [cell.before] if cell.before else []
            words = words if cell.before and cell.before.before else over + words
            if _BEFORE_A_HIRE_DATE.search(text_of(words)):
                yield Labelled(grid, words[-1], cell)


def _is_a_letter(grid: PageGrid) -> bool:
    return any(labels_of(grid, "greeting")) or any(hired_in_a_sentence([grid]))


def _is_like_a_stub(grid: PageGrid) -> bool:
    """Whether it has a stub's words, such as net pay, and no verification's title at its head."""
    return not is_headed(grid) and _OF_A_STUB.search(" ".join(grid.texts.values())) is not None


def is_headed(grid: PageGrid) -> bool:
    """Whether a verification's title stands in the page's first rows."""
    return any(title.row < _TITLE_ROWS for title in titles(grid))


def has_years(grid: PageGrid) -> bool:
    return _years_in(grid) >= _FEWEST_YEARS


def titles(grid: PageGrid) -> list[Cell]:
    """The cells that title a verification. Before a colon, the same words are only a label."""
    return [cell for cell in labels_of(grid, "title") if not cell.text.endswith(":")]


def _has_pay_by_kind(grid: PageGrid) -> bool:
    """Whether a table's kinds of pay add up to their total in every year."""
    return any(pay.confirmed and "base" in pay.years[0].pay for pay in yearly_pay(grid, False))


def _years_in(grid: PageGrid) -> int:
    """How many different years its pay is for: in one table, or in blocks that each add up."""
    counts = [0]
    summed: set[int | None] = set()
    for pay in yearly_pay(grid, False):
        rows = [row for row in pay.years if len(row.pay) > 1 or row.total]
        counts.append(len({row.year for row in rows} - {None}))
        counts.append(len({row.years_back for row in rows} - {None}))
        summed |= {row.year for row in rows if pay.confirmed}
    return max(*counts, len(summed - {None}))
