"""What a stub says of itself and of the job: void, final, on leave, a contract, a fiscal year."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.checks.income.read.identity import employment_of, tax_digits
from tieout.checks.income.records import Cited, Contract, Stub
from tieout.core.errors import BadValue
from tieout.intake.amounts import parse_amount
from tieout.layout.grid import Cell, Grid
from tieout.layout.labelled import labelled

_FLAGS = re.VERBOSE | re.IGNORECASE
_PAYMENT = r"(pay\ ?)?(check|cheque|payment|stub|advice|deposit|voucher|payroll|statement|pay)"
_UNDONE = r"(void(ed)?|cancell?ed|reversed|reversal|stopped|stop\ payment)"
_VOID = re.compile(
    rf"""^\W*(voided|cancell?ed|reversed|{_UNDONE}\ {_PAYMENT}|{_PAYMENT}\W+{_UNDONE})\W*$
    |^\W*{_UNDONE}\W+(re-?issued|replaced|do\ not\ (pay|use)|(paid|issued)\ in\ error)
    |\b{_PAYMENT}\ ((was|has\ been)\ {_UNDONE}|is\ (voided|cancell?ed|reversed))
        (?!\ (after|if|unless|when|without))""",
    _FLAGS,
)
_VOID_STATUS = re.compile(rf"{_UNDONE}\b(?!\ (after|if|unless|when|without))", _FLAGS)
_BARE_VOID = re.compile(r"\W*(void\W*)+", _FLAGS)
# The slip for a direct deposit is printed "VOID", so that nobody banks it.
_ADVICE = re.compile(
    r"not\ a\ check|non\W?negotiable|not\ negotiable|deposit|advice|voucher|copy|checking", _FLAGS
)
_FINAL = re.compile(
    rf"""^(?!.*\b(year|20\d\d|quarter|will|may|if|from\ your)\b).*?
    (\b(final|termination|separation|exit)\ ({_PAYMENT}|wages|settlement)
    |\byour\ last\ {_PAYMENT}\W*$|^last\ pay\ ?check\W*$)\b(?!\ (date|period))""",
    _FLAGS,
)
_FISCAL = re.compile(
    r"\b(fiscal|fy\ ?ytd|fytd|(school|contract|academic)\ year\W+to\W+date)", _FLAGS
)
_YEAR_TO_DATE = re.compile(r"ytd|to\W+date|cumulative", _FLAGS)
_ABOUT_A_CONTRACT = re.compile(
    r"contract|instal|appointment|(school|academic)\ year|\bpaid\ (over|in)|\d\W?month", _FLAGS
)
_COUNT = r"(?<![\d.,/])(?P<count>\d\d?|nine|ten|eleven|twelve)"
_NUMBER_WORDS = {"nine": 9, "ten": 10, "eleven": 11, "twelve": 12}
_INSTALMENTS = re.compile(
    rf"""{_COUNT}\ (equal\ )?(?P<monthly>monthly\ )?((bi|semi)-?\w+\ )?
    (instal\w+|pays|payments|(pay)?checks|pay\ periods)""",
    _FLAGS,
)
_PAYS_LABELLED = re.compile(
    rf"""(number\ of\ (pays|payments|instal\w+)|(pays|payments)\ (per|a)\ year|contract\ pays
    |instal\w+)\W+{_COUNT}(?![\d.,/])""",
    _FLAGS,
)
_MONTHS_PAID = re.compile(rf"(paid|payable|spread)\ (over|in|across)\ {_COUNT}\W?months", _FLAGS)
_MONTHS = re.compile(rf"{_COUNT}\W?months?\b", _FLAGS)
_CONTRACT_AMOUNT = re.compile(
    r"""(contract(?!\ (bal|paid|rem))|annual|appointment)[^\d\t]*\t?
    \$?(?P<amount>\d{2,3},?\d{3}(\.\d\d)?)\b""",
    _FLAGS,
)
_CONTRACT_MONTHS = range(8, 13)


def with_marks(stub: Stub, grids: Sequence[Grid]) -> Stub:
    text = "\n".join(line for grid in grids for line in grid.texts.values())
    statuses = (employment_of(one) for one in labelled(grids, "status", lambda c: c.is_wording))
    return replace(
        stub,
        tax_digits=tax_digits(grids),
        void=_void(grids, text),
        final=next((cited for cited, cell in _saying(grids, _FINAL) if _is_no_line(cell)), None),
        status=next(filter(None, statuses), None),
        contract=_contract(grids) if _ABOUT_A_CONTRACT.search(text) else None,
        fiscal_ytd=_fiscal(grids) if _FISCAL.search(text) else None,
    )


def with_fiscal_year_read(grid: Grid) -> Grid:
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


def _saying(grids: Sequence[Grid], words: re.Pattern[str]) -> Iterator[tuple[Cited[str], Cell]]:
    for grid in grids:
        for cell in grid.cells():
            if cell.kind == "text" and words.search(cell.text):
                yield Cited(cell.text, grid.cite(cell)), cell


def _is_no_line(cell: Cell) -> bool:
    """Whether it is not a line of pay from earlier in the year, or a box that is answered no."""
    after = cell.after
    denied = after is not None and after.text.lower() in ("no", "n", "false")
    return not denied and not (after and cell.labels_a_number and not after.value)


def _void(grids: Sequence[Grid], text: str) -> Cited[str] | None:
    if "void" not in (lower := text.lower()) and not any(
        word in lower for word in ("cancel", "revers", "stop")
    ):
        return None
    for status in labelled(grids, "status", lambda cell: _VOID_STATUS.match(cell.text)):
        return Cited(status.value.text, status.evidence)
    found = [*_saying(grids, _VOID)]
    if not _ADVICE.search(text):
        found += [one for one in _saying(grids, _BARE_VOID) if _BARE_VOID.fullmatch(one[1].text)]
    return next(
        (cited for cited, cell in found if not cell.labels_a_number and _is_no_line(cell)), None
    )


def _fiscal(grids: Sequence[Grid]) -> Cited[str] | None:
    for cited, cell in _saying(grids, _FISCAL):
        is_heading = cell.meaning.is_term
        if (
            cell.meaning.span == "ytd"
            if is_heading
            else _YEAR_TO_DATE.search(cited.evidence[0].quote)
        ):
            return cited
    return None


def _contract(grids: Sequence[Grid]) -> Cited[Contract] | None:
    rows = [
        (grid, row)
        for grid in grids
        for row in grid.rows
        if _ABOUT_A_CONTRACT.search(line := grid.texts[row[0].line]) or _PAYS_LABELLED.search(line)
    ]
    text = "\n".join(grid.texts[row[0].line] for grid, row in rows)
    pays, paid = _INSTALMENTS.search(text) or _PAYS_LABELLED.search(text), _MONTHS_PAID.search(text)
    is_monthly = pays is not None and pays.groupdict().get("monthly")
    worked = (m for m in _MONTHS.finditer(text) if not paid or m.end() != paid.end())
    contract = Contract(
        amount=_amount(_CONTRACT_AMOUNT.search(text)),
        instalments=_count(pays),
        months_paid=_count(pays if is_monthly else paid),
        months_worked=next((n for m in worked if (n := _count(m)) in _CONTRACT_MONTHS), None),
    )
    is_about_pay = re.search(r"contract|salary|appointment|employee|year", text, re.IGNORECASE)
    if not is_about_pay or not any(contract[1:]):
        return None
    return Cited(contract, tuple(quote for grid, row in rows for quote in grid.cite(*row)))


def _count(found: re.Match[str] | None) -> int | None:
    if found is None:
        return None
    return _NUMBER_WORDS.get(found["count"].lower()) or int(found["count"])


def _amount(found: re.Match[str] | None) -> Decimal | None:
    try:
        return parse_amount(found["amount"], ".") if found else None
    except BadValue:
        return None
