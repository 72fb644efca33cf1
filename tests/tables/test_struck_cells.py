"""Striking out that is not a whole XLSX cell's font."""

import io
import zipfile

import pytest

from tests.tables.books import PAID_UP, RECEIPTS, paid, workbook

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
        parts["xl/sharedStrings.xml"] = f"<sst><si>{runs}</si></sst>"
    assert paid(tmp_path, zipped(parts)) == ASKED
