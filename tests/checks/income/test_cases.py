"""Runs the loans in `cases/` from their printed papers to their borrowers."""

import tomllib
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

import tieout
from tests.checks.income.builders import actions, sheet
from tests.checks.income.loan_files import USUAL, text_of, write
from tests.checks.income.read.printing import read

FOLDER = Path(__file__).parent / "cases"
CASES = {
    title: case
    for path in sorted(FOLDER.glob("*.toml"))
    for title, case in tomllib.loads(path.read_text("utf-8"), parse_float=Decimal).items()
}
_PRINTED_EVERY = 10


def borrowers(case, folder, style):
    write(case, folder, style)
    results = tieout.check(
        folder,
        as_at=case.get("applied", date(2026, 9, 30)),
        rulebook=case.get("rulebook", "fannie-mae"),
        set={f"income.{key}": value for key, value in case.get("set", {}).items()},
        reader="keyword",
        jobs=1,
    )
    return [result for result in results if result.kind == "borrower"]


@pytest.mark.parametrize("title", CASES)
def test_case(title, tmp_path):
    case = CASES[title]
    found = borrowers(case, tmp_path, "text" if len(title) % _PRINTED_EVERY else "typeset")
    assert {code for result in found for code in actions(result)} == {*case["findings"]}
    assert any(result.status == "undecided" for result in found) == case.get("undecided", False)
    incomes = [result.fields["qualifying_monthly_income"] or 0 for result in found]
    if "income" in case or "each" in case:
        assert sorted(incomes, reverse=True) == (case.get("each") or [case["income"]])
    for name, amount in case.get("monthly", {}).items():
        assert found[0].fields["jobs"][0][f"monthly_{name}"] == amount
    said = " ".join(f"{sheet(r)} {[finding.message for finding in r.findings]}" for r in found)
    assert [words for words in case.get("shows", ()) if words not in said] == []


def marks_on(**changes):
    paper = USUAL | {"stub": date(2026, 9, 25), "pay": ["Salary: 2400 / 14400"]} | changes
    [stub] = read(text_of(paper), "text")
    contract = stub.contract and stub.contract.value
    marks = {
        "void": stub.void,
        "ended": stub.final or stub.ended_on or (stub.status and stub.status.value == "ended"),
        "seasonal": stub.seasonal,
        "fiscal": stub.fiscal_ytd,
        contract and f"{contract.instalments} pays": contract and contract.instalments,
        contract and f"{contract.months_paid} months": contract and contract.months_paid,
    }
    return [name for name, mark in marks.items() if mark] or ["nothing"]


@pytest.mark.parametrize("line", (FOLDER / "remarks.txt").read_text("utf-8").splitlines()[1:])
def test_remark(line):
    mark, remark = line.split(" | ")
    assert marks_on(says=remark) == [mark]


@pytest.mark.parametrize("heading", ["Fiscal YTD", "FYTD", "Fiscal Year", "FY to Date", "YTD (FY)"])
def test_a_column_heading_shows_a_fiscal_year(heading):
    assert marks_on(ytd=heading) == ["fiscal"]
