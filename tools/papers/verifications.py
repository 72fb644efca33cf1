"""A written verification: a Form 1005, or a vendor's report on one or more employers."""

from datetime import date, timedelta
from decimal import Decimal
from random import Random
from typing import NamedTuple

from tools.papers.page import Block, Shape, Style, beside, stacked
from tools.papers.pay import PAYS, POSITIONS, ZERO, Party, cents, firm, person, some
from tools.papers.stubs import DATES, Invented, money_style

KINDS = {
    "base": "Base Pay|Base|Base Salary|Regular|Base Wages|Regular Pay",
    "overtime": "Overtime|Overtime Pay|OT",
    "commission": "Commission|Commissions",
    "bonus": "Bonus|Bonuses",
    "other": "Other|Other Income|Other Pay|Misc",
    "total": "Total|Total Pay|Gross|Gross Earnings|Total Income|Total Compensation",
}
UNITS = {
    "hourly": "Hourly|per hour|/ hour",
    "annual": "Annual|Annually|per year|Yearly",
    "monthly": "Monthly|per month",
    "weekly": "Weekly|per week",
}
TITLES = """Verification of Employment|Verification of Income and Employment
    |Income Verification Report|Employment and Income Verification
    |Written Verification of Employment|VOI Report"""
AS_OF = "Information Current As Of|As of|Verification Date|Date Verified|Report Date|Completed On"


class Job(NamedTuple):
    employer: Party
    hired: date
    rate: Decimal
    unit: str
    years: dict[int, dict[str, Decimal]]


def invent_verification(draw: Random) -> Invented:
    paper = _Verification(draw)
    return paper.form_1005() if draw.random() < 0.35 else paper.report()


class _Verification:
    def __init__(self, draw: Random) -> None:
        self.draw, self.style, self.money = draw, Style(draw), money_style(draw)
        self.label, self.spelling = self.style.label, draw.choice(DATES)
        self.employee = person(draw)
        self.as_of = date(2026, 3, 1) + timedelta(draw.randrange(280))

    def _day(self, day: date) -> str:
        return day.strftime(self.spelling)

    def _job(self, kinds: list[str], years: int) -> Job:
        draw, unit = self.draw, self.draw.choice(("hourly", "hourly", *UNITS))
        yearly = Decimal(draw.randrange(1400, 7500)) / 100 * 2080
        pay = {}
        for back in range(years):
            share = (
                Decimal("0.96") ** back if back else Decimal(self.as_of.timetuple().tm_yday) / 365
            )
            parts = {
                k: cents(yearly * share * draw.choice((0, draw.randrange(200))) / 1000)
                for k in kinds
            }
            parts["base"] = cents(yearly * share)
            pay[2026 - back] = {**parts, "total": sum(parts.values(), ZERO)}
        rate = cents(yearly / {"hourly": 2080, "annual": 1, **PAYS}[unit])
        return Job(firm(draw), date(2012, 1, 1) + timedelta(draw.randrange(4000)), rate, unit, pay)

    def _key(self, job: Job, numbered: bool = True) -> dict:
        years = [
            {
                "year": year if numbered or year == 2026 else None,
                **{kind: pay.get(kind) for kind in KINDS},
            }
            for year, pay in job.years.items()
        ]
        values = (self.employee.name, job.employer.name, self.as_of, job.hired, job.rate, job.unit)
        names = some("employee_name|employer_name|as_of|hire_date|rate|rate_per")
        return {**dict(zip(names, map(str, values), strict=True)), "years": years}

    def report(self) -> Invented:
        draw, style, label = self.draw, self.style, self.label
        kinds = [
            "base",
            *draw.sample(some("overtime|commission|bonus|other"), draw.randrange(2, 5)),
        ]
        jobs = [self._job(kinds, draw.randrange(2, 5)) for _ in range(draw.choice((1, 1, 2, 3)))]
        manner, gap = draw.choice(some("list|list|run in|two columns|strip|cards")), style.leading
        order = [
            (label("Order ID|Reference Number|Report ID"), str(draw.randrange(10**6, 10**9))),
            (label("Requested By|Lender|Verifier|Client"), "Harbor Gate Mortgage LLC"),
            (label("Permissible Purpose|Purpose"), "Application for credit"),
            (label(AS_OF), self._day(self.as_of)),
        ]
        who = [
            (
                label("Employee|Employee Name|Borrower|Applicant Name|Full Name|Consumer Name"),
                self.employee.name,
            ),
            (label("SSN|Social Security Number"), f"XXX-XX-{draw.randrange(1000, 9999)}"),
            (label("Date of Birth|DOB"), self._day(date(1984, 7, 19))),
        ]
        head = [
            style.lines(label(TITLES), scale=1.6, bold=True),
            *(style.details(pairs, manner) for pairs in draw.sample([order, who], 2)),
        ]
        seed = draw.random()
        records = [self._record(job, manner, seed) for job in jobs]
        self.style.draw = draw
        pages = (
            [[*head, *records]]
            if len(jobs) < 3 and draw.random() < 0.5
            else [[*head, records[0]], *([r] for r in records[1:])]
        )
        data = style.printed(*(stacked(page, gap * 1.5) for page in pages))
        return Invented(data, [self._key(job) for job in jobs])

    def _record(self, job: Job, manner: str, seed: float) -> Block:
        """Each employer's record has the same wording, as it is drawn from the same seed."""
        style, label = self.style, self.label
        draw = style.draw = Random(seed)
        named = draw.random() < 0.8
        pairs = [(label("Employer|Employer Name|Company|Company Name"), job.employer.name)][:named]
        pairs += [
            (label("Employment Status|Status"), label("Active|Currently Employed")),
            (
                label("Hire Date|Start Date|Most Recent Start Date|Date of Hire|Employed Since"),
                self._day(job.hired),
            ),
            (label("Job Title|Position|Title"), draw.choice(POSITIONS)),
        ]
        rate = label("Rate of Pay|Pay Rate|Base Pay Rate|Current Pay|Base Rate|Base Pay")
        unit = UNITS[job.unit].split("|")
        if draw.random() < 0.5:
            pairs.append((rate, f"{self.money(job.rate)} {unit[draw.randrange(6) % len(unit)]}"))
        else:
            pairs += [
                (rate, self.money(job.rate)),
                (label("Rate Frequency|Pay Type|Pay Basis|Pay Frequency"), unit[0]),
            ]
        pairs += [(label("Average Hours per Week|Weekly Hours"), "40")][: draw.randrange(2)]
        title = Block() if named else style.lines(job.employer.name, scale=1.3, bold=True)
        heading = style.lines(
            label("Annual Income Summary|Earnings|Income History|Compensation"), bold=True
        )
        return stacked(
            [title, style.details(pairs, manner), heading, self._years(job, draw)], style.leading
        )

    def _years(self, job: Job, draw: Random) -> Block:
        style = self.style
        kinds = [kind for kind in KINDS if kind in job.years[2026]]
        kinds = [kinds[-1], *kinds[:-1]] if draw.random() < 0.15 else kinds
        names = [self.label(KINDS[kind]) for kind in kinds]
        latest = draw.choice(
            (
                "2026",
                "2026",
                "2026 YTD",
                "YTD 2026",
                "2026 (YTD)",
                f"2026 thru {self._day(self.as_of)}",
            )
        )
        years = [
            [latest if year == 2026 else str(year), *(self.money(pay[kind]) for kind in kinds)]
            for year, pay in job.years.items()
        ]
        years = years[::-1] if draw.random() < 0.2 else years
        rows, way = [[self.label("Year|Year|Calendar Year|"), *names], *years], draw.random()
        if way < 0.45:
            return style.table(rows, width=draw.choice((0, 520)))
        if way < 0.8:
            rows[0][0] = self.label("Type|Earnings Type|Income|")
            return style.table(list(zip(*rows, strict=True)), width=draw.choice((0, 520)))
        lists = [
            style.table([(year, ""), *zip(names, amounts, strict=True)]) for year, *amounts in years
        ]
        return beside(lists, style.gap * 2) if way < 0.9 else stacked(lists, style.leading)

    def _box(self, label: str, *values: str) -> Block:
        block = stacked(
            [self.style.lines(label, scale=0.85), self.style.lines(*values)],
            self.draw.uniform(1, 8),
        )
        indent = self.draw.uniform(0, 25)
        items = [item._replace(x=item.x + indent) if item.y else item for item in block.items]
        return Block(block.width + indent, block.height, items)

    def _option(self, name: str, ticked: bool, typed: bool) -> Block:
        style, side = self.style, self.style.size
        if typed:
            return style.lines(f"[{'X' if ticked else ' '}] {name}")
        mark = style.lines("X").at(side * 0.17, side * 0.07) if ticked else []
        return beside([Block(side, side, [Shape(0, 0, side, side), *mark]), style.lines(name)], 4)

    def form_1005(self) -> Invented:
        draw, style, box = self.draw, self.style, self._box
        job = self._job(some("base|overtime|commission|bonus"), 3)
        typed, numbered = draw.random() < 0.4, draw.random() < 0.7
        options = [self._option(unit.title(), unit == job.unit, typed) for unit in UNITS]
        options = (
            [beside(options, 12)]
            if draw.random() < 0.5
            else [beside(options[:2], 20), beside(options[2:], 20)]
        )
        past = [f"Past Year {year if numbered else ''}".strip() for year in (2025, 2024)]
        rows = [
            ["Type", "Year To Date", *past],
            ["", f"Thru {self._day(self.as_of - timedelta(9))}", "", ""],
        ]
        rows += [
            [name, *(self.money(pay[kind]) for pay in job.years.values())]
            for kind, name in zip(
                job.years[2026], some("Base Pay|Overtime|Commissions|Bonus|Total"), strict=True
            )
        ]
        rate = beside([style.lines(self.money(job.rate)), stacked(options, 3)], 25)
        earnings = [
            style.lines("12A. Current Gross Base Pay (Enter Amount and Check Period)", scale=0.85),
            rate,
            style.lines("12B. Gross Earnings", scale=0.85),
            style.table(rows, headings=2),
        ]
        yes_no = [
            beside(
                [
                    style.lines(kind),
                    self._option("Yes", True, typed),
                    self._option("No", False, typed),
                ],
                8,
            )
            for kind in ("Overtime", "Bonus")
        ]
        asides = [
            style.lines(
                "14. If Overtime or Bonus is Applicable,", "Is Its Continuance Likely?", scale=0.85
            ),
            *yes_no,
            box("15. If paid hourly - average hours per week", "40"),
            box("18. Date of applicant's last pay increase", self._day(date(2026, 1, 5))),
            box("19. Amount of last pay increase", "$1.25"),
        ]
        parts = [
            [style.lines("Request for Verification of Employment", scale=1.7, bold=True)],
            [style.lines("Part I - Request", bold=True)],
            [
                box("1. To (Name and address of employer)", *job.employer),
                box(
                    "2. From (Name and address of lender)",
                    "Harbor Gate Mortgage LLC",
                    "5 Quay Street",
                ),
            ],
            [
                box("3. Signature of Lender", "Lee Ortega"),
                box("4. Title", "Processor"),
                box("5. Date", self._day(self.as_of - timedelta(12))),
            ],
            [
                box(
                    "7. Name and Address of Applicant (include employee or badge number)",
                    *self.employee,
                ),
                box("8. Signature of Applicant", "See attached"),
            ],
            [style.lines("Part II - Verification of Present Employment", bold=True)],
            [
                box("9. Applicant's Date of Employment", self._day(job.hired)),
                box("10. Present Position", draw.choice(POSITIONS)),
                box("11. Probability of Continued Employment", "Good"),
            ],
            [stacked(earnings, 4), stacked(asides, 4)],
            [style.lines("Part III - Verification of Previous Employment", bold=True)],
            [
                box("21. Date Hired"),
                box("22. Date Terminated"),
                box("23. Salary/Wage at Termination Per (Year) (Month) (Week)"),
            ],
            [style.lines("Part IV - Authorized Signature", bold=True)],
            [
                box("26. Signature of Employer", "Dana Whitlock"),
                box("27. Title (Please print or type)", "Payroll Manager"),
                box("28. Date", self._day(self.as_of)),
            ],
        ]
        page = stacked([beside(row, 20, 540) for row in parts], style.size)
        return Invented(style.printed(page), [self._key(job, numbered)])
