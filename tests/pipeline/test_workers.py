import pytest

import tieout
from tieout.core import limits
from tieout.core.evidence import Box
from tieout.core.home import data_folder
from tieout.intake.pages import Page, PagedDocument, Word
from tieout.pipeline import dispatch

pytestmark = pytest.mark.usefixtures("plugins")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(dispatch, "_FILES_WORTH_A_WORKER", 1)
    monkeypatch.setattr(dispatch, "_FILES_IN_A_BATCH", 3)
    claims = tmp_path / "claims"
    claims.mkdir()
    for number in range(10, 30):
        (claims / f"{number}").write_text(
            f"claim_id,claimed\nC{number},{number * 3}", encoding="utf-8"
        )
    return claims


def test_results_do_not_depend_on_jobs(folder):
    alone = list(tieout.check(folder, jobs=1))
    assert len(alone) == 20
    assert list(tieout.check(folder, jobs=2)) == alone


def test_a_worker_that_dies_costs_only_its_file(folder):
    (folder / "14").write_bytes(b"die")
    results = list(tieout.check(folder, jobs=2))
    assert len(results) == 20
    assert [(r.id, r.headline) for r in results if r.error] == [
        ("14", "the process that was reading it stopped")
    ]


def test_a_worker_that_hangs_costs_only_its_file(folder, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_PER_FILE", 1)
    monkeypatch.setattr(dispatch, "_is_heavy", bool)
    (folder / "14").write_bytes(b"hang")
    results = list(tieout.check(folder, jobs=2))
    assert len(results) == 20
    assert [(r.id, "more than the limit" in r.error) for r in results if r.error] == [("14", True)]


def test_a_stopped_run_resumes_without_repeating_ocr(tmp_path, monkeypatch):
    read = []

    def ocr(source, data):
        read.append(source)
        words = (Word("Hello", Box(0.1, 0.1, 0.2, 0.12), 0.9),)
        return PagedDocument(source, (Page(1, 800.0, 1000.0, words, ocr=True),))

    monkeypatch.setattr("tieout.intake.images.read_image", ocr)
    for name in "abc":
        (tmp_path / name).write_bytes(b"\x89PNG" + name.encode())
    stopped = tieout.check(tmp_path, jobs=1)
    next(stopped), next(stopped), stopped.close()
    assert len(list(tieout.check(tmp_path, jobs=1))) == 3
    assert read == [str(tmp_path / name) for name in "abc"]
    assert list((data_folder() / "resume").iterdir()) == []
