"""From PDFs to findings: the demo's loan folder, and the stubs that others have published."""

from decimal import Decimal
from pathlib import Path

import pytest

import tieout
from tests.checks.income.builders import codes, monthly

LOAN = Path(__file__).resolve().parents[3] / "examples" / "income" / "loan-1042"
ARITHMETIC = {
    *("gross_to_net", "lines_to_gross", "rate_times_hours", "social_security_rate"),
    *("medicare_rate", "ytd_pace", "ytd_below_current", "ytd_missing"),
}


def test_the_demo_loan():
    found = list(tieout.check(LOAN, as_at="2026-09-30", jobs=1))
    marisol, owen = (result for result in found if result.kind == "borrower")
    assert {result.status for result in found if result.kind == "stub"} == {"clear"}
    assert [result.id for result in found if result.skipped] == ["landlord-letter.pdf"]

    assert (marisol.status, marisol.fields["missing_documents"]) == ("clear", [])
    lines = [monthly(marisol, kind) for kind in ("base", "overtime", "bonus")]
    assert lines == ["5824.00", "562.75", "170.83"]
    rows = [row for row in marisol.sections[0].rows if row.cells[2]]
    assert len(rows) == 3
    assert all(row.evidence and all(item.box for item in row.evidence) for row in rows)

    assert owen.fields["qualifying_monthly_income"] == Decimal("4333.34")
    assert "699.32" in owen.fields["missing_documents"][0]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("gusto_sensible.pdf", set()),
        ("paycor_google.pdf", set()),
        ("peoplesoft_unc.pdf", set()),
        ("school_deferred_pay_sensible.pdf", set()),
        ("adp_sample_ca_courts.pdf", {"ytd_missing"}),
    ],
)
def test_published_stubs_raise_only_the_findings_that_they_should(shared, name, expected):
    found = tieout.check(shared / "public" / "stubs" / name, jobs=1)
    assert {code for result in found for code in codes(result)} & ARITHMETIC == expected


def test_a_published_stub_that_does_not_reconcile(shared):
    found = tieout.check(shared / "public" / "stubs" / "synthetic_flat_nava.png", jobs=1)
    raised = {code for result in found for code in codes(result)}
    assert {"gross_to_net", "lines_to_gross", "ytd_pace"} <= raised
