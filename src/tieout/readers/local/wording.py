"""The text that the model sees, in training and in use.

Ids become roles, abbreviations become words, and figures become short stand-ins. So the spelling of
a figure cannot sway a reading, and notes that differ only in their figures are encoded once.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from tieout.core.questions import ACCOUNT, BONUS, RECEIPT, Question
from tieout.readers.figures import Figure, find_figures
from tieout.readers.roles import with_roles
from tieout.readers.routine import is_learned
from tieout.readers.shorthand import spelled_out

_DATES = tuple(f"june {day}" for day in (1, 5, 10, 15, 20, 25, 28))
# "3/12" may be a day, or the third of twelve.
_SLASHED = ("6/10", "6/12", "6/15", "6/20", "6/24")
_AMOUNTS = tuple(f"${amount}" for amount in (200, 300, 150, 400, 250, 100, 500))
_WHOLE_RECEIPT = "full $900"
_ANY_ID = "#10000"
_SERIALS = ("12345", "20001", "30001")
# A bare number's size tells a count from an amount from a reference. Each size is from its key up.
_NUMBERS = {
    10_000: _SERIALS,
    100: ("120", "140", "160", "180", "220"),
    37: ("45", "60", "75", "85"),
    13: ("18", "24", "30", "15"),
}

# These say something as they stand: a year, a half, "1.5 years".
_TELLING = re.compile(r"(?:19|20)\d\d|1/2|\d+\.\d")
_BARE = re.compile(r"\d+|\d+/\d+")
_RANDOM_ID = re.compile(r"\b(?=[a-z\d]{10})(?:[a-z]*\d+(?!\d)){3,}[a-z]*\b", re.IGNORECASE)
_GROUPED_CODE = re.compile(r"\b[A-Z]{4}(?:-[A-Z]{4})+\b")
_SERIAL = re.compile(r"\d{3,18}")
# A cheque's number is no amount, though it may be as large as one.
_NAMES_A_NUMBER = re.compile(
    r"(?:#|\b(?:no\.?|number|inv|invoice|batch|trace|auth|ref|check|cheque)) ?$"
)
# One return code tells as much as the next, so the model need learn only one of each scheme.
_RETURN_CODES = {
    re.compile(r"\br[0-8]\d\b"): "r01",
    re.compile(r"\b(?:ac|ag|am|be|ff|md|ms|rc|rr|sl)[01]\d\b"): "am04",
}
_PLAIN_MARKS = str.maketrans("’‘“”–—_", "''\"\"-- ")


class Wording(NamedTuple):
    text: str
    figures: tuple[Figure, ...]
    """The note's own figures, each with the span that stands for it in `text`."""


class _StandIns:
    """Within a note, equal values get the same stand-in and different values different ones."""

    def __init__(self) -> None:
        self._given: dict[tuple[str, ...], dict[Hashable, str]] = defaultdict(dict)

    def among(self, choices: tuple[str, ...], value: Hashable) -> str:
        given = self._given[choices]
        return given.setdefault(value, choices[len(given) % len(choices)])

    def number(self, digits: str) -> str:
        least = next((least for least in _NUMBERS if int(digits) >= least), None)
        return self.among(_NUMBERS[least], digits) if least else str(int(digits))

    def figure(self, figure: Figure, written: str, before: str, question: Question) -> str:
        is_named = written.isdecimal() and _SERIAL.match(written) and _NAMES_A_NUMBER.search(before)
        if is_named and question.kind == RECEIPT:
            return self.among(_SERIALS, written)
        if question.kind == RECEIPT and figure.amount and figure.amount == question.amount:
            return _WHOLE_RECEIPT
        is_bare = _BARE.fullmatch(written)
        if _TELLING.fullmatch(written) or (question.kind == BONUS and (is_bare or figure.is_date)):
            return written
        if figure.is_date:
            return self.among(_SLASHED if is_bare and "/" in written else _DATES, written)
        if is_bare:
            return self.number(written)
        is_money = figure.amount and figure.count is None
        return self.among(_AMOUNTS, figure.amount) if is_money else written

    def words(self, text: str, question: Question) -> str:
        """The text between figures."""
        text = text.lower()
        if question.kind != BONUS:
            text = _SERIAL.sub(lambda m: self.among(_SERIALS, m[0]), text)
            for codes, stand_in in _RETURN_CODES.items():
                text = codes.sub(stand_in, text)
        return spelled_out(text)


def wording_of(question: Question) -> Wording:
    note = _plain(with_roles(question))
    if question.kind not in (ACCOUNT, BONUS):
        note = _GROUPED_CODE.sub(_unless_words, _RANDOM_ID.sub(_ANY_ID, note))
    stand_ins = _StandIns()
    text = ""
    figures = []
    done = 0
    for figure in find_figures(question.about(note)):
        text += stand_ins.words(note[done : figure.start], question)
        written = stand_ins.figure(figure, note[figure.start : figure.end], text, question)
        # "6x120" would otherwise be cut into pieces that belong to neither figure.
        text += " " if text[-1:].isalnum() else ""
        figures.append(figure._replace(start=len(text), end=len(text) + len(written)))
        text += written.lower() + (" " if note[figure.end : figure.end + 1].isalnum() else "")
        done = figure.end
    return Wording(text + stand_ins.words(note[done:], question), tuple(figures))


def _unless_words(code: re.Match[str]) -> str:
    """A confirmation code may be all letters by chance, and so look like "ACCT-CLSD"."""
    return code[0] if any(map(is_learned, code[0].split("-"))) else _ANY_ID


def _plain(note: str) -> str:
    """The note on one line, without characters that show nothing and could hide a word."""
    if not note.isascii():
        note = "".join(c for c in note if unicodedata.category(c) not in ("Cf", "Cs"))
        note = unicodedata.normalize("NFKC", note)
    return " ".join(note.translate(_PLAIN_MARKS).split())
