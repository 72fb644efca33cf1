"""What a stub says of itself and of the job: void, final, on leave, seasonal, a fiscal year."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tieout.checks.income.read.contracts import contract_on
from tieout.checks.income.read.identity import employment_of, tax_digits
from tieout.checks.income.records import Cited, Stub
from tieout.layout.grid import Cell, PageGrid, text_of, text_on
from tieout.layout.labelled import labelled

_FLAGS = re.VERBOSE | re.IGNORECASE
_PAYMENT = r"(pay\ ?)?(check|cheque|payment|stub|advice|deposit|voucher|payroll|statement|pay)"
_A_DATE = r"(\d*[1-9]\d*[/-]|[a-z]+\.?,?\ (\w+\ )?\d)"
# A sentence with one of these is a notice to every employee, and no news of this payment.
_IN_GENERAL = re.compile(
    r"""\b(after|before|if|unless|when|upon|with(out|in)|will|may|must|should|policy|employees
    |attach\w*|provide|send|submit|bring|to\ (cancel|stop|void)
    |(from|with|on|in)\ your(?!\ retirement)|\d+\ (days|months))\b
    |\d\.\d\d\b(?!\.)|:\W*(no?|false|n/a|none)\b""",
    _FLAGS,
)
_CLAUSE_BREAK = re.compile(r"(?<=[a-z\d]{2})[.;!]\s|\s(?=and\ will\b)", _FLAGS)
_VOID = re.compile(
    rf"""^(?!.*\b(replac(es|ing|ement\ (for|of))|reissue\ of|in\ place\ of|not\ void
        |date\W*$|pantograph|watermark|security|feature)).*
    (\bvoid(ed)?\b|\bv\ o\ i\ d\b|^\W*(cancell?ed|reversed|reversal)\b|stop\ payment
    |\b({_PAYMENT}|status|type)\W+(\#?\d+\ )?((was|is|has|been|returned|and)\ )*
        (cancell?ed|reversed|reversal|stopped|recalled)
    |(superseded|replaced)\ by|(paid|issued)\ in\ error|not\ yet\ (submitted|issued)
    |^\W*(preview|draft)\b)""",
    _FLAGS,
)
# "VOID" as a stamp, and not as what a sentence or a label says of the payment.
_STAMP = re.compile(
    r"""(?<!\bis\ )(?<!status\ )(?<!status:\ )(?<!type:\ )\b(void|v\ o\ i\ d)\b
    (?!\W+(re-?issued|keyed|entered|wrong|duplicate|see))""",
    _FLAGS,
)
# The slip for a direct deposit is printed "VOID", so that nobody banks it.
_ADVICE = re.compile(
    r"not\ a\ check|non\W?negotiable|not\ negotiable|deposit|advice|voucher|copy|checking", _FLAGS
)
_FINAL = re.compile(
    rf"""^(?!.*\b(year|quarter|(of|for)\ 20\d\d|20\d\d\ final)\b).*
    \b((final|termination|separation|exit|your\ last)\ ((regular|scheduled|full)\ )?
        ({_PAYMENT}|wages|settlement)\b
        (?!\ (date|period|rate|was))|(type|run)\W+final\b)
    |^last\ pay\ ?check\W*$
    |\b((employment|assignment|position|job)\ (\w+\ ){{0,2}}(ended|ends|terminated|eliminated)
    |end\ of\ (employment|assignment)(?!\ date)|resigned|resignation(?!\ date)|laid\ off
    |(congrat\w+\ on\ your|enjoy\ your|happy)\ retirement\W*$
    |no\ longer\ employed|employee\ (was\ )?(terminated|separated|retired)
    |(terminated|separated|retired)\W+(on\ |effective\ |as\ of\ )?{_A_DATE}
    |^\W*(employ\w+\ )?(inactive|lay\W?off|termination|separation|retirement)
        \W+(effective|as\ of)\W+{_A_DATE}
    |(last|final)\ (working\ day|day\ (worked|(of|at)\ (work|employment|service)|with\ us)
        |day(?=\ was))\ (was|is)\W+{_A_DATE}
    |(term\w*|separation)\ reason\W+((in)?vol|quit|resign|lay|retire))""",
    _FLAGS,
)
_SEASONAL = re.compile(r"\bseasonal\b", _FLAGS)
_OTHER_YEAR = r"(fiscal|fy|(school|contract|academic)(\ year)?)"
_TO_DATE = r"(ytd|(year\W+)?to\W+date|cumulative)"
_FISCAL = re.compile(rf"\b(fytd|fiscal|{_OTHER_YEAR}\W+{_TO_DATE})", _FLAGS)
_FISCAL_TO_DATE = re.compile(
    rf"""\b(fytd|{_OTHER_YEAR}\W+{_TO_DATE}|{_TO_DATE}.*\b(fiscal|fy\b|from\ (jul|sep|oct))
    |(current|period)\ fiscal|fiscal\ year\W+\d\d?/)""",
    _FLAGS,
)
_OF_LEAVE = re.compile(r"accru|balance|leave|used|taken", _FLAGS)
_BY_THE_CALENDAR = re.compile(rf"\b(calendar|cal|cy|tax)\W*(year\W+)?{_TO_DATE}", _FLAGS)


def with_marks(stub: Stub, grids: Sequence[PageGrid]) -> Stub:
    statuses = (employment_of(one) for one in labelled(grids, "status", lambda c: c.is_wording))
    clauses = list(_clauses(grids))
    return replace(
        stub,
        tax_digits=tax_digits(grids),
        void=_void(clauses, text_on(grids)),
        final=_saying(clauses, _FINAL),
        seasonal=_saying(clauses, _SEASONAL),
        status=next(filter(None, statuses), None),
        contract=contract_on(grids),
        fiscal_ytd=_fiscal(grids),
    )


def with_fiscal_year_read(grid: PageGrid) -> PageGrid:
    """Makes a fiscal year to date the stub's year to date, if it has no calendar one."""
    fiscal = [
        cell
        for cell in grid.cells()
        if cell.meaning.column == "ignored" and _FISCAL.match(cell.text)
    ]
    if fiscal and not any(
        cell.meaning.span == "ytd" and cell not in fiscal for cell in grid.cells()
    ):
        for cell in fiscal:
            cell.meaning = grid.vocabulary.meaning_of("YTD")
    return grid


class _Clause(NamedTuple):
    """One sentence on a row that holds no amount."""

    text: str
    grid: PageGrid
    row: Sequence[Cell]


def _clauses(grids: Sequence[PageGrid]) -> Iterator[_Clause]:
    for grid in grids:
        for row in grid.rows:
            for clause in _CLAUSE_BREAK.split(text_of(row)):
                if not _IN_GENERAL.search(clause):
                    yield _Clause(clause, grid, row)
            # A mark may share its row with a notice or a figure that has nothing to do with it.
            for cell in row if row[1:] else ():
                stands_alone = cell.after is None or not (cell.labels_a_number or ":" in cell.text)
                if cell.text.isupper() and stands_alone and not _IN_GENERAL.search(cell.text):
                    yield _Clause(cell.text, grid, [cell])


def _saying(clauses: Iterable[_Clause], words: re.Pattern[str]) -> Cited[str] | None:
    """The first clause that has these words."""
    found = (clause for clause in clauses if words.search(clause.text))
    return next((Cited(text, grid.cite(*row)) for text, grid, row in found), None)


def _void(clauses: Sequence[_Clause], text: str) -> Cited[str] | None:
    """The words that cancel the payment. On a deposit advice, a "VOID" stamp does not."""
    if _ADVICE.search(text):
        clauses = [r for r in clauses if _VOID.search(_STAMP.sub(" ", r.text).strip())]
    return _saying(clauses, _VOID)


def _fiscal(grids: Sequence[PageGrid]) -> Cited[str] | None:
    """The words that call the year to date fiscal, unless a calendar one stands beside it."""
    rows = [(text_of(row), grid, row) for grid in grids for row in grid.rows]
    fiscal = (Cited(text, grid.cite(*row)) for text, grid, row in rows if _is_fiscal(text))
    has_calendar = any(_BY_THE_CALENDAR.search(text) for text, _, _ in rows)
    return None if has_calendar else next(fiscal, None)


def _is_fiscal(row: str) -> bool:
    """Whether the row speaks of a fiscal year to date, but not of leave or beside a plain one."""
    is_one = len(re.findall(_TO_DATE, row, _FLAGS)) <= len(_FISCAL_TO_DATE.findall(row))
    return bool(is_one and _FISCAL_TO_DATE.search(row) and not _OF_LEAVE.search(row))
