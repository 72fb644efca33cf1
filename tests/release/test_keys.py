"""Result keys and question ids of release 6a12f47. People's decisions are stored under them.

That release wrote keys.json, from the folders of papers/. Neither is ever edited.
"""

import json
from pathlib import Path

import pytest

import tieout

HERE = Path(__file__).parent
PINNED = json.loads((HERE / "keys.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("folder", PINNED)
def test_no_key_or_question_id_has_moved(folder, monkeypatch):
    monkeypatch.chdir(HERE / "papers")
    pinned = PINNED[folder]
    results = tieout.check(folder, as_at=pinned["as_at"], reader="keyword", patterns=True, jobs=1)
    asked = {r.key: {reading.question.id for reading in r.readings} for r in results}
    for key, questions in pinned["questions_by_key"].items():
        assert key in asked
        assert asked[key] >= set(questions), key
