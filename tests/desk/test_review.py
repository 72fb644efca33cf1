"""Answering, correcting and marking."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.desk.builders import CAGE_LOG, DRAFTS, Api, book, pdf_stub, save, stub
from tieout.core.questions import ACCOUNT, BONUS, LABELS, RECEIPT, Answer, Question, Reading
from tieout.core.results import Result
from tieout.desk.questions import notes_of

EXAMPLES = Path(__file__).parents[2] / "examples"
TOTAL = "draft_reported_total"


def test_an_answer_recomputes_keeps_the_earlier_result_and_is_not_asked_again(desk):
    desk.upload(book())
    before = desk.results()["A-1"]
    after = desk.answer(before, "not_money").json()
    assert (after["status"], after["fields"]["arrears"]) == ("attention", "100.00")
    earlier = desk.get(f"/api/results/{after['number']}/versions/1")
    assert earlier.items() <= before.items()
    assert [entry["action"] for entry in desk.history(after)] == [
        "checked",
        "answered",
        "recomputed",
    ]

    next_week = {f"week-2/{name}": text for name, text in book().items()}
    [saved] = [result for result in save(next_week, as_at="2026-03-27") if result.id == "A-1"]
    assert (saved.status, saved.readings[0].reader) == ("attention", "person")
    desk.upload(next_week, as_at="2026-04-03")
    assert desk.results()["A-1"]["alternatives"] == []


def test_an_answer_is_for_its_own_note_only(local):
    local.upload(book())
    local.answer(local.results()["A-1"], "counts")
    local.upload({name: text.replace("ZQ", "ZR") for name, text in book().items()})
    assert local.results()["A-1"]["status"] == "undecided"


def test_a_note_that_is_shown_masked_takes_its_answer(local):
    local.upload(book("Maybe bounced from account 412526102."))
    answered = local.answer(local.results()["C-3"], "removed").json()
    assert answered["fields"]["paid_to_date"] == "0.00"
    assert "412526102" not in str([answered, local.history(answered)])


def test_an_answer_can_be_withdrawn(local):
    local.upload(book())
    answered = local.answer(local.results()["A-1"], "counts").json()
    assert (answered["status"], answered["change"]) == ("clear", "resolved")
    assert local.answer(answered, None).json()["status"] == "undecided"


def test_a_person_gives_the_figures_that_a_note_lacks(local):
    local.upload(book("Some of it went back."))
    result = local.results()["C-3"]
    for label, figures, refusal in [
        ("part_refund", {}, "needs its amount"),
        ("part_refund", {"amount": "150.01"}, "No more than the receipt's 150.00"),
        ("part_refund", {"amount": "1.005"}, "decimals"),
        ("part_refund", {"amount": "-5"}, "greater than 0"),
        ("removed", {"count": 2}, "does not take"),
        ("approve", {}, 'not "approve"'),
    ]:
        assert refusal in local.answer(result, label, **figures).json()["detail"]
    assert local.results()["C-3"] == result
    refunded = local.answer(result, "part_refund", amount="40").json()
    assert refunded["fields"]["paid_to_date"] == "110.00"


@pytest.mark.parametrize("kind", [RECEIPT, ACCOUNT, BONUS])
def test_a_person_may_give_any_answer_that_a_reader_may(kind):
    reading = Reading(Question(kind, "R1", "a note"), Answer(LABELS[kind][0]), "keyword")
    [note] = notes_of(Result(check="c", kind="k", id="i", key="k", sources=(), readings=(reading,)))
    assert {choice.answer.label for choice in note.choices} == set(LABELS[kind])


def test_one_answer_serves_every_result_that_asks_it_in_any_batch(local):
    june = stub().replace("Bonus pay YTD: none", "Bonus pay YTD: $1,200.00")
    june += "\nBonus History\n-------------\nSee the file.\n"
    local.upload({"june.txt": june})
    local.upload({"july.txt": june.replace("06-30", "07-31")})
    seen = local.results()
    local.answer(seen["june"], "yes")
    assert [r["fields"]["bonus_recurring"] for r in local.results().values()] == ["yes", "yes"]
    assert local.decide(seen["july"], "review", review="reviewed").status_code == 409


def test_a_correction_recomputes_and_lasts_as_long_as_the_misread_file(local):
    local.upload({"s.txt": stub()})
    result = local.decide(local.results()["s"], "correction", field="ytd_base_pay", value="$36,000")
    assert result.json()["fields"]["qualifying_monthly_income"] == "6000.00"
    local.upload({"renamed/s.txt": stub()})
    assert local.results()["s"]["fields"]["ytd_base_pay"] == "36000.00"
    local.upload({"s.txt": stub(base="33,000.00")})
    paid = {name: r["fields"]["ytd_base_pay"] for name, r in local.results().items()}
    assert paid == {"s": "36000.00", "s (2)": "33000.00"}


def test_a_bad_correction_changes_nothing_and_a_good_one_can_be_withdrawn(local):
    local.upload({"s.txt": stub()})
    result = local.results()["s"]
    for field, value in (("ytd_base_pay", "plenty"), ("qualifying_monthly_income", "9")):
        assert local.decide(result, "correction", field=field, value=value).status_code == 400
    assert len(local.history(result)) == 1
    corrected = local.decide(result, "correction", field="ytd_base_pay", value="6").json()
    withdrawn = local.decide(corrected, "correction", field="ytd_base_pay", value=None).json()
    assert (withdrawn["fields"], withdrawn["version"]) == (result["fields"], 3)


def test_correcting_a_stub_recomputes_its_borrower(local):
    local.upload({"loan/pay.pdf": pdf_stub()})
    local.decide(local.results()["pay"], "correction", field="ytd_base_pay", value="9000.00")
    assert local.results()["Ada Example"]["version"] == 2


def test_a_correction_reaches_only_its_own_copy_of_a_stub(local):
    local.upload({"s.txt": stub(), "t.txt": stub() + "\n"})
    for status in (200, 400):
        again = local.decide(local.results()["t"], "correction", field="ytd_base_pay", value="7")
        assert again.status_code == status, "the second time, it makes no difference"
    bases = {name: result["fields"]["ytd_base_pay"] for name, result in local.results().items()}
    assert bases == {"s": "30000.00", "t": "7.00"}


def _doubled(path):
    text = (EXAMPLES / path).read_text("utf-8")
    return {"first.txt": text, "second.txt": text + "\n"}


@pytest.mark.parametrize(
    ("files", "field"),
    [
        ({"log.csv": CAGE_LOG, "d.csv": DRAFTS + "D1,P1,2026-03-10,12000,\n"}, TOTAL),
        (_doubled("filing/sample-draft.txt"), TOTAL),
        (_doubled("plan/account.txt"), "late_fee"),
    ],
)
def test_each_copy_of_a_draft_or_a_plan_is_corrected_by_itself(local, files, field):
    def copies():
        found = [r for r in local.get("/api/results")["results"] if field in r["correctable"]]
        return sorted(found, key=lambda result: result["key"])

    local.upload(files)
    first = copies()[0]["fields"][field]
    local.decide(copies()[1], "correction", field=field, value="22").raise_for_status()
    assert [copy["fields"][field] for copy in copies()] == [first, "22.00"]
    local.decide(copies()[0], "correction", field=field, value="11").raise_for_status()
    assert [copy["fields"][field] for copy in copies()] == ["11.00", "22.00"]
    assert all(copy["evidence"][field] for copy in copies())


def test_an_answer_that_names_no_receipt_of_the_account_is_refused(local):
    local.upload(book("An earlier one bounced.", "R5,C-3,2026-02-15,50.00,POSTED,\n"))
    result = local.results()["C-3"]
    for target in ("R99", "R1", "R5 and R99"):
        assert "has no receipt" in local.answer(result, "other_removed", target=target).text
    assert local.results()["C-3"] == result
    answered = local.answer(result, "other_removed", target="R5").json()
    assert answered["fields"]["paid_to_date"] == "150.00"


def test_a_corrected_day_may_make_or_end_another_result(local):
    local.upload({"log.csv": CAGE_LOG, "drafts.csv": DRAFTS})
    moved = local.decide(
        local.results()["D1"], "correction", field="gaming_day", value="2026-03-09"
    )
    assert local.results()["P1 2026-03-10"]["status"] == "attention"
    local.decide(moved.json(), "correction", field="gaming_day", value=None)
    assert local.results(change="resolved")["P1 2026-03-10"]["headline"] == "No longer reported"


def test_a_review_is_recorded_with_who_when_and_under_what(desk):
    desk.upload({"s.txt": stub()})
    result = desk.results()["s"]
    marked = desk.decide(result, "review", review="sent_back", comment="SSN 412-52-6102 \0?").json()
    assert marked["review"] == "sent_back"
    entry = desk.history(marked)[-1]
    assert (entry["summary"], entry["version"]) == ("Sent back", 1)
    assert entry["details"]["comment"].startswith("SSN ***-**-6102")
    assert entry["actor"].endswith("(local)")
    assert entry["input_digest"] == hashlib.sha256(stub().encode()).hexdigest()
    assert entry["rulebook_digest"] == result["rulebook"]["digest"]
    assert entry["reader"].startswith("keyword ")


def test_the_second_of_two_reviewers_is_told_of_the_first(local):
    local.upload(book())
    seen = local.results()["A-1"]
    assert local.decide(seen, "review", review="false_alarm").status_code == 200
    for late in (local.decide(seen, "review", review="reviewed"), local.answer(seen, "counts")):
        assert late.status_code == 409
        assert "False alarm" in late.json()["detail"]
    assert local.results()["A-1"]["review"] == "false_alarm"


def test_of_answers_given_at_the_same_moment_exactly_one_is_kept(desk):
    desk.upload(book())
    seen = desk.results()["A-1"]
    with ThreadPoolExecutor(4) as pool:
        labels = ["counts", "not_money"] * 2
        replies = list(pool.map(lambda label: Api(desk.client()).answer(seen, label), labels))
    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409]
    [kept] = [reply.json() for reply in replies if reply.status_code == 200]
    assert desk.results()["A-1"] == kept


def test_a_gold_set_holds_only_the_workspace_that_is_named(local):
    paid = {"north": "1.00", "south": "2.00"}
    for name, value in paid.items():
        local.upload({"s.txt": stub()}, workspace=name)
        found = local.get("/api/results", workspace=name)["results"]
        [own] = (result for result in found if result["kind"] == "stub")
        local.decide(own, "correction", field="ytd_base_pay", value=value)

    for name, value in paid.items():
        [line] = local.http.get(f"/api/gold?workspace={name}").text.splitlines()
        assert json.loads(line)["fields"]["ytd_base_pay"] == value
    assert local.http.get("/api/gold?workspace=west").status_code == 404
    assert '<option value="south">' in local.get("/evaluations")


def test_peoples_decisions_export_as_a_gold_set_that_eval_reads(desk, tmp_path):
    from tieout.evaluate.gold import load_gold

    desk.upload(book() | {"s.txt": stub()})
    assert "no gold set yet" in desk.http.get("/api/gold").json()["detail"]
    answered = desk.answer(desk.results()["A-1"], "not_money").json()
    desk.decide(desk.results()["s"], "correction", field="ytd_base_pay", value="1")
    (tmp_path / "gold.jsonl").write_bytes(desk.http.get("/api/gold").content)
    gold = {case.family: case for case in load_gold(tmp_path / "gold.jsonl")}
    assert gold["answered"].key == answered["key"]
    assert json.dumps(gold["answered"].fields) == json.dumps(answered["fields"])
    assert gold["corrected"].fields["ytd_base_pay"] == "1.00"
