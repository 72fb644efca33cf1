"""Logs as departments really export them."""

import pytest

from tests.checks.filing.builders import DAY, DRAFTS, LOG, NEXT, codes, patron, row, table

OVER = [("P1", DAY, 11000, 0)]


@pytest.mark.parametrize(
    "text",
    [
        table(
            "Slip No;Date;Time;Player #;Activity;Amt",
            "1;11 May 2026;9:05 PM;P1;Buy-In;6.000,00",
            "2;12 May 2026;1:10 AM;P1;Buy-In;5.000,00",
        ),
        table(
            "Gaming Date,Time,Patron,Type,Amount",
            f"{DAY},21:05,P1,Buy-In,6000",
            f"{DAY},01:10,P1,Buy-In,5000",
        ),
        table("Gaming Day,Patron,Type,Amount", f"{DAY},P1,Buy-In,6000", f"{DAY},P1,Buy-In,5000"),
        table("When,Patron,In/Out,Amount", f"{DAY} 21:05,P1,IN,11000"),
        table("When,Patron,Type,Direction,Cash Amount", f"{DAY} 21:05,P1,Front Money,In,11000"),
        table(
            "ID,Date,Time,Patron,Description,Cash In,Cash Out",
            f"1,{DAY},21:05,P1,Buy-In,6000.00,",
            f"2,{DAY},22:05,P1,Marker,5000.00,0.00",
        ),
        table(
            "When,Patron,Type,Amount,Status",
            f"{DAY} 21:05,P1,Buy-In,11000,Posted",
            f"{DAY} 21:06,P1,Buy-In,700,Voided",
        ),
        table("Date,Gaming Day,Patron,Type,Amount", f"{NEXT},{DAY},P1,Buy-In,11000"),
        table(
            "Date,Time,Patron,Type,Amount",
            f"{DAY},2105,P1,Buy-In,6000",
            f"{NEXT},559,P1,Buy-In,5000",
            f"{NEXT},0600,P1,Buy-In,700",
        ),
        table(
            "When,Patron,First Name,Last Name,DOB,SSN,Address,ID Number,Type,Amount",
            f"{DAY} 21:05,P1,Ines,Halloway,1971-03-24,529317046,18 Tern Lane,D44,Buy-In,11000",
        ),
        "Cage report\n\n" + table(LOG, row("A", "10:00", 11000), "", "Total,,,,11000,,,"),
    ],
)
def test_layouts_that_need_no_map(casino, text):
    checked = casino(files={"export.csv": text})
    assert checked.missing == OVER
    assert [result.status for result in checked.results] == ["attention"]


def test_a_casinos_own_names_through_a_map(casino):
    names = {
        "columns": {
            "cage_log": {
                "Z1": "timestamp",
                "Z2": "patron_id",
                "Z3": "type",
                "Z4": "amount",
                "Z5": "tender",
            }
        },
        "codes": {"type": {"K7": "chip_purchase_cash"}, "tender": {"01": "cash", "02": "check"}},
    }
    text = table("Z1,Z2,Z3,Z4,Z5", f"{DAY} 10:00,P1,K7,11000,01", f"{DAY} 11:00,P1,K7,900,02")
    assert casino(files={"export.csv": text}, names=names).missing == OVER


def test_foreign_cash_is_not_taken_for_dollars(casino):
    def swept(currency):
        text = table("When,Patron,Type,Amount,Currency", f"{DAY} 10:00,P1,Buy-In,9000,{currency}")
        return [codes(day) for day in casino(files={"export.csv": text}).results]

    assert (swept("USD"), swept("GBP")) == ([], [["insufficient_information"]])


def test_a_ragged_row_whose_cells_are_in_place_is_used_and_reported(casino):
    heading = "id,timestamp,patron_id,type,amount,tender,clerk,shift"
    text = table(
        heading,
        f"A,{DAY} 10:00,P1,buy in,6000,cash,7,day",
        f"B,{DAY} 11:00,P1,buy in,5000,cash,day",
    )
    checked = casino(files={"export.csv": text})
    assert (checked.missing, checked.errors) == (OVER, [])
    assert "1 ragged row" in checked.warnings
    assert "ragged_row" in codes(checked.results[0], "info")


@pytest.mark.parametrize(
    "bad",
    [
        row("B", "11:00", "12,000.00") + "x",
        f"B,{DAY} 11:00,P1,chip_purchase_cash,12",
        f"B,{DAY} 11:00,P1,5000.00,cash,no,",
        row("B", "11:00", "5o00"),
        row("B", "some time", 5000),
    ],
)
def test_a_bad_row_spoils_only_its_own_patron(casino, bad):
    log = [row("A", "10:00", 11000), bad, row("C", "12:00", 11000, who="P2")]
    checked = casino(log, drafts=[f"D1,P1,{DAY},11000,", f"D2,P2,{DAY},11000,"])
    [error] = checked.errors
    assert "log.csv, line 3" in error
    assert [codes(draft) for draft in checked.of("draft")] == [["insufficient_information"], []]


def test_a_bad_patron_row_spoils_only_that_patron(casino):
    log = [row("A", "10:00", 11000), row("C", "12:00", 11000, who="P2")]
    people = [patron(born="1971-13-45"), patron("P2", document="K7730145", tin="601448273")]
    checked = casino(log, people, [f"D1,P1,{DAY},11000,", f"D2,P2,{DAY},11000,"])
    assert [result.status for result in checked.results] == ["unreadable", "attention", "clear"]


def test_a_fault_of_the_whole_log_is_reported_once(casino):
    [error] = casino([row(n, "03/04/2026 10:00", 500) for n in range(30)]).errors
    assert "--date-order" in error


def test_a_log_that_cannot_be_read_leaves_the_drafts_undecided(casino):
    files = {"pit.csv": table(LOG, row("B", "03/04/2026 10:00", 500))}
    result = casino([row("A", "10:00", 11000)], drafts=[f"D,P1,{DAY},11000,"], files=files).draft
    assert result.status == "undecided"


def test_each_logs_period_is_printed(casino):
    checked = casino([row("A", "10:00", 11000), row("B", "2026-05-14 03:00", 5)])
    period = f"the gaming days {DAY} to 2026-05-13"
    assert any(f"log.csv covers {period}" in notice.message for notice in checked.notices)
    assert period in repr(checked.results[0].sections)


@pytest.mark.parametrize(
    ("first", "last", "warned"),
    [
        ("00:04", f"{NEXT} 05:00", True),
        ("06:10", "23:55", True),
        ("10:25", "23:05", False),
        ("2026-05-10 02:00", "23:05", True),
        ("06:10", f"{NEXT} 05:50", False),
    ],
)
def test_an_export_that_looks_cut_at_midnight(casino, first, last, warned):
    log = [row("A", first, 500), row("B", last, 500)]
    assert ("cut at midnight" in casino(log).warnings) == warned
    assert "cut at midnight" not in casino(log, covers="2026-05-01..2026-05-31").warnings


def test_half_a_day_above_the_threshold_is_still_swept(casino):
    [day] = casino([row("A", "10:00", 11000)], covers=f"{DAY}..{DAY}").results
    assert (codes(day), codes(day, "info")) == (["no_report_supplied"], ["day_partly_covered"])


def test_exports_that_meet_at_midnight_are_not_cut_between_them(casino):
    files = {
        "monday.csv": table(LOG, row("A", "2026-05-10 07:00", 5), row("B", "23:00", 6000)),
        "tuesday.csv": table(LOG, row("C", f"{NEXT} 00:30", 5000), row("D", f"{NEXT} 09:00", 5)),
    }
    checked = casino(files=files)
    assert (checked.missing, checked.warnings) == (OVER, "")


@pytest.mark.parametrize(("until", "found"), [("05-06", ["log_may_be_short"]), ("05-12", [])])
def test_a_department_whose_log_stops_early_is_mentioned(casino, until, found):
    cage = [row("A", "2026-05-01 10:00", 5), row("B", "10:00", 11000)]
    pit = table(LOG, row("C", "2026-05-02 10:00", 5), row("D", f"2026-{until} 10:00", 5))
    [day] = casino(cage, files={"pit.csv": pit}).results
    assert codes(day, "info") == found


@pytest.mark.parametrize(("offset", "refused"), [("-04:00", 2), ("-08:00", 0)])
def test_logs_in_several_zones_need_the_casinos_own(casino, offset, refused):
    cage = [row("A", f"{DAY}T10:00-07:00", 6000)]
    pit = {"pit.csv": table(LOG, row("B", f"{NEXT}T04:00{offset}", 5000))}
    assert sum("time_zone" in error for error in casino(cage, files=pit).errors) == refused
    assert casino(cage, files=pit, settings={"time_zone": "America/Los_Angeles"}).missing == OVER


def test_a_log_with_nothing_to_report_says_so(casino):
    def said(amount):
        notices = casino([row("A", "10:00", amount)]).notices
        return any("found nobody" in notice.message for notice in notices)

    assert (said(10000), said(10001)) == (True, False)


def busy(prefix, days, hours):
    times = (f"2026-05-{day:02} {hour:02}:{n}0" for day in days for hour in hours for n in range(6))
    return [row(f"{prefix}{n}", at, 100 + n, who=f"Q{n}") for n, at in enumerate(times)]


@pytest.mark.parametrize(
    ("nights", "status"), [((9, 10, 11), "undecided"), ((10, 11, 12), "clear")]
)
def test_a_draft_is_not_clear_where_a_busy_log_is_cut_at_midnight(casino, nights, status):
    log = [row("A", "20:00", 12000), *busy("D", (9, 10, 11), [21]), *busy("N", nights, [2])]
    checked = casino(log, files={"drafts.csv": table(DRAFTS, f"F1,P1,{DAY},12000,")})
    assert checked.draft.status == status
    assert ("sweep is not complete" in checked.warnings) == (status == "undecided")


@pytest.mark.parametrize(("days", "status"), [(range(4, 11), "undecided"), (range(4, 12), "clear")])
def test_a_draft_is_not_clear_where_a_busy_department_is_missing(casino, days, status):
    files = {
        "pit.csv": table(LOG, *busy("T", days, [12])),
        "drafts.csv": table(DRAFTS, f"F1,P1,{DAY},12000,"),
    }
    cage = [row("A", "12:00", 12000), row("B", "2026-05-04 12:00", 50)]
    assert casino(cage, files=files).draft.status == status


PLAIN_LOG = table(
    "Date,Time,Customer ID,Type,Method,Amount",
    f"{DAY},10:00,P1,Deposit,Cash,6000",
    f"{DAY},11:00,P1,Deposit,Cash,5000",
    f"{DAY},12:00,P2,Withdrawal,Cash,400",
)


@pytest.mark.parametrize(
    "beside",
    [
        {"rulebooks": ["title-31"]},
        {"patrons": [patron("P1")]},
        {"drafts": [f"F1,P2,{NEXT},12000,"]},
    ],
)
def test_a_log_with_no_casino_word_is_known_by_what_comes_with_it(casino, beside):
    assert casino(files={"export.csv": PLAIN_LOG}, **beside).missing == OVER


def test_a_log_with_no_casino_word_is_not_guessed_at_by_itself(casino):
    assert [result.status for result in casino(files={"x.csv": PLAIN_LOG}).results] == [
        "unreadable"
    ]


def test_a_customer_list_with_birth_dates_makes_no_casino_of_receipts(casino):
    customers = table("Customer ID,Name,Date of Birth", "P1,Ada Marlow,1980-03-14")
    checked = casino(files={"receipts.csv": PLAIN_LOG, "customers.csv": customers})
    assert {result.status for result in checked.results} == {"unreadable"}
