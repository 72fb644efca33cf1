"""An invented casino's cage log and patron list, with a batch of drafts, under `title-31`."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

from tieout.core.serial import Json
from tieout.evaluate.samples import filings
from tieout.evaluate.samples.ctr_xml import ctr_batch, subtotals, tin_of
from tieout.evaluate.samples.dice import Dice
from tieout.evaluate.samples.filings import (
    CASH,
    NOT_CASH,
    CageRow,
    Filing,
    House,
    SamplePatron,
    invent_filings,
)
from tieout.evaluate.samples.parts import Sample, csv_file, money

_HOUSE = House(
    threshold=1_000_000, step=25, first_day=date(2026, 9, 18), last_day=date(2026, 9, 27)
)
_AS_AT = date(2026, 9, 30)
_DAYS_TO_FILE = 15
# A report names neither its window nor its lines, so two causes of one difference cannot be
# told apart. In their place stand days that nobody drafted.
_MIX = {
    family: count
    for family, count in filings.MIX.items()
    if family not in ("window+split", "split+miscode")
} | {"unfiled": 4, "missed": 3}


def casino_tables(dice: Dice, count: int) -> Sample:
    days = invent_filings(dice, dice.families(_MIX, count), _HOUSE)
    drafts = [filing for filing in days if not filing.has("unfiled")]
    patrons = [p for f in days for p in (f.patron, f.linked, f.near_match) if p]
    documents = {
        "cage-log.csv": csv_file(sorted(_log(days), key=lambda row: str(row["timestamp"]))),
        "patrons.csv": csv_file([_patron_row(patron) for patron in patrons]),
    }
    if drafts:
        documents["drafts.xml"] = ctr_batch(drafts, _AS_AT)
    key = [_draft(filing, position) for position, filing in enumerate(drafts, 1)]
    key += [_unfiled(filing) for filing in days if filing.has("unfiled")]
    return Sample(documents, key, _AS_AT)


def _log(days: Sequence[Filing]) -> Iterator[dict[str, object]]:
    for filing in days:
        for entry in filing.log:
            yield _log_row(entry, "" if entry == filing.uncaptured else money(entry.amount))
    # Small change on the days before and after, so that the log covers every drafted day whole.
    for number, day in enumerate((_HOUSE.first_day - timedelta(2), _AS_AT), 1):
        at = datetime(day.year, day.month, day.day, 11, 20)
        entry = CageRow(f"TXN-{number}", at, days[0].patron.id, "chip_purchase_cash", 30_000)
        yield _log_row(entry, money(entry.amount))


def _log_row(entry: CageRow, amount: str) -> dict[str, object]:
    not_cash = any(entry.code in codes for codes in NOT_CASH.values())
    tender = "cash" if not not_cash else "wire" if entry.code.startswith("wire") else "chips"
    return {
        "transaction_id": entry.id,
        "timestamp": entry.at,
        "patron_id": entry.patron,
        "type": entry.code,
        "amount": amount,
        "tender": tender,
    }


def _patron_row(patron: SamplePatron) -> dict[str, object]:
    return {
        "patron_id": patron.id,
        "first_name": patron.name.first,
        "last_name": patron.name.last,
        "date_of_birth": patron.born,
        "id_number": patron.reference,
        "tin": tin_of(patron),
        "address": f"{patron.street}, Sparks, NV 89431",
        "id_verified_on": patron.captured,
    }


def _draft(filing: Filing, position: int) -> Json:
    fields = {
        "patron_record_id": filing.patron.id,
        "gaming_day": str(filing.day),
        "draft_direction": filing.direction,
        "draft_reported_total": money(sum(subtotals(filing).values()) * 100),
        "log_qualifying_total": filing.total and money(filing.total),
        "linked_record_id": filing.linked and filing.linked.id,
        "defects_found": filing.defects,
        "needs_recompute": filing.needs_recompute,
    }
    return {"key": f"drafts#{position}", "family": filing.family, "fields": fields}


def _unfiled(filing: Filing) -> Json:
    own = [entry for entry in filing.log if entry.patron == filing.patron.id]
    totals = {way: sum(e.amount for e in own if e.code in codes) for way, codes in CASH.items()}
    totals[filing.direction] = sum(entry.amount for entry in filing.qualifying)
    fields = {
        "patron_record_id": filing.patron.id,
        "gaming_day": str(filing.day),
        **{way: money(cents) for way, cents in totals.items()},
        "due_by": str(filing.day + timedelta(_DAYS_TO_FILE)),
    }
    key = f"filing:patron_day:{filing.patron.id}:{filing.day}"
    return {"key": key, "family": filing.family, "clean": False, "fields": fields}
