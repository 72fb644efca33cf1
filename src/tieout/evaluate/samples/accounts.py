"""Invented payment plans: what happened on each, and the key that follows from it."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count as count_from
from typing import NamedTuple

from tieout.core.dates import add_months
from tieout.core.serial import Json
from tieout.evaluate.samples.dice import Dice
from tieout.evaluate.samples.ledger import (
    DOWN,
    POSTED,
    SampleAmendment,
    SampleInstalment,
    SampleReceipt,
    SampleTerms,
    TrueStanding,
    cited,
    first_unpaid,
    standing,
)
from tieout.evaluate.samples.parts import money, notes
from tieout.intake.dates import MONTH_NAMES

MIX = {
    "lost": 10,
    "doubled": 4,
    "part_refund": 2,
    "decoy": 12,
    "amended": 8,
    "refused": 6,
    "action": 6,
    "misapplied": 6,
    "plain": 6,
}

_METHODS = ("card", "transfer", "direct debit", "cheque")


class SampleAccount(NamedTuple):
    """An invented account. `family` names what was made to happen on it."""

    number: int
    family: str
    terms: SampleTerms
    as_at: date
    amendment: SampleAmendment | None
    entries: list[SampleReceipt]
    notes: list[str]

    @property
    def id(self) -> str:
        return f"PLN-{self.number:04}"

    @property
    def system(self) -> TrueStanding:
        """What a system that reads no notes would show."""
        booked = sum(entry.booked for entry in self.entries)
        return standing(self.terms, self.terms.schedule(), booked, self.as_at)

    @property
    def fields(self) -> Json:
        schedule = self.terms.schedule(self.amendment)
        true = standing(self.terms, schedule, sum(e.kept for e in self.entries), self.as_at)
        return {
            "paid_to_date": money(true.paid),
            "arrears": money(true.arrears),
            "days_past_due": true.days_past_due,
            "verdict": true.verdict,
            "next_due_amount": true.next_due and money(true.next_due.amount),
            "next_due_date": true.next_due and str(true.next_due.due),
            "amendment": self.amendment
            and {
                "effective_date": str(self.amendment.effective),
                "instalments": self.amendment.instalments,
                "instalment_amount": money(self.amendment.amount),
            },
            "cites": cited(schedule, self.entries),
        }


def invent_accounts(dice: Dice, count: int) -> list[SampleAccount]:
    serials = count_from(5001)
    families = dice.families(MIX, count)
    return [_account(dice, number, family, serials) for number, family in enumerate(families, 1)]


def _account(dice: Dice, number: int, family: str, serials: Iterator[int]) -> SampleAccount:
    terms = _terms(dice)
    fallen_due = dice.between(3, terms.instalments - 2)
    as_at = dice.day(terms.due(fallen_due), terms.due(fallen_due + 1) - timedelta(1))
    variation = _variation(dice, terms, dice.between(2, fallen_due))
    amendment = variation if family == "amended" else None
    schedule = terms.schedule(amendment)
    paid_items = max(3, 1 + fallen_due + dice.pick((-3, -2, -1, -1, 0, 0, 0, 0, 1)))
    entries = _payments(dice, schedule[:paid_items], as_at, serials)
    other_plan = f"PLN-{number + 7000:04}"
    entries = _with_receipt_note(dice, family, entries, other_plan, serials)
    entries = _applied(schedule, _with_bait(dice, terms, entries, as_at, serials))
    if family == "misapplied":
        entries = _with_last_two_swapped(entries)
    kinds = [family] if family in ("amended", "refused", "action") else []
    kinds += ["harmless"] * dice.chance(0.4)
    figures = {
        "count": variation.instalments,
        "amount": money(variation.amount),
        "date": _written(dice, variation.effective),
        "asked": _written(dice, variation.effective - timedelta(dice.between(9, 20))),
        "old": money(terms.instalment),
        "plan": other_plan,
    }
    written = [dice.deal(notes("account")[kind]).format(**figures) for kind in dice.shuffled(kinds)]
    return SampleAccount(
        number=number,
        family=family,
        terms=terms,
        as_at=as_at,
        amendment=amendment,
        entries=entries,
        notes=written,
    )


def _terms(dice: Dice) -> SampleTerms:
    total, instalments = dice.between(90_000, 780_000), dice.between(6, 12)
    down = total // 1000 * 100
    down_due = dice.day(date(2026, 1, 5), date(2026, 2, 20))
    month_end = dice.chance(0.2)
    return SampleTerms(
        total=total,
        down=down,
        down_due=down_due,
        instalments=instalments,
        cadence="monthly" if month_end else dice.pick(("monthly", "fortnightly", "weekly")),
        first_due=date(2026, 3, 31) if month_end else add_months(down_due, 1),
        grace_days=dice.pick((3, 5, 10)),
        late_fee=dice.pick((1200, 2000, 3000)),
        lapse_threshold=(total - down) // instalments * 2,
        cure_days=dice.pick((14, 21, 30)),
    )


def _variation(dice: Dice, terms: SampleTerms, first_replaced: int) -> SampleAmendment:
    """Other terms for the rest of a plan, for a note to grant or refuse."""
    left = terms.instalments - first_replaced + 1
    instalments = left + dice.between(2, 6)
    amount = terms.instalment * left // instalments // 50 * 50
    effective = terms.due(first_replaced) - timedelta(dice.pick((0, 0, 3)))
    return SampleAmendment(effective, instalments, amount)


def _payments(
    dice: Dice, items: list[SampleInstalment], as_at: date, serials: Iterator[int]
) -> list[SampleReceipt]:
    entries = [
        SampleReceipt(
            f"RCP-{next(serials)}",
            min(as_at, item.due + timedelta(dice.between(-3, 2))),
            item.amount,
            dice.pick(_METHODS),
            memo="deposit" if item.label == DOWN else "plan payment",
        )
        for item in items
    ]
    if dice.chance(0.15):
        entries[-1] = entries[-1]._replace(amount=entries[-1].amount - dice.between(1, 1500))
    return entries


def _with_receipt_note(
    dice: Dice, family: str, entries: list[SampleReceipt], other_plan: str, serials: Iterator[int]
) -> list[SampleReceipt]:
    kind = family if family in notes("receipt") else "harmless"
    if kind == "harmless" and not dice.chance(0.3):
        return entries
    at = dice.between(1, len(entries) - 1)
    original = entries[at]
    entry = original._replace(id=f"RCP-{next(serials)}") if kind == "doubled" else original
    part = entry.amount * dice.between(15, 45) // 10_000 * 100
    note = dice.deal(notes("receipt")[kind]).format(
        this=entry.id,
        other=original.id,
        plan=other_plan,
        amount=money(entry.amount),
        part=money(part),
        date=_written(dice, entry.received),
    )
    lost = {"lost": entry.amount, "doubled": entry.amount, "part_refund": part}.get(kind, 0)
    before = entries[: at + 1] if kind == "doubled" else entries[:at]
    return [*before, entry._replace(note=note, lost=lost), *entries[at + 1 :]]


def _with_bait(
    dice: Dice,
    terms: SampleTerms,
    entries: list[SampleReceipt],
    as_at: date,
    serials: Iterator[int],
) -> list[SampleReceipt]:
    """Adds rows that are not money, and that the ledger itself marks so."""
    if dice.chance(0.2):
        returned = entries[1]._replace(id=f"RCP-{next(serials)}", status="RETURNED")
        entries = [entries[0], returned._replace(note="", lost=0), *entries[1:]]
    if dice.chance(0.2):
        fee = SampleReceipt(f"FEE-{next(serials)}", as_at, terms.late_fee, "system", "ASSESSED")
        entries = [*entries, fee._replace(memo="late fee")]
    return entries


def _applied(schedule: list[SampleInstalment], entries: list[SampleReceipt]) -> list[SampleReceipt]:
    """Fills in `applied to` as a system would that takes every posted row for money."""
    applied = []
    booked = 0
    for entry in entries:
        item = first_unpaid(schedule, booked)
        applied.append(entry._replace(applied_to=item.label) if item and entry.booked else entry)
        booked += entry.booked
    return applied


def _with_last_two_swapped(entries: list[SampleReceipt]) -> list[SampleReceipt]:
    *_, first, second = (entry for entry in entries if entry.status == POSTED)
    swapped = {first.id: second.applied_to, second.id: first.applied_to}
    return [e._replace(applied_to=swapped.get(e.id, e.applied_to)) for e in entries]


def _written(dice: Dice, day: date) -> str:
    # Not strftime, whose month names follow the machine's language.
    month = MONTH_NAMES[day.month - 1].title()
    return dice.pick((str(day), f"{day.day} {month} {day.year}", f"{month} {day.day}, {day.year}"))
