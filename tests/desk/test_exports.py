"""What each export holds."""

import csv
import io
import json

import openpyxl
import pytest
from lxml import html

from tests.desk.builders import CAGE_LOG, book

COMMENT = "=Called the payer"


@pytest.fixture
def reviewed(local):
    """Two books with the same ids, and one marked account in the first."""
    for name in ("march", "other"):
        local.upload(book("Cheque bounced."), workspace=name)
    behind = local.results(workspace="march")["B-2"]
    local.decide(behind, "comment", comment=COMMENT).raise_for_status()
    local.decide(behind, "review", review="sent_back", comment="No reply").raise_for_status()
    return local


def export(desk, format, **filters):
    return desk.http.get("/api/export", params={"format": format, **filters}).raise_for_status()


def sheet_rows(sheet):
    headings, *rows = sheet.iter_rows(values_only=True)
    return [dict(zip(headings, row, strict=True)) for row in rows]


def test_every_format_holds_the_view_with_its_marks_and_comments(reviewed):
    workbook = openpyxl.load_workbook(io.BytesIO(export(reviewed, "xlsx").content))
    from_csv = list(csv.DictReader(io.StringIO(export(reviewed, "csv").text)))
    for rows in (sheet_rows(workbook["account"]), from_csv):
        [marked] = [row for row in rows if row["review"] != "Open"]
        assert (len(rows), marked["id"], marked["workspace"]) == (6, "B-2", "march")
        assert (marked["review"], float(marked["arrears"])) == ("Sent back", 200)
        who = marked["reviewed_by"]
        assert marked["comments"] == f"{who}: {COMMENT} | {who}: No reply"
    report = html.fromstring(export(reviewed, "html", review="marked").text).text_content()
    assert COMMENT in report and "Sent back" in report and "A-1" not in report
    [line] = export(reviewed, "jsonl", review="marked").text.splitlines()
    assert export(reviewed, "json", review="marked").json() == [json.loads(line)]
    found = json.loads(line)
    assert [comment["text"] for comment in found.pop("comments")] == [COMMENT, "No reply"]
    assert (found["review"], found.pop("reviewed_by")) == ("sent_back", who)
    assert found.pop("reviewed_at") == marked["reviewed_at"]
    assert found.items() <= reviewed.results(workspace="march")["B-2"].items()

    trail = list(csv.DictReader(io.StringIO(reviewed.get("/api/audit/export").lstrip("\ufeff"))))
    assert [row["action"] for row in trail[:8]] == [*["exported"] * 6, "marked", "commented"]
    assert json.loads(trail[7]["details"]) == {"comment": COMMENT}


def test_a_books_export_has_its_proof_and_corrections(reviewed):
    reviewed.answer(reviewed.results(workspace="march")["A-1"], "counts").raise_for_status()
    workbook = openpyxl.load_workbook(
        io.BytesIO(export(reviewed, "xlsx", workspace="march").content)
    )
    assert any(str(row[0]).startswith("Month-end proof") for row in workbook["summary"].values)
    from_csv = csv.DictReader(io.StringIO(reviewed.get("/api/workspaces/march/lists/corrections")))
    for rows in (sheet_rows(workbook["corrections"]), from_csv):
        assert ("C-3", 150) in [(row["account"], float(row["amount"])) for row in rows]
    assert reviewed.http.get("/api/workspaces/march/lists/none").status_code == 404


def test_a_casinos_export_is_the_examiners_pack_without_the_confidential_list(local):
    local.upload({"log.csv": CAGE_LOG}, workspace="casino", patterns="true")
    [pattern] = local.results(confidential=True).values()
    workbook = openpyxl.load_workbook(io.BytesIO(export(local, "xlsx", workspace="casino").content))
    assert [(row["patron"], row["cash"]) for row in sheet_rows(workbook["reportable"])] == [
        ("P1", 11000)
    ]
    cells = str([list(sheet.values) for sheet in workbook])
    for text in (cells, export(local, "html", workspace="casino").text):
        assert "All cash in the logs" in text and pattern["id"] not in text
