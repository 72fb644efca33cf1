"""Codes that another sheet or file explains."""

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


def days(folder, key, log=LOG, **options):
    book = openpyxl.Workbook()
    for sheet, rows in ((book.active, log), (book.create_sheet("Notes"), key)):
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


def test_the_key_shows_what_the_table_and_its_column_are(tmp_path):
    log = [("Date", "Time", "Acct", "K", "Amt"), *((*row[:4], row[5]) for row in LOG[1:])]
    meanings = ("Chips redeemed for cash", "Check cashed for cash", "Chips redeemed")
    rows = zip(("QA", "QB", "QC"), meanings, ("Out", "Out", "Not cash"), strict=True)
    assert days(tmp_path, [("Code", "Meaning", "In/Out"), *rows], log) == [("attention", 11000)]


def test_a_map_outranks_the_key(tmp_path):
    (tmp_path / "map.toml").write_text('[codes.type]\n"QB" = "not_cash"\n', encoding="utf-8")
    assert days(tmp_path, [("Code", "Meaning"), *CODES], map=tmp_path / "map.toml") == []


def write(path, rows):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")


def statuses(*paths):
    results = tieout.check(list(paths), as_at="2026-09-25", jobs=1)
    return sorted(r.status for r in results)


@pytest.mark.parametrize("heading", ["Trx Code", "Code"])
def test_a_key_in_a_file_of_its_own(tmp_path, heading):
    write(tmp_path / "cage.csv", LOG)
    write(tmp_path / "list.csv", [(heading, "Meaning"), *CODES])
    assert statuses(tmp_path / "cage.csv", tmp_path / "list.csv") == ["attention", "skipped"]


def test_two_keys_for_one_log_are_not_believed(tmp_path):
    write(tmp_path / "cage.csv", LOG)
    write(tmp_path / "new.csv", [("Code", "Meaning"), *CODES])
    write(tmp_path / "old.csv", [("Code", "Meaning"), ("QA", "Slot jackpot"), *CODES[1:]])
    assert statuses(tmp_path) == ["skipped", "skipped", "undecided", "undecided"]


def test_a_key_that_fits_two_layouts_is_not_believed(tmp_path):
    write(tmp_path / "cage.csv", LOG)
    other = [
        ("Date", "Time", "Patron ID", *LOG[0][3:]),
        ("09/14/2026", "13:00", 33, "QC", "Cash", 9),
    ]
    write(tmp_path / "pit.csv", other)
    write(tmp_path / "list.csv", [("Trx Code", "Meaning"), *CODES])
    assert statuses(tmp_path) == ["skipped", "undecided", "undecided"]


@pytest.mark.parametrize(
    "foot",
    [
        "Key:\nQA = Chip redemption\nQB = Check cashed\nQC = Slot jackpot",
        "QA - Chip redemption\nQB \u2013 Check cashed\nQC-Slot jackpot",
        "Legend\nQA: Chip redemption\nQB: Check cashed\nQC: Slot jackpot\nPrepared by AB",
        "QA CHIP REDEMPTION\nQB CHECK CASHED\nQC SLOT JACKPOT",
        "Code,Meaning\nQA,Chip redemption\nQB,Check cashed\nQC,Slot jackpot",
        "Codes: QA Chip redemption; QZ Wire sent; QB Check cashed\nQC Slot jackpot",
        "KEY: QA: Chip redemption / QB: Check cashed / QC: Slot jackpot",
        "Key - QA Chip redemption QB Check cashed QC Slot jackpot",
        "QA=Chip redemption (cash out)\nQB=Check cashed - cash out\nQC=Chip redemption (non-cash)",
    ],
)
def test_a_key_at_the_foot(tmp_path, foot):
    log = [(*row[:4], row[5]) for row in LOG]
    write(tmp_path / "cage.csv", [*log, (), *([line] for line in foot.splitlines())])
    results = tieout.check(tmp_path / "cage.csv", as_at="2026-09-25", jobs=1)
    assert [(r.status, r.fields["cash_out"]) for r in results] == [("attention", 11000)]


def test_a_code_that_the_foot_leaves_out_is_asked_about(tmp_path):
    write(tmp_path / "cage.csv", [*LOG, ["QA - Chip redemption"], ["QB - Check cashed"]])
    assert statuses(tmp_path / "cage.csv") == ["attention", "undecided"]


def test_numbered_codes_at_the_foot(tmp_path):
    log = [LOG[0], *((*row[:3], f"0{n}", *row[4:]) for n, row in enumerate(LOG[1:], 1))]
    key = ([f"0{n} - {meaning}"] for n, (_, meaning) in enumerate(CODES, 1))
    write(tmp_path / "cage.csv", [*log, (), *key])
    assert statuses(tmp_path / "cage.csv") == ["attention"]
