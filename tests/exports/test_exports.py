"""Whole jobs from raw exports, with no map. The files are invented and model-labelled."""

from pathlib import Path

import pytest

from tests.exports.grading import outcome_of

CASES = sorted(path.parent for path in Path(__file__).parent.glob("cases/*/case.json"))


@pytest.mark.parametrize("folder", CASES, ids=lambda folder: folder.name)
def test_an_export_as_its_system_writes_it(folder):
    grade, expectation = outcome_of(folder)
    assert grade == "right", expectation


def test_the_reference_trials_of_tables(shared):
    folders = [*(shared / "trials" / "tables").iterdir(), shared / "trials/plan/quiet-columns"]
    grades = {folder.name: outcome_of(folder)[0] for folder in folders}
    assert {name: grade for name, grade in grades.items() if grade != "right"} == {}
