"""A column that the table itself explains raises no question. One that it does not still does."""

import pytest

import tieout
from tests.tables.books import PAID_UP, PLANS, RECEIPTS, paid, results, with_column


def with_cadence(tmp_path, cadence):
    ledger = "".join(RECEIPTS.splitlines(keepends=True)[:3]) + "3,A-1,2026-01-15,100.00\n"
    return results(tmp_path, ledger, plans=PLANS.replace("monthly", cadence))[0]


def test_a_number_before_a_cadence_is_the_count_where_it_repeats_it(tmp_path):
    found = with_cadence(tmp_path, "12 Monthly Payments")
    assert str(found.fields["next_due_date"]) == "2026-03-15"


def test_another_number_there_is_not_guessed_to_be_the_step(tmp_path):
    assert "how many payments" in with_cadence(tmp_path, "3 monthly payments").error


def coded(*rows):
    return with_column("Detail Code,Description", *rows)


def test_a_description_spells_out_a_column_of_codes(tmp_path):
    ledger = coded(*["WB,Web Payment"] * 4) + "5,A-1,2026-02-20,40.00,XQ,Refund\n"
    assert paid(tmp_path, ledger)["A-1"].split()[0] == "160.00"
    assert "table" not in paid(tmp_path, ledger)


@pytest.mark.parametrize("odd", ["XQ,Web Payment", "XQ,Sundry item"])
def test_a_code_that_no_description_explains_is_asked_about(tmp_path, odd):
    found = paid(tmp_path, coded(*["WB,Web Payment"] * 3, odd))
    assert found["A-2"].endswith("undecided")


@pytest.mark.parametrize(("kind", "is_asked"), [("Write Off", False), ("Payment", True)])
def test_an_amount_that_is_nothing_only_on_credits_is_the_money(tmp_path, kind, is_asked):
    ledger = with_column("Type,Gift Amount", *["Payment,100.00", "Payment,50.00"] * 2)
    found = results(tmp_path, f"{ledger}5,A-1,2026-02-20,0.00,{kind},30.00\n")
    account = next(result for result in found if result.id == "A-1")
    assert (account.status == "undecided") == is_asked
    assert is_asked or str(account.fields["credited"]) == "30.00"


def test_rows_of_plan_zero_do_not_make_the_payers_number_the_plans(tmp_path):
    plans = PLANS.replace("Plan ID,Payer", "PayPlanNum,PatNum")
    plans = plans.replace("A-1,Ida Brook", "311,7041").replace("A-2,Omar Teal", "312,7052")
    ledger = RECEIPTS.replace("Plan", "PatNum,PayPlanNum") + "5,7041,0,2026-02-20,42.00\n"
    ledger = ledger.replace("A-1", "7041,311").replace("A-2", "7052,312")
    found = paid(tmp_path, ledger, plans=plans)
    assert found == {"311": "200.00 clear", "312": "100.00 clear", "orphan": "attention"}


@pytest.mark.parametrize("memo", ["Lyhennys erä {}", "Pay bill 0712***345 kautta {}"])
def test_a_surname_among_the_usual_words_is_no_note(tmp_path, memo):
    memos = [memo.format(name) for name in ("Brook", "Teal", "Brook", "Teal")]
    assert paid(tmp_path, with_column("Memo", *memos)) == PAID_UP
    assert [r.readings for r in results(tmp_path, with_column("Memo", *memos))] == [(), ()]
    memos[-1] = memo.format("Brook")
    assert results(tmp_path, with_column("Memo", *memos))[1].readings


@pytest.mark.parametrize(
    ("kind", "headings", "figures", "is_asked"),
    [
        ("Chip Purchase", "Amount,Pool,Fee", "10200.00,9900.00,300.00", False),
        ("Chip Redemption", "Amount,Pool,Fee", "10200.00,9900.00,300.00", True),
        ("Chip Purchase", "Amount,Pool,Fee", "10200.00,9000.00,300.00", True),
        ("Chip Redemption", "Amount,Fee,Total Charged", "10200.00,300.00,10500.00", False),
        ("Chip Purchase", "Amount,Fee,Total Charged", "10200.00,300.00,10500.00", True),
    ],
)
def test_a_patron_pays_a_fee_and_never_receives_one(tmp_path, kind, headings, figures, is_asked):
    plain = "4000.00,," + "4000.00" * headings.endswith("Charged")
    (tmp_path / "cage.csv").write_text(
        f"Date Time,Player ID,Player Name,Type,Tender,{headings}\n"
        f"2026-02-20 13:00,P1,Ida Brook,{kind},Cash,{figures}\n"
        f"2026-02-20 14:00,P2,Omar Teal,Chip Purchase,Cash,{plain}\n"
    )
    found = tieout.check(tmp_path, as_at="2026-02-25", reader="keyword", rulebook="title-31")
    (day,) = (result for result in found if result.kind == "patron_day")
    assert day.status == ("undecided" if is_asked else "attention")


@pytest.mark.parametrize(
    ("heading", "one", "other", "is_asked"),
    [
        ("Tila", "Hyvaksytty", "Hylatty", True),
        ("Stage", "GD", "NG", True),
        ("Stage", "10", "20", True),
        ("Stage", "Funds Kept", "Funds Lost", True),
        ("Branch", "Hyvinkaa", "Lahti", False),
        ("Paikka", "North", "Harbour", False),
        ("Paikka", "Till 1", "Till 2", False),
        ("Kuka", "Una Reed", "Tom Vale", False),
    ],
)
def test_evenly_spread_codes_are_asked_about_unless_explained(
    tmp_path, heading, one, other, is_asked
):
    held = {"A-1": "200.00 undecided", "A-2": "100.00 undecided", "table": "undecided"}
    found = paid(tmp_path, with_column(heading, one, other, other, one))
    assert found == (held if is_asked else PAID_UP)
