"""Each department's system, with headings, codes and a layout that are drawn for the month."""

import csv
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, timedelta
from itertools import count, groupby
from pathlib import Path
from random import Random
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tools.casino.floor import ACTS, FIRST_DAY, Event, Month, Person

_TYPES = {
    "buy_in": ("Buy-In", "CASH BUY IN", "Table Buy-in", "Chip Buy"),
    "marker": ("Marker Issue", "MARKER ISSUED", "Credit Draw"),
    "chip_sale": ("Chip Purchase", "Chip Sale", "CHIPS SOLD"),
    "redemption": ("Chip Redemption", "Chips Cashed", "Redeem Chips"),
    "ticket": ("Ticket Redemption", "TITO Redeemed", "Voucher Cashout"),
    "marker_payment": ("Marker Payment", "Marker Redemption", "Payment on Marker"),
    "deposit": ("Front Money Deposit", "FM Deposit", "Safekeeping In"),
    "withdrawal": ("Front Money Withdrawal", "FM W/D", "Safekeeping Out"),
    "jackpot": ("Slot Jackpot", "Slot Hand Pay", "Jackpot - Slot"),
    "hotel": ("Hotel Deposit", "Room Folio Payment"),
    "bet": ("Wager", "Bet Placed", "Sports Bet"),
    "win": ("Payout", "Winning Ticket", "Bet Paid"),
}
_TENDERS = (
    {"cash": "Cash", "check": "Check", "wire": "Wire", "chips": "Chips", "card": "Debit Card"},
    {"cash": "CURRENCY", "check": "CHK", "wire": "WIRE", "chips": "CHIPS", "card": "CARD"},
)
_HEADINGS = {
    "id": ("Txn No.", "Transaction ID", "Doc #", "Slip Number"),
    "stamp": ("Date/Time", "Timestamp", "Trans Date Time", "Posted"),
    "day": ("Gaming Date", "Business Day", "Audit Date"),
    "card": ("Player ID", "Patron #", "Rewards Number", "Club Card", "Account No"),
    "name": ("Patron Name", "Guest", "Player Name"),
    "looks": ("Patron Description", "Physical Description", "Appearance"),
    "runner": ("Agent Player ID", "Runner Card", "Conducted By"),
    "type": ("Type", "Activity", "Trans Type", "Transaction Description"),
    "tender": ("Tender", "Payment Method", "Instrument"),
    "amount": ("Amount", "Amt", "Trans Amount"),
    "void": ("Voided", "Void?", "Is Void"),
    "reverses": ("Reverses", "Original Txn", "Reversal Of"),
    "clerk": ("Cashier", "Employee ID", "Entered By"),
}
_STAMPS = ("%Y-%m-%d %H:%M:%S", "%m/%d/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d-%b-%Y %H:%M")
_LAYOUTS = {
    "cage": ("plain", "signed", "tender columns", "direction"),
    "pit": ("plain", "no tender", "by table"),
    "book": ("plain", "signed", "direction"),
}
_VOIDS = ("flag", "flag and offset", "negative row", "pointer")


class Entry(NamedTuple):
    """A row of a log. An offset has the event that it takes back, and that row's id."""

    id: str
    at: datetime
    event: Event
    offsets: str = ""


class Department:
    def __init__(self, name: str, month: Month, chance: Random) -> None:
        self._name, self._month, self._chance = name, month, chance
        self._layout, self._voids = chance.choice(_LAYOUTS[name]), chance.choice(_VOIDS)
        self._types = {act: chance.choice(names) for act, names in _TYPES.items()}
        self._headings = {role: chance.choice(names) for role, names in _HEADINGS.items()}
        self._tenders, self._stamp = chance.choice(_TENDERS), chance.choice(_STAMPS)
        self._is_utc = name == "book" and chance.random() < 0.6
        self._has_day, self._has_dollars = chance.random() < 0.4, chance.random() < 0.5
        self._has_ids = self._voids == "pointer" or chance.random() < 0.7

    def write(self, folder: Path) -> None:
        """One export of the month, or one a week with the last day of the week before."""
        entries = sorted(self._entries(), key=lambda entry: entry.at)
        rows = [(entry, self._row(entry)) for entry in entries]
        is_weekly = self._chance.random() < 0.4
        for week in range(5) if is_weekly else [0]:
            first = FIRST_DAY + timedelta(7 * week - 1)
            last = first + timedelta(8) if is_weekly else date.max
            own = [row for entry, row in rows if first <= entry.at.date() <= last]
            write_table(folder / f"{self._name}-{week + 1}.csv", self._laid_out(own))

    def _entries(self) -> Iterator[Entry]:
        ids = (f"{self._name[0].upper()}{number}" for number in count(7001))
        for event in (e for e in self._month.events if ACTS[e.act][0] == self._name):
            entry = Entry(next(ids), event.at, event)
            yield entry
            if event.undone_at and self._voids != "flag":
                yield Entry(id=next(ids), at=event.undone_at, event=event, offsets=entry.id)

    def _row(self, entry: Entry) -> dict[str, str]:
        event, heading, chance = entry.event, self._headings, self._chance
        row = {heading["id"]: entry.id} if self._has_ids else {}
        if self._has_day:
            day = (entry.at - timedelta(hours=self._month.start_hour)).date()
            row[heading["day"]] = f"{day:%m/%d/%Y}"
        if self._is_utc:
            at = entry.at.replace(tzinfo=ZoneInfo(self._month.zone)).astimezone(UTC)
            row[f"{heading['stamp']} (UTC)"] = at.strftime(self._stamp)
        else:
            row[heading["stamp"]] = entry.at.strftime(self._stamp)
        row |= self._who(event)
        row[heading["type"]] = self._types[event.act]
        row |= self._money(event, -1 if entry.offsets else 1)
        if "flag" in self._voids:
            row[heading["void"]] = "Y" if event.undone_at and not entry.offsets else "N"
        if self._voids == "pointer":
            row[heading["reverses"]] = entry.offsets
        if self._name == "pit":
            row["Table"] = f"BJ-{1 + event.at.hour % 4}"
        return row | {heading["clerk"]: f"E{chance.randint(100, 112)}"}

    def _who(self, event: Event) -> dict[str, str]:
        person, heading = event.person, self._headings
        card = person.cards[event.at.minute % len(person.cards)] if person.cards else ""
        row = {heading["card"]: (self._name == "cage" and person.account) or card}
        if self._name == "book":
            return row | {heading["runner"]: event.runner.cards[0] if event.runner else ""}
        row[heading["name"]] = self._month.written_name(person) if person.first else ""
        if self._name == "pit":
            noted = [look for look in person.looks if not look[0].isdigit() or event.at.minute % 5]
            row[heading["looks"]] = ", ".join(noted)
        return row

    def _money(self, event: Event, sign: int) -> dict[str, str]:
        heading, way = (
            self._headings,
            ACTS[event.act][1] or ("in" if event.act == "hotel" else "out"),
        )
        cents = event.cents * sign * (-1 if self._layout == "signed" and way == "out" else 1)
        amount = dollars(cents, fancy=self._has_dollars)
        if self._layout == "tender columns":
            parts = {t.title(): amount * (t == event.tender) for t in ("cash", "check", "wire")}
            return parts | {"Total": amount}
        row = {"In/Out": way.upper()} if self._layout == "direction" else {}
        if self._layout != "no tender":
            row[heading["tender"]] = self._tenders[event.tender]
        return row | {heading["amount"]: amount}

    def _laid_out(self, rows: list[dict[str, str]]) -> Iterator[list[str]]:
        by_table = self._layout == "by table"
        headings = [name for name in rows[0] if not (by_table and name == "Table")] if rows else []
        if self._has_dollars:
            yield from ([f"Larkspur Casino - {self._name.title()} Activity"], [])
        yield headings
        table: Callable[[dict[str, str]], str] = lambda row: row["Table"] if by_table else ""  # noqa: E731
        for name, own in groupby(sorted(rows, key=table), table):
            if by_table:
                yield [f"Table: {name}"]
            yield from ([row[heading] for heading in headings] for row in own)


def write_patrons(month: Month, folder: Path, chance: Random) -> None:
    """A second card has the first one's SSN, and sometimes little else."""
    rows = [["Player ID", "Credit Account", "Last Name", "First Name", "DOB", "SSN", "DL Number"]]
    for number, person in enumerate(month.carded):
        born = f"{date(1945, 1, 13) + timedelta(number * 131):%m/%d/%Y}"
        ssn, licence = (
            f"{310 + number}-{41 + number % 50}-{2203 + number * 37}",
            f"K{4410927 + number * 911}",
        )
        for card in person.cards:
            is_bare = card != person.cards[0] and chance.random() < 0.4
            known = ("", ssn, "") if is_bare else (born, ssn, licence)
            rows.append([card, person.account, person.last, person.first, *known])
    write_table(folder / "patrons.csv", iter(rows))


class Filed(NamedTuple):
    """A report in the register, and the status that a careful reviewer would give it."""

    key: tuple[Person, date, str]
    wanted: str


def write_register(month: Month, folder: Path, chance: Random) -> dict[str, Filed]:
    """Compliance reports most carded patrons' days, and not always well. By the report's id."""
    is_by_name, filed = chance.random() < 0.4, {}
    date_filed = chance.choice(("Date Filed", "E-File Date", "Submitted"))
    who = "Subject Name" if is_by_name else "Player ID"
    rows = [["CTR No", who, "Gaming Date", "Cash In", "Cash Out", date_filed, "Status"]]
    for key, cents in month.reportable().items():
        person, day, way = key
        if not person.cards or chance.random() < 0.25:
            continue
        short = cents - 20_000 if cents > 1_030_000 else cents + 20_000
        versions = chance.choice(
            (
                *[[(cents, 6, "Accepted", "clear")]] * 6,
                [(cents, 19, "Accepted", "attention")],
                [(cents, 6, "Rejected", "attention")],
                [(short, 6, "Accepted", "attention")],
                [(cents, 6, "Rejected", "clear"), (cents, 9, "Accepted", "clear")],
                [(short, 6, "Accepted", "clear"), (cents, 24, "Amendment", "clear")],
            )
        )
        for amount, days, status, wanted in versions:
            name, whole = f"CTR-{len(filed) + 101}", str(-(-amount // 100))
            filed[name] = Filed(key, wanted)
            patron = f"{person.last}, {person.first}" if is_by_name else person.cards[0]
            totals = (whole, "") if way == "in" else ("", whole)
            dates = (f"{each:%m/%d/%Y}" for each in (day, day + timedelta(days)))
            rows.append([name, patron, next(dates), *totals, next(dates), status])
    write_table(folder / "register.csv", iter(rows))
    return filed


def dollars(cents: int, *, fancy: bool) -> str:
    if not fancy:
        return f"{'-' * (cents < 0)}{abs(cents) // 100}.{abs(cents) % 100:02}"
    figure = f"${abs(cents) // 100:,}.{abs(cents) % 100:02}"
    return f"({figure})" if cents < 0 else figure


def write_table(path: Path, rows: Iterator[list[str]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows(rows)
