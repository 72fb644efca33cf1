"""Invented stubs, written as plain text and printed to PDF in several ways.

All of them pay one invented worker the figures in `USUAL`. A last line that starts "#:" lists
the fields in which a layout differs, and a blank value is one that it does not state.
"""

import io
import random
import re
from datetime import date
from pathlib import Path
from typing import NamedTuple

from reportlab.pdfgen.canvas import Canvas

from tieout.checks.contract import Context
from tieout.checks.income.read.packet import read_papers
from tieout.intake.pdf import read_pdf
from tieout.intake.text import text_document

LAYOUTS = Path(__file__).parent / "layouts"
CONTEXT = Context({}, date(2026, 7, 1))
USUAL = {
    "employee_name": "Mara Okonkwo",
    "employer_name": "Harbor Pine Logistics LLC",
    "pay_frequency": "biweekly",
    "pay_period_start": "2026-05-25",
    "pay_period_end": "2026-06-07",
    "pay_date": "2026-06-12",
    "gross_pay": "2150.00",
    "net_pay": "1531.03",
    "ytd_gross_pay": "26062.50",
    "ytd_base_pay": "22400.00",
    "ytd_overtime_pay": "1312.50",
    "ytd_bonus_pay": "750.00",
}
STYLES = ("typewriter", "typeset", "centred", "shuffled", "pointless", "text")

_PHRASE = re.compile(r"\S+(?: \S+)*")
_FIGURE = re.compile(r"[-+($]*[\d,]*[.:]?\d+[-)*]*")
_PITCH, _LEADING, _MARGIN = 4.6, 11, 30


class Layout(NamedTuple):
    name: str
    text: str
    key: dict


def layout(name, batch="known"):
    text = (LAYOUTS / batch / f"{name}.txt").read_text(encoding="utf-8")
    text, _, differences = text.partition("\n#: ")
    pairs = (pair.strip().split("=") for pair in differences.split(";") if pair)
    return Layout(name, text, USUAL | {field: value or None for field, value in pairs})


def layouts(batch):
    return [layout(path.stem, batch) for path in sorted((LAYOUTS / batch).glob("*.txt"))]


def printed(*pages, style="typeset", **options):
    """A PDF with one page for each text."""
    saved = io.BytesIO()
    canvas = Canvas(saved, invariant=True, **options)
    for text in pages:
        draw(canvas, text, style)
        canvas.showPage()
    canvas.save()
    return saved.getvalue()


def draw(canvas, text, style="typeset"):
    lines = text.split("\n")
    width = max(612, max(map(len, lines)) * _PITCH + 2 * _MARGIN)
    height = max(792, len(lines) * _LEADING + 2 * _MARGIN)
    canvas.setPageSize((width, height))
    fonts = {"typewriter": ("Courier", _PITCH / 0.6), "centred": ("Times-Roman", 7.5)}
    canvas.setFont(*fonts.get(style, ("Helvetica", 7)))
    phrases = [(row, found) for row, line in enumerate(lines) for found in _PHRASE.finditer(line)]
    if style == "shuffled":
        random.Random(1).shuffle(phrases)
    figure_ends = [(row, found.end()) for row, found in phrases if _FIGURE.fullmatch(found[0])]
    for row, found in phrases:
        left, right = (_MARGIN + column * _PITCH for column in found.span())
        y, phrase = height - _MARGIN - row * _LEADING, found[0]
        in_a_column = any(0 <= at - row <= 3 and end == found.end() for at, end in figure_ends)
        if style == "pointless" and _FIGURE.fullmatch(phrase):
            phrase = (
                re.sub(r"[.,](?=\d\d)", " ", phrase) if re.search(r"\d\.\d\d", phrase) else phrase
            )
        if style == "typewriter" or not in_a_column or found.start() == 0:
            canvas.drawString(left, y, phrase)
        elif style == "centred":
            canvas.drawCentredString((left + right) / 2, y, phrase)
        else:
            canvas.drawRightString(right, y, phrase)


def read(text, style="typeset", context=CONTEXT):
    if style == "flat":
        text = re.sub(r" +", " ", text)
    if style in ("text", "flat"):
        return read_papers(text_document("stub.txt", text), context)
    return read_papers(read_pdf("stub.pdf", printed(text, style=style)), context)


def fields_of(stub):
    values = (
        *(stub.employee_name, stub.employer_name, stub.frequency),
        *(stub.period_start, stub.period_end, stub.pay_date),
        *(stub.gross.current, stub.net.current, stub.gross.ytd),
        *(stub.ytd_of("base"), stub.ytd_of("overtime"), stub.ytd_of("bonus")),
    )
    return {field: value and str(value.value) for field, value in zip(USUAL, values, strict=True)}


def unexplained(stub):
    """What the lines that were read leave over between gross and net pay."""
    withheld = sum(line.current or 0 for line in stub.deductions)
    added = sum(line.current or 0 for line in stub.adjustments)
    return stub.gross.current.value - withheld + added - stub.net.current.value
