"""Which pages are stubs or W-2s, and how many."""

import pickle
from decimal import Decimal

import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

import tieout
from tests.checks.income.read.printing import (
    CONTEXT,
    LAYOUTS,
    USUAL,
    draw,
    fields_of,
    layout,
    printed,
    read,
)
from tieout.checks.income.read.packet import read_papers
from tieout.checks.income.records import Stub
from tieout.core.errors import Unreadable
from tieout.intake import pdf, recognition
from tieout.intake.pdf import read_pdf

STUB = layout("blocks_with_summary_box").text
LATER = STUB.replace("05/25", "06/08").replace("06/07", "06/21").replace("06/12", "06/26")
LETTER = """Harbor Pine Logistics LLC
June 15, 2026
To whom it may concern:
Mara Okonkwo has worked here since 03/14/2019. Her gross pay is $2,150.00 each pay period and
her net pay is about $1,531.03. Her year to date earnings are $26,062.50."""
COVER = "Enclosed are my pay stubs, my Form 1099 and my tax return, for a loan of $300,000."
OTHER_PAPERS = {
    "letter": LETTER,
    "bank statement": """Miami Valley Bank      Statement Period: 06/01/2026 - 06/30/2026
Date          Description                         Amount       Balance
06/12/2026    Direct Deposit                    1,531.03      2,104.55
06/13/2026    Harbor Pine net pay adjustment       12.00      2,116.55
06/15/2026    Federal tax payment                -120.00      1,996.55
Total Deposits                                  1,543.03""",
    "tax return": """Form 1040    U.S. Individual Income Tax Return    2025
1a   Total amount from Form(s) W-2, box 1         52,000.00
     Wages, tips, other compensation              52,000.00
9    Total income                                 52,300.00
11   Adjusted gross income                        52,300.00
15   Taxable income                               37,300.00
25   Federal income tax withheld                   4,700.00""",
    "profit and loss": """Larkfield Dental          Period Ending: 12/31/2025
Income                     Current            YTD
Gross Income             41,000.00     480,000.00
Salaries                 18,000.00     216,000.00
Payroll Tax               1,377.00      16,524.00
Net Income               21,623.00     247,476.00""",
    "budget": """Monthly budget
Gross pay          4,658.00
Net pay            3,317.00
Rent               1,200.00""",
    "verification": """Request for Verification of Employment          Date: 06/15/2026
Gross Earnings       Year to Date       Past Year
Base Pay                22,400.00       50,000.00
Overtime                 1,312.50        2,400.00
Total                   23,712.50       52,400.00""",
    "register": "Payroll register      Pay Date: 06/12/2026\n"
    "Employee          Gross Pay      Federal Tax      Net Pay\n"
    + "Tobias Renner      2,150.00           182.40     1,967.60\n"
    * 6,
}
W2 = (LAYOUTS / "w2.txt").read_text(encoding="utf-8")


def papers_in(*pages):
    return read_papers(read_pdf("packet.pdf", printed(*pages)), CONTEXT)


@pytest.mark.parametrize("style", ["typeset", "text", "flat"])
@pytest.mark.parametrize("name", OTHER_PAPERS)
def test_other_papers_about_pay_are_not_stubs(name, style):
    assert not any(isinstance(paper, Stub) for paper in read(OTHER_PAPERS[name], style))


def test_no_other_checks_file_is_a_stub(shared):
    files = [*(shared / "cases" / "plan").iterdir(), *(shared / "cases" / "filing").iterdir()]
    assert files
    assert [path.name for path in files if read(path.read_text(encoding="utf-8"), "text")] == []


def test_a_stub_is_found_among_other_pages():
    (stub,) = papers_in(COVER, STUB, OTHER_PAPERS["bank statement"])
    assert (stub.pages, fields_of(stub)) == ((2,), USUAL)
    assert pickle.loads(pickle.dumps(stub)) == stub


@pytest.mark.parametrize("pages", [(STUB, LATER), (f"{STUB}\n\n{LATER}",)], ids=["two", "one"])
def test_two_stubs_in_a_file_stay_apart(pages):
    first, second = papers_in(*pages)
    assert fields_of(first) == USUAL
    assert (str(second.pay_date.value), second.gross.current.value) == ("2026-06-26", 2150)


def test_a_page_that_explains_the_stub_is_no_part_of_it():
    key = "Earnings Statement\nDeductions        Limit\nSocial Security     10,453.20\nNet Pay"
    (stub,) = papers_in(key, layout("no_headings_at_all").text)
    assert (stub.pages, stub.employer_name.value) == ((2,), USUAL["employer_name"])
    assert stub.doubts == {}


def test_a_stub_that_gives_its_totals_twice_is_one_stub():
    summary = "Name: Mara Okonkwo\nPay Date: 06/12/2026\nGross Pay  2,150.00\nNet Pay  1,531.03"
    detail = "Gross Pay  2,150.00\nFICA  618.97\nTake Home  1,531.03\nPrinted  06/20/2026"
    (stub,) = papers_in(f"{summary}\n{detail}")
    assert [line.label for line in stub.deductions] == ["FICA"]


def test_a_voucher_printed_twice_is_one_stub():
    assert [fields_of(stub) for stub in papers_in(f"{STUB}\n\n{STUB}")] == [USUAL]


def test_two_versions_of_one_stub_are_both_kept():
    assert len(papers_in(STUB, STUB.replace("1,531.03", "1,631.03"))) == 2


def test_a_stub_may_run_on_to_a_second_page():
    top, title, rest = layout("voucher_with_unlabelled_totals").text.partition("Deductions From")
    (stub,) = papers_in(top, title + rest)
    assert (stub.pages, fields_of(stub)) == ((1, 2), USUAL)
    assert stub.net.current.evidence[0].page == 2


def test_text_with_one_cell_to_a_line_is_read():
    text = layout("separate_year_to_date_table").text.partition("Year-to-Date Totals")[0]
    cells = (cell.strip() for line in text.split("\n") for cell in line.split("  "))
    (stub,) = read("\n".join(cell for cell in cells if cell), "text")
    assert (stub.gross.current.value, stub.net.current.value) == (2150, Decimal("1531.03"))
    assert (stub.employee_name.value, str(stub.pay_date.value)) == ("Mara Okonkwo", "2026-06-12")


@pytest.mark.parametrize("last", ["Total Deductions", "Net Amount", "1,531.0"])
def test_a_text_file_that_is_cut_off_is_unreadable(last):
    text = layout("one_table_with_brackets").text
    with pytest.raises(Unreadable, match="cut off"):
        read(text[: text.index(last) + len(last)], "text")


def test_a_text_file_may_call_its_net_pay_the_check_amount():
    text = layout("one_table_with_brackets").text.replace("Net Amount", "Check Amount")
    (stub,) = read(text.replace("1,531.03", "1,631.03"), "text")
    assert stub.gross.current.value == 2150


def test_a_stub_whose_earnings_and_totals_are_lost_is_unreadable():
    text = "Earnings Statement\nPay Date:  06/12/2026\nMedicare     29.94\nGross Pay\nNet Pay"
    with pytest.raises(Unreadable, match="page 1: it is a pay stub, but its"):
        read(text)


def test_one_such_page_is_named_and_does_not_cost_the_other_stubs():
    lost = "Earnings Statement\nPay Date:  06/26/2026\nMedicare     29.94\nGross Pay\nNet Pay"
    (stub,) = papers_in(STUB, lost)
    assert fields_of(stub) == USUAL
    assert "page 2: it is a pay stub, but its" in stub.doubts["pages"]


@pytest.mark.parametrize("scanned", [True, False])
def test_an_illegible_scan_is_a_finding_and_a_blank_one_is_not(scanned, tmp_path, monkeypatch):
    monkeypatch.setattr(recognition, "_DETECTION_SIDE", 320)
    canvas = Canvas(str(tmp_path / "packet.pdf"))
    draw(canvas, STUB)
    canvas.showPage()
    blur = pdf.render("stub", printed(STUB), 1, 130) if scanned else Image.new("L", (60, 80), 240)
    canvas.drawInlineImage(blur, 0, 0, 600, 780)
    canvas.save()
    run = tieout.check([tmp_path / "packet.pdf"], reader="keyword")
    (stub,) = (result for result in run if result.kind == "stub")
    messages = [finding.message for finding in stub.findings if finding.code == "pages_not_read"]
    assert ["page 2" in message for message in messages] == ([True] if scanned else [])


@pytest.mark.parametrize("style", ["typeset", "typewriter", "shuffled", "text"])
def test_a_w2_gives_its_boxes_once_for_all_its_copies(style):
    (form,) = read(f"{W2}\n\n{W2}", style)
    names = (form.year, form.employee_name, form.employer_name)
    assert [name.value for name in names] == [2025, "Mara T Okonkwo", "Harbor Pine Logistics LLC"]
    boxes = (form.wages, form.social_security_wages, form.medicare_wages, form.deferrals)
    assert [box.value for box in boxes] == [49400, 52000, 52000, 2600]


def test_a_w2s_employer_may_be_named_like_a_deduction():
    text = """Form W-2 Wage and Tax Statement 2025
c Employer's name, address, and ZIP code      1 Wages, tips, other compensation
Lantern Dental                                9,100.00"""
    (form,) = read(text, "text")
    assert (form.employer_name.value, form.wages.value) == ("Lantern Dental", 9100)


def test_an_empty_box_does_not_borrow_its_neighbours_figure():
    (form,) = read(W2.replace("52,000.00                         3,224.00", " " * 34 + "3,224.00"))
    assert form.social_security_wages is None


def test_w2_copies_that_disagree_leave_the_box_in_doubt():
    (form,) = read(f"{W2}\n\n{W2.replace('49,400.00', '59,400.00')}")
    assert (form.wages, list(form.doubts)) == (None, ["wages"])


def test_a_listing_far_longer_than_any_stub_is_refused():
    def padded(lines):
        return STUB.replace(
            "Holiday Pay", "Shift  1.00  2.00  2.00  9.00\n" * lines + "Holiday Pay"
        )

    assert len(read(padded(40), "text")) == 1
    with pytest.raises(Unreadable, match="too much other text"):
        read(padded(600), "text")
