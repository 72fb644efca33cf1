"""The review desk's pages with 100,000 results in its store.

It runs on SQLite. Set TIEOUT_BENCH_DB to an empty PostgreSQL database to measure that instead.
"""

import os
import random
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi.testclient import TestClient

from benchmarks.harness import Measurement, timed
from tieout.core.results import Finding, Result
from tieout.desk.web.app import create_app
from tieout.intake.sources import source_from_bytes
from tieout.store.changing import add_files, work_up_to
from tieout.store.database import Store, in_slices, open_store
from tieout.store.groups import groups_in
from tieout.store.overview import results_of
from tieout.store.recipe import Recipe
from tieout.store.results import Origin, keep_results, prepare

RESULTS = 100_000
PAGE_SECONDS = 0.3

_AS_AT = date(2026, 6, 30)
_TABLES = {
    "plans.csv": "plan_id,contract_total,instalments,cadence,first_due\n"
    "P,1200,12,monthly,2026-01-15\n",
    "receipts.csv": "receipt_id,plan_id,received,amount\n"
    + "".join(f"R{month},P,2026-0{month}-15,100\n" for month in range(1, 7)),
}
_CODES = ("late", "system_differs", "receipt_removed", "receipt_misapplied")


def measure(scale: float = 1.0) -> list[Measurement]:
    count = round(RESULTS * scale)
    pages = {
        "the queue's first page": "/queue",
        "the queue's last page": f"/queue?page={max(count // 50, 1)}",
        "a filtered page": "/queue?status=attention&finding=late&check=plan",
        "a search": f"/queue?q=PLN-{count - 1:06}",
        "a workspace's waiting cases": "/queue?workspace=book&status=waiting",
        "a case": f"/results/{count // 2}",
        "GET /api/results": "/api/results",
    }
    with TemporaryDirectory() as folder:
        url = os.environ.get("TIEOUT_BENCH_DB") or f"sqlite:///{Path(folder, 'desk.db')}"
        with open_store(url) as store:
            saving = timed(partial(_fill, store, count), repeats=1)
            client = TestClient(create_app(store), "http://localhost")

            def fetch(path: str) -> float:
                return timed(lambda: client.get(path).raise_for_status())

            return [
                Measurement(f"desk: storing {count:,} results", saving),
                *(
                    Measurement(f"desk: {name}", fetch(path), at_most_seconds=PAGE_SECONDS)
                    for name, path in pages.items()
                ),
                Measurement("desk: the list of workspaces", fetch("/")),
                Measurement("desk: the dashboard", fetch("/dashboard")),
            ]


def _fill(store: Store, count: int) -> None:
    """One real account, with its evidence and worksheet, stands in for each of a book's."""
    sources = [source_from_bytes(name, text.encode()) for name, text in _TABLES.items()]
    recipe = Recipe(today=_AS_AT, as_at=_AS_AT, reader="keyword")
    added = add_files(store, "book", sources, recipe, "benchmark")
    batch = work_up_to(store, added.batch)
    with store.reading() as connection:
        [group] = groups_in(connection, batch.workspace.number)
    [account] = results_of(store, [group.number], worksheets=True)
    workspace = batch.workspace.number
    origin = Origin(workspace, group.number, batch.number, "benchmark", "checked", {}, "keyword")
    for some in in_slices(list(_variations(account, count))):
        prepared = [prepare(workspace, None, r).of_subject(r.key, "invented") for r in some]
        with store.writing() as connection:
            keep_results(connection, prepared, origin, lambda _: False)
    store.vacuum_queue()


def _variations(account: Result, count: int) -> Iterator[Result]:
    dice = random.Random(7)
    for number in range(count):
        codes = dice.sample(_CODES, dice.choice((0, 0, 1, 2)))
        behind = Decimal(dice.randrange(500_000)).scaleb(-2)
        yield account._replace(
            id=f"PLN-{number:06}",
            key=f"plan:account:PLN-{number:06}",
            headline=f"IN-ARREARS, {behind:,} behind; the system says CURRENT",
            findings=tuple(Finding(code, None, "action", f"{behind:,} behind.") for code in codes),
            deadline=dice.choice((None, _AS_AT + timedelta(dice.randrange(15)))),
            at_stake=behind,
        )
