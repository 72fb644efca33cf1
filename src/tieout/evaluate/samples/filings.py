"""Invented gaming days: a patron's cash, and a draft with known defects planted in it."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import count as count_from
from typing import NamedTuple

from tieout.evaluate.samples.dice import Dice
from tieout.evaluate.samples.parts import FullName, person, street

# A family names what was planted. A linked record that the draft includes is no defect.
MIX = {
    "clean": 14,
    "clean+linked": 4,
    "missed": 5,
    "window": 5,
    "split": 5,
    "miscode": 4,
    "under": 4,
    "gap": 3,
    "stale": 3,
    "unknown": 3,
    "missed+gap": 2,
    "split+miscode": 1,
    "window+split": 1,
    "under+gap": 1,
    "window+stale": 1,
}
CASH = {
    "cash_in": ("chip_purchase_cash", "credit_instrument_payment", "front_money_deposit"),
    "cash_out": ("chip_redemption_cash", "credit_instrument_issue", "front_money_withdrawal"),
}
NOT_CASH = {"cash_in": ("wire_received", "promotional_credit"), "cash_out": ("wire_sent",)}

_OPPOSITE = {"cash_in": "cash_out", "cash_out": "cash_in"}
_BAIT = ("before_the_day", "after_the_day", "other_direction", "not_cash", "near_match")
_DAY = 24 * 60
_OLDEST_IDENTIFICATION = 400
_RECOMPUTE = {
    "unknown": "insufficient_information",
    "under": "threshold_not_crossed",
    "window": "window_misapplied",
    "split": "identity_split",
    "missed": "missed_aggregation",
}
_CORRECT_IN_PLACE = {
    "gap": "identification_gap",
    "stale": "identification_gap",
    "miscode": "type_miscode",
}


class House(NamedTuple):
    """The casino and period that days are invented for. Amounts are cents, in steps of `step`."""

    threshold: int
    step: int
    first_day: date
    last_day: date


class SamplePatron(NamedTuple):
    """An invented patron, with the ID that the casino holds."""

    id: str
    name: FullName
    born: date
    street: str
    reference: str
    captured: date


class CageRow(NamedTuple):
    """One invented transaction, in cents."""

    id: str
    at: datetime
    patron: str
    code: str
    amount: int


class Filing(NamedTuple):
    """An invented draft with its log. `family` names the defects that were planted in it."""

    number: int
    family: str
    day: date
    direction: str
    patron: SamplePatron
    linked: SamplePatron | None
    """A second record of the same patron."""
    near_match: SamplePatron | None
    """A stranger who shares the patron's birthday."""
    qualifying: list[CageRow]
    """The entries that a right draft would include."""
    log: list[CageRow]
    drafted: list[CageRow]

    def has(self, planted: str) -> bool:
        return planted in self.family.split("+")

    @property
    def uncaptured(self) -> CageRow | None:
        """The entry whose amount the log lacks."""
        return self.qualifying[-1] if self.has("unknown") else None

    @property
    def total(self) -> int | None:
        return None if self.uncaptured else sum(entry.amount for entry in self.qualifying)

    @property
    def needs_recompute(self) -> bool:
        return any(map(self.has, _RECOMPUTE))

    @property
    def defects(self) -> list[str]:
        """The first defect that changes the figures, then those that are corrected in place."""
        first = [defect for planted, defect in _RECOMPUTE.items() if self.has(planted)][:1]
        if self.has("unknown") or self.has("under"):
            return first
        return first + [defect for name, defect in _CORRECT_IN_PLACE.items() if self.has(name)]


class _Log:
    """Writes one day's entries. Minutes count from the start of the gaming day, at 06:00."""

    def __init__(
        self, dice: Dice, house: House, day: date, direction: str, serials: Iterator[int]
    ) -> None:
        self.dice, self.house, self.direction = dice, house, direction
        self.entries: list[CageRow] = []
        self._opens = datetime.combine(day, time(6))
        self._serials = serials

    def amount(self, least_percent: int, most_percent: int) -> int:
        steps = self.house.threshold // self.house.step
        chosen = self.dice.between(steps * least_percent // 100, steps * most_percent // 100)
        return chosen * self.house.step

    def add(
        self, patron: SamplePatron, minute: int | None = None, code: str = "", amount: int = 0
    ) -> CageRow:
        minute = self.dice.between(30, 17 * 60) if minute is None else minute
        entry = CageRow(
            f"TXN-{next(self._serials)}",
            self._opens + timedelta(minutes=minute),
            patron.id,
            code or self.dice.pick(CASH[self.direction]),
            amount or self.amount(12, 33),
        )
        self.entries.append(entry)
        return entry


def invent_filings(dice: Dice, families: list[str], house: House) -> list[Filing]:
    serials = count_from(20_001)
    return [_filing(dice, n, family, house, serials) for n, family in enumerate(families, 1)]


def _filing(dice: Dice, number: int, family: str, house: House, serials: Iterator[int]) -> Filing:
    planted = set(family.split("+"))
    day, direction = dice.day(house.first_day, house.last_day), dice.pick(list(CASH))
    patron = _patron(dice, number, day, stale="stale" in planted)
    linked = patron._replace(id=f"PR-L{number:04}") if planted & {"linked", "split"} else None
    log = _Log(dice, house, day, direction, serials)
    drafted = _own_entries(log, patron, under="under" in planted)
    if "missed" in planted:
        log.add(patron)
    if linked:
        entry = log.add(linked)
        drafted += [] if "split" in planted else [entry]
    if "window" in planted:
        log.add(patron, dice.between(18 * 60, _DAY - 1), amount=log.amount(34, 45))
    qualifying = list(log.entries)
    if "window" in planted:
        drafted.append(log.add(patron, -dice.between(1, 6 * 60)))
        drafted = [entry for entry in drafted if entry.at.date() == day]
    if "miscode" in planted:
        wrong = dice.pick([code for code in CASH[direction] if code != drafted[0].code])
        drafted[0] = drafted[0]._replace(code=wrong)
    baits = dice.shuffled(_BAIT[1:] if "window" in planted else _BAIT)[: dice.between(1, 3)]
    near_match = _near_match(dice, number, patron) if "near_match" in baits else None
    for bait in baits:
        _add_bait(log, bait, patron, near_match)
    entries = sorted(log.entries, key=lambda entry: entry.at)
    return Filing(
        number=number,
        family=family,
        day=day,
        direction=direction,
        patron=patron,
        linked=linked,
        near_match=near_match,
        qualifying=qualifying,
        log=entries,
        drafted=drafted,
    )


def _patron(dice: Dice, number: int, day: date, *, stale: bool) -> SamplePatron:
    oldest = _OLDEST_IDENTIFICATION
    ages = (oldest + 1, dice.between(450, 900)) if stale else (oldest, dice.between(5, oldest))
    return SamplePatron(
        id=f"PR-A{number:04}",
        name=person(dice),
        born=dice.day(date(1948, 1, 1), date(2001, 12, 31)),
        street=street(dice),
        reference=f"K{dice.between(200, 899)}{number:04}",
        captured=day - timedelta(ages[dice.chance(0.7)]),
    )


def _near_match(dice: Dice, number: int, patron: SamplePatron) -> SamplePatron:
    """A stranger with the same birthday."""
    return patron._replace(
        id=f"PR-S{number:04}",
        name=person(dice),
        street=street(dice),
        reference=f"M{dice.between(200, 899)}{number:04}",
    )


def _own_entries(log: _Log, patron: SamplePatron, *, under: bool) -> list[CageRow]:
    """Adds three entries that together pass the threshold or, with `under`, do not.

    Some totals and times stand right at a limit.
    """
    dice, house = log.dice, log.house
    if under:
        total = dice.pick((house.threshold, log.amount(80, 99)))
    else:
        total = house.threshold + dice.pick((house.step, log.amount(5, 30), log.amount(5, 60)))
    amounts = [log.amount(25, 35), log.amount(25, 35)]
    amounts.append(total - sum(amounts))
    minutes = (0 if dice.chance(0.3) else None, None, _DAY - 1 if dice.chance(0.3) else None)
    return [log.add(patron, at, amount=amount) for at, amount in zip(minutes, amounts, strict=True)]


def _add_bait(log: _Log, bait: str, patron: SamplePatron, near_match: SamplePatron | None) -> None:
    """Adds an entry that looks as if it belonged on the draft, and does not."""
    dice = log.dice
    if bait == "before_the_day":
        log.add(patron, -dice.pick((1, dice.between(2, 300))))
    elif bait == "after_the_day":
        log.add(patron, _DAY + dice.pick((0, dice.between(1, 240))))
    elif bait == "other_direction":
        log.add(patron, code=dice.pick(CASH[_OPPOSITE[log.direction]]))
    elif bait == "not_cash":
        log.add(patron, code=dice.pick(NOT_CASH[log.direction]), amount=log.amount(40, 130))
    elif near_match:
        log.add(near_match)
