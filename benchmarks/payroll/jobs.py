"""A job's terms, its pay calendar, and the checks that it writes."""

from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from random import Random
from typing import NamedTuple

PAYS_A_YEAR = {"weekly": 52, "biweekly": 26, "semimonthly": 24, "monthly": 12}
ZERO = Decimal("0.00")
NEVER = date(2100, 1, 1)


def cents(amount: float | Decimal) -> Decimal:
    return Decimal(str(amount)).quantize(Decimal("0.01"), ROUND_HALF_UP)


def quarters(hours: float) -> Decimal:
    return cents(round(hours * 4) / 4)


class Item(NamedTuple):
    """One earnings line. `stream` is the payroll's own name for it, which is never printed."""

    stream: str
    label: str
    amount: Decimal
    rate: Decimal | None = None
    hours: Decimal | None = None


@dataclass
class Check:
    start: date
    end: date
    paid: date
    items: list[Item]
    number: int = 0
    rate: Decimal = ZERO
    """The hourly rate, or the yearly salary, at the time."""
    message: str = ""
    void: bool = False

    def of(self, *streams: str) -> Decimal:
        return sum((item.amount for item in self.items if item.stream in streams), ZERO)


@dataclass
class Job:
    employer: str
    frequency: str
    hired: date
    first_end: date
    """The last day of some weekly or biweekly period."""
    lag: int
    """Days from a period's end to its pay date."""
    rate: Decimal
    """Hourly, or yearly for a salary, in the first year."""
    raises: dict[date, float]
    hours: float | None = None
    """A week. None for a salary."""
    swing: float = 0
    """How far a week's hours may stray from that."""
    overtime: float = 0
    """Hours in an average week."""
    premium: Decimal = ZERO
    """For each hour on a late shift."""
    tips: float = 0
    commission: float = 0
    """Both in an average week."""
    allowance: Decimal = ZERO
    expenses: bool = False
    bonus: float = 0
    """As a share of the year's base pay."""
    bonus_month: int = 3
    labels: dict[str, str] = field(default_factory=dict)
    changes: dict[str, tuple[date, float]] = field(default_factory=dict)
    """From a day on, a stream is multiplied by a factor."""
    unpaid_months: tuple[int, ...] = ()
    ended: date = NEVER
    health: Decimal = ZERO
    savings: float = 0
    shows_hire_date: bool = True
    shows_salary: bool = False
    heading: str = ""
    checks: list[Check] = field(default_factory=list)

    @property
    def weeks(self) -> float:
        return 52 / PAYS_A_YEAR[self.frequency]

    def rate_on(self, day: date) -> Decimal:
        rate = self.rate
        for since, factor in sorted(self.raises.items()):
            if since <= day:
                rate = (
                    cents(float(rate) * factor) if self.hours else cents(int(float(rate) * factor))
                )
        return rate

    def factor(self, stream: str, day: date) -> float:
        since, factor = self.changes.get(stream, (NEVER, 1))
        return factor if day >= since else 1

    def full_pay(self, day: date) -> Decimal:
        """Base pay for an average period."""
        rate = float(self.rate_on(day))
        if self.hours:
            return cents(rate * self.hours * self.weeks * self.factor("base", day))
        return cents(rate / PAYS_A_YEAR[self.frequency])


def periods(job: Job, first_year: int) -> Iterator[tuple[date, date]]:
    if job.frequency in ("weekly", "biweekly"):
        length = timedelta(weeks=job.weeks)
        end = job.first_end
        while True:
            yield end - length + timedelta(days=1), end
            end += length
    for months in range(first_year * 12 - 1, NEVER.year * 12):
        year, month = months // 12, months % 12 + 1
        last = date(year, month, monthrange(year, month)[1])
        if job.frequency == "semimonthly":
            yield last.replace(day=1), last.replace(day=15)
            yield last.replace(day=16), last
        else:
            yield last.replace(day=1), last


def run_payroll(job: Job, first_year: int, until: date, dice: Random) -> None:
    number, bonus_years = dice.randrange(10000, 80000), set()
    for start, end in periods(job, first_year):
        paid = end + timedelta(days=job.lag)
        paid -= timedelta(days=max(paid.weekday() - 4, 0))
        if paid > until or start > job.ended:
            return
        if end < job.hired or paid.year < first_year or end.month in job.unpaid_months:
            continue
        share = min(((end - job.hired).days + 1) / ((end - start).days + 1), 1)
        items = [*_base(job, start, share, dice), *_extras(job, start, share, dice)]
        if job.bonus and paid.month == job.bonus_month and paid.year not in bonus_years:
            bonus_years.add(paid.year)
            year = float(job.full_pay(start)) * PAYS_A_YEAR[job.frequency]
            amount = year * job.bonus * dice.uniform(0.95, 1.05) * job.factor("bonus", start)
            items.append(Item("bonus", job.labels["bonus"], cents(round(amount))))
        number += dice.randrange(20, 300)
        items = [item for item in items if item.amount]
        job.checks.append(Check(start, end, paid, items, number, job.rate_on(start)))


def _weekly(job: Job, mean: float, spread: float, dice: Random) -> float:
    """A period's total of something that is drawn week by week."""
    weeks = max(round(job.weeks), 1)
    draws = [mean + dice.uniform(-spread, spread) for _ in range(weeks)]
    return sum(draws) / weeks * job.weeks


def _base(job: Job, start: date, share: float, dice: Random) -> Iterator[Item]:
    """Holidays and vacation are paid in place of work."""
    days_off = dice.choices((0, 1, 2, 4), (70, 18, 7, 5))[0] if share == 1 else 0
    off = days_off / (5 * job.weeks)
    leave = dice.choice(("Holiday", job.labels["leave"])) if days_off == 1 else job.labels["leave"]
    if job.hours is None:
        pay = cents(float(job.full_pay(start)) * share)
        away = cents(float(pay) * off)
        yield Item("base", job.labels["base"], pay - away)
        yield Item("base", leave, away)
        return
    rate = job.rate_on(start)
    hours = _weekly(job, job.hours, job.swing, dice) * share * job.factor("base", start)
    paid = quarters(hours) if job.swing else cents(hours)
    away = quarters(float(paid) * off)
    yield Item("base", job.labels["base"], cents(rate * (paid - away)), rate, paid - away)
    yield Item("base", leave, cents(rate * away), rate, away)


def _extras(job: Job, start: date, share: float, dice: Random) -> Iterator[Item]:
    rate, growth = job.rate_on(start), float(job.rate_on(start) / job.rate)

    def drawn(stream: str, mean: float, spread: float) -> float:
        return _weekly(job, mean, mean * spread, dice) * share * job.factor(stream, start)

    if job.overtime:
        hours, time_and_a_half = quarters(drawn("overtime", job.overtime, 0.7)), cents(rate * 3 / 2)
        amount = cents(time_and_a_half * hours)
        yield Item("overtime", job.labels["overtime"], amount, time_and_a_half, hours)
    if job.premium and job.hours:
        hours = quarters(drawn("premium", job.hours * 0.7, 0.3))
        yield Item("premium", job.labels["premium"], cents(job.premium * hours), job.premium, hours)
    for stream, mean in (("tips", job.tips), ("commission", job.commission)):
        if mean:
            yield Item(stream, job.labels[stream], cents(drawn(stream, mean, 0.4) * growth))
    if job.allowance:
        amount = cents(float(job.allowance) * job.factor("allowance", start))
        yield Item("allowance", job.labels["allowance"], amount)
    if job.expenses:
        yield Item("expense", job.labels["expense"], cents(dice.uniform(20, 180)))
