"""What a note points at: rows by id, date, month, number, amount or method, and due dates."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date

from tieout.checks.plan.records import FEE, Account, DueItem, LedgerRow
from tieout.checks.plan.rules.ledger import names_id
from tieout.core.errors import BadValue
from tieout.core.money import digits_of, to_units
from tieout.core.questions import Question
from tieout.intake.amounts import amounts_in, parse_amount
from tieout.intake.dates import MONTH, MONTHS, NOT_THE_VERB, dates_in, parse_date, without_dates

_MONTH = rf"{NOT_THE_VERB}(?x:{MONTH})(?!\d)"
_MONTH_NAME = re.compile(rf"\b{_MONTH}", re.IGNORECASE)
_NUMBERED = re.compile(r"\b(?:inst\w*\.?|payment)\s*(?:#|no\.?)?\s*(\d{1,3})\b(?![.,/]\d)", re.I)
_PAYMENT = r"(?:\w+\s+)?(?:one|payment|pmt|instal\w+|che(?:que|ck)|chq|debit|dd|receipt|collection)"
_LAST = re.compile(rf"\b(?:last|latest|recent|this month.s)\s+{_PAYMENT}\b", re.IGNORECASE)
_FIRST = re.compile(rf"\b(?:first\s+{_PAYMENT}|deposit|down\s?payment)\b", re.IGNORECASE)
_METHODS = [
    re.compile(rf"\b(?:{words})\b", re.IGNORECASE)
    for words in ("cheque|check|chq", "card", "direct debit|dd|ach", "transfer|wire", "cash")
]
_ANOTHER = re.compile(r"\b(?:again|another|both|also|too|as well|further|second time)\b", re.I)
_TWICE = re.compile(r"dup|twice|double|second|two\b|repeat|copy", re.IGNORECASE)
_ID = r"[a-z]*-?\d+"
_PAIR = re.compile(
    rf"(?<![\w/.-])(?:{_ID} (?:and|&) {_ID}(?![\w/-]|\.\d)|{_MONTH}(?:.s)? (?:and|&) {_MONTH}"
    r"|both\b)",
    re.IGNORECASE,
)
_WAS_LOST = (
    r"[,:]? \(?(?:(?:which|that|was|has|had|been|later|then) ){0,3}"
    r"(?:bounced|returned|reversed|recalled|dishonou?red|charged back|came back|failed)\b"
)
_REFUND_FAILED = re.compile(
    r"\b(?:refund|rfnd)(?:\W+(?!of\b|for\b|after\b)\w+){0,3}?\W+(?:failed|bounced|rejected|declined"
    r"|cancel+ed|void(?:ed)?|undeliver\w+|uncashed|came back|returned (?:by|to us|unpaid)"
    r"|(?:never|not) (?:sent|paid|cashed|issued|go|went))\b|\b(?:failed|bounced) refund",
    re.IGNORECASE,
)

# A date in a note is often the day that a payment came back, up to this long after it came in.
_RETURN_DAYS = 14
# A month without its year lies within this many days of the note.
_NEAR_DAYS = 300
# A payment after this day of the month may be next month's instalment.
_LATE_IN_MONTH = 20
_SHORTEST_REFERENCE = 4


def says_another(note: str) -> bool:
    """Whether a note speaks of one more event, besides any that the record already shows."""
    return _ANOTHER.search(note) is not None


def says_twice(note: str) -> bool:
    """Whether a note may be about a double posting."""
    return _TWICE.search(note) is not None


def says_refund_failed(note: str) -> bool:
    """Whether the note on a refund may say that the money never reached the payer."""
    return _REFUND_FAILED.search(note) is not None


def losses_told(question: Question) -> int:
    """How many payments a note speaks of: "R-2 and R-3", "March and April", or else one."""
    return max(2, len(question.other_ids)) if _PAIR.search(question.note) else 1


def said_to_be_lost(question: Question) -> list[str]:
    """The ids of other rows that a note explicitly says were returned."""
    return [
        name
        for name in question.other_ids
        if re.search(re.escape(name) + _WAS_LOST, question.note, re.IGNORECASE)
    ]


def rows_meant(question: Question, account: Account, own_row: int | None) -> list[int]:
    """The rows that a note may be about, latest first. Each clue that fits narrows them."""
    entries, note = account.entries, question.note
    rows = [r for r, e in enumerate(entries) if e.amount > 0 and e.state != FEE]
    rows = [row for row in reversed(rows) if row != own_row]
    if named := [row for row in rows if _is_named(entries[row], note)]:
        return named
    for clues in _clues(question, account):
        fitting = ([row for row in rows if clue(entries[row])] for clue in clues)
        rows = next(filter(None, fitting), rows)
    if _LAST.search(note):
        near = question.near or account.as_at
        return [row for row in rows if entries[row].day <= near][:1] or rows
    return rows[-1:] if _FIRST.search(note) else rows


def dues_meant(note: str, items: Sequence[DueItem], near: date) -> list[DueItem]:
    """The instalments from the first month that a note names to the last."""
    months = _months(note)
    dues = (item.due for item in items if item.number > 0)
    starts = [
        due for due in dues if due.month in months[:1] and abs((due - near).days) < _NEAR_DAYS
    ]
    if not starts:
        return []
    start = min(starts, key=lambda due: abs(due - near)).replace(day=1)
    span = (months[-1] - months[0]) % 12
    return [
        item
        for item in items
        if item.number > 0
        and 0 <= (item.due.year - start.year) * 12 + item.due.month - start.month <= span
    ]


def _is_named(entry: LedgerRow, note: str) -> bool:
    is_telling = len(entry.reference) >= _SHORTEST_REFERENCE
    return names_id(note, entry.id) or (is_telling and names_id(note, entry.reference))


def _clues(question: Question, account: Account) -> Iterator[Sequence[Callable[[LedgerRow], bool]]]:
    """For each kind of clue, its tests from the strictest to the loosest."""
    note = question.note
    days, months = list(_dates(question)), _months(note)
    yield (
        lambda entry: entry.day in days,
        lambda entry: any(0 <= (day - entry.day).days <= _RETURN_DAYS for day in days),
        lambda entry: entry.day.month in months,
        lambda entry: entry.day.day > _LATE_IN_MONTH and entry.day.month % 12 + 1 in months,
    )
    numbers = set(map(int, _NUMBERED.findall(note)))
    yield (
        lambda entry: (
            entry.applied_to in numbers
            or not numbers.isdisjoint(map(int, _NUMBERED.findall(entry.memo)))
        ),
    )
    amounts = set(_amounts(note, account))
    yield (lambda entry: entry.amount in amounts,)
    methods = [method for method in _METHODS if method.search(note)]
    yield (lambda entry: any(method.search(entry.method) for method in methods),)


def _months(note: str) -> list[int]:
    return [MONTHS[name.lower().rstrip(".")] for name in _MONTH_NAME.findall(note)]


def _dates(question: Question) -> Iterator[date]:
    year = (question.near or date.min).year
    orders = (True, False) if question.day_first is None else (question.day_first,)
    for found in dates_in(question.note, short=True):
        # Only a date that lacks its year can be read with one added.
        for text in (found, f"{found} {year}", f"{found} {year - 1}"):
            for order in orders:
                with suppress(BadValue):
                    yield parse_date(text, order)


def _amounts(note: str, account: Account) -> Iterator[int]:
    for figure in amounts_in(without_dates(note)):
        with suppress(BadValue):
            yield to_units(parse_amount(figure.strip("()-"), "."), digits_of(account.currency))
