import io
from datetime import date
from decimal import Decimal

import pytest
import xlsxwriter

from tieout.core.names import NameMap
from tieout.intake.formats import Conventions
from tieout.tables import Column, Intake, TableSpec, open_documents
from tieout.tables.documents import columns_by_heading
from tieout.tables.identifying import identify, refusal

SPEC = TableSpec(
    "gifts",
    (
        Column("gift_id", "id"),
        Column("given", "date", ("date",)),
        Column("amount", "amount"),
        Column("tin", "id", secret=True),
        Column("note", "text"),
    ),
    ("gift_id", "given", "amount"),
)
CLEAN = "gift_id,given,amount,note\nG1,2026-03-04,1250.50,Zoë\nG2,2026-03-25,-20.00,\n"
ROWS = [
    ("G1", date(2026, 3, 4), Decimal("1250.50"), "Zoë"),
    ("G2", date(2026, 3, 25), Decimal(-20), ""),
]


def table_of(data, names=None, **conventions):
    intake = Intake([SPEC], names or NameMap(), Conventions(**conventions))
    opened = open_documents("gifts", data if isinstance(data, bytes) else data.encode(), intake)
    [table] = identify(opened, intake)
    return table


def rows_of(table):
    scanned = list(table.scan("gift_id", "given", "amount", "note"))
    assert [fault for _, _, fault in scanned if fault] == []
    formats = table.formats
    return [(id, formats.date(d), formats.amount(a), note) for _, (id, d, a, note), _ in scanned]


def faults_of(text):
    table = table_of(text)
    return {table.line(row): fault for row, fault in table.faults.items()}


def lines_of(table):
    return [table.line(row) for row in range(len(table))]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings(encoding, ending):
    assert rows_of(table_of(CLEAN.replace("\n", ending).encode(encoding))) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", "\u00a0,"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("1250.50", "1.250,50").replace(".00", ",00"),
        "Gifts, all branches\nRun on 2026-04-01,,,\n\n"
        + CLEAN
        + ",,,\nTotal,,1230.50,\nEnd of report\n",
        CLEAN + "Total,2,1230.50,\n",
        CLEAN + ",,1230.50,\n",
        CLEAN.replace("G2", "\ngift_id,given,amount,note\nG2"),
        CLEAN.replace("-20.00,", "-20.00"),
        "Gift No.,DATE,Amt (USD),Branch,Note\n"
        '"G1",04/03/2026,"$1,250.50",x,Zoë\n="G2",25/03/2026,(20),y,',
    ],
)
def test_a_table_as_people_save_it(text):
    assert rows_of(table_of(text)) == ROWS


def test_a_workbook_keeps_its_row_numbers_and_real_values():
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"default_date_format": "dd/mm/yy"}) as book:
        sheet = book.add_worksheet("March")
        for number, row in enumerate([("gift_id", "given", "amount", "note"), *ROWS], 2):
            sheet.write_row(number, 1, row)
    table = table_of(stream.getvalue())
    assert rows_of(table) == ROWS
    assert [table.cite(r.row).place for r in table.records()] == [
        "gifts, sheet March, row 4",
        "gifts, sheet March, row 5",
    ]


def test_a_note_may_span_lines():
    table = table_of(CLEAN.replace("Zoë", '"one, ""two""\n\nthree"'))
    assert [(table.line(r.row), r.cells["note"]) for r in table.records()] == [
        (2, 'one, "two"\n\nthree'),
        (5, ""),
    ]
    assert table.fetch([0], "note") == [('one, "two"\n\nthree',)]


def test_a_stray_quotation_mark_swallows_no_row():
    text = CLEAN.replace("Zoë", '"she said') + 'G3,2026-03-26,5.00,a 5" nail\n'
    assert [record.cells["gift_id"] for record in table_of(text).records()] == ["G1", "G2", "G3"]
    assert faults_of(text) == {2: "a quotation mark is opened and never closed"}


@pytest.mark.parametrize(
    "row", ["G3,2026-03-26,1,250.00,x", "G3,2026-0", "G3 2026-03-26 5.00", "G3"]
)
def test_a_ragged_row_is_never_passed_over(row):
    assert list(faults_of(f"{CLEAN}{row}\n")) == [4]


def test_a_row_with_an_amount_alone_is_a_total_only_if_it_adds_up():
    assert lines_of(table_of(CLEAN + ",,99.00,\n")) == [2, 3, 4]


def test_the_option_settles_what_the_file_cannot():
    text = "gift_id;given;amount\nG1;04/03/2026;1.250\n"
    [row] = rows_of(table_of(text, day_first=False, decimal_mark=","))
    assert row[1:3] == (date(2026, 4, 3), 1250)


def test_a_map_names_and_ignores_columns():
    names = NameMap(columns={"gifts": {"Ref": "gift_id", "Net": "amount", "Amount": "ignore"}})
    [row] = rows_of(table_of("ref,date,amount,net\nG1,2026-03-04,9.00,8.00\n", names))
    assert row[2] == 8


def test_secret_columns_are_masked_in_quotations():
    table = table_of("gift_id,given,amount,tin,Bank Account\nG1,2026-03-04,5.00,412526102,55779911")
    assert table.cite(0).quote == "G1,2026-03-04,5.00,*****6102,****9911"
    assert table.secrets.cells(2) == ["G1", "2026-03-04", "5.00", "*****6102", "****9911"]


def test_two_columns_with_one_heading_are_refused():
    error = refusal(table_of("gift_id,given,amount,amount\nG1,2026-03-04,1,2\n"))
    assert "more than one column has the heading for amount" in error.cause


def test_a_table_that_lacks_a_column_says_which():
    error = refusal(table_of("gift_id,given,worth,note\nG1,2026-03-04,1,x\n"))
    assert "no heading means amount" in error.cause
    assert "--map" in error.remedy


def test_only_a_table_without_dated_amounts_can_be_passed_over():
    assert refusal(table_of("date,visitor,room\n2026-03-04,Ada,A1\n")) is None
    assert refusal(table_of("day,cost,shop\n2026-03-04,1.50,x\n")) is not None


def test_a_file_cut_inside_its_last_amount_is_reported():
    assert list(faults_of(CLEAN + "G3,2026-03-26,12")) == [4]


def test_a_required_column_takes_a_heading_that_an_optional_one_also_claims():
    spec = TableSpec(
        "loans", (Column("loan", "id", ("account",)), Column("account", "id")), ("loan",)
    )
    assert columns_by_heading(spec, ["Account"], NameMap()) == {"loan": 0}
    assert columns_by_heading(spec, ["Account", "Loan"], NameMap()) == {"account": 0, "loan": 1}


@pytest.mark.parametrize(
    "row",
    [
        'G1,2026-03-04,"1,250.50",Zoë',
        'G1,2026-03-04,1250.50," Zoë "',
        '"G1","2026-03-04","1,250.50","Zoë"',
        '"G1", "2026-03-04", "1,250.50", "Zoë"',
        '="G1",2026-03-04,1250.50,Zoë\u00a0',
    ],
)
def test_quoted_and_padded_cells(row):
    table = table_of(f'gift_id,given,amount,note\n{row}\n"Total","2026-03-31","1,250.50",""\n')
    assert rows_of(table) == ROWS[:1]
    assert table.fetch([0], "gift_id", "note") == [("G1", "Zoë")]


@pytest.mark.parametrize("row", ["Total Fitness,2026-03-26,,", "see gift 17 for the rest"])
def test_a_row_that_only_resembles_a_total_or_a_remark_is_kept(row):
    assert lines_of(table_of(CLEAN.replace("G2", f"{row}\nG2"))) == [2, 3, 4]


def test_page_numbers_and_closing_remarks_are_passed_over():
    text = CLEAN.replace("G2", "Page 1 of 2\nG2") + "Printed on 1 April 2026\n"
    assert rows_of(table_of(text)) == ROWS
