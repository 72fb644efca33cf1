"""The servicing system: a ledger that clerks post to, with the mistakes that they make."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import count
from pathlib import Path
from random import Random

from tools.servicer.payers import END, Payment, Plan, business_day, cents

MISTAKES = (
    *("missed_receipt", "missed_return", "posted_twice", "wrong_plan", "wrong_amount"),
    *("never_arrived", "stale_total", "charged_twice", "billed_after_end", "paid_after_end"),
)
_METHODS = {"check": "Check", "transfer": "Bank Transfer", "card": "Card", "cash": "Cash"}
# What is posted later than this may still be on its way to the bank.
_LAST_MISTAKE = END - timedelta(14)


@dataclass
class Posting:
    id: str
    plan: Plan
    day: date
    amount: int
    part: int = 0
    kind: str = "Payment"
    reference: str = ""
    way: str = ""


@dataclass
class Mistake:
    kind: str
    plans: tuple[str, ...]
    amount: int = 0
    day: date | None = None
    row: str = ""
    """The id of the row that should not be there, or not in full."""
    banked: date | None = None
    """The day of the deposit that it puts out, where the bank shows only a sum."""
    short: int = 0
    """How much the ledger lacks of that deposit. Negative where it has too much."""


@dataclass
class System:
    plans: list[Plan]
    rows: list[Posting] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    paid_off_by: dict[str, int] = field(default_factory=dict)
    """How far a plan's stored total has drifted from its own ledger."""
    numbers: Iterator[int] = field(default_factory=lambda: count(50001))
    still_billed: set[str] = field(default_factory=set)

    def post(self, plan: Plan, day: date, amount: int, **more) -> Posting:
        row = Posting(f"R{next(self.numbers)}", plan, day, amount, **{"way": plan.way} | more)
        self.rows.append(row)
        return row

    def key_in(self, correction: dict[str, str]) -> None:
        """Do as one line of the list of corrections says."""
        plan = next(plan for plan in self.plans if plan.id == correction["account"])
        entry, day = correction["entry"], date.fromisoformat(correction["date"])
        amount, reference = cents(Decimal(correction["amount"] or 0) * 100), correction["reference"]
        if entry == "post receipt":
            self.post(plan, day, amount, reference=reference)
        elif entry in ("reverse receipt", "refund owed"):
            kind = "Reversal" if entry == "reverse receipt" else "Refund"
            row = next((row for row in self.rows if row.id == correction["receipt"]), None)
            part = -row.part if row and row.amount == amount else 0
            self.post(plan, day, -amount, part=part, kind=kind, reference=reference)
        elif entry.endswith("paid to date"):
            self.paid_off_by[plan.id] += amount if entry.startswith("raise") else -amount
        elif entry in ("set arrears", "set balance"):
            self.still_billed.discard(plan.id)
        else:
            raise ValueError(f"the system cannot {entry}")

    def export(self, folder: Path, currency: str) -> None:
        _write(folder / "accounts.csv", [self._account(plan, currency) for plan in self.plans])
        _write(
            folder / "ledger.csv",
            [
                {
                    "Receipt No": row.id,
                    "Account": row.plan.id,
                    "Date": row.day,
                    "Type": row.kind,
                    "Amount": row.amount,
                    "Escrow Portion" if row.plan.principal else "Fee Portion": row.part,
                    "Method": _METHODS.get(row.way, "Direct Debit" if row.way else ""),
                    "Reference": row.reference,
                }
                for row in sorted(self.rows, key=lambda row: row.day)
            ],
        )

    def _account(self, plan: Plan, currency: str) -> dict[str, object]:
        rows = [row for row in self.rows if row.plan is plan]
        paid = sum(row.amount - row.part for row in rows if row.way)
        paid += self.paid_off_by.get(plan.id, 0)
        settled = paid + sum(row.amount for row in rows if not row.way)
        end = None if plan.id in self.still_billed else plan.ended
        dues = [(day, amount) for day, amount in plan.dues if end is None or day <= end]
        due = sum(amount for day, amount in dues if day <= END)
        balance = sum(amount for _, amount in dues) - settled if plan.has_end else due - settled
        if plan.principal:
            balance = _principal_out(plan, settled)
        return {
            "Account": plan.id,
            "Name": plan.name,
            "Customer ID": f"cus_S{plan.id[-5:].strip('-')}" if plan.way == "card" else "",
            **plan.columns,
            "Frequency": plan.cadence,
            "First Due": plan.dues[0][0],
            "Cancelled On": plan.ended or "",
            "Currency": currency,
            "Paid To Date": paid,
            "Past Due": max(due - settled, 0),
            "Balance": balance,
        }


def _principal_out(plan: Plan, paid: int) -> int:
    """Each instalment's interest is paid before its principal."""
    owing = plan.principal
    for _, amount in plan.dues:
        interest, share = cents(owing * plan.apr / 1200), min(paid, amount)
        owing, paid = owing - max(share - interest, 0), paid - share
    return owing


def _write(path: Path, rows: list[dict[str, object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        for row in rows:
            writer.writerow({k: money(v) if isinstance(v, int) else v for k, v in row.items()})


def money(amount: int) -> str:
    return str(Decimal(amount).scaleb(-2))


def keep_books(plans: list[Plan], payments: list[Payment], share: float, rng: Random) -> System:
    """Post the year, with one mistake on that share of the plans. Some add to `payments`."""
    system = System(plans)
    seeded = {}
    for plan in rng.sample(plans, round(len(plans) * share)):
        own = [p for p in payments if p.plan is plan and p.day < _LAST_MISTAKE]
        if kinds := [kind for kind in MISTAKES if _can_happen(kind, plan, own)]:
            kind = rng.choice(kinds)
            fitting = [p for p in own if bool(p.returned) == (kind == "missed_return")]
            seeded[plan.id] = kind, rng.choice(fitting or own)
            payments += _collected_in_error(kind, plan, own, len(payments) + 5000, system)
    spared = [plan for plan in plans if plan.id not in seeded]
    for payment in sorted(payments, key=lambda payment: payment.day):
        kind, chosen = seeded.get(payment.plan.id, ("", None))
        _post(system, payment, kind if chosen is payment else "", spared, rng)
    for plan in plans:
        for day, amount, kind in plan.credits:
            system.post(plan, day, amount, kind=kind, way="")
    return system


def _can_happen(kind: str, plan: Plan, own: list[Payment]) -> bool:
    """A check on the wrong plan is left out: nothing but its paper shows whose it was."""
    stayed = [payment for payment in own if not payment.returned]
    is_over = plan.ended is not None and plan.ended < END - timedelta(50)
    is_automatic = plan.way in ("debit", "card")
    is_steady = len(own) > 3 and all(
        (p.amount - p.part, not p.returned) == (amount, True) and abs((p.day - day).days) < 3
        for p, (day, amount) in zip(own, plan.dues, strict=False)
    )
    return bool(stayed) and {
        "missed_return": len(stayed) < len(own),
        "wrong_plan": plan.way in ("card", "transfer"),
        "charged_twice": is_automatic
        and is_steady
        and len(own) >= len([d for d in plan.dues if d[0] < END]),
        "billed_after_end": is_over,
        "paid_after_end": is_over
        and is_automatic
        and is_steady
        and len(own) == len([d for d in plan.dues if d[0] <= plan.ended]),
    }.get(kind, True)


def _collected_in_error(
    kind: str, plan: Plan, own: list[Payment], number: int, system: System
) -> list[Payment]:
    """Money that really moved, and should not have."""
    if kind == "charged_twice":
        extra = [replace(p, number=number + at) for at, p in enumerate(own[-4:-1])]
    elif kind == "paid_after_end":
        day, amount = next(due for due in plan.dues if due[0] > plan.ended)
        extra = [Payment(plan, business_day(day), amount, 0, number)]
    else:
        return []
    system.mistakes.append(Mistake(kind, (plan.id,)))
    return extra


def _post(system: System, payment: Payment, kind: str, spared: list[Plan], rng: Random) -> None:
    plan, amount, day = payment.plan, payment.amount, payment.day
    more = {"part": payment.part, "reference": payment.reference, "way": plan.way}
    if kind == "missed_receipt":
        system.mistakes.append(Mistake(kind, (plan.id,), amount, day, "", _banked(payment), amount))
        return
    if kind == "wrong_plan":
        other = spared.pop(rng.randrange(len(spared)))
        row = system.post(other, day, amount, **more)
        system.mistakes.append(Mistake(kind, (plan.id, other.id), amount, day, row.id))
        return
    slip = rng.choice((-1, 1)) * rng.choice((900, 1800, 2700)) if kind == "wrong_amount" else 0
    slip = slip if amount + slip > payment.part else -slip
    row = system.post(plan, day, amount + slip, **more)
    if payment.returned and kind != "missed_return":
        back = more | {"part": -payment.part}
        system.post(plan, business_day(payment.returned, 1), -amount, kind="Reversal", **back)
    if kind == "posted_twice":
        row = system.post(plan, day, amount, **more)
    elif kind == "never_arrived":
        unreal = replace(payment, number=payment.number + 4000)
        day = business_day(min(day + timedelta(rng.randrange(5, 12)), _LAST_MISTAKE))
        row = system.post(plan, day, amount, **more | {"reference": unreal.reference})
    elif kind == "stale_total":
        system.paid_off_by[plan.id] = -(amount - payment.part)
    elif kind == "billed_after_end":
        system.still_billed.add(plan.id)
    if kind and kind not in ("charged_twice", "paid_after_end"):
        short = {"wrong_amount": -slip, "posted_twice": -amount, "never_arrived": -amount}.get(kind)
        banked = _banked(replace(payment, day=day)) if short else None
        size = abs(slip) or amount
        system.mistakes.append(Mistake(kind, (plan.id,), size, day, row.id, banked, short or 0))


def _banked(payment: Payment) -> date | None:
    return payment.batch and payment.batch[0]
