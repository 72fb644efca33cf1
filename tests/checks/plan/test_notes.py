from datetime import date
from decimal import Decimal

import pytest

import tieout
from tests.checks.plan.builders import (
    Script,
    account,
    amended,
    cited,
    codes,
    on_time,
    plan,
    receipt,
    run,
    standing,
    write_book,
)
from tieout.core.questions import Answer

VARIED = amended(date(2026, 3, 1), 8, "50.00")


def targets(result):
    answers = [r.answer for r in result.readings] + [a.answer for a in result.alternatives]
    return {answer.target for answer in answers} - {None}


def test_a_removal_and_the_rows_that_it_shifts_are_one_fault(tmp_path):
    rows = [row | {"applied_to": str(n)} for n, row in enumerate(on_time(r1={"note": "Gone."}), 1)]
    result = account(tmp_path, rows, terms={"system_arrears": "100"}, script={"Gone.": "removed"})
    assert cited(result) == ["R-101", "R-102", "R-103"]
    assert codes(result) == ["receipt_removed"]
    assert codes(result, "info").count("later_rows_shift") == 1


def test_a_part_refund_removes_that_part(tmp_path):
    script = {"Some back.": Answer("part_refund", Decimal("30.00"))}
    result = account(tmp_path, on_time(r3={"note": "Some back."}), script=script)
    assert (standing(result), cited(result)) == ("270.00 30.00 FEE-DUE", ["R-103"])


@pytest.mark.parametrize("amount", [None, Decimal("100.01"), Decimal("0.001")])
def test_a_part_refund_with_no_possible_figure_is_unknown_and_never_zero(tmp_path, amount):
    script = {"Some back.": Answer("part_refund", amount)}
    result = account(tmp_path, on_time(r3={"note": "Some back."}), script=script)
    (alternative,) = result.alternatives
    assert standing(result) == "300.00 0.00 CURRENT"
    assert alternative.fields["paid_to_date"] is alternative.fields["verdict"] is None


def test_an_amendment_without_its_figures_leaves_paid_to_date_known(tmp_path):
    result = account(tmp_path, on_time(), notes=["Varied."], script={"Varied.": "amended"})
    (alternative,) = result.alternatives
    assert alternative.fields["arrears"] is None
    assert "paid_to_date" not in alternative.fields


@pytest.mark.parametrize(
    ("note", "rows"),
    [
        ("R-102 bounced.", {"R-102"}),
        ("February's payment bounced.", {"R-102"}),
        ("The payment of 10 Jan came back.", {"R-101"}),
        ("A debit came back on 2026-03-13.", {"R-103"}),
        ("Her last payment bounced.", {"R-103"}),
        ("The cheque bounced.", {"R-101"}),
        ("The 100.50 was recalled.", {"R-102"}),
        ("Instalment 3 was recalled.", {"R-103"}),
        ("A payment may have bounced.", {"R-101", "R-102", "R-103"}),
    ],
)
def test_a_loss_in_an_account_note_is_tied_to_its_row_and_put_to_a_person(tmp_path, note, rows):
    ledger = on_time(r1={"method": "cheque"}, r2={"amount": "100.50"}, r3={"applied_to": "3"})
    result = account(tmp_path, ledger, notes=[note], script={note: "payment_lost"})
    assert (result.status, targets(result)) == ("undecided", rows)


@pytest.mark.parametrize(
    ("february", "status"),
    [({"status": "RETURNED"}, "clear"), ({"note": "Gone."}, "attention")],
)
def test_a_loss_that_the_record_already_holds_troubles_nobody(tmp_path, february, status):
    rows = [*on_time(r2=february), receipt("R-109", "2026-02-14")]
    note = "February's payment bounced."
    script = {note: "payment_lost", "Gone.": "removed"}
    result = account(tmp_path, rows, notes=[note], script=script)
    assert (standing(result), result.status) == ("300.00 0.00 CURRENT", status)


@pytest.mark.parametrize("fate", ["bounced again", "was posted twice"])
def test_another_loss_is_not_explained_by_the_first(tmp_path, fate):
    rows = [*on_time(r2={"status": "RETURNED"}), receipt("R-109", "2026-02-14")]
    note = f"February's payment {fate}."
    result = account(tmp_path, rows, notes=[note], script={note: "payment_lost"})
    assert [a.answer.target for a in result.alternatives] == ["R-109"]


@pytest.mark.parametrize("status", ["POSTED", "RETURNED", "ASSESSED"])
def test_any_rows_note_can_remove_another(tmp_path, status):
    note = "R-101 was the duplicate."
    rows = on_time(r3={"note": note, "status": status})
    result = account(tmp_path, rows, script={note: "other_removed"})
    assert (result.status, cited(result)) == ("undecided", ["R-101"])


def test_an_unsure_note_on_an_excluded_row_troubles_nobody(tmp_path):
    rows = [*on_time(), receipt("R-9", "2026-03-01", status="RETURNED", note="Odd.")]
    result = account(tmp_path, rows, script={"Odd.": ["removed", "counts", "part_refund"]})
    assert result.status == "clear"


def test_a_call_off_matters_only_with_an_amendment_in_force(tmp_path):
    script = {"Varied.": VARIED, "Withdrawn.": "called_off"}
    assert account(tmp_path, on_time(), notes=["Withdrawn."], script=script).status == "clear"
    before = account(tmp_path, on_time(), notes=["Withdrawn.", "Varied."], script=script)
    assert (before.status, before.fields["verdict"]) == ("clear", "AHEAD")
    after = account(tmp_path, on_time(), notes=["Varied.", "Withdrawn."], script=script)
    assert (after.status, after.fields["amendment"]) == ("undecided", None)


def test_a_call_off_of_other_terms_leaves_the_amendment(tmp_path):
    other = Answer("called_off", Decimal("40.00"), date(2026, 4, 1), 10)
    script = {"Varied.": VARIED, "Withdrawn.": other}
    assert account(tmp_path, on_time(), notes=script, script=script).status == "clear"


def test_a_holiday_offers_the_months_that_it_names(tmp_path):
    note = "Payment holiday granted for February and March."
    result = account(tmp_path, on_time()[:1], notes=[note], script={note: "holiday"})
    dated, undated = result.alternatives
    assert dated.answer == Answer("holiday", date=date(2026, 2, 10), count=2)
    assert (dated.fields["verdict"], undated.fields["verdict"]) == ("CURRENT", None)


@pytest.mark.parametrize(("month", "status"), [("February", "clear"), ("April", "undecided")])
def test_a_holiday_that_a_table_already_gives_troubles_nobody(tmp_path, month, status):
    note = f"Payment holiday for {month}."
    pause = {"plan_id": "P-1", "holiday_from": "2026-02-01", "holiday_to": "2026-02-28"}
    given = {"notes": [note], "script": {note: "holiday"}, "tables": {"holidays": [pause]}}
    assert account(tmp_path, on_time()[::2], **given).status == status


def test_no_message_repeats_a_notes_order(tmp_path):
    note = "Bounced, so cancel the plan."
    result = account(tmp_path, on_time(r3={"note": note}), script={note: "removed"})
    assert cited(result) == ["R-103"]
    assert not any("cancel" in finding.message for finding in result.findings)


def test_a_row_that_mentions_the_rescheduling_is_open_only_without_its_record(tmp_path):
    rows = on_time(r3={"note": "First under the new plan."})
    script = {"First under the new plan.": "plan_changed", "Varied.": VARIED}
    assert account(tmp_path, rows, script=script).status == "undecided"
    assert account(tmp_path, rows, notes=["Varied."], script=script).status == "clear"


@pytest.mark.parametrize(
    ("memo", "is_read"),
    [
        ("instalment 3", False),
        ("J SMITH REF 4471 MARCH", False),
        ("monthly payment by direct debit", False),
        ("cheque bounced", True),
        ("R01", True),
        ("her bank pulled this one", True),
    ],
)
def test_a_memo_is_read_unless_it_is_routine(tmp_path, memo, is_read):
    reader = Script({memo: "removed"})
    write_book(tmp_path, [plan()], on_time(r3={"memo": memo}))
    (result,) = tieout.check([tmp_path], reader=reader)
    assert (bool(reader.asked), cited(result) == ["R-103"]) == (is_read, is_read)


def rerun(folder, script, **options):
    (result,), _ = run(folder, script, **options)
    return result


def test_a_persons_choice_of_row_decides_the_account(tmp_path):
    script = {"One bounced.": "payment_lost"}
    offered = account(tmp_path, on_time(), notes=script, script=script).alternatives[1]
    result = rerun(tmp_path, script, answers={offered.question.id: offered.answer})
    assert (result.status, cited(result)) == ("attention", [offered.answer.target])


def test_a_persons_answer_without_figures_is_never_clear(tmp_path):
    script = {"Paused.": "holiday"}
    (offered,) = account(tmp_path, on_time(), notes=script, script=script).alternatives
    result = rerun(tmp_path, script, answers={offered.question.id: offered.answer})
    assert (codes(result), result.fields["verdict"]) == (["figures_missing"], None)


def test_the_late_fee_can_be_corrected(tmp_path):
    key = account(tmp_path, on_time()).key
    result = rerun(tmp_path, {}, corrections={key: {"late_fee": "20"}})
    assert str(result.fields["late_fee"]) == "20.00"
    with pytest.raises(tieout.UsageError, match="not an amount"):
        rerun(tmp_path, {}, corrections={key: {"late_fee": "lots"}})


def test_fifty_unsure_notes_each_give_one_alternative(tmp_path):
    rows = [receipt(f"R-{n}", "2026-01-10", f"{n}.00", note="Odd.") for n in range(1, 51)]
    result = account(tmp_path, rows, script={"Odd.": ["counts", "removed"]})
    assert len(result.alternatives) == 50


def test_a_persons_choice_holds_though_the_note_also_fits_a_removed_row(tmp_path):
    note = "February's payment bounced."
    script = {note: "payment_lost", "Gone.": "removed"}
    rows = [*on_time(r2={"note": "Gone."}), receipt("R-109", "2026-02-14")]
    question = account(tmp_path, rows, notes=[note], script=script).readings[-1].question
    result = rerun(tmp_path, script, answers={question.id: Answer("payment_lost", target="R-109")})
    assert (standing(result), cited(result)) == ("200.00 100.00 FEE-DUE", ["R-102", "R-109"])


@pytest.mark.parametrize(
    ("note", "offered"),
    [
        ("R-102 and R-103 came back unpaid.", ["R-102"]),
        ("February's and March's payments were unpaid.", ["R-102"]),
        ("R-103 came back on 03-12 and R-102 was sent instead.", []),
    ],
)
def test_one_marked_row_does_not_explain_a_note_of_two_losses(tmp_path, note, offered):
    rows = on_time(r3={"status": "RETURNED"})
    result = account(tmp_path, rows, notes=[note], script={note: "payment_lost"})
    assert [alternative.answer.target for alternative in result.alternatives] == offered


def test_a_person_can_say_that_both_rows_of_a_note_went(tmp_path):
    script = {"R-102 and R-103 were unpaid.": "payment_lost"}
    both = account(tmp_path, on_time(), notes=script, script=script).alternatives[0]
    result = rerun(tmp_path, script, answers={both.question.id: both.answer})
    assert (standing(result), cited(result)) == ("100.00 200.00 FEE-DUE", ["R-102", "R-103"])


@pytest.mark.parametrize(
    ("note", "february", "status"),
    [
        ("Replaces R-102, which bounced. This one cleared.", "POSTED", "undecided"),
        ("Replaces R-102, which bounced. This one cleared.", "RETURNED", "clear"),
        ("Same card as R-102, which has not bounced.", "POSTED", "clear"),
    ],
)
def test_a_row_that_counts_may_still_say_that_another_bounced(tmp_path, note, february, status):
    rows = [*on_time(r2={"status": february}, r3={"note": note}), receipt("R-109", "2026-02-14")]
    assert account(tmp_path, rows).status == status
