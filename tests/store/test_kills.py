"""A process killed at any commit loses nothing that was acknowledged."""

import itertools

import pytest

from tests.desk.builders import book, save
from tests.store.builders import killed, needs_fork, remove

pytestmark = needs_fork

LATE = {"late.csv": "receipt_id,plan_id,received,amount,status,note\nR5,B-2,2026-03-18,200.00,,\n"}


def arrears(workspace):
    """As `check --workspace` with no path gives them. It finishes what was left unfinished."""
    return {r.id: str(r.fields["arrears"]) for r in save(None, workspace, as_at=None)}


@pytest.mark.parametrize("adding", [True, False], ids=["adding", "removing"])
def test_a_change_is_whole_or_absent_and_decisions_stay(local, adding):
    behind, paid = ({"A-1": "0.00", "B-2": owed, "C-3": "0.00"} for owed in ("200.00", "0.00"))
    save(book() | ({} if adding else LATE), "w")
    local.answer(local.results()["A-1"], "counts")
    local.decide(local.results()["C-3"], "review", review="reviewed")
    steps = [lambda: save(LATE, "w"), lambda: remove("w", "late.csv")]
    change, undo = steps if adding else steps[::-1]
    outcomes = set()
    for commit in itertools.count(1):
        was_killed = killed(change, commit)
        found = arrears("w")
        holds_it = "late.csv" in [file["name"] for file in local.get("/api/workspaces/w")["files"]]
        assert found == (paid if holds_it else behind), commit
        assert local.results()["C-3"]["review"] == "reviewed"
        outcomes.add((was_killed, holds_it == adding))
        if not was_killed:
            break
        if holds_it == adding:
            undo()
    assert outcomes == {(True, False), (True, True), (False, True)}
