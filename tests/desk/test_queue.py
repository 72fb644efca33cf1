"""Finding, counting and exporting results."""

import csv
import io
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from tests.desk.builders import CAGE_LOG, book, stub
from tieout.core.results import Finding, Result, urgency
from tieout.store.results import prepare

RESULTS = st.builds(
    Result,
    **dict.fromkeys(("check", "kind", "id", "key"), st.just("x")),
    sources=st.just(()),
    deadline=st.none() | st.dates(),
    at_stake=st.none() | st.decimals(Decimal("-1e15"), Decimal("1e15"), places=3),
    findings=st.sampled_from([(), (Finding("late", None, "action", "Late."),)]),
    error=st.sampled_from([None, None, "damaged"]),
)


@given(RESULTS, RESULTS)
def test_the_queue_sorts_as_the_command_line_does(one, other):
    stored = [prepare(1, None, result).row["urgency"] for result in (one, other)]
    assert (stored[0] < stored[1]) == (urgency(one) < urgency(other))


def test_filters_search_and_paging(desk):
    desk.upload(book())
    desk.upload({"loans/Zoë.txt": stub("Zoë O'Example")})
    late = desk.results()["B-2"]["findings"][0]["code"]
    for filters, found in [
        ({"status": "clear", "check": "plan"}, ["C-3"]),
        ({"batch": 2}, ["Zoë"]),
        ({"finding": late, "status": "attention"}, ["B-2"]),
        ({"q": "zoe OEXAMPLE"}, ["Zoë"]),
        ({"q": "invented works"}, ["Zoë"]),
        ({"q": "b-2"}, ["B-2"]),
        ({"q": "b%2x\0"}, []),
        ({"review": "reviewed"}, []),
        ({"q": "b-2", "check": "", "status": "", "batch": ""}, ["B-2"]),
    ]:
        assert list(desk.results(**filters)) == found, filters
    page = desk.get("/api/results", per_page=1, page=2, check="plan")
    assert ([r["id"] for r in page["results"]], page["total"]) == (["B-2"], 3)
    assert page["counts"] == {
        "unreadable": 0,
        "undecided": 1,
        "attention": 1,
        "clear": 1,
        "skipped": 0,
    }


def test_the_finding_filter_offers_each_code_in_the_queue_once(desk):
    desk.upload(book() | {"log.csv": CAGE_LOG})
    codes = {f["code"] for result in desk.results().values() for f in result["findings"]}
    offered = html.fromstring(desk.get("/queue")).xpath("//select[@name='finding']/option/@value")
    assert len(codes) > 1
    assert offered == ["", *sorted(codes)]


def test_a_filtered_view_exports_and_the_export_is_recorded(desk):
    desk.upload(book())
    rows = csv.DictReader(io.StringIO(desk.get("/api/export", status="attention")))
    assert [row["id"] for row in rows] == ["B-2"]
    assert desk.get("/api/audit")[0]["summary"] == "1 result as csv"


@pytest.mark.parametrize(
    ("format", "start"), [("xlsx", b"PK"), ("html", b"<!"), ("json", b"["), ("jsonl", b"{")]
)
def test_every_format_downloads(local, format, start):
    local.upload(book())
    response = local.http.get("/api/export", params={"format": format})
    assert response.content.startswith(start)
    assert response.headers["content-disposition"].endswith(f'.{format}"')


def test_the_audit_trail_exports_with_formulas_as_text(local):
    local.upload({"=1+1.txt": stub()})
    local.decide(local.results()["=1+1"], "review", review="reviewed", comment="Fine, Zoë")
    text = local.http.get("/api/audit/export").content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["action"] for row in rows] == ["exported", "marked", "checked", "saved"]
    assert (rows[1]["id"], "Fine, Zoë" in rows[1]["details"]) == ("'=1+1", True)


def test_the_dashboard_counts_false_alarms_among_what_was_marked(desk):
    desk.upload(book() | {"log.csv": CAGE_LOG})
    assert "nothing is marked yet" in desk.get("/dashboard")
    late, missed = desk.results()["B-2"], desk.results()["P1 2026-03-10"]
    desk.decide(late, "review", review="false_alarm")
    desk.decide(missed, "review", review="reviewed")
    desk.decide(desk.results()["C-3"], "review", review="reviewed")
    figures = desk.get("/api/dashboard")
    assert (figures["results"], figures["waiting"]) == (4, 1)
    assert figures["alarms"] == {"results": 2, "marked": 2, "false_alarms": 1}
    assert figures["by_finding"][missed["findings"][0]["code"]]["false_alarms"] == 0
    assert figures["by_finding"][late["findings"][0]["code"]]["false_alarms"] == 1
    assert [sum(day[name] for day in figures["days"]) for name in ("checked", "marked")] == [4, 3]
    assert date.fromisoformat(figures["days"][0]["day"]) < date.today()
    assert "33% of those marked" in desk.get("/dashboard")
