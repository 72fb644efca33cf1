"""Invented papers that reconcile unless a test says otherwise, and a way to check them."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from unittest.mock import patch

from tieout.checks.contract import Notice
from tieout.checks.income import CHECK
from tieout.checks.income.records import (
    W2,
    Amounts,
    Cited,
    Deduction,
    Earning,
    HistoryRow,
    SideAmount,
    Stub,
)
from tieout.core.cases import Case
from tieout.core.evidence import Evidence
from tieout.core.money import round_half_up
from tieout.core.names import NameMap
from tieout.core.questions import BONUS, Answer, Reading
from tieout.intake.pages import PagedDocument
from tieout.pipeline.options import Options, context_of

NAME, EMPLOYER = "Ada Example", "Invented Works Inc"
HERE = Evidence("loan/paper.pdf", None, "as printed", page=1)
_DAYS = {"weekly": 7, "biweekly": 14, "semimonthly": 15, "monthly": 30}


def money(amount):
    return None if amount is None else round_half_up(Decimal(str(amount)))


def cited(value):
    return None if value is None else Cited(value, (HERE,))


def day(text):
    return text and date.fromisoformat(text)


def amounts(current=None, ytd=None):
    return Amounts(cited(money(current)), cited(money(ytd)))


def pay(kind, current=None, ytd=None, *, rate=None, hours=None, label=None):
    rate, hours = (None if n is None else Decimal(str(n)) for n in (rate, hours))
    return Earning(label or str(kind).title(), kind, HERE, money(current), money(ytd), rate, hours)


def hourly(rate, hours, ytd, kind="base"):
    return pay(kind, Decimal(str(rate)) * Decimal(str(hours)), ytd, rate=rate, hours=hours)


def taken(kind, current=None, ytd=None):
    return Deduction(kind.title(), kind, HERE, money(current), money(ytd))


def entry(label, current=None, ytd=None):
    return SideAmount(label, HERE, money(current), money(ytd))


def stub(end, *earnings, frequency="monthly", paid=None, hired=None, deductions=(), **changes):
    """Paid on the period's last day unless `paid` says otherwise."""
    current = sum(line.current or 0 for line in earnings)
    ytd = sum(line.ytd or 0 for line in earnings)
    start = day(end) - timedelta(days=_DAYS.get(frequency, 1) - 1)
    made = Stub(
        source=changes.pop("source", f"loan/{end}.pdf"),
        employee_name=cited(changes.pop("name", NAME)),
        employer_name=cited(changes.pop("employer", EMPLOYER)),
        period_start=cited(day(changes.pop("start", None)) or (frequency and start)),
        period_end=cited(day(end)),
        pay_date=cited(day(paid or end)),
        hire_date=cited(day(hired)),
        frequency=cited(frequency),
        gross=amounts(current, ytd),
        net=amounts(current - sum(line.current or 0 for line in deductions)),
        earnings=earnings,
        deductions=tuple(deductions),
    )
    return replace(made, **changes)


def salaried(end, *others, monthly=5000, **changes):
    """A month-end stub whose base pay is on pace."""
    return stub(end, pay("base", monthly, monthly * day(end).month), *others, **changes)


def year_end(year, **ytd):
    return salaried(f"{year}-12-31", *(pay(kind, None, amount) for kind, amount in ytd.items()))


def w2(year, box1, box5=None, deferrals=None, *, name=NAME, employer=EMPLOYER):
    return W2(
        source=f"loan/w2-{year}.pdf",
        year=cited(year),
        employee_name=cited(name),
        employer_name=cited(employer),
        wages=cited(money(box1)),
        medicare_wages=cited(money(box5)),
        deferrals=cited(money(deferrals)),
    )


def row(year, *, name=NAME, employer=EMPLOYER, hired=None, source="loan/history.csv", **by_kind):
    by_class = {kind: cited(money(amount)) for kind, amount in by_kind.items()}
    evidence = Evidence(source, 2, "a row")
    return HistoryRow(name, employer, evidence, year, by_class, cited(day(hired)))


def outcomes(*papers, rulebook="fannie-mae", set=None, names=None, unread=(), **options):
    """As the pipeline would, with the papers standing in for what is read from each file."""
    settings = {f"income.{key}": value for key, value in (set or {}).items()}
    chosen = Options(
        rulebooks=[rulebook], settings=settings, names=NameMap(names=names or {}), **options
    )
    context = replace(context_of(chosen), unread=unread)
    items = [paper for paper in papers if not isinstance(paper, Stub | W2)]
    for paper in papers:
        if isinstance(paper, Stub | W2):
            with patch("tieout.checks.income.read.packet.read_papers", return_value=[paper]):
                items += CHECK.parse(PagedDocument(paper.source, ()), context)
    ready = [item for item in items if hasattr(item, "key")]
    index = CHECK.index([item for item in items if not hasattr(item, "key")], context)
    ready += (outcome for subject in index.subjects() for outcome in index.build(subject))
    ready += index.remarks()
    return [item.assess({}) if isinstance(item, Case) else item for item in ready]


def results(kind, *papers, **options):
    found = outcomes(*papers, **options)
    return [result for result in found if not isinstance(result, Notice) and result.kind == kind]


def borrower(*papers, **options):
    [result] = results("borrower", *papers, **options)
    return result


def checked(paper, **options):
    [result] = results("stub", paper, **options)
    return result


def monthly(result, kind, job=0):
    amount = result.fields["jobs"][job][f"monthly_{kind}"]
    return None if amount is None else str(amount)


def actions(result):
    return [finding.code for finding in result.findings if finding.severity == "action"]


def codes(result):
    return [finding.code for finding in result.findings]


def message(result, code):
    return " ".join(finding.message for finding in result.findings if finding.code == code)


def sheet(result):
    """All the text of a result's tables."""
    rows = (row for section in result.sections for row in section.rows)
    return "\n".join(" ".join(str(cell) for cell in row.cells if cell is not None) for row in rows)


def sample_text(
    overtime="none",
    bonus="none",
    note="No bonus this year.",
    *,
    base="$30000.00",
    end="2026-06-30",
    name=NAME,
):
    sections = {
        "Employee": name,
        "Employer": EMPLOYER,
        "Pay Frequency": "biweekly",
        "Pay Period End": end,
        "Year-to-Date Earnings": (
            f"Base pay YTD: {base}\nOvertime pay YTD: {overtime}\nBonus pay YTD: {bonus}"
        ),
        "Bonus History": note,
    }
    return "\n".join(f"{h}\n{'-' * len(h)}\n{body}\n" for h, body in sections.items())


class Scripted:
    """A reader that gives one answer to every bonus question."""

    name = version = "scripted"

    def __init__(self, answer, *others):
        self._answer, self._others = answer, others

    def read(self, questions):
        return [
            Reading(question, self._answer, self.name, others=self._others)
            if question.kind == BONUS
            else Reading(question, Answer("record"), self.name)
            for question in questions
        ]
