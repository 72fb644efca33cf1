"""Who came, what they did with their money, and which days the law makes reportable."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from random import Random

THRESHOLD = 1_000_000
FIRST_DAY, DAYS = date(2026, 10, 12), 30  # the clocks go back on 1 November

_FIRST_NAMES = """
Alma Boris Carmen Dmitri Edith Farid Greta Hugo Imani Jorge Keiko Lionel Mirela Nadia Osvaldo
Priya Quentin Rosalind Soren Thandi Ulrich Vesna Wendell Ximena Yusuf Zelda"""
_LAST_NAMES = """
Achebe Bellweather Castellano Drummond Eriksen Fairbanks Gutierrez Hollis Ishikawa Jablonski
Kowalczyk Lindgren Montague Nakamura Oyelaran Pemberton Quintero Rasmussen Szabo Thackeray
Underhill Valdivia Whitlock Yamamoto Zielinski"""
_NICKNAMES = {"Robert": "Bob", "Margaret": "Peggy", "William": "Bill", "Elizabeth": "Liz"}
_COLOURS = ("red", "blue", "green", "black", "white", "brown", "grey")
_CLOTHES = ("cap", "jacket", "hoodie", "shirt", "scarf", "sweater")
_MARKS = ("glasses", "ponytail", "cane", "tattoo", "gold watch", "earrings", "limp")

# What is done: the department, which way cash goes, and the tenders with their weights.
ACTS = {
    "buy_in": ("pit", "in", {"cash": 1}),
    "marker": ("pit", "out", {"chips": 1}),
    "chip_sale": ("cage", "in", {"cash": 5, "check": 1}),
    "redemption": ("cage", "out", {"cash": 4, "check": 1}),
    "ticket": ("cage", "out", {"cash": 1}),
    "marker_payment": ("cage", "in", {"cash": 2, "check": 1, "wire": 1}),
    "deposit": ("cage", "in", {"cash": 2, "wire": 2}),
    "withdrawal": ("cage", "out", {"cash": 3, "check": 1}),
    "jackpot": ("cage", None, {"cash": 1}),
    "hotel": ("cage", None, {"cash": 1}),
    "bet": ("book", "in", {"cash": 6, "card": 1}),
    "win": ("book", "out", {"cash": 5, "check": 1}),
}
_HABITS = (
    {"buy_in": 6, "redemption": 3, "marker": 1, "marker_payment": 1, "chip_sale": 1},
    {"bet": 5, "win": 3, "buy_in": 1},
    {"ticket": 4, "jackpot": 1, "deposit": 1, "withdrawal": 1, "hotel": 1, "buy_in": 2},
)


@dataclass(eq=False)
class Person:
    """With no card and no name, the floor knows them only by `looks`."""

    first: str = ""
    last: str = ""
    cards: list[str] = field(default_factory=list)
    account: str = ""
    """Their number at the cage, where that is not their card."""
    looks: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Event:
    at: datetime
    day: date
    person: Person
    act: str
    tender: str
    cents: int
    runner: Person | None = None
    undone_at: datetime | None = None
    """When a clerk took it back. Such an entry was a mistake, and no cash moved."""


class Month:
    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self.zone = chance.choice(("America/Los_Angeles", "America/Chicago", "America/New_York"))
        self.start_hour = chance.choice((3, 4, 6, 6, 7, 8))
        surnames = _LAST_NAMES.split()
        names = chance.sample([(f, n) for f in _FIRST_NAMES.split() for n in surnames], 150)
        cards = map(str, chance.sample(range(200_000, 990_000), 300))
        self.carded = [Person(*name, [next(cards)]) for name in names[:135]]
        for person in self.carded[:6]:
            person.cards.append(next(cards))
        for person in self.carded[6:40]:
            person.account = f"CR{next(cards)}"
        self._named = [Person(*name) for name in names[135:]]
        self._named += [Person(first, chance.choice(surnames)) for first in _NICKNAMES]
        self.events: list[Event] = []
        for offset in range(DAYS):
            self._play(FIRST_DAY + timedelta(offset))
        self.events.sort(key=lambda event: event.at)

    def reportable(self) -> dict[tuple[Person, date, str], int]:
        """Currency by or for one known person, in one direction and one gaming day."""
        cash: Counter[tuple[Person, date, str]] = Counter()
        for event in self.events:
            way = ACTS[event.act][1]
            if way and event.tender == "cash" and not event.undone_at:
                for person in filter(None, (event.person, event.runner)):
                    cash[person, event.day, way] += event.cents
        return {key: cents for key, cents in cash.items() if cents > THRESHOLD}

    def written_name(self, person: Person) -> str:
        """As one clerk or another would write it."""
        first, last = person.first, person.last
        if first in _NICKNAMES and self._chance.random() < 0.3:
            first = _NICKNAMES[first]
        return self._chance.choice((*[f"{first} {last}"] * 3, f"{last}, {first}".upper()))

    def _play(self, day: date) -> None:
        chance = self._chance
        strangers = [self._stranger() for _ in range(chance.randint(0, 3))]
        regulars = chance.sample(self.carded, chance.randint(7, 11))
        runner = chance.choice(
            [person for person in self.carded[-3:] if person not in regulars] or [None]
        )
        for person in regulars:
            self._visit(day, person, chance.choice(_HABITS), runner)
        for person in chance.sample(self._named, chance.randint(0, 2)):
            self._visit(day, person, {"buy_in": 3, "redemption": 1})
        for person in strangers:
            self._visit(day, person, {"buy_in": 1})
        for _ in range(chance.randint(0, 3)):
            self._act(day, chance.randrange(24 * 60), Person(), "buy_in")

    def _stranger(self) -> Person:
        chance = self._chance
        sex, age = chance.choice(("male", "female")), f"{chance.randint(2, 7)}0s"
        worn = f"{chance.choice(_COLOURS)} {chance.choice(_CLOTHES)}"
        return Person(looks=[sex, age, worn, chance.choice(_MARKS)])

    def _visit(
        self, day: date, person: Person, habits: dict[str, int], runner: Person | None = None
    ) -> None:
        chance = self._chance
        minutes = chance.sample(range(0, 24 * 60, 7), chance.choice((1, 1, 2, 2, 3, 3, 4, 5)))
        for minute in minutes:
            [act] = chance.choices(list(habits), list(habits.values()))
            event = self._act(day, minute, person, act)
            if act == "bet" and runner and chance.random() < 0.25:
                event.runner = runner
            if chance.random() < 0.04 and (person.cards or person.first):
                self._mistake(event)

    def _act(self, day: date, minute: int, person: Person, act: str) -> Event:
        chance, tenders = self._chance, ACTS[act][2]
        opens = datetime(day.year, day.month, day.day, self.start_hour)
        at = opens + timedelta(minutes=minute, seconds=chance.randrange(60))
        is_large = person.cards and chance.random() < 0.05
        cents = 10_000 * (chance.randint(90, 250) if is_large else chance.randint(10, 62))
        cents += chance.randrange(100) * (act in ("ticket", "win"))
        [tender] = chance.choices(list(tenders), list(tenders.values()))
        self.events.append(
            Event(at=at, day=day, person=person, act=act, tender=tender, cents=cents)
        )
        return self.events[-1]

    def _mistake(self, right: Event) -> None:
        """The amount is keyed wrongly first. It is taken back at once, or by audit the next day."""
        chance, at = self._chance, right.at - timedelta(seconds=right.at.second)
        later = chance.choice((timedelta(seconds=59), timedelta(hours=chance.randint(25, 40))))
        cents = chance.choice((right.cents * 10, right.cents + 90_000, 1_250_000))
        wrong = Event(
            at=at,
            day=right.day,
            person=right.person,
            act=right.act,
            tender=right.tender,
            cents=cents,
            runner=right.runner,
        )
        wrong.undone_at = at + later
        self.events.append(wrong)
