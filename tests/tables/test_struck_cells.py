"""Striking out that is not a whole XLSX cell's font."""

import io
import zipfile
from struct import pack
from xml.sax.saxutils import quoteattr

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
CALC = 'xmlns:c="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"'
STATUSES = ["Status", *["paid"] * 4, "void"]
WITH_STATUS = [[*row, status] for row, status in zip(ROWS, STATUSES, strict=True)]


def zipped(parts):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def ods(struck=(), line="solid", table=ROWS, style="ce1", more_styles="", below=""):
    def cell(text, is_struck):
        named = f' table:style-name="{style}"' * is_struck
        kind = 'office:value-type="string"'
        return f"<table:table-cell{named} {kind}><text:p>{text}</text:p></table:table-cell>"

    rows = (
        "".join(cell(text, row is table[-1] and at in struck) for at, text in enumerate(row))
        for row in table
    )
    content = (
        f"<office:document-content {SPACES} {CALC}><office:automatic-styles>"
        '<style:style style:name="ce1" style:display-name="Gone">'
        f'<style:text-properties style:text-line-through-style="{line}"/></style:style>'
        f"{more_styles}</office:automatic-styles>"
        '<office:body><office:spreadsheet><table:table table:name="Paid">'
        + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        + f"{below}</table:table></office:spreadsheet></office:body></office:document-content>"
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
    with xlsxwriter.Workbook(stream := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Paid")
        for number, row in enumerate(beside):
            sheet.write_row(number, 7, row)
        for number, row in enumerate(WITH_STATUS):
            sheet.write_row(number, 1, row)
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


@pytest.mark.parametrize(
    ("cells", "test", "style", "outcomes"),
    [
        ("Paid.A2:Paid.E99", 'formula-is([.$E2]="void")', "Gone", PAID_UP),
        ("'Q1 paid'.E2:'Q1 paid'.E99", 'contains-text("void")', "Gone", PAID_UP),
        ("Paid.A2:Paid.E99", "formula-is([.$D2]>60)", "Default", PAID_UP),
        ("Paid.A2:Paid.E99", "formula-is([.$D2]>60)", "Gone", ALL_ASKED),
        ("Paid.A2:Paid.E99", 'formula-is([$Other.$E2]="void")', "Gone", ALL_ASKED),
        ("Paid.A2:Paid.A99", "duplicate", "Gone", ALL_ASKED),
        ("Q1.D2", ">60", "Gone", ALL_ASKED | {"A-2": "100.00 clear"}),
    ],
)
def test_libreoffices_rules_in_an_ods_file(tmp_path, cells, test, style, outcomes):
    rule = (
        f'<c:conditional-formats><c:conditional-format c:target-range-address="{cells}">'
        f'<c:condition c:apply-style-name="{style}" c:value={quoteattr(test)}/>'
        "</c:conditional-format></c:conditional-formats>"
    )
    assert paid(tmp_path, ods(table=WITH_STATUS, below=rule)) == outcomes


@pytest.mark.parametrize(
    ("test", "applied", "status"),
    [
        ('of:is-true-formula([.D1]="void")', "ce1", "clear"),
        ("of:is-true-formula([.$D1]>60)", "ce1", "undecided"),
        ("cell-content()>60", "ce1", "undecided"),
        ("cell-content()>60", "Default", "clear"),
    ],
)
def test_a_styles_condition_in_an_ods_file(tmp_path, test, applied, status):
    styles = (
        f'<style:style style:name="ruled"><style:map style:condition={quoteattr(test)} '
        f'style:apply-style-name="{applied}" style:base-cell-address="Paid.C1"/></style:style>'
        '<style:style style:name="ce2" style:parent-style-name="ruled"/>'
    )
    table = [WITH_STATUS[0], WITH_STATUS[-1], *WITH_STATUS[1:-1]]
    outcomes = paid(tmp_path, ods([3], table=table, style="ce2", more_styles=styles))
    assert (outcomes["A-1"], outcomes["A-2"]) == ("200.00 clear", f"100.00 {status}")


def record(kind, body):
    return pack("<HH", kind, len(body)) + body


def font(style=0x80, ignored=0, number_format=b""):
    flags = pack("<IH", 1 << 26 | bool(number_format) << 25, len(number_format) > 2)
    return flags + number_format + pack("<68xI16xI26x", style, ignored)


def xls_rule(formula, dxfn, kind=2):
    fields = pack("<BxHH", kind, len(formula), 0)
    return record(0x1B0, bytes(4) + AREAS) + record(0x1B1, fields + dxfn + formula)


def newer_rule(formula, dxfn):
    fields = pack("<12xBxHHI", 2, len(formula), 0, len(dxfn))
    return record(0x87A, fields + dxfn + formula + bytes(8))


AREA = pack("<4H", 1, 98, 0, 4)
AREAS = AREA + pack("<H", 1) + AREA
# $E2="void" and $D2>60, as tokens.
IS_VOID, IS_LARGE = b"L\0\0\4\x80\x17\4\0void\x0b", b"L\0\0\3\x80\x1e<\0\r"
CHART = record(0x809, pack("<HH12x", 0x600, 0x20)) + record(0x0A, b"")
XLS_RULES = {
    "by the status": (xls_rule(IS_VOID, font()), PAID_UP),
    "by the amount": (xls_rule(IS_LARGE, font()), ALL_ASKED),
    "by each cell": (xls_rule(b"\x1e<\0", font(), kind=1), ALL_ASKED),
    "in italics": (xls_rule(IS_LARGE, font(style=2)), PAID_UP),
    "with no word on striking": (xls_rule(IS_LARGE, font(ignored=0x80)), PAID_UP),
    "with no font": (xls_rule(IS_LARGE, bytes(6)), PAID_UP),
    "with a number format": (xls_rule(IS_LARGE, font(number_format=b"\0\2")), ALL_ASKED),
    "with its own number format": (
        xls_rule(IS_LARGE, font(number_format=b"\6\0\1\0\0#")),
        ALL_ASKED,
    ),
    "after a chart": (CHART + xls_rule(IS_LARGE, font()), ALL_ASKED),
    "newer, by the status": (
        record(0x879, bytes(16) + AREAS) + newer_rule(IS_VOID, font()),
        PAID_UP,
    ),
    "newer": (record(0x879, bytes(16) + AREAS) + newer_rule(IS_LARGE, font()), ALL_ASKED),
    "newer, added to older": (
        record(0x87B, bytes(4) + AREA + bytes(6)) + newer_rule(IS_LARGE, font()),
        ALL_ASKED,
    ),
}


@pytest.mark.parametrize("name", XLS_RULES)
def test_a_rule_in_an_xls_file(tmp_path, name):
    records, outcomes = XLS_RULES[name]
    book = xlwt.Workbook()
    book.add_sheet("Cover")
    sheet = book.add_sheet("Paid")
    for number, row in enumerate(WITH_STATUS):
        for at, text in enumerate(row):
            sheet.write(number, at, text)
    # xlwt writes no conditional formats.
    written = sheet.get_biff_data()
    sheet.get_biff_data = lambda: written[:-4] + records + written[-4:]
    book.save(stream := io.BytesIO())
    assert paid(tmp_path, stream.getvalue()) == outcomes
