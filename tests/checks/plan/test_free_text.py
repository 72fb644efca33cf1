"""Every free-text cell of a receipt is read, whatever its heading."""

import pytest

from tieout.api import start
from tieout.core.questions import RECEIPT, Answer, Question
from tieout.core.serial import to_json
from tieout.intake.sources import find_sources
from tieout.pipeline.options import Options
from tieout.report.display import marked_note

USUAL = {
    "blank": lambda row: "",
    "slip numbers": lambda row: f"slip {4100 + row}",
    "ids": lambda row: f"A{7000 + row}",
    "sorts": lambda row: ("tuition", "books")[row % 2],
}


def check(folder, heading, cell, **options):
    plans = "".join(f"P-{plan:02},300.00,3,monthly,2026-01-05,2026-03-20\n" for plan in range(8))
    rows = "".join(
        f"R-{row:02},P-{row // 3:02},2026-0{row % 3 + 1}-05,100.00,{cell(row)}\n"
        for row in range(24)
    )
    head = "plan_id,contract_total,instalments,cadence,first_due,as_at\n"
    (folder / "plans.csv").write_text(head + plans)
    (folder / "receipts.csv").write_text(f"receipt_id,plan_id,received,amount,{heading}\n{rows}")
    results = start(find_sources([str(folder)]), Options(reader="keyword", jobs=1, **options))
    return {result.id: result for result in results if result.kind == "account"}


@pytest.mark.parametrize("usual", USUAL)
@pytest.mark.parametrize("heading", ["Memo", "Reference", "Extra 2"])
def test_a_remark_is_read_among_routine_cells(tmp_path, heading, usual):
    results = check(
        tmp_path, heading, lambda row: "bounced by bank" if row == 4 else USUAL[usual](row)
    )
    assert [name for name, result in results.items() if result.readings] == ["P-01"]
    assert str(results["P-01"].fields["paid_to_date"]) == "200.00"


def test_a_result_shows_the_words_that_took_money_away(tmp_path):
    result = check(tmp_path, "Memo", lambda row: "ck 88 Bounced 4/2" * (row == 4))["P-01"]
    assert to_json(result)["readings"][0]["grounds"] == ["Bounced"]
    stretches = marked_note(result, result.readings[0].question)
    assert stretches == [("ck 88 ", False), ("Bounced", True), (" 4/2", False)]


def test_an_answer_to_a_note_stands_when_the_rows_other_text_is_read_with_it(tmp_path):
    answers = {Question(RECEIPT, "R-04", "under query", "P-01").id: Answer("removed")}
    cells = {4: "Zyxco Ltd,under query,told Raj about it today"}
    results = check(tmp_path, "Memo,Note,Extra", lambda row: cells.get(row, ",,"), answers=answers)
    (reading,) = results["P-01"].readings
    assert (reading.reader, reading.answer) == ("person", Answer("removed"))
    assert reading.question.note == "Zyxco Ltd. under query. told Raj about it today"
