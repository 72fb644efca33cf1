"""What a stub says of itself and of the job: void, final, on leave, a contract, a fiscal year."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from tieout.checks.income.read.identity import employment_of, tax_digits
from tieout.checks.income.records import Cited, Contract, Stub
from tieout.core.errors import BadValue
from tieout.intake.amounts import parse_amount
from tieout.layout.grid import Cell, PageGrid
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
_PAID_FROM = r"\b(paid|payable|pay\ (schedule|months|calendar|cycle))\W+(from\ )?"
_ABOUT_A_CONTRACT = re.compile(
    rf"""contract|instal|appointment|(school|academic)\ year|\bpaid\ (over|in)|months\ (paid|worked)
    |(\d|nine|ten|eleven)\W?month|\bpays\b|pay\ (plan|option)|{_PAID_FROM}(aug|sep)""",
    _FLAGS,
)
_COUNT = r"(?<![\d.,/])(?P<count>\d\d?|nine|ten|eleven|twelve)"
_NUMBER_WORDS = {"nine": 9, "ten": 10, "eleven": 11, "twelve": 12}
_INSTALMENTS = re.compile(
    rf"""{_COUNT}\ (equal\ )?(?P<monthly>monthly\ )?((bi|semi)-?\w+\ )?
    (instal\w+|pays|payments|(pay)?checks|pay\ periods|pay(?!\ ?\w))""",
    _FLAGS,
)
_PAYS_LABELLED = re.compile(
    rf"""(number\ of\ (pays|payments|instal\w+)|(pays|payments)\ (per|a)\ year|contract\ pays
    |instal\w+\W+\d+\ of|instal\w+(?!\W+\d+\ of))\W+{_COUNT}(?![\d.,/])""",
    _FLAGS,
)
_MONTHS_PAID = re.compile(
    rf"""((paid|payable|spread)\ (over|in|across)|pay\ (option|plan|basis)\W*)
    \ {_COUNT}\W?months?""",
    _FLAGS,
)
_MONTHS_PAID_LABELLED = re.compile(rf"months\ paid(\ (a|per)\ year)?\W+{_COUNT}\b", _FLAGS)
_PAID_FROM_AUTUMN = re.compile(
    rf"""{_PAID_FROM}((?P<august>aug)|sep)[a-z]*\.?\W*(through|thru|to|[-–])
    \W*(may|(?P<june>jun))""",
    _FLAGS,
)
_MONTHS_OF_PAY = re.compile(rf"{_COUNT}\W?month\ pay\b", _FLAGS)
_MONTHS = re.compile(rf"{_COUNT}\W?months?\b", _FLAGS)
_CONTRACT_AMOUNT = re.compile(
    r"""(contract(?!\ (bal|paid|rem))|annual|appointment)[^\d\t]*\t?
    \$?(?P<amount>\d{2,3},?\d{3}(\.\d\d)?)\b""",
    _FLAGS,
)
# A loan's repayment is counted in instalments too, but under a name of its own.
_ABOUT_THE_SALARY = re.compile(
    r"""contract|salary|appointment|employee|year|pay\ (plan|option|schedule|months|cycle)|paid
    |payable|calendar|^\W*(pay\ )?instal""",
    _FLAGS | re.MULTILINE,
)
_CONTRACT_MONTHS = range(8, 13)


def with_marks(stub: Stub, grids: Sequence[PageGrid]) -> Stub:
    text = "\n".join(line for grid in grids for line in grid.texts.values())
    statuses = (employment_of(one) for one in labelled(grids, "status", lambda c: c.is_wording))
    clauses = list(_clauses(grids))
    return replace(
        stub,
        tax_digits=tax_digits(grids),
        void=_void(clauses, text),
        final=_saying(clauses, _FINAL),
        seasonal=_saying(clauses, _SEASONAL),
        status=next(filter(None, statuses), None),
        contract=_contract(grids) if _ABOUT_A_CONTRACT.search(text) else None,
        fiscal_ytd=_fiscal(grids),
    )


def with_fiscal_year_read(grid: PageGrid) -> PageGrid:
    """A fiscal year to date is passed over beside a calendar one, and is read where it is alone."""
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
            for clause in _CLAUSE_BREAK.split(" ".join(cell.text for cell in row)):
                if not _IN_GENERAL.search(clause):
                    yield _Clause(clause, grid, row)
            # A mark may share its row with a notice or a figure that has nothing to do with it.
            for cell in row if row[1:] else ():
                stands_alone = cell.after is None or not (cell.labels_a_number or ":" in cell.text)
                if cell.text.isupper() and stands_alone and not _IN_GENERAL.search(cell.text):
                    yield _Clause(cell.text, grid, [cell])


def _saying(clauses: Iterable[_Clause], words: re.Pattern[str]) -> Cited[str] | None:
    found = (clause for clause in clauses if words.search(clause.text))
    return next((Cited(text, grid.cite(*row)) for text, grid, row in found), None)


def _void(clauses: Sequence[_Clause], text: str) -> Cited[str] | None:
    """On a deposit advice, only a word other than "VOID" can cancel the payment."""
    if _ADVICE.search(text):
        clauses = [r for r in clauses if _VOID.search(_STAMP.sub(" ", r.text).strip())]
    return _saying(clauses, _VOID)


def _fiscal(grids: Sequence[PageGrid]) -> Cited[str] | None:
    """Where a calendar year stands beside the fiscal one, that is the column which is read."""
    rows = [(" ".join(cell.text for cell in row), grid, row) for grid in grids for row in grid.rows]
    fiscal = (Cited(text, grid.cite(*row)) for text, grid, row in rows if _is_fiscal(text))
    has_calendar = any(_BY_THE_CALENDAR.search(text) for text, _, _ in rows)
    return None if has_calendar else next(fiscal, None)


def _is_fiscal(row: str) -> bool:
    """Not a row of leave hours, or of headings among which is a plain year to date."""
    is_one = len(re.findall(_TO_DATE, row, _FLAGS)) <= len(_FISCAL_TO_DATE.findall(row))
    return bool(is_one and _FISCAL_TO_DATE.search(row) and not _OF_LEAVE.search(row))


def _contract(grids: Sequence[PageGrid]) -> Cited[Contract] | None:
    rows = [
        (grid, row)
        for grid in grids
        for row in grid.rows
        if _ABOUT_A_CONTRACT.search(line := grid.texts[row[0].line]) or _PAYS_LABELLED.search(line)
    ]
    text = "\n".join(grid.texts[row[0].line] for grid, row in rows)
    pays = _INSTALMENTS.search(text) or _PAYS_LABELLED.search(text)
    paid = (
        _MONTHS_PAID.search(text)
        or _MONTHS_PAID_LABELLED.search(text)
        or _MONTHS_OF_PAY.search(text)
    )
    is_monthly = pays is not None and pays.groupdict().get("monthly")
    worked = (m for m in _MONTHS.finditer(text) if not paid or m.end() != paid.end())
    contract = Contract(
        amount=_amount(_CONTRACT_AMOUNT.search(text)),
        instalments=_count(pays),
        months_paid=_count(pays if is_monthly else paid) or _school_months(text),
        months_worked=next((n for m in worked if (n := _count(m)) in _CONTRACT_MONTHS), None),
    )
    is_part_year = contract.instalments or contract.months_paid or contract.months_worked
    if not (is_part_year and _ABOUT_THE_SALARY.search(text)):
        return None
    return Cited(contract, tuple(quote for grid, row in rows for quote in grid.cite(*row)))


def _school_months(text: str) -> int | None:
    found = _PAID_FROM_AUTUMN.search(text)
    return found and 9 + bool(found["august"]) + bool(found["june"])


def _count(found: re.Match[str] | None) -> int | None:
    if found is None:
        return None
    return _NUMBER_WORDS.get(found["count"].lower()) or int(found["count"])


def _amount(found: re.Match[str] | None) -> Decimal | None:
    try:
        return parse_amount(found["amount"], ".") if found else None
    except BadValue:
        return None
