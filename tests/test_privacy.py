"""A default run tells nobody anything, and leaves nothing of any library's behind."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tieout.intake import pdf
from tieout.pipeline.demo import examples_folder

QUIETENERS = ("ORT_", "XDG_", "CI", "GITHUB_")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_run_with_notes_and_ocr_opens_no_connection_and_leaves_no_file(jobs, tmp_path):
    if not shutil.which("strace"):
        pytest.skip("strace is not installed, and native code's connections show nowhere else")
    home, papers, calls = tmp_path / "home", tmp_path / "papers", tmp_path / "calls.txt"
    home.mkdir()
    papers.mkdir()
    stub = examples_folder() / "income" / "loan-1042" / "owen-2026-09-15.pdf"
    pdf.render("stub", stub.read_bytes(), 1, 1400).save(papers / "scan.png")
    shutil.copy(examples_folder() / "plan" / "account.txt", papers)
    environment = {k: v for k, v in os.environ.items() if not k.startswith(QUIETENERS)}
    trace = ["strace", "-f", "--seccomp-bpf", "-o", calls, "-e", "trace=connect,sendto,sendmmsg"]
    ran = subprocess.run(
        [*trace, sys.executable, "-m", "tieout", "check", papers, "-f", "jsonl", f"--jobs={jobs}"],
        env=environment | {"HOME": str(home)},
        capture_output=True,
        text=True,
    )
    results = list(map(json.loads, ran.stdout.splitlines()))
    assert "stub" in {result["kind"] for result in results}, ran.stderr
    assert {read["reader"] for result in results for read in result["readings"]} == {"local"}
    assert re.findall(r".*AF_INET.*", calls.read_text()) == []
    assert list(home.rglob("*")) == []
