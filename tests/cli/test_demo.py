import json


def test_the_demo_shows_all_three_checks_and_what_to_try_next(tieout_cli):
    ran = tieout_cli("demo")
    assert ran.status == 0
    for expected in ("printed totals tie out", "borrower", "draft", "account", "Try next"):
        assert expected in ran.out
    assert max(map(len, ran.out.splitlines())) <= 80


def test_the_copied_examples_give_the_demos_results(tieout_cli, tmp_path):
    def outcomes(ran):
        results = map(json.loads, ran.out.splitlines())
        return sorted((r["key"], r["status"]) for r in results if r["kind"] in ("draft", "account"))

    assert tieout_cli("demo", "--copy", tmp_path / "mine").status == 0
    assert tieout_cli("demo", "--copy", tmp_path / "mine").status == 2
    copied = tieout_cli("check", tmp_path / "mine", "--as-at", "2026-09-30", "-f", "jsonl")
    assert outcomes(copied) == outcomes(tieout_cli("demo", "-f", "jsonl")) != []
