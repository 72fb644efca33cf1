"""Invented people, employers and pay, worked out as a payroll would."""

from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from random import Random
from typing import NamedTuple

from tieout.core.dates import add_months

ZERO = Decimal("0.00")
PAYS = {"weekly": 52, "biweekly": 26, "semimonthly": 24, "monthly": 12}


def some(text: str) -> list[str]:
    return [item.strip() for item in text.split("|")]


GIVEN = some("""Mara|Tobias|Inés|Sean|Keisha|Dmitri|Wei|Priyanka|Olumide|Hannah|Rafael|Thuy|Michael
    |Jennifer|Darnell|Yesenia|Bartholomew|Noor|Cody|Gwendolyn|Hiroshi|April|Grant|Marcus""")
FAMILY = some("""Okonkwo|Renner|de la Vega|O'Malley|Washington|Kowalczyk|Zhang|Raman|Adeyemi|Baker
    |Santos-Reyes|Nguyen|Hall|Price|McAllister|Haddad|Young|Lindqvist|Fontaine|Church|Weeks""")
FIRMS = some("""Harbor Pine|Ashgrove|Tern & Finch|Blue Heron|Kestrel|North Fork|Lumen Ridge|Oakhaven
    |Redwater|Pinnacle|Three Rivers|Sable Creek|Meridian|Copperline|Juniper Hill|Westmark""")
TRADES = some("""Logistics|Medical Center|School District|Foods|Manufacturing|Dental|Technologies
    |Roofing|Senior Living|Brewing|Auto Group|Staffing|Analytics|Hospitality|Freight|Nursery""")
STREETS = some("Quarry Road|Linden Ct|N Main St|Harbor Blvd|5th Avenue|Old Mill Lane|Commerce Pkwy")
TOWNS = some("""Dayton, OH 45402|Tacoma, WA 98402|El Paso, TX 79901|Fresno, CA 93721-1104
    |Albany, NY 12207|Macon, GA 31201|Fort Wayne, IN 46802""")
POSITIONS = some("Machinist|Registered Nurse|Sales Associate|Driver II|Line Cook|Staff Accountant")

EARNINGS = {
    "hourly": some("""Regular|REG|Regular Pay|Regular Hours|Hourly|Reg Hrs|Regular Earnings
        |Straight Time|Base Hourly|001 Regular|Hourly Wages|Regular Time|REG PAY"""),
    "salary": some(
        "Salary|Base Salary|Regular Salary|SAL|Base Pay|Regular|Salary Exempt|Basic Pay"
    ),
    "overtime": some(
        "Overtime|OT|O/T|Overtime 1.5|OT Pay|Overtime Hours|OVT|Overtime (1.5x)|OT 1.5X"
    ),
    "leave": some("Holiday|PTO|Vacation|Sick|Paid Time Off|Holiday Pay|VAC|Sick Leave|Bereavement"),
    "bonus": some("Bonus|Annual Bonus|Performance Bonus|BONUS|Quarterly Bonus|Spot Bonus"),
    "commission": some("Commission|Commissions|Sales Commission|COMM"),
    "other": some("Shift Diff|Night Differential|Car Allowance|On Call|Retro Pay|Cell Phone"),
}
TAXES = (
    (some("""Federal Income Tax|Federal Withholding|FITW|Fed Tax|FIT|Federal W/H|Fed Income Tax
        |Federal|FED WTH|US Withholding"""), "0.097"),
    (some("Social Security|OASDI|FICA-SS|Soc Sec|Social Security Tax|Fed OASDI/EE|SS EE"), "0.062"),
    (some("Medicare|Medicare Tax|FICA-Med|Fed MED/EE|MED EE|Medicare EE"), "0.0145"),
    (some("State Income Tax|OH State Tax|SIT|State Withholding|State W/H|NY Income Tax"), "0.034"),
)  # fmt: skip
OTHERS = some("""401(k)|Roth 401k|403(b)|Union Dues|Parking|Life Insurance|United Way|Uniforms
    |LTD|Supp Life|Credit Union|Gym""")


class PayLine(NamedTuple):
    kind: str
    label: str
    current: Decimal | None
    ytd: Decimal
    rate: Decimal | None = None
    hours: Decimal | None = None
    ytd_hours: Decimal | None = None


class Party(NamedTuple):
    name: str
    street: str
    town: str


class Payment(NamedTuple):
    employee: Party
    employer: Party
    frequency: str
    start: date
    end: date
    paid: date
    earnings: list[PayLine]
    taxes: list[PayLine]
    deductions: list[PayLine]

    @property
    def gross(self) -> PayLine:
        return summed(self.earnings)

    @property
    def net(self) -> PayLine:
        gross, less = self.gross, summed(self.taxes + self.deductions)
        return PayLine("", "", gross.current - less.current, gross.ytd - less.ytd)


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(ZERO, ROUND_HALF_UP)


def summed(lines: list[PayLine]) -> PayLine:
    current = sum((line.current or 0 for line in lines), ZERO)
    return PayLine("", "", current, sum((line.ytd for line in lines), ZERO))


def person(draw: Random) -> Party:
    given, family, initial = draw.choice(GIVEN), draw.choice(FAMILY), draw.choice("ABJLMRT")
    forms = (f"{given} {family}",) * 3 + (
        *(f"{given} {initial}. {family}", f"{given} {initial} {family}"),
        *(f"{family}, {given}", f"{family}, {given} {initial}"),
    )
    return _party(draw, draw.choice(forms))


def firm(draw: Random) -> Party:
    ending = draw.choice(("", "", " LLC", ", Inc.", " Inc", " Corp", " Co."))
    return _party(draw, f"{draw.choice(FIRMS)} {draw.choice(TRADES)}{ending}")


def _party(draw: Random, name: str) -> Party:
    lines = (name, f"{draw.randrange(2, 9800)} {draw.choice(STREETS)}", draw.choice(TOWNS))
    return Party(*(map(str.upper, lines) if draw.random() < 0.3 else lines))


def payment(draw: Random) -> Payment:
    frequency = draw.choice((*PAYS, "biweekly", "biweekly"))
    count = draw.randrange(2, PAYS[frequency] - 1)
    start, end = _start(frequency, count), _start(frequency, count + 1) - timedelta(1)
    earnings = _earnings(draw, frequency, count)
    gross = summed(earnings)

    def share(label: str, rate: Decimal) -> PayLine:
        return PayLine("", label, cents(gross.current * rate), cents(gross.ytd * rate))

    taxes = [share(draw.choice(names), Decimal(rate)) for names, rate in TAXES]
    others = draw.sample(OTHERS, draw.randrange(5))
    return Payment(
        employee=person(draw),
        employer=firm(draw),
        frequency=frequency,
        start=start,
        end=end,
        paid=end + timedelta(draw.randrange(7)),
        earnings=earnings,
        taxes=taxes[: draw.choice((3, 4, 4))],
        deductions=[share(name, Decimal(draw.randrange(3, 45)) / 1000) for name in others],
    )


def _start(frequency: str, count: int) -> date:
    first = date(2026, 1, 1)
    if frequency == "monthly":
        return add_months(first, count - 1)
    if frequency == "semimonthly":
        return add_months(first, (count - 1) // 2) + timedelta(15 * ((count - 1) % 2))
    return first + timedelta(364 // PAYS[frequency] * (count - 1) - 4)


def _earnings(draw: Random, frequency: str, count: int) -> list[PayLine]:
    rate = Decimal(draw.randrange(1400, 7500, draw.choice((1, 25, 50)))) / 100
    hours = cents(Decimal(2080) / PAYS[frequency])

    def by_the_hour(kind: str, names: str, rate: Decimal, now: Decimal, before: Decimal) -> PayLine:
        pay = cents(rate * now)
        this_period = (pay, rate, now) if now else (None, None, None)
        label, ytd = draw.choice(EARNINGS[names]), pay + cents(rate * before)
        return PayLine(kind, label, this_period[0], ytd, *this_period[1:], now + before)

    def few() -> Decimal:
        return Decimal(draw.randrange(4, 60)) / 4

    if draw.random() < 0.35:
        pay = cents(rate * hours)
        lines = [PayLine("base", draw.choice(EARNINGS["salary"]), pay, pay * count)]
    else:
        worked = hours - draw.choice((0, 0, few()))
        lines = [by_the_hour("base", "hourly", rate, worked, hours * (count - 1))]
        if draw.random() < 0.6:
            now = draw.choice((0, few(), few()))
            lines.append(by_the_hour("overtime", "overtime", rate * Decimal("1.5"), now, few() * 3))
    for _ in range(draw.choice((0, 1, 1, 2))):
        leave = by_the_hour("leave", "leave", rate, Decimal(draw.choice((0, 8))), Decimal(16))
        lines += [leave] if all(line.label != leave.label for line in lines) else []
    for kind in ("bonus", "commission", "other"):
        if draw.random() < 0.25:
            now = draw.choice((None, Decimal(draw.randrange(2000, 60000)) / 100))
            ytd = (now or 0) + Decimal(draw.randrange(1, 40) * 50) + ZERO
            lines.append(PayLine(kind, draw.choice(EARNINGS[kind]), now and cents(now), ytd))
    return lines
