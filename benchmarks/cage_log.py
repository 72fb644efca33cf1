"""A year's cage log of 1,000,000 rows, swept with its patron list and drafts, to CSV."""

import csv
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.harness import ONE_PASS, Measurement, beside, dict_reader_pass, tieout

ROWS = 1_000_000
THRESHOLD = 1_000_000

_OPENING = datetime(2025, 1, 1, 6)
_YEAR = timedelta(days=365)
_TYPES = {
    "chip_purchase_cash": "cash_in",
    "front_money_deposit": "cash_in",
    "credit_instrument_payment": "cash_in",
    "chip_redemption_cash": "cash_out",
    "ticket_redemption_cash": "cash_out",
    "front_money_withdrawal": "cash_out",
}

Cash = Counter[tuple[str, date, str]]


class Shape(NamedTuple):
    name: str
    rows_a_patron: int = 25
    stamp: str = "%Y-%m-%d %H:%M:%S"
    large_visits: float = 0.1
    """The share of visits whose rows run up to $9,000, and not $1,500."""
    at_most: int = 4


SHAPES = (
    Shape("ISO times"),
    Shape("US times, five rows a patron", 5, "%m/%d/%Y %I:%M:%S %p", at_most=15),
    # No casino reports this often. It shows what each result costs.
    Shape("only large visits", large_visits=1.0, at_most=10),
)


def measure(scale: float = 1.0) -> list[Measurement]:
    return [_measure(int(ROWS * scale), shape) for shape in SHAPES]


def _measure(rows: int, shape: Shape) -> Measurement:
    with TemporaryDirectory() as name:
        folder = Path(name)
        inputs, expected = write_casino(folder, rows, shape)
        output = folder / "results.csv"
        command = tieout("check", *inputs, "--as-at", "2026-01-05", "-o", output)
        usage, baseline = beside(lambda: dict_reader_pass(inputs[0]), command)
        with output.open(newline="", encoding="utf-8-sig") as stream:
            found = Counter(result["kind"] for result in csv.DictReader(stream))
    if found != expected:
        raise RuntimeError(f"The sweep gave {dict(found)} and not {dict(expected)}")
    work = f"a cage log of {rows:,} rows, {shape.name} ({found.total():,} results)"
    return Measurement(
        work, usage.seconds, ONE_PASS, baseline, shape.at_most, usage.megabytes, 1024
    )


def write_casino(folder: Path, rows: int, shape: Shape) -> tuple[list[Path], Counter[str]]:
    """The three files, and how many results of each kind they must give."""
    patrons = max(rows // shape.rows_a_patron, 1)
    cash: Cash = Counter()
    log = _write(
        folder / "cage-log.csv",
        "transaction_id,timestamp,patron_id,type,amount,tender,voided",
        _log_rows(rows, patrons, shape, cash),
    )
    due = [key for key, cents in cash.items() if cents > THRESHOLD]
    drafted = [key for position, key in enumerate(due) if position % 4]
    drafts = _write(
        folder / "drafts.csv",
        "filing_id,patron_id,gaming_day,cash_in,cash_out",
        (_draft_row(number, *key, cash[key]) for number, key in enumerate(drafted)),
    )
    people = _write(
        folder / "patrons.csv",
        "patron_id,first_name,last_name,date_of_birth,id_number,tin,address,id_verified_on",
        map(_patron_row, range(patrons)),
    )
    missing = {(patron, day) for patron, day, _ in due[::4]}
    return [log, people, drafts], Counter(draft=len(drafted), patron_day=len(missing))


def _write(path: Path, headings: str, rows: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(f"{line}\n" for lines in ([headings], rows) for line in lines)
    return path


def _log_rows(rows: int, patrons: int, shape: Shape, cash: Cash) -> Iterator[str]:
    """Visits of one to four rows. About one large visit in four passes the threshold."""
    chance, types, number = random.Random(31), list(_TYPES), 0
    while number < rows:
        patron = f"P{chance.randrange(patrons):07}"
        arrival = _OPENING + _YEAR * (number / rows)
        most = 900_000 if chance.random() < shape.large_visits else 150_000
        for _ in range(min(chance.randint(1, 4), rows - number)):
            number += 1
            at = (arrival + timedelta(minutes=chance.randrange(240))).replace(microsecond=0)
            kind, cents = chance.choice(types), chance.randrange(2_000, most)
            tender = "cash" if chance.random() < 0.9 else "check"
            voided = "yes" if chance.random() < 0.01 else "no"
            if (tender, voided) == ("cash", "no"):
                cash[patron, (at - timedelta(hours=6)).date(), _TYPES[kind]] += cents
            when = at.strftime(shape.stamp)
            yield f"T{number:08},{when},{patron},{kind},{_dollars(cents)},{tender},{voided}"


def _patron_row(number: int) -> str:
    born = date(1945, 1, 1) + timedelta(days=number * 37 % 20_000)
    document, tin = f"D{7_000_003 + number * 7}", 900_000_017 + number * 13
    return f"P{number:07},Sam,Example{number},{born},{document},{tin},{number} Main St,2025-01-01"


def _draft_row(number: int, patron: str, day: date, direction: str, cents: int) -> str:
    # One draft in ten is short, so that causes are inferred too.
    total = _dollars(cents - 5_000 * (number % 10 == 0))
    return f"CTR-{number},{patron},{day},{f'{total},' if direction == 'cash_in' else f',{total}'}"


def _dollars(cents: int) -> str:
    return f"{cents // 100}.{cents % 100:02}"
