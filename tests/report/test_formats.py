import csv
import io
import json
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest
from lxml import html

from tieout.core.evidence import Evidence
from tieout.core.questions import Answer, Question, Reading
from tieout.core.results import Alternative, Finding, Result, Row, RulebookStamp, Section
from tieout.report import RunInfo, write_report
from tieout.report.queue import print_results
from tieout.report.terminal import open_console

HOSTILE = '=HYPERLINK("x") <script>alert(1)</script> [bold red]loud[/] \x1b[2J\u202e :smile:'


def result(id="A", note="fine", **changes):
    quote = (Evidence("in.txt", 3, note),)
    plain = Result(
        check="demo",
        kind="thing",
        id=id,
        key=f"demo:thing:{id}",
        sources=("in.txt",),
        headline=note,
        rulebook=RulebookStamp("made-up", "abc", invented=True),
        fields={"owed": Decimal("-1234.50"), "due": date(2026, 3, 4), "note": note, "late": None},
        evidence={"note": quote},
        working={"owed": "0.00 - 1234.50"},
        sections=(
            Section("Rows", ("What", "Sum"), (Row((note, Decimal(5)), quote),), chart="Sum"),
        ),
    )
    return plain._replace(**changes)


def hostile():
    question = Question("receipt", HOSTILE, HOSTILE)
    return result(
        HOSTILE,
        HOSTILE,
        findings=(Finding("odd", HOSTILE, "action", HOSTILE, (Evidence(HOSTILE, 1, HOSTILE),)),),
        readings=(Reading(question, Answer("counts"), "test", others=(Answer("removed"),)),),
        alternatives=(Alternative(question, Answer("removed"), HOSTILE, {"note": HOSTILE}),),
    )


def written(format, *results):
    stream = io.BytesIO()
    write_report(format, iter(results), stream, RunInfo())
    return stream.getvalue()


def printed(*results):
    stream = io.StringIO()
    print_results(open_console(stream), results, RunInfo())
    return stream.getvalue()


def test_the_most_urgent_come_first():
    action = (Finding("odd", None, "action", "Odd."),)
    results = [
        result("clear"),
        result("small", findings=action, at_stake=Decimal(1)),
        result("large", findings=action, at_stake=Decimal(-9)),
        result("soon", findings=action, deadline=date(2026, 1, 1)),
        hostile()._replace(id="open"),
        result("broken", error="Cut off."),
    ]
    order = ["broken", "open", "soon", "large", "small", "clear"]
    assert [item["id"] for item in json.loads(written("json", *results))] == order
    rows = [line.split() for line in printed(*results).splitlines() if " thing " in line]
    assert [row[2] for row in rows] == order


def test_csv_has_a_column_for_every_field_and_no_formula():
    other = result("B", fields={"extra": 2, "status": "theirs"})
    rows = list(csv.DictReader(io.StringIO(written("csv", hostile(), other).decode("utf-8-sig"))))
    assert (rows[0]["owed"], rows[0]["due"], rows[0]["late"]) == ("-1234.50", "2026-03-04", "")
    assert (rows[1]["extra"], rows[1]["status"], rows[1]["field_status"]) == (
        "2",
        "clear",
        "theirs",
    )
    assert rows[0]["note"].startswith("'=HYPERLINK")
    assert not [cell for cell in rows[0].values() if cell.startswith("=") or "\x1b" in cell]


def test_a_workbook_has_real_numbers_and_dates_and_no_formula():
    book = openpyxl.load_workbook(io.BytesIO(written("xlsx", hostile(), result(kind="other"))))
    assert book.sheetnames == ["thing", "other", "findings", "worksheets", "summary"]
    row = dict(zip(*book["thing"].values, strict=True))
    assert (row["owed"], row["due"]) == (-1234.5, datetime(2026, 3, 4))
    assert row["note"].startswith("=HYPERLINK")
    assert {cell.data_type for sheet in book for cells in sheet for cell in cells} <= set("sndb")


def test_the_html_report_is_self_contained_and_marks_each_cited_line():
    page = html.fromstring(written("html", hostile(), result("B")))
    assert page.xpath("//script | //link | //*[@src]") == []
    assert "<script>alert(1)</script>" in page.text_content()
    targets = {href[1:] for href in page.xpath("//a/@href")}
    assert targets <= set(page.xpath("//@id"))
    assert "fine" in page.xpath("//mark/text()")
    assert "invented and is no authority" in page.text_content()


@pytest.mark.parametrize("results", [[hostile()], [hostile(), result()]])
def test_the_terminal_shows_markup_as_text_within_80_columns(results):
    text = printed(*results)
    assert "[bold red]loud[/]" in " ".join(text.split())
    assert not {"\x1b", "\u202e"} & set(text)
    assert max(map(len, text.splitlines())) <= 80


def test_json_lines_hold_no_raw_escape():
    [line] = written("jsonl", hostile()).decode("ascii").splitlines()
    assert line.isprintable()
    assert json.loads(line)["fields"]["note"] == HOSTILE


@pytest.mark.parametrize("format", ["json", "csv", "xlsx", "html"])
def test_no_results_is_still_a_document(format):
    assert written(format)


def test_a_wide_table_wraps_and_loses_nothing():
    cells = ("TXN-05107", "2026-02-16 09:25", "PR-FE2828", "front_money_withdrawal_by_cheque")
    row = Row((*cells, Decimal("1300.00"), "no: it fell on another day"))
    text = printed(result(sections=(Section("Log", tuple("abcdef"), (row,)),)))
    assert max(map(len, text.splitlines())) <= 80
    for whole in (
        "TXN-05107",
        "2026-02-16",
        "PR-FE2828",
        "withdrawal",
        "1,300.00",
        "another",
        "day",
    ):
        assert whole in text


@pytest.mark.parametrize("note", ["one, two", 'a "word"', '"a", b', "", " Zoë "])
def test_csv_gives_back_each_cell_under_its_heading(note):
    results = result("A", note), result("B", note, fields={"extra": note, "late": True})
    first, second = csv.DictReader(io.StringIO(written("csv", *results).decode(), newline=""))
    assert (first["note"], first["extra"], first["late"]) == (note, "", "")
    assert (second["note"], second["extra"], second["late"]) == ("", note, "true")
    assert (first["key"], second["key"]) == ("demo:thing:A", "demo:thing:B")
