"""Striking out that is not a whole XLSX cell's font."""

import io
import zipfile

import pytest
import xlrd
import xlsxwriter
import xlwt

from tests.tables.books import PAID_UP, PLANS, RECEIPTS, paid, workbook

ROWS = [line.split(",") for line in (RECEIPTS + "5,A-1,2026-02-20,70.00").splitlines()]
ASKED = {"A-1": "270.00 undecided", "A-2": "100.00 clear", "table": "undecided"}
SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "style", "table", "text")
)


def zipped(parts):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def ods(struck, line="solid"):
    def cell(text, is_struck):
        style = ' table:style-name="ce1"' * is_struck
        kind = 'office:value-type="string"'
        return f"<table:table-cell{style} {kind}><text:p>{text}</text:p></table:table-cell>"

    rows = (
        "".join(cell(text, row is ROWS[-1] and at in struck) for at, text in enumerate(row))
        for row in ROWS
    )
    content = (
        f'<office:document-content {SPACES}><office:automatic-styles><style:style style:name="ce1">'
        f'<style:text-properties style:text-line-through-style="{line}"/></style:style>'
        '</office:automatic-styles><office:body><office:spreadsheet><table:table table:name="Paid">'
        + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        + "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})


@pytest.mark.parametrize(("struck", "outcomes"), [(range(4), PAID_UP), ([3], ASKED)])
def test_an_ods_file_is_struck_as_an_xlsx_file_is(tmp_path, struck, outcomes):
    assert paid(tmp_path, ods(struck)) == outcomes


def test_a_line_of_no_style_strikes_nothing(tmp_path):
    assert paid(tmp_path, ods(range(4), "none"))["A-1"] == "270.00 clear"


@pytest.mark.parametrize("is_shared", [False, True])
def test_struck_letters_inside_a_cell_are_asked_about(tmp_path, is_shared):
    archive = zipfile.ZipFile(io.BytesIO(workbook(Paid=ROWS)))
    parts = {name: archive.read(name).decode() for name in archive.namelist()}
    runs = "<r><rPr><strike/></rPr><t>70</t></r><r><t>.00</t></r>"
    cell = 't="s"><v>0</v>' if is_shared else f't="inlineStr"><is>{runs}</is>'
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = parts[sheet].replace('t="inlineStr"><is><t>70.00</t></is>', cell)
    if is_shared:
        parts["xl/sharedStrings.xml"] = f"<sst><si>{runs}</si>{'<si><t>x</t></si>' * 70_000}</sst>"
    assert paid(tmp_path, zipped(parts)) == ASKED


def xls(struck=(), in_part=False):
    book, style = xlwt.Workbook(), xlwt.easyxf("font: struck_out on")
    sheet = book.add_sheet("Paid", cell_overwrite_ok=True)
    for number, row in enumerate(ROWS, 1):
        for at, text in enumerate(row):
            sheet.write(number, at + 1, text, *[style] * (row is ROWS[-1] and at in struck))
    if in_part:
        sheet.write_rich_text(len(ROWS), 4, ["70", (".00", style.font)])
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def test_an_xls_file_is_struck_as_an_xlsx_file_is(tmp_path):
    assert paid(tmp_path, xls(range(4))) == PAID_UP
    assert paid(tmp_path, xls([3])) == paid(tmp_path, xls(in_part=True)) == ASKED
    assert paid(tmp_path, xls()) == PAID_UP | {"A-1": "270.00 clear"}


def test_an_xls_file_whose_styles_cannot_be_read_is_asked_about(tmp_path, monkeypatch):
    monkeypatch.setattr(xlrd, "open_workbook", lambda **_: [][0])
    assert paid(tmp_path, xls()) == ASKED | {"A-2": "100.00 undecided"}


def ruled(cells, rule, style="font_strikeout", beside=()):
    """Receipts from column B, with the amount in E and a status in F."""
    statuses = ["Status", *["paid"] * 4, "void"]
    with xlsxwriter.Workbook(stream := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Paid")
        for number, row in enumerate(beside):
            sheet.write_row(number, 7, row)
        for number, (row, status) in enumerate(zip(ROWS, statuses, strict=True)):
            sheet.write_row(number, 1, [*row, status])
        rule = {"type": "formula", "criteria": rule} if isinstance(rule, str) else rule
        sheet.conditional_format(cells, rule | {"format": book.add_format({style: True})})
    return stream.getvalue()


EQUALS_VOID = {"type": "cell", "criteria": "==", "value": '"void"'}
ALL_ASKED = {"A-1": "200.00 undecided", "A-2": "100.00 undecided", "table": "undecided"}


@pytest.mark.parametrize(
    ("cells", "rule", "outcomes"),
    [
        ("B2:F99", '=$F2="void"', PAID_UP),
        ("B2:F99", '=OR(LOWER($F2)="see B2",ISBLANK($F2)=TRUE)', PAID_UP),
        ("E2:E99", '=F2="void"', PAID_UP),
        ("F2:F99", EQUALS_VOID, PAID_UP),
        ("K2:K99", "=$E2>60", PAID_UP),
        ("B2:F99", "=$E2>60", ALL_ASKED),
        ("B2:F99", '=F2="void"', ALL_ASKED),
        ("B2:F99", "=COUNTIF(Bounced,$F2)", ALL_ASKED),
        ("B2:F99", '=Other!$F2="void"', ALL_ASKED),
        ("B2:F99", EQUALS_VOID, ALL_ASKED),
        ("B2:B99", {"type": "duplicate"}, ALL_ASKED),
        ("B2:F2", "=$E2>60", ALL_ASKED | {"A-2": "100.00 clear"}),
    ],
)
def test_a_rule_that_strikes_is_asked_about_unless_by_the_status(tmp_path, cells, rule, outcomes):
    assert paid(tmp_path, ruled(cells, rule)) == outcomes


def test_a_rule_that_does_not_strike_is_passed(tmp_path):
    assert paid(tmp_path, ruled("B2:F99", "=$E2>60", "bold")) == PAID_UP


@pytest.mark.parametrize(("rule", "outcomes"), [('=$F2="void"', PAID_UP), ("=$E2>60", ALL_ASKED)])
def test_a_rule_is_held_against_its_own_of_two_tables(tmp_path, rule, outcomes):
    book = ruled("B2:F99", rule, beside=[line.split(",") for line in PLANS.splitlines()])
    assert paid(tmp_path, book, plans=None) == outcomes


def test_a_rule_in_the_extended_form_is_asked_about(tmp_path):
    archive = zipfile.ZipFile(io.BytesIO(workbook(Paid=ROWS)))
    parts = {name: archive.read(name).decode() for name in archive.namelist()}
    rule = (
        '<extLst><ext xmlns:x="urn:x"><x:conditionalFormatting><x:cfRule type="expression">'
        "<x:f>Other!$A6</x:f><x:dxf><font><strike/></font></x:dxf></x:cfRule>"
        "<x:sqref>A6:D6</x:sqref></x:conditionalFormatting></ext></extLst></worksheet>"
    )
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = parts[sheet].replace("</worksheet>", rule)
    assert paid(tmp_path, zipped(parts)) == ASKED
