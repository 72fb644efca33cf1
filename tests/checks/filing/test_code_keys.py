"""A workbook that explains its own codes on another sheet."""

import openpyxl
import pytest

import tieout

LOG = [
    ("Date", "Time", "Player ID", "Trx Code", "Tender", "Amount"),
    ("09/14/2026", "10:00", "31", "QA", "Cash", 6000),
    ("09/14/2026", "11:00", "31", "QB", "Cash", 5000),
    ("09/14/2026", "12:00", "32", "QC", "Cash", 14000),
]
CODES = [("QA", "Chip redemption"), ("QB", "Check cashed"), ("QC", "Slot jackpot")]


def days(folder, key, **options):
    book = openpyxl.Workbook()
    for sheet, rows in ((book.active, LOG), (book.create_sheet("Notes"), key)):
        for row in rows:
            sheet.append(row)
    book.save(folder / "cage.xlsx")
    results = tieout.check(folder / "cage.xlsx", as_at="2026-09-25", jobs=1, **options)
    return [(r.status, r.fields["cash_out"]) for r in results if r.kind == "patron_day"]


@pytest.mark.parametrize(
    "key",
    [
        [("Trx Code", "Meaning"), *CODES],
        [("Code", "Meaning"), *CODES],
        [("Key", "Value", "Meaning"), *(("Trx Code", *pair) for pair in CODES)],
    ],
)
def test_codes_are_read_by_the_key(tmp_path, key):
    assert days(tmp_path, key) == [("attention", 11000)]


def test_a_key_with_a_further_column_is_not_believed(tmp_path):
    key = [("Code", "Meaning", "Cash"), *((*pair, "Never") for pair in CODES)]
    assert [status for status, _ in days(tmp_path, key)] == ["undecided", "undecided"]


def test_a_map_outranks_the_key(tmp_path):
    (tmp_path / "map.toml").write_text('[codes.type]\n"QB" = "not_cash"\n', encoding="utf-8")
    assert days(tmp_path, [("Code", "Meaning"), *CODES], map=tmp_path / "map.toml") == []
