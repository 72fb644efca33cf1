"""One borrower's loan file: an honest job, or the same with one thing wrong."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from benchmarks.payroll import papers
from benchmarks.payroll.jobs import PAYS_A_YEAR, ZERO, Check, Item, Job, cents, run_payroll

YEAR = 2026
_FIRST_YEAR = YEAR - 2
_LABELS = {
    "leave": ("Vacation", "PTO", "Sick Pay", "Personal Time"),
    "overtime": ("Overtime", "OT 1.5", "Overtime Pay"),
    "premium": ("Shift Differential", "Night Premium", "Evening Diff", "Weekend Shift Pay"),
    "tips": ("Tips", "Card Tips"),
    "commission": ("Commission", "Sales Commissions"),
    "allowance": ("Car Allowance", "Auto Allow", "Housing Allowance", "Vehicle Stipend"),
    "expense": ("Mileage Reimb", "Expense Reimbursement"),
    "bonus": ("Bonus", "Annual Incentive", "Performance Bonus"),
}
_ONE_OFFS = (
    *("Salary - Prior Period", "Regular Adjustment", "Base Pay Correction", "Salary Arrears"),
    *("Reg Earnings PP", "Lump Sum Salary", "Regular - Missed", "Vacation Sold", "PTO Cash"),
    *("Contract Settlement", "Salary True-Up", "Retro Pay", "Holiday Gift", "Basic Catch-Up"),
)
_GIVEN = ("Ada", "Bram", "Cleo", "Dov", "Esme", "Flint", "Greta", "Hugo", "Ines", "Jory")
_SURNAMES = ("Example", "Sampleton", "Specimen", "Placeholder", "Testwood", "Mockridge")
_SCHOOL = "Sampleton City Schools"
_EMPLOYERS = ("Invented Works Inc", "Fictive Foods LLC", "Notional Health", "Makebelieve Motors")
# How common each kind of job is.
TRADES = {
    "salary": 26,
    "salary and bonus": 10,
    "salary and allowance": 4,
    "salary and commission": 6,
    "set hours": 18,
    "set hours and overtime": 14,
    "set hours and shifts": 5,
    "long set hours": 2,
    "varying hours": 11,
    "varying hours and tips": 4,
}


@dataclass
class Loan:
    trade: str
    trouble: str | None
    applied: date
    person: papers.Person
    job: Job
    dice: Random
    recent: int
    """How many of the latest stubs are handed in."""
    net_error: Decimal = ZERO
    honest_job: Job | None = None
    """The job as it really is, where the stubs are forged."""
    files: dict[str, str] = field(default_factory=dict)

    def pay(self, until: date | None = None) -> list[Check]:
        self.job.checks = []
        run_payroll(self.job, _FIRST_YEAR, until or self.applied, self.dice)
        return self.job.checks

    def days_ago(self, least: int, most: int) -> date:
        return self.applied - timedelta(days=self.dice.randint(least, most))

    @property
    def true_income(self) -> Decimal:
        """What the job will go on paying in a month.

        Pay that is drawn by chance counts at the best of its last 6, 12 and 24 months since its
        terms last changed, at today's rate: papers cannot show a mean that never came up.
        """
        job = self.honest_job or self.job
        if job.ended <= self.applied:
            return ZERO
        count = PAYS_A_YEAR[job.frequency]
        checks = [c for c in job.checks if not c.void and c.start >= job.hired]
        last = checks[-1].start
        each = float(job.allowance) * job.factor("allowance", last)
        each += 0 if job.swing else float(job.full_pay(last))
        for stream in ("overtime", "premium", "tips", "commission", *["base"] * bool(job.swing)):
            since = job.changes.get(stream, (date.min, 1))[0]
            growth = (1 if stream == "premium" else job.rate_on(last) / c.rate for c in checks)
            paid = [
                c.of(stream) * g for c, g in zip(checks, growth, strict=True) if c.start >= since
            ]
            windows = (paid[-n:] for n in (count // 2, count, 2 * count))
            each += float(max(sum(window) / len(window) for window in windows)) if paid else 0
        bonuses = [check.of("bonus") for check in checks if check.of("bonus")]
        bonus = float(max(bonuses[-2:], default=0)) * job.factor("bonus", last)
        return cents((each * count * (12 - len(job.unpaid_months)) / 12 + bonus) / 12)


def _job(trade: str, applied: date, dice: Random) -> Job:
    salaried = trade.startswith("salary")
    odds = (3, 45, 37, 15) if salaried else (35, 55, 10, 0)
    frequency = dice.choices(list(PAYS_A_YEAR), odds)[0]
    by_weeks = frequency in ("weekly", "biweekly")
    first_end = date(_FIRST_YEAR - 1, 12, 2) + timedelta(weeks=dice.randrange(2))
    month = dice.choice((1, 1, 3, 4, 7, 10))
    steady = trade in ("salary", "set hours")
    job = Job(
        employer=_SCHOOL if trade == "salary" and dice.random() < 0.1 else dice.choice(_EMPLOYERS),
        frequency=frequency,
        hired=applied - timedelta(days=dice.randint(90 if steady else 1100, 4000)),
        first_end=first_end,
        lag=dice.choice((6, 6, 13)) if by_weeks else dice.choice((0, 0, 5)),
        rate=cents(dice.randrange(40000, 150000, 500) if salaried else dice.uniform(15, 48)),
        raises={
            date(year, month, 1): dice.choice((1, 1.02, 1.025, 1.03, 1.03, 1.04, 1.05))
            for year in range(_FIRST_YEAR, YEAR + 1)
        },
        labels={stream: dice.choice(labels) for stream, labels in _LABELS.items()},
        expenses=dice.random() < 0.12,
        health=cents(dice.choice((0, 1)) * dice.uniform(15, 70) * 52 / PAYS_A_YEAR[frequency]),
        savings=dice.choice((0, 0.03, 0.06)),
        shows_hire_date=dice.random() < 0.6,
        shows_salary=salaried and dice.random() < 0.4,
    )
    job.labels["base"] = dice.choice(("Salary", "Regular") if salaried else ("Regular", "Hourly"))
    if not salaried:
        job.hours = 53 if "long" in trade else dice.choice((40, 40, 40, 37.5, 36, 32))
    if "varying" in trade:
        job.hours, job.swing = dice.uniform(24, 35), dice.uniform(2, 5)
    job.overtime = dice.uniform(2, 8) * ("overtime" in trade)
    job.premium = cents(dice.choice((1.5, 2, 4))) * ("shifts" in trade)
    job.tips = dice.uniform(100, 500) * ("tips" in trade)
    job.commission = dice.uniform(200, 1200) * ("commission" in trade)
    job.allowance = cents(dice.randrange(100, 400, 25)) * ("allowance" in trade)
    job.bonus = dice.uniform(0.03, 0.15) * ("bonus" in trade)
    job.bonus_month = dice.choice((2, 3, 3, 12))
    return job


def _one_off_line(loan: Loan) -> None:
    check = loan.pay()[-1]
    amount = cents(float(check.of("base")) * loan.dice.uniform(0.04, 0.7))
    check.items.append(Item("once", loan.dice.choice(_ONE_OFFS), amount))


def _back_pay_in_the_salary_line(loan: Loan) -> None:
    """A late raise is paid with its arrears, all on the usual line."""
    job, factor = loan.job, loan.dice.uniform(1.03, 1.06)
    job.raises[loan.pay()[-1].start] = factor
    check = loan.pay()[-1]
    arrears = cents(float(check.of("base")) * (1 - 1 / factor) * loan.dice.randint(2, 8))
    check.items[0] = check.items[0]._replace(amount=check.items[0].amount + arrears)


def _changed(stream: str, low: float, high: float, days: tuple[int, int]) -> Callable[[Loan], None]:
    def change(loan: Loan) -> None:
        loan.job.changes[stream] = loan.days_ago(*days), loan.dice.uniform(low, high)
        loan.pay()

    return change


def _best_stub(loan: Loan) -> None:
    """Only the latest stub is handed in, and it happens to be a full one."""
    check, job = loan.pay()[-1], loan.job
    hours = cents(40 * job.weeks)
    full = Item("base", job.labels["base"], cents(check.rate * hours), check.rate, hours)
    check.items = [full, *(item for item in check.items if item.stream != "base")]
    loan.recent = 1


def _job_ended(loan: Loan) -> None:
    check = loan.pay()[-1]
    loan.job.ended = check.end
    sign = loan.dice.randrange(3)
    if sign == 0:
        check.message = loan.dice.choice(("FINAL PAYCHECK", "This is your final pay."))
    elif sign == 1:
        check.message = f"Termination Date: {check.end:%m/%d/%Y}"
    else:
        check.items.append(Item("once", "Severance", check.of("base") * 2))


def _void_stub(loan: Loan) -> None:
    check = loan.pay()[-1]
    factor = cents(loan.dice.uniform(1.05, 1.4))
    check.items = [
        item._replace(amount=cents(item.amount * factor), rate=item.rate and item.rate * factor)
        for item in check.items
    ]
    check.void, check.message = True, "VOIDED: this payment was cancelled."
    loan.recent = max(loan.recent, 2)


def _disability(loan: Loan) -> None:
    label = loan.dice.choice(("Short Term Disability", "STD Pay", "Workers Comp", "LTD Benefit"))
    for check in loan.pay()[-loan.dice.randint(1, 4) :]:
        check.items = [Item("once", label, cents(check.of("base") * Decimal("0.6")))]
    loan.job.ended = loan.applied


def _ten_months(loan: Loan) -> None:
    job = loan.job
    job.unpaid_months, job.shows_salary, job.employer = (7, 8), False, _SCHOOL
    if loan.dice.random() < 0.5:
        job.heading = f"Contract paid in {PAYS_A_YEAR[job.frequency] * 10 // 12} installments"
    loan.pay()


def _forged(loan: Loan) -> None:
    """A stub maker prints this year at a higher rate. The W-2s are real."""
    loan.pay()
    loan.honest_job = replace(loan.job)
    higher = {date(YEAR - 1, 12, 1): loan.dice.uniform(1.2, 1.7)}
    loan.job.raises = loan.job.raises | higher
    earlier = [check for check in loan.job.checks if check.paid.year < YEAR]
    loan.job.checks = earlier + [check for check in loan.pay() if check.paid.year == YEAR]


def _edited(loan: Loan) -> None:
    """As above, by hand and by less, with the year's net pay left as it was."""
    loan.pay()
    loan.honest_job = replace(loan.job)
    factor = loan.dice.uniform(1.06, 1.2)
    loan.job.raises = loan.job.raises | {date(YEAR - 1, 12, 1): factor}
    earlier = [check for check in loan.job.checks if check.paid.year < YEAR]
    now = [check for check in loan.pay() if check.paid.year == YEAR]
    loan.job.checks = earlier + now
    loan.net_error = -cents(float(sum(check.of("base") for check in now)) * (1 - 1 / factor) * 0.75)


def _year_longer_than_the_job(loan: Loan) -> None:
    loan.job.checks = [check for check in loan.pay() if check.paid.year == YEAR]
    since_january = (loan.applied - date(YEAR, 1, 1)).days
    loan.job.hired = loan.days_ago(since_january // 4, since_january // 2)
    loan.job.shows_hire_date, loan.job.ended = True, loan.applied


def _dated_ahead(loan: Loan) -> None:
    loan.pay(loan.applied + timedelta(days=loan.dice.randint(40, 60)))
    loan.job.ended = loan.applied


_ANY, _SALARY, _VARYING = tuple(TRADES), ("salary",), ("varying hours", "varying hours and tips")
_SET = ("salary", "salary and bonus", "set hours", "set hours and overtime")
TROUBLES: dict[str, tuple[Callable[[Loan], None], tuple[str, ...]]] = {
    "one-off line": (_one_off_line, _SET),
    "back pay in the salary line": (_back_pay_in_the_salary_line, _SALARY),
    "hours cut": (_changed("base", 0.5, 0.8, (50, 100)), (*_VARYING, "set hours")),
    "overtime stopped": (_changed("overtime", 0, 0, (60, 180)), ("set hours and overtime",)),
    "shifts stopped": (_changed("premium", 0, 0, (60, 180)), ("set hours and shifts",)),
    "allowance stopped": (_changed("allowance", 0, 0, (70, 180)), ("salary and allowance",)),
    "commission halved": (_changed("commission", 0.3, 0.6, (90, 240)), ("salary and commission",)),
    "best stub": (_best_stub, _VARYING),
    "job ended": (_job_ended, _ANY),
    "void stub": (_void_stub, _SET),
    "disability pay": (_disability, _SET),
    "paid for ten months": (_ten_months, _SALARY),
    "forged stubs": (_forged, _SET),
    "edited stubs": (_edited, _SET),
    "year longer than the job": (_year_longer_than_the_job, _SET),
    "dated ahead": (_dated_ahead, _SET),
}


def _make_up_check(loan: Loan) -> None:
    """The last check was a day short, and a second one pays that day."""
    job = loan.job
    check, first = job.checks[-1], job.checks[-1].items[0]
    hours = first.hours and cents(first.hours / 10)
    part = cents(first.rate * hours) if first.rate and hours else cents(first.amount / 10)
    rest = first.hours - hours if first.hours and hours else None
    check.items[0] = first._replace(amount=first.amount - part, hours=rest)
    owed = first._replace(amount=part, hours=hours)
    paid = check.paid + timedelta(days=3)
    job.checks.append(replace(check, paid=paid, items=[owed], number=check.number + 9))
    loan.recent += 1


def make_loan(seed: int, *, troubled: bool) -> Loan:
    dice = Random(f"{seed} {troubled}")
    trouble = dice.choice(list(TROUBLES)) if troubled else None
    trades = TROUBLES[trouble][1] if trouble else _ANY
    trade = dice.choices(trades, [TRADES[name] for name in trades])[0]
    applied = date(YEAR, 2, 10) + timedelta(days=dice.randrange(255 if trouble else 310))
    name = f"{dice.choice(_GIVEN)} {dice.choice(_SURNAMES)}"
    person = papers.Person(
        name, f"{dice.randrange(1, 10000):04}", f"{seed % 900 + 1} Sample Street"
    )
    job = _job(trade, applied, dice)
    recent = {"weekly": 4, "monthly": 2}.get(job.frequency, 2) if dice.random() < 0.8 else 1
    loan = Loan(trade, trouble, applied, person, job, dice, recent)
    if trouble:
        TROUBLES[trouble][0](loan)
    else:
        loan.pay()
        loan.honest_job = replace(job, checks=[replace(c, items=[*c.items]) for c in job.checks])
        if dice.random() < 0.04:
            _make_up_check(loan)
        elif dice.random() < 0.1:
            job.checks[-1].message = "VOID AFTER 90 DAYS"
    _hand_in(loan)
    return loan


def _hand_in(loan: Loan) -> None:
    """Recent stubs, two W-2s, and the earlier years by kind where there is more than base."""
    job, person, years = loan.job, loan.person, (YEAR - 1, YEAR - 2)
    folders = loan.dice.random() < 0.2
    stubs, forms = ("Paystubs/", "W-2s/") if folders else ("", "")
    for check in job.checks[-loan.recent :]:
        text = papers.stub(person, job, check, net_error=loan.net_error)
        loan.files[f"{stubs}{check.number}.txt"] = text
    for year in years:
        earlier = replace(job, employer="Bygone Stores", hired=date(2015, 1, 1), checks=[])
        run_payroll(earlier, _FIRST_YEAR, job.hired, loan.dice)
        for number, held in enumerate((job, earlier)):
            if text := papers.w2(person, held, year):
                loan.files[f"{forms}w2-{year}-{number}.txt"] = text
    if job.hired.year >= YEAR - 1:
        loan.files["history.csv"] = papers.history_table(person, job, [job.checks[0].paid.year])
    elif loan.trade in ("salary", "set hours") and loan.dice.random() < 0.7:
        return
    elif job.premium or job.allowance or loan.dice.random() < 0.6:
        for year in years:
            if checks := [check for check in job.checks if check.paid.year == year]:
                loan.files[f"{stubs}final-{year}.txt"] = papers.stub(person, job, checks[-1])
    else:
        loan.files["history.csv"] = papers.history_table(person, job, years)
