"""Invented payroll stubs as PDFs. Their sums hold, so any integrity finding is a false alarm."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from tieout.core.dates import add_months
from tieout.core.money import from_units
from tieout.core.serial import Json
from tieout.evaluate.samples.dice import Dice
from tieout.evaluate.samples.parts import Sample, money, person, street
from tieout.evaluate.samples.pdf import Text, amount_ending_at, pdf_page
from tieout.evaluate.samples.stubs import EMPLOYERS, PERIODS_A_YEAR

MIX = {"stacked": 1, "side_by_side": 1, "totals_on_top": 1}

_NEW_YEAR = date(2026, 1, 1)
_LINE = 14
_HOURS = {"weekly": 4000, "biweekly": 8000, "semimonthly": 8667, "monthly": 17333}
_LABELS = {
    "base": ("Regular", "Regular Pay", "Base Pay", "Straight Time"),
    "overtime": ("Overtime", "OT 1.5", "Overtime Pay"),
    "bonus": ("Bonus", "Annual Bonus", "Incentive Bonus"),
}
# In hundredths of a percent of gross pay.
_WITHHELD = {
    "Federal Income Tax": 1050,
    "Social Security": 620,
    "Medicare": 145,
    "State Income Tax": 380,
    "401(k)": 400,
}


class _PayLine(NamedTuple):
    """A line of a stub. Amounts are in cents, and hours in hundredths."""

    label: str
    current: int | None
    ytd: int
    rate: int | None = None
    hours: int | None = None


class _Stub(NamedTuple):
    """An invented stub. `earnings` are by class, such as "base"."""

    employee: str
    employer: str
    address: str
    frequency: str
    start: date
    end: date
    pay_date: date
    earnings: dict[str, _PayLine]

    @property
    def gross(self) -> _PayLine:
        return _total("Gross Pay", list(self.earnings.values()))

    @property
    def deductions(self) -> list[_PayLine]:
        gross = self.gross
        return [
            _PayLine(
                label, _times(gross.current or 0, share, 10_000), _times(gross.ytd, share, 10_000)
            )
            for label, share in _WITHHELD.items()
        ]

    @property
    def net(self) -> _PayLine:
        gross, withheld = self.gross, _total("", self.deductions)
        current = (gross.current or 0) - (withheld.current or 0)
        return _PayLine("Net Pay", current, gross.ytd - withheld.ytd)

    @property
    def fields(self) -> Json:
        ytd = {kind: money(line.ytd) for kind, line in self.earnings.items()}
        return {
            "employee_name": self.employee,
            "employer_name": self.employer,
            "pay_frequency": self.frequency,
            "pay_period_start": str(self.start),
            "pay_period_end": str(self.end),
            "pay_date": str(self.pay_date),
            "gross_pay": money(self.gross.current or 0),
            "net_pay": money(self.net.current or 0),
            "ytd_gross_pay": money(self.gross.ytd),
            **{f"ytd_{kind}_pay": ytd.get(kind) for kind in _LABELS},
        }


def stub_pdfs(dice: Dice, count: int) -> Sample:
    sample = Sample({}, [])
    for number, layout in enumerate(dice.families(MIX, count), 1):
        name, stub = f"stub-{number:04}.pdf", _stub(dice)
        texts = [*_heading(dice, stub), *_tables(stub, layout)]
        # Payroll systems often draw a page in another order than it is read.
        sample.documents[name] = pdf_page(dice.shuffled(texts) if dice.chance(0.3) else texts)
        sample.key.append({"file": name, "family": layout, "clean": True, "fields": stub.fields})
    return sample


def _stub(dice: Dice) -> _Stub:
    frequency = dice.pick(list(PERIODS_A_YEAR))
    periods = dice.between(PERIODS_A_YEAR[frequency] // 3, PERIODS_A_YEAR[frequency] * 3 // 4)
    start, end = _start(frequency, periods), _start(frequency, periods + 1) - timedelta(1)
    rate, hours = dice.between(900, 2700) * 2, _HOURS[frequency]
    base = _times(rate, hours, 100)
    earnings = {"base": _PayLine(dice.pick(_LABELS["base"]), base, base * periods, rate, hours)}
    if dice.chance(0.6):
        rate, hours = rate * 3 // 2, dice.between(2, 18) * 50
        pay = _times(rate, hours, 100)
        ytd = pay + dice.between(20_000, 250_000)
        earnings["overtime"] = _PayLine(dice.pick(_LABELS["overtime"]), pay, ytd, rate, hours)
    if dice.chance(0.5):
        earnings["bonus"] = _PayLine(dice.pick(_LABELS["bonus"]), None, dice.between(5, 60) * 5000)
    if dice.chance(0.3):
        earnings["other"] = _PayLine("Commission", None, dice.between(10_000, 300_000))
    employer, pay_date = dice.pick(EMPLOYERS), end + timedelta(dice.between(2, 5))
    return _Stub(
        employee=str(person(dice)),
        employer=employer,
        address=street(dice),
        frequency=frequency,
        start=start,
        end=end,
        pay_date=pay_date,
        earnings=earnings,
    )


def _start(frequency: str, period: int) -> date:
    if frequency == "monthly":
        return add_months(_NEW_YEAR, period - 1)
    if frequency == "semimonthly":
        months, second_half = divmod(period - 1, 2)
        return add_months(_NEW_YEAR, months) + timedelta(15 * second_half)
    return _NEW_YEAR + timedelta(364 // PERIODS_A_YEAR[frequency] * (period - 1))


def _heading(dice: Dice, stub: _Stub) -> Iterator[Text]:
    written = dice.pick(("%m/%d/%Y", "%Y-%m-%d"))
    yield Text(40, 50, stub.employer, bold=True)
    yield Text(40, 64, stub.address)
    yield Text(40, 78, "Dayton, OH 45402")
    yield Text(380, 50, "Earnings Statement", bold=True)
    yield Text(40, 120, dice.pick(("Employee:", "Employee Name:")), bold=True)
    yield Text(125, 120, stub.employee)
    details = {
        dice.pick(("Period Start:", "Period Beginning:")): stub.start.strftime(written),
        dice.pick(("Period End:", "Period Ending:")): stub.end.strftime(written),
        dice.pick(("Pay Date:", "Check Date:")): stub.pay_date.strftime(written),
        "Pay Frequency:": stub.frequency.capitalize(),
    }
    for row, (label, value) in enumerate(details.items()):
        yield Text(380, 78 + row * _LINE, label)
        yield Text(480, 78 + row * _LINE, value)
    yield Text(40, 760, "An invented document, made for testing.")


def _tables(stub: _Stub, layout: str) -> Iterator[Text]:
    earnings, deductions = list(stub.earnings.values()), stub.deductions
    if layout == "totals_on_top":
        totals = {
            "Gross Pay": stub.gross.current,
            "YTD Gross": stub.gross.ytd,
            "Net Pay": stub.net.current,
        }
        for column, (label, cents) in enumerate(totals.items()):
            yield Text(40 + 130 * column, 165, label, bold=True)
            yield Text(40 + 130 * column, 165 + _LINE, _printed(cents or 0))
    else:
        earnings.append(stub.gross)
        deductions += _total("Total Deductions", deductions), stub.net
    if layout == "side_by_side":
        yield from _table("Earnings", earnings, 40, 220, (150, 195, 250, 310))
        yield from _table("Deductions", deductions, 340, 220, (505, 570))
    else:
        yield from _table("Earnings", earnings, 40, 220, (250, 330, 440, 560))
        yield from _table("Deductions", deductions, 40, 340, (440, 560))


def _table(
    title: str, lines: Sequence[_PayLine], left: int, top: int, edges: Sequence[int]
) -> Iterator[Text]:
    """Draws a table whose columns of figures end at `edges`. With two, it has no rate or hours."""
    yield Text(left, top, title, bold=True)
    for edge, heading in zip(
        edges, ("Rate", "Hours", "Current", "YTD")[-len(edges) :], strict=True
    ):
        yield Text(edge - 5 * len(heading), top, heading, bold=True)
    for row, line in enumerate(lines, 1):
        y = top + row * _LINE
        yield Text(left, y, line.label)
        figures = (line.rate, line.hours, line.current, line.ytd)[-len(edges) :]
        for edge, figure in zip(edges, figures, strict=True):
            if figure is not None:
                yield amount_ending_at(edge, y, _printed(figure))


def _total(label: str, lines: Sequence[_PayLine]) -> _PayLine:
    return _PayLine(
        label, sum(line.current or 0 for line in lines), sum(line.ytd for line in lines)
    )


def _times(cents: int, numerator: int, denominator: int) -> int:
    return (cents * numerator + denominator // 2) // denominator


def _printed(hundredths: int) -> str:
    return f"{from_units(hundredths):,f}"
