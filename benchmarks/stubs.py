"""A whole check of text PDF stubs against pdfplumber's words alone, and OCR's seconds a page."""

import io
import tempfile
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import pdfplumber
from reportlab.pdfgen.canvas import Canvas

from benchmarks.harness import Measurement, run_tieout, timed
from tieout.intake import pdf
from tieout.intake.images import read_image

STUBS = 600
STUBS_IN_A_LOAN = 4
SYLLABLES = ("bar", "cul", "den", "fip", "gom", "hux", "kel", "mor", "niv", "tas")
SCAN_DOTS = 2200
SHARES = {
    "Federal Income Tax": "0.11",
    "Social Security Tax": "0.062",
    "Medicare Tax": "0.0145",
    "OH State Income Tax": "0.031",
    "Dayton City Tax": "0.025",
    "401(k) Retirement": "0.05",
    "Life Insurance": "0.004",
    "Union Dues": "0.012",
}


def surname_of(loan: int) -> str:
    """Each loan has a borrower of its own, since one person's papers join across folders."""
    return "".join(SYLLABLES[int(digit)] for digit in f"{loan:03}").title()


def stub_rows(number: int) -> list[tuple[str, ...]]:
    loan, periods = number // STUBS_IN_A_LOAN, 14 + number % STUBS_IN_A_LOAN
    paid = date(2025, 12, 26) + timedelta(weeks=2 * periods)
    rate = Decimal(1800 + 2 * loan) / 100
    pay = [("Regular", rate, 72), ("Overtime", rate * Decimal("1.5"), 4), ("Holiday", rate, 8)]
    gross = sum(each * hours for _, each, hours in pay)
    withheld = {name: round(gross * Decimal(share), 2) for name, share in SHARES.items()}

    def both(amount: Decimal) -> tuple[str, str]:
        return f"{amount:,.2f}", f"{amount * periods:,.2f}"

    return [
        ("Harbor Pine Logistics LLC", "", "", "", "Earnings Statement"),
        ("410 Quarry Road", "", "", "Period Beginning:", f"{paid - timedelta(days=18):%m/%d/%Y}"),
        ("Dayton, OH 45402", "", "", "Period Ending:", f"{paid - timedelta(days=5):%m/%d/%Y}"),
        ("", "", "", "Pay Date:", f"{paid:%m/%d/%Y}"),
        (f"Mara {surname_of(loan)}", "", "", "Employee ID:", f"{100_000 + loan}"),
        ("77 Linden Ct", "", "", "Check Number:", f"{5000 + number}"),
        ("Kettering, OH 45429", "", "", "Filing Status:", "Single"),
        (),
        ("Earnings", "Rate", "Hours", "This Period", "Year to Date"),
        *((name, f"{each:.2f}", f"{hours:.2f}", *both(each * hours)) for name, each, hours in pay),
        ("Gross Pay", "", "", *both(gross)),
        (),
        ("Deductions", "", "", "This Period", "Year to Date"),
        *((name, "", "", *both(amount)) for name, amount in withheld.items()),
        ("Total Deductions", "", "", *both(sum(withheld.values()))),
        ("Net Pay", "", "", *both(gross - sum(withheld.values()))),
        (),
        ("Employer Contributions", "", "", "This Period", "Year to Date"),
        ("Medical Plan", "", "", *both(Decimal(240))),
        ("401(k) Match", "", "", *both(round(gross / 40, 2))),
        (),
        ("Time Off", "", "Accrued", "Used", "Balance"),
        ("Vacation", "", "4.62", "0.00", "41.25"),
        ("Sick", "", "2.80", "0.00", "47.00"),
        (),
        ("This is an invented statement. It is not a check, and it cannot be cashed.",),
    ]


def stub_pdf(number: int) -> bytes:
    saved = io.BytesIO()
    canvas = Canvas(saved, pagesize=(612, 792))
    canvas.setFont("Helvetica", 9)
    for at, row in enumerate(stub_rows(number)):
        y = 740 - 15 * at
        for label in row[:1]:
            canvas.drawString(50, y, label)
        for column, text in enumerate(row[1:]):
            canvas.drawRightString(270 + 95 * column, y, text)
    canvas.save()
    return saved.getvalue()


def extract_words(folder: Path) -> None:
    for path in sorted(folder.rglob("*.pdf")):
        with pdfplumber.open(path) as document:
            for page in document.pages:
                page.extract_words()


def seconds_a_scanned_page() -> float:
    scan = io.BytesIO()
    pdf.render("scan", stub_pdf(0), 1, SCAN_DOTS).rotate(1.5, fillcolor="white").save(scan, "JPEG")
    return timed(lambda: read_image("scan.jpg", scan.getvalue()), repeats=2)


def measure(scale: float = 1.0) -> list[Measurement]:
    count = max(STUBS_IN_A_LOAN, round(STUBS * scale))
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary) / "loans"
        for number in range(count):
            path = folder / f"loan-{number // STUBS_IN_A_LOAN}" / f"stub-{number}.pdf"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(stub_pdf(number))
        output = Path(temporary) / "results.jsonl"
        usage = run_tieout("check", folder, "--as-at", "2026-09-01", "--jobs", "1", "-o", output)
        baseline = timed(lambda: extract_words(folder), repeats=1)
    work = f"{count:,} text PDF stubs, on one core"
    return [
        Measurement(work, usage.seconds, "pdfplumber's words", baseline, at_most=0.5),
        Measurement("OCR of one scanned page", seconds_a_scanned_page()),
    ]
