"""Subjects that are shared out give what one process gives."""

import os
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

import pytest

from tieout.intake.sources import find_sources
from tieout.pipeline import portions, run, sharing
from tieout.pipeline.options import Options
from tieout.report.json_files import json_line

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def small_portions(monkeypatch):
    monkeypatch.setattr(run, "_SUBJECTS_WORTH_WORKERS", 2)
    monkeypatch.setattr(portions, "_SUBJECTS_IN_A_PORTION", 2)


def whole_run(*paths, render=json_line, **options):
    sources = find_sources(list(map(str, paths or (EXAMPLES / "plan", EXAMPLES / "filing"))))
    started = run.Run(sources, Options(reader="keyword", as_at="2026-10-31", **options))
    return list(started.rendered(render)), started.counts, started.summary, started.notices


def process_of(result):
    return os.getpid()


@dataclass
class DiesElsewhere:
    home: int

    def __call__(self, result):
        if os.getpid() != self.home:
            os._exit(1)
        return json_line(result)


@pytest.mark.parametrize("fork", {False, sharing.CAN_FORK})
def test_results_and_summaries_do_not_depend_on_workers(fork, monkeypatch):
    monkeypatch.setattr(sharing, "CAN_FORK", fork)
    assert whole_run(jobs=2) == whole_run(jobs=1)


def test_another_process_does_some_of_the_work():
    assert len(set(whole_run(render=process_of, jobs=2)[0])) > 1


@pytest.mark.skipif(not sharing.CAN_FORK, reason="a started worker cannot import this module")
def test_a_worker_that_dies_loses_nothing():
    assert whole_run(render=DiesElsewhere(os.getpid()), jobs=2) == whole_run(jobs=1)


def test_copies_are_numbered_across_portions(tmp_path):
    text = next((EXAMPLES / "plan").rglob("*.txt")).read_text(encoding="utf-8")
    for copy in range(5):
        (tmp_path / f"{copy}.txt").write_text(text + "\n" * copy, encoding="utf-8")
    shared = whole_run(tmp_path, jobs=2)
    assert b'#5"' in shared[0][-1]
    assert shared == whole_run(tmp_path, jobs=1)


def test_a_worker_is_given_the_readings_of_stock_notes(tmp_path, monkeypatch):
    plans = ["plan_id,contract_total,instalments,cadence,first_due"]
    receipts = ["receipt_id,plan_id,received,amount,note"]
    notes = ("Returned by the bank, insufficient funds.", "Paid at the front desk.")
    for number in range(10, 50):
        plans.append(f"P{number},300.00,3,monthly,2026-10-05")
        note = "Refunded 40.00 of this payment." if number == 45 else notes[number % 2]
        receipts.append(f'R{number},P{number},2026-10-05,100.00,"{note}"')
    for name, rows in (("plans.csv", plans), ("receipts.csv", receipts)):
        (tmp_path / name).write_text("\n".join(rows), encoding="utf-8")
    assert whole_run(tmp_path, jobs=2) == whole_run(tmp_path, jobs=1)
    # With every portion sent out, only a subject that needs the reader is done here.
    monkeypatch.setattr(sharing.Workers, "_first_of", lambda _, waiting: waiting.popleft())
    places = whole_run(tmp_path, render=process_of, jobs=2)[0]
    assert [place == os.getpid() for place in places[34:37]] == [False, True, False]


def test_a_cluster_that_loses_a_worker_gives_the_same_results(monkeypatch):
    distributed = pytest.importorskip("distributed")
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **settings) as cluster:
        shared, sent = sharing.Workers.shared, []

        def kill_midway(workers, task, here):
            sent.extend([task] * hasattr(task, "span"))
            if len(sent) == 3:
                cluster.workers[0].process.process._process.kill()
            return shared(workers, task, here)

        monkeypatch.setattr(sharing.Workers, "shared", kill_midway)
        found = whole_run(EXAMPLES / "plan", cluster=cluster.scheduler_address)
    assert len(sent) > 3
    assert found == whole_run(EXAMPLES / "plan", jobs=1)


def test_tasks_that_no_worker_has_begun_are_done_here_and_once():
    class Stalled:
        size = 1

        def submit(self, _task):
            return Future()

    done = []
    workers = sharing.Workers(str, Options(jobs=2))
    workers._helpers = Stalled()
    started = ((n, workers.shared(n, lambda n: done.append(n) or -n)) for n in range(20))
    assert [(n, f.result(0)) for n, f in workers.in_order(started)] == [(n, -n) for n in range(20)]
    assert done == list(range(20))
