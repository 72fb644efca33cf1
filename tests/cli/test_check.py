import json
import os
import signal
import subprocess
import sys
import time
import tomllib
import zipfile

import pytest

pytestmark = pytest.mark.usefixtures("plugins")

TIEOUT = [sys.executable, "-m", "tieout"]


@pytest.fixture(autouse=True)
def claims(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "claims.csv"
    path.write_text("claim_id,claimed,purpose\nC1,20.00,Zoë 支\nC2,75.00,taxi\n", encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("claims.csv", 0),
        ("claims.csv --fail-on undecided", 0),
        ("claims.csv --fail-on attention", 3),
        ("claims.csv gone.csv --fail-on attention", 1),
        ("gone.csv --set petty.roof=1", 2),
        ("claims.csv --format pdf", 2),
        ("claims.csv -o out.what", 2),
        ("claims.csv --nonsense", 2),
    ],
)
def test_exit_status(tieout_cli, arguments, status):
    assert tieout_cli("check", *arguments.split()).status == status


def test_a_folder_with_nothing_of_ours_is_no_pass(tieout_cli, claims):
    claims.write_text("Dear all", encoding="utf-8")
    ran = tieout_cli("check", ".")
    assert (ran.status, "Nothing could be checked" in ran.err) == (1, True)


def test_several_results_are_a_queue_and_one_can_be_shown(tieout_cli):
    assert "2 results: 1 attention, 1 clear" in tieout_cli("check", "claims.csv").out
    assert "line 3: C2,75.00,taxi" in tieout_cli("check", "claims.csv", "--show", "c2").out


def test_the_suffix_gives_the_format_and_an_old_report_is_no_input(tieout_cli, tmp_path):
    for _ in range(2):
        ran = tieout_cli("check", ".", "-o", "out.json")
        assert (ran.status, ran.out) == (0, "")
        assert [item["id"] for item in json.loads((tmp_path / "out.json").read_bytes())] == [
            "C2",
            "C1",
        ]


def test_an_input_is_never_overwritten(tieout_cli, claims):
    before = claims.read_bytes()
    assert tieout_cli("check", ".", "-o", "claims.csv").status == 2
    assert claims.read_bytes() == before


def test_the_html_report_finds_its_sources_inside_an_archive(tieout_cli, claims):
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.write(claims, "march/claims.csv")
    page = tieout_cli("check", "all.zip", "--format", "html").out
    assert "<code>claim_id,claimed,purpose</code>" in page
    assert '<mark class="issue">C2,75.00,taxi</mark>' in page


def test_a_copied_rulebook_can_be_edited_and_used(tieout_cli, tmp_path):
    assert "petty-cash *" in tieout_cli("rulebook", "list").out
    assert tieout_cli("rulebook", "copy", "petty-cash", "mine.toml").status == 0
    mine = tmp_path / "mine.toml"
    mine.write_bytes(mine.read_bytes().replace(b"50.00", b"99.00"))
    assert tieout_cli("rulebook", "copy", "petty-cash", "mine.toml").status == 2
    assert "ceiling = 99.00" in tieout_cli("rulebook", "show", "mine.toml").out
    assert "2 clear" in tieout_cli("check", "claims.csv", "--rulebook", "mine.toml").out


def test_a_starter_map_is_finished_and_used(tieout_cli, claims, tmp_path):
    claims.write_text('Claim No,"Sum ""A""",Purpose\nC1,20.00,stamps\n', encoding="utf-8")
    assert tieout_cli("map", "init", "claims.csv", "-o", "map.toml").status == 0
    starter = (tmp_path / "map.toml").read_text(encoding="utf-8")
    columns = {"Claim No": "claim_id", 'Sum "A"': "", "Purpose": "purpose"}
    assert tomllib.loads(starter) == {"columns": {"claims": columns}}
    assert "Still needed: claimed" in starter
    (tmp_path / "map.toml").write_text(starter.replace('= ""', '= "claimed"'), encoding="utf-8")
    assert "CLEAR" in tieout_cli("check", "claims.csv", "--map", "map.toml").out


def test_a_console_that_is_not_utf8_still_gets_the_queue():
    environment = os.environ | {"PYTHONIOENCODING": "cp437"}
    ran = subprocess.run([*TIEOUT, "check", "claims.csv"], capture_output=True, env=environment)
    assert (ran.returncode, ran.stderr) == (0, b"Note: 3 rows in 1 table: 2 used and 1 not data.\n")
    assert "Zoë ?" in ran.stdout.decode("cp437")


@pytest.mark.parametrize("format", ["jsonl", "table"])
def test_a_closed_pipe_ends_quietly(claims, format):
    claims.write_text("claim_id,claimed\n" + "C,1.00\n" * 5000, encoding="utf-8")
    command = [*TIEOUT, "check", "claims.csv", "--format", format]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert [line for line in process.stderr if not line.startswith(b"Note:")] == []


@pytest.mark.skipif(os.name == "nt", reason="Windows sends Ctrl-C to the whole console")
def test_ctrl_c_ends_quietly_and_leaves_no_half_file(tmp_path):
    (tmp_path / "slow").write_text(f"wait-for {tmp_path / 'never'}", encoding="utf-8")
    with subprocess.Popen(
        [*TIEOUT, "check", "claims.csv", "slow", "-o", "out.jsonl"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not (tmp_path / "never.waiting").exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read().strip()) == (130, b"")
    assert not list(tmp_path.glob("*out.jsonl*"))
