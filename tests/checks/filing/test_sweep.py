"""What counts as cash, for whom and on which day, as the sweep shows it."""

import pytest

from tests.checks.filing.builders import (
    DAY,
    LOG,
    NEXT,
    check_files,
    codes,
    message,
    patron,
    row,
    table,
)
from tieout.core.errors import UsageError
from tieout.core.questions import Answer


def test_the_threshold_is_strict_and_in_cents(casino):
    assert casino([row("A", "10:00", "10000.00")]).results == []
    [day] = casino([row("A", "10:00", "9999.99"), row("B", "11:00", "0.02")]).results
    assert (str(day.fields["cash_in"]), str(day.fields["due_by"])) == ("10000.01", "2026-05-26")
    assert "no report supplied" in message(day, "no_report_supplied")
    assert day.fields.keys() == day.evidence.keys() | day.working.keys()


def test_dollars_and_cents_are_never_mixed(casino):
    assert casino([row("A", "10:00", 10001)]).missing == [("P1", DAY, 10001, 0)]
    assert casino([row("A", "10:00", "100.01"), row("B", "11:00", "9000")]).missing == []


def test_directions_are_neither_added_nor_netted(casino):
    out = row("B", "11:00", 6000, "chip_redemption_cash")
    assert casino([row("A", "10:00", 6000), out]).missing == []
    assert casino([row("A", "10:00", 11000), out]).missing == [("P1", DAY, 11000, 6000)]


@pytest.mark.parametrize(
    ("kind", "tender", "cash"),
    [
        ("Buy-In", "Currency", (11000, 0)),
        ("MARKER_PAYMENT", "cash", (11000, 0)),
        ("Marker Issued", "cash", (0, 11000)),
        ("Marker Issued", "Chips", None),
        ("front_money_deposit", "Cashier's Check", None),
        ("chip_redemption_cash", "check", None),
        ("Currency Exchange", "cash", (11000, 11000)),
        ("Slot Jackpot", "cash", None),
        ("Table Jackpot", "cash", (0, 11000)),
        ("TITO Redemption", "cash", (0, 11000)),
        ("Bills In", "cash", (11000, 0)),
        ("money_play_rebet", "cash", None),
        ("domestic_bank", "cash", None),
        ("wire_sent", "wire", None),
        ("wire_sent", "", None),
        ("wire_sent", "cash", (11000, 0)),
        ("Wire out (cash)", "", (11000, 0)),
        ("promotional_credit", "cash", (0, 11000)),
        ("Table Fill", "cash", None),
        ("never heard of it", "check", None),
    ],
)
def test_type_and_tender_decide_together(casino, kind, tender, cash):
    checked = casino([row("A", "10:00", 11000, kind, tender=tender)])
    assert checked.missing == ([("P1", DAY, *cash)] if cash else [])
    assert all(result.status == "attention" for result in checked.results)


def test_an_exemption_is_a_setting(casino):
    log = [row("A", "10:00", 11000, "bills_inserted")]
    assert casino(log, settings={"types.bills_inserted.counts": "exempt"}).results == []


@pytest.mark.parametrize(("void", "count"), [("no", 1), ("", 1), ("Y", 0), ("Cancelled", 0)])
def test_a_void_does_not_count(casino, void, count):
    assert len(casino([row("A", "10:00", 11000, void=void)]).results) == count


@pytest.mark.parametrize(
    "unknown",
    [
        {"kind": "XFER-7"},
        {"kind": "Jackpot"},
        {"kind": "Chip purchase reversal"},
        {"tender": "mixed"},
        {"kind": "front_money_deposit", "tender": ""},
        {"kind": "check_cashing", "tender": "check"},
        {"void": "perhaps"},
    ],
)
def test_an_unknown_code_is_a_question_only_where_it_could_matter(casino, unknown):
    [day] = casino([row("A", "10:00", 11000, **unknown)]).results
    assert day.status == "undecided"
    small = casino([row("A", "10:00", 9000, **unknown)])
    assert small.results == []
    assert "not known how to count" in small.warnings


def test_an_answer_or_a_map_settles_an_unknown_type(casino):
    log = [row("A", "10:00", 7000), row("B", "11:00", 4000, "XFER-7")]
    [reading] = casino(log).results[0].readings
    for label, status in (("cash_in", "attention"), ("not_counted", "clear")):
        [day] = casino(log, answers={reading.question.id: Answer(label)}).results
        assert day.status == status
    for meaning, statuses in (("cash_in", ["attention"]), ("exempt", []), ("cash_out", [])):
        mapped = casino(log, names={"codes": {"type": {"xfer 7": meaning}}})
        assert [result.status for result in mapped.results] == statuses


def test_cash_counts_for_the_agent_and_for_the_patron(casino):
    agent = row("A", "10:00", 6000, who="P2", to="P1")
    assert casino([agent, row("B", "11:00", 5000)]).missing == [("P1", DAY, 11000, 0)]
    other = row("B", "11:00", 5000, who="P2", to="P3")
    assert casino([agent, other]).missing == [("P2", DAY, 11000, 0)]


def test_cash_for_ones_own_other_record_counts_once(casino):
    assert casino([row("A", "10:00", 6000, to="P2")], [patron(), patron("P2")]).missing == []


def test_an_agent_whose_cash_is_on_the_patrons_draft_needs_no_action(casino):
    checked = casino([row("A", "10:00", 12000, who="P2", to="P1")], drafts=[f"C,P1,{DAY},12000,"])
    assert [result.status for result in checked.results] == ["clear", "clear"]
    assert "handled_for_another" in codes(checked.results[1], "info")


def test_records_link_transitively_under_the_lowest_id(casino):
    people = [
        patron("P10"),
        patron("P9", tin="601448273"),
        patron("P30", document="K77", tin="601448273"),
    ]
    log = [row(who, "10:00", 4000, who=who) for who in ("P10", "P9", "P30")]
    [day] = casino(log, people).results
    assert (day.fields["patron_record_id"], day.fields["linked_record_ids"]) == (
        "P9",
        ["P10", "P30"],
    )
    [asked] = casino(log, people, settings={"link_keys": "date_of_birth+id_number"}).results
    assert asked.status == "undecided"


@pytest.mark.parametrize(
    "shared_values",
    [
        {"document": "", "tin": ""},
        {"document": "UNKNOWN", "tin": "n/a"},
        {"document": "00000000", "tin": "999-99-9999"},
        {"document": "12345678", "tin": "123456789"},
        {"document": "****0927", "tin": "XXX-XX-7046"},
    ],
)
def test_placeholders_never_link(casino, shared_values):
    log = [row("A", "10:00", 6000), row("B", "11:00", 6000, who="P2")]
    people = [patron(**shared_values), patron("P2", name="Ravi,Stroud", **shared_values)]
    assert casino(log, people).results == []


def test_an_id_that_lost_its_zeros_is_the_same_patron(casino):
    log = [row("A", "10:00", 6000, who="0042"), row("B", "11:00", 6000, who="42")]
    assert casino(log, [patron("0042")]).missing == [("0042", DAY, 12000, 0)]


@pytest.mark.parametrize("nobody", ["", "UNKNOWN", "0", "Anonymous"])
def test_cash_with_no_patron(casino, nobody):
    small = [row("A", "10:00", 6000, who=nobody), row("B", "11:00", 6000, who=nobody)]
    [day] = casino([*small, row("C", "12:00", 10500, who=nobody), row("D", "13:00", 5)]).results
    assert (day.fields["patron_record_id"], day.fields["cash_in"]) == (None, 10500)
    assert codes(day) == ["no_patron"]


def test_a_row_that_two_exports_share_counts_once(casino):
    shared_row = row("1", "10:00", 6000)
    assert casino([shared_row], files={"again.csv": table(LOG, shared_row)}).results == []
    reused_id = {"pit.csv": table(LOG, shared_row, row("1", "14:00", 6000))}
    assert casino([shared_row], files=reused_id).missing == [("P1", DAY, 12000, 0)]


def test_equal_rows_without_ids_are_separate_within_one_export_only(casino):
    export = table("time,player,type,amount", *[f"{DAY} 10:00,P1,buy in,5500"] * 2)
    assert casino(files={"a.csv": export, "b.csv": export}).missing == [("P1", DAY, 11000, 0)]


def test_a_row_that_one_export_has_voided_stays_void(casino):
    later = {"later.csv": table(LOG, row("A", "10:00", 11000, void="yes"))}
    assert casino([row("A", "10:00", 11000)], files=later).results == []


def test_an_adjustment_at_the_counter_reaches_the_total(casino):
    log = [row("A", "10:00", 7000), row("B", "11:00", 5000)]
    assert casino([*log, row("C", "11:02", -500)]).missing == [("P1", DAY, 11500, 0)]
    assert casino([*log, row("C", "11:02", "(2000.00)")]).missing == []


def test_a_log_that_writes_cash_out_as_negative(casino):
    log = [row(n, "10:00", -6000, "chip_redemption_cash") for n in "AB"]
    assert casino([*log, row("C", "11:00", 500)]).missing == [("P1", DAY, 500, 12000)]


def test_a_missing_amount_is_never_zero(casino):
    [day] = casino([row("A", "10:00", 4000), row("B", "11:00", "")]).results
    assert (day.fields["cash_in"], codes(day)) == (None, ["insufficient_information"])
    assert casino([row("B", "11:00", "", tender="check")]).results == []


def test_overdue_days_come_first_and_say_so(casino):
    late, due = casino([row("B", "10:00", 11000), row("A", "2026-05-01 10:00", 11000)]).results
    assert "4 days overdue" in message(late, "no_report_supplied")
    assert "in 6 days" in message(due, "no_report_supplied")


def test_the_start_of_the_day_is_a_setting_and_is_printed(casino):
    log = [row("A", "10:00", 6000), row("B", f"{NEXT} 05:00", 6000)]
    assert casino(log).missing == [("P1", DAY, 12000, 0)]
    early = casino(log, settings={"gaming_day_start": "4:00"})
    assert early.missing == []
    assert "from 04:00" in early.notices[0].message
    assert casino(log, settings={"gaming_day_dated_by": "end"}).missing == [("P1", NEXT, 12000, 0)]


def test_the_gaming_day_is_in_the_casinos_zone(casino):
    # 05:30 on the next morning in Reno, and half past noon in UTC.
    log = [row("A", f"{DAY}T10:00:00-07:00", 6000), row("B", f"{NEXT}T12:30:00Z", 6000)]
    reno = casino(log, settings={"time_zone": "America/Los_Angeles"})
    assert reno.missing == [("P1", DAY, 12000, 0)]
    assert casino(log, settings={"time_zone": "America/New_York"}).missing == []
    [error] = casino(log).errors
    assert "--set filing.time_zone" in error


@pytest.mark.parametrize(
    ("first", "last", "too_late"),
    [
        ("2026-03-07T14:00Z", "2026-03-08T12:59Z", "2026-03-08T13:00Z"),
        ("2026-10-31T13:00Z", "2026-11-01T13:59Z", "2026-11-01T14:00Z"),
    ],
)
def test_days_of_23_and_25_hours(casino, first, last, too_late):
    log = [row("A", first, 6000), row("B", last, 5000), row("C", too_late, 700)]
    checked = casino(log, settings={"time_zone": "America/Los_Angeles"})
    assert checked.missing == [("P1", first[:10], 11000, 0)]


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("time_zone", "Vegas"),
        ("gaming_day_start", "dawn"),
        ("link_keys", "shoe_size"),
        ("threshold", "-1"),
    ],
)
def test_a_wrong_setting_is_named(casino, key, value):
    with pytest.raises(UsageError, match=key):
        casino([row("A", "10:00", 1)], settings={key: value})


def test_many_small_corrections_do_not_turn_a_log_upside_down(casino):
    corrections = [row(name, "12:00", -20, who="P2") for name in "BCD"]
    assert casino([row("A", "10:00", 11000), *corrections]).missing == [("P1", DAY, 11000, 0)]


def test_cash_spread_thinly_over_departments_is_added_up(casino):
    files = {f"{n}.csv": table(LOG, row(n, f"1{n}:00", "3333.34")) for n in range(3)}
    assert casino(files=files).missing == [("P1", DAY, "10000.02", 0)]


@pytest.mark.parametrize(
    ("draft", "found"),
    [
        (f"C,P1,{DAY},11x00,", ["draft_not_placed"]),
        ("C,P1,,11000,", ["draft_not_placed"]),
        (f"C,,{DAY},11000,", ["draft_not_placed"]),
        (f"C,P2,{DAY},11x00,", []),
        (f"C,,{NEXT},11000,", []),
    ],
)
def test_a_missing_report_names_a_draft_that_may_be_it(casino, draft, found):
    [day] = casino([row("A", "10:00", 11000)], drafts=[draft]).of("patron_day")
    assert (codes(day), codes(day, "info")) == (["no_report_supplied"], found)


@pytest.mark.parametrize(
    ("who", "is_a_guess"), [("male 50s grey beard red cap", True), ("John Doe 2", False)]
)
def test_rows_added_up_by_a_description_are_called_a_guess(tmp_path, who, is_a_guess):
    rows = (f"09/18/2026,{at},,{who},Buy-In,6000" for at in ("13:00", "19:00"))
    log = table("Date,Time,Player ID,Patron Description,Type,Amount", *rows)
    [day] = check_files(tmp_path, {"pit.csv": log}, as_at="2026-09-25").results
    assert day.status == "attention"
    assert any("is a guess" in finding.message for finding in day.findings) == is_a_guess
