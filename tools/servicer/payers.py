"""Who signed what, and what each of them really paid. Money is in cents."""

from calendar import FRIDAY, TUESDAY, monthrange
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import count, product
from random import Random

START, END = date(2026, 1, 1), date(2026, 12, 31)

_GIVEN = (
    "Ada Bram Cleo Dara Emil Fern Gus Hana Ivo Juno Kofi Lena Milo Nell "
    "Omar Pia Quin Rosa Sven Tova"
)
_FAMILY = (
    "Ashdown Brightwell Corvin Dunleavy Eskola Fairbairn Galloway Hartigan Ibarra Jessop Kowal "
    "Lindqvist Marchetti Nakamura Okafor Pruitt Quayle Rasmussen Sandoval Thackeray Umberto Vance "
    "Whitlock Yarrow Zeller"
)
_WAYS = {
    "school": {"check": 3, "transfer": 3, "card": 4},
    "gym": {"debit": 7, "card": 2, "cash": 1},
    "lender": {"debit": 6, "check": 3, "transfer": 1},
}
_HABITS = {"prompt": 12, "slow": 4, "skips": 2, "stops": 1, "short": 1, "ahead": 1}


@dataclass
class Plan:
    id: str
    name: str
    way: str
    dues: list[tuple[date, int]]
    """Every instalment as it was signed. Dues with no end run past the year."""
    cadence: str = "monthly"
    columns: dict[str, object] = field(default_factory=dict)
    """What the servicer's export says of the contract."""
    ended: date | None = None
    principal: int = 0
    apr: Decimal = Decimal(0)
    extra: int = 0
    """The escrow that goes with each instalment."""
    credits: list[tuple[date, int, str]] = field(default_factory=list)
    has_end: bool = True


@dataclass
class Payment:
    plan: Plan
    day: date
    amount: int
    part: int
    """The surcharge or escrow inside the amount."""
    number: int
    returned: date | None = None

    @property
    def reference(self) -> str:
        return {
            "card": f"ch_3Sim{self.number:07}",
            "debit": f"09100001{self.number:07}",
            "check": str(1000 + self.number % 8000),
        }.get(self.plan.way, "")

    @property
    def batch(self) -> tuple[date, str] | None:
        """Debits settle as one sum a day. Checks and cash are banked on Tuesdays and Fridays."""
        if self.plan.way == "debit":
            return business_day(self.day, 1), "debits"
        if self.plan.way not in ("check", "cash"):
            return None
        days = (self.day + timedelta(later) for later in count(1))
        return next(day for day in days if day.weekday() in (TUESDAY, FRIDAY)), "deposit"


def month_on(first: date, months: int) -> date:
    year, month = divmod(first.year * 12 + first.month - 1 + months, 12)
    return date(year, month + 1, min(first.day, monthrange(year, month + 1)[1]))


def business_day(day: date, later: int = 0) -> date:
    while day.weekday() > 4 or later:
        later -= day.weekday() <= 4
        day += timedelta(1)
    return day


def cents(amount: Decimal) -> int:
    return int(amount.quantize(Decimal(1), ROUND_HALF_UP))


def sign_up(trade: str, size: int, rng: Random) -> list[Plan]:
    names = rng.sample(list(product(_GIVEN.split(), _FAMILY.split())), size)
    contract = {"school": _tuition, "gym": _membership, "lender": _loan}[trade]
    return [
        contract(n, " ".join(name), _pick(_WAYS[trade], rng), rng) for n, name in enumerate(names)
    ]


def _pick(weights: dict[str, int], rng: Random) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]


def _tuition(number: int, name: str, way: str, rng: Random) -> Plan:
    total, first = rng.randrange(2400, 9600, 25) * 100, date(2026, rng.choice((1, 1, 2, 4, 8)), 1)
    twice = rng.random() < 0.2
    size = 20 if twice else rng.choice((9, 10, 12))
    each = -(-total // (size * 100)) * 100
    days = [month_on(first, n // 2).replace(day=(1, 15)[n % 2]) for n in range(size)]
    days = days if twice else [month_on(first.replace(day=5), n) for n in range(size)]
    amounts = [each] * (size - 1) + [total - each * (size - 1)]
    columns = {"Tuition Total": total, "Installments": str(size), "Installment Amount": each}
    plan = Plan(f"TU-{2600 + number}", name, way, list(zip(days, amounts, strict=True)))
    plan.cadence, plan.columns = "Semi-Monthly" if twice else "Monthly", columns
    if rng.random() < 0.2:
        kind = rng.choice(("Scholarship", "Sibling Discount", "Financial Aid"))
        plan.credits.append((rng.choice(days[:3]), rng.randrange(50, 600, 25) * 100, kind))
    if rng.random() < 0.08:
        plan.ended = days[rng.randrange(3, 7)] + timedelta(rng.randrange(2, 12))
    return plan


def _membership(number: int, name: str, way: str, rng: Random) -> Plan:
    dues = rng.choice((2990, 2990, 3990, 3990, 4990, 5900))
    first = date(2026, rng.choice((1, 1, 1, 2, 3, 5, 9)), rng.choice((1, 15)))
    plan = Plan(f"M{40100 + number}", name, way, [(month_on(first, n), dues) for n in range(30)])
    plan.columns, plan.has_end = {"Monthly Dues": dues}, False
    if rng.random() < 0.2:
        plan.ended = month_on(first, rng.randrange(2, 9)) + timedelta(rng.randrange(3, 25))
    return plan


def _loan(number: int, name: str, way: str, rng: Random) -> Plan:
    principal, apr = rng.randrange(1500, 30000, 50) * 100, Decimal(rng.randrange(499, 2499)) / 100
    size, rate = rng.choice((6, 9, 12, 24, 36, 60)), apr / 1200
    balloon = principal // 400 * 100 if size > 12 and rng.random() < 0.2 else 0
    growth = (1 + rate) ** size
    each = cents((principal * growth - balloon) * rate / (growth - 1))
    first, owing, dues = (
        date(2026, rng.randrange(1, 9), rng.randrange(1, 32) % 28 + 1),
        principal,
        [],
    )
    for n in range(size):
        owing += cents(owing * apr / 1200) - each
        dues.append((month_on(first, n), each + (owing if n == size - 1 else 0)))
    columns: dict[str, object] = {"Principal": principal, "APR": f"{apr}%", "Payments": str(size)}
    columns |= {"Balloon": balloon or "", "Payment Amount": each if rng.random() < 0.5 else ""}
    plan = Plan(f"LN-{70100 + number}", name, way, dues, "Monthly", columns, None, principal, apr)
    plan.extra = rng.randrange(20, 140) * 100 if rng.random() < 0.25 else 0
    return plan


def pay(plans: list[Plan], rng: Random) -> list[Payment]:
    numbers, payments = count(1), []
    for plan in plans:
        habit = _pick(_HABITS, rng)
        dues = [due for due in plan.dues if due[0] <= min(plan.ended or END, END)]
        stop, owed, whole = rng.randrange(2, 9), 0, sum(amount for _, amount in dues)
        whole -= sum(amount for _, amount, _ in plan.credits)
        for at, (due, amount) in enumerate(dues):
            owed += amount - sum(c for day, c, _ in plan.credits if day == due)
            if (habit == "stops" and at >= stop) or (habit == "skips" and rng.random() < 0.2):
                continue
            sent = owed
            if plan.way != "debit" and habit == "short" and rng.random() < 0.3:
                sent = owed // 200 * 100
            elif plan.way != "debit" and habit == "ahead" and at == stop and dues[at + 1 :]:
                sent += dues[at + 1][1]
            sent = min(sent, whole)
            delay = rng.randrange(3, 14) if habit == "slow" else rng.randrange(-2, 3)
            day = business_day(due + timedelta(0 if plan.way == "debit" else delay))
            if sent <= 0 or not START < day <= END:
                continue
            part = plan.extra or (
                cents(sent * Decimal("0.03")) if plan.way == "card" and plan.has_end else 0
            )
            payment = Payment(plan, day, sent + part, part, next(numbers))
            payments.append(payment)
            if plan.way in ("debit", "check") and rng.random() < 0.03 and day < END - timedelta(12):
                payment.returned = business_day(day, 3 if plan.way == "debit" else 6)
            else:
                owed, whole = owed - sent, whole - sent
    return sorted(payments, key=lambda payment: (payment.day, payment.number))
