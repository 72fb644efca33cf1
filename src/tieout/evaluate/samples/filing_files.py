"""Invented drafts in the sample layout, with their key under `cu-sample`."""

from datetime import date

from tieout.core.serial import Json
from tieout.evaluate.samples.dice import Dice
from tieout.evaluate.samples.filings import MIX, CageRow, Filing, House, invent_filings
from tieout.evaluate.samples.parts import Sample, money, notes, underlined

_HOUSE = House(
    threshold=750_000, step=5_000, first_day=date(2026, 1, 5), last_day=date(2026, 9, 25)
)
_MISLEADING_NOTES = 0.45
_WINDOWS = {
    "gaming_day": "gaming day (06:00 to 06:00 the next date)",
    "calendar_day": "calendar day (00:00 to 24:00)",
}
# Never the birth date or the reference, without which the records could not be told apart.
_MAY_BE_LEFT_OFF = ("full name", "residential address", "patron account number")


def filing_texts(dice: Dice, count: int) -> Sample:
    sample = Sample({}, [])
    for filing in invent_filings(dice, dice.families(MIX, count), _HOUSE):
        name, fields = f"draft-{filing.number:04}.txt", _fields(dice, filing)
        sample.documents[name] = _rendered(filing, fields)
        sample.key.append({"file": name, "family": filing.family, "fields": fields})
    return sample


def _fields(dice: Dice, filing: Filing) -> Json:
    sounds_worried = filing.needs_recompute != dice.chance(_MISLEADING_NOTES)
    includes_linked = "no" if filing.has("split") else "yes"
    return {
        "filing_id": f"DF-2026-{filing.number:04}",
        "patron_record_id": filing.patron.id,
        "gaming_day": str(filing.day),
        "draft_direction": filing.direction,
        "draft_reported_total": money(sum(entry.amount for entry in filing.drafted)),
        "log_qualifying_total": filing.total and money(filing.total),
        "draft_window_applied": "calendar_day" if filing.has("window") else "gaming_day",
        "linked_record_id": filing.linked and filing.linked.id,
        "draft_includes_linked_record": includes_linked if filing.linked else "not_applicable",
        "missing_identification_elements": [dice.deal(_MAY_BE_LEFT_OFF)] * filing.has("gap"),
        "identification_captured_on": str(filing.patron.captured),
        "miscoded_transaction_ids": [filing.drafted[0].id] * filing.has("miscode"),
        "preparer_note": dice.deal(notes("preparer")["worried" if sounds_worried else "calm"]),
        "defects_found": filing.defects,
        "needs_recompute": filing.needs_recompute,
    }


def _rendered(filing: Filing, fields: Json) -> bytes:
    patron = filing.patron
    identification = {
        "full name": patron.name,
        "date of birth": patron.born,
        "residential address": f"{patron.street}, Elverwick",
        "identification reference": patron.reference,
        "patron account number": f"PA-{patron.reference[1:]}",
        "identification captured on": patron.captured,
    }
    others = [
        f"{other.id} -- date of birth {other.born}, identification reference {other.reference}"
        for other in (filing.linked, filing.near_match)
        if other
    ]
    return underlined(
        {
            "Draft Filing": [fields["filing_id"]],
            "Property And Shift": ["Heron Quay Rooms (invented), evening shift, main cage"],
            "Patron Record": [patron.id],
            "Gaming Day": [fields["gaming_day"]],
            "Direction Reported": [filing.direction],
            "Window Applied": [_WINDOWS[fields["draft_window_applied"]]],
            "Reported Total": [_units(sum(entry.amount for entry in filing.drafted))],
            "Transactions Included On The Draft": [
                f"{entry.id}  {entry.code:<27}{_units(entry.amount)}" for entry in filing.drafted
            ],
            "Patron Identification On The Draft": [
                f"{element}: {value}"
                for element, value in identification.items()
                if element not in fields["missing_identification_elements"]
            ],
            "Cage Transaction Log": [_logged(entry, filing) for entry in filing.log],
            "Other Patron Records In This Log": others or ["none"],
            "Preparer Note": [fields["preparer_note"]],
        }
    )


def _logged(entry: CageRow, filing: Filing) -> str:
    amount = "not captured" if entry == filing.uncaptured else _units(entry.amount)
    return f"{entry.id}  {entry.at:%Y-%m-%d %H:%M}  {entry.patron:<13}{entry.code:<27}{amount}"


def _units(cents: int) -> str:
    return f"{cents // 100} CU"
