"""Forms whose columns of amounts stand under a second row of headings."""

import pytest

import tieout

WHO = "Date,Time,Player ID,"


def days(folder, upper, lower, *amounts):
    """One patron's day, with a row for each item of `amounts`."""
    headings = [WHO + upper, ",,," + lower] if upper else [WHO + lower]
    rows = [f"09/14/2026,1{hour}:00,31,{cells}" for hour, cells in enumerate(amounts)]
    (folder / "mtl.csv").write_text("\n".join([*headings, *rows, ""]), encoding="utf-8")
    results = tieout.check(folder / "mtl.csv", as_at="2026-09-25", jobs=1)
    return [(r.status, r.fields["cash_in"], r.fields["cash_out"]) for r in results]


FORMS = {
    "purposes, in": (
        ("CASH IN,,,CASH OUT,", "Chips,Marker,Safekeeping,Chips,Front Money"),
        ("4000,,,,", ",3000,,,", ",,4000,,", ",,,2000,", ",,,,900"),
        (11000, 2900),
    ),
    "purposes, out": (
        ("CASH IN,,CASH OUT,,", "Chip Purchase,Front Money,Chips,Tickets,Front Money"),
        ("500,,,,", ",700,,,", ",,4000,,", ",,,3000,", ",,,,4000"),
        (1200, 11000),
    ),
    "tenders under a direction": (
        ("IN,,,OUT,", "Cash,Check,Wire,Cash,Check"),
        ("6000,,,,", ",9000,,,", ",,20000,,", "5000,,,,", ",,,3000,", ",,,,15000"),
        (11000, 3000),
    ),
    "tenders under cash in": (
        ("CASH IN,,CASH OUT,", "Currency,Check,Currency,Chips"),
        ("6000,,,", ",9000,,", "5000,,,", ",,3000,", ",,,15000"),
        (11000, 3000),
    ),
    "cash and non-cash": (
        ("CASH,,NON-CASH,", "In,Out,In,Out"),
        ("6000,,,", ",2000,,", "5000,,,", ",,20000,", ",,,15000"),
        (11000, 2000),
    ),
    "types that are not cash": (
        ("CASH IN,,NON-CASH,", "Chip Purchase,Marker Payment,Chip Purchase,Marker Payment"),
        ("6000,,,", ",5000,,", ",,20000,", ",,,15000"),
        (11000, 0),
    ),
    "things over verbs": (
        ("Chips,,Tickets,", "Purchased,Redeemed,Purchased,Redeemed"),
        ("6000,,,", ",2000,,", "5000,,,", ",,,900"),
        (11000, 2900),
    ),
    "a total for each side": (
        ("CASH IN,,,CASH OUT,,", "Buy-In,Other,Total,Redemption,Other,Total"),
        ("6000,500,6500,,,", ",4500,4500,,,", ",,,3000,200,3200", ",,,,900,900"),
        (11000, 4100),
    ),
    "an exempt jackpot": (
        ("CASH IN,CASH OUT,,", "Chip Purchase,Chip Redemption,Slot Jackpot,Check Cashed"),
        ("500,,,", ",6000,,", ",,14000,", ",,,5000"),
        (500, 11000),
    ),
    "shifts": (
        ("Day Shift,,Swing Shift,", "Cash In,Cash Out,Cash In,Cash Out"),
        ("6000,,,", ",2000,,", ",,5000,", ",,,3000"),
        (11000, 5000),
    ),
    "departments": (
        ("CASH IN,,CASH OUT,", "Cage,Pit,Cage,Pit"),
        ("600,,,", ",2000,,", ",,5000,", ",,,6000"),
        (2600, 11000),
    ),
    "repeated above each": (
        ("Cash In,Cash In,Cash Out,Cash Out", "Chips,Front Money,Chips,Front Money"),
        ("6000,,,", ",5000,,", ",,5000,", ",,,3000"),
        (11000, 8000),
    ),
    "centred, over words that give no direction": (
        (",CASH IN,,,CASH OUT,", "Cage,Pit,Poker,Cage,Pit,Poker"),
        ("6000,,,,,", ",4000,,,,", ",,1000,,,", ",,,5000,,", ",,,,900,", ",,,,,800"),
        (11000, 6700),
    ),
    "an amount and a type for each side": (
        ("CASH IN,,CASH OUT,", "Type,Amount,Type,Amount"),
        ("Chip purchase,6000,,", ",,Chip redemption,2000", "Front money,5000,,"),
        (11000, 2000),
    ),
    "tenders over directions": (
        ("Cash,,Check,", "In,Out,In,Out"),
        ("11000,,,", ",5000,,", ",,5000,", ",,,9000"),
        (11000, 5000),
    ),
    "a purpose that says cash": (
        ("CASH IN,,CASH OUT,", "Cash Wager,Front Money,Check Cashed,Chips"),
        ("6000,,,", ",5000,,", ",,3000,", ",,,900"),
        (11000, 3900),
    ),
    "centred": (
        (
            ",CASH IN,,,CASH OUT,",
            "Chip Purchase,Front Money,Marker Payment,Chip Redemption,Front Money,Check Cashed",
        ),
        ("6000,,,,,", ",4000,,,,", ",,1000,,,", ",,,5000,,", ",,,,900,", ",,,,,800"),
        (11000, 6700),
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_form_is_read_by_both_rows(tmp_path, name):
    headings, amounts, expected = FORMS[name]
    assert days(tmp_path, *headings, *amounts) == [("attention", *expected)]


UNSURE = [
    ("CASH IN,CASH OUT,", "Chip Purchase,Chip Redemption,Check"),
    ("", "Chip Purchase,Chip Redemption,Front Money"),
    ("", "Chip Purchase,Chip Redemption,Checks"),
    ("", "Cash Wager,Chip Redemption,Front Money"),
    ("", "Cash In,Cash Out,Front Money"),
    ("", "Cash In,Cash Out,Marker"),
]


def test_a_marker_among_further_tenders_is_no_cash(tmp_path):
    assert days(tmp_path, "", "Cash In,Chips In,Marker", "6000,,", ",500,", ",,5000") == []


@pytest.mark.parametrize("headings", UNSURE)
def test_a_tender_with_no_cash_beside_it_is_asked_about(tmp_path, headings):
    found = days(tmp_path, *headings, "500,,", ",6000,", ",,5000")
    assert [status for status, *_ in found] == ["undecided"]


@pytest.mark.parametrize("headings", UNSURE)
def test_it_is_not_asked_about_far_below_the_threshold(tmp_path, headings):
    assert days(tmp_path, *headings, "500,,", ",600,", ",,500") == []


@pytest.mark.parametrize(("row", "expected"), [(",5000,", []), (",,5000", ["undecided"])])
def test_a_lone_non_cash_above_the_headings(tmp_path, row, expected):
    lines = [",,,,NON-CASH,", f"{WHO}Cash In,Chip Purchase,Wager"]
    lines += ["09/14/2026,10:00,31,6000,100,100", f"09/14/2026,11:00,31,{row}"]
    (tmp_path / "mtl.csv").write_text("\n".join(lines), encoding="utf-8")
    results = tieout.check(tmp_path / "mtl.csv", as_at="2026-09-25", jobs=1)
    assert [result.status for result in results] == expected
