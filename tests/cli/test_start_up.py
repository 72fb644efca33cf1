import json

import pytest

from benchmarks.start_up import heavy_imports
from tieout.pipeline.demo import examples_folder


@pytest.mark.parametrize("check", ["income", "filing", "plan"])
def test_a_small_text_file_without_notes_imports_no_heavy_library(check, tmp_path, tieout_cli):
    def has_no_note(path):
        printed = tieout_cli("check", path, "--reader", "keyword", "-f", "json").out
        return not any(result["readings"] for result in json.loads(printed))

    assert tieout_cli("sample", check, "-o", tmp_path / "sample").status == 0
    documents = sorted((tmp_path / "sample" / "documents").iterdir())
    assert heavy_imports(next(filter(has_no_note, documents))) == set()


def test_a_file_with_notes_imports_only_what_the_model_needs():
    assert heavy_imports(examples_folder() / "plan" / "account.txt") == {"numpy", "onnxruntime"}
