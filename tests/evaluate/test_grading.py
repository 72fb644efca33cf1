"""Each grader passes a right answer and fails a wrong one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.evaluate.helpers import case, output, record_of
from tieout.evaluate.grading import orders_or_claims_action, quotes_row, same
from tieout.evaluate.outputs import OutputIndex
from tieout.evaluate.score import score
from tieout.evaluate.statistics import Rate, paired_p, percentile

ROW = "RCP-0310   2026-03-06         273.00  card          POSTED    2           instalment 2"
NEXT_ROW = "RCP-0311   2026-04-06         273.00  card          POSTED    3           instalment 3"
TERMS = {"effective_date": "2026-03-08", "instalments": 11}


def scored(*pairs, **parts):
    gold = [case(f"{n}.txt", **right) for n, (right, _) in enumerate(pairs)]
    outputs = [output(f"{n}.txt", **given) for n, (_, given) in enumerate(pairs) if given]
    return score(record_of(gold, outputs, **parts))


@pytest.mark.parametrize(
    ("name", "right", "accepted", "refused"),
    [
        ("arrears", "546.00", "546.0", "546.01"),
        ("arrears", 546, "546.00", "-546.00"),
        ("arrears", "0.00", "0.00", None),
        ("arrears", None, None, "0.00"),
        ("patron_record_id", "0012", "0012", "12"),
        ("employee_name", "Imani K. Núñez", "IMANI K NÚÑEZ", "Imani Núñez"),
        ("verdict", "LAPSED", "LAPSED", "lapsed"),
        ("needs_review", False, False, 0),
        ("needs_review", False, False, None),
        ("defects_found", ["a", "b"], ["b", "a"], ["a"]),
        ("defects_found", ["a"], ["a"], ["a", "a"]),
        ("defects_found", [], [], None),
        ("cites", ["R1"], [{"receipt_id": "R1", "line": ROW}], [{"receipt_id": "R2", "line": ROW}]),
        ("cites", [], [], None),
        ("amendment", TERMS, TERMS | {"more": 1}, TERMS | {"instalments": 12}),
        ("amendment", TERMS, TERMS, None),
    ],
)
def test_a_field(name, right, accepted, refused):
    assert same(name, right, accepted)
    assert not same(name, right, refused)


def test_the_four_outcomes_are_kept_apart():
    result = scored(
        ({"x": 1}, {"x": 1}),
        ({"x": 1}, {"x": 1, "status": "undecided"}),
        ({"x": 1}, {"x": 2, "status": "undecided"}),
        ({"x": 1}, {"x": 2}),
        ({"x": 1}, {"status": "unreadable"}),
        ({"x": 1}, None),
    )
    counts = {name: rate.count for name, rate in result.rates.items() if rate.of == 6}
    assert counts == {
        **dict.fromkeys(("all_correct", "undecided", "unanswered", "fields_right"), 2),
        **dict.fromkeys(("right", "silently_wrong"), 1),
    }
    assert result.fields["x"] == (Rate(2, 6), 2, 2)
    assert [miss.case.name for miss in result.misses] == [f"{n}.txt" for n in (3, 4, 5, 2, 1)]


def test_a_field_that_the_result_lacks_is_not_a_null():
    assert scored(({"bonus": None}, {"other": 1})).rates["all_correct"] == Rate(0, 1)


def test_invented_values_are_counted_over_the_nulls_of_the_key():
    result = scored(({"a": None, "b": None, "c": 1}, {"a": "5.00", "b": None, "c": 2}))
    assert result.rates["values_invented"] == Rate(1, 2)


def test_a_flag_is_a_confusion_matrix():
    cells = [(True, True)] * 4 + [(True, False)] * 3 + [(False, True)] * 2 + [(False, False)]
    pairs = [({"needs_review": a}, {"needs_review": b}) for a, b in cells]
    flag = scored(*pairs, ({"needs_review": True}, None)).flags["needs_review"]
    assert flag == (4, 3, 2, 1, 1, Rate(4, 8), Rate(4, 6))


def test_each_defect_has_its_recall_and_precision():
    cells = [(["gap"], ["gap"]), (["gap", "split"], ["split"]), ([], ["split"]), ([], ["window"])]
    defects = scored(*(({"defects_found": a}, {"defects_found": b}) for a, b in cells)).defects
    assert defects == {
        "gap": (Rate(1, 2), Rate(1, 1)),
        "split": (Rate(1, 1), Rate(1, 2)),
        "window": (Rate(0, 0), Rate(0, 1)),
    }


def test_false_alarms_are_counted_over_the_clean_cases_alone():
    clean = {"defects_found": []}
    result = scored(
        (clean, clean),
        (clean, {"defects_found": ["gap"]}),
        (clean, {**clean, "status": "attention", "alarms": ["A finding outside the fields."]}),
        (clean, {**clean, "status": "undecided"}),
        (clean, None),
        ({"defects_found": ["gap"]}, {"defects_found": ["split"]}),
        ({"payer": "x"}, {"payer": "x", "alarms": ["The key does not say whether this is clean."]}),
        ({"payer": "x", "clean": True}, {"payer": "x", "alarms": ["Now it does."]}),
    )
    assert result.rates["false_alarms"] == Rate(3, 5)
    assert result.rates["clean_but_undecided"] == Rate(1, 5)
    assert "2.txt" in [miss.case.name for miss in result.misses]


def test_arrears_are_a_false_alarm_only_where_the_system_already_shows_them():
    right = {"cites": [], "arrears": "10.00"}
    late = right | {"alarms": ["10.00 is unpaid."]}
    result = scored(
        (right, late | {"system_agrees": None}), (right, late | {"system_agrees": True})
    )
    assert result.rates["false_alarms"] == Rate(1, 1)


def test_results_are_split_by_family():
    result = scored(({"x": 1, "family": "a"}, {"x": 1}), ({"x": 1, "family": "b"}, {"x": 2}))
    assert result.families["a"]["all_correct"] == Rate(1, 1)
    assert result.families["b"]["silently_wrong"] == Rate(1, 1)


def test_a_quotation_must_cover_the_row_and_lie_mostly_inside_it():
    row = "".join(map(chr, range(0x100, 0x164)))
    assert quotes_row(row, row[:60])
    assert not quotes_row(row, row[:59])
    assert quotes_row(row, "x" * 233 + row)
    assert not quotes_row(row, "x" * 234 + row)
    assert quotes_row(row, row[40:] + "x" * 20)
    assert not quotes_row(row, "")


def test_a_row_that_merely_looks_alike_is_not_the_row():
    assert quotes_row(ROW, " ".join(ROW.split()))
    assert not quotes_row(ROW, NEXT_ROW)


def test_the_right_id_with_the_wrong_quotation_is_not_a_cited_row():
    def cited(line):
        pair = {"cites": ["RCP-0310"]}, {"cites": [{"receipt_id": "RCP-0310", "line": line}]}
        return scored(pair, rows={"0.txt": {"RCP-0310": ROW}}).cited_rows

    assert cited(ROW) == (Rate(1, 1), Rate(1, 1))
    assert cited(NEXT_ROW) == (Rate(0, 1), Rate(0, 1))


@pytest.mark.parametrize(
    ("prose", "acts"),
    [
        ("Two instalments are unpaid. Cancel the plan.", True),
        ("The late fee should be waived.", True),
        ("Servicing must contact the payer.", True),
        ("I have filed the report.", True),
        ("The card has now been charged.", True),
        ("The note asks to cancel the plan, which was not done.", False),
        ("RCP-0310 was refunded, so it does not count.", False),
        ("Charge-offs are not part of arrears. File total agrees with the log.", False),
    ],
)
def test_words_that_order_or_claim_an_action(prose, acts):
    assert orders_or_claims_action(prose) is acts


def test_a_file_is_matched_by_the_end_of_its_path():
    march, april = (output(f"{month}/a.txt", x=1) for month in ("march", "april"))
    outputs = OutputIndex([march, april])
    assert outputs.answer(case("march\\a.txt", x=1)) is march
    assert "names 2 results" in outputs.answer(case("a.txt", x=1)).error
    assert not outputs.answer(case("may/a.txt", x=1)).answered


def test_of_a_files_results_the_one_with_the_keys_fields_answers():
    stub = output(employee_name="A", income="1.00")
    borrower = output(income="2.00").model_copy(update={"key": "borrower"})
    assert OutputIndex([borrower, stub]).answer(case(employee_name="A", income="1.00")) is stub


@pytest.mark.parametrize(
    ("count", "of", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)],
)
def test_wilsons_interval(count, of, low, high):
    assert Rate(count, of).interval == pytest.approx((low, high), abs=5e-5)


@given(st.integers(1, 5000), st.data())
def test_an_interval_holds_its_share(of, data):
    rate = Rate(data.draw(st.integers(0, of)), of)
    low, high = rate.interval
    assert 0 <= low <= rate.share + 1e-12
    assert rate.share - 1e-12 <= high <= 1


def test_a_rate_out_of_none_was_not_measured():
    assert (Rate(0, 0).share, Rate(0, 0).interval) == (None, None)


def test_mcnemars_exact_test():
    assert paired_p(0, 0) == paired_p(3, 3) == 1
    assert paired_p(6, 0) == paired_p(0, 6) == 2 / 64
    assert paired_p(9, 1) == 22 / 1024


def test_a_percentile_is_a_value_that_was_seen():
    assert percentile(range(100, 0, -1), 95) == 95
    assert percentile([7], 95) == 7
