"""A book of 100,000 plans in a workspace: its first load, a day's receipts, and an answer."""

import tempfile
from itertools import cycle
from pathlib import Path

from fastapi.testclient import TestClient

from benchmarks.book import write_book
from benchmarks.harness import (
    ONE_PASS,
    Measurement,
    Usage,
    beside,
    dict_reader_pass,
    run_tieout,
    timed,
)
from benchmarks.plans import AS_AT, invent_plans
from tieout.desk.web.app import create_app
from tieout.store.database import store_in

PLANS, FEW_PLANS = 100_000, 1000

_HEADING = "receipt_id,plan_id,received,amount,method,status,applied_to,memo,note\n"
_UNKNOWN_STATUS = "ZQ"


def measure(scale: float = 1.0) -> list[Measurement]:
    count = max(round(PLANS * scale), FEW_PLANS)
    with tempfile.TemporaryDirectory() as scratch:
        large, small = _Book(Path(scratch, "a"), count), _Book(Path(scratch, "b"), FEW_PLANS)
        load, baseline = beside(lambda: dict_reader_pass(*large.tables), large.load)
        day = large.check(large.days_receipts())
        uploaded, day_uploaded = large.upload(*large.tables), large.upload(large.days_receipts())
        small.upload(*small.tables, small.days_receipts())
        answer, quick_answer = large.answer(), small.answer()
    receipts, once = f"a day's {count // 100:,} receipts", (ONE_PASS, baseline)
    return [
        Measurement(
            f"{count:,} plans into a workspace",
            load.seconds,
            *once,
            at_most=20,
            megabytes=load.megabytes,
        ),
        Measurement(f"{receipts}, and every result to CSV", day.seconds, "that load", load.seconds),
        Measurement("the same book uploaded to the desk", uploaded, *once),
        Measurement(f"{receipts}, uploaded", day_uploaded, "that upload", uploaded, at_most=0.2),
        Measurement("an answer", answer, f"one on {FEW_PLANS:,} plans", quick_answer, at_most=2),
    ]


class _Book:
    """The command and the desk each have a store of their own."""

    def __init__(self, folder: Path, count: int) -> None:
        self._folder, self._count, self._stores = folder, count, 0
        self.tables = write_book(folder, list(invent_plans(count)))
        self._app = create_app(store_in(folder / "desk.db"))
        self._http = TestClient(self._app, "http://localhost")

    def load(self, *, is_watched: bool) -> Usage:
        """Checks the book into a new store."""
        self._stores += 1
        return self.check(*self.tables, is_watched=is_watched)

    def check(self, *paths: Path, is_watched: bool = True) -> Usage:
        command = ("check", *paths, "--workspace", "book", "-o", self._folder / "results.csv")
        store = {"TIEOUT_DB": f"sqlite:///{self._folder / f'command-{self._stores}.db'}"}
        return run_tieout(*command, environment=store, is_watched=is_watched)

    def days_receipts(self) -> Path:
        """One plan in a hundred pays. The first receipt has a status that a person must explain."""
        rows = [
            f"D{n},P{n:06},{AS_AT},65.00,card,{'POSTED' if n else _UNKNOWN_STATUS},,,\n"
            for n in range(0, self._count, 100)
        ]
        path = self._folder / "day.csv"
        path.write_text(_HEADING + "".join(rows), encoding="utf-8")
        return path

    def upload(self, *paths: Path) -> float:
        def add() -> None:
            files = [("files", (path.name, path.read_bytes())) for path in paths]
            self._http.post(
                "/api/batches", files=files, data={"workspace": "book"}
            ).raise_for_status()
            self._app.state.desk.worker.finish_batches()

        return timed(add, repeats=1)

    def answer(self) -> float:
        [case] = self._http.get("/api/results", params={"q": "P000000"}).json()["results"]
        question, answers = case["readings"][0]["question_id"], cycle(("counts", "not_money"))

        def give() -> None:
            sent = {"revision": case["revision"], "question_id": question, "answer": next(answers)}
            reply = self._http.post(f"/api/results/{case['number']}/answer", json=sent)
            case.update(reply.raise_for_status().json())

        return timed(give, repeats=9)
