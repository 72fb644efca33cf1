import os
import stat
import subprocess
import sys
import tomllib

import pytest

from tests.tables.books import AS_AT, RECEIPTS, inspected, with_column, workbook, write
from tieout.pipeline.demo import examples_folder

LEDGER = """\
Takings for the quarter

Receipt,Student,Date,Amt,Branch,Type,SSN
1,A-1,2026-01-15,100.00,North,Payment,412526102
2,A-2,2026-01-15,50.00,South,Invoice,412526103
3,A-9,2026-02-15,100.00,North,Payment,412526104
4,A-2,2026-02-15,lots,North,Payment,412526103
5,A-1,2026-02-15,100.00,South,Payment,412526102
Total,,,350.00,,,
"""


def test_every_row_and_column_is_accounted_for(tmp_path, tieout_cli):
    _, ledger = inspected(tieout_cli, write(tmp_path, LEDGER))
    assert ledger["read_as"] == "receipts"
    assert ledger["columns"] == {
        "Receipt": "receipt_id",
        "Student": "plan_id",
        "Date": "received",
        "Amt": "amount",
        "Branch": None,
        "Type": "type",
        "SSN": None,
    }
    assert ledger["rows"] == {
        "total": 9,
        "used": 2,
        "excluded": 1,
        "not_data": 4,
        "unassigned": 1,
        "unread": 1,
    }
    assert [(t["line"], t["printed"], t["agrees"]) for t in ledger["totals"]] == [
        (9, "350.00", True)
    ]


def test_the_terminal_gives_reasons_and_masks_samples(tmp_path, tieout_cli):
    shown = " ".join(tieout_cli("inspect", write(tmp_path, LEDGER), "--as-at", AS_AT).out.split())
    assert "1 unassigned: the plans table has no such plan (line 6)" in shown
    assert "*****6102" in shown
    assert "412526102" not in shown


def test_the_parts_add_up_for_every_example(tieout_cli):
    accounts = inspected(tieout_cli, examples_folder())
    assert {"plans", "receipts", "cage_log", "account"} <= {a["read_as"] for a in accounts}
    for rows in (account["rows"] for account in accounts):
        assert min(rows.values()) >= 0
        assert rows.pop("total") == sum(rows.values())


def test_a_hidden_sheet_and_a_doubt_are_named(tmp_path, tieout_cli):
    rows = [line.split(",") for line in with_column("RTF", *"NNYN").splitlines()]
    _, current, old = inspected(tieout_cli, write(tmp_path, workbook(Now=rows, Old=rows)))
    assert "RTF" in current["doubts"][0]
    assert (old["sheet"], old["read_as"], "hidden" in old["remark"]) == ("Old", None, True)


def test_a_starter_map_holds_what_joins_and_content_found(tmp_path, tieout_cli):
    export = RECEIPTS.replace("Receipt,Plan,Date,Amount", "Kuitti,Sopimus,Päivä,Maksettu")
    starter = tomllib.loads(tieout_cli("map", "init", write(tmp_path, export)).out)
    assert starter["columns"]["receipts"] == {
        "Kuitti": "",
        "Sopimus": "plan_id",
        "Päivä": "received",
        "Maksettu": "amount",
    }


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_report_is_its_owners_alone(tmp_path, tmp_path_factory, tieout_cli):
    report = tmp_path_factory.mktemp("out") / "report.html"
    report.write_text("an older one, which anybody may read")
    tieout_cli("check", write(tmp_path, RECEIPTS), "--as-at", AS_AT, "-o", report)
    assert stat.S_IMODE(report.stat().st_mode) == 0o600
    assert "8 rows in 2 tables" in report.read_text()


def test_a_tax_id_in_a_files_name_is_masked(tmp_path, tieout_cli):
    for name in ("r_412-52-6102.csv", "r_999-52-6102.csv", "ssn412526102.csv"):
        (tmp_path / name).write_text(RECEIPTS)
    ran = tieout_cli("check", write(tmp_path), "--as-at", AS_AT, "-f", "jsonl")
    assert "412" not in (ran.out + ran.err).replace(str(tmp_path), "")
    names = [account["source"] for account in inspected(tieout_cli, tmp_path)]
    assert len(set(names)) == 4
    assert sum("6102" in name for name in names) == 3


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="there is no /dev/full")
def test_a_full_disk_prints_no_traceback(tmp_path):
    command = [
        "check",
        write(tmp_path, RECEIPTS),
        "--as-at",
        AS_AT,
        "-f",
        "xlsx",
        "-o",
        "/dev/full",
    ]
    ran = subprocess.run(
        [sys.executable, "-m", "tieout", *command],
        capture_output=True,
        text=True,
        env=os.environ | {"TIEOUT_DEBUG": ""},
    )
    assert (ran.returncode, "Traceback" in ran.stderr) == (1, False)
    assert "No space left" in ran.stderr
