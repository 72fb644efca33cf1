"""Invents a stub: its figures, its wording and the arrangement of its tables are all drawn."""

from datetime import date, timedelta
from decimal import Decimal
from itertools import zip_longest

from tests.checks.income.read.printing import USUAL, Layout

CENT = Decimal("0.01")
PEOPLE = ("Mara Okonkwo", "RENNER, TOBIAS J", "Inés de la Vega", "Sean O'Malley-Park")
FIRMS = (
    "Harbor Pine Logistics LLC",
    "ASHGROVE SCHOOL DISTRICT",
    "Tern & Finch, Inc.",
    "Blue Heron",
)
EARNINGS = {
    "base": ("Regular", "REG", "Hourly Pay", "Salary", "Base Pay", "Regular (Overtime Week)"),
    "overtime": ("Overtime", "OT 1.5", "O/T", "Double Time", "Overtime @ 1.50 Time"),
    "leave": ("Holiday", "PTO", "Sick Pay", "Bonus Leave", "VAC"),
    "bonus": ("Bonus", "Annual Bonus", "Incentive"),
}
TAXES = (
    (("Federal Income Tax", "FITW", "Fed Withholding"), "0.1"),
    (("Social Security", "OASDI", "FICA"), "0.062"),
    (("Medicare", "FICA Med", "Fed MED/EE"), "0.0145"),
    (("OH State Tax", "State W/H", "SIT"), "0.035"),
    (("401(k)", "Dental", "Union Dues", "Parking"), "0.02"),
)
HEADINGS = {
    "rate": ("Rate", "Pay Rate"),
    "hours": ("Hours", "Hrs/Units", "Qty"),
    "current": ("Current", "This Period", "Amount", "Current\nAmount", "This\nCheck"),
    "ytd hours": ("YTD Hours", "YTD\nHrs"),
    "ytd": ("YTD", "Year to Date", "Y-T-D", "Year to\nDate", "YTD Amount"),
}


def invent(draw):
    """`draw` is a `random.Random`."""
    days, frequency = draw.choice(((7, "weekly"), (14, "biweekly")))
    start = date(2026, 3, 1) + timedelta(days=draw.randrange(250))
    dates = (start, start + timedelta(days=days - 1), start + timedelta(days=days + 4))
    person, firm = draw.choice(PEOPLE), draw.choice(FIRMS)
    money = draw.choice(("{:,.2f}", "${:,.2f}", "{:.2f}")).format
    earnings = _earnings(draw, days)
    gross = [sum(line[span] or 0 for line in earnings.values()) for span in ("current", "ytd")]
    taxes = [
        (draw.choice(names), *((total * Decimal(share)).quantize(CENT) for total in gross))
        for names, share in TAXES
    ]
    withheld = [sum(line[at] for line in taxes) for at in (1, 2)]
    net = [total - less for total, less in zip(gross, withheld, strict=True)]
    tables = (_earnings_table(draw, earnings, gross, money), _deductions_table(draw, taxes, money))
    body = _beside(*tables) if draw.random() < 0.5 else [*tables[0], "", *tables[1]]
    blocks = [body, _summary(draw, gross, withheld, net, money)]
    draw.shuffle(blocks)
    lines = [*_head(draw, person, firm, dates), "", *blocks[0], "", *blocks[1]]
    values = (person, firm, frequency, *dates, gross[0], net[0], gross[1])
    years = (
        earnings[kind]["ytd"] if kind in earnings else None
        for kind in ("base", "overtime", "bonus")
    )
    key = dict(zip(USUAL, (value and str(value) for value in (*values, *years)), strict=True))
    return Layout("invented", "\n".join(lines), key)


def _earnings(draw, days):
    rate, periods = Decimal(draw.randrange(1500, 6000)) / 100, draw.randrange(4, 20)
    lines = {}
    for kind, names in EARNINGS.items():
        if kind != "base" and draw.random() < 0.3:
            continue
        paid_now = kind == "base" or (kind != "bonus" and draw.random() < 0.5)
        hours = Decimal(days // 7 * 40 if kind == "base" else draw.randrange(2, 9))
        own_rate = (rate * Decimal("1.5" if kind == "overtime" else 1)).quantize(CENT)
        lines[kind] = {
            "name": draw.choice(names),
            "rate": own_rate if paid_now else None,
            "hours": hours if paid_now else None,
            "current": own_rate * hours if paid_now else None,
            "ytd hours": hours * periods if kind != "bonus" else None,
            "ytd": own_rate * hours * periods,
        }
    return lines


def _earnings_table(draw, earnings, gross, money):
    columns = [*draw.sample(("rate", "hours"), 2), "current", "ytd hours", "ytd"]
    if draw.random() < 0.6:
        columns.remove("ytd hours")

    def cell(column, value):
        return "" if value is None else f"{value:.2f}" if "hours" in column else money(value)

    total = {
        "name": draw.choice(("Gross Pay", "Total", "Total Earnings", "")),
        "current": gross[0],
        "ytd": gross[1],
    }
    rows = [
        [line["name"], *(cell(column, line.get(column)) for column in columns)]
        for line in (*earnings.values(), total)
    ]
    return _titled(draw, ("Earnings", "INCOME", "Hours and Earnings"), columns, rows)


def _deductions_table(draw, taxes, money):
    sign = draw.choice(("{}", "-{}", "{}-", "({})")).format
    rows = [[name, sign(money(current)), sign(money(ytd))] for name, current, ytd in taxes]
    return _titled(
        draw, ("Deductions", "TAXES AND DEDUCTIONS", "Withholdings"), ("current", "ytd"), rows
    )


def _titled(draw, titles, columns, rows):
    title, own_row = draw.choice(titles), draw.random() < 0.5
    headings = ["Description" if own_row else title, *(draw.choice(HEADINGS[c]) for c in columns)]
    halves = zip(*(heading.rpartition("\n")[::2] for heading in headings), strict=True)
    table = _table([row for row in (*halves, *rows) if any(row)], draw.randrange(3, 8))
    return [title, *table] if own_row else table


def _summary(draw, gross, withheld, net, money):
    labels = (
        draw.choice(("Gross Pay", "Total Gross", "Gross Earnings")),
        "Total Deductions",
        draw.choice(("Net Pay", "NET AMOUNT", "Take Home Pay")),
    )
    current, ytd = ([money(pair[at]) for pair in (gross, withheld, net)] for at in (0, 1))
    arrangements = (
        [["", *labels], ["Current", *current], ["YTD", *ytd]],
        [["Summary", "Current", "YTD"], *zip(labels, current, ytd, strict=True)],
        [[*(f"YTD {label}" for label in labels), *labels], [*ytd, *current]],
        [[f"{a}:", b, f"YTD {a}:", c] for a, b, c in zip(labels, current, ytd, strict=True)],
    )
    return _table(draw.choice(arrangements), 4)


def _head(draw, person, firm, dates):
    spelling = draw.choice(("%m/%d/%Y", "%m/%d/%y", "%Y-%m-%d", "%b %d, %Y", "%d-%b-%Y"))
    start, end, paid = (day.strftime(spelling) for day in dates)
    facts = draw.choice(
        (
            [("Pay Period", f"{start} - {end}"), ("Pay Date", paid)],
            [("Period Beginning", start), ("Period Ending", end), ("Check Date", paid)],
        )
    )
    employer = [firm, "410 Quarry Road", "Dayton, OH 45402", ""]
    if draw.random() < 0.5:
        return [*employer, *_table(list(zip(("Employee Name", person), *facts, strict=True)), 5)]
    left = [*employer, person, "77 Linden Ct", "Kettering, OH 45429"]
    return _beside(left, [f"{label}:  {value}" for label, value in facts])


def _table(rows, gap):
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        row[0].ljust(widths[0])
        + "".join(cell.rjust(width + gap) for cell, width in zip(row[1:], widths[1:], strict=True))
        for row in rows
    ]


def _beside(left, right):
    width = max(map(len, left)) + 4
    return [one.ljust(width) + other for one, other in zip_longest(left, right, fillvalue="")]
