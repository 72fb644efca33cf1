"""A pay stub whose wording, parts and arrangement are all drawn."""

from collections.abc import Callable
from decimal import Decimal
from random import Random
from typing import NamedTuple

from tools.papers.page import Block, Style, beside, stacked
from tools.papers.pay import POSITIONS, PayLine, Payment, payment, some, summed

DATES = some("%m/%d/%Y|%m/%d/%Y|%m/%d/%y|%Y-%m-%d|%b %d, %Y|%B %d, %Y|%d-%b-%Y|%m-%d-%Y|%d %b %Y")
MANNERS = some("list|list|run in|two columns|strip|cards")
TITLES = """Earnings Statement|Pay Statement|Pay Stub|Payslip|Statement of Earnings and Deductions
    |Direct Deposit Advice|Payroll Advice|Wage Statement|Paycheck Detail|Remittance Advice"""
EMPLOYEE = "Employee|Employee Name|Name|Associate|Team Member|Paid To|Worker|Payee|Staff Name"
EMPLOYER = "Employer|Company|Company Name|Employer Name|Organization|Business Name"
PERIOD = (
    "Pay Period|Period|Period Covered|Earnings Period|For the period|Pay Period Dates|Work Period"
)
ENDS = (
    *(("Period Beginning", "Period Ending"), ("Period Start", "Period End")),
    *(("Pay Begin Date", "Pay End Date"), ("Start Date", "End Date"), ("From", "To")),
    *(("Period From", "Period To"), ("Pay Period Start", "Pay Period End")),
    *(("Per. Begin", "Per. End"), ("Cycle Start", "Cycle End"), ("First Day", "Last Day")),
)
PAID = (
    "Pay Date|Check Date|Payment Date|Date Paid|Advice Date|Pay Day|Deposit Date|Issue Date|Paid On"
)
FREQUENCY = "Pay Frequency|Frequency|Pay Cycle|Pay Schedule|Payroll Frequency"
FREQUENCIES = {
    "weekly": "Weekly",
    "biweekly": "Biweekly|Bi-Weekly|Every two weeks",
    "semimonthly": "Semi-Monthly|Semimonthly|Twice a month",
    "monthly": "Monthly",
}
CURRENT = "Current|This Period|Amount|Current Amount|This Check|Period|This Pay|Current Total|Curr"
YTD = "YTD|Year to Date|Y-T-D|YTD Amount|YTD Total|Year-To-Date|Y.T.D.|Total YTD|Cal YTD"
GROSS = """Gross Pay|Total Gross|Gross Earnings|Total Earnings|Gross|Gross Wages|Total Pay
    |Total Gross Pay"""
NET = """Net Pay|Net Pay|Net Amount|Take Home Pay|Net|Net Earnings|Net Wages|Total Net Pay|Net Check
    |Amount Paid|Net Deposit|Net Payment"""
NOTES = some("""Open enrollment runs from 11/01/2026 to 11/15/2026. See Human Resources for details.
    |Questions about your pay? Call the Payroll Office at (937) 555-0142.
    |Your federal taxable wages may differ from your gross pay.
    |Please keep this statement for your records.|Thank you for all that you do!""")


class Invented(NamedTuple):
    data: bytes
    keys: list[dict]
    """The fields of each result. None is a value that the paper does not state."""


def invent_stub(draw: Random) -> Invented:
    return _Stub(draw, payment(draw)).printed()


def money_style(draw: Random) -> Callable[[Decimal], str]:
    return draw.choice(("{:,.2f}", "{:,.2f}", "${:,.2f}", "${:,.2f}", "{:.2f}", "$ {:,.2f}")).format


class _Stub:
    def __init__(self, draw: Random, pay: Payment) -> None:
        self.draw, self.pay, self.style = draw, pay, Style(draw)
        self.label, self.money = self.style.label, money_style(draw)
        self.spelling = draw.choice(DATES)
        self.spans = self.label(CURRENT), self.label(YTD)
        self.blank = draw.choice(("", "", "-", self.money(Decimal(0))))
        self.minus = draw.choice(("{}", "{}", "{}", "-{}", "{}-", "({})")).format
        self.has_ytd = draw.random() < 0.93
        self.states_start = draw.random() < 0.9
        self.states_frequency = draw.random() < 0.4
        self.summary = draw.choice(
            ("in tables", "in tables", "rows", "columns", "strip", "details")
        )

    def printed(self) -> Invented:
        draw, style, gap = self.draw, self.style, self.style.leading * self.draw.uniform(0.8, 2)
        body, summary = self._body(gap), self._summary()
        parts = [summary, body] if draw.random() < 0.3 else [body, summary]
        extras = [
            make()
            for make in (self._employer_paid, self._leave, self._deposit)
            if draw.random() < 0.35
        ]
        parts += [beside(extras, style.gap * 2)] if draw.random() < 0.5 else extras
        parts += [style.lines(draw.choice(NOTES))] if draw.random() < 0.4 else []
        parts = [*self._head(max(500, body.width)), *parts]
        if draw.random() < 0.25:
            parts.insert(draw.choice((0, len(parts), len(parts))), self._cheque())
        return Invented(style.printed(stacked(parts, gap)), [self._key()])

    def _key(self) -> dict:
        pay = self.pay
        ytd = {line.kind: line.ytd for line in pay.earnings if self.has_ytd}
        values = {
            "employee_name": pay.employee.name,
            "employer_name": pay.employer.name,
            "pay_frequency": pay.frequency if self.states_frequency or self.states_start else None,
            "pay_period_start": pay.start if self.states_start else None,
            "pay_period_end": pay.end,
            "pay_date": pay.paid,
            "gross_pay": pay.gross.current,
            "net_pay": pay.net.current,
            "ytd_gross_pay": pay.gross.ytd if self.has_ytd else None,
            **{f"ytd_{kind}_pay": ytd.get(kind) for kind in ("base", "overtime", "bonus")},
        }
        return {name: None if value is None else str(value) for name, value in values.items()}

    def _dates(self) -> list[tuple[str, str]]:
        start, end, paid = (day.strftime(self.spelling) for day in self.pay[3:6])
        if not self.states_start:
            pairs = [(self.label("Period Ending|Period End Date|Pay Period Ending|PPE"), end)]
        elif self.draw.random() < 0.5:
            until = self.draw.choice((" - ", " - ", " to ", " thru ", " – "))
            pairs = [(self.label(PERIOD), f"{start}{until}{end}")]
        else:
            pairs = list(zip(map(self.label, self.draw.choice(ENDS)), (start, end), strict=True))
        pairs.insert(self.draw.choice((0, len(pairs))), (self.label(PAID), paid))
        if self.states_frequency:
            pairs.append((self.label(FREQUENCY), self.label(FREQUENCIES[self.pay.frequency])))
        return pairs

    def _asides(self) -> list[tuple[str, str]]:
        draw, label = self.draw, self.label
        pairs = [
            (
                label("Employee ID|Emp #|File No.|Badge|Person Number"),
                str(draw.randrange(100, 999999)),
            ),
            (label("SSN|Social Security No."), f"XXX-XX-{draw.randrange(1000, 9999)}"),
            (
                label("Department|Dept|Location|Cost Center"),
                draw.choice(some("Warehouse|Night Shift|0410|Main Campus")),
            ),
            (label("Job Title|Position|Occupation"), draw.choice(POSITIONS)),
            (
                label("Filing Status|Marital Status|Federal Status"),
                draw.choice(("Single", "Married")),
            ),
            (
                label("Hire Date|Date of Hire|Seniority Date"),
                self.pay.start.replace(2019, 3, 14).strftime(self.spelling),
            ),
            (label("Check No.|Advice Number|Voucher #"), str(draw.randrange(1000, 9999999))),
            (label("Supervisor|Manager"), "Dana Whitlock"),
        ]
        return draw.sample(pairs, draw.randrange(5))

    def _head(self, width: float) -> list[Block]:
        draw, style, pay = self.draw, self.style, self.pay
        title = style.lines(self.label(TITLES), scale=draw.uniform(1, 1.8), bold=True)
        title = title if draw.random() < 0.8 else Block()
        about, dates = self._asides(), self._dates()
        name = style.lines(pay.employer.name, scale=draw.choice((1, 1, 1.3, 1.7)), bold=True)
        address = draw.choice(
            (pay.employer[1:], pay.employer[1:], [", ".join(pay.employer[1:])], [])
        )
        employer = stacked([name, style.lines(*address)], 1)
        employee = style.lines(*pay.employee)
        if draw.random() < 0.15:
            about.insert(0, (self.label(EMPLOYER), pay.employer.name))
            employer = Block()
        if draw.random() < 0.6:
            about.insert(0, (self.label(EMPLOYEE), pay.employee.name))
            employee = Block()
        top = [employer, title] if draw.random() < 0.8 else [title, employer]
        top = [beside(top, style.gap, width)] if draw.random() < 0.7 else top
        manner = draw.choice(MANNERS)
        if manner in ("list", "run in"):
            left = stacked([employee, style.details(about, manner)], style.leading)
            sides = draw.sample([left, style.details(dates, manner)], 2)
            return [*top, beside(sides, style.gap * 2, width)]
        return [*top, employee, style.details(about + dates, manner)]

    def _amounts(self, line: PayLine, sign: Callable[[str], str] = str) -> list[str]:
        current = self.blank if line.current is None else sign(self.money(line.current))
        return [current, sign(self.money(line.ytd))][: 1 + self.has_ytd]

    def _titled(
        self, titles: str, headings: list[str], rows: list[list[str]], width: float = 0
    ) -> Block:
        title = self.label(titles)
        if self.draw.random() < 0.5:
            return self.style.table([[title, *headings], *rows], width=width)
        names = self.label("Description|Description|Type|Item|Code|")
        table = self.style.table([[names, *headings], *rows], width=width)
        return stacked([self.style.lines(title, scale=1.1, bold=True), table], 2)

    def _earnings(self, width: float) -> Block:
        draw, pay = self.draw, self.pay
        columns = draw.sample(("rate", "hours"), 2) if draw.random() < 0.9 else []
        has_ytd_hours = self.has_ytd and columns and draw.random() < 0.3
        names = {
            "rate": "Rate|Pay Rate|Hourly Rate|Rate/Hr",
            "hours": "Hours|Hrs|Units|Hours/Units|Qty",
        }
        headings = [
            *(self.label(names[column]) for column in columns),
            *self.spans[: 1 + self.has_ytd],
        ]
        places = draw.choice((2, 4))
        lines = list(pay.earnings)
        if self.summary == "in tables" or draw.random() < 0.5:
            lines.append(
                pay.gross._replace(
                    label=self.label(GROSS if self.summary == "in tables" else f"{GROSS}|Total")
                )
            )
        rows = []
        for line in lines:
            rate = f"{line.rate:.{places}f}" if line.rate else ""
            shown = {"rate": rate, "hours": f"{line.hours:.2f}" if line.hours else ""}
            rows.append([line.label, *(shown[column] for column in columns), *self._amounts(line)])
            if has_ytd_hours:
                rows[-1].insert(-1, f"{line.ytd_hours:.2f}" if line.ytd_hours else "")
        if has_ytd_hours:
            headings.insert(-1, self.label("YTD Hours|YTD Hrs|Hours YTD"))
        titles = "Earnings|Earnings|Hours and Earnings|Income|Wages|Pay|Gross Earnings|Compensation"
        return self._titled(titles, headings, rows, width)

    def _withheld(self, width: float) -> list[Block]:
        pay = self.pay
        groups = [
            (
                "Deductions|Taxes and Deductions|Withholdings|Taxes / Deductions",
                pay.taxes + pay.deductions,
                "Total Deductions|Total|Total Withheld",
            )
        ]
        if pay.deductions and self.draw.random() < 0.6:
            groups = [
                (
                    "Taxes|Employee Taxes|Statutory Deductions|Taxes Withheld|Tax Deductions",
                    pay.taxes,
                    "Total Taxes|Total",
                ),
                (
                    "Deductions|Other Deductions|Voluntary Deductions|After-Tax Deductions",
                    pay.deductions,
                    "Total Deductions|Total",
                ),
            ]
        totalled, tables = self.draw.random() < 0.6, []
        for at, (titles, lines, totals) in enumerate(groups, 1):
            lines = (
                [*lines, summed(lines)._replace(label=self.label(totals))] if totalled else lines
            )
            rows = [[line.label, *self._amounts(line, self.minus)] for line in lines]
            if self.summary == "in tables" and at == len(groups):
                rows.append([self.label(NET), *self._amounts(pay.net)])
            tables.append(self._titled(titles, list(self.spans[: 1 + self.has_ytd]), rows, width))
        return tables

    def _body(self, gap: float) -> Block:
        style, arrangement = self.style, self.draw.choice(("down", "down", "across", "under"))
        width = self.draw.choice((0, 540)) if arrangement == "down" else 0
        earnings, withheld = self._earnings(width), self._withheld(width)
        if arrangement == "across":
            return beside([earnings, stacked(withheld, gap)], style.gap)
        return stacked(
            [earnings, *([beside(withheld, style.gap)] if arrangement == "under" else withheld)],
            gap,
        )

    def _summary(self) -> Block:
        style, pay = self.style, self.pay
        if self.summary == "in tables":
            return Block()
        labels = [
            self.label(GROSS),
            self.label("Total Deductions|Deductions|Total Withheld"),
            self.label(NET),
        ]
        lines = pay.gross, summed(pay.taxes + pay.deductions), pay.net
        figures = [self._amounts(line) for line in lines]
        spans = [self.label("Current|This Period"), self.label("YTD|Year to Date")][
            : 1 + self.has_ytd
        ]
        rows = [[self.label("Summary|Totals|Pay Summary|"), *spans]]
        rows += [[label, *amounts] for label, amounts in zip(labels, figures, strict=True)]
        if self.summary == "rows":
            return style.table(rows)
        if self.summary == "columns":
            return style.table(list(zip(*rows, strict=True)))
        year = self.draw.choice(("YTD {}", "{} YTD", "Year to Date {}")).format
        pairs = [(label, amounts[0]) for label, amounts in zip(labels, figures, strict=True)]
        pairs += [
            (year(label), amounts[1])
            for label, amounts in zip(labels, figures, strict=True)
            if amounts[1:]
        ]
        if self.summary == "strip":
            return style.table(list(zip(*pairs, strict=True)), names=0)
        return style.details(pairs, self.draw.choice(("list", "two columns", "cards", "run in")))

    def _employer_paid(self) -> Block:
        lines = [
            PayLine("", name, Decimal(cost), Decimal(cost) * 9)
            for name, cost in (("Medical", "241.50"), ("401(k) Match", "38.12"))
        ]
        titles = """Employer Contributions|Employer Paid Benefits|Company Paid Benefits
            |Benefits (Employer Paid)"""
        rows = [[line.label, *self._amounts(line)] for line in lines]
        return self._titled(titles, list(self.spans[: 1 + self.has_ytd]), rows)

    def _leave(self) -> Block:
        headings = [
            self.label(one) for one in ("Accrued|Earned", "Used|Taken", "Balance|Available")
        ]
        rows = [["Vacation", "4.62", "8.00", "41.25"], ["Sick", "2.80", "0.00", "47.00"]]
        return self._titled(
            "Time Off|Leave Balances|Paid Time Off|Accruals|PTO Summary", headings, rows
        )

    def _deposit(self) -> Block:
        rows = [["Checking", "****4821", self.money(self.pay.net.current)]]
        titles = "Direct Deposit|Net Pay Distribution|Deposit Information|Payment Method"
        return self._titled(
            titles, [self.label("Account|Account Number"), self.label("Amount")], rows
        )

    def _cheque(self) -> Block:
        style, pay = self.style, self.pay
        day = style.details(
            [(self.label("Date|Pay Date"), pay.paid.strftime(self.spelling))], "run in"
        )
        payee = beside(
            [style.lines(self.label("Pay to the order of")), style.lines(*pay.employee)], style.gap
        )
        amount = style.lines(f"$****{pay.net.current:,}", bold=True)
        foot = style.lines("First Valley Bank", "THIS IS NOT A CHECK")
        rows = (
            [style.lines(*pay.employer), day],
            [payee, amount],
            [foot, style.lines("VOID", scale=1.5)],
        )
        return stacked([beside(row, style.gap, 520) for row in rows], style.leading)
