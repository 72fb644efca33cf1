from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.checks.income.builders import (
    actions,
    amounts,
    borrower,
    codes,
    message,
    monthly,
    outcomes,
    pay,
    results,
    row,
    salaried,
    stub,
    taken,
    w2,
    year_end,
)
from tieout.checks.income.employers import same_employer

JUNE, LAST_YEAR = salaried("2026-06-30"), year_end(2025)


def income(result):
    return str(result.fields["qualifying_monthly_income"])


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("The Invented Works, L.L.C.", "INVENTED WORKS", True),
        ("Invented Tool & Die Co", "Invented Tool and Die", True),
        ("Invented Mfg", "Invented Manufacturing Inc", True),
        ("Invented Parcel Service", "IPS", True),
        ("Invented Works", "lnvented Works", True),
        ("Sampleton Hospital", "Sampleton Schools", False),
        ("Invented Works", "Bygone Stores", False),
    ],
)
def test_spellings_of_employers(one, other, same):
    assert same_employer(one, other) is same_employer(other, one) is same


def test_a_folder_is_a_loan_and_each_person_a_borrower():
    elsewhere = salaried("2026-06-30", source="loan 2\\stub.pdf", employer="Bygone Stores")
    spouse = salaried("2026-06-30", name="Bo Example")
    found = results("borrower", JUNE, w2(2025, 60000, name="EXAMPLE, ADA"), spouse, elsewhere)
    assert [(r.id, len(r.sources)) for r in found] == [
        ("Ada Example", 2),
        ("Bo Example", 1),
        ("Ada Example", 1),
    ]


def test_the_map_settles_a_doubtful_name_either_way():
    papers = JUNE, w2(2025, 60000, name="Adaline Example")
    assert all("name_in_doubt" in actions(r) for r in results("borrower", *papers))
    assert borrower(*papers, names={"Adaline Example": "Ada Example"}).status == "clear"
    parted = results("borrower", *papers, names={"Adaline Example": "Adaline Example"})
    assert ["name_in_doubt" in actions(result) for result in parted] == [False, False]


def test_a_stub_without_a_name_joins_only_a_sole_colleague():
    nameless = salaried("2026-05-31", name=None)
    assert "stub_findings" in actions(borrower(JUNE, nameless))
    found = results("borrower", JUNE, salaried("2026-06-30", name="Bo Sample"), nameless)
    assert found[-1].id == "Unnamed at Invented Works Inc"


def test_a_w2_alone_is_no_income():
    result = borrower(w2(2025, 60000))
    assert result.fields["qualifying_monthly_income"] is None
    assert result.fields["missing_documents"] == ["A recent pay stub"]


def test_history_for_nobody_is_a_notice():
    *_, notice = outcomes(JUNE, row(2025, base=1, name="Bo Sample"))
    assert "Bo Sample" in notice.message


@pytest.mark.parametrize(("as_at", "stale"), [("2026-07-30", False), ("2026-07-31", True)])
def test_a_stub_may_be_30_days_old(as_at, stale):
    result = borrower(JUNE, LAST_YEAR, as_at=as_at)
    assert ("dated 2026-07-01 or later" in message(result, "missing_document")) is stale
    assert "age_not_checked" not in codes(result)


def test_without_a_date_the_age_is_said_to_be_unchecked():
    assert codes(borrower(JUNE, LAST_YEAR)) == ["age_not_checked"]


def test_each_guide_asks_for_its_own_w2s():
    def years(rulebook, *papers):
        missing = borrower(JUNE, *papers, rulebook=rulebook).fields["missing_documents"]
        return [paper[:8] for paper in missing]

    assert years("fannie-mae") == ["2025 W-2"]
    assert years("fannie-mae", LAST_YEAR) == []
    assert years("fha", LAST_YEAR) == ["2025 W-2", "2024 W-2"]


def test_another_employers_w2_does_not_cover_a_year_at_this_one():
    other = w2(2025, 40000, employer="Bygone Stores")
    assert borrower(salaried("2026-06-30", hired="2026-01-01"), other).status == "clear"
    assert actions(borrower(salaried("2026-06-30", hired="2020-01-01"), other)) == [
        "missing_document"
    ]


def second_job(end="2026-06-30", **changes):
    return salaried(end, monthly=1000, employer="Bygone Stores", source="loan/2.pdf", **changes)


@pytest.mark.parametrize(
    ("papers", "expected"),
    [
        ([second_job()], "5000.00"),
        ([second_job(), w2(2025, 12000, employer="Bygone Stores")], "6000.00"),
        ([second_job(hired="2025-06-30")], "6000.00"),
        ([second_job(hired="2025-07-01")], "5000.00"),
        ([second_job("2026-03-31", hired="2020-01-01")], "5000.00"),
    ],
)
def test_a_second_job_needs_a_year_and_a_recent_stub(papers, expected):
    result = borrower(JUNE, LAST_YEAR, *papers)
    assert (income(result), len(result.fields["jobs"])) == (expected, 2)
    assert result.at_stake == (None if expected == "6000.00" else Decimal("1000.00"))


def test_one_job_under_two_names_is_not_counted_twice():
    may = salaried("2026-05-31", employer="Trading Name Cafe", hired="2020-01-01")
    papers = salaried("2026-06-30", hired="2020-01-01"), may, LAST_YEAR
    result = borrower(*papers)
    assert (income(result), actions(result)) == ("5000.00", ["name_in_doubt"])
    assert borrower(*papers, names={"Trading Name Cafe": "Invented Works"}).status == "clear"


def test_two_w2s_for_one_year_should_agree():
    assert actions(borrower(JUNE, w2(2025, 60000), w2(2025, 60000))) == []
    assert actions(borrower(JUNE, w2(2025, 60000), w2(2025, 70000))) == ["conflicting_duplicate"]


def test_a_better_paid_job_that_was_left_does_not_count():
    new = second_job(hired="2026-06-01", earnings=(pay("base", 1000, 1000),))
    result = borrower(salaried("2026-05-31"), new)
    assert (income(result), monthly(result, "base", job=1)) == ("1000.00", "0.00")
    assert "if the job is still held" in message(result, "missing_document")


SAVER = salaried(
    "2025-12-31", deductions=[taken("retirement", 500, 6000), taken("health", 100, 1200)]
)


@pytest.mark.parametrize(
    ("form", "agrees"),
    [
        (w2(2025, 52800, 58800), True),
        (w2(2025, 52800, None, 6000), True),
        (w2(2025, 52800), True),
        (w2(2025, 46800, 52800), False),
        (w2(2025, 60000, 66000), False),
    ],
)
def test_a_w2_cross_checks_the_year_end_stub(form, agrees):
    assert actions(borrower(JUNE, SAVER, form)) == ([] if agrees else ["w2_mismatch"])


def test_a_w2_cross_checks_the_history_table():
    assert actions(borrower(JUNE, row(2025, base=60000), w2(2025, 55000))) == []
    assert actions(borrower(JUNE, row(2025, base=60000), w2(2025, 45000))) == ["w2_mismatch"]


def test_the_history_table_should_agree_with_the_year_end_stub():
    assert actions(borrower(JUNE, LAST_YEAR, row(2025, base=60010))) == []
    assert actions(borrower(JUNE, LAST_YEAR, row(2025, base=65000))) == ["history_conflict"]


PAPERS = [
    salaried("2026-06-30", pay("overtime", 100, 700)),
    salaried("2026-05-31", pay("overtime", 100, 600), name="ADA M EXAMPLE"),
    year_end(2025, overtime=1200),
    w2(2025, 61200, employer="INVENTED WORKS"),
    row(2024, base=60000, overtime=900),
    second_job(hired="2020-01-01"),
]


@given(st.permutations(PAPERS))
def test_the_order_of_the_papers_does_not_matter(papers):
    result, expected = borrower(*papers), borrower(*PAPERS)
    assert (result.key, result.id, result.fields) == (expected.key, expected.id, expected.fields)


def test_a_small_year_to_date_shows_that_one_job_followed_another():
    new = second_job(earnings=(pay("base", 1000, 1000),), gross=amounts(1000, 1000))
    assert income(borrower(salaried("2026-05-31"), LAST_YEAR, new)) == "1000.00"
    assert income(borrower(salaried("2026-05-31"), LAST_YEAR, second_job())) == "5000.00"


def test_a_job_left_for_a_new_one_needs_no_paper_and_lends_its_w2():
    new = stub("2026-06-30", pay("base", 1000, 3000), employer="Bygone Stores", hired="2026-04-01")
    result = borrower(salaried("2026-03-31"), w2(2025, 60000), new)
    assert (income(result), result.status) == ("1000.00", "clear")
    assert "2026-04-01" in message(result, "former_job")


@pytest.mark.parametrize(
    ("rulebook", "missing"), [("fannie-mae", []), ("freddie-mac", ["2024 W-2 from Bygone Stores"])]
)
def test_the_w2s_that_a_second_job_needs(rulebook, missing):
    papers = (
        JUNE,
        LAST_YEAR,
        second_job(hired="2020-01-01"),
        w2(2025, 12000, employer="Bygone Stores"),
    )
    assert borrower(*papers, rulebook=rulebook).fields["missing_documents"] == missing


@pytest.mark.parametrize(
    ("rulebook", "hired", "found"),
    [
        ("fannie-mae", "2025-07-01", True),
        ("fannie-mae", "2025-06-30", False),
        ("freddie-mac", "2025-07-01", False),
    ],
)
def test_a_new_main_job_beside_a_second(rulebook, hired, found):
    papers = salaried("2026-06-30", hired=hired), second_job(hired="2020-01-01")
    assert ("main_job_new" in actions(borrower(*papers, rulebook=rulebook))) is found


@pytest.mark.parametrize(("end", "asked"), [("2026-01-31", False), ("2026-02-28", True)])
def test_last_years_w2_is_not_asked_for_before_it_is_due(end, asked):
    result = borrower(salaried(end), LAST_YEAR, w2(2024, 60000), rulebook="fha")
    assert bool(result.fields["missing_documents"]) is asked


def test_a_w2_with_no_employer_is_not_called_an_earlier_job():
    nameless = w2(2025, 12000, employer=None)
    result = borrower(JUNE, LAST_YEAR, second_job(), nameless)
    assert "employer was not read" in message(result, "figure_in_doubt")
    assert "former_job" not in codes(result)
    assert borrower(JUNE, w2(2025, 60000, employer=None)).status == "clear"


def test_a_scanned_figure_needs_a_sum_or_the_next_stub_to_bear_it_out():
    scanned = salaried("2026-06-30", ocr=True, unconfirmed=frozenset({"gross_pay"}))
    assert actions(borrower(scanned, w2(2025, 60000))) == ["ocr_unconfirmed"]
    assert actions(borrower(salaried("2026-05-31"), scanned, w2(2025, 60000))) == []
