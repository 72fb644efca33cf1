"""`check --workspace` and `tieout workspace`, as they are typed."""

import io
import json
import sys

import pytest

from tests.desk.builders import AS_AT, CAGE_LOG, book

LATE = "receipt_id,plan_id,received,amount\nR5,B-2,2026-03-18,200.00\n"


@pytest.fixture
def tieout(tieout_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in (book() | {"late.csv": LATE}).items():
        (tmp_path / name).write_text(text, encoding="utf-8")

    def run(line, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        return tieout_cli(*line.split())

    run(f"check plans.csv receipts.csv --workspace Dental --as-at {AS_AT} --reader keyword")
    return run


def test_an_addition_says_what_it_changed_and_no_path_only_prints(tieout):
    added = tieout("check late.csv --workspace dental --reader keyword --format jsonl")
    assert "resolved  B-2: was attention, now clear" in added.err
    assert "because late.csv was added" in added.err
    assert [json.loads(line)["id"] for line in added.out.splitlines()] == ["A-1", "B-2", "C-3"]
    assert tieout("check --workspace dental --format jsonl").out == added.out
    assert "Dental  3 files" in tieout("workspace list").out
    shown = tieout("workspace show dental").out
    assert f"--as-at {AS_AT}" in shown and "late.csv  (receipts" in shown


def test_a_workspace_of_several_checks_makes_one_workbook(tieout, tmp_path):
    (tmp_path / "log.csv").write_text(CAGE_LOG, encoding="utf-8")
    ran = tieout("check log.csv absent.csv --workspace dental --reader keyword -o all.xlsx")
    assert "Wrote all.xlsx. 5 results" in ran.err


@pytest.mark.parametrize(
    ("command", "left"), [("remove dental plans.csv", "1 file"), ("delete dental", "no workspaces")]
)
def test_nothing_goes_without_a_yes(tieout, command, left):
    assert [tieout(f"workspace {command}", typed).status for typed in ("", "n\n")] == [1, 1]
    assert "2 files" in tieout("workspace list").out
    assert tieout(f"workspace {command}", "y\n").status == 0
    assert left in tieout("workspace list").out


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("check --workspace dentl", "The store has Dental"),
        ("workspace remove dental absent.csv --yes", "has no file"),
        ("workspace watch dental plans.csv", "is not a folder"),
        ("check late.csv --workspace a/b", "no slash"),
        ("check --workspace dental --set plan.nonesuch=1", "nonesuch"),
    ],
)
def test_a_wrong_call_is_named_and_changes_nothing(tieout, line, said):
    before = tieout("workspace show dental").out
    ran = tieout(line)
    assert (ran.status != 0, said in ran.err) == (True, True), ran.err
    assert tieout("workspace show dental").out == before
