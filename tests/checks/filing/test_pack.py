"""The summary that an examiner is given."""

from decimal import Decimal

from tests.checks.filing.builders import DAY, LOG, row, table
from tools.casino.score import score_month

CAGE = [
    row("A", "10:00", 12000),
    row("B", "11:00", 10500, "chip_redemption_cash", who="P2"),
    row("C", "12:00", 9500, who="P3"),
    row("D", "13:00", 3100, who=""),
    row("E", "14:00", 20000, tender="chk"),
    row("F", "15:00", 700, void="yes"),
    row("G", "16:00", 11000, who="P4"),
    row("H", "2026-05-14 10:00", 50, who="P3"),
]
REGISTER = table(
    "CTR No,Player ID,Name,Gaming Date,Cash In,Date Filed,Status,BSA ID",
    f"R1,P1,Ines Halloway,{DAY},12000,2026-05-18,Accepted,31000000004417",
    f"R2,P4,Ravi Stroud,{DAY},11000,2026-05-18,Rejected,",
)


def cells(checked, title):
    [section] = [section for section in checked.summary if section.title == title]
    return [[str(c) if c is not None else "" for c in line.cells] for line in section.rows]


def test_all_cash_is_split_and_tied_to_the_file(casino):
    checked = casino(CAGE, files={"register.csv": REGISTER})
    *classes, total = cells(checked, "All cash in the logs")
    assert {name: int(Decimal(amount)) for name, _, amount, *_ in classes} == {
        "Above the threshold, with no report": 10500,
        "On a report that was rejected or not sent": 11000,
        "On a report": 12000,
        "Under the threshold": 9550,
        "Unattributed: no card, name or description": 3100,
        "Excluded: by check": 20000,
        "Excluded: voided": 700,
    }
    assert total[1:] == ["8", "66850.00", "56350.00", "10500.00"]
    assert cells(checked, "Tied to the files")[0][1:3] == ["8", "66850.00"]
    assert cells(checked, "Cash by gaming day")[0][3] == "3100.00"


def test_excluded_cash_is_split_into_in_and_out(casino):
    log = [
        row("A", "10:00", 900, tender="chk"),
        row("B", "11:00", 400, "chip_redemption_cash", tender="chk"),
        row("C", "12:00", 1500, "slot_jackpot"),
        row("D", "13:00", 7000, "wire_received", tender="wire"),
        row("E", "14:00", 60, "chip_redemption_cash", void="yes"),
    ]
    *classes, _ = cells(casino(log), "All cash in the logs")
    assert {name: ways for name, _, _, *ways in classes} == {
        "Excluded: by check": ["900.00", "400.00"],
        "Excluded: by wire": ["7000.00", "0.00"],
        "Excluded: exempt": ["0.00", "1500.00"],
        "Excluded: voided": ["0.00", "60.00"],
    }


def test_every_reportable_day_is_listed_and_no_pattern_is(casino):
    checked = casino(CAGE, files={"register.csv": REGISTER}, patterns=True)
    days = cells(checked, "Reportable patron days")
    assert [(day[1], day[2], *day[5:8], day[-1]) for day in days] == [
        ("P1", "Ines Halloway", "R1", "acknowledged", "31000000004417", "7"),
        ("P2", "", "", "no report", "", ""),
        ("P4", "Ravi Stroud", "R2", "rejected", "", ""),
    ]
    assert checked.of("pattern")
    assert "P3" not in repr(checked.summary)


def test_a_missing_export_is_a_gap_in_its_department(casino):
    def week(*days):
        return table(LOG, *(row(f"T{day}", f"2026-05-{day} 12:00", 5) for day in days))

    files = {"a.csv": week(10, 11, 12), "b.csv": week(11, 12, 13), "d.csv": week(16, 17)}
    assert cells(casino(files=files), "What the logs cover") == [
        ["a.csv and 2 more", "2026-05-10", "2026-05-17", "6", "2026-05-14 to 2026-05-15"]
    ]


def test_an_invented_month(tmp_path):
    counts, faults = score_month(12, tmp_path)
    assert (faults, counts["found"] + counts["asked"]) == ([], counts["reportable"])
    assert counts["reportable"] > 50 > 10 >= counts["questions"]
