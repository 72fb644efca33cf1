"""Loan packets, filled forms, W-2s and papers of other income."""

import csv
import io
import json
import re
from decimal import Decimal

import pytest
import xlsxwriter
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFObjectReference
from reportlab.pdfgen.canvas import Canvas
from typer.testing import CliRunner

import tieout
from tests.checks.income.read.printing import (
    CONTEXT,
    LAYOUTS,
    draw,
    fields_of,
    layout,
    printed,
    read,
)
from tests.checks.income.read.test_verifications import report, stated
from tieout.checks.income.read.packet import read_papers
from tieout.checks.income.records import OtherIncome
from tieout.checks.income.rules.paper_results import verification_result
from tieout.checks.income.subjects.corrected_w2s import with_w2cs_applied
from tieout.cli.inspect import app
from tieout.core.errors import Unreadable
from tieout.intake.pdf import read_pdf

STUB = layout("small_business_run").text
W2 = (LAYOUTS / "w2.txt").read_text(encoding="utf-8")
COVER = "Loan 1042\nEnclosed are the pay stubs, the W-2 and a Form 1099 for $4,200.00."
OTHERS = {
    "a Form 1099": """Form 1099-NEC    Nonemployee Compensation    2025
PAYER'S name                      1 Nonemployee compensation
Kestrel Staffing Inc              $ 18,400.00
RECIPIENT'S name
Mara Okonkwo""",
    "a tax return": """Form 1040    U.S. Individual Income Tax Return    2025
Mara Okonkwo
1a  Total amount from Form(s) W-2, box 1      54,130
11  This is your adjusted gross income        61,002""",
    "a Social Security letter": """Social Security Administration    Benefit Verification Letter
Dear Mara Okonkwo:
Your full monthly Social Security benefit before any deductions is $1,412.40.""",
    "a pension letter or statement": """State Teachers Retirement System
Payee: Mara Okonkwo          Payment Date: 06/01/2026
Gross monthly benefit      2,100.00
Federal tax                  180.00
Net payment                1,920.00""",
    "an offer letter": """Dear Mara Okonkwo,
We are pleased to offer you the position of Dispatcher, at a salary of $58,000 a year.""",
}


def test_a_packet_is_split_into_its_papers_and_inspect_accounts_for_every_page(tmp_path):
    pages = (COVER, report("platform_with_cards")[0], STUB, "", W2, OTHERS["a Form 1099"], COVER)
    (tmp_path / "packet.pdf").write_bytes(printed(*pages))
    shown = json.loads(
        CliRunner().invoke(app, [str(tmp_path), "-f", "jsonl", "--jobs", "1"]).stdout
    )
    assert shown["read_as"] == "stub, verification, w2 and other_income"
    assert shown["pages_not_read"] == [1, 7]
    kinds = {page: kind for page, kind in shown["pages"].items() if kind}
    assert kinds == {"2": "verification", "3": "stub", "5": "w2", "6": "other_income"}
    results = list(tieout.check(tmp_path, jobs=1, reader="keyword"))
    assert [r.fields["pages_not_read"] for r in results if r.skipped] == [[1, 7]]
    (borrower,) = (result for result in results if result.kind == "borrower")
    assert any("1099" in finding.message for finding in borrower.findings)


@pytest.mark.parametrize("paper", OTHERS)
def test_other_income_is_named(paper):
    (found,) = read(OTHERS[paper])
    assert isinstance(found, OtherIncome)
    assert found.paper == paper
    assert "okonkwo" in found.words


def test_a_headed_stub_that_cannot_be_read_is_not_skipped():
    text = "Pay Stub\nPay date: 06/12/2026\n\nAlpha    2,150.00\nOmega    1,531.03"
    with pytest.raises(Unreadable, match="it is a pay stub"):
        read(text)


def test_each_employer_in_a_report_keeps_its_own_figures():
    first, key = report("credit_bureau_summary")
    record = first[first.index("Employment Details") :]
    changes = {"Harbor Pine Logistics LLC": "Kestrel Foods", "25.00 ": "17.50 ", "03/15": "08/02"}
    second = re.sub("|".join(changes), lambda found: changes[found[0]], record)
    for data in (printed(f"{first}\n{second}"), printed(first, second)):
        one, other = map(stated, read_papers(read_pdf("report.pdf", data), CONTEXT))
        assert one == key
        assert other == key | {
            "employer_name": "kestrel foods",
            "rate": "17.50",
            "hire_date": "2021-08-02",
        }


@pytest.mark.parametrize("between", ["\n\f", "\n\n"], ids=["pages", "one page"])
@pytest.mark.parametrize("name", ["credit_bureau_summary", "prose_letter", "api_printout"])
def test_two_people_at_one_employer_keep_their_own_verifications(name, between):
    first, key = report(name)
    second = first.replace("Mara", "Pela").replace("Okonkwo", "Lindqvist")
    one, other = map(stated, read(first + between + second, "text"))
    assert (one, other) == (key, key | {"employee_name": "pela lindqvist"})


def test_a_newer_verification_in_the_same_file_is_not_lost_behind_the_older():
    newer, key = report("credit_bureau_summary")
    older = newer.replace("09/30/2026", "03/30/2026").replace("25.00 ", "23.00 ")
    one, other = map(stated, read_papers(read_pdf("both.pdf", printed(older, newer)), CONTEXT))
    assert (one["as_of"], one["rate"], other) == ("2026-03-30", "23.00", key)


def test_a_later_page_that_names_its_signer_starts_no_verification():
    first, key = report("credit_bureau_summary")
    last = "Verification of Employment\nName: Dana Whitlock\nDate of Hire: N/A\nStatus: Active"
    (paper,) = read_papers(read_pdf("report.pdf", printed(first, last)), CONTEXT)
    assert (stated(paper), paper.pages) == (key, (1, 2))


def test_the_pages_of_a_text_that_hold_no_paper_are_listed(tmp_path):
    (tmp_path / "packet.txt").write_text("\n\f".join((COVER, STUB, "", COVER)), encoding="utf-8")
    results = tieout.check(tmp_path, jobs=1, reader="keyword")
    assert [r.fields["pages_not_read"] for r in results if r.skipped] == [[1, 4]]


@pytest.mark.parametrize("lines", [600, 21_000])
def test_a_stub_in_a_text_too_long_to_read_is_not_skipped(lines):
    filler = "\nand so on" * lines
    assert read(COVER + filler, "text") == []
    with pytest.raises(Unreadable, match="too much other text"):
        read(STUB + filler, "text")


def test_a_stub_on_a_page_too_full_to_read_is_a_doubt_on_the_other_papers():
    crowded = STUB + ("\n" + "and so on " * 10) * 170
    (form,) = read_papers(read_pdf("packet.pdf", printed(W2, crowded)), CONTEXT)
    assert "page 2" in form.doubts["pages"]


def test_a_year_whose_parts_do_not_make_its_total_is_a_finding(tmp_path):
    text, _ = report("credit_bureau_summary")
    for name, words in {"sound": text, "faulty": text.replace("54,130.50", "64,130.50")}.items():
        (tmp_path / f"{name}.pdf").write_bytes(printed(words))
        results = tieout.check(tmp_path / f"{name}.pdf", jobs=1, reader="keyword")
        (result,) = (result for result in results if result.kind == "verification")
        assert [f.code for f in result.findings] == ["parts_to_total"] * (name == "faulty")
        assert all(quote.box for quotes in result.evidence.values() for quote in quotes)


def scanned(text):
    document = read_pdf("scan.pdf", printed(text))
    return document._replace(pages=tuple(page._replace(ocr=True) for page in document.pages))


LETTER = report("letter_without_labels")[0]
NO_TABLE = """Verification of Employment
Employee Name: Mara Okonkwo
Employer Name: Harbor Pine Logistics LLC
Date of Hire: 03/15/2021
Employment Status: Active
Verified On: 09/30/2026
"""
UNREAD_PAY = "".join(f"Cheque {n}      $1,92{n}.00\n" for n in range(5))
UNDATED = LETTER.replace("September 30, 2026", "").replace(" thru 09/30/2026", " " * 16)
NO_TOTALS = re.sub(r"(?m) +(Total|\$[45]\d,\d{3}\.\d\d)$", "", LETTER)


@pytest.mark.parametrize(
    ("text", "is_scan", "findings"),
    [
        (LETTER, False, []),
        (LETTER, True, []),
        (NO_TABLE, False, [("pay_not_verified", "info")]),
        (NO_TABLE + UNREAD_PAY, False, [("pay_not_verified", "action")]),
        (UNDATED, False, [("verification_incomplete", "action")]),
        (LETTER.replace("$3,010.50", "53,010.50"), True, [("figure_mended", "info")]),
        (LETTER.replace("$3,010.50", "53,010.50"), False, [("parts_to_total", "action")]),
        (NO_TOTALS, True, [("figure_unconfirmed", "action")]),
        (NO_TOTALS, False, []),
    ],
    ids=lambda value: "" if isinstance(value, str) else None,
)
def test_what_a_verification_lacks_or_leaves_in_doubt(text, is_scan, findings):
    (paper,) = read_papers(scanned(text), CONTEXT) if is_scan else read(text)
    result = verification_result(paper, "key", None, None)
    assert [(finding.code, finding.severity) for finding in result.findings] == findings


@pytest.mark.parametrize(
    ("words", "hours"),
    [("for 40 hours per week", 40), ("for 30 to 40 hours a week", None), ("for now", None)],
)
def test_a_letter_gives_its_weekly_hours_in_a_sentence(words, hours):
    (paper,) = read(LETTER.replace("for 40 hours per week", words))
    assert (paper.weekly_hours and paper.weekly_hours.value) == hours


def test_form_feeds_part_a_text_packet_and_a_stub_may_run_over_one():
    lines = STUB.split("\n")
    halves = "\n".join(lines[: len(lines) // 2]), "\n".join(lines[len(lines) // 2 :])
    pages = (COVER, LETTER, *halves, W2, OTHERS["a Form 1099"], "")
    papers = {type(paper).__name__: paper for paper in read("\n\f".join(pages), "text")}
    assert sorted(papers) == ["OtherIncome", "Stub", "Verification", "W2"]
    assert fields_of(papers["Stub"]) == layout("small_business_run").key
    [quote] = papers["W2"].wages.evidence[-1:]
    assert quote.quote == "\n\f".join(pages).split("\n")[quote.line - 1].strip()


def test_a_w2_that_runs_on_from_a_stub_is_not_lost_in_silence():
    with pytest.raises(Unreadable, match="a W-2 and a pay stub run together"):
        read(f"{STUB}\n\n{W2}", "text")


def filled_form(ticked, *, appearances):
    """A form whose rate, and whose box for the rate's unit, are fields."""
    text, _ = report("form_from_a_loan_system")
    line = next(line for line in text.split("\n") if "$2,000 " in line)
    saved = io.BytesIO()
    canvas = Canvas(saved, invariant=True)
    draw(canvas, text.replace(line, ""))
    y = 792 - 30 - 11 * text.split("\n").index(line)
    field = {"borderWidth": 0, "fillColor": None}
    canvas.acroForm.textfield(
        value="31.25", x=40, y=y - 2, width=50, height=10, fontSize=7, **field
    )
    for at, unit in enumerate(("Annual", "Monthly", "Weekly", "Hourly")):
        canvas.acroForm.checkbox(checked=unit == ticked, x=110 + at * 60, y=y - 1, size=8)
        canvas.drawString(122 + at * 60, y, unit)
    canvas.showPage()
    canvas.save()
    return saved.getvalue() if appearances else saved.getvalue().replace(b"/AP <<", b"/XX <<")


@pytest.mark.parametrize("appearances", [True, False])
@pytest.mark.parametrize("ticked", ["Hourly", "Monthly"])
def test_a_filled_form_gives_its_fields_and_its_ticks(ticked, appearances):
    data = filled_form(ticked, appearances=appearances)
    (paper,) = read_papers(read_pdf("form.pdf", data), CONTEXT)
    assert (paper.rate.value, paper.rate_per.value) == (Decimal("31.25"), ticked.lower())


W2_LAYOUTS = {path.stem: path.read_text("utf-8") for path in sorted(LAYOUTS.glob("w2s/*.txt"))}


@pytest.mark.parametrize("name", W2_LAYOUTS)
def test_a_w2_in_any_layout(name):
    (form,) = read(W2_LAYOUTS[name])
    cited = (form.year, form.wages, form.social_security_wages, form.medicare_wages)
    assert [one and str(one.value) for one in cited] == ["2025", "48670.50", *["52050.50"] * 2]
    names = [one and one.value.lower() for one in (form.employee_name, form.employer_name)]
    assert names == ["mara okonkwo", "harbor pine logistics llc"]


def test_a_stub_that_speaks_of_the_w2_is_a_stub():
    words = "Employer Name:  Harbor Pine\nSocial Security Wages   2,070.00\nYour W-2 is now online."
    (stub,) = read(f"{STUB}\n\n{words}")
    assert stub.net.current.value == Decimal("1531.03")


def test_a_w2c_corrects_only_the_boxes_that_it_fills():
    correction = """Form W-2c   Corrected Wage and Tax Statement      c Tax year   2025 / W-2
a Employer's name, address, and ZIP code                h Employee's first name and initial
  Harbor Pine Logistics LLC                               Mara Okonkwo

Previously reported                      Correct information
1 Wages, tips, other compensation        1 Wages, tips, other compensation
        48,670.50                                49,870.50
3 Social security wages                  3 Social security wages

5 Medicare wages and tips                5 Medicare wages and tips"""
    (form,) = with_w2cs_applied([*read(W2_LAYOUTS["as_a_list"]), *read(correction)])
    assert form.wages.value == Decimal("49870.50")
    assert form.medicare_wages.value == Decimal("52050.50")


def test_text_in_a_stamp_is_read():
    saved = io.BytesIO()
    canvas = Canvas(saved, invariant=True)
    canvas.beginForm("stamp", 0, 0, 100, 20)
    canvas.drawString(2, 5, "Verified 09/30/2026")
    canvas.endForm()
    canvas.drawString(50, 700, "Signed")
    look = PDFDictionary({"N": PDFObjectReference(canvas._doc.getXObjectName("stamp"))})
    stamp = {"Subtype": PDFName("Stamp"), "Rect": PDFArray([50, 600, 150, 620]), "AP": look}
    canvas._addAnnotation(PDFDictionary(stamp))
    canvas.save()
    (page,) = read_pdf("stamped.pdf", saved.getvalue()).pages
    assert [word.text for word in page.words] == ["Signed", "Verified", "09/30/2026"]


@pytest.mark.parametrize(
    ("printed_as", "seen", "slip"),
    [
        ("$1,531.03", "51,531.03", "dollar sign"),
        ("$1,531.03", "$153103", "decimal point"),
    ],
)
def test_a_sum_mends_what_ocr_misread_and_shows_how(printed_as, seen, slip):
    text = re.sub(r" (?=[\d,]+\.\d\d\b)", "$", STUB)
    assert printed_as in text
    text = text.replace(printed_as, seen)
    (stub,) = read_papers(scanned(text), CONTEXT)
    assert stub.net.current.value == Decimal("1531.03")
    assert all(slip in working for working in stub.repairs.values())
    assert stub.repairs
    (as_printed,) = read(text)
    assert not as_printed.repairs


def test_a_report_does_not_run_on_into_a_stub_that_has_a_jobs_details():
    stub = """Earnings Statement
Employee: Mara Okonkwo          Pay Date: 06/12/2026
Hire Date: 03/15/2021           Status: Active
Regular          2,000.00
Gross Pay        2,000.00
Soc Sec            124.00
Check Amount     1,876.00"""
    pages = printed(report("instant_report")[0], stub)
    first, second = read_papers(read_pdf("packet.pdf", pages), CONTEXT)
    assert (first.pages, second.pages, second.gross.current.value) == ((1,), (2,), 2000)


@pytest.mark.parametrize("order", [1, -1])
def test_a_text_that_runs_a_verification_and_a_stub_together_gives_both(order):
    (text, key), stub = report("instant_report"), layout("time_clock_suite", "further")
    one, other = read("\n\n".join([text, stub.text][::order]), "text")
    assert (stated(one), fields_of(other)) == (key, stub.key)


PAYSLIP = {
    "Summary": [
        ["Company", "Orchid Cloud Inc"],
        ["Employee", "Mirela Stanek"],
        ["Pay Period", "09/01/2026 - 09/15/2026"],
        ["Pay Date", "09/15/2026"],
    ],
    "Earnings": [["Earning", "Current", "YTD"], ["Salary", 4000, 68000], ["Gross", 4000, 68000]],
    "Taxes": [["Tax", "Current", "YTD"], ["Medicare", 58, 986], ["Net Pay", 3942, 67014]],
}


def stubs_in(path):
    results = tieout.check(path, jobs=1, reader="keyword")
    fields = (result.fields for result in results if result.kind == "stub")
    return [(one["employee_name"], str(one["ytd_gross_pay"])) for one in fields]


def workbook(path, sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return path


def test_a_payslip_may_have_a_sheet_for_each_part(tmp_path):
    assert stubs_in(workbook(tmp_path / "pay.xlsx", PAYSLIP)) == [("Mirela Stanek", "68000.00")]


def test_sheets_that_are_each_a_payslip_stay_apart(tmp_path):
    rows = [row for part in PAYSLIP.values() for row in part]
    other = [["Employee", "Anton Brill"] if row[0] == "Employee" else row for row in rows]
    found = stubs_in(workbook(tmp_path / "pay.xlsx", {"One": rows, "Two": other}))
    assert sorted(found) == [("Anton Brill", "68000.00"), ("Mirela Stanek", "68000.00")]


def test_a_payslip_may_be_saved_as_csv(tmp_path):
    with (tmp_path / "pay.csv").open("w", newline="") as file:
        csv.writer(file).writerows(row for part in PAYSLIP.values() for row in [*part, []])
    assert stubs_in(tmp_path / "pay.csv") == [("Mirela Stanek", "68000.00")]
