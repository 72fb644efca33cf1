"""Recognises the papers of income that tieout does not work out, and whose they are."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tieout.checks.income.read.identity import tax_digits
from tieout.checks.income.read.naming import is_person, name_in
from tieout.checks.income.records import Cited, OtherIncome
from tieout.core.words import fold
from tieout.intake.amounts import MONEY
from tieout.layout.grid import PageGrid, text_of, text_on

_FLAGS = re.VERBOSE | re.IGNORECASE
_WHOSE = re.compile(
    r"(recipient|payee|beneficiary|annuitant|retiree|taxpayer|member|claimant)(\W?s)?(\ name)?:?"
    r"|name(\ of\ proprietor|\(s\)\ shown\ on\ return)?:?",
    _FLAGS,
)
_GREETING = re.compile(r"Dear (?:M[rsx]s?\.? |Dr\.? )?(.+?)[,:]?")
_CAPITALISED = re.compile(r"\b[A-ZÀ-Þ][\w'’-]*")


class IncomeKind(NamedTuple):
    """A kind of income paper, with the wordings that it must hold."""

    name: str
    needs: list[re.Pattern[str]]


@cache
def _kinds() -> tuple[list[IncomeKind], re.Pattern[str]]:
    path = Path(__file__).parent / "vocabularies" / "other_income.toml"
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    kinds = [
        IncomeKind(paper["name"], [re.compile(pattern, _FLAGS) for pattern in paper["needs"]])
        for paper in data["papers"]
    ]
    return kinds, re.compile(data["unless"], _FLAGS)


def kind_of_income(text: str) -> IncomeKind | None:
    """The kind of other income that a page's text shows. It has one space between its words."""
    kinds, unless = _kinds()
    if not MONEY.search(text) or unless.search(text):
        return None
    return next((kind for kind in kinds if all(need.search(text) for need in kind.needs)), None)


def read_other_income(grid: PageGrid, kind: IncomeKind) -> OtherIncome:
    rows = (row for row in grid.rows if kind.needs[0].search(text_of(row)))
    text = text_on([grid])
    return OtherIncome(
        source=grid.source,
        pages=grid.pages,
        paper=kind.name,
        evidence=grid.cite(*next(rows, grid.rows[0]))[0],
        employee_name=_whose(grid),
        tax_digits=tax_digits([grid]),
        words=frozenset(fold(word) for word in _CAPITALISED.findall(text)),
    )


def _whose(grid: PageGrid) -> Cited[str] | None:
    for cell in grid.cells():
        if (greeted := _GREETING.fullmatch(cell.text)) and is_person(greeted[1]):
            return Cited(greeted[1], grid.cite(cell))
        if _WHOSE.fullmatch(cell.text):
            value = cell.after if cell.text.endswith(":") else grid.below(cell)
            if value is not None and (name := name_in(value)) and is_person(name):
                return Cited(name, grid.cite(value))
    return None
