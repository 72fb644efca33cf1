"""Terms and receipts that arithmetic, content or another table explains, and their near misses."""

import pytest

from tests.tables.books import PAID_UP, PLANS, RECEIPTS, paid, results, with_column

ASKED = {"A-1": "200.00 undecided", "A-2": "100.00 undecided", "table": "undecided"}
IN_ORDER = {"A-1": "CURRENT 1000.00 clear", "A-2": "CURRENT 500.00 clear"}


def plans_with(headings, first, second):
    return f"Plan,{headings},First Due\nA-1,{first},2026-01-15\nA-2,{second},2026-01-15\n"


def standings(folder, *exports, **options):
    return {
        r.id: f"{r.fields.get('verdict')} {r.fields.get('balance')} {r.status}"
        for r in results(folder, *exports, **options)
    }


@pytest.mark.parametrize(
    "terms",
    [
        ("Total,Terms", "1200.00,$100 monthly", "600.00,$50/mo"),
        ("Terms", "$100 a month for 12 months", "Monthly $50 x 12"),
        ("Amount Owed,Terms", "1200.00,100/mo", "600.00,50 per month"),
        ("Total,Term,Unit,Frequency", "1200.00,1,Years,monthly", "600.00,12,Months,monthly"),
        ("Terms", "12 x 100.00 monthly", "12 monthly payments of $50"),
        (
            "Retail,Agreed,Divided,Cycle",
            "1500.00,1200.00,12 payments,monthly",
            "600.00,600.00,12 payments,monthly",
        ),
        ("Price,Insurer,Own Share,Spread,Instalment", "1700,500,1200,12,100", "900,300,600,12,50"),
        (
            "Goods,Shipping,Total,Sum,Cycle",
            "1110.00,90.00,1200.00,100.00,monthly",
            "560.00,40.00,600.00,50.00,monthly",
        ),
        ("Total,Instalments,Every,Unit", "1200.00,12,1,Months", "600.00,12,1,Months"),
        (
            "Total,Instalments,Cycle,Written",
            "1200.00,12,monthly,2026-01-02",
            "600.00,12,monthly,2025-12-20",
        ),
    ],
)
def test_the_terms_are_found(tmp_path, terms):
    assert standings(tmp_path, RECEIPTS, plans=plans_with(*terms)) == IN_ORDER


def test_an_interval_is_multiplied_by_its_count(tmp_path):
    plans = plans_with(
        "Total,Payments,Interval,Interval Count", "1200.00,6,month,2", "600.00,12,month,1"
    )
    receipts = RECEIPTS.replace("3,A-1,2026-02-15", "3,A-1,2026-01-16")
    assert standings(tmp_path, receipts, plans=plans) == IN_ORDER


def test_a_large_number_before_monthly_is_no_step(tmp_path):
    plans = plans_with("Total,Payments,Frequency", "1200.00,12,100 monthly", "600.00,12,1 monthly")
    assert paid(tmp_path, RECEIPTS, plans=plans) == {**PAID_UP, "A-1": "unreadable"}


@pytest.mark.parametrize("headings", ["Lodged,Kickoff", "Drafts On,Start of Course"])
def test_the_first_due_date_is_the_one_that_receipts_start_near(tmp_path, headings):
    plans = PLANS.replace("First Due", headings).replace("-01-15", "-01-15,2025-11-03")
    plans = plans.replace("2026-01-15", "2026-01-14", 1)
    assert standings(tmp_path, RECEIPTS, plans=plans) == IN_ORDER


def test_two_dates_that_the_receipts_cannot_tell_apart_are_asked_about(tmp_path):
    plans = PLANS.replace("First Due", "Lodged,Kickoff").replace("-01-15", "-01-13,2026-01-15")
    assert paid(tmp_path, RECEIPTS, plans=plans) == ASKED


def test_a_class_of_payer_in_the_title_is_no_fund(tmp_path):
    receipts = with_column("Category", "Junior", "Senior", "Junior", "Senior")
    assert paid(tmp_path, receipts, plans=f"Senior Sailing Club\n{PLANS}") == PAID_UP


def test_a_down_payment_shows_which_sum_is_the_price(tmp_path):
    plans = plans_with(
        "Quote,Up Front,Instalment,Cycle", "1500,300,100,monthly", "830,230,50,monthly"
    )
    receipts = f"{RECEIPTS}5,A-1,2026-01-15,300.00\n6,A-2,2026-01-15,230.00\n"
    assert standings(tmp_path, receipts, plans=plans) == IN_ORDER


def test_a_guessed_instalment_that_nobody_pays_is_asked_about(tmp_path):
    plans = plans_with("Total,Quoted,Cycle", "1200.00,1300.00,monthly", "600.00,650.00,monthly")
    assert paid(tmp_path, RECEIPTS, plans=plans) == ASKED


def test_a_schedule_alone_states_the_plans(tmp_path):
    schedule = "Plan,Due Date,Amount Due\n" + "".join(
        f"{plan},2026-{month:02}-15,{each}\n"
        for plan, each in (("A-1", "100.00"), ("A-2", "50.00"))
        for month in range(1, 13)
    )
    assert standings(tmp_path, RECEIPTS, plans=schedule) == IN_ORDER


def test_gifts_to_another_fund_than_the_titles_are_asked_about(tmp_path):
    receipts = with_column("Campaign", "Organ Repair", "Organ Repair", "Organ Repair", "Flowers")
    found = paid(tmp_path, receipts, plans=f"Organ repair pledges\n{PLANS}")
    assert found == {**ASKED, "A-1": "200.00 clear"}


@pytest.mark.parametrize(
    ("usual", "other", "amount"),
    [
        ("capture", "authorization", "100.00"),
        ("Repayment", "Disbursement", "1200.00"),
    ],
)
def test_a_type_is_read_beside_the_others(tmp_path, usual, other, amount):
    receipts = with_column("Type,Status", *[f"{usual},success"] * 4)
    assert paid(tmp_path, f"{receipts}5,A-1,2026-01-14,{amount},{other},success\n") == PAID_UP


def test_an_authorisation_with_no_capture_in_the_ledger_is_asked_about(tmp_path):
    receipts = with_column("Type", "Payment", "Payment", "Payment", "Authorization")
    assert paid(tmp_path, receipts) == {**ASKED, "A-1": "200.00 clear"}


def test_a_gateways_credit_is_a_refund(tmp_path):
    receipts = with_column("Type,Status", *["capture,ok"] * 4)
    found = paid(tmp_path, f"{receipts}5,A-1,2026-02-20,30.00,credit,ok\n")
    assert found["A-1"] == "170.00 attention"


def test_collateral_pays_no_instalment(tmp_path):
    receipts = with_column("For", *["Premium"] * 4)
    assert paid(tmp_path, f"{receipts}5,A-1,2026-01-15,900.00,Collateral\n") == PAID_UP


def test_a_held_cheque_counts_from_the_day_it_is_banked(tmp_path):
    receipts = "Plan,Received,To Bank,Amount,Status\n" + "".join(
        f"{plan},2026-01-15,{banked},{each},{'cleared' if banked else 'post-dated'}\n"
        for plan, each in (("A-1", "100.00"), ("A-2", "50.00"))
        for banked in ("2026-01-15", "2026-02-15", "2026-03-15", "")
    )
    assert paid(tmp_path, receipts) == PAID_UP


def test_a_payers_id_is_no_receipts(tmp_path):
    rows = (line.partition(",")[2] for line in RECEIPTS.splitlines())
    receipts = with_column("ID", "S771", "S802", "S771", "S802", table="\n".join(rows))
    assert paid(tmp_path, receipts) == PAID_UP


def test_an_id_may_be_typed_with_other_spacing(tmp_path):
    plans, receipts = (text.replace("A-", "KT10") for text in (PLANS, RECEIPTS))
    found = paid(tmp_path, receipts.replace("3,KT101", "3,kt 101"), plans=plans)
    assert found == {"KT101": "200.00 clear", "KT102": "100.00 clear"}


def test_starred_rows_are_totals(tmp_path):
    rows = "".join(f",{line}\n" for line in RECEIPTS.splitlines())
    assert paid(tmp_path, f"{rows}*,,A-2,,100.00\n**,,,,300.00\n") == PAID_UP


def test_a_list_of_bills_has_unpaid_rows_and_the_sum_that_was_due(tmp_path):
    receipts = "Plan,Due,Face Value,Date Paid,Amount Paid\n" + "".join(
        f"{plan},2026-01-15,{each},2026-01-{day},{each}\n"
        f"{plan},2026-02-15,{each},2026-02-{day},{each}\n{plan},2026-03-15,{each},,\n"
        for plan, each, day in (("A-1", "100.00", 14), ("A-2", "50.00", 15))
    )
    assert paid(tmp_path, receipts) == PAID_UP
