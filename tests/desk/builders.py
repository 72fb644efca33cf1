"""Small invented documents, and a desk to use as its pages and scripts do."""

import io
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from datetime import date

import httpx
import pytest
import uvicorn
from fastapi.testclient import TestClient

from tieout.desk.serving import address_of, listen
from tieout.desk.web.app import create_app
from tieout.desk.web.context import DeskSettings
from tieout.intake.sources import source_from_bytes
from tieout.pipeline.options import Options
from tieout.store.saving import SavedRun

AS_AT = "2026-03-20"
PASSWORD = "an invented passphrase"

PLANS = """plan_id,contract_total,instalments,cadence,first_due,grace_days
A-1,600.00,6,monthly,2026-01-15,30
B-2,1200.00,6,monthly,2026-01-15,30
C-3,300.00,6,monthly,2026-01-15,30
"""
# A-1 hangs on a status that nobody knows, B-2 is 200.00 behind, and C-3 is up to date.
RECEIPTS = """receipt_id,plan_id,received,amount,status,note
R1,A-1,2026-01-15,200.00,POSTED,
R2,A-1,2026-03-14,100.00,ZQ,
R3,B-2,2026-01-15,400.00,POSTED,
R4,C-3,2026-01-15,150.00,POSTED,{note}
"""
CAGE_LOG = """transaction_id,timestamp,patron_id,type,amount
T1,2026-03-10 12:00,P1,chip_purchase_cash,11000.00
T2,2026-03-10 13:00,P2,chip_purchase_cash,9500.00
"""
DRAFTS = "filing_id,patron_id,gaming_day,cash_in,cash_out\nD1,P1,2026-03-10,11000,\n"


def book(note="", more=""):
    return {"plans.csv": PLANS, "receipts.csv": RECEIPTS.format(note=note) + more}


def stub(name="Ada Example", base="30,000.00"):
    """In the sample layout, six months into the year."""
    earnings = f"Base pay YTD: ${base}\nOvertime pay YTD: none\nBonus pay YTD: none"
    parts = {
        "Employee": name,
        "Employer": "Invented Works",
        "Pay Frequency": "monthly",
        "Pay Period End": "2025-06-30",
        "Year-to-Date Earnings": earnings,
    }
    return "\n".join(f"{title}\n{'-' * len(title)}\n{text}\n" for title, text in parts.items())


def pdf_stub(name="Ada Example"):
    from reportlab.pdfgen.canvas import Canvas

    rows = [
        ("Invented Works Inc", "", "Earnings Statement"),
        (f"Employee Name: {name}",),
        ("Pay Period: 02/01/2026 - 02/28/2026",),
        ("Pay Date: 02/28/2026",),
        ("Pay Frequency: Monthly",),
        ("Earnings", "Current", "YTD"),
        ("Salary", "5,000.00", "10,000.00"),
        ("Gross Pay", "5,000.00", "10,000.00"),
        ("Deductions", "Current", "YTD"),
        ("Federal Income Tax", "500.00", "1,000.00"),
        ("Social Security", "310.00", "620.00"),
        ("Medicare", "72.50", "145.00"),
        ("Net Pay", "4,117.50", "8,235.00"),
    ]
    data = io.BytesIO()
    canvas = Canvas(data, invariant=True)
    for number, (first, *figures) in enumerate(rows):
        canvas.drawString(60, 780 - 24 * number, first)
        for column, figure in enumerate(figures):
            canvas.drawRightString(400 + 130 * column, 780 - 24 * number, figure)
    canvas.save()
    return data.getvalue()


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def sources_of(files):
    return [source_from_bytes(name, as_bytes(content)) for name, content in files.items()]


def save(files, workspace=None, **options):
    """As `check --save` does, or `check --workspace`."""
    defaults = {"as_at": AS_AT, "today": date(2026, 3, 20), "reader": "keyword"}
    sources = None if files is None else sources_of(files)
    return list(SavedRun(sources, Options(**defaults | options), workspace))


def absent(what):
    """On a developer's machine a missing service skips its tests. In CI it fails them."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


class Api:
    def __init__(self, http):
        self.http = http

    def get(self, path, **params):
        response = self.http.get(path, params=params)
        assert response.status_code == 200, response.text
        return response.json() if "json" in response.headers["content-type"][:16] else response.text

    def send(self, files, **fields):
        parts = [("files", (name, as_bytes(content))) for name, content in files.items()]
        return self.http.post("/api/batches", files=parts, data={"as_at": AS_AT} | fields)

    def results(self, **filters):
        found = self.get("/api/results", per_page=1000, **filters)["results"]
        return {result["id"]: result for result in found}

    def decide(self, result, action, **body):
        path = f"/api/results/{result['number']}/{action}"
        return self.http.post(path, json={"revision": result["revision"]} | body)

    def answer(self, result, answer, subject=None, **figures):
        [asked] = [r for r in result["readings"] if subject in (None, r["subject"])]
        question = asked["question_id"]
        return self.decide(result, "answer", question_id=question, answer=answer, figures=figures)

    def history(self, result):
        return self.get("/api/audit", result=result["number"])[::-1]


class Desk(Api):
    """In this process. Batches are checked when a test says so, not in the background."""

    def __init__(self, store, **settings):
        self.store = store
        self.app = create_app(store, DeskSettings(reader="keyword", **settings))
        super().__init__(self.client())

    def client(self, **headers):
        return TestClient(self.app, "http://localhost", headers=headers, follow_redirects=False)

    def work(self):
        self.app.state.desk.worker.finish_batches()

    def upload(self, files, **fields):
        response = self.send(files, **fields)
        assert response.status_code == 202, response.text
        self.work()
        address = f"/api/batches/{response.json()['number']}"
        # Where the app is being served too, its own worker may have taken the batch.
        eventually(lambda: self.get(address)["state"] in ("done", "failed"))
        return self.get(address)


@contextmanager
def server(*arguments, prelude="pass", environment=None):
    """`tieout serve` in a process of its own, on a free port."""
    program = f"{prelude}\nfrom tieout.cli import main; main()"
    command = [sys.executable, "-c", program, "serve", "--port", "0", "--reader", "keyword"]
    with subprocess.Popen(
        [*command, *arguments],
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | (environment or {}),
    ) as process:
        try:
            address, _, key = process.stdout.readline().split()[-1].partition("?key=")
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as http:
                http.headers.update({"authorization": f"Bearer {key}"} if key else {})
                yield process, Api(http)
        finally:
            process.kill()


@contextmanager
def served(app):
    """The app on a free port, in a thread of this process. Gives its address."""
    listener = listen("127.0.0.1", 0)
    running = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    thread = threading.Thread(target=running.run, args=[[listener]])
    thread.start()
    try:
        yield address_of(listener)
    finally:
        running.should_exit = True
        thread.join()


def eventually(holds):
    deadline = time.monotonic() + 180
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
