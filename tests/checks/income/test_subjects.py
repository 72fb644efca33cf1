"""A loan's results follow from its papers alone, and what the processor takes away from them."""

from datetime import date
from decimal import Decimal
from random import Random

import pytest

import tieout
from tests.checks.income.loan_files import USUAL, text_of, write
from tests.checks.income.test_cases import CASES
from tieout.checks.income import CHECK
from tieout.checks.income.summary import LoanTally
from tieout.intake.text import text_document
from tieout.pipeline.options import Options, context_of

CONTEXT = context_of(Options(as_at=date(2026, 9, 30)))
STUB = {"stub": date(2026, 9, 25), "pay": ["Salary: 2400 / 48000"]}
W2 = {"w2": 2025, "wages": 62400}
BO = {"name": "Bo Sample", "ssn": "9063", "employer": "Corner Shop"}


def checked(folder):
    return list(tieout.check(folder, as_at="2026-09-30", reader="keyword", jobs=1))


def parsed(source, paper):
    return CHECK.parse(text_document(source, text_of(USUAL | paper)), CONTEXT)


@pytest.mark.parametrize(
    "title",
    [
        "Quiet: a make-up check for a whole missed week",
        "A void stub and the one that replaces it",
        "Only the W-2s of a father and son have numbers",
        "A second job of fourteen months needs a justification",
        "The verification states a lower rate",
    ],
)
def test_the_order_and_copies_of_papers_change_no_borrower(title, tmp_path):
    def outcome(papers, folder):
        write(CASES[title] | {"papers": papers}, tmp_path / folder)
        borrowers = (r for r in checked(tmp_path / folder) if r.kind == "borrower")
        return sorted((r.key, r.status, repr(r.fields)) for r in borrowers)

    papers = CASES[title]["papers"]
    shuffled = Random(title).sample(papers * 2, 2 * len(papers))
    assert outcome(shuffled, "b") == outcome(papers, "a") == outcome(papers[::-1], "c")


def test_a_new_paper_changes_only_its_own_borrowers_subject():
    def subjects(items):
        return {(s.name, s.files, repr(s.facts)) for s in CHECK.index(items, CONTEXT).subjects()}

    held = [*parsed("1/stub.txt", STUB), *parsed("2/stub.txt", STUB | BO)]
    changed = subjects([*held, *parsed("later/w2.txt", W2)]) - subjects(held)
    assert [files for _, files, _ in changed] == [("1/stub.txt", "later/w2.txt")]


@pytest.mark.parametrize(
    ("source", "paper", "is_tied"),
    [
        ("mail/w2.txt", W2 | {"name": "EXAMPLE, ADA M", "ssn": ""}, True),
        ("mail/w2.txt", W2 | {"name": "Ada Maidenly"}, True),
        ("1001/W-2s/w2.txt", W2 | BO, True),
        ("1002/W-2s/w2.txt", W2 | BO, False),
        ("1002/w2.txt", W2 | {"name": "Cy Example", "ssn": "9063"}, False),
    ],
)
def test_a_workspace_groups_papers_by_person_and_by_loan(source, paper, is_tied):
    [stub], [other] = parsed("1001/Paystubs/stub.txt", STUB), parsed(source, paper)
    ours, theirs = ({*ties.own, *ties.likely} for ties in map(CHECK.ties, (stub, other)))
    assert bool(ours & theirs) == is_tied


def test_each_loan_gets_its_total_its_form_and_its_papers_to_ask_for(tmp_path):
    overtime = {"pay": ["Salary: 2400 / 48000", "Overtime: 300 / 6000"]}
    first = [STUB | overtime, W2 | {"wages": 70200}, STUB | BO, W2 | BO]
    write({"papers": first}, tmp_path / "1001")
    write({"papers": [STUB], "name": "Cy Specimen", "ssn": "1111"}, tmp_path / "1002")
    tally, other = LoanTally(), LoanTally()
    for number, result in enumerate(checked(tmp_path)):
        (tally, other)[number % 2].add(result)
    tally.merge(other)
    income, wanted, _, second_wanted = tally.summary()
    rows = {row.cells[0]: row.cells[1:] for row in income.rows}
    assert income.columns[1:] == (
        "Ada Example at Invented Works Inc",
        "Bo Sample at Corner Shop",
        "All jobs",
    )
    assert rows["Base"] == rows["Total"] == (5200, 5200, 10400)
    assert rows["Household"] == (None, None, 10400)
    assert "Ada Example (attention)" in income.note
    _, paper, adds, _ = wanted.rows[0].cells
    assert paper.startswith("2025 year-end stub")
    assert abs(adds - 650) < 25
    assert [row.cells for row in second_wanted.rows] == [
        ("Cy Specimen", "2025 W-2 from Invented Works Inc", None, Decimal("5200.00"))
    ]


def test_a_contradiction_names_the_paper_that_would_settle_it(tmp_path):
    write(CASES["The year to date does not support the salary"], tmp_path)
    tally = LoanTally()
    for result in checked(tmp_path):
        tally.add(result)
    [(_, paper, _, confirms)] = [row.cells for row in tally.summary()[1].rows]
    assert (paper.startswith("A written verification"), confirms) == (True, 5200)
