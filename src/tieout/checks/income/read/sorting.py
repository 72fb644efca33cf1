"""Sorts a stub's lines into earnings, deductions, totals and the rest."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal, TypeAlias

from tieout.checks.income import classes
from tieout.checks.income.classes import deduction_class, earning_class
from tieout.checks.income.read.lines import StubLine, total_of
from tieout.checks.income.records import TAX_CLASSES
from tieout.core.names import NameMap
from tieout.layout.grid import Cell
from tieout.layout.outline import HeadedTable

Pile: TypeAlias = Literal[
    "earnings", "stray_earnings", "deductions", "adjustments", "employer", "memo", "totals", "none"
]
"""`stray_earnings` is pay that is named outside the earnings section, and may repeat it."""
Piles: TypeAlias = dict[Pile, list[StubLine]]

WITHHOLDING_SECTIONS = ("taxes", "deductions", "pre_tax")
_CLOSING_TOTALS = ("gross", "earned", "sum", "net")
_PLAIN_TAXES = ("federal", "social_security", "medicare", "fica", "state")
_HOURS = frozenset(("hours", "hrs"))
_MOST_HOURS_OR_RATE = 200
_MOST_WORDS_IN_A_LABEL = 6
_NUMBERS_ON_A_LINE_OF_PAY = 3
_BY_SECTION: dict[str | None, Pile] = {
    "employer": "employer",
    "memo": "memo",
    "adjustments": "adjustments",
    "balances": "none",
    "deposits": "none",
}


def sort_lines(lines: list[StubLine], names: NameMap) -> Piles:
    piles: Piles = defaultdict(list)
    closed: set[object] = set()
    untitled: dict[HeadedTable | None, str | None] = {
        **{line.table: "deductions" for line in lines if _is_tax(line)},
        **{line.table: "earnings" for line in lines if earning_class(line.name) == "base"},
        None: None,
    }
    for line in lines:
        block = (line.title, line.table)
        section = None if block in closed else line.section or untitled.get(line.table)
        if section in (None, "earnings") and _follows_deduction(line, piles):
            section = "deductions"
        line.total = line.total or _total_by_sum(line, section, piles)
        pile = _pile(line, section, names)
        piles[pile].append(line)
        if pile == "totals" and _closes(line, section, piles):
            closed.add(block)
    _mind_wages_called_gross(piles)
    return piles


def _mind_wages_called_gross(piles: Piles) -> None:
    """Files "Gross Earnings" as a line of pay, where overtime and the like are listed under it."""
    first = piles["earnings"][0] if piles["earnings"] else None
    if first is None or any(earning_class(line.name) == "base" for line in piles["earnings"]):
        return
    listed = total_of(piles["earnings"], "current") or total_of(piles["earnings"], "ytd")
    for line in piles["totals"]:
        over = line.table is first.table and line.numbers[0].row < first.numbers[0].row
        is_sum = line.amount("current") == total_of(piles["earnings"], "current")
        if line.total == "gross" and line.table and over and listed and not is_sum:
            piles["totals"].remove(line)
            piles["earnings"].insert(0, line)
            return


def is_gross_line(line: StubLine) -> bool:
    """Whether "Gross Earnings" is the one line of pay, with its own rate and hours."""
    return line.total == "gross" and {"rate", "hours", "current"} <= line.roles.keys()


def _is_tax(line: StubLine) -> bool:
    return deduction_class(line.name) in _PLAIN_TAXES and not earning_class(line.name)


def _follows_deduction(line: StubLine, piles: Piles) -> bool:
    """Whether it stands right under a deduction, in a list that has no title."""
    if not piles["deductions"] or line.label is None or earning_class(line.name):
        return False
    last = piles["deductions"][-1]
    return line.grid is last.grid and line.grid.above(line.label, 2) is last.label


def _total_by_sum(line: StubLine, section: str | None, piles: Piles) -> str | None:
    """The kind of total that a line with an unknown label is, going by what it comes to."""
    amount, pay = line.amount("current"), piles["earnings"]
    if line.label is None or not pay or earning_class(line.name) or deduction_class(line.name):
        return None
    if section == "earnings" and line.meaning.column == "amount":
        return "sum"
    if not amount or section in _BY_SECTION:
        return None
    earned = total_of(pay, "current") or 0
    if section == "earnings" and amount == earned and (len(pay) > 1 or "gros" in line.words):
        return "earned" if "gros" in line.words else "subtotal"
    withheld = abs(total_of(piles["deductions"], "current") or Decimal(0))
    return "paid_out" if withheld and amount == earned - withheld != withheld else None


def _closes(line: StubLine, section: str | None, piles: Piles) -> bool:
    """Whether it ends its section, so that what follows under the same title is something else."""
    if not line.roles.keys() & {"current", "ytd"} or is_gross_line(line) or line.meaning.span:
        return False
    if section == "earnings":
        return line.total in _CLOSING_TOTALS and bool(piles["earnings"])
    return section in WITHHOLDING_SECTIONS and line.total == "net"


def _pile(line: StubLine, section: str | None, names: NameMap) -> Pile:
    if section in WITHHOLDING_SECTIONS and line.words == "withholding":
        return "deductions"  # Federal income tax, and not a total.
    if line.total or line.label is None:
        return "totals"
    if _is_no_item(line, section):
        return "none"
    if section in _BY_SECTION and not (line.grid.flat and line.table is None):
        return _BY_SECTION[section] if _look_like_amounts(line.numbers, line) else "none"
    pay, withheld = earning_class(line.name), deduction_class(line.name)
    if line.grid.flat and bool(pay) != bool(withheld):
        section = "earnings" if pay else "deductions"
    if section == "earnings" and not _is_tax(line):
        return "earnings"
    is_pay = pay in ("base", "overtime") or (pay and line.meaning.span)
    if section in WITHHOLDING_SECTIONS and (withheld or not is_pay):
        return _withheld_pile(line)
    return _pile_by_name(line, names)


def _pile_by_name(line: StubLine, names: NameMap) -> Pile:
    pay, withheld = earning_class(line.name), deduction_class(line.name)
    if not _look_like_amounts(line.roles.values(), line):
        return "none"
    if names.earning(line.name):
        return "stray_earnings"
    if withheld in TAX_CLASSES or (withheld and not pay):
        return _withheld_pile(line)
    return "stray_earnings" if pay else "none"


def _is_no_item(line: StubLine, section: str | None) -> bool:
    """Whether the line is no pay or deduction, but a detail, a subtotal or a count of hours."""
    meaning, words = line.meaning, line.words
    in_table = line.placed and line.table is not None and section is not None
    listed_as_pay = in_table or (section == "earnings" and len(line.numbers) > 1)
    if meaning.fact and not (listed_as_pay and meaning.fact == "rate"):
        return True
    if meaning.column == "amount" or classes.SUBTOTAL.search(words):
        return True
    if in_table and section == "earnings":
        return _is_rate_or_hours(line)
    has_money = "$" in line.numbers[-1].text and "rate" not in words
    return (
        bool(classes.NOT_MONEY.search(words))
        and len(line.numbers) < _NUMBERS_ON_A_LINE_OF_PAY
        and not has_money
    )


def _is_rate_or_hours(line: StubLine) -> bool:
    """Whether the line gives the rate or the hours, in a table that has no column for them."""
    if len(line.numbers) > 1 or line.table is None or {"rate", "hours"} & set(line.table.roles):
        return False
    first, words = line.numbers[0], line.words.split()
    counts_hours = not _HOURS.isdisjoint(words) and "$" not in first.text
    return (counts_hours or words[-1:] == ["rate"]) and first.value <= _MOST_HOURS_OR_RATE


def _withheld_pile(line: StubLine) -> Pile:
    is_deposit = classes.DEPOSIT.search(line.words) and not deduction_class(line.name)
    if is_deposit or classes.WAGE_BASE.search(line.words):
        return "none"
    if not line.placed and not _look_like_amounts(line.numbers, line):
        return "none"
    return "employer" if classes.EMPLOYER_PAID.search(line.words) else "deductions"


def _look_like_amounts(cells: Iterable[Cell], line: StubLine) -> bool:
    """Whether a line outside a table holds money: "Federal 2" counts allowances."""
    return len(line.words.split()) <= _MOST_WORDS_IN_A_LABEL and any(
        c.has_cents or "$" in c.text for c in cells
    )
