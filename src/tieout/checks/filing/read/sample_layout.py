"""Splits a draft in the sample layout, a run of underlined sections, into quoted values."""

import re
from collections.abc import Iterator, Sequence
from datetime import time
from typing import NamedTuple

from tieout.checks.filing.read.placeholders import is_stated
from tieout.core.errors import Unreadable
from tieout.core.forms import FilledForm, Quoted
from tieout.core.words import fold, listed
from tieout.intake.formats import id_key
from tieout.intake.text import TextDocument, is_underline
from tieout.tables.documents import TYPED_CELL

_HEADINGS = {
    "filing_id": "Draft Filing, Filing, Filing ID, Draft ID, Draft Filing ID, Draft Report, Draft",
    "patron_id": "Patron Record, Patron, Patron ID, Patron Record ID, Player Record, Player ID",
    "gaming_day": "Gaming Day, Gaming Date, Business Day, Business Date",
    "direction": "Direction Reported, Direction, Reported Direction, Cash Direction",
    "window": "Window Applied, Window, Window Used, Aggregation Window",
    "total": "Reported Total, Total Reported, Total, Draft Total, Amount Reported",
    "lines": "Transactions Included On The Draft, Transactions Included, Included Transactions,"
    "Transactions On The Draft, Transactions Included On Draft, Draft Transactions",
    "identification": "Patron Identification On The Draft, Patron Identification, Identification,"
    "Identification On The Draft, Patron Identification On Draft",
    "log": "Cage Transaction Log, Cage Log, Transaction Log, Log, Cage Transactions",
    "records": "Other Patron Records In This Log, Other Patron Records, Other Records,"
    "Other Patrons, Other Records In This Log",
    "preparer_note": "Preparer Note, Preparer Notes, Preparer's Note, Preparer's Notes, Note",
}
_LABELS = {
    "full_name": "full name, name, patron name, legal name",
    "date_of_birth": "date of birth, dob, birth date, born",
    "address": "residential address, address, home address",
    "id_number": "identification reference, identification ref, id reference, id ref, id number,"
    "id no, identification number",
    "tin": "tax identification number, tax id, tin, ssn",
    "account_number": "patron account number, patron account no, patron account, account number,"
    "account no, account",
    "captured_on": "identification captured on, identification captured, id captured on,"
    "id captured, captured on, id verified on, identification verified on",
}
_SECTION_OF = {fold(name): key for key, names in _HEADINGS.items() for name in names.split(",")}
_SINGLE_VALUES = ("filing_id", "patron_id", "gaming_day", "direction", "window", "total")
_NEEDED = ("filing_id", "patron_id", "total", "identification", "log")

_ANY_LABEL = "|".join(
    f"(?P<{key}>{'|'.join(name.strip() for name in names.split(','))})"
    for key, names in _LABELS.items()
).replace(" ", r"[\s_]+")
_LABEL = re.compile(rf"(?i)(?:^|(?<=[\s,;(]))(?:{_ANY_LABEL})\b\.?\s*[:=]?\s*")
_OPENING = re.compile(r"(?i)filing|gaming")
_OPENING_LINES = 60
_SECTIONS_THAT_TELL = 6
_LOG_ROW = re.compile(
    r"""(?ix)(?P<id>[^\s|]+)[\s|]+
        (?P<timestamp>.{6,40}?\d:\d\d(?::\d\d)?(?:\s?[ap]\.?m\b\.?)?(?:Z|\s?[+-]\d\d:?\d\d)?)[\s|]+
        (?P<patron_id>[^\s|]+)[\s|]+(?P<rest>.+)"""
)
_DRAFT_ROW = re.compile(r"(?P<id>[^\s|]*\d[^\s|]*)[\s|]+(?P<rest>.+)")
_AMOUNT_START = re.compile(r"(?i)\s(?=(?:CU|USD)?\s?[-($€£]{0,3}\s?\d|not\s|unknown|missing|n/a)")
_HOUR = re.compile(r"(?i)\b(\d\d?)(?:[:.](\d\d))?\s?([ap])\.?m\b|\b(\d\d?)[:.](\d\d)\b|(midnight)")
_MINUTES_IN_A_DAY = 24 * 60
_FEWEST_HEADINGS = 3


class DraftSections(NamedTuple):
    """One draft of a file, with the numbers of the lines in each section."""

    first_line: int
    sections: dict[str, list[int]]


def split_drafts(document: TextDocument) -> list[DraftSections]:
    """The drafts in the file; none if it is not in this layout."""
    if not _OPENING.search("\n".join(document.lines[:_OPENING_LINES])):
        return []
    parts: list[DraftSections] = []
    sections: dict[str, list[int]] = {}
    current: list[int] = []
    for number, is_heading in _lines(document):
        name = _SECTION_OF.get(fold(document.lines[number - 1])) if is_heading else None
        if name and (not parts or (name == "filing_id" and name in sections)):
            sections = {}
            parts.append(DraftSections(number, sections))
        # The note may say anything. Only a section that is still awaited ends it.
        awaited = name and name not in sections and "records" not in sections
        if not is_heading or (current is sections.get("preparer_note") and not awaited):
            current.append(number)
        else:
            current = sections.setdefault(name, []) if name else []
    titled = parts and fold(document.lines[parts[0].first_line - 1]) == "draftfiling"
    return (
        parts if titled or any(len(part.sections) >= _SECTIONS_THAT_TELL for part in parts) else []
    )


def _lines(document: TextDocument) -> Iterator[tuple[int, bool]]:
    """Each line that has content, and whether it is an underlined heading."""
    filled = [number for number, line in enumerate(document.lines, 1) if line.strip()]
    rules = {number for number in filled if is_underline(document.lines[number - 1])}
    for number, following in zip(filled, [*filled[1:], 0], strict=True):
        text = document.lines[number - 1]
        if number not in rules:
            # A rule may also close a section's last row.
            is_title = following == number + 1 and not any(map(str.isdigit, text))
            yield number, following in rules and (is_title or fold(text) in _SECTION_OF)


def fill_form(document: TextDocument, part: DraftSections) -> FilledForm:
    """The draft's values and tables as quoted text. Raises `Unreadable` if it may be cut off."""
    sections = part.sections
    if lacking := [name for name in _NEEDED if name not in sections]:
        titles = listed(f'"{_HEADINGS[name].split(",")[0]}"' for name in lacking)
        raise _cut_off(document, f"the draft has no section {titles}")
    values = {
        name: _joined(document, sections[name])
        for name in (*_SINGLE_VALUES, "preparer_note")
        if sections.get(name)
    }
    values |= _identification(document, sections["identification"])
    tables = {
        "log": list(_rows(document, sections["log"], _LOG_ROW, "id, time, patron, type, amount")),
        "records": [_record(document, n) for n in _listed(document, sections.get("records", []))],
    }
    if "lines" in sections:
        tables["lines"] = list(_rows(document, sections["lines"], _DRAFT_ROW, "id, type, amount"))
    filled = FilledForm(document.source, values, tables)
    if "preparer_note" not in sections and not (sections.get("records") and _ends_whole(filled)):
        raise _cut_off(document, "the draft stops before the end of its last section")
    return filled


def _cut_off(document: TextDocument, cause: str) -> Unreadable:
    return Unreadable(
        document.place(), f"{cause}, so it may be cut off", "Save the whole draft again"
    )


def _ends_whole(filled: FilledForm) -> bool:
    """Whether a draft with no closing note has a whole record for every patron of its log."""
    records = filled.tables["records"]
    known = {
        id_key(row["patron_id"].text) for row in (filled.values, *records) if "patron_id" in row
    }
    own = filled.values["id_number"].text if "id_number" in filled.values else ""
    last = records[-1]["id_number"].text if records and "id_number" in records[-1] else ""
    return all(id_key(row["patron_id"].text) in known for row in filled.tables["log"]) and not (
        records and last != own and own.startswith(last)
    )


def _joined(document: TextDocument, numbers: Sequence[int]) -> Quoted:
    text = " ".join(word for number in numbers for word in document.lines[number - 1].split())
    return Quoted(text, document.cite(numbers[0]))


def _listed(document: TextDocument, numbers: Sequence[int]) -> Sequence[int]:
    """The lines of a list, without "none" or a row of column headings."""
    first = document.lines[numbers[0] - 1] if numbers else "0"
    has_headings = len(numbers) > 1 and len(first.split()) >= _FEWEST_HEADINGS
    is_empty = len(numbers) == 1 and (not is_stated(first) or fold(first).startswith("no"))
    return (
        numbers[1:] if not any(map(str.isdigit, first)) and (has_headings or is_empty) else numbers
    )


def _rows(
    document: TextDocument, numbers: Sequence[int], shape: re.Pattern[str], cells: str
) -> Iterator[dict[str, Quoted]]:
    for number in _listed(document, numbers):
        quote = document.cite(number)
        found = shape.fullmatch(quote.quote.strip("| "))
        if not found:
            cause = f"this row does not read as {cells}"
            raise Unreadable(quote.place, cause, "Correct the row and check it again")
        row = found.groupdict()
        rest = row.pop("rest")
        pieces = TYPED_CELL.findall(rest)
        if not pieces[1:] or pieces[0].split()[-1][0].isdigit():
            pieces = _AMOUNT_START.split(rest, maxsplit=1)
        row["type"], row["amount"] = pieces[0], " ".join(pieces[1:])
        yield {name: Quoted(" ".join(text.split()), quote) for name, text in row.items()}


def _identification(document: TextDocument, numbers: Sequence[int]) -> dict[str, Quoted]:
    values = {}
    for number in numbers:
        quote = document.cite(number)
        text = quote.quote.lstrip("-*• \t")
        label = _LABEL.match(text)
        # "account opened: ..." begins with a label and is none.
        if label and (":" in label[0] or ":" not in text):
            values[str(label.lastgroup)] = Quoted(" ".join(text[label.end() :].split()), quote)
    return values


def _record(document: TextDocument, number: int) -> dict[str, Quoted]:
    quote = document.cite(number)
    text = quote.quote.lstrip("-*• \t")
    labels = list(_LABEL.finditer(text))
    if not labels or not labels[0].start():
        cause = (
            "this row does not read as a patron record with its date of birth and identification"
        )
        raise Unreadable(quote.place, cause, "Correct the row and check it again")
    record = {"patron_id": Quoted(text.split()[0].rstrip(":,;"), quote)}
    for label, end in zip(labels, [*(each.start() for each in labels[1:]), len(text)], strict=True):
        value = " ".join(text[label.end() : end].split()).strip(" ,;|()")
        record[str(label.lastgroup)] = Quoted(value, quote)
    return record


def window_of(text: str, start: time) -> str:
    """Which window a draft says it added up. Its stated hours outrank its name for them."""
    hours = [_minutes(found) for found in _HOUR.finditer(text)]
    if not hours:
        name = fold(text)
        if name.startswith("calendar"):
            return "calendar_day" if start != time.min else "gaming_day"
        return "gaming_day" if re.match("(the)?(gaming|business)da", name) else "other"
    # A day that ends at 05:59 is the one that ends at 06:00.
    if len(hours) > 1 and (hours[0] - hours[1]) % _MINUTES_IN_A_DAY > 1:
        return "other"
    if hours[0] == start.hour * 60 + start.minute:
        return "gaming_day"
    return "other" if hours[0] else "calendar_day"


def _minutes(found: re.Match[str]) -> int:
    hour, minute, half, plain_hour, plain_minute, _ = found.groups()
    if half:
        return (int(hour) % 12 + 12 * (half in "pP")) * 60 + int(minute or 0)
    return (int(plain_hour or 0) * 60 + int(plain_minute or 0)) % _MINUTES_IN_A_DAY
