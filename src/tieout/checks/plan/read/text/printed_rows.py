"""The schedule and the ledger as an account file prints them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from tieout.checks.plan.read.cells import ENTRY_COLUMNS, LedgerRowReader
from tieout.checks.plan.read.codes import first_item, guess_row
from tieout.checks.plan.read.columns import RECEIPTS
from tieout.checks.plan.read.text.wrapping import IndentedLine, goes_on
from tieout.checks.plan.records import FEE_ITEM, LedgerRow, PrintedSchedule
from tieout.core.errors import BadValue, Unreadable
from tieout.core.names import NameMap
from tieout.intake.amounts import amounts_in
from tieout.intake.dates import dates_in, parse_date
from tieout.intake.formats import Formats, is_blank
from tieout.intake.text import TextDocument
from tieout.tables.documents import TYPED_CELL, columns_by_heading

# What most files print, and much quicker to take apart.
_PLAIN_ROW = re.compile(r"(\S++) ++([0-9-]{10}) ++([0-9.]++)  ++(.*)")
_PLAIN_ITEM = re.compile(r"[A-Za-z]++ ++\d{4}-\d\d-\d\d ++\d++\.\d\d")
_WORD = re.compile(r"\S+")
_DIGIT = re.compile(r"\d")
_IN_COLUMNS = re.compile(r"\S+  +\S.*  ")
# With a weekday and a time of day, a date has up to so many words; and an item's name, so many.
_MOST_DATE_WORDS, _MOST_ITEM_WORDS = 6, 3
_NOTE = re.compile(r"(?:notes?|comment|remark|n\.?b\.?)\s*[:–-]\s*", re.IGNORECASE)
_NO_ROW = re.compile(
    r"(?:sub|grand )?totals?\b|\(?(?:none|nil|n/a|no(?: [a-z]+){1,4})\.?\)?$", re.IGNORECASE
)
_NOTE_OR_NO_ROW = re.compile(f"(?P<note>{_NOTE.pattern})|{_NO_ROW.pattern}", re.IGNORECASE)
_APPLIED = re.compile(r"(?i)(?<!\S)(?:down|deposit|[-–—]|\d{1,3}(?:\s?[,+&-]\s?\d{1,3})*)(?!\S)")
_METHOD = re.compile(
    r"(?i)(?:(?:direct|bank|standing|credit|debit|money|wire) )?"
    r"(?:debit|transfer|order|card|che(?:que|ck)|cash|ach|wire|system|other)\b\s*"
)
_USUAL_ORDER = ("receipt_id", "received", "amount", "method", "status", "applied_to", "memo")


def printed_schedule(
    lines: Sequence[IndentedLine], document: TextDocument, formats: Formats, digits: int
) -> PrintedSchedule | None:
    numbers, items = [], []
    printed_amount, amount = "", 0
    for line in lines:
        number, text = line.number, line.text
        cells: Sequence[str] = text.split()
        if len(cells) != 3 or not (cells[0].isdecimal() or _PLAIN_ITEM.fullmatch(text)):
            if not _DIGIT.search(text):
                continue
            ways = (_dated_amount(text, skip + 1) for skip in range(_MOST_ITEM_WORDS))
            if found := next((w for w in ways if w and not _DIGIT.match(w.rest[1:])), None):
                cells = found.day, found.amount
            elif not _NO_ROW.match(text):
                raise _unread(document, number, "an item, its due date and its amount")
            else:
                continue
        try:
            due = formats.date(cells[-2])
            if cells[-1] != printed_amount:
                printed_amount, amount = cells[-1], formats.units(cells[-1], digits)
        except BadValue as error:
            raise error.at(document.place(number)) from error
        if amount:
            numbers.append(number)
            items.append((due, amount))
    return PrintedSchedule(document, numbers, items) if items else None


def ledger_rows(
    lines: Sequence[IndentedLine],
    document: TextDocument,
    formats: Formats,
    names: NameMap,
    digits: int,
) -> list[LedgerRow]:
    headings = None
    if lines and not _DIGIT.search(top := lines[0].text) and not _NOTE.match(top):
        # Each page of a long ledger may repeat the headings.
        headings, lines = _unusual_headings(top), [line for line in lines if line.text != top]
    rows, notes = _rows_and_notes(lines, document)
    cut_up = []
    for line in rows:
        cells = _by_position(line.text, headings) if headings else _in_usual_order(line.text)
        if cells is None:
            raise _unread(document, line.number, "a receipt id, a date and an amount")
        cut_up.append((line.number, cells))
    entries = LedgerRowReader(document, formats, names).entries(cut_up, digits)
    for row, note in notes.items():
        written = " ".join([entries[row].note, *(_without_label(line.text) for line in note)])
        text, numbers = " ".join(written.split()), tuple(line.number for line in note)
        if not is_blank(text):
            entries[row] = entries[row]._replace(note=text, note_lines=numbers)
    return entries


def _rows_and_notes(
    lines: Sequence[IndentedLine], document: TextDocument
) -> tuple[list[IndentedLine], dict[int, list[IndentedLine]]]:
    """The rows, and the lines of the notes under them by the row's position."""
    rows: list[IndentedLine] = []
    notes: dict[int, list[IndentedLine]] = {}
    note = None
    for line in lines:
        found = _NOTE_OR_NO_ROW.match(line.text)
        if found and found["note"]:
            if not rows:
                raise Unreadable(
                    document.place(line.number), "a note stands under no row", "Move it under one"
                )
            note = notes.setdefault(len(rows) - 1, [])
            note.append(line)
        elif note and _continues(rows[-1], note, line):
            note.append(line)
        elif not found:
            rows.append(line)
            note = None
    return rows, notes


def _continues(row: IndentedLine, note: Sequence[IndentedLine], line: IndentedLine) -> bool:
    if line.indent > note[0].indent:
        return True
    has_id = _DIGIT.search(line.text.split(maxsplit=1)[0])
    if _IN_COLUMNS.match(line.text) or (has_id and _dated_amount(line.text, 1)):
        return False
    return line.indent > row.indent or goes_on(note[-1], line)


def _without_label(text: str) -> str:
    return text[label.end() :] if (label := _NOTE.match(text)) else text


def _in_usual_order(text: str) -> list[str] | None:
    if plain := _PLAIN_ROW.match(text):
        name, received, amount, rest = plain.groups()
    elif found := _dated_amount(text, 1):
        name, received, amount, rest = text.split()[0], found.day, found.amount, found.rest.lstrip()
    else:
        return None
    return [name, received, amount, *_after_amount(rest), "", ""]


class _DatedAmount(NamedTuple):
    day: str
    amount: str
    rest: str


def _dated_amount(text: str, skip: int) -> _DatedAmount | None:
    """The date that starts after so many words, and the amount that follows it."""
    words = list(islice(_WORD.finditer(text), skip, skip + _MOST_DATE_WORDS))
    for last in reversed(words):
        day, after = text[words[0].start() : last.end()], text[last.end() :].lstrip()
        if _is_date(day) or (last is words[0] and dates_in(day)):
            amount = next(iter(amounts_in(after)), None)
            if amount and after.startswith(amount) and not after[len(amount) :][:1].strip():
                return _DatedAmount(day, amount, after[len(amount) :])
    return None


def _is_date(text: str) -> bool:
    for day_first in (True, False):
        with suppress(BadValue):
            return bool(parse_date(text, day_first))
    return False


@lru_cache(maxsize=4096)
def _after_amount(text: str) -> tuple[str, str, str, str]:
    """Status, applied to, method and memo. Any may be blank, or hard against the next."""
    cells = TYPED_CELL.findall(text)
    is_applied = len(cells) >= 3 and (cells[2] == "FEE" or _APPLIED.fullmatch(cells[2]))
    if is_applied and first_item(cells[1]) in (None, FEE_ITEM):
        return cells[1], cells[2], cells[0], " ".join(cells[3:])
    if len(cells) >= 2 and guess_row(cells[1]):
        rest = " ".join(cells[2:])
        applied = _APPLIED.match(rest)
        return cells[1], applied[0] if applied else "", cells[0], _after(rest, applied)
    applied = _APPLIED.search(text)
    head = " ".join(text[: applied.start() if applied else None].split())
    method = _METHOD.match(head)
    words = _after(head, method).split()
    # The status is the longest run of known words; with none, whatever follows the method.
    runs = [(a, b) for a in range(min(len(words), 4)) for b in (a + 3, a + 2, a + 1)]
    start, end = next(
        (run for run in runs if guess_row(" ".join(words[run[0] : run[1]]))), (0, len(words))
    )
    paid_by = " ".join([method[0].strip() if method else "", *words[:start]]).strip()
    if words[end:]:
        # What looked like the item is then the end of the memo.
        memo = " ".join([*words[end:], text[applied.start() :] if applied else ""]).strip()
        return " ".join(words[start:end]), "", paid_by, memo
    memo = _after(text, applied) if applied else ""
    return " ".join(words[start:end]), applied[0] if applied else "", paid_by, memo


def _after(text: str, found: re.Match[str] | None) -> str:
    return text[found.end() if found else 0 :].strip()


@lru_cache(maxsize=64)
def _unusual_headings(text: str) -> tuple[tuple[str | None, int, int], ...] | None:
    """Each heading's column and extent, where they are not the usual ones in the usual order."""
    cells = list(TYPED_CELL.finditer(text))
    positions = columns_by_heading(RECEIPTS, [cell[0] for cell in cells], NameMap())
    columns = {position: name for name, position in positions.items()}
    order = tuple(columns[position] for position in sorted(columns))
    if order == _USUAL_ORDER or not positions.keys() >= set(_USUAL_ORDER[:3]):
        return None
    in_order = order == tuple(name for name in _USUAL_ORDER if name in positions)
    if in_order and len(order) < len(cells):
        # A heading that we do not know stands where a usual one would.
        return None
    return tuple((columns.get(at), *cell.span()) for at, cell in enumerate(cells))


def _by_position(text: str, headings: Sequence[tuple[str | None, int, int]]) -> list[str] | None:
    cells = list(TYPED_CELL.finditer(text))
    values: dict[str | None, str] = {}
    for at, cell in enumerate(cells):
        if len(cells) != len(headings):
            overlaps = [
                min(cell.end(), end) - max(cell.start(), start) for _, start, end in headings
            ]
            at = overlaps.index(max(overlaps))
        column = headings[at][0]
        values[column] = f"{values.get(column, '')} {cell[0]}".strip()
    if not values.keys() >= set(_USUAL_ORDER[:3]):
        return None
    return [values.get(column, "") for column in ENTRY_COLUMNS]


def _unread(document: TextDocument, line: int, expected: str) -> Unreadable:
    return Unreadable(
        document.place(line),
        f"the line does not give {expected}",
        "Correct that line, or export the file again",
    )
