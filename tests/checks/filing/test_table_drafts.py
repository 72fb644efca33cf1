"""Drafts that give only a total, so that the cause of a difference must be inferred."""

import pytest

from tests.checks.filing.builders import (
    DAY,
    DRAFTS,
    NEXT,
    codes,
    message,
    patron,
    row,
    table,
)

DAYTIME = [row("A", "10:00", 7000), row("B", "20:00", 5000)]


def draft(cash_in="", cash_out="", day=DAY, who="P1", name="CTR-1"):
    return f"{name},{who},{day},{cash_in},{cash_out}"


def test_a_right_draft_is_clear_and_stops_the_sweep(casino):
    [result] = casino(DAYTIME, [patron()], [draft(12000)]).results
    assert result.status == "clear"
    assert result.fields.keys() == result.evidence.keys() | result.working.keys()


def test_each_direction_has_its_own_result(casino):
    log = [*DAYTIME, row("C", "21:00", 3000, "chip_redemption_cash")]
    cash_in, cash_out = casino(log, drafts=[draft(12000, 3000)]).results
    assert (codes(cash_in), codes(cash_out)) == ([], ["threshold_not_crossed"])
    assert cash_in.key != cash_out.key


def test_a_draft_in_one_direction_does_not_cover_the_other(casino):
    log = [*DAYTIME, row("C", "21:00", 11000, "chip_redemption_cash")]
    [day] = casino(log, drafts=[draft(12000, 0)]).of("patron_day")
    assert day.fields["unreported_directions"] == ["cash_out"]


@pytest.mark.parametrize(
    ("drafted", "found"),
    [
        ("12000.50", []),
        (12001, []),
        (12002, []),
        (12000, ["missed_aggregation"]),
        (12003, ["total_unsupported"]),
    ],
)
def test_a_total_may_be_rounded_up_once_or_by_code(casino, drafted, found):
    log = [row("A", "10:00", "7000.25"), row("B", "20:00", "5000.25", "front_money_deposit")]
    result = casino(log, drafts=[draft(drafted)]).draft
    assert (codes(result), result.fields["log_qualifying_total"]) == (found, 12000.5)


def test_a_total_of_nines_is_a_total(casino):
    assert casino([row("A", "10:00", 99999)], drafts=[draft(99999)]).draft.status == "clear"


@pytest.mark.parametrize(
    ("extra", "drafted", "window"),
    [
        ([row("C", f"{NEXT} 02:00", 3000)], 12000, "calendar_day"),
        ([row("C", "02:00", 3100), row("D", f"{NEXT} 02:00", 3000)], 15100, "calendar_day"),
        ([row("C", "04:30", 3100), row("D", f"{NEXT} 02:00", 3000)], 18100, "other"),
    ],
)
def test_a_wrong_window_is_named_when_it_gives_the_drafted_total(casino, extra, drafted, window):
    result = casino([*DAYTIME, *extra], drafts=[draft(drafted)]).draft
    assert result.fields["defects_found"] == ["window_misapplied"]
    assert result.fields["draft_window_applied"] == window


def test_a_missed_row_is_named_and_is_no_wrong_window(casino):
    result = casino([row("C", "06:30", 3000), *DAYTIME], drafts=[draft(12000)]).draft
    assert result.fields["defects_found"] == ["missed_aggregation"]
    assert "equals C ($3,000.00)" in message(result, "missed_aggregation")
    assert result.findings[0].evidence[-1].quote.startswith("C,")


def test_netting_is_named(casino):
    log = [*DAYTIME, row("C", "21:00", 1500, "chip_redemption_cash")]
    assert "netted" in message(casino(log, drafts=[draft(10500)]).draft, "missed_aggregation")


@pytest.mark.parametrize(
    ("drafted", "defects", "includes"), [(12000, ["identity_split"], "no"), (15000, [], "yes")]
)
def test_a_linked_record(casino, drafted, defects, includes):
    log = [*DAYTIME, row("C", "15:00", 3000, who="P2")]
    [result] = casino(log, [patron(), patron("P2")], [draft(drafted)]).results
    assert result.fields["defects_found"] == defects
    assert result.fields["draft_includes_linked_record"] == includes
    assert result.fields["linked_record_id"] == "P2"


def test_a_wire_on_the_draft_is_named(casino):
    log = [*DAYTIME, row("W", "15:00", 4000, "front_money_deposit", tender="wire")]
    result = casino(log, drafts=[draft(16000)]).draft
    assert "W ($4,000.00, by wire)" in message(result, "total_unsupported")
    assert result.fields["needs_recompute"]


def test_a_draft_above_a_log_with_a_floor_may_be_right(casino):
    def said(log, **options):
        return message(casino(log, drafts=[draft(13500)], **options).draft, "total_unsupported")

    assert "may be right: a log that starts at $3,000.00" in said(DAYTIME)
    assert "starts at" not in said(DAYTIME, settings={"log_floor": "0"})
    assert "starts at" not in said([*DAYTIME, row("C", "12:00", 200, who="P9")])


@pytest.mark.parametrize(
    ("listed", "missing"),
    [
        (patron(tin=""), ["tax identification number"]),
        (patron(tin="000-00-0000"), ["tax identification number"]),
        (
            patron(document="on file", born="1900-01-01"),
            ["date of birth", "identification reference"],
        ),
        (patron(tin="XXX-XX-7046"), []),
    ],
)
def test_identification_on_file(casino, listed, missing):
    result = casino(DAYTIME, [listed], [draft(12000)]).draft
    assert result.fields["missing_identification_elements"] == missing
    assert codes(result) == ["identification_gap"] * bool(missing)
    assert not result.fields["needs_recompute"]


def test_the_age_of_identification_is_a_setting(casino):
    files = (DAYTIME, [patron(verified="2026-01-05")], [draft(12000)])
    assert codes(casino(*files, settings={"id_max_age_days": "125"}).draft) == [
        "identification_gap"
    ]
    assert codes(casino(*files, settings={"id_max_age_days": "126"}).draft) == []


@pytest.mark.parametrize("headings", ["Player ID,Surname", "patron_id,first_name"])
def test_a_column_that_the_list_lacks_is_not_checked(casino, headings):
    files = {"people.csv": table(headings, "P1,Halloway")}
    [result] = casino(DAYTIME, drafts=[draft(12000)], files=files).results
    assert result.status == "clear"
    assert "not checked: date of birth" in result.working["missing_identification_elements"]


def test_a_patron_whom_the_list_lacks_is_a_gap(casino):
    result = casino(DAYTIME, [patron("P7")], [draft(12000)]).draft
    assert "no record P1" in message(result, "identification_gap")


def test_no_tax_id_reaches_a_result(casino):
    result = casino(DAYTIME, [patron(verified="2020-01-01")], [draft(12000)]).draft
    assert "*****7046" in repr(result)
    assert "529317046" not in repr(result)


@pytest.mark.parametrize(
    ("filed", "as_at", "found"),
    [
        ("2026-05-26", "2026-07-01", []),
        ("2026-05-27", "2026-07-01", ["filed_late"]),
        ("yes", "2026-07-01", []),
        ("", "2026-05-26", []),
        ("Not yet filed", "2026-05-27", ["past_due"]),
        ("", "2026-05-27", ["past_due"]),
    ],
)
def test_the_fifteen_days(casino, filed, as_at, found):
    files = {"filed.csv": table(f"{DRAFTS},filed_on", f"{draft(12000)},{filed}")}
    [result] = casino(DAYTIME, files=files, as_at=as_at).results
    assert codes(result) == found


def test_reports_of_other_kinds_cover_nothing(casino):
    files = {"filed.csv": table(f"{DRAFTS},Form Type", f"{draft(12000)},W-2G")}
    assert [result.kind for result in casino(DAYTIME, files=files).results] == ["patron_day"]


def test_one_day_drafted_twice(casino):
    drafts = [draft(12000), draft(12000, name="CTR-2")]
    assert [codes(r) for r in casino(DAYTIME, drafts=drafts).results] == [["reported_twice"]] * 2


def test_a_bad_draft_row_spoils_only_itself(casino):
    checked = casino(DAYTIME, drafts=[draft("12x", who="P2", name="CTR-0"), draft(12000)])
    assert [result.status for result in checked.results] == ["unreadable", "clear"]
    assert "drafts.csv, line 2" in checked.errors[0]


@pytest.mark.parametrize(
    ("day", "covers", "known"),
    [
        (DAY, None, True),
        (NEXT, None, False),
        (DAY, f"{DAY}..{NEXT}", True),
        (DAY, f"2026-05-01..{DAY}", False),
        (DAY, f"{NEXT}..2026-05-31", False),
        ("2026-05-05", "2026-05-01..2026-05-31", True),
    ],
)
def test_a_day_that_is_not_wholly_covered_gives_no_total(casino, day, covers, known):
    log = [row("A", "10:00", 7000), row("B", f"{NEXT} 02:00", 50, who="P2")]
    result = casino(log, drafts=[draft(12000, day=day)], covers=covers).draft
    wanted = "threshold_not_crossed" if known else "insufficient_information"
    assert result.fields["defects_found"] == [wanted]
    assert (result.fields["log_qualifying_total"] is not None) == known


def test_a_day_between_two_exports_is_not_covered(casino):
    heading = "id,timestamp,patron_id,type,amount"
    files = {
        "april.csv": table(heading, "A,2026-04-20 10:00,P1,buy in,500"),
        "june.csv": table(heading, "B,2026-06-20 10:00,P1,buy in,500"),
    }
    assert codes(casino(drafts=[draft(12000)], files=files).draft) == ["insufficient_information"]


def test_either_rulebook_judges_a_table(casino):
    files = {"log": [row("A", "10:00", 8000)], "drafts": [draft(8000)]}
    assert codes(casino(**files).draft) == ["threshold_not_crossed"]
    assert codes(casino(**files, rulebooks=["cu-sample"]).draft) == []


def test_a_corrected_day_is_looked_up_afresh(casino):
    corrections = {"filing:draft:CTR-1:cash_in": {"gaming_day": DAY}}
    [result] = casino(DAYTIME, drafts=[draft(12000, day=NEXT)], corrections=corrections).results
    assert result.status == "clear"
