"""Prints the papers of a case in `cases/` as a processor would get them. See `cases/README.md`."""

import re
from calendar import monthrange
from datetime import date, timedelta
from decimal import Decimal

from tests.checks.income.read.printing import printed
from tieout.core.money import round_half_up

USUAL = {
    "name": "Ada Example",
    "employer": "Invented Works Inc",
    "ssn": "4321",
    "street": "18 Sample Court",
    "every": "biweekly",
    "folder": "",
}
_LINE = re.compile(
    r"(?P<label>.+?): (?:(?P<rate>\S+) x (?P<hours>\S+)|(?P<now>\S+)) / (?P<ytd>\S+)"
)
_TAXES = {"Federal Income Tax": "0.1", "Social Security": "0.062", "Medicare": "0.0145"}
_KINDS = ("base", "overtime", "commission", "bonus")


def write(case, folder, style="text"):
    """`style` is "text", or one of the ways of printing a PDF."""
    rows = []
    for number, own in enumerate(case["papers"], 1):
        paper = USUAL | case | own
        path = folder / paper["folder"] / f"paper-{number}"
        path.parent.mkdir(parents=True, exist_ok=True)
        if "history" in paper:
            figures = (paper.get(column, "") for column in ("history", *_KINDS, "hired"))
            rows.append(",".join(map(str, (paper["name"], paper["employer"], *figures))))
        elif "damaged" in paper:
            path.with_suffix(".pdf").write_bytes(b"%PDF-1.4 and no more")
        elif style == "text":
            path.with_suffix(".txt").write_text(text_of(paper), encoding="utf-8")
        else:
            path.with_suffix(".pdf").write_bytes(printed(text_of(paper), style=style))
    if rows:
        headings = f"employee_name,employer_name,year,{','.join(_KINDS)},hire_date"
        (folder / "history.csv").write_text("\n".join([headings, *rows]), encoding="utf-8")


def text_of(paper):
    printers = {"stub": _stub, "w2": _w2, "verified": _verification}
    return paper.get("text") or next(show(paper) for key, show in printers.items() if key in paper)


def _money(figure):
    return None if figure in (None, "-") else round_half_up(Decimal(str(figure)))


def _row(label, *figures):
    return f"{label:<30}" + "".join(f"{'' if f is None else f'{f:,}':>14}" for f in figures)


def _figures(line):
    parts = _LINE.fullmatch(line)
    rate, hours = _money(parts["rate"]), _money(parts["hours"])
    now = _money(rate * hours if rate else parts["now"])
    return parts["label"], rate, hours, now, _money(parts["ytd"])


def _period(paper):
    paid, every = paper["stub"], paper["every"]
    if "period" in paper:
        return paper["period"]
    if every in ("weekly", "biweekly"):
        end = paid - timedelta(days=6)
        return end - timedelta(days=6 if every == "weekly" else 13), end
    last = paid.replace(day=monthrange(paid.year, paid.month)[1])
    if every == "monthly":
        return paid.replace(day=1), last
    return (
        (paid.replace(day=1), paid.replace(day=15))
        if paid.day <= 15
        else (paid.replace(day=16), last)
    )


def _total(lines):
    return [sum((line[at] or 0 for line in lines), Decimal("0.00")) for at in (3, 4)]


def _stub(paper):
    pay, untaxed, taken = (
        [_figures(line) for line in paper.get(key, ())] for key in ("pay", "untaxed", "deductions")
    )
    taxes = [
        (name, None, None, *(round_half_up(wages * Decimal(rate)) for wages in _total(pay)))
        for name, rate in _TAXES.items()
    ]
    gross, (start, end) = _total(pay + untaxed), _period(paper)
    net = [paid - out for paid, out in zip(gross, _total(taxes + taken), strict=True)]
    left = [
        f"Employee: {paper['name']}",
        paper["street"],
        f"SSN: XXX-XX-{paper['ssn']}" if paper["ssn"] else "",
        f"Hire Date: {paper['hired']:%m/%d/%Y}" if "hired" in paper else "",
    ]
    number = paper.get("check", (paper["stub"] - date(2000, 1, 1)).days)
    right = [
        f"Pay Period: {start:%m/%d/%Y} - {end:%m/%d/%Y}",
        f"Pay Date: {paper['stub']:%m/%d/%Y}",
        f"Check No: {number}",
        f"Pay Frequency: {paper['every'].title()}",
    ]
    lines = [
        f"{paper['employer']:<50}Earnings Statement",
        "90 Invented Way",
        "",
        *(f"{one:<50}{other}" for one, other in zip(left, right, strict=True)),
        paper.get("says", ""),
        "",
        f"{'Earnings':<30}{'Rate':>14}{'Hours':>14}{'Current':>14}{paper.get('ytd', 'YTD'):>14}",
        *(_row(*line) for line in pay + untaxed),
        _row("Gross Pay", None, None, *gross),
        "",
        f"{'Deductions':<58}{'Current':>14}{paper.get('ytd', 'YTD'):>14}",
        *(_row(*line) for line in taxes + taken),
        "",
        _row("Net Pay", None, None, net[0], _money(paper.get("ytd_net", net[1]))),
        "",
        paper.get("footer", ""),
    ]
    return "\n".join(line.rstrip() for line in lines) + "\n"


def _w2(paper):
    wages = f"  {_money(paper['wages']):,}"
    rows = [
        ("a Employee's social security number", "1 Wages, tips, other compensation"),
        (f"  XXX-XX-{paper['ssn']}" if paper["ssn"] else "", wages),
        ("b Employer identification number (EIN)", "3 Social security wages"),
        ("  00-1234567", wages),
        ("c Employer's name, address, and ZIP code", "5 Medicare wages and tips"),
        (f"  {paper['employer']}", wages),
        ("  90 Invented Way", ""),
        ("e Employee's name, address, and ZIP code", ""),
        (f"  {paper['name']}", ""),
        (f"  {paper['street']}", ""),
    ]
    boxes = "\n".join(f"{left:<46}{right}".rstrip() for left, right in rows)
    return f"Form W-2 Wage and Tax Statement          {paper['w2']}\n\n{boxes}\n"


def _verification(paper):
    day, (rate, per) = paper["verified"], paper["rate"].split()
    by_kind = {kind: [_money(each) for each in paper[kind]] for kind in _KINDS if kind in paper}
    years = [f"YTD {day.year}", *(str(day.year - n) for n in range(1, len(by_kind["base"])))]
    lines = [
        "Request for Verification of Employment",
        "",
        f"Employer: {paper['employer']}",
        f"Employee: {paper['name']}",
        f"Date of Employment: {paper.get('hired', date(2018, 3, 5)):%m/%d/%Y}",
        f"Current Gross Base Pay: ${rate} {per}",
        f"Average Hours per Week: {paper['hours']}" if "hours" in paper else "",
        paper.get("says", ""),
        "",
        f"{'Gross Earnings':<30}" + "".join(f"{year:>14}" for year in years),
        *(_row(kind.title(), *figures) for kind, figures in by_kind.items()),
        _row(
            "Total", *map(_money, paper.get("total", map(sum, zip(*by_kind.values(), strict=True))))
        ),
        "",
        f"Signature of Employer: Pat Specimen          Date: {day:%m/%d/%Y}",
    ]
    return "\n".join(lines) + "\n"
